"""Why a conflict is there.

An LR conflict is blamed on the method if a stronger one has no conflict in the same place, and on
the grammar if some sentence has two trees that part there. Otherwise we say that we do not know.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, takewhile
from typing import Literal

from glasscc.diagnostics import CompileError
from glasscc.grammars.ambiguity import Ambiguity, LLSearch, LRSearch
from glasscc.grammars.approaches import Approach, LLRoutes, LRRoutes, OutOfBounds
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.ll import LLConflict
from glasscc.grammars.lr import Action, LRConflict, LRTable
from glasscc.grammars.rules import Production
from glasscc.grammars.sets import Added, Sets

LRCause = Literal["no lookahead", "coarse FOLLOW", "merging"]
LLCause = Literal["left recursion", "common prefix", "FIRST/FIRST", "FIRST/FOLLOW", "two empty"]
Cause = LRCause | LLCause | Literal["ambiguous", "unknown"]

LADDER = ("lr0", "slr", "lalr", "lr1")
CURES: dict[str, LRCause] = {"slr": "no lookahead", "lalr": "coarse FOLLOW", "lr1": "merging"}


@dataclass(frozen=True)
class Cure:
    """The weakest method that has no conflict in this place."""

    method: str
    is_complete: bool  # it has none anywhere
    spurious: tuple[Production, ...]  # the reductions that it never makes on this lookahead


@dataclass(frozen=True)
class Merged:
    """An LR(1) state in which only some of the conflict's actions are possible."""

    state: int
    actions: tuple[Action, ...]
    approach: Approach | None


@dataclass(frozen=True)
class Symptom:
    """What is wrong with the productions in one entry of an LL(1) table."""

    kind: LLCause
    productions: tuple[Production, ...]  # for left recursion, the chain that leads back to the head
    prefix: tuple[str, ...] = ()


@dataclass(frozen=True)
class Explanation:
    method: str
    conflict: LLConflict | LRConflict
    cause: Cause
    approach: Approach | None = None
    # The approach is the shortest after which at least this many choices could lead to a sentence.
    viable: int = 0
    is_unreachable: bool = False  # with no approach: there is none, rather than none in bounds
    ambiguity: Ambiguity | None = None
    cure: Cure | None = None
    merged: tuple[Merged, ...] = ()
    symptom: Symptom | None = None


def explain(grammar: Grammar, method: str, conflict: LLConflict | LRConflict) -> Explanation:
    """Explain one of `grammar.table(method).conflicts`. For several, keep an `Explainer`."""
    return Explainer(grammar, method).explain(conflict)


