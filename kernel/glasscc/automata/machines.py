"""Finite automata. A state is an index into `states`, which holds the names."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Protocol

from glasscc.automata.characters import Characters
from glasscc.source import Span
from glasscc.tracing import Emit, ignore

Subset = tuple[int, ...]  # states in rising order: a tenth of the memory of a set
NEARBY = 16  # remembering larger closures could take memory of the square of the NFA's size


class Edge(NamedTuple):
    source: int
    label: Characters | None  # None is ε
    target: int


class Regular(Protocol):
    """Anything that stands for a regular language."""

    def dfa(self) -> DFA: ...


@dataclass(frozen=True, eq=False, repr=False)
class Automaton(ABC):
    states: tuple[str, ...]
    start: int
    # Each accepting state, with the token that it announces in a lexer, and otherwise "".
    # In an NFA, an earlier entry outranks a later one.
    accepting: Mapping[int, str]
    span: Span = field(kw_only=True)  # what to blame if it grows past a limit

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {len(self.states):,} states>"

    @abstractmethod
    def dfa(self) -> DFA: ...

    def minimal_dfa(self, emit: Emit = ignore) -> DFA:
        from glasscc.automata.minimisation import minimise

        return minimise(self.dfa(), emit)

    def counterexample(self, other: Regular) -> str | None:
        """A shortest string that just one of the two accepts, or None if there is none."""
        from glasscc.automata.comparison import counterexample

        return counterexample(self.dfa(), other.dfa())


@dataclass(frozen=True, eq=False, repr=False)
class NFA(Automaton):
    edges: tuple[Edge, ...]
    has_made_up_names: bool = False  # numbered by Thompson's construction, not named by a person

    @cached_property
    def edges_from(self) -> list[list[Edge]]:
        leaving: list[list[Edge]] = [[] for _ in self.states]
        for edge in self.edges:
            leaving[edge.source].append(edge)
        return leaving

    @cached_property
    def _free_moves(self) -> list[list[int]]:
        return [[e.target for e in edges if e.label is None] for edges in self.edges_from]

    @cached_property
    def _nearby(self) -> list[frozenset[int]]:
        """Each state's own ε-closure where that is small, and otherwise nothing."""
        found = (frozenset(islice(self._search([s]), NEARBY + 1)) for s in range(len(self.states)))
        return [closure if len(closure) <= NEARBY else frozenset() for closure in found]

    def closure(self, states: Iterable[int]) -> frozenset[int]:
        """ε-closure: everywhere that these states lead without reading anything."""
        states = tuple(states)
        known = [*map(self._nearby.__getitem__, states)]
        return frozenset().union(*known) if all(known) else frozenset(self._search(states))

    def _search(self, states: Iterable[int]) -> Iterator[int]:
        reached = set(states)
        pending, free_moves = list(reached), self._free_moves
        while pending:
            yield (state := pending.pop())
            for target in free_moves[state]:
                if target not in reached:
                    reached.add(target)
                    pending.append(target)

    def move(self, states: Iterable[int], character: str) -> frozenset[int]:
        """Where these states lead by reading `character`."""
        leaving = (edge for state in states for edge in self.edges_from[state])
        return frozenset(e.target for e in leaving if e.label is not None and character in e.label)

    def accepts(self, text: str) -> bool:
        live = self.closure([self.start])
        for character in text:
            live = self.closure(self.move(live, character))
        return any(state in self.accepting for state in live)

    def nfa(self) -> NFA:
        return self

    def dfa(self, emit: Emit = ignore) -> DFA:
        from glasscc.automata.subsets import determinise

        return determinise(self, emit)


@dataclass(frozen=True, eq=False, repr=False)
class DFA(Automaton):
    """There is no dead state: a missing move, None, rejects."""

    symbols: tuple[Characters, ...]  # disjoint
    table: tuple[tuple[int | None, ...], ...]  # table[state][symbol]
    made_from: tuple[Subset, ...]  # for each state, the states of an earlier machine
    keeps_typed_names: bool = False

    def as_listed(self, states: Iterable[int]) -> list[int]:
        """In order of discovery; but a machine that a person typed keeps that person's order."""
        return sorted(states, key=self.made_from.__getitem__ if self.keeps_typed_names else None)

    @cached_property
    def members(self) -> tuple[frozenset[int], ...]:
        return tuple(map(frozenset, self.made_from))

    def column_of(self, character: str) -> int | None:
        return next((i for i, symbol in enumerate(self.symbols) if character in symbol), None)

    def step(self, state: int | None, character: str) -> int | None:
        column = self.column_of(character)
        return None if state is None or column is None else self.table[state][column]

    def accepts(self, text: str) -> bool:
        state: int | None = self.start
        for character in text:
            state = self.step(state, character)
        return state in self.accepting

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """One for each pair of states that any symbols join."""
        joining = defaultdict(list)
        for source, row in enumerate(self.table):
            for symbol, target in zip(self.symbols, row, strict=True):
                if target is not None:
                    joining[source, target].append(symbol)
        return tuple(Edge(s, Characters.union(labels), t) for (s, t), labels in joining.items())

    def nfa(self) -> NFA:
        """Every DFA is an NFA."""
        return NFA(self.states, self.start, self.accepting, self.edges, span=self.span)

    def dfa(self) -> DFA:
        return self
