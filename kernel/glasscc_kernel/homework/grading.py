"""Grading a class: read the papers, mark the answers, and write what the instructor needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from glasscc.homework.exercise import Exercise
from glasscc.homework.marking import verify
from glasscc_kernel.flags import Refusal
from glasscc_kernel.homework import notebooks, submissions
from glasscc_kernel.homework.markers import Outcome, mark_all
from glasscc_kernel.homework.papers import Answer, Paper, papers_of
from glasscc_kernel.homework.reports import Result, page_names, student_page, summary_page, written
from glasscc_kernel.homework.sheets import MarkSheet, number, write_csv

GRADES, SHEET, SUMMARY, PAGES = "grades.csv", "text-answers.csv", "summary.html", "feedback"


@dataclass(frozen=True)
class Grading:
    results: Sequence[Result]
    warnings: Sequence[str]


def grade_class(master: Path, place: Path, out: Path, reveal: bool = False) -> Grading:
    exercises = _exercises(master)
    MarkSheet(out / SHEET)  # if it is damaged, say so before the long wait
    ours = [master, out, *(out / name for name in (GRADES, SHEET, SUMMARY, PAGES))]
    with submissions.opened(place, ignored=ours) as roll:
        if not any(file.is_notebook for files in roll.students.values() for file in files):
            raise Refusal(f"`{place}` holds no notebook to grade")
        papers = list(papers_of(roll, exercises))
    warnings = [f"`{file.path}` is not a notebook, and was not graded" for file in roll.strays]
    (out / PAGES).mkdir(parents=True, exist_ok=True)

    outcomes = _marked(exercises, [paper for paper, _ in papers], reveal)
    sheet = MarkSheet(out / SHEET)  # read afresh, as it may have been saved meanwhile
    results = [_result(paper, doubts, exercises, outcomes, sheet) for paper, doubts in papers]

    sheet.save()
    write_csv(out / GRADES, _grades(exercises, results))
    pages = [f"{PAGES}/{name}" for name in page_names([r.paper.student for r in results])]
    for result, page in zip(results, pages, strict=True):
        (out / page).write_bytes(student_page(exercises, result))
    (out / SUMMARY).write_bytes(summary_page(exercises, results, pages, warnings))
    return Grading(results, warnings)


def _exercises(master: Path) -> list[Exercise]:
    """Those that can be graded. `py` exercises are for practice, and are never run here."""
    exercises = notebooks.exercises_of(master)
    if not exercises:
        raise Refusal(f"`{master}` has no `%%exercise` cell: the master comes first")
    for exercise in exercises:
        if exercise.kind == "py" and exercise.points:
            raise Refusal(f"`{exercise.name}` is Python, which is never graded: give it no points")
    # A copy that has lost its hidden tests would give marks that look right and are not.
    if all(exercise.is_assigned and not exercise.solution for exercise in exercises):
        raise Refusal(f"`{master}` is the students' copy: grade with the master")
    for exercise in exercises:
        if exercise.kind != "py":
            verify(exercise)
    return exercises


def _marked(
    exercises: Sequence[Exercise], papers: Sequence[Paper], reveal: bool
) -> dict[Answer, Outcome]:
    names = {exercise.name for exercise in exercises if exercise.kind != "text"}
    answers = dict.fromkeys(a for p in papers for a in p.answers.values() if a.exercise in names)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        marked = mark_all(exercises, answers, reveal)
        return dict(progress.track(marked, len(answers), description="Marking answers"))


def _result(
    paper: Paper,
    doubts: Sequence[str],
    exercises: Sequence[Exercise],
    outcomes: Mapping[Answer, Outcome],
    sheet: MarkSheet,
) -> Result:
    found = {}
    for exercise in exercises:
        answer = paper.answers.get(exercise.name)
        if paper.is_lost:
            outcome = Outcome(None)
        elif answer is None:
            outcome = Outcome(Fraction(0), mistakes=[] if exercise.kind == "py" else ["no answer"])
        elif exercise.kind == "text":
            verdict = sheet.verdict(paper.student, exercise, answer)
            outcome = Outcome(verdict.points, written(verdict.comment), trouble=verdict.trouble)
        else:
            outcome = outcomes[answer]
        found[exercise.name] = outcome
    troubles = [f"{name}: {outcome.trouble}" for name, outcome in found.items() if outcome.trouble]
    return Result(paper, found, [*doubts, *paper.notes, *troubles])


def _grades(exercises: Sequence[Exercise], results: Sequence[Result]) -> Iterator[list[str]]:
    yield ["student", *(exercise.name for exercise in exercises), "total", "status"]
    for result in results:
        marks = ["" if o.points is None else number(o.points, 4) for o in result.outcomes.values()]
        total = "" if result.paper.is_lost else number(result.total, 4)
        yield [result.paper.student, *marks, total, "; ".join(result.status) or "ok"]
