import json
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from typer.testing import CliRunner

from glasscc_kernel import lessons
from glasscc_kernel.cli import app

ECHO = "int main(void) { int c; while ((c = getchar()) != EOF) putchar(c); return 7; }"


@pytest.fixture
def glasscc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("echo.c").write_text(ECHO, encoding="utf-8")
    return lambda line, stdin=b"": CliRunner().invoke(app, line, input=stdin)


def test_run_passes_bytes_through_and_exits_as_the_program_does(glasscc):
    ran = glasscc("run echo.c", b"a\xff\nno last newline")
    assert (ran.exit_code, ran.stdout_bytes, ran.stderr) == (7, b"a\xff\nno last newline", "")


def test_input_saved_on_windows_reads_as_plain_lines(glasscc):
    assert glasscc("run echo.c", b"\xef\xbb\xbf1\r\n2\r\n").stdout_bytes == b"1\n2\n"


def test_a_prompt_appears_before_input_is_read(tmp_path):
    file = tmp_path / "ask.c"
    file.write_bytes(b'int main(void) { int n; puts("n?"); scanf("%d", &n); return n; }')
    command = [sys.executable, "-c", "from glasscc_kernel.cli import app; app()", "run", file]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"n?\n"
        process.stdin.write(b"5\n")
        process.stdin.flush()
        assert process.wait(60) == 5


@pytest.mark.parametrize(
    ("encoding", "greeting"),
    [
        ("utf-8", "é"),
        ("utf-8-sig", "你好"),
        ("utf-16", "你好"),
        ("gb18030", "你好，世界"),
        ("cp1252", "un café à Noël"),
    ],
)
def test_a_file_is_read_as_its_editor_saved_it(glasscc, encoding, greeting):
    text = f'#include <stdio.h>\r\nint main(void) {{\r\n\tputs("{greeting}");\r\n}}'
    Path("hello.C").write_bytes(text.encode(encoding))
    assert glasscc("run hello.C").stdout == greeting + "\n"


def test_a_fault_goes_to_standard_error_after_the_output(glasscc):
    Path("null.c").write_bytes(b'int main(void) {\n puts("a");\n return *(int *)0;\n}')
    ran = glasscc("run null.c")
    assert (ran.exit_code, ran.stdout) == (1, "a\n")
    assert "null.c, line 3" in ran.stderr


def test_check_needs_no_main_and_fails_only_on_errors(glasscc):
    Path("warned.c").write_bytes(b"int g(int); int f(int x) { if (x = 1) x++; return g(x); }")
    Path("wrong.c").write_bytes(b"int x = y;")
    warned, wrong = glasscc("check warned.c"), glasscc("check wrong.c")
    assert (warned.exit_code, wrong.exit_code) == (0, 1)
    assert warned.stderr.startswith("warning: ")
    assert wrong.stderr.startswith("error: ")


def test_emitted_assembly_runs(glasscc):
    assert glasscc("emit echo.c --to mips -o echo.s").exit_code == 0
    ran = glasscc("run echo.s --input hi")
    assert (ran.exit_code, ran.stdout) == (7, "hi")


def test_show_prints_text_or_saves_a_file(glasscc):
    assert "getchar" in glasscc("show --show tokens echo.c").stdout
    assert glasscc("show echo.c --show ir,stages -o both.html").exit_code == 0
    assert glasscc("show echo.c --show ast -o ast.svg").exit_code == 0
    assert b"getchar" in Path("both.html").read_bytes()
    assert b"<svg" in Path("ast.svg").read_bytes()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("run missing.c", "missing.c"),
        ("run echo.txt", ".c, .h, .cmm"),
        ("run echo.c --flavor mars", "no flag `--flavor`"),
        ("run echo.c --limit soon", "whole number"),
        ("emit echo.c --to mpis", "did you mean `mips`?"),
        ("emit echo.c -o echo.c", "the source itself"),
        ("show echo.c", "say which picture"),
        ("show echo.c --show tre", "did you mean `tree`?"),
        ("show echo.c --show ir -o ir.doc", ".html"),
        ("show echo.c --show ast,tree -o two.svg", "one at a time"),
        ("show echo.c --show ir -o nowhere/ir.html", "nowhere"),
    ],
)
def test_a_refusal_is_a_sentence_with_status_1(glasscc, line, said):
    ran = glasscc(line)
    assert (ran.exit_code, ran.stdout) == (1, "")
    assert said in ran.stderr
    assert "bug" not in ran.stderr


def test_the_version_is_the_distributions(glasscc):
    assert glasscc("--version").stdout == f"glasscc {version('glasscc')}\n"


def test_install_names_this_environments_python(glasscc):
    assert glasscc("install --prefix other").exit_code == 0
    spec = json.loads(Path("other/share/jupyter/kernels/glasscc/kernel.json").read_bytes())
    assert spec["argv"][0] == sys.executable


def test_lessons_are_copied_but_never_over_a_students_work(tmp_path):
    first, *_ = lessons.copy_to(tmp_path / "mine")
    first.write_bytes(b"my answers")
    assert lessons.copy_to(tmp_path / "mine") == []
    assert first.read_bytes() == b"my answers"


def test_a_wheel_carries_the_lessons_the_kernelspec_and_the_c_library(tmp_path):
    from hatchling.builders.wheel import WheelBuilder

    builder = WheelBuilder(str(Path(__file__).parents[2]))
    (wheel,) = builder.build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    lesson = next(lessons.originals().glob("*.ipynb")).name
    assert f"glasscc_kernel/lesson_files/{lesson}" in names
    assert {"glasscc_kernel/kernelspec/kernel.json", "glasscc/libc/printf.c"} <= set(names)
    assert any(name.endswith("share/jupyter/kernels/glasscc/kernel.json") for name in names)
