"""What the Pascal interpreter tells a listener.

Records and cells go on changing after an event, so a listener copies what it wants at once.
"""

from dataclasses import dataclass
from typing import Literal

from glasscc.models.pascal.records import Activation, Cell, Thunk
from glasscc.models.pascal.symbols import Value
from glasscc.source import Span


@dataclass(frozen=True)
class Allocated:
    """In a static environment, each routine gets its record before the program starts."""

    activation: Activation


@dataclass(frozen=True)
class Called:
    """The record is filled in, and the body is about to run. The program is called first."""

    activation: Activation
    span: Span  # the call; for the program, its name
    overwritten: Span | None = None  # a return address still needed, lost from a static record


@dataclass(frozen=True)
class Reached:
    """A simple statement is about to run, or a condition to be tested."""

    activation: Activation
    span: Span


@dataclass(frozen=True)
class Followed:
    """A use of a variable or parameter that is in another record, `hops` links away."""

    name: str
    span: Span
    start: Activation
    found: Activation
    hops: int
    link: Literal["access", "control"]


@dataclass(frozen=True)
class Forced:
    """A parameter passed by name is used, so its argument is about to be worked out again."""

    name: str
    span: Span  # the use
    thunk: Thunk


@dataclass(frozen=True)
class Stored:
    """An assignment, a `read` or a `for` loop has changed a cell."""

    cell: Cell
    span: Span


@dataclass(frozen=True)
class Wrote:
    text: str


@dataclass(frozen=True)
class CopiedBack:
    """Value-result has copied a parameter to its argument. This comes before `Returned`."""

    activation: Activation
    parameter: Cell
    target: Cell


@dataclass(frozen=True)
class Returned:
    """The body has ended, and the record is about to be popped. The program returns last."""

    activation: Activation
    span: Span  # the body's `end`
    result: Value | None


@dataclass(frozen=True)
class ReturnedAstray:
    """In place of `Returned`: a static record's return address is no longer this call's.

    The program can now never end, so a `RunError` follows.
    """

    activation: Activation
    span: Span  # the body's `end`
    expected: Span  # the call that is waiting
    actual: Span  # the call that the record names


Event = (
    Allocated
    | Called
    | Reached
    | Followed
    | Forced
    | Stored
    | Wrote
    | CopiedBack
    | Returned
    | ReturnedAstray
)
