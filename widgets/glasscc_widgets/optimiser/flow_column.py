"""A flow graph in one column, in the order of the code, so that sets can stand beside its nodes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from glasscc.optimize.chart import Chart, Node
from glasscc_widgets.figure import (
    MARGIN,
    Box,
    Card,
    Curve,
    Part,
    Point,
    Polygon,
    Text,
    shortened,
    text_width,
)

LINE, PADDING, LANE, BEND, ARROW = 17, 4, 13, 6, 7
LONGEST_LINE = 38


def node_key(node: Node) -> str:
    return f"node {node.number}"


def edge_key(tail: int, head: int) -> str:
    return f"edge {tail} {head}"


def code_lines(node: Node, is_numbered: bool = True) -> list[str]:
    width = max(len(statement.number) for statement in node.statements)
    return [
        (f"{s.number:>{width}}  " if is_numbered else "") + shortened(s.text, LONGEST_LINE)
        for s in node.statements
    ]


class Column:
    """Falling through is a short arrow down. A jump takes a lane on the left."""

    def __init__(self, chart: Chart, lines: Mapping[Node, Sequence[str]], room: Mapping[Node, int]):
        """Each node is tall enough for its `lines`, and for `room` lines beside it."""
        self.chart, self.lines = chart, lines
        edges = [(node.number, s.number) for node in chart.all for s in node.successors]
        self.falls = [tail for tail, head in edges if head == tail + 1]
        self.lanes = _lanes([(tail, head) for tail, head in edges if head != tail + 1])
        self.left = MARGIN + ARROW + LANE * max(self.lanes.values(), default=0)
        self.name_width = max((text_width(node.name) for node in chart.nodes), default=0) + 20
        widest = max((text_width(line) for each in lines.values() for line in each), default=40)
        self.right = self.left + self.name_width + widest + 10
        self.tops: list[float] = []
        self.bottoms: list[float] = []
        y, gap = float(MARGIN), 19 if chart.by == "block" else 15
        for node in chart.all:
            self.tops.append(y)
            y += LINE * max(len(lines.get(node, "-")), room.get(node, 1)) + 2 * PADDING
            self.bottoms.append(y)
            y += gap
        self.height, self.gap = y - gap + MARGIN, gap

    def parts(self) -> Iterator[Part]:
        middle = (self.left + self.right) / 2
        for tail in self.falls:
            start, tip = Point(middle, self.bottoms[tail]), Point(middle, self.tops[tail + 1])
            base = Point(middle, tip.y - ARROW)
            head = Polygon((tip, Point(middle - 3.5, base.y), Point(middle + 3.5, base.y)), "quiet")
            yield Part((Curve((start, start, base, base), "quiet"), head), edge_key(tail, tail + 1))
        yield from (self._jump(*edge, lane) for edge, lane in self.lanes.items())
        yield from map(self._node, self.chart.all)

    def _node(self, node: Node) -> Part:
        top, bottom = self.tops[node.number], self.bottoms[node.number]
        centre = Point((self.left + self.right) / 2, (top + bottom) / 2)
        if not node.statements:
            return Card(node.name, colour="quiet", outline="pill").drawn_at(centre, node_key(node))
        lines = self.lines[node]
        first = centre.y - LINE * (len(lines) - 1) / 2
        code = (
            Text(Point(self.left + self.name_width, first + LINE * i), line, is_flush_left=True)
            for i, line in enumerate(lines)
        )
        name = Text(
            Point(self.left + 8, first), node.name, "blue", is_flush_left=True, is_bold=True
        )
        box = Box(centre, self.right - self.left, bottom - top, 4, "line")
        return Part((box, name, *code), node_key(node))

    def _jump(self, tail: int, head: int, lane: int) -> Part:
        x = self.left - ARROW - LANE * lane
        leaves, arrives = self.bottoms[tail] - 9, self.tops[head] + 9
        end = float(self.left)
        if head == self.chart.exit.number:
            arrives = (self.tops[head] + self.bottoms[head]) / 2
            end = (self.left + self.right - Card("EXIT", outline="pill").size[0]) / 2
        bend = BEND if arrives > leaves else -BEND
        start, base = Point(self.left, leaves), Point(end - ARROW, arrives)
        a, corner, b = Point(x + BEND, leaves), Point(x, leaves), Point(x, leaves + bend)
        c, other, d = Point(x, arrives - bend), Point(x, arrives), Point(x + BEND, arrives)
        path = (start, start, a, a, corner, corner, b, b, c, c, other, other, d, d, base, base)
        tip = (Point(end, arrives), Point(base.x, arrives - 3.5), Point(base.x, arrives + 3.5))
        return Part((Curve(path, "quiet"), Polygon(tip, "quiet")), edge_key(tail, head))


def _lanes(jumps: Sequence[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Short jumps get the inner lanes, and two that overlap never share one."""

    def stretch(jump: tuple[int, int]) -> set[int]:
        low, high = sorted((2 * jump[0] + 1, 2 * jump[1]))  # from a node's foot to a node's head
        return set(range(low, high + 1))

    lanes: dict[tuple[int, int], int] = {}
    for jump in sorted(jumps, key=lambda jump: len(stretch(jump))):
        taken = {lane for other, lane in lanes.items() if stretch(other) & stretch(jump)}
        lanes[jump] = next(lane for lane in count(1) if lane not in taken)
    return lanes
