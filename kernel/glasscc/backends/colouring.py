"""Colour an interference graph: George and Appel's "Iterated register coalescing" (1996).

Nodes are taken out of the graph until none is left, and then put back in the opposite order, each
with a register that no neighbour has. Ties go to the node or the move that was listed first.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from glasscc.tracing import Emit, ignore

Move = tuple[str, str]
Test = Literal["Briggs", "George"]
MOST_TRIES = 20  # of one move. Without a limit, a node with many moves would take quadratic time.


@dataclass
class Graph:
    """A node that is named after a register is precoloured."""

    neighbours: dict[str, dict[str, None]] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)  # the most worthwhile first
    costs: dict[str, float] = field(default_factory=dict)  # of spilling; 1 if it is missing

    def add_node(self, node: str) -> None:
        self.neighbours.setdefault(node, {})

    def add_edge(self, one: str, other: str) -> None:
        if one != other:
            self.neighbours.setdefault(one, {})[other] = None
            self.neighbours.setdefault(other, {})[one] = None


@dataclass(frozen=True)
class Simplified:
    """It has fewer neighbours than there are registers, so it can wait until last."""

    node: str
    degree: int


@dataclass(frozen=True)
class Coalesced:
    kept: str
    merged: str
    test: Test


@dataclass(frozen=True)
class Constrained:
    """The two ends of a move interfere, or are different registers, so the move stays."""

    one: str
    other: str


@dataclass(frozen=True)
class Frozen:
    """Its moves are given up, so that it can be simplified."""

    node: str
    degree: int


@dataclass(frozen=True)
class MaySpill:
    """Every node is crowded. This one has the least cost for each neighbour."""

    node: str
    cost: float
    degree: int


@dataclass(frozen=True)
class Selected:
    nodes: tuple[str, ...]  # one that left the stack, and those that were coalesced with it
    register: str | None  # None if it is spilled
    taken: tuple[str, ...]  # by its neighbours


def colour(graph: Graph, registers: Sequence[str], emit: Emit = ignore) -> dict[str, str]:
    """Give neighbours different registers. A node that is missing from the result is spilled."""
    state = _Colouring(graph, registers, emit)
    while state.remaining:
        state.simplify() or state.coalesce() or state.freeze() or state.choose_spill()
    return state.select()


class _Colouring:
    def __init__(self, graph: Graph, registers: Sequence[str], emit: Emit) -> None:
        self.graph, self.registers, self.k, self.emit = graph, registers, len(registers), emit
        self.fixed = frozenset(registers)
        self.adjacent = {node: dict(others) for node, others in graph.neighbours.items()}
        self.adjacent |= {r: {} for r in registers if r not in self.adjacent}
        self.nodes = [node for node in graph.neighbours if node not in self.fixed]
        self.rank = {node: index for index, node in enumerate(self.nodes)}
        self.remaining = set(self.nodes)
        self.costs = {node: graph.costs.get(node, 1) for node in self.nodes}
        self.merged_into: dict[str, str] = {}
        self.stack: list[str] = []

        # A move is known by its index. It is open until it is coalesced or given up.
        self.open_moves: dict[str, set[int]] = {node: set() for node in self.adjacent}
        self.waiting: dict[str, list[int]] = {node: [] for node in self.adjacent}  # failed a test
        self.tries = Counter[int]()
        for index, move in enumerate(graph.moves):
            for end in move:
                self.open_moves[end].add(index)

        # Heaps of candidates. An entry may be out of date, so each is checked as it comes off.
        self.to_coalesce = list(range(len(graph.moves)))
        self.to_simplify: list[int] = []
        self.to_freeze: list[int] = []
        self.to_spill = sorted((self.priority(node), self.rank[node]) for node in self.nodes)
        self.reconsider(self.nodes)

    def is_crowded(self, node: str) -> bool:
        """Of significant degree, in Appel's words: its neighbours might take every register."""
        return node in self.fixed or len(self.adjacent[node]) >= self.k

    def priority(self, node: str) -> float:
        return self.costs[node] / max(1, len(self.adjacent[node]))

    def find(self, node: str) -> str:
        """The node that stands for it, after any coalescing."""
        while node in self.merged_into:
            node = self.merged_into[node]
        return node

    def reconsider(self, nodes: Iterable[str]) -> None:
        for node in nodes:
            if not self.is_crowded(node):
                heap = self.to_freeze if self.open_moves[node] else self.to_simplify
                heapq.heappush(heap, self.rank[node])

    def next_uncrowded(self, heap: list[int]) -> str | None:
        while heap:
            node = self.nodes[heapq.heappop(heap)]
            if node in self.remaining and not self.is_crowded(node):
                return node
        return None

    # The four ways to make progress, in order of preference

    def simplify(self) -> bool:
        while node := self.next_uncrowded(self.to_simplify):
            if not self.open_moves[node]:
                self.emit(Simplified(node, len(self.adjacent[node])))
                self.set_aside(node)
                return True
        return False

    def coalesce(self) -> bool:
        while self.to_coalesce:
            index = heapq.heappop(self.to_coalesce)
            kept, merged = sorted(map(self.find, self.graph.moves[index]), key=self.seniority)
            if index not in self.open_moves[kept]:
                continue
            if kept == merged:
                pass  # other merges have joined its ends already
            elif merged in self.fixed or kept in self.adjacent[merged]:
                self.emit(Constrained(kept, merged))
            elif test := self.test_passed(kept, merged):
                self.emit(Coalesced(kept, merged, test))
                self.merge(kept, merged)
            else:
                self.put_off(index, kept, merged)
                continue
            self.close(index)
            return True
        return False

    def freeze(self) -> bool:
        if node := self.next_uncrowded(self.to_freeze):
            self.emit(Frozen(node, len(self.adjacent[node])))
            self.give_up_moves(node)
        return node is not None

    def choose_spill(self) -> bool:
        while True:
            priority, rank = heapq.heappop(self.to_spill)
            if (node := self.nodes[rank]) not in self.remaining:
                continue
            if priority == self.priority(node):
                break
            heapq.heappush(self.to_spill, (self.priority(node), rank))
        self.emit(MaySpill(node, self.costs[node], len(self.adjacent[node])))
        self.give_up_moves(node)
        self.set_aside(node)
        return True

    # Coalescing

    def seniority(self, node: str) -> tuple[bool, int]:
        """A register is kept, or else the node with more to it: then a merge is little work."""
        return node not in self.fixed, -len(self.adjacent[node]) - len(self.open_moves[node])

    def test_passed(self, kept: str, merged: str) -> Test | None:
        """A test which shows that merging cannot make the graph harder to colour."""
        is_hub = kept in self.fixed or len(self.adjacent[kept]) > 8 * self.k  # too slow to count
        if not is_hub and self.briggs(kept, merged):
            return "Briggs"
        return "George" if self.george(kept, merged) else None

    def briggs(self, one: str, other: str) -> bool:
        """The merged node would have fewer than k crowded neighbours."""
        first, second = self.adjacent[one], self.adjacent[other]
        crowded = 0
        for node in first | second:
            degree = len(self.adjacent[node]) - (node in first and node in second)
            crowded += node in self.fixed or degree >= self.k
        return crowded < self.k

    def george(self, kept: str, merged: str) -> bool:
        """Each neighbour of `merged` is uncrowded, or interferes with `kept` already."""
        return all(
            not self.is_crowded(node) or node in self.adjacent[kept] or {node, kept} <= self.fixed
            for node in self.adjacent[merged]
        )

    def merge(self, kept: str, merged: str) -> None:
        self.merged_into[merged] = kept
        self.open_moves[kept] |= self.open_moves[merged]
        self.retry_moves([merged])
        for node in self.adjacent[merged]:
            self.adjacent[kept][node] = self.adjacent[node][kept] = None
        self.remove(merged)
        if kept not in self.fixed:
            self.costs[kept] += self.costs[merged]
            heapq.heappush(self.to_spill, (self.priority(kept), self.rank[kept]))

    def put_off(self, index: int, *ends: str) -> None:
        """The move may pass a test later, when its ends or their neighbours are less crowded."""
        self.tries[index] += 1
        if self.tries[index] < MOST_TRIES:
            for end in ends:
                self.waiting[end].append(index)

    def retry_moves(self, nodes: Iterable[str]) -> None:
        for node in nodes:
            while self.waiting[node]:
                heapq.heappush(self.to_coalesce, self.waiting[node].pop())

    def close(self, index: int) -> None:
        ends = [self.find(end) for end in self.graph.moves[index]]
        for end in ends:
            self.open_moves[end].discard(index)
        self.reconsider(ends)

    def give_up_moves(self, node: str) -> None:
        for index in sorted(self.open_moves[node]):
            self.close(index)

    # Taking nodes out, and putting them back

    def set_aside(self, node: str) -> None:
        self.stack.append(node)
        self.remove(node)

    def remove(self, node: str) -> None:
        """It keeps its own list of neighbours: the ones that will be coloured before it."""
        self.remaining.remove(node)
        for other in self.adjacent[node]:
            del self.adjacent[other][node]
            if len(self.adjacent[other]) == self.k - 1 and other not in self.fixed:
                self.retry_moves([other, *self.adjacent[other]])
                self.reconsider([other])

    def select(self) -> dict[str, str]:
        """Pop each node, and give it a register that no neighbour has taken."""
        members: dict[str, list[str]] = {}
        for node in self.merged_into:
            members.setdefault(self.find(node), []).append(node)
        partners: dict[str, list[str]] = {}
        for one, other in ((self.find(a), self.find(b)) for a, b in self.graph.moves):
            partners.setdefault(one, []).append(other)
            partners.setdefault(other, []).append(one)

        colours = {register: register for register in self.registers}
        for node in reversed(self.stack):
            taken = {colours.get(self.find(other)) for other in self.adjacent[node]}
            # A move that was given up may yet vanish, if its ends happen to get one register.
            wishes = [colours[other] for other in partners.get(node, ()) if other in colours]
            if register := next((r for r in (*wishes, *self.registers) if r not in taken), None):
                colours[node] = register
            nodes = (node, *members.get(node, ()))
            self.emit(Selected(nodes, register, tuple(r for r in self.registers if r in taken)))
        return {n: colours[self.find(n)] for n in self.graph.neighbours if self.find(n) in colours}
