"""Seeded properties: brute force judges Earley's parser, and that judges the rest."""

from collections import Counter, defaultdict

import pytest

from glasscc.grammars import analysis
from glasscc.grammars.earley import Chart
from glasscc.grammars.grammar import METHODS
from glasscc.grammars.parsing import Abandoned, Accepted, Endless, Stuck
from glasscc.grammars.sets import Sets
from glasscc.tracing import Recorder
from support.random_grammars import (
    grammar_of,
    language,
    random_grammar,
    random_grammars,
    shown,
    strings,
    tree_counts,
)


def test_earley_gives_valid_trees_and_two_exactly_where_there_are_several():
    seen = Counter()
    for grammar in map(random_grammar, range(200)):
        counts = tree_counts(grammar, 4)
        for sentence in strings(grammar.terminals, 4):
            trees = grammar.trees(sentence)
            assert len(set(map(repr, trees))) == counts.get(sentence, 0), (shown(grammar), sentence)
            seen[len(trees)] += 1
            for tree in trees:
                assert (tree.symbol, tree.leaves) == (grammar.start, sentence)
                for node in tree.nodes():
                    if production := node.production:
                        assert production in grammar.rules.by_head[node.symbol]
                        assert tuple(child.symbol for child in node.children) == production.body
                    else:
                        assert node.symbol in grammar.terminals
    assert min(seen[0], seen[1], seen[2]) > 100


def test_every_conflict_free_parser_agrees_with_earley_and_stops_at_the_same_token():
    tried = Counter()
    for grammar in random_grammars(300):
        tables = [table for table in map(grammar.table, METHODS) if not table.conflicts]
        tried.update(table.method for table in tables)
        for sentence in strings(grammar.terminals, 4) if tables else ():
            chart = Chart(grammar.rules, sentence)
            for table in tables:
                ending = table.parse(sentence)
                case = (shown(grammar), table.method, sentence)
                assert isinstance(ending, Accepted if chart.is_accepted else Stuck), case
                assert chart.is_accepted or ending.position == chart.read, case
    assert min(tried[method] for method in METHODS) > 50


def test_each_class_of_grammars_holds_the_one_before():
    for grammar in random_grammars(300):
        ll1, lr0, slr, lalr, lr1 = (not grammar.table(method).conflicts for method in METHODS)
        assert lr0 <= slr <= lalr <= lr1 and ll1 <= lr1, shown(grammar)


@pytest.mark.parametrize("method", METHODS)
def test_recovery_always_ends_and_reports_exactly_the_wrong_sentences(method):
    endings = Counter()
    for plain in random_grammars(100):
        renamed = {"c": "error"} if method != "ll1" else {}
        grammar = grammar_of(
            (p.head, [renamed.get(s, s) for s in p.body]) for p in plain.productions
        )
        table = grammar.table(method)
        for sentence in strings("ab?", 3):
            events = Recorder(room=2_000)  # which raises, if the parse goes on and on
            ending = table.parse(sentence, events, recover=True)
            if not table.conflicts:
                assert isinstance(ending, Accepted | Abandoned), (shown(grammar), sentence)
                is_reported = any(isinstance(event, Stuck) for event in events.events)
                assert is_reported != grammar.derives(sentence), (shown(grammar), sentence)
                endings[type(ending), is_reported] += 1
    assert endings[Accepted, True] and endings[Abandoned, True]


def test_a_parser_that_would_reduce_for_ever_stops_as_soon_as_it_comes_round():
    table = grammar_of([("S", "ASb"), ("S", "c"), ("A", "")]).table("lr0")
    assert table.parse(["b"], Recorder(room=5)) == Endless(0)


def canonical_collection(rules):
    """The sets of LR(1) items, straight from their definition."""
    sets = Sets(rules)

    def closure(kernel):
        items = list(kernel)
        for production, dot, lookahead in items:
            for symbol in production.body[dot : dot + 1]:
                followers = sets.first_of([*production.body[dot + 1 :], lookahead])
                added = {(p, 0, t) for p in rules.by_head.get(symbol, ()) for t in followers}
                items += added.difference(items)
        return frozenset(items)

    states = [closure([(rules.goal, 0, rules.end)])]
    for state in states:
        for symbol in (*rules.terminals, *rules.by_head):
            kernel = [(p, dot + 1, t) for p, dot, t in state if p.body[dot : dot + 1] == (symbol,)]
            if kernel and (target := closure(kernel)) not in states:
                states.append(target)
    return states


def test_the_lr1_states_are_those_of_the_definition():
    for grammar in random_grammars(150):
        table = grammar.table("lr1")
        found = [
            frozenset((*item, t) for i, item in enumerate(s.items) for t in table.lookaheads(s, i))
            for s in table.states
        ]
        assert Counter(found) == Counter(canonical_collection(table.rules)), shown(grammar)


def test_lalr_is_lr1_with_the_states_of_the_same_items_merged():
    for grammar in random_grammars(300):
        found = []
        for table in map(grammar.table, ["lr1", "lalr"]):
            found.append(merged := defaultdict(set))
            for state in table.states:
                for index, item in enumerate(state.items):
                    merged[frozenset(state.items), item].update(table.lookaheads(state, index))
        assert found[0] == found[1], shown(grammar)


def test_the_shortest_sentences_are_the_first_that_enumeration_finds():
    for grammar in map(random_grammar, range(200)):
        sentences = language(grammar, 4)
        expected = [s for s in strings(grammar.terminals, 4) if s in sentences][:5]
        found = analysis.shortest_sentences(grammar.rules, 5)
        assert [s for s in found if len(s) <= 4] == expected, shown(grammar)


@pytest.mark.parametrize("find", [analysis.left_recursive, analysis.cyclic])
def test_a_recursion_is_found_wherever_search_finds_one_and_its_chain_closes(find):
    for grammar in map(random_grammar, range(300)):
        vanishes = grammar.nullable.issuperset
        steps = {
            (p, symbol)
            for p in grammar.productions
            for i, symbol in enumerate(p.body)
            if vanishes(p.body[:i]) and (find is not analysis.cyclic or vanishes(p.body[i + 1 :]))
        }
        leads = {(p.head, symbol) for p, symbol in steps}
        for _ in grammar.nonterminals:
            leads |= {(a, d) for a, b in leads for c, d in leads if b == c}
        found = find(grammar.rules)
        assert set(found) == {a for a, b in leads if a == b}, shown(grammar)
        for symbol, chain in found.items():
            heads = [production.head for production in chain]
            assert heads[0] == symbol
            assert steps.issuperset(zip(chain, [*heads[1:], symbol], strict=True))
