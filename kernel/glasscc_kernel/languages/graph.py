"""An interference graph typed from an exercise, coloured step by step."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from glasscc import limits
from glasscc_kernel.flags import AT, SAVE, SHOW, Refusal
from glasscc_kernel.language import Completions, Cursor, Drawing, Flag, Language, Reading, Request
from glasscc_kernel.languages import optimiser

if TYPE_CHECKING:
    from glasscc_widgets.optimiser.colouring_pictures import Exhibit
    from glasscc_widgets.picture import Picture

USUAL_REGISTERS = 3
EXAMPLE = """\
%%graph --registers 2
a -- b -- c -- d -- a
d -- e
a .. e"""


def _names(text: str) -> tuple[str, ...]:
    from glasscc.backends.graph_text import TOKEN

    names = tuple(dict.fromkeys(re.findall(r"[^\s,，、]+", text)))
    if not 1 <= len(names) <= optimiser.MOST_REGISTERS:
        most = optimiser.MOST_REGISTERS
        raise Refusal(f"`--precoloured` needs from 1 to {most} names, such as `r1,r2`")
    for name in names:
        token = TOKEN.fullmatch(name)
        if not token or token.lastgroup != "name" or len(name) > limits.NODE_NAME:
            raise Refusal(f"`--precoloured` needs names such as `r1,r2`, not `{name}`")
    return names


REGISTERS: Flag[int | None] = Flag(
    "--registers",
    "K",
    f"How many there are, counting the precoloured. By default {USUAL_REGISTERS}.",
    optimiser.REGISTERS.read,
    None,
)
PRECOLOURED: Flag[tuple[str, ...]] = Flag(
    "--precoloured", "A,B", "These nodes are registers.", _names, ()
)


def read(request: Request) -> Reading:
    from glasscc.backends.graph_text import read_graph, registers_for
    from glasscc_widgets.optimiser.colouring_pictures import Exhibit
    from glasscc_widgets.optimiser.colouring_story import listed

    fixed = request[PRECOLOURED]
    count = request[REGISTERS] or max(USUAL_REGISTERS, len(fixed))
    if count < len(fixed):
        raise Refusal(f"`--precoloured` names {len(fixed)} registers, but `--registers` is {count}")
    graph = read_graph(request.source, fixed)
    notes = [] if request[REGISTERS] else [f"There are {count} registers; `--registers` sets that."]
    if lookalikes := [n for n in graph.neighbours if re.fullmatch(r"r\d+", n) and n not in fixed]:
        notes.append(f"Taken as variables, since `--precoloured` omits them: {listed(lookalikes)}.")
    exhibit = Exhibit("Colouring", graph, registers_for(graph, count, fixed), notes)
    return Reading(graph, worked_out=exhibit)


def player(exhibit: Exhibit, request: Request) -> Picture:
    from glasscc_widgets.optimiser.colouring_pictures import colouring

    return colouring(exhibit, request[AT])


def complete(cursor: Cursor) -> Completions:
    start, word = cursor.word(r"[\w$]*")
    names = [name for name in re.findall(r"\$?[^\W\d]\w*", cursor.text) if name != word]
    return Completions(start, dict.fromkeys(names, "variable") | {"cost": "keyword"})


GRAPH = Language(
    "graph",
    "An interference graph, coloured step by step: `a -- b` interferes, `a .. b` is a move.",
    EXAMPLE,
    read,
    flags=(REGISTERS, PRECOLOURED, SHOW, AT, SAVE),
    pictures=lambda: {
        "interference": Drawing("Simplify, coalesce, freeze, spill and select.", player)
    },
    default_pictures=("interference",),
    suffixes=(".graph",),
    complete=complete,
)
