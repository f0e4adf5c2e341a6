"""The tests of an `ir` exercise: each runs an answer beside the given code."""

import re
from dataclasses import dataclass
from itertools import pairwise

from glasscc.diagnostics import RunError
from glasscc.homework.code.cases import first_difference, quote
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.optimiser.fragments import Run, Seeding, difference, names_in
from glasscc.homework.tables.layout import cell_of, lines_of
from glasscc.ir import code as ir
from glasscc.ir.operands import read_by
from glasscc.ir_program import IrProgram
from glasscc.source import Span

SEEDINGS = 40
LONGEST_RUN = 5_000  # of a given fragment, in instructions
MOST_INPUTS_SHOWN = 8


@dataclass(frozen=True)
class Outcome:
    fault: str = ""  # how the answer behaves differently
    costs: tuple[tuple[int, int], ...] = ()  # of each run: the given code's, and the answer's


def _allowance(executed: int) -> int:
    """Past this, an answer is taken to be stuck."""
    return 10 * executed + 1_000


class ProgramTrial:
    def __init__(self, given: IrProgram, stdin: str, is_hidden: bool, span: Span) -> None:
        self.stdin, self.is_hidden = stdin, is_hidden
        typed = " ".join(stdin.split())
        self.title = f"With the input {quote(typed)}" if typed else "With no input"
        try:
            self.wanted = given.run(stdin)
        except RunError as error:
            refuse(f"the `given` program fails this test: {error.diagnostics[0].message}", span)

    def outcome(self, answer: IrProgram) -> Outcome:
        wanted = self.wanted
        try:
            result = answer.run(self.stdin, limit=_allowance(wanted.instructions))
        except RunError as error:
            return Outcome(f"Yours stops with a fault: {error.diagnostics[0].message}.")
        if found := first_difference(wanted.stdout, result.stdout):
            number, due, got = found
            return Outcome(f"As line {number}, yours prints {quote(got)}, not {quote(due)}.")
        if result.exit_code != wanted.exit_code:
            return Outcome(f"Yours returns {result.exit_code}, not {wanted.exit_code}.")
        return Outcome(costs=((wanted.instructions, result.instructions),))


class FragmentTrial:
    def __init__(
        self, given: IrProgram, fixed: dict[str, int], is_hidden: bool, span: Span
    ) -> None:
        self.function, self.is_hidden = given.module.functions[0], is_hidden
        settings = ", ".join(f"{name} = {value}" for name, value in fixed.items())
        self.title = f"With `{settings}`" if fixed else "On seeded values"
        self.names = list(dict.fromkeys([*names_in(self.function), *self.function.live_out]))
        operands = (o for instruction in self.function.body for o in read_by(instruction))
        values = (o.value for o in operands if isinstance(o, ir.Const))
        constants = sorted({value for value in values if isinstance(value, int)})
        seedings = (Seeding(number, fixed, constants) for number in range(SEEDINGS))
        runs = [Run(each, self.names).run(self.function, LONGEST_RUN) for each in seedings]
        self.runs = [run for run in runs if not run.fault]
        if not self.runs:
            advice = "choose its inputs with a `--- test` line such as `n = 10`"
            refuse(f"on every seeding, the `given` code {runs[0].fault}", span, advice)

    def outcome(self, answer: IrProgram) -> Outcome:
        function, known = answer.module.functions[0], {v.name for v in self.names}
        names = [*self.names, *(v for v in names_in(function) if v.name not in known)]
        costs = []
        for wanted in self.runs:
            run = Run(wanted.seeding, names).run(function, _allowance(wanted.executed))
            if fault := difference(wanted, run, self.function.live_out):
                inputs = [f"{place} = {v}" for place, v in (wanted.inputs | run.inputs).items()]
                shown = ", ".join(
                    inputs[:MOST_INPUTS_SHOWN] + ["…"] * bool(inputs[MOST_INPUTS_SHOWN:])
                )
                return Outcome(f"Starting from `{shown}`, {fault}." if inputs else f"Run, {fault}.")
            costs.append((wanted.executed, run.executed))
        return Outcome(costs=tuple(costs))


Trial = ProgramTrial | FragmentTrial


def trials_of(exercise: Exercise, given: IrProgram) -> list[Trial]:
    if given.is_fragment:
        return _of_a_fragment(exercise, given) or [FragmentTrial(given, {}, False, exercise.span)]
    if exercise.is_assigned and not exercise.tests and _reads_input(given):
        return []  # its tests were all hidden
    return _of_a_program(exercise, given) or [ProgramTrial(given, "", False, exercise.span)]


def _reads_input(program: IrProgram) -> bool:
    body = (i for function in program.module.functions for i in function.body)
    return any(isinstance(i, ir.Call) and i.function == ir.READ for i in body)


def _of_a_fragment(exercise: Exercise, given: IrProgram) -> list[Trial]:
    names = {v.name for v in names_in(given.module.functions[0])}
    trials: list[Trial] = []
    for section in exercise.tests:
        for line in lines_of(section.body):
            text = re.sub(r"(?i)^input *:", "", cell_of(line).text)
            if not re.fullmatch(rf"(?:[ ,;]*+{_SETTING})++[ ,;]*", text):
                refuse("a test of a fragment fixes its inputs, as in `n = 10, a[4] = 7`", line)
            fixed = {}
            for name, index, value in re.findall(_SETTING, text):
                if name not in names:
                    refuse(f"the `given` code has no `{name}`", line)
                fixed[name + index] = int(value)
            trials.append(FragmentTrial(given, fixed, section.is_hidden, line))
    return trials


_SETTING = r"([^\W\d]\w*+)(\[-?\d{1,6}\])? ?:?= ?(-?\d{1,9})\b"
_HEADING = re.compile(r"^[^\S\n]*(input|output):[^\S\n]*\n?|\Z", re.MULTILINE | re.IGNORECASE)


def _of_a_program(exercise: Exercise, given: IrProgram) -> list[Trial]:
    trials: list[Trial] = []
    for section in exercise.tests:
        body = section.body
        headings = list(_HEADING.finditer(body.text))
        if (lines := lines_of(body)) and lines[0].start < headings[0].start():
            refuse("a test of a program starts with `input:`", lines[0])
        for heading, following in pairwise(headings):
            span = Span(body, *heading.span(1))
            if heading[1].lower() == "output":
                refuse("leave out `output:`, as the `given` program decides it", span)
            stdin = body.text[heading.end() : following.start()]
            trials.append(ProgramTrial(given, stdin, section.is_hidden, span))
    return trials
