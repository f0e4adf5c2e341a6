"""Translate a function, one three-address instruction at a time."""

from types import ModuleType

from glasscc.arithmetic import COMPARISONS
from glasscc.backends import gnu, plain
from glasscc.backends.x86 import floats, integers, linkage
from glasscc.backends.x86.target import X86
from glasscc.backends.x86.writer import X86Writer
from glasscc.frontend.types import ILP32
from glasscc.ir import code as ir
from glasscc.ir.code import Operand, scalar_of
from glasscc.listing import Line


def function_lines(function: ir.Function, results: linkage.Results) -> list[Line]:
    out = X86Writer(function)
    out.begin(function.span, None)
    linkage.prologue(out)
    for instruction in out.body:
        out.begin(instruction.span, instruction)
        _translate(out, instruction, results)
        out.release()
    return out.finish() + _real_constants(out)


def _unit(*operands: Operand) -> ModuleType:
    """The part of the back end that deals with such values."""
    return floats if any(scalar_of(operand).is_float for operand in operands) else integers


def _translate(out: X86Writer, instruction: ir.Instruction, results: linkage.Results) -> None:
    match instruction:
        case ir.Copy(dest, source):
            _unit(dest).copy(out, dest, source)
        case ir.Convert(dest, source):
            _unit(dest, source).convert(out, dest, source)
        case ir.Load(dest):
            _unit(dest).load(out, instruction)
        case ir.Store(_, value):
            _unit(value).store(out, instruction)
        case ir.Unary(dest, op, operand):
            _unit(dest).unary(out, dest, op, operand)
        case ir.Binary(dest, op, left, right) if op in COMPARISONS:
            condition = _unit(left).compare(out, op, left, right)
            out.release()
            integers.truth(out, dest, condition)
        case ir.Binary(dest, op, left, right):
            _unit(left).binary(out, dest, op, left, right)
        case ir.Offset(dest, base, distance):
            integers.offset(out, dest, base, distance)
        case ir.Branch(op, left, right, target):
            condition = _unit(left).compare(out, op, left, right)
            out.release()
            out.emit(f"j{condition}", out.label(target))
        case ir.Allocate():
            _allocate(out, instruction)
        case ir.Call():
            linkage.call(out, instruction, results)
        case ir.Return(value):
            linkage.leave(out, value)
        case _:
            plain.translate(out, instruction)


def _allocate(out: X86Writer, array: ir.Allocate) -> None:
    """`esp` moves by an amount that only the run knows. That is why variables hang from `ebp`."""
    out.fetch_into("eax", array.length)
    out.emit("imul", "eax", -ILP32.size_of(array.element), note=f"room for {array.dest.name},")
    if array.below:
        out.emit("add", "eax", out.source(array.below), note="below the last array")
    else:
        out.emit("lea", "eax", f"[ebp+eax-{out.frame.size}]", note="below the variables")
    out.emit("and", "eax", -X86.stack_alignment, note="round down to a word")
    out.emit("mov", "esp", "eax", note="the stack grows")
    out.assign(array.dest, "eax")


def _real_constants(out: X86Writer) -> list[Line]:
    texts = []
    for number, label in out.reals.items():
        texts.append(f"{label}:")
        texts += [gnu.statement(".long", bits, note=note) for bits, note in floats.words(number)]
    if texts:
        start = gnu.statement(".section", ".rodata"), gnu.statement(".balign", 4)
        texts = [*start, *texts, gnu.statement(".text")]
    return [Line(text, out.function.span) for text in texts]
