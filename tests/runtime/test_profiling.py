import re

import pytest

import glasscc
from glasscc.machine.instructions import INSTRUCTIONS
from glasscc.machine.program import assemble
from glasscc.runtime.launch import Rerun
from glasscc.runtime.profiling import MOST_PERIODS, Cost, kind_of, profile_c, profile_mips
from glasscc_widgets.runtime.profile import of_c, of_mips
from support.random_c import random_program

FIB = """\
#include <stdio.h>
int fib(int n) {
    if (n < 2) return n;
    return fib(n - 1) + fib(n - 2);
}
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d <b>", fib(n));
}"""


def rerun(text, **settings):
    program = glasscc.compile(text)
    return Rerun(program.translation.source, program.launch(), **settings)


def totals(profile):
    periods = [period.cost for period in profile.periods]
    parts = (profile.lines.values(), profile.mix.values(), periods)
    return {profile.instructions, *(sum(costs, Cost()).total for costs in parts)}


def by_line(profile):
    return {place and place[1]: cost for place, cost in profile.lines.items()}


@pytest.mark.parametrize("checked", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_lines_kinds_and_periods_each_add_up_to_the_instructions_run(seed, checked):
    text = random_program(seed)
    expected = glasscc.compile(text).run(checked=checked).instructions
    assert totals(profile_c(rerun(text, checked=checked))) == {expected}


def test_the_library_is_charged_to_the_line_that_called_it():
    lines = by_line(profile_c(rerun(FIB, stdin="5")))
    assert {line for line, cost in lines.items() if cost.library} == {8, 9}


def test_a_heading_pays_for_the_epilogue_whichever_return_led_to_it():
    lines = by_line(profile_c(rerun(FIB, stdin="1")))
    assert 4 not in lines
    assert lines[2] == Cost(own=6 + 4)


def test_a_long_run_is_kept_in_few_periods_without_losing_its_deepest_moment():
    text = "int f(int n) { return n ? f(n - 1) : 0; }\n"
    text += "int main(void) { for (int i = 0; i < 3000; i++) f(i == 1234 ? DEPTH : 0); }"
    shallow, deep = (profile_c(rerun(f"#define DEPTH {n}\n{text}")) for n in (1, 2))
    assert len(deep.periods) <= MOST_PERIODS < deep.instructions // 100
    assert len(totals(deep)) == 1
    depths = [max(period.depth for period in each.periods) for each in (shallow, deep)]
    assert depths[1] - depths[0] == 12  # `n` and the two words of linkage


def test_a_run_that_reaches_its_limit_is_counted_up_to_it():
    profile = profile_c(rerun(FIB, stdin="30", limit=10_001))
    assert totals(profile) == {10_001} and not profile.has_finished


@pytest.mark.parametrize("fault", ["lw $t0, 0($zero)", "syscall"])
def test_an_instruction_that_faults_is_not_counted(fault):
    profile = profile_mips(assemble(f"li $v0, 4\nli $t0, 1000000\n{fault}"))
    assert by_line(profile) == {1: Cost(1), 2: Cost(2)} and not profile.has_finished


def test_a_fault_that_a_handler_takes_is_counted_as_the_machine_counts_it():
    program = assemble("main: lw $t0, 0($zero)\n.ktext 0x80000180\nli $v0, 10\nsyscall")
    assert totals(profile_mips(program)) == {program.run().instructions}


def test_a_stack_pointer_that_leaves_the_stack_is_no_depth():
    text = of_mips(assemble("addi $sp, $sp, -8\nli $sp, 4\nnop"), "", 100).text
    assert "at most 8 bytes" in text and "outside the stack" in text


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("arithmetic, logic", "addiu lui sll slt clo movz seb"),
        ("multiply, divide", "mul divu mflo maddu"),
        ("floating point", "mul.d sub.s mtc1 trunc.w.d c.eq.s"),
        ("load", "lw lbu ldc1"),
        ("store", "sw sc swc1"),
        ("branch", "beq bc1t bgezal"),
        ("jump, call, return", "j jal jr"),
        ("system", "syscall break teq"),
    ],
)
def test_instructions_are_sorted_by_what_they_do(kind, names):
    assert {kind_of(INSTRUCTIONS[name]) for name in names.split()} == {kind}


def test_the_table_of_a_long_program_still_adds_up():
    text = of_mips(assemble("li $t0, 1000000\nnop\n" * 300), "", 10_000).text
    rows = re.findall(r"(?m)^\d* +(\d+) ", text[text.index("\nline") :])
    assert sum(map(int, rows)) == 900 and "400 cheaper lines" in text


def test_the_picture_follows_the_theme_and_keeps_the_source_as_text():
    picture = of_c(rerun(FIB, stdin="6"))
    live = picture.html[picture.html.index("<svg") : picture.html.index("</svg>")]
    assert not re.search(r"(fill|stroke): #", live)
    assert "%d &lt;b&gt;" in picture.html and picture.size < 300_000
    assert picture.exports[".png"]().startswith(b"\x89PNG")
