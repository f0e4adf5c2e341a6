"""What a cell of the heap can hold. An object is a header, and then a cell for each field."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Pointer:
    address: int
    tag: int  # the number of the object meant: for checks and pictures, never for a manager


Value = Pointer | int | None


@dataclass(frozen=True)
class Header:
    number: int  # objects are numbered from 1 as they are made
    size: int  # in cells, with this one
    is_marked: bool = False
    count: int = 0  # of the pointers to it, under reference counting
    forward: int | None = None  # where compaction will put it


@dataclass(frozen=True)
class Forwarded:
    """What is left of a header once its object has been copied."""

    number: int
    size: int
    to: int


@dataclass(frozen=True)
class Hole:
    """The header of a block on the free list."""

    size: int
    next: int


@dataclass(frozen=True)
class Unused:
    """A cell that holds nothing of meaning."""


Cell = Value | Header | Forwarded | Hole | Unused


@dataclass(frozen=True)
class Field:
    number: int  # of its object
    index: int
    address: int

    def __str__(self) -> str:
        return f"#{self.number}.{self.index}"


Place = str | Field  # where a value is kept: a variable, or a field


@dataclass(frozen=True)
class Snapshot:
    """The heap at one moment."""

    cells: tuple[Cell, ...]
    roots: Mapping[str, Value]
    cursors: Mapping[str, int]  # the manager's own pointers, such as `scan` and `free`
    space: range  # the addresses at which objects are being made

    @cached_property
    def addresses(self) -> dict[int, int]:
        """Of each object, by its number."""
        return {c.number: at for at, c in enumerate(self.cells) if isinstance(c, Header)}

    def header(self, number: int) -> Header:
        header = self.cells[self.addresses[number]]
        assert isinstance(header, Header)
        return header

    def fields(self, number: int) -> list[Value]:
        start = self.addresses[number]
        cells = self.cells[start + 1 : start + self.header(number).size]
        return [cell for cell in cells if isinstance(cell, Pointer | int | None)]

    def targets(self, values: Iterable[Value]) -> list[int]:
        """The objects that these values point to. A dangling pointer has none."""
        return [v.tag for v in values if isinstance(v, Pointer) and v.tag in self.addresses]

    @cached_property
    def garbage(self) -> list[int]:
        """The objects that take up room, though no variable leads to them."""
        reached: set[int] = set()
        waiting = self.targets(self.roots.values())
        while waiting:
            if (number := waiting.pop()) not in reached:
                reached.add(number)
                waiting.extend(self.targets(self.fields(number)))
        return sorted(self.addresses.keys() - reached)

    def room_of(self, numbers: Iterable[int]) -> int:
        return sum(self.header(number).size for number in numbers)

    @property
    def holes(self) -> list[int]:
        """The length of each run of cells in `space` that no object uses."""
        starts = sorted((at, n) for n, at in self.addresses.items() if at in self.space)
        gaps, end = [], self.space.start
        for at, number in starts:
            gaps.append(at - end)
            end = at + self.header(number).size
        return [gap for gap in (*gaps, self.space.stop - end) if gap]
