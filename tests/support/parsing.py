"""Short ways to take text through the preprocessor and the parser."""

from glasscc.diagnostics import Report
from glasscc.frontend import parser, syntax
from glasscc.frontend.preprocessor import preprocess
from glasscc.source import Source

is_outer_type = {"bool", "size_t"}.__contains__


def parsed(text, as_cell=False):
    """The unit and the diagnostics."""
    source, report = Source.read(text), Report()
    unit = parser.parse(source, preprocess(source, report).tokens, report, is_outer_type, as_cell)
    return unit, report.diagnostics


def unit_of(text, as_cell=True):
    unit, diagnostics = parsed(text, as_cell)
    assert diagnostics == []
    return unit


def grouped(expr):
    """The expression with every operation in parentheses."""
    match expr:
        case syntax.Binary(op, left, right) | syntax.Assign(op, left, right):
            return f"({grouped(left)} {op} {grouped(right)})"
        case syntax.Increment(op, operand, True):
            return f"({grouped(operand)}{op})"
        case syntax.Unary(op, operand) | syntax.Increment(op, operand):
            return f"({op}{grouped(operand)})"
        case syntax.Conditional(condition, then, otherwise):
            return f"({grouped(condition)} ? {grouped(then)} : {grouped(otherwise)})"
        case syntax.Cast(type_, operand):
            return f"(<{type_.span.text}>{grouped(operand)})"
        case syntax.SizeOf(operand):
            return f"(sizeof {grouped(operand)})"
    return expr.span.text
