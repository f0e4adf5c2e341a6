"""Name, declaration and structural equivalence (Louden, Compiler Construction, section 6.4)."""

from dataclasses import dataclass
from typing import Literal

from glasscc.models.types.graph import Node, TypeGraph
from glasscc.tracing import Emit, ignore

Aspect = Literal["kind", "packing", "index", "count", "label"]


@dataclass(frozen=True, eq=False, repr=False)
class Pair:
    """Two types to compare, as they were written, and the way down to them."""

    left: int
    right: int
    parent: "Pair | None" = None
    place: int = 0  # among the parts of the parent's types
    step: str = ""

    @property
    def path(self) -> str:
        steps, pair = [], self
        while pair.parent:
            steps.append(pair.step)
            pair = pair.parent
        return "".join(reversed(steps))


@dataclass(frozen=True)
class Matched:
    """One and the same node, or two that are alike and have no parts."""

    pair: Pair


@dataclass(frozen=True)
class Assumed:
    """The constructors agree, so the pair counts as equal while its parts are compared."""

    pair: Pair


@dataclass(frozen=True)
class Recalled:
    """The assumptions so far already make this pair equal."""

    pair: Pair


@dataclass(frozen=True)
class Difference:
    pair: Pair
    aspect: Aspect
    place: int = 0  # of the parts whose labels differ

    @property
    def path(self) -> str:
        return self.pair.path


def equal_by_name(left: int, right: int) -> bool:
    """The same name or base type. A constructor that is written in place is a name of its own."""
    return left == right


def equal_by_declaration(graph: TypeGraph, left: int, right: int) -> bool:
    """The same, once each name has been followed to the constructor or base type behind it."""
    return graph.structure(left) == graph.structure(right)


def structural_difference(
    graph: TypeGraph, left: int, right: int, emit: Emit = ignore
) -> Difference | None:
    """The first difference, depth first and in written order, or None if the types are equal."""
    # Each assumption joins two classes of nodes, so there are fewer assumptions than nodes.
    assumed = Classes()
    waiting = [Pair(left, right)]
    while waiting:
        pair = waiting.pop()
        a, b = graph.structure(pair.left), graph.structure(pair.right)
        if a == b:
            emit(Matched(pair))
        elif assumed.leader(a) == assumed.leader(b):
            emit(Recalled(pair))
        elif difference := _difference_at_top(graph, pair, graph.nodes[a], graph.nodes[b]):
            emit(difference)
            return difference
        elif not graph.nodes[a].parts:
            emit(Matched(pair))
        else:
            assumed.join(a, b)
            emit(Assumed(pair))
            parts = enumerate(zip(graph.nodes[a].parts, graph.nodes[b].parts, strict=True))
            waiting += reversed([Pair(x.target, y.target, pair, i, x.step) for i, (x, y) in parts])
    return None


def _difference_at_top(graph: TypeGraph, pair: Pair, a: Node, b: Node) -> Difference | None:
    """Whatever can be seen without looking at the types of the parts."""
    if (a.kind, a.values) != (b.kind, b.values):
        return Difference(pair, "kind")
    if a.is_packed != b.is_packed:
        return Difference(pair, "packing")
    if a.index is not None and b.index is not None:
        i, j = graph.nodes[graph.structure(a.index)], graph.nodes[graph.structure(b.index)]
        if i.values != j.values:
            return Difference(pair, "index")
    if len(a.parts) != len(b.parts):
        return Difference(pair, "count")
    for place, (x, y) in enumerate(zip(a.parts, b.parts, strict=True)):
        if _folded(x.label) != _folded(y.label):
            return Difference(pair, "label", place)
    return None


def _folded(label: str) -> str:
    """Capitals count in a variant's label `'A'`, though not in a name."""
    return label if label.startswith("'") else label.lower()


class Classes:
    """Union-find, over the numbers of nodes."""

    def __init__(self) -> None:
        self._above: dict[int, int] = {}

    def leader(self, member: int) -> int:
        chain = []
        while member in self._above:
            chain.append(member)
            member = self._above[member]
        self._above.update(dict.fromkeys(chain, member))
        return member

    def join(self, a: int, b: int) -> None:
        self._above[self.leader(a)] = self.leader(b)
