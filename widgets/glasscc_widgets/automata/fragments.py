"""Lay out a Thompson NFA as the books do: along a line, with unions forking around it.

A loop arches above what it repeats, and an edge that skips passes below.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import dist

from glasscc.automata.machines import NFA
from glasscc.automata.thompson import Built
from glasscc_widgets.automata.diagram import edge_key, edge_label, state_key
from glasscc_widgets.figure import (
    MARGIN,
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

RADIUS = 16
ROOMY, TIGHT = 82, 58  # from one state to the next
PAGE, WIDEST_ROW = 860, 1000
ENTRY = 26  # the arrow into the start state
HEAD = 7  # of an arrow
ARCH = 14  # between an arch and what it passes
LABEL = 9  # from an edge to the middle of its label


Labels = dict[tuple[int, int], str]


@dataclass(frozen=True)
class Fragment:
    """A `Built` event, with those for its operands."""

    built: Built
    operands: tuple[Fragment, ...]

    @property
    def start(self) -> int:
        return self.built.start

    @property
    def end(self) -> int:
        return self.built.end


def fragments_of(events: Iterable[object]) -> list[Fragment]:
    """In the order of building, so the last is the whole."""
    found: list[Fragment] = []
    unused: list[Fragment] = []
    for event in events:
        assert isinstance(event, Built)
        operands: list[Fragment] = []
        while unused and unused[-1].start >= event.start:
            operands.insert(0, unused.pop())
        found.append(Fragment(event, tuple(operands)))
        unused.append(found[-1])
    return found


@dataclass(frozen=True)
class _Block:
    """What lies between two states on one line. It leaves those two for its parent to draw."""

    start: int
    end: int
    width: float
    above: float = RADIUS
    below: float = RADIUS
    inner: tuple[tuple[Point, _Block], ...] = ()  # each with where its start state stands
    edges: tuple[tuple[int, int, float], ...] = ()  # and how far below the line each arches


def lay_out(nfa: NFA, whole: Fragment, prefix: str) -> Figure:
    """A state that ends one row is drawn again, hollow, at the start of the next."""
    labels = {(e.source, e.target): shortened(edge_label([e.label]), 24) for e in nfa.edges}
    for pitch in range(ROOMY, TIGHT - 1, -6):
        links = list(_links(whole, labels, pitch))
        if sum(link.width for link in links) + ENTRY + 2 * RADIUS <= PAGE:
            break
    parts: list[Part] = []
    left, top, right = MARGIN + ENTRY + RADIUS, float(MARGIN), 0.0
    for row in map(_in_line, _rows(links)):
        origin = Point(left, top + row.above)
        if row.start == nfa.start:
            entry = _line(Point(MARGIN - RADIUS, origin.y), origin)
            parts.append(Part(entry, state_key(prefix, nfa.start)))
        for source, target, shapes in _edges(row, origin, labels):
            parts.append(Part(shapes, edge_key(prefix, source, target)))
        for state, centre in dict(_places(row, origin)).items():
            is_repeated = state == row.start != nfa.start
            parts.append(Part(_state(nfa, state, centre, is_repeated), state_key(prefix, state)))
        top, right = origin.y + row.below + 16, max(right, left + row.width)
    return Figure(right + RADIUS + MARGIN, top - 16 + MARGIN, tuple(parts))


def folding_note(figure: Figure) -> list[str]:
    boxes = (shape for part in figure.parts for shape in part.shapes if isinstance(shape, Box))
    note = "The NFA is folded: the hollow state that starts a row is the last of the row above."
    return [note] * any(box.is_dashed for box in boxes)


def _links(fragment: Fragment, labels: Labels, pitch: float) -> Iterator[_Block]:
    """The blocks that make up a fragment, from left to right."""
    start, end, rule = fragment.start, fragment.end, fragment.built.rule
    operands = fragment.operands
    if not operands:
        label = labels.get((start, end), "")
        width = max(pitch, text_width(label, 14) + 2 * RADIUS + 12)
        yield _Block(start, end, width, edges=((start, end, 0),) * bool(label))
    elif rule == "union":
        upper, lower = (_in_line(list(_links(each, labels, pitch))) for each in operands)
        yield _forked(start, end, upper, lower, pitch - 10)
    elif rule in ("*", "+", "?"):
        inner = _in_line(list(_links(operands[0], labels, pitch)))
        yield _wrapped(start, end, inner, pitch, may_loop=rule != "?", may_skip=rule != "+")
    else:
        for operand in operands:
            if operand.start != start:  # Louden's edge between two fragments
                yield _Block(start, operand.start, pitch, edges=((start, operand.start, 0),))
            yield from _links(operand, labels, pitch)
            start = operand.end


def _in_line(blocks: Sequence[_Block]) -> _Block:
    inner, width = [], 0.0
    for block in blocks:
        inner.append((Point(width, 0), block))
        width += block.width
    above, below = max(b.above for b in blocks), max(b.below for b in blocks)
    return _Block(blocks[0].start, blocks[-1].end, width, above, below, tuple(inner))


def _forked(start: int, end: int, upper: _Block, lower: _Block, reach: float) -> _Block:
    width = max(upper.width, lower.width) + 2 * reach
    rise, fall = upper.below + 15, lower.above + 15
    inner = (
        (Point((width - upper.width) / 2, -rise), upper),
        (Point((width - lower.width) / 2, fall), lower),
    )
    edges = (*((start, b.start, 0) for _, b in inner), *((b.end, end, 0) for _, b in inner))
    return _Block(start, end, width, rise + upper.above, fall + lower.below, inner, edges)


def _wrapped(
    start: int, end: int, inner: _Block, reach: float, may_loop: bool, may_skip: bool
) -> _Block:
    edges: list[tuple[int, int, float]] = [(start, inner.start, 0), (inner.end, end, 0)]
    above, below = inner.above, inner.below
    if may_loop:
        above = max(above + ARCH, 42)
        edges.append((inner.end, inner.start, -above))
    if may_skip:
        below = max(below + ARCH + LABEL, 46)
        edges.append((start, end, below))
    above += may_loop * (LABEL + 5)
    width = inner.width + 2 * reach
    return _Block(
        start, end, width, above, below + may_skip * 2, ((Point(reach, 0), inner),), tuple(edges)
    )


def _rows(links: Sequence[_Block]) -> list[list[_Block]]:
    if sum(link.width for link in links) <= WIDEST_ROW:
        return [list(links)]
    rows: list[list[_Block]] = []
    for link in links:
        if not rows or sum(b.width for b in rows[-1]) + link.width + ENTRY + 2 * RADIUS > PAGE:
            rows.append([])
        rows[-1].append(link)
    return rows


def _places(block: _Block, origin: Point, is_deep: bool = True) -> Iterator[tuple[int, Point]]:
    yield block.start, origin
    for offset, inner in block.inner:
        at = Point(origin.x + offset.x, origin.y + offset.y)
        if is_deep:
            yield from _places(inner, at)
        else:
            yield from ((inner.start, at), (inner.end, Point(at.x + inner.width, at.y)))
    yield block.end, Point(origin.x + block.width, origin.y)


def _edges(
    block: _Block, origin: Point, labels: Labels
) -> Iterator[tuple[int, int, tuple[Shape, ...]]]:
    for offset, inner in block.inner:
        yield from _edges(inner, Point(origin.x + offset.x, origin.y + offset.y), labels)
    places = dict(_places(block, origin, is_deep=False))
    for source, target, depth in block.edges:
        tail, head, text = places[source], places[target], labels[source, target]
        x, y = (tail.x + head.x) / 2, (tail.y + head.y) / 2
        if depth:
            shapes, at = _arch(tail, head, depth), Point(x, y + depth - LABEL - 1)
        else:  # beside the edge, on the side away from the line
            side, length = (1 if y > origin.y else -1) * LABEL, dist(tail, head)
            across = Point((tail.y - head.y) / length, (head.x - tail.x) / length)
            shapes, at = _line(tail, head), Point(x + side * across.x - 2, y + side * across.y - 1)
        yield source, target, (*shapes, Text(at, text, "quiet" if text == "ε" else "text", 14))


def _state(nfa: NFA, state: int, centre: Point, is_repeated: bool) -> tuple[Shape, ...]:
    colour: Colour = "green" if state in nfa.accepting else "blue"
    size = 2 * RADIUS
    rings = [Box(centre, size, size, RADIUS, colour, not is_repeated, is_repeated)]
    if state in nfa.accepting:
        rings.append(Box(centre, size - 6, size - 6, RADIUS - 3, colour, is_filled=False))
    return (*rings, Text(centre, nfa.states[state], colour, 13 if state < 100 else 11))


def _line(tail: Point, head: Point) -> tuple[Shape, ...]:
    start, base = _towards(tail, head, RADIUS), _towards(head, tail, RADIUS + HEAD)
    return Curve((start, start, base, base), "quiet"), _arrowhead(base, head)


def _arch(tail: Point, head: Point, depth: float) -> tuple[Shape, ...]:
    """Away from the line, along, and back. Its legs lean, so that two can share a state."""
    way, level = (1 if head.x > tail.x else -1), tail.y + depth
    corner = way * min(abs(head.x - tail.x) / 2, 84 if depth > 0 else 40)
    lean = way * min(0.6 * depth if depth > 0 else 5, abs(corner) * 0.6)
    out, back = Point(tail.x + lean, level), Point(head.x - lean, level)
    start, base = _towards(tail, out, RADIUS), _towards(head, back, RADIUS + HEAD)
    first, last = Point(tail.x + corner, level), Point(head.x - corner, level)
    points = (
        *(start, _between(start, out), _between(first, out), first),
        *(first, last, last),
        *(_between(last, back), _between(base, back), base),
    )
    return Curve(points, "quiet"), _arrowhead(base, head)


def _arrowhead(base: Point, aim: Point) -> Polygon:
    tip = _towards(base, aim, HEAD)
    dx, dy = 0.42 * (tip.y - base.y), 0.42 * (base.x - tip.x)
    return Polygon((tip, Point(base.x + dx, base.y + dy), Point(base.x - dx, base.y - dy)), "quiet")


def _towards(origin: Point, aim: Point, distance: float) -> Point:
    share = distance / dist(origin, aim)
    return Point(origin.x + share * (aim.x - origin.x), origin.y + share * (aim.y - origin.y))


def _between(end: Point, corner: Point) -> Point:
    """The control point that rounds a corner."""
    return _towards(end, corner, 0.65 * dist(end, corner))
