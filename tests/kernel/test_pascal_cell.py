import re

import pytest
from typer.testing import CliRunner

from glasscc import CompileError, Pascal, RunError
from glasscc.machine.console import Console
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.language import Session
from glasscc_widgets.pascal.recording import record

NEST = """program nest;
  procedure outer;
    var n: integer;
    procedure show;
    begin writeln(n) end;
    procedure middle;
      var n: integer;
    begin n := 2; show end;
  begin n := 1; middle end;
begin outer end."""
MODES = """program modes;
  var i: integer; a: array [1..2] of integer;
  procedure p(x: integer);
  begin a[1] := 5; i := 2; x := x + 10 end;
begin a[1] := 1; a[2] := 2; i := 1; p(a[i]); writeln(a[1], ' ', a[2]) end."""
DEEP = """program deep;
  var total: integer;
  procedure outer(step: integer);
    procedure inner(k: integer);
    begin if k > 1 then inner(k - 1) else total := step end;
  begin inner(%d) end;
begin outer(5); writeln(total) end."""


class Cell:
    def __init__(self, flags, body):
        self.pictures, self.fault, self.output = [], None, ""
        self._console = Console()
        try:
            run_cell(Source.read(f"%%pascal {flags}\n{body}", "cell 1"), Session(), self)
        except RunError as fault:
            self.fault = fault
        self.output = self._console.output
        self.text = re.sub(" +", " ", "\n".join(picture.text for picture in self.pictures))

    def show(self, picture):
        self.pictures.append(picture)

    def console(self, stdin):
        self._console = Console(stdin or "")
        return self._console


def recording_of(text, **rules):
    program = Pascal(text)
    main = program.check(rules.get("scope", "static")).routines[0]
    return record(main, lambda emit: program.run(emit=emit, **rules))


def saying(recording, words):
    return [moment for moment in recording.moments if words in moment.sentence]


def places(moment, keys):
    """Each of those slots as (its record's title, its name or else its role)."""
    found = {s.key: (r.title, s.name or s.role) for r in moment.records for s in r.walk()}
    return [found[key] for key in keys]


def arrows(moment):
    names = {record.key: record.title for record in moment.records}
    names |= {slot.key: slot.name for record in moment.records for slot in record.walk()}
    slots = ((record, slot) for record in moment.records for slot in record.walk())
    return {(r.title, s.name or s.role): names[s.target] for r, s in slots if s.target}


def opening(text, **rules):
    recording = recording_of(text, **rules)
    return recording.moments[recording.opening]


def test_a_cell_prints_its_output_and_shows_its_frames_unasked():
    cell = Cell("", NEST)
    assert cell.output == "1\n"
    assert "n is not local to show: 1 hop along the access link leads to outer" in cell.text


def test_the_access_link_follows_the_text_and_the_control_link_follows_the_call():
    moment = opening(NEST)
    assert arrows(moment)["show", "access link"] == "outer"
    assert arrows(moment)["show", "control link"] == "middle"
    assert places(moment, moment.near) == [("show", "access link")]
    assert places(moment, moment.lit) == [("outer", "n")]


def test_a_call_says_how_it_found_its_access_link():
    recording = recording_of(NEST)
    [child] = saying(recording, "calls `middle`")
    assert "no hops" in child.sentence and not child.near
    [sibling] = saying(recording, "calls `show`")
    assert "1 hop along the access link from `middle`: `outer`" in sibling.sentence
    assert places(sibling, sibling.near) == [("middle", "access link")]


def test_dynamic_scope_hops_along_control_links_and_has_no_access_links():
    assert Cell("--scope dynamic", NEST).output == "2\n"
    moment = opening(NEST, scope="dynamic")
    assert places(moment, moment.near) == [("show", "control link")]
    assert places(moment, moment.lit) == [("middle", "n")]
    assert all(role != "access link" for _, role in arrows(moment))


def test_a_reference_is_an_arrow_to_the_element_chosen_at_the_call():
    [moment] = saying(recording_of(MODES, passing="reference"), "becomes 15")
    assert arrows(moment)["p(a[1])", "x"] == "[1]"


def test_value_result_copies_back_in_a_step_of_its_own():
    [moment] = saying(recording_of(MODES, passing="value-result"), "Value-result")
    assert "the 11 in `x` back to `a[1]`" in moment.sentence
    assert places(moment, moment.lit) == [("program modes", "[1]")]


def test_a_thunk_is_worked_out_at_each_use_in_the_callers_record():
    moments = saying(recording_of(MODES, passing="name"), "works out `a[i]` afresh")
    assert [arrows(moment)["p(a[i])", "x"] for moment in moments] == ["program modes"] * 2


def test_a_closure_brings_the_access_link_that_hops_could_not_find():
    text = """program c;
      procedure apply(procedure action); begin action end;
      procedure counter; var n: integer;
        procedure bump; begin n := 1 end;
      begin apply(bump) end;
    begin counter end."""
    [moment] = saying(recording_of(text), "through the closure `action`")
    assert arrows(moment)["apply(bump)", "action"] == "counter"
    assert arrows(moment)["bump", "access link"] == "counter"
    assert places(moment, moment.near) == [("apply(bump)", "action")]


def test_a_call_in_a_thunk_finds_its_link_from_where_it_was_written():
    text = """program t;
      procedure use(x: integer); begin writeln(x) end;
      procedure outer;
        function one: integer; begin one := 1 end;
      begin use(one) end;
    begin outer end."""
    [moment] = saying(recording_of(text, passing="name"), "calls `one`")
    assert "in a thunk, so its access link is found from `outer`" in moment.sentence
    assert arrows(moment)["one", "access link"] == "outer"


