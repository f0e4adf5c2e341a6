"""What an attribute can hold, and how it is written."""

import math
from dataclasses import dataclass, field
from decimal import Context
from fractions import Fraction

from glasscc import limits

SHOWN_DIGITS = 12  # of a real whose decimals never end


class _Numeral(int):
    spelling = ""


class Real(float):
    """A float that remembers its exact value, so that 0.1 + 0.2 is 0.3."""

    exact: Fraction
    spelling = ""

    def __new__(cls, exact: Fraction) -> "Real":
        try:
            real = super().__new__(cls, exact)
        except OverflowError:
            real = super().__new__(cls, math.inf if exact > 0 else -math.inf)
        real.exact = exact
        return real

    def __reduce__(self) -> tuple[type, tuple[Fraction]]:
        return Real, (self.exact,)


@dataclass(frozen=True)
class Term:
    """`array(2, integer)`. A constant, such as `integer`, is a term without arguments."""

    name: str
    arguments: tuple["Value", ...] = ()
    # Kept here because terms share their parts: measuring one afresh could take for ever.
    size: int = field(init=False, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        size, depth = measure(self.arguments)
        object.__setattr__(self, "size", size + len(self.name))
        object.__setattr__(self, "depth", depth)

    def __str__(self) -> str:
        return show(self)


@dataclass(frozen=True)
class Code:
    """Lines of generated code, held in an attribute."""

    lines: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join(self.lines)


Value = bool | int | float | str | Term | Code | tuple["Value", ...] | None


def exact(number: int | float) -> Fraction:
    if isinstance(number, Real):
        return number.exact
    return Fraction(number) if isinstance(number, int) else Fraction(repr(number))


def number_of(text: str) -> int | Real | None:
    """The value of a numeral such as `12`, `1.5` or `2e-3`; None if it is past the limit."""
    digits, _, exponent = text.lower().partition("e")
    if (
        len(text) > limits.VALUE_DIGITS
        or len(digits) + abs(int(exponent or 0)) > limits.VALUE_DIGITS
    ):
        return None
    return int(text) if text.lstrip("+-").isdecimal() else Real(Fraction(text))


def measure(value: Value) -> tuple[int, int]:
    """Its size, which is about the length of its text, and how deeply it nests."""
    match value:
        case int():
            return 1 + value.bit_length() * 3 // 10, 0
        case Term():
            return value.size, value.depth
        case tuple():
            size, depth = 1, 0
            for item in value:
                item_size, item_depth = measure(item)
                size, depth = size + item_size, max(depth, item_depth + 1)
            return size, depth
        case Code(lines):
            return len(lines) + sum(map(len, lines)), 0
        case str():
            return 1 + len(value), 0
        case float():
            top, bottom = exact(value).as_integer_ratio()
            return 1 + (top.bit_length() + bottom.bit_length()) * 3 // 10, 0
        case None:
            return 1, 0


def show(value: Value) -> str:
    """As it would be written in a formula. Code takes a line for each instruction."""
    limits.allow_nesting()
    return _written(value)


def brief(value: Value, width: int = 60) -> str:
    """On one line, and cut short with `…` past `width` characters."""
    text = show(value).replace("\n", "; ")
    return text if len(text) <= width else text[: width - 1] + "…"


def as_text(value: Value) -> str:
    """As `print`, `gen` and `||` take it: a text loses its quotes."""
    if isinstance(value, _Numeral | Real) and value.spelling:
        return value.spelling
    return value if isinstance(value, str) else show(value)


def as_written(number: int | Real, spelling: str) -> int | Real:
    """A token's number, which as text is still `05` or `1.50`."""
    if spelling == show(number):
        return number
    kept = number if isinstance(number, Real) else _Numeral(number)
    kept.spelling = spelling
    return kept


def _written(value: Value) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case float():
            return _decimal(exact(value))
        case str():
            quote = '"' if "'" in value else "'"
            text = value.replace("\\", "\\\\").replace("\n", "\\n").replace(quote, "\\" + quote)
            return quote + text + quote
        case Code(lines):
            return "\n".join(lines) or "''"
        case Term(name, arguments):
            return f"{name}({', '.join([_written(a) for a in arguments])})" if arguments else name
        case tuple():
            return f"[{', '.join([_written(item) for item in value])}]"


def _decimal(number: Fraction) -> str:
    """Every digit if they come to an end, and otherwise the first few and `…`."""
    top, bottom = number.as_integer_ratio()
    ends = pow(10, bottom.bit_length(), bottom) == 0
    whole_digits = len(str(abs(top) // bottom))
    digits = whole_digits + (bottom.bit_length() if ends else SHOWN_DIGITS - 1)
    text = f"{Context(prec=digits, rounding='ROUND_DOWN').divide(top, bottom):f}"
    if not ends:
        return text + "…"
    return text if "." in text else text + ".0"
