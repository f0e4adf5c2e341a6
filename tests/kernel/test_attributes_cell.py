import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from glasscc import AttributeGrammar, limits
from glasscc.attributes import examples
from glasscc.attributes.examples import EXAMPLES
from glasscc.diagnostics import GlassError
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.language import Session
from glasscc_kernel.languages.attributes import PICTURES
from glasscc_widgets.drawing import draw
from glasscc_widgets.live import BODY, CHOICE

CALCULATOR, BASED = examples.CALCULATOR.text, examples.BASED.text
CIRCULAR = "S -> A { A.i = A.s + 1; S.val = A.s }\nA -> a { A.s = A.i * 2 }"
AMBIGUOUS = "E -> E1 - E2 { E.val = E1.val - E2.val }\nE -> num { E.val = num.val }"
DIVISION = "S -> num1 / num2 { print('dividing'); S.val = num1.val / num2.val }"
each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)


class Cell:
    def __init__(self, flags, body):
        self.pictures, self.workbench, self.error, session = [], None, None, Session()
        try:
            run_cell(Source.read(f"%%attributes {flags}\n{body}", "cell 1"), session, self)
        except GlassError as error:
            self.error = str(error)
        self.last = session.last
        self.text = squeezed(self.pictures)
        self.html = "".join(picture.html for picture in self.pictures)

    def show(self, picture):
        self.pictures.append(picture)

    def open(self, workbench):
        self.workbench = workbench


def squeezed(pictures):
    return re.sub(" +", " ", "\n".join(picture.text for picture in pictures))


def picked(workbench, *picks):
    workbench.picks.value += "".join(f" {pick}" for pick in picks)
    return squeezed(workbench.shown)


def test_a_cell_echoes_its_rules_and_gives_the_value_unasked():
    cell = Cell('--input "3 * 5 + 4"', CALCULATOR)
    for fact in ("E → E1 + T E.val = E1.val + T.val", "Inherited (none)", "Class S-attributed"):
        assert fact in cell.text
    assert "E.val = 19" in cell.text
    assert "Dependency graph" in cell.html
    assert cell.last.evaluate("2 * 4").root == {"val": 8}


def test_the_verdict_names_the_equation_that_decides_it():
    assert re.search("Neither .* is `num.base = suffix.base`", Cell("--input 345o", BASED).text)
    assert re.search(
        "L-attributed.* is `L.inh = T.type`", Cell("", examples.DECLARATIONS.text).text
    )


def test_declared_precedence_is_echoed_loosest_first():
    assert "%left or; %left and; %right not" in Cell("", examples.BACKPATCHING.text).text


@pytest.mark.parametrize("name", PICTURES)
def test_the_results_are_there_whichever_picture_is_asked_for(name):
    cell = Cell(f'--input "a = b + - c" --show {name}', examples.THREE_ADDRESS.text)
    assert "101: t2 = b + t1" in cell.text
    assert "95-2+" in Cell(f"--input 9-5+2 --show {name}", examples.POSTFIX.text).text


@each_example
def test_without_an_input_a_short_sentence_is_evaluated_and_named(example):
    cell = Cell("", example.text)
    assert cell.error is None
    assert "one of the shortest sentences" in cell.text


def test_a_made_up_name_is_never_a_keyword():
    assert "The input is `x y`" in Cell("", "S -> x id { S.val = id.name }").text


def test_a_grammar_without_sentences_says_so():
    assert "derives no sentence" in Cell("", "S -> S1 a { S.val = S1.val }").error


def test_an_ambiguous_input_shows_both_trees_and_has_no_value():
    cell = Cell("--input 9-5-2 --show order,stack", AMBIGUOUS)
    assert "ambiguous" in cell.error
    assert "E[E[E[num] - E[num]] - E[num]]" in cell.text
    assert "E[E[num] - E[E[num] - E[num]]]" in cell.text
    assert "Result" not in cell.text


def test_a_cycle_is_drawn_and_then_fails_the_cell():
    cell = Cell("--show tree", CIRCULAR)
    assert "`A.i` needs `A.s`, which needs `A.i`" in cell.error
    assert "The cycle is" in cell.text
    assert "<svg" in cell.html


def test_a_failed_equation_shows_how_far_the_evaluation_got():
    cell = Cell("--input 1/0", DIVISION)
    assert "zero" in cell.error
    assert "Printed dividing" in cell.text


def test_an_input_that_is_no_sentence_still_has_the_echo(tmp_path):
    cell = Cell(f'--input "3 + + 4" --save "{tmp_path / "a.svg"}"', CALCULATOR)
    assert "the input has `+`" in cell.error
    assert "S-attributed" in cell.text


def test_the_value_stack_holds_the_handle_before_each_reduction():
    text = Cell('--input "3 * 5 + 4" --show stack --at 7', CALCULATOR).text
    assert "7 T * F 3 _ 5 + 4 $ reduce T → T1 * F\n8 T 15 + 4 $" in text
    assert "14 E 19 $ ✓ accept" in text
    assert "Step 7 of 14: Reduce by `T → T1 * F`: `T.val = 3 * 5 = 15`" in text


@pytest.mark.parametrize(
    ("rules", "text", "reason"),
    [
        (BASED, "345o", "not S-attributed"),
        (examples.POSTFIX.text, "9-5", "stands inside the body"),
        (AMBIGUOUS, "9-5", "LR(1) table has 1 conflict"),
    ],
)
def test_where_there_is_no_value_stack_the_picture_says_why(rules, text, reason):
    cell = Cell(f"--input {text} --show stack", rules)
    assert cell.error is None
    assert reason in cell.pictures[-1].text


