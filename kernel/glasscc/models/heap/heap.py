"""The way in: a script, and the manager and the size of the heap that it runs on."""

from typing import NoReturn

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.models.heap.cells import Snapshot
from glasscc.models.heap.copying import Copying
from glasscc.models.heap.free_list import FreeList
from glasscc.models.heap.interpreter import Interpreter
from glasscc.models.heap.mark_compact import MarkCompact
from glasscc.models.heap.mark_sweep import MarkSweep
from glasscc.models.heap.memory import Memory
from glasscc.models.heap.refcount import RefCount
from glasscc.models.heap.script import Free, read_script
from glasscc.source import Source, Span
from glasscc.tracing import Emit, ignore

MANAGERS: dict[str, type[Memory]] = {
    "free-list": FreeList,
    "mark-sweep": MarkSweep,
    "mark-compact": MarkCompact,
    "copying": Copying,
    "refcount": RefCount,
}
USUAL_SIZE = 20


class Heap:
    """With no manager named, a script that says `free` gets the free list, and others mark-sweep.

    >>> Heap("a = new 1; a.0 = a; a = null", manager="refcount").run().garbage
    [1]
    """

    def __init__(
        self, text: str | Source, manager: str | None = None, size: int | None = None
    ) -> None:
        self.source = Source.read(text)
        self.statements = read_script(self.source)
        frees = any(isinstance(statement, Free) for statement in self.statements)
        self.manager = manager or ("free-list" if frees else "mark-sweep")
        self.size = USUAL_SIZE if size is None else size
        if self.manager not in MANAGERS:
            advice = "choose from " + ", ".join(f"`{name}`" for name in MANAGERS)
            _refuse(self.manager, f"there is no manager `{manager}`", advice)
        if not 2 <= self.size <= limits.HEAP_CELLS:
            _refuse(f"--size {size}", f"a heap has from 2 to {limits.HEAP_CELLS} cells")
        if self.manager == "copying" and self.size % 2:
            message = "a copying collector needs two equal halves, so an even number of cells"
            _refuse(f"--size {size}", message, f"use `--size {self.size + 1}`")

    def run(self, emit: Emit = ignore) -> Snapshot:
        """The heap as the script leaves it, or a RunError. `emit` hears each `events.Moment`."""
        return Interpreter(MANAGERS[self.manager](self.size, emit)).run(self.statements)


def _refuse(asked: str, message: str, advice: str = "") -> NoReturn:
    span = Span(Source(asked, "asked for"), 0, len(asked))
    raise CompileError(Diagnostic(message, span, help=advice))
