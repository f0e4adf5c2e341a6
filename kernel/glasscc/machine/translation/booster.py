"""Decide when translating is worth it, and run what has been translated.

Costs are reckoned in interpreted instructions. We spend on translating only what the run has spent
on running, so a short run pays nothing, and a middling one pays little more than double.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from glasscc.machine.translation.twins import Twin

if TYPE_CHECKING:
    from glasscc.machine.emulator import Machine
    from glasscc.machine.translation.chunks import Survey
    from glasscc.machine.translation.wasm import Unit
    from glasscc.machine.translation.workspace import Workspace

IMPORTING = 400_000  # wasmtime, once in a process
MOVING_IN = 12_000  # setting up a workspace, and leaving it
FOR_EACH_THING = 5  # that a watcher holds
FOR_EACH_INSTRUCTION = 100  # that is translated
HANDING_BACK = 150  # one instruction to the interpreter
SPEED_UP = 100
SLICE = 2_000_000  # instructions between one chance to interrupt and the next
LONGEST_WAIT = 4_000_000


class Booster:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.is_eager = False  # translates whatever it costs: for comparing the two engines
        self.is_off = False
        self.is_paying = False  # the last visit to translated code was worth making
        self.translated = 0  # instructions that translated code has run
        self.wait = MOVING_IN  # to be interpreted before the next try
        self._patience = MOVING_IN
        self._credit = 0
        self._units: dict[int, Unit] = {}  # by the chunk's number
        self._makers: list[Callable[[], Twin]] = []
        self._watched_by = machine.instrument

    def add_twin(self, make: Callable[[], Twin], inner: object) -> None:
        """For the watcher that has just put its own `instrument` round `inner`."""
        if inner == self._watched_by:
            self._makers.append(make)
            self._watched_by = self.machine.instrument

    @cached_property
    def twins(self) -> list[Twin]:
        return [make() for make in self._makers]

    @cached_property
    def survey(self) -> Survey:
        from glasscc.machine.translation.chunks import Survey

        return Survey(self.machine)

    def note_interpreted(self, count: int) -> None:
        self._credit += count
        self.wait -= count

    def run(self, goal: int, is_last: bool = False) -> bool:
        """Go towards `goal` instructions, if now is a good time. If `is_last`, it ends there."""
        machine = self.machine
        if self.wait > 0 and not (self.is_eager and self.wait > 1):
            return False
        self.is_off |= machine.instrument != self._watched_by or not find_spec("wasmtime")
        if self.is_off:
            self.wait = sys.maxsize
            return False
        if not self.is_eager:
            if short := max(0, IMPORTING * ("wasmtime" not in sys.modules) - self._credit):
                self.wait = short
                return False
            if goal - machine.executed < self._moving_cost():
                self.wait = goal - machine.executed
                return False
        if machine.pc not in self.survey.leaders or machine.pc == machine.cpu.end:
            self.wait = 1
            return False
        if short := self._shortfall(machine.pc):
            self.wait = short
            return False
        before = machine.executed
        self._visit(goal, is_last)
        machine.interpret(0)  # it may have run off the end
        is_repaid = machine.executed - before > 2 * self._patience
        self._patience = MOVING_IN if is_repaid else min(2 * self._patience, LONGEST_WAIT)
        is_there = goal - machine.executed < MOVING_IN
        self.is_paying = is_there or machine.executed - before > 20 * self._moving_cost()
        self.wait = 1 if is_there or self.is_eager else max(self._patience, self._moving_cost())
        return True

    def _moving_cost(self) -> int:
        things = sum(twin.weight() for twin in self.twins) + 10 * len(self.machine.cpu.memory.pages)
        return MOVING_IN + FOR_EACH_THING * things

    def _shortfall(self, index: int) -> int:
        from glasscc.machine.translation.layout import CHUNK

        if self.is_eager or index // CHUNK in self._units:
            return 0
        price = FOR_EACH_INSTRUCTION * len(self.survey.extent(index // CHUNK))
        return max(0, price - self._credit)

    def _visit(self, goal: int, is_last: bool) -> None:
        from glasscc.machine.translation.workspace import NoRoom, Workspace

        machine = self.machine
        try:
            workspace = Workspace(machine)
            if not all(twin.arrive(workspace) for twin in self.twins):
                return
        except NoRoom:
            self.is_off = True
            return
        workspace.lend_memory()
        # Should a fault or an interrupt end the run, a large heap is not worth copying back.
        is_over, wants_heap = is_last, not is_last
        try:
            is_over = self._stay(workspace, goal) and is_last
            wants_heap = not (is_over and machine.exit_code is not None)
        except NoRoom:
            self.is_off, is_over, wants_heap = True, False, True
        finally:
            workspace.give_back_memory(wants_heap)
            for twin in self.twins:
                twin.depart(workspace, is_over)

    def _stay(self, workspace: Workspace, goal: int) -> bool:
        """Run for as long as it pays. Says whether nothing but a last message is left to come."""
        from glasscc.machine.translation.layout import Why

        machine, began, lost = self.machine, self.machine.executed, 0
        while machine.exit_code is None:
            workspace.map_heap()
            before, fuel = machine.executed, min(SLICE, goal - machine.executed)
            why = workspace.drive(fuel)
            self.translated += machine.executed - before
            self._credit += (machine.executed - before) // SPEED_UP
            for twin in self.twins:
                twin.tend(workspace)
            match why:
                case Why.SPENT if before + fuel < goal:
                    machine.console.flush()
                case Why.UNTRANSLATED if self._translate(workspace, machine.executed - began):
                    pass
                case Why.PLAIN:
                    machine.attempt(machine.execute_unwatched)
                    lost = max(0, lost + HANDING_BACK - (machine.executed - before))
                    if lost > 10 * self._moving_cost() and not self.is_eager:
                        return False
                    if machine.executed // SLICE != before // SLICE:
                        machine.console.flush()
                case _:
                    return why in (Why.SPENT, Why.DOOMED)
        return machine.is_disposable

    def _translate(self, workspace: Workspace, stayed: int) -> bool:
        """The chunk that has been reached, unless it is better interpreted."""
        from glasscc.machine.translation.chunks import Chunk
        from glasscc.machine.translation.layout import CHUNK

        machine, number = self.machine, self.machine.pc // CHUNK
        if machine.pc == machine.cpu.end or self._shortfall(machine.pc):
            return False
        if number not in self._units:
            extent = self.survey.extent(number)
            price = FOR_EACH_INSTRUCTION * len(extent)
            is_new = not any(machine.steps[extent.start : extent.stop])  # so it may well be cold
            if is_new and stayed and self._moving_cost() < 4 * price and not self.is_eager:
                return False
            self._credit -= price
            self._units[number] = Chunk(self.survey, number, self.twins).translate()
        workspace.install(self._units[number])
        for twin in self.twins:
            twin.tend(workspace)
        return True
