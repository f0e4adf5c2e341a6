"""Lower an expression: for its value, for its address, for its effect, or as a jump."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from glasscc import arithmetic
from glasscc.arithmetic import COMPARISONS, Scalar
from glasscc.frontend import checked, types
from glasscc.frontend.checked import Expr
from glasscc.frontend.flow import has_effects
from glasscc.frontend.syntax import walk
from glasscc.frontend.types import BOOL, Array, Pointer, Struct, Type
from glasscc.ir import code as ir
from glasscc.ir import lower_calls
from glasscc.ir.builder import Builder
from glasscc.ir.code import Address, Const, Operand, Var
from glasscc.ir.lower_blocks import copy_block, copy_words
from glasscc.ir.operators import OPPOSITE
from glasscc.source import Span


def held_as(type_: Type) -> Scalar:
    """The value of a struct is handled through its address."""
    return types.scalar_of(type_) or Scalar.POINTER


def value(builder: Builder, expr: Expr) -> Operand:
    """Emit the code that computes `expr`, and say where the result is."""
    scalar, span = held_as(expr.type), expr.span
    match expr:
        case checked.Constant(number):
            return Const(number, scalar)
        case checked.Variable(symbol) if types.is_scalar(expr.type):
            return builder.variable(symbol)
        case (
            checked.Variable()
            | checked.String()
            | checked.Dereference()
            | checked.Subscript()
            | checked.Member()
        ):
            place = address(builder, expr)
            return builder.load(place, scalar, span) if types.is_scalar(expr.type) else place
        case checked.AddressOf(inner) | checked.Decay(inner):
            return address(builder, inner)
        case checked.Convert(operand):
            return _converted(builder, value(builder, operand), expr.type, span)
        case checked.Unary("!", operand):
            x = _widened(builder, value(builder, operand), span)
            return builder.binary("==", x, _zero(x), scalar, span)
        case checked.Unary(op, operand):
            if isinstance(x := value(builder, operand), Const):  # `-1` is one constant
                return Const(arithmetic.unary(op, x.value, scalar), scalar)
            builder.emit(ir.Unary(dest := builder.temporary(scalar), op, x, span=span))
            return dest
        case checked.Binary(op, left, right):
            x, y = in_order(builder, (left, right))
            return builder.binary(op, x, y, scalar, span)
        case checked.PointerArithmetic():
            return _pointer_arithmetic(builder, expr)
        case checked.Logical():
            return _choice(builder, expr, _constant(1, span), _constant(0, span))
        case checked.Conditional(condition, then, otherwise):
            return _choice(builder, condition, then, otherwise)
        case checked.Comma(left, right):
            effect(builder, left)
            return value(builder, right)
        case checked.Assign():
            return _assign(builder, expr)
        case checked.Update():
            return _update(builder, expr, wants_old=expr.is_postfix)
        case checked.CopyWords(target, source, size):
            to = value(builder, target)
            copy_words(builder, to, value(builder, source), size, span)
            return to
        case checked.NotNegative(operand, otherwise):
            x, fine = value(builder, operand), builder.label()
            builder.emit(ir.Branch(">=", x, Const(0), fine, span=span))
            effect(builder, otherwise)
            builder.mark(fine)
            return x
        case checked.Call():
            result = lower_calls.call(builder, expr)
            assert result is not None
            return result
        case checked.Invalid():
            raise AssertionError("a tree with a mistake in it is never lowered")
        case _:
            assert_never(expr)


def address(builder: Builder, expr: Expr) -> Operand:
    """Emit the code that finds where `expr` is in memory."""
    match expr:
        case checked.Variable(symbol):
            variable = builder.variable(symbol)
            passed_by_address = isinstance(expr.type, Struct) and variable.role == "parameter"
            return variable if passed_by_address or symbol.length else Address(variable)
        case checked.String():
            return Address(builder.shared.string(expr))
        case checked.Dereference(pointer):
            return value(builder, pointer)
        case checked.Subscript(base, index):
            start, steps = in_order(builder, (base, index))
            length = base.type.length if isinstance(base.type, Array) else None
            return _stepped(builder, start, "+", steps, ir.Element(expr.type, length), expr.span)
        case checked.Member(record, field):
            part = ir.Member(record.type, field)
            return builder.offset(value(builder, record), Const(field.offset), part, expr.span)
        case checked.CopyWords() | checked.Call():  # the value of a block is its address
            return value(builder, expr)
    raise AssertionError("the checker lets only places have their address taken")


def effect(builder: Builder, expr: Expr) -> None:
    """Evaluate `expr` and throw its value away."""
    match expr:
        case checked.Call():
            lower_calls.call(builder, expr, is_used=False)
        case checked.Update():
            _update(builder, expr, wants_old=False)
        case checked.Convert(operand):
            effect(builder, operand)
        case checked.Comma(left, right):
            effect(builder, left)
            effect(builder, right)
        case checked.Conditional(condition, then, otherwise):
            other, end = builder.label(), builder.label()
            jump(builder, condition, False, other)
            effect(builder, then)
            builder.emit(ir.Jump(end, span=then.span))
            builder.mark(other)
            effect(builder, otherwise)
            builder.mark(end)
        case _:
            value(builder, expr)


def jump(builder: Builder, expr: Expr, when: bool, target: str) -> None:
    """Go to `target` if the truth of `expr` is `when`. Otherwise fall through."""
    span = expr.span
    match expr:
        case checked.Constant(number):
            if bool(number) == when:
                builder.emit(ir.Jump(target, span=span))
        case checked.Unary("!", operand):
            jump(builder, operand, not when, target)
        case checked.Logical(op, left, right):
            decisive = op == "||"  # the truth of `left` that makes `right` needless
            past = builder.label()
            jump(builder, left, decisive, target if when == decisive else past)
            jump(builder, right, when, target)
            builder.mark(past)
        case checked.Binary(op, left, right) if op in COMPARISONS:
            x, y = in_order(builder, (left, right))
            _branch(builder, op, x, y, when, target, span)
        case _:
            tested = _widened(builder, value(builder, expr), span)
            _branch(builder, "!=", tested, _zero(tested), when, target, span)


def _branch(
    builder: Builder, op: str, left: Operand, right: Operand, when: bool, target: str, span: Span
) -> None:
    if when or op in ("==", "!=") or not ir.scalar_of(left).is_float:
        builder.emit(ir.Branch(op if when else OPPOSITE[op], left, right, target, span=span))
    else:  # with a NaN, `a < b` and `a >= b` are both false, so one is not the other's opposite
        builder.emit(ir.Branch(op, left, right, past := builder.label(), span=span))
        builder.emit(ir.Jump(target, span=span))
        builder.mark(past)


def in_order(builder: Builder, exprs: Sequence[Expr]) -> list[Operand]:
    """Evaluate from left to right, so that no later operand can disturb an earlier one."""
    operands = []
    active = [index for index in range(1, len(exprs)) if has_effects(exprs[index])]
    for index, expr in enumerate(exprs):
        operand = value(builder, expr)
        if isinstance(expr.type, Struct):  # only an argument: the callee gets its own copy
            copy = builder.scratch("passed", expr.type)
            copy_block(builder, copy, operand, expr.type, expr.span)
            operand = copy
        later = (exprs[other] for other in active if other > index)
        operands.append(_safe_from(builder, operand, later, expr.span))
    return operands


def _safe_from(builder: Builder, operand: Operand, later: Iterable[Expr], span: Span) -> Operand:
    """In `x + f()`, `f` may change `x`. If it can, take a copy of `x` first."""
    if not isinstance(operand, Var) or operand.role == "temporary":
        return operand
    is_exposed = operand.role == "global" or operand in builder.exposed
    for part in (part for expr in later for part in walk(expr)):
        match part:
            case checked.Assign(checked.Variable(symbol)) | checked.Update(
                _, checked.Variable(symbol)
            ):
                if builder.variable(symbol) == operand:
                    return builder.copy(operand, span)
            case checked.Assign() | checked.Update() | checked.Call() if is_exposed:
                return builder.copy(operand, span)
    return operand


def _choice(builder: Builder, condition: Expr, then: Expr, otherwise: Expr) -> Var:
    """`condition ? then : otherwise`, in which both arms assign one temporary."""
    other, end = builder.label(), builder.label()
    jump(builder, condition, False, other)
    result = builder.copy(value(builder, then), then.span)
    builder.emit(ir.Jump(end, span=then.span))
    builder.mark(other)
    builder.emit(ir.Copy(result, value(builder, otherwise), span=otherwise.span))
    builder.mark(end)
    return result


def _constant(number: int, span: Span) -> Expr:
    return checked.Constant(number, type=types.INT, span=span)


def _zero(like: Operand) -> Const:
    scalar = ir.scalar_of(like)
    return Const(arithmetic.convert(0, scalar), scalar)


def _widened(builder: Builder, operand: Operand, span: Span) -> Operand:
    """`operand`, in a type that can be compared with zero."""
    if isinstance(operand, Const):
        return Const(int(operand.value != 0))
    is_narrow = ir.scalar_of(operand).size < 4
    return _converted(builder, operand, types.INT, span) if is_narrow else operand


def _converted(builder: Builder, operand: Operand, type_: Type, span: Span) -> Operand:
    scalar = held_as(type_)
    if type_ == BOOL:  # anything but zero is true: 256 and 0.5 must not be cut down to 0
        operand = _widened(builder, operand, span)
        if not isinstance(operand, Const):
            operand = builder.binary("!=", operand, _zero(operand), Scalar.I32, span)
    if isinstance(operand, Const):
        return Const(arithmetic.convert(operand.value, scalar), scalar)
    if operand.scalar is scalar:
        return operand
    builder.emit(ir.Convert(dest := builder.temporary(scalar), operand, span=span))
    return dest


def _pointer_arithmetic(builder: Builder, expr: checked.PointerArithmetic) -> Operand:
    left, right = in_order(builder, (expr.left, expr.right))
    if isinstance(expr.type, Pointer):
        pointer, steps = (left, right) if isinstance(expr.left.type, Pointer) else (right, left)
        return _stepped(builder, pointer, expr.op, steps, ir.Element(expr.type.target), expr.span)
    assert isinstance(expr.left.type, Pointer)
    size = builder.layout.size_of(expr.left.type.target)
    distance = builder.binary("-", left, right, Scalar.I32, expr.span)
    if size == 1:
        return distance
    return builder.binary("/", distance, Const(size), Scalar.I32, expr.span)


def _stepped(
    builder: Builder, start: Operand, op: str, steps: Operand, element: ir.Element, span: Span
) -> Operand:
    """Element `i` is `i` times the element's size past the start."""
    stride = builder.layout.size_of(element.type) * (1 if op == "+" else -1)
    distance = _converted(builder, steps, types.INT, span)
    if isinstance(distance, Const):
        distance = Const(arithmetic.binary("*", distance.value, stride, Scalar.I32))
    elif stride != 1:
        distance = builder.binary("*", distance, Const(stride), Scalar.I32, span)
    return builder.offset(start, distance, element, span)


