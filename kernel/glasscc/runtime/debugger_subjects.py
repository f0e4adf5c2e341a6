"""The two kinds of program that can be debugged, which differ in what is known of their memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from glasscc.backends.mips import label_of
from glasscc.diagnostics import Diagnostic, RunError, place_of
from glasscc.ir import code as ir
from glasscc.machine.calls import Calls
from glasscc.machine.emulator import Machine
from glasscc.machine.memory import DATA_BASE
from glasscc.machine.timeline import Keeper
from glasscc.runtime import inspection
from glasscc.runtime.debugger_frames import Frames
from glasscc.runtime.moments import Record
from glasscc.runtime.watcher import Watcher
from glasscc.source import Span

Area = tuple[list[range], dict[str, int]]  # the addresses of its words, and its labels


class Handwritten:
    def __init__(self, machine: Machine, data_end: int) -> None:
        self.calls = Calls(machine)
        self._frames = Frames(self.calls)
        self.keepers: list[Keeper] = [self.calls, self._frames]
        self._data_end, self._heap_start = data_end, machine.cpu.memory.heap_end

    @property
    def warnings(self) -> list[Diagnostic]:
        return list(self.calls.warnings.values())

    def explained(self, error: RunError) -> RunError:
        return self.calls.explained(error)

    def records(self, bits: bool) -> Sequence[Record]:
        return self._frames.records()

    def data(self) -> Area:
        return [range(DATA_BASE, self._data_end, 4)], self.calls.machine.image.labels

    def heap(self) -> Area:
        return [range(self._heap_start, self.calls.machine.cpu.memory.heap_end, 4)], {}


class Compiled:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self.calls = Calls(watcher.machine, warns=False)
        self.keepers: list[Keeper] = [self.calls, watcher.shadow, _Warnings(watcher.warnings)]

    @property
    def warnings(self) -> list[Diagnostic]:
        return list(self.watcher.warnings.values())

    def explained(self, error: RunError) -> RunError:
        return self.watcher.explained(error)

    def records(self, bits: bool) -> Sequence[Record]:
        return inspection.records(self.watcher, bits)

    def data(self) -> Area:
        variables = [data.variable for data in self.watcher.module.globals]
        own = [
            variable for variable in variables if not variable.name.startswith(ir.LIBRARY_PREFIX)
        ]
        return _area([(label_of(v.name), self.watcher.address_of(v), v.size) for v in own])

    def heap(self) -> Area:
        """The blocks that are in use, without the allocator's own words between them."""
        blocks = sorted(self.watcher.shadow.blocks.values(), key=lambda block: block.start)
        return _area(
            [
                (f"block {n}" + (f", from {place_of(b.span)}" if b.span else ""), b.start, b.size)
                for n, b in enumerate(blocks, 1)
            ]
        )


def _area(things: list[tuple[str, int, int]]) -> Area:
    """From each thing's name, address and size. Small things may share a word."""
    ranges, done = [], 0
    for _, start, size in sorted(things, key=lambda thing: thing[1]):
        ranges.append(range(max(done, start & ~3), start + size, 4))
        done = max(done, (start + size + 3) & ~3)
    return ranges, {name: start for name, start, _ in things}


@dataclass(frozen=True)
class _Warnings:
    """Takes the watcher's warnings back in time with the machine."""

    given: dict[Span | None, Diagnostic]

    def copy(self) -> _Warnings:
        return _Warnings(dict(self.given))

    def restore(self, earlier: _Warnings) -> None:
        self.given.clear()
        self.given.update(earlier.given)

    def weight(self) -> int:
        return len(self.given)
