import re
from pathlib import Path

import nbclient
import nbformat
import pytest

from glasscc.homework import marking
from glasscc.homework.exercise import read_answer, read_exercise
from glasscc.source import Source
from glasscc_kernel import lessons

FOLDER = Path(__file__).parents[1] / "lessons"
INDEX, *LESSONS = sorted(FOLDER.glob("[0-9]*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def prose_of(path):
    cells = nbformat.read(path, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def links_in(prose):
    return re.findall(r"\]\(([^)\s]+\.\w+)\)", re.sub(r"`[^`\n]*`", "", prose))


@each_lesson
def test_a_lesson_needs_only_earlier_ones_and_the_index_names_the_same(path):
    [needs] = re.findall(r"^\*You need .*", prose_of(path), re.MULTILINE)
    needed = sorted({int(link[:2]) for link in links_in(needs)})
    assert all(number < int(path.name[:2]) for number in needed)
    [row] = [line for line in prose_of(INDEX).splitlines() if f"]({path.name}) |" in line]
    assert [int(number) for number in re.findall(r"\d+", row.split("|")[4])] == needed


@each_lesson
def test_a_lesson_has_a_recap_and_links_to_its_algorithm(path):
    assert "\n## Recap" in prose_of(path)
    assert any(link.startswith("../kernel/") for link in links_in(prose_of(path)))


def test_every_link_leads_somewhere_both_here_and_in_a_students_copy(tmp_path):
    for path in [*FOLDER.glob("*.ipynb"), *lessons.copy_to(tmp_path)]:
        for link in links_in(prose_of(path)):
            assert (path.parent / link).is_file(), f"{path.name}: {link}"


@each_lesson
def test_a_lesson_is_kept_without_outputs_so_that_its_reader_predicts_first(path):
    lesson = nbformat.read(path, as_version=4)
    nbformat.validate(lesson)
    assert lesson.metadata.kernelspec.name == "glasscc"
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in lesson.cells)


@pytest.mark.slow
@each_lesson
def test_a_lesson_runs_and_fails_only_where_it_means_to(path, tmp_path):
    """In a cell's metadata, `glasscc.shows` lists text that the lesson's prose relies on."""
    lesson = nbformat.read(path, as_version=4)
    nbclient.execute(lesson, cwd=str(tmp_path), timeout=120)
    for cell in lesson.cells:
        outputs = cell.get("outputs", [])
        failed = any(output.output_type == "error" for output in outputs)
        assert failed == ("raises-exception" in cell.metadata.get("tags", [])), cell.source
        shown = "\n".join(map(text_of, outputs))
        for expected in cell.metadata.get("glasscc", {}).get("shows", []):
            assert expected in shown, cell.source


def exercises_in(path):
    """Each exercise, with its place among the cells and the answer in the cell below it."""
    cells = nbformat.read(path, as_version=4).cells
    for at, cell in enumerate(cells):
        if cell.cell_type == "code" and cell.source.startswith("%%exercise"):
            exercise = read_exercise(Source(cell.source))
            name, answer = read_answer(Source(cells[at + 1].source))
            assert name == exercise.name
            yield at, exercise, answer


@each_lesson
def test_a_lesson_ends_in_exercises_whose_solutions_are_folded_away(path):
    cells = nbformat.read(path, as_version=4).cells
    found = list(exercises_in(path))
    assert len(found) >= 3
    assert found[-1][0] >= len(cells) - 6, "only a recap may follow the last exercise"
    for at, exercise, _ in found:
        assert exercise.is_assigned
        assert cells[at].metadata.jupyter.source_hidden


@each_lesson
def test_each_solution_gets_full_marks_and_each_starter_does_not(path):
    for _, exercise, starter in exercises_in(path):
        marking.verify(exercise)
        if exercise.kind == "py":
            continue  # `test_capstone.py` runs these
        assert marking.mark(exercise, exercise.solution).is_full, exercise.name
        assert marking.is_untouched(exercise, starter), exercise.name
        # An untouched answer never scores, so ask the checks themselves.
        checks = marking.mark(exercise, starter).checks
        assert not checks or not all(check.passed for check in checks), exercise.name


def test_no_two_exercises_share_a_name():
    names = [exercise.name for path in LESSONS for _, exercise, _ in exercises_in(path)]
    assert sorted(names) == sorted(set(names))


def text_of(output):
    match output.output_type:
        case "stream":
            return output.text
        case "error":
            return "\n".join(output.traceback)
        case _:
            return output.data["text/plain"]
