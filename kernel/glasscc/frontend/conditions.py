"""The arithmetic of `#if`, where every integer has 64 bits and is signed or unsigned."""

import re

from glasscc import arithmetic
from glasscc.arithmetic import Scalar
from glasscc.diagnostics import Report
from glasscc.frontend import syntax
from glasscc.frontend.parser import parse
from glasscc.frontend.tokens import INVALID, WORDS, Token
from glasscc.source import Span

Value = tuple[int, Scalar]


def holds(tokens: list[Token], directive: Span, report: Report) -> bool:
    """Whether a condition, with its macros already expanded, is true."""
    if any(token.kind == INVALID for token in tokens):
        return False
    unit = parse(directive.source, [*map(_as_number, tokens)], scratch := Report(), _no_type, True)
    if scratch.failed or unit.items or unit.value is None:
        help = "a name that is not a macro counts as 0, so calls, casts and `sizeof` do not work"
        report.error("this condition is not a whole integer expression", directive, help=help)
        return False
    return bool(_evaluate(unit.value, True, report)[0])


def _no_type(name: str) -> bool:
    return False


def _as_number(token: Token) -> Token:
    if token.kind in WORDS:
        return token._replace(kind="INTEGER", text="0")
    if token.kind == "INTEGER":
        return token._replace(text=re.sub("ll|LL", "l", token.text))
    return token


def _evaluate(expr: syntax.Expr, is_reached: bool, report: Report) -> Value:
    """An operand that is not reached still has a type, but may divide by zero."""
    match expr:
        case syntax.IntegerLiteral(value, suffix):
            return value, Scalar.U64 if "u" in suffix or value > Scalar.I64.greatest else Scalar.I64
        case syntax.CharLiteral(value):
            return value, Scalar.I64
        case syntax.Parenthesised(inner) | syntax.Unary("+", inner):
            return _evaluate(inner, is_reached, report)
        case syntax.Unary("!", operand):
            return int(not _evaluate(operand, is_reached, report)[0]), Scalar.I64
        case syntax.Unary("-" | "~" as op, operand):
            value, kind = _evaluate(operand, is_reached, report)
            return int(arithmetic.unary(op, value, kind)), kind
        case syntax.Conditional(condition, then, otherwise):
            is_true = bool(_evaluate(condition, is_reached, report)[0])
            first = _evaluate(then, is_reached and is_true, report)
            second = _evaluate(otherwise, is_reached and not is_true, report)
            kind = _common(first, second)
            return arithmetic.wrap((first if is_true else second)[0], kind), kind
        case syntax.Binary("&&" | "||" as op, left, right):
            is_settled = bool(_evaluate(left, is_reached, report)[0]) == (op == "||")
            value, _ = _evaluate(right, is_reached and not is_settled, report)
            return int(op == "||" if is_settled else value != 0), Scalar.I64
        case syntax.Binary(op, left, right):
            first = _evaluate(left, is_reached, report)
            second = _evaluate(right, is_reached, report)
            if op in ("/", "%") and second[0] == 0:
                if is_reached:
                    report.error("this condition divides by zero", expr.span)
                return 0, _common(first, second)
            return _binary(op, first, second)
    report.error("a condition of `#if` can only do arithmetic on integers", expr.span)
    return 0, Scalar.I64


def _binary(op: str, left: Value, right: Value) -> Value:
    if op == ",":
        return right
    if op in ("<<", ">>"):
        (value, kind), distance = left, min(abs(right[0]), 64)
        goes_left = (op == "<<") == (right[0] >= 0)
        return arithmetic.wrap(value << distance if goes_left else value >> distance, kind), kind
    kind = _common(left, right)
    operands = arithmetic.wrap(left[0], kind), arithmetic.wrap(right[0], kind)
    result = int(arithmetic.binary(op, *operands, kind))
    return result, Scalar.I64 if op in arithmetic.COMPARISONS else kind


def _common(left: Value, right: Value) -> Scalar:
    return Scalar.U64 if Scalar.U64 in (left[1], right[1]) else Scalar.I64
