"""Each mistake is reported once. These run the checker too, as a bad repair would mislead it."""

import random

import pytest

from glasscc import libc
from glasscc.diagnostics import CompileError, Report
from glasscc.frontend import checker
from glasscc.frontend.lexer import tokenize
from glasscc.source import Source
from support.parsing import parsed


def errors(text):
    unit, diagnostics = parsed(text)
    checker.check(unit, report := Report(), libc.scope())
    found = [d for d in diagnostics + report.diagnostics if d.severity == "error"]
    return sorted(found, key=lambda d: d.span.start)


def in_main(body):
    lines = ["int x = 1;", *body.split("\n"), "return x;"]
    return "int main(void) {\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


IN_A_FUNCTION = [
    ("x++\nx--;", "missing `;` after `++`"),
    ("x = 2\n++x;", "missing `;` after `2`"),
    ("int cont\ncont = 1;", "missing `;` after `cont`"),
    ("x = 2:", "this `:` should be `;`"),
    ("do { x++; } while (x < 3)", "missing `;` after `)`"),
    ("do { x++; }\nx++;", "expected `while`"),
    ("retrun 0;", "did you mean `return`?"),
    ("whlie (x) { x--; }", "did you mean `while`?"),
    ("Int y = 1; y++;", "did you mean `int`?"),
    ("if (x) x++; elif (x) { x--; }", "did you mean `else if`?"),
    ("if (x and x) x++;", "did you mean `&&`?"),
    ('string s = "a"; string t; puts(s);', "array of `char`"),
    ("point p; p.x = 1;", "`point` is not a type"),
    ("struct node { node *next; } n; n.next = &n;", "write `struct node`"),
    ("struct node { int v; }; node *p; p->v = 1;", "write `struct node`"),
    ("if (x); { x++; } else { x--; }", "this `;` ends the `if`"),
    ("if (x) x++; x++; else x--;", "between `{` and `}`"),
    ("if (x) x++; else (x > 1) { x--; }", "`else` takes no condition"),
    ("if x > 1 { x++; } else { x--; }", "whole condition"),
    ("if (x > 1) && (x < 3) x++;", "whole condition"),
    ("if (x > 1 { x++; }", "missing `)`"),
    ("int a[2]; a[0 = 1;", "missing `]` after `0`"),
    ("x = x + 1);", "nothing to close"),
    ("x = 2 x;", "an operator is missing"),
    ("x = x + ;", "a value is missing"),
    ('printf("%d" x);', "missing `,`"),
    ("char c = 'abc';", 'double quotes: `"abc"`'),
    ("for (int i = 0, i < 3, i++) x += i;", "separated by `;`"),
    ("for (x = 0; x < 3) x++;", "three parts"),
    ("if (x =< 3) x++;", "write `<=`"),
    ("switch (x) { case 1; x++; }", "this `;` should be `:`"),
    ("switch (x) { defualt: x++; }", "did you mean `default`?"),
    ('cout << "a" << endl; cout << x;', "print with `printf`"),
    ("int[] a = {1}; x = a[0];", "goes after its name"),
    ("int double = 3;", "is a keyword"),
    ("int a[2] = {1, 2; x = a[0];", "never closed"),
    ("int a[2] = 1, 2}; x = a[0];", "missing `{`"),
    ("printf(“hi\\n”);", "straight"),
    ("x++；", "write `;`"),
    ("if (x ＜= 3) x++;", "write `<=`"),
    ("x = x − 1;", "write `-`"),
    ("x = 1 @ 2;", "`@` has no meaning"),
    ('printf("hi);', 'no closing `"`'),
    ('printf("hi\nthere");', 'no closing `"`'),
    ("if (x == 'a) {\n    x++;\n}", "no closing `'`"),
    ("/* never mind", "comment is never closed"),
    ("#define N 10;\nint a[N]; a[0] = 1;", "remove the `;` from `#define N`"),
]
IN_A_FILE = [
    ("main() { return 0; }", "no return type"),
    ("int main { return 0; }", "no parameter list"),
    ("int main();\n{ return 0; }", "cuts `main` off"),
    ("int f(int a, b) { return a + b; }", "`b` has no type"),
    ("struct s { int a; }\nint f(void) { return 0; }", "missing `;` after `}`"),
    ("struct s { int a = 1; };", "cannot have an initial value"),
    ("void f(string s) { puts(s); } void g(void) { f(0); }", "`string` is not a type"),
    ("include <stdio.h>\nint a;", "missing `#`"),
    ("using namespace std;", "C++"),
    ("n = 3; puts(0); int f(void) { return n; }", "inside a function"),
    ("int f(a, b) int a; int b; { return a; } int g(void) { return f(1, 2); }", "K&R"),
]
REFUSED = [
    ("long long a = 1LL; unsigned long long b;", "`long long`"),
    ("long double d = 1.0L;", "`long double`"),
    ("union u { int a; } v; union u w; v.a = 1;", "unions"),
    ("struct s { int a : 3; int : 2; } v; v.a = 1;", "bit-fields"),
    ("again: x++; goto again;", "`goto`"),
    ("int a[2] = {[1] = 2}; struct { int b; } s = {.b = 1};", "designated initialisers"),
    ("int *p = (int[]){1, 2};", "compound literals"),
    ("x = L'a';", "wide characters"),
    ("x = _Generic(x, int: 1);", "`_Generic`"),
    ('_Static_assert(1, "a");', "`_Static_assert`"),
    ("x = ({ 1; });", "statement expressions"),
    ("int y __attribute__((unused)); y = 1;", "`__attribute__`"),
    ('asm volatile ("nop");', "`asm`"),
    ('puts("??!");', "trigraphs"),
    ("int f(void) { return 1; } x = f();", "nested functions"),
    ("FILE *f; f = 0;", "files"),
]


