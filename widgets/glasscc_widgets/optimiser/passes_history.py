"""Run the optimiser, and keep what it did as rounds of changes to lines of text."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from glasscc.backends.mips import functions as mips
from glasscc.backends.mips import peephole
from glasscc.ir import code as ir
from glasscc.ir.notation import Notation, is_exit
from glasscc.listing import Line as Printed
from glasscc.optimize.editor import Changed, Editor, Facts
from glasscc.optimize.schedule import Options, PassBegan, stages
from glasscc_widgets.optimiser import passes_wording as wording
from glasscc_widgets.optimiser.passes_diff import Change, Line, Round
from glasscc_widgets.optimiser.passes_grounds import grounds_of


@dataclass
class Run:
    """One pass, on one function."""

    facts: Facts
    events: list[Changed] = field(default_factory=list)


@dataclass(frozen=True)
class Stage:
    name: str
    before: ir.Module
    runs: Sequence[Run]
    after: ir.Module


def record(module: ir.Module, options: Options) -> Iterator[Stage]:
    runs: list[Run] = []

    def listen(event: object) -> None:
        if isinstance(event, PassBegan):
            runs.append(Run(Facts(event.function)))
        elif isinstance(event, Changed):
            runs[-1].events.append(event)

    for name, after in stages(module, options, listen):
        yield Stage(name, module, tuple(runs), after)
        module = after
        runs.clear()


def is_fragment(module: ir.Module) -> bool:
    return any(f.name == "fragment" and is_exit(f.body[-1]) for f in module.functions)


def line_of(instruction: ir.Instruction, notation: Notation, number: str = "") -> Line:
    if isinstance(instruction, ir.Label):
        return Line(instruction, f"{notation.label(instruction.name)}:", is_counted=False)
    if is_exit(instruction):
        return Line(instruction, "  exit", is_counted=False)
    return Line(instruction, "  " + notation.text(instruction), number)


def function_listing(function: ir.Function, notation: Notation) -> list[Line]:
    """A line for each instruction. What the reader added to the text is there, but blank."""
    numbers: dict[ir.Instruction, str] = {}
    implied: set[ir.Instruction] = set()
    for statement in notation.statements(function):
        for instruction in statement.instructions:
            if not isinstance(instruction, ir.Label):
                numbers[instruction] = statement.number
                break
            if notation.numbered.get(instruction.name) == statement.number:
                implied.add(instruction)
    *rest, last = function.body
    if is_exit(last) and rest and not isinstance(rest[-1], ir.Label):
        implied.add(last)
    return [
        Line(i, "", is_counted=False) if i in implied else line_of(i, notation, numbers.get(i, ""))
        for i in function.body
    ]


class Listings:
    """Most passes leave most functions alone, so each version of one is listed only once."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self._known: dict[ir.Function, list[Line]] = {}

    def of(self, module: ir.Module) -> list[Line]:
        lines = []
        for function in module.functions:
            if len(module.functions) > 1:
                heading = f"{function.name}({', '.join(p.name for p in function.parameters)})"
                lines.append(Line(function.name, heading, is_counted=False))
            if function not in self._known:
                self._known[function] = function_listing(function, self.notation)
            lines += self._known[function]
        return lines


def round_of(stage: Stage, listings: Listings, has_grounds: bool) -> Round:
    """Finding the grounds means a search of the flow graph for each change."""
    before, notation = listings.of(stage.before), listings.notation
    unseen = {line.subject for line in before if not line.text}
    changes = []
    for run in stage.runs:
        replay = Editor(run.facts)
        for event in run.events:
            if not all(old in unseen and not new for old, new in event.edits.items()):
                edits: dict[Hashable, list[Line]] = {
                    old: [line_of(i, notation) for i in new] for old, new in event.edits.items()
                }
                grounds = grounds_of(event, Facts(replay.finished())) if has_grounds else []
                changes.append(Change(wording.sentence(event, notation), edits, grounds))
            replay.apply(event.edits)
    return Round(stage.name, before, changes, listings.of(stage.after))


def peephole_round(module: ir.Module) -> Round:
    """The back end's last step, on the MIPS code of a module that has had its other passes."""
    before: list[Printed] = []
    after: list[Printed] = []
    events: list[peephole.Tidied] = []

    def listen(event: object) -> None:
        if isinstance(event, peephole.Tidied):
            events.append(event)

    for function in module.functions:
        tuning = replace(function.tuning or ir.Tuning(), peephole=False)
        # Two lines may read alike, so each is copied, and then known by its identity.
        lines = [replace(line) for line in mips.function_lines(replace(function, tuning=tuning))]
        before += lines
        after += peephole.tidy(lines, listen)
    return Round("peephole", _assembly(before), list(map(_tidying, events)), _assembly(after))


def _assembly(printed: Sequence[Printed]) -> list[Line]:
    lines = []
    for line in printed:
        if text := " ".join(line.text.partition("#")[0].split()):
            is_label = text.endswith(":")
            lines.append(Line(id(line), text if is_label else "  " + text, is_counted=not is_label))
    return lines


def _tidying(event: peephole.Tidied) -> Change:
    before, after = _assembly(event.before), _assembly(event.after)
    kept = {line.subject for line in before} & {line.subject for line in after}
    gone = [line for line in before if line.subject not in kept]
    new = [line for line in after if line.subject not in kept]
    edits: dict[Hashable, list[Line]] = {line.subject: [] for line in gone}
    edits[gone[0].subject] = new
    sentence = wording.tidying(event.rule, [i.text for i in gone], [i.text for i in new])
    return Change(sentence, edits, [line.subject for line in before if line.subject in kept])
