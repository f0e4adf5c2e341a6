from pathlib import Path

import pytest
from typer.testing import CliRunner

from glasscc.diagnostics import CompileError
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.language import Session


class Screen(list):
    show = list.append


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(cell):
    run_cell(Source.read(cell, "cell 1"), Session(), screen := Screen())
    return screen


def test_a_cell_saves_the_picture_that_it_shows():
    *_, said = run("%%regex --show dfa --at 2 --save my dfa.svg\nab*")
    assert said.text == "Saved as `my dfa.svg`."
    assert "Step\N{NO-BREAK SPACE}2" in Path("my dfa.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--show nfa,dfa --save a.png", "one at a time"),
        ("--show nfa --save a.py", "cannot be saved as .py"),
        ("--show nfa --save nowhere/a.svg", "cannot be written"),
        ("--live --save a.svg", "a workbench cannot be saved"),
        ("--at 0", "counted from 1"),
    ],
)
def test_a_save_that_cannot_be_made_is_refused_with_its_cause(flags, complaint):
    with pytest.raises(CompileError, match=complaint):
        run(f"%%regex {flags}\nab*")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("a.regex --show run --input ab --at 2 -o out.tex", b"Step 2 of"),
        ("a.regex --show min --thompson louden --at 1 -o out.png", b"\x89PNG"),
        ("a.regex --at 2 -o out.html", b"step <b"),
        ("a.c --show tokens -o out.tex", rb"1 & ID & my{\symbol{95}}x \\"),
        ("a.c --show ast -o out.tex", rb"\begin{tikzpicture}"),
    ],
)
def test_show_saves_in_the_format_that_the_suffix_names(command, expected):
    Path("a.regex").write_text("ab*", encoding="utf-8")
    Path("a.c").write_text("int my_x; int main(void) { return 0; }", encoding="utf-8")
    result = CliRunner().invoke(app, f"show {command}")
    assert result.exit_code == 0, result.output
    assert expected in Path(command.split()[-1]).read_bytes()
