"""Only a kernel runs Python answers, so the capstone's are tried in one."""

from pathlib import Path

import nbformat
import pytest

from glasscc.homework.exercise import read_exercise
from glasscc.source import Source
from support.kernel import started

pytestmark = pytest.mark.slow
CAPSTONE = Path(__file__).parents[1] / "lessons" / "25-your-own-compiler.ipynb"
CELLS = [c.source for c in nbformat.read(CAPSTONE, as_version=4).cells if c.cell_type == "code"]
EXERCISES = [read_exercise(Source(cell)) for cell in CELLS if cell.startswith("%%exercise")]
SOLUTIONS = {exercise.name: exercise.solution.text for exercise in EXERCISES}


def answer(kernel, name, text):
    return kernel.run(f"%%answer {name}\n{text}").shown


@pytest.fixture(scope="module")
def kernel():
    with started() as kernel:
        yield kernel


@pytest.fixture
def verdicts(kernel):
    """Of the solutions, given in order."""
    shown = []
    for cell in CELLS:
        if cell.startswith("%%answer"):
            name = cell.split()[1]
            shown.append(answer(kernel, name, SOLUTIONS[name]))
        else:
            assert kernel.run(cell).status == "ok"
    return shown


def test_the_solutions_join_into_a_compiler(kernel, verdicts):
    assert [verdict.split(",")[0] for verdict in verdicts] == [f"✓ {n}: right" for n in SOLUTIONS]
    assert "beqz" in kernel.run(CELLS[-1]).stdout


def test_no_starter_passes_even_after_the_stages_before_it(kernel, verdicts):
    for exercise in reversed(EXERCISES):
        assert "✗" in answer(kernel, exercise.name, exercise.starter.text)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("tiny-parser", '("left", "+", "-")', '("right", "+", "-")'),
        ("tiny-checker", "assigned) & check", "assigned) | check"),
        ("tiny-checker", "check(then, assigned)", "check(then)"),
        ("tiny-parser", '"<", "EQUAL")', '"<")'),
        ("tiny-lowering", 'top, end = fresh("L"), fresh("L")', 'top, end = "top", "end"'),
        ("tiny-mips", "$t0, $t0, $t1", "$t0, $t1, $t0"),
        ("tiny-mips", "subu", "sub"),
    ],
)
def test_a_usual_mistake_is_caught(kernel, verdicts, name, right, wrong):
    assert right in SOLUTIONS[name]
    shown = answer(kernel, name, SOLUTIONS[name].replace(right, wrong))
    assert "✗ assert" in shown and "✓ assert" in shown


def test_an_exception_names_its_line_as_the_editor_numbers_it(kernel, verdicts):
    shown = answer(kernel, "tiny-checker", "def check(tree):\n    return 1 / 0\ntiny.check = check")
    assert "(line 3 of your answer to tiny-checker)" in shown
