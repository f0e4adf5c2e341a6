import re
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import glasscc
from glasscc.optimize.schedule import O1, Options
from glasscc.runtime.launch import Rerun
from glasscc.runtime.pass_counts import count_passes
from glasscc_kernel.cli import app
from glasscc_widgets.runtime.pass_counts import notes_on

SUM = """int a[50];
int main(void) {
    int s = 0, k = 6 * 7;
    for (int i = 0; i < 50; i++) a[i] = i * k;
    for (int i = 0; i < 50; i++) s += a[i];
    return s % 100;
}"""


def test_an_optimised_cell_shares_functions_and_memory_with_the_others(kernel):
    kernel.run("int total = 5, *p = &total;\nint twice(int n) { return 2 * n; }")
    reply = kernel.run("%%c -O1\ntotal = 1;\n*p += twice(20);\ntotal + 1")
    assert reply.value == "42"
    assert kernel.run("total").value == "41"


@pytest.mark.parametrize("picture", ["ir", "mips", "stages", "quads"])
def test_pictures_show_the_code_that_runs(kernel, picture):
    cell = f"--show {picture}\nint f(void) {{ int a = 111; return a * 7; }}"
    assert "777" not in kernel.run(f"%%c -O0 {cell}").shown
    assert "777" in kernel.run(f"%%c -O1 {cell}").shown


def test_what_optimised_code_stored_raises_no_false_alarm_later(kernel):
    kernel.run("int *p = malloc(8), *q = malloc(8), *r;\nint old = (int) p;")
    again = "free(p);\np = malloc(8);\nr = malloc(8);\n*p = 1; *q = 2; *r = 4;\n(int) p == old"
    assert kernel.run(f"%%c -O1\n{again}").value == "1"
    reply = kernel.run("int s = *p + *q + *r;\nfree(p); free(q); free(r);\ns")
    assert reply.value == "7" and "warning" not in reply.shown


def test_a_block_may_be_freed_and_handed_out_again_at_either_level(kernel):
    kernel.run("int *p = malloc(8);")
    for level in ("-O1", "-O0", "-O0", "-O1", "-O1", "-O0"):
        assert kernel.run(f"%%c {level}\n*p = 1;\nfree(p);").status == "ok"
        assert kernel.run("p = malloc(8);").status == "ok"
    assert kernel.run("p[2] = 1;").status == "error"


def test_the_level_has_help_and_a_zero_for_its_letter_is_explained(kernel):
    assert "Optimise" in kernel.run("%help -O1").shown
    assert "the letter O" in str(kernel.run("%%c -01\n1"))


def test_a_course_language_is_optimised_too(kernel):
    program = "int main() { int a = 6; write(a * 7); return 0; }"
    reply = kernel.run(f"%%c --dialect cmm --registers 2 --show ir\n{program}")
    assert reply.status == "ok" and "#42" in reply.shown


def test_a_profile_compares_the_passes_only_when_optimising(kernel):
    kernel.run("int cube(int n) { return n * n * n; }")
    cell = "--show profile\nint s = 0;\nfor (int i = 0; i < 9; i++) s += cube(i);"
    plain, optimised = (kernel.run(f"%%c {level} {cell}").shown for level in ("-O0", "-O1"))
    assert "registers allocated" in optimised and "registers allocated" not in plain
    for level, shown in (("-O0", plain), ("-O1", optimised)):
        ran = re.search(r"([\d,]+) instructions ran", shown)[1]
        assert re.search(rf"{level} +{ran} ", optimised)


def counted(**options):
    program = glasscc.compile(SUM, optimize=1)
    code = program.translation
    rerun = Rerun(code.source, program.launch(), unoptimised=(code.unoptimised,))
    return count_passes(rerun, Options(), **options)


def test_the_counts_lead_from_the_run_at_O0_to_the_run_at_O1():
    found = counted()
    ends = [glasscc.compile(SUM, optimize=level).run().instructions for level in (0, 1)]
    assert [found.counts[0].instructions, found.counts[-1].instructions] == ends
    assert {*found.idle, *(count.passes[0] for count in found.counts[2:])} == set(O1)
    assert "inline" in found.idle


def test_a_long_run_is_counted_fewer_times_or_not_at_all_and_says_so():
    whole, cut = counted(), counted(budget=60_000)
    assert 3 <= len(cut.counts) < len(whole.counts)
    assert cut.counts[-1].instructions == whole.counts[-1].instructions
    assert "counted together" in " ".join(notes_on(cut))
    assert "more than 100 instructions" in " ".join(notes_on(counted(budget=300)))


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sum.c").write_text(SUM, encoding="utf-8")
    return lambda line: CliRunner().invoke(app, line)


def test_the_commands_take_the_optimisers_flags(command):
    assert command("run sum.c -O1").exit_code == command("run sum.c -O0").exit_code == 50
    assert command("run sum.c --registers 1").exit_code == 50
    assert command("emit -O1 sum.c").stdout == glasscc.compile(SUM, optimize=1).emit("mips")
    chosen = glasscc.compile(SUM, passes=["constants", "dead-code"]).emit("ir")
    assert command("emit sum.c --to ir --passes Constants,dead_code").stdout == chosen
    assert "registers allocated" in command("show sum.c -O1 --show profile").stdout


def test_compare_counts_our_code_at_the_level_that_is_asked_for(command):
    Path("yours.s").write_text(glasscc.compile(SUM, optimize=1).emit("mips"), encoding="utf-8")
    yours = f""""{sys.executable}" -c "print(open('yours.s').read())" """
    report = command(["compare", "-O1", "--with", yours, "sum.c"]).stdout
    assert re.search(r"same: MIPS instructions: yours (\S+), ours \1\n", report)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--passes fold,hoits", "did you mean `hoist`?"),
        ("-O0 --registers 3", "keep one"),
        ("--registers 0", "from 1 to 32"),
        ("-O2", "-O1"),
    ],
)
def test_a_bad_flag_is_explained(kernel, command, flags, advice):
    reply = kernel.run(f"%%c {flags}\n1")
    assert reply.status == "error" and advice in str(reply)
    refused = command(f"run sum.c {flags}")
    assert refused.exit_code in (1, 2) and advice in refused.stderr
