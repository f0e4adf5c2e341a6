import os
import random
import subprocess
import sys
from itertools import combinations

import pytest

from glasscc import CompileError, limits
from glasscc.backends.colouring import Coalesced, Frozen, MaySpill, colour
from glasscc.backends.graph_text import read_graph, registers_for

# Appel, Modern Compiler Implementation, Graph 11.1
APPEL = """j -- f, e, k, d, h, g; f -- e, m; e -- b, m; k -- b, d, g
b -- m, c, d; m -- c, d; h -- g; d .. c; j .. b"""
SQUARE = "a -- b -- c -- d -- a"


def coloured(text, count, precoloured=()):
    graph, events = read_graph(text, precoloured), []
    return colour(graph, registers_for(graph, count, precoloured), events.append), events


def random_text(rng):
    nodes = ["r1", "r2", *(f"v{n}" for n in range(rng.randint(1, 12)))]
    pairs, density = list(combinations(nodes, 2)), rng.random() * 0.7
    lines = [f"{a} -- {b}" for a, b in pairs if rng.random() < density]
    lines += [f"{a} .. {b}" for a, b in pairs if rng.random() < 0.12]
    return "\n".join([*nodes, *lines, *(f"cost {n} {rng.randint(0, 30)}" for n in nodes[2:])])


def test_neighbours_never_share_a_register_and_only_a_crowded_node_is_spilled():
    for seed in range(500):
        rng = random.Random(seed)
        text, count = random_text(rng), rng.randint(2, 5)
        graph, (colours, events) = read_graph(text), coloured(text, count, ["r1", "r2"])
        assert (colours["r1"], colours["r2"]) == ("r1", "r2")
        assert len(set(colours.values())) <= count
        for node in colours:
            assert all(colours.get(other) != colours[node] for other in graph.neighbours[node])
        doubtful = [event for event in events if isinstance(event, MaySpill)]
        assert all(event.degree >= count for event in doubtful)
        assert doubtful or colours.keys() == graph.neighbours.keys()


def test_appels_graph_fits_four_registers_and_loses_both_moves():
    colours, events = coloured(APPEL, 4)
    assert len(colours) == 10
    assert (colours["c"], colours["b"]) == (colours["d"], colours["j"])
    merged = {frozenset([e.kept, e.merged]) for e in events if isinstance(e, Coalesced)}
    assert merged == {frozenset("cd"), frozenset("bj")}
    assert not any(isinstance(event, MaySpill) for event in events)


def test_a_square_needs_two_registers_though_every_corner_is_crowded():
    colours, events = coloured(SQUARE, 2)
    assert len(colours) == 4
    assert isinstance(events[0], MaySpill)
    assert len(coloured(SQUARE, 1)[0]) < 4


def test_the_node_with_the_least_cost_for_each_neighbour_is_spilled():
    assert coloured("a -- b -- c -- a; cost a 9; cost b 2; cost c 5", 2)[0].keys() == {"a", "c"}


def test_a_move_is_frozen_if_coalescing_would_make_a_triangle():
    colours, events = coloured("a -- b -- c -- d; a .. d", 2)
    assert isinstance(events[0], Frozen)
    assert len(colours) == 4


def test_the_colouring_is_the_same_under_any_hash_seed():
    script = (
        "import sys; from glasscc.backends import colouring, graph_text\n"
        "for text in sys.stdin.read().split('@'):\n"
        "    print(colouring.colour(graph_text.read_graph(text), ['r1', 'r2', 'r3'], print))"
    )
    texts = "@".join(random_text(random.Random(seed)) for seed in range(60))
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            input=texts.encode(),
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in "123"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    "text",
    [
        "a -- b, c\nb .. c\nd\ncost a 2.5",
        "\ufeffa – b,\u00a0c\r\nb … c // a move\r\n\td\r\ncost a = 2.5",
        "cost a 2.5; a—b; a-c; b..c; c..b; d;",
        "a -- b .. c -- a\n# alone:\nd\nCOST a: 2.5",
    ],
)
def test_a_graph_means_the_same_however_it_is_typed_or_pasted(text):
    graph = read_graph(text)
    edges = {node: "".join(others) for node, others in graph.neighbours.items()}
    assert edges == {"a": "bc", "b": "a", "c": "a", "d": ""}
    assert (graph.moves, graph.costs) == ([("b", "c")], {"a": 2.5})


@pytest.mark.parametrize(
    ("text", "said", "column"),
    [
        ("", "no nodes", 1),
        ("a -- a", "itself", 1),
        ("a --", "needs a node", 3),
        ("a b", "found `b`", 3),
        ("a -> b", "found `->`", 3),
        ("a -- b, c -- d", "two ways", 6),
        ("a; cost a -1", "not negative", 4),
        ("a; cost b 1", "not in the graph", 9),
        ("a; cost a 1; cost a 2", "two costs", 19),
        ("r1; cost r1 1", "is a register", 10),
        ("a" * 41, "at most 40", 1),
    ],
)
def test_a_mistake_in_a_graph_is_placed(text, said, column):
    with pytest.raises(CompileError, match=said) as raised:
        read_graph(text, ["r1"])
    assert [d.column for d in raised.value.diagnostics] == [column]


def test_a_graph_past_a_limit_is_refused():
    names = [f"n{number}" for number in range(limits.TYPED_NODES + 1)]
    with pytest.raises(CompileError, match="at most 2,000 nodes"):
        read_graph("\n".join(names))
    with pytest.raises(CompileError, match="at most 100,000 edges"):
        read_graph(f"{','.join(names[:400])} -- {','.join(names[400:800])}")


def test_a_register_is_never_named_after_a_variable():
    assert registers_for(read_graph("r1 -- r2"), 3, ["r2"]) == ["r2", "r3", "r4"]
