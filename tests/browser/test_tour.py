from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import glasscc
from glasscc_widgets.code_pictures import PICTURES
from support.browser import notebook_of

TOUR = Path(__file__).parents[2] / "lessons" / "01-tour.ipynb"


@pytest.fixture(scope="module")
def tour(lab):
    with lab.open(TOUR) as opened:
        opened.run_all()
        yield opened


def titled(opened, title):
    heading = opened.page.locator(f'.gc-heading > b:text-is("{title}")')
    return opened.page.locator(".gc", has=heading).first


def panes_of(stages):
    return [stages.locator(".gc-pane").nth(n) for n in range(3)]


def lit(pane):
    return pane.locator("[data-lit=exact]")


def test_the_tour_runs_to_its_end_and_shows_its_pictures(tour):
    expect(tour.outputs.filter(has_text="-40 C is -40 F")).to_have_count(1)
    for title in ("Tokens", "Three-address code", "Stages", "Machine code"):
        expect(titled(tour, title)).to_be_visible()
    for title in ("Parse tree", "Abstract syntax tree"):
        expect(titled(tour, title).locator("svg")).to_be_visible()
        expect(titled(tour, title).locator("img")).to_be_hidden()


def test_pointing_at_a_line_lights_its_counterparts(tour):
    c, ir, mips = panes_of(titled(tour, "Stages"))
    ir.locator("[data-step]", has_text="*").hover()
    expect(lit(c)).to_contain_text("return 32")
    expect(lit(mips).filter(has_text="mul")).to_have_count(1)
    expect(lit(mips).filter(has_text="div")).to_have_count(0)
    assert tour.page.evaluate("String([...CSS.highlights.get('gc-part')][0])") == "celsius * 9"

    mips.locator("[data-step]", has_text="div").first.hover()
    expect(lit(ir)).to_contain_text("/")

    c.locator("[data-line]", has_text="return").hover()
    expect(lit(ir)).to_contain_text(["*", "/", "+", "RETURN"])


def test_the_arrow_keys_move_the_light_and_not_the_notebooks_selection(tour):
    _, ir, _ = panes_of(titled(tour, "Stages"))
    ir.locator("[data-step]", has_text="*").click()
    tour.page.keyboard.press("ArrowDown")
    expect(lit(ir)).to_contain_text("/")
    expect(tour.page.locator(".jp-Cell.jp-mod-active .gc-panes")).to_have_count(1)


def test_stages_fits_a_laptops_screen_and_its_registers_are_not_taken_for_formulas(tour):
    stages = titled(tour, "Stages")
    box, window = stages.bounding_box(), tour.page.locator(".jp-Notebook").bounding_box()
    assert box["x"] + box["width"] <= window["x"] + window["width"]
    assert box["height"] <= window["height"]
    expect(tour.page.locator(".gc mjx-container")).to_have_count(0)


def test_a_tree_follows_the_theme(tour):
    def brightness():
        text = titled(tour, "Parse tree").locator("svg text").first
        return text.evaluate("text => +getComputedStyle(text).fill.match(/\\d+/)")

    assert brightness() < 64
    tour.set_theme(dark=True)
    assert brightness() > 192
    tour.set_theme(dark=False)


def test_counterparts_are_scrolled_into_view_in_their_own_copy_of_a_picture(browser):
    source = "int f(int x) {\n" + "x = x * 3 + 1;\n" * 15 + "return x; }"
    html = PICTURES["stages"](glasscc.compile(source).translation).html
    with browser.new_page() as page:
        page.set_content(html * 2)
        first, second = page.locator(".gc").all()
        c, _, mips = panes_of(second)
        c.locator("[data-line]", has_text="return").hover()
        row, pane = lit(mips).first.bounding_box(), mips.bounding_box()
        assert pane["y"] <= row["y"] <= pane["y"] + pane["height"] - row["height"]
        expect(lit(first)).to_have_count(0)


def test_pictures_can_be_read_in_a_notebook_that_is_not_trusted(lab):
    translation = glasscc.compile("int twice(int n) { return n + n; }").translation
    notebook = notebook_of("ast", "stages")
    for cell in notebook.cells:
        bundle = PICTURES[cell.source](translation)._repr_mimebundle_()
        cell.outputs = [nbformat.v4.new_output("display_data", bundle)]
    with lab.open(notebook) as opened:
        ast, stages = opened.outputs.all()
        expect(ast.locator("img")).to_be_visible()
        expect(ast.locator("svg text, style")).to_have_count(0)
        assert ast.locator("img").evaluate("img => img.decode().then(() => img.naturalWidth)") > 0
        assert "twice" not in ast.inner_text(), "the words of the stripped <svg> must not spill out"
        c, ir, mips = (pane.bounding_box() for pane in panes_of(stages))
        assert c["y"] == ir["y"] == mips["y"]
        assert c["width"] > 100 and c["x"] < ir["x"] < mips["x"]
