"""A right answer earns its mark however it is typed, and a wrong one that looks alike does not."""

import pytest

from glasscc.homework.exercise import read_exercise
from glasscc.homework.marking import is_untouched, mark
from glasscc.source import Source


def points(kind, section, text, answer):
    exercise = read_exercise(Source(f"%%exercise q {kind}\n--- {section}\n{text}"))
    return mark(exercise, Source(answer)).points


@pytest.mark.parametrize(
    ("solution", "answer", "earned"),
    [
        ("{S, a}", "{s,A}", 0),
        ("b", "B", 1),
        ("-1024", "-1,024", 1),
        ("-8", "-8.", 1),
        ("{1, 2}", "{1,2}.", 1),
        ("1/2", "0.5", 1),
        ("4", "8/2", 0),
        ("4, -8", "4-8", 0),
        ("4, -8", "4 -8", 1),
    ],
)
def test_a_value(solution, answer, earned):
    assert points("value", "solution", solution, answer) == earned


def test_a_sentence_may_be_in_quotes():
    assert points("ambiguous", "given", "E -> E - E | id", '"id - id - id"') == 1


def test_a_true_line_about_a_terminal_costs_nothing():
    answer = "FIRST(S) = {a}\nFIRST(a) = {a}\nFOLLOW(S) = {$}"
    assert points("sets", "given", "S -> a", answer) == 1


def test_a_respaced_starter_is_still_the_starter():
    exercise = read_exercise(Source("%%exercise f c\n--- starter\nint f(int a) {\n}"))
    assert is_untouched(exercise, Source("int f(int a){ // todo\n\n}"))
    assert not is_untouched(exercise, Source("int f(int a){ return a; }"))
