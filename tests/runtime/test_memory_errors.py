"""Each memory error is caught on the line marked `//!`, in these words. No sound program trips."""

import pytest

import glasscc


def program(body, before=""):
    return f"{before}\nint main(void) {{\n{body}\nreturn 0; }}"


FILL = "void fill(int *p, int n) {\nfor (int i = 0; i <= n; i++) p[i] = 0; //!\n}"
BOX = "struct box { int a[2]; int b; };"
MISTAKES = {
    "local": (program("int a[3], i = 3;\na[i] = 1; //!"), "subscript 3 is outside `a`"),
    "global": (program("int i = -1;\ni = g[i]; //!", "int g[4];"), "subscript -1 is outside `g`"),
    "row": (program("int m[2][3], j = 3;\nm[0][j] = 1; //!"), "outside `m[0]`, which has 3"),
    "field": (program("struct box s; int i = 2;\ns.a[i] = 1; //!", BOX), "outside `s.a`"),
    "parameter": (program("int a[3], b[3]; fill(a, 3);", FILL), "past the end of `a`: element 3"),
    "heap": (program("int *p = malloc(8);\np[2] = 1; //!"), "past the end of a heap block"),
    "before": (program("char *p = malloc(8);\nreturn p[-1]; //!"), "before the start"),
    "null": (program("struct box *p = NULL;\np->b = 1; //!", BOX), "null pointer: `p->b = 1`"),
    "wild": (program("int *p;\n*p = 1; //!"), "through `p`, which was never assigned"),
    "far from null": (program("int *p = 0;\np[100000] = 1; //!"), "null pointer"),
    "a number": (program("int *p = (int *)1234;\n*p = 1; //!"), "wild pointer: `*p = 1` writes at"),
    "an ended array": (
        program("int *p, n = 2; { int a[n]; p = a; } int b[n];\n*p = 1; //!"), "dangling pointer"
    ),
    "in a macro": (
        program("int **p = malloc(4);\nSAY(**p); //!", '#define SAY(x) printf("%d", x)'),
        "through a pointer, which was never assigned",
    ),
    "wild field": (
        program("struct n { struct n *next; } *p = malloc(4);\np->next->next = 0; //!"),
        "through `p->next`, which was never assigned",
    ),
    "freed": (
        program("int *p = malloc(4); free(p); int *q = malloc(4);\n*p = 1; //!"),
        "use after `free`",
    ),
    "moved": (
        program("int *p = malloc(4); realloc(p, 4000);\n*p = 1; //!"),
        "use after `free`",
    ),
    "through a struct copy": (
        program("struct h { int *p; } a, b; a.p = malloc(4); b = a; free(a.p);\n*b.p = 1; //!"),
        "use after `free`",
    ),
    "double free": (program("int *p = malloc(4); free(p);\nfree(p); //!"), "double `free`"),
    "free of a local": (program("int n;\nfree(&n); //!"), "`n`, which is not on the heap"),
    "free of a middle": (program("int *p = malloc(8);\nfree(p + 1); //!"), "4 bytes from the"),
    "returned": (
        program("int *p = f();\nreturn *p; //!", "int *f(void) { int n = 1, *p = &n; return p; }"),
        "reads `n`, which ended",
    ),
    "literal": (program('char *s = "abc";\ns[0] = 0; //!'), "writes to a string literal"),
    "static literal": (program("s[0] = 0; //!", 'char *s = "abc";'), "writes to a string literal"),
    "strcpy": (program('char s[3];\nstrcpy(s, "abc"); //!'), "`strcpy` writes past the end of `s`"),
    "printf": (
        program('char s[2] = {65, 66};\nprintf("%s", s); //!'),
        "`printf` reads past the end of `s`",
    ),
    "recursion": (
        program("f(0);", "int f(int n) { int pad[999]; return f(n + 1); } //!"),
        "`f` called itself",
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", MISTAKES)
def test_a_memory_error_is_a_sentence_on_its_line(kind):
    source, words = MISTAKES[kind]
    with pytest.raises(glasscc.RunError) as caught:
        glasscc.compile(source).run()
    assert words in caught.value.diagnostics[0].message
    assert "//!" in source.split("\n")[caught.value.line - 1]


def test_a_fault_shows_the_declaration_and_the_calls_that_led_to_it():
    with pytest.raises(glasscc.RunError) as caught:
        glasscc.compile(MISTAKES["parameter"][0]).run()
    notes = [(note.span.text, note.label) for note in caught.value.diagnostics[0].notes]
    assert notes == [("a", "declared here"), ("fill(a, 3)", "in this call of `fill`")]


@pytest.mark.parametrize(
    "body",
    [
        "int a[3] = {1, 2, 3}, n = 3, *end = &a[n]; n = end[-1] + (&a[n])[-1];",
        "int m[2][3] = {0}, *p = m[0]; p[5] = 1; (m[0] + 1)[3] = 2;",
        "struct box s = {0}; int *p = s.a; p[2] = 1;",
        "struct box s, t; s.b = 1; t = s; t.b++;",
        "int a[2], *p = a + 9; p -= 8; *p = 1; a[0] = a[1];",
        "int n; *(int *)(long)&n = 1; n++;",
        'int n; sscanf("4", "%d", &n); n++; char s[4]; memset(s, 0, 4); n = s[3];',
        "int **t = malloc(4); t[0] = malloc(4); t = realloc(t, 4000); *t[0] = 1; free(t[0]);",
        "int *p = malloc(4); free(p); p = malloc(4); free((void *)(long)p); free(NULL);",
        "int *a = malloc(4), *b = a; free(a); a = malloc(4);"
        "for (int i = 0; i < 4; i++) ((char *)&b)[i] = ((char *)&a)[i]; *b = 1;",
        "struct { char c; int n; } s, t; s.c = s.n = 1;"
        "for (int i = 0; i < 8; i++) ((char *)&t)[i] = ((char *)&s)[i];",
        "int x = 1, y = 2, *p = x ? &x : &y, *q = !x ? &x : &y; *p = *q;",
    ],
)
def test_a_sound_program_trips_no_check(body):
    assert glasscc.compile(program(body, BOX)).run().warnings == ()


@pytest.mark.parametrize(
    ("body", "name"),
    [("int n;\nn++;", "`n`"), ("int a[2]; a[0] = 1;\na[0] = a[1];", "`a[1]`")],
)
def test_reading_a_local_that_was_never_assigned_is_a_warning(body, name):
    [warning] = glasscc.compile(program(body)).run().warnings
    assert (warning.message, warning.line) == (f"{name} is read before it is assigned", 4)


def test_unchecked_an_overflow_lands_on_its_neighbour():
    source = program("int next = 1, a[2], i = 2; a[i] = 7; return next;")
    assert glasscc.compile(source).run(checked=False).exit_code == 7
