import pytest

import glasscc


def lines_of(source):
    return [line.text for line in glasscc.compile(source).translation.listing("ir")]


def test_plain_int_code_is_the_courses_text():
    source = "int f(int x, int y) { int a[10]; if (x <= y) a[x] = -y; return f(a[y], 1); }"
    assert lines_of(source) == [
        *["FUNCTION f :", "PARAM x", "PARAM y", "DEC a 40", "IF x > y GOTO L1"],
        *["t1 := x * #4", "t2 := &a + t1", "t3 := #0 - y", "*t2 := t3", "LABEL L1 :"],
        *["t4 := y * #4", "t5 := &a + t4", "t6 := *t5"],
        *["ARG #1", "ARG t6", "t7 := CALL f", "RETURN t7"],
    ]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("void f(double x) {}", "PARAM x:double"),
        ("void f(void) { char c; }", "DEC c:char"),
        ("void f(void) { char text[5]; }", "DEC text 8"),
        ("short f(short *p) { return *p; }", "t1:short := *p"),
        ("void f(char *p) { *p = 'a'; }", "*p := #97:char"),
        ("unsigned f(unsigned a) { return a / 2; }", "t1 := a /u #2"),
        ("int f(int *p, int *q) { return p < q; }", "t1 := p <u q"),
        ("double f(unsigned a) { return a; }", "t1 := (double) (unsigned) a"),
        ("float f(float x) { return x * 0.1f; }", "t1:float := x * #0.1:float"),
        ("double f(double x) { return -x; }", "t1:double := -x"),
        ("void f(int _) { f(1); }", "__ := CALL f"),
        ("int n; int f(void) { int n = 1; return n; }", "DEC n:int"),
        ("int a[2][4] = {{1, 2}, {9}};", "GLOBAL a 32 := #1, #2, @16 #9"),
        ("int a[4], *p = a + 2;", "GLOBAL p := &a + #8"),
        (r'char *s = "é\"\n\377";', r'STRING str.1 6 := "é\"\n\377\000"'),
    ],
)
def test_what_c_adds_is_spelt_out(source, line):
    assert line in lines_of(source)


def test_no_two_functions_share_a_label():
    source = "void f(int n) { while (n) n--; } void g(int n) { while (n) n--; }"
    labels = [line for line in lines_of(source) if line.startswith("LABEL")]
    assert len(labels) == len(set(labels)) == 4


def test_each_printed_instruction_knows_its_origin_and_its_line_of_c():
    translation = glasscc.compile("int f(int n) {\n  n++;\n  return f(n);\n}").translation
    lines = [line for line in translation.listing("ir") if line.origin]
    assert {line.origin for line in lines} == set(translation.module.functions[0].body)
    assert [line.span.line for line in lines if line.text == "ARG n"] == [3]
