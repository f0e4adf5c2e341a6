"""The subset construction: a DFA state is the set of states that the NFA could be in.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 3.20.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count, islice, product
from string import ascii_uppercase

from glasscc import limits
from glasscc.automata.characters import Characters, input_symbols
from glasscc.automata.machines import DFA, NFA, Subset
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Started:
    """The DFA's start is the ε-closure of the NFA's."""

    closure: frozenset[int]


@dataclass(frozen=True)
class Moved:
    """One entry of the table: ε-closure(move(state, symbol)) is the subset numbered `target`."""

    state: int
    symbol: int
    move: frozenset[int]
    closure: frozenset[int]
    target: int | None  # None if the move is empty
    is_new: bool


Moves = list[tuple[int, int]]  # from one state: (symbol, target)


def determinise(nfa: NFA, emit: Emit = ignore) -> DFA:
    symbols, moves = _moves_by_symbol(nfa)
    found, table = _Found(nfa), []
    subsets = found.subsets
    start = found.closure_of((nfa.start,))
    emit(Started(found.members(start)))
    for state, subset in enumerate(subsets):  # the list grows as we go: it is the queue too
        reached: dict[int, list[int]] = defaultdict(list)  # move(subset, symbol), for each symbol
        for symbol, destination in chain.from_iterable(map(moves.__getitem__, subset)):
            reached[symbol].append(destination)
        row = []
        for symbol in range(len(symbols)):
            move, next_number = tuple(reached.get(symbol, ())), len(subsets)
            target = found.closure_of(move) if move else None
            row.append(target)
            if emit is not ignore:
                closure = found.members(target)
                emit(Moved(state, symbol, frozenset(move), closure, target, target == next_number))
        table.append(tuple(row))
        found.count_row(len(row), filled=len(reached))

    accepting = _accepting(nfa, subsets)
    # A machine that was deterministic already keeps its own names.
    is_same = all(len(subset) == 1 for subset in subsets) and not nfa.has_made_up_names
    names = tuple(nfa.states[state] for [state] in subsets) if is_same else _names(nfa, subsets)
    return DFA(
        names, start, accepting, symbols, tuple(table), tuple(subsets), is_same, span=nfa.span
    )


def _accepting(nfa: NFA, subsets: list[Subset]) -> dict[int, str]:
    """A subset accepts if a member does. In a lexer, the earliest rule names the token."""
    rank = {state: place for place, state in enumerate(nfa.accepting)}
    all_finals = frozenset(rank)
    return {
        state: nfa.accepting[min(finals, key=rank.__getitem__)]
        for state, subset in enumerate(subsets)
        if (finals := all_finals.intersection(subset))
    }


class _Found:
    """The subsets so far, numbered in order of discovery, and what they have cost."""

    def __init__(self, nfa: NFA) -> None:
        self.nfa = nfa
        self.subsets: list[Subset] = []
        self._numbers: dict[Subset, int] = {}
        self._by_move: dict[tuple[int, ...], int] = {}  # so that no move is closed twice
        self._work = self._filled = 0

    def closure_of(self, move: tuple[int, ...]) -> int:
        """The number of the ε-closure of `move`, which is added if it is new."""
        if (number := self._by_move.get(move)) is None:
            closure = tuple(sorted(self.nfa.closure(move)))
            number = self._by_move[move] = self._numbers.setdefault(closure, len(self.subsets))
            if number == len(self.subsets):
                self.subsets.append(closure)
        self._work += len(self.subsets[number])
        if self._work > limits.SUBSET_WORK:
            _check_limits(self.nfa, self._filled, len(self.subsets), self._work)
        return number

    def members(self, number: int | None) -> frozenset[int]:
        return frozenset(() if number is None else self.subsets[number])

    def count_row(self, entries: int, filled: int) -> None:
        self._work += entries
        self._filled += filled
        _check_limits(self.nfa, self._filled, len(self.subsets), self._work)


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
    _check_limits(nfa, entries)
    symbols, edges_with = input_symbols(list(by_label)), list(by_label.values())
    moves: list[Moves] = [[] for _ in nfa.states]
    for symbol, holders in enumerate(symbols.values()):
        for edge in (edge for label in holders for edge in edges_with[label]):
            moves[edge.source].append((symbol, edge.target))
    return tuple(symbols), moves


def _names(nfa: NFA, subsets: list[Subset]) -> tuple[str, ...]:
    """A to Z, then AA, AB and so on, with a prime if the NFA has taken any of those."""
    spellings = (s for length in count(1) for s in product(ascii_uppercase, repeat=length))
    names, taken = [*map("".join, islice(spellings, len(subsets)))], set(nfa.states)
    while not taken.isdisjoint(names):
        names = [f"{name}′" for name in names]
    return tuple(names)


def _check_limits(nfa: NFA, moves: int, states: int = 0, work: int = 0) -> None:
    if states > limits.AUTOMATON_STATES:
        message = f"the DFA needs more than the limit of {limits.AUTOMATON_STATES:,} states"
    elif work > limits.SUBSET_WORK:
        message = f"the DFA's table lists more than the limit of {limits.SUBSET_WORK:,} NFA states"
    elif moves > limits.MOVES:
        message = f"the transition table needs more than the limit of {limits.MOVES:,} moves"
    else:
        return
    why = "an NFA with n states can have 2ⁿ different subsets; try a smaller count"
    raise CompileError(Diagnostic(message, nfa.span, help=why if states else ""))
