"""Each header counts the pointers to its object, which is freed when the last of them goes."""

from dataclasses import replace
from typing import Literal

from glasscc.models.heap.cells import Place, Pointer, Snapshot, Value
from glasscc.models.heap.events import Counted
from glasscc.models.heap.free_list import FreeList


class RefCount(FreeList):
    def assign(self, place: Place, value: Value) -> None:
        old = self.read(place)
        super().assign(place, value)
        # Up before down, or `a = a` would free the object.
        if isinstance(value, Pointer):
            self.count(value.address, +1, place)
        self.drop(place, old)

    def drop(self, place: Place, value: Value) -> None:
        """An object that is freed drops its own pointers, so one free can set off many."""
        dropped = [(place, value)]
        while dropped:
            place, value = dropped.pop()
            if isinstance(value, Pointer) and self.count(value.address, -1, place) == 0:
                dropped.extend((f, self.read(f)) for f in reversed(self.fields(value.address)))
                self.release(value.address)

    def count(self, address: int, change: Literal[1, -1], via: Place) -> int:
        header = self.header(address)
        self.cells[address] = replace(header, count=header.count + change)
        self.report(Counted(header.number, change, via))
        return header.count + change


def cycle_that_keeps(number: int, heap: Snapshot) -> list[int]:
    """Garbage with a count is pointed to by other garbage, so a walk backwards must come round."""
    walk: list[int] = []
    while number not in walk:
        walk.append(number)
        number = next(n for n in heap.garbage if walk[-1] in heap.targets(heap.fields(n)))
    return [number, *reversed(walk[walk.index(number) :])]
