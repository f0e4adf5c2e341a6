"""C's types, and how a machine lays them out. `str` spells a type as C does."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Self

from glasscc.arithmetic import Scalar
from glasscc.source import Span


@dataclass(frozen=True)
class _Type:
    # `==` ignores the outermost `const`, as C does for values.
    is_const: bool = field(default=False, kw_only=True, compare=False)
    alias: str = field(default="", kw_only=True, compare=False)  # the typedef name that was used

    def __str__(self) -> str:
        return spell(self)

    def qualified(self, is_const: bool) -> Self:
        return self if is_const == self.is_const else replace(self, is_const=is_const)


@dataclass(frozen=True)
class Arithmetic(_Type):
    name: str
    scalar: Scalar
    rank: int  # the usual arithmetic conversions go towards the higher rank


@dataclass(frozen=True)
class Void(_Type):
    pass


@dataclass(frozen=True)
class Pointer(_Type):
    target: Type


@dataclass(frozen=True)
class Array(_Type):
    element: Type
    length: int | None


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    offset: int
    span: Span


@dataclass(eq=False)
class Record:
    """One `struct` definition. It is filled in late, so that a field can point back at it."""

    tag: str | None
    span: Span
    fields: dict[str, Field] | None = field(default=None, repr=False)  # None until its `}`
    size: int = 0
    alignment: int = 1
    depth: int = 1  # of the structs and arrays within it
    has_const_field: bool = False  # at any depth: such a struct cannot be assigned


@dataclass(frozen=True)
class Struct(_Type):
    record: Record


@dataclass(frozen=True)
class Function(_Type):
    result: Type
    parameters: tuple[Type, ...] | None  # None for `f()`, which does not say
    is_variadic: bool = False


@dataclass(frozen=True)
class Unknown(_Type):
    """The type of a mistake that has been reported. It suits everything, so nothing cascades."""


Type = Arithmetic | Void | Pointer | Array | Struct | Function | Unknown

VOID, UNKNOWN = Void(), Unknown()
BOOL = Arithmetic("bool", Scalar.U8, 0)
CHAR = Arithmetic("char", Scalar.I8, 1)
SIGNED_CHAR = Arithmetic("signed char", Scalar.I8, 1)
UNSIGNED_CHAR = Arithmetic("unsigned char", Scalar.U8, 1)
SHORT = Arithmetic("short", Scalar.I16, 2)
UNSIGNED_SHORT = Arithmetic("unsigned short", Scalar.U16, 2)
INT = Arithmetic("int", Scalar.I32, 3)
UNSIGNED = Arithmetic("unsigned int", Scalar.U32, 3)
LONG = Arithmetic("long", Scalar.I32, 4)
UNSIGNED_LONG = Arithmetic("unsigned long", Scalar.U32, 4)
# No variable has these two types, but a literal such as the one in `-2147483648` does.
LONG_LONG = Arithmetic("long long", Scalar.I64, 5)
UNSIGNED_LONG_LONG = Arithmetic("unsigned long long", Scalar.U64, 5)
FLOAT = Arithmetic("float", Scalar.F32, 6)
DOUBLE = Arithmetic("double", Scalar.F64, 7)


@dataclass(frozen=True)
class Layout:
    """The sizes that differ between machines. The defaults are those of `gcc -m32`."""

    pointer_size: int = 4
    double_alignment: int = 4

    def size_of(self, type_: Type) -> int:
        match type_:
            case Arithmetic(scalar=scalar):
                return scalar.size
            case Pointer():
                return self.pointer_size
            case Array(element, length):
                return (length or 0) * self.size_of(element)
            case Struct(record):
                return record.size
            case _:
                return 1  # gcc steps a `void *` by bytes

    def alignment_of(self, type_: Type) -> int:
        match type_:
            case Array(element):
                return self.alignment_of(element)
            case Struct(record):
                return record.alignment
            case _:
                return self.double_alignment if type_ == DOUBLE else self.size_of(type_)


ILP32 = Layout()


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def scalar_of(type_: Type) -> Scalar | None:
    """How a register holds a value of this type; None for the types that no register holds."""
    if isinstance(type_, Arithmetic):
        return type_.scalar
    return Scalar.POINTER if isinstance(type_, Pointer) else None


def is_integer(type_: Type) -> bool:
    return isinstance(type_, Arithmetic) and not type_.scalar.is_float


def is_scalar(type_: Type) -> bool:
    return isinstance(type_, Arithmetic | Pointer)


def element_of(type_: Type) -> Type:
    """What an array of any rank is made of; any other type itself."""
    return element_of(type_.element) if isinstance(type_, Array) else type_


def depth_of(type_: Type) -> int:
    """How deeply it nests. A struct behind a pointer does not count: it may be this one."""
    depth, is_held = 0, True
    while isinstance(type_, Array | Pointer | Function):
        depth, is_held = depth + 1, is_held and isinstance(type_, Array)
        match type_:
            case Array(inner) | Pointer(inner) | Function(inner):
                type_ = inner
    return depth + (type_.record.depth if is_held and isinstance(type_, Struct) else 0)


def has_const(type_: Type) -> bool:
    type_ = element_of(type_)
    return type_.is_const or (isinstance(type_, Struct) and type_.record.has_const_field)


def is_complete(type_: Type) -> bool:
    """Whether its size is known."""
    match type_:
        case Void() | Function() | Array(length=None):
            return False
        case Struct(record):
            return record.fields is not None
        case _:
            return True


def spell(type_: _Type, name: str = "") -> str:
    """Declare `name` to have this type, building the declarator from the inside out."""
    const = "const " if type_.is_const else ""
    match type_:
        case _ if type_.alias:
            base = type_.alias
        case Pointer(target):
            inner = f"*{const}{name}".rstrip()
            needs_brackets = isinstance(target, Array | Function) and not target.alias
            return spell(target, f"({inner})" if needs_brackets else inner)
        case Array(element, length):
            return spell(element, f"{name}[{'' if length is None else length}]")
        case Function(result, None):
            return spell(result, f"{name}()")
        case Function(result, tuple(parameters), is_variadic):
            listed = [*map(spell, parameters), *["..."] * is_variadic]
            return spell(result, f"{name}({', '.join(listed) or 'void'})")
        case Struct(record):
            base = f"struct {record.tag or '{…}'}"
        case Arithmetic():
            base = type_.name
        case _:
            base = "void" if isinstance(type_, Void) else "?"
    return f"{const}{base}{'' if name[:1] in ('', '[') else ' '}{name}"
