"""Three-address text as a program, whoever's compiler wrote it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from glasscc import libc, limits
from glasscc.backends import mips
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.ir import code as ir
from glasscc.ir import course_form, references
from glasscc.ir.interpreter import interpret
from glasscc.ir.reading.modules import build
from glasscc.ir.reading.parsing import parse
from glasscc.listing import Line, text_of
from glasscc.machine.console import Console
from glasscc.machine.result import Result
from glasscc.runtime.launch import Launch
from glasscc.source import Source, Span

TARGETS = ("ir", "mips")


def read_ir(text: str | Source) -> "IrProgram":
    """Read three-address text, or raise a CompileError that lists its mistakes."""
    source, report = Source.read(text), Report()
    if len(source.text) > limits.EXPANDED_SIZE:  # it is a compiler's output, so it may be long
        message = f"this text is past the limit of {limits.EXPANDED_SIZE // limits.MEGABYTE} MB"
        raise CompileError(Diagnostic(message, Span(source, 0, 0)))
    statements = parse(source, report)
    report.raise_if_failed()
    module, costs = build(statements, report)
    return IrProgram(source, module, costs, report.diagnostics)


@dataclass(frozen=True, eq=False)
class IrProgram:
    source: Source
    module: ir.Module
    costs: Mapping[ir.Instruction, int]  # how many lines of the text each counts for
    warnings: list[Diagnostic]

    def __repr__(self) -> str:
        return f"<IrProgram: {', '.join(f.name for f in self.module.functions)}>"

    @property
    def has_main(self) -> bool:
        return any(function.name == "main" for function in self.module.functions)

    def link(self) -> ir.Module:
        """The part of the library that the program needs."""
        return libc.reached(references.outside_references(self.module))

    def mips_lines(self) -> list[Line]:
        """Without the library."""
        return mips.module_lines(_for_assembly(self.module))

    def emit(self, target: str) -> str:
        """The program as text. The MIPS includes its library, so it runs in SPIM as it is."""
        if _chosen(target) == "ir":
            return course_form.text(self.module)
        return text_of(mips.program_lines(_for_assembly(self.module), self.link()))

    def launch(self) -> Launch:
        self._require_main()
        return Launch(_for_assembly(self.module), self.link())

    def run(
        self, stdin: str | Console = "", on: str = "ir", limit: int = limits.INSTRUCTIONS
    ) -> Result:
        """Run `main` on a fresh machine, or raise a RunError that names the line at fault."""
        console = stdin if isinstance(stdin, Console) else Console(stdin)
        if _chosen(on) == "mips":
            return self.launch().machine(console).run(limit)
        self._require_main()
        return interpret(references.joined(self.module, self.link()), console, limit, self.costs)

    def _require_main(self) -> None:
        if not self.has_main:
            start, fix = Span(self.source, 0, 0), "a program starts at `FUNCTION main :`"
            raise CompileError(Diagnostic("there is no `main` to run", start, help=fix))


def _chosen(target: str) -> str:
    if target not in TARGETS:
        raise ValueError(f"there is no target {target!r}; choose from {', '.join(TARGETS)}")
    return target


def _for_assembly(module: ir.Module) -> ir.Module:
    """Number the labels, since a back end keeps names such as `end` for labels of its own."""

    def numbered(function: ir.Function) -> ir.Function:
        labels = (i.name for i in function.body if isinstance(i, ir.Label))
        names = {label: f"L{number}" for number, label in enumerate(labels, 1)}
        return replace(
            function, body=tuple(course_form.relabelled(i, names) for i in function.body)
        )

    return replace(module, functions=tuple(map(numbered, module.functions)))
