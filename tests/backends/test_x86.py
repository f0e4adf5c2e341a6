"""The 386 back end: what its code does under qemu and beside gcc's, and how it reads."""

import itertools
import re
import shutil
import subprocess

import pytest

import glasscc
from glasscc import arithmetic
from glasscc.arithmetic import Scalar
from glasscc.backends import x86
from glasscc.ir.code import Module
from glasscc.listing import text_of
from glasscc.optimize.schedule import Options, optimise
from support.random_c import random_program
from support.random_loops import random_loops
from support.targets import run_on

LEVELS = [{"optimize": 0}, {"optimize": 1}]
SQUEEZED = [*LEVELS, {"optimize": 1, "registers": 3}, {"optimize": 1, "registers": 1}]


def listing(source, **options):
    """The program's own code."""
    return text_of(x86.module_lines(glasscc.compile(source, **options).translation.module))


def instructions(source, function, **options):
    text = listing(source + "\nint main(void) { return 0; }", **options)
    body = text.partition(f"\n{function}:\n")[2].partition("\n\n")[0]
    return [" ".join(words) for line in body.splitlines() if (words := line.split("#")[0].split())]


def assert_agrees(source, stdin="", **options):
    expected = run_on(glasscc.compile(source), "ir", stdin)
    assert run_on(glasscc.compile(source, **options), "x86", stdin) == expected


@pytest.mark.parametrize("options", SQUEEZED)
@pytest.mark.parametrize("generate", [random_program, random_loops])
def test_random_programs_do_what_the_interpreter_does(generate, options):
    assert_agrees(generate(1), **options)


@pytest.mark.parametrize("options", LEVELS)
def test_division_and_shifts_are_right_at_the_edges(options):
    numbers = [0, 7, -1, 33, 2**31 - 1, -(2**31)]
    lines, expected = [], []
    for (name, kind), op in itertools.product(
        [("int", Scalar.I32), ("unsigned", Scalar.U32)], ["/", "%", "<<", ">>", "-", "<"]
    ):
        lines.append(f"""for (i = 0; i < 6; i++) for (j = {int(op in "/%")}; j < 6; j++)
            printf("%d ", (int)(({name})n[i] {op} ({name})n[j]));""")
        for left, right in itertools.product(numbers, numbers[op in "/%" :]):
            operands = (arithmetic.wrap(n, kind) for n in (left, right))
            expected.append(arithmetic.wrap(arithmetic.binary(op, *operands, kind)))
    source = f"""int n[] = {{0, 7, -1, 33, 2147483647, -2147483647 - 1}};
        int main(void) {{ int i, j; {" ".join(lines)} }}"""
    output, _ = run_on(glasscc.compile(source, **options), "x86")
    assert list(map(int, output.split())) == expected


@pytest.mark.parametrize("options", SQUEEZED)
def test_fixed_registers_are_found_even_when_every_register_is_taken(options):
    source = """char bytes[8];
    int main(void) {
        int a, b, c, d, e, f, g, h;
        scanf("%d %d %d %d %d %d %d %d", &a, &b, &c, &d, &e, &f, &g, &h);
        int p = a, q = b, r = c, s = d, t = e, u = f, v = g, w = h;
        for (int i = 0; i < 8; i++) {
            p = q - p; q = r << q; r = s % 7 + t / (u | 1); s = (char)t + (u < v);
            bytes[i] = u; t = t >> t; u += (unsigned char)v * w; v = (p > 0.5) - v; w ^= bytes[i];
        }
        printf("%d %d %d %d %d %d %d %d", p, q, r, s, t, u, v, w);
    }"""
    assert_agrees(source, "3 1 400 -15 9 265 -35 8", **options)


@pytest.mark.parametrize("options", LEVELS)
def test_real_numbers_are_rounded_compared_and_converted_as_on_other_targets(options):
    source = """double one = 1, nudge = 1.1102230246251568e-16, huge = 1e308, zero = 0;
    float big = 16777216; unsigned most = 4294967295u;
    double values[] = {-2.9, 300.7, 3e9, 1e30};
    int main(void) {
        double nan = zero / zero;
        printf("%d %d %d ", one + nudge > one, big + 1 - big == 0, huge * 10 / 10 > huge);
        printf("%d%d%d%d%d%d ", nan < 1, nan <= 1, nan > 1, nan >= 1, nan == nan, nan != nan);
        printf("%f %f %f ", (double)most, (float)most, (double)(short)most);
        for (int i = 0; i < 4; i++)
            printf("%d %u %d ", (int)values[i], (unsigned)values[i], (char)values[i]);
    }"""
    assert_agrees(source, **options)
    assert run_on(glasscc.compile(source, **options), "x86")[0].startswith("1 1 1 000001 ")


@pytest.mark.parametrize("options", LEVELS)
def test_an_unused_real_result_does_not_fill_the_387s_stack(options):
    source = """double half(int n) { if (n > 99) return half(n - 1); putchar('.'); return n / 2.0; }
    int main(void) { for (int i = 0; i < 20; i++) { half(i); sqrt(i); } return half(14); }"""
    assert run_on(glasscc.compile(source, **options), "x86") == ("." * 21, 7)


