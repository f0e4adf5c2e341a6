"""Exercises in a course's language. Only the exercise's own line can choose one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from glasscc import pipeline
from glasscc.diagnostics import CompileError, Diagnostic, GlassError
from glasscc.frontend import dialects
from glasscc.homework.code.cases import Claim
from glasscc.homework.code.harness import Harness, around
from glasscc.homework.exercise import Exercise, refuse
from glasscc.source import Source, Span

DIALECT, STRUCTURAL = "--dialect", "--structural"
OPTIONS = (DIALECT, STRUCTURAL)
# These two have no program without a `main`, so an answer of functions alone is lent one.
SPARE_MAINS = {"minidecaf": "int main() { return 0; }", "c0": "void main() { }"}
_MAIN = r"\b(?:int|void)\s+main\s*\("
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"', re.DOTALL)


def dialect_of(exercise: Exercise) -> str:
    name = exercise.options.get(DIALECT, "c").lower()
    name = {"c--": "cmm", "c-minus": "cminus"}.get(name, name)
    if name not in dialects.NAMES:
        refuse(f"`{DIALECT}` is one of {', '.join(dialects.NAMES)}", exercise.span)
    if STRUCTURAL in exercise.options and (name != "cmm" or exercise.options[STRUCTURAL]):
        refuse(f"`{STRUCTURAL}` goes with `{DIALECT} cmm`, and takes no value", exercise.span)
    return name


def _code_of(source: Source) -> str:
    return _COMMENT_OR_STRING.sub(lambda found: " " * len(found[0]), source.text)


class Whole:
    """One program: what is given, with the answer just above the given `main`, or else below."""

    def __init__(self, exercise: Exercise, answer: Source) -> None:
        self.dialect, self.structural = dialect_of(exercise), STRUCTURAL in exercise.options
        given = exercise.given or Source("")
        self.cut = self._main_in(given)
        cut = len(given.text) if self.cut is None else self.cut
        self.answer = Span(answer, 0, len(answer.text))
        self.parts = [Span(given, 0, cut), self.answer, Span(given, cut, len(given.text))]
        self.lends_main = self.cut is None and self._main_in(answer) is None
        code = _code_of(answer)
        is_closed = code.count("{") == code.count("}")  # or the spare would get the blame
        spare = SPARE_MAINS.get(self.dialect, "") if self.lends_main and is_closed else ""
        text = "".join(f"{part.text}\n" for part in self.parts) + spare
        above = self.parts[0].text.count("\n") + 1  # so that the answer's lines keep their numbers
        self.source = Source(text, answer.name, answer.first_line - above)

    def _main_in(self, source: Source) -> int | None:
        main = re.search(_MAIN, _code_of(source), re.IGNORECASE if self.dialect == "c0" else 0)
        return main.start() if main else None

    def build(self, claims: Sequence[Claim]) -> Harness:
        with self.blaming_the_parts():
            program = pipeline.compile(self.source, self.dialect, structural=self.structural)
        unit = program.translation.checked
        main = next((f for f in unit.functions if f.symbol.name == "main"), None)
        if self.lends_main:
            unit = replace(unit, functions=tuple(f for f in unit.functions if f is not main))
        elif self.cut is not None and not (main and self._is_given(main.symbol.span)):
            # An open comment could otherwise put the answer's own `main` in place of the tests'.
            message = "this answer hides the `main` that the exercise gives"
            raise CompileError(Diagnostic(message, self.answer.last_character))
        return around(unit, claims)

    def _is_given(self, span: Span) -> bool:
        return self._at_home(span).source is not self.answer.source

    @contextmanager
    def blaming_the_parts(self) -> Iterator[None]:
        try:
            yield
        except GlassError as error:
            error.diagnostics = [
                replace(
                    each,
                    span=self._at_home(each.span),
                    notes=tuple(replace(n, span=self._at_home(n.span)) for n in each.notes),
                )
                for each in error.diagnostics
            ]
            raise

    def _at_home(self, span: Span) -> Span:
        if span.source is not self.source:
            return span
        start = span.start
        for part in self.parts:
            if part.text and start <= len(part.text):
                start += part.start
                return Span(part.source, start, min(start + len(span.text), part.end))
            start = max(0, start - len(part.text) - 1)
        return self.answer.last_character  # something was left open
