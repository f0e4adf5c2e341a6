import pytest
from playwright.sync_api import expect

from support.browser import LAPTOP, PATIENCE, notebook_of

CELL = "%%grammar --live --input id + id * id\nE -> E + T | T\nT -> T * F | F\nF -> ( E ) | id"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open(notebook_of(CELL)) as notebook:
        yield notebook


@pytest.fixture
def bench(opened):
    opened.command("notebook:clear-all-cell-outputs")
    opened.run_all()
    whole = opened.page.locator(".gc-bench")
    expect(whole.locator(".gc-bench-picture svg").first).to_be_visible()
    return whole


def test_the_verdicts_tree_and_tables_follow_the_typing(bench):
    editor, sentence = (bench.locator(":is(textarea, input)").nth(i) for i in range(2))
    picture = bench.locator(".gc-bench-picture")
    editor.click()
    editor.press("Control+End")
    editor.press_sequentially(" | F ^ F")
    expect(bench.locator(".gc-five tr", has_text="LALR(1)")).to_contain_text("✗ 1 conflict")
    sentence.fill("id ^ id ^ id")
    expect(picture).to_contain_text("more than one parse tree")
    expect(picture.locator(".gc-figure svg")).to_have_count(2)
    bench.get_by_role("button", name="SLR(1)", exact=True).click()
    expect(picture.locator("th", has_text="^")).to_be_visible()


def test_a_preset_brings_its_sentence(bench):
    bench.locator("select").select_option(label="The dangling else")
    expect(bench.locator(".gc-bench-summary")).to_contain_text("more than one parse tree")
    expect(bench.locator(".gc-bench-cell")).to_contain_text('--input "if c then if c')


def test_the_workbench_fits_a_laptop_with_its_whole_tree_and_with_a_table(bench):
    area = bench.locator(".gc-bench-picture")
    assert area.evaluate("area => area.scrollHeight <= area.clientHeight")
    bench.get_by_role("button", name="LR(1)", exact=True).click()
    expect(area.locator(".gc-grid")).to_be_visible()
    notebook = bench.page.locator(".jp-WindowedPanel-outer").bounding_box()
    box = bench.bounding_box()
    assert box["height"] <= notebook["height"]
    assert box["x"] + box["width"] <= LAPTOP["width"]
