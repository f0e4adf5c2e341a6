"""A practice copy gives complete feedback, even where there is no solution to keep."""

import pytest

from glasscc.homework.exercise import assigned_text, read_exercise
from glasscc.homework.marking import mark
from glasscc.source import Source

MASTER = """%%exercise hello output
--- given
int main(void) { puts("hi"); }"""


@pytest.mark.parametrize(("practice", "points"), [(True, 1), (False, None)])
def test_only_a_practice_copy_tells_right_from_wrong(practice, points):
    copy = read_exercise(Source(assigned_text(read_exercise(Source(MASTER)), practice)))
    assert mark(copy, Source("hi")).points == points
