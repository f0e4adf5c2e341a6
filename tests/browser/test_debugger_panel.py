import pytest
from playwright.sync_api import expect

from support.browser import LAPTOP, PATIENCE, notebook_of

FACT = """\
%%c --step
int fact(int n) {
  if (n <= 1)
    return 1;
  return n * fact(n - 1);
}
int main(void) {
  printf("%d", fact(4));
}"""
ASKS_THEN_SPINS = "%%mips --step\nli $v0, 5\nsyscall\n" + "nop\n" * 60 + "spin: b spin"
CALLS = ["main()", "fact(4)", "fact(3)", "fact(2)", "fact(1)"]

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open(notebook_of(FACT, ASKS_THEN_SPINS, "6 * 7")) as notebook:
        notebook.run_all()
        yield notebook


class Face:
    def __init__(self, notebook, cell):
        self.whole = notebook.outputs.nth(cell).locator(".gc-debug")
        self.keys = notebook.page.keyboard
        self.frames = self["stack"].locator(".gc-debug-record > :first-child > b")
        self.line = self["source"].locator(".gc-debug-now")
        expect(self["status"]).to_contain_text("executed")

    def __getitem__(self, part):
        return self.whole.locator(f'[data-part="{part}"]')

    def press(self, label):
        self.whole.get_by_role("button", name=label, exact=True).click()


def test_fact_steps_forwards_and_back_and_its_frames_can_be_read(opened):
    face = Face(opened, 0)
    face["source"].locator(".gc-debug-line", has_text="if (n <= 1)").click()
    for depth in range(2, 6):
        face.press("Run ▸▸")
        expect(face.frames).to_have_text(CALLS[:depth])
    face.keys.press("ArrowRight")
    expect(face.line).to_contain_text("return 1;")
    expect(face["stack"].locator("[data-role]:text-is('n') + span")).to_have_text(list("4321"))
    face.keys.press("r")
    expect(face["console"]).to_contain_text("24")

    for depth in range(5, 1, -1):
        face.keys.press("Shift+R")
        expect(face.frames).to_have_text(CALLS[:depth])
    expect(face["console"]).not_to_contain_text("24")
    face.press("◂ Out")
    expect(face.frames).to_have_text(["main()"])
    face.whole.get_by_label("Timeline").fill("0")
    expect(face["status"]).to_contain_text("At the start")

    box = face.whole.bounding_box()
    assert box["height"] <= LAPTOP["height"] - 200
    assert box["x"] + box["width"] <= LAPTOP["width"]
    expect(opened.page.locator(".jp-CodeCell")).to_have_count(3)
    assert opened.page.locator(".jp-RawCell").count() == 0, "JupyterLab took `r` for itself"


def test_input_is_typed_a_loop_is_paused_and_a_breakpoint_leaves_the_scrolling_alone(opened):
    face = Face(opened, 1)
    face.press("Run ▸▸")
    expect(face.whole.get_by_label("Input", exact=True)).to_be_focused()
    face.keys.type("77\n")
    expect(face["status"]).to_contain_text("Running")
    opened.outputs.nth(2).locator(".jp-OutputArea-output").evaluate("old => old.remove()")
    opened.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 2")
    opened.command("notebook:run-cell")
    expect(opened.outputs.nth(2)).to_contain_text("42")
    expect(face["status"]).to_contain_text("Running")
    face.press("Pause")
    expect(face["status"]).to_contain_text("Paused")
    expect(face.line).to_contain_text("spin")
    expect(face.line).to_be_in_viewport()

    face["source"].evaluate("pane => pane.scrollTop = 0")
    face["source"].locator('[data-break="source 5"]').click()
    expect(face["source"]).to_contain_text("●")
    assert face["source"].evaluate("pane => pane.scrollTop") == 0

    face["registers"].locator('[data-watch="$v0"]').click()
    expect(face["status"]).to_contain_text("from 5 to 77")
    expect(face.line).to_contain_text("syscall")
