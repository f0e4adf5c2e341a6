"""The students' copy of a master notebook.

It is built afresh from what is known to be safe, so whatever else the master holds is left behind.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from glasscc.diagnostics import CompileError, Diagnostic, Report
from glasscc.homework.exercise import Exercise, assigned_text, refuse
from glasscc.homework.marking import kind_of, mark, starter_of, verify
from glasscc_kernel.flags import Refusal
from glasscc_kernel.homework import leaks, notebooks
from glasscc_kernel.homework.notebooks import Cell

Json = dict[str, Any]
ATTACHMENT = re.compile(r"""attachment:((?:[^()>"'\n]|\([^()]*\))+)""")  # "tree (1).png"
OUR_KERNEL = {"display_name": "C (glasscc)", "language": "c", "name": "glasscc"}


@dataclass(frozen=True)
class Handout:
    text: str  # of the .ipynb file
    exercises: Sequence[Exercise]
    warnings: Sequence[Diagnostic]


def hand_out(master: Path, practice: bool = False) -> Handout:
    """A `CompileError` tells of everything in the master that must be put right first."""
    cells = [cell for cell in notebooks.read(master) if cell.magic != "%%answer"]
    exercises = notebooks.exercises_of(cells)
    report = Report()
    for problem in _problems(cells, exercises, practice):
        report.add(problem)
    report.raise_if_failed()
    if not exercises:
        raise Refusal(f"`{master}` has no `%%exercise` cell: has it been saved?")

    copied: list[Json] = []
    remaining = iter(exercises)
    for cell in cells:
        if cell.magic == "%%exercise":
            copied += _exercise_and_answer(next(remaining), practice)
        else:
            copied.append(_plain_copy(cell))
    notebook = {
        "cells": [cell | {"id": f"cell-{n}"} for n, cell in enumerate(copied, 1)],
        "metadata": {"kernelspec": _kernel_of(master)},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return Handout(text, exercises, report.diagnostics)


def _problems(
    cells: Sequence[Cell], exercises: Sequence[Exercise], practice: bool
) -> Iterator[Diagnostic]:
    for cell in cells:
        if cell.magic != "%%exercise":
            yield from leaks.strays(cell, exercises)
            if not practice:
                yield from leaks.copies(cell, exercises)
    for exercise in exercises:
        yield from leaks.unread_headings(exercise)
        try:
            _check(exercise)
        except CompileError as error:
            yield from error.diagnostics


def _check(exercise: Exercise) -> None:
    name, line = exercise.name, exercise.span
    if exercise.kind == "py" and exercise.points:
        message = f"`{name}` cannot have points: grading never runs a student's Python"
        refuse(message, line, "leave out `--points`, and it is there for practice")
    if exercise.is_assigned and exercise.solution is None and kind_of(exercise).needs_solution:
        refuse(f"`{name}` is a student's copy, with no solution", line, "assign the master")
    verify(exercise)
    checks = mark(exercise, exercise.starter).checks if exercise.starter else ()
    if checks and all(check.passed for check in checks):
        advice = "take the answer out of the starter, or add a test that it fails"
        refuse(f"the starter of `{name}` is already a right answer", line, advice)


def _exercise_and_answer(exercise: Exercise, practice: bool) -> list[Json]:
    folded = {"jupyter": {"source_hidden": True}} if practice else {}
    return [
        _cell("code", assigned_text(exercise, practice).rstrip("\n"), folded),
        _cell("code", f"%%answer {exercise.name}\n" + starter_of(exercise).strip("\n"), {}),
    ]


def _plain_copy(cell: Cell) -> Json:
    saved = cell.saved.get("metadata") or {}
    metadata: Json = {}
    if "raises-exception" in saved.get("tags", ()):  # or Run All would stop there
        metadata["tags"] = ["raises-exception"]
    if saved.get("jupyter", {}).get("source_hidden"):
        metadata["jupyter"] = {"source_hidden": True}
    copy = _cell(cell.kind, cell.source.text, metadata)
    # Jupyter can keep a pasted image after the text that showed it has been deleted.
    linked = {name.strip() for name in ATTACHMENT.findall(cell.source.text)}
    linked |= set(map(unquote, linked))
    attached = cell.saved.get("attachments") or {}
    shown = {name: image for name, image in attached.items() if name in linked}
    return copy | {"attachments": shown} if shown and cell.kind == "markdown" else copy


def _cell(kind: str, text: str, metadata: Json) -> Json:
    cell = {"cell_type": kind, "metadata": metadata, "source": text.splitlines(keepends=True)}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def _kernel_of(master: Path) -> Json:
    """A master may use the Python kernel, with `%load_ext`."""
    spec = (json.loads(master.read_bytes()).get("metadata") or {}).get("kernelspec") or OUR_KERNEL
    return {key: spec[key] for key in OUR_KERNEL if key in spec}
