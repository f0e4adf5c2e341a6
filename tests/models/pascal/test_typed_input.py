"""Input that arrives a line at a time."""

import glasscc

PROGRAM = "program p; var a, b: integer; begin readln(a); read(b); writeln(a + b) end."


def test_a_line_is_asked_for_only_when_it_is_needed():
    lines = iter(["3 9\n", "\n", "4\n", "never read\n"])
    assert glasscc.Pascal(PROGRAM).run(lines).stdout == "7\n"
    assert list(lines) == ["never read\n"]
