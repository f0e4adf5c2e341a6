"""Syntax colours. Each named group of a pattern is a colour of the stylesheet."""

import re

from markupsafe import Markup, escape

from glasscc.frontend.tokens import KEYWORDS

_QUOTED = r"""(?P<red>"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\.)*'?)"""
_NUMBER = r"(?P<orange>(?<![\w$.])\.?\d(?:[eEpP][-+]|[\w.])*)"

C = re.compile(
    rf"(?P<quiet>//(?:\\\n|.)*|/\*[\s\S]*?(?:\*/|\Z))|{_QUOTED}|{_NUMBER}"
    rf"|(?P<purple>\#[ \t]*\w+|\b(?:{'|'.join(KEYWORDS)}|bool)\b)|(?P<blue>\b\w+(?= ?\())"
)
IR = re.compile(
    rf"(?P<quiet>//.*)|{_QUOTED}|(?P<blue>(?:(?<=LABEL )|(?<=GOTO )|(?<=CALL )|(?<=FUNCTION ))\S+)"
    r"|(?P<purple>\b(?:FUNCTION|LABEL|GOTO|IF|RETURN|CALL|ARG|PARAM|DEC|GLOBAL|STRING|READ|WRITE)\b)"
    r"|(?P<orange>\#[-\w.+]+)"
)
MIPS = re.compile(
    rf"(?P<quiet>(?:\#|//).*)|{_QUOTED}|^[ \t]*(?P<blue>[\w.$]+:)|(?P<green>\$\w+)"
    rf"|(?:^|(?<=:))[ \t]*(?P<purple>[A-Za-z.][\w.]*)|{_NUMBER}",
    re.MULTILINE,
)


def coloured(text: str, language: re.Pattern[str]) -> list[Markup]:
    """Each line of `text`. A comment that runs over several lines is coloured on each."""
    pieces, done = [], 0
    for match in language.finditer(text):
        colour = match.lastgroup
        assert colour is not None
        pieces.append(str(escape(text[done : match.start(colour)])))
        start = f'<span class="gc-{colour}">'
        pieces.append(start + str(escape(match[colour])).replace("\n", f"</span>\n{start}"))
        pieces.append("</span>")
        done = match.end()
    pieces.append(str(escape(text[done:])))
    return [Markup(line) for line in "".join(pieces).split("\n")]
