"""The one definition of arithmetic, shared by the folder, the interpreters and the emulator."""

import math
import operator
import struct
from collections.abc import Callable
from enum import Enum
from typing import Any

Number = int | float


class Scalar(Enum):
    """What fits in a register. The values are the codes of Python's `struct` module."""

    I8, U8, I16, U16, I32, U32 = "b", "B", "h", "H", "i", "I"
    I64, U64 = "q", "Q"  # only ever in constants that are folded away
    F32, F64 = "f", "d"
    POINTER = "L"

    def __init__(self, code: str) -> None:
        self.format = struct.Struct("<" + code)
        self.size = self.format.size
        self.bits = 8 * self.size
        self.is_float = code in "fd"
        self.is_signed = code.islower()
        self.least = -(1 << (self.bits - 1)) if self.is_signed else 0
        self.greatest = self.least + (1 << self.bits) - 1


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_EXACT: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}


def wrap(value: int, kind: Scalar = Scalar.I32) -> int:
    """Keep the low bits of `value`, and read them as `kind` does."""
    return ((value - kind.least) & ((1 << kind.bits) - 1)) + kind.least


def divide(dividend: int, divisor: int) -> int:
    """Truncate towards zero, where Python's `//` rounds down. May raise ZeroDivisionError."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def remainder(dividend: int, divisor: int) -> int:
    """What `divide` leaves over: it has the sign of the dividend."""
    return dividend - divide(dividend, divisor) * divisor


def divide_floats(dividend: float, divisor: float) -> float:
    """IEEE 754 division, in which dividing by zero gives an infinity or a NaN."""
    if divisor == 0:
        return dividend * math.copysign(math.inf, divisor)
    return dividend / divisor


def to_single(value: float) -> float:
    """Round to the nearest single-precision number."""
    try:
        return float(Scalar.F32.format.unpack(Scalar.F32.format.pack(value))[0])
    except OverflowError:
        return math.copysign(math.inf, value)


def convert(value: Number, kind: Scalar) -> Number:
    """The value that a C cast to `kind` gives."""
    if kind.is_float:
        return to_single(value) if kind is Scalar.F32 else float(value)
    if isinstance(value, float):
        # C leaves a value that does not fit undefined. Like the 386, we give the least int.
        wide = Scalar.I64 if kind.size == 8 or kind is Scalar.U32 else Scalar.I32
        value = int(value) if wide.least - 1 < value < wide.greatest + 1 else wide.least
    return wrap(value, kind)


def unary(op: str, value: Number, kind: Scalar) -> Number:
    """`-value` or `~value`."""
    return convert(-value if op == "-" else ~int(value), kind)


def binary(op: str, left: Number, right: Number, kind: Scalar) -> Number:
    """`left op right`, for operands of type `kind`. A comparison gives 0 or 1."""
    if op in COMPARISONS:
        return int(COMPARISONS[op](left, right))
    if op in _EXACT:
        return convert(_EXACT[op](left, right), kind)
    if kind.is_float:
        return convert(divide_floats(left, right), kind)
    left, right = int(left), int(right)
    if op in ("/", "%"):
        return wrap(divide(left, right) if op == "/" else remainder(left, right), kind)
    distance = right % kind.bits  # processors read only the low bits of a shift's distance
    return wrap(left << distance if op == "<<" else left >> distance, kind)
