"""The figures of a shift-reduce parse: the forest that it grows, and its stack and input."""

from collections.abc import Collection, Sequence

from glasscc.grammars.rules import EMPTY, ERROR
from glasscc_widgets.figure import (
    DETAIL_SIZE,
    MARGIN,
    Box,
    Card,
    Colour,
    Curve,
    Figure,
    Part,
    Point,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.grammars.lr_moves import Entry
from glasscc_widgets.grammars.lr_wording import Wording

LEVEL, SIBLING_GAP, HALF_NODE = 42, 10, 12
STRIP, LABELS, CELL = 460, 52, 30  # the widths of the strip, of its labels, and of a short cell


def node_key(entry: Entry) -> str:
    return f"node {entry.number}"


def forest(entries: Sequence[Entry], heads: Collection[str]) -> Figure:
    """`entries` are in the order made. Leaves keep to one line, and parents grow above them."""
    cards, widths, heights = {}, dict[Entry, float](), dict[Entry, int]()
    for entry in entries:
        colour: Colour = "red" if entry.symbol == ERROR else "green"
        name, is_head = shortened(entry.symbol), entry.symbol in heads
        cards[entry] = Card(name, colour="blue") if is_head else Card(name, "", colour, "pill")
        widths[entry] = max(
            cards[entry].size[0] + SIBLING_GAP, sum(widths[child] for child in entry.children)
        )
        heights[entry] = is_head + max((heights[child] for child in entry.children), default=0)
    adopted = {child for entry in entries for child in entry.children}
    lefts, right = {}, float(MARGIN)
    for root in (entry for entry in entries if entry not in adopted):
        lefts[root], right = right, right + widths[root]
    for entry in reversed(entries):
        left = lefts[entry] + (widths[entry] - sum(widths[c] for c in entry.children)) / 2
        for child in entry.children:
            lefts[child], left = left, left + widths[child]

    floor = MARGIN + HALF_NODE + max(heights.values()) * LEVEL
    centres: dict[Entry, Point] = {}
    parts = []
    for entry in entries:
        below = [centres[child] for child in entry.children]
        half, left = cards[entry].size[0] / 2, lefts[entry]
        x = left + widths[entry] / 2
        if below:
            middle = (below[(len(below) - 1) // 2].x + below[len(below) // 2].x) / 2
            x = max(left + half, min(middle, left + widths[entry] - half))
        centre = centres[entry] = Point(x, floor - heights[entry] * LEVEL)
        if entry.symbol in heads:
            edges = [_edge(centre, child) for child in below or [Point(x, floor)]]
            empty = [Text(Point(x, floor), EMPTY, "quiet")] * (not below)
            parts.append(Part((*edges, *empty), node_key(entry)))
        parts.append(cards[entry].drawn_at(centre, node_key(entry)))
    return Figure(right + MARGIN, floor + HALF_NODE + MARGIN, tuple(parts))


def _edge(parent: Point, child: Point) -> Curve:
    """It slants only just beneath the parent, where there is no node to run into."""
    start, end = Point(parent.x, parent.y + HALF_NODE), Point(child.x, child.y - HALF_NODE)
    knee = Point(child.x, parent.y + LEVEL - HALF_NODE)
    return Curve((start, start, knee, knee, knee, end, end))


class Strip:
    """The stack above the input. Each cell is drawn once for each place that it is ever seen in."""

    def __init__(self, words: Wording, tokens: Sequence[str]) -> None:
        self.words, self.tokens = words, tokens
        self._parts: dict[str, Part] = {}
        self._right = 0.0
        self._page = range(0)

    def figure(self) -> Figure:
        rows = (("state", 14), ("symbol", 38), ("input", 82))
        labels = [Text(Point(0, y), label, "quiet", DETAIL_SIZE, True) for label, y in rows]
        return Figure(self._right + MARGIN, 102, (Part((*labels,)), *self._parts.values()))

    def stack(self, top: Entry) -> list[str]:
        """The keys of as many cells as fit, from left to right."""
        cells: list[tuple[str, str, float]] = []
        room = float(STRIP - LABELS - CELL)
        for entry in top.downwards():
            symbol, state = shortened(entry.symbol, 20), self.words.names[entry.state]
            width = max(CELL, text_width(symbol, 14) + 12, text_width(state) + 12)
            if entry.below and (room := room - width - 3) < 0:
                cells.append(("…", "…", CELL))
                break
            cells.append((symbol, state, width))
        keys, left = [], float(LABELS)
        for symbol, state, width in reversed(cells):
            x = left + width / 2
            colour: Colour = "blue" if symbol in self.words.rules.by_head else "green"
            box = Box(Point(x, 28), width, 48, 4, "line", is_filled=False)
            texts = Text(Point(x, 14), state, "quiet"), Text(Point(x, 38), symbol, colour, 14)
            keys.append(
                self._kept(f"cell {left} {state} {symbol}", Part((box, *texts)), left + width)
            )
            left += width + 3
        return keys

    def input(self, position: int) -> list[str]:
        """The keys of the unread tokens. A long input is shown a page at a time."""
        is_running_out = position + 2 >= self._page.stop < len(self.tokens)
        if position not in self._page or is_running_out:
            self._turn_to(position)
        first, stop = self._page.start, self._page.stop
        return [f"token {first} {n}" for n in range(position, stop + (stop < len(self.tokens)))]

    def _turn_to(self, first: int) -> None:
        left, stop = float(LABELS), first
        while stop < len(self.tokens):
            text = shortened(self.tokens[stop], 20)
            width = max(CELL - 4, text_width(text, 14) + 12)
            is_full = left + width + CELL > STRIP and stop > first
            centre = Point(left + (CELL if is_full else width) / 2, 82)
            box = Box(centre, width, 26, 13, "green")
            shapes = (Text(centre, "…"),) if is_full else (box, Text(centre, text, "green", 14))
            self._kept(f"token {first} {stop}", Part(shapes), left + (CELL if is_full else width))
            if is_full:
                break
            left, stop = left + width + 3, stop + 1
        self._page = range(first, stop)

    def _kept(self, key: str, part: Part, right: float) -> str:
        self._parts.setdefault(key, Part(part.shapes, key))
        self._right = max(self._right, right)
        return key
