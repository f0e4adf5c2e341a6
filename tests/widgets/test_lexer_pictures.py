import random
import re
from itertools import combinations

import pytest
from typer.testing import CliRunner

import glasscc
from glasscc import CompileError, Lexer, limits
from glasscc.automata.lexer_code import scanner_in_c
from glasscc.machine.console import Console
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.language import Session
from glasscc_widgets.automata import lexer_pictures, lexer_run
from glasscc_widgets.automata.lexer_tape import bracket, tape
from glasscc_widgets.drawing import draw
from glasscc_widgets.figure import Text, text_width
from glasscc_widgets.scene import frame_at

WORDS = 'IF if\nID [a-z]+\nLEQ "<="\nskip [ \\t\\n]+'
PASCAL = 'INT [0-9]+\nREAL [0-9]+"."[0-9]+\nRANGE ".."'


class Screen(list):
    show = list.append

    def console(self, stdin):
        return Console()

    @property
    def text(self):
        return "\n".join(picture.text for picture in self)


def cell(text):
    run_cell(Source(text), Session(), screen := Screen())
    return screen


def steps_of(rules, text):
    return lexer_run.scene(Lexer(rules), text).steps


def test_a_retreat_takes_back_the_states_beyond_the_last_one_that_accepted():
    steps = steps_of(PASCAL, "12..5")
    [number] = [n for n, step in enumerate(steps, 1) if step.sentence.startswith("Retreat")]
    assert "The match is `12`, and `.` goes back" in steps[number - 1].sentence
    trail = [key for step in steps[:number] for key in step.show]
    assert len(trail) == 3
    assert [key for key in trail if key in frame_at(steps, number).hidden] == trail[2:]


def test_priority_gets_a_step_only_where_rules_tie():
    [tie] = [step for step in steps_of(WORDS, "if iffy") if "written first" in step.sentence]
    assert tie.sentence.startswith("`if` matches `IF` (rule 1), but also `ID` (rule 2).")
    assert "rule1" in tie.lit
    assert "rule2" in tie.near


def test_the_tokens_appear_one_at_a_time_and_in_order():
    shown = [k for step in steps_of(WORDS, "if x<=y") for k in step.show if k.startswith("token")]
    assert shown == ["token0", "token2", "token3", "token4", "token6"]


def test_names_under_the_tape_neither_overlap_nor_stick_out():
    lexer = Lexer('SEMICOLON ;\nLEFT_BRACKET "("\nID [a-z]+')
    text = ";;((;a;abc;" * 5
    figure = tape(text, lexer.minimal_dfa(), [], [bracket(t) for t in lexer.tokens(text)])
    parts = [part for part in figure.parts if part.key.startswith("token")]
    names = [shape for part in parts for shape in part.shapes if isinstance(shape, Text)]
    half = {name: text_width(name.text, name.size) / 2 for name in names}
    assert len({part.key for part in parts}) == len(lexer.tokens(text))
    assert all(half[name] <= name.at.x <= figure.width - half[name] for name in names)
    for one, other in combinations(names, 2):
        assert one.at.y != other.at.y or abs(one.at.x - other.at.x) >= half[one] + half[other]


def test_a_cell_shows_the_scan_up_to_an_error_and_then_fails():
    screen = Screen()
    with pytest.raises(CompileError, match="`@`, at line 2, column 2"):
        run_cell(Source(f'%%lexer --input "if x\\n\\t@ y"\n{WORDS}'), Session(), screen)
    assert "ID     x     1:4\nerror:" in screen.text


def test_a_doubled_backslash_keeps_an_escape_as_two_characters():
    assert "PAIR" in cell("%%lexer --input \\\\t\nTAB \\t\nPAIR \\\\t")[-1].text


def test_a_cell_says_how_it_read_each_line_and_draws_the_minimal_dfa_unasked():
    echo, machine = cell("%%lexer\nd = [0-9]\nEQ ==\nN d+")
    assert [line.split()[-2:] for line in echo.text.splitlines()[:3]] == [
        ["d", "[0-9]"],
        ["EQ", "=·="],
        ["N", "{d}+"],
    ]
    assert machine.text.startswith("Minimal DFA: 4 states")
    assert draw(Lexer("d = [0-9]\nEQ ==\nN d+")).text == f"{echo.text}\n{machine.text}"


