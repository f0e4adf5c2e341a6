"""Directed graphs. Graphviz is told only the sizes of things, so no user's text gets into DOT."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, Literal

from glasscc import limits
from glasscc_widgets import exports, svg
from glasscc_widgets.edge_labels import beside_its_edge
from glasscc_widgets.figure import MARGIN, Card, Colour, Curve, Figure, Part, Point, Polygon, Shape
from glasscc_widgets.graphviz_worker import SECONDS, LayoutError, shared_worker
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.tables import html_table, text_table

POINTS_PER_INCH = 72  # Graphviz takes sizes in inches and answers in points, which are our pixels


@dataclass(frozen=True)
class Edge:
    tail: str
    head: str
    label: str = ""
    colour: Colour = "quiet"
    is_dashed: bool = False
    weight: int = 1  # a heavier edge is kept shorter and straighter; at 0 it does not affect ranks
    key: str = ""


@dataclass(frozen=True)
class Graph:
    nodes: Mapping[str, Card]  # by key
    edges: Sequence[Edge]
    direction: Literal["right", "down"] = "right"
    starts: Sequence[str] = ()  # the nodes that an arrow enters from nowhere


def graph_picture(graph: Graph, title: str, caption: str = "") -> Picture:
    """The graph drawn or, where it cannot be, a table of its edges that says why."""
    rows = _rows(graph)
    headings = ("from", "label", "to")
    try:
        figure = draw_graph(graph)
        body, text = svg.embedded(figure, title), text_table([headings, *rows])
        drawn = picture(
            body, text, title=title, caption=caption, exports=exports.of_figures([figure])
        )
        if drawn.size <= limits.PICTURE_SIZE:
            return drawn
        reason = f"a picture is limited to {limits.PICTURE_SIZE // limits.MEGABYTE} MB"
    except LayoutError as error:
        reason = str(error)

    def tabulate(shown: int) -> Picture:
        notes = [f"This graph is shown as a table: {reason}.", *cut_short(shown, len(rows), "rows")]
        text = text_table([headings, *rows[:shown]])
        body, files = html_table(headings, rows[:shown]), exports.of_table(headings, rows[:shown])
        return picture(body, text, title=title, notes=notes, exports=files)

    return fitted(tabulate, len(rows))


def draw_graph(graph: Graph, seconds: float = SECONDS) -> Figure:
    """Each part has the key of its node or edge. Raises LayoutError past a limit."""
    if len(graph.nodes) > limits.GRAPH_NODES:
        count = len(graph.nodes)
        raise LayoutError(f"it has {count:,} nodes, and at most {limits.GRAPH_NODES} are drawn")
    layout = shared_worker().lay_out(_dot(graph), seconds)
    left, bottom, right, top = map(float, layout["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(",")[-2:])
        return Point(x - left + MARGIN, top - y + MARGIN)  # Graphviz's y grows upwards

    def arrow(edge: Edge, route: Mapping[str, Any]) -> Part:
        tip, *points = map(point, route["pos"].split())
        shapes: list[Shape] = [Curve(tuple(points), edge.colour, edge.is_dashed)]
        shapes.append(_arrowhead(points[-1], tip, edge.colour))
        if edge.label:
            label = _label(edge)
            place = beside_its_edge(point(route["lp"]), label.size, points)
            shapes.extend(label.drawn_at(place).shapes)
        return Part(tuple(shapes), edge.key)

    found = {item["id"]: item for item in (*layout.get("objects", ()), *layout.get("edges", ()))}
    parts = [
        *(arrow(edge, found[f"e{i}"]) for i, edge in enumerate(graph.edges)),
        *(arrow(Edge(key, key, key=key), found[f"s{i}"]) for i, key in enumerate(graph.starts)),
        *(
            card.drawn_at(point(found[f"n{i}"]["pos"]), key)
            for i, (key, card) in enumerate(graph.nodes.items())
        ),
    ]
    return Figure(right - left + 2 * MARGIN, top - bottom + 2 * MARGIN, tuple(parts))


def _dot(graph: Graph) -> str:
    import graphviz

    dot = graphviz.Digraph(
        graph_attr={"rankdir": "LR" if graph.direction == "right" else "TB", "ranksep": "0.35"},
        node_attr={"label": "", "fixedsize": "true"},
        edge_attr={"arrowsize": "0.8"},
    )
    names = {key: f"n{i}" for i, key in enumerate(graph.nodes)}
    for key, card in graph.nodes.items():
        width, height = (f"{side / POINTS_PER_INCH:.3f}" for side in card.size)
        shape = "circle" if "circle" in card.outline and width == height else "box"
        dot.node(names[key], id=names[key], shape=shape, width=width, height=height)
    for i, key in enumerate(graph.starts):
        dot.node(f"before{i}", id=f"before{i}", shape="point", width="0.01")
        dot.edge(f"before{i}", names[key], id=f"s{i}", weight="10")
    for i, edge in enumerate(graph.edges):
        dot.edge(
            names[edge.tail],
            names[edge.head],
            label=_blank(*_label(edge).size) if edge.label else None,
            id=f"e{i}",
            weight=str(edge.weight),
            constraint=str(edge.weight > 0).lower(),
        )
    return str(dot.source)


def _label(edge: Edge) -> Card:
    return Card(
        edge.label, colour="text" if edge.colour == "quiet" else edge.colour, outline="none"
    )


def _blank(width: float, height: float) -> str:
    """An empty label that holds the place of a real one, whatever fonts Graphviz finds."""
    size = f'width="{ceil(width) + 4}" height="{ceil(height)}"'
    return f'<<table border="0" fixedsize="true" {size}><tr><td></td></tr></table>>'


def _arrowhead(base: Point, tip: Point, colour: Colour) -> Polygon:
    dx, dy = 0.4 * (tip.y - base.y), 0.4 * (base.x - tip.x)
    return Polygon((tip, Point(base.x + dx, base.y + dy), Point(base.x - dx, base.y - dy)), colour)


def _rows(graph: Graph) -> list[tuple[str, str, str]]:
    """Every arrow, and then each node that has none. Double brackets stand for a double circle."""
    names = {key: card.text.replace("\n", "; ") for key, card in graph.nodes.items()}
    for key, card in graph.nodes.items():
        if card.outline == "double circle":
            names[key] = f"(({names[key]}))"
    joined = {*graph.starts, *(end for edge in graph.edges for end in (edge.tail, edge.head))}
    return [
        *(("", "start", names[key]) for key in graph.starts),
        *((names[edge.tail], edge.label, names[edge.head]) for edge in graph.edges),
        *((names[key], "", "") for key in graph.nodes if key not in joined),
    ]
