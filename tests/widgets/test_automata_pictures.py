import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import glasscc
from glasscc import Automaton, Regex
from glasscc_widgets.automata import pictures
from glasscc_widgets.drawing import draw

DRAGON = Regex("(a|b)*abb")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append((*self.tags[-1], data))


def every_picture(subject, text):
    still = (pictures.reading, pictures.table, pictures.code)
    played = (pictures.nfa, pictures.dfa, pictures.minimal, pictures.regex)
    return [*(picture(subject) for picture in still + played), pictures.run(subject, text)]


def rows(picture):
    return [line.split() for line in picture.text.splitlines()]


def test_the_echo_shows_grouping_definitions_the_alphabet_and_the_sizes():
    assert rows(pictures.reading(Regex("bit = 0|1\nx bit* | y")))[:3] == [
        ["Read", "as", "x·{bit}*", "|", "y"],
        ["where", "bit", "=", "0", "|", "1"],
        ["Alphabet", "{0,", "1,", "x,", "y}"],
    ]
    assert "NFA 11 → DFA 5 → minimal DFA 4" in pictures.reading(DRAGON).text


def test_the_echo_of_a_machine_says_what_kind_it_is_and_what_cannot_be_reached():
    echo = pictures.reading(Automaton("start p\naccept q\np -a-> q\np -a-> p\nr -a-> q")).text
    assert "an NFA" in echo and "a choice of edges" in echo and "Left out  {r}" in echo
    assert "a DFA" in pictures.reading(Automaton("start p\naccept q\np -a-> q\np -b-> p")).text


def test_the_text_twins_carry_the_books_tables():
    assert rows(pictures.nfa(DRAGON))[2][1:] == ["0", "∅", "∅", "{1,7}"]
    assert ["*", "E", "{1,2,4,5,6,7,10}", "B", "C"] in rows(pictures.dfa(DRAGON))
    assert ["→", "A", "{A,C}", "B", "A"] in rows(pictures.minimal(DRAGON))
    assert ["→", "A", "{A,C}", "B", "A"] in rows(pictures.table(DRAGON))


def test_both_listings_compile_as_they_are_shown():
    page = Page(pictures.code(DRAGON).html.replace("<pre", "<pre>\f<i").replace("</pre>", "\f"))
    listings = "".join(text for *_, text in page.texts).split("\f")[1::2]
    assert len(listings) == 2
    for listing in listings:
        main = 'int main(void) { return 2 * matches("babb") + matches("abab"); }'
        assert glasscc.compile(f"{listing}\n{main}").run().exit_code == 2


@pytest.mark.parametrize("symbol", ["<", '"', "\\", "&", "`", "</script>", "<!--", "&lt;"])
def test_awkward_symbols_stay_text_in_every_picture(symbol):
    regex = Regex("(" + "".join(f"\\{c}" if not c.isalpha() else c for c in symbol) + ")+")
    plain = every_picture(Regex("(" + "abcdefghi"[: len(symbol)] + ")+"), "a")
    for picture, model in zip(every_picture(regex, symbol), plain, strict=True):
        page, known = Page(picture.html), Page(model.html)
        assert {tag for tag, _ in page.tags} <= {tag for tag, _ in known.tags}
        assert picture.html.count("</script>") == model.html.count("</script>")
        for tag, attributes, text in page.texts:
            if tag == "script" and attributes.get("type") == "application/json":
                assert all(step[0].count("`") % 2 == 0 for step in json.loads(text)[1:])
    run = pictures.run(regex, symbol)
    assert "Accepted" in run.text
    assert set(symbol) <= set(ElementTree.fromstring(run.exports[".svg"]()).itertext())


@pytest.mark.parametrize("pattern", ["∅", "ε", "a∅", "a{0}", "[^a]."])
def test_the_smallest_languages_have_every_picture(pattern):
    regex = Regex(pattern)
    *_, expression, run = every_picture(regex, None)
    assert Regex(expression.text.splitlines()[0]).counterexample(regex) is None
    assert ("Accepted" in run.text) == ("∅" not in pattern)


def test_a_big_machine_gets_a_window_on_its_table_and_says_so():
    regex = Regex("(a|b)*a(a|b){8}")
    picture = pictures.minimal(regex)
    assert "a window on the first 16 of its 512 states" in picture.text
    assert picture.size < 50_000
    assert "start of" in pictures.code(regex).text
    assert "Accepted" in pictures.run(regex, "a" * 9).text


def test_a_tangle_is_not_drawn_but_its_steps_are_still_played():
    picture = pictures.dfa(Regex("(a|b)*a(a|b){5}"), at=2)
    assert "The DFA is not drawn" in picture.text and "move(A, a)" in picture.text


def test_expressions_and_machines_draw_themselves():
    sizes = {DRAGON: "minimal DFA 4", DRAGON.nfa(): "11 states", DRAGON.dfa(): "5 states"}
    for thing, size in sizes.items():
        assert size in draw(thing).text
        assert "<svg" in draw(thing).html


def test_a_full_stop_on_an_edge_is_quoted_so_that_it_can_be_seen():
    page = Page(draw(Regex(r"a\.").minimal_dfa()).html)
    assert "'.'" in [text for *_, text in page.texts]
