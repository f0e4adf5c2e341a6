"""`attributes`: equations that give the root the right values on each test input."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from glasscc.attributes.grammar import AttributeGrammar
from glasscc.attributes.model import Evaluation
from glasscc.attributes.operations import equal
from glasscc.attributes.values import Value, as_text, brief, number_of, show
from glasscc.automata.reader import plain_lines
from glasscc.diagnostics import CompileError, GlassError
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.source import Source, Span

TEST = re.compile(r"(?:input:\s*)?(.*?)(?:\s*(?:=>|⇒)\s*((?:\w+\.)?\w+\s*=.*))?")
STATED = re.compile(r"(?:\w+\.)?(\w+)\s*=\s*(.*?)\s*(?:[;,]\s*(?=(?:\w+\.)?\w+\s*=)|;?$)")
NUMERAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
PRINTED, CODE = "what is printed", "the code"


class Written(str):
    """A value as a test spells it."""


class Test(NamedTuple):
    input: str
    expected: Mapping[str, Value]  # empty where only the solution could tell, and it is not here
    is_hidden: bool


def check(exercise: Exercise, answer: Source) -> list[Check]:
    tests, grammar = list(_tests(exercise)), AttributeGrammar(answer)
    if not (tests or exercise.is_assigned):
        refuse("an `attributes` exercise needs inputs, under `--- test`", exercise.span)
    conditions = list(_conditions(exercise, grammar))
    if not all(condition.passed for condition in conditions):
        return [replace(condition, weight=0 if condition.passed else 1) for condition in conditions]
    return conditions + [check for test in tests for check in _run(grammar, test)]


def _conditions(exercise: Exercise, grammar: AttributeGrammar) -> Iterator[Check]:
    """These earn nothing by themselves, but without them the tests earn nothing either."""
    if exercise.given:
        given = [str(production) for production in _read(exercise.given).grammar.productions]
        own = [str(production) for production in grammar.grammar.productions]
        faults = [f"`{rule}` is missing." for rule in given if rule not in own]
        faults += [f"`{rule}` is not in the given grammar." for rule in own if rule not in given]
        yield _condition("Keeps the given productions", "".join(faults[:1]), "changes the grammar")
    if (typed := exercise.options.get("--require")) is not None:
        if (letter := typed.upper().removesuffix("-ATTRIBUTED")) not in ("S", "L"):
            refuse("`--require` takes `s` or `l` here", exercise.span)
        name, found = f"{letter}-attributed", grammar.classification
        fault = "" if found.name in (name, "S-attributed") else found.reason
        yield _condition(f"Is {name}", fault, f"is not {name}")


def _condition(title: str, fault: str, mistake: str) -> Check:
    return Check(title, not fault, fault, weight=0, mistake=mistake if fault else "")


def _tests(exercise: Exercise) -> Iterator[Test]:
    names = tuple(re.findall(r"\w+(?![\w.])", exercise.options.get("--compare", "")))
    for section in exercise.tests:
        for line in plain_lines(section.body):
            parts = TEST.fullmatch(line.text)
            assert parts, "the pattern fits any line"
            text = "" if parts[1] == "ε" else parts[1]
            expected: Mapping[str, Value]
            expected = {name: Written(value) for name, value in STATED.findall(parts[2] or "")}
            if exercise.solution and not expected:
                expected = _wanted(exercise.solution, text, names, line)
            yield Test(text, expected, section.is_hidden)


@lru_cache(maxsize=32)
def _read(text: Source) -> AttributeGrammar:
    return AttributeGrammar(text)


@lru_cache(maxsize=1024)
def _wanted(solution: Source, text: str, names: tuple[str, ...], line: Span) -> dict[str, Value]:
    grammar = _read(solution)
    try:
        results = _results(grammar.evaluate(text))
    except GlassError as error:
        raise CompileError(replace(error.diagnostics[0], span=line, notes=())) from None
    if missing := [name for name in names if name not in results]:
        refuse(f"the solution gives the root no `{missing[0]}` to compare", line)
    if not results:
        refuse("on this input, the solution gives the root no value and prints nothing", line)
    return {name: results[name] for name in names or results}


def _results(evaluation: Evaluation) -> dict[str, Value]:
    printed = "\n".join(line.rstrip() for line in evaluation.printed.rstrip().splitlines())
    effects = {PRINTED: printed, CODE: "\n".join(line.text for line in evaluation.code)}
    return evaluation.root | {name: text for name, text in effects.items() if text}


def _run(grammar: AttributeGrammar, test: Test) -> Iterator[Check]:
    """With nothing expected, a fault is still worth telling, but success would prove nothing."""
    title = f"On `{test.input or 'ε'}`"
    try:
        results = _results(grammar.evaluate(test.input))
    except GlassError as error:
        detail = f"It cannot be evaluated: {error.diagnostics[0].message}."
        yield Check(title, False, detail, test.is_hidden, mistake="cannot be evaluated")
        return
    for name, wanted in test.expected.items():
        subject = name if name in (PRINTED, CODE) else f"the root's `{name}`"
        if name not in results or not _agrees(results[name], wanted):
            got = f"`{brief(results[name], 200)}`" if name in results else "none"
            shown = wanted if isinstance(wanted, Written) else brief(wanted, 200)
            detail = f"Expected {subject} to be `{shown}`, and got {got}."
            yield Check(title, False, detail, test.is_hidden, mistake=f"gets {subject} wrong")
            return
    if test.expected:
        yield Check(title, True, is_hidden=test.is_hidden)


def _agrees(value: Value, wanted: Value) -> bool:
    if isinstance(wanted, Written):
        if NUMERAL.fullmatch(wanted) and not isinstance(value, str):
            return equal((value,), (number_of(wanted),))
        if isinstance(value, str):
            return wanted in (value, show(value), f'"{value}"')
        return "".join(wanted.split()) in ("".join(f(value).split()) for f in (show, as_text))
    return equal((value,), (wanted,))  # in a list, `true` and 1 differ instead of being an error


ATTRIBUTES = Kind(
    "attributes",
    "Equations that give the root the right values on the test inputs.",
    "Productions with their equations, as in `%%attributes`.",
    check,
    options=("--require", "--compare"),
    starter=lambda exercise: exercise.given.text if exercise.given else "",
)
