"""Mark what the roots lead to, and sweep the rest onto the free list. Nothing moves."""

from dataclasses import replace

from glasscc.models.heap.cells import Place, Pointer
from glasscc.models.heap.events import Marked, Phase, Spared
from glasscc.models.heap.free_list import FreeList
from glasscc.models.heap.memory import Collector, Memory


class MarkSweep(Collector, FreeList):
    def reclaim(self) -> None:
        mark(self)
        self.sweep()

    def sweep(self) -> None:
        self.report(Phase("sweep"))
        for address, header in self.objects():
            if header.is_marked:
                self.cells[address] = replace(header, is_marked=False)
                self.report(Spared(header.number))
            else:
                self.release(address)


def mark(memory: Memory) -> None:
    """A depth-first search. The marks are what stops it from going round a cycle for ever."""
    memory.report(Phase("mark"))
    stack: list[Place] = [*reversed(memory.roots)]
    while stack:
        place = stack.pop()
        if isinstance(pointer := memory.read(place), Pointer):
            header = memory.header(pointer.address)
            if not header.is_marked:
                memory.cells[pointer.address] = replace(header, is_marked=True)
                stack.extend(reversed(memory.fields(pointer.address)))
            memory.report(Marked(header.number, place, is_news=not header.is_marked))
