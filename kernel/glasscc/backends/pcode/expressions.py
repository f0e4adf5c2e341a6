"""Translate an expression: for its value, for its address, for its effect, or as a jump.

P-code is the tree in postorder: the code for the operands, and then the operator.
"""

from typing import assert_never

from glasscc import arithmetic
from glasscc.arithmetic import Number, Scalar
from glasscc.backends.pcode.builder import Builder, held_as, is_indirect
from glasscc.backends.pcode.instructions import INTEGER_OPERATORS, REAL_OPERATORS, RELATIONS
from glasscc.frontend import checked, symbols, types
from glasscc.frontend.checked import Expr
from glasscc.frontend.flow import has_effects
from glasscc.frontend.types import BOOL, Pointer, Struct, Type
from glasscc.ir.code import PRIMITIVES
from glasscc.source import Span

INTEGER_OPCODES = {sign: op for op, sign in (INTEGER_OPERATORS | RELATIONS).items()}
REAL_OPCODES = {sign: op for op, sign in (REAL_OPERATORS | RELATIONS).items()}
HEED_THE_SIGN = ("/", "%", ">>", "<", "<=", ">", ">=")
# The course languages' input and output are instructions here.
READS, WRITES = ("libc.read", "libc.input"), ("libc.write", "libc.output", "libc.print_int")
SLOT = 8  # bytes, for each of the extra arguments of a variadic call


def value(builder: Builder, expr: Expr) -> None:
    """Append code that leaves the value of `expr` on top of the stack."""
    span = expr.span
    if (number := _literal(expr)) is not None:
        builder.emit(span, "ldc", number)
        return
    match expr:
        case checked.Variable(symbol) if types.is_scalar(expr.type):
            builder.emit(span, "lod", builder.name(symbol))
        case checked.Member(record, field) if types.is_scalar(expr.type):
            value(builder, record)
            builder.emit(span, "ind", field.offset, in_memory(expr.type))
        case (
            checked.Variable()
            | checked.String()
            | checked.Dereference()
            | checked.Subscript()
            | checked.Member()
        ):
            address(builder, expr)
            if types.is_scalar(expr.type):
                builder.emit(span, "ind", 0, in_memory(expr.type))
        case checked.AddressOf(inner) | checked.Decay(inner):
            address(builder, inner)
        case checked.Convert(operand):
            value(builder, operand)
            _convert(builder, operand.type, expr.type, span)
        case checked.Unary(op, operand):
            value(builder, operand)
            minus = "ngr" if held_as(expr.type).is_float else "ngi"
            builder.emit(span, {"-": minus, "~": "inv", "!": "not"}[op])
        case checked.Binary(op, left, right):
            value(builder, left)
            value(builder, right)
            _operate(builder, op, held_as(left.type), span)
        case checked.PointerArithmetic():
            _pointer_arithmetic(builder, expr)
        case checked.Logical():
            true, false = (checked.Constant(n, type=types.INT, span=span) for n in (1, 0))
            _choose(builder, expr, true, false, is_used=True)
        case checked.Conditional(condition, then, otherwise):
            _choose(builder, condition, then, otherwise, is_used=True)
        case checked.Comma(left, right):
            effect(builder, left)
            value(builder, right)
        case checked.Assign():
            _assign(builder, expr, is_used=True)
        case checked.Update():
            _update(builder, expr, is_used=True)
        case checked.CopyWords(target, source, size):
            value(builder, target)
            builder.emit(span, "dup")
            value(builder, source)
            builder.emit(span, "mov", size)
        case checked.NotNegative(operand, otherwise):
            value(builder, operand)
            builder.emit(span, "dup")
            builder.emit(span, "ldc", 0)
            builder.emit(span, "les")
            builder.emit(span, "fjp", fine := builder.label())
            effect(builder, otherwise)
            builder.mark(fine)
        case checked.Call():
            _call(builder, expr, is_used=True)
        case checked.Constant() | checked.Invalid():
            raise AssertionError("a constant is a literal, and a mistake is never translated")
        case _:
            assert_never(expr)


def address(builder: Builder, expr: Expr) -> None:
    """Append code that leaves the address of `expr` on top of the stack."""
    span = expr.span
    match expr:
        case checked.Variable(symbol):
            builder.emit(span, "lod" if is_indirect(symbol) else "lda", builder.name(symbol))
        case checked.String(text):
            builder.emit(span, "lda", builder.shared.string(text, span))
        case checked.Dereference(pointer):
            value(builder, pointer)
        case checked.Subscript(base, index):
            value(builder, base)
            value(builder, index)
            builder.emit(span, "ixa", builder.size_of(expr.type))
        case checked.Member(record, field):
            value(builder, record)
            move_on(builder, field.offset, span)
        case _:  # the value of a block is its address
            value(builder, expr)


