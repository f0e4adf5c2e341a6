"""Which operands each of C's operators takes, and what type it gives."""

from glasscc.arithmetic import COMPARISONS
from glasscc.frontend import checked, expressions, syntax, types
from glasscc.frontend.checked import Expr
from glasscc.frontend.constants import fold, is_null
from glasscc.frontend.context import (
    Context,
    a,
    any_invalid,
    declaration_of,
    invalid,
    it_is,
    quoted,
)
from glasscc.frontend.conversions import (
    agree,
    as_if_assigned,
    common_type,
    convert,
    is_wide,
    promoted,
)
from glasscc.frontend.types import INT, Arithmetic, Array, Pointer, Struct, Type, Void
from glasscc.source import Span

INTEGERS_ONLY = ("%", "&", "|", "^", "<<", ">>", "~")


def unary(context: Context, node: syntax.Unary) -> Expr:
    op, span = node.op, node.span
    if op == "&":
        return _address_of(context, node)
    operand = expressions.value(context, node.operand)
    match op, operand.type:
        case _, types.Unknown():
            return invalid(span)
        case "*", Pointer(target):
            return checked.Dereference(operand, type=target, span=span)
        case "*", _:
            message = f"`*` needs a pointer, but {it_is(operand)}"
            is_power = span.source.text[span.start - 1 : span.start] == "*"
            fix = "C has no `**`: a power is `pow(x, y)`" if is_power else ""
            return context.fail(message, span, "", *declaration_of(operand), help=fix)
        case "!", Arithmetic() | Pointer():
            return checked.Unary(op, operand, type=INT, span=span)
    if not _suits(op, operand):
        return _unsuitable(context, op, operand)
    type_ = promoted(operand.type)
    if op == "+":
        return checked.Convert(operand, True, type=type_, span=span)
    return checked.Unary(op, convert(operand, type_), type=type_, span=span)


def _address_of(context: Context, node: syntax.Unary) -> Expr:
    place = expressions.expression(context, node.operand)
    if any_invalid(place):
        return invalid(node.span)
    if not _is_place(place):
        message = f"{quoted(place)} is a value, not a place in memory, so it has no address"
        return context.fail(message, node.span)
    if isinstance(place, checked.Variable):
        place.symbol.is_addressed = True
        if place.symbol.is_register:
            message = f"{quoted(place)} is declared `register`, so it has no address"
            return context.fail(message, node.span, "", *declaration_of(place))
    return checked.AddressOf(place, type=Pointer(place.type), span=node.span)


def _is_place(expr: Expr) -> bool:
    """C's "lvalue"."""
    if isinstance(expr, checked.Member):
        return _is_place(expr.record)
    return isinstance(
        expr, checked.Variable | checked.Dereference | checked.Subscript | checked.String
    )


def _suits(op: str, operand: Expr) -> bool:
    if op in INTEGERS_ONLY:
        return types.is_integer(operand.type)
    return isinstance(operand.type, Arithmetic)


def _unsuitable(context: Context, op: str, operand: Expr) -> Expr:
    needs = "integers" if op in INTEGERS_ONLY else "numbers"
    fix = ""
    if isinstance(operand.type, Arithmetic):
        fix = {
            "%": "`fmod(x, y)` is the remainder of two reals",
            "^": "a power is `pow(x, y)`",
        }.get(op, "")
    elif isinstance(operand.type, Struct) and op in COMPARISONS:
        fix = "compare structs a field at a time"
    message = f"`{op}` works on {needs}, but {it_is(operand)}"
    return context.fail(message, operand.span, "", *declaration_of(operand), help=fix)


