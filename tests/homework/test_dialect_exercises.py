import csv
import json

import pytest
from typer.testing import CliRunner

from glasscc import CompileError
from glasscc.homework.exercise import read_exercise
from glasscc.homework.marking import mark, verify
from glasscc.source import Source
from glasscc_kernel.cli import app

TWICE = "int twice(int n) { return (n + n); }"
WITH_MAIN = f"""%%exercise e c --dialect cmm --points 2
--- given
int calls;
int main() {{ write(twice(read())); return 0; }}
--- solution
{TWICE}
--- test
twice(2) == 4
--- hidden test
input: 21
output: 42"""


def marked(cell, answer):
    return mark(read_exercise(Source(cell, "exercise")), Source(answer, "answer", 2))


@pytest.mark.parametrize("dialect", ["cmm", "minidecaf", "cminus", "c0"])
def test_functions_are_tested_in_every_dialect_and_plain_c_is_refused(dialect):
    cell = f"%%exercise e c --dialect {dialect}\n--- solution\n{TWICE}\n--- test\ntwice(-4) == -8"
    verify(read_exercise(Source(cell)))
    wrong = marked(cell, TWICE.replace("+", "*"))
    assert [check.detail for check in wrong.checks] == ["expected -8, got 16"]
    assert marked(cell, "\nint twice(int n) { return (n << 1); }").error.line == 3


def test_the_answer_goes_above_the_given_main_and_keeps_its_line_numbers():
    assert marked(WITH_MAIN, TWICE).points == 2
    fault = marked(WITH_MAIN, "int twice(int n) {\n return n / calls; }").checks[0].detail
    assert "answer, line 3" in fault
    assert "exercise, line 4" in str(marked(WITH_MAIN, "int other() { return 1; }").error)


def test_a_test_passes_arrays_and_structs_by_reference():
    given = "struct P { int x; }; struct P p; int a[3];"
    cell = (
        f"%%exercise e c --dialect cmm\n--- given\n{given}\n--- test\nf(&p, a) && p.x + a[1] == 6"
    )
    assert marked(cell, "int f(struct P q, int v[3]) { q.x = 4; v[1] = 2; return 1; }").points == 1


def test_an_answer_cannot_put_its_own_main_in_place_of_the_given_one():
    cell = WITH_MAIN.replace("return 0; }", "return 0; } /* the end */")
    assert marked(cell, TWICE + " int main() { write(42); return 0; } /*").points == 0


def test_an_output_exercise_runs_its_program_by_the_dialects_rules():
    cell = '%%exercise e output --dialect c0\n--- given\nvoid main() { printf("a\\n", 1); }'
    assert marked(cell, "a\\n1").points == 1


@pytest.mark.parametrize("options", ["--dialect pascal", "--dialect c0 --structural"])
def test_a_wrong_choice_of_dialect_is_the_instructors_error(options):
    with pytest.raises(CompileError, match="`--dialect"):
        verify(read_exercise(Source(WITH_MAIN.replace("--dialect cmm", options))))


def test_a_student_cannot_choose_the_language_of_an_answer(tmp_path, monkeypatch):
    def save(name, *cells):
        cells = [{"cell_type": "code", "source": cell} for cell in cells]
        (tmp_path / name).write_text(json.dumps({"cells": cells, "nbformat": 4}), encoding="utf-8")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    save("master.ipynb", WITH_MAIN)
    assert CliRunner().invoke(app, "assign master.ipynb -o copy.ipynb").exit_code == 0
    copy = "".join(json.loads((tmp_path / "copy.ipynb").read_bytes())["cells"][0]["source"])
    assert "--dialect cmm" in copy
    in_c = "%dialect c\n%%answer e\nint twice(int n) { return n << 1; }"
    save("in/a.ipynb", "%dialect c0", copy, f"%dialect c0\n%%answer e\n{TWICE}")
    save("in/b.ipynb", "%dialect c", copy.replace("cmm", "c"), in_c)
    assert CliRunner().invoke(app, "grade master.ipynb in -o out").exit_code == 0
    table = (tmp_path / "out" / "grades.csv").read_text(encoding="utf-8-sig")
    assert [row["e"] for row in csv.DictReader(table.splitlines())] == ["2", "0"]
