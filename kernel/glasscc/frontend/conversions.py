"""When two types agree, and how a value of one silently becomes a value of another."""

from glasscc.diagnostics import Note
from glasscc.frontend import checked, types
from glasscc.frontend.checked import Expr
from glasscc.frontend.constants import fold, is_null
from glasscc.frontend.context import Context, a, invalid, it_is, quoted
from glasscc.frontend.types import INT, Arithmetic, Array, Function, Pointer, Struct, Type, Void

UNSIGNED_OF = {
    types.INT: types.UNSIGNED,
    types.LONG: types.UNSIGNED_LONG,
    types.LONG_LONG: types.UNSIGNED_LONG_LONG,
}


def agree(one: Type, other: Type) -> bool:
    """C's "compatible": the same, except where one of the two says less than the other."""
    match one, other:
        case (types.Unknown(), _) | (_, types.Unknown()):
            return True
        case Pointer(x), Pointer(y):
            return x.is_const == y.is_const and agree(x, y)
        case Array(x, m), Array(y, n):
            return x.is_const == y.is_const and agree(x, y) and (m == n or None in (m, n))
        case Function() as f, Function() as g:
            return agree(f.result, g.result) and _parameters_agree(f, g)
    return one == other


def _parameters_agree(f: Function, g: Function) -> bool:
    if f.parameters is None or g.parameters is None:
        # A call through `int f();` promotes its arguments, so `f` cannot take a `char`.
        return all(as_extra_argument(p) == p for p in f.parameters or g.parameters or ())
    same_shape = len(f.parameters) == len(g.parameters) and f.is_variadic == g.is_variadic
    return same_shape and all(map(agree, f.parameters, g.parameters))


def promoted(type_: Type) -> Type:
    """Arithmetic on anything narrower than an `int` is done in `int`."""
    return (
        INT if isinstance(type_, Arithmetic) and type_.rank < INT.rank else type_.qualified(False)
    )


def as_extra_argument(type_: Type) -> Type:
    """The type in which an argument travels when no prototype describes it."""
    return types.DOUBLE if type_ == types.FLOAT else promoted(type_)


def common_type(left: Type, right: Type) -> Type:
    """The usual arithmetic conversions."""
    low, high = promoted(left), promoted(right)
    assert isinstance(low, Arithmetic) and isinstance(high, Arithmetic)
    if low.rank > high.rank:
        low, high = high, low
    if low.scalar.size == high.scalar.size and not low.scalar.is_signed:
        return UNSIGNED_OF.get(high, high)
    return high


def is_wide(type_: Type) -> bool:
    return type_ in (types.LONG_LONG, types.UNSIGNED_LONG_LONG)


def convert(expr: Expr, type_: Type, is_implicit: bool = True) -> Expr:
    """Make a conversion that is known to be allowed explicit in the tree."""
    if isinstance(expr.type, types.Unknown) or (is_implicit and expr.type == type_):
        return expr
    converted = checked.Convert(expr, is_implicit, type=type_.qualified(False), span=expr.span)
    if is_wide(expr.type) and (value := fold(converted)) is not None:
        return checked.Constant(value, type=converted.type, span=expr.span)
    return converted


def as_if_assigned(context: Context, expr: Expr, wanted: Type, expects: str, *notes: Note) -> Expr:
    """Convert as `=` does. `expects` opens the complaint, as in "`f` returns an `int`"."""
    match wanted, expr.type:
        case (types.Unknown(), _) | (_, types.Unknown()):
            return invalid(expr.span)
        case Arithmetic(), Arithmetic():
            return convert(expr, wanted)
        case Arithmetic(), Pointer() if wanted == types.BOOL:
            return convert(expr, wanted)
        case Pointer(), _ if is_null(expr):
            return convert(expr, wanted)
        case Pointer(to), Pointer(given) if _may_point_at(to, given):
            if types.element_of(given).is_const and not types.element_of(to).is_const:
                message = f"{expects}, so the `const` of {quoted(expr)} is lost"
                context.report.warn(message, expr.span, "", *notes)
            return convert(expr, wanted)
        case Struct(), Struct() if wanted == expr.type:
            return expr
    label, fix = _likely_cause(expr, wanted)
    return context.fail(f"{expects}, but {it_is(expr)}", expr.span, label, *notes, help=fix)


def _may_point_at(wanted: Type, given: Type) -> bool:
    match wanted, given:
        case (Void(), _) | (_, Void()):
            return True
        case Arithmetic(), Arithmetic():
            return wanted.rank == given.rank  # they differ at most in sign
    return agree(wanted, given) or wanted == given


def _likely_cause(expr: Expr, wanted: Type) -> tuple[str, str]:
    """A label for the carets and a fix, where the mistake is a well-known one."""
    text = expr.span.text
    match expr, wanted:
        case checked.Subscript(base), Pointer(target) if target == expr.type:
            whole = f"for the whole array, write {quoted(base)}"
            return f"one element of {quoted(base)}", f"{whole}; for this element, `&{text}`"
        case checked.Variable() | checked.Member(), Pointer(target) if target == expr.type:
            return "", f"for its address, write `&{text}`"
        case checked.AddressOf(place), _ if _decayed(place.type) == wanted:
            return "", f"drop the `&`: write {quoted(place)}"
        case checked.Decay(checked.String(value)), Arithmetic() if len(value) == 2:
            return "a string", f"a character takes single quotes: `'{text[1:-1]}'`"
        case checked.Decay(checked.String()), Arithmetic():
            return "a string", "a string needs an array of `char`, or a `char *`"
        case checked.Constant(), Pointer(types.CHAR) if text.startswith("'"):
            return "one character", f'a string takes double quotes: `"{text[1:-1]}"`'
        case checked.Variable(type=Pointer(target)), _ if target == wanted:
            return "", f"for what it points at, write `*{text}`"
    if str(expr.type) == str(wanted):
        return f"{a(wanted)} from another definition", ""
    return "", ""


def _decayed(type_: Type) -> Type:
    return Pointer(type_.element) if isinstance(type_, Array) else type_
