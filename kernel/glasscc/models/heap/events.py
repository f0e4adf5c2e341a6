"""What the script and the managers report. Each is told just after it has happened."""

from dataclasses import dataclass
from typing import Literal

from glasscc.models.heap.cells import Place, Snapshot, Value
from glasscc.source import Span


@dataclass(frozen=True)
class Began:
    pass


@dataclass(frozen=True)
class Stored:
    place: Place
    value: Value
    old: Value


@dataclass(frozen=True)
class Allocated:
    number: int
    address: int
    size: int
    hole: int | None = None  # the size of the free block that it was cut from


@dataclass(frozen=True)
class PassedOver:
    address: int
    size: int
    wanted: int


@dataclass(frozen=True)
class Released:
    number: int
    address: int
    size: int


@dataclass(frozen=True)
class Coalesced:
    address: int
    sizes: tuple[int, int]


@dataclass(frozen=True)
class NoRoom:
    wanted: int


@dataclass(frozen=True)
class Idle:
    statement: Literal["collect", "free"]  # with no collector; of null


@dataclass(frozen=True)
class Phase:
    name: Literal["mark", "sweep", "plan", "update", "slide", "flip"]


@dataclass(frozen=True)
class Marked:
    number: int
    via: Place
    is_news: bool


@dataclass(frozen=True)
class Spared:
    number: int


@dataclass(frozen=True)
class Planned:
    number: int
    to: int | None  # None for garbage


@dataclass(frozen=True)
class Redirected:
    place: Place
    number: int
    old: int
    new: int


@dataclass(frozen=True)
class Moved:
    number: int
    old: int
    new: int


@dataclass(frozen=True)
class Copied:
    number: int
    old: int
    new: int
    via: Place


@dataclass(frozen=True)
class Scanned:
    number: int


@dataclass(frozen=True)
class Collected:
    numbers: tuple[int, ...]  # of the objects reclaimed
    cells: int


@dataclass(frozen=True)
class Counted:
    number: int
    change: Literal[1, -1]
    via: Place


@dataclass(frozen=True)
class Stranded:
    """A statement has left these objects unreachable, and still in the heap."""

    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Failed:
    message: str


Event = (
    Began
    | Stored
    | Allocated
    | PassedOver
    | Released
    | Coalesced
    | NoRoom
    | Idle
    | Phase
    | Marked
    | Spared
    | Planned
    | Redirected
    | Moved
    | Copied
    | Scanned
    | Collected
    | Counted
    | Stranded
    | Failed
)


@dataclass(frozen=True)
class Moment:
    """What a listener hears: an event, the statement behind it, and the heap that it left."""

    event: Event
    statement: Span | None
    heap: Snapshot