def _target(builder: Builder, target: Expr, later: Expr) -> tuple[Operand, bool]:
    """A scalar variable itself (and True), or else the address of the place to be assigned."""
    if isinstance(target, checked.Variable) and types.is_scalar(target.type):
        return builder.variable(target.symbol), True
    return _safe_from(builder, address(builder, target), [later], target.span), False


def _put(builder: Builder, place: Operand, is_direct: bool, new: Operand, span: Span) -> None:
    if is_direct and isinstance(place, Var):
        builder.emit(ir.Copy(place, new, span=span))
    else:
        builder.emit(ir.Store(place, new, span=span))


def _assign(builder: Builder, expr: checked.Assign) -> Operand:
    place, is_direct = _target(builder, expr.target, later=expr.value)
    new = value(builder, expr.value)
    if isinstance(expr.type, Struct):
        copy_block(builder, place, new, expr.type, expr.span)
        return place
    _put(builder, place, is_direct, new, expr.span)
    return new


def _update(builder: Builder, expr: checked.Update, wants_old: bool) -> Operand:
    """`x += y`, `++x` or `x++`: the place is found only once."""
    span, working = expr.span, expr.working_type
    place, is_direct = _target(builder, expr.target, later=expr.operand)
    operand = value(builder, expr.operand)  # first: C lets no call come between read and write
    if is_direct:
        old = builder.copy(place, span) if wants_old else place
    else:
        old = builder.load(place, held_as(expr.type), span)
    if isinstance(working, Pointer):
        new = _stepped(builder, old, expr.op, operand, ir.Element(working.target), span)
    else:
        widened = _converted(builder, old, working, span)
        result = builder.binary(expr.op, widened, operand, held_as(working), span)
        new = _converted(builder, result, expr.type, span)
    _put(builder, place, is_direct, new, span)
    return old if wants_old else new