def test_the_records_of_a_static_environment_are_not_headed_as_globals():
    [picture] = Cell("--environment static", NEST).pictures
    assert ">static\xa0data<" in picture.html
    assert ">globals<" not in picture.html


def test_in_a_static_environment_recursion_overwrites_the_one_record():
    recording = recording_of(DEEP % 3, environment="static")
    titles = {tuple(record.title for record in moment.records) for moment in recording.moments}
    assert titles == {("program deep", "outer", "inner")}
    inner = [moment.records[2] for moment in saying(recording, "only one record")]
    assert [(record.note, record.slots[0].value) for record in inner] == [
        ("shared by 2 calls", "2"),
        ("shared by 3 calls", "1"),
    ]


@pytest.mark.parametrize("comment", ["{ here }", "{HERE}", "(* here *)", "// here"])
def test_a_here_comment_marks_the_statement_before_it_or_else_the_next(comment):
    start = "program h; var i: integer;\nbegin writeln('{ here }');\n"
    assert opening(f"{start}i := 1; i := 2; {comment}\ni := 3 end.").span.text == "i := 2"
    assert opening(f"{start}i := 2;\n{comment}\n\ni := 3 end.").span.text == "i := 3"


def test_a_here_that_is_never_reached_is_reported():
    cell = Cell("", "program h; begin\nif false then\nwriteln { here }\nend.")
    assert "never comes to the `here` on line 4" in cell.text


@pytest.mark.parametrize("scope", ["static", "dynamic"])
def test_deep_recursion_folds_and_no_arrow_is_lost(scope):
    recording = recording_of(DEEP % 200, scope=scope)
    for moment in recording.moments:
        assert len(moment.records) < 16
        assert arrows(moment).keys() >= {
            (record.title, "control link") for record in moment.records[1:] if record.slots
        }
    records = recording.moments[recording.opening].records
    [fold] = [record.title for record in records if record.kind == "folded"]
    assert int(fold.split()[0]) + len(records) - 1 == 202


def test_a_long_run_keeps_its_start_and_its_end_and_says_so():
    text = "program l; var i: integer; begin for i := 1 to 2000 do write(''); writeln(7) end."
    recording = recording_of(text)
    assert "starts" in recording.moments[0].sentence
    assert (recording.moments[-1].sentence, recording.moments[-1].output) == (
        "The program ends.",
        "7\n",
    )
    [gap] = [re.match(r"\((\S+) steps", m.sentence)[1] for m in saying(recording, "left out")]
    total = int(gap.replace(",", "")) + len(recording.moments)
    assert f"This run has {total:,} steps" in recording.notes[0]


def test_a_big_array_keeps_the_element_that_changes_in_view():
    text = "program b; var m: array [1..90, 1..90] of integer; begin m[40, 50] := 7 end."
    [moment] = saying(recording_of(text), "becomes 7")
    slots = list(moment.records[0].walk())
    assert len(slots) < 50
    assert [(slot.name, slot.value) for slot in slots if slot.key in moment.lit] == [("[50]", "7")]


def test_the_frames_of_a_run_that_faults_open_on_the_fault():
    cell = Cell("", "program f; var z: integer; begin z := 0; write(1); write(1 div z) end.")
    assert cell.fault and cell.output == "1"
    assert cell.text.startswith("The run stops: ")


def test_all_four_ways_of_passing_stand_side_by_side():
    cell = Cell("--passing all", MODES)
    assert cell.text == "value reference value-result name\n5 2 15 2 11 2 5 12\nAll four differ."
    assert cell.output == ""


def test_a_way_of_passing_that_faults_says_so_in_its_own_column():
    text = """program lazy; var z: integer;
      procedure p(x: integer); begin writeln('<b>') end;
    begin z := 0; p(1 div z) end."""
    cell = Cell("--passing all", text)
    assert cell.fault is None
    assert cell.text.count("error on line 4") == 3
    assert "`value`, `reference` and `value-result` agree." in cell.text
    assert "&lt;b&gt;" in cell.pictures[0].html


def test_the_pictures_read_the_input_that_the_run_read():
    text = "program r; var n: integer; begin read(n); writeln(n + 1) { here }\nend."
    cell = Cell("--input 41", text)
    assert cell.output == "42\n" and "n 41" in cell.text
    assert "42 42 42 42" in Cell("--passing all --input 41", text).text


def test_an_endless_loop_stops_at_the_limit():
    cell = Cell("--limit 1000", "program e; begin while true do end.")
    assert "1,000" in str(cell.fault) and "The run stops" in cell.text


def test_a_misspelt_mode_is_answered_with_the_nearest():
    with pytest.raises(CompileError, match="did you mean `reference`"):
        Cell("--passing refrence", NEST)


def test_a_pas_file_runs_and_draws_from_the_command_line(tmp_path):
    file = tmp_path / "modes.pas"
    file.write_bytes(b"\xef\xbb\xbf" + MODES.replace("\n", "\r\n").encode())
    run = CliRunner().invoke
    assert run(app, ["run", str(file), "--passing", "name"]).stdout == "5 12\n"
    assert "All four differ." in run(app, ["run", str(file), "--passing", "all"]).stdout
    assert run(app, ["show", str(file), "-o", str(tmp_path / "f.svg")]).exit_code == 0
    assert ">a[1]<" in (tmp_path / "f.svg").read_text(encoding="utf-8")
