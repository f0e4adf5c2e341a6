"""The translating emulator must be indistinguishable from the interpreter."""

import random
import subprocess
import sys

import pytest

import glasscc
from glasscc import limits
from glasscc.machine.forms import field_names
from glasscc.machine.instructions import INSTRUCTIONS
from glasscc.runtime.debugger import Debugger, finish
from glasscc.runtime.launch import Rerun
from glasscc.runtime.translated import watcher_twin
from support.engines import differences, observe, state_of
from support.random_c import random_program
from support.random_loops import random_loops

NUMBERS = [0, 1, -1, 2, 31, 32, 255, 0x7FFF_FFFF, -0x8000_0000, 0x7FC0_0000, 0x7FF0_0000]
NUMBERS += [0x3F80_0000, 0x4004_0000, 0x41DF_FFFF, 0x4F00_0000, -0x4010_0000, 0x7F80_0001]
REGISTERS = ["$zero", "$t0", "$t1", "$t2", "$t3", "$s0", "$s1", "$v1"]
SKIP_FAULTS = ".ktext 0x80000180\nmfc0 $k0, $14\naddiu $k0, $k0, 4\nmtc0 $k0, $14\neret"
LEFT_OUT = ("jr", "jalr", "syscall", "eret", "mtc0")  # at random, these only end the run


def random_mips(seed, length=150):
    """Any instruction with any operands. Jumps go forwards, and the whole is a loop."""
    choose = random.Random(seed).choice

    def operand(field, line):
        match field:
            case "label" | "target":
                return f"at{min(length, line + choose([1, 2, 3]))}"
            case "(rs)":
                return f"({choose(['$s7', '$s7', '$sp', '$t0'])})"
            case "offset":
                return choose([0, 4, 8, 16, -4, -8, 1, 2])
            case "rd" | "RD" | "rs" | "rt":
                return choose(REGISTERS)
            case "fd" | "fs" | "ft" | "FD" | "FS" | "FT":
                return f"$f{choose(range(0, 8, 1 + field.isupper()))}"
            case "imm" | "uimm":
                return choose([0, 1, 7, 0x7FFF, -1 if field == "imm" else 0xFFFF])
            case "cs":
                return f"${choose(range(8))}"
        return choose([0, 1, 7])

    lines = [".data\nroom: .space 64\n.text\nmain: la $s7, room+16\nli $s6, 5\nagain:"]
    for line in range(length):
        real = INSTRUCTIONS[choose([name for name in INSTRUCTIONS if name not in LEFT_OUT])]
        operands = ", ".join(str(operand(field, line)) for field in field_names(real.form))
        lines.append(f"at{line}: {real.mnemonic} {operands.replace(', (', '(')}")
        refill = f"li $t3, {choose(NUMBERS)}\nmtc1 $t3, $f{choose(range(8))}"
        lines.append(choose(["", f"li {choose(REGISTERS)}, {choose(NUMBERS)}", refill]))
        # Each result is folded into a checksum, lest a later instruction cover it up.
        lines.append(f"mfc1 $k1, $f{choose(range(8))}\nxor $s5, $s5, $k1\nrotr $s5, $s5, 3")
        lines.append(f"addu $s5, $s5, {choose(REGISTERS)}")
    lines.append(f"at{length}: addiu $s6, $s6, -1\nbgtz $s6, again\nli $v0, 10\nsyscall")
    return "\n".join([*lines, SKIP_FAULTS])


def agree(program, least_share=0.5, **options):
    different, share = differences(program, **options)
    assert different == []
    assert share >= least_share


@pytest.mark.parametrize("seed", range(12))
def test_random_mips_leaves_the_same_state_on_both_engines(seed):
    agree(glasscc.assemble(random_mips(seed), flavor=("spim", "mars")[seed % 2]))


@pytest.mark.parametrize(("generate", "level"), [(random_program, 0), (random_loops, 1)])
def test_random_c_leaves_the_same_state_and_the_same_shadow(generate, level):
    agree(glasscc.compile(generate(1), optimize=level))


LIST = """struct node { int v; struct node *next; };
int main() { struct node *l = 0;
    for (;;) { struct node *n = malloc(sizeof *n); n->next = l; l = n; } }"""


@pytest.mark.parametrize("limit", [1, 2, 57, 58, 59, 1000, 1001])
def test_the_limit_strikes_at_the_same_instruction(limit):
    agree(glasscc.compile(LIST), least_share=0, limit=limit)


MISTAKES = {
    "subscript": "int a[4]; for (int i = 0; ; i++) a[i] = i;",
    "just past": "int a[4], *p = a; for (;;) *p++ = 1;",
    "after free": "int *p = malloc(8); p[0] = 1; free(p); return *p;",
    "free": "int *p = malloc(8); free(p); free(p);",
    "realloc": "int **p = calloc(2, 4), x; p[1] = &x; malloc(1); p = realloc(p, 99); p[1][1];",
    "dangling": "return *escape();",
    "never assigned": "int x, a[2], *p = a; int y = x + p[1]; return y + x;",
    "wild": "int *p; *p = 1;",
    "null": "struct { int a, b; } *p = 0; p->b = 1;",
    "literal": 'char *s = "a"; *s = 0;',
    "variable length": "for (int n = 3; ; n--) { int v[n]; v[n > 0 ? n - 1 : 0] = n; }",
    "division": "for (int n = 3; ; n--) putchar(48 + 6 / n);",
}


