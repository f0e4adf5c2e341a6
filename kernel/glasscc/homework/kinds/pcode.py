"""The answer is any P-code that behaves as the tests say, perhaps within a length."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from glasscc.arithmetic import Number
from glasscc.backends.pcode.machine import Machine
from glasscc.backends.pcode.program import PProgram, read_pcode
from glasscc.backends.pcode.settings import Settings, read_settings
from glasscc.diagnostics import RunError
from glasscc.homework.code.cases import quote
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.homework.optimiser.given import number_in
from glasscc.homework.tables.layout import lines_of
from glasscc.source import Source

LENGTH = "--max-length"
LONGEST_RUN = 200_000  # instructions
USAGE = "a test is like `a = 2, input = 7 => x = 9, stack = empty, output = 9`"


@dataclass(frozen=True)
class Trial:
    title: str
    before: Settings  # variables, and `input`
    after: Settings  # variables, `stack` and `output`
    is_hidden: bool


def check(exercise: Exercise, answer: Source) -> list[Check]:
    trials, budget = list(_trials(exercise)), number_in(exercise, LENGTH)
    program = read_pcode(answer)
    checks = [_tried(trial, program) for trial in trials]
    if budget is None or not checks:
        return checks
    length = sum(instruction.op != "lab" for instruction in program.instructions)
    detail, mistake = "", ""
    if length > budget:
        detail, mistake = f"It has {length:,}, not counting labels.", "over the budget"
    elif not all(each.passed for each in checks):
        detail = "It is short enough, but that counts only once it passes every test."
    title = f"Is right in at most {budget:,} instructions"
    return [*checks, Check(title, not detail, detail, weight=len(checks), mistake=mistake)]


def _trials(exercise: Exercise) -> Iterator[Trial]:
    for section in exercise.tests:
        for line in lines_of(section.body):
            text = line.text.partition("//")[0].strip()
            if len(sides := re.split("=>|⇒", text)) != 2:
                refuse("a test needs one `=>`", line, USAGE)
            try:
                before, after = map(read_settings, sides)
            except ValueError as error:
                refuse(str(error), line, USAGE)
            if not after:
                refuse("this test expects nothing", line, USAGE)
            if "input" in after or before.keys() & {"stack", "output"}:
                refuse("`input` goes before the `=>`, and `stack` and `output` after it", line)
            yield Trial(f"`{text}`", before, after, section.is_hidden)


def _tried(trial: Trial, program: PProgram) -> Check:
    values = dict(trial.before)
    stdin = "\n".join(map(str, _listed(values.pop("input", []))))
    try:
        machine = program.machine(stdin, values, LONGEST_RUN)
        machine.run()
    except RunError as error:
        detail = f"Yours stops on line {error.line}: {error.diagnostics[0].message}."
        return Check(trial.title, False, detail, trial.is_hidden, mistake="stops with a fault")
    for name, wanted in trial.after.items():
        if detail := _difference(machine, name, _listed(wanted)):
            mistake = f"wrong {name if name in ('stack', 'output') else 'variable'}"
            return Check(trial.title, False, detail, trial.is_hidden, mistake=mistake)
    return Check(trial.title, True, "", trial.is_hidden)


def _difference(machine: Machine, name: str, wanted: list[Number]) -> str:
    if name == "output":
        printed = machine.output.split()
        is_right = printed == [str(number) for number in wanted]
        return "" if is_right else f"Yours prints {quote(' '.join(printed) or None)}."
    if name == "stack":
        shown = [f"&{p}" if (p := machine.place_of(v)) else str(v) for v in machine.stack[:100]]
        left = quote(" ".join(shown) or None)
        return "" if machine.stack == wanted else f"Yours leaves {left} on the stack."
    if (value := machine.variables().get(name)) is None:
        return f"Yours has no variable `{name}`."
    held = _listed(value)
    held = held + [0] * (len(wanted) - len(held))  # an array reads as far as its last value
    if held[: len(wanted)] == wanted:
        return ""
    return f"Yours leaves {quote(' '.join(map(str, held[: len(wanted)])))} in `{name}`."


def _listed(value: Number | list[Number]) -> list[Number]:
    return value if isinstance(value, list) else [value]


PCODE = Kind(
    "pcode",
    "P-code that behaves as the tests say, perhaps within a length.",
    "P-code, as in a `%%pcode` cell",
    check,
    options=(LENGTH,),
)
