"""A course language is a reader, which builds the one syntax tree, and a record of rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from glasscc.diagnostics import Report
from glasscc.frontend import syntax
from glasscc.frontend.dialects.rules import Rules
from glasscc.frontend.parse_tree import ParseTree
from glasscc.frontend.tokens import Token
from glasscc.source import Source


@dataclass(frozen=True)
class Dialect:
    tokenize: Callable[[Source, Report], Sequence[Token]]
    parse: Callable[[Source, Sequence[Token], Report], syntax.Unit]
    parse_tree: Callable[[Source, Sequence[Token]], ParseTree]
    rules: Rules
