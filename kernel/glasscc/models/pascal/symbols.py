"""Pascal's types, and what a declared name can mean."""

from dataclasses import dataclass, field
from typing import Literal

from glasscc.models.pascal.syntax import Compound
from glasscc.source import Span

MAXINT = 2**31 - 1

Value = int | bool | str  # a `str` is a character, or a text that is only ever written


@dataclass(frozen=True)
class Ordinal:
    """A type whose values can be counted off, or a subrange of one."""

    kind: Literal["integer", "boolean", "char"]
    low: int  # as `ord` gives it
    high: int
    size = 1

    def value(self, position: int) -> Value:
        """The inverse of `ord`."""
        if self.kind == "integer":
            return position
        return chr(position) if self.kind == "char" else bool(position)

    @property
    def bounds(self) -> str:
        return f"{spelt(self.value(self.low))}..{spelt(self.value(self.high))}"

    def __str__(self) -> str:
        return self.kind if self in (INTEGER, BOOLEAN, CHAR) else self.bounds


@dataclass(frozen=True)
class Array:
    index: Ordinal
    element: "Type"
    size: int  # in cells

    def __str__(self) -> str:
        return f"array[{self.index}] of {self.element}"


Type = Ordinal | Array
INTEGER = Ordinal("integer", -MAXINT - 1, MAXINT)
BOOLEAN = Ordinal("boolean", 0, 1)
CHAR = Ordinal("char", 0, 255)


def position_of(value: Value) -> int:
    """Pascal's `ord`."""
    return ord(value) if isinstance(value, str) else int(value)


def spelt(value: Value) -> str:
    """As a program would write the constant."""
    if isinstance(value, str):
        quoted = "'" + value.replace("'", "''") + "'"
        return quoted if len(value) != 1 or value.isprintable() else f"chr({ord(value)})"
    return str(value).lower()


@dataclass(frozen=True, eq=False)
class Constant:
    name: str
    value: Value
    span: Span | None = None  # None if it is predefined


@dataclass(frozen=True, eq=False)
class TypeName:
    name: str
    type: Type
    span: Span | None = None


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    type: Type
    role: Literal["local", "plain", "var"]  # the last two are parameters
    owner: "Routine" = field(repr=False)
    span: Span


@dataclass(eq=False)
class Routine:
    """The program, a procedure or a function, or a parameter that stands for one."""

    name: str
    kind: Literal["program", "procedure", "function"]
    owner: "Routine | None" = field(repr=False)  # the routine that declares it
    span: Span  # of its name
    is_parameter: bool = False
    parameters: "list[Variable | Routine]" = field(default_factory=list, repr=False)
    result: Type | None = None
    names: "dict[str, Symbol]" = field(default_factory=dict, repr=False)  # in lower case
    body: Compound | None = field(default=None, repr=False)

    @property
    def level(self) -> int:
        """How deeply it is nested: 0 for the program."""
        return self.owner.level + 1 if self.owner else 0


@dataclass(frozen=True, eq=False)
class Builtin:
    name: str
    span: None = None


Symbol = Constant | TypeName | Variable | Routine | Builtin

STANDARD_FUNCTIONS = ("abs", "sqr", "odd", "succ", "pred", "ord", "chr")
STANDARD_PROCEDURES = ("write", "writeln", "read", "readln")


def predefined() -> dict[str, Symbol]:
    symbols: list[Symbol] = [
        *(TypeName(type.kind, type) for type in (INTEGER, BOOLEAN, CHAR)),
        Constant("false", False),
        Constant("true", True),
        Constant("maxint", MAXINT),
        *map(Builtin, STANDARD_FUNCTIONS + STANDARD_PROCEDURES),
    ]
    return {symbol.name: symbol for symbol in symbols}
