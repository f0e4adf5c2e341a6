"""What a picture of the optimiser is about: compiled code and typed code alike."""

from dataclasses import dataclass

from glasscc.ir import code as ir
from glasscc.ir.notation import Notation
from glasscc.ir_program import IrProgram
from glasscc.optimize.schedule import Options
from glasscc.program import Program


@dataclass(frozen=True)
class Subject:
    unoptimised: ir.Module
    module: ir.Module  # what runs
    options: Options | None  # None at -O0
    notation: Notation


def subject_of(program: Program | IrProgram) -> Subject:
    if isinstance(program, IrProgram):
        return Subject(program.unoptimised, program.module, program.options, program.notation)
    code = program.translation
    return Subject(code.unoptimised, code.module, code.options, Notation())
