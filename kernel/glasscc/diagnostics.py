"""What we say about a mistake: as data first, and then as text."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from glasscc.source import Span

WIDEST_EXCERPT = 100


@dataclass(frozen=True)
class Note:
    """Another place that bears on a mistake, such as the declaration that a call contradicts."""

    span: Span
    label: str


@dataclass(frozen=True)
class Diagnostic:
    message: str  # a headline that stands alone, with the user's own text in `backquotes`
    span: Span
    label: str = ""  # beside the carets
    notes: tuple[Note, ...] = ()
    help: str = ""  # a fix, where we are sure of it
    severity: Literal["error", "warning"] = "error"
    course_code: str | None = None

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        marks = [(self.span, "^", self.label), *((n.span, "-", n.label) for n in self.notes)]
        width = max(len(place_of(span)) for span, _, _ in marks)
        lines = [f"{self.severity}: {self.message}"]
        for span, mark, label in marks:
            excerpt, underline = _underlined(span, mark)
            lines.append(f"  {place_of(span):>{width}} |  {excerpt}".rstrip())
            lines.append(f"  {'':>{width}} |  {underline} {label}".rstrip())
        if self.help:
            lines.append(f"help: {self.help}")
        return "\n".join(lines)


class GlassError(Exception):
    """A mistake in what the user wrote, as opposed to a bug of ours."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = list(diagnostics)

    @property
    def line(self) -> int:
        return next(d.line for d in self.diagnostics if d.severity == "error")

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class CompileError(GlassError):
    """Text that cannot be read, or that means nothing."""


class RunError(GlassError):
    """A fault that stopped a running program."""

    stdout = ""  # what the program had printed by then


class Report:
    """Collects diagnostics, so that one run can tell of every independent mistake."""

    def __init__(self) -> None:
        self._found: dict[tuple[Span, str], Diagnostic] = {}

    @property
    def count(self) -> int:
        return len(self._found)

    def add(self, diagnostic: Diagnostic) -> None:
        # A macro can repeat one mistake many times in one place.
        self._found.setdefault((diagnostic.span, diagnostic.message), diagnostic)

    def error(
        self, message: str, span: Span, label: str = "", *notes: Note, help: str = ""
    ) -> None:
        self.add(Diagnostic(message, span, label, notes, help))

    def warn(self, message: str, span: Span, label: str = "", *notes: Note, help: str = "") -> None:
        self.add(Diagnostic(message, span, label, notes, help, "warning"))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """In reading order."""
        return sorted(self._found.values(), key=lambda d: (d.span.source.name, d.span.start))

    @property
    def failed(self) -> bool:
        return any(d.severity == "error" for d in self._found.values())

    def raise_if_failed(self) -> None:
        if self.failed:
            raise CompileError(*self.diagnostics)


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a misspelling of, if any is close."""
    by_lower_case = {candidate.lower(): candidate for candidate in sorted(known)}
    matches = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[matches[0]] if matches else None


def place_of(span: Span) -> str:
    """For example, "cell 7, line 2"."""
    return f"{span.source.name}, line {span.line}".removeprefix(", ")


def _underlined(span: Span, mark: str) -> tuple[str, str]:
    """The first line of `span`, cut down to a window if it is long, and the marks beneath it."""
    line = span.source.line_text(span.line).replace("\t", " ")
    start = span.column - 1
    before, rest = line[:start].lstrip(), line[start:]
    if len(before) > WIDEST_EXCERPT * 2 // 3 and len(before + rest) > WIDEST_EXCERPT:
        before = "…" + before[-WIDEST_EXCERPT // 2 :]
    if len(before + rest) > WIDEST_EXCERPT:
        rest = rest[: WIDEST_EXCERPT - len(before)] + "…"
    marked = rest[: span.end - span.start]
    return before + rest, " " * _columns(before) + mark * max(1, _columns(marked))


def _columns(text: str) -> int:
    """Chinese characters and full-width punctuation take two columns of a terminal."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
