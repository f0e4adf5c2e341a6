"""Mark, and then slide the marked objects to the start of the heap, keeping their order."""

from dataclasses import replace

from glasscc.models.heap.bumping import Bumping
from glasscc.models.heap.cells import Place, Pointer
from glasscc.models.heap.events import Moved, Phase, Planned, Redirected
from glasscc.models.heap.mark_sweep import mark


class MarkCompact(Bumping):
    def reclaim(self) -> None:
        mark(self)
        end = self.plan_addresses()
        self.update_pointers()
        self.slide()
        self.cursors["free"] = end

    def plan_addresses(self) -> int:
        """Give each marked object its forwarding address. Returns where the last will end."""
        self.report(Phase("plan"))
        end = 0
        for address, header in self.objects():
            if header.is_marked:
                self.cells[address] = replace(header, forward=end)
                end += header.size
            self.report(Planned(header.number, self.header(address).forward))
        return end

    def update_pointers(self) -> None:
        """This comes before the move, while each forwarding address can still be found."""
        self.report(Phase("update"))
        fields = [f for at, header in self.objects() if header.is_marked for f in self.fields(at)]
        places: list[Place] = [*self.roots, *fields]
        for place in places:
            if isinstance(pointer := self.read(place), Pointer):
                header = self.header(pointer.address)
                assert header.forward is not None
                self.write(place, replace(pointer, address=header.forward))
                self.report(Redirected(place, header.number, pointer.address, header.forward))

    def slide(self) -> None:
        """Lowest first, so that no object lands on one that has yet to move."""
        self.report(Phase("slide"))
        for address, header in self.objects():
            fields = self.cells[address + 1 : address + header.size]
            self.wipe(address, header.size)
            if (to := header.forward) is not None:
                cleared = replace(header, is_marked=False, forward=None)
                self.cells[to : to + header.size] = [cleared, *fields]
                self.report(Moved(header.number, address, to))
