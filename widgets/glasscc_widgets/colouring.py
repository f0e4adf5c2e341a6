"""Syntax colours. Each named group of a pattern is a colour of the stylesheet."""

import re

from markupsafe import Markup, escape

from glasscc.frontend.tokens import KEYWORDS

_QUOTED = r"""(?P<red>"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\.)*'?)"""
_NUMBER = r"(?P<orange>(?<![\w$.])\.?\d(?:[eEpP][-+]|[\w.])*)"

_BLOCK_COMMENT = r"/\*[\s\S]*?(?:\*/|\Z)"
_COMMENT = rf"(?P<quiet>//.*|{_BLOCK_COMMENT})"


def _course_language(comments_or_quotes: str, keywords: str) -> re.Pattern[str]:
    words = "|".join(keywords.split())
    return re.compile(
        rf"{comments_or_quotes}|{_NUMBER}|(?P<purple>\b(?:{words})\b)|(?P<blue>\b\w+(?= ?\())"
    )


C = re.compile(
    rf"(?P<quiet>//(?:\\\n|.)*|{_BLOCK_COMMENT})|{_QUOTED}|{_NUMBER}"
    rf"|(?P<purple>\#[ \t]*\w+|\b(?:{'|'.join(KEYWORDS)}|bool)\b)|(?P<blue>\b\w+(?= ?\())"
)
# By dialect. In most of them `char` is an ordinary name, and C0's strings have no escapes.
SOURCE = {
    "c": C,
    "cmm": _course_language(_COMMENT, "else float if int return struct while"),
    "minidecaf": _course_language(_COMMENT, "break continue else for if int return while"),
    "cminus": _course_language(
        rf"(?P<quiet>{_BLOCK_COMMENT})", "else float if int return void while"
    ),
    "c0": _course_language(
        r"""(?P<red>"[^"\n]*"?|'.')""",
        "(?i:case char const default do else float for if int main printf return scanf switch "
        "void while)",
    ),
}
_COURSE_WORD = r"\b(?:FUNCTION|LABEL|GOTO|IF|RETURN|CALL|ARG|PARAM|DEC|GLOBAL|STRING|READ|WRITE)\b"
# The books reserve no words: `read x` is a statement, but `y = read * 2` has a variable.
_OPERAND_NEXT = r"(?=\(|[ \t]+(?!(?:goto|then)\b)(?:[\w(]|[-*&\#]\w))"
_BOOK_WORD = (
    r"(?i:\b(?:if(?:[ _]?(?:false|not|true)|z)?|then|else|go ?to|return)\b"
    rf"|\b(?:function|label|jump|call|arg|param|dec|read|write|print|u?minus){_OPERAND_NEXT}"
    r"|(?:^|(?<=[).:;]))[ \t]*(?:halt|exit)(?=[ \t]*(?:$|;|//)))"
)
_DESTINATION = (
    r"(?i:(?<=\blabel )|(?<=\bgoto )|(?<=\bgo to )|(?<=\bjump )|(?<=\bcall )|(?<=\bfunction ))"
    r"(?!(?i:goto)\b)(?:[\w.$]+|\(\w+\))"
)
_LABEL_OR_NUMBER = r"^[ \t]*(?:\(\d\w*\)|\d+[.)](?!\d)|\w+:(?!\S))"
IR = re.compile(
    rf"(?P<quiet>//.*)|{_QUOTED}|(?P<blue>{_DESTINATION}|{_LABEL_OR_NUMBER})"
    rf"|(?P<purple>{_COURSE_WORD}|{_BOOK_WORD})"
    r"|(?P<orange>\#[-\w.+]+|(?<![\w$.])\d[\w.]*)",
    re.MULTILINE,
)
MIPS = re.compile(
    rf"(?P<quiet>(?:\#|//).*)|{_QUOTED}|^[ \t]*(?P<blue>[\w.$]+:)|(?P<green>\$\w+)"
    rf"|(?:^|(?<=:))[ \t]*(?P<purple>[A-Za-z.][\w.]*)|{_NUMBER}",
    re.MULTILINE,
)


def _assembly(registers: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<quiet>\#.*)|{_QUOTED}|^[ \t]*(?P<blue>[\w.$]+:)"
        rf"|(?:^|(?<=:))[ \t]*(?P<purple>[A-Za-z.][\w.]*)"
        rf"|(?<![\w.$])(?P<green>{registers})(?![\w.$])|{_NUMBER}",
        re.MULTILINE,
    )


LLVM = re.compile(
    rf'(?P<quiet>;.*)|(?P<red>c"[^"\n]*")'
    r'|(?P<blue>^[-\w.$]+:|(?<=label )%[-\w.$]+|@(?:[-\w.$]+|"[^"\n]*"))'
    r'|(?P<green>%(?:[-\w.$]+|"[^"\n]*"))'
    r"|(?:^ +(?=[a-z])|^|(?<== ))(?P<purple>[a-z]\w*)"
    rf"|{_NUMBER}",
    re.MULTILINE,
)
TARGET = {
    "mips": MIPS,
    "riscv": _assembly(r"zero|ra|[sgtf]p|f?[ast]\d\d?"),
    "x86": _assembly(r"e?(?:[abcd]x|[sd]i|[sb]p)|[abcd][lh]|st"),
    "llvm": LLVM,
    "pcode": re.compile(
        rf"(?P<quiet>(?:;|//).*)|{_QUOTED}|^[ \t]*(?P<purple>[a-z]\w*)"
        rf"|(?P<blue>(?:(?<=lab )|(?<=[uft]jp )|(?<=ent )|(?<=cup ))\S+)|{_NUMBER}",
        re.MULTILINE,
    ),
}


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
