"""LR states drawn as cards: the kernel, and beneath it, shaded, what closure adds.

An automaton is drawn as the tree along which its states were found. An arrow leaves from the first
item whose dot it moves. One that leads to a known state is a stub with that state's name, as in
the Dragon book's figure 4.31, so no two arrows cross.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from glasscc.grammars.items import State
from glasscc_widgets.figure import (
    DETAIL_SIZE,
    MARGIN,
    Box,
    Colour,
    Curve,
    Figure,
    Part,
    Point,
    Polygon,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.grammars.lr_wording import Wording

PAGE = 960
LINE, HEADER, PADDING, GAP = 19, 22, 8, 10
BEND = 34  # room for arrows to turn in, between the stubs and the next column
LONGEST_LOOKAHEADS = 36


class StateCard:
    def __init__(self, words: Wording, state: State, remark: str = "") -> None:
        self.words, self.state, self.remark = words, state, remark
        self.label = words.label(state.number)
        self._items = [str(item) for item in state.items]
        self._lookaheads = [words.lookaheads(state, i) for i in range(len(state.items))]
        self._tab = max(map(text_width, self._items))
        tail = max(text_width(self._tail(text)) for text in self._lookaheads)
        heading = text_width(self.label) + text_width(f"  {remark}" * bool(remark), DETAIL_SIZE)
        self.width = max(self._tab + tail, heading) + 2 * PADDING
        self.height = self.line(len(state.items) - 1) + LINE / 2 + 4

    def line(self, index: int) -> float:
        """How far the middle of an item is below the top."""
        return HEADER + (index + 0.5) * LINE + 3 * (index >= self.state.kernel_size)

    def port(self, symbol: str) -> float:
        return self.line([item.next_symbol for item in self.state.items].index(symbol))

    def parts(self, corner: Point) -> Iterator[Part]:
        (left, top), state, words = corner, self.state, self.words
        middle, key = left + self.width / 2, words.state_key(state.number)
        has_conflict = self.remark.startswith("!")
        outline = Box(
            Point(middle, top + self.height / 2), self.width, self.height, 5, "line", False
        )
        name = Text(Point(left + PADDING, top + 12), self.label, "blue", 13, True, is_bold=True)
        at = Point(left + self.width - PADDING - text_width(self.remark, DETAIL_SIZE), top + 12)
        remark = Text(at, self.remark, "red" if has_conflict else "quiet", DETAIL_SIZE, True)
        heading = self._band(Point(middle, top + 12))
        yield Part((heading, outline, name, *[remark] * bool(self.remark)), key)
        if added := len(state.items) - state.kernel_size:
            centre = Point(middle, top + self.line(state.kernel_size) + (added - 1) * LINE / 2)
            shade = Box(centre, self.width - 6, added * LINE + 2, 3, "quiet", thickness=0)
            yield Part((shade,), f"{key} closure")
        for index, item in enumerate(state.items):
            y, whole = top + self.line(index), self._lookaheads[index]
            band = self._band(Point(middle, y))
            texts = [Text(Point(left + PADDING, y), self._items[index], is_flush_left=True)]
            if tail := self._tail(whole).lstrip():
                at = Point(left + PADDING + self._tab + text_width(" "), y)
                texts.append(Text(at, tail, "purple", is_flush_left=True))
            tooltip = whole * (len(whole) > LONGEST_LOOKAHEADS)
            yield Part((band, *texts), words.item_key(state.number, item), tooltip)

    def _band(self, centre: Point) -> Box:
        """A box with no ink of its own: it is there to be lit."""
        return Box(centre, self.width - 7, LINE - 1, 3, "line", is_filled=False, thickness=0)

    @staticmethod
    def _tail(lookaheads: str) -> str:
        return f" , {shortened(lookaheads, LONGEST_LOOKAHEADS)}" * bool(lookaheads)


def in_columns(cards: Sequence[StateCard], width: float, least_height: float) -> Figure:
    """In order, down one column and then the next, with as many columns as fit `width`."""
    pitch = max(card.width for card in cards) + GAP
    count = max(1, int(width // pitch))
    share = sum(card.height + GAP for card in cards) / count
    parts: list[Part] = []
    if share > 2 * least_height:  # it will scroll, so neighbours in number had better be near
        corners, right, bottom = flowed([(c.width, c.height) for c in cards], width, GAP)
        parts += (p for card, at in zip(cards, corners, strict=True) for p in card.parts(at))
        return Figure(right, bottom, tuple(parts))
    bottoms, passed = [float(MARGIN)] * count, 0.0
    for card in cards:
        column = int((passed + card.height / 2) // share)
        parts += card.parts(Point(MARGIN + column * pitch, bottoms[column]))
        bottoms[column] += card.height + GAP
        passed += card.height + GAP
    return Figure(count * pitch - GAP + 2 * MARGIN, max(*bottoms, least_height), tuple(parts))


def flowed(
    sizes: Sequence[tuple[float, float]], room: float, gap: float
) -> tuple[list[Point], float, float]:
    """The corners of boxes that are set like words on a page, then the page's width and height."""
    corners = []
    x = y = right = bottom = float(MARGIN)
    for width, height in sizes:
        if x > MARGIN and x + width > room:
            x, y = MARGIN, bottom + GAP
        corners.append(Point(x, y))
        right, bottom = max(right, x + width), max(bottom, y + height)
        x += width + gap
    return corners, right + MARGIN, bottom + MARGIN


