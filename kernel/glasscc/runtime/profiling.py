"""Where a run's instructions went: by line, by kind, and beside the depth of the stack."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import ne

from glasscc import limits
from glasscc.backends.mips import translation_at
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.faults import Fault
from glasscc.machine.instructions import Instruction
from glasscc.machine.memory import STACK_TOP
from glasscc.machine.program import AssembledProgram
from glasscc.machine.registers import SP
from glasscc.machine.semantics import Step
from glasscc.runtime.call_tree import is_wrapper
from glasscc.runtime.launch import Rerun
from glasscc.source import Source, Span

BATCH = 8_192  # instructions that are noted one by one before they are added up
MOST_PERIODS = 600
EPILOGUE = "addiu $sp, $fp, 8"  # its first instruction
KINDS = (
    *("arithmetic, logic", "multiply, divide", "floating point"),
    *("load", "store", "branch", "jump, call, return", "system"),
)
SYSTEM = ("syscall", "break", "mfc0", "mtc0", "eret", "sync", "cache", "pref")

Place = tuple[Source, int] | None  # a line; None for the code that starts and ends a run


@dataclass(frozen=True)
class Cost:
    own: int = 0
    library: int = 0

    @property
    def total(self) -> int:
        return self.own + self.library

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.own + other.own, self.library + other.library)


@dataclass(frozen=True)
class Period:
    """Some consecutive instructions, and the most bytes on the stack as any of them began."""

    cost: Cost
    depth: int

    def __add__(self, later: "Period") -> "Period":
        return Period(self.cost + later.cost, max(self.depth, later.depth))


@dataclass(frozen=True)
class Profile:
    """The costs in each of `lines`, `mix` and `periods` add up to `instructions`."""

    source: Source
    instructions: int
    lines: dict[Place, Cost]
    mix: dict[str, Cost]
    periods: Sequence[Period]
    has_finished: bool  # or else a fault or the limit stopped it
    has_left_stack: bool  # `$sp` pointed elsewhere for a while, which counts as an empty stack


def profile_c(rerun: Rerun) -> Profile:
    assert rerun.launch, "a cell that only defines things has no run"
    machine = rerun.launch.watched(Console(rerun.stdin), rerun.checked).machine
    top_level = rerun.launch.entry if rerun.launch.entry != "main" else ""
    places = dict(_places_in_c(machine, top_level))
    return _Profiler(machine, places).run(rerun.source, rerun.limit)


def profile_mips(program: AssembledProgram, stdin: str = "", limit: int | None = None) -> Profile:
    machine = program.machine(Console(stdin))
    places = {index: _line(each.span) for index, each in enumerate(program.image.statements)}
    return _Profiler(machine, places).run(program.source, limit)


def kind_of(instruction: Instruction) -> str:
    """One of KINDS."""
    name, form = instruction.mnemonic, instruction.form
    if "offset" in form and name[0] in "ls":
        return "load" if name[0] == "l" else "store"
    if name in ("j", "jal", "jr", "jalr"):
        return "jump, call, return"
    if form.endswith("label"):
        return "branch"
    if "." in name or name.endswith("c1"):
        return "floating point"
    if name.startswith(("mul", "div", "madd", "msub", "mfhi", "mflo", "mthi", "mtlo")):
        return "multiply, divide"
    if name[0] == "t" or name in SYSTEM:  # every trap starts with `t`
        return "system"
    return "arithmetic, logic"


def _line(span: Span | None) -> Place:
    return (span.source, span.line) if span else None


def _places_in_c(machine: Machine, top_level: str) -> Iterator[tuple[int, Place]]:
    """The line that pays for each instruction outside the library.

    Every `return` shares one epilogue, so the function's heading pays for it, as for the prologue.
    """
    image, ended = machine.image, None
    for index in range(len(image.statements)):
        function, line = translation_at(image, index)
        if line.span is None or line.span.source.is_library:
            continue
        if function is None or is_wrapper(function):
            yield index, None
        elif function.span.source.is_library:
            continue
        elif line.origin is None or ended is function or image.text(index) == EPILOGUE:
            ended = function if line.origin else None
            yield index, None if function.name == top_level else _line(function.span)
        else:
            yield index, _line(line.span)


class _Profiler:
    """An instruction that has no place is the library's, and is charged to the last that had."""

    def __init__(self, machine: Machine, places: dict[int, Place]) -> None:
        self.machine, self.places = machine, places
        # For each instruction of the batch: which it was, which pays for it, and `$sp` before it.
        self.ran: list[int] = []
        self.payers: list[int] = []
        self.stack_pointers: list[int] = []
        self.payer = machine.pc
        self.counts: Counter[tuple[int, int]] = Counter()
        self.periods: list[Period] = []
        self.period_length = 1
        self.has_left_stack = False
        machine.instrument = self._noting(machine.instrument)

    def run(self, source: Source, limit: int | None) -> Profile:
        limit = limit or limits.INSTRUCTIONS
        machine, has_faulted = self.machine, False
        while machine.exit_code is None and machine.executed < limit and not has_faulted:
            before = machine.executed
            try:
                machine.advance(min(BATCH, limit - before))
            except Fault:
                has_faulted = True
            self._add_up(machine.executed - before)

        lines: dict[Place, Cost] = {}
        mix = dict.fromkeys(KINDS, Cost())
        for (index, payer), count in self.counts.items():
            cost = Cost(own=count) if index == payer else Cost(library=count)
            lines[self.places[payer]] = lines.get(self.places[payer], Cost()) + cost
            mix[kind_of(machine.image.statements[index].instruction)] += cost
        has_finished = machine.exit_code is not None
        return Profile(
            source, machine.executed, lines, mix, self.periods, has_finished, self.has_left_stack
        )

    def _noting(self, inner: Callable[[int, Step], Step]) -> Callable[[int, Step], Step]:
        ran, payers, stack_pointers = self.ran, self.payers, self.stack_pointers
        registers = self.machine.cpu.registers

        def instrument(index: int, plain: Step) -> Step:
            step, is_own = inner(index, plain), index in self.places

            def noted() -> int:
                if is_own:
                    self.payer = index
                ran.append(index)
                payers.append(self.payer)
                stack_pointers.append(registers[SP])
                return step()

            return noted

        return instrument

    def _add_up(self, count: int) -> None:
        """Only `count` of those noted were finished: one that faults is not counted."""
        self.counts.update(zip(self.ran[:count], self.payers, strict=False))
        start = 0
        while start < count:
            filled = self.periods[-1].cost.total % self.period_length if self.periods else 0
            if not filled and len(self.periods) == MOST_PERIODS:
                pairs = zip(self.periods[::2], self.periods[1::2], strict=True)
                self.periods = [first + second for first, second in pairs]
                self.period_length *= 2
            end = min(count, start + self.period_length - filled)
            period = self._period(slice(start, end))
            self.periods.append(self.periods.pop() + period if filled else period)
            start = end
        for notes in (self.ran, self.payers, self.stack_pointers):
            notes.clear()

    def _period(self, part: slice) -> Period:
        depths = {STACK_TOP - pointer for pointer in set(self.stack_pointers[part])}
        # An overflow takes `$sp` a little past the stack's end, and that is still a depth.
        if strays := {depth for depth in depths if not 0 <= depth <= 2 * limits.STACK_SIZE}:
            depths, self.has_left_stack = depths - strays | {0}, True
        library = sum(map(ne, self.ran[part], self.payers[part]))
        return Period(Cost(part.stop - part.start - library, library), max(depths))
