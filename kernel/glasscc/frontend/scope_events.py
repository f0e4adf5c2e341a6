"""What the checker tells a listener about names."""

from dataclasses import dataclass
from typing import Literal

from glasscc.frontend import syntax
from glasscc.frontend.symbols import Scope, Symbol, Tag
from glasscc.frontend.types import Field, Record
from glasscc.source import Span

ScopeKind = Literal["function", "prototype", "block", "for"]


@dataclass(frozen=True)
class Binding:
    """What a name means in one scope."""

    scope: Scope
    symbol: Symbol | Tag


@dataclass(frozen=True)
class Opened:
    scope: Scope
    kind: ScopeKind
    node: syntax.Node


@dataclass(frozen=True)
class Closed:
    scope: Scope


@dataclass(frozen=True)
class Declared:
    span: Span
    binding: Binding
    hides: tuple[Binding, ...]  # the nearest first


@dataclass(frozen=True)
class Used:
    span: Span
    binding: Binding
    hides: tuple[Binding, ...]


@dataclass(frozen=True)
class LaidOut:
    """A struct's fields have their offsets."""

    record: Record


@dataclass(frozen=True)
class FieldUsed:
    name: syntax.Name
    record: Record
    field: Field


def bindings(innermost: Scope, symbol: Symbol | Tag) -> list[Binding]:
    """Every meaning that the symbol's name has in its name space, from `innermost` outwards."""
    is_tag = isinstance(symbol, Tag)
    meanings = ((scope, scope.peek(symbol.name, is_tag)) for scope in innermost.outwards())
    return [Binding(scope, meaning) for scope, meaning in meanings if meaning]
