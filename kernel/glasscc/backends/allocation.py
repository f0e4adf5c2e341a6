"""Give registers to temporaries, in one scan (Poletto and Sarkar, "Linear scan", 1999).

A temporary is taken to live from its first mention to its last. That is safe as long as none
carries a value round a loop, which is true of all that lowering makes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from glasscc.backends.target import Target
from glasscc.ir import code as ir
from glasscc.ir.code import Var, scalar_of
from glasscc.ir.operands import variables_of, written_by


@dataclass(frozen=True)
class Allocation:
    registers: Mapping[Var, str]  # a variable that is missing lives in the frame
    spilled: Sequence[Var]  # the temporaries for which no register was left
    occupied: Sequence[frozenset[str]]  # by instruction: the registers in use as it begins
    saved: Mapping[ir.Call, Sequence[Var]]  # what is in a register, and wanted after the call


def allocate(function: ir.Function, target: Target) -> Allocation:
    mentions = [
        [variable for variable in variables_of(instruction) if variable.role == "temporary"]
        for instruction in function.body
    ]
    last_mention = {temp: index for index, temps in enumerate(mentions) for temp in temps}

    registers: dict[Var, str] = {}
    spilled: dict[Var, None] = {}
    occupied, saved = [], {}
    holders: dict[str, Var] = {}
    for index, instruction in enumerate(function.body):
        occupied.append(frozenset(holders))
        # An operand's register is free for the result, if this is the operand's last use.
        holders = {r: temp for r, temp in holders.items() if last_mention[temp] > index}
        if isinstance(instruction, ir.Call):
            saved[instruction] = [t for t in holders.values() if t != written_by(instruction)]
        for temp in mentions[index]:
            if temp in registers or temp in spilled:
                continue
            candidates = target.registers_for(scalar_of(temp)).temporaries
            if free := next((r for r in candidates if r not in holders), None):
                registers[temp] = free
                if last_mention[temp] > index:
                    holders[free] = temp
            else:
                spilled[temp] = None
    return Allocation(registers, list(spilled), occupied, saved)
