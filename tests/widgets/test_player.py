import re
import shutil
import subprocess
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from glasscc import limits
from glasscc_widgets import latex_text
from glasscc_widgets.figure import Card, Figure, Point
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Step, Table
from support.scenes import AWKWARD, sample_scene

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def words_in(svg):
    texts = ElementTree.fromstring(svg).findall(".//{*}text")
    return [text.text.replace("\N{NO-BREAK SPACE}", " ") for text in texts]


def saying(text):
    """The same text in a figure, a table, a passage, a title and a sentence."""
    card = Card(text)
    width, height = card.size
    figure = Figure(width, height, (card.drawn_at(Point(width / 2, height / 2)),))
    table = Table([text, "b"], [Row([text, Piece(text, "k", "blue")]), Row(["[1]"]), Row(["*"])])
    panels = [Panel(text, content) for content in (figure, table, Passage(f"{text}\n[{text}"))]
    return play(Scene("", [panels], [Step(f"{text} and `{text}`", lit=["k"])]), at=1)


def assert_compiles(picture, folder):
    """Check that pdflatex makes one page of it, with no glyph missing."""
    picture.save(folder / "a.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "a.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0 and "Missing character" not in log, log[-1500:]
    assert "(1 page" in log


def test_the_text_twin_tells_the_step_only_if_one_was_asked_for():
    assert play(sample_scene()).text == "the result"
    assert play(sample_scene(), at=1).text == "the result\nStep 1 of 43: Begin at `p`."


def test_a_step_beyond_the_last_is_the_last_and_a_note_says_so():
    text = play(sample_scene(), at=99).text
    assert "Step 43 of 43: Done." in text and "There is no step 99" in text


def test_a_scene_without_steps_has_no_controls_and_no_script():
    html = play(Scene("Still", [[Panel("", Passage("x"))]])).html
    assert "<button" not in html and "<script" not in html


@pytest.mark.parametrize(("telling", "shown"), [(1, ["p"]), (None, ["p", "q"])])
def test_the_image_for_untrusted_pages_is_the_opening_frame(telling, shown):
    html = play(replace(sample_scene(), telling=telling)).html
    assert words_in(b64decode(re.search(r'base64,([^"]+)', html)[1])) == shown


def test_a_step_costs_only_its_difference():
    scene = sample_scene()
    longer = replace(scene, steps=[*scene.steps, *[Step("Again.", lit=["row7"])] * 1000])
    assert play(longer).size - play(scene).size < 20 * 1000


def test_a_scene_past_the_size_limit_is_refused():
    with pytest.raises(TooBig, match="limited to 2 MB"):
        play(Scene("", [[Panel("", Passage("x" * limits.PICTURE_SIZE))]]))


def test_a_saved_step_holds_what_has_been_shown_and_written_so_far():
    words = words_in(play(sample_scene(), at=4).exports[".svg"]())
    assert words[0] == "Step 4 of 43: Add row 1."
    assert {"row0", "row1", "q", f"total {AWKWARD} end"} <= set(words) and "row2" not in words


def test_a_finished_picture_is_saved_with_nothing_lit():
    assert b"gclit" not in play(sample_scene()).exports[".tex"]()
    assert b"gclit" in play(sample_scene(), at=43).exports[".tex"]()


def test_a_png_has_a_glyph_for_every_symbol_or_is_refused(recwarn):
    assert saying("ε∅→•₁′␣\x01").exports[".png"]().startswith(b"\x89PNG")
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]
    with pytest.raises(ValueError, match="no font on this machine has"):
        saying("\N{TANGUT COMPONENT-001}").exports[".png"]()


@needs_latex
def test_every_symbol_compiles_with_pdflatex(tmp_path):
    known = "".join([*latex_text.SYMBOLS, *latex_text.WORDS, latex_text.GREEK])
    assert_compiles(saying(f"{AWKWARD}{known} q₁₂ x⁺ E'' ?` é ß 汉 😀 \x01\\input{{x}}"), tmp_path)


@needs_latex
def test_a_frame_of_a_player_compiles_with_pdflatex(tmp_path):
    assert_compiles(play(sample_scene(), at=2), tmp_path)


def test_a_table_too_long_for_a_latex_page_is_refused():
    table = Table(["n"], [Row([str(n)]) for n in range(2000)])
    with pytest.raises(ValueError, match="too large for LaTeX"):
        play(Scene("", [[Panel("", table)]])).exports[".tex"]()
