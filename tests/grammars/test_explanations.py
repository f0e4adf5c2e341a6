"""Explanations, checked against parsers that try every choice on every short input."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from glasscc import Grammar
from glasscc.grammars.analysis import left_recursive
from glasscc.grammars.explanations import Explainer, explain
from glasscc.grammars.parsing import Undecided
from glasscc.grammars.rules import Precedence
from support.random_grammars import grammar_of, random_grammars, shown, strings

LR_METHODS = ("lr0", "slr", "lalr", "lr1")
DEEPEST = 6  # the referees' stacks, since ε-rules can grow one for ever
MERGING = "S -> a A d | b B d | a B e | b A e\nA -> c\nB -> c"
ASSIGNMENTS = "S -> L = R | R\nL -> * R | id\nR -> L"


def first_explained(text, method):
    grammar = Grammar(text)
    return explain(grammar, method, grammar.table(method).conflicts[0])


def with_precedence(grammar, seed):
    dice = random.Random(seed)
    kinds = ["left", "right", "nonassoc"]
    levels = [Precedence(level, dice.choice(kinds)) for level in (1, 2)]
    declared = {t: dice.choice(levels) for t in grammar.terminals if dice.random() < 0.7}
    return Grammar(replace(grammar.rules, precedence=declared))


@cache
def grammars():
    plain = list(random_grammars(35))
    ruled = [with_precedence(g, seed) for seed, g in enumerate(random_grammars(35, 1000))]
    marked = grammar_of([("Z", "S$"), ("S", "SS"), ("S", "a"), ("S", "")])
    return [*plain, *ruled, marked, Grammar(MERGING), Grammar(ASSIGNMENTS)]


@cache
def explained(method):
    found = []
    for grammar in grammars():
        explainer, conflicts = Explainer(grammar, method), grammar.table(method).conflicts
        sample = random.Random(0).sample(conflicts, min(2, len(conflicts)))
        found += [(grammar, explainer.explain(conflict)) for conflict in sample]
    return found


def lr_step(table, stack, token, action):
    """A stack is its symbols."""
    assert action in table.actions[state_of(table, stack)].get(token, ())
    if action.kind == "shift":
        return (*stack, token)
    return (*stack[: len(stack) - len(action.production.body)], action.production.head)


def state_of(table, stack):
    state = 0
    for symbol in stack:
        state = table.states[state].goto[symbol]
    return state


@cache
def stacks_after(table, read, lookahead):
    """Every stack that the parser can have, once it has read `read` and sees `lookahead`."""
    found = set() if read else {()}
    for stack in stacks_after(table, read[:-1], read[-1]) if read else ():
        if any(a.kind == "shift" for a in table.actions[state_of(table, stack)].get(read[-1], ())):
            found.add((*stack, read[-1]))
    pending = list(found)
    for stack in pending:
        for action in table.actions[state_of(table, stack)].get(lookahead, ()):
            after = action.production and lr_step(table, stack, lookahead, action)
            if after and after not in found and len(after) <= DEEPEST:
                found.add(after)
                pending.append(after)
    return found


def run(table, moves, lookahead):
    """Yield the stack and the token before each move, and after the last."""
    tokens, stack = [*(move for move in moves if isinstance(move, str)), lookahead], ()
    for move in moves:
        yield stack, tokens[0]
        is_shift = isinstance(move, str)
        [action] = [
            action
            for action in table.actions[state_of(table, stack)][tokens[0]]
            if (action.kind == "shift" if is_shift else action.production is move)
        ]
        stack, tokens = lr_step(table, stack, tokens[0], action), tokens[is_shift:]
    yield stack, lookahead


def really_possible(grammar, stack, conflict):
    """How many of the conflict's actions could lead to a sentence, from this stack."""
    lr1 = grammar.table("lr1")
    state = lr1.states[state_of(lr1, stack)]
    reduced = [
        item.production
        for i, item in enumerate(state.items)
        if item.next_symbol is None and conflict.terminal in lr1.lookaheads(state, i)
    ]
    return sum(not a.production or a.production in reduced for a in conflict.actions)


def postorder(tree):
    for child in tree.children:
        yield from postorder(child)
    yield tree.production or tree.symbol


def check_trees(grammar, ambiguity):
    for tree, fork in zip(ambiguity.trees, ambiguity.forks, strict=True):
        assert tree.symbol == grammar.start and fork in tree.nodes()
        assert tuple(leaf for leaf in tree.leaves if leaf != "$") == ambiguity.sentence
        for node in tree.nodes():
            if node.production:
                assert node.production in grammar.rules.by_head[node.symbol]
                assert node.production.body == tuple(child.symbol for child in node.children)
            else:
                assert node.symbol not in grammar.nonterminals
    assert len(grammar.trees(ambiguity.sentence)) == 2


