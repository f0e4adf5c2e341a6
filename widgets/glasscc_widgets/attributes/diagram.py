"""A dependency graph over its parse tree, as a figure whose parts have keys.

Inherited attributes stand on the left of their symbol and synthesised ones on the right. An effect
or a local name hangs from its production like one more child, at the place of its action.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from glasscc import limits
from glasscc.attributes.model import Graph, Instance, Kind, Node, Step
from glasscc.attributes.values import show
from glasscc.grammars.rules import EMPTY
from glasscc_widgets.attributes.layout import Arrow, Cell, Layout, Path, Row
from glasscc_widgets.attributes.listings import brief
from glasscc_widgets.figure import (
    DETAIL_SIZE,
    TEXT_SIZE,
    Box,
    Colour,
    Curve,
    Figure,
    Part,
    Point,
    Polygon,
    Shape,
    Text,
    shortened,
    text_width,
)

MOST_BOXES, MOST_ARROWS = 400, 700
LONGEST_VALUE = 20  # characters in a box; its tooltip has more
SYMBOL_SIZE, BOX_HEIGHT = 15, 33
HEAD_LENGTH, HEAD_WIDTH = 8, 7

COLOURS: dict[Kind, Colour] = {
    "inherited": "purple",
    "synthesised": "green",
    "token": "green",
    "local": "quiet",
    "effect": "blue",
}
RADII: dict[Kind, float] = {"inherited": 0, "synthesised": 9, "token": 9, "local": 4, "effect": 4}


def box_key(instance: Instance) -> str:
    return f"box {instance.number}"


def value_key(instance: Instance) -> str:
    return f"value {instance.number}"


def arrow_key(source: Instance, target: Instance) -> str:
    return f"arrow {source.number} {target.number}"


def why_not_drawn(graph: Graph) -> str:
    """The limit that the graph is past, as the start of a sentence; empty if it can be drawn."""
    for whole, count, things, most in (
        ("tree", len(graph.by_node), "nodes", limits.GRAPH_NODES),
        ("graph", len(graph.instances), "attributes", MOST_BOXES),
        ("graph", len(graph.edges), "arrows", MOST_ARROWS),
    ):
        if count > most:
            return f"The {whole} has {count:,} {things}, and at most {most} are drawn"
    return ""


def results(steps: Iterable[Step]) -> dict[Instance, str]:
    """What to write in each box."""
    return {step.instance: _result(step) for step in steps}


def _result(step: Step) -> str:
    """A value or, for an effect, the number of the instruction it adds or else its arguments."""
    if step.instance.kind != "effect":
        return show(step.value)
    if step.instance.name == "gen" and step.added:
        return f"{step.added[-1].number}:"
    return step.substituted.removeprefix(step.instance.name)


def figure(
    graph: Graph,
    written: Mapping[Instance, str],
    cycle: Sequence[Instance] = (),
    ceiling: float = math.inf,
) -> Figure:
    """Each box holds what is `written` for it, as a part of its own that a player can hide."""
    return _Drawing(graph, written, cycle, ceiling).figure()


class _Drawing:
    def __init__(
        self,
        graph: Graph,
        written: Mapping[Instance, str],
        cycle: Sequence[Instance],
        ceiling: float,
    ) -> None:
        self.graph, self.written, self.cycle = graph, written, cycle
        self.cells = {instance: self._room_for(instance) for instance in graph.instances}
        self.labels: dict[Cell, tuple[Text, str]] = {}  # each with its tooltip
        self.rows: dict[Node, Row] = {}
        for node in reversed(list(graph.tree.nodes())):
            self.rows[node] = self._row(node)
        self.arrows = {
            (source, target): Arrow(self.cells[source], self.cells[target], self.rows[target.owner])
            for source, target in graph.edges
            if target.owner
        }
        self.layout = Layout(self.rows[graph.tree], list(self.arrows.values()), ceiling)

    def figure(self) -> Figure:
        circular = set(zip(self.cycle, [*self.cycle[1:], *self.cycle[:1]], strict=True))
        parts = (
            *(self._branch(row, child) for row in self.rows.values() for child in row.children),
            *(self._arrow(*edge, is_circular=edge in circular) for edge in self.arrows),
            *map(self._label, self.labels),
            *(part for instance in self.graph.instances for part in self._box(instance)),
        )
        return Figure(self.layout.width, self.layout.height, parts)

    def _value(self, instance: Instance) -> str:
        unknown = "?" if instance in self.cycle else ""
        return brief(self.written.get(instance, unknown), LONGEST_VALUE)

    def _room_for(self, instance: Instance) -> Cell:
        name = text_width(shortened(instance.name, LONGEST_VALUE), DETAIL_SIZE)
        return Cell(max(name, text_width(self._value(instance)), 20) + 9, BOX_HEIGHT)

    def _row(self, node: Node) -> Row:
        def of_kind(*kinds: Kind) -> list[Instance]:
            return [instance for instance in self.graph.by_node[node] if instance.kind in kinds]

        # Among attributes of one kind, every node has them in the order that the grammar does.
        declared = self.graph.definition.inherited, self.graph.definition.synthesised
        names = [name for table in declared for name in table.get(node.symbol, ())]
        rank = {name: place for place, name in enumerate(names)}
        before, after = (
            [self.cells[i] for i in sorted(side, key=lambda i: rank.get(i.name, 0))]
            for side in (of_kind("inherited"), of_kind("synthesised", "token"))
        )
        children = [(place + 0.5, self.rows[child]) for place, child in enumerate(node.children)]
        if node.rule and not node.children:
            children.append((-1, Row((), self._word(EMPTY, "quiet"))))
        for instance in of_kind("local", "effect"):
            position = instance.equation.position if instance.equation else 0
            children.append((position, Row((), self.cells[instance])))
        children.sort(key=lambda child: child[0])
        about = str(node.rule) if node.rule else node.token.text if node.token else ""
        symbol = self._word(node.symbol, "text", about, is_bold=bool(node.rule))
        return Row(before, symbol, after, [row for _, row in children])

    def _word(self, word: str, colour: Colour, tooltip: str = "", is_bold: bool = False) -> Cell:
        text = Text(Point(0, 0), shortened(word, 16), colour, SYMBOL_SIZE, is_bold=is_bold)
        cell = Cell(text_width(text.text, SYMBOL_SIZE) + 6, SYMBOL_SIZE + 7)
        self.labels[cell] = text, shortened(tooltip, 200)
        return cell

    def _label(self, cell: Cell) -> Part:
        text, tooltip = self.labels[cell]
        return Part((replace(text, at=self.layout.centre(cell)),), tooltip=tooltip)

    def _branch(self, parent: Row, child: Row) -> Part:
        return Part((Curve(self.layout.branch(parent, child), is_dashed=True, thickness=0.9),))

    def _arrow(self, source: Instance, target: Instance, is_circular: bool) -> Part:
        """It has the colour of what it defines, and an open head if that is inherited."""
        path = self.layout.route(self.arrows[source, target])
        colour = "red" if is_circular else COLOURS[target.kind]
        shapes = arrow_along(path, colour, 2.6 if is_circular else 1.5, target.kind == "inherited")
        return Part(shapes, arrow_key(source, target), shortened(f"{target} uses {source}", 200))

    def _box(self, instance: Instance) -> Iterator[Part]:
        cell = self.cells[instance]
        x, y = centre = self.layout.centre(cell)
        is_circular = instance in self.cycle
        colour = "red" if is_circular else COLOURS[instance.kind]
        box = Box(centre, self.layout.widths[cell], cell.height, RADII[instance.kind], colour)
        box = replace(box, thickness=2.2 if is_circular else 1)
        name = Text(Point(x, y - 7.5), shortened(instance.name, LONGEST_VALUE), colour, DETAIL_SIZE)
        tooltip = self._tooltip(instance)
        yield Part((box, name), box_key(instance), tooltip)
        if value := self._value(instance):
            text = Text(Point(x, y + 6.5), value, size=TEXT_SIZE)
            yield Part((text,), value_key(instance), brief(self.written.get(instance, "")))

    def _tooltip(self, instance: Instance) -> str:
        kind = "from the input" if instance.kind == "token" else instance.kind
        equation = f": {instance.equation.text}" if instance.equation else ""
        return shortened(f"{instance}, {kind}{equation}", 200)


def arrow_along(path: Path, colour: Colour, thickness: float, is_open: bool) -> tuple[Shape, Shape]:
    """A line and its head. The path's last segment is upright, and longer than the head."""
    x, y = tip = path[-1]
    back = HEAD_LENGTH if path[-4].y > y else -HEAD_LENGTH
    half = HEAD_WIDTH / 2 + thickness - 1.5
    left, right = Point(x - half, y + back), Point(x + half, y + back)
    end = Point(x, y + back / (8 if is_open else 2))
    line = Curve((*path[:-2], end, end), colour, thickness=thickness)
    if is_open:
        return line, Curve((left, left, end, end, end, right, right), colour, thickness=thickness)
    return line, Polygon((tip, left, right), colour)