def binary(context: Context, node: syntax.Binary) -> Expr:
    op, span = node.op, node.span
    check = expressions.condition if op in ("&&", "||") else expressions.value
    left, right = check(context, node.left), check(context, node.right)
    if any_invalid(left, right):
        return invalid(span)
    if op == ",":
        return checked.Comma(left, right, type=right.type, span=span)
    if op in ("&&", "||"):
        return checked.Logical(op, left, right, type=INT, span=span)
    has_pointer = isinstance(left.type, Pointer) or isinstance(right.type, Pointer)
    if has_pointer and op in COMPARISONS:
        return _pointer_comparison(context, op, left, right, span)
    if has_pointer and op in ("+", "-"):
        return _pointer_arithmetic(context, op, left, right, span)
    if isinstance(node.left, syntax.Binary) and {op, node.left.op} <= {"<", "<=", ">", ">="}:
        both = f"{node.left.span.text} && {node.left.right.span.text} {op} {right.span.text}"
        message = f"this compares the result of {quoted(node.left)}, 0 or 1, with {quoted(right)}"
        context.report.warn(message, span, help=f"to test both, write `{both}`")
    return _arithmetic(context, op, left, right, span)


def _arithmetic(context: Context, op: str, left: Expr, right: Expr, span: Span) -> Expr:
    for operand in (left, right):
        if not _suits(op, operand):
            return _unsuitable(context, op, operand)
    if op in ("<<", ">>"):
        type_ = promoted(left.type)
        distance = expressions.as_distance(right)
        return checked.Binary(op, convert(left, type_), distance, type=type_, span=span)
    type_ = common_type(left.type, right.type)
    if op in ("/", "%") and types.is_integer(type_) and fold(right) == 0:
        context.report.warn("this divides by zero", span)
    if op not in COMPARISONS:
        return checked.Binary(
            op, convert(left, type_), convert(right, type_), type=type_, span=span
        )
    if type_ == types.LONG_LONG and None in (fold(left), fold(right)):
        type_ = types.DOUBLE  # holds every 32-bit integer exactly, so the verdict is the same
    result = checked.Binary(op, convert(left, type_), convert(right, type_), type=INT, span=span)
    return expressions.folded_or_refused(context, result) if is_wide(type_) else result


def _pointer_arithmetic(context: Context, op: str, left: Expr, right: Expr, span: Span) -> Expr:
    pointer, other = (left, right) if isinstance(left.type, Pointer) else (right, left)
    assert isinstance(pointer.type, Pointer)
    if not types.is_complete(pointer.type.target):
        return _no_stride(context, pointer)
    if types.is_integer(other.type) and (op == "+" or pointer is left):
        distance = expressions.as_distance(other)
        left, right = (left, distance) if pointer is left else (distance, right)
        return checked.PointerArithmetic(op, left, right, type=pointer.type, span=span)
    if op == "-" and isinstance(other.type, Pointer) and pointer.type == other.type:
        return checked.PointerArithmetic(op, left, right, type=INT, span=span)
    joins_text = op == "+" and left.type == right.type == Pointer(types.CHAR)
    return context.fail(
        f"`{op}` cannot combine {a(left.type)} with {a(right.type)}",
        span,
        help="to join strings, use `strcat`" if joins_text else "",
    )


def _no_stride(context: Context, pointer: Expr) -> Expr:
    message = f"{it_is(pointer)}, so the size of a step is not known"
    return context.fail(message, pointer.span, "", *declaration_of(pointer))


def _common_pointer(left: Expr, right: Expr) -> Type | None:
    """The type in which two pointers, or a pointer and 0, can meet."""
    match left.type, right.type:
        case Pointer(), _ if is_null(right):
            return left.type
        case _, Pointer() if is_null(left):
            return right.type
        case Pointer(x), Pointer(y) if agree(x, y) or Void() in (x, y):
            target = y if isinstance(y, Void) else x
            return Pointer(target.qualified(x.is_const or y.is_const))
    return None


def _pointer_comparison(context: Context, op: str, left: Expr, right: Expr, span: Span) -> Expr:
    type_ = _common_pointer(left, right)
    strings = [e for e in (left, right) if isinstance(getattr(e, "array", None), checked.String)]
    if type_ is None:
        is_letter = strings and strings[0].span.text[2:] == '"'
        fix = f"a character takes single quotes: `'{strings[0].span.text[1]}'`" if is_letter else ""
        message = f"`{op}` cannot compare these: {it_is(left)}, and {it_is(right)}"
        return context.fail(message, span, help=fix)
    if strings and left.type == right.type:
        fix = f"to compare the text, write `strcmp({left.span.text}, {right.span.text}) {op} 0`"
        context.report.warn(
            f"`{op}` compares where two strings are, not their text", span, help=fix
        )
    return checked.Binary(op, convert(left, type_), convert(right, type_), type=INT, span=span)


