"""A student's paper: the answers that count, and what is odd about the file that held them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from glasscc import limits
from glasscc.diagnostics import nearest
from glasscc.homework.exercise import Exercise, read_answer
from glasscc.homework.marking import is_untouched
from glasscc.source import Source
from glasscc_kernel.bugs import left_unmarked, name_bug
from glasscc_kernel.flags import Refusal
from glasscc_kernel.homework import notebooks
from glasscc_kernel.homework.submissions import File, Roll, namesakes

MOST_STRAY_CELLS = 5  # named in one status


class Answer(NamedTuple):
    """Equal answers to one exercise are equal tuples, so they are marked only once."""

    exercise: str
    text: str
    first_line: int = 2

    @property
    def source(self) -> Source:
        return Source(self.text, "your answer", self.first_line)


@dataclass(frozen=True)
class Paper:
    student: str
    answers: Mapping[str, Answer] = field(default_factory=dict)
    notes: Sequence[str] = ()  # for the student as well as the instructor
    is_lost: bool = False  # to a bug of ours, so it has no marks rather than zeros


def papers_of(roll: Roll, exercises: Sequence[Exercise]) -> Iterator[tuple[Paper, list[str]]]:
    """Each paper, with what only the instructor should be told. Files are never merged."""
    alike = namesakes(list(roll.students))
    for student, files in roll.students.items():
        doubts = [f"perhaps the same student as `{other}`" for other in alike[student]]
        found = [(file, read_paper(student, file, exercises)) for file in files if file.is_notebook]
        if not found:
            yield Paper(student, notes=[f"no notebook, only `{files[0].path.name}`"]), doubts
        names = ", ".join(f"`{file.path}`" for file, _ in found[:10])
        for file, paper in [pair for pair in found if pair[1].answers] or found[:1]:
            if len(found) > 1:
                twice = f"{len(found)} files for one student ({names}): marks from `{file.path}`"
                paper = replace(paper, notes=[twice, *paper.notes])
            yield paper, doubts


def read_paper(student: str, file: File, exercises: Sequence[Exercise]) -> Paper:
    try:
        return _paper(student, notebooks.read(file.read()), exercises)
    except Refusal as refusal:
        return Paper(student, notes=[f"corrupt or unreadable: {refusal}"])
    except Exception as bug:
        return Paper(student, notes=[left_unmarked(name_bug(bug))], is_lost=True)


def _paper(student: str, cells: list[notebooks.Cell], exercises: Sequence[Exercise]) -> Paper:
    names = [exercise.name for exercise in exercises]
    bodies: dict[str, list[Source]] = defaultdict(list)
    strays = []
    for cell in cells:
        exact = read_answer(cell.source)
        if found := exact or read_answer(cell.source, any_percents=True):
            name, body = found
            if cell.kind != "code":
                strays.append(f"{body.name} is a {cell.kind[:10]} cell, so its answer is not read")
            elif name in names:
                bodies[name].append(body)
                if not exact:
                    strays.append(f"{body.name} should start `%%answer`, and is read as if it did")
            else:
                strays.append(f"{body.name} answers `{name[:40]}`, which is not an exercise")
                if len(strays) <= MOST_STRAY_CELLS and (meant := nearest(name[:40], names)):
                    strays[-1] += f" (is it `{meant}`?)"

    answers, notes = {}, strays[:MOST_STRAY_CELLS]
    for exercise in exercises:
        name, written = exercise.name, bodies[exercise.name]
        tried = [body for body in written if not is_untouched(exercise, body)]
        if not tried:
            if exercise.kind != "py":
                reason = "no answer, only the starter" if written else "missing answer"
                notes.append(f"{name}: {reason}")
            continue
        last = tried[-1]
        if len(written) > 1:
            counted = f"the last that differs from the starter counts ({last.name})"
            notes.append(f"{name}: {len(written)} answer cells, {counted}")
        if len(last.text) > limits.SOURCE_SIZE:
            notes.append(
                f"{name}: an answer is limited to {limits.SOURCE_SIZE // limits.MEGABYTE} MB"
            )
        elif exercise.kind != "py":  # a submission's Python goes no further than this
            text = last.text.encode(errors="replace").decode()  # JSON allows half a character
            answers[name] = Answer(name, text, last.first_line)
    return Paper(student, answers, notes)
