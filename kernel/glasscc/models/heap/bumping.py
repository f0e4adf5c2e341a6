"""Allocation for collectors that move objects, and so keep all the free cells in one piece."""

from glasscc.models.heap.events import Allocated
from glasscc.models.heap.memory import Collector
from glasscc.tracing import Emit, ignore


class Bumping(Collector):
    def __init__(self, size: int, emit: Emit = ignore) -> None:
        super().__init__(size, emit)
        self.cursors["free"] = 0

    def allocate(self, size: int) -> int | None:
        address = self.cursors["free"]
        if address + size > self.space.stop:
            return None
        self.cursors["free"] += size
        self.make(address, size)
        self.report(Allocated(self.made, address, size))
        return address