def arrow(points: Sequence[Point], colour: Colour = "line") -> tuple[Curve, Polygon]:
    """Through each of `points` heading right, to a tip at the last."""
    tip = points[-1]
    path = [points[0]]
    for start, end in pairwise([*points[:-1], Point(tip.x - 6, tip.y)]):
        middle = (start.x + end.x) / 2
        path += [Point(middle, start.y), Point(middle, end.y), end]
    head = (tip, Point(tip.x - 7, tip.y - 3), Point(tip.x - 7, tip.y + 3))
    return Curve(tuple(path), colour), Polygon(head, colour)


@dataclass
class Column:
    states: list[int]
    card_width: float
    shaft: float  # the length of a stub, which its symbol is written over
    width: float


class AutomatonLayout:
    """A column for each distance from the start. Those that overflow the page go in a new band."""

    def __init__(self, words: Wording) -> None:
        self.words = words
        self.cards = [StateCard(words, state) for state in words.states]
        self.corners: dict[int, Point] = {}
        self.width = self.height = 0.0
        self._bands: list[list[Column]] = []
        self._entries: set[int] = set()  # states whose arrow comes from the band above
        level, used = [0], float(PAGE)
        while level:
            column = self._column(level)
            if used + column.width - BEND > PAGE:
                self._entries.update(state for state in level if state)
                self._bands.append([])
                used = self._indent(level)
            self._bands[-1].append(column)
            used += column.width
            level = [child for state in level for child in self._children(state)]
        for band in self._bands:
            self._place(band)

    def figure(self) -> Figure:
        parts: list[Part] = []
        for column in (column for band in self._bands for column in band):
            for state in column.states:
                parts += self._arrows(state, column)
                parts += self.cards[state].parts(self.corners[state])
        return Figure(self.width + MARGIN, self.height + MARGIN, tuple(parts))

    def _children(self, state: int) -> list[int]:
        gotos = self.words.states[state].goto.items()
        return [to for symbol, to in gotos if self.words.arrivals[to] == (state, symbol)]

    def _column(self, level: list[int]) -> Column:
        gotos = [goto for state in level for goto in self.words.states[state].goto.items()]
        cards = max(self.cards[state].width for state in level)
        shaft = max((_shaft(symbol) for symbol, _ in gotos), default=0)
        names = max((text_width(self.words.label(to)) + 6 for _, to in gotos), default=0)
        return Column(level, cards, shaft, cards + shaft + names + BEND)

    def _indent(self, level: list[int]) -> float:
        arrivals = [self.words.arrivals[state] for state in level if state]
        widths = (text_width(self.words.label(s)) + 4 + _shaft(symbol) for s, symbol in arrivals)
        return MARGIN + max(widths, default=0)

    def _place(self, band: list[Column]) -> None:
        """Each card as near to level with its arrow as its neighbours allow."""
        top = self.height + (3 * GAP if self.height else MARGIN)
        room = max(sum(self.cards[s].height + GAP for s in c.states) for c in band) - GAP
        left = self._indent(band[0].states)
        for column in band:
            heights = [self.cards[state].height for state in column.states]
            wishes = [
                (room - height) / 2 if column is band[0] else self._port(state) - 12 - top
                for state, height in zip(column.states, heights, strict=True)
            ]
            for state, y in zip(column.states, _spread(wishes, heights, room), strict=True):
                self.corners[state] = Point(left, top + y)
            left += column.width
        self.width, self.height = max(self.width, left - BEND), top + room

    def _port(self, state: int) -> float:
        source, symbol = self.words.arrivals[state]
        return self.corners[source].y + self.cards[source].port(symbol)

    def _arrows(self, state: int, column: Column) -> Iterator[Part]:
        words, card, corner = self.words, self.cards[state], self.corners[state]
        edge = corner.x + column.card_width
        has_stubs = any(len(words.states[s].goto) > len(self._children(s)) for s in column.states)
        for symbol, target in card.state.goto.items():
            y, key = corner.y + card.port(symbol), words.goto_key(state, symbol)
            start, name = Point(corner.x + card.width, y), words.label(target)
            tooltip = f"goto({card.label}, {symbol}) = {name}"
            if words.arrivals[target] == (state, symbol) and target not in self._entries:
                tip = Point(self.corners[target].x, self.corners[target].y + 12)
                line = arrow(
                    [start, Point(tip.x - BEND if has_stubs else edge + column.shaft, y), tip]
                )
                yield Part((*line, self._over(symbol, edge, y)), key, tooltip)
            else:
                line = arrow([start, Point(edge + column.shaft, y)])
                end = Text(Point(edge + column.shaft + 3, y), name, "blue", is_flush_left=True)
                yield Part((*line, self._over(symbol, edge, y), end), key, tooltip)
        if state in self._entries:
            source, symbol = words.arrivals[state]
            start, name = Point(corner.x - _shaft(symbol), corner.y + 12), words.label(source)
            origin = Text(Point(start.x - 3 - text_width(name) / 2, start.y), name, "blue")
            line = arrow([start, Point(corner.x, start.y)])
            shapes = (*line, self._over(symbol, *start), origin)
            yield Part(shapes, words.goto_key(source, symbol))

    def _over(self, symbol: str, left: float, y: float) -> Text:
        colour: Colour = "text" if symbol in self.words.rules.by_head else "green"
        return Text(Point(left + 7, y - 7), shortened(symbol), colour, 12, True, is_bold=True)


def _shaft(symbol: str) -> float:
    return text_width(shortened(symbol), 12) + 20


def _spread(wishes: Sequence[float], heights: Sequence[float], room: float) -> list[float]:
    """Tops for boxes that keep their order: those that collide move as one, to their mean wish."""
    offsets = list(accumulate((height + GAP for height in heights), initial=0.0))
    runs: list[list[float]] = []
    for wish, offset in zip(wishes, offsets, strict=False):
        runs.append([wish - offset])
        while len(runs) > 1 and sum(runs[-2]) / len(runs[-2]) > sum(runs[-1]) / len(runs[-1]):
            last = runs.pop()
            runs[-1] += last
    slack = room + GAP - offsets[-1]
    shifts = [max(0, min(slack, sum(run) / len(run))) for run in runs for _ in run]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=False)]
