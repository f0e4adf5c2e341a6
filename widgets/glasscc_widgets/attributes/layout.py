"""Where the boxes and arrows of a dependency graph go.

Each node of the tree is a row of boxes. An equation mentions only its own production, so each
arrow stays in the channel between a parent's row and its children's, where there are no boxes:

    parent      [inh] A [syn]
                  ╰───────╯        lanes for arrows from the parent to itself
                  ╱   ╲   ╲        the only band where arrows slant
                 ╭─────╮           lanes for arrows from child to child
    children  B [syn] [inh] C

Every arrow has a port of its own at each end, and a lane of its own, so two may cross but never
run together.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from typing import Literal

from glasscc_widgets.figure import MARGIN, Card, Point
from glasscc_widgets.tree_layout import WIDEST, Placement, Tree

GAP = 4  # between the boxes of a row
ROOMY, TIGHT = 9, 4  # on each side of a row; tight where the drawing would be too wide
PORT, LANE = 12, 8  # the least distance between two ports, and between two lanes
STUB = 9  # an arrow runs straight for this far, to make room for its head
CORNER = 10
LEAST_SLANT, MOST_SLANT = 12, 96  # the height of the band where arrows slant
MOST_SQUEEZE = 0.65  # flatter than this, crossing arrows are hard to tell apart


@dataclass(frozen=True, eq=False)
class Cell:
    """The room that one box or label needs."""

    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Row:
    before: Sequence[Cell]
    symbol: Cell  # the tree's own edges meet here
    after: Sequence[Cell] = ()
    children: Sequence[Row] = ()

    @property
    def cells(self) -> list[Cell]:
        return [*self.before, self.symbol, *self.after]


@dataclass(frozen=True, eq=False)
class Arrow:
    source: Cell
    target: Cell
    parent: Row  # both ends are in this row or in its children


Side = Literal["top", "bottom"]
End = tuple[Arrow, Literal["tail", "head"]]
Path = tuple[Point, ...]  # cubic Bézier segments, as in a `Curve`


class _RowPlacement(Placement):
    """The tidy layout, for nodes that reach further to one side than to the other."""

    def __init__(self, tree: Tree, extents: Mapping[Tree, tuple[float, float]]) -> None:
        self.extents = extents
        super().__init__(tree)

    def _pack(self, node: Tree) -> list[tuple[float, float]]:
        return [self.extents[node], *super()._pack(node)[1:]]


class Layout:
    def __init__(self, root: Row, arrows: Sequence[Arrow], ceiling: float = math.inf) -> None:
        """A drawing that is a little taller than `ceiling` is squeezed to fit under it."""
        self._levels = [[root]]
        while below := [child for row in self._levels[-1] for child in row.children]:
            self._levels.append(below)
        self._depth = {row: n for n, level in enumerate(self._levels) for row in level}
        self._row_of = {cell: row for row in self._depth for cell in row.cells}
        self._ends: dict[tuple[Cell, Side], list[End]] = defaultdict(list)
        for arrow in arrows:
            self._ends[arrow.source, self._side(arrow, arrow.source)].append((arrow, "tail"))
            self._ends[arrow.target, self._side(arrow, arrow.target)].append((arrow, "head"))

        self.widths = self._widen_for_ports()
        self._x = self._place_across(root, ROOMY)
        if self.width > WIDEST:
            self._x = self._place_across(root, TIGHT)
        self._ports = self._place_ports()
        self._lanes = self._choose_lanes([arrow for arrow in arrows if self._turns_back(arrow)])
        self._middles, self._bands = self._place_levels(arrows, squeeze=1)
        slants = sum(bottom - top for top, bottom in self._bands[:-1])
        if 0 < (excess := self.height - ceiling) <= slants * (1 - MOST_SQUEEZE):
            self._middles, self._bands = self._place_levels(arrows, squeeze=1 - excess / slants)

    @property
    def width(self) -> float:
        return max(x + self.widths[cell] / 2 for cell, x in self._x.items()) + MARGIN

    @property
    def height(self) -> float:
        return self._middles[-1] + _tallest(self._levels[-1]) / 2 + MARGIN

    def centre(self, cell: Cell) -> Point:
        return Point(self._x[cell], self._middles[self._depth[self._row_of[cell]]])

    def branch(self, parent: Row, child: Row) -> Path:
        """An edge of the parse tree."""
        top, bottom = self._bands[self._depth[parent]]
        start, end = self._edge(parent.symbol, "bottom"), self._edge(child.symbol, "top")
        if (child.symbol, "top") in self._ends:  # keep clear of the arrows into an effect
            end = Point(end.x + self.widths[child.symbol] / 2 - PORT / 2, end.y)
        return _slanting(start, top, bottom, end)

    def route(self, arrow: Arrow) -> Path:
        """From the edge of the source to the edge of the target, which it meets squarely."""
        side = self._side(arrow, arrow.source)
        start = Point(self._ports[arrow, "tail"], self._edge(arrow.source, side).y)
        arrival = self._edge(arrow.target, self._side(arrow, arrow.target))
        end = Point(self._ports[arrow, "head"], arrival.y)
        depth = self._depth[arrow.parent]
        if not self._turns_back(arrow):
            top, bottom = self._bands[depth]
            leaves, arrives = (top, bottom) if side == "bottom" else (bottom, top)
            return _slanting(start, leaves, arrives, end)
        level, outwards = (depth, 1) if side == "bottom" else (depth + 1, -1)
        away = _tallest(self._levels[level]) / 2 + STUB + LANE * self._lanes[arrow]
        return _turning(start, self._middles[level] + outwards * away, end)

    def _side(self, arrow: Arrow, cell: Cell) -> Side:
        return "bottom" if self._row_of[cell] is arrow.parent else "top"

    def _turns_back(self, arrow: Arrow) -> bool:
        return self._side(arrow, arrow.source) == self._side(arrow, arrow.target)

    def _edge(self, cell: Cell, side: Side) -> Point:
        x, y = self.centre(cell)
        return Point(x, y + cell.height / 2 * (1 if side == "bottom" else -1))

    def _widen_for_ports(self) -> dict[Cell, float]:
        widths = {cell: cell.width for cell in self._row_of}
        for (cell, _), ends in self._ends.items():
            widths[cell] = max(widths[cell], PORT * (len(ends) + 1))
        return widths

    def _place_across(self, root: Row, room: float) -> dict[Cell, float]:
        """A symbol stands midway above its children's symbols."""
        trees: dict[Row, Tree] = {}
        for row in reversed(self._depth):
            trees[row] = Tree(Card(""), tuple(trees[child] for child in row.children))
        extents = {tree: self._extent(row, room) for row, tree in trees.items()}
        placement = _RowPlacement(trees[root], extents)
        across = {}
        for row, tree in trees.items():
            left = placement.centre(tree).x + extents[tree][0]
            for cell in row.cells:
                across[cell] = left + self.widths[cell] / 2
                left += self.widths[cell] + GAP
        return across

    def _extent(self, row: Row, room: float) -> tuple[float, float]:
        """Where it begins and ends, measured from the middle of its symbol."""
        half = self.widths[row.symbol] / 2 + room
        before, after = (sum(self.widths[c] + GAP for c in s) for s in (row.before, row.after))
        return -half - before, half + after

    def _place_ports(self) -> dict[End, float]:
        """Spread along each side of a box, in an order that lets none of its own arrows cross."""
        ports = {}
        for (cell, _), ends in self._ends.items():
            step = min(self.widths[cell] / (len(ends) + 1), 2 * PORT)
            for place, end in enumerate(sorted(ends, key=self._bearing)):
                ports[end] = self._x[cell] + step * (place - (len(ends) - 1) / 2)
        return ports

    def _bearing(self, end: End) -> tuple[int, float]:
        """Arrows that turn back take the outer ports, and the shortest the outermost."""
        arrow, which = end
        here, there = self._x[arrow.source], self._x[arrow.target]
        if which == "head":
            here, there = there, here
        if not self._turns_back(arrow):
            return 0, there
        return (-1 if there < here else 1), -there

    def _span(self, arrow: Arrow) -> tuple[float, float]:
        tail, head = self._ports[arrow, "tail"], self._ports[arrow, "head"]
        return min(tail, head), max(tail, head)

    def _choose_lanes(self, arrows: Sequence[Arrow]) -> dict[Arrow, int]:
        """Lane 1 is nearest the boxes. An arrow goes outside every shorter one that it overlaps."""
        lanes: dict[Arrow, int] = {}
        placed: dict[tuple[Row, Side], list[tuple[float, float, int]]] = defaultdict(list)
        for arrow in sorted(arrows, key=self._reach):
            left, right = self._span(arrow)
            others = placed[arrow.parent, self._side(arrow, arrow.source)]
            overlapping = (lane for low, high, lane in others if low < right and left < high)
            lanes[arrow] = 1 + max(overlapping, default=0)
            others.append((left, right, lanes[arrow]))
        return lanes

    def _reach(self, arrow: Arrow) -> float:
        left, right = self._span(arrow)
        return right - left

    def _place_levels(
        self, arrows: Sequence[Arrow], squeeze: float
    ) -> tuple[list[float], list[tuple[float, float]]]:
        """The middle of each level, and the top and bottom of the slanting band beneath it."""
        lanes: Counter[tuple[int, Side]] = Counter()
        slanting: dict[Row, list[Arrow]] = defaultdict(list)
        for arrow in arrows:
            depth = self._depth[arrow.parent]
            if self._turns_back(arrow):
                place = depth, self._side(arrow, arrow.source)
                lanes[place] = max(lanes[place], self._lanes[arrow])
            else:
                slanting[arrow.parent].append(arrow)
        middles, bands, y = [], [], float(MARGIN)
        for depth, level in enumerate(self._levels):
            middles.append(y + _tallest(level) / 2)
            slant = squeeze * max(self._slant(row, slanting[row]) for row in level)
            above, below = (_clearance(lanes[depth, side]) for side in SIDES)
            _, top, bottom, y = accumulate([y, _tallest(level) + above, slant, below])
            bands.append((top, bottom))
        return middles, bands

    def _slant(self, parent: Row, arrows: Sequence[Arrow]) -> float:
        """Lines that go far sideways need a taller band, and more so if they cross each other."""
        ends = [(self._ports[a, "tail"], self._ports[a, "head"]) for a in arrows]
        downwards = [
            (tail, head) if self._side(arrow, arrow.source) == "bottom" else (head, tail)
            for arrow, (tail, head) in zip(arrows, ends, strict=True)
        ]
        crossings = sum((a < c) != (b < d) for (a, b), (c, d) in combinations(downwards, 2))
        branches = [(self._x[parent.symbol], self._x[child.symbol]) for child in parent.children]
        reach = max((abs(end - start) for start, end in [*ends, *branches]), default=0)
        return min(LEAST_SLANT + reach / 6 + 9 * crossings, MOST_SLANT)


