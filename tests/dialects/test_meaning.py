import pytest

import glasscc


def printed(source, dialect, stdin="", **options):
    program = glasscc.compile(source, dialect=dialect, **options)
    on_mips, on_ir = (program.run(stdin, on=on).stdout for on in ("mips", "ir"))
    assert on_mips == on_ir
    return on_mips.split("\n")[:-1]


def graded(source, **options):
    found = glasscc.check(source, dialect="cmm", **options)
    return [(d.course_code, d.line) for d in found if d.severity == "error"]


@pytest.mark.parametrize(
    ("code", "second_line"),
    [
        (1, "int f() { return S; }"),
        (2, "int f() { return g(); }"),
        (3, "int f(int n) { int n; return 0; }"),
        (3, "int S;"),
        (4, "int one(int m) { return m; }"),
        (5, "int f() { float x = 1; return 0; }"),
        (6, "int f() { (i) = 1; return 0; }"),
        (7, "int f() { return i + 1.5; }"),
        (7, "int f() { while (1.5) i = 1; return 0; }"),
        (7, "int f() { return s == s; }"),
        (8, "int f() { return s; }"),
        (9, "int f() { return one(1.5); }"),
        (10, "int f() { return i[0]; }"),
        (11, "int f() { int one; return one(1); }"),
        (12, "int f() { return s.a[1.5]; }"),
        (13, "int f() { return i.a; }"),
        (14, "int f() { return s.b; }"),
        (15, "struct T { int x = 1; };"),
        (16, "struct i { int x; };"),
        (17, "struct T { struct T next; };"),
        (18, "int f(); int f();"),
        (19, "int one(float n);"),
    ],
)
def test_each_mistake_has_its_number_and_nothing_follows_from_it(code, second_line):
    first_line = "struct S { int a[2]; } s; int i; int one(int n) { return n; }"
    assert graded(f"{first_line}\n{second_line}") == [(str(code), 2)]


def test_an_expression_is_graded_by_its_first_line():
    assert graded("int f(int n) { return f(\n1.5); }") == [("9", 1)]


def test_a_variable_of_an_undefined_struct_suits_everything():
    assert graded("int f() { struct T t;\nreturn t.x[1] + f(t) * t; }") == [("17", 1), ("9", 2)]


def test_structs_match_by_their_fields_only_when_asked():
    source = "struct A { int x[2]; } a; struct B { int y[3]; } b;\nint f() { a = b; return 0; }"
    assert graded(source) == [("5", 2)]
    assert graded(source, structural=True) == []


def test_structural_equivalence_is_not_exponential():
    def tower(name):
        floors = (f"struct {name}{n + 1} {{ struct {name}{n} l, r; }};" for n in range(60))
        return f"struct {name}0 {{ int x; }};" + "".join(floors)

    use = "int f(struct A60 a, struct B60 b) { a = b; return 0; }"
    assert graded(tower("A") + tower("B") + use, structural=True) == []


def test_a_callee_writes_to_its_callers_struct():
    source = """struct P { int x; }; int set(struct P p) { p.x = 7; return 0; }
    int main() { struct P p; p.x = 1; set(p); write(write(p.x)); return 0; }"""
    assert printed(source, "cmm") == ["7", "0"]


@pytest.mark.parametrize("shorter", [2, 9])
def test_an_array_assignment_stops_with_the_shorter_side_and_chains(shorter):
    source = f"""int main() {{ int a[12], b[{shorter}], c[12], i = 0;
        while (i < 12) {{ a[i] = i + 1; c[i] = 0; i = i + 1; }}
        c = b = a; write(c[{shorter - 1}]); write(c[{shorter}]); return 0; }}"""
    assert printed(source, "cmm") == [str(shorter), "0"]


def test_a_subscript_may_run_into_the_next_row_and_past_a_parameters_length():
    source = """int last(int v[1]) { return v[2]; }
    int main() { int m[2][3]; m[0][5] = 4; write(last(m[1])); return 0; }"""
    assert printed(source, "cmm") == ["4"]


