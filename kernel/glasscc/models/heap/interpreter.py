"""Carrying out a script on a managed heap, and stopping at its first mistake."""

from collections.abc import Sequence
from typing import NoReturn, assert_never

from glasscc import limits
from glasscc.diagnostics import Diagnostic, Note, RunError
from glasscc.models.heap.cells import Place, Pointer, Snapshot, Value
from glasscc.models.heap.copying import Copying
from glasscc.models.heap.events import Began, Failed, Idle, Stranded
from glasscc.models.heap.free_list import FreeList
from glasscc.models.heap.memory import Memory
from glasscc.models.heap.script import Assign, Collect, Free, New, Path, Statement
from glasscc.models.heap.words import counted, named
from glasscc.source import Span
from glasscc.wording import series


class HeapError(RunError):
    heap: Snapshot  # as the mistake found it


class Interpreter:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.freed: dict[int, Span] = {}  # where the script freed each object

    def run(self, statements: Sequence[Statement]) -> Snapshot:
        self.memory.report(Began())
        known: set[int] = set()
        for statement in statements:
            self.memory.statement = statement.span
            if self.memory.steps > limits.HEAP_STEPS:
                self.fail(f"a script is limited to {limits.HEAP_STEPS:,} steps", statement.span)
            self.execute(statement)
            if lost := [n for n in self.memory.snapshot().garbage if n not in known]:
                known.update(lost)
                self.memory.report(Stranded(tuple(lost)))
        return self.memory.snapshot()

    def execute(self, statement: Statement) -> None:
        match statement:
            case Assign(target, source):
                self.place(target)  # a mistake on the left is found before anything is allocated
                value = self.evaluate(source)
                self.memory.assign(self.place(target), value)  # a collection may have moved it
            case Free(target, span):
                self.free(target, span)
            case Collect():
                self.memory.collect()
            case _:
                assert_never(statement)

    def evaluate(self, source: New | Path | int | None) -> Value:
        match source:
            case New(fields, span):
                address = self.memory.new(1 + fields)
                if address is None:
                    self.out_of_memory(1 + fields, span)
                return Pointer(address, tag=self.memory.made)
            case Path():
                return self.memory.read(self.place(source))
            case _:
                return source

    def place(self, path: Path) -> Place:
        place: Place = path.variable.text
        holder = path.variable
        for index, span in path.steps:
            value = self.memory.read(place)
            if not isinstance(value, Pointer):
                what = "null" if value is None else f"the number {value}"
                self.fail(f"`{holder.text}` is {what}, so there is no `{span.text}`", span)
            if value.tag in self.freed:
                message = f"use after free: `{holder.text}` points to #{value.tag}, which was freed"
                self.fail(message, span, Note(self.freed[value.tag], "freed here"))
            fields = self.memory.fields(value.address)
            if index >= len(fields):
                has = f"`{holder.text}` points to #{value.tag}, which has"
                message = f"there is no `{span.text}`: {has} {counted(len(fields), 'field')}"
                self.fail(message, span, advice="fields are numbered from 0")
            place, holder = fields[index], span
        return place

    def free(self, target: Path, span: Span) -> None:
        if type(self.memory) is not FreeList:
            advice = f"write `{target.span.text} = null`, or use `--manager free-list`"
            self.fail("there is no `free` where memory is reclaimed for you", span, advice=advice)
        value, name = self.memory.read(self.place(target)), target.span.text
        if value is None:
            self.memory.report(Idle("free"))
        elif isinstance(value, int):
            self.fail(f"`{name}` is the number {value}, and only an object can be freed", span)
        elif value.tag in self.freed:
            message = f"double free: `{name}` points to #{value.tag}, which was freed already"
            self.fail(message, span, Note(self.freed[value.tag], "first freed here"))
        else:
            self.freed[value.tag] = span
            self.memory.release(value.address)

    def out_of_memory(self, size: int, span: Span) -> NoReturn:
        heap = self.memory.snapshot()
        free = sum(heap.holes)
        why = f"{'only ' * bool(free)}{free or 'none'} {'is' if free < 2 else 'are'} free"
        advice = f"`--size` makes the heap larger, up to {limits.HEAP_CELLS} cells"
        if free >= size:
            why = f"the {free} that are free lie in separate blocks of {series(heap.holes)}"
            advice = "this is fragmentation; only moving objects, as `mark-compact` does, cures it"
        elif heap.garbage:
            why += f"; {counted(heap.room_of(heap.garbage))} leaked, in {named(heap.garbage)}"
        elif isinstance(self.memory, Copying):
            why += f" in the half that is in use; the other {len(heap.space)} are kept for copying"
        needs = f"`{span.text}` needs {counted(size)} with its header"
        self.fail(f"out of memory: {needs}, and {why}", span, advice=advice)

    def fail(self, message: str, span: Span, *notes: Note, advice: str = "") -> NoReturn:
        self.memory.report(Failed(message))
        error = HeapError(Diagnostic(message, span, notes=notes, help=advice))
        error.heap = self.memory.snapshot()
        raise error
