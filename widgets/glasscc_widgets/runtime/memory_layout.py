"""How far down each record lies, and which lane each arrow takes, for every moment of a run.

The stack is one column, and the globals and the heap are another. Arrows run in the gutter between
the two, or in one to the right of both, where there is no text for them to cross. If no addresses
are written to the left of the stack, its control links run there, apart from the access links.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

from glasscc.runtime.moments import Moment, Record
from glasscc_widgets.figure import shortened
from glasscc_widgets.runtime.memory_rows import Row, plain, rows_of

TOP, TITLE, ROW, FOOTNOTE = 22, 19, 17, 12  # pixels
FRAME_GAP, BLOCK_GAP = 6, 10
BESIDE = 4  # an arrow arrives this far off a row's middle, if another leaves from there
# Small characters across the cell of a value: with the stack alone, and with a second column.
ROOMY, NARROW = 30, 26
ONE_SCREEN = 600

Gutter = Literal["left", "middle", "right"]


class Line(NamedTuple):
    row: Row
    y: float  # the middle of its name and value
    bottom: float
    aside: str
    footnote: Sequence[str]


@dataclass(frozen=True, eq=False)
class Placed:
    record: Record
    top: float
    subtitle: str
    body: float  # where the title ends
    lines: Sequence[Line]
    bottom: float
    anchors: Mapping[str, "End"]  # where an arrow to each key ends


@dataclass(frozen=True)
class End:
    is_on_stack: bool
    y: float
    is_shared: bool = False  # another arrow leaves from here


@dataclass(frozen=True)
class Arrow:
    key: str  # of the slot that holds it
    kind: str  # `control link`, `access link`, `pointer` or `dangling`
    start: End
    end: End
    gutter: Gutter

    @property
    def arrival(self) -> float:
        return self.end.y + self.end.is_shared * (BESIDE if self.start.y >= self.end.y else -BESIDE)

    def clashes_with(self, other: "Arrow") -> bool:
        """Could the two be confused in one lane? Those that lead to one place may merge."""
        if self.gutter != other.gutter or (self.end, self.kind) == (other.end, other.kind):
            return False
        top, bottom = sorted((self.start.y, self.arrival))
        other_top, other_bottom = sorted((other.start.y, other.arrival))
        is_apart = bottom + BESIDE <= other_top or other_bottom + BESIDE <= top
        return not is_apart


@dataclass(frozen=True)
class Plan:
    """One moment."""

    records: Sequence[Placed]
    lanes: Mapping[Arrow, int]


def is_on_stack(record: Record) -> bool:
    return record.kind in ("frame", "folded")


class Ruler:
    """Places rows, leaving each the room that its longest note of the whole run will need."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._room = ROOMY if all(map(is_on_stack, records)) else NARROW
        self._rows = {record: rows_of(record) for record in records}
        self._placed: dict[tuple[Record, float], Placed] = {}
        self._note_lines = Counter[str]()
        for row in (row for rows in self._rows.values() for row in rows):
            key, count = row.slot.key, len(row.footnote(self._room))
            self._note_lines[key] = max(self._note_lines[key], count)

    def place(self, record: Record, top: float) -> Placed:
        if (placed := self._placed.get((record, top))) is None:
            placed = self._placed[record, top] = self._place(record, top)
        return placed

    def _place(self, record: Record, top: float) -> Placed:
        side, room = is_on_stack(record), self._room
        anchors = {record.key: End(side, top + TITLE / 2)}
        body = bottom = top + TITLE + FOOTNOTE * (record.kind == "heap")
        lines = []
        for row in self._rows[record]:
            y = bottom + ROW / 2
            bottom += ROW + FOOTNOTE * self._note_lines[row.slot.key]
            lines.append(Line(row, y, bottom, row.aside(room), row.footnote(room)))
            anchors |= dict.fromkeys(row.keys, End(side, y, bool(row.slot.target)))
        return Placed(record, top, _subtitle(record), body, lines, bottom, anchors)


def _subtitle(record: Record) -> str:
    """A heap block's note has one line, so of several clauses it keeps the last: the news."""
    clause = plain(record.note).rpartition("; ")[2]
    return shortened(clause, ROOMY) if record.kind == "heap" else ""


