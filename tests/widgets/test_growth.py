from xml.etree import ElementTree

from glasscc import Regex, limits
from glasscc_widgets.automata.growth import growth, growth_of


def sizes(picture):
    rows = (line.replace(",", "").split() for line in picture.text.splitlines())
    return [tuple(map(int, row)) for row in rows if row[0].isdigit()]


def test_the_nfa_grows_by_five_while_the_minimal_dfa_doubles():
    expected = [(n, 9 + 5 * n, 2 ** (n + 1) + 1, 2 ** (n + 1)) for n in range(1, 7)]
    assert sizes(growth(6))[1:] == expected


def test_a_cell_plots_its_own_expression_and_not_the_famous_one():
    drawn = growth_of(Regex("x = a|b\nx{5} a x*"))
    assert [row[3] for row in sizes(drawn)] == [n + 2 for n in range(6)]
    assert "x{n} a x*" in drawn.text


def test_a_plot_that_meets_a_limit_stops_and_names_it(monkeypatch):
    monkeypatch.setattr(limits, "AUTOMATON_STATES", 100)
    drawn = growth(30)
    assert sizes(drawn)[-1][0] == 5
    assert "at n = 6, the DFA needs more than the limit of 100 states" in drawn.text


def test_a_plot_follows_the_theme_and_is_the_same_bytes_each_time():
    html = growth(3).html
    live = html[html.index("<svg ") : html.index("</svg>")]
    assert "var(--gc-text)" in live and ": #" not in live.replace("#ffffff", "")
    assert "<style" not in live
    assert html == growth(3).html


def test_a_plot_is_saved_with_the_users_text_as_text():
    exports = growth_of(Regex(r"\$<\$%(a|b){2}")).exports
    assert ElementTree.fromstring(exports[".svg"]()).tag.endswith("svg")
    assert exports[".png"]().startswith(b"\x89PNG")
    latex = exports[".tex"]().decode()
    assert r"\%" in latex and latex.count(r"\addplot") == 3


def test_sizes_too_small_to_read_from_the_plot_are_spelt_out():
    assert "the minimal DFA has 2, 4, 8, 16 states" in growth(3).text