def test_a_global_may_share_its_name_with_a_function():
    source = "int f; int f() { return f + 1; } int main() { f = 2; write(f()); return 0; }"
    assert printed(source, "cmm") == ["3"]


def test_dividing_the_least_int_by_minus_one_wraps():
    source = "int main() { write(-2147483648 / read()); return 0; }"
    assert printed(source, "cmm", "-1") == ["-2147483648"]


@pytest.mark.parametrize(("stdin", "cause"), [("", "has ended"), ("x", "is not one")])
def test_reading_what_is_not_there_is_a_fault(stdin, cause):
    with pytest.raises(glasscc.RunError, match=cause):
        printed("int main() { return read(); }", "cmm", stdin)


def test_a_huge_array_passes_the_check_but_is_not_translated():
    source = "int main() { int a[1000][1000][1000]; return 0; }"
    assert graded(source) == []
    with pytest.raises(glasscc.CompileError, match="256 MB"):
        glasscc.compile(source, dialect="cmm")


def test_c_does_not_see_the_courses_functions():
    assert "`write` is not declared" in str(glasscc.check("int main() { write(1); }")[0])


def test_a_negative_subscript_ends_the_program_before_the_right_side_runs():
    source = """int loud(void) { output(1); return 1; }
    void main(void) { int a[2]; a[0 - 0.5] = loud(); a[0 - 1] = loud(); }"""
    assert printed(source, "cminus") == ["1", "negative index exception"]


def test_brackets_make_a_char_an_int_and_cases_do_not_fall_through():
    source = """void main() { char c; float x; scanf(c, x);
        switch (c) { case 'a': printf(c); case 'b': printf("no"); }
        switch (x) { case 1: printf("no"); case 1.5: printf("%d\\n", (c)); default: printf(x); }
    }"""
    assert printed(source, "c0", " a 1.5") == ["a", "%d\\n97"]


@pytest.mark.parametrize(
    ("dialect", "source", "says"),
    [
        ("minidecaf", "int f() { return 0; }", "must define `main`"),
        ("minidecaf", "int g = 1 + 1; int main() {}", "integer literal"),
        ("minidecaf", "int main() { int a[2]; return a + 1; }", "has no pointers"),
        ("minidecaf", "int main() { int a[2]; a; }", "only be subscripted or passed"),
        ("minidecaf", "int main() { int a[1] = {1, 2}; }", "room for 1 value"),
        ("minidecaf", "int f(int a[][2]); int main() { int m[2][3]; f(m); }", "argument 1"),
        ("minidecaf", "int f(); int main() { f(); }", "never defined"),
        ("minidecaf", "int main() { break; }", "not inside a loop"),
        ("cminus", "void x; void main(void) {}", "cannot be `void`"),
        ("cminus", "int a[0]; void main(void) {}", "must be positive"),
        ("cminus", "void main(void) { int x; x = output(1); }", "has no value"),
        ("c0", "const int n = 1; void main() { scanf(N); }", "is a constant"),
        ("c0", "int f() { } void main() { }", "has no `return`"),
        ("c0", "int m[2][2] = {{1, 2}, {3}}; void main() { }", "needs 2 items"),
    ],
)
def test_what_a_course_forbids_is_refused_with_its_reason(dialect, source, says):
    with pytest.raises(glasscc.CompileError, match=says):
        glasscc.compile(source, dialect=dialect)


def test_a_string_is_printed_before_its_value_is_worked_out():
    source = 'int f() { printf("in"); return (1); } void main() { printf("s", f()); }'
    assert printed(source, "c0") == ["sin", "1"]


def test_a_list_of_the_wrong_shape_is_one_mistake():
    assert len(glasscc.check("int a[2][2] = {1, 2, 3, 4}; void main() { }", dialect="c0")) == 1
