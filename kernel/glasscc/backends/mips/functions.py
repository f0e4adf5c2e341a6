"""Translate a function, one three-address instruction at a time."""

from typing import assert_never

from glasscc.arithmetic import Scalar
from glasscc.backends.allocation import allocate
from glasscc.backends.frames import FrameLayout, lay_out
from glasscc.backends.mips import operations
from glasscc.backends.mips.spelling import label_of
from glasscc.backends.mips.writer import MIPS, Writer
from glasscc.frontend.types import ILP32
from glasscc.ir import code as ir
from glasscc.ir.code import scalar_of
from glasscc.listing import Line

EXIT = 17  # the system call that takes an exit code


def frame_of(function: ir.Function) -> FrameLayout:
    """The frame that `function_lines` builds."""
    return lay_out(function, allocate(function, MIPS), MIPS)


def function_lines(function: ir.Function) -> list[Line]:
    out = Writer(function)
    out.begin(function.span, None, frozenset())
    _prologue(out)
    for instruction, occupied in zip(function.body, out.allocation.occupied, strict=True):
        out.begin(instruction.span, instruction, occupied)
        _translate(out, instruction)
    _epilogue(out)
    return out.finish()


def _prologue(out: Writer) -> None:
    out.mark(out.name)
    out.emit("addiu", "$sp", "$sp", -8)
    out.emit("sw", "$ra", "4($sp)", note="save the return address")
    out.emit("sw", "$fp", "0($sp)", note="and the caller's frame pointer")
    out.emit("move", "$fp", "$sp")
    if out.frame.size:
        out.add("$sp", "$sp", -out.frame.size, note="make room for the frame")
    for parameter, register in out.frame.arrivals.items():
        out.assign(parameter, register)


def _epilogue(out: Writer) -> None:
    if any(isinstance(instruction, ir.Return) for instruction in out.function.body[:-1]):
        out.mark(out.label("end"))
    out.emit("addiu", "$sp", "$fp", 8, note="give back the frame")
    out.emit("lw", "$ra", "4($fp)")
    out.emit("lw", "$fp", "0($fp)")
    if out.name == "main":
        # SPIM's start-up code would drop the result. It is the one caller that has no frame.
        out.emit("bnez", "$fp", called := out.fresh_label(), note="unless C code called main,")
        out.emit("move", "$a0", "$v0" if out.function.result else "$zero")
        out.emit("li", "$v0", EXIT)
        out.emit("syscall", note="exit with its result")
        out.mark(called)
    out.emit("jr", "$ra")


def _translate(out: Writer, instruction: ir.Instruction) -> None:
    match instruction:
        case ir.Copy(dest, source) if dest in out.allocation.registers:
            out.fetch_into(out.result_for(dest), source)
        case ir.Copy(dest, source):
            out.assign(dest, out.fetch(source))
        case ir.Convert(dest, source):
            operations.convert(out, dest, source)
        case ir.Unary(dest, op, operand):
            operations.unary(out, dest, op, operand)
        case ir.Binary(dest, op, left, right):
            operations.binary(out, dest, op, left, right)
        case ir.Offset(dest, base, distance):
            operations.offset(out, dest, base, distance)
        case ir.Load(dest, address):
            place, name = out.pointee(address)
            out.load(result := out.result_for(dest), place, scalar_of(dest), name)
            out.assign(dest, result)
        case ir.Store(address, value):
            register = out.fetch(value)
            place, name = out.pointee(address)
            out.store(register, place, scalar_of(value), name)
        case ir.Allocate():
            _allocate(out, instruction)
        case ir.Label(name):
            out.mark(out.label(name))
        case ir.Jump(target):
            out.emit("j", out.label(target))
        case ir.Branch(op, left, right, target):
            operations.branch(out, op, left, right, out.label(target))
        case ir.Call():
            _call(out, instruction)
        case ir.Return(value):
            if value:
                out.fetch_into(MIPS.registers_for(scalar_of(value)).result, value)
            if instruction is not out.function.body[-1]:
                out.emit("j", out.label("end"))
        case _:
            assert_never(instruction)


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


def _call(out: Writer, call: ir.Call) -> None:
    saved = {out.allocation.registers[temp]: temp for temp in out.allocation.saved[call]}
    for register, temp in saved.items():
        slot = out.at(out.frame.saved_registers[register], "$fp")
        out.store(register, slot, scalar_of(temp), f"save {temp.name} across the call")

    places, _ = MIPS.pass_arguments(map(scalar_of, call.arguments))
    for number, (argument, place) in enumerate(zip(call.arguments, places, strict=True), 1):
        if isinstance(place, str):
            out.fetch_into(place, argument)
        else:
            register = out.fetch(argument)
            out.store(register, out.at(place, "$sp"), scalar_of(argument), f"argument {number}")
            out.release()
    out.emit("jal", label_of(call.function))

    if call.dest:
        out.assign(call.dest, MIPS.registers_for(scalar_of(call.dest)).result)
    for register, temp in saved.items():
        slot = out.at(out.frame.saved_registers[register], "$fp")
        out.load(register, slot, scalar_of(temp), f"restore {temp.name}")
