"""Work out an instruction's value at compile time, with the arithmetic that the machine has."""

import math
from collections.abc import Sequence

from glasscc import arithmetic
from glasscc.ir import code as ir
from glasscc.ir.code import Const, scalar_of

PURE = (ir.Copy, ir.Convert, ir.Unary, ir.Binary, ir.Offset)  # they depend on operands alone


def evaluate(instruction: ir.Instruction, operands: Sequence[Const]) -> Const | None:
    """Its result for these operands. None for a fault or a NaN, which are left to the run."""
    values = [operand.value for operand in operands]
    match instruction:
        case ir.Copy(dest) | ir.Convert(dest):
            number = values[0]
        case ir.Unary(dest, op):
            number = arithmetic.unary(op, values[0], scalar_of(dest))
        case ir.Offset(dest):
            number = values[0] + values[1]
        case ir.Binary(dest, op, left):
            if op in ("/", "%") and values[1] == 0 and not scalar_of(left).is_float:
                return None
            number = arithmetic.binary(op, values[0], values[1], scalar_of(left))
        case _:
            return None
    kind = scalar_of(dest)
    return None if math.isnan(number) else Const(arithmetic.convert(number, kind), kind)
