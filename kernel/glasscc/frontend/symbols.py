"""What names stand for, and the nested scopes in which they are looked up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from glasscc.arithmetic import Number
from glasscc.frontend import types
from glasscc.frontend.types import Type
from glasscc.source import Span


@dataclass(eq=False)
class Variable:
    name: str
    type: Type  # a later declaration, or the initialiser, may supply an array's length
    span: Span
    storage: Literal["local", "parameter", "static"]
    label: str = ""  # of a static variable: its name in the whole program, such as "n.in.main"
    is_defined: bool = True  # False while there has only been an `extern` declaration
    is_private: bool = False  # declared `static` outside any function
    is_register: bool = False
    is_addressed: bool = False  # `&` is applied to it somewhere
    length: Variable | None = None  # of an array of variable length: where that is kept
    value: Number | None = None  # of a `const` scalar whose initialiser is a constant


@dataclass(eq=False)
class Function:
    name: str
    type: types.Function
    span: Span
    label: str  # its name in the whole program, such as "libc.printf"
    parameter_spans: tuple[Span, ...] = ()
    is_defined: bool = False
    is_private: bool = False
    library: Function | None = None  # what a program's own prototype of a library function means


@dataclass(eq=False)
class Constant:
    """An enumerator, or one of the library's constants such as `EOF`."""

    name: str
    type: Type
    span: Span
    value: Number


@dataclass(eq=False)
class Typedef:
    name: str
    type: Type
    span: Span


@dataclass(eq=False)
class Tag:
    """The name after `struct` or `enum`."""

    name: str
    type: Type
    span: Span


Symbol = Variable | Function | Constant | Typedef


class Scope:
    """The names that one block declares. Tags have a name space of their own."""

    def __init__(self, outer: Scope | None = None) -> None:
        self.outer = outer
        self.symbols: dict[str, Symbol] = {}
        self.tags: dict[str, Tag] = {}

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def find(self, name: str) -> Symbol | None:
        """The innermost declaration of `name`."""
        return next(filter(None, (scope.own(name) for scope in self.outwards())), None)

    def find_tag(self, name: str) -> Tag | None:
        return next(filter(None, (scope.own_tag(name) for scope in self.outwards())), None)

    def is_type_name(self, name: str) -> bool:
        return isinstance(self.find(name), Typedef)

    def visible_names(self) -> set[str]:
        return {name for scope in self.outwards() for name in scope.own_names()}

    # A notebook overrides what follows, to work out its remembered definitions on demand.

    def own(self, name: str) -> Symbol | None:
        return self.symbols.get(name)

    def own_tag(self, name: str) -> Tag | None:
        return self.tags.get(name)

    def peek(self, name: str, is_tag: bool) -> Symbol | Tag | None:
        """For a listener, whose looking must change nothing."""
        return self.tags.get(name) if is_tag else self.symbols.get(name)

    def own_names(self) -> set[str]:
        return set(self.symbols)

    def why_missing(self, name: str) -> str:
        """Why a name that the user may expect here has gone, if we know."""
        return ""
