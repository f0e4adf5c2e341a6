"""A running program's memory as plain records, whichever language or machine it came from.

A key names one thing for as long as it lives, and is unique within a moment: it is how a pointer
says what it leads to. Reuse a Record that has not changed from one moment to the next, and it is
laid out only once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from glasscc.source import Span

UNASSIGNED = "?"
OPTIMISED_OUT = "optimised out"

Role = Literal[
    "argument",
    "return address",
    "control link",
    "access link",
    "saved register",
    "local",
    "temporary",
    "result",
    "data",  # a global, an element, a field, or a word whose purpose is not known
]


@dataclass(frozen=True)
class Slot:
    """A variable or a word of bookkeeping, or an element or field of one."""

    key: str
    name: str  # `n`, `[2]`, `.next`, `$s0`; empty where the role says it all
    value: str = ""  # as the language spells it; UNASSIGNED; empty if it has parts
    role: Role = "data"
    address: int | None = None
    offset: int | None = None  # from the record's `base` register
    type: str = ""
    note: str = ""  # a few quiet words: the line that a return address leads to, a float's bits
    parts: tuple["Slot", ...] = ()  # elements or fields, first to last
    target: str = ""  # the key of the slot or record that this pointer or link leads to
    is_dangling: bool = False  # it leads to something freed, or to a call that has returned

    def walk(self) -> Iterator["Slot"]:
        """This slot and everything inside it."""
        yield self
        for part in self.parts:
            yield from part.walk()


@dataclass(frozen=True)
class Mark:
    """A register that points into a record: at the slot with this address, or just below all."""

    register: str  # `$sp`, `$fp`
    address: int


@dataclass(frozen=True)
class Record:
    """An activation record, the globals, a heap block, or a run of calls folded into one line."""

    key: str
    kind: Literal["frame", "globals", "heap", "folded"]
    title: str  # `fact(3)`, `globals`, `struct node`, `96 more calls of fact`
    slots: tuple[Slot, ...] = ()  # top to bottom as drawn: in a frame, the highest address first
    note: str = ""  # beside the title: `8 bytes, from line 12`
    marks: tuple[Mark, ...] = ()
    base: str = "$fp"  # the register that offsets count from

    def walk(self) -> Iterator[Slot]:
        for slot in self.slots:
            yield from slot.walk()


@dataclass(frozen=True)
class Moment:
    """One step. Values that differ from the last step's are lit without being listed in `lit`."""

    sentence: str  # what has just happened, or is about to; `backquotes` mark code
    records: tuple[Record, ...]  # frames from the oldest to the newest; heap blocks likewise
    span: Span | None = None  # the source in hand; its first line is the current line
    output: str = ""  # everything printed so far
    lit: tuple[str, ...] = ()  # keys of the slots that the step is about
    near: tuple[str, ...] = ()  # keys of those it went through, such as the links it followed


@dataclass(frozen=True)
class Recording:
    moments: tuple[Moment, ...]
    opening: int = 0  # the index of the moment to open on
    notes: tuple[str, ...] = ()  # what was left out, and why
