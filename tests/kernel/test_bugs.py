"""Wherever an internal error escapes, we own up to it and say how to report it."""

from dataclasses import replace
from importlib.metadata import version
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from glasscc.homework.exercise import read_exercise
from glasscc.homework.practice import Problem
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.homework.markers import mark_all
from glasscc_kernel.homework.papers import Answer, read_paper
from glasscc_kernel.language import Session
from glasscc_widgets.live import BODY
from support.faulty_marker import faulty_marker


def broken(*arguments, **options):
    raise KeyError("lost")


def check_owned_up(text):
    for part in ("bug in glasscc", "please report it to", version("glasscc"), ".py, line "):
        assert part in text
    assert "Traceback" not in text


def widgets_of(cell):
    opened = []
    run_cell(Source(cell), Session(), SimpleNamespace(show=lambda _: None, open=opened.append))
    return opened[0]


@pytest.mark.parametrize("cell", ["%%regex\na", "%help"])
def test_a_bug_in_a_cell_or_a_line_magic_is_ours(kernel, cell):
    kernel.run("%%py\nget_ipython().glasscc.show = None")
    ran = kernel.run(cell)
    kernel.run("%%py\ndel get_ipython().glasscc.show")
    check_owned_up(ran.error)


def test_a_bug_on_the_command_line_is_ours(tmp_path, monkeypatch):
    (tmp_path / "x.regex").write_text("a", encoding="utf-8")
    monkeypatch.setattr(Source, "read", broken)
    result = CliRunner().invoke(app, ["show", str(tmp_path / "x.regex")])
    assert result.exit_code == 1
    check_owned_up(result.stderr)


@pytest.mark.parametrize("part", ["respond", "as_cell"])
def test_a_bug_in_a_workbench_is_ours(part):
    workbench = widgets_of("%%regex --live\na")
    if part == "respond":
        workbench.bench = replace(workbench.bench, respond=broken)
    else:
        workbench.as_cell = broken
    workbench.fields[BODY].value = "ab"
    check_owned_up(workbench.summary.value)
    workbench.close()


@pytest.mark.parametrize("part", ["review", "cell"])
def test_a_bug_in_a_practice_grid_is_ours(part, monkeypatch):
    grid = widgets_of("%practice slr --seed 1")
    monkeypatch.setattr(Problem, part, broken)
    grid.blanks.value = True
    check_owned_up(grid.report.value)
    grid.close()


def test_a_bug_in_the_debugger_is_ours():
    panel = widgets_of("%%c --step\nint main(void) { return 0; }")
    panel.perform = broken
    panel.commands.value = '[[1, "start", ""]]'
    check_owned_up(panel.news.value)
    panel.close()


def test_a_bug_in_reading_a_paper_is_ours():
    paper = read_paper("ann", SimpleNamespace(read=broken), [])
    assert paper.is_lost
    check_owned_up(paper.notes[0])


def test_a_bug_in_marking_an_answer_is_ours():
    exercise = read_exercise(Source("%%exercise size value\n--- solution\n8"))
    [(_, outcome)] = mark_all([exercise], [Answer("size", "bug")], False, faulty_marker)
    assert outcome.points is None
    check_owned_up(outcome.trouble)
