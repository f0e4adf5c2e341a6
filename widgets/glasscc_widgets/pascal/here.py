"""Which statement a `{ here }` comment marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from glasscc.models.pascal import syntax
from glasscc.models.pascal.symbols import Routine
from glasscc.source import Span

_STRING_OR_COMMENT = re.compile(r"'[^'\n]*'|//([^\n]*)|\{([^}]*)\}|\(\*(.*?)\*\)", re.DOTALL)


class Marked(NamedTuple):
    comment: Span
    place: Span  # a simple statement, a condition, or the `end` of a body


def marked(program: Routine) -> Marked | None:
    """The last statement before the comment on its line, or else the next one."""
    source = program.span.source
    for found in _STRING_OR_COMMENT.finditer(source.text):
        if found.lastindex and found[found.lastindex].strip().lower() == "here":
            comment = Span(source, found.start(), found.end())
            break
    else:
        return None
    routines = list(_routines(program))
    statements = [span for routine in routines for span in _statements(routine)]
    ends = [routine.body.end for routine in routines if routine.body]
    for places in (statements, ends):
        before = [p for p in places if p.start < comment.start]
        if beside := [p for p in before if p.last_character.line >= comment.line]:
            return Marked(comment, max(beside, key=lambda place: place.start))
    later = [place for place in (*statements, *ends) if place.start > comment.start]
    return Marked(comment, min(later, key=lambda place: place.start, default=ends[0]))


def _routines(program: Routine) -> Iterator[Routine]:
    waiting = [program]
    while waiting:
        yield (routine := waiting.pop())
        waiting += (s for s in routine.names.values() if isinstance(s, Routine) and s != routine)


def _statements(routine: Routine) -> Iterator[Span]:
    waiting: list[syntax.Statement | None] = [routine.body]
    while waiting:
        match statement := waiting.pop():
            case syntax.Compound(statements):
                waiting += statements
            case syntax.If():
                waiting += [statement.then, statement.otherwise]
            case syntax.While() | syntax.Repeat() | syntax.For():
                waiting.append(statement.body)
            case syntax.Case():
                waiting += [*(arm.body for arm in statement.arms), statement.otherwise]
        if statement and not isinstance(statement, syntax.Compound):
            yield statement.span
