"""State elimination: take states out one by one, and write the paths through each on the edges.

Sipser, *Introduction to the Theory of Computation*, lemma 1.60.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from glasscc import limits
from glasscc.automata.algebra import Algebra
from glasscc.automata.escapes import refuse
from glasscc.automata.machines import NFA
from glasscc.automata.patterns import Pattern
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Framed:
    """A new start and a new final state, numbered after the others, and one pattern an edge."""

    start: int
    final: int
    edges: Mapping[tuple[int, int], Pattern]


@dataclass(frozen=True)
class Rerouted:
    """`new` is `old | into loop* onward`, tidied."""

    source: int
    target: int
    into: Pattern  # from the source to the removed state
    onward: Pattern  # from the removed state to the target
    old: Pattern | None  # None if there was no such edge
    new: Pattern


@dataclass(frozen=True)
class Removed:
    """The state goes, with its edges. With no changes, it lay on no path from start to final."""

    state: int
    loop: Pattern | None
    changes: tuple[Rerouted, ...]


def eliminate(nfa: NFA, emit: Emit = ignore) -> Pattern:
    """A pattern for the language of `nfa`. Its `str` is text that `Regex` reads."""
    if len(nfa.states) > limits.ELIMINATED_STATES:
        refuse(f"state elimination has a limit of {limits.ELIMINATED_STATES:,} states", nfa.span)
    limits.allow_nesting()
    graph, start, final = _Graph(nfa), len(nfa.states), len(nfa.states) + 1
    graph.add(start, nfa.start, graph.algebra.epsilon)
    for source, label, target in nfa.edges:
        graph.add(source, target, graph.algebra.label(label))
    for state in nfa.accepting:
        graph.add(state, final, graph.algebra.epsilon)
    edges = {(s, t): pattern for s, row in enumerate(graph.leaving) for t, pattern in row.items()}
    emit(Framed(start, final, edges))

    useful = _reachable(start, graph.leaving) & _reachable(final, graph.entering)
    for state in sorted(set(range(start)) - useful):
        emit(Removed(state, graph.detach(state)[1], ()))
    # Any order gives the same language, but the cheapest state first gives a short pattern.
    costs = {state: graph.cost(state) for state in sorted(useful - {start, final})}
    while costs:
        state = min(costs, key=costs.__getitem__)
        del costs[state]
        neighbours = graph.entering[state].keys() | graph.leaving[state].keys()
        emit(graph.bypass(state))
        costs.update({other: graph.cost(other) for other in neighbours if other in costs})
    return graph.leaving[start].get(final, graph.algebra.nothing)


Neighbours = dict[int, Pattern]


class _Graph:
    """A generalised NFA: at most one edge from one state to another, labelled with a pattern."""

    def __init__(self, nfa: NFA) -> None:
        self.algebra = Algebra(nfa.span)
        self.leaving: list[Neighbours] = [{} for _ in range(len(nfa.states) + 2)]
        self.entering: list[Neighbours] = [{} for _ in self.leaving]
        self.total_length = 0

    def add(self, source: int, target: int, pattern: Pattern) -> Pattern:
        if old := self.leaving[source].get(target):
            pattern = self.algebra.union(old, pattern)
            self.total_length -= self.algebra.length[old]
        self.leaving[source][target] = self.entering[target][source] = pattern
        self.total_length += self.algebra.length[pattern]
        if self.total_length > limits.ELIMINATED_TEXT:
            limit = f"the limit of {limits.ELIMINATED_TEXT:,} characters"
            why = "an expression can be exponentially longer than its automaton"
            refuse(f"the regular expression grows past {limit}", self.algebra.span, help=why)
        if self.algebra.depth[pattern] > limits.NESTING:
            limit = f"the limit of {limits.NESTING:,} levels"
            refuse(f"the regular expression nests deeper than {limit}", self.algebra.span)
        return pattern

    def detach(self, state: int) -> tuple[Neighbours, Pattern | None, Neighbours]:
        """Take away the edges of `state`: those that enter it, its loop, and those that leave."""
        entering, leaving = self.entering[state], self.leaving[state]
        if loop := leaving.pop(state, None):
            self.total_length -= self.algebra.length[entering.pop(state)]
        for source in entering:
            self.total_length -= self.algebra.length[self.leaving[source].pop(state)]
        for target in leaving:
            self.total_length -= self.algebra.length[self.entering[target].pop(state)]
        return entering, loop, leaving

    def bypass(self, state: int) -> Removed:
        entering, loop, leaving = self.detach(state)
        around = self.algebra.star(loop or self.algebra.nothing)
        changes = []
        for source, into in entering.items():
            for target, onward in leaving.items():
                old = self.leaving[source].get(target)
                new = self.add(source, target, self.algebra.sequence(into, around, onward))
                changes.append(Rerouted(source, target, into, onward, old, new))
        return Removed(state, loop, tuple(changes))

    def cost(self, state: int) -> int:
        """How much text its removal adds: each of its edges is copied into every path on it."""
        length = self.algebra.length
        ins = [length[p] for source, p in self.entering[state].items() if source != state]
        outs = [length[p] for target, p in self.leaving[state].items() if target != state]
        loop = length[self.leaving[state][state]] if state in self.leaving[state] else 0
        paths = len(ins) * len(outs)
        return sum(ins) * (len(outs) - 1) + sum(outs) * (len(ins) - 1) + loop * (paths - 1)


def _reachable(state: int, neighbours: list[Neighbours]) -> set[int]:
    reached, pending = {state}, [state]
    while pending:
        fresh = neighbours[pending.pop()].keys() - reached
        reached |= fresh
        pending += fresh
    return reached
