"""RISC-V programs under QEMU, with the IR interpreter as the referee."""

import functools
from dataclasses import replace

import pytest

import glasscc
from glasscc.backends.riscv import functions
from support.random_c import random_program
from support.random_loops import random_loops
from support.targets import run_on

LEVELS = pytest.mark.parametrize(
    "options", [{}, {"optimize": 1}, {"registers": 3}], ids=["O0", "O1", "three registers"]
)


@functools.cache
def interpreted(source, stdin):
    return run_on(glasscc.compile(source), "ir", stdin)


def assert_agrees(source, options, stdin=""):
    expected = interpreted(source, stdin)
    assert run_on(glasscc.compile(source, **options), "riscv", stdin) == expected


def table(kind, values, expressions):
    """A program that hashes each expression for every `a` and `b` among `values`."""
    steps = "\n".join(f"hash = hash * 31 + ({expression});" for expression in expressions)
    return f"""{kind} values[] = {{{", ".join(values)}}};
    int main(void) {{
        for (int i = 0; i < {len(values)}; i++) {{
            unsigned hash = 0;
            for (int j = 0; j < {len(values)}; j++) {{
                {kind} a = values[i], b = values[j];
                {steps}
            }}
            printf("%u\\n", hash);
        }}
    }}"""


RELATIONS = ["==", "!=", "<", "<=", ">", ">="]


@LEVELS
@pytest.mark.parametrize("kind", ["int", "unsigned"])
def test_integer_operators_are_right_at_the_edges_in_registers_and_as_immediates(kind, options):
    edges = ["0", "1", "-1", "2046", "2047", "2048", "-2048", "-2049", "-2147483647 - 1"]
    rights = ["b", *(f"({kind})({edge})" for edge in edges)]
    expressions = [f"a {op} {b}" for op in [*RELATIONS, *"+-*&|^"] for b in rights]
    expressions += [f"a {op} {b} ? 3 : 5" for op in RELATIONS for b in ("b", "0")]
    expressions += ["b ? a / b : 0", "b ? a % b : 0", "a << b", "a >> b", "a >> 31", "-a", "~a"]
    expressions += [
        f"({sign} {size})a" for sign in ("signed", "unsigned") for size in ("char", "short")
    ]
    expressions += ["(double)a < 0", "(float)a > 2e9"]
    assert_agrees(table(kind, edges, expressions), options)


@LEVELS
@pytest.mark.parametrize("kind", ["float", "double"])
def test_reals_compare_and_convert_as_on_the_other_targets(kind, options):
    values = ["0.0", "-0.0", "0.1", "-7.9", "2147483647.5", "-2147483649.0", "4e9", "0.0 / 0.0"]
    expressions = [f"a {op} b{then}" for op in RELATIONS for then in ("", " ? 3 : 5")]
    expressions += ["(int)a", "(short)a", "a == a ? (unsigned)a : 0", "(int)(a * 0.3 + b / 1.5f)"]
    expressions += ["1 / (a * -0.0) < 0"]
    assert_agrees(table(kind, values, expressions), options)


@LEVELS
@pytest.mark.parametrize("seed", range(2))
def test_random_programs_agree_with_the_interpreter(seed, options):
    assert_agrees(random_program(seed), options)
    assert_agrees(random_loops(seed), options)


@LEVELS
def test_large_frames_arrays_of_any_length_and_the_heap_keep_their_values(options):
    source = """
    char huge[20000000];
    int ten(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
        int pad[2000];
        pad[1999] = i; pad[0] = j;
        return a ? ten(a - 1, b, c, d, e, f, g, h, pad[0], pad[1999]) + i : j;
    }
    int main(void) {
        int n, sum = 0;
        scanf("%d", &n);
        char *block = malloc(40000000);
        for (int k = 1; k < n; k++) {
            char some[k];
            some[k - 1] = block[39999999] = huge[19999999] = k;
            sum += ten(k, 0, 0, 0, 0, 0, 0, 0, 5, 70) + some[k - 1];
        }
        printf("%d %d %d\\n", sum, block[39999999], huge[19999999]);
        return 300;
    }"""
    assert_agrees(source, options, "9")


@pytest.mark.parametrize("options", [{}, {"optimize": 1}], ids=["O0", "O1"])
@pytest.mark.parametrize("division", ["7 / zero", "7u % zero", "zero / 0"])
def test_a_division_by_zero_stops_the_program(division, options, capfd):
    source = f"int zero; int main(void) {{ putchar('a'); putchar({division}); }}"
    assert run_on(glasscc.compile(source, **options), "riscv") == ("a", 134)
    assert capfd.readouterr().err == "division by zero\n"


def test_names_and_text_that_mean_something_to_the_assembler_are_harmless():
    source = r"""
    int a0 = 1, a0_ = 2, zero = 3, fs11 = 4, *sp = &a0 + 1;
    int _start(int x) {
        static int end = 5, real1, by_zero;
        return end / x + real1 + by_zero + 0.5;
    }
    int main(void) {
        puts("é \" \\ # ; \1\t2");
        return a0 + a0_ + zero + fs11 + sp[-1] + _start(1);
    }
    """
    assert_agrees(source, {})


def test_a_function_too_long_for_j_uses_jumps_that_go_anywhere(monkeypatch):
    monkeypatch.setattr(functions, "LINES_IN_REACH", 20)
    monkeypatch.setattr(
        functions, "LONG_REPERTOIRE", replace(functions.LONG_REPERTOIRE, lines_in_reach=5)
    )
    source = "int main(void) { int s = 0; for (int i = 1; i < 9; i++) s += 99 / i; return s; }"
    assert "too far for a branch" in glasscc.compile(source).emit("riscv")
    assert_agrees(source, {})


def test_a_branch_reaches_over_more_than_four_kilobytes():
    body = "s = s * 3 + i;" * 200
    assert_agrees(
        f"int main(void) {{ int s = 0; for (int i = 0; i < 3; i++) {{ {body} }} return s; }}", {}
    )
