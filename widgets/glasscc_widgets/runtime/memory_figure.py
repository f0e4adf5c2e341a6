"""The shapes of records and arrows, in columns that are wide enough for every moment of a run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import dist
from typing import NamedTuple

from glasscc.runtime.moments import UNASSIGNED, Record
from glasscc_widgets.figure import (
    MARGIN,
    Box,
    Colour,
    Curve,
    Part,
    Point,
    Polygon,
    Shape,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.runtime.memory_layout import (
    FOOTNOTE,
    ROW,
    TITLE,
    TOP,
    Arrow,
    End,
    Gutter,
    Placed,
    Plan,
    has_subtitle,
    is_on_stack,
)
from glasscc_widgets.runtime.memory_rows import LONGEST_NOTE, Row, hexadecimal, offset_of, plain

LARGE, SMALL = 12, 10  # type sizes
PADDING, MARKS = 6, 40
FIRST_LANE, LANE, WIDEST_GUTTER, CORNER, HEAD = 16, 9, 130, 7, 7

ROLE_COLOURS: dict[str, Colour] = {
    "argument": "blue",
    "local": "blue",
    "data": "blue",
    "result": "blue",
    "return address": "purple",
    "control link": "purple",
    "access link": "green",
    "saved register": "line",
    "temporary": "line",
}
ARROW_COLOURS: dict[str, Colour] = {
    "pointer": "blue",
    "control link": "purple",
    "access link": "green",
    "dangling": "red",
}


class Drawn(NamedTuple):
    part: Part
    keys: tuple[str, ...] = ()  # it is lit when any of these is


@dataclass(frozen=True)
class Column:
    left: float
    divide: float  # between names and values
    right: float


@dataclass(frozen=True)
class Page:
    addresses: float  # the right edge of the stack's addresses; its offsets follow
    marks: float
    stack: Column
    data: Column
    lane_width: dict[Gutter, float]
    width: float
    height: float
    headings: tuple[Part, ...]

    def column_of(self, record: Record) -> Column:
        return self.stack if is_on_stack(record) else self.data


def page_for(plans: Sequence[Plan]) -> Page:
    everything = list(dict.fromkeys(placed for plan in plans for placed in plan.records))
    frames = [placed for placed in everything if is_on_stack(placed.record)]
    blocks = [placed for placed in everything if not is_on_stack(placed.record)]
    slots = [(row.slot, placed.record) for placed in frames for row, _ in placed.rows]
    marks = MARGIN + MARKS * any(placed.record.marks for placed in frames)
    addresses = marks + _widest((hexadecimal(slot.address) for slot, _ in slots), SMALL)
    offsets = _widest((offset_of(*pair) for pair in slots), SMALL)
    stack = _column(addresses + (offsets + 2 * PADDING if offsets else PADDING), frames)

    lanes: dict[Gutter, int] = {"middle": 0, "right": 0}
    for plan in plans:
        for arrow, lane in plan.lanes.items():
            lanes[arrow.gutter] = max(lanes[arrow.gutter], lane)
    lane_width = {gutter: min(LANE, WIDEST_GUTTER / max(n, 1)) for gutter, n in lanes.items()}
    room = {gutter: FIRST_LANE + n * lane_width[gutter] for gutter, n in lanes.items()}
    data = _column(stack.right + room["middle"] + FIRST_LANE + 4, blocks)
    width = data.right + room["right"] if blocks else stack.right + room["middle"]

    has_addresses = addresses > marks
    kinds = {placed.record.kind for placed in blocks}
    headings = [
        (stack.left, "stack, growing down" if has_addresses else "stack, newest last", frames),
        (data.left, " and ".join(sorted(kinds)), blocks),
    ]
    titles = tuple(
        Part((_left(x, TOP / 2, text, "quiet", SMALL),)) for x, text, shown in headings if shown
    )
    height = max((placed.bottom for placed in everything), default=TOP) + 2 * MARGIN
    return Page(addresses, marks, stack, data, lane_width, width + MARGIN, height, titles)


def _widest(texts: Iterable[str], size: int) -> float:
    return max((text_width(text, size) for text in set(texts)), default=0)


def _column(left: float, records: Sequence[Placed]) -> Column:
    rows = [row for placed in records for row, _ in placed.rows]
    names = max(map(_pair_width, {(row.name, row.role) for row in rows}), default=0)
    values = max(map(_pair_width, {(row.value, row.aside) for row in rows}), default=0)
    lines = [line for row in rows for line in row.footnote]
    lines += (_subtitle(placed.record) for placed in records)
    whole = max(
        max((_pair_width(_title(placed.record)) for placed in records), default=0),
        _widest(lines, SMALL) + 2 * PADDING,
    )
    return Column(left, left + names, left + max(names + max(values + 4, 56), whole))


def _pair_width(pair: tuple[str, str]) -> float:
    """Of a cell with large text at its left and small at its right."""
    large, small = pair
    return text_width(large, LARGE) + text_width(small, SMALL) + PADDING * (3 if small else 2)


def _title(record: Record) -> tuple[str, str]:
    if record.kind == "heap":
        aside = hexadecimal(record.slots[0].address) if record.slots else ""
    else:
        aside = shortened(plain(record.note), 24)
    return shortened(record.title, 40 if record.kind == "folded" else 30), aside


def _subtitle(record: Record) -> str:
    return shortened(plain(record.note), LONGEST_NOTE) if has_subtitle(record) else ""


def record_parts(placed: Placed, page: Page) -> Iterator[Drawn]:
    record, top = placed.record, placed.top
    column = page.column_of(record)
    left, right = column.left, column.right
    title, aside = _title(record)
    is_fold, y = record.kind == "folded", top + TITLE / 2
    under = top + TITLE + FOOTNOTE * has_subtitle(record)
    heading = (
        _box(left, top, right, under, "line" if is_fold else "quiet", is_dashed=is_fold),
        Text(Point(left + PADDING, y), title, "text", LARGE, True, is_bold=not is_fold),
        _right(right - PADDING, y, aside, "quiet", SMALL),
        _left(left + PADDING, y + FOOTNOTE, _subtitle(record), "quiet", SMALL),
    )
    note = plain(record.note)
    is_cut = title != record.title or note not in ("", aside, _subtitle(record))
    yield Drawn(_part(heading, f"{record.title} {note}" * is_cut), (record.key,))
    for row, y in placed.rows:
        yield Drawn(_label(row, y, record, page))
        yield Drawn(_cell(row, y, column), (*row.keys, *row.owners))
    if placed.rows:
        yield Drawn(Part((_box(left, top, right, placed.bottom, "quiet", is_filled=False),)))
    yield from map(Drawn, _marks(placed, page) if is_on_stack(record) else ())


def _label(row: Row, y: float, record: Record, page: Page) -> Part:
    slot, column = row.slot, page.column_of(record)
    colour = ROLE_COLOURS[slot.role]
    is_bookkeeping = colour in ("purple", "green")
    ink: Colour = colour if is_bookkeeping else "quiet" if colour == "line" else "text"
    shapes: list[Shape] = [
        _left(column.left + PADDING, y, row.name, ink, LARGE),
        _right(column.divide - PADDING, y, row.role, "quiet", SMALL),
    ]
    if row.is_first:
        start, end = Point(column.left, y - ROW / 2), Point(column.divide, y - ROW / 2)
        shapes.append(Curve((start, start, end, end), thickness=0.5))
    if is_on_stack(record):
        shapes.append(_right(page.addresses, y, hexadecimal(slot.address), "quiet", SMALL))
        shapes.append(_right(column.left - PADDING, y, offset_of(slot, record), "quiet", SMALL))
    where = "" if is_on_stack(record) or slot.address is None else f"at {hexadecimal(slot.address)}"
    return _part(shapes, " ".join(filter(None, [slot.name * bool(slot.type), slot.type, where])))


def _cell(row: Row, y: float, column: Column) -> Part:
    slot, left, right = row.slot, column.divide, column.right
    colour: Colour = "red" if slot.is_dangling else ROLE_COLOURS[slot.role]
    is_known = slot.value != UNASSIGNED
    ink: Colour = "red" if slot.is_dangling else "text" if is_known else "quiet"
    shapes: list[Shape] = [
        _box(left, y - ROW / 2, right, y + ROW / 2, colour, is_filled=is_known, thickness=0.5),
        _left(left + PADDING, y, row.value, ink, LARGE),
        _right(right - PADDING, y, row.aside, "red" if slot.is_dangling else "quiet", SMALL),
    ]
    for number, line in enumerate(row.footnote, 1):
        shapes.append(_right(right - PADDING, y + 2 + number * FOOTNOTE, line, "quiet", SMALL))
    return _part(shapes, slot.value * (slot.value != row.value))


def _marks(placed: Placed, page: Page) -> Iterator[Part]:
    """A register points at the row with its address, or else at the line where that would be."""
    addressed = [(row.slot.address, y) for row, y in placed.rows if row.slot.address is not None]
    registers: dict[float, list[str]] = {}
    for mark in placed.record.marks:
        above = [(address, y) for address, y in addressed if address >= mark.address]
        address, y = above[-1] if above else (None, placed.top + TITLE - ROW / 2)
        registers.setdefault(y if address == mark.address else y + ROW / 2, []).append(
            mark.register
        )
    for y, names in registers.items():
        tip = Point(page.marks - 4, y)
        spread = [y + (number - (len(names) - 1) / 2) * LARGE for number in range(len(names))]
        texts = (
            Text(Point(MARGIN, at), name, "orange", LARGE, is_flush_left=True, is_bold=True)
            for name, at in zip(names, spread, strict=True)
        )
        yield Part((*texts, _head(tip, 1, "orange")))


def arrow_part(arrow: Arrow, lane: int, page: Page) -> Drawn:
    """Out of the side of a row, along a lane, and into the side of another."""
    is_middle = arrow.gutter == "middle"
    x = (page.stack if is_middle else page.data).right + FIRST_LANE
    x += lane * page.lane_width[arrow.gutter]

    def edge(end: End) -> float:
        if end.is_on_stack:
            return page.stack.right
        return page.data.left if is_middle else page.data.right

    start, tip = Point(edge(arrow.start), arrow.start.y), Point(edge(arrow.end), arrow.arrival)
    heading = 1 if tip.x > x else -1
    neck = Point(tip.x - heading * (HEAD - 1), tip.y)
    colour = ARROW_COLOURS[arrow.kind]
    path = _rounded([start, Point(x, start.y), Point(x, tip.y), neck])
    line = Curve(path, colour, is_dashed=arrow.kind in ("control link", "dangling"), thickness=1.4)
    spot = ((-3, 0), (-2, -2), (0, -3), (2, -2), (3, 0), (2, 2), (0, 3), (-2, 2))
    tail = Polygon(tuple(Point(start.x + dx, start.y + dy) for dx, dy in spot), colour)
    return Drawn(Part((line, tail, _head(tip, heading, colour))), (arrow.key,))


def _rounded(corners: Sequence[Point]) -> tuple[Point, ...]:
    """Straight lines through these points, with each corner turned smoothly."""

    def towards(corner: Point, other: Point) -> Point:
        share = min(0.5, CORNER / (dist(corner, other) or 1))
        return Point(*(a + (b - a) * share for a, b in zip(corner, other, strict=True)))

    points = [corners[0]]
    for (before, corner), (_, after) in pairwise(pairwise(corners)):
        entry = towards(corner, before)
        points += [points[-1], entry, entry, corner, corner, towards(corner, after)]
    return (*points, points[-1], corners[-1], corners[-1])


def _head(tip: Point, heading: int, colour: Colour) -> Polygon:
    back = tip.x - heading * HEAD
    return Polygon((tip, Point(back, tip.y - 3.5), Point(back, tip.y + 3.5)), colour)


def _box(
    left: float,
    top: float,
    right: float,
    bottom: float,
    colour: Colour,
    *,
    is_filled: bool = True,
    is_dashed: bool = False,
    thickness: float = 1,
) -> Box:
    centre = Point((left + right) / 2, (top + bottom) / 2)
    return Box(centre, right - left, bottom - top, 0, colour, is_filled, is_dashed, thickness)


def _left(x: float, y: float, text: str, colour: Colour, size: int) -> Text:
    return Text(Point(x, y), text, colour, size, is_flush_left=True)


def _right(x: float, y: float, text: str, colour: Colour, size: int) -> Text:
    return Text(Point(x - text_width(text, size) / 2, y), text, colour, size)


def _part(shapes: Iterable[Shape], tooltip: str) -> Part:
    return Part(tuple(s for s in shapes if not isinstance(s, Text) or s.text), tooltip=tooltip)
