"""Printed grammars read back, and sentences are split as forgivingly as rules."""

import random

import pytest

from glasscc import Grammar
from glasscc.diagnostics import CompileError
from glasscc.grammars.printing import as_text
from glasscc.grammars.rules import Precedence, Production, Rules, numbered
from glasscc.grammars.sentences import tokens_of
from glasscc.source import Source, Span

SPELLINGS = r"""a b ab aS id ; . , | || -> : := ' " \ \n \to & { } < > ` </script> <S> // /* # %prec
    %% λ eps empty ... 0 9 S1 (S) ＋ 。 'ε' '$' '' ’ a' x"y ( ) _{1}"""
AWKWARD = SPELLINGS.split()


def facts(rules):
    productions = [(p.head, p.body, p.number, p.precedence_of) for p in rules.productions]
    return productions, rules.start, dict(rules.precedence)


@pytest.mark.parametrize("seed", range(4))
def test_printed_rules_read_back_the_same(seed):
    rng, span = random.Random(seed), Span(Source(""), 0, 0)
    for _ in range(100):
        heads = rng.sample(["S", "A", "S'", "G", "P", "if-stmt", "句子", "A₁"], rng.randint(1, 3))
        terminals = rng.sample(AWKWARD, 4)
        symbols = [*heads, *terminals, f"'{heads[0]}'"]
        productions = [
            Production(head, tuple(rng.choices(symbols, k=rng.randint(0, 3))), 0, span)
            for head in heads + rng.choices(heads, k=2)
        ]
        start = rng.choice(heads)
        precedence = {terminals[0]: Precedence(1, "left")} if rng.random() < 0.3 else {}
        rules = Rules(numbered(productions, start, "$"), start, span, "$", precedence)
        assert facts(Grammar(as_text(rules)).rules) == facts(rules), as_text(rules)


def test_a_textbook_grammar_is_printed_without_quotes():
    text = "E -> T E'\nE' -> + T E' | ε\nT -> ( E ) | id"
    assert as_text(Grammar(text).rules) == text


def test_any_text_is_read_or_gets_a_diagnostic():
    rng = random.Random(1)
    parts = [*AWKWARD, "S", "S -> ", "\nA : ", "\nA -> ", "\n", " ", " ", "[", "]", "*", "%left "]
    for _ in range(1500):
        text = rng.choice(["S -> ", "s : ", "%%\ns : "]) + "".join(rng.choices(parts, k=8))
        try:
            diagnostics = Grammar(text, ebnf=rng.random() < 0.3).warnings
        except CompileError as error:
            diagnostics = error.diagnostics
        assert all(" | " in str(diagnostic) for diagnostic in diagnostics), text


@pytest.mark.parametrize(
    ("sentence", "tokens"),
    [
        ("id+id*id", "id + id * id"),
        ("（id＋id） $", "( id + id )"),
        ("id'+'id \"*\"", "id + id *"),
        ("id+x*id", "id + x * id"),
        ("id $ id", "id $ id"),
        ("id '$'", "id '$'"),
        ("i d", "i d"),
        ("ϵ", ""),
        ("E", "'E'"),
    ],
)
def test_a_sentence_is_split_into_terminals(sentence, tokens):
    rules = Grammar("E -> E + E | E * E | ( E ) | id | 'E'").rules
    assert tokens_of(rules, sentence) == tuple(tokens.split())


def test_a_spelling_of_epsilon_that_terminals_can_spell_is_not_empty():
    assert not Grammar("S -> e p s x | ε").derives("eps")
    assert not Grammar("S -> ' a | ε").derives("''")
