"""Three-address code. It is typed and not SSA, and every instruction has its source span."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from glasscc.arithmetic import Number, Scalar
from glasscc.frontend.types import ILP32, Field, Layout, Type
from glasscc.source import Span

# Operands

Role = Literal["temporary", "local", "parameter", "global"]


@dataclass(frozen=True)
class Var:
    """A variable or a temporary. Within a function, no two have the same name."""

    name: str
    scalar: Scalar | None = field(compare=False)  # None for an array or a struct
    role: Role = "temporary"
    size: int = field(default=0, compare=False)  # in bytes; 0 for a temporary
    alignment: int = field(default=4, compare=False)
    declared: Type | None = field(default=None, compare=False, repr=False)
    span: Span | None = field(default=None, compare=False, repr=False)  # its name in the source

    def __hash__(self) -> int:
        return hash(self.name)


@dataclass(frozen=True, eq=False)
class Const:
    value: Number
    scalar: Scalar = Scalar.I32

    def __eq__(self, other: object) -> bool:
        """By spelling, since 0.0 and -0.0 are different constants."""
        if not isinstance(other, Const) or self.scalar is not other.scalar:
            return False
        return repr(float(self.value)) == repr(float(other.value))

    def __hash__(self) -> int:
        return hash(self.value) if self.value == self.value else 0


@dataclass(frozen=True)
class Address:
    """`&variable`: the only way to reach an array or a struct. Never a temporary's."""

    variable: Var
    scalar: Scalar = field(default=Scalar.POINTER, init=False)


Operand = Var | Const | Address
Reads = tuple[tuple[Operand, ...], tuple[Var, ...]]  # operands, and the variables among them


def scalar_of(operand: Operand) -> Scalar:
    assert operand.scalar is not None, "an array or a struct is reached through its address"
    return operand.scalar


# Instructions. Types narrower than 32 bits are only copied, converted, loaded, stored and passed.


@dataclass(frozen=True, eq=False)
class _Instruction:
    span: Span = field(kw_only=True, repr=False)
    memo: ClassVar[Reads | None] = None  # each instruction's own, once `operands.py` has set it


@dataclass(frozen=True, eq=False)
class Copy(_Instruction):
    dest: Var
    source: Operand


@dataclass(frozen=True, eq=False)
class Convert(_Instruction):
    """From the scalar type of `source` to that of `dest`, as `arithmetic.convert` does."""

    dest: Var
    source: Operand


@dataclass(frozen=True, eq=False)
class Unary(_Instruction):
    dest: Var
    op: str  # - ~
    operand: Operand


@dataclass(frozen=True, eq=False)
class Binary(_Instruction):
    """`arithmetic.binary`, at the type of `left`. Of two pointers: a comparison, or `-`."""

    dest: Var
    op: str  # + - * / % & | ^ << >> and the comparisons, which give an I32
    left: Operand
    right: Operand


@dataclass(frozen=True)
class Element:
    """What an Offset steps over. It knows the length where an array is subscripted directly."""

    type: Type
    length: int | None = None


@dataclass(frozen=True)
class Member:
    struct: Type
    field: Field


@dataclass(frozen=True, eq=False)
class Offset(_Instruction):
    """`dest := base + distance`: a pointer moved by a signed number of bytes."""

    dest: Var
    base: Operand
    distance: Operand
    part: Element | Member | None = None


@dataclass(frozen=True, eq=False)
class Load(_Instruction):
    """`dest := *address` or, in a textbook's notation, `dest := address[index]`, in bytes.

    Lowering makes no index. Just before a back end, a constant one is an addressing mode.
    """

    dest: Var
    address: Operand
    is_part_of_block: bool = False  # a word of a struct that is being copied, whatever it holds
    index: Operand | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Store(_Instruction):
    address: Operand
    value: Operand
    index: Operand | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Allocate(_Instruction):
    """Point `dest` at room in the stack for `length` elements, just below `below` or the frame.

    What lay lower than that is given up, so an array that a loop declares does not pile up.
    """

    dest: Var
    length: Operand
    element: Type
    below: Operand | None


@dataclass(frozen=True, eq=False)
class Label(_Instruction):
    name: str  # unique within its function


@dataclass(frozen=True, eq=False)
class Jump(_Instruction):
    target: str


@dataclass(frozen=True, eq=False)
class Branch(_Instruction):
    """`IF left op right GOTO target`; otherwise on to the next instruction."""

    op: str
    left: Operand
    right: Operand
    target: str


@dataclass(frozen=True, eq=False)
class Call(_Instruction):
    """Arguments are scalars, of exactly the parameters' types. A struct goes by address."""

    dest: Var | None
    function: str
    arguments: tuple[Operand, ...]


@dataclass(frozen=True, eq=False)
class Return(_Instruction):
    value: Operand | None


Instruction = (
    Copy | Convert | Unary | Binary | Offset | Load | Store | Allocate | Label | Jump | Branch
    | Call | Return
)  # fmt: skip


# Whole programs


@dataclass(frozen=True)
class Tuning:
    """Asks a back end to keep a function's variables in registers, and to tidy its code."""

    registers: int | None = None  # of each kind; None for all that the target has
    peephole: bool = True


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    parameters: tuple[Var, ...]
    locals: tuple[Var, ...]  # all that is neither a parameter, a temporary nor a global
    result: Scalar | None
    body: tuple[Instruction, ...]  # never runs off its end
    span: Span  # its name in the source
    live_out: tuple[Var, ...] = ()  # what is wanted after a fragment, typed from a textbook
    tuning: Tuning | None = None  # None at -O0
    # The optimiser dropped or moved an assignment to these, so their values may be out of date.
    unsettled: frozenset[Var] = frozenset()


@dataclass(frozen=True)
class Datum:
    """Part of a global's first value: a number, text, or an address plus `addend` bytes."""

    offset: int
    value: Const | Address | bytes
    addend: int = 0


@dataclass(frozen=True, eq=False)
class Global:
    variable: Var
    data: tuple[Datum, ...] = ()  # by rising offset; the gaps are zero
    is_literal: bool = False  # a string, which must not be written to


@dataclass(frozen=True, eq=False)
class Module:
    functions: tuple[Function, ...]
    globals: tuple[Global, ...]
    layout: Layout = ILP32


LIBRARY_PREFIX = "libc."  # no C name has a dot, so a program is free to define its own `strlen`

READ, WRITE = LIBRARY_PREFIX + "read", LIBRARY_PREFIX + "write"  # instructions, in the C-- course

# All that the library needs from a back end, with the C prototypes that it calls them by.
PRIMITIVES = {
    "sys.write_char": "void __write_char(int byte)",
    "sys.read_line": "void __read_line(char *buffer, int size)",  # as fgets; "" at the end
    "sys.sbrk": "void *__sbrk(int size)",  # fresh, zeroed memory
    "sys.sqrt": "double __sqrt(double x)",
    "sys.exit": "void __exit(int status)",
    "sys.abort": "void __abort(const char *message)",  # a fault, blamed on the user's call
}
