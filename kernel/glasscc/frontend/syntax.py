"""The abstract syntax tree: what was written, before any name or type is worked out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

from glasscc.source import Span

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    """Nodes are frozen, and compared by identity: the two `1`s of `1 + 1` are different nodes."""
    return dataclass(frozen=True, eq=False)(cls)


@node
class Node:
    span: Span = field(kw_only=True)


def walk(root: Node) -> Iterator[Node]:
    """`root` and every node beneath it, parents first, without recursion."""
    pending: list[object] = [root]
    while pending:
        part = pending.pop()
        if isinstance(part, Node):
            yield part
            pending.extend(reversed(vars(part).values()))
        elif type(part) is tuple:
            pending.extend(reversed(part))


# Expressions


@node
class Name(Node):
    text: str


@node
class IntegerLiteral(Node):
    value: int
    suffix: str = ""  # "", "u", "l" or "ul"
    is_decimal: bool = True


@node
class FloatLiteral(Node):
    value: float  # already rounded to its precision
    is_single: bool = False


@node
class CharLiteral(Node):
    value: int  # as an `int`, so '\xff' is -1


@node
class StringLiteral(Node):
    value: bytes  # neighbouring literals joined, without the final zero


@node
class Unary(Node):
    op: str  # + - ~ ! & *
    operand: Expr


@node
class Increment(Node):
    op: str  # ++ or --
    operand: Expr
    is_postfix: bool


@node
class Binary(Node):
    op: str  # includes && || and the comma
    left: Expr
    right: Expr


@node
class Assign(Node):
    op: str  # = += -= and so on
    target: Expr
    value: Expr


@node
class Conditional(Node):
    condition: Expr
    then: Expr
    otherwise: Expr


@node
class Parenthesised(Node):
    inner: Expr


@node
class Cast(Node):
    type: TypeName
    operand: Expr


@node
class SizeOf(Node):
    operand: Expr | TypeName


@node
class Call(Node):
    function: Expr
    arguments: tuple[Expr, ...]


@node
class Subscript(Node):
    array: Expr
    index: Expr


@node
class Member(Node):
    record: Expr
    name: Name
    is_arrow: bool


@node
class Invalid(Node):
    """Stands for text that the parser reported and skipped."""

    names: tuple[str, ...] = ()  # it may have declared these, so their uses are no new mistake


Expr = (
    Name | IntegerLiteral | FloatLiteral | CharLiteral | StringLiteral | Unary | Increment | Binary
    | Assign | Conditional | Parenthesised | Cast | SizeOf | Call | Subscript | Member | Invalid
)  # fmt: skip


# Types and declarations


@node
class Keyword(Node):
    """A type word such as `unsigned`, a qualifier, a storage class, or `inline`."""

    text: str


@node
class StructSpecifier(Node):
    tag: Name | None
    members: tuple[Declaration | Invalid, ...] | None  # None where there are no braces


@node
class Enumerator(Node):
    name: Name
    value: Expr | None


@node
class EnumSpecifier(Node):
    tag: Name | None
    enumerators: tuple[Enumerator, ...] | None


Specifier = Keyword | Name | StructSpecifier | EnumSpecifier  # a Name is a typedef's


@node
class PointerTo(Node):
    is_const: bool = False


@node
class ArrayOf(Node):
    length: Expr | None


@node
class FunctionOf(Node):
    parameters: tuple[TypeName, ...]  # `(void)` is one parameter, and `()` is none
    is_variadic: bool = False


@node
class Declarator(Node):
    """Read from the name outwards: `*a[3]` is ArrayOf, then PointerTo."""

    name: Name | None
    derivations: tuple[PointerTo | ArrayOf | FunctionOf, ...] = ()
    initialiser: Expr | InitialiserList | None = None


@node
class InitialiserList(Node):
    items: tuple[Expr | InitialiserList, ...]


@node
class TypeName(Node):
    """The type in a cast or a `sizeof`; or a parameter, which may have a name."""

    specifiers: tuple[Specifier, ...]
    declarator: Declarator


@node
class Declaration(Node):
    specifiers: tuple[Specifier, ...]
    declarators: tuple[Declarator, ...]


@node
class FunctionDefinition(Node):
    specifiers: tuple[Specifier, ...]
    declarator: Declarator
    body: Block


# Statements


@node
class ExpressionStatement(Node):
    expression: Expr | None  # None for a lone `;`


@node
class Block(Node):
    items: tuple[Statement | Declaration, ...]


@node
class If(Node):
    condition: Expr
    then: Statement
    otherwise: Statement | None


@node
class While(Node):
    condition: Expr
    body: Statement


@node
class DoWhile(Node):
    body: Statement
    condition: Expr


@node
class For(Node):
    start: Declaration | ExpressionStatement
    condition: Expr | None
    step: Expr | None
    body: Statement


@node
class Switch(Node):
    subject: Expr
    body: Statement


@node
class Case(Node):
    """A run of labels on one statement, kept flat. None stands for `default`."""

    values: tuple[Expr | None, ...]
    body: Statement


@node
class Break(Node):
    pass


@node
class Continue(Node):
    pass


@node
class Return(Node):
    value: Expr | None


@node
class Print(Node):
    """C0's `printf`, which is a statement."""

    text: StringLiteral | None
    value: Expr | None


@node
class Scan(Node):
    """C0's `scanf`."""

    targets: tuple[Name, ...]


Statement = (
    ExpressionStatement | Block | If | While | DoWhile | For | Switch | Case | Break | Continue
    | Return | Print | Scan | Invalid
)  # fmt: skip


@node
class Unit(Node):
    """A file, or a cell. Only a cell has statements at the top, or ends in a bare expression."""

    items: tuple[FunctionDefinition | Declaration | Statement, ...]
    value: Expr | None = None
