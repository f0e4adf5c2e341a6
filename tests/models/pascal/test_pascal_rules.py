"""Parameter passing, scope and environments, and the events that show them."""

import pytest

from glasscc import CompileError, Pascal, RunError
from glasscc.models.pascal import events
from glasscc.models.pascal.program import PASSINGS


def outputs(text):
    return [Pascal(text).run(passing=passing).stdout for passing in PASSINGS]


def heard(text, kind, **options):
    found = []
    Pascal(text).run(emit=found.append, **options)
    return [event for event in found if isinstance(event, kind)]


def stopped(text, **options):
    with pytest.raises(RunError) as caught:
        Pascal(text).run(**options)
    return caught.value


def test_one_program_can_tell_the_four_ways_of_passing_apart():
    text = """program p; var i: integer; a: array[1..2] of integer;
    procedure q(x: integer); begin x := x + 1; a[1] := a[1] + 10; i := 2; x := x + 1 end;
    begin i := 1; a[1] := 1; a[2] := 2; q(a[i]); write(a[1], ' ', a[2]) end."""
    assert outputs(text) == ["11 2", "13 2", "3 2", "12 3"]


def test_swap_by_name_goes_wrong_when_one_argument_subscripts_the_other():
    text = """program p; var i: integer; a: array[1..2] of integer;
    procedure swap(x, y: integer); var t: integer; begin t := x; x := y; y := t end;
    begin i := 1; a[1] := 2; a[2] := 5; swap(i, a[i]); write(i, a[1], a[2]) end."""
    assert outputs(text) == ["125", "215", "215", "221"]


def test_jensens_device_sums_a_series_only_by_name():
    text = """program p; var i: integer;
    function sum(k, term: integer): integer; var s: integer;
    begin s := 0; for k := 1 to 4 do s := s + term; sum := s end;
    begin i := 1; write(sum(i, i * i)) end."""
    assert outputs(text) == ["4", "4", "4", "30"]


def test_value_result_copies_back_from_left_to_right():
    text = """program p; var a: integer;
    procedure q(x, y: integer); begin y := 2; x := 1 end;
    begin q(a, a); write(a) end."""
    assert Pascal(text).run(passing="value-result").stdout == "2"
    copies = heard(text, events.CopiedBack, passing="value-result")
    assert [(c.parameter.name, c.target.name) for c in copies] == [("x", "a"), ("y", "a")]


def test_a_var_parameter_stays_a_reference_and_a_whole_array_follows_the_rule():
    text = """program p; type row = array[1..1] of integer; var a: row; n: integer;
    procedure q(r: row; var x: integer); begin r[1] := 7; x := 8; write(a[1], n) end;
    begin a[1] := 1; q(a, n); write(a[1]) end."""
    assert outputs(text) == ["181", "787", "187", "787"]


def test_an_expression_gets_a_temporary_except_by_name():
    text = """program p; var a: integer;
    procedure q(x: integer); begin x := x + 1; write(x) end;
    begin a := 1; q((a)); q(5); write(a) end."""
    assert {Pascal(text).run(passing=passing).stdout for passing in PASSINGS[:3]} == {"261"}
    assert "stands for `(a)`, which is not a variable" in str(stopped(text, passing="name"))


def test_an_argument_passed_by_name_is_worked_out_only_when_used_and_among_the_callers_names():
    text = """program p; var a: integer;
    procedure q(unused, x: integer); var a: integer; begin a := 9; write(x, x) end;
    begin a := 0; q(1 div a, a + 1) end."""
    assert Pascal(text).run(passing="name").stdout == "11"
    assert [e.name for e in heard(text, events.Forced, passing="name")] == ["x", "x"]


SCOPES = """program p; var x: integer;
procedure show; begin write(x) end;
procedure relay(n: integer); begin if n > 0 then relay(n - 1) else show end;
procedure hide; var x: char; begin x := 'h'; relay(1) end;
begin x := 1; hide; show end."""


@pytest.mark.parametrize(
    ("scope", "stdout", "uses"),
    [
        ("static", "11", [("p", 1, "access"), ("p", 1, "access")]),
        ("dynamic", "h1", [("hide", 3, "control"), ("p", 1, "control")]),
    ],
)
def test_a_non_local_name_is_as_many_links_away_as_its_event_says(scope, stdout, uses):
    assert Pascal(SCOPES).run(scope=scope).stdout == stdout
    followed = heard(SCOPES, events.Followed, scope=scope)
    assert [(e.found.routine.name, e.hops, e.link) for e in followed] == uses
    for event in followed:
        record = event.start
        for _ in range(event.hops):
            record = getattr(record, f"{event.link}_link")
        assert record is event.found


def test_under_dynamic_scope_names_and_types_are_mistakes_only_when_reached():
    text = """program p;
    procedure show; begin write(y + 1) end;
    procedure good; var y: integer; begin y := 1; show end;
    procedure bad; var y: boolean; begin y := true; show end;
    begin good; %s end."""
    with pytest.raises(CompileError, match="`y` is not declared"):
        Pascal(text % "").run()
    assert Pascal(text % "").run(scope="dynamic").stdout == "2"
    for call, words in [("bad", "`y` is a `boolean`"), ("show", "any routine that is active")]:
        error = stopped(text % call, scope="dynamic")
        assert (error.stdout, error.line) == ("2", 2) and words in str(error)


def test_a_static_record_keeps_its_locals_between_calls():
    text = """program p;
    procedure count(first: boolean); var n: integer;
    begin if first then n := 0; n := n + 1; write(n) end;
    begin count(true); count(false); count(false) end."""
    assert Pascal(text).run(environment="static").stdout == "123"
    assert Pascal(text).run().warnings[0].message == "`n` is used before it is given a value"


def test_recursion_in_a_static_record_loses_its_parameter_and_then_its_way_back():
    text = """program p;
    procedure down(n: integer);
    begin if n > 0 then down(n - 1); write(n) end;
    begin down(3); write('never') end."""
    error = stopped(text, environment="static")
    assert error.stdout == "0000" and "overwrote its return address" in str(error)
    assert [note.span.text for note in error.diagnostics[0].notes] == ["down(3)", "down(n - 1)"]


def test_recursion_in_a_static_record_overwrites_a_waiting_operand():
    text = """program p;
    function fact(n: integer): integer;
    begin if n <= 1 then fact := 1 else fact := n * fact(n - 1) end;
    begin write(fact(4)) end."""
    found = []
    stopped(text, environment="static", emit=found.append)
    assert [e.result for e in found if isinstance(e, events.Returned)] == [1, 2, 4]
    assert isinstance(found[-1], events.ReturnedAstray)
    assert "uses itself" in str(stopped(text, environment="static", passing="name"))


def test_dynamic_scope_needs_a_stack():
    with pytest.raises(CompileError, match="needs a stack"):
        Pascal(SCOPES).run(scope="dynamic", environment="static")
