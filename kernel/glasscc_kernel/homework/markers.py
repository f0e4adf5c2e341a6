"""Marking on every core, in processes whose failure costs one answer and no more."""

import faulthandler
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from multiprocessing import get_context

from glasscc import limits
from glasscc.homework.exercise import Exercise, read_exercise
from glasscc.homework.marking import Mark, mark
from glasscc.source import Source
from glasscc_kernel.bugs import left_unmarked, name_bug
from glasscc_kernel.homework.papers import Answer
from glasscc_widgets.homework import feedback

MOST_WORKERS = 61  # as many as Windows can wait for
# The mistakes that the status names, beyond what the marks say.
RUNAWAYS = {
    "instruction limit": "endless loop, endless output or too slow (instruction limit)",
    "output limit": "flood of output (output limit)",
    "run-time fault": "run-time fault",
    "ended early": "exits before a test has its value",
}


@dataclass(frozen=True)
class Outcome:
    points: Fraction | None  # None if a person must decide
    html: str = ""  # the feedback
    mistakes: Sequence[str] = ()  # for the instructor: they may tell of hidden tests
    trouble: str = ""  # for the status, and likewise


Marker = Callable[[str, Answer, bool], Outcome]


def mark_answer(exercise_cell: str, answer: Answer, reveal: bool) -> Outcome:
    exercise = _exercise(exercise_cell)
    result = mark(exercise, answer.source)
    html = feedback(exercise, result, reveal=reveal).html
    return Outcome(result.points, html, _mistakes(result), _trouble(result))


def mark_all(
    exercises: Sequence[Exercise],
    answers: Iterable[Answer],
    reveal: bool,
    marker: Marker = mark_answer,
) -> Iterator[tuple[Answer, Outcome]]:
    """Mark each different answer once."""
    cells = {exercise.name: exercise.span.source.text for exercise in exercises}
    waiting = dict.fromkeys(answers)
    while waiting:
        workers = min(os.cpu_count() or 1, len(waiting), MOST_WORKERS)
        for answer, outcome in _until_a_crash(list(waiting), workers, cells, reveal, marker):
            del waiting[answer]
            yield answer, outcome
        # Any answer that was under way may have caused a crash. Taken in turn, the culprit shows.
        suspects = list(waiting)[: 2 * workers]
        for answer, outcome in _until_a_crash(suspects, 1, cells, reveal, marker):
            del waiting[answer]
            yield answer, outcome
        if unmarked := [answer for answer in suspects if answer in waiting]:
            del waiting[unmarked[0]]
            yield unmarked[0], _our_fault("the process that marked it crashed or hung")


def _until_a_crash(
    answers: list[Answer], workers: int, cells: Mapping[str, str], reveal: bool, marker: Marker
) -> Iterator[tuple[Answer, Outcome]]:
    pool = ProcessPoolExecutor(workers, mp_context=get_context("spawn"))
    jobs: dict[Answer, Future[Outcome]] = {}
    try:
        with suppress(BrokenProcessPool):
            for answer in answers:
                jobs[answer] = pool.submit(_guarded, marker, cells[answer.exercise], answer, reveal)
        for answer, job in jobs.items():
            with suppress(BrokenProcessPool):
                yield answer, job.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _guarded(marker: Marker, exercise_cell: str, answer: Answer, reveal: bool) -> Outcome:
    # Checkers count their work, so only a bug can hang. This clock never decides a mark.
    faulthandler.dump_traceback_later(limits.MARKING_SECONDS, exit=True, file=2)
    try:
        return marker(exercise_cell, answer, reveal)
    except Exception as bug:
        return _our_fault(name_bug(bug))
    finally:
        faulthandler.cancel_dump_traceback_later()


def _our_fault(reason: str) -> Outcome:
    return Outcome(None, trouble=left_unmarked(reason))


@cache
def _exercise(cell: str) -> Exercise:
    """The same object every time, since the checkers remember what its solution gives."""
    return read_exercise(Source(cell, "the exercise"))


def _mistakes(result: Mark) -> list[str]:
    if result.error:
        errors = [d.message for d in result.error.diagnostics if d.severity == "error"]
        return [f"cannot be read: {message[:200]}" for message in errors[:1]]
    failed = (check for check in result.checks if not check.passed)
    return list(dict.fromkeys(check.mistake or check.title for check in failed))


def _trouble(result: Mark) -> str:
    if result.error:
        return "".join(_mistakes(result))
    return ", ".join(RUNAWAYS[m] for m in _mistakes(result) if m in RUNAWAYS)
