"""The subset construction: a DFA state is the set of states that the NFA could be in.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithm 3.20.
"""

from collections import defaultdict
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NoReturn

from glasscc import limits
from glasscc.automata.characters import Characters, input_symbols
from glasscc.automata.machines import DFA, NFA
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


def determinise(nfa: NFA, emit: Emit = ignore) -> DFA:
    symbols, moves = _moves_by_symbol(nfa)
    subsets = [nfa.closure([nfa.start])]
    numbers = {subsets[0]: 0}
    emit(Started(subsets[0]))
    table, work = [], 0
    for state, subset in enumerate(subsets):  # the list grows as we go: it is the queue too
        reached = defaultdict(set)
        for member in subset:
            for symbol, destination in moves[member]:
                reached[symbol].add(destination)
        row: list[int | None] = []
        for symbol in range(len(symbols)):
            move = reached.get(symbol, ())
            closure = nfa.closure(move) if move else frozenset()
            if is_new := bool(closure) and closure not in numbers:
                numbers[closure] = len(subsets)
                subsets.append(closure)
            row.append(numbers.get(closure))
            if emit is not ignore:
                emit(Moved(state, symbol, frozenset(move), closure, row[-1], is_new))
            work += 1 + len(closure)
        table.append(tuple(row))
        if len(subsets) > limits.AUTOMATON_STATES or work > limits.SUBSET_WORK:
            _refuse(nfa, len(subsets))

    rank = {state: place for place, state in enumerate(nfa.accepting)}
    accepting = {
        state: nfa.accepting[min(finals, key=rank.__getitem__)]
        for state, subset in enumerate(subsets)
        if (finals := [member for member in subset if member in rank])
    }
    names = _names(nfa, subsets)
    return DFA(names, 0, accepting, symbols, tuple(table), tuple(subsets), span=nfa.span)


def _moves_by_symbol(nfa: NFA) -> tuple[tuple[Characters, ...], list[list[tuple[int, int]]]]:
    """The input symbols, and for each state its (symbol, target) pairs."""
    labels = list(dict.fromkeys(edge.label for edge in nfa.edges if edge.label is not None))
    symbols = input_symbols(labels)
    inside: dict[Characters | None, list[int]] = defaultdict(list)
    for symbol, holders in enumerate(symbols.values()):
        for index in holders:
            inside[labels[index]].append(symbol)
    moves = [[(s, e.target) for e in edges for s in inside[e.label]] for edges in nfa.edges_from]
    return tuple(symbols), moves


def _names(nfa: NFA, subsets: list[frozenset[int]]) -> tuple[str, ...]:
    """A, B, C and so on; but a machine that was deterministic already keeps its own names."""
    if all(len(subset) == 1 for subset in subsets) and not nfa.has_made_up_names:
        return tuple(nfa.states[state] for subset in subsets for state in subset)
    taken = set(nfa.states)
    mark = "′" * any(letters(number) in taken for number in range(len(subsets)))
    return tuple(letters(number) + mark for number in range(len(subsets)))


def letters(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    before, last = divmod(number, 26)
    return (letters(before - 1) if before else "") + ascii_uppercase[last]


def _refuse(nfa: NFA, found: int) -> NoReturn:
    if found > limits.AUTOMATON_STATES:
        message = f"the DFA needs more than the limit of {limits.AUTOMATON_STATES:,} states"
    else:
        message = f"the DFA's table lists more than the limit of {limits.SUBSET_WORK:,} NFA states"
    why = "an NFA with n states can have 2ⁿ different subsets; try a smaller count"
    raise CompileError(Diagnostic(message, nfa.span, help=why))
