"""What the generated code does, on our machine, in real SPIM, and by the IR interpreter's word."""

import functools
import itertools
import math
import re
import shutil
import subprocess

import pytest

import glasscc
from glasscc import arithmetic
from glasscc.arithmetic import Scalar

compiled = functools.cache(glasscc.compile)  # each program is run in three ways


@pytest.fixture(params=["ir", "mips", "spim"])
def run(request, tmp_path):
    """Gives a program's output and exit code."""

    def embedded(source):
        result = compiled(source).run(on=request.param)
        return result.stdout, result.exit_code

    def in_spim(source):
        path = tmp_path / "program.s"
        text = compiled(source).emit("mips")
        path.write_text(text, encoding="ascii")
        room = re.match(r"# A large program: run it with spim (.*)", text)
        command = ["spim", *(room[1].split() if room else []), "-file", path]
        done = subprocess.run(command, input=b"", capture_output=True, timeout=60)
        assert done.stderr == b""
        return re.sub(r"(?s)\A.*?Loaded: [^\n]*\n", "", done.stdout.decode()), done.returncode

    if request.param == "spim" and shutil.which("spim") is None:
        pytest.skip("needs spim")
    return in_spim if request.param == "spim" else embedded


def failed_claims(run, claims, before=""):
    """The C conditions that turn out false."""
    tests = "\n".join(f"putchar(({claim}) ? 'y' : 'n');" for claim in claims)
    verdicts, _ = run(f"{before}\nint main(void) {{\n{tests}\n}}")
    return [claim for claim, verdict in zip(claims, verdicts, strict=True) if verdict != "y"]


@pytest.mark.parametrize(("name", "kind"), [("int", Scalar.I32), ("unsigned", Scalar.U32)])
def test_integer_operators_are_right_at_the_edges_in_registers_and_as_immediates(run, name, kind):
    numbers = [arithmetic.wrap(n, kind) for n in (0, 5, -1, 2**31 - 1, 2**31)]
    variables = "".join(f"{name} v{i} = {n};" for i, n in enumerate(numbers))
    claims = []
    for op in ("+", "-", "*", "/", "%", "&", "^", ">>", "<", "<=", ">", ">=", "==", "!="):
        for (i, left), (j, right) in itertools.product(enumerate(numbers), repeat=2):
            undefined = op in "/%" and (right == 0 or (left, right) == (-(2**31), -1))
            if undefined or (op == ">>" and not 0 <= right < 32):
                continue
            answer = arithmetic.binary(op, left, right, kind)
            both = [f"(v{i} {op} v{j})", f"(v{i} {op} ({name}){right})"]
            claims.append(" && ".join(f"{side} == ({name}){answer}" for side in both))
            if op in arithmetic.COMPARISONS:
                claims.append(" && ".join(("" if answer else "!") + side for side in both))
    assert failed_claims(run, claims, variables) == []


def test_a_constant_may_be_just_too_large_for_an_immediate(run):
    claims = ["n + 32768 == 32769", "n - 32769 == -32768", "n - -32768 == 32769", "n < 32768"]
    assert failed_claims(run, [*claims, "(n | 65536) == 65537"], "int n = 1;") == []


def test_the_least_int_divided_by_minus_one_wraps_round(run):
    claims = ["least / -1 == least", "least % -1 == 0"]
    assert failed_claims(run, claims, "int least = INT_MIN;") == []


@pytest.mark.parametrize("name", ["float", "double"])
def test_a_nan_is_neither_less_nor_greater_nor_equal(run, name):
    numbers = {"nan": math.nan, "one": 1.0, "inf": math.inf}
    claims = []
    for op, holds in arithmetic.COMPARISONS.items():
        for left, right in itertools.product(numbers, repeat=2):
            answer, test = holds(numbers[left], numbers[right]), f"({left} {op} {right})"
            claims += [f"{test} == {int(answer)}", test if answer else f"!{test}"]
    assert failed_claims(run, claims, f"{name} nan = 0.0 / 0.0, one = 1, inf = 1.0 / 0.0;") == []


def test_conversions_keep_the_value_or_its_low_bits(run):
    before = """
        unsigned most = 4294967295u, odd = 2147483777u, small = 7; int n = 0x1ff80;
        double big = 4294967295.5, edge = 2147483648.0, minus = -2.7; float f = 3e9f;
        char c = -1;"""
    claims = [
        *["(double)most == 4294967295.0", "(float)odd == 2147483904.0f", "(double)small == 7"],
        *["(unsigned)big == most", "(unsigned)edge == 2147483648u", "(unsigned)f == 3000000000u"],
        *["(unsigned)-minus == 2", "(int)minus == -2", "(char)minus == -2", "(float)big > f"],
        *["(char)n == -128", "(unsigned char)n == 128", "(short)n == -128", "(double)c == -1"],
        *["(unsigned short)c == 65535", "(unsigned)c == most"],
    ]
    assert failed_claims(run, claims, before) == []


