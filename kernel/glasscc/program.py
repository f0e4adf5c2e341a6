"""What compiling gives: every stage of a translation, and a program that can be run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from glasscc import libc, limits, targets
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.frontend import checked, dialects, parser, syntax
from glasscc.frontend.parse_tree import ParseTree
from glasscc.frontend.tokens import Token
from glasscc.frontend.types import Layout
from glasscc.ir import code as ir
from glasscc.ir import course_form, printer, references
from glasscc.ir.interpreter import interpret
from glasscc.listing import Line, text_of
from glasscc.machine.console import Console
from glasscc.machine.result import Result
from glasscc.optimize.schedule import Options, optimise
from glasscc.runtime.launch import Launch
from glasscc.source import Source, Span
from glasscc.tracing import Emit


class Again(Protocol):
    def __call__(self, emit: Emit, layout: Layout = ...) -> "Translation":
        """Translate once more: while someone listens, or for a machine with other sizes."""


@dataclass(frozen=True, repr=False, eq=False)
class Translation:
    """A file or a cell at each stage, without the library."""

    source: Source
    tokens: Sequence[Token]
    syntax: syntax.Unit
    checked: checked.Unit
    module: ir.Module
    warnings: list[Diagnostic]
    again: Again
    cell_type_names: frozenset[str] | None = field(default=None)  # the typedefs that a cell knew
    dialect: str = "c"
    options: Options | None = None  # how `module` was optimised; None at -O0
    lowered: ir.Module | None = None  # what it was before that

    @property
    def unoptimised(self) -> ir.Module:
        return self.lowered or self.module

    def optimised(self, options: Options | None) -> "Translation":
        module = optimise(self.unoptimised, options) if options else self.unoptimised
        return replace(self, module=module, options=options, lowered=self.unoptimised)

    def parse_tree(self) -> ParseTree:
        if self.cell_type_names is None:
            return concrete_tree(self.source, self.tokens, self.dialect)
        is_type_name = self.cell_type_names.__contains__
        return parser.parse_tree(self.source, self.tokens, is_type_name, as_cell=True)

    def listing(self, target: str, expand: str | None = None) -> list[Line]:
        """For RISC-V, `expand` ("static" or "pic") spells out `la`, `li` and `call`."""
        if targets.chosen(target) == "ir":
            return printer.module_lines(self.module)
        return targets.BACKENDS[target].listing(self, expand)


@dataclass(frozen=True, eq=False)
class Program:
    translation: Translation

    def __repr__(self) -> str:
        return f"<Program: {', '.join(f.name for f in self.translation.module.functions)}>"

    @property
    def warnings(self) -> list[Diagnostic]:
        return self.translation.warnings

    @property
    def has_main(self) -> bool:
        return any(function.name == "main" for function in self.translation.module.functions)

    def link(self) -> ir.Module:
        """The part of the library that the program needs, if nothing else is missing."""
        return library_for(self.translation.module)

    def emit(self, target: str) -> str:
        """The program as text. A back end's includes the library, so it runs as it is."""
        if targets.chosen(target) == "ir":
            return course_form.text(self.translation.module)
        return text_of(targets.BACKENDS[target].program_lines(self.translation))

    def launch(self) -> Launch:
        if not self.has_main:
            start = Span(self.translation.source, 0, 0)
            fix = "a program starts at `int main(void) { … }`"
            raise CompileError(Diagnostic("there is no `main` to run", start, help=fix))
        return Launch(self.translation.module, self.link())

    def run(
        self,
        stdin: str | Console = "",
        on: str = "mips",
        limit: int | None = None,
        checked: bool = True,
    ) -> Result:
        """Run `main` on a fresh machine, or raise a RunError that names the line at fault.

        On MIPS, memory errors are faults too, unless `checked` is false.
        """
        launch, console = self.launch(), stdin if isinstance(stdin, Console) else Console(stdin)
        if targets.machine(on) == "ir":
            return interpret(
                references.joined(launch.own, launch.library), console, limit or limits.INSTRUCTIONS
            )
        if on != "mips":
            return targets.BACKENDS[on].run(self.translation, console, limit or limits.INSTRUCTIONS)
        return launch.run(console, checked, limit)


def concrete_tree(source: Source, tokens: Sequence[Token], dialect: str) -> ParseTree:
    if dialect == "c":
        return parser.parse_tree(source, tokens, libc.scope().is_type_name)
    return dialects.named(dialect).parse_tree(source, tokens)


def library_for(module: ir.Module) -> ir.Module:
    """What `module` needs from the library. Anything else that it lacks is a CompileError."""
    wanted, report = references.outside_references(module), Report()
    for name, span in wanted.items():
        if span and not libc.defines(name):
            report.error(f"`{name}` is declared, but never defined", span, "needed here")
    report.raise_if_failed()
    return libc.needed_by(module)
