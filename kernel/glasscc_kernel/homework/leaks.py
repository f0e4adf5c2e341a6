"""Finding answers that would reach students because they are not where we look for them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from glasscc.diagnostics import Diagnostic
from glasscc.homework.exercise import Exercise
from glasscc.source import Source, Span
from glasscc_kernel.homework.notebooks import Cell

# Anything but a word may come first, such as the start of a comment. One backquote is prose.
_MAGIC = re.compile(r"[^\w%]*(?<!`)(?:```)?(%[%\s]*)([a-z]+)\W*([\w.-]*)")
_HEADING = re.compile(r"[^\w|]*?(?:[-=_~*+‐‑–—−]{2,}|[–—])\s*([a-z][a-z _-]*?)[\W\d]*")
_SECRET_HEADINGS = ("solution", "hidden test", "test hidden", "hidden")
SHORTEST_TELLING_SOLUTION = 20  # a shorter one, such as `12`, turns up by chance


def strays(cell: Cell, exercises: Sequence[Exercise]) -> Iterator[Diagnostic]:
    """Signs of an exercise or of an answer, in a cell that is to be copied as it stands."""
    names = {exercise.name.lower() for exercise in exercises}
    for line, text in _lines(cell.source):
        magic = _MAGIC.match(text)
        if magic and magic[1].count("%") == 1 and (not magic[3] or ";" in text):
            magic = None  # C's remainder, at the start of a line
        is_exercise = magic and _resembles(magic[2], "exercise")
        # Prose may show what an answer cell looks like, for an exercise that does not exist.
        is_answer = (
            magic
            and _resembles(magic[2], "answer")
            and (cell.kind != "markdown" or magic[3] in names)
        )
        if is_exercise or is_answer:
            meant = "%%exercise" if is_exercise else "%%answer"
            advice = f"start the cell with `{meant}`, or delete it"
            if cell.kind != "code":
                advice = f"this is a {cell.kind} cell: make it a code cell, and {advice}"
            message = f"this is not read as an `{meant}`, so students would see all of it"
            yield Diagnostic(message, line, help=advice)
            return
        if _is_secret_heading(text) and (cell.kind != "markdown" or re.search("--|[–—]", text)):
            message = "this section is outside any exercise, so students would see it"
            yield Diagnostic(message, line, help="move it into its `%%exercise` cell, or delete it")
            return


def unread_headings(exercise: Exercise) -> Iterator[Diagnostic]:
    """A mistyped heading leaves its section inside the visible one above it."""
    for section in exercise.sections:
        if section.name == "solution" or section.is_hidden:
            continue
        for line, text in _lines(section.body):
            if _is_secret_heading(text):
                message = f"this line is part of the {section.name}, which students would see"
                advice = "a heading is `--- solution` or `--- hidden test`, alone on its line"
                yield Diagnostic(message, line, help=advice)


def copies(cell: Cell, exercises: Sequence[Exercise]) -> Iterator[Diagnostic]:
    """Only warnings: a question may rightly quote what its answer is to be equivalent to."""
    text = "".join(cell.source.text.split())
    for exercise in exercises:
        solution = "".join(exercise.solution.text.split()) if exercise.solution else ""
        if len(solution) >= SHORTEST_TELLING_SOLUTION and solution in text:
            message = f"students will see this cell, which holds the solution of `{exercise.name}`"
            advice = f"to try an answer in private, put it under `%%answer {exercise.name}`"
            whole = Span(cell.source, 0, len(cell.source.text))
            yield Diagnostic(message, whole, help=advice, severity="warning")


def _lines(source: Source) -> Iterator[tuple[Span, str]]:
    """Each line's place, and its text in lower case and ordinary widths."""
    for line in re.finditer(".+", source.text):
        yield Span(source, *line.span()), unicodedata.normalize("NFKC", line[0]).lower()


def _is_secret_heading(text: str) -> bool:
    heading = _HEADING.fullmatch(text.strip()[:80])
    # `--hidden;` is C.
    if not heading or ";" in text:
        return False
    return any(_resembles(heading[1], secret) for secret in _SECRET_HEADINGS)


def _resembles(word: str, meant: str) -> bool:
    return SequenceMatcher(None, word, meant).ratio() >= 0.75
