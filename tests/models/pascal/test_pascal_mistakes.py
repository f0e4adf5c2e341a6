import random
import re
from pathlib import Path

import pytest

from glasscc import CompileError, Pascal, RunError
from glasscc.models.pascal.program import PASSINGS

HEAD = """program p; const k = 3; var i: integer; b: boolean; d: 0..9; a: array[1..3] of integer;
procedure q(var x: integer); begin end; function f(n: integer): integer; begin f := f(n) end;
"""


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("begin i := 1 i := 2 end.", "1", "expected `;` before `i`"),
        ("begin whle b do end.", "whle", "did you mean `while`?"),
        ("begin i = 1 end.", "=", "write `:=`"),
        ("begin if b then i := 1; else i := 2 end.", "else", "`;` just before `else`"),
        ("begin if i < 1 or i > 2 then end.", "1", "each comparison in parentheses"),
        ('begin write("x") end.', '"', "single quotes"),
        ("begin write('x) end.", "'", "not closed"),
        ("begin { end.", "{", "never closed"),
        ("begin i := 1； end.", "；", "the plain `;`"),
        ("begin end;", ";", "`.` after the program's last `end`"),
        ("begin writln(1) end.", "writln", "did you mean `writeln`?"),
        ("begin i := b end.", "b", "`i` holds an `integer`, but `b` is a `boolean`"),
        ("begin k := 1 end.", "k", "is a constant"),
        ("begin q(i + 1) end.", "i + 1", "needs a variable"),
        ("begin q(d) end.", "d", "exactly an `integer`"),
        ("begin q(i, i) end.", "q(i, i)", "takes 1 argument, not 2"),
        ("begin f(1) end.", "f", "its result must be used"),
        ("begin f := 1 end.", "f", "only `f` itself"),
        ("begin a[1, 2] := 1 end.", "2", "too many subscripts"),
        ("begin for i := 1 to 2 do i := 5 end.", "i", "while a `for` loop counts"),
        ("begin case i of 1..3: ; 2: end end.", "2", "overlap"),
        ("procedure r(procedure s); begin end; begin r(q) end.", "q", "procedure(var integer)"),
        ("procedure r; forward; begin end.", "r", "has no body"),
        ("var I: char; begin end.", "I", "declared twice"),
        ("var z: array[1..i] of char; begin end.", "i", "a constant is needed"),
        ("var z: array[1..9999999] of char; begin end.", "array[1..9999999] of char", "limit"),
        ("var z: real; begin z := 1 end.", "real", "not supported"),
        ("type t = record end; begin end.", "record", "records are not supported"),
        ("type t = (red, green); begin end.", "(", "enumerated types are not supported"),
        ("var z: ^integer; begin end.", "^", "pointers are not supported"),
        ("begin i := 1 / 2 end.", "/", "write `div`"),
        ("begin goto 1 end.", "goto", "`goto` is not supported"),
        pytest.param("begin i := " + "(" * 2000, "(", "nesting is limited", id="parentheses"),
        pytest.param("begin i := " + "1+" * 2000, "+", "nesting is limited", id="chain"),
    ],
)
def test_a_mistake_is_told_once_with_its_place(text, marked, words):
    with pytest.raises(CompileError) as caught:
        Pascal(HEAD + text).run()
    [diagnostic] = caught.value.diagnostics
    assert (diagnostic.line, diagnostic.span.text) == (3, marked)
    assert words in str(diagnostic)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a[k + 1] := 0", 3, "the subscript 4 is outside `a`, whose subscripts are 1..3"),
        ("i := 0; i := 1 mod i", 3, "division by zero"),
        ("d := 10", 3, "10 does not fit in `d`"),
        ("i := maxint; i := i + 1", 3, "2147483648 does not fit in `i`"),
        ("i := f(1)", 2, "runaway recursion: `f`"),
        ("while true do", 3, "stopped after 50,000 steps"),
        ("repeat until false", 3, "stopped after 50,000 steps"),
        ("write(1:maxint)", 3, "output is limited to 1 MB"),
        ("read(i)", 3, "there is no more input"),
    ],
)
def test_a_fault_stops_the_run_and_keeps_its_output(text, line, words):
    with pytest.raises(RunError) as caught:
        Pascal(f"{HEAD}begin write('so far'); {text} end.").run(limit=50_000)
    assert (caught.value.line, caught.value.stdout) == (line, "so far")
    assert words in str(caught.value)


def test_the_deepest_nesting_that_is_accepted_also_runs():
    assert Pascal(f"{HEAD}begin write({'(' * 990}1{')' * 990}) end.").run().stdout == "1"


def test_a_damaged_program_runs_or_gets_a_diagnostic_under_every_rule():
    chance, ran = random.Random(1), 0
    for path in sorted(Path(__file__).with_name("programs").glob("*.pas")):
        words = re.findall(
            r"'[^'\n]*'|\w+|:=|<>|[<>]=|\.\.|//|\(\*|\*\)|\n|\S", path.read_text(encoding="utf-8")
        )
        for _ in range(25):
            damaged = list(words)
            place = chance.randrange(len(words))
            alike = [word for word in words if word.isalnum() == words[place].isalnum()]
            damaged[place] = chance.choice(alike)
            rule = chance.choice([{}, {"scope": "dynamic"}, {"environment": "static"}])
            try:
                Pascal(" ".join(damaged)).run(passing=chance.choice(PASSINGS), limit=500, **rule)
                ran += 1
            except (CompileError, RunError) as error:
                assert "^" in str(error)
    assert ran > 20
