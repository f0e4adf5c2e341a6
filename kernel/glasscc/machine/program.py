"""A whole program that was written in assembly."""

from dataclasses import dataclass

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.machine.assembler import MOST_MISTAKES, Assembler
from glasscc.machine.calls import Calls
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.linker import Image, link
from glasscc.machine.memory import Memory
from glasscc.machine.mistakes import undefined_label
from glasscc.machine.objects import ObjectCode
from glasscc.machine.result import Result
from glasscc.source import Source, Span

HEAP_BASES = {"spim": 0x1002_0000, "mars": 0x1004_0000}
BRANCH_REACH = 1 << 15


@dataclass(frozen=True, eq=False)
class AssembledProgram:
    source: Source
    flavor: str
    image: Image
    memory: Memory  # as it is before a run; each run has a copy
    warnings: list[Diagnostic]
    data_end: int  # the address just past what `.data` holds

    def run(self, stdin: str | Console = "", on: str = "mips", limit: int | None = None) -> Result:
        if on != "mips":
            raise ValueError(f"assembly runs only on 'mips', not on {on!r}")
        console = Console(stdin) if isinstance(stdin, str) else stdin
        machine = self.machine(console)
        machine.is_disposable = True
        return Calls(machine).run(limit)

    def machine(self, console: Console) -> Machine:
        """At its starting line, with nothing watching it."""
        return Machine(self.image, self.memory.copy(), console, self.flavor)

    def emit(self, target: str = "mips") -> str:
        if target != "mips":
            raise ValueError(f"assembly can be emitted only as 'mips', not as {target!r}")
        return self.source.text


def assemble(source: str | Source, flavor: str = "spim") -> AssembledProgram:
    """Assemble a program written for SPIM or MARS, or raise CompileError."""
    source = Source.read(source)
    if len(source.text) > limits.SOURCE_SIZE:
        message = (
            f"this text is longer than the limit of {limits.SOURCE_SIZE // limits.MEGABYTE} MB"
        )
        raise CompileError(Diagnostic(message, Span(source, 0, 1)))

    report = Report()
    assembler = Assembler(source, flavor, report)
    code = assembler.assemble()
    for name, span in list(code.needs.items())[:MOST_MISTAKES]:
        report.add(undefined_label(name, span, assembler.defined).diagnostic)
    if not report.failed:
        _check_jumps(code, report)
    report.raise_if_failed()

    memory = Memory()
    image = link([code], memory)
    data_end = memory.heap_end
    memory.heap_end = max(data_end, HEAP_BASES[flavor])
    return AssembledProgram(source, flavor, image, memory, report.diagnostics, data_end)


def _check_jumps(code: ObjectCode, report: Report) -> None:
    for index, (instruction, operands, span, _) in enumerate(code.statements):
        if not instruction.form.endswith(("label", "target")):
            continue
        name = operands[-1].label
        if name in code.data_labels:
            report.error(f"`{name}` labels data, so the program cannot jump to it", span)
        elif instruction.form.endswith("label"):
            distance = code.code_labels[name] - (index + 1)
            if not -BRANCH_REACH <= distance < BRANCH_REACH:
                message = f"`{name}` is beyond a branch's reach of {BRANCH_REACH:,} instructions"
                report.error(message, span, help="branch to a nearby `j`, which reaches further")
