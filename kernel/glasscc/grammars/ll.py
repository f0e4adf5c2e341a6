"""The LL(1) table, and the predictive parser that it drives.

Aho, Lam, Sethi and Ullman, *Compilers*, algorithms 4.31 and 4.34, and section 4.4.5 on recovery.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from glasscc.grammars.parsing import Abandoned, Accepted, Ending, Parser, Skipped, Stuck, Undecided
from glasscc.grammars.rules import EMPTY, Production, Rules
from glasscc.grammars.sets import Sets
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Entered:
    """`terminal` is in FIRST of the body; or the body can vanish, and it follows the head."""

    production: Production
    terminal: str
    reason: Literal["FIRST", "FOLLOW"]


@dataclass(frozen=True)
class LLConflict:
    head: str
    terminal: str
    entries: tuple[Entered, ...]


@dataclass(frozen=True)
class Expanded:
    production: Production


@dataclass(frozen=True)
class Matched:
    position: int


@dataclass(frozen=True)
class Popped:
    """Recovery gives up on `symbol`: a terminal that is missing, or a nonterminal in sync."""

    symbol: str


class LLTable(Parser):
    method = "ll1"

    def __init__(self, rules: Rules, emit: Emit = ignore) -> None:
        self.written, self.rules = rules, rules.useful
        self.sets = Sets(self.rules)
        self.states = list(self.rules.by_head)  # its rows
        self.entries: dict[tuple[str, str], list[Entered]] = {}
        size = 0
        for production in self.rules.productions:
            first = self.sets.first_of(production.body)
            follow = self.sets.follow[production.head] - first if EMPTY in first else set()
            self._check_size(size := size + len(first) + len(follow))
            for terminal in self._in_order(first - {EMPTY}):
                self._enter(Entered(production, terminal, "FIRST"), emit)
            for terminal in self._in_order(follow):
                self._enter(Entered(production, terminal, "FOLLOW"), emit)
        self.conflicts = [
            LLConflict(head, terminal, tuple(entries))
            for (head, terminal), entries in self.entries.items()
            if len(entries) > 1
        ]
        row_of = {head: index for index, head in enumerate(self.states)}
        self.conflicts.sort(key=lambda c: (row_of[c.head], self._column_of[c.terminal]))

    def __repr__(self) -> str:
        return f"<LL(1) table with {len(self.conflicts)} conflicts>"

    def _enter(self, entry: Entered, emit: Emit) -> None:
        self.entries.setdefault((entry.production.head, entry.terminal), []).append(entry)
        emit(entry)

    def parse(self, tokens: Sequence[str], emit: Emit = ignore, recover: bool = False) -> Ending:
        emit(ending := self._parse([*tokens, self.rules.end], emit, recover))
        return ending

    def _parse(self, tokens: list[str], emit: Emit, recover: bool) -> Ending:
        """The stack holds what is still to be read. Expand a nonterminal; match a terminal."""
        stack, position, last = [self.rules.end, self.rules.start], 0, len(tokens) - 1
        is_recovering = False  # from an error until the next match, further errors are its echoes
        steps = 0
        while True:
            self.check_steps(steps := steps + 1)
            top, token = stack[-1], tokens[position]
            entries = self.entries.get((top, token), [])
            if top == self.rules.end and position == last:
                return Accepted()
            if len(entries) > 1:
                return Undecided(position, top)
            if entries:
                stack[-1:] = reversed(entries[0].production.body)
                emit(Expanded(entries[0].production))
            elif top == token and top in self.rules.terminals:
                stack.pop()
                emit(Matched(position))
                position, is_recovering = position + 1, False
            else:
                error = Stuck(position, self._expected(top))
                if not recover:
                    return error
                if not is_recovering:
                    emit(error)
                is_recovering = True
                if top == self.rules.end:
                    return Abandoned(position)
                if position == last or self._is_in_sync(stack, token):
                    emit(Popped(stack.pop()))
                else:
                    emit(Skipped(position))
                    position += 1

    def _expected(self, top: str) -> tuple[str, ...]:
        return tuple(t for t in self.columns if t == top or (top, t) in self.entries)

    def _is_in_sync(self, stack: list[str], token: str) -> bool:
        """A nonterminal's synchronising set is its FOLLOW; but the last one is never popped."""
        top = stack[-1]
        if top not in self.rules.by_head:
            return token in self.rules.terminals
        return token in self.sets.follow[top] and stack[-2] != self.rules.end
