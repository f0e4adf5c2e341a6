"""P-code that was read from text, ready to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from glasscc import limits
from glasscc.arithmetic import Number
from glasscc.backends.pcode import names, reader
from glasscc.backends.pcode.code import Code, Instruction
from glasscc.backends.pcode.machine import Machine
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.machine.console import Console
from glasscc.machine.result import Result
from glasscc.source import Source, Span
from glasscc.tracing import Emit, ignore

Values = Mapping[str, Number | Sequence[Number]]


@dataclass(frozen=True, eq=False, repr=False)
class PProgram:
    source: Source
    code: Code
    warnings: list[Diagnostic]

    def __repr__(self) -> str:
        return f"<P-code: {len(self.instructions)} instructions>"

    @property
    def instructions(self) -> list[Instruction]:
        return self.code.instructions

    def machine(
        self,
        stdin: str | Console = "",
        values: Values | None = None,
        limit: int = limits.INSTRUCTIONS,
    ) -> Machine:
        """A fresh machine, before its first step. `values` are first values for variables."""
        start, report = Span(self.source, 0, 0), Report()
        if self.code.start is None:
            fix = "a run starts at the instructions before the first `ent`, or else at `ent main`"
            raise CompileError(Diagnostic("there is nothing to run", start, help=fix))
        given = [names.Given(name, value, start) for name, value in (values or {}).items()]
        code = names.with_values(self.code, given, report)
        report.raise_if_failed()
        return Machine(code, stdin if isinstance(stdin, Console) else Console(stdin), limit)

    def run(
        self,
        stdin: str | Console = "",
        values: Values | None = None,
        limit: int = limits.INSTRUCTIONS,
        emit: Emit = ignore,
    ) -> Result:
        """Run to the end, or raise a RunError. `emit` hears a `Stepped` for each instruction."""
        return self.machine(stdin, values, limit).run(emit)


def read_pcode(text: str | Source) -> PProgram:
    """Read P-code, or raise a CompileError that lists every mistake in it.

    >>> read_pcode("ldc 6, ldc 7, mpi, wri").run().stdout
    '42\\n'
    """
    source, report = Source.read(text), Report()
    return PProgram(source, reader.read(source, report), report.diagnostics)
