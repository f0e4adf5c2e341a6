"""Give each expression a type: names, literals, subscripts, fields, casts and `sizeof`."""

from dataclasses import replace
from typing import assert_never

from glasscc.frontend import (
    calls,
    checked,
    operators,
    symbols,
    syntax,
    type_names,
    types,
    variable_lengths,
)
from glasscc.frontend.checked import Expr
from glasscc.frontend.constants import fold
from glasscc.frontend.context import (
    Context,
    a,
    any_invalid,
    declaration_of,
    declared_here,
    invalid,
    it_is,
    quoted,
)
from glasscc.frontend.conversions import convert, is_wide, promoted
from glasscc.frontend.scope_events import FieldUsed
from glasscc.frontend.types import INT, Array, Pointer, Struct, Type
from glasscc.frontend.unknown_names import no_such_field, undeclared


def value(context: Context, node: syntax.Expr) -> Expr:
    """Check an expression whose value is wanted."""
    return as_value(context, expression(context, node))


def as_value(context: Context, expr: Expr) -> Expr:
    warn_if_outside_array(context, expr)
    match expr.type:
        case Array() if isinstance(expr, checked.Variable) and expr.symbol.is_register:
            return context.fail(f"{quoted(expr)} is `register`, so it has no address", expr.span)
        case Array(element):
            return checked.Decay(expr, type=Pointer(element), span=expr.span)
        case Struct(record) if record.fields is None:
            return context.fail(f"{it_is(expr)}, which has not been defined", expr.span)
    return expr


def warn_if_outside_array(context: Context, place: Expr) -> None:
    match place:
        case checked.Subscript(checked.Typed(type=Array(_, int(length))) as array, index):
            number = fold(index)
            if number is not None and not 0 <= number < length and types.is_scalar(place.type):
                name = (
                    f"`{array.symbol.name}`"
                    if isinstance(array, checked.Variable)
                    else quoted(array)
                )
                message = f"the subscripts of {name} run from 0 to {length - 1}"
                context.report.warn(f"{message}, and this one is {number}", index.span)


def condition(context: Context, node: syntax.Expr) -> Expr:
    """Check an expression that is tested against zero."""
    expr = value(context, node)
    if not (types.is_scalar(expr.type) or any_invalid(expr)):
        message = f"a condition must be a number or a pointer, but {it_is(expr)}"
        return context.fail(message, expr.span, "", *declaration_of(expr))
    if isinstance(node, syntax.Assign) and node.op == "=" and not any_invalid(expr):
        compared = f"{node.target.span.text} == {node.value.span.text}"
        context.report.warn(
            f"this condition assigns to {quoted(node.target)}; it does not compare",
            node.span,
            help=f"to compare, write `{compared}`; if you mean to assign, add a pair of brackets",
        )
    return expr


def integer_constant(context: Context, node: syntax.Expr, what: str) -> int | None:
    """The value of a `case` label or the like; None after reporting that it has none."""
    return as_integer_constant(context, value(context, node), what)


def as_integer_constant(
    context: Context, expr: Expr, what: str, const_variables: bool = False
) -> int | None:
    if any_invalid(expr):
        return None
    if not types.is_integer(expr.type):
        context.fail(f"{what} must be an integer, but {it_is(expr)}", expr.span)
    elif (number := fold(expr, const_variables)) is not None:
        return int(number)
    else:
        is_const = fold(expr) is not None
        fix = "in C a `const` variable is still a variable: use `#define` or an `enum`"
        message = f"{what} must be a constant, and {quoted(expr)} is not"
        context.fail(message, expr.span, help=fix if is_const else "")
    return None


