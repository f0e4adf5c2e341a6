"""The statements between an attribute grammar's braces, and their right-hand sides."""

from collections.abc import Iterator
from dataclasses import dataclass

from glasscc.attributes.values import Value
from glasscc.source import Span


@dataclass(frozen=True, eq=False)
class Reference:
    """`E1.val`, or Knuth's `val(E1)`."""

    occurrence: str  # as written
    attribute: str
    span: Span


@dataclass(frozen=True, eq=False)
class Local:
    """A bare name that some statement gives a value, as in `begin = newlabel()`."""

    name: str
    span: Span


@dataclass(frozen=True, eq=False)
class Literal:
    """A number, a text, a truth value, `null`, or a constant such as `integer`."""

    value: Value
    span: Span


@dataclass(frozen=True, eq=False)
class ListOf:
    items: tuple["Formula", ...]
    span: Span


@dataclass(frozen=True, eq=False)
class Bracketed:
    inner: "Formula"
    span: Span


@dataclass(frozen=True, eq=False)
class Unary:
    op: str  # "-", "+" or "not"
    operand: "Formula"
    op_span: Span
    span: Span


@dataclass(frozen=True, eq=False)
class Binary:
    op: str  # in one spelling: "*" for `×` too
    left: "Formula"
    right: "Formula"
    op_span: Span
    span: Span


@dataclass(frozen=True, eq=False)
class Conditional:
    condition: "Formula"
    then: "Formula"
    otherwise: "Formula"
    span: Span


@dataclass(frozen=True, eq=False)
class Skip:
    """The branch of an `if` statement that says nothing of this target or effect."""

    span: Span


@dataclass(frozen=True, eq=False)
class Call:
    name: str
    arguments: tuple["Formula", ...]
    span: Span
    is_new: bool = False  # `new Node(…)` builds a term, whatever its name


@dataclass(frozen=True, eq=False)
class Pieces:
    """Parts of an instruction, side by side: `E.addr '=' E1.addr`."""

    items: tuple["Formula", ...]
    span: Span


@dataclass(frozen=True, eq=False)
class Field:
    """The `.width` of `L.type.width`."""

    record: "Formula"
    name: str
    span: Span


Formula = (
    Reference | Local | Literal | ListOf | Bracketed | Unary | Binary | Conditional | Skip | Call
) | (Pieces | Field)


@dataclass(frozen=True, eq=False)
class Statement:
    target: Reference | Local | None  # None for an effect: a call that stands alone
    formula: Formula
    span: Span


def parts(formula: Formula) -> tuple[Formula, ...]:
    match formula:
        case ListOf(items) | Pieces(items) | Call(_, items):
            return items
        case Bracketed(inner) | Unary(_, inner) | Field(inner):
            return (inner,)
        case Binary(_, left, right):
            return (left, right)
        case Conditional(condition, then, otherwise):
            return (condition, then, otherwise)
        case _:
            return ()


def walk(formula: Formula) -> Iterator[Formula]:
    """The formula and everything in it, from left to right."""
    waiting = [formula]
    while waiting:
        yield (found := waiting.pop())
        waiting += reversed(parts(found))


def references(formula: Formula) -> list[Reference | Local]:
    """Every mention of an attribute or a local name, in both branches of an `if`."""
    return [part for part in walk(formula) if isinstance(part, Reference | Local)]


def depends_on_order(formula: Formula) -> bool:
    """Whether it takes a fresh name, or reads something that effects change."""
    for part in walk(formula):
        match part:
            case Call("newtemp" | "newlabel" | "nextinstr", is_new=False):
                return True
            case Field(_, "type" | "offset"):
                return True
    return False
