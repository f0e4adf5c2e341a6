"""Three-address text as a program, whoever's compiler wrote it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from glasscc import libc, limits, targets
from glasscc.diagnostics import CompileError, Diagnostic, Report, nearest
from glasscc.ir import code as ir
from glasscc.ir import course_form, printer, references
from glasscc.ir.interpreter import interpret
from glasscc.ir.notation import Notation, Statement, is_exit
from glasscc.ir.reading import texts
from glasscc.ir.reading.book_forms import PLAIN
from glasscc.ir.reading.modules import Built, build, build_fragment
from glasscc.listing import Line, text_of
from glasscc.machine.console import Console
from glasscc.machine.result import Result
from glasscc.runtime.launch import Launch
from glasscc.source import Source, Span

if TYPE_CHECKING:
    from glasscc.optimize.schedule import Options


def read_ir(text: str | Source, live_out: str | Iterable[str] = ()) -> "IrProgram":
    """Read three-address text, or raise a CompileError that lists its mistakes.

    Text with no function line is a fragment, and `live_out` names what is wanted after it.
    """
    source, report = Source.read(text), Report()
    if len(source.text) > limits.EXPANDED_SIZE:  # it is a compiler's output, so it may be long
        message = f"this text is past the limit of {limits.EXPANDED_SIZE // limits.MEGABYTE} MB"
        raise CompileError(Diagnostic(message, Span(source, 0, 0)))
    typed = texts.read(source, report)
    built = (build_fragment if typed.is_fragment else build)(typed.statements, report)
    module = built.module
    if names := live_out.replace(",", " ").split() if isinstance(live_out, str) else [*live_out]:
        if not typed.is_fragment:
            fix = "after a function, only what it returns and the globals are live"
            message = "`--live-out` is for a fragment: statements with no `FUNCTION` line"
            raise CompileError(Diagnostic(message, Span(source, 0, 0), help=fix))
        module = replace(module, functions=(_wanting(names, module.functions[0]),))
    notation = _notation(typed, built)
    return IrProgram(
        source, module, built.costs, report.diagnostics, module, notation, typed.is_fragment
    )


def _wanting(names: list[str], fragment: ir.Function) -> ir.Function:
    known = {variable.name: variable for variable in fragment.locals}
    names = [name.translate(PLAIN) for name in names]
    for name in names:
        if name not in known:
            meant = nearest(name, known)
            fix = f"did you mean `{meant}`?" if meant else f"it has {', '.join([*known][:20])}"
            message = f"`--live-out` names `{name}`, which is not in this fragment"
            raise CompileError(Diagnostic(message, fragment.span, help=fix))
    return replace(fragment, live_out=tuple(known[name] for name in dict.fromkeys(names)))


def _notation(typed: texts.Text, built: Built) -> Notation:
    written = {}
    for function in built.module.functions:
        lines: dict[Span, list[ir.Instruction]] = defaultdict(list)
        for instruction in function.body:
            if not isinstance(instruction, ir.Label) and not is_exit(instruction):
                lines[instruction.span].append(instruction)
        is_numbered = any(span in typed.numbers for span in lines)
        number = ""
        for position, (span, instructions) in enumerate(lines.items(), 1):
            # Among numbered statements, one without a number shares that of the one above.
            above = (number or "0") if is_numbered else str(position)
            number = typed.numbers[span][0].text if span in typed.numbers else above
            text = typed.spelling(span, instructions)
            written[span] = Statement(number, text, tuple(instructions))
    return Notation(typed.style, written, typed.numbered, built.hidden)


@dataclass(frozen=True, eq=False)
class IrProgram:
    source: Source
    module: ir.Module  # what runs
    costs: Mapping[ir.Instruction, int]  # how many lines of the text each counts for
    warnings: list[Diagnostic]
    unoptimised: ir.Module
    notation: Notation
    is_fragment: bool  # it has no function line, so it can be analysed but not run
    options: "Options | None" = None  # None at -O0

    def __repr__(self) -> str:
        return f"<IrProgram: {', '.join(f.name for f in self.module.functions)}>"

    @property
    def has_main(self) -> bool:
        return any(function.name == "main" for function in self.module.functions)

    def optimised(self, options: "Options | None") -> "IrProgram":
        """What is counted is then lines of the optimised text, as `lines` lists it."""
        from glasscc.optimize.schedule import optimise

        if options is None:
            return self
        module = optimise(self.unoptimised, options)
        count = _book_costs if self.notation.book else course_form.costs
        costs = {i: cost for function in module.functions for i, cost in count(function).items()}
        return replace(self, module=module, costs=costs, options=options)

    def lines(self) -> list[Line]:
        """The code as it runs, in the notation that it was written in."""
        if not (self.notation.book or self.is_fragment):
            return printer.module_lines(self.module)
        lines = printer.module_lines(replace(self.module, functions=()))
        for function in self.module.functions:
            if not self.is_fragment:
                lines += [Line("")] * bool(lines) + _declarations(function)
            lines += self.notation.lines(function)
        return lines

    def link(self) -> ir.Module:
        """The part of the library that the program needs."""
        return libc.reached(references.outside_references(self.module))

    def listing(self, target: str, expand: str | None = None) -> list[Line]:
        """Without the library."""
        if targets.chosen(target) == "ir":
            return self.lines()
        return self._backend(target).module_lines(_for_assembly(self.module), expand)

    def emit(self, target: str) -> str:
        """The program as text. Assembly includes its library, so it runs as it is."""
        if targets.chosen(target) == "ir":
            return text_of(self.lines()) if self.is_fragment else course_form.text(self.module)
        return text_of(self._backend(target).linked_lines(_for_assembly(self.module), self.link()))

    def launch(self) -> Launch:
        self._require_main()
        return Launch(_for_assembly(self.module), self.link())

    def run(
        self, stdin: str | Console = "", on: str = "ir", limit: int = limits.INSTRUCTIONS
    ) -> Result:
        """Run `main` on a fresh machine, or raise a RunError that names the line at fault."""
        console = stdin if isinstance(stdin, Console) else Console(stdin)
        if targets.chosen(on) != "ir":
            self._backend(on)
        if targets.machine(on) == "mips":
            return self.launch().machine(console).run(limit)
        self._require_main()
        return interpret(references.joined(self.module, self.link()), console, limit, self.costs)

    def _backend(self, target: str) -> targets.Backend:
        backend = targets.BACKENDS[target]
        if backend.needs_source:
            message = f"{backend.title} is made from source code, not from three-address text"
            others = [name for name, other in targets.BACKENDS.items() if not other.needs_source]
            fix = f"three-address text can be turned into {', '.join(others)}"
            raise CompileError(Diagnostic(message, Span(self.source, 0, 0), help=fix))
        self._require_functions()
        return backend

    def _require_functions(self) -> None:
        if self.is_fragment:
            message = "a fragment can be analysed, but not run or turned into assembly"
            fix = "put `FUNCTION main :` above it"
            raise CompileError(Diagnostic(message, self.module.functions[0].span, help=fix))

    def _require_main(self) -> None:
        self._require_functions()
        if not self.has_main:
            start, fix = Span(self.source, 0, 0), "a program starts at `FUNCTION main :`"
            raise CompileError(Diagnostic("there is no `main` to run", start, help=fix))


def _declarations(function: ir.Function) -> list[Line]:
    """Its `FUNCTION`, `PARAM` and `DEC` lines. A book declares no scalar."""
    arrays = tuple(variable for variable in function.locals if variable.scalar is None)
    return printer.function_lines(replace(function, locals=arrays, body=()))


def _book_costs(function: ir.Function) -> dict[ir.Instruction, int]:
    """In a book a label is not a line, and `x = a[i]` is one. Each `param` is one too."""
    costs = {i: int(not isinstance(i, ir.Label)) for i in function.body}
    for call in function.body:
        if isinstance(call, ir.Call) and call.function not in (ir.WRITE, printer.PASS):
            costs[call] += len(call.arguments) * ("(" not in call.span.text)
        elif isinstance(call, ir.Return) and call.span == function.span:
            costs[call] = 0
    costs[function.body[0]] += len(_declarations(function)) - 1
    return costs


def _for_assembly(module: ir.Module) -> ir.Module:
    """Number the labels, since a back end keeps names such as `end` for labels of its own."""

    def numbered(function: ir.Function) -> ir.Function:
        function = course_form.without_indices(function)
        labels = (i.name for i in function.body if isinstance(i, ir.Label))
        names = {label: f"L{number}" for number, label in enumerate(labels, 1)}
        return replace(
            function, body=tuple(course_form.relabelled(i, names) for i in function.body)
        )

    return replace(module, functions=tuple(map(numbered, module.functions)))
