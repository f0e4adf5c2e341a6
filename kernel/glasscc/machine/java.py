"""MARS is a Java program, and its random numbers and its printed reals are Java's."""

import math
from decimal import Decimal

from glasscc.arithmetic import Scalar, convert, wrap

_MULTIPLIER, _MODULUS = 0x5_DEEC_E66D, 1 << 48


class Random:
    """The linear congruential generator that the documentation of `java.util.Random` lays down."""

    def __init__(self, seed: int) -> None:
        self.state = (seed ^ _MULTIPLIER) % _MODULUS

    def bits(self, count: int) -> int:
        self.state = (self.state * _MULTIPLIER + 11) % _MODULUS
        return self.state >> (48 - count)

    def integer(self) -> int:
        return wrap(self.bits(32))

    def below(self, bound: int) -> int:
        if bound.bit_count() == 1:
            return bound * self.bits(31) >> 31
        fair = (1 << 31) // bound * bound  # a draw beyond this would favour small answers
        while (draw := self.bits(31)) >= fair:
            pass
        return draw % bound

    def single(self) -> float:
        return self.bits(24) / (1 << 24)

    def double(self) -> float:
        return (self.bits(26) << 27 | self.bits(27)) / (1 << 53)


def to_string(value: float, kind: Scalar) -> str:
    """The fewest digits that read back as `value`, with an exponent outside 0.001 to 10,000,000."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    attempts = (f"{value:.{places}e}" for places in range(1, 17))
    shortest = next(text for text in attempts if convert(float(text), kind) == value)
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        digits, suffix = f"{Decimal(shortest):f}", ""
    else:
        digits, exponent = shortest.split("e")
        suffix = f"E{int(exponent)}"
    whole, _, fraction = digits.partition(".")
    return f"{whole}.{fraction.rstrip('0') or '0'}{suffix}"