def parting(one, other):
    return next(i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)


@pytest.mark.parametrize("method", LR_METHODS)
def test_an_lr_input_reaches_its_conflict_and_no_shorter_one_does(method):
    for grammar, found in explained(method):
        table, conflict, approach = grammar.table(method), found.conflict, found.approach
        assert approach or found.is_unreachable, shown(grammar)
        needed = found.viable
        if approach:
            *before, (stack, _) = run(table, approach.moves, conflict.terminal)
            assert (stack, state_of(table, stack)) == (approach.stack, conflict.state)
            assert really_possible(grammar, stack, conflict) >= needed, shown(grammar)
            met = [(state_of(table, stack), token) for stack, token in before]
            crowded = [(state, token) for state, token in met if table.actions[state][token][1:]]
            assert crowded == [choice[:2] for choice in approach.choices]
        longest = min(3, len(approach.read) - 1) if approach else 3
        for read in strings(grammar.terminals, longest):
            for stack in stacks_after(table, read, conflict.terminal):
                if state_of(table, stack) == conflict.state:
                    assert approach, shown(grammar)
                    assert really_possible(grammar, stack, conflict) < needed, shown(grammar)


@pytest.mark.parametrize("method", ["ll1", *LR_METHODS])
def test_the_real_parser_stops_at_the_first_conflict_on_the_way(method):
    for grammar, found in explained(method):
        if approach := found.approach:
            tokens = [token for token in (*approach.read, approach.lookahead) if token != "$"]
            ending = grammar.table(method).parse(tokens)
            own = found.conflict.head if method == "ll1" else found.conflict.state
            assert isinstance(ending, Undecided), shown(grammar)
            assert ending.row == (approach.choices[0].row if approach.choices else own)
            assert approach.choices or ending.position == len(approach.read)


@pytest.mark.parametrize("method", LR_METHODS)
def test_two_lr_trees_part_at_the_very_conflict_and_precedence_allows_both(method):
    ambiguous = [(grammar, found) for grammar, found in explained(method) if found.ambiguity]
    assert len(ambiguous) > 20
    for grammar, found in ambiguous:
        check_trees(grammar, found.ambiguity)
        table, conflict = grammar.table(method), found.conflict
        runs = [
            [move for move in postorder(tree) if move not in ("$", table.rules.goal)]
            for tree in found.ambiguity.trees
        ]
        place = parting(*([*moves, None] for moves in runs))
        for moves, side in zip(runs, found.ambiguity.sides, strict=True):
            stack, token = list(run(table, moves, "$"))[place]
            assert (state_of(table, stack), token) == (conflict.state, conflict.terminal)
            kind, _, production = conflict.actions[side]
            assert moves[place : place + 1] == [production or token] * (kind != "accept")


def test_a_method_is_said_to_cure_just_the_conflicts_that_it_is_the_first_to_lack():
    causes = Counter()
    for rank, method in enumerate(LR_METHODS[:-1]):
        for grammar, found in explained(method):
            place = found.conflict.state, found.conflict.terminal
            curing = [
                table
                for table in map(grammar.table, LR_METHODS[rank + 1 :])
                if all((table.states[c.state].core, c.terminal) != place for c in table.conflicts)
            ]
            causes[found.cause] += 1
            if not curing:
                assert not found.cure and found.cause in ("ambiguous", "unknown")
                continue
            blamed = {"slr": "no lookahead", "lalr": "coarse FOLLOW", "lr1": "merging"}
            assert (found.cure.method, found.cause) == (curing[0].method, blamed[curing[0].method])
            assert found.cure.is_complete == (not curing[0].conflicts)
            if found.cause == "no lookahead":
                follow = curing[0].sets.follow
                assert all(place[1] not in follow[p.head] for p in found.cure.spurious)
    assert len(causes) == 5


@cache
def predictions(table, read, lookahead):
    """Every stack, top first, that the predictive parser can have at this point of the input."""
    found = {(table.rules.start, "$")}
    if read:
        found = {s[1:] for s in predictions(table, read[:-1], read[-1]) if s[0] == read[-1]}
    pending = list(found)
    for stack in pending:
        for entry in table.entries.get((stack[0], lookahead), ()):
            after = entry.production.body + stack[1:]
            if after not in found and len(after) <= DEEPEST:
                found.add(after)
                pending.append(after)
    return found


