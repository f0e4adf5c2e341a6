"""A shift-reduce parse as a list of moves, each with the stack as it stood just before."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.lr import LRTable
from glasscc.grammars.parsing import Accepted, Skipped
from glasscc.grammars.shift_reduce import Reduced, Shifted, Unwound
from glasscc.tracing import Recorder, TooLong


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    """One place on the stack, and the root of one tree. Stacks share what lies `below`."""

    number: int  # of the move that pushed it, counted from 1
    symbol: str
    state: int
    below: Entry | None
    size: int = 0  # how many entries were reduced to it
    last_child: Entry | None = None

    def downwards(self) -> Iterator[Entry]:
        entry: Entry | None = self
        while entry:
            yield entry
            entry = entry.below

    def top(self, count: int) -> list[Entry]:
        """The topmost `count` entries, from left to right."""
        return list(islice(self.downwards(), count))[::-1]

    @property
    def children(self) -> list[Entry]:
        return self.last_child.top(self.size) if self.last_child else []


@dataclass(frozen=True)
class Move:
    event: object
    stack: Entry
    position: int
    made: Entry | None  # what it pushes


def moves_of(table: LRTable, tokens: Sequence[str], recover: bool) -> list[Move]:
    recorder = Recorder(limits.PARSER_MOVES)
    try:
        table.parse(tokens, recorder, recover)
    except TooLong:
        message = f"this parse takes more than the limit of {limits.PARSER_MOVES:,} moves"
        raise CompileError(Diagnostic(message, table.rules.span)) from None
    moves: list[Move] = []
    stack, position = Entry(0, "", 0, None), 0
    for number, event in enumerate(recorder.events, 1):
        before, read, made = stack, position, None
        match event:
            case Shifted(symbol, state, reads):
                stack = made = Entry(number, symbol, state, stack)
                position += reads
            case Reduced(production, state):
                size = len(production.body)
                below = stack.top(size + 1)[0]
                stack = made = Entry(number, production.head, state, below, size, stack)
            case Unwound(count):
                stack = stack.top(count + 1)[0]
            case Skipped():
                position += 1
            case Accepted() if (goal := table.rules.goal) in table.rules.productions:
                size = len(goal.body) - table.rules.reads_end_marker
                made = Entry(number, goal.head, 0, None, size, stack)
        moves.append(Move(event, before, read, made))
    return moves
