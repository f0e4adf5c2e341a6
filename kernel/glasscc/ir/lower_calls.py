"""Lower a call, so that all that it passes and returns fits in registers."""

from glasscc.arithmetic import Scalar
from glasscc.frontend import checked, types
from glasscc.frontend.syntax import walk
from glasscc.ir import code as ir
from glasscc.ir import lower_expressions
from glasscc.ir.builder import Builder
from glasscc.ir.code import Const, Operand
from glasscc.ir.lower_blocks import moved
from glasscc.source import Span

SLOT = types.DOUBLE  # each extra argument gets room for the widest of them


def call(builder: Builder, node: checked.Call, is_used: bool = True) -> Operand | None:
    """The result; for a struct, its address."""
    signature, span = node.function.type, node.span
    arguments = lower_expressions.in_order(builder, node.arguments)
    if signature.is_variadic:
        named = len(signature.parameters or ())
        arguments[named:] = [_packed(builder, arguments[named:], span)]
    if isinstance(node.type, types.Struct):
        room = builder.scratch("returned", node.type)
        builder.emit(ir.Call(None, node.function.label, (room, *arguments), span=span))
        return room
    if node.function.label == ir.WRITE:  # an instruction in the course's text, with no result
        builder.emit(ir.Call(None, ir.WRITE, tuple(arguments), span=span))
        return Const(0)
    scalar = types.scalar_of(node.type)
    dest = builder.temporary(scalar) if scalar and is_used else None
    builder.emit(ir.Call(dest, node.function.label, tuple(arguments), span=span))
    return dest


def _packed(builder: Builder, extras: list[Operand], span: Span) -> Operand:
    """The arguments for `...` go into a block whose address is passed: any target can do so."""
    if not extras:
        return Const(0, Scalar.POINTER)
    if builder.extra_arguments is None:
        calls = [part for part in walk(builder.function.body) if isinstance(part, checked.Call)]
        most = max(len(c.arguments) - len(c.function.type.parameters or ()) for c in calls)
        builder.extra_arguments = builder.scratch("extras", types.Array(SLOT, most))
    for index, extra in enumerate(extras):
        slot = moved(builder, builder.extra_arguments, index * SLOT.scalar.size, span)
        builder.emit(ir.Store(slot, extra, span=span))
    return builder.extra_arguments