def is_dilemma(table, stack, conflict):
    outcomes = (table.sets.first_of((*e.production.body, *stack[1:])) for e in conflict.entries)
    return stack[0] == conflict.head and sum(conflict.terminal in first for first in outcomes) > 1


def test_an_ll_input_leaves_a_real_choice_and_no_shorter_one_does():
    for grammar, found in explained("ll1"):
        table, conflict, approach = grammar.table("ll1"), found.conflict, found.approach
        stack, tokens = (grammar.start, "$"), [*approach.read, conflict.terminal]
        for move in approach.moves:
            if isinstance(move, str):
                assert stack[0] == move == tokens.pop(0)
            else:
                assert move in [entry.production for entry in table.entries[stack[0], tokens[0]]]
            stack = getattr(move, "body", ()) + stack[1:]
        assert stack[:-1] == approach.stack and is_dilemma(table, stack, conflict), shown(grammar)
        for read in strings(grammar.terminals, min(3, len(approach.read) - 1)):
            stacks = predictions(table, read, conflict.terminal)
            assert not any(is_dilemma(table, stack, conflict) for stack in stacks), shown(grammar)


def test_every_cause_given_for_an_ll_conflict_holds():
    for grammar, found in explained("ll1"):
        table, conflict, symptom = grammar.table("ll1"), found.conflict, found.symptom
        own = [entry.production for entry in conflict.entries]
        firsts = [table.sets.first_of(production.body) for production in symptom.productions]
        assert symptom.productions[0] in own
        if symptom.kind == "left recursion":
            assert conflict.head in left_recursive(table.rules)
        elif symptom.kind == "two empty":
            assert all("ε" in first for first in firsts)
            assert conflict.terminal in table.sets.follow[conflict.head]
        elif symptom.kind == "FIRST/FOLLOW":
            assert conflict.terminal in firsts[0] & table.sets.follow[conflict.head]
            assert "ε" in firsts[1]
        else:
            assert all(conflict.terminal in first for first in firsts)
            assert all(p.body[: len(symptom.prefix)] == symptom.prefix for p in symptom.productions)
        if ambiguity := found.ambiguity:
            check_trees(grammar, ambiguity)
            runs = [[n.production or n.symbol for n in tree.nodes()] for tree in ambiguity.trees]
            place = parting(*runs)
            assert [moves[place] for moves in runs] == [own[side] for side in ambiguity.sides]
            assert sum(isinstance(move, str) for move in runs[0][:place]) == ambiguity.position
            assert (*ambiguity.sentence, "$")[ambiguity.position] == conflict.terminal


@pytest.mark.parametrize("method", LR_METHODS)
def test_a_sum_of_three_has_two_trees(method):
    assert str(first_explained("E -> E + E | id", method).ambiguity) == "id + id • + id"


def test_an_else_can_follow_a_reduction_only_inside_another_if():
    found = first_explained("S -> if S | if S else S | x", "lalr")
    assert str(found.approach) == "if if x • else"
    assert str(found.ambiguity) == "if if x • else x"


def test_each_merged_state_comes_with_the_input_that_leads_to_it():
    found = first_explained(MERGING, "lalr")
    assert [(m.state, str(m.approach)) for m in found.merged] == [(6, "a c • d"), (9, "b c • d")]


def test_a_follower_is_traced_back_to_the_rule_where_it_began():
    chain = Explainer(Grammar(ASSIGNMENTS), "slr").why_follows("=", "R")
    assert list(map(str, chain)) == ["S → L = R", "L → * R"]


def test_an_ambiguity_elsewhere_is_not_blamed_for_a_need_of_two_lookaheads():
    found = first_explained("S -> A x y | B x z | E\nA -> w\nB -> w\nE -> E + E | id", "lalr")
    assert (found.conflict.terminal, found.cause) == ("x", "unknown")


def test_an_input_goes_the_long_way_where_precedence_bars_the_short_one():
    text = "%nonassoc '<'\n%%\nS : E '<' A ;\nE : n '<' n %prec '<' | n '<' n '<' z | a b c d ;"
    found = first_explained(text + "\nA : x | B ;\nB : x ;", "lalr")
    assert str(found.approach) == "a b c d < x • $"


def test_an_example_of_a_billion_tokens_is_not_written_out():
    doubling = [(f"A{n}", [f"A{n + 1}"] * 2) for n in range(30)]
    grammar = grammar_of([("S", ["A0", "E"]), ("E", "E+E"), ("E", "n"), *doubling, ("A30", "a")])
    for method in ("ll1", "lalr"):
        found = explain(grammar, method, grammar.table(method).conflicts[0])
        assert not found.approach and not found.is_unreachable
