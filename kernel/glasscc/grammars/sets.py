"""Nullable, FIRST and FOLLOW: go through the rules again and again, until a round adds nothing.

Aho, Lam, Sethi and Ullman, *Compilers*, section 4.4.2.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Literal

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.analysis import leading
from glasscc.grammars.rules import EMPTY, Production, Rules
from glasscc.tracing import Emit, ignore

VISIT = 10  # looking at a set costs about as much as looking at this many members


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
        self.rules, self._emit, self._work = rules, emit, 0
        self.nullable: set[str] = set()
        self._starts: dict[str, set[str]] = {head: set() for head in rules.by_head}  # without ε
        self.follow: dict[str, set[str]] = {head: set() for head in rules.by_head}
        self._find_nullable()
        self._find_first()
        self._find_follow()
        self.first = {head: self.first_of([head]) for head in rules.by_head}

    def first_of(self, symbols: Sequence[str], begin: int = 0) -> set[str]:
        """The terminals that can begin `symbols[begin:]`, and ε if that can derive nothing."""
        found: set[str] = set()
        for _, starts in self._leading(symbols, begin, then={EMPTY}):
            found |= starts
        return found

    def _leading(
        self, symbols: Sequence[str], begin: int, then: set[str]
    ) -> Iterator[tuple[int, set[str]]]:
        """The FIRST of each symbol from `begin` that can come first; `then`, if all can vanish."""
        for position in range(begin, len(symbols)):
            symbol = symbols[position]
            yield position, self._starts.get(symbol, {symbol})
            if symbol not in self.nullable:
                return
        yield len(symbols), then

    def _find_nullable(self) -> None:
        productions = self.rules.productions
        rounds = _Rounds(production.body for production in productions)
        for round_, index in rounds:
            production = productions[index]
            self._spend(1)
            if production.head not in self.nullable and self.nullable.issuperset(production.body):
                self.nullable.add(production.head)
                self._emit(Nullable(round_, production))
                rounds.grew(production.head)
        self._emit(Settled(rounds.quiet, "nullable"))

    def _find_first(self) -> None:
        productions = self.rules.productions
        rounds = _Rounds(leading(production.body, self.nullable) for production in productions)
        for round_, index in rounds:
            production = productions[index]
            for position, starts in self._leading(production.body, 0, then=set()):
                if new := self._add(self._starts[production.head], starts):
                    self._emit(Added(round_, "FIRST", production.head, new, production, position))
                    rounds.grew(production.head)
        self._emit(Settled(rounds.quiet, "FIRST"))

    def _find_follow(self) -> None:
        rules = self.rules
        if not rules.reads_end_marker:
            self.follow[rules.start].add(rules.end)
            self._emit(Added(0, "FOLLOW", rules.start, frozenset({rules.end}), None))
        # A rule that the start never reaches puts nothing after anything.
        productions = [p for p in rules.productions if p.head in rules.reachable]
        uses = [(p, i) for p in productions for i, s in enumerate(p.body) if s in rules.by_head]
        rounds = _Rounds([production.head] for production, _ in uses)
        for round_, index in rounds:
            production, owner = uses[index]
            symbol, inherited = production.body[owner], self.follow[production.head]
            for position, members in self._leading(production.body, owner + 1, then=inherited):
                if new := self._add(self.follow[symbol], members):
                    self._emit(Added(round_, "FOLLOW", symbol, new, production, position, owner))
                    rounds.grew(symbol)
        self._emit(Settled(rounds.quiet, "FOLLOW"))

    def _add(self, known: set[str], members: set[str]) -> frozenset[str]:
        """Those of `members` that were new."""
        self._spend(len(members))
        known |= (new := frozenset(members - known))
        return new

    def _spend(self, members: int) -> None:
        self._work += VISIT + members
        if self._work > limits.SET_WORK:
            limit = f"the limit of {limits.SET_WORK:,} steps"
            message = f"finding FIRST and FOLLOW takes more than {limit}"
            raise CompileError(Diagnostic(message, self.rules.span))


class _Rounds:
    """Goes through numbered tasks in order, round after round, passing over any that cannot add.

    A task is due again only when a set that it reads has grown. Otherwise a long chain of rules,
    which takes a round for each link, would cost the square of its length.
    """

    def __init__(self, reads: Iterable[Iterable[str]]) -> None:
        self._readers: dict[str, list[int]] = defaultdict(list)
        self._due: list[tuple[int, int]] = []
        for task, symbols in enumerate(reads):
            self._due.append((1, task))
            for symbol in set(symbols):
                self._readers[symbol].append(task)
        self._waiting = set(range(len(self._due)))
        self.quiet = 1  # the first round that adds nothing

    def __iter__(self) -> Iterator[tuple[int, int]]:
        while self._due:
            self._now = heappop(self._due)
            self._waiting.remove(self._now[1])
            yield self._now

    def grew(self, symbol: str) -> None:
        round_, current = self._now
        self.quiet = round_ + 1
        for task in self._readers[symbol]:
            if task not in self._waiting:
                self._waiting.add(task)
                heappush(self._due, (round_ + (task <= current), task))
