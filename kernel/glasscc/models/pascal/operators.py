"""What Pascal's operators and standard functions compute, in constants and at run time."""

import operator
from collections.abc import Callable
from typing import Any

from glasscc.arithmetic import divide, remainder
from glasscc.models.pascal.symbols import (
    BOOLEAN,
    CHAR,
    INTEGER,
    MAXINT,
    Ordinal,
    Value,
    position_of,
    spelt,
)

WIDEST = 2**63 - 1  # a variable holds 32 bits, but an expression is worked out in 64

BINARY: dict[str, Callable[[Any, Any], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "div": divide,
    "mod": remainder,
    "and": operator.and_,
    "or": operator.or_,
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class NoValue(Exception):
    """An operation has no result. The argument is a sentence that says why."""


def ordinal_of(value: Value) -> Ordinal:
    return BOOLEAN if isinstance(value, bool) else CHAR if isinstance(value, str) else INTEGER


def binary(op: str, left: Value, right: Value) -> Value:
    try:
        result = BINARY[op](left, right)
    except ZeroDivisionError:
        raise NoValue(f"division by zero, in `{left} {op} 0`") from None
    if isinstance(result, int) and abs(result) > WIDEST:
        raise NoValue(f"overflow: `{left} {op} {right}` does not fit in 64 bits")
    return result


def unary(op: str, operand: Value) -> Value:
    if op == "not":
        return not operand
    return -int(operand) if op == "-" else operand


def standard_function(name: str, argument: Value) -> Value:
    position = position_of(argument)
    match name:
        case "ord":
            return position
        case "odd":
            return position % 2 == 1
        case "abs":
            return abs(position)
        case "sqr":
            type, position = INTEGER, position * position
        case "chr":
            type = CHAR
        case _:
            type, position = ordinal_of(argument), position + (1 if name == "succ" else -1)
    if not type.low <= position <= type.high:
        why = f"`maxint` is {MAXINT}" if type is INTEGER else f"there is no such `{type}`"
        raise NoValue(f"`{name}({spelt(argument)})` is out of range: {why}")
    return type.value(position)
