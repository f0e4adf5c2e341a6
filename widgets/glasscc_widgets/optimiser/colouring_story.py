"""Replay the colouring allocator's events, as moments to draw and a sentence for each."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from glasscc.backends import colouring as events
from glasscc.backends.colouring import Graph, colour

Pair = frozenset[str]
SPILLED = "spill"
MOST_LISTED = 6


@dataclass(frozen=True)
class Moment:
    sentence: str
    edges: Collection[Pair] = ()
    moves: Collection[Pair] = ()
    details: Mapping[str, str] = field(default_factory=dict)  # for the nodes that are in the graph
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)  # coalesced, by the one kept
    stack: Sequence[tuple[str, bool]] = ()  # each node, and whether it may spill
    colours: Mapping[str, str | None] = field(default_factory=dict)  # None if spilled
    crossing: Collection[str] = ()  # nodes that are live across a call
    lit: Collection[str | Pair | int] = ()  # nodes, edges and rows of code
    lit_moves: Collection[Pair] = ()
    near: Collection[str] = ()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Iterable[str]) -> str:
    words = [f"`{name}`" for name in names]
    if len(words) > MOST_LISTED:
        words[MOST_LISTED - 1 :] = [f"{len(words) - MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def number(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".") if value >= 0.01 else f"{value:.2g}"


def edges_of(neighbours: Mapping[str, Iterable[str]]) -> list[Pair]:
    return list(dict.fromkeys(Pair((a, b)) for a, others in neighbours.items() for b in others))


def crossing_in(graph: Graph, clobbered: Collection[str]) -> set[str]:
    """In a graph made from code, only a call makes a variable interfere with a register."""
    return {node for node, others in graph.neighbours.items() if others.keys() & clobbered}


def outcome(graph: Graph, registers: Sequence[str], colours: Mapping[str, str]) -> str:
    spilled = [node for node in graph.neighbours if node not in colours]
    used = {colours[node] for node in colours if node not in registers}
    parts = [
        f"{len(used)} of {counted(len(registers), 'register')} given out",
        f"{listed(spilled)} spilled" if spilled else "nothing spilled",
    ]
    if graph.moves:
        gone = sum(a in colours and colours[a] == colours.get(b) for a, b in graph.moves)
        parts.append(f"{gone:,} of {counted(len(graph.moves), 'move')} removed")
    return "; ".join(parts) + "."


class Story:
    """A moment shows the graph as its decision found it, so that the numbers can be checked."""

    def __init__(self, graph: Graph, registers: Sequence[str], clobbered: Collection[str]) -> None:
        self.graph, self.registers, self.k = graph, registers, len(registers)
        self.adjacent = {node: dict(others) for node, others in graph.neighbours.items()}
        self.groups: dict[str, tuple[str, ...]] = {node: (node,) for node in graph.neighbours}
        self.moves = [Pair(move) for move in graph.moves]
        self.costs = {node: graph.costs.get(node, 1) for node in graph.neighbours}
        self.clobbered, self.crossing = clobbered, crossing_in(graph, clobbered)
        self.stack: list[tuple[str, bool]] = []
        self.colours: dict[str, str | None] = {}

    def moments(self) -> Iterator[Moment]:
        heard: list[object] = []
        result = colour(self.graph, self.registers, heard.append)
        yield self.taking_apart(
            f"There {'is' if self.k == 1 else 'are'} K = {counted(self.k, 'register')}: "
            f"{listed(self.registers)}. A node's degree is its number of neighbours, "
            f"and it is crowded if that is {self.k} or more."
        )
        for event in heard:
            match event:
                case events.Simplified(node, degree):
                    yield self.simplified(node, degree)
                case events.Coalesced(kept, merged, test):
                    yield self.coalesced(kept, merged, test)
                case events.Constrained(one, other):
                    yield self.constrained(one, other)
                case events.Frozen(node, degree):
                    yield self.frozen(node, degree)
                case events.MaySpill(node, cost, degree):
                    yield self.may_spill(node, cost, degree)
        self.colours = {n: r for r in self.adjacent for n in self.groups[r]}
        if self.stack:
            yield self.putting_back(
                "Nothing is left to take out. Now the nodes come back, last out first, "
                "and each takes a register that none of its neighbours has."
            )
        yield from (self.selected(event) for event in heard if isinstance(event, events.Selected))
        yield self.putting_back(f"Done: {outcome(self.graph, self.registers, result)}")

    def taking_apart(self, sentence: str) -> Moment:
        return Moment(
            sentence,
            edges_of(self.adjacent),
            list(self.moves),
            {node: f"deg {len(others)}" for node, others in self.adjacent.items()},
            dict(self.groups),
            list(self.stack),
            crossing=[n for n in self.adjacent if any(m in self.crossing for m in self.groups[n])],
        )

    def putting_back(self, sentence: str) -> Moment:
        back = self.colours.keys()
        return Moment(
            sentence,
            [edge for edge in edges_of(self.graph.neighbours) if edge <= back],
            [Pair(move) for move in self.graph.moves if set(move) <= back],
            {node: register or SPILLED for node, register in self.colours.items()},
            {node: self.groups[node] for node, _ in self.stack},
            list(self.stack),
            dict(self.colours),
            self.crossing,
        )

    def name(self, node: str) -> str:
        group = self.groups[node]
        return "&".join(group if len(group) <= 3 else [*group[:2], "…"])

    def names(self, nodes: Iterable[str]) -> str:
        return listed(map(self.name, nodes))

    def degree_of(self, node: str, degree: int) -> str:
        fixed = sum(other in self.registers for other in self.adjacent[node])
        return f"degree {degree}" + f" (counting {counted(fixed, 'register')})" * bool(fixed)

    def simplified(self, node: str, degree: int) -> Moment:
        return self.pushed(
            node,
            f"Simplify: `{self.name(node)}` has {self.degree_of(node, degree)}, less than "
            f"K = {self.k}, so a register is sure to be left for it. It goes on the stack.",
        )

    def may_spill(self, node: str, cost: float, degree: int) -> Moment:
        ratios = {
            other: (self.costs[other], len(neighbours))
            for other, neighbours in self.adjacent.items()
            if other not in self.registers
        }
        rivals = sorted((n for n in ratios if n != node), key=lambda n: ratios[n][0] / ratios[n][1])
        against = ", ".join(
            f"{number(ratios[n][0] / ratios[n][1])} for `{self.name(n)}`" for n in rivals[:3]
        )
        is_tie = any(ratios[n][0] / ratios[n][1] == cost / degree for n in rivals)
        moment = self.pushed(
            node,
            f"Spill? Every node is crowded. `{self.name(node)}` has the least cost ÷ degree, "
            f"{number(cost)} ÷ {degree} = {number(cost / degree)}"
            + f", against {against}" * bool(rivals)
            + " (a tie goes to the first listed)" * is_tie
            + ". It goes on the stack, marked `?`: it may yet find a register.",
            may_spill=True,
        )
        details = {n: f"{number(price)}/{count}" for n, (price, count) in ratios.items()}
        return replace(moment, details={**moment.details, **details})

    def pushed(self, node: str, sentence: str, may_spill: bool = False) -> Moment:
        self.stack.append((node, may_spill))
        edges = [Pair((node, other)) for other in self.adjacent[node]]
        moment = replace(self.taking_apart(sentence), lit=[node, *edges])
        self.remove(node)
        return moment

    def remove(self, node: str) -> None:
        self.moves = [move for move in self.moves if node not in move]
        for other in self.adjacent.pop(node):
            del self.adjacent[other][node]

    def crowded_round(self, one: str, other: str) -> list[str]:
        """The neighbours that would be crowded if these two were one node."""
        first, second = self.adjacent[one], self.adjacent[other]
        return [
            node
            for node in first | second
            if node in self.registers
            or len(self.adjacent[node]) - (node in first and node in second) >= self.k
        ]

    def coalesced(self, kept: str, merged: str, test: str) -> Moment:
        if test == "Briggs":
            near = self.crowded_round(kept, merged)
            which = f" ({self.names(near)})" * bool(near)
            reason = (
                f"together they would have {counted(len(near), 'crowded neighbour')}{which}, "
                f"fewer than K = {self.k}"
            )
            # These look crowded in the picture, which shows the graph before the merge.
            shared = (n for n in self.adjacent[kept] if n in self.adjacent[merged])
            if eased := [n for n in shared if n not in near and len(self.adjacent[n]) == self.k]:
                reason += f". The merge leaves {self.names(eased)} with degree {self.k - 1}"
        else:
            near = list(self.adjacent[merged])
            reason = self.george(kept, merged)
        sentence = f"Coalesce {self.names([kept, merged])}, by {test}'s test: {reason}."
        moment = self.about_move(sentence, kept, merged, near)
        for node in self.adjacent[merged]:
            self.adjacent[kept][node] = self.adjacent[node][kept] = None
        renamed = (Pair(kept if end == merged else end for end in move) for move in self.moves)
        self.moves = [move for move in renamed if len(move) == 2]
        self.remove(merged)
        self.groups[kept] += self.groups.pop(merged)
        self.costs[kept] += self.costs[merged]
        return moment

    def george(self, kept: str, merged: str) -> str:
        neighbours = self.adjacent[merged]
        if not neighbours:
            return f"`{self.name(merged)}` has no neighbours to bring along"
        shared = [
            n for n in neighbours if n in self.adjacent[kept] or {n, kept} <= {*self.registers}
        ]
        rest = [n for n in neighbours if n not in shared]
        already = f"with `{self.name(kept)}` already"
        if kept in self.clobbered and all(node in self.crossing for node in shared):
            already += ", by crossing a call"
        light, whose = f"degree less than K = {self.k}", f"of `{self.name(merged)}`"
        if not (shared and rest):
            fact = f"interferes {already}" if shared else f"has {light}"
            return f"every neighbour {whose} ({self.names(neighbours)}) {fact}"
        return (
            f"of the {len(neighbours)} neighbours {whose}, {len(shared)} ({self.names(shared)}) "
            f"{'interferes' if len(shared) == 1 else 'interfere'} {already}, and "
            f"{len(rest)} ({self.names(rest)}) {'has' if len(rest) == 1 else 'have'} {light}"
        )

    def constrained(self, one: str, other: str) -> Moment:
        why = "are different registers" if {one, other} <= {*self.registers} else "interfere"
        sentence = f"{self.names([one, other])} {why}, so the move between them has to stay."
        moment = self.about_move(sentence, one, other)
        self.moves.remove(Pair((one, other)))
        return moment

    def about_move(self, sentence: str, one: str, other: str, near: Sequence[str] = ()) -> Moment:
        moment = self.taking_apart(sentence)
        return replace(moment, lit=[one, other], lit_moves=[Pair((one, other))], near=near)

    def frozen(self, node: str, degree: int) -> Moment:
        moves = [move for move in self.moves if node in move]
        partners = list(dict.fromkeys(end for move in moves for end in move - {node}))
        near = self.crowded_round(node, partners[0]) if len(partners) == 1 else []
        is_why = len(near) >= self.k and partners[0] not in self.registers
        sentence = (
            f"Freeze: no test has let `{self.name(node)}` coalesce with {self.names(partners)}"
            + f" (together they would have {counted(len(near), 'crowded neighbour')})" * is_why
            + f", and nothing else can be simplified. It has {self.degree_of(node, degree)}, "
            f"less than K = {self.k}, so giving up its move{'s' * (len(moves) > 1)} frees it."
        )
        moment = self.taking_apart(sentence)
        self.moves = [move for move in self.moves if node not in move]
        return replace(moment, lit=[node], lit_moves=moves, near=near if is_why else ())

    def selected(self, event: events.Selected) -> Moment:
        node, was_doubtful = self.stack.pop()
        neighbours = (other for member in event.nodes for other in self.graph.neighbours[member])
        near = [other for other in neighbours if self.colours.get(other)]
        self.colours |= dict.fromkeys(event.nodes, event.register)
        crosses = any(member in self.crossing for member in event.nodes)
        taken = [r for r in event.taken if not (crosses and r in self.clobbered)]
        reasons = [f"it crosses a call, which rules out {listed(self.clobbered)}"] * crosses
        reasons += [f"its neighbours hold {listed(taken)}"] * bool(taken)
        held = "; ".join(reasons) or "no neighbour has a register yet"
        if event.register is None:
            sentence = f"Spill `{self.name(node)}`: {held}. No register is left for it."
        else:
            sentence = f"Select for `{self.name(node)}`: {held}. It gets `{event.register}`."
            if event.register != next(r for r in self.registers if r not in event.taken):
                sentence += " The other end of a move has that one, so the move can go after all."
            if was_doubtful:
                sentence += " It was crowded, but need not be spilled."
        return replace(self.putting_back(sentence), lit=event.nodes, near=near)
