import subprocess
import sys

import pytest
from typer.testing import CliRunner

from glasscc.automata.characters import Characters
from glasscc_kernel.cli import app
from glasscc_kernel.flags import Refusal
from glasscc_kernel.languages.scanning import ALPHABET

ENDS_IN_AB = "start p\naccept r\np -a,b-> p\np -a-> q\nq -b-> r"
JFLAP = """<?xml version="1.0" encoding="UTF-8"?><structure><type>fa</type><automaton>
<state id="0" name="even"><initial/></state><state id="1" name="odd"><final/></state>
<transition><from>0</from><to>1</to><read>&lt;</read></transition>
<transition><from>1</from><to>0</to><read>&lt;</read></transition>
</automaton></structure>"""


def openings(ran):
    return [data["text/plain"].split()[0] for data in ran.displays]


def test_a_textbook_cell_shows_its_reading_and_three_constructions_in_under_300_kb(kernel):
    ran = kernel.run("%%regex\n(a|b)*abb")
    assert openings(ran) == ["Read", "NFA:", "DFA:", "Round"]
    assert sum(len(data["text/html"].encode()) for data in ran.displays) < 300_000


def test_a_machine_that_is_deterministic_skips_the_subset_construction(kernel):
    assert openings(kernel.run(f"%%automaton\n{ENDS_IN_AB}")) == ["Read", "DFA:", "Round"]
    assert openings(kernel.run("%%automaton\nstart p\naccept p\np -a-> p")) == ["Read", "Round"]


@pytest.mark.parametrize("cell", ["%%regex {}\n(a|b)*ab", f"%%automaton {{}}\n{ENDS_IN_AB}"])
def test_an_input_is_run_unasked_and_has_a_verdict_whatever_is_shown(kernel, cell):
    _, run = kernel.run(cell.format("--input bab")).displays
    assert "Accepted: `bab`" in run["text/plain"]
    assert "ba  ✗ rejected" in kernel.run(cell.format("--input ba --show table")).shown


@pytest.mark.parametrize("empty", ['""', "ε", "λ", "“”"])
def test_the_empty_string_can_be_the_input(kernel, empty):
    assert "Accepted: the empty string" in kernel.run(f"%%regex --input {empty}\na*").shown


def test_awkward_symbols_can_be_the_input(kernel):
    ran = kernel.run('%%regex --input </script>&`\\"\n</script>&`\\\\["]')
    assert "✓ accepted" in ran.shown


def test_the_flags_change_how_an_expression_is_read_and_built(kernel):
    assert "NFA 14" in kernel.run("%%regex --thompson Louden\n(a|b)*abb").shown
    assert "(0 | 1)*" in kernel.run("%%regex --plus-is-union\n(0+1)*").shown
    assert "not in the alphabet" in kernel.run("%%regex --alphabet {0, 1} --input 2\n.*").shown
    assert "Step 2 of 22: `move(A, a)" in kernel.run("%%regex --show dfa --at 2\n(a|b)*abb").shown


@pytest.mark.parametrize(
    ("typed", "symbols"),
    [
        *((typed, "ab") for typed in ["ab", "a,b", "a, b", "a b", "{a,b}", "Σ = {a, b}", "[ab]"]),
        ("a，b", "ab"),
        ("{'a', 'b'}", "ab"),
        ("a-d,0-2_", "abcd012_"),
        ("{0, 1, ..., 4}", "01234"),
        ("+,-,*", "+-*"),
        ("+-/", "+-/"),
        (r"a,\,,\n,␣", "a,\n "),
        ("{}", "{}"),
        ("(,)", "()"),
    ],
)
def test_an_alphabet_is_read_as_people_type_it(typed, symbols):
    assert ALPHABET.read(typed) == Characters.of(symbols)


@pytest.mark.parametrize("typed", ["", ",", "z-a", "A-z", "a,ε", "a\\"])
def test_an_alphabet_that_makes_no_sense_is_refused(typed):
    with pytest.raises(Refusal):
        ALPHABET.read(typed)


def test_thousands_of_states_make_a_small_cell_and_a_billion_are_refused(kernel):
    ran = kernel.run("%%regex\n(a|b)*a(a|b){12}")
    assert "minimal DFA 8,192" in ran.shown and "window" in ran.shown
    assert sum(len(data["text/html"].encode()) for data in ran.displays) < 300_000
    assert "limit of 100,000 states" in kernel.run("%%regex\n(a|b)*a(a|b){30}").error


def test_a_cell_reads_a_file_in_place_of_its_text(kernel, tmp_path):
    file = tmp_path / "odd one.jff"
    file.write_text(JFLAP, encoding="utf-8-sig", newline="\r\n")
    magic = f'%%automaton --input <<< --file "{file}"'
    assert "ends in `odd`" in kernel.run(f"{magic}\n// from the tutorial\n").shown
    assert "no text of its own" in kernel.run(f"{magic}\nstart p").error
    file.unlink()
    assert "cannot be read" in kernel.run(magic).error


def test_the_command_line_shows_and_saves_both_kinds_of_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.jff").write_text(JFLAP, encoding="utf-8")
    (tmp_path / "x.regex").write_text("(a|b)*abb\n", encoding="utf-8")
    assert "a DFA on {even,odd}" in CliRunner().invoke(app, "show x.jff").stdout
    assert "Accepted" in CliRunner().invoke(app, "show x.regex --input abb").stdout
    assert CliRunner().invoke(app, "show x.regex --show nfa -o x.svg").exit_code == 0
    assert (tmp_path / "x.svg").read_text(encoding="utf-8").startswith("<svg")


def test_start_up_loads_nothing_of_automata():
    script = "import sys, glasscc_kernel.cells; print([m for m in sys.modules if 'automata' in m])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
