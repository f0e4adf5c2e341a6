"""The shapes of records and arrows, in columns that are wide enough for every moment of a run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import dist
from typing import NamedTuple

from glasscc.runtime.moments import OPTIMISED_OUT, UNASSIGNED, Record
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
    Line,
    Placed,
    Plan,
    is_on_stack,
)
from glasscc_widgets.runtime.memory_rows import Row, hexadecimal, offset_of, plain

LARGE, SMALL = 12, 10  # type sizes
PADDING, MARKS, NARROWEST_VALUE = 6, 40, 56
PREFIX = len("0x7fff")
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
    elided: int  # how many characters that all of them start with are left to the heading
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
    slots = [(line.row.slot, placed.record) for placed in frames for line in placed.lines]
    lanes: dict[Gutter, int] = {}
    for plan in plans:
        for arrow, lane in plan.lanes.items():
            lanes[arrow.gutter] = max(lanes.get(arrow.gutter, 0), lane)
    lane_width = {gutter: min(LANE, WIDEST_GUTTER / max(n, 1)) for gutter, n in lanes.items()}
    room = defaultdict(float, {g: FIRST_LANE + n * lane_width[g] for g, n in lanes.items()})

    marks = MARGIN + MARKS * any(placed.record.marks for placed in frames)
    spelt = {hexadecimal(slot.address) for slot, _ in slots} - {""}
    prefixes = {address[:PREFIX] for address in spelt}
    elided = PREFIX if blocks and len(prefixes) == 1 else 0
    addresses = marks + _widest((_elided(address, elided) for address in spelt), SMALL)
    offsets = _widest((offset_of(*pair) for pair in slots), SMALL)
    left = addresses + (offsets + 2 * PADDING if offsets else PADDING) + room["left"]
    stack = _column(left, frames)
    data = _column(stack.right + room["middle"] + FIRST_LANE + 4, blocks)
    width = data.right + room["right"] if blocks else stack.right + room["middle"]

    kinds = {_region(placed.record) for placed in blocks}
    if "static data" in kinds:
        kinds.discard("globals")
    headings = [
        (MARGIN, f"at {min(prefixes, default='')}…", frames if elided else []),
        (stack.left, "stack, growing down" if spelt else "stack, newest last", frames),
        (data.left, " and ".join(sorted(kinds)), blocks),
    ]
    titles = tuple(
        Part((_left(x, TOP / 2, text, "quiet", SMALL),)) for x, text, shown in headings if shown
    )
    height = max((placed.bottom for placed in everything), default=TOP) + 2 * MARGIN
    return Page(addresses, elided, marks, stack, data, lane_width, width + MARGIN, height, titles)


def _elided(address: str, count: int) -> str:
    return f"…{address[count:]}" if address and count else address


def _widest(texts: Iterable[str], size: int) -> float:
    return max((text_width(text, size) for text in set(texts)), default=0)


def _column(left: float, records: Sequence[Placed]) -> Column:
    lines = [line for placed in records for line in placed.lines]
    names = max(map(_pair_width, {(line.row.name, line.row.role) for line in lines}), default=0)
    values = max(
        max(map(_pair_width, {(line.row.value, line.aside) for line in lines}), default=0),
        _widest((text for line in lines for text in line.footnote), SMALL) + 2 * PADDING,
        NARROWEST_VALUE,
    )
    whole = max(
        max((_pair_width(_title(placed.record)) for placed in records), default=0),
        _widest((placed.subtitle for placed in records), SMALL) + 2 * PADDING,
    )
    return Column(left, left + names, left + max(names + values, whole))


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


def record_parts(placed: Placed, page: Page) -> Iterator[Drawn]:
    record, top = placed.record, placed.top
    column = page.column_of(record)
    left, right = column.left, column.right
    title, aside = _title(record)
    is_fold, y = record.kind == "folded", top + TITLE / 2
    heading: tuple[Shape, ...] = (
        _box(left, top, right, placed.body, "line" if is_fold else "quiet", is_dashed=is_fold),
        Text(Point(left + PADDING, y), title, "text", LARGE, True, is_bold=not is_fold),
        _right(right - PADDING, y, aside, "quiet", SMALL),
        *_beneath(left + PADDING, y, [placed.subtitle], "quiet"),
    )
    note = plain(record.note)
    is_cut = title != record.title or note not in ("", aside, placed.subtitle)
    yield Drawn(_part(heading, f"{record.title} {note}" * is_cut), (record.key,))
    for line in placed.lines:
        yield Drawn(_label(line.row, line.y, record, page))
        yield Drawn(_cell(line, column), (*line.row.keys, *line.row.owners))
    if placed.lines:
        yield Drawn(Part((_box(left, top, right, placed.bottom, "quiet", is_filled=False),)))
    yield from _marks(placed, page) if is_on_stack(record) else ()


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
        address = _elided(hexadecimal(slot.address), page.elided)
        shapes.append(_right(page.addresses, y, address, "quiet", SMALL))
        shapes.append(_right(column.left - PADDING, y, offset_of(slot, record), "quiet", SMALL))
    where = "" if is_on_stack(record) or slot.address is None else f"at {hexadecimal(slot.address)}"
    return _part(shapes, " ".join(filter(None, [slot.name * bool(slot.type), slot.type, where])))


def _cell(line: Line, column: Column) -> Part:
    row, y, left, right = line.row, line.y, column.divide, column.right
    slot = row.slot
    colour: Colour = "red" if slot.is_dangling else ROLE_COLOURS[slot.role]
    is_known = slot.value not in (UNASSIGNED, OPTIMISED_OUT)
    quiet: Colour = "red" if slot.is_dangling else "quiet"
    shapes: tuple[Shape, ...] = (
        _box(left, y - ROW / 2, right, line.bottom, colour, is_filled=is_known, thickness=0.5),
        _left(left + PADDING, y, row.value, "text" if is_known else "quiet", LARGE),
        _right(right - PADDING, y, line.aside, quiet, SMALL),
        *_beneath(left + PADDING, y, line.footnote, quiet),
    )
    return _part(shapes, slot.value * (slot.value != row.value))


def _beneath(x: float, y: float, lines: Sequence[str], colour: Colour) -> Iterator[Text]:
    return (_left(x, y + n * FOOTNOTE, text, colour, SMALL) for n, text in enumerate(lines, 1))


def _marks(placed: Placed, page: Page) -> Iterator[Drawn]:
    """A register points at the row with its address, or else at the line where that would be."""
    registers: dict[float, list[str]] = {}
    for mark in placed.record.marks:
        y = placed.body
        for line in placed.lines:
            if (address := line.row.slot.address) is not None and address >= mark.address:
                y = line.y if address == mark.address else line.bottom
        registers.setdefault(y, []).append(mark.register)
    for y, names in registers.items():
        tip = Point(page.marks - 4, y)
        spread = [y + (number - (len(names) - 1) / 2) * LARGE for number in range(len(names))]
        texts = (
            Text(Point(MARGIN, at), name, "text", LARGE, is_flush_left=True, is_bold=True)
            for name, at in zip(names, spread, strict=True)
        )
        yield Drawn(Part((*texts, _head(tip, 1, "text"))), tuple(names))


def arrow_part(arrow: Arrow, lane: int, page: Page) -> Drawn:
    """Out of the side of a row, along a lane, and into the side of another."""
    reach = FIRST_LANE + lane * page.lane_width[arrow.gutter]
    x, stack_edge, data_edge = {
        "left": (page.stack.left - reach, page.stack.left, page.data.left),
        "middle": (page.stack.right + reach, page.stack.right, page.data.left),
        "right": (page.data.right + reach, page.stack.right, page.data.right),
    }[arrow.gutter]

    def edge(end: End) -> float:
        return stack_edge if end.is_on_stack else data_edge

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


def _region(record: Record) -> str:
    """A static environment keeps the records of calls beside the globals."""
    is_call = any(slot.role == "return address" for slot in record.slots)
    return "static data" if is_call else record.kind
