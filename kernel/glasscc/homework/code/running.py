"""Run each test on a fresh machine, within a budget, and say how it went."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, GlassError
from glasscc.homework.code.cases import Case, Claim, Dialogue, cases_of, first_difference, quote
from glasscc.homework.code.harness import Harness, Test
from glasscc.homework.exercise import Exercise
from glasscc.homework.kind import Check
from glasscc.ir import code as ir
from glasscc.ir import references
from glasscc.machine import faults
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.processor import address_of
from glasscc.machine.registers import NUMBERS
from glasscc.machine.result import Result
from glasscc.machine.semantics import Step
from glasscc.runtime import values
from glasscc.source import Source

BUDGET = "--max-instructions"
LEAST_BUDGET = 1_000_000
TIMES_THE_SOLUTION = 100

Run = Callable[[int], Result]


class Subject(Protocol):
    """An answer that has been compiled together with its tests."""

    harness: Harness

    def start(self, entry: str, is_hidden: bool, console: Console) -> tuple[Machine, Run]:
        """A fresh machine at the function `entry`, and the way to run it up to a limit."""


Compile = Callable[[Exercise, Source, Sequence[Claim]], Subject]


@dataclass(frozen=True)
class Verdict:
    mistake: str = ""  # none, if the test passed
    detail: str = ""
    instructions: int = 0


def check(compile_: Compile, exercise: Exercise, answer: Source) -> list[Check]:
    budgets = _budgets(compile_, exercise)
    verdicts = _verdicts(compile_, exercise, answer, budgets)
    return [
        Check(case.title, not verdict.mistake, verdict.detail, case.is_hidden, 1, verdict.mistake)
        for case, verdict in verdicts.items()
    ]


@lru_cache(maxsize=128)
def _budgets(compile_: Compile, exercise: Exercise) -> dict[Case, int]:
    cases = cases_of(exercise)
    if not cases and not exercise.is_assigned:
        fix = "add a `--- test` section, with a C expression on each line"
        raise CompileError(Diagnostic("this exercise has no tests", exercise.span, help=fix))
    if BUDGET in exercise.options:
        return dict.fromkeys(cases, _stated_budget(exercise))
    if exercise.solution is None:
        return dict.fromkeys(cases, LEAST_BUDGET)
    solution = compile_(exercise, exercise.solution, [c for c in cases if isinstance(c, Claim)])
    budgets = dict.fromkeys(cases, LEAST_BUDGET)
    for case in budgets:
        verdict = _verdict(solution, case, limits.INSTRUCTIONS)
        if verdict.mistake == "instruction limit":  # the other tests might each take as long
            message = f"the solution does not end within {limits.INSTRUCTIONS:,} instructions"
            where = "a hidden test" if case.is_hidden else case.title
            fix = f"look for a loop that never ends in {where}"
            raise CompileError(Diagnostic(message, exercise.span, help=fix))
        budgets[case] = max(LEAST_BUDGET, TIMES_THE_SOLUTION * verdict.instructions)
    return budgets


def _stated_budget(exercise: Exercise) -> int:
    digits = exercise.options[BUDGET].replace(",", "").replace("_", "")
    if not (digits.isdecimal() and len(digits) < 16 and int(digits) > 0):
        raise CompileError(Diagnostic(f"`{BUDGET}` takes a whole number above 0", exercise.span))
    return int(digits)


def _verdicts(
    compile_: Compile, exercise: Exercise, answer: Source, budgets: Mapping[Case, int]
) -> dict[Case, Verdict]:
    subject = compile_(exercise, answer, [case for case in budgets if isinstance(case, Claim)])
    return {case: _verdict(subject, case, budget) for case, budget in budgets.items()}


def _verdict(subject: Subject, case: Case, budget: int) -> Verdict:
    try:
        if isinstance(case, Dialogue):
            return _converse(subject, case, budget)
        return _evaluate(subject, case, budget)
    except CompileError as error:
        return Verdict("does not fit the test", str(error))
    except GlassError as error:
        first, *rest = error.diagnostics
        if first.message == faults.instruction_limit(budget).message:
            fix = "look for a loop that never ends, or for a way that takes fewer steps"
            return Verdict("instruction limit", str(GlassError(replace(first, help=fix), *rest)))
        is_flood = first.message == faults.output_limit().message
        return Verdict("output limit" if is_flood else "run-time fault", str(error))


def _converse(subject: Subject, case: Dialogue, budget: int) -> Verdict:
    _, run = subject.start("main", case.is_hidden, Console(case.stdin))
    result = run(budget)
    if difference := first_difference(case.stdout, result.stdout):
        number, expected, actual = difference
        detail = f"line {number} of the output: expected {quote(expected)}, got {quote(actual)}"
        return Verdict("wrong output", detail, result.instructions)
    return Verdict(instructions=result.instructions)


def _evaluate(subject: Subject, claim: Claim, budget: int) -> Verdict:
    test = subject.harness.tests[claim]
    if isinstance(test, CompileError):
        raise test
    machine, run = subject.start(test.label, claim.is_hidden, Console())
    returned = _listen_for_return(machine)
    used = run(budget).instructions
    if not returned:
        return Verdict("ended early", "the program ended before the test had its value", used)
    if returned == [1]:
        return Verdict(instructions=used)
    return Verdict("wrong value", _sides(test, machine), used)


def _listen_for_return(machine: Machine) -> list[int]:
    """The test's result is noted outside the machine, where no program can forge it."""
    statements, inner = machine.image.statements, machine.instrument
    onwards = range(machine.pc, len(statements))
    last = next(index for index in onwards if statements[index].instruction.mnemonic == "jr")
    returned: list[int] = []

    def instrumented(index: int, plain: Step) -> Step:
        step = inner(index, plain)

        def noted() -> int:
            returned.append(machine.cpu.registers[NUMBERS["$v0"]])
            return machine.cpu.end

        return noted if index == last else step

    machine.instrument = instrumented
    return returned


def _sides(test: Test, machine: Machine) -> str:
    if not test.sides:
        return "this is false"
    memory, labels = machine.cpu.memory, machine.image.labels
    actual, expected = (values.show(memory, labels[side.label], side.type) for side in test.sides)
    return f"expected {expected}, got {actual}"


# What both languages need in order to link


def index_of(address: int) -> int:
    return (address - address_of(0)) // 4


def entries(harness: Harness, is_hidden: bool) -> list[str]:
    """Hidden tests are linked apart, so that a visible one cannot find their data and print it."""
    tests = [test for claim, test in harness.tests.items() if claim.is_hidden == is_hidden]
    return ["main", *(test.label for test in tests if isinstance(test, Test))]


def reached(module: ir.Module, roots: Iterable[str]) -> ir.Module:
    known = references.definitions_of(module)
    names = references.reachable(
        roots, lambda name: references.references(known[name]) if name in known else ()
    )
    return references.only(module, names)
