"""The pages that grading writes: one for each student, and one about the whole class."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from statistics import mean, median
from typing import TYPE_CHECKING
from urllib.parse import quote

from markupsafe import Markup

from glasscc.homework.exercise import Exercise
from glasscc_kernel.homework.markers import Outcome
from glasscc_kernel.homework.papers import Paper
from glasscc_kernel.homework.sheets import number
from glasscc_widgets.figure import ON_PAPER
from glasscc_widgets.markup import Content, prose, tag
from glasscc_widgets.picture import picture
from glasscc_widgets.plots import embedded
from glasscc_widgets.tables import html_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MISTAKES_SHOWN = 3  # for each exercise
DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt).")  # not file names, on Windows


@dataclass(frozen=True)
class Result:
    paper: Paper
    outcomes: Mapping[str, Outcome]
    status: Sequence[str]  # for the instructor

    @property
    def total(self) -> Fraction:
        return sum((o.points for o in self.outcomes.values() if o.points), Fraction(0))

    @property
    def is_complete(self) -> bool:
        return all(outcome.points is not None for outcome in self.outcomes.values())


def page_names(students: Sequence[str]) -> Iterator[str]:
    """Safe on every system, and distinct even where `Ann` and `ann` would be one file."""
    spellings = Counter(student.casefold() for student in set(students))
    seen: Counter[str] = Counter()
    for student in students:
        name = re.sub(r"[^\w-]+", "_", student)[:50].strip("_-")
        # A digest, not a count: a page must not pass to another student when the class changes.
        if name != student or spellings[student.casefold()] > 1 or DEVICES.fullmatch(name):
            name = f"{name}~{sha256(student.encode()).hexdigest()[:8]}"
        seen[name] += 1
        yield f"{name}.html" if seen[name] == 1 else f"{name}.{seen[name]}.html"


def written(comment: str) -> str:
    """The instructor's comment, as HTML."""
    return tag("p", tag("b", "Comment: "), comment, class_="gc-written") if comment.strip() else ""


def student_page(exercises: Sequence[Exercise], result: Result) -> bytes:
    paper = result.paper
    out_of = sum((exercise.points for exercise in exercises), Fraction(0))
    so_far = "" if result.is_complete else ", with some answers still to be marked"
    body: list[Content] = [
        tag("p", tag("b", f"Total: {number(result.total)} of {number(out_of)}"), so_far),
        _bullets(paper.notes),
    ]
    for exercise in exercises:
        if exercise.kind == "py":
            continue
        outcome, answer = result.outcomes[exercise.name], paper.answers.get(exercise.name)
        points = "not marked yet"
        if outcome.points is not None:
            points = f"{number(outcome.points)} of {number(exercise.points)}"
        body += [
            tag("h2", exercise.name, " ", tag("small", points)),
            tag("pre", answer.text.rstrip(), class_="gc-written") if answer else None,
            None if answer or paper.is_lost else tag("p", "No answer could be marked."),
            Markup(outcome.html),
        ]
    return _page(f"Feedback for {paper.student}", body)


def summary_page(
    exercises: Sequence[Exercise],
    results: Sequence[Result],
    pages: Sequence[str],
    warnings: Sequence[str],
) -> bytes:
    out_of = sum((exercise.points for exercise in exercises), Fraction(0))
    totals = [result.total for result in results]
    figures = (
        f"Submissions: {len(results)}. Out of {number(out_of)}, the mean is {number(mean(totals))}"
        f" and the median {number(median(totals))}."
    )
    if waiting := sum(not result.is_complete for result in results):
        figures += f" Totals that still lack a mark: {waiting}."
    by_exercise = [
        _exercise_row(exercise, [result.outcomes[exercise.name] for result in results])
        for exercise in exercises
        if exercise.kind != "py"
    ]
    by_student: list[list[Content]] = [
        [
            tag("a", result.paper.student, href=quote(page)),
            number(result.total),
            prose("; ".join(result.status) or "ok"),
        ]
        for result, page in zip(results, pages, strict=True)
    ]
    body = [
        tag("p", figures, " This page is for the instructor: it may name hidden tests."),
        _bullets(warnings),
        embedded(lambda: _histogram(totals, out_of), "How many students reached each total"),
        tag("h2", "Exercises"),
        html_table(["Exercise", "Mean", "Full marks", "Commonest mistakes"], by_exercise),
        tag("h2", "Students"),
        html_table(["Student", "Total", "Status"], by_student),
    ]
    return _page("The class", body)


def _exercise_row(exercise: Exercise, outcomes: Sequence[Outcome]) -> list[Content]:
    marks = [outcome.points for outcome in outcomes if outcome.points is not None]
    full = sum(o.points == exercise.points and not o.mistakes for o in outcomes)
    mistakes = Counter(mistake for outcome in outcomes for mistake in outcome.mistakes)
    return [
        exercise.name,
        f"{number(mean(marks))} of {number(exercise.points)}" if marks else "not marked yet",
        f"{full} of {len(marks)} marked"
        if len(marks) < len(outcomes)
        else f"{full} of {len(marks)}",
        [
            tag("div", tag("b", f"{count} × "), prose(mistake))
            for mistake, count in mistakes.most_common(MISTAKES_SHOWN)
        ],
    ]


def _histogram(totals: Sequence[Fraction], out_of: Fraction) -> "Figure":
    """Each bar is centred on its total, so that full marks have a bar of their own."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    steps = int(out_of) if out_of.denominator == 1 and 5 <= out_of <= 40 else 20
    width = (out_of or 1) / Fraction(steps)
    bars = Counter(round(total / width) * width for total in totals)
    figure = Figure((8.4, 2.6), layout="constrained")
    unit = "point" if width == 1 else f"{number(width)} points"
    axes = figure.add_subplot(xlabel=f"total, to the nearest {unit}", ylabel="students")
    axes.bar(
        list(map(float, bars)), list(bars.values()), 0.9 * float(width), color=ON_PAPER["blue"]
    )
    axes.set_xlim(-0.6 * float(width), float(out_of) + 0.6 * float(width))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.xaxis.set_major_locator(MaxNLocator(integer=out_of >= 5, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _bullets(notes: Sequence[str]) -> Content:
    return tag("ul", (tag("li", prose(note)) for note in notes)) if notes else None


def _page(title: str, body: Content) -> bytes:
    framed = picture([tag("h1", title), body], "", styles=["gradebook.css"])
    head = tag("head", tag("meta", charset="utf-8"), tag("title", title))
    page = tag("html", head, tag("body", Markup(framed.html)), lang="en")
    return f"<!DOCTYPE html>\n{page}\n".encode(errors="replace")
