"""Tokens to trees: the parts of the parser, put together."""

from collections.abc import Callable, Sequence
from functools import cache

from glasscc import limits
from glasscc.diagnostics import Report
from glasscc.frontend import braces, grammar, lr, mistakes, recovery, syntax, top_level
from glasscc.frontend.extensions import refuse_extensions
from glasscc.frontend.grammar import declarations, expressions, statements
from glasscc.frontend.nesting import check_brackets, check_nesting
from glasscc.frontend.parse_tree import ParseTree, record
from glasscc.frontend.tokens import END, INVALID, Token, just_after
from glasscc.frontend.typedefs import TypeNames
from glasscc.source import Source, Span


@cache
def tables() -> lr.Tables:
    return lr.Tables.of(grammar, declarations, statements, expressions)


def parse(
    source: Source,
    tokens: Sequence[Token],
    report: Report,
    is_type_name: Callable[[str], bool],
    as_cell: bool = False,
) -> syntax.Unit:
    """The AST, with every mistake reported and then repaired or left as `syntax.Invalid`.

    `is_type_name` knows the typedefs of the scope outside. Only a limit raises a CompileError.
    """
    check_brackets(tokens)
    found = Report()
    kept = refuse_extensions(tokens, found)
    balanced = braces.balance(kept, found)
    derivation = _derive(source, balanced, found, is_type_name)
    # Where we guessed, a statement outside a function may be of our own making.
    guessed = [d.span for d in found.diagnostics] + [t.span for t in kept if t.kind == INVALID]
    unit: syntax.Unit = lr.evaluate(derivation, Span(source, 0, 0), found)
    if len(tokens) > limits.NESTING:
        check_nesting(unit)
    unit = top_level.join_bodies(unit, found)
    if not as_cell:
        unit = top_level.without_statements(
            unit, found, guessed if balanced is kept else [unit.span]
        )

    refused = set()  # a feature that we lack is named only where it is first used
    for diagnostic in found.diagnostics:
        if diagnostic.message not in refused:
            report.add(diagnostic)
        if "not in this subset" in diagnostic.message:
            refused.add(diagnostic.message)
    return unit


def parse_tree(
    source: Source,
    tokens: Sequence[Token],
    is_type_name: Callable[[str], bool],
    as_cell: bool = False,
) -> ParseTree:
    """The concrete tree of tokens that `parse` accepts. Cells and files share one grammar."""
    derivation = _derive(source, tokens, Report(), is_type_name)
    return record(derivation, Span(source, 0, 0), grammar.LISTS, grammar.LINKS)


def _derive(
    source: Source, tokens: Sequence[Token], report: Report, is_type_name: Callable[[str], bool]
) -> lr.Derivation | Token:
    ended = [*tokens, Token(END, "", just_after(tokens[-1]) if tokens else Span(source, 0, 0))]
    names = TypeNames(tables(), is_type_name, mistakes.suspects(ended))
    adviser = mistakes.Adviser(ended, names)
    return recovery.derive(lr.Driver(tables(), names), ended, adviser.advise, report)
