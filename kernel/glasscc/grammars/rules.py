"""A context-free grammar as plain data. Symbols are strings; the heads are the nonterminals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from glasscc.source import Span

EMPTY = "ε"
ERROR = "error"  # yacc's token for recovery


@dataclass(frozen=True, eq=False)
class Production:
    head: str
    body: tuple[str, ...]
    number: int  # from 1 in written order; 0 is the rule that augments the grammar
    span: Span = field(repr=False)
    precedence_of: str | None = None  # yacc's `%prec`

    def __str__(self) -> str:
        return f"{self.head} → {spelt(self.body)}"


class Precedence(NamedTuple):
    level: int  # a higher one binds tighter
    associativity: Literal["left", "right", "nonassoc", "precedence"]


@dataclass(frozen=True, eq=False)
class Rules:
    productions: tuple[Production, ...]
    start: str
    span: Span = field(repr=False)
    end: str = "$"
    precedence: Mapping[str, Precedence] = field(default_factory=dict)
    barren: tuple[str, ...] = ()  # nonterminals that have no production left

    @cached_property
    def by_head(self) -> dict[str, list[Production]]:
        """Every nonterminal, in written order, with its productions."""
        found: dict[str, list[Production]] = defaultdict(list)
        for production in self.productions:
            found[production.head].append(production)
        return {head: found[head] for head in (*found, self.start, *self.barren)}

    @cached_property
    def terminals(self) -> tuple[str, ...]:
        """In order of appearance, without the end marker."""
        symbols = dict.fromkeys(s for production in self.productions for s in production.body)
        return tuple(s for s in symbols if s not in self.by_head and s != self.end)

    @cached_property
    def goal(self) -> Production:
        """The rule by which an LR parser accepts: the user's own, or else a new `S' → S`."""
        if is_augmented(self.productions, self.start, self.end):
            return self.by_head[self.start][0]
        head = fresh_name(self.start, {*self.by_head, *self.terminals})
        return Production(head, (self.start,), 0, self.span)

    @property
    def reads_end_marker(self) -> bool:
        """Whether the start's rule spells the end of input out, as in `S → E $`."""
        return self.goal.body[-1] == self.end

    @cached_property
    def productive(self) -> frozenset[str]:
        """The nonterminals that derive at least one string of terminals."""
        return frozenset(self.deriving_only([*self.terminals, self.end]))

    def deriving_only(self, allowed: Iterable[str]) -> set[str]:
        """The nonterminals that derive some string made only of the `allowed` terminals."""
        lacking = {production: set(production.body) for production in self.productions}
        users = defaultdict(list)
        for production, symbols in lacking.items():
            for symbol in symbols:
                users[symbol].append(production)
        found = {production.head for production in self.productions if not production.body}
        pending = [*found, *allowed]
        while pending:
            for production in users[symbol := pending.pop()]:
                lacking[production].discard(symbol)
                if not lacking[production] and production.head not in found:
                    found.add(production.head)
                    pending.append(production.head)
        return found

    @cached_property
    def reachable(self) -> frozenset[str]:
        """The nonterminals that appear in some derivation from the start."""
        found, pending = {self.start}, [self.start]
        while pending:
            for production in self.by_head[pending.pop()]:
                fresh = {s for s in production.body if s in self.by_head} - found
                found |= fresh
                pending += fresh
        return frozenset(found)

    @cached_property
    def useful(self) -> Rules:
        """Only the productions that take part in deriving a sentence. They keep their numbers."""
        idle = set(self.by_head) - self.productive
        working = [p for p in self.productions if idle.isdisjoint(p.body)]
        reachable = replace(self, productions=tuple(working), barren=()).reachable
        kept = tuple(production for production in working if production.head in reachable)
        return self if kept == self.productions else replace(self, productions=kept, barren=())


def is_augmented(productions: Sequence[Production], start: str, end: str) -> bool:
    """Whether the start is used nowhere and has one rule: `S' → S`, or one ending in the marker."""
    bodies = [production.body for production in productions if production.head == start]
    if len(bodies) != 1 or not bodies[0] or any(start in p.body for p in productions):
        return False
    [body] = bodies
    is_renaming = len(body) == 1 and any(production.head == body[0] for production in productions)
    return body[-1] == end or (is_renaming and start.endswith("'"))


def numbered(productions: Iterable[Production], start: str, end: str) -> tuple[Production, ...]:
    """From 1, in order; but a rule that already augments the grammar is 0, as in the books."""
    listed = list(productions)
    first = 0 if listed and listed[0].head == start and is_augmented(listed, start, end) else 1
    return tuple(replace(production, number=n) for n, production in enumerate(listed, first))


def fresh_name(stem: str, taken: Container[str]) -> str:
    name = stem + "'"
    while name in taken:
        name += "'"
    return name


def spelt(symbols: Sequence[str]) -> str:
    return " ".join(symbols) or EMPTY
