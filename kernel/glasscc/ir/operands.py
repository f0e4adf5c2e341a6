"""What an instruction reads and writes."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from glasscc.ir import code as ir

Kind = TypeVar("Kind", bound=ir.Instruction)

READS: dict[type, tuple[str, ...]] = {
    ir.Copy: ("source",),
    ir.Convert: ("source",),
    ir.Unary: ("operand",),
    ir.Binary: ("left", "right"),
    ir.Offset: ("base", "distance"),
    ir.Load: ("address", "index"),
    ir.Store: ("address", "value", "index"),
    ir.Allocate: ("length", "below"),
    ir.Label: (),
    ir.Jump: (),
    ir.Branch: ("left", "right"),
    ir.Return: ("value",),
}


def read_by(instruction: ir.Instruction) -> tuple[ir.Operand, ...]:
    return (instruction.memo or _remember(instruction))[0]


def used_by(instruction: ir.Instruction) -> tuple[ir.Var, ...]:
    """The variables that it reads by name. To take an address is not to read."""
    return (instruction.memo or _remember(instruction))[1]


def _remember(instruction: ir.Instruction) -> ir.Reads:
    """The optimiser asks about each instruction dozens of times."""
    if isinstance(instruction, ir.Call):
        operands = instruction.arguments
    else:
        operands = tuple(filter(None, [getattr(instruction, n) for n in READS[type(instruction)]]))
    memo = operands, tuple([operand for operand in operands if isinstance(operand, ir.Var)])
    object.__setattr__(instruction, "memo", memo)
    return memo


def written_by(instruction: ir.Instruction) -> ir.Var | None:
    """The variable that it assigns by name. A store or a call may change others."""
    dest: ir.Var | None = getattr(instruction, "dest", None)
    return dest


def variables_of(instruction: ir.Instruction) -> list[ir.Var]:
    """Those that it reads, then the one that it writes."""
    dest = written_by(instruction)
    return [*used_by(instruction), dest] if dest else list(used_by(instruction))


def reading(instruction: Kind, substitute: Callable[[ir.Operand], ir.Operand]) -> Kind:
    """A copy of the instruction that reads `substitute(x)` wherever it read `x`."""
    changes: dict[str, Any]
    if isinstance(instruction, ir.Call):
        changes = {"arguments": tuple(map(substitute, instruction.arguments))}
    else:
        parts = vars(instruction)
        changes = {n: substitute(parts[n]) for n in READS[type(instruction)] if parts[n]}
    return changed(instruction, **changes)


def substituted(instruction: Kind, values: Mapping[Any, ir.Operand]) -> Kind:
    return reading(instruction, lambda operand: values.get(operand, operand))


def changed(instruction: Kind, **changes: Any) -> Kind:
    """A new instruction, even if nothing differs: each may stand in only one place."""
    new = object.__new__(type(instruction))  # as `dataclasses.replace`, at a tenth of the cost
    vars(new).update(vars(instruction), memo=None, **changes)
    return new
