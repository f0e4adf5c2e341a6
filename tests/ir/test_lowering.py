"""Corners of C's meaning. Each program exits with the value of one expression."""

import pytest

import glasscc

CASES = {
    "an earlier operand is read before a later call changes it": (
        "int x = 1; int f(void) { x = 10; return 1; }", "", "x + f()", 2),
    "a compound assignment reads its target after the call": (
        "int x = 1; int f(void) { x = 10; return 1; }", "", "x += f()", 11),
    "a target is found once": ("", "int a[2] = {1, 2}, i = 0; a[i++] += 5;", "a[0] + i", 7),
    "a struct argument is a copy": (
        "struct s { int a[9]; }; int f(struct s v) { return ++v.a[8]; }",
        "struct s v = {0}; f(v);", "f(v)", 1),
    "a returned struct may overwrite its own argument": (
        "typedef struct { char a, b; } P; P f(P p) { P q = {p.b, p.a}; return q; }",
        "P p = {1, 2}; p = f(p);", "p.a * 10 + p.b", 21),
    "a double in a struct is aligned to four": ("", "", "sizeof(struct { char c; double d; })", 12),
    "anything but zero is true": ("", "bool a = 256, b = 0.5; a++;", "a + b", 2),
    "a plain enum is unsigned": ("enum e { A };", "enum e v = A;", "v - 1 > 0", 1),
    "long and unsigned meet in unsigned long": ("", "long m = -1; unsigned u = 1;", "m > u", 1),
    "the least int can be written": ("", "int m = -2147483648;", "m == -2147483648", 1),
    "a big literal is signed": ("", "int m = -1;", "m < 3000000000", 1),
    "nothing is ordered with a NaN": (
        "", "double z = 0, n = z / z; int r = 0; if (n < 1) r++; if (!(n >= 1)) r += 2;", "r", 2),
    "narrow arithmetic wraps when stored": ("", "unsigned char c = 200; c += 100;", "c", 44),
    "inner braces may be left out": (
        "struct { char s[3]; int n[2]; } t[] = {\"ab\", 1, 2, \"cde\", {3}};", "",
        "sizeof t + t[1].n[0] + t[1].n[1]", 27),
    "an initialiser zeroes the rest each time": (
        "", "int r = 0; for (int i = 0; i < 2; i++) { int a[9] = {1}; r += ++a[8]; }", "r", 2),
    "a global may point into another": (
        "const int k = 1; int a[3] = {4, k, 6}; int *p = &a[k] + 1;", "", "*p + a[1]", 7),
    "a library function may be declared a little differently": (
        "int strlen(char *); int putchar();", "", 'strlen("abc") - 4 < 0', 1),
    "a library name may be taken": (
        "typedef enum { false, true } bool; int EOF = 3; int memset(int n) { return n; }",
        "int a[9] = {0};", "memset(EOF) + true + a[8] + sizeof(bool)", 8),
    "a static's label is nobody else's": (
        "int sys(void) { static int exit = 2; return exit; }", "", "sys()", 2),
    "names like the compiler's own do not clash": (
        "int t1 = 1, i_2 = 2;", "int i = 3, t2 = 4; { int i = 5; t2 += i * t1; }",
        "t2 + i_2 + i", 14),
}  # fmt: skip


@pytest.mark.parametrize("on", ["ir", "mips"])
@pytest.mark.parametrize("fact", CASES)
def test_a_program_means_what_it_does_under_gcc(fact, on):
    before, body, result, expected = CASES[fact]
    source = f"{before}\nint main(void) {{ {body} return {result}; }}"
    assert glasscc.compile(source).run(on=on).exit_code == expected


def test_main_may_take_a_command_line():
    source = "int main(int argc, char *argv[]) { return argc + (argv[1] == NULL); }"
    assert glasscc.compile(source).run().exit_code == 2


def test_a_false_assertion_is_quoted_with_its_line():
    with pytest.raises(glasscc.RunError, match="the assertion `n > 1` is false") as caught:
        glasscc.compile("int main(void) {\n int n = 1;\n assert(n > 1);\n}").run()
    assert caught.value.line == 3


@pytest.mark.parametrize(
    "body",
    [
        "return " + " + ".join(["n"] * 980) + " == 980;",
        "return " + "(" * 980 + "n" + ")" * 980 + ";",
        "return " + "n ? " * 980 + "n" + " : 0" * 980 + ";",
        "if (!n) return 0; else " * 980 + "return 1;",
        "{" * 980 + "return 1;" + "}" * 980,
    ],
    ids=["sum", "brackets", "choices", "else-if", "blocks"],
)
def test_nesting_just_inside_the_limit_works(body):
    assert glasscc.compile(f"int main(void) {{ int n = 1; {body} }}").run().exit_code == 1
