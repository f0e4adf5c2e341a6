"""Lines of three-address text as they were written, before any name has a meaning."""

from dataclasses import dataclass, field

from glasscc.arithmetic import Scalar
from glasscc.ir.code import Const
from glasscc.source import Span


@dataclass(frozen=True)
class Name:
    text: str
    span: Span
    scalar: Scalar | None = None  # where it is stated: `x:double`


@dataclass(frozen=True)
class AddressOf:
    name: Name


@dataclass(frozen=True)
class Through:
    """`*pointer`"""

    pointer: Name | Const | AddressOf


@dataclass(frozen=True)
class Indexed:
    """`base[index]` or `base[index op right]`, in bytes."""

    base: Name
    index: "Value"
    op: str = ""
    right: "Value | None" = None


MEMORY = ("M", "mem", "Mem", "MEM")  # unless it is declared, `M[p]` is the word at address `p`

Value = Name | Const | AddressOf | Through | Indexed
Place = Name | Through | Indexed


@dataclass(frozen=True, eq=False)
class _Statement:
    span: Span = field(kw_only=True, repr=False)
    is_book: bool = field(default=False, kw_only=True)  # not in the C-- course's notation


@dataclass(frozen=True, eq=False)
class Function(_Statement):
    name: Name


@dataclass(frozen=True)
class Initial:
    """Part of a global's first value. Without an offset, it follows the part before."""

    offset: int | None
    value: Const | AddressOf | bytes
    addend: int
    span: Span


@dataclass(frozen=True, eq=False)
class Global(_Statement):
    name: Name
    size: int | None
    initials: tuple[Initial, ...]
    is_literal: bool


@dataclass(frozen=True, eq=False)
class Param(_Statement):
    name: Name


@dataclass(frozen=True, eq=False)
class Dec(_Statement):
    name: Name
    size: int | None


@dataclass(frozen=True, eq=False)
class Label(_Statement):
    name: Name


@dataclass(frozen=True, eq=False)
class Goto(_Statement):
    target: Name


@dataclass(frozen=True, eq=False)
class If(_Statement):
    op: str  # with its `u`, if it is unsigned
    left: Value
    right: Value
    target: Name


@dataclass(frozen=True, eq=False)
class Copy(_Statement):
    place: Place
    casts: tuple[Scalar, ...]  # innermost first
    value: Value


@dataclass(frozen=True, eq=False)
class Unary(_Statement):
    place: Place
    op: str
    value: Value


@dataclass(frozen=True, eq=False)
class Binary(_Statement):
    place: Place
    op: str
    left: Value
    right: Value


@dataclass(frozen=True, eq=False)
class Allocate(_Statement):
    place: Place
    length: Value
    size: int
    below: Value | None


@dataclass(frozen=True, eq=False)
class Call(_Statement):
    place: Place | None
    function: Name
    count: int | None = None  # the `n` of `call p, n`
    is_in_order: bool = False  # the first argument came first


@dataclass(frozen=True, eq=False)
class Read(_Statement):
    place: Place


@dataclass(frozen=True, eq=False)
class Write(_Statement):
    value: Value


@dataclass(frozen=True, eq=False)
class Arg(_Statement):
    value: Value
    is_param: bool = False  # the books' `param`, not the course's `ARG`


@dataclass(frozen=True, eq=False)
class Return(_Statement):
    value: Value | None


Assignment = Copy | Unary | Binary | Allocate | Call | Read
Executable = Assignment | Param | Dec | Label | Goto | If | Write | Arg | Return
Statement = Function | Global | Executable
Heading = Function | Global | Param | Dec | Label  # these are not counted in numbering


def values_of(statement: Executable) -> list[Value]:
    """All that it reads, including the pointer that it assigns through."""
    parts = (getattr(statement, name, None) for name in ("value", "left", "right", "length"))
    values = [part for part in parts if part]
    if isinstance(statement, Allocate) and statement.below:
        values.append(statement.below)
    if isinstance(statement, Assignment) and isinstance(statement.place, Through | Indexed):
        values.append(statement.place)
    indexed = [value for value in values if isinstance(value, Indexed)]
    values += [part for value in indexed for part in (value.index, value.right) if part]
    return [value.pointer if isinstance(value, Through) else value for value in values]
