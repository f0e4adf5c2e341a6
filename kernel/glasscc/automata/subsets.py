"""The subset construction: a DFA state is the set of states that the NFA could be in.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 3.20.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count, islice, product
from string import ascii_uppercase
from typing import NoReturn

from glasscc import limits
from glasscc.automata.characters import Characters, input_symbols
from glasscc.automata.machines import DFA, NFA, Subset
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Started:
    closure: frozenset[int]


@dataclass(frozen=True)
class Moved:
    state: int
    symbol: int
    move: frozenset[int]
    closure: frozenset[int]
    target: int | None  # None if the move is empty
    is_new: bool


Moves = list[tuple[int, int]]  # from one state: (symbol, target)


def determinise(nfa: NFA, emit: Emit = ignore) -> DFA:
    symbols, moves = _moves_by_symbol(nfa)
    subsets = [tuple(sorted(nfa.closure([nfa.start])))]
    numbers = {subsets[0]: 0}
    emit(Started(frozenset(subsets[0])))
    # A move that has been met before leads where it led then, with no need to close it again.
    leads_to: dict[Subset, int] = {}
    table, work = [], 0
    for state, subset in enumerate(subsets):  # the list grows as we go: it is the queue too
        reached: dict[int, list[int]] = defaultdict(list)
        for symbol, destination in chain.from_iterable(map(moves.__getitem__, subset)):
            reached[symbol].append(destination)
        row: list[int | None] = [None] * len(symbols)
        work += len(row)
        for symbol in sorted(reached) if emit is ignore else range(len(symbols)):
            move, known = tuple(reached[symbol]), len(subsets)
            if not move:
                emit(Moved(state, symbol, frozenset(), frozenset(), None, is_new=False))
                continue
            if (target := leads_to.get(move)) is None:
                closure = tuple(sorted(nfa.closure(move)))
                target = leads_to[move] = numbers.setdefault(closure, known)
                if target == known:
                    subsets.append(closure)
            row[symbol], closure = target, subsets[target]
            if emit is not ignore:
                emit(
                    Moved(
                        state, symbol, frozenset(move), frozenset(closure), target, target == known
                    )
                )
            work += max(len(move), len(closure))
            if work > limits.SUBSET_WORK or len(subsets) > limits.AUTOMATON_STATES:
                _refuse(nfa, len(subsets))
        table.append(tuple(row))

    rank = {state: place for place, state in enumerate(nfa.accepting)}
    all_finals = frozenset(rank)
    accepting = {
        state: nfa.accepting[min(finals, key=rank.__getitem__)]
        for state, subset in enumerate(subsets)
        if (finals := all_finals.intersection(subset))
    }
    names = _names(nfa, subsets)
    return DFA(names, 0, accepting, symbols, tuple(table), tuple(subsets), span=nfa.span)


def _moves_by_symbol(nfa: NFA) -> tuple[tuple[Characters, ...], list[Moves]]:
    """The input symbols, and each state's moves on them."""
    by_label = defaultdict(list)
    for edge in nfa.edges:
        if edge.label is not None:
            by_label[edge.label].append(edge)
    # Each edge is listed under every symbol that its label holds, so count them first.
    cuts = sorted({bound for label in by_label for bound in label.bounds})
    entries = sum(
        len(edges) * (bisect_left(cuts, stop) - bisect_left(cuts, start))
        for label, edges in by_label.items()
        for start, stop in label.ranges
    )
    if entries > limits.SUBSET_WORK:
        _refuse(nfa, 0)
    symbols, edges_with = input_symbols(list(by_label)), list(by_label.values())
    moves: list[Moves] = [[] for _ in nfa.states]
    for symbol, holders in enumerate(symbols.values()):
        for edge in (edge for label in holders for edge in edges_with[label]):
            moves[edge.source].append((symbol, edge.target))
    return tuple(symbols), moves


def _names(nfa: NFA, subsets: list[Subset]) -> tuple[str, ...]:
    """A to Z, then AA, AB…; but a machine that was deterministic keeps its own names."""
    if all(len(subset) == 1 for subset in subsets) and not nfa.has_made_up_names:
        return tuple(nfa.states[state] for subset in subsets for state in subset)
    spellings = (s for length in count(1) for s in product(ascii_uppercase, repeat=length))
    names, taken = [*map("".join, islice(spellings, len(subsets)))], set(nfa.states)
    while not taken.isdisjoint(names):
        names = [f"{name}′" for name in names]
    return tuple(names)


def _refuse(nfa: NFA, found: int) -> NoReturn:
    if found > limits.AUTOMATON_STATES:
        message = f"the DFA needs more than the limit of {limits.AUTOMATON_STATES:,} states"
    else:
        message = f"the DFA's table lists more than the limit of {limits.SUBSET_WORK:,} NFA states"
    why = "an NFA with n states can have 2ⁿ different subsets; try a smaller count"
    raise CompileError(Diagnostic(message, nfa.span, help=why))
