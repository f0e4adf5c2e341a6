"""Translate a function, one three-address instruction at a time."""

from glasscc.arithmetic import Scalar
from glasscc.backends import plain, risc
from glasscc.backends.frames import FrameLayout
from glasscc.backends.mips import linkage, operations, peephole
from glasscc.backends.mips.repertoire import REPERTOIRE
from glasscc.backends.mips.target import MIPS
from glasscc.backends.plan import plan
from glasscc.backends.writer import Writer
from glasscc.frontend.types import ILP32
from glasscc.ir import code as ir
from glasscc.listing import Line
from glasscc.tracing import Emit, ignore


def frame_of(function: ir.Function) -> FrameLayout:
    """The frame that `function_lines` builds."""
    return plan(function, MIPS).frame


def function_lines(function: ir.Function, emit: Emit = ignore) -> list[Line]:
    out = Writer(function, REPERTOIRE)
    out.begin(function.span, None)
    linkage.prologue(out)
    for instruction in out.body:
        out.begin(instruction.span, instruction)
        _translate(out, instruction)
    risc.finish(out, linkage.epilogue)
    lines = out.finish()
    return peephole.tidy(lines, emit) if function.tuning and function.tuning.peephole else lines


def _translate(out: Writer, instruction: ir.Instruction) -> None:
    match instruction:
        case ir.Convert(dest, source):
            operations.convert(out, dest, source)
        case ir.Unary(dest, op, operand):
            operations.unary(out, dest, op, operand)
        case ir.Binary(dest, op, left, right):
            operations.binary(out, dest, op, left, right)
        case ir.Offset(dest, base, distance):
            operations.offset(out, dest, base, distance)
        case ir.Allocate():
            _allocate(out, instruction)
        case ir.Branch(op, left, right, target):
            operations.branch(out, op, left, right, out.label(target))
        case ir.Return():
            risc.leave(out, instruction, linkage.epilogue)
        case _:
            plain.translate(out, instruction)


def _allocate(out: Writer, array: ir.Allocate) -> None:
    """`$sp` moves by an amount that only the run knows. That is why variables hang from `$fp`."""
    size, start = out.scratch(Scalar.I32), out.scratch(Scalar.POINTER)
    out.fetch_into(size, array.length)
    out.emit("li", start, ILP32.size_of(array.element))
    out.emit("mul", size, size, start, note=f"the size of {array.dest.name}")
    if array.below:
        out.fetch_into(start, array.below)
    else:
        out.add(start, "$fp", out.frame.outgoing - out.frame.size, note="the end of the variables")
    out.emit("subu", start, start, size)
    out.emit("li", size, -MIPS.stack_alignment)
    out.emit("and", start, start, size, note="round down to a word")
    out.assign(array.dest, start)
    out.add("$sp", start, -out.frame.outgoing, note="the stack grows")
