"""A practice copy gives complete feedback, even where there is no solution to keep."""

import pytest

from glasscc.homework.exercise import assigned_text, read_exercise
from glasscc.homework.marking import mark
from glasscc.source import Source
from glasscc_widgets.homework import feedback

MASTER = """%%exercise hello output
--- given
int main(void) { puts("hi"); }"""


@pytest.mark.parametrize(("practice", "points"), [(True, 1), (False, None)])
def test_only_a_practice_copy_tells_right_from_wrong(practice, points):
    copy = read_exercise(Source(assigned_text(read_exercise(Source(MASTER)), practice)))
    assert mark(copy, Source("hi")).points == points


def test_a_students_copy_of_ambiguous_gives_the_final_mark():
    master = read_exercise(Source("%%exercise two ambiguous\n--- given\nE -> E - E | n"))
    copy = read_exercise(Source(assigned_text(master, practice=False)))
    shown = feedback(copy, mark(copy, Source("n - n - n")))
    assert "right, 1 of 1 point" in shown.text
    assert "Hidden" not in shown.text and "visible" not in shown.text
