"""Translate a function, one three-address instruction at a time."""

from glasscc.arithmetic import Scalar
from glasscc.backends import plain, risc
from glasscc.backends.riscv import linkage, operations, reals
from glasscc.backends.riscv.repertoire import LINES_IN_REACH, LONG_REPERTOIRE, REPERTOIRE
from glasscc.backends.riscv.target import RISCV
from glasscc.backends.writer import Repertoire, Writer
from glasscc.frontend.types import ILP32, round_up
from glasscc.ir import code as ir
from glasscc.listing import Line

ZERO_DIVISOR = "sys.zero_divisor"


def function_lines(function: ir.Function) -> list[Line]:
    lines = _written(function, REPERTOIRE)
    return lines if len(lines) <= LINES_IN_REACH else _written(function, LONG_REPERTOIRE)


def _written(function: ir.Function, repertoire: Repertoire) -> list[Line]:
    out = Writer(function, repertoire)
    out.begin(function.span, None)
    linkage.prologue(out)
    for instruction in out.body:
        out.begin(instruction.span, instruction)
        _translate(out, instruction)
    risc.finish(out, linkage.epilogue)
    if operations.checks_a_divisor(out):
        out.mark(out.label(operations.BY_ZERO))
        out.emit("call", ZERO_DIVISOR, note="RISC-V itself lets a division by zero pass")
    return out.finish() + reals.pool_lines(out)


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
    """`sp` moves by an amount that only the run knows. That is why variables hang from `s0`."""
    size, start = out.scratch(Scalar.I32), out.scratch(Scalar.POINTER)
    out.fetch_into(size, array.length)
    out.emit("li", start, ILP32.size_of(array.element))
    out.emit("mul", size, size, start, note=f"the size of {array.dest.name}")
    if array.below:
        out.fetch_into(start, array.below)
    else:
        out.add(start, "s0", out.frame.outgoing - out.frame.size, note="the end of the variables")
    out.emit("sub", start, start, size)
    out.emit("andi", start, start, -RISCV.stack_alignment, note="keep the stack aligned")
    out.assign(array.dest, start)
    outgoing = round_up(out.frame.outgoing, RISCV.stack_alignment)
    out.add("sp", start, -outgoing, note="the stack grows")
