"""`malloc` and `free`: the free blocks form a circular list, in order of address.

Each search starts at the *rover*, where the last one ended (next fit), so that small leftovers do
not pile up at the start of the list.
"""

from dataclasses import replace

from glasscc.models.heap.cells import Hole, Unused
from glasscc.models.heap.events import Allocated, Coalesced, PassedOver, Released
from glasscc.models.heap.memory import Memory
from glasscc.tracing import Emit, ignore


class FreeList(Memory):
    def __init__(self, size: int, emit: Emit = ignore) -> None:
        super().__init__(size, emit)
        self.cells[0] = Hole(size, next=0)
        self.cursors["rover"] = 0  # there is none while the list is empty

    def allocate(self, size: int) -> int | None:
        for address in self._ring():
            hole = self._hole(address)
            if hole.size >= size:
                self._cut(address, size)
                self.make(address, size)
                self.report(Allocated(self.made, address, size, hole.size))
                return address
            self.report(PassedOver(address, hole.size, size))
        return None

    def release(self, address: int) -> None:
        header = self.header(address)
        self.wipe(address, header.size)
        self._insert(address, header.size)
        self.report(Released(header.number, address, header.size))
        self._coalesce_with_next(address)
        self._coalesce_with_next(self._before(address))

    def _cut(self, address: int, size: int) -> None:
        """Take `size` cells from the front of a block. What is left stays on the list."""
        hole, before = self._hole(address), self._before(address)
        if hole.size > size:
            rest = address + size
            self._link(before, rest)
            self.cells[rest] = Hole(hole.size - size, self._hole(address).next)
            self.cursors["rover"] = rest
        elif hole.next != address:
            self._link(before, hole.next)
            self.cursors["rover"] = hole.next
        else:
            del self.cursors["rover"]

    def _insert(self, address: int, size: int) -> None:
        if "rover" in self.cursors:
            before = self._before(address)
            self.cells[address] = Hole(size, self._hole(before).next)
            self._link(before, address)
        else:
            self.cells[address] = Hole(size, next=address)
            self.cursors["rover"] = address

    def _coalesce_with_next(self, address: int) -> None:
        hole = self._hole(address)
        if address + hole.size == hole.next:
            neighbour = self._hole(hole.next)
            self.cells[address] = Hole(hole.size + neighbour.size, neighbour.next)
            self.cells[hole.next] = Unused()
            if self.cursors["rover"] == hole.next:
                self.cursors["rover"] = address
            self.report(Coalesced(address, (hole.size, neighbour.size)))

    def _ring(self) -> list[int]:
        """The address of each free block, once round from the rover."""
        ring = [self.cursors["rover"]] if "rover" in self.cursors else []
        while ring and (following := self._hole(ring[-1]).next) != ring[0]:
            ring.append(following)
        return ring

    def _before(self, address: int) -> int:
        """The nearest free block below `address`; or else, going round, the highest."""
        ring = self._ring()
        return max((at for at in ring if at < address), default=max(ring))

    def _link(self, address: int, to: int) -> None:
        self.cells[address] = replace(self._hole(address), next=to)

    def _hole(self, address: int) -> Hole:
        hole = self.cells[address]
        assert isinstance(hole, Hole)
        return hole
