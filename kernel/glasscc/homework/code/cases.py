"""Read an exercise's tests, and compare what a program printed with what it should have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.homework.exercise import Exercise, Section
from glasscc.source import Span

_HEADING = re.compile(r"^[^\S\n]*(input|output):[^\S\n]*\n?", re.MULTILINE | re.IGNORECASE)
_CODE_LINE = re.compile(r"^[^\S\n]*(?!//|/\*.*\*/[^\S\n]*$)(\S.*)", re.MULTILINE)
LONGEST_QUOTE = 200


@dataclass(frozen=True, eq=False)
class Claim:
    """A C expression that should be true."""

    span: Span
    is_hidden: bool

    @property
    def title(self) -> str:
        return self.span.text.strip()


@dataclass(frozen=True, eq=False)
class Dialogue:
    """What the whole program should print, given some input."""

    stdin: str
    stdout: str
    is_hidden: bool

    @property
    def title(self) -> str:
        typed = self.stdin.strip().replace("\n", " ⏎ ")
        return f"the output for the input {quote(typed)}" if typed else "the output, with no input"


Case = Claim | Dialogue


def cases_of(exercise: Exercise) -> list[Case]:
    return [case for section in exercise.tests for case in _cases_in(section)]


def _cases_in(section: Section) -> Iterator[Case]:
    source, text = section.body, section.body.text
    headings = list(_HEADING.finditer(text))
    starts = [*(heading.start() for heading in headings), len(text)]
    for line in _CODE_LINE.finditer(text, 0, starts[0]):
        yield Claim(Span(source, *line.span(1)), section.is_hidden)

    stdin = ""
    for index, heading in enumerate(headings):
        body = text[heading.end() : starts[index + 1]]
        if heading[1].lower() == "output":
            yield Dialogue(stdin, body, section.is_hidden)
            stdin = ""
        elif index + 1 < len(headings) and headings[index + 1][1].lower() == "output":
            stdin = body
        else:
            place = Span(source, *heading.span(1))
            raise CompileError(Diagnostic("this `input:` has no `output:` after it", place))


def lines_of(output: str) -> list[str]:
    """Without the blanks that end a line, or the blank lines at the end."""
    return [line.rstrip() for line in output.rstrip().split("\n")] if output.strip() else []


def first_difference(expected: str, actual: str) -> tuple[int, str | None, str | None] | None:
    """The number of the first line that differs, and that line of each: None past its end."""
    pairs = enumerate(zip_longest(lines_of(expected), lines_of(actual)), 1)
    return next(((number, one, other) for number, (one, other) in pairs if one != other), None)


def quote(line: str | None) -> str:
    if not line:
        return "nothing" if line is None else "a blank line"
    return f"`{line[:LONGEST_QUOTE]}{'…' * (len(line) > LONGEST_QUOTE)}`"
