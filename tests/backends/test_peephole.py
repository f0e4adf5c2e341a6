import pytest

import glasscc
from glasscc.backends.mips import function_lines
from glasscc.backends.mips.peephole import RULES, tidy
from glasscc.backends.mips.repertoire import LINES_IN_REACH
from glasscc.listing import Line

NARROW = "sll $t0, $a1, 24; sra $t0, $t0, 24"
REWRITES = {
    "sw $t0, 4($sp); lw $t0, 4($sp)": "sw $t0, 4($sp)",
    "s.d $f4, x; l.d $f6, x": "s.d $f4, x; mov.d $f6, $f4",
    "lb $t0, 0($a0); lb $t1, 0($a0)": "lb $t0, 0($a0); move $t1, $t0",
    "move $s0, $v0; move $v0, $s0": "move $s0, $v0",
    "move $t0, $t0": "",
    "j a; a:": "",
    "bltu $t0, 5, a; j b; a:; li $v0, 1; b:": "bgeu $t0, 5, b; li $v0, 1; b:",
    "bc1t a; j b; a:; li $v0, 1; b:": "bc1f b; li $v0, 1; b:",
    "b:; beqz $t0, a; jr $ra; a:; j b": "b:; beqz $t0, b; jr $ra",
    "jr $ra; li $v0, 1": "jr $ra",
    f"{NARROW}; sb $t0, 0($a0); jr $ra": "sb $a1, 0($a0); jr $ra",
    "andi $t0, $t0, 0xffff; sb $t0, x; li $t0, 1": "sb $t0, x; li $t0, 1",
}


def tidied(text, events=None):
    lines = [Line(each) for each in f"f:; {text}".split("; ")]
    after = tidy(lines, ([] if events is None else events).append)
    return "; ".join(" ".join(line.text.split()) for line in after[1:])


@pytest.mark.parametrize("before", REWRITES)
def test_a_window_is_rewritten(before):
    assert tidied(before) == REWRITES[before]


def test_every_rule_has_an_example():
    events = []
    for before in REWRITES:
        tidied(before, events)
    assert {event.rule for event in events} == set(RULES)


@pytest.mark.parametrize(
    "text",
    [
        "sb $t0, x; lb $t0, x",  # the load also narrows
        "sw $t0, x; a:; lw $t0, x; j a",
        "lw $t0, 0($t0); lw $t1, 0($t0)",
        "lb $t0, x; lbu $t1, x",
        "mov.s $f4, $f6; mov.d $f6, $f4",
        "a:; j a",
        f"{NARROW}; sh $t0, x; jr $ra",
        f"{NARROW}; sb $t0, 0($t0); jr $ra",
        f"{NARROW}; sb $t0, x; beqz $a0, a; li $t0, 0; a:; move $v0, $t0; jr $ra",
        f"a:; sw $t0, y; {NARROW}; sb $t0, x; j a",
        "andi $v0, $v0, 0xff; sb $v0, x; jr $ra",
        "andi $a0, $a0, 0xff; sb $a0, x; jal g; jr $ra",
    ],
)
def test_a_window_that_only_looks_wasteful_is_left(text):
    assert tidied(text) == text


def test_a_hop_over_a_jump_stays_where_a_branch_could_not_reach():
    text = f"beqz $t0, a; j b; a:; {'nop; ' * LINES_IN_REACH}b:"
    assert tidied(text) == text


def test_tidied_code_does_the_same_in_fewer_steps_and_remembers_its_source():
    source = "int g;\nint main(void) {\n g = getchar();\n return g + 1;\n}"
    tidy, plain = (glasscc.compile(source, passes=passes) for passes in (["peephole"], []))
    assert tidy.run("A").exit_code == plain.run("A").exit_code == 66
    assert tidy.run("A").instructions < plain.run("A").instructions
    events = []
    function_lines(tidy.translation.module.functions[0], events.append)
    store, load = events[0].before
    assert (store.span.line, load.span.line) == (3, 4)
    assert {(line.span, line.origin) for line in events[0].after} <= {
        (line.span, line.origin) for line in (store, load)
    }
