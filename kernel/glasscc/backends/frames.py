"""Where everything lies in a function's frame, for the code generator and the debugger alike.

On MIPS, with higher addresses at the top:

                | arguments beyond the registers |  written by the caller
        8($fp)  +--------------------------------+
        4($fp)  | return address                 |
        0($fp)  | the caller's $fp               |
                | parameters, local variables    |
                | spilled temporaries            |
                | saved registers                |
        0($sp)  | arguments for the next call    |

At -O1 most functions do not set `$fp`, and reach the same places from `$sp`. One that calls nothing
and keeps everything in registers has no frame at all.

RISC-V's frame pointer is two words higher, at the first of the arguments.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from glasscc.backends.allocation import Allocation
from glasscc.backends.target import Target
from glasscc.frontend.types import round_up
from glasscc.ir import code as ir
from glasscc.ir.code import Var, scalar_of
from glasscc.ir.operands import read_by


@dataclass(frozen=True)
class FrameLayout:
    """Offsets are from the frame pointer, or from where it would be."""

    variables: Mapping[Var, int]  # all that is in memory, and parameters that arrive there
    saved_registers: Mapping[str, int]  # at -O0 around each call; at -O1 on behalf of the caller
    arrivals: Mapping[Var, str]  # the parameters that come in registers
    outgoing: int  # bytes at the bottom, for arguments that are passed on the stack
    size: int  # from the frame pointer down to the stack pointer; below 0 if there is no frame
    has_frame_pointer: bool = True
    is_leaf: bool = False  # so the return address can stay in its register


def lay_out(function: ir.Function, allocation: Allocation, target: Target) -> FrameLayout:
    """Go down the frame as it is drawn above. `depth` is the bytes used below the frame pointer."""
    variables: dict[Var, int] = {}
    arrivals: dict[Var, str] = {}
    places, _ = target.pass_arguments(map(scalar_of, function.parameters))
    for parameter, place in zip(function.parameters, places, strict=True):
        if isinstance(place, str):
            arrivals[parameter] = place
        else:
            variables[parameter] = target.linkage + place

    depth = target.linkage_below
    for variable in _in_memory(function, allocation):
        if variable not in variables:
            size = variable.scalar.size if variable.scalar else variable.size
            depth = round_up(depth + size, target.alignment_of(variable.scalar))
            variables[variable] = -depth

    saved_registers: dict[str, int] = {}
    for variable in _to_save(function, allocation, target):
        if (register := allocation.registers[variable]) not in saved_registers:
            size = target.registers_for(scalar_of(variable)).size
            depth = round_up(depth + size, min(size, target.widest_alignment))
            saved_registers[register] = -depth

    calls = [instruction for instruction in function.body if isinstance(instruction, ir.Call)]
    outgoing = _outgoing(calls, target)
    size = round_up(target.linkage + depth + outgoing, target.stack_alignment) - target.linkage
    moves_stack = any(isinstance(instruction, ir.Allocate) for instruction in function.body)
    moves_stack |= target.pushes_arguments
    # `main` looks at the caller's frame pointer, to tell whether it should end the program.
    if function.tuning is None or moves_stack or function.name == "main":
        return FrameLayout(variables, saved_registers, arrivals, outgoing, size)
    if depth <= target.linkage_below and not calls:
        size = -target.linkage  # no frame at all
    return FrameLayout(
        variables,
        saved_registers,
        arrivals,
        outgoing,
        size,
        has_frame_pointer=False,
        is_leaf=not calls,
    )


def _outgoing(calls: list[ir.Call], target: Target) -> int:
    """All the calls share one area for their arguments, so the largest decides its size."""
    if target.pushes_arguments:
        return 0
    sizes = (target.pass_arguments(map(scalar_of, call.arguments))[1] for call in calls)
    return max(sizes, default=0)


def _in_memory(function: ir.Function, allocation: Allocation) -> list[Var]:
    own = [*function.parameters, *function.locals]
    if function.tuning:
        operands = (operand for instruction in function.body for operand in read_by(instruction))
        addressed = {operand.variable for operand in operands if isinstance(operand, ir.Address)}
        own = [variable for variable in own if variable in addressed]
    return [*own, *allocation.spilled]


def _to_save(function: ir.Function, allocation: Allocation, target: Target) -> list[Var]:
    if function.tuning is None:
        return [temporary for wanted in allocation.saved.values() for temporary in wanted]
    preserved = target.integers.preserved + target.floats.preserved
    holders = [v for v, register in allocation.registers.items() if register in preserved]
    return sorted(holders, key=lambda variable: preserved.index(allocation.registers[variable]))
