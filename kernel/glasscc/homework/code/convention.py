"""Guard the border between compiled C and a student's assembly.

C trusts a routine to come back to its caller with the registers that the calling convention
preserves. A test could give any result after one that did not, so that is a fault.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from glasscc.machine.emulator import Machine
from glasscc.machine.faults import Fault
from glasscc.machine.processor import address_of
from glasscc.machine.registers import FP, GP, NAMES, NUMBERS, RA, SP
from glasscc.machine.semantics import Step

SAVED = tuple(NUMBERS[f"$s{number}"] for number in range(8))
PRESERVED = (SP, FP, GP, *SAVED)
MARKER = 0x5A5A_0000  # in the saved registers, so that setting one to 0 is seen as a change


class Call(NamedTuple):
    name: str
    way_back: int
    preserved: tuple[int, ...]


class Border:
    """The assembly starts at index `first`, and may call the C functions at `callable_`."""

    def __init__(
        self, machine: Machine, first: int, routines: Mapping[int, str], callable_: Collection[int]
    ) -> None:
        self.machine, self.first, self.routines = machine, first, routines
        self.callable = callable_
        self.calls: list[Call] = []
        self.registers = machine.cpu.registers
        for register in SAVED:
            self.registers[register] = MARKER + register
        machine.instrument = self._instrumented

    def _instrumented(self, index: int, step: Step) -> Step:
        def in_c() -> int:
            target = step()
            if target in self.routines:
                preserved = tuple(self.registers[register] for register in PRESERVED)
                self.calls.append(Call(self.routines[target], index + 1, preserved))
            return target

        def in_assembly() -> int:
            target = step()
            if target < self.first and target not in self.callable:
                self._come_back(target)
            elif target < self.first:
                self._call_c()
            elif target == self.machine.cpu.end:
                raise Fault("the routine runs past its last instruction", "return with `jr $ra`")
            return target

        if index >= self.first:
            return in_assembly
        return in_c if self.machine.image.statements[index].instruction.mnemonic == "jal" else step

    def _call_c(self) -> None:
        """After a plain jump to C, it is C that returns for the routine."""
        way_back = (self.registers[RA] - address_of(0)) // 4
        if not self.first <= way_back < self.machine.cpu.end:
            self._come_back(way_back)

    def _come_back(self, target: int) -> None:
        if not self.calls or self.calls[-1].way_back != target:
            fix = "`$ra` must hold the address that it held when the routine was called"
            raise Fault("the routine does not return to its caller", fix)
        call = self.calls.pop()
        before = zip(PRESERVED, call.preserved, strict=True)
        if changed := [f"`{NAMES[r]}`" for r, old in before if self.registers[r] != old]:
            fix = "a routine must leave `$sp`, `$fp`, `$gp` and `$s0` to `$s7` as it found them"
            raise Fault(f"`{call.name}` returns with {' and '.join(changed)} changed", fix)
