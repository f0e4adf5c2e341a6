"""P-code from source: it is the textbook's, and it does what the IR does."""

import pytest

import glasscc
from glasscc.backends.pcode.generator import generate
from support.random_c import random_program
from support.random_loops import random_loops


def code_of(statement):
    source = f"int a, b, x, y, v[9]; struct {{ int i, j; }} s; int f(void) {{ {statement} }}"
    (procedure,) = generate(glasscc.compile(source).translation.checked).procedures
    return ", ".join(map(str, procedure.body)).removeprefix("ent f, ")


def behaviour(result):
    return result.stdout, result.exit_code


def check_agreement(source, stdin="", dialect="c"):
    program = glasscc.compile(source, dialect=dialect)
    expected = behaviour(program.run(stdin, on="ir"))
    assert behaviour(program.run(stdin, on="pcode")) == expected
    assert behaviour(glasscc.read_pcode(program.emit("pcode")).run(stdin)) == expected


@pytest.mark.parametrize(
    "statement, code",
    [
        ("return 2*a+(b-3);", "ldc 2, lod a, mpi, lod b, ldc 3, sbi, adi, ret"),
        ("x = y + 1;", "lda x, lod y, ldc 1, adi, sto"),
        ("return (x = x + 3) + 4;", "lda x, lod x, ldc 3, adi, stn, ldc 4, adi, ret"),
        ("v[a] = v[b];", "lda v, lod a, ixa 4, lda v, lod b, ixa 4, ind 0, sto"),
        ("s.j = s.i;", "lda s, ldc 4, ixa 1, lda s, ind 0, sto"),
        ("while (a) f();", "lab L1, lod a, fjp L2, mst, cup f, pop, ujp L1, lab L2"),
    ],
)
def test_the_code_is_the_textbooks(statement, code):
    assert code_of(statement).startswith(code)


@pytest.mark.parametrize(
    "source",
    [
        "int x = 1; int f(void) { x = 10; return 2; }"
        'int main(void) { int y = x + f(); x = 1; x += f(); printf("%d %d", y, x); }',
        "int main(void) { char c[2] = {127, 5}, *p = c; int old = (*p++)++; bool b = 0.5; b--;"
        'printf("%d %d %d %d", old, c[0], *(0 + p), b); }',
        "typedef struct { char c; double d; } S; S twice(S s) { s.d *= 2; return s; }"
        'int main(void) { S a = {1, 2.5}, b; b = a = twice(twice(a)); printf("%f", b.d); }',
        "int main(void) { unsigned u = 4000000000u; float f = u; double z = 0;"
        'printf("%u %u %f %d %f", u / 3, (unsigned) f, f / 3, !(z / z < 1), -z); }',
        "int main(int n, char **argv) { int a[n + 2]; a[2] = 7; { int b[9]; int c[n]; c[0] = 1;"
        "b[0] = puts(argv[0]); } return a[2]; }",
        'char *s = "a;b,\\"\\\\n//é\\n" + 1; int lod = 2; int main(void) { int ret = lod;'
        '{ int lod = 3; ret += lod; } printf("%s%d", s, printf("%d%d", ret, 1)); }',
        "int n; int main(void) { switch (n++) { case 0: case 1: return main() + 1; } return 5; }",
        "int main(void) { return (int) -2147483648 == -2147483647 - 1; }",
    ],
)
def test_p_code_does_what_the_ir_does_even_when_read_back(source):
    check_agreement(source)


@pytest.mark.parametrize("make", [random_program, random_loops])
def test_a_random_program_reads_back_and_runs_the_same(make):
    check_agreement(make(3))


def test_a_course_language_reads_and_writes_with_single_instructions():
    source = "int main() { int x; x = read(); write(x + read()); return 0; }"
    assert "cup" not in glasscc.compile(source, dialect="cmm").emit("pcode")
    check_agreement(source, "4\n -6", "cmm")


def test_a_fault_in_the_library_is_blamed_on_the_call():
    program = glasscc.compile("int main(void) {\nchar *p = 0;\nreturn strlen(p);\n}")
    with pytest.raises(glasscc.RunError, match="null pointer") as caught:
        program.run(on="pcode")
    assert caught.value.line == 3
