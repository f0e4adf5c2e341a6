"""Compare the format of a `printf` or a `scanf` with the arguments that follow it."""

import re
from collections.abc import Iterator

from glasscc.frontend import checked, types
from glasscc.frontend.checked import Expr
from glasscc.frontend.context import Context, a, any_invalid, count, it_is, quoted
from glasscc.frontend.types import Arithmetic, Pointer, Type

PRINTED = re.compile(r"%(?P<options>[-+ #0-9.*]*)(?P<length>hh|ll|[hlLzjt]?)(?P<letter>.?)", re.S)
SCANNED = re.compile(
    r"%(?P<options>\*?[0-9]*)(?P<length>hh|ll|[hlLzjt]?)(?P<letter>\[\^?\]?[^]]*\]|.?)", re.S
)
INTEGER_LETTERS, REAL_LETTERS = "diuxXo", "feEgGF"
SCANNED_INTEGERS = {"hh": types.CHAR, "h": types.SHORT}


def check(context: Context, name: str, arguments: list[Expr]) -> None:
    """`arguments` starts with the format. Only a literal one can be checked."""
    template, *values = arguments
    if not (isinstance(template, checked.Decay) and isinstance(template.array, checked.String)):
        return
    text = template.array.value.partition(b"\0")[0].decode(errors="replace")
    is_scan = name.endswith("scanf")
    conversions = list((SCANNED if is_scan else PRINTED).finditer(text))
    if not all(_is_known(context, c, template, is_scan) for c in conversions):
        return
    wanted = [(c[0], t) for c in conversions for t in (_scanned if is_scan else _printed)(c)]
    if len(wanted) != len(values):
        context.report.warn(
            f"this format needs {count(len(wanted), 'argument')} after it, "
            f"but the call gives {len(values) or 'none'}",
            template.span,
        )
    for (conversion, type_), value in zip(wanted, values, strict=False):
        if not any_invalid(value):
            (_check_scanned if is_scan else _check_printed)(context, conversion, type_, value)


def _is_known(context: Context, conversion: re.Match[str], template: Expr, is_scan: bool) -> bool:
    letter = conversion["letter"][:1]
    if conversion["length"] in ("ll", "j", "L"):
        feature = "long double" if conversion["length"] == "L" else "long long"
        context.fail(
            f"`{feature}` is not in this subset, so nor is `{conversion[0]}`", template.span
        )
        return False
    if not letter or letter not in INTEGER_LETTERS + REAL_LETTERS + "cspn%" + "[" * is_scan:
        fix = "a `%` sign is written `%%`"
        if is_scan and letter == ".":
            fix = "`scanf` takes no precision: write `%f` or `%lf`"
        message = f"`{conversion[0].strip()}` is not a conversion that this library knows"
        context.report.warn(message, template.span, help=fix)
        return False
    return True


def _printed(conversion: re.Match[str]) -> Iterator[Type]:
    yield from [types.INT] * conversion["options"].count("*")
    letter = conversion["letter"]
    if letter in INTEGER_LETTERS + "c":
        yield types.INT
    elif letter in REAL_LETTERS:
        yield types.DOUBLE
    elif letter != "%":
        yield Pointer(types.CHAR if letter == "s" else types.VOID)


def _scanned(conversion: re.Match[str]) -> Iterator[Type]:
    letter, length = conversion["letter"][0], conversion["length"]
    if letter == "%" or "*" in conversion["options"]:
        return
    if letter in REAL_LETTERS:
        yield types.DOUBLE if length == "l" else types.FLOAT
    elif letter == "p":
        yield Pointer(types.VOID)
    else:
        yield types.CHAR if letter in "cs[" else SCANNED_INTEGERS.get(length, types.INT)


def _check_printed(context: Context, conversion: str, wanted: Type, value: Expr) -> None:
    if isinstance(wanted, Pointer):
        suits = isinstance(value.type, Pointer) and (
            wanted.target == types.VOID or _stored_alike(value.type.target, types.CHAR)
        )
        noun = "a string" if wanted.target == types.CHAR else "a pointer"
    else:
        is_integer = wanted == types.INT
        suits = isinstance(value.type, Arithmetic) and types.is_integer(value.type) == is_integer
        noun = "an integer" if is_integer else "a `float` or a `double`"
    if not suits:
        fix = _conversion_for(value.type).replace("lf", "f")
        if isinstance(value, checked.AddressOf) and value.place.type == wanted:
            fix = f"drop the `&`: write {quoted(value.place)}"
        message = f"`{conversion}` prints {noun}, but {it_is(value)}"
        context.report.warn(message, value.span, help=fix)


def _check_scanned(context: Context, conversion: str, wanted: Type, value: Expr) -> None:
    if not isinstance(value.type, Pointer):
        message = f"`{conversion}` needs the address at which to store, but {it_is(value)}"
        context.report.warn(message, value.span, help=f"write `&{value.span.text}`")
    elif not _stored_alike(value.type.target, wanted):
        target = value.type.target
        message = f"`{conversion}` stores {a(wanted)}, but {quoted(value)} points at {a(target)}"
        context.report.warn(message, value.span, help=_conversion_for(target))


def _stored_alike(given: Type, wanted: Type) -> bool:
    if isinstance(given, types.Array):
        return _stored_alike(given.element, wanted)
    if isinstance(given, Arithmetic) and isinstance(wanted, Arithmetic):
        one, other = given.scalar, wanted.scalar
        return (one.size, one.is_float) == (other.size, other.is_float)
    return given in (wanted, types.VOID)


def _conversion_for(type_: Type) -> str:
    known: dict[Type, str] = {
        types.INT: "%d",
        types.UNSIGNED: "%u",
        types.SHORT: "%hd",
        types.LONG: "%ld",
        types.CHAR: "%c",
        types.FLOAT: "%f",
        types.DOUBLE: "%lf",
        Pointer(types.CHAR): "%s",
    }
    conversion = known.get(type_, "%p" if isinstance(type_, Pointer) else "")
    return conversion and f"{a(type_.qualified(False))} takes `{conversion}`"
