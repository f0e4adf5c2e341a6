import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import glasscc
from glasscc_kernel.cli import app
from glasscc_kernel.compare.compiler import words_of

DOUBLE = "int main() { write(2 * read()); return 3; }"
IR = "FUNCTION main :\nREAD n\nt := n * #2\nWRITE t\nRETURN #0\n"
MIPS = """.data
ask: .asciiz "Enter an integer:"
.text
main: li $v0, 4
la $a0, ask
syscall
li $v0, 5
syscall
add $a0, $v0, $v0
li $v0, 1
syscall
jr $ra
"""
WRONG = "int main() {\n  x = 1;\n  return 1.5;\n}"


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(compiler, program=DOUBLE, name="a.cmm", words="{}", flags=("--input", "21")):
        Path("cc.py").write_text(f"import sys\n{compiler}", encoding="utf-8")
        Path(name).write_text(program, encoding="utf-8")
        command = f'"{sys.executable}" -S cc.py {words}'
        return CliRunner().invoke(app, ["compare", "--with", command, *flags, "--", name])

    return invoke


def prints(text):
    return f"print({text!r})"


@pytest.mark.parametrize(("code", "counted"), [(IR, "IR instructions: yours "), (MIPS, "MIPS")])
def test_a_right_compiler_agrees_despite_its_prompt_and_the_value_of_main(compare, code, counted):
    ran = compare(prints(code))
    assert ran.exit_code == 0
    assert ran.stdout.startswith(f"a.cmm: same: {counted}")
    assert ran.stdout.endswith("1 file: 1 the same, 0 different\n")


@pytest.mark.parametrize("form", ["ir", "mips"])
def test_our_own_code_is_counted_the_same_on_both_sides(compare, form):
    counts = compare(prints(glasscc.compile(DOUBLE, "cmm").emit(form))).stdout.split("\n")[0]
    yours, ours = counts.partition("yours ")[2].split(", ours ")
    assert yours == ours != "0"


@pytest.mark.parametrize(
    ("compiler", "said"),
    [
        (prints(IR.replace("#2", "#3")), "line 1 of the output: ours is `42`, yours is `63`"),
        (prints(IR.replace("* #2", "/ #0")), "your IR faults at its line 3"),
        (prints(MIPS.replace("add $a0, $v0, $v0", "lw $a0, 0")), "your MIPS faults at its line 9"),
        (prints(MIPS.replace("add", "plus")), "your MIPS cannot be read"),
        ("sys.exit('no idea')", "refuses a valid program, with exit status 1"),
        (prints("Error type 1 at Line 1: x."), "refuses a valid program"),
        (prints("hello"), "neither MIPS nor IR"),
        ("while True: print('x' * 9999)", "more than the limit of 4 MB"),
        ("import os; os.abort()", "crashed"),
        ("", "not compared: yours accepts it, but gave no code"),
    ],
)
def test_the_first_difference_is_named(compare, compiler, said):
    ran = compare(compiler)
    assert ran.exit_code == 1
    assert said in ran.stdout


def test_a_compiler_that_hangs_is_stopped(compare):
    ran = compare("import time; time.sleep(60)", flags=("--timeout", "0.2"))
    assert "did not finish in 0.2 s" in ran.stdout


def test_error_lines_are_compared_by_type_and_line(compare):
    right = "Error type 8 at line 3: any words\nError type 1 at Line 2: x."
    assert "same: 2 errors" in compare(prints(right), WRONG).stdout
    lines = compare(prints(right.replace("line 3", "line 4")), WRONG).stdout.split("\n")
    assert lines[1].startswith("    missing: Error type 8 at Line 3: ")
    assert lines[2] == "    extra: Error type 8 at Line 4"
    assert "accepts an invalid program" in compare(prints(IR), WRONG).stdout


def test_a_tree_is_compared_line_by_line(compare):
    tree = glasscc.parse_tree(WRONG, "cmm").dump()
    assert "same: the parse tree" in compare(prints(tree), WRONG).stdout
    assert "line 2 of the tree" in compare(prints(tree.replace("List", "s")), WRONG).stdout


@pytest.mark.parametrize(
    ("dialect", "program", "said"),
    [
        ("minidecaf", "int main() { return 263; }", "same"),
        ("minidecaf", "int main() { return 8; }", "exit status: ours is 8, yours is 7"),
        ("cminus", "int main(void) { return 8; }", "exit status"),
        ("cminus", "void main(void) { }", "same"),
        ("c0", "void main() { }", "same"),
        ("minidecaf", "int main() { int z = 0; return 1 / z; }", "not compared"),
    ],
)
def test_the_exit_status_counts_only_where_the_dialect_has_one(compare, dialect, program, said):
    ran = compare(prints("main: li $v0, 7\njr $ra"), program, "a.c", flags=("--dialect", dialect))
    assert said in ran.stdout.split("\n")[0]


def test_code_may_go_to_a_file_and_input_may_come_from_one(compare):
    Path("a.in").write_bytes(b"\xef\xbb\xbf21\r\n")
    writer = f"assert sys.argv[2].endswith('.ir'); open(sys.argv[2], 'w').write({IR!r})"
    assert compare(writer, words="{} {out}.ir", flags=()).exit_code == 0


def test_a_files_name_reaches_the_compiler_as_one_word(compare):
    reads = f"assert open(sys.argv[1]).read() == {DOUBLE!r}\n{prints(IR)}"
    assert compare(reads, name="-my 'a' $HOME & {out}.cmm").exit_code == 0
    assert compare(f"assert sys.stdin.read() == {DOUBLE!r}\n{prints(IR)}", words="").exit_code == 0
    assert "without a shell" in compare("", words="< {}").stderr


def test_on_windows_a_backslash_is_part_of_a_path():
    words = words_of(rf'"{sys.executable}" lab\cc.py "my dir\x" {{}}', on_windows=True)
    assert words[1:] == [r"lab\cc.py", r"my dir\x", "{}"]