def conditional(context: Context, node: syntax.Conditional) -> Expr:
    condition = expressions.condition(context, node.condition)
    then = expressions.value(context, node.then)
    otherwise = expressions.value(context, node.otherwise)
    if any_invalid(condition, then, otherwise):
        return invalid(node.span)
    type_: Type | None
    if isinstance(then.type, Arithmetic) and isinstance(otherwise.type, Arithmetic):
        type_ = common_type(then.type, otherwise.type)
    elif isinstance(then.type, Struct | Void) and then.type == otherwise.type:
        type_ = then.type
    elif (type_ := _common_pointer(then, otherwise)) is None:
        message = f"the two arms of `?:` do not agree: {it_is(then)}, but {it_is(otherwise)}"
        return context.fail(message, node.span)
    then, otherwise = convert(then, type_), convert(otherwise, type_)
    return checked.Conditional(condition, then, otherwise, type=type_, span=node.span)


def assignment(context: Context, node: syntax.Assign) -> Expr:
    target = _assignable(context, node.target)
    value = expressions.value(context, node.value)
    if any_invalid(target, value):
        return invalid(node.span)
    if node.op != "=":
        return _update(context, node.op[:-1], target, value, node.span)
    value = as_if_assigned(context, value, target.type, it_is(target), *declaration_of(target))
    return checked.Assign(target, value, type=target.type, span=node.span)


def increment(context: Context, node: syntax.Increment) -> Expr:
    target = _assignable(context, node.operand)
    if any_invalid(target):
        return invalid(node.span)
    if not types.is_scalar(target.type):
        return _unsuitable(context, node.op, target)
    one = checked.Constant(1, type=INT, span=node.span)
    return _update(context, node.op[0], target, one, node.span, node.is_postfix)


def _update(
    context: Context, op: str, target: Expr, operand: Expr, span: Span, is_postfix: bool = False
) -> Expr:
    """`x op= y` takes the operands that `x op y` does, where the result can go back into `x`."""
    moves_pointer = isinstance(target.type, Pointer) and op in ("+", "-")
    if moves_pointer and not types.is_integer(operand.type):
        return context.fail(f"a pointer moves by an integer, but {it_is(operand)}", operand.span)
    check = _pointer_arithmetic if moves_pointer else _arithmetic
    result = check(context, op, target, operand, span)
    if is_wide(result.type):
        return expressions.folded_or_refused(context, result)
    if not isinstance(result, checked.Binary | checked.PointerArithmetic):
        return invalid(span)
    return checked.Update(
        op, target, result.right, result.type, is_postfix, type=target.type, span=span
    )


def _assignable(context: Context, node: syntax.Expr) -> Expr:
    target = expressions.expression(context, node)
    expressions.warn_if_outside_array(context, target)
    notes = declaration_of(target)
    if any_invalid(target):
        return target
    if not _is_place(target):
        message = f"{quoted(target)} is a value, not a variable, so it cannot be changed"
        return context.fail(message, target.span)
    if isinstance(target.type, Array):
        copier = "`strcpy`" if target.type.element == types.CHAR else "a loop, or `memcpy`"
        message = f"{quoted(target)} is an array, which cannot be changed as a whole"
        return context.fail(message, target.span, "", *notes, help=f"to fill it, use {copier}")
    if not types.is_complete(target.type):
        return context.fail(f"{it_is(target)}, and its size is not known", target.span)
    if types.has_const(target.type):
        why = "is `const`" if target.type.is_const else "has a `const` field"
        message = f"{quoted(target)} {why}, so it cannot be changed"
        return context.fail(message, target.span, "", *notes)
    return target
