"""What can be said of a grammar without a parser: its recursions and its shortest sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush

from glasscc import limits
from glasscc.grammars.rules import Production, Rules

# For each nonterminal: those that it leads to, each with the first production that does so.
Graph = dict[str, dict[str, Production]]
Sentence = tuple[str, ...]


class Recursions(Mapping[str, tuple[Production, ...]]):
    """The symbols that lead back to themselves, each with a shortest chain of productions.

    A chain is found when it is asked for: all those of one long cycle would be quadratic in size.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        circles = [c for c in components(graph) if len(c) > 1 or c[0] in graph[c[0]]]
        circle_of = {symbol: circle for circle in map(frozenset, circles) for symbol in circle}
        # The symbols that each one is mutually recursive with, itself included.
        self.circle = {symbol: circle_of[symbol] for symbol in graph if symbol in circle_of}

    def __iter__(self) -> Iterator[str]:
        return iter(self.circle)

    def __len__(self) -> int:
        return len(self.circle)

    def __contains__(self, symbol: object) -> bool:
        return symbol in self.circle

    def __getitem__(self, symbol: str) -> tuple[Production, ...]:
        circle, queue = self.circle[symbol], [symbol]
        reached_by: dict[str, Production] = {}
        for source in queue:  # it grows as we go
            for target, production in self._graph[source].items():
                if target in circle and target not in reached_by:
                    reached_by[target] = production
                    queue.append(target)
            if symbol in reached_by:
                break
        chain = [reached_by[symbol]]
        while chain[-1].head != symbol:
            chain.append(reached_by[chain[-1].head])
        return tuple(reversed(chain))


def left_recursive(rules: Rules) -> Recursions:
    """Each A that derives A α, perhaps once the symbols in front of it have vanished."""
    nullable = rules.deriving_only(())
    return Recursions(
        _graph(rules, ((p, s) for p in rules.productions for s in leading(p.body, nullable)))
    )


def cyclic(rules: Rules) -> Recursions:
    """Each A that derives just A, in one step or more."""
    nullable = rules.deriving_only(())

    def alone(body: Sentence) -> Iterable[str]:
        solid = [symbol for symbol in body if symbol not in nullable]
        return () if len(solid) > 1 else solid or body

    return Recursions(_graph(rules, ((p, s) for p in rules.productions for s in alone(p.body))))


def leading(body: Iterable[str], nullable: set[str]) -> Iterator[str]:
    """The symbols of `body` that can come first."""
    for symbol in body:
        yield symbol
        if symbol not in nullable:
            return


def _graph(rules: Rules, edges: Iterable[tuple[Production, str]]) -> Graph:
    graph: Graph = {head: {} for head in rules.by_head}
    for production, symbol in edges:
        if symbol in graph:
            graph[production.head].setdefault(symbol, production)
    return graph


def components(graph: Mapping[str, Iterable[str]]) -> list[list[str]]:
    """The strongly connected components, by Kosaraju's method, each before those it leads to."""
    finished, seen = [], set()
    path: list[tuple[str | None, Iterator[str]]] = [(None, iter(graph))]
    while path:
        node, successors = path[-1]
        if (fresh := next((s for s in successors if s not in seen), None)) is not None:
            seen.add(fresh)
            path.append((fresh, iter(graph[fresh])))
        else:
            path.pop()
            if node is not None:
                finished.append(node)
    predecessors = defaultdict(list)
    for source, targets in graph.items():
        for target in targets:
            predecessors[target].append(source)
    found, unplaced = [], set(graph)
    for root in reversed(finished):
        if root in unplaced:
            unplaced.remove(root)
            found.append(component := [root])
            for member in component:  # it grows as we go
                component += (joining := [p for p in predecessors[member] if p in unplaced])
                unplaced.difference_update(joining)
    return found


def shortest_sentences(rules: Rules, count: int) -> list[Sentence]:
    """Shorter ones first, then in the order in which the terminals appear. No end marker.

    We find the first `count` strings of every symbol, and of every beginning of a body.
    Joining strings never shortens them, so the shortest one in the queue can be settled, as in
    Dijkstra's algorithm: Knuth, "A generalization of Dijkstra's algorithm", 1977.
    """
    symbols = [*rules.terminals, rules.end, *rules.by_head]
    node = {symbol: number for number, symbol in enumerate(symbols)}
    empty = newest = len(symbols)
    joins = defaultdict(list)  # for each node, the (left, right, whole) that it takes part in
    for production in rules.productions:
        left = empty
        parts = [node[symbol] for symbol in production.body] or [empty]
        for place, right in enumerate(parts, 1):
            whole = node[production.head] if place == len(parts) else (newest := newest + 1)
            joins[left].append((left, right, whole))
            joins[right].append((left, right, whole))
            left = whole

    settled: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    queue: list[tuple[int, tuple[int, ...], int]] = [(0, (), node[rules.end]), (0, (), empty)]
    queue += [(1, (node[terminal],), node[terminal]) for terminal in rules.terminals]
    while queue:
        _, string, owner = heappop(queue)
        if len(settled[owner]) == count or string in settled[owner]:
            continue
        settled[owner].append(string)
        for left, right, whole in joins[owner]:
            joined = [string + tail for tail in settled[right] if left == owner]
            joined += [front + string for front in settled[left] if right == owner]
            for longer in joined:
                if len(longer) <= limits.EXAMPLE_TOKENS and len(settled[whole]) < count:
                    heappush(queue, (len(longer), longer, whole))
    return [tuple(symbols[number] for number in string) for string in settled[node[rules.start]]]
