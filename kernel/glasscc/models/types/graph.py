"""The type graph: a node for each type name, base type and constructor that was written.

Nodes refer to each other by number, so the graph may have cycles and is flat however deep it is.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from glasscc.source import Span

Kind = Literal[
    "name", "base", "subrange", "enumeration", "array", "record", "union", "variants",
    "pointer", "set", "file", "proc",
]  # fmt: skip


class Part(NamedTuple):
    """An edge, from a type to one that it is made from."""

    label: str  # a field's name, or "result"
    step: str  # what it adds to a path: ".next", "^"
    target: int


class Constant(NamedTuple):
    host: str  # "integer", "char", or the whole of an enumeration, in lower case
    ordinal: int


@dataclass(frozen=True, eq=False)
class Node:
    kind: Kind
    span: Span
    text: str = ""  # a name, or how bounds or constants are shown
    parts: tuple[Part, ...] = ()  # a name has one: its definition
    index: int | None = None  # of an array
    values: str | tuple[Constant, Constant] = ""  # what tells apart types that have no parts
    is_packed: bool = False

    @property
    def targets(self) -> list[int]:
        index = [] if self.index is None else [self.index]
        return [*index, *(part.target for part in self.parts)]


@dataclass(frozen=True)
class Declared:
    """A type name or a variable. The type of a type name is its own node, not its definition."""

    name: str
    type: int
    is_variable: bool
    span: Span


@dataclass(frozen=True, eq=False)
class TypeGraph:
    nodes: Mapping[int, Node]
    declared: tuple[Declared, ...]

    def structure(self, number: int) -> int:
        """The constructor or base type that a chain of names ends at."""
        return self._ends.get(number, number)

    @cached_property
    def _ends(self) -> dict[int, int]:
        ends: dict[int, int] = {}
        for number in self.nodes:
            chain = []
            while self.nodes[number].kind == "name" and number not in ends:
                chain.append(number)
                number = self.nodes[number].parts[0].target
            ends.update(dict.fromkeys(chain, ends.get(number, number)))
        return ends

    def title(self, number: int) -> str:
        """The node without its parts: `array [1..10]`, `record`, `int`."""
        node = self.nodes[number]
        words = ["packed"] * node.is_packed + [node.text or node.kind]
        if node.index is not None:
            words.append(f"[{self.nodes[node.index].text}]")
        return " ".join(words)


def back_edges(
    edges: Mapping[int, Iterable[int]], roots: Iterable[int]
) -> Iterator[tuple[list[int], int]]:
    """Each edge that closes a cycle, as the depth-first path of that moment and the edge's head."""
    is_on_path: dict[int, bool] = {}
    path: list[int] = []
    waiting = [iter(roots)]
    while waiting:
        head = next(waiting[-1], None)
        if head is None:
            waiting.pop()
            if path:
                is_on_path[path.pop()] = False
        elif head not in is_on_path:
            is_on_path[head] = True
            path.append(head)
            waiting.append(iter(edges.get(head, ())))
        elif is_on_path[head]:
            yield path, head