def effect(builder: Builder, expr: Expr) -> None:
    """Append code that evaluates `expr`, and leaves the stack as it was."""
    match expr:
        case checked.Call():
            _call(builder, expr, is_used=False)
        case checked.Assign():
            _assign(builder, expr, is_used=False)
        case checked.Update():
            _update(builder, expr, is_used=False)
        case checked.Convert(operand):
            effect(builder, operand)
        case checked.Comma(left, right):
            effect(builder, left)
            effect(builder, right)
        case checked.Conditional(condition, then, otherwise):
            _choose(builder, condition, then, otherwise, is_used=False)
        case checked.Constant():
            pass
        case _:
            value(builder, expr)
            builder.emit(expr.span, "pop")


def jump(builder: Builder, expr: Expr, when: bool, target: str) -> None:
    """Go to `target` if the truth of `expr` is `when`. Otherwise fall through."""
    match expr:
        case checked.Constant(number):
            if bool(number) == when:
                builder.emit(expr.span, "ujp", target)
        case checked.Unary("!", checked.Logical() as operand):
            jump(builder, operand, not when, target)
        case checked.Logical(op, left, right):
            decisive = op == "||"  # the truth of `left` that makes `right` needless
            past = builder.label()
            jump(builder, left, decisive, target if when == decisive else past)
            jump(builder, right, when, target)
            builder.mark(past)
        case _:
            value(builder, expr)
            if when:
                builder.emit(expr.span, "not")
            builder.emit(expr.span, "fjp", target)


def in_memory(type_: Type) -> Scalar | None:
    """The type that a load or a store must name. A word needs none."""
    scalar = held_as(type_)
    return None if scalar in (Scalar.I32, Scalar.U32) else scalar


def move_on(builder: Builder, offset: int, span: Span) -> None:
    if offset:
        builder.emit(span, "ldc", offset)
        builder.emit(span, "ixa", 1)


def store(builder: Builder, source: Expr, type_: Type, span: Span, keep: bool = False) -> None:
    """Put the value of `source` at the address that is on top of the stack."""
    if not types.is_scalar(type_):
        if keep:
            builder.emit(span, "dup")
        value(builder, source)
        builder.emit(span, "mov", builder.size_of(type_))
    elif not keep and isinstance(source, checked.Call) and source.function.label in READS:
        builder.emit(source.span, "rdi")
    else:
        value(builder, source)
        builder.emit(span, "stn" if keep else "sto", None, in_memory(type_))


def _literal(expr: Expr) -> Number | None:
    """The number that `expr` spells, such as `3`, `-1` or `(char) 65`."""
    match expr:
        case checked.Constant(number):
            return arithmetic.convert(number, held_as(expr.type))
        case checked.Unary(op, operand) if (inner := _literal(operand)) is not None:
            return int(not inner) if op == "!" else arithmetic.unary(op, inner, held_as(expr.type))
        case checked.Convert(operand) if (inner := _literal(operand)) is not None:
            is_truth = expr.type == BOOL
            return int(inner != 0) if is_truth else arithmetic.convert(inner, held_as(expr.type))
    return None


def _operate(builder: Builder, op: str, kind: Scalar, span: Span) -> None:
    if kind.is_float:
        rounds = kind is Scalar.F32 and op not in arithmetic.COMPARISONS
        builder.emit(span, REAL_OPCODES[op], None, kind if rounds else None)
    else:
        is_unsigned = kind is Scalar.U32 and op in HEED_THE_SIGN
        builder.emit(span, INTEGER_OPCODES[op], None, kind if is_unsigned else None)


def _convert(builder: Builder, source: Type, target: Type, span: Span) -> None:
    old, new = held_as(source), held_as(target)
    if target == BOOL and source != BOOL:  # 256 and 0.5 are true, and must not be cut down to 0
        builder.emit(span, "ldc", arithmetic.convert(0, old))
        builder.emit(span, "neq")
        return
    if old.is_float and not new.is_float:
        builder.emit(span, "trc", None, new if new is Scalar.U32 else None)
        old = Scalar.I32
    elif new.is_float and not old.is_float:
        builder.emit(span, "flt", None, old if old is Scalar.U32 else None)
        old = Scalar.F64
    if new.is_float:
        is_cut = new.size < old.size
    else:
        is_cut = new.size < 4 and not new.least <= old.least <= old.greatest <= new.greatest
    if is_cut:
        builder.emit(span, "cvt", None, new)


