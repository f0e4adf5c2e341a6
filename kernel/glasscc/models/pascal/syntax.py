"""The syntax tree of a Pascal program."""

from dataclasses import dataclass
from typing import Literal

from glasscc.source import Span


@dataclass(frozen=True, eq=False)
class Name:
    key: str  # in lower case
    span: Span


@dataclass(frozen=True, eq=False)
class Const:
    value: int | str
    span: Span


@dataclass(frozen=True, eq=False)
class Index:
    array: "Expr"
    subscript: "Expr"
    span: Span


@dataclass(frozen=True, eq=False)
class Unary:
    op: str  # `+`, `-`, `not`, or `(` for parentheses
    operand: "Expr"
    span: Span


@dataclass(frozen=True, eq=False)
class Binary:
    op: str
    left: "Expr"
    right: "Expr"
    span: Span


@dataclass(frozen=True, eq=False)
class Padded:
    """`value:width`, in the arguments of `write`."""

    value: "Expr"
    width: "Expr"
    span: Span


@dataclass(frozen=True, eq=False)
class Call:
    name: Name
    arguments: tuple["Expr", ...]
    span: Span


Expr = Name | Const | Index | Unary | Binary | Padded | Call


@dataclass(frozen=True, eq=False)
class Assign:
    target: Expr
    value: Expr
    span: Span


@dataclass(frozen=True, eq=False)
class Compound:
    """An empty statement is one of these, with nothing in it."""

    statements: tuple["Statement", ...]
    span: Span
    end: Span


@dataclass(frozen=True, eq=False)
class If:
    condition: Expr
    then: "Statement"
    otherwise: "Statement | None"
    span: Span  # here and below, only the part that decides: `if x > 0 then`


@dataclass(frozen=True, eq=False)
class While:
    condition: Expr
    body: "Statement"
    span: Span


@dataclass(frozen=True, eq=False)
class Repeat:
    body: Compound
    condition: Expr
    span: Span


@dataclass(frozen=True, eq=False)
class For:
    counter: Name
    first: Expr
    last: Expr
    step: int  # 1 or -1
    body: "Statement"
    span: Span


@dataclass(frozen=True, eq=False)
class Range:
    """`low..high`, as a type or a label. A single label has the same node at both ends."""

    low: Expr
    high: Expr
    span: Span


@dataclass(frozen=True, eq=False)
class Arm:
    labels: tuple[Range, ...]
    body: "Statement"


@dataclass(frozen=True, eq=False)
class Case:
    selector: Expr
    arms: tuple[Arm, ...]
    otherwise: "Statement | None"
    span: Span


Statement = Assign | Call | Compound | If | While | Repeat | For | Case


@dataclass(frozen=True, eq=False)
class ArrayOf:
    index: "TypeExpr"
    element: "TypeExpr"
    span: Span


TypeExpr = Name | Range | ArrayOf


@dataclass(frozen=True, eq=False)
class ConstDefinition:
    name: Name
    value: Expr


@dataclass(frozen=True, eq=False)
class TypeDefinition:
    name: Name
    type: TypeExpr


@dataclass(frozen=True, eq=False)
class Variables:
    names: tuple[Name, ...]
    type: TypeExpr
    role: Literal["local", "plain", "var"]


@dataclass(frozen=True, eq=False)
class Heading:
    kind: Literal["program", "procedure", "function"]
    name: Name
    parameters: tuple["Variables | Heading", ...]
    result: TypeExpr | None


@dataclass(frozen=True, eq=False)
class Block:
    heading: Heading
    declarations: tuple["Declaration", ...]
    body: Compound | None  # None after `forward`


Declaration = ConstDefinition | TypeDefinition | Variables | Block
