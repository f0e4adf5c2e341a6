"""The checked tree: names are resolved, expressions have types, and no conversion is unspoken."""

from __future__ import annotations

from dataclasses import field

from glasscc.arithmetic import Number, Scalar
from glasscc.frontend import symbols
from glasscc.frontend.syntax import Node, node
from glasscc.frontend.types import Field, Layout, Type


@node
class Typed(Node):
    type: Type = field(kw_only=True)


# Places: expressions that name somewhere in memory


@node
class Variable(Typed):
    symbol: symbols.Variable


@node
class String(Typed):
    value: bytes  # with its final zero


@node
class Dereference(Typed):
    pointer: Expr


@node
class Subscript(Typed):
    base: Expr  # an array or a pointer
    index: Expr


@node
class Member(Typed):
    record: Expr  # `p->f` is `(*p).f`
    field: Field


# Values


@node
class Constant(Typed):
    """A literal, a named constant, or a `sizeof`."""

    value: Number


@node
class AddressOf(Typed):
    place: Expr


@node
class Decay(Typed):
    """An array used as a value becomes a pointer to its first element."""

    array: Expr


@node
class Convert(Typed):
    operand: Expr
    is_implicit: bool


@node
class Unary(Typed):
    op: str  # - ~ !
    operand: Expr


@node
class Binary(Typed):
    """Arithmetic or a comparison. Except in a shift, the operands have one type."""

    op: str
    left: Expr
    right: Expr


@node
class PointerArithmetic(Typed):
    """`p + n`, `n + p`, `p - n` or `p - q`, which all count in elements."""

    op: str
    left: Expr
    right: Expr


@node
class Logical(Typed):
    op: str  # && ||
    left: Expr
    right: Expr


@node
class Conditional(Typed):
    condition: Expr
    then: Expr
    otherwise: Expr


@node
class Comma(Typed):
    left: Expr
    right: Expr


@node
class Assign(Typed):
    target: Expr
    value: Expr


@node
class CopyWords(Typed):
    """An assignment of `size` bytes, in address order. Its value is the target itself."""

    target: Expr
    source: Expr
    size: int


@node
class NotNegative(Typed):
    """The value of `operand`. If that is negative, `otherwise` is called first."""

    operand: Expr
    otherwise: Call


@node
class Update(Typed):
    """`x += y` or `x++`: the target is found once, read, worked on as `working_type`, stored."""

    op: str  # + - * and so on
    target: Expr
    operand: Expr
    working_type: Type
    is_postfix: bool = False


@node
class Call(Typed):
    function: symbols.Function
    arguments: tuple[Expr, ...]


@node
class Invalid(Typed):
    """A mistake that has been reported. A tree that holds one goes no further."""


Expr = (
    Variable | String | Dereference | Subscript | Member | Constant | AddressOf | Decay | Convert
    | Unary | Binary | PointerArithmetic | Logical | Conditional | Comma | Assign | Update | Call
    | CopyWords | NotNegative | Invalid
)  # fmt: skip


# Statements


@node
class Initial(Node):
    """One part of an initialiser: a scalar, a whole struct, or a String that fills an array."""

    offset: int
    value: Expr


@node
class Declare(Node):
    """A variable comes into being. If it has an initialiser, what that leaves out is zero."""

    variable: symbols.Variable
    initials: tuple[Initial, ...] | None


@node
class Allocate(Node):
    """An array of variable length comes into being, below the newest one that is still alive."""

    variable: symbols.Variable
    length: Expr
    below: symbols.Variable | None


@node
class Evaluate(Node):
    expression: Expr


@node
class Block(Node):
    statements: tuple[Statement, ...]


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
    start: tuple[Statement, ...]
    condition: Expr | None
    step: Expr | None
    body: Statement


@node
class Case(Node):
    values: tuple[int | None, ...]  # None stands for `default`
    body: Statement


@node
class Switch(Node):
    subject: Expr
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


Statement = (
    Declare | Allocate | Evaluate | Block | If | While | DoWhile | For | Switch | Case | Break
    | Continue | Return
)  # fmt: skip


# Whole programs


@node
class Function(Node):
    symbol: symbols.Function
    parameters: tuple[symbols.Variable, ...]
    body: Block
    locals: tuple[symbols.Variable, ...] = ()  # of all its blocks


@node
class StaticAddress:
    """An address that is known once the program is linked."""

    base: symbols.Variable | String
    offset: int = 0


@node
class StaticValue:
    offset: int
    scalar: Scalar
    value: Number | StaticAddress | bytes


@node
class StaticVariable(Node):
    """A global or a `static` local, as it is before the program starts: zero but for `values`."""

    variable: symbols.Variable
    values: tuple[StaticValue, ...] = ()
    initials: tuple[Initial, ...] = ()  # what the values were worked out from


@node
class Unit(Node):
    functions: tuple[Function, ...]
    variables: tuple[StaticVariable, ...]
    scope: symbols.Scope  # what the unit itself declares at its top level
    layout: Layout
