import base64
import re
from xml.etree import ElementTree

import pytest

from glasscc import limits
from glasscc.diagnostics import Diagnostic
from glasscc.source import Source, Span
from glasscc_widgets import messages
from glasscc_widgets.drawing import draw
from glasscc_widgets.figure import Card
from glasscc_widgets.markup import tag
from glasscc_widgets.tree_layout import Tree
from glasscc_widgets.trees import forest

AWKWARD = "</script><b>&\"'\\$x$"


def one_node(text):
    return forest([Tree(Card(text, text, tooltip=text))], "A tree", "")


def test_text_stays_text_in_elements_and_in_attributes():
    element = ElementTree.fromstring(tag("p", [AWKWARD, tag("i", AWKWARD)], title=AWKWARD))
    assert element.text == element.get("title") == element.find("i").text == AWKWARD


def test_every_message_escapes_what_it_is_given():
    warning = Diagnostic(AWKWARD, Span(Source(AWKWARD), 0, 3), AWKWARD, help=f"`{AWKWARD}`")
    for picture in (
        draw(warning),
        messages.aside(f"{AWKWARD} `{AWKWARD}`"),
        messages.table(AWKWARD, [AWKWARD], [[AWKWARD]]),
        one_node(AWKWARD),
    ):
        assert "</script>" not in picture.html
        assert AWKWARD in picture.text


def test_a_figure_carries_an_opaque_image_for_untrusted_notebooks():
    data = re.search(r'src="data:image/svg\+xml;base64,([^"]+)"', one_node(AWKWARD + "\x01").html)
    image = ElementTree.fromstring(base64.b64decode(data[1]))
    assert image[0].attrib == {"width": "100%", "height": "100%", "fill": "#fff"}
    assert AWKWARD in "".join(image.itertext())
    assert b"var(" not in ElementTree.tostring(image)


def test_a_figure_is_saved_in_the_format_that_the_suffix_names(tmp_path):
    starts = {"a.html": b"<!DOCTYPE html>", "a.svg": b"<svg", "a.PNG": b"\x89PNG"}
    for name, start in starts.items():
        one_node("ε" + AWKWARD).save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


def test_saving_in_a_format_that_a_picture_lacks_names_those_it_has(tmp_path):
    with pytest.raises(ValueError, match=r"cannot be saved as \.svg: use \.html"):
        messages.aside("hello").save(tmp_path / "a.svg")
    assert not list(tmp_path.iterdir())


def test_a_table_too_large_for_a_picture_is_cut_short_and_says_so():
    picture = messages.table("Long", ["n"], [[f"{n:0500}"] for n in range(5000)])
    assert limits.PICTURE_SIZE / 2 < picture.size <= limits.PICTURE_SIZE
    assert re.search(r"Only the first [\d,]+ of 5,000 rows", picture.text)
