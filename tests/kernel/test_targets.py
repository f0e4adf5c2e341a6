import re

import pytest
from typer.testing import CliRunner

import glasscc
from glasscc import targets
from glasscc_kernel.cli import app
from glasscc_kernel.languages import target_flags
from glasscc_widgets.code_pictures import stages
from glasscc_widgets.colouring import TARGET, coloured
from support.targets import run_on

PRODUCT = "int f(int a, int b) {\n    return a * b;\n}\n"
PROGRAM = PRODUCT + "int main() { return f(6, 7); }\n"
TEXT = "FUNCTION main :\nREAD a\nLABEL end :\nt := a * a\nWRITE t\nRETURN #3\n"
MULTIPLY = {"mips": "mul ", "riscv": "mul ", "x86": "imul ", "llvm": "mul ", "pcode": "mpi"}


def test_the_flags_know_the_same_targets_as_the_library():
    assert target_flags.TARGETS == targets.TARGETS
    assert target_flags.EXPAND.choices == targets.EXPANSIONS


@pytest.mark.parametrize("target", targets.BACKENDS)
@pytest.mark.parametrize("flags", ["", "-O1", "--dialect cmm"])
def test_a_cell_shows_its_code_for_each_target(kernel, target, flags):
    assert MULTIPLY[target] in kernel.run(f"%%c {flags} --show {target}\n{PRODUCT}").shown


@pytest.mark.parametrize("target", targets.BACKENDS)
def test_a_cell_that_borrows_from_another_can_be_shown(kernel, target):
    kernel.run("struct pair { int a, b; } two = {6, 7};\nint same(int n) { return n; }")
    reply = kernel.run(f"%%c --show {target}\nint six = two.a;\nsix * same(two.b)")
    assert reply.value == "42" and MULTIPLY[target] in reply.shown


@pytest.mark.parametrize("target", targets.BACKENDS)
def test_an_instruction_is_linked_to_its_line_of_source(target):
    html = stages(glasscc.compile(PRODUCT).translation, ["c", target]).html
    rows = re.findall(r'data-line="(\d+)"(.*)', html)
    assert {line for line, row in rows if f">{MULTIPLY[target].strip()}<" in row} == {"2"}


def test_panes_come_in_the_order_asked_and_need_no_show(kernel):
    shown = kernel.run(f"%%c --panes x86, c, riscv\n{PRODUCT}").shown
    assert re.search(r"386 +C +RISC-V", shown)
    assert "did you mean `riscv`?" in str(kernel.run("%%c --panes c,risc-v\n1"))


def test_all_panes_have_switches_of_which_the_usual_three_are_on():
    translation = glasscc.compile(PRODUCT).translation
    boxes = re.findall(r"<input([^>]*)>([^<]*)", stages(translation, ["all"]).html)
    assert len(boxes) == 7
    assert [title for box, title in boxes if "checked" in box] == [
        "C",
        "Three-address code",
        "MIPS",
    ]
    assert "<input" not in stages(translation).html


def test_a_long_comment_moves_to_a_tooltip_only_where_processors_are_crowded():
    translation, comment = glasscc.compile(PRODUCT).translation, "give back the frame"
    crowded = stages(translation, ["c", "riscv", "x86"])
    assert comment not in crowded.text and f'title="{comment}"' in crowded.html
    assert comment in stages(translation, ["riscv", "x86"]).text


def test_expanding_spells_out_a_call_and_is_refused_where_it_would_do_nothing(kernel):
    assert "auipc" not in kernel.run(f"%%c --show riscv\n{PROGRAM}").shown
    assert "auipc" in kernel.run(f"%%c --show riscv --expand pic\n{PROGRAM}").shown
    assert "auipc" in kernel.run(f"%%c --panes riscv,x86 --expand pic\n{PROGRAM}").shown
    assert "add `--show riscv`" in str(kernel.run(f"%%c --show x86 --expand pic\n{PROGRAM}"))


def test_pcode_says_that_it_has_one_level(kernel):
    assert "optimiser" in kernel.run(f"%%c -O1 --show pcode\n{PRODUCT}").shown
    assert "optimiser" not in kernel.run(f"%%c --show pcode\n{PRODUCT}").shown


@pytest.mark.parametrize("target", target_flags.PROCESSORS)
def test_three_address_text_is_shown_and_runs_on_each_processor(kernel, target):
    assert MULTIPLY[target] in kernel.run(f"%%ir --input 5 --show {target}\n{TEXT}").shown
    assert run_on(glasscc.read_ir(TEXT), target, "5") == ("25\n", 3)


@pytest.mark.parametrize("target", ["llvm", "pcode"])
def test_three_address_text_is_refused_by_a_target_that_needs_source(target):
    program = glasscc.read_ir(TEXT)
    for attempt in (lambda: program.emit(target), lambda: program.run(on=target)):
        with pytest.raises(glasscc.CompileError, match="is made from source code"):
            attempt()


def test_a_target_with_no_machine_here_says_how_to_run_its_code():
    with pytest.raises(ValueError, match="qemu-riscv32 p"):
        glasscc.compile(PROGRAM).run(on="riscv")


@pytest.mark.parametrize("target", targets.BACKENDS)
def test_the_command_line_emits_the_whole_program(tmp_path, target):
    (file := tmp_path / "p.c").write_text(PROGRAM, encoding="utf-8")
    result = CliRunner().invoke(app, ["emit", str(file), "--to", target])
    assert (result.exit_code, result.stdout) == (0, glasscc.compile(PROGRAM).emit(target))


@pytest.mark.parametrize(
    "target, line, colours",
    [
        ("riscv", "  lw a0, -8(s0) # a1", "purple lw, green a0, orange 8, green s0, quiet # a1"),
        ("riscv", "  la t0, t0.total", "purple la, green t0"),
        ("x86", "  mov eax, [ebp+8]", "purple mov, green eax, green ebp, orange 8"),
        ("llvm", "  %1 = add i32 %n, 2 ; n", "green %1, purple add, green %n, orange 2, quiet ; n"),
        ("llvm", "  br label %end", "purple br, blue %end"),
        ("pcode", "  fjp L1", "purple fjp, blue L1"),
    ],
)
def test_operations_registers_and_labels_have_their_colours(target, line, colours):
    found = re.findall(r'class="gc-(\w+)">([^<]*)', coloured(line, TARGET[target])[0])
    assert ", ".join(map(" ".join, found)) == colours