def plans(moments: Sequence[Moment]) -> list[Plan]:
    """Whatever lives from one moment to the next keeps its place."""
    records = list({id(r): r for moment in moments for r in moment.records}.values())
    ruler = Ruler(records)
    is_left_free = all(slot.address is None for record in records for slot in record.walk())
    data = [record for record in records if not is_on_stack(record)]
    heights: dict[str, float] = {}
    for record in data:
        heights[record.key] = max(heights.get(record.key, 0), ruler.place(record, 0).bottom)

    result: list[Plan] = []
    for moment, tops in zip(moments, _data_tops(moments, data, heights), strict=True):
        placed, depth = [], float(TOP)
        for record in moment.records:
            placed.append(ruler.place(record, tops.get(record.key, depth)))
            if is_on_stack(record):
                depth = placed[-1].bottom + FRAME_GAP
        lanes = _lanes(list(_arrows(placed, is_left_free)), result[-1].lanes if result else {})
        result.append(Plan(placed, lanes))
    return result


def _data_tops(
    moments: Sequence[Moment], data: Sequence[Record], heights: Mapping[str, float]
) -> list[dict[str, float]]:
    """The globals come first. Under them, the heap fills in the direction that reads best."""
    fixed: dict[str, float] = {}
    start = float(TOP)
    for key in dict.fromkeys(record.key for record in data if record.kind == "globals"):
        fixed[key] = start
        start += heights[key] + BLOCK_GAP
    heaps: list[dict[str, float]] = [{}]
    for moment in moments:
        blocks = [record.key for record in moment.records if record.kind == "heap"]
        heaps.append(_shelved(blocks, heights, heaps[-1]))
    extent = max((top + heights[key] for heap in heaps for key, top in heap.items()), default=0)
    # A list that grows at its head is drawn from the bottom up, so that it reads downwards.
    if start + extent <= ONE_SCREEN and _mostly_points_back(data):
        heaps = [{key: extent - top - heights[key] for key, top in h.items()} for h in heaps]
    return [fixed | {key: start + top for key, top in heap.items()} for heap in heaps[1:]]


def _mostly_points_back(data: Sequence[Record]) -> bool:
    blocks = [record for record in data if record.kind == "heap"]
    ages = {key: age for age, key in enumerate(dict.fromkeys(block.key for block in blocks))}
    links = {(b.key, slot.target) for b in blocks for slot in b.walk() if slot.target in ages}
    return 2 * sum(ages[target] < ages[key] for key, target in links) > len(links)


def _shelved(
    keys: Sequence[str], heights: Mapping[str, float], earlier: Mapping[str, float]
) -> dict[str, float]:
    """A newcomer takes the first gap that is tall enough, much as `malloc` would."""
    tops = {key: earlier[key] for key in keys if key in earlier}
    for newcomer in keys:
        if newcomer not in tops:
            free = 0.0
            for key in sorted(tops, key=tops.__getitem__):
                if free + heights[newcomer] + BLOCK_GAP <= tops[key]:
                    break
                free = tops[key] + heights[key] + BLOCK_GAP
            tops[newcomer] = free
    return tops


def _arrows(records: Sequence[Placed], is_left_free: bool) -> Iterator[Arrow]:
    anchors = {key: end for placed in records for key, end in placed.anchors.items()}
    for placed in records:
        for row, y, *_ in placed.lines:
            slot = row.slot
            if not slot.target or (end := anchors.get(slot.target)) is None:
                continue
            kind = slot.role if slot.role.endswith("link") else "pointer"
            # In a chain from link to link, each leaves upwards and the next arrives from below.
            is_chained = kind != "pointer" and not is_left_free
            start = End(is_on_stack(placed.record), y - BESIDE * is_chained)
            gutter: Gutter = "middle" if start.is_on_stack or end.is_on_stack else "right"
            if kind == "control link" and is_left_free and end.is_on_stack:
                gutter = "left"
            yield Arrow(slot.key, "dangling" if slot.is_dangling else kind, start, end, gutter)


def _lanes(arrows: Sequence[Arrow], earlier: Mapping[Arrow, int]) -> dict[Arrow, int]:
    """Short arrows take the inner lanes, so that long ones go round them."""
    lanes = {arrow: earlier[arrow] for arrow in arrows if arrow in earlier}
    fresh = (arrow for arrow in arrows if arrow not in lanes)
    for arrow in sorted(fresh, key=lambda a: (a.kind != "control link", abs(a.start.y - a.end.y))):
        taken = {lane for other, lane in lanes.items() if arrow.clashes_with(other)}
        # The innermost lane is kept for the chain of control links.
        first = int(arrow.gutter == "middle" and arrow.kind != "control link")
        lanes[arrow] = next(lane for lane in count(first) if lane not in taken)
    return lanes
