"""What is known beside the machine's memory: which objects there are, and which way pointers lead.

An address cannot tell one past the end of `a` from the start of its neighbour. So each pointer
carries a tag, the `Region` that it was made from, and is held to that region wherever it goes.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from glasscc.backends.frames import FrameLayout
from glasscc.frontend.types import Type
from glasscc.ir import code as ir
from glasscc.source import Span


@dataclass(eq=False, slots=True)
class Region:
    """One object, for one lifetime. A block that `malloc` hands out again is a new region."""

    kind: Literal["local", "global", "literal", "heap", "wild", "null", "library"]
    start: int = 0
    size: int = 0
    name: str = ""  # as the student wrote it
    span: Span | None = None  # where it was declared or allocated
    type: Type | None = None  # of a variable
    owner: str = ""  # the function whose frame holds it
    freed_at: Span | None = None  # only for the message: `Shadow.live` says whether it is freed


LIBRARY = Region("library")  # the library's own memory, which is not checked
NULL = Region("null")  # what a field or an element of a null pointer lies in
Tag = Region | None  # None where a pointer has been through an integer, and so is not checked


@dataclass(slots=True)
class Activation:
    """One call in progress."""

    function: ir.Function
    frame: FrameLayout
    frame_pointer: int
    call: ir.Call | None  # None for the first, and for the allocator's own calls
    result_home: str | int = ""  # where the caller keeps the tag of the result
    arguments: tuple[int, ...] = ()  # kept only for the allocator
    tags: dict[str | int, Tag] = field(default_factory=dict)  # by a temporary's register or offset
    regions: dict[int, Region] = field(default_factory=dict)  # by offset; made when first needed
    keeper: object = None  # the `Shadow.era` in which it may be changed

    def copy_for(self, era: object) -> Activation:
        return replace(self, tags=dict(self.tags), regions=dict(self.regions), keeper=era)

    @property
    def name(self) -> str:
        """For a sentence. A cell's bare statements are a function with no name."""
        text = self.function.span.text
        return f"`{text}`" if text.isidentifier() else "its cell"

    @property
    def is_library(self) -> bool:
        return self.function.span.source.is_library


@dataclass
class Shadow:
    stack: list[Activation] = field(default_factory=list)
    # Each local and block that still exists, with a byte for each of its own: 1 once assigned.
    live: dict[Region, bytearray] = field(default_factory=dict)
    blocks: dict[int, Region] = field(default_factory=dict)  # the live ones, by address
    # Blocks that optimised code has freed, by address, as its pointers have no tags to tell by.
    freed: dict[int, Region] = field(default_factory=dict)
    globals: dict[tuple[int, int], Region] = field(default_factory=dict)  # by address and size
    # The pointers in memory, by where they are. A tag counts only while its value is still there.
    words: dict[int, tuple[int, Region]] = field(default_factory=dict)
    passing: tuple[ir.Call, str | int, list[Tag]] | None = None  # from a call to its prologue
    has_missed_stores: bool = False  # after one through an untagged pointer, marks prove nothing
    era: object = None  # changes with each copy

    def copy(self) -> Shadow:
        """Only the newest call can change, so the two share the rest until those resume."""
        self.era, era = object(), object()
        if self.stack:
            self.stack[-1].keeper = self.era
        return replace(
            self,
            era=era,
            stack=self.stack[:-1] + [top.copy_for(era) for top in self.stack[-1:]],
            live={region: marks.copy() for region, marks in self.live.items()},
            blocks=dict(self.blocks),
            freed=dict(self.freed),
            globals=dict(self.globals),
            words=dict(self.words),
        )

    def weight(self) -> int:
        return len(self.stack) // 50 + len(self.live) + (len(self.words) + len(self.freed)) // 8

    def restore(self, earlier: Shadow) -> None:
        """Become a copy of `earlier`. The tables change in place, since hooks hold on to them."""
        twin = earlier.copy()
        self.stack[:] = twin.stack
        for name, value in vars(twin).items():
            if isinstance(value, dict):
                vars(self)[name].clear()
                vars(self)[name].update(value)
            elif name != "stack":
                vars(self)[name] = value

    def local(self, activation: Activation, variable: ir.Var) -> Region:
        offset = activation.frame.variables[variable]
        region = activation.regions.get(offset)
        if region is None or region not in self.live:  # a picture may have made it in a copy
            start, size = activation.frame_pointer + offset, variable.size
            name, owner = written_name(variable), activation.name
            region = Region("local", start, size, name, variable.span, variable.declared, owner)
            activation.regions[offset] = region
            self.live[region] = bytearray(b"\1" * size if variable.role == "parameter" else size)
        return region

    def static(self, variable: ir.Var, address: int, is_literal: bool) -> Region:
        if (region := self.globals.get((address, variable.size))) is None:
            kind: Literal["literal", "global"] = "literal" if is_literal else "global"
            name = written_name(variable)
            region = Region(kind, address, variable.size, name, variable.span, variable.declared)
            self.globals[address, variable.size] = region
        return region

    def leave(self) -> Activation:
        for region in self.stack[-1].regions.values():
            self.live.pop(region, None)
        finished = self.stack.pop()
        if self.stack and self.stack[-1].keeper is not self.era:
            self.stack[-1] = self.stack[-1].copy_for(self.era)
        return finished

    def trust_marks(self) -> None:
        """A new run's locals are beyond the reach of the stores that earlier runs missed."""
        if self.has_missed_stores:
            self.live.update({region: bytearray(b"\1" * region.size) for region in self.live})
            self.has_missed_stores = False

    def is_assigned(self, region: Region, address: int, size: int = 1) -> bool:
        """False only if it is certain that none of these bytes has been given a value."""
        marks, offset = self.live.get(region), address - region.start
        return marks is None or self.has_missed_stores or any(marks[offset : offset + size])


def written_name(variable: ir.Var) -> str:
    """`i` for the IR's `i_2`; a string literal in its quotes; "" for the compiler's own."""
    return variable.span.text if variable.span else ""
