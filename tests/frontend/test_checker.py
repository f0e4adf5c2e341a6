"""What the checker refuses, what it warns of, and in which words."""

import pytest

import glasscc


def in_main(body, before=""):
    return f"{before}\nint main(void) {{\n{body}\n}}"


POINT = "struct point { int x, y; };"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (in_main("int count = 0; return cuont + cuont;"), "did you mean `count`?"),
        (in_main("return f();") + "int f(void) { return 1; }", "used before it is declared"),
        (in_main('fprintf(stderr, "x");'), "files are not in this subset"),
        (in_main("int (*f)(void);"), "function pointers are not in this subset"),
        (in_main("int n = 2; int a[2][n];"), "only as the first length of a local array"),
        (in_main("int n = 2; int a[n] = {1};"), "cannot have an initialiser"),
        (in_main("int n = 2; switch (n) { int a[n]; case 1: ; }"), "skip the making of `a`"),
        ("int f(int n, ...) { return n; }", "variadic definitions"),
        (in_main("int n = 1; return n + 3000000000 > 0;"), "`long long` is not in this subset"),
        (in_main('printf("%lld", 1);'), "`long long` is not in this subset"),
        (in_main("struct point p; p.z = 1;", POINT), "has no field `z`"),
        (in_main("struct point *p = 0; p.x = 1;", POINT), "write `p->x`"),
        (in_main("struct point p, q; return p == q;", POINT), "a field at a time"),
        (in_main('char s[4]; s = "abc";'), "use `strcpy`"),
        (in_main('char c = "a";'), "single quotes: `'a'`"),
        (in_main("const int n = 1; n++;"), "`n` is `const`"),
        (in_main("int n; int *p = n;"), "write `&n`"),
        (in_main("double d; int *p = &d;"), "`p` is an `int *`, but `&d` is a `double *`"),
        (in_main("int a[2] = {1, 2, 3};"), "too many values for `a`"),
        (in_main("return 1.5 % 2;"), "`fmod(x, y)`"),
        (in_main("int x; int x;"), "`x` is declared twice"),
        (in_main("break;"), "not inside a loop"),
        (in_main("switch (1) { case 1: case 2 - 1: ; }"), "already has a case"),
        (in_main("return sqrt(1, 2);"), "`double sqrt(double)`"),
        (in_main("return f();", "int f(void);"), "never defined"),
        (in_main("return f(1.5);", "int f();") + "int f(int n) { return n; }", "does not match"),
        ("const int n = 2; int a[n];", "use `#define` or an `enum`"),
        ("int a; int b = a;", "`a` is not a constant"),
        ("int f(int); double f(int n) { return n; }", "disagrees with an earlier declaration"),
        ("void f(void) { return 1; }", "cannot return a value"),
        ("struct s { struct s inner; };", "make the field a pointer"),
        (in_main("int x; { extern int x; }", "static int x;"), "`static` in one declaration"),
        (in_main("for (struct s { int a; } v;;) ;"), "cannot define a struct"),
        (in_main("register int a[2]; int *p = a;"), "has no address"),
        (in_main("const int n = 2; static int a[n];"), "must be a constant"),
        (in_main("return 2**3;"), "`pow(x, y)`"),
        ("int a[2000000000];", "limit of 256 MB"),
    ],
)
def test_one_mistake_gives_one_error(source, words):
    [error] = [d for d in glasscc.check(source) if d.severity == "error"]
    assert words in str(error)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (in_main("int x = 0; if (x = 1) return 1;"), "write `x == 1`"),
        (in_main('printf("%d", 2.5);'), "a `double` takes `%f`"),
        (in_main('printf("%d %d", 1);'), "needs 2 arguments"),
        (in_main('int n = 0; scanf("%d", n);'), "write `&n`"),
        (in_main('double d; scanf("%f", &d);'), "takes `%lf`"),
        (in_main('char *s = "a"; return s == "a";'), "strcmp"),
        (in_main("int x = 5; return 0 < x < 3;"), "`0 < x && x < 3`"),
        (in_main("int a[3], *end = &a[3]; a[3] = 1;"), "run from 0 to 2"),
        ("int *f(void) { int n; return &n; }", "the address of `n`"),
        (in_main("if (1); return 1;"), "remove the `;`"),
        ("int f(int n) { if (n) return 1; }", "can reach its end without a `return`"),
    ],
)
def test_a_likely_slip_that_is_still_c_gives_one_warning(source, words):
    [warning] = glasscc.check(source)
    assert warning.severity == "warning" and words in str(warning)


@pytest.mark.parametrize(
    "source",
    [
        "int f(int n) { while (1) if (n--) return 1; }",
        "int f(int n) { switch (n) { case 1: return 1; default: return 2; } }",
        "int f(int n) { if (n) return 1; exit(1); }",
        "int f(int n, int a[n]) { if ((n = a[0])) return 1; else return 0; }",
        in_main(
            'char s[9]; printf("%*d%% %5.1f %zu", 1, 2, 3.f, sizeof s); scanf("%*d %[^]x]", s);'
        ),
    ],
)
def test_sound_code_draws_no_comment(source):
    assert glasscc.check(source) == []


def test_independent_mistakes_are_all_reported_with_both_ends():
    source = """int largest(int values[], int count) { return values[count]; }
int main(void) {
    int marks[3];
    int best = largest(marks[0], 3);
    return bets
}"""
    wrong_argument, misspelt, semicolon = glasscc.check(source)
    assert (wrong_argument.line, wrong_argument.column) == (4, 24)
    assert wrong_argument.notes[0].span.text == "int values[]"
    assert misspelt.help == "did you mean `best`?"
    assert semicolon.line == 5


@pytest.mark.parametrize("link", ["typedef t{0} *t{1};", "typedef struct {{ t{0} f; }} t{1};"])
def test_types_cannot_pile_up_past_the_nesting_limit(link):
    source = "typedef int t0;" + "".join(link.format(n, n + 1) for n in range(1_100))
    [error] = glasscc.check(source)
    assert "limit of 1,000 levels" in error.message