@pytest.mark.parametrize(
    ("rules", "text", "last_row"),
    [
        (f"%left -\n{AMBIGUOUS}", "9-5-2", "E 2 $ ✓ accept"),
        (f"%right -\n{AMBIGUOUS}", "9-5-2", "E 6 $ ✓ accept"),
        (f"E' -> E {{ E'.val = -E.val }}\n{CALCULATOR}", "2", "E' -2 $ ✓ accept"),
        (f"S -> E $ {{ S.val = E.val }}\n{CALCULATOR}", "2", "S 2 ✓ accept"),
        ("S -> ε { S.val = 0 }", "ε", "S 0 $ ✓ accept"),
    ],
)
def test_the_value_stack_ends_with_the_value_of_the_root(rules, text, last_row):
    assert last_row in Cell(f"--input {text} --show stack", rules).text


def test_a_long_parse_shows_its_start_and_says_so():
    cell = Cell(f"--input {'+'.join('1' * 400)} --show stack", CALCULATOR)
    assert "E.val = 400" in cell.text
    assert "Only the first 200 of 2,000 moves" in cell.text
    assert cell.pictures[-1].size < limits.PICTURE_SIZE


def test_markup_in_a_rule_stays_text():
    rules = "S -> '<b>' { S.val = '</script><i>' }"
    workbench = Cell("--live", rules).workbench
    picked(workbench, 0)
    html = Cell("--show stack", rules).html + "".join(each.html for each in workbench.shown)
    assert "&lt;/script&gt;&lt;i&gt;" in html
    assert "<i>" not in html


@pytest.mark.parametrize("flags", ["", "--show stack --at 2"])
def test_a_picture_is_saved_as_svg(flags, tmp_path):
    file = tmp_path / "picture.svg"
    assert Cell(f'--input 42 {flags} --save "{file}"', CALCULATOR).error is None
    assert "42" in "".join(ElementTree.parse(file).getroot().itertext())


def test_the_command_line_shows_a_file_and_fails_on_a_cycle(tmp_path):
    (good := tmp_path / "sums.ag").write_text(CALCULATOR, encoding="utf-8")
    (bad := tmp_path / "ring.ag").write_text(CIRCULAR, encoding="utf-8")
    assert "E.val = 19" in CliRunner().invoke(app, ["show", str(good), "--input", "3*5+4"]).stdout
    assert CliRunner().invoke(app, ["check", str(good)]).exit_code == 0
    for command in ("show", "check"):
        result = CliRunner().invoke(app, [command, str(bad)])
        assert (result.exit_code, "form a cycle" in result.stderr) == (1, True)


def test_the_objects_of_the_library_draw_themselves():
    grammar = AttributeGrammar(CALCULATOR)
    assert "S-attributed" in draw(grammar).text
    assert "E.val = 6" in draw(grammar.evaluate("2*3")).text
    assert "Dependency graph" in draw(grammar.graph("2*3")).html


def test_the_registry_of_languages_does_not_load_attribute_grammars():
    code = "import sys, glasscc_kernel.cells; sys.exit('glasscc.attributes' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_pick_that_is_not_ready_is_told_what_it_waits_for():
    workbench = Cell("--live --input 2+3", CALCULATOR).workbench
    root = len(AttributeGrammar(CALCULATOR).graph("2+3").instances) - 1
    assert "waits for `E1.val` and `T.val`, in" in picked(workbench, root)
    assert "waits for `T.val`, in `E.val = E1.val + T.val`.\n4 of 8" in picked(
        workbench, 0, 1, 2, 3, root
    )
    assert "Done already" in picked(workbench, 0)
    assert "3 of 8" in picked(workbench, "undo")
    assert "2 boxes are ready" in picked(workbench, "hint")
    assert "All 8 are evaluated" in picked(workbench, 4, 5, 6, 3, root)
    assert "0 of 8" in picked(workbench, "restart")


def test_effects_run_in_the_order_that_was_picked():
    workbench = Cell("--live", "S -> a { print('x'); print('y') }").workbench
    assert "Printed yx" in picked(workbench, 1, 0)


def test_picks_outlive_a_change_of_tab_but_not_an_edit():
    workbench = Cell("--live --input 2", CALCULATOR).workbench
    picked(workbench, 0)
    workbench.fields[CHOICE].value = "tree"
    workbench.fields[CHOICE].value = "dependencies"
    assert "1 of 4" in picked(workbench)
    workbench.fields["--input"].value = "2+3"
    assert "0 of 8" in picked(workbench)


def test_the_workbench_explains_a_cycle_a_fault_and_a_limit():
    workbench = Cell("--live", CIRCULAR).workbench
    assert "The rest wait for a cycle" in picked(workbench)
    workbench.fields[BODY].value = DIVISION
    workbench.fields["--input"].value = "1/0"
    assert "Ready, but it fails" in picked(workbench, 0, 1, 2, 3)
    workbench.fields["--input"].value = "1" * 300
    assert "the limit in a workbench" in picked(workbench)


@each_example
def test_every_preset_draws_in_every_tab(example):
    workbench = Cell("--live", CALCULATOR).workbench
    workbench.presets.value = example.title
    assert workbench.texts["--input"] == example.input
    for name in PICTURES:
        workbench.fields[CHOICE].value = name
        remarks, verdict, picture = workbench.shown
        assert (remarks.text, "attributed" in verdict.text) == ("", True)
        assert "<svg" in picture.html or "no value stack" in picture.text
