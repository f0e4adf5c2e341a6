"""Cut assembly text into lines of tokens."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from glasscc.diagnostics import Diagnostic, Report
from glasscc.source import Source, Span


class Gap(IntEnum):
    """What comes before a token. Commas are optional, but they tell `1, -2` from `1-2`."""

    NONE = 0
    SPACE = 1
    COMMA = 2


class Token(NamedTuple):
    kind: str  # a group of _TOKEN. Registers, directives and macro parameters are all names
    text: str
    span: Span
    gap: Gap


class Mistake(Exception):
    """Abandons one line; the assembler reports it and goes on with the next."""

    def __init__(self, message: str, span: Span, label: str = "", help: str = "") -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(message, span, label, help=help)


_TOKEN = re.compile(
    r"""
    (?P<gap> (?: [^\S\n] | [,\u200b\ufeff] )*+ )
    (?: (?P<end>       (?: (?: \# | // ) [^\n]* )? (?: \n | \Z ) | ; )
      | (?P<real>      (?: (?: [0-9]++\.[0-9]*+ | \.[0-9]++ ) (?: [eE][-+]?[0-9]+ )?
                         | [0-9]++[eE][-+]?[0-9]+ ) [fFdD]? (?! \w ) )
      | (?P<integer>   [0-9]\w* )
      | (?P<name>      (?: [\w.$] | %(?=\w) ) [\w.$]* )
      | (?P<string>    " (?: [^"\\\n] | \\. )*+ " )
      | (?P<character> ' (?: \\[0-7]{1,3} | \\. | [^\n] ) ' )
      | (?P<symbol>    [-+*/():=] )
      | (?P<stray>     ["'][^\n]* | . )
    )""",
    re.VERBOSE,
)
_SEGMENTS = (".text", ".data", ".ktext", ".kdata")  # MARS overlooks a colon after these


def read_lines(source: Source, report: Report) -> list[list[Token]]:
    """The lines that are not empty. One with a stray character is reported, and cut short."""
    lines: list[list[Token]] = []
    line: list[Token] = []
    is_spoilt = False
    for match in _TOKEN.finditer(source.text):
        kind = match.lastgroup or ""
        if kind == "end":
            if is_spoilt and match[kind] == ";":
                continue
            if line:
                lines.append(line)
            line, is_spoilt = [], False
        elif not is_spoilt:
            before = match["gap"]
            gap = Gap.COMMA if "," in before else Gap.SPACE if before else Gap.NONE
            token = Token(kind, match[kind], Span(source, *match.span(kind)), gap)
            if kind == "stray":
                report.add(_stray(token).diagnostic)
                line, is_spoilt = split_labels(line)[0], True
            elif not (token.text == ":" and line and line[-1].text.lower() in _SEGMENTS):
                line.append(token)
    return lines


def split_labels(line: list[Token]) -> tuple[list[Token], list[Token]]:
    """The `name:` pairs that begin a line, and the rest."""
    end = 0
    while end + 1 < len(line) and line[end + 1].text == ":" and line[end].kind == "name":
        end += 2
    return line[:end], line[end:]


def span_of(tokens: list[Token]) -> Span:
    """A macro can put tokens from different lines together; the first one's line then serves."""
    first, last = tokens[0].span, tokens[-1].span
    if last.end < first.start or first.source.text.find("\n", first.start, last.end) >= 0:
        return first
    return Span(first.source, first.start, last.end)


def _stray(token: Token) -> Mistake:
    character = token.text[0]
    if character == '"':
        return Mistake('this string has no closing `"` on its line', token.span)
    if character == "'":
        help = "single quotes hold one character, as in `'a'`; a string goes in `\"…\"`"
        return Mistake("this is not a character literal", token.span, help=help)
    name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
    plain = {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "−": "-"}.get(
        character, unicodedata.normalize("NFKC", character)
    )
    help = f"type a plain `{plain}` instead" if plain != character else ""
    return Mistake(f"`{character}` ({name}) has no meaning in assembly", token.span, help=help)
