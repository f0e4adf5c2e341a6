"""What the text of a number, a character or a string stands for."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from glasscc.arithmetic import Scalar, to_single, wrap
from glasscc.diagnostics import Report
from glasscc.frontend import syntax
from glasscc.frontend.tokens import Token, quoted

_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0[bB][01]+|[0-9]+)(.*)")
_INTEGER_SUFFIX = re.compile(r"[uU]?(l|L|ll|LL)?|(l|L|ll|LL)[uU]")
_FLOAT = re.compile(
    r"""( (?:[0-9]+\.[0-9]*|\.[0-9]+) (?:e[+-]?[0-9]+)? | [0-9]+e[+-]?[0-9]+
        | 0x (?:[0-9a-f]+(?:\.[0-9a-f]*)?|\.[0-9a-f]+) p[+-]?[0-9]{1,9} ) ([fl]?)""",
    re.VERBOSE,
)
_PIECE = re.compile(r"\\(x[0-9a-fA-F]*|[0-7]{1,3}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|[^\\]+")
_ESCAPES = dict(zip("abeEfnrtv\\'\"?", b"\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


def integer(token: Token, report: Report) -> syntax.IntegerLiteral | syntax.Invalid:
    parts = _INTEGER.fullmatch(token.text)
    if not parts or not _INTEGER_SUFFIX.fullmatch(parts[2]):
        return _not_a_number(token, report)
    digits, suffix = parts[1].lower(), parts[2].lower()
    base = {"0x": 16, "0b": 2}.get(digits[:2], 8 if digits[0] == "0" else 10)
    if "ll" in suffix:
        help = "write it without the `LL`; `int` and `long` have 32 bits"
        return _refuse("`long long` is not in this subset", token, report, help)
    if base == 8 and ("8" in digits or "9" in digits):
        message = f"{quoted(token)} starts with 0, so it is octal, which has no digit 8 or 9"
        return _refuse(message, token, report, "for a decimal number, leave out the leading 0")
    if (base == 10 and len(digits) > 20) or int(digits, base) > Scalar.U64.greatest:
        return _refuse(f"{quoted(token)} is too large for any integer type", token, report)
    suffix = "".join(sorted(suffix, reverse=True))
    return syntax.IntegerLiteral(int(digits, base), suffix, base == 10, span=token.span)


def floating(token: Token, report: Report) -> syntax.FloatLiteral | syntax.Invalid:
    parts = _FLOAT.fullmatch(token.text.lower())
    if not parts:
        return _not_a_number(token, report)
    digits, suffix = parts.groups()
    if suffix == "l":
        return _refuse("`long double` is not in this subset", token, report, "leave out the `L`")
    try:
        value = float.fromhex(digits) if "x" in digits else float(digits)
    except OverflowError:
        value = math.inf
    if suffix == "f":
        value = nearest_single(digits, value)
    if math.isinf(value):
        kind = "float" if suffix else "double"
        report.warn(f"{quoted(token)} is too large for a `{kind}`, so it is infinity", token.span)
    return syntax.FloatLiteral(value, suffix == "f", span=token.span)


def nearest_single(digits: str, double: float) -> float:
    """Rounding twice can go wrong at a tie, unless the first rounding is to an odd last bit."""
    if 0 < double < math.inf and double / math.ulp(double) % 2 == 0:
        exact: Decimal | Fraction
        if "x" in digits:
            mantissa, exponent = digits[2:].split("p")
            whole, _, part = mantissa.partition(".")
            exact = int(whole + part, 16) * Fraction(2) ** (int(exponent) - 4 * len(part))
        else:
            exact = Decimal(digits)
        if exact != double:
            double = math.nextafter(double, math.inf if exact > double else 0)
    return to_single(double)


def character(token: Token, report: Report) -> syntax.CharLiteral | syntax.Invalid:
    value = _contents(token, report)
    if value is None:
        return syntax.Invalid(span=token.span)
    if len(value) == 1:
        return syntax.CharLiteral(wrap(value[0], Scalar.I8), span=token.span)
    inside = token.text[1:-1]
    if not inside:
        help = "a space is `' '`, the zero character `'\\0'`, and a single quote `'\\''`"
        return _refuse("`''` holds no character", token, report, help)
    message = f"single quotes hold one character, but {quoted(token)} has {len(value)}"
    if len(inside) == 1:
        message = f"{quoted(token)} takes {len(value)} bytes, but a `char` holds one"
    help = (
        f"a string needs double quotes: {quoted(token._replace(text=chr(34) + inside + chr(34)))}"
    )
    return _refuse(message, token, report, "write `'\\n'`" if inside == "/n" else help)


def string(tokens: list[Token], report: Report) -> syntax.StringLiteral | syntax.Invalid:
    """Neighbouring strings are one. Escapes are read first, so `"\\1" "2"` has two characters."""
    span = tokens[0].span.to(tokens[-1].span)
    pieces = [_contents(token, report) for token in tokens]
    if None in pieces:
        return syntax.Invalid(span=span)
    return syntax.StringLiteral(b"".join(filter(None, pieces)), span=span)


def _contents(token: Token, report: Report) -> bytes | None:
    """The bytes between the quotes, or None after reporting why there are none."""
    text = token.text[2:] if token.text.startswith('u8"') else token.text
    if text[0] not in "\"'":
        report.error("wide characters and strings are not in this subset", token.span)
        return None
    value = bytearray()
    for piece in _PIECE.finditer(text[1:-1]):
        escape = piece[1]
        if escape is None:
            value += piece[0].encode("utf-8", "replace")
        elif escape in _ESCAPES:
            value.append(_ESCAPES[escape])
        elif escape[0] not in "xuU01234567":
            message = f"`\\{escape}` is not an escape, so it stands for `{escape}`"
            report.warn(message, token.span, help="a backslash itself is written `\\\\`")
            value += escape.encode("utf-8", "replace")
        elif (numbered := _numbered_escape(escape)) is not None:
            value += numbered
        else:
            help = "a backslash itself is written `\\\\`; `\\x` takes every hex digit after it"
            message = f"the escape `\\{escape[:12]}` is not the number of a character"
            report.error(message, token.span, help=help)
            return None
    return bytes(value)


def _numbered_escape(escape: str) -> bytes | None:
    if escape in ("x", "u", "U"):
        return None
    code = int(escape, 8) if escape.isdigit() else int(escape[1:], 16)
    if escape[0] not in "uU":
        return bytes([code]) if code < 256 else None
    is_allowed = 0xA0 <= code < 0xD800 or 0xE000 <= code < 0x110000 or code in tuple(b"$@`")
    return chr(code).encode("utf-8") if is_allowed else None


def _not_a_number(token: Token, report: Report) -> syntax.Invalid:
    looks_like_name = re.fullmatch(r"[0-9]+[a-zA-Z_]\w*", token.text)
    help = "a name cannot start with a digit, and a product needs a `*`" if looks_like_name else ""
    return _refuse(f"{quoted(token)} is not a valid number", token, report, help)


def _refuse(message: str, token: Token, report: Report, help: str = "") -> syntax.Invalid:
    report.error(message, token.span, help=help)
    return syntax.Invalid(span=token.span)
