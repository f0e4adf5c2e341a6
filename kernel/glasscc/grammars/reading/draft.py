"""A grammar as it was written: every symbol and action still knows its place in the text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NoReturn

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Span

# A `word` may yet prove to be several symbols. A `name` stood in angle brackets. An `operator`
# is one of EBNF's, or the bar. An `action` is the text of `{ … }`, without its braces.
Kind = Literal["word", "quoted", "name", "operator", "action"]


@dataclass(frozen=True)
class Piece:
    kind: Kind
    text: str
    span: Span

    def is_operator(self, *texts: str) -> bool:
        return self.kind == "operator" and self.text in texts

    def touches(self, following: Piece) -> bool:
        return self.span.end == following.span.start


@dataclass
class Rule:
    """A head, an arrow, and all that follows, bars included."""

    head: Piece
    arrow: Piece
    body: list[Piece] = field(default_factory=list)
    is_ended: bool = False  # by a mark that has been dropped already


@dataclass(frozen=True)
class Alternative:
    head: Piece
    body: tuple[Piece, ...]
    span: Span
    precedence_of: Piece | None = None

    @property
    def symbols(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.body if piece.kind != "action")


@dataclass
class Draft:
    rules: list[Rule] = field(default_factory=list)
    start: Piece | None = None
    levels: list[tuple[str, list[Piece]]] = field(default_factory=list)  # `%left + -`
    tokens: dict[str, Piece] = field(default_factory=dict)  # declared, and so never split
    is_yacc: bool = False

    @property
    def heads(self) -> dict[str, Piece]:
        return {rule.head.text: rule.head for rule in self.rules}


def refuse(message: str, span: Span, help: str = "") -> NoReturn:
    raise CompileError(Diagnostic(message, span, help=help))


def check_size(span: Span, productions: int = 0, symbols: int = 0) -> None:
    if productions > limits.PRODUCTIONS:
        refuse(f"this grammar has more than the limit of {limits.PRODUCTIONS:,} productions", span)
    if symbols > limits.GRAMMAR_SYMBOLS:
        limit = f"the limit of {limits.GRAMMAR_SYMBOLS:,} symbols"
        refuse(f"this grammar's rules are longer than {limit}", span)
