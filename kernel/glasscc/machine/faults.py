"""What stops a running program, in words that suit a line of C as well as a line of MIPS."""

from enum import IntEnum

from glasscc import limits
from glasscc.diagnostics import Diagnostic, Note, RunError
from glasscc.source import Span


class Cause(IntEnum):
    """The code by which a program's own exception handler tells one fault from another."""

    LOAD = 4
    STORE = 5
    BREAK = 9
    OVERFLOW = 12
    TRAP = 13


class Fault(Exception):
    """A sentence without a place. Whoever runs the program knows the place."""

    def __init__(
        self,
        message: str,
        help: str = "",
        cause: Cause | None = None,
        address: int = 0,
        notes: tuple[Note, ...] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.help = help
        self.cause = cause  # None if no handler may catch it
        self.address = address
        self.notes = notes

    def at(self, span: Span, stdout: str) -> RunError:
        error = RunError(Diagnostic(self.message, span, notes=self.notes, help=self.help))
        error.stdout = stdout
        return error


def division_by_zero() -> Fault:
    return Fault("division by zero", cause=Cause.BREAK)


def stack_overflow() -> Fault:
    return Fault(
        f"stack overflow: the stack grew past its limit of {_megabytes(limits.STACK_SIZE)}",
        "the likely cause is recursion that never reaches its base case, or a huge local array",
    )


def array_length(length: int) -> Fault:
    if length < 0:
        return Fault(f"the length of this array is negative: {length}")
    return Fault(
        f"{length:,} elements do not fit in the stack's limit of {_megabytes(limits.STACK_SIZE)}",
        "get a big array from `malloc`",
    )


def instruction_limit(limit: int) -> Fault:
    return Fault(
        f"the program was stopped at its limit of {limit:,} instructions",
        "look for a loop that never ends; if it only needs longer, raise the limit with `--limit`",
    )


def output_limit() -> Fault:
    return Fault(
        f"the program was stopped at its limit of {_megabytes(limits.OUTPUT_SIZE)} of output",
        "look for a loop that prints and never ends",
    )


def block_limit() -> Fault:
    return Fault(
        f"the program was stopped at its limit of {limits.LIVE_BLOCKS:,} heap blocks at once",
        "look for a loop that allocates and never frees; `--unchecked` lifts this limit",
    )


def memory_limit() -> Fault:
    return Fault(
        f"out of memory: data and the heap have a limit of {_megabytes(limits.DATA_SIZE)} together",
        "look for an array that is too large, or a loop that allocates and never frees",
    )


def _megabytes(size: int) -> str:
    return f"{size // limits.MEGABYTE} MB"