def test_real_constants_keep_every_bit_in_code_and_in_data(run):
    texts = ["0.1", "1e300", "5e-324", "-0.0", "1e-5", "1.7976931348623157e308", "1e999"]
    before = f"""
        double table[] = {{{", ".join(texts)}}}; float third = 1.0f / 3, most = 3.4028235e38f;
        struct {{ int tag; double value; }} packed = {{1, 0.1}};
        int is(double x, unsigned low, unsigned high) {{
            unsigned *words = (unsigned *)&x;
            return words[0] == low && words[1] == high;
        }}"""
    claims = ["third == 1.0f / 3", "most == 3.4028235e38f", "packed.value == 0.1"]
    for index, text in enumerate(texts):
        high, low = divmod(int.from_bytes(Scalar.F64.format.pack(float(text)), "little"), 2**32)
        claims += [f"is({x}, {low}u, {high}u)" for x in (text, f"table[{index}]")]
    assert failed_claims(run, claims, before) == []


@pytest.mark.parametrize("name", ["int", "double"])
def test_an_expression_may_need_more_registers_than_there_are_and_call_in_the_middle(run, name):
    expression, answer = "same(1)", 1
    for n in range(30):
        left = f"(x + {n})" if n % 3 else f"(x ? same({n + 2}) : same(0))"
        expression, answer = f"({left} - {expression})", n + 2 - answer
    before = f"{name} x = 2; {name} same({name} n) {{ return (n + 1) - (x - 1); }}"
    assert failed_claims(run, [f"{expression} == {answer}"], before) == []


def test_conversions_and_stores_still_work_when_every_register_is_taken(run):
    inner = "((unsigned)big + (*p = (char)(d < u)) + (unsigned)(double)u % u)"
    crowded = "(n + 1) + (" * 12 + "(d + 1) + (" * 6 + inner + ")" * 18
    before = "int n, m, *p = &m; double d, big = 3e9; unsigned u = 4000000000u;"
    assert failed_claims(run, [f"{crowded} == 3000000019.0"], before) == []


def test_arguments_beyond_the_registers_arrive_on_the_stack(run):
    kinds = ["int", "double", "char", "float", "short", "double", "int", "char", "float", "short"]
    parameters = ", ".join(f"{kind} p{n}" for n, kind in enumerate(kinds))
    arrived = " && ".join(f"p{n} == -{n + 1}" for n in range(len(kinds)))
    before = f"int f({parameters}) {{ return {arrived} && *&p9 == -10; }}"
    assert failed_claims(run, ["f(-1, -2, -3, -4, -5, -6, -7, -8, -9, -10)"], before) == []


def test_a_frame_may_be_larger_than_an_offset_can_reach(run):
    source = """
        struct wide { char gap[40000]; double last; };
        int zeros[300000];
        int twice(int n) { return 2 * n; }
        int main(void) {
            struct wide a, b, *p = &b;
            int n = 3; double d = 1.5;
            a.last = d; p->last = a.last * 2; zeros[299999]++;
            return (n + 1) * twice(n) + p->last + zeros[299999] + zeros[1000];
        }"""
    assert run(source) == ("", 28)


def test_a_branch_may_cross_more_code_than_it_can_reach(run):
    body = "n = n + 100000;\n" * 1700
    source = f"""
        int n; double d = 1;
        int main(void) {{
            int round = 0;
            do {{ if (round != 1 && d > 0) {{ {body} }} }} while (++round < 3);
            return n / 10000000;
        }}"""
    assert run(source) == ("", 34)


def test_a_c_name_may_be_a_mnemonic_or_one_of_spims_own_labels(run):
    source = """
        int b = 1, b_ = 2, s1 = 3, __start = 4, B = 5, cache = 6, *j = &b, __excp, Infinity;
        int ret(void), ok_pc(void);
        int add(int n) { static int s = 7, L1 = 8, end = 9; if (n) return s + L1; return end; }
        int main(void) {
            return b + b_ + s1 + __start + B + cache + *j + add(1) + add(0) + ret() + ok_pc()
                + __excp + Infinity;
        }
        int ret(void) { return 10; }
        int ok_pc(void) { return 11; }"""
    assert run(source) == ("", 67)


def test_a_string_may_hold_any_bytes_and_so_may_a_quoted_line(run):
    every = "".join(f"\\{byte:03o}" for byte in range(256))
    source = f"""
        int main(void) {{
            char *every = "{every}";
            for (int i = 0; i < 256; i++) if ((unsigned char)every[i] != i) return 1;
            puts("é中 \\\\n \\"#\\" ;\\t'"); /* \f \u2028 中 */
        }}"""
    assert run(source) == ('é中 \\n "#" ;\t\'\n', 0)


def test_a_global_may_point_into_the_middle_of_another_or_past_its_end(run):
    before = """
        extern char late[3];
        char *end = late + 3, *inside = "hello" + 2, late[3] = "ab";
        int a[3] = {1, 0x200, 3}, *second = &a[1], *before = a - 1;
        char *byte = (char *)a + 5;"""
    claims = ["end - late == 3", "*inside == 'l'", "*second == 0x200", "before[1] == 1"]
    assert failed_claims(run, [*claims, "*byte == 2"], before) == []


def test_only_the_outermost_main_exits(run):
    source = "int depth; int main(void) { return depth++ < 3 ? main() + 100 : 0; }"
    assert run(source) == ("", 300 % 256)


def test_exit_ends_the_program_from_any_depth(run):
    assert run('void f(void) { exit(-1); } int main(void) { f(); puts("no"); }') == ("", 255)


def test_a_division_by_a_constant_zero_is_harmless_until_it_runs(run):
    assert run("int n; int main(void) { return n ? n / 0 : 4; }") == ("", 4)
