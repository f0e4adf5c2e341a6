import pytest

import glasscc
from glasscc import limits
from glasscc.runtime.call_tree import call_tree
from glasscc.runtime.launch import Rerun
from glasscc_widgets.runtime.calls import calls

FIB = "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"


def rerun(text, **settings):
    program = glasscc.compile(text)
    return Rerun(program.translation.source, program.launch(), **settings)


def drawn(text, **settings):
    return calls(rerun(text, **settings)).text.splitlines()


def test_calls_hang_from_their_callers_in_the_order_made():
    assert drawn(FIB + "int main(void) { return fib(3); }") == [
        "main() → 2",
        "  fib(3) → 2",
        "    fib(2) → 1",
        "      fib(1) → 1",
        "      fib(0) → 0",
        "    fib(1) → 1",
        "6 calls, with at most 4 in progress at once.",
    ]


@pytest.mark.parametrize(
    ("function", "call", "shown"),
    [
        ("void f(int n) { while (n) n--; }", "f(3)", "f(3)"),
        ("unsigned f(unsigned n) { return n; }", "f(-1)", "f(4294967295) → 4294967295"),
        ("char f(char c) { return c + 1; }", "f('a')", "f(97 'a') → 98 'b'"),
        ("float f(double x, float y) { return y; }", "f(1.5, 0.1)", "f(1.5, 0.1) → 0.1"),
        ("double f(int n) { return n / 2.0; }", "f(-5)", "f(-5) → -2.5"),
        ("void f(int a, int b, int c, int d, int e) {}", "f(1, 2, 3, 4, 5)", "f(1, 2, 3, 4, 5)"),
        ("char *f(char *s) { return s + 1; }", 'f("abc")', 'f("abc") → "bc"'),
        ("int *f(int *a, int *b) { return a + 2; }", "f(a, 0)", "f(a, NULL) → a + 2"),
        ("void f(char *s) {}", "char blank[4]; f(blank)", "f(blank)"),
        ("void f(struct P *p) {}", "f(&p)", "f(&p)"),
        ("struct P f(struct P p) { p.x++; return p; }", "f(p)", "f({.x = 1}) → {.x = 2}"),
    ],
)
def test_arguments_are_shown_as_passed_and_results_by_type(function, call, shown):
    main = f"int main(void) {{ int a[3]; struct P p = {{1}}; {call}; return 0; }}"
    assert drawn(f"struct P {{ int x; }};\n{function}\n{main}")[1] == f"  {shown}"


def test_a_main_that_takes_arguments_is_one_call():
    lines = drawn("int main(int argc, char **argv) { return argc; }")
    assert lines[0].startswith("main(1, ") and lines[0].endswith("→ 1")
    assert lines[1].startswith("1 call,")


@pytest.mark.parametrize(
    ("body", "settings", "why"),
    [
        ("return 1 / n;", {}, "The run was stopped in `f`."),
        ("for (;;);", {"limit": 500}, "The run was stopped in `f`."),
        ("exit(0);", {}, "`exit` ended the run in `f`."),
        ("int a[1]; a[n + 3] = 1; return 0;", {"checked": False}, "The run was stopped in `f`."),
    ],
)
def test_a_call_that_never_returned_is_marked(body, settings, why):
    text = f"#include <stdlib.h>\nint f(int n) {{ {body} }}\nint main(void) {{ return f(0); }}"
    lines = drawn(text, **settings)
    assert lines[:2] == ["main(): never returned", "  f(0): never returned"]
    assert lines[-1] == why


def looping(times):
    main = f"int main(void) {{ for (int i = 1; i <= {times}; i++) f(i); }}"
    return "int f(int n) { return 1 / (5000 - n); }" + main


def test_a_tree_is_folded_only_past_the_limit():
    assert len(drawn(looping(limits.GRAPH_NODES - 1))) == limits.GRAPH_NODES + 1
    assert "is folded" in drawn(looping(limits.GRAPH_NODES))[-1]


def test_folding_keeps_the_call_that_faulted():
    assert drawn(looping(6000))[4:7] == [
        "  f(4) → 0",
        "  4,995 more calls",
        "  f(5000): never returned",
    ]


@pytest.mark.parametrize(
    ("text", "total", "depth"),
    [
        (FIB + "int main(void) { return fib(15); }", 1 + 1973, 16),
        (FIB + "int main(void) { for (int i = 0; i < 30; i++) fib(6); }", 1 + 30 * 25, 7),
        ("int f(int n) { return n ? f(n - 1) : 1 / n; } int main() { f(999); }", 1001, 1001),
    ],
)
def test_a_folded_tree_accounts_for_every_call(text, total, depth):
    run = call_tree(rerun(text))
    kept = [call for call, _ in run.root.walk()]
    assert len(kept) <= 40
    assert len(kept) + sum(call.folded for call in kept) == run.root.size == total
    assert run.depth == depth


def test_a_string_argument_stays_text():
    picture = calls(rerun('void f(char *s) {} int main(void) { f("<script>"); }'))
    assert "<script>" in picture.text and "<script>" not in picture.html
