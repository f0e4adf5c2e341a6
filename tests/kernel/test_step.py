import html
import json
import re

import pytest
from typer.testing import CliRunner

from glasscc.diagnostics import CompileError
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.language import Session
from glasscc_widgets.runtime import debugger as panels

FACT = """\
int fact(int n) {
  if (n <= 1)
    return 1;
  return n * fact(n - 1);
}
printf("%d", fact(4));"""
DOUBLES = 'int n = 0; printf("n? "); scanf("%d", &n); printf("%d", 2 * n);'
COUNT = "%%py\nfrom ipywidgets.widgets.widget import _instances\nlen(_instances)"


class Page:
    """Stands in for the browser: it sends numbered commands, and reads the news."""

    def __init__(self, body, magic="%%c --step"):
        self.sent = 0
        run_cell(Source.read(f"{magic}\n{body}", "cell 1"), Session(), self)

    def show(self, picture):
        pass

    def open(self, widgets):
        self.panel = widgets

    def send(self, name, argument=""):
        self.sent += 1
        self.panel.commands.value = json.dumps([[self.sent, name, str(argument)]])

    def do(self, name, argument=""):
        self.send(name, argument)
        while self.says("running"):
            self.send("more")

    def says(self, fact):
        found = re.match(rf'<div[^>]* data-{fact}="([^"]*)"', self.panel.news.value)
        return found and found[1]

    def markup(self, part):
        return self.panel.news.value.split(f'<div data-part="{part}">')[1].split("<div data-part")[
            0
        ]

    def __getitem__(self, part):
        return html.unescape(re.sub(r"<[^>]*>", "", self.markup(part)))

    @property
    def frames(self):
        return re.findall(r"<b>(fact\(\d\))</b>", self.markup("stack"))


def test_a_breakpoint_stops_a_run_in_either_direction():
    page = Page(FACT)
    page.do("break", "source 4")
    page.do("run")
    assert page.frames == ["fact(4)", "fact(3)", "fact(2)", "fact(1)"]
    page.do("run")
    assert "24" in page["console"] and "exit code 0" in page["status"]
    page.do("run back")
    assert len(page.frames) == 4 and "24" not in page["console"]
    page.do("out back")
    assert len(page.frames) == 3


def test_the_timeline_of_a_short_program_is_whole_before_any_step_and_nothing_is_lit():
    page = Page(FACT)
    assert "line 7" in page["status"] and "gc-debug-changed" not in page.panel.news.value
    page.do("seek", page.says("furthest"))
    assert "exit code 0" in page["status"]


def test_a_command_that_is_sent_again_is_carried_out_once():
    page = Page("nop\nnop\nnop\nnop", "%%mips --step")
    page.panel.commands.value = json.dumps([[1, "into", ""]])
    page.panel.commands.value = json.dumps([[1, "into", ""], [2, "into", ""]])
    assert page.says("time") == page.says("heard") == "2"


def test_an_endless_loop_runs_a_slice_at_a_time_and_can_be_paused(monkeypatch):
    monkeypatch.setattr(panels, "PATIENCE", 0)
    page = Page("main: b main", "%%mips --step")
    page.send("run")
    first = int(page.says("time"))
    page.send("more")
    assert page.says("running") and int(page.says("time")) > first > 0
    page.send("pause")
    paused = page.says("time")
    page.send("more")
    assert "Paused" in page["status"] and page.says("time") == paused


def test_a_program_waits_for_a_typed_line_and_reads_it_again_after_going_back():
    page = Page(DOUBLES)
    page.do("run")
    assert page.says("waiting") and "n? " in page["console"]
    page.do("type", "21")
    assert "n? 42" in page["console"]
    page.do("start")
    page.do("run")
    assert "n? 42" in page["console"] and not page.says("waiting")


