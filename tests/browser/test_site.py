"""The exported course, opened from the disk with no server."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from glasscc_kernel import lessons
from glasscc_kernel.cli import app
from support.browser import notebook_of

CHOSEN = ["00-index.ipynb", "02-regular-expressions-and-nfas.ipynb"]


@pytest.fixture
def course(tmp_path, monkeypatch):
    (folder := tmp_path / "lessons").mkdir()
    for name in CHOSEN:
        shutil.copy(lessons.originals() / name, folder)
    monkeypatch.setattr(lessons, "originals", lambda: folder)
    return folder


def test_a_reader_goes_from_the_index_to_a_player_and_on_to_the_source(browser, course, tmp_path):
    exported = CliRunner().invoke(app, ["site", str(tmp_path / "site")])
    assert exported.exit_code == 0, exported.output
    page, fetched = browser.new_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((tmp_path / "site" / "index.html").as_uri())
    page.locator("table").get_by_role("link", name="Regular expressions and NFAs").click()
    page.wait_for_url("**/02-*.html")  # until it has loaded, the last result is an earlier one

    result = page.locator("details.result:has(.gc-count)").last
    count = result.locator(".gc-count b").first
    expect(count).to_be_hidden()
    result.locator("> summary").click()
    result.locator('[data-go="first"]').first.dispatch_event("click")
    result.locator('[data-go="next"]').first.click()
    expect(count).to_have_text("2")

    page.get_by_role("link", name="thompson.py").click()
    expect(page.locator("pre")).to_contain_text("def ")
    assert all(url.startswith(("file:", "data:")) for url in fetched)
    page.close()


def test_a_lesson_that_fails_is_named_and_nothing_is_written(course, tmp_path):
    broken = notebook_of("1 +")
    nbformat.write(broken, course / "01-broken.ipynb")
    exported = CliRunner().invoke(app, ["site", str(tmp_path / "site")])
    assert exported.exit_code == 1 and "01-broken.ipynb` fails" in exported.stderr
    assert not (tmp_path / "site").exists()
