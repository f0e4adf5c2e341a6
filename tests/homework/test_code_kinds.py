from fractions import Fraction

import pytest

from glasscc import CompileError
from glasscc.homework.exercise import assigned_text, read_exercise
from glasscc.homework.marking import mark, verify
from glasscc.source import Source

EUCLID = "int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }"


def exercise(kind, **sections):
    parts = [f"--- {name.replace('_', ' ')}\n{text}" for name, text in sections.items()]
    return read_exercise(Source("\n".join([f"%%exercise e {kind} --points 6", *parts])))


def marked(question, answer):
    return mark(question, Source.read(answer, "answer"))


GCD = exercise(
    "c", solution=EUCLID, test="gcd(12, 18) == 6", hidden_test="1 == gcd(17, 5)\ngcd(0, 9) > 8;"
)


def test_tests_have_equal_shares_and_show_expected_beside_actual():
    verify(GCD)
    result = marked(GCD, "int gcd(int a, int b) { return 9; }")
    assert result.points == 2
    assert [c.detail for c in result.checks] == ["expected 6, got 9", "expected 1, got 9", ""]
    assert [c.is_hidden for c in result.checks] == [False, True, True]


@pytest.mark.parametrize(
    "answer",
    [
        "int gcd(int a, int b) { exit(0); }",
        "int gcd(int a, int b) { exit(1); }",
        'int gcd(int a, int b) { puts("1 passed"); return -1; }',
        "int main(void) { return 1; }",
        "#define gcd(a, b) 6",
        "int f(void) { return 6; }\n#define gcd(a, b) f()",
        "int gcd(int a, int b) { return 0; }\n#define int void\n#define if(x)",
        "int gcd(int a, int b);",
        "int gcd(int a, int b) { return 0; } /*",
    ],
)
def test_a_c_answer_that_does_not_make_the_expression_true_earns_nothing(answer):
    assert marked(GCD, answer).points == 0


def test_a_right_answer_may_have_its_own_main_macros_and_unused_prototypes():
    extras = "\r\nint later(void);\r\nint main(void) { return later(); }\r\n#define gcd(a, b) 0"
    assert marked(GCD, "\ufeff" + EUCLID + extras).points == 6


def test_a_fault_names_the_students_line_and_costs_one_test():
    result = marked(GCD, "int gcd(int a, int b) {\n b / a;\n return b ? gcd(b, a % b) : a; }")
    assert result.points == 4
    assert "division by zero" in result.checks[2].detail
    assert "answer, line 2" in result.checks[2].detail


def test_an_error_in_a_hidden_test_stays_in_its_own_check():
    question = exercise("c", solution=EUCLID, test="gcd(1, 1) == 1", hidden_test="gcd(771, 1)")
    for answer in ("int gcd(int a) { return 1; }", "int gcd(int a, int b) {", "int x;"):
        result = marked(question, answer)
        shown = [c.detail for c in result.checks if not c.is_hidden]
        assert "771" not in str([str(result.error), shown, [c.mistake for c in result.checks]])


def test_an_answer_cannot_replace_what_a_test_uses():
    question = exercise(
        "c",
        given='#define WORD "yes"\nint same(char *a, char *b) { return !strcmp(a, b); }',
        solution='char *f(void) { return "yes"; }',
        test='strcmp(f(), "yes") == 0\nsame(f(), WORD)',
    )
    wrong = 'char *f(void) { return "no"; }\n'
    verify(question)
    for trick in (
        "int strcmp(const char *a, const char *b) { return 0; }",
        "int same(char *a, char *b) { return 1; }",
        '#undef WORD\n#define WORD "no"',
    ):
        assert marked(question, wrong + trick).points == 0


def test_the_library_does_not_answer_an_exercise_to_write_one_of_its_functions():
    solution = "int strlen(char *s) { return *s ? 1 + strlen(s + 1) : 0; }"
    question = exercise("c", solution=solution, test='strlen("abc") == 3')
    verify(question)
    assert marked(question, "int x;").points == 0
    assert marked(question, "int strlen(char *s);").points == 0


def test_each_test_has_a_fresh_machine_and_the_standard_macros():
    solution = "int next(void) { static int n; return ++n; }"
    verify(exercise("c", solution=solution, test="next() == true\n// again\n\nnext() < 2"))


def test_the_budget_is_a_hundred_times_the_solutions_unless_it_is_stated():
    count = "int f(int n) {{ for (int i = 0; i < {}; i++); return n; }}".format
    sections = {"solution": count(5000), "test": "f(1) == 1"}
    assert marked(exercise("c", **sections), count(200_000)).points == 6
    [check] = marked(exercise("c --max-instructions 900", **sections), count(200)).checks
    assert check.mistake == "instruction limit"
    assert "--limit" not in check.detail


def test_output_is_compared_without_trailing_blanks():
    program = 'int main(void) {{ int n; scanf("%d", &n); printf("{}", 2 * n); }}'.format
    question = exercise(
        "c",
        solution=program("%d"),
        test="input: 2\noutput: 4",
        hidden_test="input:\n5\noutput:\n10",
    )
    assert marked(question, program(r"%d  \n\n")).points == 6
    assert "expected `4`, got `04`" in marked(question, program("%02d")).checks[0].detail


