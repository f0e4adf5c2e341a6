"""P-code as data: what the generator and the reader make, and what the machine runs."""

from dataclasses import dataclass, field

from glasscc.arithmetic import Number, Scalar
from glasscc.backends.pcode.instructions import TYPE_NAMES
from glasscc.source import Span

OPEN_LENGTH = 4096  # elements, in an array that nobody declared


@dataclass(frozen=True)
class Instruction:
    op: str
    operand: Number | str | None = None
    scalar: Scalar | None = None  # the type that is written after it
    span: Span = field(kw_only=True, compare=False, repr=False)

    def __str__(self) -> str:
        words = [self.op, self.operand, self.scalar and TYPE_NAMES[self.scalar]]
        return " ".join(str(word) for word in words if word is not None)


@dataclass(frozen=True)
class Address:
    variable: str
    offset: int = 0


@dataclass(frozen=True)
class Datum:
    """Part of a global's first value."""

    offset: int
    value: Number | bytes | Address
    scalar: Scalar = Scalar.I32


@dataclass(frozen=True)
class Variable:
    name: str
    scalar: Scalar | None = Scalar.I32  # of each element; None for so many bytes, as in a struct
    length: int | None = None  # None for a single value
    data: tuple[Datum, ...] = ()
    is_declared: bool = True
    span: Span = field(kw_only=True, compare=False, repr=False)

    @property
    def size(self) -> int:
        return (self.scalar.size if self.scalar else 1) * (
            1 if self.length is None else self.length
        )


@dataclass(frozen=True)
class Procedure:
    name: str  # "" for the instructions that are in no procedure
    parameters: tuple[Variable, ...]
    locals: tuple[Variable, ...]
    body: tuple[Instruction, ...]  # it starts with `ent`, if it has a name
    span: Span = field(kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Code:
    globals: tuple[Variable, ...]
    procedures: tuple[Procedure, ...]

    @property
    def instructions(self) -> list[Instruction]:
        return [instruction for procedure in self.procedures for instruction in procedure.body]

    @property
    def start(self) -> Procedure | None:
        """The instructions that are in no procedure or, if there are none, `main`."""
        by_name = {procedure.name: procedure for procedure in self.procedures}
        return by_name.get("") or by_name.get("main")