SIDES: tuple[Side, Side] = ("bottom", "top")


def _clearance(lanes: int) -> float:
    """How far arrows stay upright: past the last lane, so that they cross it squarely."""
    return STUB + LANE * (lanes + 0.7) if lanes else STUB


def _tallest(level: Sequence[Row]) -> float:
    return max(cell.height for row in level for cell in row.cells)


def _slanting(start: Point, leaves: float, arrives: float, end: Point) -> Path:
    """Upright, then across the band between `leaves` and `arrives`, then upright again."""
    first, last = Point(start.x, leaves), Point(end.x, arrives)
    pull = (arrives - leaves) * 0.33
    across = Point(start.x, leaves + pull), Point(end.x, arrives - pull), last
    return start, *_straight(start, first), *across, *_straight(last, end)


def _turning(start: Point, lane: float, end: Point) -> Path:
    """Out to the lane, along it and back, with rounded corners."""
    radius = min(CORNER, abs(end.x - start.x) / 2)
    along = radius if end.x > start.x else -radius
    short = lane - (radius if lane > start.y else -radius)
    out, back = Point(start.x, lane), Point(end.x, lane)
    joins, leaves = Point(start.x + along, lane), Point(end.x - along, lane)
    return (
        start,
        *_straight(start, Point(start.x, short)),
        *(out, out, joins),
        *_straight(joins, leaves),
        *(back, back, Point(end.x, short)),
        *_straight(Point(end.x, short), end),
    )


def _straight(start: Point, end: Point) -> tuple[Point, Point, Point]:
    return start, end, end
