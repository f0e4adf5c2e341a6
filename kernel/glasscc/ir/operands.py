"""What an instruction reads and writes."""

from typing import assert_never

from glasscc.ir import code as ir


def read_by(instruction: ir.Instruction) -> tuple[ir.Operand, ...]:
    match instruction:
        case ir.Copy(_, one) | ir.Convert(_, one) | ir.Unary(_, _, one) | ir.Load(_, one):
            return (one,)
        case ir.Binary(_, _, left, right) | ir.Branch(_, left, right):
            return left, right
        case ir.Offset(_, left, right) | ir.Store(left, right):
            return left, right
        case ir.Allocate(_, length, _, below):
            return (length, below) if below else (length,)
        case ir.Call(_, _, arguments):
            return arguments
        case ir.Return(value):
            return (value,) if value else ()
        case ir.Label() | ir.Jump():
            return ()
        case _:
            assert_never(instruction)


def written_by(instruction: ir.Instruction) -> ir.Var | None:
    """The variable that it assigns by name. A store or a call may change others."""
    if isinstance(instruction, ir.Store | ir.Label | ir.Jump | ir.Branch | ir.Return):
        return None
    return instruction.dest


def variables_of(instruction: ir.Instruction) -> list[ir.Var]:
    """Those that it reads, then the one that it writes. To take an address is to do neither."""
    mentioned = (*read_by(instruction), written_by(instruction))
    return [operand for operand in mentioned if isinstance(operand, ir.Var)]
