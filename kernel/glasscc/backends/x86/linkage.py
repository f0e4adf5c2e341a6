"""The cdecl convention: the caller pushes the arguments, last first, and removes them again."""

from collections.abc import Mapping

from glasscc.arithmetic import Scalar
from glasscc.backends import calling
from glasscc.backends.x86 import floats, integers
from glasscc.backends.x86.repertoire import sized
from glasscc.backends.x86.target import X86
from glasscc.backends.x86.writer import X86Writer
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Operand, Var, scalar_of

Results = Mapping[str, Scalar | None]  # what each function that we know of returns


def prologue(out: X86Writer) -> None:
    out.mark(out.name)
    out.emit("push", "ebp", note="save the caller's frame pointer")
    out.emit("mov", "ebp", "esp")
    if out.frame.size:
        out.add("esp", "esp", -out.frame.size, note="make room for the frame")
    for register, place, scalar in calling.borrowed(out):
        out.store(register, place, scalar, "the caller expects it back")
    calling.receive_arguments(out)


def leave(out: X86Writer, value: Operand | None) -> None:
    if value and scalar_of(value).is_float:
        floats.apply(out, "fld", value)
    elif value:
        out.fetch_into("eax", value)
    for register, place, scalar in calling.borrowed(out):
        out.load(register, place, scalar)
    out.emit("leave", note="give back the frame")
    out.emit("ret")


def call(out: X86Writer, instruction: ir.Call, results: Results) -> None:
    with calling.temporaries_saved(out, instruction):
        for argument in reversed(instruction.arguments):
            _push(out, argument)
        out.emit("call", out.repertoire.label_of(instruction.function))
        if size := X86.pass_arguments(map(scalar_of, instruction.arguments))[1]:
            out.add("esp", "esp", size, note="remove the arguments")
        if instruction.dest:
            _receive(out, instruction.dest)
        elif instruction.function not in results:
            out.emit("ffree", floats.TOP, note="in case it returned a real number")
        elif (unused := results[instruction.function]) and unused.is_float:
            out.emit("fstp", floats.TOP, note="drop the result")


def _receive(out: X86Writer, dest: Var) -> None:
    scalar = scalar_of(dest)
    if scalar.size < 4 and (register := out.register_of(dest)):
        integers.narrow(out, register, "eax", scalar)  # the convention promises only the low bytes
    else:
        out.assign(dest, X86.registers_for(scalar).result)


def _push(out: X86Writer, argument: Operand) -> None:
    scalar = scalar_of(argument)
    if isinstance(argument, Const) and scalar.is_float:
        for bits, note in reversed(floats.words(argument)):
            out.emit("push", bits, note=note)
    elif isinstance(argument, Var) and scalar is Scalar.F64:
        out.emit("push", sized(out.home(argument, 4), 4), note=f"high half of {argument.name}")
        out.emit("push", sized(out.home(argument), 4), note=f"low half of {argument.name}")
    elif direct := out.direct(argument):
        out.emit("push", direct, note=out.names(argument))
    elif register := out.vacant():
        out.fetch_into(register, argument)
        out.emit("push", register)
    else:
        out.emit("push", "eax", note="no register is free: borrow one")
        out.fetch_into("eax", argument)
        out.emit("xchg", "eax", "[esp]")
