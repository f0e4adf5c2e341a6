import re

import pytest

from glasscc.homework.exercise import read_exercise
from glasscc.homework.marking import starter_of
from glasscc.source import Source
from support.kernel import started

SIZE = "%%exercise size value --points 2\n--- solution\n12"


@pytest.mark.parametrize("name", ["glasscc", "python3"])
def test_marks_tell_not_run_from_wrong(name):
    with started(name) as kernel:
        kernel.run("%load_ext glasscc_kernel")
        assert "run the cell that starts `%%exercise size`" in kernel.run("%%answer size\n12").shown
        assert kernel.run(SIZE).status == "ok"
        kernel.run("%%exercise later value --assigned")
        for answer, words in ("", "not answered"), ("{", "cannot be read"), ("13", "0 of 2"):
            ran = kernel.run(f"%%answer size\n{answer}")
            assert ran.status == "ok"
            assert words in ran.shown
        shown = kernel.run("%marks").shown
        assert re.search(r"size.*wrong\n.*later.*not run\nTotal +0 +3", shown)
        assert "Hidden tests are not counted" in shown
        assert "can be read" in kernel.run("%%answer later\n1").shown
        kernel.run("%%answer size\n12")
        kernel.run(SIZE)
        assert re.search(r"Total +2 +3 +1 still to be marked", kernel.run("%marks").shown)
        kernel.run(SIZE + "0")
        assert re.search(r"size.*not run", kernel.run("%marks").shown)


def test_python_is_tested_in_the_students_kernel_and_the_solution_does_not_linger(kernel):
    cell = "%%exercise twice py\n--- solution\ndef f(n): return base * n\n--- test\nassert f(2) == "
    kernel.run("%%py\nbase = 2")
    assert "does not get full marks" in kernel.run(cell + "5").error
    assert kernel.run(cell + "4").status == "ok"
    assert "NameError" in kernel.run("%%answer twice\npass").shown
    assert "SystemExit" in kernel.run("%%answer twice\nraise SystemExit").shown
    assert "not Python" in kernel.run("%%answer twice\ndef f(").shown
    assert "twice: right" in kernel.run("%%answer twice\n// mine\nf = lambda n: n + n").shown


def test_help_and_tab_know_about_exercises(kernel):
    kernel.run(SIZE)
    assert kernel.complete("%%answer si‸") == ["size"]
    assert kernel.complete("%%exercise a va‸") == ["value"]
    assert kernel.complete("%%exercise a value --m‸") == ["--match-case"]
    assert kernel.complete("%%exercise a value\n--- hi‸") == ["hidden test"]
    assert "--- hidden test" in kernel.run("%help exercise").shown
    assert "in any order" in kernel.run("%help answer").shown


def test_an_empty_table_is_not_told_which_entries_it_lacks(kernel):
    kernel.run("%%exercise table ll1 --points 1\n--- given\nS -> a S | b")
    blank = starter_of(read_exercise(Source("%%exercise table ll1\n--- given\nS -> a S | b")))
    shown = kernel.run(f"%%answer table\n{blank}").shown
    assert "not answered yet" in shown and "✗" not in shown
