"""Minimisation by partition refinement: keep states together until a symbol tells them apart.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 3.39. One idea of Hopcroft's makes it quick: when
a group splits, its largest part keeps its number, so only edges into the others need a second look.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from glasscc.automata.machines import DFA, Subset
from glasscc.tracing import Emit, ignore

Group = frozenset[int]
Sources = list[list[tuple[int, int]]]  # the table backwards: for each target, (symbol, source)
NO_GROUP = -1  # for a state that was dropped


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
    groups = _by_verdict(dfa, useful)
    emit(Partitioned(tuple(map(frozenset, groups))))
    group_of = [NO_GROUP] * len(dfa.states)
    for number, group in enumerate(groups):
        for state in group:
            group_of[state] = number

    # For each symbol, the states whose move on it may now lead to a different group.
    doubtful: list[set[int]] = [set() for _ in dfa.symbols]
    _doubt(useful, sources, doubtful)
    round_ = 0
    while any(doubtful) and len(groups) < len(useful):
        round_ += 1
        for symbol in range(len(dfa.symbols)):
            suspects, doubtful[symbol] = doubtful[symbol], set()
            for number, leavers in _by_destination(dfa, symbol, suspects, group_of).items():
                if len(leavers[0]) == len(groups[number]):
                    continue  # they all agree
                new_groups = _split(groups[number], leavers)
                if emit is not ignore:
                    parts = sorted(map(frozenset, [groups[number], *new_groups]), key=min)
                    emit(Split(round_, symbol, tuple(parts)))
                for members in new_groups:
                    for state in members:
                        group_of[state] = len(groups)
                    groups.append(set(members))
                    _doubt(members, sources, doubtful)
    return _merged(dfa, sorted(tuple(sorted(group)) for group in groups))


def _by_verdict(dfa: DFA, states: set[int]) -> list[set[int]]:
    """Even the empty string tells states apart, if they accept different things."""
    groups = defaultdict(set)
    for state in sorted(states):
        groups[dfa.accepting.get(state)].add(state)
    return list(groups.values())


def _sources(dfa: DFA) -> Sources:
    sources: Sources = [[] for _ in dfa.states]
    for state, row in enumerate(dfa.table):
        for symbol, target in enumerate(row):
            if target is not None:
                sources[target].append((symbol, state))
    return sources


def _useful_states(dfa: DFA, sources: Sources) -> set[int]:
    """Those from which some string is accepted: search backwards from the accepting states."""
    useful, pending = set(dfa.accepting), list(dfa.accepting)
    while pending:
        for _, source in sources[pending.pop()]:
            if source not in useful:
                useful.add(source)
                pending.append(source)
    return useful


def _doubt(moved: Iterable[int], sources: Sources, doubtful: list[set[int]]) -> None:
    """These states have a new group, so every move into them needs another look."""
    for state in moved:
        for symbol, source in sources[state]:
            doubtful[symbol].add(source)


def _by_destination(
    dfa: DFA, symbol: int, suspects: set[int], group_of: list[int]
) -> dict[int, list[list[int]]]:
    """For each group, its suspects sorted by the group that `symbol` takes them to."""
    alike, table, size = defaultdict(list), dfa.table, len(group_of)
    for state in sorted(suspects):
        target = table[state][symbol]
        assert target is not None
        alike[group_of[state] * size + group_of[target]].append(state)  # quicker than a pair
    found = defaultdict(list)
    for key, part in alike.items():
        found[key // size].append(part)
    return found


def _split(group: set[int], leavers: list[list[int]]) -> list[list[int]]:
    """Shrink `group` to its largest part, and return the other parts."""
    for part in leavers:
        group.difference_update(part)
    largest = leavers[0] if len(leavers) == 1 else max(leavers, key=len)
    if len(group) < len(largest):
        leavers.remove(largest)
        if group:
            leavers.append(list(group))
            group.clear()
        group.update(largest)
    return leavers


def _merged(dfa: DFA, groups: list[Subset]) -> DFA:
    """One state for each group, named after its first member."""
    number: dict[int | None, int] = {s: index for index, group in enumerate(groups) for s in group}
    groups = groups or [(dfa.start,)]  # even the empty language needs a start
    firsts = [group[0] for group in groups]
    return DFA(
        tuple(dfa.states[first] for first in firsts),
        number.get(dfa.start, 0),
        {number[first]: dfa.accepting[first] for first in firsts if first in dfa.accepting},
        dfa.symbols,
        tuple(tuple(map(number.get, dfa.table[first])) for first in firsts),
        tuple(groups),
        span=dfa.span,
    )