class Explainer:
    def __init__(self, grammar: Grammar, method: str) -> None:
        self.grammar, self.method = grammar, method
        self._tables: dict[str, LRTable | None] = {}
        self._crowded: dict[str, set[tuple[int, str]]] = {}

    def explain(self, conflict: LLConflict | LRConflict) -> Explanation:
        if isinstance(conflict, LLConflict):
            return self._explain_ll(conflict)
        return self._explain_lr(conflict)

    def can_build(self, method: str) -> bool:
        return self._table(method) is not None

    def _table(self, method: str) -> LRTable | None:
        """None if it is past the limits."""
        if method not in self._tables:
            try:
                table = self.grammar.table(method)
                self._tables[method] = table if isinstance(table, LRTable) else None
            except CompileError:
                self._tables[method] = None
        return self._tables[method]

    def _explain_ll(self, conflict: LLConflict) -> Explanation:
        symptom = self.symptom(conflict)
        must_follow = sum(entry.reason == "FIRST" for entry in conflict.entries) < 2
        try:
            approach = self._ll_search.routes.approach(
                conflict.head, conflict.terminal, must_follow
            )
        except OutOfBounds:
            approach = None
        ambiguity = None if self.is_unambiguous else self._ll_search.find(conflict)
        cause: Cause = "ambiguous" if ambiguity else symptom.kind
        return Explanation(
            "ll1", conflict, cause, approach, viable=2, ambiguity=ambiguity, symptom=symptom
        )

    @cached_property
    def is_unambiguous(self) -> bool:
        """Whether the LALR table proves it, by having no conflict even before precedence."""
        table = self._table("lalr")
        return bool(table and not table.conflicts and not table.rulings)

    @cached_property
    def _ll_search(self) -> LLSearch:
        return LLSearch(LLRoutes(self.grammar.table("ll1")))

    def symptom(self, conflict: LLConflict) -> Symptom:
        starters = [entry.production for entry in conflict.entries if entry.reason == "FIRST"]
        enders = [entry.production for entry in conflict.entries if entry.reason == "FOLLOW"]
        for production in starters:
            if chain := self._left_recursion(production):
                return Symptom("left recursion", chain)
        for one, other in combinations(starters, 2):
            pairs = takewhile(lambda p: p[0] == p[1], zip(one.body, other.body, strict=False))
            prefix = tuple(symbol for symbol, _ in pairs)
            if conflict.terminal in self.grammar.table("ll1").sets.first_of(prefix):
                return Symptom("common prefix", (one, other), prefix)
        if len(starters) > 1:
            return Symptom("FIRST/FIRST", tuple(starters[:2]))
        if starters:
            return Symptom("FIRST/FOLLOW", (starters[0], enders[0]))
        return Symptom("two empty", tuple(enders[:2]))

    def _left_recursion(self, production: Production) -> tuple[Production, ...]:
        """A shortest chain from `production` that puts its head first again, if there is one."""
        table = self.grammar.table("ll1")
        queue: list[tuple[Production, ...]] = [(production,)]
        seen: set[str] = set()
        for chain in queue:  # it grows as we go
            for symbol in chain[-1].body:
                if symbol == production.head:
                    return chain
                if symbol not in seen:
                    seen.add(symbol)
                    queue += [(*chain, p) for p in table.rules.by_head.get(symbol, ())]
                if symbol not in table.sets.nullable:
                    break
        return ()

    @cached_property
    def _own(self) -> LRTable:
        table = self.grammar.table(self.method)
        if not isinstance(table, LRTable):
            raise ValueError("an LL(1) table has no LR conflicts")
        return table

    @cached_property
    def _plain_routes(self) -> LRRoutes:
        return LRRoutes(self._own, self._own)

    @cached_property
    def _exact_routes(self) -> LRRoutes | None:
        """Through the LR(1) states, which know what can really come next."""
        lr1 = self._table("lr1")
        return LRRoutes(self._own, lr1) if lr1 else None

    @cached_property
    def _lr_search(self) -> LRSearch:
        if self.method in ("lalr", "lr1"):
            return LRSearch(self._plain_routes)
        return LRSearch(LRRoutes(self._own, self.grammar.table("lalr")))

    def _explain_lr(self, conflict: LRConflict) -> Explanation:
        found = Explanation(self.method, conflict, "unknown", viable=2 * (self.method == "lr1"))
        if cure := self.cure(conflict):
            found = replace(found, cause=CURES[cure.method], cure=cure)
        elif ambiguity := self._lr_search.find(conflict):
            found = replace(found, cause="ambiguous", ambiguity=ambiguity)
        if found.cause == "merging":
            found = replace(found, merged=self._merged(conflict))
        try:
            if self.method == "lalr" and (routes := self._exact_routes):
                possible = self._possible(routes.guide, conflict)
                for needed in (2, 1):
                    targets = [state for state in possible if len(possible[state]) >= needed]
                    if approach := routes.approach(targets, conflict.terminal):
                        return replace(found, approach=approach, viable=needed)
            approach = self._plain_routes.approach([conflict.state], conflict.terminal)
        except OutOfBounds:
            return found
        return replace(found, approach=approach, is_unreachable=approach is None)

    def cure(self, conflict: LRConflict) -> Cure | None:
        for method in LADDER[LADDER.index(self.method) + 1 :]:
            if not (table := self._table(method)):
                break
            if method not in self._crowded:
                places = {(table.states[c.state].core, c.terminal) for c in table.conflicts}
                self._crowded[method] = places
            if (conflict.state, conflict.terminal) not in self._crowded[method]:
                kept = {a for actions in self._possible(table, conflict).values() for a in actions}
                spurious = [
                    a.production for a in conflict.actions if a not in kept and a.production
                ]
                return Cure(method, not table.conflicts, tuple(spurious))
        return None

    def why_follows(self, terminal: str, symbol: str) -> list[Production]:
        """The productions that carried `terminal` into FOLLOW(symbol), from where it began."""
        events: list[object] = []
        Sets(self._own.rules, events.append)
        added = (e for e in events if isinstance(e, Added) and e.set == "FOLLOW")
        source = {event.symbol: event for event in added if terminal in event.members}
        chain = []
        while production := source[symbol].production:
            chain.append(production)
            if source[symbol].position < len(production.body):
                break
            symbol = production.head
        return chain[::-1]

    def _possible(self, table: LRTable, conflict: LRConflict) -> dict[int, tuple[Action, ...]]:
        """For each state of `table` with the same items, the actions that its lookaheads allow."""
        states = table.states if table.method == "lr1" else [table.states[conflict.state]]
        possible = {}
        for state in (state for state in states if state.core == conflict.state):
            reduced = [
                item.production
                for index, item in enumerate(state.items)
                if item.next_symbol is None and conflict.terminal in table.lookaheads(state, index)
            ]
            allowed = (a for a in conflict.actions if not a.production or a.production in reduced)
            possible[state.number] = tuple(allowed)
        return possible

    def _merged(self, conflict: LRConflict) -> tuple[Merged, ...]:
        """One LR(1) state for each different thing that they do on this lookahead."""
        if not (routes := self._exact_routes):
            return ()
        kinds: dict[Sequence[Action], Merged] = {}
        for state, actions in self._possible(routes.guide, conflict).items():
            if actions and actions not in kinds:
                try:
                    approach = routes.approach([state], conflict.terminal)
                except OutOfBounds:
                    approach = None
                kinds[actions] = Merged(state, actions, approach)
        return tuple(kinds.values())
