import random
from graphlib import CycleError as NoOrder
from graphlib import TopologicalSorter

import pytest

from glasscc import AttributeGrammar, CompileError, RunError, limits
from glasscc.attributes import examples
from glasscc.attributes.evaluation import Evaluator
from glasscc.attributes.model import CycleError


def in_random_order(graph, chance):
    evaluator = Evaluator(graph)
    while ready := evaluator.ready():
        evaluator.step(chance.choice(ready))
    assert evaluator.is_finished
    return evaluator.evaluation()


def random_grammar(chance, omit=0.0):
    """Equations that read any attribute of their production, so some trees have cycles."""
    lines = ["S -> A { A.i = 1; A.j = 2; S.v = A.s - A.t }"]
    for body, children in [("( A1 A2 )", ["A1", "A2"]), ("- A1", ["A1"]), ("num", [])]:
        given = ["A.i", "A.j", *(f"{c}.{a}" for c in children for a in "st")]
        given += ["num.val"] * (not children)
        targets = ["A.s", "A.t", *(f"{c}.{a}" for c in children for a in "ij")]
        chance.shuffle(targets)
        equations = [
            f"{target} = {chance.choice(given)} {chance.choice('+-')} {chance.randrange(9)}"
            + (f" - 2 * {chance.choice(given)}" if chance.random() < 0.3 else "")
            for target in targets
            if chance.random() >= omit
        ]
        lines.append(f"A -> {body} {{ {'; '.join(equations)} }}")
    return "\n".join(lines)


def random_input(chance, depth=3):
    if depth == 0:
        return str(chance.randrange(100))
    one, other = random_input(chance, depth - 1), random_input(chance, chance.randrange(depth))
    return chance.choice([f"({one} {other})", f"-{one}"])


def test_without_effects_or_fresh_names_every_topological_order_gives_the_same_values():
    chance = random.Random(1968)
    cases = [(e.text, e.input) for e in (examples.BINARY, examples.BASED, examples.CALCULATOR)]
    cases += [(random_grammar(chance), random_input(chance)) for _ in range(200)]
    varied = cyclic = 0
    for text, sentence in cases:
        grammar = AttributeGrammar(text)
        graph = grammar.graph(sentence)
        try:
            TopologicalSorter({i: graph.needs(i) for i in graph.instances}).prepare()
        except NoOrder:
            with pytest.raises(CycleError) as caught:
                grammar.evaluate(graph)
            ring = caught.value.cycle
            assert set(zip(ring, (*ring[1:], ring[0]), strict=True)) <= set(graph.edges)
            cyclic += 1
            continue
        others = [in_random_order(graph, chance) for _ in range(4)]
        assert all(other.values == grammar.evaluate(graph).values for other in others)
        varied += len({tuple(step.instance for step in other.steps) for other in others}) > 1
    assert varied > 20
    assert cyclic > 20


def test_a_grammar_that_passes_the_checks_has_an_equation_for_all_that_is_read():
    chance, accepted = random.Random(5), 0
    for _ in range(150):
        try:
            grammar = AttributeGrammar(random_grammar(chance, omit=0.1))
        except CompileError:
            continue
        graph = grammar.graph("(-1 (2 3))")
        assert {need for need, _ in graph.edges} <= set(graph.instances)
        accepted += 1
    assert 20 < accepted < 130


def test_with_fresh_names_the_order_matters():
    grammar = AttributeGrammar("S -> a { S.x = newtemp(); S.y = newtemp() }")
    graph = grammar.graph("a")
    assert grammar.evaluate(graph).root == {"x": "t1", "y": "t2"}
    assert grammar.evaluate(graph, reversed(graph.instances)).root == {"x": "t2", "y": "t1"}


def test_a_node_is_ready_only_when_all_that_it_reads_is_known():
    graph = AttributeGrammar(examples.CALCULATOR.text).graph("1 + 2")
    evaluator, last = Evaluator(graph), graph.instances[-1]
    assert [str(instance) for instance in evaluator.ready()] == ["num.val", "num.val"]
    assert [str(instance) for instance in evaluator.waits_for(last)] == ["E.val", "T.val"]
    with pytest.raises(ValueError, match="not ready"):
        evaluator.step(last)


def test_an_order_must_hold_every_node():
    grammar = AttributeGrammar(examples.CALCULATOR.text)
    graph = grammar.graph("1")
    with pytest.raises(ValueError, match=r"leaves out E\.val"):
        grammar.evaluate(graph, graph.instances[:-1])


def test_an_inherited_attribute_and_its_local_name_come_just_before_their_child():
    text = """S -> A B { print('s'); n = 2; B.i = n }
              A -> a { print('a') }
              B -> { print('b') } b { print(B.i) }"""
    evaluation = AttributeGrammar(text).evaluate("ab")
    assert [str(step.instance) for step in evaluation.steps][:3] == ["print", "n", "B.i"]
    assert evaluation.printed == "ab2s"


def test_an_effect_in_a_branch_that_is_not_taken_is_not_listed():
    grammar = AttributeGrammar("S -> num { if num.val > 1 then print(num.val + 1) }")
    assert [grammar.evaluate(text).effects for text in "12"] == [[], ["print(3)"]]


def test_a_cycle_names_its_attributes():
    with pytest.raises(CycleError, match=r"`B.i` needs `A.s`, which needs `B.i`"):
        AttributeGrammar("A -> B { A.s = B.i; B.i = A.s + 1 }\nB -> b").evaluate("b")


def test_a_fault_shows_its_equation_with_the_values_put_in():
    with pytest.raises(RunError, match=r"S.v = 1 / 0"):
        AttributeGrammar("S -> num { S.v = 1 / num.val }").evaluate("0")


def test_a_deep_tree_needs_no_recursion():
    depth = 4_500  # three nodes to a level, which is deeper than Python may recurse
    grammar = AttributeGrammar(examples.CALCULATOR.text)
    assert grammar.evaluate("(" * depth + "7" + ")" * depth).root == {"val": 7}


@pytest.mark.parametrize("limit", ["ATTRIBUTE_INPUT", "ATTRIBUTE_NODES", "DEPENDENCIES"])
def test_too_large_an_input_is_refused_by_its_limit(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 8)
    with pytest.raises(CompileError, match="the limit of 8 "):
        AttributeGrammar(examples.CALCULATOR.text).evaluate("1 + 2 + 3")
