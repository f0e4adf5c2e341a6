from pathlib import Path

import nbclient
import nbformat
import pytest

LESSONS = sorted((Path(__file__).parents[1] / "lessons").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def test_the_lessons_begin_with_the_tour():
    assert LESSONS[0].name == "01-tour.ipynb"


@each_lesson
def test_a_lesson_is_kept_without_outputs_so_that_its_reader_predicts_first(path):
    lesson = nbformat.read(path, as_version=4)
    nbformat.validate(lesson)
    assert lesson.metadata.kernelspec.name == "glasscc"
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in lesson.cells)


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


def text_of(output):
    match output.output_type:
        case "stream":
            return output.text
        case "error":
            return "\n".join(output.traceback)
        case _:
            return output.data["text/plain"]
