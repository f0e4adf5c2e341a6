"""The kinds whose answer is IN and OUT of a data-flow analysis of the `given` code."""

from functools import lru_cache

from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.homework.kinds.tables import checks_of
from glasscc.homework.optimiser.flow_table import FlowQuestion
from glasscc.homework.optimiser.given import LIVE_OUT, function_of
from glasscc.homework.tables.layout import as_text
from glasscc.optimize.chart import By
from glasscc.optimize.study import study
from glasscc.source import Source

BY: dict[str, By] = {"block": "block", "statement": "statement"}


@lru_cache(maxsize=64)
def question(exercise: Exercise) -> FlowQuestion:
    program, function = function_of(exercise)
    by = BY.get(exercise.options.get("--by", "block").lower().removesuffix("s"))
    if by is None:
        refuse("`--by` is `block` or `statement`", exercise.span)
    return FlowQuestion(study(exercise.kind, function, program.notation, by))


def check(exercise: Exercise, answer: Source) -> list[Check]:
    return checks_of(exercise, question(exercise).mark(answer))


def blank_table(exercise: Exercise) -> str:
    asked = question(exercise)
    return "".join(f"// {line}\n" for line in asked.legend()) + as_text(asked.grid, {})


def _kind(name: str, summary: str, entry: str) -> Kind:
    syntax = f"a row for each block or statement, with IN and OUT like `{entry}`"
    options = ("--by", LIVE_OUT)
    return Kind(name, summary, syntax, check, options, blank_table, needs_solution=False)


KINDS = (
    _kind("liveness", "live variables", "{ a, b }"),
    _kind("reaching", "reaching definitions", "{ d1, d3 }"),
    _kind("available", "available expressions", "{ a + b, 4 * i }"),
    _kind("constants", "constant propagation", "x = 3, y = NAC"),
    _kind("copies", "available copies", "{ x = y }"),
)