@pytest.mark.parametrize("options", LEVELS)
def test_large_frames_variable_arrays_and_the_heap_work(options):
    source = """char wide[50000000];
    int main(void) {
        int deep[1500000], n = 5;
        char *heap = malloc(100000000);
        deep[0] = wide[49999999] = heap[99999999] = 2;
        for (int i = 0; i < 100000; i++) {
            int a[n * 100]; char b[n];
            a[499] = b[4] = 1; n = 4 + a[499];
        }
        return deep[0] + wide[49999999] + heap[99999999] + n;
    }"""
    assert run_on(glasscc.compile(source, **options), "x86") == ("", 11)


def test_a_c_name_may_be_a_register_or_an_operator():
    text = """eax eax_ EAX al si st es flat cr0 dr7 tr3 mm0 xmm1 k1 r8d rip eiz byte word dword
        ptr offset near far mod shl eq ge mov _start size type length"""
    names = text.split()
    source = "".join(f"int {name} = 1;" for name in names)
    source += "int ne(void) { return 2; } int *at = &ptr;"
    source += f"int main(void) {{ return ne() + *at + {' + '.join(names)}; }}"
    assert run_on(glasscc.compile(source), "x86") == ("", len(names) + 3)


def test_division_by_zero_stops_the_program_and_keeps_its_output():
    source = "int zero; int main(void) { putchar('a'); putchar('b' / zero); }"
    output, status = run_on(glasscc.compile(source), "x86")
    assert output == "a"
    assert status != 0


def test_a_float_constant_shows_its_value_beside_its_bits():
    text = listing("float g = 1.234f; int main(void) { float x = 1.234f; return x * 1.234f; }")
    assert len(re.findall(r"(?i)0x3F9DF3B6 +# (x = )?1\.234\n", text)) == 3


def test_a_result_takes_its_left_operands_register():
    code = instructions("int f(int a, int b) { return (a - b) * 3; }", "f", optimize=1)
    assert not [line for line in code if re.fullmatch(r"mov e.x, e.x", line)]
    assert {"imul eax, 3", "imul eax, eax, 3"} & set(code)


def test_all_six_registers_are_handed_out():
    source = """int f(int a, int b, int c, int d, int e, int n) {
        while (n--) { a += b; b += c; c += d; d += e; e += a; }
        return a; }"""
    code = " ".join(instructions(source, "f", optimize=1))
    assert set(re.findall(r"e[a-d]x|e[sd]i", code)) == {"eax", "ebx", "ecx", "edx", "esi", "edi"}


OURS = """double mix(char c, double d, short s, float f, int *p) { return c + d * s + f / *p; }
float scaled(float x, unsigned char by) { return x * by; }
signed char low(int n) { return n; }
int busy(int a, int b, int c, int d, int e, int n) {
    while (n--) { a += b / 3; b += c << (n & 3); c += d; d += e; e += a; }
    return a;
}
"""
CALLER = """int check(void) {
    int two = 2, sum = 0;
    for (int i = 0; i < 12; i++) sum += busy(i, sum & 7, 3, 4, 5, 2) + low(250 + i);
    return sum + (int)(mix(-3, 2.5, -400, 9.0f, &two) + scaled(1.5f, 200));
}
"""


def linked_with_gcc(folder, assembly, source):
    """The output of our `assembly` and gcc's code for `source`, as one program."""
    if not (shutil.which("gcc") and shutil.which("qemu-i386")):
        pytest.skip("needs gcc and qemu-i386")
    start = """int check(void);
    void _start(void) {
        int result = check();
        __asm__ volatile("int $0x80" :: "a"(4), "b"(1), "c"(&result), "d"(4) : "memory");
        __asm__ volatile("int $0x80" :: "a"(1), "b"(0));
    }"""
    for name, text in {"ours.s": assembly, "theirs.c": source, "start.c": start}.items():
        (folder / name).write_text(text, encoding="utf-8")
    command = "gcc -m32 -O2 -static -fno-pie -nostdlib ours.s theirs.c start.c -o p"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    done = subprocess.run(["qemu-i386", "p"], cwd=folder, check=True, capture_output=True)
    return int.from_bytes(done.stdout, "little", signed=True)


@pytest.mark.parametrize("options", LEVELS)
@pytest.mark.parametrize("we_call", [False, True])
def test_our_functions_and_gccs_call_each_other(tmp_path, we_call, options):
    source = OURS + CALLER + 'int main(void) { printf("%d", check()); }'
    expected = int(run_on(glasscc.compile(source), "ir")[0])
    prototypes = "".join(f"{head};\n" for head in re.findall(r"(?m)^(\w.*?\)) \{", OURS))
    module = glasscc.compile(source).translation.module
    kept = [f for f in module.functions if f.name != "main" and (f.name == "check") == we_call]
    module = Module(tuple(kept), ())
    module = optimise(module, Options()) if options["optimize"] else module
    theirs = OURS if we_call else prototypes + CALLER
    assert linked_with_gcc(tmp_path, text_of(x86.module_lines(module)), theirs) == expected