def expression(context: Context, node: syntax.Expr) -> Expr:
    """Check an expression, leaving an array as an array."""
    span = node.span
    expr: Expr
    match node:
        case syntax.Name():
            expr = _name(context, node)
        case syntax.IntegerLiteral():
            expr = checked.Constant(node.value, type=_literal_type(node), span=span)
        case syntax.FloatLiteral(number, is_single):
            type_ = types.FLOAT if is_single else types.DOUBLE
            expr = checked.Constant(number, type=type_, span=span)
        case syntax.CharLiteral(code):
            expr = checked.Constant(code, type=INT, span=span)
        case syntax.StringLiteral(text):
            expr = checked.String(text + b"\0", type=Array(types.CHAR, len(text) + 1), span=span)
        case syntax.Parenthesised(inner):
            expr = replace(expression(context, inner), span=span)
        case syntax.Unary():
            expr = operators.unary(context, node)
        case syntax.Increment():
            expr = operators.increment(context, node)
        case syntax.Binary():
            expr = operators.binary(context, node)
        case syntax.Assign():
            expr = operators.assignment(context, node)
        case syntax.Conditional():
            expr = operators.conditional(context, node)
        case syntax.Cast():
            expr = _cast(context, node)
        case syntax.SizeOf():
            expr = _size_of(context, node)
        case syntax.Call():
            expr = calls.call(context, node)
        case syntax.Subscript():
            expr = _subscript(context, node)
        case syntax.Member():
            expr = _member(context, node)
        case syntax.Invalid():
            expr = invalid(span)
        case _:
            assert_never(node)
    return folded_or_refused(context, expr) if is_wide(expr.type) else expr


def folded_or_refused(context: Context, expr: Expr) -> Expr:
    """A literal such as 3000000000 is a `long long`. We compute in 64 bits only on constants."""
    if (number := fold(expr)) is not None:
        return checked.Constant(number, type=expr.type, span=expr.span)
    return context.fail(
        "`long long` is not in this subset",
        expr.span,
        "a constant here is too big for an `int`, so C would compute this in 64 bits",
        help="a `u` after the constant makes it an `unsigned`, and `.0` makes it a `double`",
    )


def _literal_type(node: syntax.IntegerLiteral) -> Type:
    """The first type that the suffix allows and the value fits."""
    is_long = "l" in node.suffix
    signed = [types.LONG if is_long else INT, types.LONG_LONG]
    unsigned = [types.UNSIGNED_LONG if is_long else types.UNSIGNED, types.UNSIGNED_LONG_LONG]
    if "u" in node.suffix:
        choices = unsigned
    else:
        choices = signed if node.is_decimal else [signed[0], unsigned[0], signed[1]]
    return next((t for t in choices if node.value <= t.scalar.greatest), unsigned[1])


def _name(context: Context, node: syntax.Name) -> Expr:
    symbol = context.scope.find(node.text)
    context.used(symbol, node)
    match symbol:
        case symbols.Variable():
            return checked.Variable(symbol, type=symbol.type, span=node.span)
        case symbols.Constant():
            return checked.Constant(symbol.value, type=symbol.type, span=node.span)
        case symbols.Function():
            return context.fail(
                f"`{node.text}` is a function, and function pointers are not in this subset",
                node.span,
                "used as a value",
                *declared_here(symbol),
                help=f"to call it, write `{node.text}({'…' if symbol.type.parameters else ''})`",
            )
        case symbols.Typedef():
            message = f"`{node.text}` is a type, not a value"
            return context.fail(message, node.span, "", *declared_here(symbol))
    if node.text == "__func__" and context.body:
        name = context.body.function.name.encode()
        return expression(context, syntax.StringLiteral(name, span=node.span))
    return undeclared(context, node)


