from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from glasscc import Grammar, limits
from glasscc.grammars.grammar import METHODS
from glasscc_widgets.grammars.conflicts import conflicts, headline
from support.random_grammars import grammar_of, random_grammars

MERGING = "S -> a A d | b B d | a B e | b A e\nA -> c\nB -> c"


@pytest.mark.parametrize(
    ("text", "method", "said"),
    [
        ("E -> T + E | T\nT -> x", "lr0", "LR(0) has no lookahead, and SLR(1) would do"),
        ("S -> L = R | R\nL -> * R | id\nR -> L", "slr", "too coarse, and LALR(1) would do"),
        (
            "S -> L = R | R\nL -> * R | id\nR -> L",
            "lr0",
            "LR(0) has no lookahead, FOLLOW is too coarse, and LALR(1) would do",
        ),
        (MERGING, "lalr", "LR(1) states I6 and I9 made it, and LR(1) would do"),
        (MERGING + " | f\nS -> S + S", "lalr", "made it, and LR(1) cures this one"),
        ("E -> E + E | id", "lr1", "The grammar is ambiguous"),
        ("S -> a S a | b", "lr0", ""),
        ("S -> A x y | B x z\nA -> w\nB -> w", "lr1", "No cause found within the bound"),
        ("S -> A a | b\nA -> S d", "ll1", "Left recursion"),
        ("S -> a b | a c", "ll1", "A common prefix"),
        ("S -> A b | a c\nA -> a", "ll1", "FIRST sets overlap"),
        ("S -> A a\nA -> a | ε", "ll1", "FIRST overlaps FOLLOW"),
    ],
)
def test_the_headline_ends_with_the_cause(text, method, said):
    line = headline(Grammar(text), method)
    assert line.endswith(said + ".") if said else line == ""


def test_the_text_twin_has_the_items_the_input_and_both_trees():
    drawn = conflicts(Grammar("E -> E + E | id"), "slr")
    for part in ("E → E • + E", "E → E + E •", "id + id • +", "E[E[E[id] + E[id]] + E[id]]"):
        assert part in drawn.text
    assert "E[E[id] + E[E[id] + E[id]]]" in drawn.text and drawn.html.count("<svg ") == 2


def test_each_ruling_says_who_won_and_why():
    grammar = Grammar("%nonassoc '<'\n%left '+'\n%%\nE : E '<' E | E '+' E | id ;")
    title, _, _, _, *rows = conflicts(grammar, "lalr").text.splitlines()
    assert title == "LALR(1): no conflicts left; 4 settled by precedence"
    assert [" ".join(row.split("E`")[1].split()) for row in rows] == [
        "a syntax error `<` is `%nonassoc`",
        "shift `+` binds tighter than `<`",
        "reduce `+` binds tighter than `<`",
        "reduce `+` is `%left`",
    ]


def test_hundreds_of_conflicts_are_grouped_and_cut_short():
    grammar = grammar_of([*(("E", ["E", f"op{n}", "E"]) for n in range(20)), ("E", "x")])
    drawn = conflicts(grammar, "lalr")
    assert "into 20 groups" in drawn.text and "Only 23 of the 400" in drawn.text
    assert drawn.size < 300_000


def test_a_conflict_is_still_explained_when_lr1_is_past_its_limit(monkeypatch):
    grammar = Grammar(MERGING)
    monkeypatch.setattr(limits, "LR_STATES", len(grammar.table("lalr").states))
    text = conflicts(grammar, "lalr").text
    assert "a c • d" in text and "too large to build" in text


def test_large_trees_are_cut_down_to_where_they_differ():
    chain = [(f"N{n}", [f"N{n + 1}"]) for n in range(200)]
    grammar = grammar_of([("S", "[E]"), ("E", "E+E"), ("E", ["N0"]), *chain, ("N200", "x")])
    html = conflicts(grammar, "lalr").html
    assert "Only the part in which the trees differ" in html and ">N1<" not in html


@pytest.mark.parametrize("terminal", ["<", '"', "\\", "&", "{", "`", "</script>"])
def test_awkward_terminals_stay_text(terminal):

    for method in ("ll1", "lalr"):
        drawn = conflicts(grammar_of([("E", ["E", terminal, "E"]), ("E", "x")]), method)
        said, page = [], HTMLParser()
        page.handle_data = said.append
        page.feed(drawn.html)
        assert terminal in said and "</script>" not in drawn.html
        assert terminal in ElementTree.fromstring(drawn.exports[".svg"]()).itertext()
        assert b"\\end{document}" in drawn.exports[".tex"]()


def test_every_table_of_a_random_grammar_can_be_drawn():
    for grammar in random_grammars(6, 500):
        for method in METHODS:
            count = len(grammar.table(method).conflicts)
            assert f": {count or 'no'} conflict" in conflicts(grammar, method).text
