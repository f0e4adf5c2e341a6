"""A large grammar is either handled, or refused in words that name the limit."""

import pytest

from glasscc import CompileError, limits
from glasscc.grammars import analysis
from glasscc.grammars.transformations import TRANSFORMATIONS
from glasscc.tracing import ignore
from support.random_grammars import grammar_of

LINKS = 3_000


def chain(links, *last):
    return [(f"A{n}", [f"A{n + 1}"]) for n in range(links)] + [(f"A{links}", b) for b in last]


@pytest.mark.parametrize("order", [1, -1])
def test_a_long_chain_costs_little_in_either_order(order, monkeypatch):
    monkeypatch.setattr(limits, "SET_WORK", 200 * LINKS)
    grammar = grammar_of([("S", ["A0"]), *chain(LINKS, "a", "")[::order]])
    assert grammar.first["S"] == {"a", "ε"}
    assert grammar.follow[f"A{LINKS}"] == {"$"}
    assert all(grammar.table(method).accepts("a") for method in ("ll1", "lalr", "lr1"))
    assert grammar.trees("a")[0].leaves == ("a",)
    assert analysis.shortest_sentences(grammar.rules, 3) == [(), ("a",)]


def test_a_long_cycle_is_found_and_removed():
    grammar = grammar_of(chain(LINKS, ["A0"], "a"))
    assert len(analysis.cyclic(grammar.rules)["A7"]) == LINKS + 1
    assert not analysis.left_recursive(grammar.without_left_recursion().rules)


def test_lr1_explodes_where_lalr_does_not():
    # Each level may add its own terminal to the lookahead, so every subset gets a state.
    pairs = [("A16", "z")]
    for n in reversed(range(16)):
        pairs[:0] = [(f"A{n}", ["x", f"A{n + 1}", f"B{n}"]), (f"A{n}", ["y", f"A{n + 1}"])]
        pairs += [(f"B{n}", [f"t{n}"]), (f"B{n}", [])]
    grammar = grammar_of(pairs)
    assert not grammar.table("lalr").conflicts
    with pytest.raises(CompileError, match="LR.1. automaton needs more than the limit of 20,000"):
        grammar.table("lr1")


def test_sets_and_tables_that_grow_as_a_square_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SET_WORK", 100_000)
    monkeypatch.setattr(limits, "TABLE_ENTRIES", 10_000)
    words = [(f"A{n}", [f"t{n}"]) for n in range(200)]
    with pytest.raises(CompileError, match="FIRST and FOLLOW takes more than the limit of 100,000"):
        grammar_of(chain(200, "a") + words).table("ll1")
    with pytest.raises(CompileError, match="limit of 10,000 entries"):
        grammar_of(("S", body) for _, body in words).table("lr0")


def test_a_shortest_sentence_of_astronomical_length_is_not_written_out():
    rules = grammar_of([*((h, body * 2) for h, body in chain(60)), ("A60", "a")]).rules
    assert analysis.shortest_sentences(rules, 3) == []


@pytest.mark.parametrize("method", ["ll1", "lalr"])
def test_a_tree_of_astronomical_size_for_the_empty_sentence_is_refused(method, monkeypatch):
    monkeypatch.setattr(limits, "PARSE_STEPS", 10_000)
    grammar = grammar_of([*((h, body * 2) for h, body in chain(60)), ("A60", "")])
    with pytest.raises(CompileError, match="limit of 10,000 steps"):
        grammar.table(method).accepts("")


EXPLOSIONS = {
    "epsilon": [("S", [f"A{n}" for n in range(40)])]
    + [(f"A{n}", body) for n in range(40) for body in ("a", "")],
    "left-recursion": [(f"A{n}", [f"A{(n - 1) % 40}", t]) for n in range(40) for t in "ab"]
    + [("A0", "c")],
    "unit": chain(1_000, "a") + [(f"A{n}", [f"t{n}"]) for n in range(1_000)],
    "left-factor": [("S", [f"t{n}", last]) for n in range(1_000) for last in "ab"],
}


@pytest.mark.parametrize("name", EXPLOSIONS)
def test_a_rewriting_that_explodes_is_refused(name):
    with pytest.raises(CompileError, match="would write more than the limit of 500,000 symbols"):
        TRANSFORMATIONS[name](grammar_of(EXPLOSIONS[name]).rules, ignore)
