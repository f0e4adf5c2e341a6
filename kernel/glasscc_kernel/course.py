"""Errors as the graders of the C-- course read them."""

import re
from collections.abc import Iterable

from glasscc.diagnostics import Diagnostic

_ERROR_LINE = re.compile(r"Error\s+type\s+(\w+)\s+at\s+line\s+(\d{1,9})", re.IGNORECASE)


def error_lines(diagnostics: Iterable[Diagnostic]) -> list[str]:
    """One for each diagnostic that the course has a type for, in line order."""
    return [
        f"Error type {each.course_code} at Line {each.line}: {_sentence(each.message)}"
        for each in sorted(diagnostics, key=lambda each: each.line)
        if each.course_code
    ]


def graded_in(text: str) -> set[tuple[int, str]]:
    """The line and type of each error that `text` reports: all that the course grades."""
    return {(int(line), kind.upper()) for kind, line in _ERROR_LINE.findall(text)}


def _sentence(message: str) -> str:
    return " ".join(message.split()).rstrip(".?") + "."
