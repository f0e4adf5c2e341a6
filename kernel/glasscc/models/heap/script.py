"""Reading a script.

statement  →  path = value  |  free path  |  collect
value      →  new NUMBER  |  null  |  NUMBER  |  path
path       →  NAME  |  path . NUMBER  |  path [ NUMBER ]
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, Report, nearest
from glasscc.source import Source, Span

TOKEN = re.compile(r"(?P<comment>(?://|#).*|/\*(?s:.*?)\*/)|/\*(?s:.*)|:=|->|\w+|\n|\S")
NULLS = ("null", "nil", "none", "nullptr")
KEYWORDS = ("new", "free", "collect", *NULLS)
FORMS = "a statement is like `a = new 2`, `a.0 = b`, `b = null`, `free a` or `collect`"
MOST_MISTAKES = 20


@dataclass(frozen=True)
class Path:
    variable: Span
    steps: tuple[tuple[int, Span], ...]  # each field's index, and the text up to its end

    @property
    def span(self) -> Span:
        return self.steps[-1][1] if self.steps else self.variable


@dataclass(frozen=True)
class New:
    fields: int
    span: Span


@dataclass(frozen=True)
class Assign:
    target: Path
    value: New | Path | int | None
    span: Span


@dataclass(frozen=True)
class Free:
    target: Path
    span: Span


@dataclass(frozen=True)
class Collect:
    span: Span


Statement = Assign | Free | Collect


def read_script(source: Source) -> list[Statement]:
    if len(source.text) > limits.SOURCE_SIZE:
        message = f"a script is limited to {limits.SOURCE_SIZE // limits.MEGABYTE} MB"
        raise CompileError(Diagnostic(message, Span(source, 0, 1)))
    report, statements = Report(), list[Statement]()
    variables: set[str] = set()
    for tokens in _split(source):
        try:
            statements.append(_Reader(tokens, variables).statement())
        except CompileError as error:
            report.add(error.diagnostics[0])
        if tokens[1:] and tokens[1].text in ("=", ":="):
            variables.add(tokens[0].text)  # even after a mistake, which is then reported once
        if report.count == MOST_MISTAKES:
            break
    if not statements and not report.count:
        report.error("this script has no statements", Span(source, 0, 0), help=FORMS)
    report.raise_if_failed()
    return statements


def _split(source: Source) -> Iterator[list[Span]]:
    """The tokens of each statement."""
    tokens: list[Span] = []
    found = (match for match in TOKEN.finditer(source.text) if not match["comment"])
    count = 0
    for match in found:
        if match[0] not in ("\n", ";", "；"):
            tokens.append(Span(source, *match.span()))
            if (count := count + 1) > limits.HEAP_TOKENS:
                message = f"a script is limited to {limits.HEAP_TOKENS:,} words and signs"
                raise CompileError(Diagnostic(message, tokens[-1]))
        elif tokens:
            yield tokens
            tokens = []
    if tokens:
        yield tokens


class _Reader:
    def __init__(self, tokens: list[Span], variables: set[str]) -> None:
        self.tokens, self.variables, self.at = tokens, variables, 0
        self.span = tokens[0].to(tokens[-1])

    def statement(self) -> Statement:
        statement: Statement
        if self.word in KEYWORDS and self.tokens[1:] and self.tokens[1].text in ("=", ":="):
            self.refuse(f"`{self.word}` is a keyword, and cannot be a variable")
        elif self.take("collect"):
            self.close(self.take("("))
            statement = Collect(self.span)
        elif self.take("free"):
            is_open = self.take("(")
            statement = Free(self.path("the variable to free"), self.span)
            self.close(is_open)
        elif self.word == "new":
            self.refuse("a new object needs somewhere to go", "write `a = new 2`")
        else:
            statement = self.assignment()
        if self.word:
            self.expected("the end of the statement", "put each on its own line, or after a `;`")
        return statement

    def assignment(self) -> Assign:
        if not any(token.text in ("=", ":=") for token in self.tokens):
            guess = nearest(self.word, ("free", "collect"))
            if guess:
                self.refuse(f"there is no statement `{self.word}`", f"did you mean `{guess}`?")
        is_followed = any(token.text in (".", "->", "[") for token in self.tokens[1:2])
        target = self.path("a statement", must_exist=is_followed)
        if not self.take("=", ":="):
            self.expected("`=`", FORMS)
        return Assign(target, self.value(), self.span)

    def value(self) -> New | Path | int | None:
        if self.take(*NULLS):
            return None
        if self.take("new"):
            start, is_open = self.previous, self.take("(")
            fields = self.number("the number of fields", "write `new 2`")
            self.close(is_open)
            return New(fields, start.to(self.previous))
        if self.take("-"):
            return -self.number("a number")
        if self.word[:1].isdecimal():
            return self.number("a number")
        is_like_new = re.fullmatch(r"malloc|new\d+", self.word)
        if is_like_new and self.tokens[self.at].text not in self.variables:
            self.refuse("an object is made by `new` and a number", "write `new 2`")
        return self.path("`new`, `null`, a number or a variable")

    def path(self, wanted: str, must_exist: bool = True) -> Path:
        if not self.word.isidentifier() or self.word in KEYWORDS:
            self.expected(wanted, FORMS)
        variable = self.tokens[self.at]
        if len(variable.text) > limits.HEAP_NAME:
            self.refuse(f"a name here is limited to {limits.HEAP_NAME} characters")
        if must_exist and variable.text not in self.variables:
            guess = nearest(variable.text, [*self.variables, "new", "null"])
            advice = f"did you mean `{guess}`?" if guess else ""
            self.refuse(f"`{variable.text}` is used before anything is assigned to it", advice)
        self.at += 1
        steps = []
        while self.take(".", "->", "["):
            is_bracket = self.previous.text == "["
            index = self.number("the number of a field", "fields are numbered from 0, as in `a.0`")
            if is_bracket and not self.take("]"):
                self.expected("`]`")
            steps.append((index, variable.to(self.previous)))
        return Path(variable, tuple(steps))

    def number(self, wanted: str, advice: str = "") -> int:
        if not self.word.isdecimal():
            self.expected(wanted, advice)
        if len(self.word) > limits.HEAP_DIGITS:
            self.refuse(f"a number here is limited to {limits.HEAP_DIGITS} digits")
        self.at += 1
        return int(self.previous.text)

    def close(self, is_open: bool) -> None:
        if is_open and not self.take(")"):
            self.expected("`)`")

    @property
    def word(self) -> str:
        return self.tokens[self.at].text.lower() if self.at < len(self.tokens) else ""

    @property
    def previous(self) -> Span:
        return self.tokens[self.at - 1]

    def take(self, *words: str) -> bool:
        is_there = self.word in words
        self.at += is_there
        return is_there

    def expected(self, wanted: str, advice: str = "") -> NoReturn:
        if self.word.startswith("/*"):
            self.refuse("this comment is never closed", "end it with `*/`")
        if self.word:
            self.refuse(f"expected {wanted}, but found `{self.tokens[self.at].text}`", advice)
        self.refuse(f"expected {wanted} after `{self.previous.text}`", advice)

    def refuse(self, message: str, advice: str = "") -> NoReturn:
        span = self.tokens[min(self.at, len(self.tokens) - 1)]
        raise CompileError(Diagnostic(message, span, help=advice))
