import pytest
from typer.testing import CliRunner

from glasscc.source import Source
from glasscc_kernel.cli import app
from glasscc_kernel.language import Request
from glasscc_kernel.languages.ir import IR, LIVE_OUT
from glasscc_kernel.languages.optimiser import O1

SQUARE = "FUNCTION main :\nREAD n\nt1 := n * n\nWRITE t1\nRETURN #0\n"


def test_a_file_says_its_count_on_standard_error(tmp_path):
    (path := tmp_path / "square.ir").write_text(SQUARE, encoding="utf-8")
    done = CliRunner().invoke(app, ["run", str(path), "--input", "7"])
    assert (done.stdout, done.stderr) == ("49\n", "5 instructions executed.\n")


@pytest.mark.parametrize(
    ("name", "shown"),
    [("listing", "t1 := n * n"), ("mips", "mul"), ("quads", "t1"), ("triples", "*")],
)
def test_each_picture_shows_the_multiplication(name, shown):
    request = Request(Source.read(SQUARE))
    assert shown in IR.pictures()[name].draw(IR.read(request).subject, request).text


def test_a_fragment_is_optimised_for_what_is_live_after_it():
    flags = {LIVE_OUT: ("y",), O1: True}
    request = Request(Source.read("x = 6\ny = x * 7\nz = y + 1"), flags)
    reading = IR.read(request)
    assert reading.emit("ir").strip() == "(2) y = 42"
    assert "y = 42" in IR.pictures()["ir"].draw(reading.subject, request).text
