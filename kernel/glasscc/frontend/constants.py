"""Work out at compile time what C needs then: lengths, cases, and the first values of globals."""

from glasscc import arithmetic
from glasscc.arithmetic import Number
from glasscc.frontend import checked, types
from glasscc.frontend.checked import Expr, StaticAddress
from glasscc.frontend.types import BOOL, Arithmetic, Layout, scalar_of


def fold(expr: Expr, const_variables: bool = True) -> Number | None:
    """The value of `expr`, or None if only running the program can tell."""
    match expr:
        case checked.Constant(value):
            return value
        case checked.Variable(symbol) if const_variables:
            return symbol.value
        case checked.Convert(operand) if kind := scalar_of(expr.type):
            if (number := fold(operand, const_variables)) is None:
                return None
            return int(number != 0) if expr.type == BOOL else arithmetic.convert(number, kind)
        case checked.Unary(op, operand) if kind := scalar_of(expr.type):
            if (number := fold(operand, const_variables)) is None:
                return None
            return int(number == 0) if op == "!" else arithmetic.unary(op, number, kind)
        case checked.Binary(op, left, right) if kind := scalar_of(left.type):
            x = fold(left, const_variables)
            y = None if x is None else fold(right, const_variables)
            if x is None or y is None or (op in ("/", "%") and y == 0 and not kind.is_float):
                return None
            return arithmetic.binary(op, x, y, kind)
        case checked.Logical(op, left, right):
            number = fold(left, const_variables)
            if number is not None and bool(number) == (op == "&&"):
                number = fold(right, const_variables)
            return None if number is None else int(number != 0)
        case checked.Conditional(condition, then, otherwise):
            if (number := fold(condition, const_variables)) is None:
                return None
            return fold(then if number else otherwise, const_variables)
    return None


def is_null(expr: Expr) -> bool:
    """Whether this is a constant 0 or NULL, which converts to a pointer of any type."""
    may_be = types.is_integer(expr.type) or expr.type == types.Pointer(types.VOID)
    return may_be and fold(expr, const_variables=False) == 0


def static_address(pointer: Expr, layout: Layout) -> StaticAddress | None:
    """Where `pointer` points, if that is a fixed distance into a static variable or a string."""
    match pointer:
        case checked.AddressOf(place) | checked.Decay(place):
            return _static_place(place, layout)
        case checked.Convert(operand) if isinstance(pointer.type, types.Pointer):
            return static_address(operand, layout)
        case checked.PointerArithmetic(op, left, right, type=types.Pointer(target)):
            base, steps = (right, left) if isinstance(left.type, Arithmetic) else (left, right)
            stride = layout.size_of(target) * (1 if op == "+" else -1)
            return _moved(static_address(base, layout), fold(steps), stride)
        case checked.Conditional(condition, then, otherwise) if (x := fold(condition)) is not None:
            return static_address(then if x else otherwise, layout)
    return None


def _static_place(place: Expr, layout: Layout) -> StaticAddress | None:
    match place:
        case checked.Variable(symbol) if symbol.storage == "static":
            return StaticAddress(symbol)
        case checked.String():
            return StaticAddress(place)
        case checked.Dereference(pointer):
            return static_address(pointer, layout)
        case checked.Member(record, field):
            return _moved(_static_place(record, layout), field.offset, 1)
        case checked.Subscript(base, index):
            find = _static_place if isinstance(base.type, types.Array) else static_address
            return _moved(find(base, layout), fold(index), layout.size_of(place.type))
    return None


def _moved(start: StaticAddress | None, steps: Number | None, stride: int) -> StaticAddress | None:
    if start is None or steps is None:
        return None
    return StaticAddress(start.base, start.offset + int(steps) * stride)
