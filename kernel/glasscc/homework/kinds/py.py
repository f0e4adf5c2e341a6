"""Python, for practice. Marking only reads it: `run` is for the student's own kernel."""

import ast
from collections.abc import Mapping
from traceback import extract_tb
from types import CodeType
from typing import Any

from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.source import Source, Span

ANSWER = "your answer to "  # with the exercise's name, this is the file that Python thinks it is


def check(exercise: Exercise, answer: Source) -> list[Check]:
    _parsed(answer)
    return []


def run(exercise: Exercise, answer: Source, names: Mapping[str, Any]) -> list[Check]:
    """Run what is given, the answer and the tests, in a copy of `names` so that none lingers."""
    scope = dict(names)
    for title, source in ("what is given runs", exercise.given), ("the answer runs", answer):
        place = f"{ANSWER}{exercise.name}" if source is answer else "<exercise>"
        if source and (fault := _fault(_parsed(source).body, scope, place)):
            return [Check(title, False, fault)]
    checks = []
    for test in exercise.tests:
        for statement in _parsed(test.body).body:
            fault = _fault([statement], scope)
            if fault or any(isinstance(node, ast.Assert) for node in ast.walk(statement)):
                title = ast.unparse(statement).partition("\n")[0]
                checks.append(Check(title, not fault, fault, test.is_hidden))
    return checks


def _parsed(source: Source) -> ast.Module:
    try:
        module = ast.parse(source.text)
        _compiled(module.body)  # only this finds a `return` outside a function
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = min(getattr(error, "lineno", None) or 1, len(source.line_starts))
        span = Span(source, source.line_starts[line - 1], len(source.text))
        refuse(f"this is not Python: {getattr(error, 'msg', error)}", span)
    return ast.increment_lineno(module, source.first_line - 1)


def _compiled(statements: list[ast.stmt], place: str = "<exercise>") -> CodeType:
    return compile(ast.Module(statements, []), place, "exec", optimize=0)


def _fault(statements: list[ast.stmt], scope: dict[str, Any], place: str = "<exercise>") -> str:
    try:
        exec(_compiled(statements, place), scope)
    except AssertionError as error:
        return str(error) or "It is false."
    except (Exception, SystemExit) as error:
        frames = [f for f in extract_tb(error.__traceback__) if f.filename.startswith(ANSWER)]
        where = f" (line {frames[-1].lineno} of {frames[-1].filename})" if frames else ""
        return f"{type(error).__name__}: {error}{where}"
    return ""


PY = Kind(
    "py",
    "Python, for practice only",
    "Python statements. The tests are `assert` lines, which run in your own kernel.",
    check,
)
