"""Minimisation by partition refinement: keep states together until a symbol tells them apart.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 3.39. One idea of Hopcroft's makes it quick: when
a group splits, its largest part keeps its number, so only edges into the others need a second look.
"""

from collections import defaultdict
from dataclasses import dataclass

from glasscc.automata.machines import DFA
from glasscc.tracing import Emit, ignore

Group = frozenset[int]


@dataclass(frozen=True)
class Dropped:
    """No string leads from these states to acceptance, so they are as good as a missing move."""

    states: Group


@dataclass(frozen=True)
class Partitioned:
    """The first partition: the states that reject, and those that accept each token."""

    groups: tuple[Group, ...]


@dataclass(frozen=True)
class Split:
    """On `symbol`, the states of each part go to one group (or nowhere), and no two parts agree."""

    round: int
    symbol: int
    parts: tuple[Group, ...]


def minimise(dfa: DFA, emit: Emit = ignore) -> DFA:
    sources = _sources(dfa)
    useful = _useful_states(dfa, sources)
    if dead := frozenset(range(len(dfa.states))) - useful:
        emit(Dropped(dead))
    by_verdict = defaultdict(set)
    for state in sorted(useful):
        by_verdict[dfa.accepting.get(state)].add(state)
    groups = list(by_verdict.values())
    emit(Partitioned(tuple(map(frozenset, groups))))
    group_of = {state: number for number, group in enumerate(groups) for state in group}

    # For each symbol, the states whose move on it may now lead to a different group.
    doubtful = [{source for state in useful for source in into.get(state, ())} for into in sources]
    round_ = 0
    while any(doubtful):
        round_ += 1
        for symbol in range(len(dfa.symbols)):
            suspects, doubtful[symbol] = doubtful[symbol], set()
            for number, leavers in _by_destination(dfa, symbol, suspects, group_of):
                if new_groups := _split(groups[number], leavers):
                    if emit is not ignore:
                        parts = sorted(map(frozenset, [groups[number], *new_groups]), key=min)
                        emit(Split(round_, symbol, tuple(parts)))
                    for group in new_groups:
                        group_of.update(dict.fromkeys(group, len(groups)))
                        groups.append(group)
                        for into, to_review in zip(sources, doubtful, strict=True):
                            to_review.update(s for state in group for s in into.get(state, ()))
    return _merged(dfa, sorted(map(frozenset, groups), key=min))


def _sources(dfa: DFA) -> list[dict[int, list[int]]]:
    """The table backwards: sources[symbol][target]."""
    sources: list[dict[int, list[int]]] = [defaultdict(list) for _ in dfa.symbols]
    for state, row in enumerate(dfa.table):
        for into, target in zip(sources, row, strict=True):
            if target is not None:
                into[target].append(state)
    return sources


def _useful_states(dfa: DFA, sources: list[dict[int, list[int]]]) -> set[int]:
    useful, pending = set(dfa.accepting), list(dfa.accepting)
    while pending:
        state = pending.pop()
        fresh = {source for into in sources for source in into.get(state, ())} - useful
        useful |= fresh
        pending += fresh
    return useful


def _by_destination(
    dfa: DFA, symbol: int, suspects: set[int], group_of: dict[int, int]
) -> list[tuple[int, list[set[int]]]]:
    """For each group, its suspects sorted by the group that `symbol` takes them to."""
    found: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for state in sorted(suspects):
        target = dfa.table[state][symbol]
        assert target is not None
        found[group_of[state]][group_of[target]].add(state)
    return [(number, list(parts.values())) for number, parts in found.items()]


def _split(group: set[int], leavers: list[set[int]]) -> list[set[int]]:
    """Shrink `group` to its largest part, and return the other parts."""
    largest = max(leavers, key=len)
    if len(group) - sum(map(len, leavers)) < len(largest):
        stayers = group.difference(*leavers)
        leavers = [part for part in (*leavers, stayers) if part and part is not largest]
    group.difference_update(*leavers)
    return leavers


def _merged(dfa: DFA, groups: list[Group]) -> DFA:
    """One state for each group, named after its first member."""
    number = {state: index for index, group in enumerate(groups) for state in group}
    groups = groups or [frozenset({dfa.start})]  # even the empty language needs a start
    firsts = [min(group) for group in groups]
    return DFA(
        tuple(dfa.states[first] for first in firsts),
        number.get(dfa.start, 0),
        {number[first]: dfa.accepting[first] for first in firsts if first in dfa.accepting},
        dfa.symbols,
        tuple(tuple(None if t is None else number.get(t) for t in dfa.table[f]) for f in firsts),
        tuple(groups),
        span=dfa.span,
    )
