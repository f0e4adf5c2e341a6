from fractions import Fraction

import pytest

from glasscc.diagnostics import CompileError
from glasscc.homework.exercise import assigned_text, read_answer, read_exercise
from glasscc.homework.kind import Check
from glasscc.homework.marking import mark, score, verify
from glasscc.source import Source
from glasscc_widgets.homework import feedback


def read(text):
    return read_exercise(Source.read(text))


@pytest.mark.parametrize(
    "heading",
    ["--- Hidden Tests", "—hidden test", " ----- hidden-test: ---", "--\xa0HIDDEN  TEST\r"],
)
def test_a_heading_is_read_however_it_is_typed(heading):
    exercise = read(f"%%exercise a c\n--- test\nopen\n{heading}\nsecret")
    assert [(test.is_hidden, test.body.first_line) for test in exercise.tests] == [(0, 3), (1, 5)]
    assert "secret" not in assigned_text(exercise, practice=False)


@pytest.mark.parametrize(
    "heading",
    [
        "--- hiden test",
        "--- soluton",
        "-- soluton",
        "--- answer",
        "--- hidden test 2",
        "--- [hidden test]",
        "- - - soluton",
    ],
)
def test_a_misspelt_heading_is_an_error_and_never_text(heading):
    with pytest.raises(CompileError, match="there is no section") as raised:
        read(f"%%exercise a c\n--- starter\nopen\n{heading}\nsecret")
    assert raised.value.line == 4


def test_decrements_and_rules_are_not_headings():
    body = "--tests;\n--n\n-----\n--- | ---\n- test\n"
    assert read(f"%%exercise a c\n--- given\n{body}").given.text == body


def test_the_students_copy_reads_back_the_same():
    master = read("%%exercise a g —points=2.5 --require lalr, not-slr --minimal\n--- solution\nx")
    copy = read(assigned_text(master, practice=True))
    assert (copy.points, copy.is_assigned, copy.solution.text) == (Fraction(5, 2), True, "x")
    assert copy.options == {"--require": "lalr, not-slr", "--minimal": ""}
    assert read(assigned_text(master, practice=False)).solution is None


@pytest.mark.parametrize(
    ("cell", "complaint"),
    [
        ("%%exercise a", "a name and then a kind"),
        ("%%exercise a valeu", "did you mean `value`"),
        ("%%exercise a value --point 2", "did you mean `--points`"),
        ("%%exercise a value --points -1", "needs a number"),
        ("%%exercise a value\n12", "in no section"),
        ("%%exercise a value", "needs a `--- solution`"),
        ("%%exercise a value\n--- solution\n1\n--- solution\n2", "only one"),
        ("%%exercise a value\n--- starter\n1\n--- solution\n1", "same as its starter"),
        ("%%exercise a value\n--- solution\n{1", "with no `}`"),
    ],
)
def test_a_faulty_exercise_is_refused(cell, complaint):
    with pytest.raises(CompileError, match=complaint):
        verify(read(cell))


def test_an_answer_is_found_wherever_the_kernel_would_find_it():
    name, body = read_answer(Source("\n// mine\n%forget\n％％Answer  gcd // first\n12"))
    assert (name, body.text, body.first_line) == ("gcd", "12", 5)
    assert read_answer(Source("%%answers gcd\n12")) is None
    assert read_answer(Source("// %%answer gcd\n12")) is None


def test_points_are_shared_by_weight_but_the_starter_earns_none():
    exercise = read("%%exercise a value --points 4\n--- starter\nstart\n")
    checks = [Check("", True, weight=3), Check("", False)]
    assert score(exercise, Source("mine"), checks).points == 3
    assert score(exercise, Source("\nstart  "), checks).points == 0
    assert score(exercise, Source(" \n"), checks).points == 0


def test_feedback_counts_hidden_checks_and_keeps_text_as_text():
    exercise = read("%%exercise a value")
    checks = [Check("<img>", True), Check("secret", False, "secret", is_hidden=True)]
    result = score(exercise, Source("1"), checks)
    shown = feedback(exercise, result)
    assert "hidden tests: 0 of 1 passed" in shown.text
    assert "secret" not in shown.text + shown.html
    assert "<img>" not in shown.html
    assert "secret" in feedback(exercise, result, reveal=True).text


def test_marking_runs_no_python(tmp_path):
    exercise = read("%%exercise a py\n--- test\nassert True")
    answer = Source(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    assert mark(exercise, answer).points is None
    assert not list(tmp_path.iterdir())


def is_right(solution, answer):
    return mark(read(f"%%exercise a value\n--- solution\n{solution}"), Source(answer)).is_full


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        *[("12", answer) for answer in ("12.0", "0xC", "+12", "１２", "12.", "// bytes\n 12")],
        *[("{a, b}", answer) for answer in ("{b,a}", "b a", "{ a b }", "b，a")],
        *[("a, b", answer) for answer in ("a b", "a\nb", "[a,b]")],
        ("-4", "− 4"),
        ("1000", "1,000"),
        ("b", "(B)"),
        ("i-1", "i -1"),
        ("-4, -8", "-4 -8"),
        ("{-4, 8}", "{8 -4}"),
        ("{}", "∅"),
        ("{(, ), id}", "{id, ), (}"),
        ("{(1,2), (3,4)}", "{(3, 4) (1, 2)}"),
        ("{{a}, {b, c}}", "{{c b} {a}}"),
        ("{{a}, {b}}", "{{b}{a}}"),
        *[("{x+y}", answer) for answer in ("{x + y}", "x+y", "{x+y,}")],
        *[("{a+b, c-1}", answer) for answer in ("{c-1 a+b}", "{c - 1  a + b}")],
        *[("{+, ), $}", answer) for answer in ("{$ ) +}", "{+)$}")],
        ("{id + num ) $}", "{$, ), +, id, num}"),
        ("{a, +, b}", "{b + a}"),
        ("{a[i]}", "{a [ i ]}"),
    ],
)
def test_a_value_is_right_however_it_is_spaced(solution, answer):
    assert is_right(solution, answer)


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        *[("12", answer) for answer in ("1 2", "-12", "12 13", "1,2", "// 12", "", "{" * 999)],
        *[("{a, b}", answer) for answer in ("{a}", "a b c", "ab", "{a, b")],
        ("a, b", "b, a"),
        ("011", "11"),
        ("{}", "// none"),
        ("{A, a}", "{a}"),
        ("{(1,2)}", "{(2,1)}"),
        ("{E -> T + F}", "{E -> F + T}"),
        *[("{x+y}", answer) for answer in ("{y+x}", "{y + x}", "y+x", "{x, +, y}", "{x+y+x}")],
        ("{x - 1}", "{1 - x}"),
        ("{x, +, y}", "{x+y}"),
        ("{a+b c+d}", "{a+d c+b}"),
        ("{(a+b)*(c+d)}", "{(c+d)*(a+b)}"),
        ("{a[i] b[j]}", "{a[j] b[i]}"),
        ('"a b"', '"ab"'),
    ],
)
def test_a_different_value_is_wrong(solution, answer):
    assert not is_right(solution, answer)