def _cast(context: Context, node: syntax.Cast) -> Expr:
    wanted = type_names.type_name(context, node.type)
    operand = value(context, node.operand)
    if any_invalid(operand) or wanted == types.UNKNOWN:
        return invalid(node.span)
    if not isinstance(wanted, types.Void):
        if not types.is_scalar(wanted):
            return context.fail(f"nothing can be cast to {a(wanted)}", node.type.span)
        kinds = [types.scalar_of(operand.type), types.scalar_of(wanted)]
        has_pointer = any(isinstance(t, Pointer) for t in (operand.type, wanted))
        if None in kinds or (has_pointer and any(kind and kind.is_float for kind in kinds)):
            return context.fail(f"{it_is(operand)}, which cannot be cast to {a(wanted)}", node.span)
    return replace(convert(operand, wanted, is_implicit=False), span=node.span)


def _size_of(context: Context, node: syntax.SizeOf) -> Expr:
    size_t = replace(types.UNSIGNED, alias="size_t")
    if isinstance(node.operand, syntax.TypeName):
        measured = type_names.type_name(context, node.operand)
    else:
        operand = expression(context, node.operand)
        if computed := variable_lengths.size_of(context, operand, size_t):
            return replace(computed, span=node.span)
        measured = operand.type
    if measured == types.UNKNOWN:
        return invalid(node.span)
    if not types.is_complete(measured):
        return context.fail(f"the size of `{measured}` is not known here", node.span)
    return checked.Constant(context.layout.size_of(measured), type=size_t, span=node.span)


def _subscript(context: Context, node: syntax.Subscript) -> Expr:
    base, index = expression(context, node.array), expression(context, node.index)
    if any_invalid(base, index):
        return invalid(node.span)
    if types.is_integer(base.type) and isinstance(index.type, Array | Pointer):
        base, index = index, base  # `2[a]` is `a[2]`
    if not isinstance(base.type, Array | Pointer):
        message = f"only an array or a pointer can be subscripted, but {it_is(base)}"
        return context.fail(message, base.span, "", *declaration_of(base))
    if not types.is_integer(index.type):
        message = f"a subscript must be an integer, but {it_is(index)}"
        return context.fail(message, index.span, "", *declaration_of(index))
    element = base.type.element if isinstance(base.type, Array) else base.type.target
    if not types.is_complete(element):
        message = f"{it_is(base)}, so the size of its elements is not known"
        return context.fail(message, base.span, "", *declaration_of(base))
    if isinstance(node.index, syntax.Binary) and node.index.op == ",":
        fix = f"{node.array.span.text}[{node.index.left.span.text}][{node.index.right.span.text}]"
        message = "a comma in a subscript throws away what is before it"
        context.report.warn(message, node.index.span, help=f"for two subscripts, write `{fix}`")
    return checked.Subscript(base, as_distance(index), type=element, span=node.span)


def as_distance(index: Expr) -> Expr:
    """An integer that is added to a pointer."""
    return convert(index, INT if is_wide(index.type) else promoted(index.type))


def _member(context: Context, node: syntax.Member) -> Expr:
    record = (value if node.is_arrow else expression)(context, node.record)
    name, before = node.name.text, node.record.span.text
    match record.type, node.is_arrow:
        case types.Unknown(), _:
            return invalid(node.span)
        case Pointer(Struct() as struct), True:
            record = checked.Dereference(record, type=struct, span=record.span)
        case Struct() as struct, False:
            pass
        case Pointer(Struct()), False:
            message = f"`.` needs a struct, but {quoted(record)} is a pointer to one"
            return context.fail(message, node.span, help=f"write `{before}->{name}`")
        case Struct(), True:
            message = f"`->` needs a pointer, but {quoted(record)} is the struct itself"
            return context.fail(message, node.span, help=f"write `{before}.{name}`")
        case _:
            message = f"only a struct has fields, but {it_is(record)}"
            return context.fail(message, node.span, "", *declaration_of(record))
    field = (struct.record.fields or {}).get(name)
    if field is None:
        return no_such_field(context, struct, node.name)
    context.emit(FieldUsed(node.name, struct.record, field))
    type_ = type_names.made_const(field.type) if struct.is_const else field.type
    return checked.Member(record, field, type=type_, span=node.span)
