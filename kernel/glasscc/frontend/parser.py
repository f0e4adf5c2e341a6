"""Tokens to trees."""

from collections.abc import Callable, Sequence
from functools import cache

from glasscc import limits
from glasscc.diagnostics import Report
from glasscc.frontend import grammar, lr, syntax
from glasscc.frontend.nesting import check_nesting
from glasscc.frontend.parse_tree import ParseTree, record
from glasscc.frontend.tokens import END, Token
from glasscc.frontend.typedefs import TypeNames
from glasscc.source import Source, Span


@cache
def tables() -> lr.Tables:
    return lr.Tables.of(grammar)


def parse(
    source: Source,
    tokens: Sequence[Token],
    report: Report,
    is_type_name: Callable[[str], bool],
    as_cell: bool = False,
) -> syntax.Unit:
    unit: syntax.Unit = lr.evaluate(
        _derive(source, tokens, report, is_type_name), Span(source, 0, 0), report
    )
    if len(tokens) > limits.NESTING:
        check_nesting(unit)
    return unit


def parse_tree(
    source: Source,
    tokens: Sequence[Token],
    is_type_name: Callable[[str], bool],
    as_cell: bool = False,
) -> ParseTree:
    return record(
        _derive(source, tokens, Report(), is_type_name),
        Span(source, 0, 0),
        grammar.LISTS,
        grammar.LINKS,
    )


def _derive(
    source: Source, tokens: Sequence[Token], report: Report, is_type_name: Callable[[str], bool]
) -> lr.Derivation | Token:
    driver = lr.Driver(tables(), TypeNames(tables(), is_type_name, set()))
    stack = lr.EMPTY
    for token in [*tokens, Token(END, "", Span(source, len(source.text), len(source.text)))]:
        after = driver.read(stack, token)
        if after is None:
            report.error(f"`{token.text}` does not belong here", token.span)
            report.raise_if_failed()
        assert after
        stack = after
    return stack.top
