"""Tidy drawings of ordered trees, after Reingold and Tilford.

Each subtree is laid out by itself, and then pushed as close to its elder siblings as their
outlines allow. Unlike a general graph layout, this never reorders children or crosses edges.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from glasscc_widgets.figure import DETAIL_SIZE, MARGIN, Card, Curve, Figure, Part, Point, Text
from glasscc_widgets.figure import text_width as width_of

WIDEST = 1200  # a tree wider than this reads better on its side, if that makes it narrower


@dataclass(frozen=True, eq=False)
class Tree:
    card: Card
    children: tuple[Tree, ...] = ()
    role: str = ""  # what it is to its parent, such as "else"; written on the edge
    key: str = ""

    def walk(self) -> Iterator[tuple[Tree, int]]:
        """Each node with its depth, parents first."""
        stack = [(self, 0)]
        while stack:
            node, depth = stack.pop()
            yield node, depth
            stack.extend((child, depth + 1) for child in reversed(node.children))


def draw_tree(tree: Tree) -> Figure:
    """With the root at the top, as books have it, or at the left if that would be too wide."""
    upright = Placement(tree).figure()
    if upright.width <= WIDEST:
        return upright
    return min(upright, Placement(tree, sideways=True).figure(), key=lambda f: f.width)


class Placement:
    """Where each node goes. Siblings spread `across` the page, and levels go `along` it."""

    def __init__(self, tree: Tree, sideways: bool = False) -> None:
        self.tree, self.sideways = tree, sideways
        self.depths = dict(tree.walk())
        self._from_parent: dict[Tree, float] = {}
        outline = self._pack(tree)
        self._breadth = max(high for _, high in outline) - min(low for low, _ in outline)
        self._across = {tree: MARGIN - min(low for low, _ in outline)}
        for node in self.depths:
            for child in node.children:
                self._across[child] = self._across[node] + self._from_parent[child]
        self._along = self._place_levels()

    def centre(self, node: Tree) -> Point:
        return self._point(self._across[node], self._along[node] + self._size(node)[1] / 2)

    def figure(self) -> Figure:
        edges = [self._edge(node, child) for node in self.depths for child in node.children]
        cards = [node.card.drawn_at(self.centre(node), node.key) for node in self.depths]
        length = max(self._along[node] + self._size(node)[1] for node in self.depths)
        return Figure(*self._point(self._breadth + 2 * MARGIN, length + MARGIN), (*edges, *cards))

    def _pack(self, node: Tree) -> list[tuple[float, float]]:
        """Place the children. The result is how far each level of the subtree reaches, each way."""
        gap = 8 if self.sideways else 12
        outline: list[tuple[float, float]] = []
        offsets = []
        for child in node.children:
            own = self._pack(child)
            facing = zip(outline, own, strict=False)
            offset = max((high + gap - low for (_, high), (low, _) in facing), default=0)
            for level, (low, high) in enumerate(own):
                if level < len(outline):
                    outline[level] = (outline[level][0], high + offset)
                else:
                    outline.append((low + offset, high + offset))
            offsets.append(offset)
        middle = offsets[-1] / 2 if offsets else 0
        for child, offset in zip(node.children, offsets, strict=True):
            self._from_parent[child] = offset - middle
        half = self._size(node)[0] / 2
        if node.role and not self.sideways:
            half = max(half, width_of(node.role, DETAIL_SIZE) / 2)
        return [(-half, half), *((low - middle, high - middle) for low, high in outline)]

    def _place_levels(self) -> dict[Tree, float]:
        """Where each node begins. A level leaves more room below it if its edges fan out."""
        levels: list[list[Tree]] = [[] for _ in range(max(self.depths.values()) + 1)]
        for node, depth in self.depths.items():
            levels[depth].append(node)
        self._thickness = [max(self._size(node)[1] for node in level) for level in levels]
        self._role_room = [max(map(self._room_for_role, level)) for level in levels]
        steps = []
        for depth, level in enumerate(levels[1:]):
            reach = max(abs(self._from_parent[node]) for node in level)
            slope = min(14 + reach / 7, 44)
            steps.append(self._thickness[depth] + slope + self._role_room[depth + 1])
        starts = list(accumulate(steps, initial=float(MARGIN)))
        return {node: starts[depth] for node, depth in self.depths.items()}

    def _edge(self, parent: Tree, child: Tree) -> Part:
        """It changes course only between the two levels, where there is no node to run into."""
        source, target = self._across[parent], self._across[child]
        leaves = self._along[parent] + self._size(parent)[1]
        clear = self._along[parent] + self._thickness[self.depths[parent]]
        arrives = self._along[child] - self._role_room[self.depths[child]]
        ends = self._along[child] - self._room_for_role(child)
        corners = [(source, leaves), (source, clear), (target, arrives), (target, ends)]
        points = [self._point(*corner) for corner in corners]
        bend = (clear + arrives) / 2
        curved = (self._point(source, bend), self._point(target, bend), points[2])
        over = curved if self.sideways else _straight(*points[1:3])
        line = Curve((points[0], *_straight(*points[:2]), *over, *_straight(*points[2:])))
        if not child.role:
            return Part((line,), child.key)
        at = self._point(target, (ends + self._along[child]) / 2)
        return Part((line, Text(at, child.role, "quiet", DETAIL_SIZE)), child.key)

    def _room_for_role(self, node: Tree) -> float:
        if not node.role:
            return 0
        return width_of(node.role, DETAIL_SIZE) + 8 if self.sideways else DETAIL_SIZE + 5

    def _size(self, node: Tree) -> tuple[float, float]:
        """Across, and along."""
        width, height = node.card.size
        return (height, width) if self.sideways else (width, height)

    def _point(self, across: float, along: float) -> Point:
        return Point(along, across) if self.sideways else Point(across, along)


def _straight(start: Point, end: Point) -> tuple[Point, Point, Point]:
    """The rest of a Bézier segment that is a straight line."""
    return start, end, end
