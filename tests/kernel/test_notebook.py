"""The rules for C cells, without Jupyter."""

import pytest

from glasscc import CompileError, RunError
from glasscc.machine.console import Console
from glasscc.source import Source
from glasscc_kernel.notebook import Notebook


class Student:
    def __init__(self):
        self.notebook, self.count = Notebook(), 0

    def run(self, *cells, stdin=""):
        """Run the cells in turn; give the last one's value, or else what it printed."""
        for text in cells:
            self.count += 1
            cell = self.notebook.compile(Source.read(text, f"cell {self.count}"))
            console = Console(stdin)
            self.outcome = self.notebook.run(cell, console)
        return self.outcome.value or console.output

    def refusal(self, *cells):
        self.run(*cells[:-1]) if cells[:-1] else None
        with pytest.raises(CompileError) as caught:
            self.run(cells[-1])
        return str(caught.value)


@pytest.fixture
def student():
    return Student()


NODE = "struct node { int value; struct node *next; };"
PUSH = """
struct node *head;
void push(int value) {
    struct node *fresh = malloc(sizeof *fresh);
    fresh->value = value; fresh->next = head; head = fresh;
}"""


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        (["int x = 5;", "x++;", "x"], "6"),
        ([NODE, PUSH, "push(1); push(2);", "int pad[99];", "push(3); head->next->value"], "2"),
        ([NODE, PUSH, "push(7);", NODE, "head->value"], "7"),
        (["int f(void) { return 1; }", "int g(void) { return f(); }",
          "int f(void) { return 2; }", "g()"], "2"),
        (["#define N 3\nint f(void) { return N; }", "#define N 4", "f()"], "4"),
        (["#define N 3\nint f(void) { return N; }\n#undef N", "#define M 1", "f()"], "3"),
        (["#define N 3", "int N = 8;", "N++; N"], "9"),
        (["int N = 8;", "#define N 3", "N"], "3"),
        (["#define max(a, b) 0", "int max(int a, int b) { return b; }", "max(1, 2)"], "2"),
        (["int x = 1;", "double x = 2.5;", "x"], "2.5"),
        (["int x = 1;", "int x(void) { return 4; }", "x()"], "4"),
        (["typedef int T;", "int T = 3;", "T * 2"], "6"),
        (["int x = 1; int *p = &x;", "int x = 9;", "*p"], "9"),
        (["int x = 1;", "int x;", "x"], "0"),
        (["int a = 1; a += 2; int b = a * 2; b"], "6"),
        (["int next(void) { static int n; return ++n; }", "next();", "next()"], "2"),
        (["int odd(int); int even(int n) { return !n || odd(n - 1); }",
          "int odd(int n) { return n && even(n - 1); }", "int odd(int);", "even(10)"], "1"),
        (["int strlen(char *s) { return 99; }", 'char b[9] = "a"; strcat(b, "b"); b'], '"ab"'),
        (['char *s = "kept";', 'puts("other");', "s"], '"kept"'),
        (["enum color { RED, GREEN }; enum color c = GREEN;", "c + RED"], "1"),
        (["typedef enum { NO, YES } answer;", "answer a = YES;", "a"], "1"),
        (["typedef struct { int x, y; } P; P p = {1, 2};", "P q = p; q.y++; q"],
         "{.x = 1, .y = 3}"),
        (["struct a; struct b { struct a *p; }; struct a { struct b b; int n; };",
          "struct b one; sizeof *one.p"], "8"),
        (["struct in { int a; };", "struct out { struct in i; };", "struct in { int a, b; };",
          "sizeof(struct out)"], "8"),
        (["struct a { int n; }; struct b { struct a a; };",
          "struct a { struct b *up; int n; }; sizeof(struct b)"], "8"),
        (["const int n = 3; int a[n];", "const int n = 9;", "sizeof a"], "12"),
        (["int a[] = {1, 2, 3};", "extern int a[]; a"], "{1, 2, 3}"),
        (["int m[2][2] = {1, 2, 3};", "m"], "{{1, 2}, {3, 0}}"),
        (["srand(1); rand();", "rand()"], "846930886"),
        (["for (int i = 0; i < 2; i++) putchar('a' + i);"], "ab"),
        (["0.1f"], "0.1"),
        (["char c = 'A'; c"], "65 'A'"),
        (["bool b = 2; b"], "true"),
        (["int *p = NULL; p"], "NULL"),
        (["exit(0); 5"], ""),
    ],
)  # fmt: skip
def test_cells_build_on_one_another(student, cells, shown):
    assert student.run(*cells) == shown


