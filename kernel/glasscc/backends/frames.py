"""Where everything lies in a function's frame, for the code generator and the debugger alike.

On MIPS, with higher addresses at the top:

                | arguments beyond the registers |  written by the caller
        8($fp)  +--------------------------------+
        4($fp)  | return address                 |
        0($fp)  | the caller's $fp               |
                | parameters, local variables    |
                | spilled temporaries            |
                | registers saved across calls   |
        0($sp)  | arguments for the next call    |
"""

from collections.abc import Mapping
from dataclasses import dataclass

from glasscc.backends.allocation import Allocation
from glasscc.backends.target import Target
from glasscc.frontend.types import round_up
from glasscc.ir import code as ir
from glasscc.ir.code import Var, scalar_of


@dataclass(frozen=True)
class FrameLayout:
    """Offsets are from the frame pointer."""

    variables: Mapping[Var, int]  # parameters, locals and spilled temporaries
    saved_registers: Mapping[str, int]
    arrivals: Mapping[Var, str]  # the parameters that come in registers
    outgoing: int  # bytes at the bottom, for arguments that are passed on the stack
    size: int  # from the frame pointer down to the stack pointer


def lay_out(function: ir.Function, allocation: Allocation, target: Target) -> FrameLayout:
    variables: dict[Var, int] = {}
    arrivals: dict[Var, str] = {}
    places, _ = target.pass_arguments(map(scalar_of, function.parameters))
    for parameter, place in zip(function.parameters, places, strict=True):
        if isinstance(place, str):
            arrivals[parameter] = place
        else:
            variables[parameter] = target.linkage + place

    depth = 0
    for variable in (*arrivals, *function.locals, *allocation.spilled):
        if variable not in allocation.registers:
            size = variable.scalar.size if variable.scalar else variable.size
            depth = round_up(depth + size, target.integers.size)
            variables[variable] = -depth

    saved_registers: dict[str, int] = {}
    for temp in (temp for temps in allocation.saved.values() for temp in temps):
        if (register := allocation.registers[temp]) not in saved_registers:
            depth += target.registers_for(scalar_of(temp)).size
            saved_registers[register] = -depth

    calls = (instruction for instruction in function.body if isinstance(instruction, ir.Call))
    outgoing = max(
        (target.pass_arguments(map(scalar_of, call.arguments))[1] for call in calls), default=0
    )
    size = round_up(depth + outgoing, target.stack_alignment)
    return FrameLayout(variables, saved_registers, arrivals, outgoing, size)