@pytest.mark.parametrize("name", ["nfa", "dfa", "min", "table"])
def test_accepting_states_show_their_tokens(name):
    picture = cell(f"%%lexer --show {name}\n{WORDS}")[-1]
    accepting = re.findall(r"\* *\w+ +(\w+)", picture.text)
    assert set(accepting) == {"IF", "ID", "LEQ", "skip"}
    assert ("IF over ID" in picture.text) == (name == "dfa")


def test_an_empty_input_has_no_tokens():
    assert cell(f'%%lexer --input ""\n{WORDS}')[-1].text == "no tokens"


def test_a_long_input_is_cut_short_but_scanned_to_its_end():
    picture = lexer_run.run(Lexer(WORDS), "ab " * 5000 + "@")
    assert "first 80 of 15,001 characters" in picture.text
    assert "first 200 of 5,000 tokens" in picture.text
    assert "column 15001" in picture.text


def test_many_long_retreats_keep_within_the_size_of_a_picture():
    picture = lexer_run.run(Lexer("A a\nB a{90}b"), "a" * 80, at=10**6)
    assert "The steps stop here. Going on in the same way gives 80 tokens." in picture.text
    assert picture.size < limits.PICTURE_SIZE


def test_a_large_dfa_is_shown_as_the_moves_that_the_input_makes():
    keywords = ["while", "return", "struct", "double", "unsigned"]
    lexer = Lexer("\n".join(f"{word.upper()} {word}" for word in keywords))
    scene = lexer_run.scene(lexer, "while")
    assert len(scene.shelves[1][0].content.rows) == 6
    assert "only the moves that this input makes" in scene.notes[0]


def test_markup_in_rules_and_input_stays_text():
    text = "</script><u>`"
    screen = cell(f'%%lexer --show run,nfa,dfa,table,code --input "{text}"\nTAG "{text}"')
    assert not any("<u>" in picture.html for picture in screen)


def printed_by_c(lexer, text):
    result = glasscc.compile(scanner_in_c(lexer, text)).run()
    return result.stdout if result.exit_code == 0 else None


def test_the_scanner_in_c_cuts_text_as_the_library_does():
    rules = f'{PASCAL}\nint [a-zé]+\nEOF "??/"\n字 [^0-9a-zé. ]\nskip " "\nskip "/*" [^*]* "*/"'
    lexer, chance, outcomes = Lexer(rules), random.Random(1), set()
    pieces = [
        "1",
        "2.5",
        "..",
        ".",
        "aé",
        "??/",
        "漢",
        "😀",
        " ",
        "/*",
        "*/",
        '"',
        "\\",
        "\n",
        "%$",
    ]
    for _ in range(8):
        text = "".join(chance.choices(pieces, k=14))
        try:
            expected = "".join(f"{token.name} {token.text}\n" for token in lexer.tokens(text))
        except CompileError:
            expected = None
        assert printed_by_c(lexer, text) == expected
        outcomes.add(expected is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize("rules", ["NOTHING ∅", "ALL [\\s\\S]", "skip a*"])
def test_even_the_smallest_lexers_give_c_that_runs(rules):
    assert printed_by_c(Lexer(rules), "") == ""


def test_the_listing_runs_as_a_c_cell():
    console, screen = Console(), Screen()
    screen.console = lambda stdin: console
    run_cell(Source(lexer_pictures.code(Lexer(WORDS), "if iffy").text), Session(), screen)
    assert console.output == "IF if\nID iffy\n"
    assert screen == []


def test_a_file_of_rules_scans_standard_input(tmp_path):
    (file := tmp_path / "words.lexer").write_text(WORDS)
    result = CliRunner().invoke(app, ["run", str(file)], input="if\r\n x")
    assert (result.exit_code, result.stdout) == (0, "1:1\tIF\tif\n2:2\tID\tx\n")


def test_a_list_of_tokens_stops_at_the_limit_on_output(tmp_path):
    (file := tmp_path / "long.lexer").write_text(f"{'N' * 2000} a")
    result = CliRunner().invoke(app, ["run", str(file)], input="a" * 1000)
    assert result.exit_code == 1
    assert result.stderr.startswith("error: the program was stopped at its limit of 1 MB")
