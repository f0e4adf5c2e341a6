"""Choosing the course language of a cell or a file."""

from collections.abc import Iterator
from dataclasses import dataclass

from glasscc_kernel.flags import Refusal, suggest
from glasscc_kernel.language import Flag, Request, Session
from glasscc_kernel.magic_line import Word, refuse
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture

TITLES = {"c": "C", "cmm": "C--", "minidecaf": "MiniDecaf", "cminus": "C-minus", "c0": "C0"}
SUFFIXES = {".cmm": "cmm", ".cminus": "cminus", ".c0": "c0"}
ONLY_CMM = "`--structural` is an option of C-- alone"


def name_of(text: str) -> str:
    """A language may also go by its title, in any case."""
    by_title = {title.lower(): name for name, title in TITLES.items()}
    return by_title.get(text.lower(), text.lower())


DIALECT: Flag[str | None] = Flag(
    "--dialect",
    "NAME",
    "The language: `c`, or a course's `cmm`, `minidecaf`, `cminus` or `c0`.",
    name_of,
    None,
    tuple(TITLES),
)
STRUCTURAL = Flag(
    "--structural", "", "In C--, structs match by their fields, not by name.", lambda _: True, False
)


@dataclass
class Choice:
    """A session keeps one of these, for the cells that do not say."""

    name: str = "c"
    structural: bool = False


def chosen(request: Request) -> Choice:
    usual = request.session.state(Choice) if request.session else Choice()
    name = request[DIALECT] or usual.name
    if request[STRUCTURAL] and name != "cmm":
        raise Refusal(f"{ONLY_CMM}, and this is {TITLES[name]}: add `--dialect cmm`")
    return Choice(name, request[STRUCTURAL] or (usual.structural and not request[DIALECT]))


def set_dialect(words: list[Word], session: Session) -> Iterator[Picture]:
    usual = session.state(Choice)
    if words:
        first, *rest = words
        if (name := name_of(first.text)) not in TITLES:
            refuse(f"there is no dialect `{first.text}`", first.span, suggest(name, TITLES))
        for word in rest:
            if word.text != STRUCTURAL.name:
                advice = "a program starts on the next line, and its flags go after `%%c`"
                refuse("`%dialect` takes one name", word.span, advice)
            if name != "cmm":
                refuse(ONLY_CMM, word.span)
        usual.name, usual.structural = name, bool(rest)
    rules = ", with structural equivalence" * usual.structural
    alone = " Each stands alone, as a file does." * (usual.name != "c")
    yield aside(f"Plain cells are {TITLES[usual.name]} (`{usual.name}`){rules}.{alone}")
