"""A linked program at its starting line. It can be started any number of times, always alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from glasscc.backends import mips
from glasscc.ir import code as ir
from glasscc.ir.references import joined
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.memory import Memory
from glasscc.machine.result import Result
from glasscc.runtime.shadow import Shadow
from glasscc.runtime.watcher import Watcher
from glasscc.source import Source


@dataclass(frozen=True, eq=False)
class Launch:
    own: ir.Module
    library: ir.Module
    entry: str = "main"
    # A notebook starts from what its earlier cells left.
    memory: Memory = field(default_factory=Memory)
    shadow: Shadow = field(default_factory=Shadow)
    placed: Mapping[str, int] = field(default_factory=dict)

    def machine(self, console: Console) -> Machine:
        """With nothing watching it."""
        memory = self.memory.copy()
        image = mips.load(self.own, self.library, memory, self.placed, self.entry)
        return Machine(image, memory, console)

    def watched(
        self, console: Console, checked: bool = True, tracks_every_local: bool = False
    ) -> Watcher:
        return Watcher(
            self.machine(console),
            joined(self.own, self.library),
            self.shadow.copy(),
            is_strict=checked,
            tracks_every_local=tracks_every_local,
        )

    def run(self, console: Console, checked: bool, limit: int | None) -> Result:
        """On a machine that ends with the run."""
        watcher = self.watched(console) if checked else None
        machine = watcher.machine if watcher else self.machine(console)
        machine.is_disposable = True
        result = (watcher or machine).run(limit)
        machine.steps.clear()  # frees them now: they refer to the machine, and would make a cycle
        return result


@dataclass(frozen=True)
class Rerun:
    """A run with its input and its settings: all that a picture of it needs, to make it again."""

    source: Source
    launch: Launch | None  # None for a cell that only defines things
    stdin: str = ""
    checked: bool = True
    limit: int | None = None
    unoptimised: tuple[ir.Module, ...] = ()  # the code, in the parts that are optimised separately
    dialect: str = "c"
