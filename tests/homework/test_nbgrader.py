"""docs/nbgrader.md, followed to the letter: the configuration and the cells are read from it."""

import csv
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest

pytestmark = pytest.mark.skipif(not find_spec("nbgrader"), reason="nbgrader is not installed")

PAGE = Path(__file__).parents[2] / "docs" / "nbgrader.md"
STUB = "// YOUR CODE HERE"
BODIES = {
    "right": "return b ? gcd(b, a % b) : a;",
    "wrong": "return 6;",
    "exits": "exit(0);",
}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)\n```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def cell(source, name, points=None):
    is_test = points is not None
    role = {"grade": is_test, "locked": is_test, "solution": not is_test, "task": False}
    role |= {"grade_id": name, "schema_version": 3} | ({"points": points} if is_test else {})
    return nbformat.v4.new_code_cell(source, metadata={"nbgrader": role})


def write(notebook, path):
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # nbgrader runs `alembic` by name, so its environment must be as if activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command, cwd=course, env=os.environ | {"PATH": path}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    (course / "nbgrader_config.py").write_text(blocks("python")[0], encoding="utf-8")
    answer, plain, recording, guarded = blocks("c")
    cells = [
        cell(answer, "gcd"),
        cell(plain, "plain", points=1),
        cell(recording, "recording", points=0),
        cell(guarded, "guarded", points=2),
    ]
    kernel = {"name": "glasscc", "display_name": "C (glasscc)", "language": "c"}
    master = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    write(master, course / "source/hw1/gcd.ipynb")
    nbgrader(course, "generate_assignment", "hw1")
    return course


@pytest.fixture(scope="module")
def scores(course):
    for student, body in BODIES.items():
        notebook = nbformat.read(course / "release/hw1/gcd.ipynb", as_version=4)
        answer = notebook.cells[0]
        answer.source = "#include <stdlib.h>\n" + answer.source.replace(STUB, body)
        write(notebook, course / "submitted" / student / "hw1/gcd.ipynb")
    nbgrader(course, "autograde", "hw1")
    nbgrader(course, "export")
    with (course / "grades.csv").open(encoding="utf-8", newline="") as sheet:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(sheet)}


def test_the_released_notebook_has_neither_the_solution_nor_the_hidden_tests(course):
    released = (course / "release/hw1/gcd.ipynb").read_text(encoding="utf-8")
    assert STUB in released and "gcd(12, 18)" in released
    assert "a % b" not in released and "gcd(17, 5)" not in released


def test_a_right_answer_earns_every_point(scores):
    assert scores["right"] == 3


def test_an_answer_that_passes_only_the_visible_test_earns_nothing(scores):
    assert scores["wrong"] == 0


def test_exit_earns_the_point_of_plain_asserts_and_not_the_two_of_guarded_ones(scores):
    assert scores["exits"] == 1
