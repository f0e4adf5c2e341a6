import re
from html.parser import HTMLParser
from itertools import combinations
from xml.etree import ElementTree

import pytest

from glasscc import CompileError, Grammar, limits
from glasscc_widgets.grammars import lr, lr_construction, lr_table, merging, shift_reduce
from glasscc_widgets.grammars.lr_cards import AutomatonLayout
from glasscc_widgets.grammars.lr_names import merged_groups, state_names
from glasscc_widgets.grammars.lr_wording import Wording
from glasscc_widgets.scene import frame_at
from support.random_grammars import grammar_of, random_grammar, shown

METHODS = ["lr0", "slr", "lalr", "lr1"]
EXPRESSIONS = Grammar("E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id")
CC = Grammar("S -> C C\nC -> c C | d")
POINTERS = Grammar("S -> L = R | R\nL -> * R | id\nR -> L")


def rows(picture):
    return [line.split() for line in picture.text.splitlines()]


def sentences(scene):
    return [step.sentence for step in scene.steps]


def test_the_lalr_table_of_the_dragon_book_has_states_36_47_and_89():
    merged, table = lr.pictures(CC, "lalr")
    assert "I3 and I6 become I36" in merged.text
    assert [" ".join(row[:-1]) for row in rows(table)[2:9]] == [
        "0 s36 s47 1 2",
        "1 acc",
        "2 s36 s47 5",
        "36 s36 s47 89",
        "47 r3 r3 r3",
        "5 r1",
        "89 r2 r2 r2",
    ]
    assert [row[-1] for row in rows(table)[2:9]] == list("0123456"), "the library's numbers"


def test_merged_names_cannot_be_mistaken_for_a_state_with_two_digits():
    assert state_names(POINTERS, "lalr")[4] == "4·11"
    assert state_names(EXPRESSIONS, "lalr") == state_names(EXPRESSIONS, "slr")


def test_a_lookahead_is_traced_to_first_or_to_the_item_that_hands_it_down():
    told = sentences(lr_construction.scene(Wording(CC, "lr1")))
    assert "`$` inherited from `S' → • S`" in told[1]
    assert "`c/d` from FIRST(`C`)" in told[2]
    assert any("I3 has these items with other lookaheads" in s and "I6" in s for s in told)


def test_the_merger_that_makes_a_conflict_is_blamed():
    grammar = Grammar("S -> a A d | b B d | a B e | b A e\nA -> c\nB -> c")
    told = sentences(merging.scene(Wording(grammar, "lalr"), merged_groups(grammar)))
    assert "makes a conflict: on `d` it could reduce by `A → c` or reduce by `B → c`" in told[1]
    assert told[-1].endswith("Merging made a conflict in I6·9.")


def test_conflicts_and_rulings_are_marked_in_the_text_itself():
    assert "!s3/r1" in lr.table(Grammar("E -> E + E | id"), "slr").text
    for declared, entry in [("left", "[r1]"), ("right", "[s3]"), ("nonassoc", "[err]")]:
        grammar = Grammar(f"%{declared} +\nE -> E + E | id")
        assert entry in rows(lr.table(grammar, "slr"))[-1]
        assert any(
            f"`%{declared}`" in s for s in sentences(lr_table.scene(Wording(grammar, "slr")))
        )


def test_useless_rules_are_said_to_be_left_out():
    grammar = Grammar("S -> a | B\nB -> B b")
    for picture in [*lr.pictures(grammar, "slr"), shift_reduce.parse(grammar, "slr", ["a"])]:
        assert "leaves out 2 useless productions" in picture.text


@pytest.mark.parametrize("method", METHODS)
def test_the_steps_reveal_every_item_arrow_and_entry_of_a_random_grammar(method):
    for grammar in map(random_grammar, range(40)):
        words = Wording(grammar, method)
        assert len(set(words.names)) == len(words.states)
        scene = lr_table.scene(words)
        entries = {p.key for row in scene.shelves[0][0].content.rows for p in row.cells} - {""}
        assert sorted(key for step in scene.steps for key in step.show) == sorted(entries)
        if method in ("lr0", "lr1"):
            scene = lr_construction.scene(words)
            drawn = {part.key for part in scene.shelves[0][0].content.parts}
            assert drawn <= frame_at(scene.steps, 0).hidden, shown(grammar)
        elif method == "lalr" and (groups := merged_groups(grammar)):
            scene = merging.scene(words, groups)
        assert not frame_at(scene.steps, len(scene.steps)).hidden


def test_cards_never_overlap_and_the_expression_automaton_fits_a_cell():
    for grammar in map(random_grammar, range(30)):
        layout = AutomatonLayout(Wording(grammar, "lr1"))
        boxes = [(*layout.corners[n], c.width, c.height) for n, c in enumerate(layout.cards)]
        for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
            assert x + w <= x2 or x2 + w2 <= x or y + h <= y2 or y2 + h2 <= y, shown(grammar)
    figure = AutomatonLayout(Wording(EXPRESSIONS, "lr0")).figure()
    assert figure.width < 880 and figure.height < 540


def test_a_merged_state_answers_to_its_name_and_to_its_members():
    for wanted in (3, 6, 36):
        text = lr.pictures(CC, "lalr", state=wanted)[0].text
        assert text.startswith("LALR(1) state I36")
    assert re.findall(r"^(I\d+) +c ", text, re.MULTILINE) == ["I0", "I2", "I36"]
    with pytest.raises(CompileError, match="0 to 9"):
        lr.pictures(CC, "lalr", state=10)


def test_a_large_automaton_becomes_a_table_to_search_and_opens_on_its_conflict():
    levels = [f"E{n} -> E{n} op{n} E{n + 1} | E{n + 1}" for n in range(40)]
    grammar = Grammar("\n".join([*levels, "E40 -> ( E0 ) | id | E40 ! E40"]))
    for method in ("lalr", "lr1"):
        near, table = lr.pictures(grammar, method)
        assert f"state I{grammar.table(method).conflicts[0].state}," in near.text
        assert len(re.findall(r"^I\d+ \|", table.text, re.M)) == len(grammar.table(method).states)
        assert 'type="search"' in table.html and "conflict on !" in table.text
        assert near.size + table.size < limits.PICTURE_SIZE


class Texts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = set()
        self.feed(html)

    def handle_data(self, data):
        self.found.update(data.split())


@pytest.mark.parametrize("method", METHODS)
def test_awkward_terminals_stay_text_in_every_picture_and_export(method):
    awkward = ["<", '"', "\\", "&", "{", "`", "</script>"]
    grammar = grammar_of([("S", awkward)])
    pictures = [*lr.pictures(grammar, method), lr.pictures(grammar, method, state=1)[1]]
    for picture in [*pictures, shift_reduce.parse(grammar, method, awkward)]:
        assert set(awkward) <= Texts(picture.html).found
        assert picture.html.count("</script>") == picture.html.count("<script")
        drawing = ElementTree.fromstring(picture.exports[".svg"]())
        assert set(awkward) <= set(" ".join(drawing.itertext()).split())
        assert b"</script>" not in picture.exports[".tex"]()
