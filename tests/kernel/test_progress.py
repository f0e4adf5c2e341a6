"""The line of progress, in a notebook and on a terminal."""

import io
import re
import sys
from threading import Event
from unittest.mock import Mock

import pytest

from glasscc_kernel import progress
from glasscc_kernel.output_area import OutputArea
from glasscc_kernel.progress import Progress, TerminalLine, on_terminal
from glasscc_kernel.terminal import Terminal
from support.kernel import PATIENCE, started

ENDLESS = "%%ir --limit 1e15\nFUNCTION main :\n{}LABEL again :\nGOTO again"


@pytest.fixture(scope="module")
def kernel():
    with started() as kernel:
        yield kernel


def in_notebook(kernel, code, typed=""):
    """Interrupt once the line has a count. Gives its texts, and what JupyterLab would save."""
    client, lines, saved = kernel.client, [], []
    content = {"code": code, "silent": False, "allow_stdin": True, "stop_on_error": False}
    request = client.session.msg("execute_request", content, metadata={"cellId": "one"})
    client.shell_channel.send(request)
    if typed:
        client.get_stdin_msg(timeout=PATIENCE)
        client.input(typed)
    while True:
        message = client.get_iopub_msg(timeout=PATIENCE)
        kind, content = message["msg_type"], message["content"]
        if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
            continue
        if content.get("execution_state") == "idle":
            return lines, saved
        if content.get("transient") and "instructions" in str(content["data"]):
            lines.append(content["data"]["text/plain"])
            if len(lines) == 1:
                kernel.manager.interrupt_kernel()
        if kind == "clear_output":
            saved.clear()
        elif kind == "stream":
            saved.append(content["text"])
        elif kind == "display_data":
            saved.append(content["data"].get("text/plain"))
        elif kind == "error":
            saved.append(content["ename"])


def test_a_long_run_shows_its_count_and_leaves_only_its_own_output(kernel):
    lines, saved = in_notebook(kernel, ENDLESS.format("WRITE #7\n"))
    assert re.fullmatch(r"Running… \d+ s, [\d,]+ instructions", lines[0])
    assert saved == ["7\n", "KeyboardInterrupt"]


def test_what_was_typed_outlasts_the_line(kernel):
    lines, saved = in_notebook(kernel, ENDLESS.format("READ x\nWRITE x\n"), typed="12")
    assert lines
    assert "".join(saved[1:-1]).endswith("12\n12\n")


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(progress, "TICK", 0.001)


class Spy:
    def __init__(self):
        self.text, self.drawn = None, Event()

    def draw(self, text):
        self.text = text
        self.drawn.set()

    def erase(self):
        self.text = ""
        self.drawn.clear()


def test_a_job_that_ends_in_time_draws_and_erases_nothing(hurried, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 1e6)
    with Progress(line := Spy(), "Reading"):
        assert not line.drawn.wait(0.05)
    assert line.text is None


def test_the_line_is_away_while_the_user_types(hurried):
    with Progress(line := Spy(), "Running") as job:
        assert line.drawn.wait(PATIENCE)
        with job.waiting():
            assert not line.drawn.wait(0.05)
        assert line.drawn.wait(PATIENCE)
    assert line.text == ""


def test_the_line_never_covers_half_a_line_of_a_programs_output(hurried, monkeypatch):
    monkeypatch.setattr(sys, "stdout", screen := io.TextIOWrapper(io.BytesIO(), "utf-8"))
    monkeypatch.setattr(screen, "isatty", lambda: True)
    with Progress(line := Spy(), "Running") as job:
        terminal = Terminal("", job)
        terminal.write(b"Sorting: ")
        terminal.flush()
        assert not line.drawn.wait(0.05)
        terminal.write(b"done\n")
        terminal.flush()
        assert line.drawn.wait(PATIENCE)


def test_a_terminal_line_fits_the_screen_and_is_rubbed_out(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "11")
    line = TerminalLine()
    line.draw("Comparing long.c")
    line.draw("Short")
    line.erase()
    assert capsys.readouterr().err == "\rComparing \rShort     \r     \r"


def test_nothing_is_written_to_a_pipe(hurried, capsys):
    with on_terminal("Reading"):
        Event().wait(0.05)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(("size", "times"), [(10, 2), (1_000_000, 1)])
def test_a_flood_of_output_is_not_sent_twice_as_the_server_would_drop_it(size, times, capsys):
    area = OutputArea(Mock(), is_all_ours=True)
    area.add("x" * size)
    area.draw("Running")
    area.tidy()
    assert len(capsys.readouterr().out) == size * times
