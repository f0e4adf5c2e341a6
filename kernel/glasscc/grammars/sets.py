"""Nullable, FIRST and FOLLOW: go through the rules again and again, until a round adds nothing.

Aho, Lam, Sethi and Ullman, *Compilers*, section 4.4.2.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

from glasscc.grammars.rules import EMPTY, Production, Rules
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Nullable:
    """Everything in the body is nullable, so the head is too."""

    round: int
    production: Production


@dataclass(frozen=True)
class Added:
    """`members` are new in the set of `symbol`, because of `production.body[position]`.

    To FIRST they come from that symbol's FIRST. To FOLLOW they come from the FIRST of that symbol,
    which can come next; or, with `position` past the body's end, from the FOLLOW of the head.
    """

    round: int
    set: Literal["FIRST", "FOLLOW"]
    symbol: str
    members: frozenset[str]
    production: Production | None  # None for the end marker, which follows the start
    position: int = 0
    owner: int = 0  # for FOLLOW: where `symbol` itself is in the body


@dataclass(frozen=True)
class Settled:
    """This round added nothing."""

    round: int
    set: Literal["nullable", "FIRST", "FOLLOW"]


class Sets:
    def __init__(self, rules: Rules, emit: Emit = ignore) -> None:
        self.rules, self._emit = rules, emit
        self.nullable: set[str] = set()
        self._starts: dict[str, set[str]] = {head: set() for head in rules.by_head}  # without ε
        self.follow: dict[str, set[str]] = {head: set() for head in rules.by_head}
        self._find_nullable()
        self._find_first()
        self._find_follow()
        self.first = {head: self.first_of([head]) for head in rules.by_head}

    def first_of(self, symbols: Sequence[str]) -> set[str]:
        """The terminals that can begin what `symbols` derives, and ε if it can derive nothing."""
        found = {t for _, starts in self._leading(symbols, 0) for t in starts}
        return found | {EMPTY} if self.nullable.issuperset(symbols) else found

    def _leading(self, symbols: Sequence[str], begin: int) -> Iterator[tuple[int, set[str]]]:
        """Each symbol from `begin` that can come first, those before it vanishing; its FIRST."""
        for position in range(begin, len(symbols)):
            symbol = symbols[position]
            yield position, self._starts.get(symbol, {symbol})
            if symbol not in self.nullable:
                return

    def _find_nullable(self) -> None:
        for round_ in count(1):
            before = len(self.nullable)
            for production in self.rules.productions:
                is_new = production.head not in self.nullable
                if is_new and self.nullable.issuperset(production.body):
                    self.nullable.add(production.head)
                    self._emit(Nullable(round_, production))
            if len(self.nullable) == before:
                self._emit(Settled(round_, "nullable"))
                return

    def _find_first(self) -> None:
        for round_ in count(1):
            changed = False
            for production in self.rules.productions:
                for position, starts in self._leading(production.body, 0):
                    if new := frozenset(starts - self._starts[production.head]):
                        self._starts[production.head] |= new
                        self._emit(
                            Added(round_, "FIRST", production.head, new, production, position)
                        )
                        changed = True
            if not changed:
                self._emit(Settled(round_, "FIRST"))
                return

    def _find_follow(self) -> None:
        rules = self.rules
        if not rules.reads_end_marker:
            self.follow[rules.start].add(rules.end)
            self._emit(Added(0, "FOLLOW", rules.start, frozenset({rules.end}), None))
        # A rule that the start never reaches puts nothing after anything.
        productions = [p for p in rules.productions if p.head in rules.reachable]
        uses = [(p, i) for p in productions for i, s in enumerate(p.body) if s in rules.by_head]
        for round_ in count(1):
            changed = False
            for production, owner in uses:
                symbol = production.body[owner]
                for position, members in self._after(production, owner):
                    if new := frozenset(members - self.follow[symbol]):
                        self.follow[symbol] |= new
                        self._emit(
                            Added(round_, "FOLLOW", symbol, new, production, position, owner)
                        )
                        changed = True
            if not changed:
                self._emit(Settled(round_, "FOLLOW"))
                return

    def _after(self, production: Production, owner: int) -> Iterator[tuple[int, set[str]]]:
        yield from self._leading(production.body, owner + 1)
        if self.nullable.issuperset(production.body[owner + 1 :]):
            yield len(production.body), self.follow[production.head]
