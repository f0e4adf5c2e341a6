"""The answer is three-address code that does what the `given` code does, within a budget."""

from dataclasses import dataclass
from functools import lru_cache

from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.homework.optimiser.fragments import is_counted
from glasscc.homework.optimiser.given import LIVE_OUT, number_in, program_of
from glasscc.homework.optimiser.trials import Outcome, Trial, trials_of
from glasscc.ir import code as ir
from glasscc.ir_program import IrProgram, read_ir
from glasscc.source import Source, Span

EXECUTED, WRITTEN = "--max-instructions", "--max-length"


@dataclass(frozen=True)
class Cost:
    verb: str  # "executes" or "has"
    given: int
    answer: int
    budget: int


@lru_cache(maxsize=64)
def _asked(exercise: Exercise) -> tuple[IrProgram, list[Trial]]:
    given = program_of(exercise)
    if number_in(exercise, EXECUTED) is None and number_in(exercise, WRITTEN) is None:
        refuse(f"an `ir` exercise needs a budget: `{EXECUTED} N` or `{WRITTEN} N`", exercise.span)
    if not (given.is_fragment or given.has_main):
        refuse("the `given` code must be a fragment, or a program with a `main`", exercise.span)
    if given.is_fragment and not _leaves_something(given.module.functions[0]):
        advice = f"name the variables that are wanted after it, as in `{LIVE_OUT} x,y`"
        refuse("the `given` code leaves nothing to compare", exercise.span, advice)
    return given, trials_of(exercise, given)


def _leaves_something(function: ir.Function) -> bool:
    return bool(function.live_out) or any(
        isinstance(i, ir.Store | ir.Call) or (isinstance(i, ir.Return) and i.value)
        for i in function.body
    )


def check(exercise: Exercise, answer: Source) -> list[Check]:
    given, trials = _asked(exercise)
    program = read_ir(answer)
    if given.is_fragment != program.is_fragment or given.has_main != program.has_main:
        form = (
            "a fragment, with no function line" if given.is_fragment else "a program with a `main`"
        )
        refuse(f"like the given code, the answer must be {form}", Span(answer, 0, 0))
    outcomes = [(trial, trial.outcome(program)) for trial in trials]
    if wrong := [(trial, outcome.fault) for trial, outcome in outcomes if outcome.fault]:
        return [
            Check(
                f"{t.title}, does the same",
                False,
                fault,
                t.is_hidden,
                mistake="behaves differently",
            )
            for t, fault in wrong
        ]
    return [
        each
        for trial, outcome in outcomes
        for each in _shares(trial, _costs(exercise, outcome, given, program))
    ]


def _costs(exercise: Exercise, outcome: Outcome, given: IrProgram, answer: IrProgram) -> list[Cost]:
    costs = []
    if (budget := number_in(exercise, EXECUTED)) is not None:
        before, after = map(max, zip(*outcome.costs, strict=True))  # the dearest run of each
        costs.append(Cost("executes", before, after, budget))
    if (budget := number_in(exercise, WRITTEN)) is not None:
        costs.append(Cost("has", _length(given), _length(answer), budget))
    return costs


def _length(program: IrProgram) -> int:
    return sum(is_counted(i) for function in program.module.functions for i in function.body)


def _shares(trial: Trial, costs: list[Cost]) -> list[Check]:
    over = [cost for cost in costs if cost.answer > cost.budget]
    stuck = [cost for cost in over if cost.answer >= cost.given]
    no_better = [
        f"It {c.verb} {c.answer:,} instructions, and the given code {c.given:,}." for c in stuck
    ]
    too_dear = [
        f"It {c.verb} {c.answer:,} instructions, and the budget is {c.budget:,}." for c in over
    ]
    # A test that the given code passes already is there to catch wrong code, and earns nothing.
    weight = int(bool(over) or any(cost.given > cost.budget for cost in costs))
    return [
        Check(
            f"{trial.title}, {aim}",
            not faults,
            " ".join(faults),
            trial.is_hidden,
            weight,
            label * bool(faults),
        )
        for aim, faults, label in (
            ("does the same for less" if weight else "does the same", no_better, "no cheaper"),
            ("keeps to the budget", too_dear, "over the budget"),
        )
    ]


def starter(exercise: Exercise) -> str:
    return _asked(exercise)[0].source.text


IR = Kind(
    "ir",
    "Three-address code that does the same as the `given` code, within a budget.",
    "three-address code, as in a `%%ir` cell",
    check,
    options=(EXECUTED, WRITTEN, LIVE_OUT),
    starter=starter,
)
