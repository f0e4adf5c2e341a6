"""Run a machine backwards: go back to a checkpoint, and replay as far as the moment wanted.

Time is the number of instructions executed. Replay is exact because all that a program can learn
from outside is its input, and that is kept.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Protocol, Self

from glasscc.diagnostics import RunError
from glasscc.machine import faults
from glasscc.machine.emulator import Machine
from glasscc.machine.faults import Fault
from glasscc.machine.tape import NeedsInput, Tape

SPACING = 20_000  # instructions between checkpoints, while the state is small
TRANSLATED_PACE = 10_000_000
MOST_CHECKPOINTS = 100
CLOSE_BEHIND = 2_000  # most steps back are shorter than this


class Keeper(Protocol):
    """State beside the machine that must go back in time with it."""

    def copy(self) -> Self: ...
    def restore(self, earlier: Self) -> None: ...
    def weight(self) -> int:
        """About how many things a copy has to copy."""


@dataclass(frozen=True)
class Checkpoint:
    time: int
    pc: int
    processor: tuple[list[int], bytes, list[bool], list[int]]
    pages: dict[int, bytes]  # one that has not changed is shared with the checkpoint before
    heap_end: int
    system: tuple[Any, int]
    tape: tuple[int, int]
    kept: tuple[Any, ...]


class Timeline:
    def __init__(
        self, machine: Machine, keepers: Sequence[Keeper] = (), limit: int | None = None
    ) -> None:
        """`machine` has not started, and its console is a Tape."""
        assert isinstance(machine.console, Tape)
        self.machine, self.tape, self.keepers = machine, machine.console, keepers
        self._limit = limit
        self.furthest = 0  # the latest moment that has been reached
        self.end: int | None = None  # the moment of the exit or the fault, once that is known
        self.fault: RunError | None = None
        self.is_waiting = False  # for input, at this moment
        self._all_output = b""
        self._checkpoints: list[Checkpoint] = []
        self._save()

    @property
    def time(self) -> int:
        return self.machine.executed

    @property
    def limit(self) -> int:
        return self._limit or self.machine.usual_limit

    @property
    def pace(self) -> int:
        """About how many instructions can be run in the blink of an eye."""
        return TRANSLATED_PACE if self.machine.booster.is_paying else 2 * SPACING

    def seek(self, time: int) -> None:
        """Go to `time`, or as near as the start, the end or a wait for input allows."""
        time = max(0, time if self.end is None else min(time, self.end))
        nearest = self._checkpoints[self._index_at(time)]
        if time < self.time or nearest.time > self.time:
            self._restore(nearest)
        while self.time < time and self._advance_saving(time):
            pass

    def forward_to(self, is_wanted: Callable[[], bool], at_most: int) -> bool:
        """Step on until `is_wanted`, or for `at_most` instructions. Says whether it was found."""
        goal, may_go_on = self.time + at_most, True
        while may_go_on and self.time < goal:
            before, may_go_on = self.time, self._advance_saving(goal, is_wanted)
            if self.time > before and is_wanted():
                return True
        return False

    def back_to(self, is_wanted: Callable[[], bool], at_most: int) -> bool:
        """Go to the last earlier moment when `is_wanted`; failing that, `at_most` back."""
        before, earliest = self.time, max(0, self.time - at_most)
        while before > earliest:
            start = max(earliest, self._checkpoints[self._index_at(before - 1)].time)
            if (found := self._last_between(start, before, is_wanted)) is not None:
                self.seek(found)
                return True
            before = start
        self.seek(earliest)
        return False

    def save_close_behind(self) -> None:
        """One step back is usually followed by more. This spares each of them a long replay."""
        if self.stride_back() > 2 * CLOSE_BEHIND:
            now = self.time
            self.seek(now - CLOSE_BEHIND)
            self._save()
            self.seek(now)

    def stride_back(self) -> int:
        """How far back the checkpoint before now is: looking that far takes a single replay."""
        return self.time - self._checkpoints[self._index_at(max(0, self.time - 1))].time

    def _last_between(self, start: int, end: int, is_wanted: Callable[[], bool]) -> int | None:
        machine, found = self.machine, None

        def note() -> bool:
            nonlocal found
            if is_wanted():
                found = machine.executed
            return False

        self.seek(start)
        note()
        self._advance(end - 1 - start, note)
        return found

    def _advance_saving(self, goal: int, until: Callable[[], bool] | None = None) -> bool:
        """Run towards `goal`, but no further than where a checkpoint is due."""
        # Translated code leaps, by less and less as it nears the goal, where steps back will come.
        leap = 0 if until else min(self.pace, goal - self.time) // 2
        spacing = max(self._spacing(), leap)
        due = self._checkpoints[self._index_at(self.time)].time + spacing
        if due <= self.time and self.time != self.end:
            self._save()
            due = self.time + spacing
        return self._advance(min(goal, due) - self.time, until)

    def _advance(self, count: int, until: Callable[[], bool] | None = None) -> bool:
        """Says whether the program can go on."""
        machine, self.is_waiting = self.machine, False
        if self.time == self.end:
            return False
        try:
            if self.time >= self.limit:
                raise faults.instruction_limit(self.limit)
            machine.advance(min(count, self.limit - self.time), until)
        except NeedsInput:
            self.is_waiting = True
        except Fault as fault:
            self.end, self.fault = self.time, fault.at(machine.blame(), self.tape.output)
            self._restore(self._checkpoints[self._index_at(self.end)])
            machine.advance(self.end - self.time)  # without what the failing instruction began
        if machine.exit_code is not None:
            self.end = self.time
        self.furthest = max(self.furthest, self.time)
        return self.time != self.end and not self.is_waiting

    # Checkpoints

    def _index_at(self, time: int) -> int:
        return bisect_right(self._checkpoints, time, key=lambda checkpoint: checkpoint.time) - 1

    def _spacing(self) -> int:
        """Far enough apart that saving takes less time than running does."""
        size = 10 * sum(k.weight() for k in self.keepers) + 20 * len(self.machine.cpu.memory.pages)
        return max(SPACING, size)

    def _save(self) -> None:
        machine, cpu, index = self.machine, self.machine.cpu, self._index_at(self.time)
        earlier = self._checkpoints[index].pages if self._checkpoints else {}
        pages = {
            start: _shared(bytes(page), earlier.get(start))
            for start, page in cpu.memory.pages.items()
        }
        if self.tape.position[1] > len(self._all_output):
            self._all_output = self.tape.written
        checkpoint = Checkpoint(
            self.time,
            machine.pc,
            (cpu.registers[:], bytes(cpu.float_bytes), cpu.flags[:], cpu.coprocessor0[:]),
            pages,
            cpu.memory.heap_end,
            (deepcopy(machine.system.generators), machine.system.slept),
            self.tape.position,
            tuple(keeper.copy() for keeper in self.keepers),
        )
        self._checkpoints.insert(index + 1, checkpoint)
        if len(self._checkpoints) > MOST_CHECKPOINTS:
            self._thin_out()

    def _thin_out(self) -> None:
        """Drop the checkpoint that matters least: far from now, a gap may be wider."""
        points = self._checkpoints

        def loss(index: int) -> float:
            gap = points[index + 1].time - points[index - 1].time
            return gap / (1 + abs(self.time - points[index].time))

        del points[min(range(1, len(points) - 1), key=loss)]

    def _restore(self, checkpoint: Checkpoint) -> None:
        """In place, since decoded instructions hold on to the registers and the page table."""
        machine, cpu = self.machine, self.machine.cpu
        machine.executed, machine.pc, machine.exit_code = checkpoint.time, checkpoint.pc, None
        cpu.registers[:], cpu.float_bytes[:], cpu.flags[:], cpu.coprocessor0[:] = (
            checkpoint.processor
        )
        cpu.memory.pages.clear()
        cpu.memory.pages.update({at: bytearray(page) for at, page in checkpoint.pages.items()})
        cpu.memory.heap_end = checkpoint.heap_end
        machine.system.generators, machine.system.slept = deepcopy(checkpoint.system)
        read, written = checkpoint.tape
        self.tape.wind_to(read, self._all_output[:written])
        for keeper, kept in zip(self.keepers, checkpoint.kept, strict=True):
            keeper.restore(kept)
        self.is_waiting = False


def _shared(page: bytes, earlier: bytes | None) -> bytes:
    return earlier if earlier == page else page