@pytest.mark.parametrize("body", MISTAKES.values(), ids=MISTAKES)
@pytest.mark.parametrize(("level", "checked"), [(0, True), (0, False), (1, True)])
def test_the_memory_checks_reach_the_same_verdict(body, level, checked):
    source = f"int *escape() {{ int x = 1, *p = &x; return p; }} int main() {{ {body} }}"
    agree(glasscc.compile(source, optimize=level), least_share=0.1, limit=3000, checked=checked)


def test_a_dangling_pointer_is_still_named_after_dead_regions_are_collected(monkeypatch):
    monkeypatch.setattr(watcher_twin, "FEWEST_TO_COLLECT", 10)
    source = """int *escape(int n) { int kept = n, *p = &kept; return p; }
    void other(void) { char filler[3]; filler[0] = getchar(); }
    int main() { int *p = escape(1); for (int i = 0; i < 1500; i++) { other(); malloc(400); }
        return *p; }"""
    program = glasscc.compile(source)
    agree(program)
    assert "`kept`" in observe(program, True)[0]["said"]


def test_too_many_blocks_stop_both_engines_alike(monkeypatch):
    monkeypatch.setattr(limits, "LIVE_BLOCKS", 20)
    plain, fast = (observe(glasscc.compile(LIST), is_translated)[0] for is_translated in (0, 1))
    assert "limit of 20 heap blocks" in plain["said"]
    assert (fast["said"], fast["place"]) == (plain["said"], plain["place"])


def test_a_broken_convention_is_warned_of_once_by_either_engine():
    text = """main: li $t0, 50
    loop: jal outer
          addi $t0, $t0, -1
          bgtz $t0, loop
          li $v0, 10
          syscall
    outer: move $t1, $ra
          jal spoil
          move $ra, $t1
          jr $ra
    spoil: addi $s3, $s3, 1
          jr $ra"""
    agree(glasscc.assemble(text))
    assert len(observe(glasscc.assemble(text), True)[0]["said"]) == 1


def debuggers():
    program = glasscc.compile("int f(int n) { int a[1] = {n}; return n ? f(n - 1) + a[0] : 0; }"
        "int main() { for (int i = 0; i < 60; i++) f(40); f(1)/f(0); }")  # fmt: skip
    yield lambda: Debugger.of_c(Rerun(program.translation.source, program.launch()))
    mips = glasscc.assemble(program.emit("mips"))
    yield lambda: Debugger.of_mips(mips)


@pytest.mark.parametrize("make", [*debuggers()])
def test_stepping_back_from_the_end_shows_the_same_moment(make):
    moments = []
    for is_translated in (False, True):
        debugger = make()
        booster = debugger.machine.booster
        booster.is_eager, booster.is_off, booster.wait = is_translated, not is_translated, 0
        finish(debugger.run())
        finish(debugger.step("instruction", backwards=True))
        finish(debugger.seek(debugger.time - 700))
        moments.append((state_of(debugger.machine), debugger.records()))
    assert moments[0] == moments[1]
    assert booster.translated > debugger.time / 2


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout


def test_a_small_program_never_imports_wasmtime():
    run = "glasscc.compile('int main() { for (int i = 0; i < 99; i++) printf(\"%d\", i); }').run()"
    assert python(f"import glasscc, sys; {run}; print('wasmtime' in sys.modules)") == "False\n"


def test_without_wasmtime_a_run_is_interpreted_under_the_lower_limit():
    code = """import sys; sys.modules['wasmtime'] = None
import glasscc.limits; glasscc.limits.INSTRUCTIONS = 600_000
try: glasscc.assemble('main: j main').run()
except glasscc.RunError as error: print(error)"""
    assert "limit of 600,000 instructions" in python(code)


def test_a_long_run_may_pass_the_interpreters_limit():
    text = "main: li $t0, 30000000\nloop: addi $t0, $t0, -1\nbgtz $t0, loop"
    assert glasscc.assemble(text).run().instructions == 60_000_002


@pytest.mark.parametrize("mnemonic", ["lwl", "lwr", "swl", "swr"])
def test_part_of_a_word_moves_alike_at_every_alignment(mnemonic):
    moves = (f"li $t{n}, 0x8192a3b4; {mnemonic} $t{n}, {5 * n}($s0)" for n in range(4))
    source = ".data\nw: .word 0xf1e2d3c4:4\n.text\nmain: la $s0, w\n" + "\n".join(moves)
    different, share = differences(glasscc.assemble(source))
    assert (different, share) == ([], 1)
