"""Carrying on after a syntax error, for any grammar (after Burke and Fisher's method).

We keep the parser's stack as it was before each token. At an error, a language's adviser proposes
repairs: small edits to the tokens nearby. Each is tried out, to see how far the parser then gets.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.frontend import lr
from glasscc.frontend.nesting import too_deep
from glasscc.frontend.tokens import END, SKIPPED, Token

HORIZON = 12  # a repair that gets this many tokens past the error is as good as any
MOST_ERRORS = 200
_TALLEST_STACK = 20 * limits.NESTING  # no level of nesting takes 20 entries


@dataclass(frozen=True)
class Repair:
    """Put `tokens` in place of those from `start` up to `end`."""

    diagnostic: Diagnostic | None  # None if the cause has been reported already
    start: int
    end: int
    tokens: Sequence[Token] = ()


@dataclass(frozen=True)
class Stuck:
    """A parser that cannot read the token at index `at`."""

    driver: lr.Driver
    tokens: list[Token]  # ends with END
    stacks: list[lr.Stack]  # as it was before each token, up to this one
    at: int

    def __getitem__(self, index: int) -> Token:
        """The token at `index`, or END for one that is off either end."""
        return self.tokens[index if 0 <= index < len(self.tokens) else -1]

    def could_read(self, kind: str, index: int) -> bool:
        """Whether a token of this kind could have come at `index`."""
        token = Token(kind, "", self[index].span)
        return index >= 0 and self.driver.read(self.stacks[index], token) is not None

    def progress(self, repair: Repair) -> int:
        """How many tokens the parser reads after the repair, counting from the error."""
        first = max(self.at, repair.end)
        trial = [*repair.tokens, *self.tokens[repair.end : first + HORIZON]]
        to_reach_error = len(repair.tokens) + first - repair.end
        stack: lr.Stack | None = self.stacks[repair.start]
        for count, token in enumerate(trial):
            if stack is None or (stack := self.driver.read(stack, token)) is None:
                return count - to_reach_error
        return HORIZON

    def best(self, repairs: Iterable[Repair], at_least: int) -> Repair | None:
        """The first of those that get furthest, if it gets far enough to be believed."""
        repair = max(repairs, key=self.progress, default=None)
        return repair if repair and self.progress(repair) >= at_least else None

    @cached_property
    def start(self) -> int:
        """Where the unfinished statement or declaration starts, which SKIPPED could replace."""
        closed = 0
        for entry in lr.entries(self.stacks[-1]):
            is_open = not closed and self[entry.length].kind != SKIPPED
            if is_open and self.could_read(SKIPPED, entry.length):
                return entry.length
            closed = max(0, closed + (entry.top.kind == "RBRACE") - (entry.top.kind == "LBRACE"))
        return 0


def derive(
    driver: lr.Driver, tokens: list[Token], advise: Callable[[Stuck], Repair], report: Report
) -> lr.Derivation | Token:
    """The derivation of `tokens`, which end with END, and which each repair edits in place."""
    stacks, errors = [lr.EMPTY], 0
    while True:
        at = len(stacks) - 1
        stack = driver.read(stacks[at], tokens[at])
        if stack is not None:
            if tokens[at].kind == END:
                return stack.top
            stacks.append(stack)
            continue
        if any(islice(lr.entries(stacks[at]), _TALLEST_STACK, None)):
            raise too_deep(tokens[at].span)
        errors += 1
        if errors > MOST_ERRORS:
            message = f"reading stops here, at the limit of {MOST_ERRORS} syntax errors"
            raise CompileError(*report.diagnostics, Diagnostic(message, tokens[at].span))
        repair = advise(Stuck(driver, tokens, stacks, at))
        if repair.diagnostic:
            report.add(repair.diagnostic)
        tokens[repair.start : repair.end] = repair.tokens
        del stacks[repair.start + 1 :]
