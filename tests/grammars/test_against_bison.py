import random
from dataclasses import replace

import pytest

from glasscc import Grammar
from glasscc.grammars.rules import Precedence
from support.bison import ask_bison, needs_bison
from support.random_grammars import grammar_of, random_grammars, shown

KINDS = ["left", "right", "nonassoc", "precedence"]


def with_precedence(grammar, dice):
    levels = [Precedence(level, dice.choice(KINDS)) for level in (1, 2)]
    declared = {t: dice.choice(levels) for t in "abc" if dice.random() < 0.9}
    productions = tuple(
        replace(p, precedence_of=dice.choice([*declared, None, None])) for p in grammar.productions
    )
    return Grammar(replace(grammar.rules, productions=productions, precedence=declared))


def counts(table):
    return len(table.states) - len(table.cut_off), len({c.state for c in table.conflicts})


@needs_bison
@pytest.mark.parametrize("method", ["lalr", "lr1"])
def test_bison_finds_as_many_states_and_as_many_with_conflicts(method, tmp_path):
    verdicts = set()
    for grammar in random_grammars(40):
        table = grammar.table(method)
        assert counts(table) == ask_bison(grammar.rules, method, tmp_path), shown(grammar)
        verdicts.add(not table.conflicts)
    assert verdicts == {True, False}


@needs_bison
@pytest.mark.parametrize("method", ["lalr", "lr1"])
def test_precedence_settles_the_conflicts_that_it_settles_in_bison(method, tmp_path):
    dice, winners = random.Random(1), set()
    for plain in random_grammars(70, first_seed=500):
        grammar = with_precedence(plain, dice)
        if (table := grammar.table(method)).rulings:
            assert counts(table) == ask_bison(grammar.rules, method, tmp_path), shown(grammar)
            winners |= {ruling.winner for ruling in table.rulings}
    assert winners == {"shift", "reduce", "error"}


def test_a_conflict_that_precedence_puts_out_of_reach_is_none():
    pairs = [("S", "Ab"), ("S", "abB"), ("A", "a"), ("B", "BB"), ("B", "c")]
    left = Precedence(1, "left")
    assert len(grammar_of(pairs).table("lalr").conflicts) == 2
    table = grammar_of(pairs, precedence={"a": left, "b": left}).table("lalr")
    assert table.cut_off and not table.conflicts
