"""How LLVM writes names, numbers, strings and comments."""

import math
import re
import struct
from collections import Counter

from glasscc.arithmetic import Number, Scalar, convert, wrap
from glasscc.source import Span

WIDEST_COMMENT = 100
LONGEST_NAME = 200  # LLVM refuses a very long local name

# What the primitives call, or `lli` defines, or LLVM may call unasked.
_RESERVED = re.compile(
    r"putchar|getchar|fflush|write|calloc|exit|atexit|memcpy|memmove|memset|sqrt|_.*|llvm\..*"
)


class Names:
    """Hands out names that differ: `cmp`, `cmp.1`, `cmp.2`."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats = Counter[str]()

    def fresh(self, stem: str) -> str:
        name = stem = stem[:LONGEST_NAME]
        while name in self._taken:
            self._repeats[stem] += 1
            name = f"{stem}.{self._repeats[stem]}"
        self._taken.add(name)
        return "%" + _identifier(name)


def global_name(label: str) -> str:
    return "@" + _identifier(f"own.{label}" if _RESERVED.fullmatch(label) else label)


def _identifier(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z$._][\w$.]*", name, re.ASCII) else quoted(name.encode())


def quoted(text: bytes) -> str:
    plain = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:02X}" for b in text)
    return f'"{"".join(plain)}"'


def number(value: Number, scalar: Scalar) -> str:
    """LLVM's integers have no sign of their own, and are written as if they were signed."""
    value = convert(value, scalar)
    if scalar.is_float:
        return _real(value)
    if scalar is Scalar.POINTER:
        return f"inttoptr (i64 {value} to ptr)" if value else "null"
    return str(wrap(int(value), Scalar[f"I{scalar.bits}"]))


def _real(value: float) -> str:
    """Even a `float` is read as a double, and must be exact: so 0.1f needs all its digits."""
    if not math.isfinite(value):
        return "0x" + struct.pack(">d", value).hex().upper()
    digits, e, exponent = repr(value).partition("e")
    return f"{digits}{'' if '.' in digits else '.0'}{e}{exponent}"


def source_comment(span: Span) -> str:
    start = span.source.line_starts[span.line - span.source.first_line]
    text = span.source.text[start : start + 4 * WIDEST_COMMENT].partition("\n")[0].strip()
    if len(text) > WIDEST_COMMENT:
        text = text[: WIDEST_COMMENT - 3] + "..."
    return f"; {span.line}: " + "".join(c if c.isprintable() else " " for c in text)
