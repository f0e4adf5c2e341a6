"""What we print reads back, behaves the same, and counts the same."""

import re

import pytest

import glasscc
from support.random_c import random_program

NAME = r"(?!(?:FUNCTION|PARAM|DEC|LABEL|GOTO|IF|READ|WRITE|ARG|CALL|RETURN)\b)[A-Za-z_]\w*"
VALUE = rf"(?:[&*]?{NAME}|#-?\d+)"
COURSE_LINE = re.compile(
    rf"(?:FUNCTION|LABEL) {NAME} :|(?:GOTO|PARAM|READ) {NAME}|DEC {NAME} \d+"
    rf"|(?:WRITE|ARG|RETURN) {VALUE}|IF {VALUE} (?:[<>]=?|[=!]=) {VALUE} GOTO {NAME}"
    rf"|{NAME} := (?:CALL {NAME}|{VALUE}(?: [-+*/] {VALUE})?)|\*{NAME} := {VALUE}|"
)
CMM = """
struct Pair { int first; int rest[9]; };
struct One { int only; };
struct One same(struct One o) { return o; }
int L1(int GOTO, int t1) { while (GOTO < t1) GOTO = GOTO + 2; return -GOTO; }
int sum(struct Pair p, int n) { if (n > 0 && !p.first) return sum(p, n - 1); return p.rest[n]; }
int main() {
    struct Pair p, q; struct One o; int a[20], b[20]; int n = read(), t1 = n < 3, IF;
    p.first = 0; p.rest[0] = L1(n, 9); a[19] = 4; q = p; b = a;
    IF = write(b[19]) + !n; read(); sum(q, 1); o.only = 1; o = same(o);
    write(sum(q, 2) + t1 + IF + (n == 2 || n > 5));
    return 0;
}"""
C = r"""
struct point { char tag; double x; } origin = {'o', -0.5}, *here = &origin;
int table[4] = {1, 2}, *third = table + 2, t1 = 3; unsigned big = 4000000000u;
float half(float x, short n) { static int calls; return x / n + calls++; }
void greet(void) { puts("é \"//\", \377"); }
int main(int argc, char **argv) {
    int table = 2, row[table + argc]; unsigned char c = 200; struct point p = *here;
    row[2] = (signed char)c; greet(); half(1, 1);
    printf("%d %u %f %f %d %d\n", row[2], big / 3, half(p.x, 2), (double)big, *third, big > 1);
    printf("%u %d %s\n", (unsigned)(big * 1.0) >> 4, (int)strlen(argv[0]) - 9, argv[0]);
    return t1;
}"""


def assert_reads_back(program, stdin=""):
    expected, again = program.run(stdin, on="ir"), glasscc.read_ir(program.emit("ir"))
    assert again.run(stdin) == expected
    emulated = again.run(stdin, on="mips")
    assert (emulated.stdout, emulated.exit_code) == (expected.stdout, expected.exit_code)


@pytest.mark.parametrize("seed", range(2))
def test_a_random_program_reads_back(seed):
    assert_reads_back(glasscc.compile(random_program(seed)))


@pytest.mark.parametrize("level", [0, 1])
def test_all_that_c_adds_reads_back(level):
    assert_reads_back(glasscc.compile(C, optimize=level))


@pytest.mark.parametrize("level", [0, 1])
def test_a_cmm_program_reads_back(level):
    assert_reads_back(glasscc.compile(CMM, dialect="cmm", optimize=level), "2 3")


@pytest.mark.parametrize("level", [0, 1])
def test_a_cmm_program_prints_only_the_courses_forms(level):
    lines = glasscc.compile(CMM, dialect="cmm", optimize=level).emit("ir").splitlines()
    assert [line for line in lines if not COURSE_LINE.fullmatch(line)] == []


def test_no_two_functions_in_a_file_share_a_name():
    functions = glasscc.read_ir(glasscc.compile(CMM, dialect="cmm").emit("ir"))
    parts = functions.source.text.split("FUNCTION ")[1:]
    callable_names = {function.name for function in functions.module.functions}
    names = [
        name for part in parts for name in set(re.findall(rf"\b{NAME}", part)) - callable_names
    ]
    assert len(names) == len(set(names))
    assert not any(f"LABEL {name} :" in functions.source.text for name in callable_names)
