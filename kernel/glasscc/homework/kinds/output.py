"""The answer is what the `given` C or Pascal prints."""

import re
from functools import lru_cache
from typing import Any

from glasscc import pipeline
from glasscc.diagnostics import CompileError, Diagnostic, RunError
from glasscc.homework.code import dialects
from glasscc.homework.code.cases import first_difference, quote
from glasscc.homework.exercise import Exercise
from glasscc.homework.kind import Check, Kind
from glasscc.models.pascal.program import ENVIRONMENTS, PASSINGS, SCOPES, Pascal
from glasscc.source import Source

PASCAL_RULES: dict[str, tuple[str, ...]] = {
    "--passing": PASSINGS,
    "--scope": SCOPES,
    "--environment": ENVIRONMENTS,
}
INPUT = "--input"
# A Pascal program ends with `end.`, and perhaps comments; no C program can.
_PASCAL = re.compile(r"^\s*program\s+\w+\s*[;(]|\bend\s*\.\s*\Z", re.IGNORECASE | re.MULTILINE)


def check(exercise: Exercise, answer: Source) -> list[Check]:
    if exercise.is_sealed:
        return []  # a student could otherwise try lines until one was accepted
    printed, title = _printed(exercise), "what the program prints"
    match first_difference(printed.lstrip("\n"), _typed(answer)):
        case None:
            return [Check(title, True)]
        case (1, _, None):
            detail, mistake = "the answer is empty, but the program prints something", "too short"
        case (number, _, None):
            detail, mistake = f"right so far, but the program prints a line {number}", "too short"
        case (number, None, line):
            detail, mistake = f"the output ends before line {number}, {quote(line)}", "too long"
        case (number, expected, line):
            is_spacing = (expected or "").split() == (line or "").split()
            fault = "differs in its spacing" if is_spacing else "is not what is printed"
            detail, mistake = f"line {number}, {quote(line)}, {fault}", f"line {number} is wrong"
    return [Check(title, False, detail, mistake=mistake)]


def _typed(answer: Source) -> str:
    lines = answer.text.replace("\xa0", " ").split("\n")
    return "\n".join(line.rstrip() for line in lines if not line.startswith("// ")).lstrip("\n")


@lru_cache(maxsize=128)
def _printed(exercise: Exercise) -> str:
    given, stdin = exercise.given, exercise.options.get(INPUT, "").replace("\\n", "\n")
    if given is None:
        message = "an `output` exercise needs its program in a `--- given` section"
        raise CompileError(Diagnostic(message, exercise.span))
    rules, dialect = _pascal_rules(exercise), dialects.dialect_of(exercise)
    is_named = dialects.DIALECT in exercise.options
    if rules and is_named:
        message = f"`--{min(rules)}` is for Pascal, so it cannot go with `{dialects.DIALECT}`"
        raise CompileError(Diagnostic(message, exercise.span))
    try:
        if rules or (not is_named and _PASCAL.search(given.text)):
            printed = Pascal(given).run(stdin, **rules).stdout
        else:
            structural = dialects.STRUCTURAL in exercise.options
            printed = pipeline.compile(given, dialect, structural=structural).run(stdin).stdout
    except RunError as error:
        raise CompileError(*error.diagnostics) from None
    if not printed.strip():
        message = "the `given` program prints nothing, so an empty answer would be right"
        raise CompileError(Diagnostic(message, exercise.span))
    return _typed(Source(printed))


def _pascal_rules(exercise: Exercise) -> dict[str, Any]:
    rules = {}
    for option, choices in PASCAL_RULES.items():
        if option in exercise.options:
            rules[option.removeprefix("--")] = choice = exercise.options[option].lower()
            if choice not in choices:
                message = f"`{option}` is one of {', '.join(choices)}"
                raise CompileError(Diagnostic(message, exercise.span))
    return rules


OUTPUT = Kind(
    "output",
    "What the `given` C or Pascal program prints.",
    "The output, line for line. Blanks at the ends of lines do not count.",
    check,
    options=(*PASCAL_RULES, INPUT, *dialects.OPTIONS),
    all_or_nothing=True,
    needs_solution=False,
)
