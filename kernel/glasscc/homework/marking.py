"""From an answer to its mark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from glasscc.diagnostics import CompileError, nearest
from glasscc.homework.exercise import Exercise, refuse
from glasscc.homework.kind import Check, Kind
from glasscc.homework.kinds import KINDS
from glasscc.source import Source


@dataclass(frozen=True)
class Mark:
    points: Fraction | None  # None if it is not decided here
    out_of: Fraction
    checks: Sequence[Check] = ()
    error: CompileError | None = None  # why the answer could not be read
    is_untouched: bool = False  # the answer is blank, or still the starter

    @property
    def is_full(self) -> bool:
        """Whether the answer is right, even in an exercise that is worth no points."""
        passed = bool(self.checks) and all(check.passed for check in self.checks)
        return passed and not self.is_untouched


def kind_of(exercise: Exercise) -> Kind:
    """The exercise's kind, which must exist and must know all of its options."""
    if exercise.kind not in KINDS:
        advice = _suggest(exercise.kind, list(KINDS))
        refuse(f"there is no kind of exercise `{exercise.kind}`", exercise.span, advice)
    kind = KINDS[exercise.kind]
    for option in exercise.options:
        if option not in kind.options:
            advice = _suggest(option, ["--points", "--assigned", *kind.options])
            refuse(f"a `{kind.name}` exercise has no option `{option}`", exercise.span, advice)
    return kind


def starter_of(exercise: Exercise) -> str:
    """What the student's `%%answer` cell holds at first."""
    if exercise.starter:
        return exercise.starter.text
    make = kind_of(exercise).starter
    return make(exercise) if make else ""


def is_untouched(exercise: Exercise, answer: Source) -> bool:
    """Blank, or the starter with only its spacing or its comments changed."""
    starter, words = starter_of(exercise), _words(answer.text)
    is_same = _lines(answer.text) in ([], _lines(starter))
    return is_same or (bool(words) and words == _words(starter))


def _words(text: str) -> list[str]:
    return re.findall(r"""\w+|"[^"\n]*"|'[^'\n]*'|\S""", re.sub(r"(?m)(^|\s)// .*$", "", text))


def mark(exercise: Exercise, answer: Source) -> Mark:
    kind = kind_of(exercise)
    if not answer.text.strip():
        return Mark(Fraction(0), exercise.points, is_untouched=True)
    try:
        return score(exercise, answer, kind.check(exercise, answer))
    except CompileError as error:
        return replace(score(exercise, answer, []), points=Fraction(0), error=error)


def score(exercise: Exercise, answer: Source, checks: Sequence[Check]) -> Mark:
    """Share the points among the checks. What the starter already did earns nothing by itself."""
    if is_untouched(exercise, answer):
        return Mark(Fraction(0), exercise.points, checks, is_untouched=True)
    if not checks:
        return Mark(None, exercise.points)
    total = sum(check.weight for check in checks)
    if kind_of(exercise).all_or_nothing or not total:
        share = Fraction(all(check.passed for check in checks))
    else:
        share = Fraction(sum(check.weight for check in checks if check.passed), total)
    return Mark(exercise.points * share, exercise.points, checks)


def verify(exercise: Exercise) -> None:
    """Raise CompileError unless the exercise can be marked, and its solution gets full marks."""
    kind = kind_of(exercise)
    if exercise.solution is None:
        if kind.needs_solution:
            refuse(f"`{exercise.name}` needs a `--- solution`", exercise.span)
        starter_of(exercise)  # making a blank table reads what is given
        return
    result = mark(exercise, exercise.solution)
    if result.points is None and kind.name not in ("text", "py"):
        refuse(f"nothing in `{exercise.name}` can mark an answer", exercise.span, "add a test")
    insist_on_full_marks(exercise, result)


def insist_on_full_marks(exercise: Exercise, result: Mark) -> None:
    """Raise CompileError if `result`, the mark of the exercise's own solution, falls short."""
    subject = f"the solution of `{exercise.name}`"
    if result.error:
        raise result.error
    if result.is_untouched:
        refuse(f"{subject} is blank, or the same as its starter", exercise.span)
    if failed := [check for check in result.checks if not check.passed]:
        reasons = "\n".join(f"{c.title}: {c.detail}".removesuffix(": ") for c in failed[:5])
        refuse(f"{subject} does not get full marks", exercise.span, f"it fails {reasons}")


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.replace("\xa0", " ").strip().split("\n") if line.strip()]


def _suggest(word: str, known: list[str]) -> str:
    meant = nearest(word, known)
    return f"did you mean `{meant}`?" if meant else f"choose from {', '.join(known)}"
