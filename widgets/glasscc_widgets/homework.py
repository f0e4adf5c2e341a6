"""Marks, and the feedback that goes with them."""

from collections.abc import Sequence
from fractions import Fraction

from markupsafe import Markup

from glasscc.homework.exercise import Exercise
from glasscc.homework.kind import Check
from glasscc.homework.marking import Mark, kind_of
from glasscc_widgets.markup import prose, tag
from glasscc_widgets.messages import diagnostic_block
from glasscc_widgets.picture import Picture, picture

MOST_CHECKS = 12  # of those that failed, and again of those that passed
LONGEST_DETAIL = 2000
SIGNS = {"right": "✓", "wrong": "✗", "partly": "◐", "open": "○"}


def number(points: Fraction) -> str:
    return f"{float(points):.2f}".rstrip("0").rstrip(".")


def is_provisional(exercise: Exercise) -> bool:
    """Whether the instructor's copy may know more than this one."""
    return exercise.is_sealed and kind_of(exercise).has_secrets


def verdict(exercise: Exercise, mark: Mark) -> tuple[str, str]:
    """One of `SIGNS`, and a few words."""
    if mark.is_untouched:
        return "open", "not answered yet"
    if mark.error:
        return "wrong", "cannot be read"
    if mark.points is None:
        return "open", "marked by the instructor" if exercise.kind == "text" else "not marked here"
    if mark.is_full:
        return "right", "passes the visible checks" if is_provisional(exercise) else "right"
    return ("partly", "partly right") if mark.points else ("wrong", "wrong")


def feedback(exercise: Exercise, mark: Mark, reveal: bool = False) -> Picture:
    """The mark, and then what failed before what passed. Hidden checks are only counted."""
    state, words = verdict(exercise, mark)
    score = ""
    if mark.points is not None and mark.out_of:
        unit = "point" if mark.out_of == 1 else "points"
        score = f"{number(mark.points)} of {number(mark.out_of)} {unit}"
        score += " on the visible checks alone" * is_provisional(exercise)
    heading = tag(
        "div",
        tag("span", SIGNS[state], class_="gc-sign"),
        tag("b", exercise.name),
        tag("span", words),
        tag("span", score, class_="gc-score"),
        class_="gc-verdict",
    )
    lines = [f"{SIGNS[state]} {exercise.name}: {', '.join(filter(None, [words, score]))}"]
    body = [heading]
    # A starter that cannot be read is not the student's mistake.
    if mark.error and not mark.is_untouched:
        for diagnostic in mark.error.diagnostics[:MOST_CHECKS]:
            body.append(diagnostic_block(diagnostic))
            lines.append(str(diagnostic))
    # To list what our own starter lacks, such as an empty table, would give away what to fill in.
    is_our_starter = mark.is_untouched and kind_of(exercise).starter and not exercise.starter
    checks, left_out = _to_show(() if is_our_starter else mark.checks, reveal)
    for check in checks:
        detail = _shortened(check.detail)
        body.append(_row(check, detail))
        lines.append(f"  {SIGNS['right' if check.passed else 'wrong']} {_shortened(check.title)}")
        lines.extend(f"      {line}" for line in detail.splitlines())
    return picture(
        tag("div", body, class_=f"gc-feedback gc-is-{state}"),
        "\n".join(lines),
        notes=[*left_out, *_notes(exercise, mark)],
        styles=["homework.css"],
    )


def _to_show(checks: Sequence[Check], reveal: bool) -> tuple[list[Check], list[str]]:
    """The checks that get a row, and a note of those that do not."""
    visible = [check for check in checks if reveal or not check.is_hidden]
    shown: list[Check] = []
    left_out = []
    for passed, word in (False, "failed"), (True, "passed"):
        alike = [check for check in visible if check.passed == passed]
        shown += alike[:MOST_CHECKS]
        if len(alike) > MOST_CHECKS:
            left_out.append(f"{len(alike) - MOST_CHECKS:,} more {word}.")
    if hidden := [check.passed for check in checks if check.is_hidden and not reveal]:
        shown.append(Check(f"hidden tests: {sum(hidden)} of {len(hidden)} passed", all(hidden)))
    return sorted(shown, key=lambda check: check.passed), left_out


def _row(check: Check, detail: str) -> Markup:
    state = "right" if check.passed else "wrong"
    # A detail of several lines, such as a program's output, keeps its columns.
    explained = tag("pre", detail) if "\n" in detail else tag("div", prose(detail))
    return tag(
        "div",
        tag("span", SIGNS[state], class_="gc-sign"),
        tag("div", tag("div", prose(_shortened(check.title))), explained if detail else None),
        class_=f"gc-check gc-is-{state}",
    )


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_DETAIL else text[:LONGEST_DETAIL] + "…"


def _notes(exercise: Exercise, mark: Mark) -> list[str]:
    if mark.is_untouched:
        return ["The answer is blank or still the starter, and that earns nothing."]
    if mark.error or exercise.kind == "text":
        return []
    if mark.points is None:
        return ["Your answer can be read. Whether it is right is decided when it is graded."]
    if is_provisional(exercise):
        return ["Hidden tests are not counted here, so the final mark may differ."]
    return []
