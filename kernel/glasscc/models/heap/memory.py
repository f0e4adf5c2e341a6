"""The cells and the roots, and what every manager does with them."""

from abc import ABC, abstractmethod

from glasscc.models.heap.cells import Cell, Field, Header, Place, Snapshot, Unused, Value
from glasscc.models.heap.events import Collected, Event, Idle, Moment, NoRoom, Stored
from glasscc.source import Span
from glasscc.tracing import Emit, ignore


class Memory(ABC):
    def __init__(self, size: int, emit: Emit = ignore) -> None:
        self.cells: list[Cell] = [Unused()] * size
        self.roots: dict[str, Value] = {}
        self.cursors: dict[str, int] = {}
        self.space = range(size)
        self.made = self.steps = 0
        self.statement: Span | None = None
        self._emit = emit

    @abstractmethod
    def allocate(self, size: int) -> int | None:
        """The address of a new object of `size` cells, or None if there is no room."""

    def new(self, size: int) -> int | None:
        return self.allocate(size)

    def collect(self) -> None:
        self.report(Idle("collect"))

    def assign(self, place: Place, value: Value) -> None:
        old = self.read(place)
        self.write(place, value)
        self.report(Stored(place, value, old))

    def read(self, place: Place) -> Value:
        value = self.roots.get(place) if isinstance(place, str) else self.cells[place.address]
        assert isinstance(value, Value)
        return value

    def write(self, place: Place, value: Value) -> None:
        if isinstance(place, str):
            self.roots[place] = value
        else:
            self.cells[place.address] = value

    def header(self, address: int) -> Header:
        header = self.cells[address]
        assert isinstance(header, Header)
        return header

    def fields(self, address: int) -> list[Field]:
        header = self.header(address)
        return [Field(header.number, i, address + 1 + i) for i in range(header.size - 1)]

    def objects(self) -> list[tuple[int, Header]]:
        """In order of address, as they stand now."""
        return [(at, cell) for at, cell in enumerate(self.cells) if isinstance(cell, Header)]

    def make(self, address: int, size: int) -> None:
        self.made += 1
        self.cells[address : address + size] = [Header(self.made, size), *[None] * (size - 1)]

    def wipe(self, address: int, size: int) -> None:
        self.cells[address : address + size] = [Unused()] * size

    def snapshot(self) -> Snapshot:
        return Snapshot(tuple(self.cells), dict(self.roots), dict(self.cursors), self.space)

    def report(self, event: Event) -> None:
        self.steps += 1
        if self._emit is not ignore:
            self._emit(Moment(event, self.statement, self.snapshot()))


class Collector(Memory):
    """A manager that traces from the roots, when it is asked to or when it runs out of room."""

    @abstractmethod
    def reclaim(self) -> None:
        """Make room of every object that the roots do not lead to."""

    def new(self, size: int) -> int | None:
        if (address := self.allocate(size)) is not None:
            return address
        self.report(NoRoom(size))
        self.collect()
        return self.allocate(size)

    def collect(self) -> None:
        before = {header.number: header.size for _, header in self.objects()}
        self.reclaim()
        gone = sorted(before.keys() - {header.number for _, header in self.objects()})
        self.report(Collected(tuple(gone), sum(before[number] for number in gone)))
