import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from glasscc_widgets.player import play
from support.browser import LAPTOP, notebook_of
from support.scenes import AWKWARD, sample_scene

CELL = "%%regex --show dfa\n(a|b)*abb"


@pytest.fixture
def page(browser):
    """A page with no network, on which no script may fail."""
    page, errors = browser.new_page(viewport=LAPTOP, offline=True), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


def shown(page, at):
    page.set_content("<!DOCTYPE html>" + play(sample_scene(), at).html)
    return page.locator(".gc-player")


def step(player):
    return int(player.locator(".gc-count b").text_content())


def click(player, name):
    player.locator(f"[data-go={name}]").click()


def looks(player):
    """What each thing in the panels says, and how."""
    return player.locator("[data-key]").evaluate_all(
        "all => all.map(e => [e.textContent, getComputedStyle(e).visibility, e.dataset.mark])"
    )


def assert_steps_by_mouse_and_keys(player):
    keyboard = player.page.keyboard
    click(player, "first")
    click(player, "last")
    last, finished = step(player), looks(player)
    click(player, "first")
    assert step(player) == 1 and looks(player) != finished
    click(player, "next")
    click(player, "next")
    click(player, "back")
    assert step(player) == 2
    for key, reached in [("ArrowRight", 3), ("ArrowLeft", 2), ("Home", 1), ("End", last)]:
        keyboard.press(key)
        assert step(player) == reached
    assert looks(player) == finished
    keyboard.press("Space")
    expect(player.locator("[data-go=play]")).to_have_attribute("aria-pressed", "true")
    keyboard.press("Space")
    assert step(player) < last, "playing from the end starts again"
    player.get_by_role("slider").click()
    assert 0.4 * last < step(player) < 0.6 * last


def test_the_script_reaches_the_frames_that_python_writes(page):
    written = {at: looks(shown(page, at)) for at in (1, 2, 43, 20)}
    player = page.locator(".gc-player")
    for at, expected in written.items():
        player.get_by_role("slider").fill(str(at))
        assert looks(player) == expected


def test_nothing_moves_from_step_to_step(page):
    player = shown(page, 1)
    things = player.locator(".gc-controls > *, .gc-panel, .gc-passage [data-key]")
    places = "all => all.map(e => [e.offsetLeft, e.offsetTop, e.offsetWidth, e.offsetHeight])"
    before = things.evaluate_all(places)
    for name in ("next", "last"):
        click(player, name)
        assert things.evaluate_all(places) == before


def test_a_users_text_stays_text(page):
    player = shown(page, 1)
    click(player, "next")
    assert player.locator("[aria-live] code").text_content() == AWKWARD
    assert player.locator("[data-room]").text_content() == AWKWARD


def test_the_lit_row_scrolls_into_view_and_the_page_does_not(page):
    page.set_viewport_size({"width": 900, "height": 700})
    player = shown(page, 40)
    expect(player.locator("tr[data-mark=lit]")).to_be_in_viewport(ratio=0.9)
    page.set_viewport_size({"width": 900, "height": 200})
    player.get_by_role("slider").fill("3")
    assert player.locator(".gc-sheet").evaluate("e => e.scrollTop") == 0
    assert page.evaluate("scrollY") == 0


def test_a_player_plays_to_the_end_and_stops(page):
    page.clock.install()
    player = shown(page, 40)
    click(player, "play")
    page.clock.run_for(20_000)
    assert step(player) == 43 and not player.locator("[aria-pressed]").count()


def test_a_copy_inserted_later_works_and_leaves_the_first_alone(page):
    html = play(sample_scene(), 5).html
    page.set_content("<!DOCTYPE html>" + html)
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", html)
    first, second = page.locator(".gc-player").all()
    assert_steps_by_mouse_and_keys(second)
    assert step(first) == 5


def test_where_no_script_has_run_there_are_no_controls(page):
    page.evaluate("html => document.body.innerHTML = html", play(sample_scene(), 1).html)
    expect(page.locator("[aria-live]")).to_have_text("Begin at p.")
    assert not page.locator("button:visible, input:visible").count()


def test_a_piece_lights_what_it_points_at(page):
    player = shown(page, 43)
    player.get_by_text("to p").first.hover()
    assert player.locator("[data-pointed]").all_text_contents() == ["p"]
    page.mouse.move(0, 0)
    assert not player.locator("[data-pointed]").count()
    player.get_by_text("to p").last.focus()
    assert player.locator("[data-pointed]").all_text_contents() == ["p"]


def test_typing_in_the_filter_hides_rows_and_does_not_step(page):
    player = shown(page, 43)
    player.get_by_role("searchbox").press_sequentially("ROW3 to")
    assert player.locator("tbody tr:visible").count() == 11
    assert step(player) == 43


def test_a_player_works_when_run_when_reopened_with_no_kernel_and_when_exported(lab, page):
    with lab.open(notebook_of(CELL, "1 + 1")) as opened:
        opened.run_all()
        player = opened.page.locator(".gc-player")
        assert_steps_by_mouse_and_keys(player)
        opened.command("docmanager:save")
        path = opened.page.evaluate("jupyterapp.shell.currentWidget.context.path")
        opened.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        opened.command("application:close-all")

        opened.page.goto(f"{lab.url}lab/workspaces/reopened")
        opened.page.wait_for_function("window.jupyterapp?.commands.hasCommand('docmanager:open')")
        opened.page.evaluate("jupyterapp.restored.then(() => {})")
        no_kernel = {"shouldStart": False, "canStart": False}
        opened.command("docmanager:open", path=path, kernelPreference=no_kernel)
        assert_steps_by_mouse_and_keys(player)
        assert opened.page.evaluate("!jupyterapp.shell.currentWidget.sessionContext.session")

    html, _ = HTMLExporter().from_notebook_node(nbformat.read(lab.root / path, as_version=4))
    page.set_content(html)
    assert_steps_by_mouse_and_keys(page.locator(".gc-player"))


def test_an_untrusted_notebook_shows_the_opening_frame_and_no_controls(lab):
    notebook = notebook_of("")
    data = play(sample_scene(), 3)._repr_mimebundle_()
    notebook.cells[0].outputs = [nbformat.v4.new_output("display_data", data)]
    with lab.open(notebook) as opened:
        output = opened.outputs.first
        expect(output.locator("img")).to_be_visible()
        said = output.inner_text()
        assert "step 3 of 43" in said and "row0" in said
        assert "row1" not in said and "And so on" not in said
        assert not output.locator("button:visible, input:visible").count()
