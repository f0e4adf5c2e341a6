"""The answer is MIPS assembly: routines that C calls through a prototype, or a whole program."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from glasscc import libc
from glasscc.backends import mips
from glasscc.diagnostics import CompileError, Diagnostic, Report, nearest
from glasscc.frontend import parser, syntax
from glasscc.frontend.preprocessor import preprocess
from glasscc.homework.code import running
from glasscc.homework.code.cases import Claim
from glasscc.homework.code.convention import Border
from glasscc.homework.code.harness import NOTHING, Harness, build
from glasscc.homework.exercise import Exercise
from glasscc.homework.kind import Kind
from glasscc.ir import references
from glasscc.machine.assembler import assemble_object
from glasscc.machine.calls import Calls
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.faults import Fault
from glasscc.machine.forms import Operand
from glasscc.machine.linker import Image, link
from glasscc.machine.memory import Memory
from glasscc.machine.mistakes import undefined_label
from glasscc.machine.objects import ObjectCode
from glasscc.machine.program import assemble
from glasscc.source import Source, Span

OWN = "answer "  # before each of the student's labels, so that none can clash with one of ours


class AssembledAnswer:
    def __init__(self, exercise: Exercise, answer: Source, claims: Sequence[Claim]) -> None:
        self.answer, self.harness = answer, _harness(exercise, tuple(claims))
        self.code = assemble_object(answer)
        self.labels = {*self.code.code_labels, *self.code.data_labels}
        defined = references.definitions_of(self.harness.module)
        self.has_given_main = "main" in defined
        self.offered = {name for name in defined if "." not in name} - {"main"}
        for name, span in self.code.needs.items():
            if name not in self.offered:
                known = dict.fromkeys(sorted(self.labels | self.offered), span)
                raise CompileError(undefined_label(name, span, known).diagnostic)
        self.program = None if self.code.needs else assemble(answer)
        self._linked: dict[bool, tuple[Image, Memory]] = {}

    def start(self, entry: str, is_hidden: bool, console: Console) -> tuple[Machine, running.Run]:
        if entry == "main" and not self.has_given_main:
            machine = (self.program or assemble(self.answer)).machine(console)
            return machine, Calls(machine).run
        needed = running.reached(self.harness.module, [entry, *self.code.needs])
        wanted = [n for n in references.outside_references(needed) if not libc.defines(n)]
        for name in wanted:
            self._require(name)
        if is_hidden not in self._linked:
            self._linked[is_hidden] = self._link(is_hidden)
        image, memory = self._linked[is_hidden]

        def index(label: str) -> int:
            return running.index_of(image.labels[label])

        machine = Machine(replace(image, entry=index(entry)), memory.copy(), console)
        first = len(image.statements) - len(self.code.statements)
        routines = {index(OWN + name): name for name in wanted}
        Border(machine, first, routines, {index(mips.label_of(name)) for name in self.code.needs})
        return machine, machine.run

    def _require(self, name: str) -> None:
        if name not in self.labels:
            close = nearest(name, self.labels)
            fix = f"is `{close}` meant to be it?" if close else f"start the routine with `{name}:`"
            message = f"the answer has no label `{name}`"
            raise CompileError(Diagnostic(message, Span(self.answer, 0, 0), help=fix))

    def _link(self, is_hidden: bool) -> tuple[Image, Memory]:
        roots = [*running.entries(self.harness, is_hidden), *self.code.needs]
        own, memory = running.reached(self.harness.module, roots), Memory()
        outside = references.outside_references(own)
        wanted = {name: 0 for name in outside if not libc.defines(name)}
        c = mips.load(own, libc.reached(outside), memory, wanted)
        loaded = ObjectCode(tuple(c.statements), {}, (), (), {}, 0, 4, {})
        try:
            image = link([loaded, _renamed(self.code)], memory, c.labels)
        except Fault as fault:
            raise fault.at(Span(self.answer, 0, 0), "") from None
        supplied = {mips.label_of(n): image.labels[OWN + n] for n in wanted if n in self.labels}
        return replace(image, labels=image.labels | supplied), memory


@lru_cache(maxsize=128)
def _harness(exercise: Exercise, claims: tuple[Claim, ...]) -> Harness:
    """The C is the same for every student."""
    given = exercise.given or NOTHING
    return build(given, NOTHING, _declared_in(given), claims)


def _declared_in(given: Source) -> frozenset[str]:
    """A prototype in `given` asks for a routine, even one that the library has."""
    report = Report()
    tokens = preprocess(given, report).tokens
    tree = parser.parse(given, tokens, report, libc.scope().is_type_name)
    declarations = [item for item in tree.items if isinstance(item, syntax.Declaration)]
    return frozenset(d.name.text for item in declarations for d in item.declarators if d.name)


def _renamed(code: ObjectCode) -> ObjectCode:
    def renamed(operand: Operand) -> Operand:
        if operand.label in code.needs:
            return operand._replace(label=mips.label_of(operand.label))
        return operand._replace(label=OWN + operand.label) if operand.label else operand

    return replace(
        code,
        statements=tuple(
            s._replace(operands=tuple(map(renamed, s.operands))) for s in code.statements
        ),
        code_labels={OWN + name: index for name, index in code.code_labels.items()},
        pointers=tuple((offset, renamed(pointer)) for offset, pointer in code.pointers),
        data_labels={OWN + name: offset for name, offset in code.data_labels.items()},
        needs={},
    )


MIPS = Kind(
    "mips",
    "MIPS assembly, marked by tests in equal shares.",
    "Assembly as in a `%%mips` cell, with a label for each routine that `given` declares.",
    partial(running.check, AssembledAnswer),
    options=(running.BUDGET,),
)
