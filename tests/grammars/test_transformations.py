import pytest

from glasscc import Grammar
from glasscc.grammars import analysis
from glasscc.grammars.rules import spelt
from glasscc.grammars.transformations import TRANSFORMATIONS
from glasscc.grammars.transformations.draft import bodies_of
from glasscc.tracing import ignore
from support.random_grammars import grammar_of, language, random_grammar, shown


def written(rules):
    return "; ".join(f"{h} -> {' | '.join(map(spelt, own))}" for h, own in bodies_of(rules).items())


def has_no_epsilon_rule_to_spare(rules):
    root = rules.goal.body[0] if rules.reads_end_marker else rules.start
    bodies = [p.body for p in rules.productions if rules.end not in p.body]
    vanishing = {p.head for p in rules.productions if not p.body}
    return not vanishing or (vanishing == {root} and not any(root in body for body in bodies))


def is_factored(rules):
    return len({(p.head, p.body[:1]) for p in rules.productions}) == len(rules.productions)


def has_no_unit_rule(rules):
    return not any(len(p.body) == 1 and p.body[0] in rules.by_head for p in rules.productions)


AIMS = {
    "left-recursion": lambda rules: not analysis.left_recursive(rules),
    "left-factor": is_factored,
    "useless": lambda rules: rules.useful.productions == rules.productions,
    "epsilon": has_no_epsilon_rule_to_spare,
    "unit": has_no_unit_rule,
}


@pytest.mark.parametrize("name", TRANSFORMATIONS)
def test_a_transformation_keeps_the_language_and_achieves_its_aim(name):
    for seed in range(300):
        grammar = random_grammar(seed)
        if seed % 5 == 0:
            goal = ("Z", [*grammar.productions[0].body, "S"][seed % 2 * -1 :] + ["$"])
            grammar = grammar_of([goal, *((p.head, p.body) for p in grammar.productions)])
        rules = TRANSFORMATIONS[name](grammar.rules, ignore)
        assert language(Grammar(rules), 4) == language(grammar, 4), shown(grammar)
        assert AIMS[name](rules), shown(grammar)
        assert set(rules.terminals) <= set(grammar.terminals), shown(grammar)
        if rules.by_head[rules.start]:
            assert not rules.barren, shown(grammar)
            assert rules.reads_end_marker == grammar.rules.reads_end_marker, shown(grammar)
        if AIMS[name](grammar.rules):
            assert written(rules) == written(grammar.rules)


def test_symbols_that_are_not_left_recursive_keep_their_rules():
    for grammar in map(random_grammar, range(300)):
        if grammar.rules.useful is grammar.rules:
            before, after = map(bodies_of, (grammar.rules, grammar.without_left_recursion().rules))
            innocent = before.keys() & after.keys() - set(analysis.left_recursive(grammar.rules))
            assert all(before[head] == after[head] for head in innocent), shown(grammar)


@pytest.mark.parametrize(
    ("method", "text", "answer"),
    [
        (
            Grammar.without_left_recursion,
            "E -> E + T | T; T -> T * F | F; F -> ( E ) | id",
            "E -> T E'; E' -> + T E' | ε; T -> F T'; T' -> * F T' | ε; F -> ( E ) | id",
        ),
        (
            Grammar.without_left_recursion,
            "S -> A a | b; A -> A c | S d | ε",
            "S -> A a | b; A -> b d A' | A'; A' -> c A' | a d A' | ε",
        ),
        (
            Grammar.without_left_recursion,
            "S -> B S c | d; B -> b | ε",
            "S -> B' S c S' | d S'; S' -> c S' | ε; B' -> b",
        ),
        (Grammar.without_left_recursion, "S -> A | a; A -> S | b", "S -> A | a; A -> a | b"),
        (
            Grammar.without_left_recursion,
            "S -> S a | S'; S' -> b",
            "S -> S' S''; S'' -> a S'' | ε; S' -> b",
        ),
        (
            Grammar.left_factored,
            "S -> i E t S | i E t S e S | a; E -> b",
            "S -> i E t S S' | a; S' -> e S | ε; E -> b",
        ),
        (
            Grammar.left_factored,
            "S -> a b c | a b d | a e",
            "S -> a S''; S' -> c | d; S'' -> b S' | e",
        ),
        (Grammar.without_useless_symbols, "S -> A B | a; A -> b; B -> B b", "S -> a"),
        (
            Grammar.without_epsilon_rules,
            "S -> A B; A -> a A A | ε; B -> b B B | ε",
            "S -> A B | A | B | ε; A -> a A A | a A | a; B -> b B B | b B | b",
        ),
        (Grammar.without_epsilon_rules, "S -> a S b | ε", "S' -> S | ε; S -> a S b | a b"),
        (Grammar.without_epsilon_rules, "S -> a A; A -> ε", "S -> a"),
        (
            Grammar.without_unit_rules,
            "E -> E + T | T; T -> T * F | F; F -> ( E ) | id",
            "E -> E + T | T * F | ( E ) | id; T -> T * F | ( E ) | id; F -> ( E ) | id",
        ),
    ],
)
def test_the_answer_is_the_one_worked_by_hand(method, text, answer):
    assert written(method(Grammar(text.replace("; ", "\n"))).rules) == answer
