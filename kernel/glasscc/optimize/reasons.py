"""The facts that justify a change. A picture puts them into words."""

from dataclasses import dataclass

from glasscc.ir.code import Const, Instruction, Operand, Var


@dataclass(frozen=True)
class LivesInMemory:
    """Pointers or calls can reach these: each use becomes a load, each assignment a store."""

    variables: tuple[Var, ...]


@dataclass(frozen=True)
class SmallFunction:
    name: str
    size: int  # in instructions


@dataclass(frozen=True)
class Folded:
    """Every operand is a constant."""

    value: Const


@dataclass(frozen=True)
class Identity:
    law: str  # such as "x * 1 = x"


@dataclass(frozen=True)
class KnownOutcome:
    """A conditional jump always goes the same way."""

    is_taken: bool


@dataclass(frozen=True)
class SameValue:
    """In this block, `holder` already has the value: `earlier` computed or stored it."""

    holder: Operand
    earlier: Instruction


@dataclass(frozen=True)
class AvailableExpression:
    """Every path has just computed the expression, at one of `earlier`, and left it in `holder`."""

    holder: Var
    earlier: tuple[Instruction, ...]


@dataclass(frozen=True)
class KnownConstants:
    values: tuple[tuple[Var, Const], ...]


@dataclass(frozen=True)
class AvailableCopies:
    pairs: tuple[tuple[Var, Operand], ...]  # each variable, and what it is a copy of


@dataclass(frozen=True)
class OnlyCopied:
    """`middle` is dead after being copied to `dest`, so its value can go straight there."""

    middle: Var
    dest: Var


@dataclass(frozen=True)
class Dead:
    variable: Var
    is_read: bool  # by assignments that are dead themselves, as in a useless `i := i + 1`


@dataclass(frozen=True)
class Unreachable:
    pass


@dataclass(frozen=True)
class UnusedLabel:
    name: str


@dataclass(frozen=True)
class JumpToJump:
    """Control that arrives at `via` from here goes straight on to `target`."""

    via: str
    target: str


@dataclass(frozen=True)
class JumpToNext:
    target: str


@dataclass(frozen=True)
class JumpOverJump:
    """A test that only skips a jump can be turned round to make that jump itself."""

    target: str


@dataclass(frozen=True)
class TestAtTop:
    """A copy of the test at the bottom of the loop saves a jump on each trip."""

    header: str


@dataclass(frozen=True)
class NeedsPreheader:
    """Jumps from outside the loop now land above its header, on code that runs once."""

    header: str


@dataclass(frozen=True)
class Invariant:
    """Its operands do not change in the loop, and no other value of `variable` is read there."""

    variable: Var
    header: str
    can_fault: bool  # and so it may move only because the loop is sure to run it at once


@dataclass(frozen=True)
class Induction:
    """`variable` moves by `step` whenever `counter` moves, so `follower` can keep its value."""

    variable: Var
    counter: Var
    follower: Var
    step: Operand


@dataclass(frozen=True)
class CountsExactly:
    """`counter` starts short of `limit` and cannot step over it, so `!=` is test enough."""

    counter: Var
    limit: Operand


@dataclass(frozen=True)
class OnlyCounts:
    """`counter` serves only to end the loop, which `follower` reaching `limit` can do."""

    counter: Var
    follower: Var
    limit: Operand


Reason = (
    LivesInMemory | SmallFunction | Folded | Identity | KnownOutcome | SameValue
    | AvailableExpression | KnownConstants | AvailableCopies | OnlyCopied | Dead | Unreachable
    | UnusedLabel | JumpToJump | JumpToNext | JumpOverJump | TestAtTop | NeedsPreheader | Invariant
    | Induction | CountsExactly | OnlyCounts
)  # fmt: skip
