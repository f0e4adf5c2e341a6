import csv
import re
from fractions import Fraction
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

from glasscc.diagnostics import CompileError
from glasscc.homework.exercise import read_exercise
from glasscc.homework.marking import mark, verify
from glasscc.source import Source
from glasscc_kernel.cli import app

MANUAL = (Path(__file__).parents[2] / "docs" / "pcode.md").read_text(encoding="utf-8")
[SQUARE] = re.findall(r"```text\n(%%exercise.*?)```", MANUAL, re.DOTALL)
CONSTANT = "lda x, ldc 9, stn, wri"


def marked(answer, cell=SQUARE):
    return mark(read_exercise(Source(cell)), Source(answer))


@pytest.mark.parametrize(
    ("answer", "points", "said"),
    [
        ("lab L, lda x, lod a, dup, mpi, stn, wri", 2, ""),
        ("lda x, lod a, lod a, mpi, sto, lod x, wri", 1, "It has 7"),
        (CONSTANT, Fraction(1, 2), "leaves `9` in `x`"),
        ("lda x, lod a, dup, mpi, stn, dup, wri", 0, "leaves `9` on the stack"),
        ("lod a, dup, mpi, wri", 0, "no variable `x`"),
        ("lab L, ujp L", 0, "Yours stops on line 1"),
        ("mpi", 0, "stack underflow"),
    ],
)
def test_any_right_code_earns_the_tests_and_short_right_code_the_rest(answer, points, said):
    result = marked(answer)
    assert result.points == points
    assert re.search(said, " ".join(check.detail for check in result.checks))


def test_a_test_may_give_input_and_arrays():
    cell = "%%exercise q pcode\n--- test\nv = [1, 2], input = 7 0 => v = [7, 0], output = empty"
    assert marked("lda v, rdi, lda v, ldc 1, ixa 4, rdi", cell).is_full
    assert not marked("lda v, rdi", cell).is_full


@pytest.mark.parametrize("test", ["a = 1", "a = 1 =>", "a => x = 1", "stack = 1 => x = 1"])
def test_a_malformed_test_is_refused_at_its_line(test):
    cell = f"%%exercise q pcode\n--- solution\nlod a\n--- test\n{test}"
    with pytest.raises(CompileError) as raised:
        verify(read_exercise(Source(cell)))
    assert raised.value.line == 5


def test_a_constant_passes_the_handout_but_not_the_hidden_test(tmp_path):
    master, handout, handed_in = tmp_path / "m.ipynb", tmp_path / "h.ipynb", tmp_path / "in"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SQUARE)]), master)
    assert CliRunner().invoke(app, ["assign", str(master), "-o", str(handout)]).exit_code == 0
    notebook = nbformat.read(handout, as_version=4)
    question, answer = notebook.cells[-2:]
    assert "mpi" not in question.source and "25" not in question.source
    assert marked(CONSTANT, question.source).is_full

    answer.source = f"%%answer square\n{CONSTANT}"
    handed_in.mkdir()
    nbformat.write(notebook, handed_in / "student.ipynb")
    grading = ["grade", str(master), str(handed_in), "-o", str(tmp_path / "out")]
    assert CliRunner().invoke(app, grading).exit_code == 0
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
        [row] = csv.DictReader(sheet)
    assert float(row["square"]) == 0.5
