import random
from itertools import combinations, pairwise

import pytest

from glasscc import limits
from glasscc_widgets.figure import Box, Card, Polygon
from glasscc_widgets.graphs import Edge, Graph, draw_graph, graph_picture
from glasscc_widgets.graphviz_worker import LayoutError, Worker
from glasscc_widgets.tree_layout import WIDEST, Placement, Tree, draw_tree
from glasscc_widgets.trees import forest


def random_tree(choose, size):
    children, left = [], size - 1
    while left:
        taken = choose.randint(1, left)
        children.append(random_tree(choose, taken))
        left -= taken
    card = Card("x" * choose.randint(1, 20), choose.choice(["", "int"]))
    return Tree(card, tuple(children), role=choose.choice(["", "", "else"]))


def boxes(figure):
    return [shape for part in figure.parts for shape in part.shapes if isinstance(shape, Box)]


def assert_boxes_are_apart_and_inside(figure):
    for a, b in combinations(boxes(figure), 2):
        across, down = abs(a.centre.x - b.centre.x), abs(a.centre.y - b.centre.y)
        assert across >= (a.width + b.width) / 2 or down >= (a.height + b.height) / 2
    for box in boxes(figure):
        assert box.width / 2 <= box.centre.x <= figure.width - box.width / 2
        assert box.height / 2 <= box.centre.y <= figure.height - box.height / 2


def chain(length):
    nodes = {str(n): Card(str(n)) for n in range(length)}
    return Graph(nodes, [Edge(a, b, "next") for a, b in pairwise(nodes)])


@pytest.mark.parametrize("sideways", [False, True])
def test_a_tidy_tree_keeps_children_in_order_and_nodes_apart(sideways):
    across = 1 if sideways else 0
    for seed in range(20):
        tree = random_tree(random.Random(seed), 40)
        placed = Placement(tree, sideways)
        assert_boxes_are_apart_and_inside(placed.figure())
        for node, _ in tree.walk():
            places = [placed.centre(child)[across] for child in node.children]
            assert places == sorted(places)
            if places:
                assert placed.centre(node)[across] == pytest.approx((places[0] + places[-1]) / 2)


def test_a_very_wide_tree_is_turned_on_its_side():
    assert (
        draw_tree(Tree(Card("root"), tuple(Tree(Card("leaf")) for _ in range(60)))).width < WIDEST
    )


@pytest.mark.parametrize("size", [limits.GRAPH_NODES, limits.GRAPH_NODES + 1, 5000])
def test_a_tree_is_drawn_up_to_the_node_limit_and_outlined_beyond_it(size):
    tree = Tree(Card("leaf"))
    for _ in range(size - 1):
        tree = Tree(Card("link"), (tree,))
    picture = forest([tree], "A chain", "")
    is_drawn = size <= limits.GRAPH_NODES
    assert ("</svg>" in picture.html) == is_drawn
    assert ("shown as an outline" in picture.text) != is_drawn
    assert "leaf" in picture.text


def test_each_arrow_of_a_graph_ends_at_its_head_whatever_the_labels_say(capfd):
    names = ["<", '"', "\\", "a:b", "</script>", "ε"]
    edges = [Edge(a, b, a + b, key=f"to {b}") for a, b in pairwise([*names, names[0], names[0]])]
    figure = draw_graph(Graph({name: Card(name) for name in names}, edges))
    assert_boxes_are_apart_and_inside(figure)
    cards = {part.key: part.shapes[0] for part in figure.parts if part.key in names}
    for edge, part in zip(edges, figure.parts, strict=False):
        [tip] = [shape.corners[0] for shape in part.shapes if isinstance(shape, Polygon)]
        head = cards[edge.head]
        assert abs(tip.x - head.centre.x) <= head.width / 2 + 3
        assert abs(tip.y - head.centre.y) <= head.height / 2 + 3
    assert capfd.readouterr().err == ""


def test_a_graph_past_the_node_limit_becomes_a_table_that_says_why():
    assert "</svg>" in graph_picture(chain(limits.GRAPH_NODES), "A chain").html
    picture = graph_picture(chain(limits.GRAPH_NODES + 1), "A chain")
    assert "</table>" in picture.html
    assert "151 nodes, and at most 150 are drawn" in picture.text


def test_the_worker_recovers_from_a_layout_that_is_too_slow_or_that_fails():
    choose = random.Random(1)
    tangle = "".join(f"{choose.randrange(150)}->{choose.randrange(150)};" for _ in range(5000))
    worker = Worker()
    try:
        with pytest.raises(LayoutError, match="more than 0.5 seconds"):
            worker.lay_out(f"digraph {{{tangle}}}", seconds=0.5)
        with pytest.raises(LayoutError, match="could not"):
            worker.lay_out("digraph { -> }")
        assert [node["name"] for node in worker.lay_out("digraph {a->b}")["objects"]] == ["a", "b"]
    finally:
        worker.close()
