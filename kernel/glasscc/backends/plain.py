"""Translate the instructions that compute nothing. They are alike on every processor."""

from typing import assert_never

from glasscc.backends import calling
from glasscc.backends.writer import Writer
from glasscc.ir import code as ir
from glasscc.ir.code import scalar_of

Plain = ir.Copy | ir.Load | ir.Store | ir.Label | ir.Jump | ir.Call


def translate(out: Writer, instruction: Plain) -> None:
    match instruction:
        case ir.Copy(dest, source) if dest in out.allocation.registers:
            out.fetch_into(out.result_for(dest), source)
        case ir.Copy(dest, source):
            out.assign(dest, out.fetch(source))
        case ir.Load(dest):
            place, name = out.pointee(instruction)
            out.load(result := out.result_for(dest), place, scalar_of(dest), name)
            out.assign(dest, result)
        case ir.Store(_, value):
            register = out.fetch(value)
            place, name = out.pointee(instruction)
            out.store(register, place, scalar_of(value), name)
        case ir.Label(name):
            out.mark(out.label(name))
        case ir.Jump(target):
            out.emit(out.repertoire.jump, out.label(target))
        case ir.Call():
            calling.call(out, instruction)
        case _:
            assert_never(instruction)
