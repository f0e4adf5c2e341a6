import pytest
from playwright.sync_api import expect

from glasscc.attributes.examples import CALCULATOR
from support.browser import LAPTOP, PATIENCE, notebook_of

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open(notebook_of(f"%%attributes --live --input 2+3\n{CALCULATOR.text}")) as notebook:
        yield notebook


@pytest.fixture
def bench(opened):
    opened.command("notebook:clear-all-cell-outputs")
    opened.run_all()
    whole = opened.page.locator(".gc-bench")
    expect(whole.locator(".gc-picking svg")).to_be_visible()
    return whole


def box(bench, number):
    return bench.locator(f'[data-pick="{number}"]')


def test_a_click_or_a_key_picks_an_attribute_and_is_answered(bench):
    answer = bench.locator(".gc-answer")
    box(bench, 1).click()
    expect(answer).to_contain_text("Not ready. It waits for num.val, in F.val = num.val")
    box(bench, 0).press("Enter")
    expect(answer).to_contain_text("The input gives num.val = 2")
    expect(box(bench, 0)).to_be_focused()
    box(bench, 1).click()
    expect(answer).to_contain_text("gives F.val = 2")
    bench.get_by_role("button", name="Undo").click()
    expect(bench).to_contain_text("1 of 8 evaluated")


def test_the_graph_and_the_verdict_follow_the_typing(bench):
    box(bench, 0).click()
    expect(bench).to_contain_text("1 of 8 evaluated")
    bench.locator(".gc-bench-input input").fill("7")
    expect(bench).to_contain_text("0 of 4 evaluated")
    bench.locator("textarea").fill("S -> A { A.i = 1; S.v = A.v }\nA -> num { A.v = A.i }")
    expect(bench.locator(".gc-class b")).to_have_text("L-attributed.")


def test_the_workbench_fits_a_laptop_with_its_whole_graph(bench):
    for area in (".gc-bench-picture", ".gc-picking .gc-figure"):
        assert bench.locator(area).evaluate("area => area.scrollHeight <= area.clientHeight")
    notebook = bench.page.locator(".jp-WindowedPanel-outer").bounding_box()
    whole = bench.bounding_box()
    assert whole["height"] <= notebook["height"]
    assert whole["x"] + whole["width"] <= LAPTOP["width"]
