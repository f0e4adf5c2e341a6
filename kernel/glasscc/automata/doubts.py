"""Warn of patterns that can be read, but hardly as their writer meant."""

import re
from typing import NamedTuple

from glasscc.diagnostics import Report
from glasscc.source import Span

ESCAPE_OR_CLASS = r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\\n])*+\]"
QUOTATION = r"""["“”](?:\\.|[^"“”\\])*+["“”]"""


class Doubt(NamedTuple):
    pattern: str  # its first group is the place to point at
    message: str
    help: str


PLUS = Doubt(
    r"(?:\(\s*\w\s*(?=\+\s*\w\s*\))|[\w)*]\s+(?=\+\s)|\*(?=\+\s*[\w(]))(\+)",
    "`+` is read as “one or more of what comes before”",
    "if you mean “or”, write `|`, or add `--plus-is-union`",
)
QUOTES = Doubt(
    r"""(["“'‘][.+*?|]["”'’])""",
    "these quotes are characters to be matched, and make nothing literal",
    "for an operator itself, put `\\` before it, as in `\\.`",
)
ALWAYS = (
    Doubt(
        r"(?:^|[|(∪]|\s\+)\s*(epsilon|eps|lambda)\s*(?:$|[|)∪]|\+\s)",
        "this word is read as plain letters",
        "the empty string is `ε`, or `\\e`",
    ),
    Doubt(r"([φϕΦ])", "this is read as a Greek letter", "the empty language is `∅`"),
    Doubt(r"(?<![|\s])\s+(U)\s+[^|\s]", "this `U` is read as a letter", "for a union, write `|`"),
    Doubt(r"[\w)](\^\{?[0-9])", "`^` is read as a character", "for a power, write a count: `{3}`"),
    Doubt(
        r"\s(/\* .* \*/)$", "this is read as part of the pattern", "a comment is a line after `// `"
    ),
)
DOT_AFTER_DIGITS = re.compile(r"(?:9\]|\\d|digits?\}?)[+*]?\s*+\(?\s*+(\.)(?![*+])")
PLUS_TO_SLASH = re.compile(r"\[[^\]\n]{0,40}?(?<!\\)([+*]-[/=])")


def without_literals(text: str, quotes_are_literal: bool) -> str:
    """The same length as `text`, with only its names, operators and plain characters left."""
    literal = f"{ESCAPE_OR_CLASS}|{QUOTATION}" if quotes_are_literal else ESCAPE_OR_CLASS
    return re.sub(literal, lambda found: '"' * len(found[0]), text)


def voice_doubts(
    written: Span, report: Report, quotes_are_literal: bool, plus_is_union: bool
) -> None:
    def place(found: re.Match[str]) -> Span:
        return Span(written.source, written.start + found.start(1), written.start + found.end(1))

    text = written.text[:10_000]
    bare = without_literals(text, quotes_are_literal)
    for doubt in (*ALWAYS, *[PLUS] * (not plus_is_union), *[QUOTES] * (not quotes_are_literal)):
        found = re.search(doubt.pattern, bare)
        if found and found[1] == text[found.start(1) : found.end(1)]:  # not one of the masks
            report.warn(doubt.message, place(found), help=doubt.help)
    if (dot := DOT_AFTER_DIGITS.search(text)) and bare[dot.start(1)] == ".":
        fix = (
            'for the dot itself, write `"."`' if quotes_are_literal else "for the dot, write `\\.`"
        )
        report.warn("`.` matches any character but a newline", place(dot), help=fix)
    if found := PLUS_TO_SLASH.search(text):
        message = f"`{found[1]}` is a range, which takes in `,` and `.` too"
        report.warn(message, place(found), help="for a minus sign, write `\\-`, or put it last")
