"""Big grammars and long sentences."""

import pytest

import glasscc
from glasscc.grammars.earley import Chart
from glasscc_widgets.grammars import lr


def test_earley_takes_a_right_recursive_list_in_linear_room():
    chart = Chart(glasscc.Grammar("S -> a S | ε").rules, ["a"] * 3_000)
    assert chart.is_accepted
    assert sum(len(column.splits) for column in chart.columns) < 10 * 3_000


def test_a_failed_parse_still_lists_what_follows_a_finished_phrase():
    chart = Chart(glasscc.Grammar("S -> L ; | x\nL -> a L | a").rules, ["a", "a", "x"])
    assert (chart.read, chart.expected) == (2, [";", "a"])


@pytest.mark.parametrize("method", ["lr0", "slr", "lalr", "lr1"])
def test_a_big_automaton_shows_one_state_with_many_terminals(method):
    grammar = glasscc.Grammar("S -> " + " | ".join(f"word{n} S" for n in range(70)) + " | ε")
    assert "word69" in "".join(picture.text for picture in lr.pictures(grammar, method, None, 0))
