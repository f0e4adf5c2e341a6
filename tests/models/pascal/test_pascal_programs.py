"""Whole programs. Each ends with comments that give its input and its output."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from glasscc import Pascal

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.pas"))
FPC = ["fpc", "-Mdelphi", "-Mnestedprocvars", "-Mresult-", "-Cr", "-Co"]
each_program = pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)


def parts(path):
    text = path.read_text(encoding="utf-8")
    comments = dict(re.findall(r"^\{ (reads|prints):\n(.*?)^\}", text, re.S | re.M))
    return text, comments.get("reads", ""), comments["prints"]


@each_program
def test_a_program_prints_what_it_says_it_will(path):
    text, stdin, stdout = parts(path)
    outcome = Pascal(text).run(stdin)
    assert (outcome.stdout, outcome.warnings) == (stdout, ())


@each_program
def test_line_endings_and_odd_blanks_change_nothing(path):
    text, stdin, stdout = parts(path)
    pasted = "\ufeff" + text.replace("\n  ", "\n\t\xa0").replace("\n", "\r\n").rstrip()
    assert Pascal(pasted).run(stdin.replace("\n", "\r\n")).stdout == stdout


@pytest.mark.skipif(not shutil.which("fpc"), reason="Free Pascal is not installed")
@each_program
def test_free_pascal_prints_the_same(path, tmp_path):
    _, stdin, stdout = parts(path)
    built = subprocess.run([*FPC, f"-FE{tmp_path}", path], capture_output=True, encoding="utf-8")
    assert built.returncode == 0, built.stdout
    ran = subprocess.run([tmp_path / path.stem], input=stdin, capture_output=True, encoding="utf-8")
    assert (ran.returncode, ran.stdout) == (0, stdout)