@pytest.mark.parametrize(
    ("text", "said"), [*((in_main(b), s) for b, s in IN_A_FUNCTION), *IN_A_FILE]
)
def test_a_beginners_mistake_is_named_once(text, said):
    [error] = errors(text)
    assert said in str(error)


@pytest.mark.parametrize(("body", "feature"), REFUSED)
def test_a_feature_outside_the_subset_is_named_once(body, feature):
    [error] = errors(in_main(body))
    assert feature in error.message and "not in this subset" in error.message


def test_a_missing_semicolon_is_marked_at_the_end_of_its_own_line():
    [error] = errors("int a = 1 // one\n\nint b;")
    assert (error.line, error.column) == (1, 10)


def test_independent_mistakes_are_all_found_in_one_run():
    found = errors(in_main("int y = 2\nretrun y;\nx = = = 3;\nx = missing;\nputs(“a”);"))
    assert [error.line for error in found] == [3, 4, 5, 6, 7]


def test_indentation_shows_which_brace_is_unclosed():
    [error] = errors(in_main("while (x) {\n    x--;") + "int f(void) {\n    return 0;\n}\n")
    assert (error.line, error.notes[0].span.line) == (3, 4)


def test_indentation_shows_where_a_brace_should_have_opened():
    [error] = errors(in_main("while (x)\n    x--;\n    x--;\n}"))
    assert (error.line, error.notes[0].span.line) == (3, 6)


def test_a_function_after_an_unclosed_one_is_not_called_nested():
    [error] = errors("int f(void) {\nreturn 1;\nint main(void) {\nreturn f();\n}")
    assert (error.message, error.line) == ("this `{` is never closed", 1)


def test_reading_stops_at_a_limit_on_errors():
    with pytest.raises(CompileError, match="limit of 200 syntax errors"):
        parsed("int a\n" * 300)


def test_damaged_programs_always_get_an_answer():
    rng = random.Random(2)
    programs = [in_main(body) for body, _ in IN_A_FUNCTION + REFUSED] + [t for t, _ in IN_A_FILE]
    pool = [token.text for text in programs for token in tokenize(Source(text))] + ["\n"] * 100
    for _ in range(600):
        words = [token.text for token in tokenize(Source(rng.choice(programs)))]
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(words) + 1)
            words[at : at + rng.randint(0, 2)] = rng.choices(pool, k=rng.randint(0, 2))
        text = " ".join(words)
        _, diagnostics = parsed(text, as_cell=rng.random() < 0.5)
        assert all(0 <= d.span.start <= d.span.end <= len(text) and str(d) for d in diagnostics)
