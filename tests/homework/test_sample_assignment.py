"""The sample assignment, handed out and graded as docs/instructors.md tells an instructor to."""

import csv
from pathlib import Path

import nbclient
import nbformat
import pytest
from typer.testing import CliRunner

from glasscc_kernel import lessons
from glasscc_kernel.cli import app

SAMPLE = lessons.originals() / "sample-assignment"
MASTER, SUBMISSIONS = SAMPLE / "master.ipynb", SAMPLE / "submissions"
GUIDE = Path(__file__).parents[2] / "docs" / "instructors.md"


def glasscc(*arguments):
    ran = CliRunner().invoke(app, list(map(str, arguments)))
    assert ran.exit_code == 0, ran.output


def rows(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def questions(path):
    cells = nbformat.read(path, as_version=4).cells
    return [cell.source for cell in cells if not cell.source.startswith("%%answer")]


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    path = tmp_path_factory.mktemp("handout") / "homework-1.ipynb"
    glasscc("assign", MASTER, "-o", path)
    return path


def test_the_handout_has_no_solution_and_no_hidden_test(handout):
    master, handed_out = (path.read_text(encoding="utf-8") for path in (MASTER, handout))
    for secret in ("a % b", "gcd(17, 5)", "larger(-4, 2)", "b*(ab*ab*)*", "Both alternatives"):
        assert secret in master and secret not in handed_out


def test_each_sample_submission_is_the_handout_with_answers_filled_in(handout):
    assert [questions(path) for path in SUBMISSIONS.glob("*.ipynb")] == [questions(handout)] * 3


def test_run_all_gets_past_an_endless_loop_in_an_answer(tmp_path):
    notebook = nbformat.read(SUBMISSIONS / "student-c.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=120)
    gcd = next(cell for cell in notebook.cells if cell.source.startswith("%%answer gcd"))
    assert "loop that never ends" in gcd.outputs[0].data["text/plain"]


def test_the_class_gets_its_known_marks_and_then_those_for_its_prose(tmp_path):
    glasscc("grade", MASTER, SUBMISSIONS, "-o", tmp_path)
    first = rows(tmp_path / "grades.csv")
    assert [list(row.values())[:-1] for row in first] == [
        ["student-a", "4", "4", "2", "3", "0", "1", "", "14"],
        ["student-b", "3", "3", "0", "3", "0", "0", "", "9"],
        ["student-c", "0", "4", "2", "3", "0", "1", "0", "10"],
    ]
    assert "gcd: endless loop" in first[2]["status"]
    assert (tmp_path / "grades.csv").read_text("utf-8-sig") in GUIDE.read_text("utf-8")

    sheet = tmp_path / "text-answers.csv"
    prose = [row | {"mark": mark} for row, mark in zip(rows(sheet), ("2", "0.5"), strict=True)]
    with sheet.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(prose[0]))
        writer.writeheader()
        writer.writerows(prose)
    glasscc("grade", MASTER, SUBMISSIONS, "-o", tmp_path)
    assert [row["total"] for row in rows(tmp_path / "grades.csv")] == ["16", "9.5", "10"]


def test_lab_copies_the_sample_but_does_not_open_it_as_a_lesson(tmp_path):
    opened = lessons.copy_to(tmp_path)
    assert (tmp_path / "sample-assignment" / "submissions" / "student-a.ipynb").is_file()
    assert {notebook.parent for notebook in opened} == {tmp_path}
