"""What the table-driven parsers have in common: how a parse ends."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.rules import Rules
from glasscc.grammars.sentences import tokens_of
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Accepted:
    pass


@dataclass(frozen=True)
class Stuck:
    """A syntax error: the table has no entry for the token at `position`."""

    position: int
    expected: tuple[str, ...]


@dataclass(frozen=True)
class Undecided:
    """The entry for the token at `position` is a conflict, and we never choose silently."""

    position: int
    row: str | int  # the nonterminal, or the state


@dataclass(frozen=True)
class Endless:
    """The parser would reduce for ever without reading.

    Precedence can cause this; so can left recursion behind ε, in an LR(0) or SLR table.
    """

    position: int


@dataclass(frozen=True)
class Skipped:
    """Recovery throws away the token at `position`."""

    position: int


@dataclass(frozen=True)
class Abandoned:
    """Recovery has nothing left to try."""

    position: int


Ending = Accepted | Stuck | Undecided | Endless | Abandoned


class Parser(ABC):
    rules: Rules  # the useful ones: the others could never be used
    written: Rules

    @abstractmethod
    def parse(self, tokens: Sequence[str], emit: Emit = ignore, recover: bool = False) -> Ending:
        """Parse `tokens`, which have no end marker. The ending is also the last event."""

    def accepts(self, sentence: str | Sequence[str]) -> bool:
        """Raises ValueError if the parse meets a conflict, since either answer could be wrong."""
        ending = self.parse(tokens_of(self.written, sentence))
        if isinstance(ending, Undecided | Endless):
            place = f"token {ending.position + 1}"
            raise ValueError(f"the table cannot decide at {place}; `grammar.derives` can")
        return isinstance(ending, Accepted)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return (*self.rules.terminals, self.rules.end)

    @cached_property
    def _column_of(self) -> dict[str, int]:
        return {terminal: index for index, terminal in enumerate(self.columns)}

    def _in_order(self, terminals: Iterable[str]) -> list[str]:
        return sorted(terminals, key=self._column_of.__getitem__)

    def check_steps(self, steps: int) -> None:
        """Even a short sentence can have a vast tree, where ε-rules double and double again."""
        if steps > limits.PARSE_STEPS:
            message = f"parsing this takes more than the limit of {limits.PARSE_STEPS:,} steps"
            raise CompileError(Diagnostic(message, self.rules.span))

    def _check_size(self, entries: int) -> None:
        if entries > limits.TABLE_ENTRIES:
            message = f"the table needs more than the limit of {limits.TABLE_ENTRIES:,} entries"
            raise CompileError(Diagnostic(message, self.rules.span))
