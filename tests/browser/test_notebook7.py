"""The extension in a plain Python notebook, in Notebook 7."""

import pytest
from playwright.sync_api import expect

from support.browser import PATIENCE, jupyter_lab, notebook_of

CELLS = [
    "%load_ext glasscc_kernel",
    "%%regex --show dfa\n(a|b)*abb",
    '%%regex --live --input "abb\\nab"\n(a|b)*abb',
]

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def opened(browser):
    notebook = notebook_of(*CELLS)
    notebook.metadata.kernelspec.update(name="python3", display_name="Python 3", language="python")
    with jupyter_lab(browser, app="notebook") as server, server.open(notebook) as shown:
        assert shown.page.evaluate("jupyterapp.name") == "Jupyter Notebook"
        shown.run_all()
        yield shown


def test_a_player_steps(opened):
    player = opened.outputs.nth(1).locator(".gc-player")
    count = player.locator(".gc-count b")
    player.locator("[data-go=first]").click()
    expect(count).to_have_text("1")
    before = player.locator("[data-mark]").all_text_contents()
    player.locator("[data-go=next]").click()
    expect(count).to_have_text("2")
    assert player.locator("[data-mark]").all_text_contents() != before


def test_a_workbench_redraws(opened):
    bench = opened.outputs.nth(2).locator(".gc-bench")
    expect(bench.locator(".gc-bench-verdicts")).to_contain_text("ab✗ rejects")
    bench.locator(".gc-bench-input :is(textarea, input)").first.fill("ab|z")
    expect(bench.locator(".gc-bench-verdicts")).to_contain_text("ab✓ accepts")
    expect(bench.locator(".gc-bench-picture svg text", has_text="z").first).to_be_visible()