@pytest.mark.parametrize(
    ("magic", "body", "part", "expected"),
    [
        ("%%c --step --input 4", DOUBLES, "console", "n? 8"),
        ("%%mips --step --input 4", "li $v0, 5\nsyscall", "registers", "$v04"),
        ("%%c --step --limit 100", "for (;;) {}", "status", "100 instructions"),
        ("%%mips --step --limit 100", "main: b main", "status", "100 instructions"),
        ("%%c --step", "int a[2], b, i = 2;\na[i] = 1;", "source", "a[i] = 1;error: "),
        ("%%c --step --unchecked", "int a[2], b, i = 2;\na[i] = 1;", "status", "exit code 0"),
        ("%%c --step", "int main(void) {\nint n;\nreturn n; }", "source", "return n; }warning: "),
        ("%%mips --step", '.data\ns: .asciiz "hey"\n.text\nnop', "data", '"hey·"'),
        ("%%mips --step", "li.d $f2, 2.5\nadd.d $f4, $f2, $f2", "registers", "$f22.5$f45"),
    ],
)
def test_after_a_run_the_panes_show(magic, body, part, expected):
    page = Page(body, magic)
    page.do("run")
    assert expected in page[part]


def test_a_pseudo_instruction_shows_what_it_became_and_its_bits():
    page = Page("li $t0, 0x12345678", "%%mips --step")
    page.do("instruction")
    page.do("into")
    assert "became lui $at, 4660; ori $t0, $at, 22136" in page["became"]
    assert re.findall(r">([01]+)</b>", page.markup("encoding")) == [
        *("001101", "00001", "01000", f"{0x5678:016b}")
    ]
    assert re.findall(r'changed"[^>]*watch="([^"]+)', page.markup("registers")) == ["$at"]


@pytest.mark.parametrize("type_", ["int", "double"])
def test_clicking_a_variable_goes_to_its_last_change_and_offers_the_way_back(type_):
    page = Page(f"{type_} x;\nx = 1;\nx = 2;\nputchar(65);")
    page.do("run")
    end = page.says("time")
    page.do("watch", re.search(r'data-watch="(\d+)"', page.markup("data"))[1])
    assert "line 4" in page["status"] and 'data-do="return"' in page.markup("status")
    page.do("return")
    assert page.says("time") == end


def test_the_students_text_stays_text_in_every_pane():
    page = Page('char s[] = "<img src=x>"; // <img>\nputs(s);')
    page.do("run")
    assert "<img src=x>" in page["console"] and "// <img>" in page["source"]
    assert "<img" not in page.panel.news.value + page.panel._repr_mimebundle_()["text/html"]


def test_a_long_program_is_shown_around_its_current_line():
    page = Page("nop\n" * 3000 + "li $t7, 1", "%%mips --step")
    page.do("seek", 3000)
    assert "li $t7, 1" in page["source"] and "2,401 more lines" in page["source"]


def test_a_picture_of_a_whole_run_is_refused_beside_step():
    with pytest.raises(CompileError, match="leave out `frames` or `--step`"):
        Page(FACT, "%%c --step --show frames")


def test_a_stepped_cell_prints_nothing_but_its_functions_are_remembered(kernel):
    ran = kernel.run(f"%%c --step\n{FACT}")
    assert ran.stdout == "" and "application/vnd.jupyter.widget-view+json" in ran.displays[0]
    assert '→   7  printf("%d", fact(4));' in ran.shown and "opcode" in ran.shown
    assert kernel.run("fact(5)").value == "120"


def test_the_debugger_sees_the_notebooks_memory_but_leaves_it_alone(kernel):
    kernel.run("int x = 1234;")
    assert "1234" in kernel.run("%%c --step\nx = 5;").shown
    assert "only a run gives `x`" in kernel.run("%%c --step\nint x = 6;").shown
    assert kernel.run("x").value == "1234"


def test_a_cell_with_nothing_to_run_says_so_and_is_remembered(kernel):
    assert "nothing to step through" in kernel.run("%%c --step\nint one(void) { return 1; }").shown
    assert kernel.run("one()").value == "1"


def test_running_a_cell_again_closes_its_old_debugger(kernel):
    kernel.run("%%mips --step\nnop")
    count = kernel.run(COUNT).value
    kernel.run("%%mips --step\nnop")
    assert kernel.run(COUNT).value == count != "0"


def test_the_command_line_says_that_step_needs_a_notebook(tmp_path):
    (file := tmp_path / "a.s").write_text("nop", encoding="utf-8")
    ran = CliRunner().invoke(app, ["run", str(file), "--step"])
    assert ran.exit_code == 1 and "needs a notebook" in ran.stderr and "%%mips --step" in ran.stderr