def test_a_cell_that_faults_changes_nothing(student):
    student.run("int x = 1; int f(void) { return 1; }")
    with pytest.raises(RunError):
        student.run("int f(void) { return 2; } int y; x = 7; x / y")
    assert student.run("x + f()") == "2"
    assert "`y` is not declared" in student.refusal("y")


def test_a_program_that_links_alone_borrows_nothing_and_repeats_itself(student):
    program = 'int n; int main(void) { printf("%d %d", ++n, abs(-1)); }'
    student.run("#define n 5", "int abs(int x) { return 42; }")
    assert [student.run(program), student.run(program)] == ["1 1", "1 1"]
    assert student.outcome.asides == []
    assert student.run("n") == "0", "its machine ended with it, but its definitions stay"
    assert "`main` is not declared" in student.refusal("main()")


def test_a_program_that_needs_the_notebook_shares_its_memory_and_says_so(student):
    student.run("int total = 1;", "#define STEP 2", "int main(void) { total += STEP; return 3; }")
    assert student.outcome.result.exit_code == 3
    assert student.outcome.asides == ["Uses `total` from cell 1; `STEP` from cell 2."]
    assert student.run("total") == "3"


def test_a_remembered_function_is_checked_again_and_a_mismatch_names_both_cells(student):
    student.run("int f(int a) { return a; }", "int g(void) { return f(1); }")
    student.run("int f(int a, int b) { return a + b; }", "int h(void) { return g(); }")
    message = student.refusal("h()")
    assert "`f` takes 2 arguments" in message
    assert "cell 2, line 1" in message and "cell 3, line 1" in message


def test_changing_a_struct_drops_the_variables_that_depend_on_it(student):
    student.run(NODE, PUSH, "int n = 4;", "struct node { double value; struct node *next; };")
    assert student.outcome.asides == ["Dropped `head`, because `struct node` changed."]
    assert "was dropped because `struct node` changed" in student.refusal("push(1);")
    assert student.run("struct node *head;", "push(n); head->value") == "4.0"


def test_forgetting_a_type_drops_its_variables(student):
    student.run("typedef int T; T x = 1; int y = 2;")
    said = student.notebook.forget(["T"])
    assert said == ["Forgot `T`.", "Dropped `x`, because `T` was forgotten."]
    assert [definition.name for definition in student.notebook.definitions()] == ["y"]


def test_input_that_one_cell_left_unread_is_not_given_to_the_next(student):
    student.run('int n; scanf("%d", &n);', stdin="1 2\n")
    assert student.run('scanf("%d", &n); n', stdin="3\n") == "3"


def test_an_undefined_function_is_an_error_only_when_a_run_reaches_it(student):
    student.run("int later(void); int f(void) { return later(); }")
    assert "`later` is declared, but never defined" in student.refusal("f()")


def test_a_definition_is_listed_with_its_comment(student):
    student.run("// Twice n.\nint twice(int n) { return 2 * n; }\nint x; /* a count */\nint y;")
    found = {d.name: (d.declaration, d.comment) for d in student.notebook.definitions()}
    assert found == {
        "twice": ("int twice(int n)", "Twice n."),
        "x": ("int x", "a count"),
        "y": ("int y", ""),
    }


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (
            ["#define N 3", "int a[N], b = N;", "#define N 5"],
            "To use the new `N`, define `a` again.",
        ),
        (
            ["const int n = 3; int a[n];", "const int n = 5;"],
            "To use the new `n`, define `a` again.",
        ),
        (["enum e { A, B } v;", "enum e { B, A };"], "To use the new `e`, define `v` again."),
        (["int a[3], *p = a;", "int a[4];"], "older pointers lead to the old one"),
        (["#define R 2\nint f(void) { return R; }", "#define R 3", "f()"], "`R` from cell 2"),
    ],
)
def test_a_quiet_line_tells_what_a_redefinition_did(student, cells, said):
    student.run(*cells)
    [aside] = student.outcome.asides
    assert said in aside


def test_a_new_variable_cannot_be_made_from_the_one_that_it_replaces(student):
    assert "this is the new `w`" in student.refusal("int w = 5;", "double w = w / 2.0;")
    assert "further down" in student.refusal("w++; int w;")
    assert student.run("struct ring { struct ring *next; } r = {&r}; r.next == &r") == "1"


def test_a_redefined_enum_takes_its_old_constants_with_it(student):
    assert "`B` is not declared" in student.refusal("enum e { A, B };", "enum e { A };", "B")
