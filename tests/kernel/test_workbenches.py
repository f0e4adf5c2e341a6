import random
import subprocess
import sys

import pytest
from ipywidgets.widgets.widget import _instances

from glasscc.diagnostics import CompileError
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.language import Session
from glasscc_widgets.live import BODY, CHOICE
from support.kernel import started

ENDS_IN_AB = "start p\naccept r\np -a,b-> p\np -a-> q\nq -b-> r"
COUNT = "%%py\nfrom ipywidgets.widgets.widget import _instances\nlen(_instances)"


class FrontEnd:
    def __init__(self, cell):
        self.pictures, self.workbench = [], None
        run_cell(Source.read(cell, "cell 1"), Session(), self)

    def show(self, picture):
        self.pictures.append(picture)

    def open(self, workbench):
        self.workbench = workbench


def said(cell):
    return "\n".join(picture.text for picture in FrontEnd(cell).pictures)


def twin(workbench):
    return workbench._repr_mimebundle_()["text/plain"]


def test_a_cell_without_live_never_imports_ipywidgets_or_matplotlib():
    script = (
        "import sys, IPython\n"
        "shell = IPython.InteractiveShell.instance()\n"
        "shell.run_cell('%load_ext glasscc_kernel')\n"
        "shell.run_cell('%%regex --compare a+\\na*').raise_error()\n"
        "assert not {'ipywidgets', 'matplotlib'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_a_python_notebook_has_workbenches_too_and_closes_old_ones():
    with started("python3") as kernel:
        kernel.run("%load_ext glasscc_kernel")
        [shown] = kernel.run("%%regex --live --input ab\na*b").displays
        assert "application/vnd.jupyter.widget-view+json" in shown
        assert "✓ accepts" in shown["text/plain"] and "<svg" in shown["text/html"]
        count = kernel.run(COUNT).value
        kernel.run("%%regex --live --input ab\na*b")
        assert kernel.run(COUNT).value == count != "0"


def test_closing_a_workbench_leaves_no_layout_or_style_behind():
    before = set(_instances)
    workbench = FrontEnd("%%regex --live\na").workbench
    workbench.fields[BODY].value = "ab"
    assert set(_instances) > before
    workbench.close()
    assert set(_instances) == before


def test_a_workbench_opens_on_half_typed_text_and_recovers():
    workbench = FrontEnd("%%regex --live --input ab\n(a|b").workbench
    assert "error" in twin(workbench) and "^" in twin(workbench)
    workbench.fields[BODY].value = "(a|b)*"
    assert "error" not in twin(workbench) and "✓ accepts" in twin(workbench)


def test_an_exploding_expression_still_gets_verdicts_from_its_nfa():
    cell = f"%%regex --live --show min --input {'a' * 31}\n(a|b)*a(a|b){{30}}"
    text = twin(FrontEnd(cell).workbench)
    assert "the limit in a workbench" in text and "✓ accepts" in text


def test_a_dfa_of_few_states_but_many_edges_is_not_laid_out_at_every_key():
    workbench = FrontEnd(
        "%%regex --live --show min\n[a-f]*(ab|cd|ef|ba|dc|fe|ac|bd)[a-f]"
    ).workbench
    assert "too large to redraw as you type" in twin(workbench)


@pytest.mark.parametrize("cell", ["%%regex --live\na", f"%%automaton --live\n{ENDS_IN_AB}"])
def test_every_example_and_every_tab_draws(cell):
    workbench = FrontEnd(cell).workbench
    for name in workbench.bench.presets:
        workbench.presets.value = name
        assert workbench.texts[BODY] == workbench.bench.presets[name][BODY]
        assert "minimal DFA:" in twin(workbench)
    for name in workbench.bench.pictures:
        workbench.fields[CHOICE].value = name
        assert "error" not in twin(workbench)


def test_the_copied_cell_opens_the_same_workbench_whatever_was_typed():
    chance = random.Random(1)
    workbench = FrontEnd("%%regex --plus-is-union --live --alphabet ab\na+b").workbench
    pieces = [*"an \"'\\“«»,", "--x", "//", r"\n"]
    for _ in range(40):
        strings = "".join(chance.choices([*pieces, "\n"], k=chance.randrange(6)))
        rival = "".join(chance.choices(pieces, k=chance.randrange(6)))
        texts = {BODY: "(", "--input": strings, "--compare": rival, CHOICE: "dfa"}
        cell = workbench.as_cell(texts)
        assert cell.startswith("%%regex --plus-is-union --live --alphabet ab")
        assert FrontEnd(cell).workbench.texts == texts, cell


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("%%regex --compare (a*b*)*\n(a|b)*", "Equal."),
        ("%%regex --compare a*|b*\n(a|b)*", "The first accepts `ab`, and the second does not."),
        ("%%regex --compare a*\na+", "The second accepts the empty string"),
        ("%%regex --compare digit digit*\ndigit = [0-9]\ndigit+", "Equal."),
        ("%%regex --plus-is-union --compare (1+0)*\n(0+1)*", "Equal."),
        ("%%regex --compare (0+1)*\n(0|1)*", "--plus-is-union"),
        ("%%regex --alphabet ab --compare .*\n(a|b)*", "Equal."),
        ('%%regex --compare "start p; accept p; p -a-> p"\na*', "Equal."),
        ('%%regex --compare "start; x"\nstart;x', "Equal."),
        (f"%%automaton --compare (a|b)*ab\n{ENDS_IN_AB}", "Equal."),
        (f"%%automaton --compare a*ab\n{ENDS_IN_AB}", "The first accepts `bab`"),
    ],
)
def test_a_comparison_says_equal_or_who_accepts_a_shortest_difference(cell, expected):
    assert expected in said(cell)


def test_a_mistake_in_the_second_expression_is_blamed_on_the_flag():
    with pytest.raises(CompileError, match=r"--compare, line 1 \|  \(a"):
        said("%%regex --compare (a\nd = [0-9]\nd")
