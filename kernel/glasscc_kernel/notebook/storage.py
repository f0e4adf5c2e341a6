"""The notebook's memory. Data stays where it is, while code is linked afresh for each run."""

from dataclasses import dataclass, field

from glasscc.frontend.types import Type, round_up
from glasscc.ir import code as ir
from glasscc.ir.data import write_initial
from glasscc.machine.memory import Memory
from glasscc.runtime.shadow import Shadow
from glasscc_kernel.notebook.memos import difference

ALIGNMENT = 8


@dataclass
class Storage:
    memory: Memory = field(default_factory=Memory)
    shadow: Shadow = field(default_factory=Shadow)
    # Variables by their labels, and string literals by their text.
    places: dict[str | tuple[ir.Datum, ...], tuple[int, Type]] = field(default_factory=dict)

    def copy(self) -> "Storage":
        """The shadow is shared, as a run makes its own copy of that."""
        return Storage(self.memory.copy(), self.shadow, dict(self.places))

    def forget_tags(self) -> None:
        """Optimised code stores without telling the shadow, so what that holds may be stale."""
        self.shadow = self.shadow.copy()
        self.shadow.words.clear()
        for marks in self.shadow.live.values():
            marks[:] = b"\1" * len(marks)

    def place(self, globals_: tuple[ir.Global, ...], afresh: set[str]) -> dict[str, int]:
        """Give each global an address. New ones, and those in `afresh`, get their first values."""
        addresses, to_fill = {}, []
        for data in globals_:
            variable = data.variable
            assert variable.declared is not None
            key = data.data if data.is_literal else variable.name
            address, was = self.places.get(key, (0, None))
            if was is None or difference(was, variable.declared):
                address = round_up(self.memory.sbrk(variable.size + ALIGNMENT - 4), ALIGNMENT)
                to_fill.append(data)
            elif variable.name in afresh or data.is_literal:
                self.memory.write(address, bytes(variable.size))
                to_fill.append(data)
            addresses[variable.name] = address
            self.places[key] = address, variable.declared
        for data in to_fill:
            write_initial(self.memory, data, addresses)
        return addresses
