import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from glasscc import CompileError, RunError
from glasscc.machine.console import Console
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.language import Session

MANUAL = (Path(__file__).parents[2] / "docs" / "pcode.md").read_text(encoding="utf-8")


class Screen(list):
    show = list.append

    def console(self, stdin):
        self.terminal = Console(stdin or "")
        return self.terminal

    @property
    def text(self):
        return "\n".join(picture.text for picture in self)


def shown(cell, screen=None):
    screen = Screen() if screen is None else screen
    run_cell(Source.read(cell, "cell 1"), Session(), screen)
    return screen


def test_the_manuals_cells_show_what_it_says():
    cells = re.findall(r"```text\n(%%(?:pcode|ir).*?)```", MANUAL, re.DOTALL)
    for cell, said in zip(cells, ["Stack: 15", "t2 = t1 + 4", "13 instructions"], strict=True):
        assert said in shown(cell).text


@pytest.mark.parametrize(
    ("at", "said"),
    [
        (1, "pushes the address of `v`"),
        (3, "pushes `&v[1]`"),
        (4, "reads 9 into `v[1]`"),
        (8, "pops 3, then 9, and pushes `9 - 3`, which is 6"),
        (9, "pops 6 and prints it. The run is over."),
    ],
)
def test_each_step_says_what_it_did_to_which_values(at, said):
    code = "lda v, ldc 1, ixa 4, rdi, lda v, ind 4, ldc 3, sbi, wri"
    screen = shown(f"%%pcode --set v=[1,2,3] --input 9 --at {at}\n{code}")
    assert said in screen.text
    assert "v = [1, 9, 3]" in screen.text
    assert screen.terminal.output == "6\n"


def test_a_call_is_drawn_with_its_own_variables():
    code = "mst, ldc 5, cup f, wri, stp\nent f, par n, lod n, dup, mpi, ret"
    screen = shown(f"%%pcode --at 3\n{code}")
    assert "calls `f(5)`" in screen.text
    assert screen.terminal.output == "25\n"


def test_a_fault_is_the_last_step_and_then_the_cells_error():
    screen = Screen()
    with pytest.raises(RunError, match="stack underflow") as raised:
        shown("%%pcode\nldc 1\nadi", screen)
    assert raised.value.line == 3
    assert "with a fault: stack underflow" in screen[0].html
    assert "Stack: 1" in screen.text


def test_an_endless_loop_that_pushes_is_drawn_in_part_and_says_so():
    screen = Screen()
    with pytest.raises(RunError):
        shown("%%pcode --limit 5000\nlab L, ldc 1, ujp L", screen)
    assert "Only the first 500 steps" in screen.text


def test_a_bad_setting_is_refused_and_one_that_names_nothing_is_doubted():
    with pytest.raises(CompileError, match="is not like `x = 3`"):
        shown("%%pcode --set x\nlod x")
    assert "`--set` names `y`" in shown("%%pcode --set y=1\nlod x").text


def test_a_listing_explains_without_running():
    assert "pop 2, push 1" in shown("%%pcode --show listing\nadi").text


@pytest.mark.parametrize("line", ["%%pcode", "%%pcode --show ir", "%%ir --show expansion"])
def test_a_cell_with_no_code_says_so(line):
    assert "There are no" in shown(f"{line}\n// nothing yet").text


def test_a_file_runs_from_the_command_line(tmp_path):
    (path := tmp_path / "double.pcode").write_bytes(b"lda x\r\nrdi\r\nlod x, ldc 2, mpi, wri")
    assert CliRunner().invoke(app, ["run", str(path)], input="21\n").stdout == "42\n"
