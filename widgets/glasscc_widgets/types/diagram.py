"""The type graph as nodes and arrows, with the keys by which a step lights them."""

from collections.abc import Sequence

from glasscc.models.types.graph import Declared, TypeGraph, back_edges
from glasscc_widgets.figure import Card, Figure, excerpt, shortened
from glasscc_widgets.graphs import Edge, Graph, draw_graph

WIDEST, TALLEST = 1000, 530  # pixels that a panel shows without scrolling


def node_key(number: int) -> str:
    return f"node {number}"


def edge_key(number: int, place: int) -> str:
    return f"edge {number} {place}"


def variable_key(variable: Declared) -> str:
    return f"variable {variable.name}"


def part_key(graph: TypeGraph, number: int, place: int) -> str:
    """What an arrow points at. Each part has its own copy of a base type, so few arrows cross."""
    node = graph.nodes[number]
    target = node.parts[place].target
    is_copy = graph.nodes[target].kind == "base" and node.kind != "name"
    return f"leaf {number} {place}" if is_copy else node_key(target)


def diagram(graph: TypeGraph, roots: Sequence[Declared]) -> Graph:
    """All that can be reached from `roots`."""
    targets = {number: node.targets for number, node in graph.nodes.items()}
    closing = {(path[-1], head) for path, head in back_edges(targets, (r.type for r in roots))}
    cards: dict[str, Card] = {}
    edges: list[Edge] = []
    for root in roots:
        # Depth first, since the layout tends to keep nodes in the order that it is given them.
        waiting = [(node_key(root.type), root.type)]
        while waiting:
            key, number = waiting.pop()
            if key in cards:
                continue
            cards[key], node, below = _card(graph, number), graph.nodes[number], []
            if node.index is not None and graph.nodes[node.index].kind == "name":
                edges.append(Edge(key, node_key(node.index), "index", weight=2))
                below.append((node_key(node.index), node.index))
            for place, part in enumerate(node.parts):
                is_back = (number, part.target) in closing
                edges.append(_arrow(graph, number, place, is_back))
                below.append((edges[-1].head, part.target))
            waiting += reversed(below)
        if root.is_variable:
            key = variable_key(root)
            cards[key] = Card(shortened(root.name), "", "green", "dashed", excerpt(root.span))
            edges.append(Edge(key, node_key(root.type), colour="green", weight=2, key=key))
    return Graph(cards, edges, "down")


def laid_out(graph: Graph) -> Figure:
    """Downwards, as the books draw it, unless that is too wide. Raises LayoutError."""
    down = draw_graph(graph)
    if down.width <= WIDEST and down.height <= TALLEST:
        return down
    across = draw_graph(Graph(graph.nodes, graph.edges, "right"))
    return min(down, across, key=lambda f: max(f.width / WIDEST, f.height / TALLEST))


def _card(graph: TypeGraph, number: int) -> Card:
    node = graph.nodes[number]
    title = shortened(graph.title(number), 40)
    if node.kind == "base":
        return Card(title, outline="none")
    if node.kind == "name":
        return Card(title, colour="blue", outline="pill", tooltip=excerpt(node.span))
    return Card(title, tooltip=excerpt(node.span))


def _arrow(graph: TypeGraph, number: int, place: int, is_back: bool) -> Edge:
    node = graph.nodes[number]
    label = shortened(node.parts[place].label, 20)
    # The order of fields counts, and the layout may change it.
    if node.kind != "proc" and len(node.parts) > 1:
        label = f"{place + 1}. {label}"
    return Edge(
        node_key(number),
        part_key(graph, number, place),
        label,
        "purple" if is_back else "blue" if node.kind == "name" else "quiet",
        weight=1 if is_back else 4,
        key=edge_key(number, place),
    )
