"""Cheney's collector: copy what is reachable into the other half of the heap.

The copies between `scan` and `free` are the queue of a breadth-first search, so it needs no stack.
"""

from dataclasses import replace

from glasscc.models.heap.bumping import Bumping
from glasscc.models.heap.cells import Forwarded, Place, Pointer
from glasscc.models.heap.events import Copied, Phase, Redirected, Scanned
from glasscc.tracing import Emit, ignore


class Copying(Bumping):
    def __init__(self, size: int, emit: Emit = ignore) -> None:
        super().__init__(size, emit)
        self.space, self.reserve = range(size // 2), range(size // 2, size)

    def reclaim(self) -> None:
        self.flip()
        for root in self.roots:
            self.forward(root)
        while self.cursors["scan"] < self.cursors["free"]:
            self.scan()
        del self.cursors["scan"]
        self.wipe(self.reserve.start, len(self.reserve))  # a real one just leaves it behind

    def flip(self) -> None:
        self.space, self.reserve = self.reserve, self.space
        self.cursors["scan"] = self.cursors["free"] = self.space.start
        self.report(Phase("flip"))

    def scan(self) -> None:
        address = self.cursors["scan"]
        for field in self.fields(address):
            self.forward(field)
        self.cursors["scan"] += self.header(address).size
        self.report(Scanned(self.header(address).number))

    def forward(self, place: Place) -> None:
        """Point `place` at the copy of its object, which is made now if there is none."""
        if not isinstance(pointer := self.read(place), Pointer):
            return
        old = pointer.address
        if isinstance(left := self.cells[old], Forwarded):
            self.write(place, replace(pointer, address=left.to))
            self.report(Redirected(place, left.number, old, left.to))
            return
        header, new = self.header(old), self.cursors["free"]
        self.cells[new : new + header.size] = self.cells[old : old + header.size]
        self.cursors["free"] += header.size
        self.cells[old] = Forwarded(header.number, header.size, to=new)
        self.write(place, replace(pointer, address=new))
        self.report(Copied(header.number, old, new, place))
