"""Read `--alphabet` as people type it: `ab`, `a,b`, `{0,1}`, `a-z`, `Σ = {0, 1, …, 9}`."""

import re
from string import ascii_lowercase, ascii_uppercase, digits

from glasscc.automata.characters import Characters
from glasscc.automata.escapes import Cursor, read_character
from glasscc.diagnostics import CompileError
from glasscc.source import Source, Span

WRAPPED = re.compile(r"(?:[Σ∑]\s*=\s*)?(?:[{｛](.+)[}｝]|\[(.+)\]|(.*))", re.DOTALL)
SEPARATOR = re.compile(r"[\s,，、]+")
RANGE = re.compile(r"([^\W_])(?:[-–−]|\.\.|[\s,]*(?:\.\.\.|…)[\s,]*)([^\W_])")
QUOTED = re.compile(r"""(['"])(.)\1""")


def read_alphabet(text: str) -> Characters:
    wrapped = WRAPPED.fullmatch(text.strip())
    assert wrapped is not None
    inside = Source(wrapped[wrapped.lastindex or 0])
    cursor, members = Cursor(Span(inside, 0, len(inside.text))), []
    while cursor.peek():
        if ends := cursor.take(RANGE):
            members.append(_range(ends[1], ends[2]))
        elif quoted := cursor.take(QUOTED):
            members.append(Characters.of(quoted[2]))
        elif cursor.peek() in "εϵ":
            raise ValueError(
                "`ε` is the empty string, which is no symbol: leave it out of the alphabet"
            )
        elif not cursor.take(SEPARATOR):
            try:
                members.append(read_character(cursor))
            except CompileError as error:
                raise ValueError(f"in `--alphabet`, {error.diagnostics[0].message}") from None
    if not members:
        raise ValueError(
            r"`--alphabet` needs symbols, as in `a,b` or `a-z`; a comma itself is `\,`"
        )
    return Characters.union(members)


def _range(first: str, last: str) -> Characters:
    kinds = (digits, ascii_lowercase, ascii_uppercase)
    if first > last or any((first in kind) != (last in kind) for kind in kinds):
        raise ValueError(
            f"`{first}-{last}` is not a range of letters or digits: for a minus sign, write `\\-`"
        )
    return Characters.between(first, last)
