import pytest
from playwright.sync_api import expect

from support.browser import LAPTOP, PATIENCE, notebook_of

CELL = '%%regex --live --input "abb\\nab"\n(a|b)*abb'
COUNT_WIDGETS = """\
%%py
from ipywidgets.widgets.widget import _instances
print(len(_instances), "open, from", min(_instances, default=None))"""

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open(notebook_of(CELL, COUNT_WIDGETS)) as notebook:
        yield notebook


class Parts:
    def __init__(self, page):
        self.whole = page.locator(".gc-bench")
        self.editor, self.rival, self.strings = (
            self.whole.locator(".gc-bench-input :is(textarea, input)").nth(i) for i in range(3)
        )
        self.summary, self.verdicts, self.picture, self.cell = (
            self.whole.locator(f".gc-bench-{part}")
            for part in ("summary", "verdicts", "picture", "cell")
        )


@pytest.fixture
def bench(opened):
    opened.command("notebook:clear-all-cell-outputs")
    opened.run_all()
    parts = Parts(opened.page)
    expect(parts.picture.locator("svg").first).to_be_visible()
    return parts


def test_the_pictures_and_verdicts_follow_the_typing(bench):
    expect(bench.verdicts).to_contain_text("ab✗ rejects")
    bench.editor.click()
    bench.editor.press("Control+End")
    bench.editor.press_sequentially("|(z")
    expect(bench.summary).to_contain_text("error")
    expect(bench.picture.locator("svg").first).to_be_visible()
    bench.editor.press_sequentially("|ab)")
    expect(bench.verdicts).to_contain_text("ab✓ accepts")
    expect(bench.picture.locator("svg text", has_text="z").first).to_be_visible()
    expect(bench.cell).to_contain_text("(a|b)*abb|(z|ab)")


def test_a_symbol_goes_in_at_the_cursor_of_the_field_last_used(bench):
    bench.rival.fill("(a|)b")
    bench.rival.press("ArrowLeft")
    bench.rival.press("ArrowLeft")
    bench.whole.get_by_role("button", name="ε", exact=True).click()
    bench.whole.page.keyboard.type("c")
    expect(bench.rival).to_have_value("(a|εc)b")
    expect(bench.summary).to_contain_text("The second accepts ab")


def test_a_player_steps_inside_a_workbench(bench):
    bench.whole.get_by_role("button", name="NFA", exact=True).click()
    slider = bench.picture.locator("input[type=range]")
    last = int(slider.input_value())
    slider.press("ArrowLeft")
    expect(slider).to_have_value(str(last - 1))


def test_a_workbench_and_its_machines_fit_a_laptop(bench):
    assert bench.picture.evaluate("area => area.scrollHeight <= area.clientHeight")
    notebook = bench.whole.page.locator(".jp-WindowedPanel-outer").bounding_box()
    box = bench.whole.bounding_box()
    assert box["height"] <= notebook["height"]
    assert box["x"] + box["width"] <= LAPTOP["width"]


def test_running_the_cell_again_closes_every_old_widget(opened, bench):
    def census():
        count, _, _, first = opened.outputs.nth(1).locator("pre").inner_text().split()
        return int(count), first

    count, first = census()
    # With other text, only its id says that this is the same cell.
    opened.page.evaluate(
        "text => jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.setSource(text)",
        CELL + "b",
    )
    opened.run_all()
    expect(opened.outputs.nth(1)).not_to_contain_text(first)
    assert census()[0] == count > 0
    opened.page.evaluate(
        "text => jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.setSource(text)",
        CELL,
    )
