import pytest

import glasscc
from glasscc.ir import code as ir
from glasscc.optimize.editor import Changed, Editor, Facts
from glasscc.optimize.schedule import Options, PassBegan, optimise


def function_f(source, passes=None):
    module = glasscc.compile(source, optimize=1, passes=passes).translation.module
    return next(function for function in module.functions if function.name == "f")


def kinds(code, kind, op=None):
    return [i for i in code if isinstance(i, kind) and op in (None, getattr(i, "op", None))]


def in_loop(source):
    return Facts(function_f(source)).loops.all[-1].instructions


def same_at_both_levels(source, dialect="c"):
    plain, fast = (glasscc.compile(source, dialect, level).run(checked=False) for level in (0, 1))
    assert (fast.stdout, fast.exit_code) == (plain.stdout, plain.exit_code)
    return fast


def test_constants_flow_through_a_branch_that_they_decide():
    [only] = function_f("int f() { int x = 2, y = x * 3; if (y > 5) y++; return y; }").body
    assert only.value == ir.Const(7)


def test_the_two_zeros_are_different_constants():
    source = 'void f(int c) { double z = c ? 0.0 : -0.0; printf("%g ", 1 / z); }'
    assert same_at_both_levels(source + "int main() { f(0); f(1); }").stdout == "-inf inf "


def test_an_expression_computed_on_both_paths_is_not_computed_after_them():
    source = "int f(int a, int b, int c) { int x, y = 0; if (c) x = a * b; else y = x = a * b; "
    assert len(kinds(function_f(source + "return x + y + a * b; }").body, ir.Binary, "*")) == 2


@pytest.mark.parametrize(
    ("between", "loads"), [("", 1), ("b[1] = 0;", 1), ("*p = 0;", 2), ("h();", 2)]
)
def test_a_global_is_loaded_again_only_after_what_may_change_it(between, loads):
    source = f"int g, b[2]; void h(); int f(int *p) {{ int x = g; {between} return x + g; }}"
    assert len(kinds(function_f(source).body, ir.Load)) == loads


def test_an_invariant_leaves_its_loop_but_a_guarded_division_stays():
    body = in_loop(
        "int f(int a, int b, int n) { int s = 0; "
        "while (n--) { s += a * b; if (b) s += a / b; } return s; }"
    )
    assert (len(kinds(body, ir.Binary, "*")), len(kinds(body, ir.Binary, "/"))) == (0, 1)


def test_a_load_is_not_moved_above_a_loop_that_never_runs():
    source = "int f(int *p, int n) { int s = 0; while (n--) s += *p; return s; }"
    assert not kinds(in_loop(source), ir.Load)
    same_at_both_levels(source + "int main() { return f(0, 0); }")


@pytest.mark.parametrize("unused", ["1 / n", "*(int *) n"])
def test_a_fault_survives_although_its_result_is_dead(unused):
    program = glasscc.compile(f"int main() {{ int n = 0;\nint x = {unused}; }}", optimize=1)
    with pytest.raises(glasscc.RunError) as fault:
        program.run()
    assert fault.value.line == 2


def test_a_pointer_replaces_the_counter_that_walks_an_array():
    source = "int f(int *v, int n) { int s = 0; for (int i = 0; i < n; i++) s += v[i]; return s; }"
    assert [type(i) for i in in_loop(source)] == [
        ir.Label,
        ir.Load,
        ir.Binary,
        ir.Offset,
        ir.Branch,
    ]


def test_a_loop_with_a_second_exit_keeps_a_bound_that_would_wrap_if_scaled():
    source = """int v[4] = {1, 2, 3, 0}, n = 0x40000001;
    int main() { int s = 0;
    for (int i = 0; i < n; i++) { if (!v[i]) break; s += v[i]; } return s; }"""
    assert same_at_both_levels(source).exit_code == 6


def test_a_counter_that_wraps_round_is_still_tested_as_written():
    source = """int main() { int s = 0;
    for (int i = 2147483645; i <= 2147483647; i = i + 1) { s = s + 1; if (s > 9) break; }
    return s; }"""
    assert same_at_both_levels(source, "minidecaf").exit_code == 10


def test_a_small_function_is_inlined_and_a_recursive_one_is_not():
    source = "int sq(int x) { return x * x; } int r(int n) { return n ? r(n - 1) : 0; }"
    body = function_f(source + "int f(int n) { return sq(n) + r(n); }").body
    assert [call.function for call in kinds(body, ir.Call)] == ["r"]


def test_a_leaf_has_no_frame():
    assert "$sp" not in glasscc.compile("int f(int a) { return a + 1; }", optimize=1).emit("mips")


def test_arguments_that_trade_registers_both_arrive():
    source = """double g(int a, int b, double x, double y, int n) {
        return n ? g(b, a, y, x, n - 1) : a - b + x / y; }
    int main() { printf("%g", g(7, 2, 1, 4, 3)); }"""
    assert same_at_both_levels(source).stdout == "-1"


def test_replaying_the_changes_gives_the_optimised_code():
    source = "int a[9]; int f(int n) { for (int i = 0; i < n; i++) a[i] = n * 2; return a[1]; }"
    events = []
    [final] = optimise(
        glasscc.compile(source).translation.module, Options(), events.append
    ).functions
    editor = Editor(Facts(events[0].function))
    for event in events:
        if isinstance(event, Changed):
            editor.apply(event.edits)
        elif isinstance(event, PassBegan):
            assert editor.finished().body == event.function.body
    assert editor.finished().body == final.body


def test_an_unknown_pass_is_refused_by_name():
    with pytest.raises(ValueError, match="no pass 'unroll'"):
        glasscc.compile("int f();", passes=["unroll"])


def test_a_pointer_that_is_an_input_may_point_anywhere_whatever_it_is_given_later():
    fragment = glasscc.read_ir("q = &x\nx = 1\n*p = 2\ny = x\np = &z", live_out=["y"])
    assert kinds(fragment.optimised(Options()).module.functions[0].body, ir.Load)


def test_an_inlined_call_starts_with_its_own_locals():
    text = "function f():\ns = s + 1\nreturn s\nfunction main():\n"
    text += "i = 0\nL: t = f()\nwrite t\ni = i + 1\nif i < 2 goto L"
    assert glasscc.read_ir(text).optimised(Options()).run().stdout == "1\n1\n"


def test_an_available_expression_needs_no_blanks_round_its_equals_sign():
    assert "a+b" in str(glasscc.analyse("x=a+b\nw:=x*2", "available").OUT).replace(" ", "")
    assert "=" not in str(glasscc.analyse("x=a+b\nw:=x*2", "available").OUT)
