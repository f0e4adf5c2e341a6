"""The examples of Aho, Lam, Sethi and Ullman, *Compilers*, chapter 4."""

import pytest

from glasscc import Grammar
from glasscc.grammars.grammar import METHODS
from glasscc.grammars.sets import Added, Sets, Settled

EXPRESSIONS = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id"
PREDICTIVE = "E -> T E'\nE' -> + T E' | ε\nT -> F T'\nT' -> * F T' | ε\nF -> ( E ) | id"
ASSIGNMENTS = "S -> L = R | R\nL -> * R | id\nR -> L"
CC = "S -> C C\nC -> c C | d"


def kernels(table):
    return ["; ".join(map(str, state.items[: state.kernel_size])) for state in table.states]


def rows(table):
    return [
        " ".join(f"{t}:{row[t][0]}" for t in table.columns if t in row) for row in table.actions
    ]


def test_the_expression_grammar_has_the_books_states_and_slr_rows():
    table = Grammar(EXPRESSIONS).table("slr")
    assert kernels(table) == [
        "E' → • E",
        "E' → E •; E → E • + T",
        "E → T •; T → T • * F",
        "T → F •",
        "F → ( • E )",
        "F → id •",
        "E → E + • T",
        "T → T * • F",
        "F → ( E • ); E → E • + T",
        "E → E + T •; T → T • * F",
        "T → T * F •",
        "F → ( E ) •",
    ]
    assert rows(table)[:3] == ["(:s4 id:s5", "+:s6 $:acc", "+:r2 *:s7 ):r2 $:r2"]


def test_assignments_have_the_books_states_and_an_slr_conflict_in_state_2():
    grammar = Grammar(ASSIGNMENTS)
    assert kernels(grammar.table("lr0")) == [
        "S' → • S",
        "S' → S •",
        "S → L • = R; R → L •",
        "S → R •",
        "L → * • R",
        "L → id •",
        "S → L = • R",
        "L → * R •",
        "R → L •",
        "S → L = R •",
    ]
    [conflict] = grammar.table("slr").conflicts
    assert (conflict.state, conflict.terminal, conflict.kind) == (2, "=", "shift/reduce")
    assert not grammar.table("lalr").conflicts


def test_the_cc_grammar_has_the_books_canonical_table_and_merges():
    table = Grammar(CC).table("lr1")
    assert rows(table) == [
        "c:s3 d:s4",
        "$:acc",
        "c:s6 d:s7",
        "c:s3 d:s4",
        "c:r3 d:r3",
        "$:r1",
        "c:s6 d:s7",
        "$:r3",
        "c:r2 d:r2",
        "$:r2",
    ]
    assert [state.core for state in table.states] == [0, 1, 2, 3, 4, 5, 3, 4, 6, 6]


def test_first_and_follow_grow_round_by_round_as_by_hand():
    events = []
    sets = Sets(Grammar(PREDICTIVE).rules, events.append)
    assert sets.first["E'"] == {"+", "ε"}
    assert sets.follow["F"] == {"+", "*", ")", "$"}
    added = [e for e in events if isinstance(e, Added) and e.set == "FIRST"]
    assert {e.symbol: e.round for e in added} == {"E'": 1, "T'": 1, "F": 1, "T": 2, "E": 3}
    assert Settled(4, "FIRST") in events


@pytest.mark.parametrize("goal", ["S' -> S", "Z -> S $"])
@pytest.mark.parametrize("method", METHODS)
def test_a_grammar_typed_augmented_is_not_augmented_again(goal, method):
    plain, grammar = Grammar(CC), Grammar(f"{goal}\n{CC}")
    table = grammar.table(method)
    assert grammar.rules.goal is grammar.productions[0]
    if method != "ll1":
        assert rows(table) == rows(plain.table(method))
    for sentence, is_right in [("c d d", True), ("d d $", True), ("d", False), ("d d d", False)]:
        assert table.accepts(sentence) == grammar.derives(sentence) == is_right
