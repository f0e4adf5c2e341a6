"""Follow calls and returns, and tell of a function that breaks the calling convention.

The machine knows nothing of functions. A call is an instruction that jumps and links, and its
return is the jump through a register that arrives at the address which was linked.
"""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from glasscc.diagnostics import Diagnostic, Note, RunError
from glasscc.machine.emulator import Machine
from glasscc.machine.processor import address_of
from glasscc.machine.registers import NAMES, NUMBERS, RA, SP
from glasscc.machine.result import Result
from glasscc.machine.semantics import Step
from glasscc.machine.translation.twins import Twin
from glasscc.wording import series

PRESERVED = (SP, *(NUMBERS[f"$s{number}"] for number in range(8)))
JUMPS_AND_LINKS = ("jal", "jalr")
BRANCHES_AND_LINKS = ("bgezal", "bltzal", "bgezall", "bltzall")
MOST_CALLS = 200_000  # a `jal` that is used as a plain jump never returns, so these can pile up
MOST_ABANDONED = 64  # the calls that one return can end
MOST_WARNINGS = 20

_preserved = itemgetter(*PRESERVED)


class Call(NamedTuple):
    site: int  # the index of the `jal`
    entry: int  # of the function's first instruction
    preserved: tuple[int, ...]  # what the PRESERVED registers held then
    excused: frozenset[int] = frozenset()  # registers that a function which it called has spoilt

    @property
    def stack_pointer(self) -> int:
        return self.preserved[0]


class Calls:
    """Attaches itself to a machine that has not started. Only jumps are slowed down."""

    def __init__(self, machine: Machine, warns: bool = True) -> None:
        self.machine, self.warns = machine, warns
        self.stack: list[Call] = []
        self.forgotten = 0  # the oldest calls, which have been dropped from `stack`
        self.warnings: dict[int, Diagnostic] = {}  # by the function's entry
        self._inner, machine.instrument = machine.instrument, self._instrumented
        machine.booster.add_twin(self._twin, self._inner)

    def _twin(self) -> Twin:
        from glasscc.machine.translation.calls_twin import CallsTwin

        return CallsTwin(self)

    @property
    def depth(self) -> int:
        return self.forgotten + len(self.stack)

    def run(self, limit: int | None = None) -> Result:
        try:
            result = self.machine.run(limit)
        except RunError as error:
            raise self.explained(error) from None
        return replace(result, warnings=tuple(self.warnings.values()))

    def explained(self, error: RunError) -> RunError:
        """The same fault, with the warnings that may have led to it."""
        better = RunError(*error.diagnostics, *self.warnings.values())
        better.stdout = error.stdout
        return better

    def name_of(self, entry: int, site: int | None = None) -> str:
        """The label of a function: of several, the one that the call at `site` used."""
        operands = () if site is None else self.machine.image.statements[site].operands
        used = operands[-1].label if operands else ""
        return used or self._labels.get(address_of(entry), f"{address_of(entry):#010x}")

    @cached_property
    def _labels(self) -> dict[int, str]:
        return {address: name for name, address in self.machine.image.labels.items()}

    # Watching

    def _instrumented(self, index: int, step: Step) -> Step:
        step, image = self._inner(index, step), self.machine.image
        mnemonic = image.statements[index].instruction.mnemonic
        if mnemonic == "jr" or (mnemonic == "jalr" and image.values(index)[0] == 0):
            return self._returning(index, step, through=image.values(index)[-1])
        if mnemonic in JUMPS_AND_LINKS:
            return self._calling(index, step)
        if mnemonic in BRANCHES_AND_LINKS:
            return self._calling(index, step, (image.values(index)[-1] - address_of(0)) // 4)
        return step

    def _calling(self, index: int, step: Step, if_taken: int | None = None) -> Step:
        registers, stack = self.machine.cpu.registers, self.stack

        def call() -> int:
            entry = step()
            if if_taken is None or entry == if_taken:
                stack.append(Call(index, entry, _preserved(registers)))
                if len(stack) > MOST_CALLS:
                    del stack[: MOST_CALLS // 2]
                    self.forgotten += MOST_CALLS // 2
            return entry

        return call

    def _returning(self, index: int, step: Step, through: int) -> Step:
        registers, stack = self.machine.cpu.registers, self.stack

        def leave() -> int:
            target = step()
            call = stack[-1] if stack else None
            if call and call.site + 1 == target and call.preserved == _preserved(registers):
                stack.pop()
            else:
                self._leave_unusually(index, target, through)
            return target

        return leave

    def _leave_unusually(self, index: int, target: int, through: int) -> None:
        stack = self.stack
        if through != RA:
            # A jump through a table may also land just after a call, but not with `$sp` put back.
            is_level = bool(stack) and stack[-1].stack_pointer == self.machine.cpu.registers[SP]
            if is_level and stack[-1].site + 1 == target:
                self._check(stack.pop(), index)
        elif not stack:
            self.forgotten = max(0, self.forgotten - 1)
        else:
            for back in range(1, min(len(stack), MOST_ABANDONED) + 1):
                if (call := stack[-back]).site + 1 == target:
                    del stack[-back:]
                    self._check(call, index)
                    return

    def _check(self, call: Call, index: int) -> None:
        """A caller is not blamed for passing on what the function that it called has spoilt."""
        registers = self.machine.cpu.registers
        before = zip(PRESERVED, call.preserved, strict=True)
        changed = {register: old for register, old in before if registers[register] != old}
        if self.stack:
            caller = self.stack[-1]
            self.stack[-1] = caller._replace(excused=caller.excused.union(changed))
        if self.warns and call.entry not in self.warnings and len(self.warnings) < MOST_WARNINGS:
            own = {r: old for r, old in changed.items() if r not in call.excused}
            if own:
                self.warnings[call.entry] = self._warning(call, index, own)

    def _warning(self, call: Call, index: int, before: dict[int, int]) -> Diagnostic:
        registers, statements = self.machine.cpu.registers, self.machine.image.statements
        saved = [register for register in before if register != SP]
        facts = [f"`{NAMES[r]}` was {before[r]} and is now {registers[r]}" for r in saved]
        fixes = []
        if SP in before:
            drop = before[SP] - registers[SP]
            way = "lower" if drop > 0 else "higher"
            facts.insert(0, f"`$sp` is {abs(drop)} byte{'s' * (abs(drop) != 1)} {way} than it was")
            fixes.append("add to `$sp` exactly what was subtracted from it")
        if saved:
            it = "it" if len(saved) == 1 else "them"
            fixes.append(f"save {_listed(saved)} on the stack, and load {it} again before the end")
        return Diagnostic(
            f"`{self.name_of(call.entry, call.site)}` returns with {_listed([*before])} changed",
            statements[index].span,
            "; ".join(facts),
            (Note(statements[call.site].span, "called here"),),
            "; ".join(fixes),
            "warning",
        )

    # Going back in time

    def copy(self) -> Calls:
        twin = copy(self)
        twin.stack, twin.warnings = self.stack[:], dict(self.warnings)
        return twin

    def restore(self, earlier: Calls) -> None:
        self.stack[:] = earlier.stack
        self.forgotten, self.warnings = earlier.forgotten, dict(earlier.warnings)

    def weight(self) -> int:
        return len(self.stack) // 50  # the calls themselves are shared


def _listed(registers: list[int]) -> str:
    return series(f"`{NAMES[register]}`" for register in registers)