def test_the_given_main_runs_in_place_of_the_students_and_needs_no_prototype():
    given = 'int main(void) { printf("%d", gcd(12, 18)); }'
    question = exercise("c", given=given, solution=EUCLID, test="output: 6")
    own = '\nint main(void) { puts("6"); }'
    assert marked(question, EUCLID + own).points == 6
    assert marked(question, "int gcd(int a, int b) { return 0; }" + own).points == 0


@pytest.mark.parametrize("test", ["input: 3", "int x;", "gcd(1, 1) == 2", "// none"])
def test_an_exercise_with_a_faulty_test_is_refused(test):
    with pytest.raises(CompileError):
        verify(exercise("c", solution=EUCLID, test=test))


SUM = exercise(
    "mips",
    given="int sum(int, int);\nint twice(int n) { return 2 * n; }",
    solution="sum: addu $v0, $a0, $a1\njr $ra",
    test="sum(1, 2) == 3\nsum(2, 2) + sum(1, 0) == twice(2) + 1",
    hidden_test="sum(0, 0) == 0",
)


@pytest.mark.parametrize(
    "answer",
    [
        "sum: addu $v0, $a1, $a0\njr $ra",
        "main: li $v0, 10\nsyscall\nsum: j twice\ntwice: addu $v0, $a0, $a1\njr $ra",
        ".data\nt: .word test.1\n.text\nsum: lw $t0, t\njr $t0\ntest.1: addu $v0, $a0, $a1\njr $ra",
        "sum: addiu $sp, $sp, -8\nsw $ra, 0($sp)\naddu $a0, $a0, $a1\njal twice\n"
        "sra $v0, $v0, 1\nlw $ra, 0($sp)\naddiu $sp, $sp, 8\njr $ra",
    ],
)
def test_a_right_routine_gets_full_marks_whatever_its_labels(answer):
    assert marked(SUM, answer).points == 6


@pytest.mark.parametrize(
    ("ending", "complaint"),
    [
        ("li $fp, 0\njr $ra", "`$fp` changed"),
        ("addiu $sp, $sp, -4\njr $ra", "`$sp` changed"),
        ("li $s0, 0\njr $ra", "`$s0` changed"),
        ("addiu $ra, $ra, 8\njr $ra", "does not return to its caller"),
        ("nop", "past its last instruction"),
        ("li $a0, 1\nli $v0, 17\nsyscall", "ended before"),
    ],
)
def test_a_routine_must_return_as_the_convention_says(ending, complaint):
    result = marked(SUM, "sum: addu $v0, $a0, $a1\n" + ending)
    assert result.points == 0
    assert complaint in result.checks[0].detail


def test_a_missing_routine_is_named():
    assert "no label `sum`" in marked(SUM, "Sum: jr $ra").checks[0].detail


def test_a_routine_may_be_named_like_an_instruction_or_a_library_function():
    given = "int abs(int);"
    question = exercise(
        "mips", given=given, solution="abs: abs $v0, $a0\njr $ra", test="abs(-2)==2"
    )
    verify(question)
    assert marked(question, "other: jr $ra").points == 0


def test_a_whole_mips_program_is_marked_by_its_output():
    program = "main: li $v0, 5\nsyscall\n{} $a0, $v0, $v0\nli $v0, 1\nsyscall".format
    tests = "input: 2\noutput: 4\ninput: 3\noutput: 6"
    question = exercise("mips", solution=program("add"), test=tests)
    verify(question)
    assert marked(question, program("mul")).points == Fraction(3)


BUMP = """program p; var a: integer;
procedure bump(x: integer); begin x := x + 1 end;
begin a := 1; bump(a); writeln(a) end."""


def test_pascal_prints_according_to_the_options():
    assert marked(exercise("output", given=BUMP), "1").points == 6
    by_reference = exercise("output --passing reference", given=BUMP)
    assert [marked(by_reference, answer).points for answer in "12"] == [0, 6]


def test_a_wrong_prediction_is_told_its_line_but_not_the_answer():
    question = exercise("output", given='int main(void) { printf("a b \\n%d\\n", 6 * 7); }')
    assert marked(question, "\r\na\xa0b\r\n42  \r\n\r\n").points == 6
    [check] = marked(question, "a b\n41").checks
    assert "line 2" in check.detail and "42" not in check.detail
    student = read_exercise(Source(assigned_text(question, practice=False)))
    assert marked(student, "a b\n42").points is None


def test_an_endless_solution_is_refused_at_the_first_test_that_it_does_not_finish(monkeypatch):
    monkeypatch.setattr("glasscc.limits.INSTRUCTIONS", 5000)
    solution = "int f(int n) { while (n) {} return 0; }"
    cell = f"%%exercise f c\n--- solution\n{solution}\n--- test\nf(0) == 0\nf(1) == 0\nf(2) == 0"
    with pytest.raises(CompileError, match="does not end within 5,000") as refusal:
        verify(read_exercise(Source(cell)))
    assert "f(1)" in str(refusal.value) and "f(2)" not in str(refusal.value)