def _pointer_arithmetic(builder: Builder, expr: checked.PointerArithmetic) -> None:
    value(builder, expr.left)
    value(builder, expr.right)
    if isinstance(expr.type, Pointer):
        if not isinstance(expr.left.type, Pointer):
            builder.emit(expr.span, "swp")
        _step(builder, expr.op, expr.type, expr.span)
        return
    assert isinstance(expr.left.type, Pointer)
    builder.emit(expr.span, "sbi")
    if (size := builder.size_of(expr.left.type.target)) != 1:
        builder.emit(expr.span, "ldc", size)
        builder.emit(expr.span, "dvi")


def _step(builder: Builder, op: str, pointer: Pointer, span: Span) -> None:
    builder.emit(span, "ixa", builder.size_of(pointer.target) * (1 if op == "+" else -1))


def _choose(builder: Builder, condition: Expr, then: Expr, otherwise: Expr, is_used: bool) -> None:
    translate, other, end = value if is_used else effect, builder.label(), builder.label()
    jump(builder, condition, False, other)
    translate(builder, then)
    builder.emit(then.span, "ujp", end)
    builder.mark(other)
    translate(builder, otherwise)
    builder.mark(end)


def _assign(builder: Builder, expr: checked.Assign, is_used: bool) -> None:
    address(builder, expr.target)
    store(builder, expr.value, expr.type, expr.span, keep=is_used)


def _update(builder: Builder, expr: checked.Update, is_used: bool) -> None:
    span, target, working = expr.span, expr.target, expr.working_type
    wants_old, waiting = is_used and expr.is_postfix, ""

    def push_old() -> None:
        if isinstance(target, checked.Variable):
            value(builder, target)
        else:
            builder.emit(span, "dup")
            builder.emit(span, "ind", 0, in_memory(expr.type))

    address(builder, target)
    if has_effects(expr.operand):  # it goes first: C lets no call come between read and write
        waiting = builder.scratch("operand", expr.operand.type, span)
        builder.emit(span, "lda", waiting)
        store(builder, expr.operand, expr.operand.type, span)
    if wants_old:
        push_old()
        builder.emit(span, "swp")
    push_old()
    if not isinstance(working, Pointer):
        _convert(builder, expr.type, working, span)
    if waiting:
        builder.emit(span, "lod", waiting)
    else:
        value(builder, expr.operand)
    if isinstance(working, Pointer):
        _step(builder, expr.op, working, span)
    else:
        _operate(builder, expr.op, held_as(working), span)
        _convert(builder, working, expr.type, span)
    builder.emit(span, "stn" if is_used and not wants_old else "sto", None, in_memory(expr.type))


def _call(builder: Builder, call: checked.Call, is_used: bool) -> None:
    span, label = call.span, call.function.label
    if label in WRITES:
        value(builder, call.arguments[0])
        builder.emit(span, "wri")
        if is_used:
            builder.emit(span, "ldc", 0)
    elif label in READS:
        builder.emit(span, "lda", room := builder.scratch("input", types.INT, span))
        builder.emit(span, "rdi")
        if is_used:
            builder.emit(span, "lod", room)
    else:
        _call_procedure(builder, call, is_used)


def _call_procedure(builder: Builder, call: checked.Call, is_used: bool) -> None:
    span, function = call.span, call.function
    named = len(function.type.parameters or ()) if function.type.is_variadic else None
    room = builder.scratch("returned", call.type, span) if isinstance(call.type, Struct) else ""
    builder.emit(span, "mst")
    if room:
        builder.emit(span, "lda", room)
    for argument in call.arguments[:named]:
        if isinstance(argument.type, Struct):  # the callee gets the address of its own copy
            builder.emit(argument.span, "lda", builder.scratch("passed", argument.type, span))
            store(builder, argument, argument.type, argument.span, keep=True)
        else:
            value(builder, argument)
    if named is not None:
        _pack(builder, call.arguments[named:], span)
    if function.label in PRIMITIVES:
        builder.emit(span, "csp", function.label.removeprefix("sys."))
    else:
        builder.emit(span, "cup", function.label)
    if room and is_used:
        builder.emit(span, "lda", room)
    elif not is_used and has_result(function):
        builder.emit(span, "pop")


def has_result(function: symbols.Function) -> bool:
    """Whether it leaves a value on the stack."""
    return types.is_scalar(function.type.result)


def _pack(builder: Builder, extras: tuple[Expr, ...], span: Span) -> None:
    """The arguments for `...` go into a block, whose address is passed."""
    if not extras:
        builder.emit(span, "ldc", 0)
        return
    builder.variadic_calls += 1
    block = builder.extras(SLOT * len(extras), span)
    for index, extra in enumerate(extras):
        builder.emit(extra.span, "lda", block)
        move_on(builder, SLOT * index, extra.span)
        value(builder, extra)
        builder.emit(extra.span, "sto", None, in_memory(extra.type))
    builder.variadic_calls -= 1
    builder.emit(span, "lda", block)
