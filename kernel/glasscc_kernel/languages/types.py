"""Pascal-style declarations: their type graph, and which of the types are equal."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from glasscc_kernel.flags import AT, SAVE, SHOW, Refusal
from glasscc_kernel.language import Drawing, Flag, Language, Reading, Request
from glasscc_kernel.languages.scanning import FILE, source_of

if TYPE_CHECKING:
    from glasscc.models.types.declarations import Types
    from glasscc_widgets.picture import Picture

EXAMPLE = """\
%%types
t1 = array [10] of int
t2 = array [10] of int
t3 = t1"""


def _two_names(text: str) -> tuple[str, ...]:
    names = tuple(re.findall(r"[^\s,，]+", text))
    if len(names) != 2:
        raise Refusal("`--compare` needs two names, as in `--compare t1,t2`")
    return names


COMPARE: Flag[tuple[str, ...]] = Flag(
    "--compare", "A,B", "Step through the comparison of two types or variables.", _two_names, ()
)


def read(request: Request) -> Reading:
    from glasscc.models.types.declarations import Types

    return Reading(Types(source_of(request)))


def comparison(types: Types, request: Request) -> Picture:
    from glasscc_widgets.types.comparison import compare

    names = request[COMPARE] or types.names[:2]
    return compare(types, names[0], names[-1], request[AT])


def pictures() -> dict[str, Drawing]:
    from glasscc_widgets.types.pictures import equivalence, type_graph

    return {
        "graph": Drawing(
            "The type graph: names, variables, constructors and cycles.",
            lambda types, _: type_graph(types),
        ),
        "table": Drawing(
            "Which pairs are equal by name, declaration and structure, and where others differ.",
            lambda types, _: equivalence(types),
        ),
        "compare": Drawing(
            "The structural comparison of the pair in `--compare`, or else of the first two names.",
            comparison,
            asked_by=COMPARE,
        ),
    }


TYPES = Language(
    "types",
    "Pascal-style types: their graph, and name, declaration and structural equivalence.",
    EXAMPLE,
    read,
    flags=(SHOW, COMPARE, AT, SAVE, FILE),
    pictures=pictures,
    default_pictures=("graph", "table"),
    suffixes=(".types",),
)
