"""How far down each record lies, and which lane each arrow takes, for every moment of a run.

The stack is one column, and the globals and the heap are another. Arrows run in the gutter between
the two, or in one to the right of both, where there is no text for them to cross.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

from glasscc.runtime.moments import Moment, Record
from glasscc_widgets.runtime.memory_rows import Row, rows_of

TOP, TITLE, ROW, FOOTNOTE = 22, 19, 17, 12  # pixels
FRAME_GAP, BLOCK_GAP = 6, 10
BESIDE = 4  # an arrow arrives this far off a row's middle, clear of any that leaves it

Gutter = Literal["middle", "right"]


@dataclass(frozen=True, eq=False)
class Placed:
    record: Record
    top: float
    rows: Sequence[tuple[Row, float]]  # each with the height of its middle
    bottom: float
    anchors: Mapping[str, "End"]  # where an arrow to each key ends


@dataclass(frozen=True)
class End:
    is_on_stack: bool
    y: float


@dataclass(frozen=True)
class Arrow:
    key: str  # of the slot that holds it
    kind: str  # `control link`, `access link`, `pointer` or `dangling`
    start: End
    end: End

    @property
    def gutter(self) -> Gutter:
        return "middle" if self.start.is_on_stack or self.end.is_on_stack else "right"

    @property
    def arrival(self) -> float:
        rise = self.start.y - self.end.y
        if self.start.is_on_stack != self.end.is_on_stack and abs(rise) <= BESIDE + 2:
            return self.start.y
        return self.end.y + (BESIDE if rise >= 0 else -BESIDE)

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


def has_subtitle(record: Record) -> bool:
    return record.kind == "heap" and bool(record.note)


def plans(moments: Sequence[Moment]) -> list[Plan]:
    """Whatever lives from one moment to the next keeps its place."""
    placed: dict[tuple[Record, float], Placed] = {}

    def place(record: Record, top: float) -> Placed:
        if (found := placed.get((record, top))) is None:
            found = placed[record, top] = _placed(record, top)
        return found

    heights: dict[str, float] = {}
    for record in {id(r): r for m in moments for r in m.records if not is_on_stack(r)}.values():
        heights[record.key] = max(heights.get(record.key, 0), place(record, 0).bottom)

    result: list[Plan] = []
    tops: dict[str, float] = {}
    for moment in moments:
        tops = _shelved([r for r in moment.records if not is_on_stack(r)], heights, tops)
        records, depth = [], float(TOP)
        for record in moment.records:
            records.append(place(record, tops.get(record.key, depth)))
            if is_on_stack(record):
                depth = records[-1].bottom + FRAME_GAP
        lanes = _lanes(list(_arrows(records)), result[-1].lanes if result else {})
        result.append(Plan(records, lanes))
    return result


def _placed(record: Record, top: float) -> Placed:
    side = is_on_stack(record)
    anchors = {record.key: End(side, top + TITLE / 2)}
    rows, y = [], top + TITLE + FOOTNOTE * has_subtitle(record)
    for row in rows_of(record):
        rows.append((row, y + ROW / 2))
        anchors |= dict.fromkeys(row.keys, End(side, y + ROW / 2))
        y += ROW + FOOTNOTE * len(row.footnote)
    return Placed(record, top, rows, y, anchors)


def _shelved(
    records: Sequence[Record], heights: Mapping[str, float], earlier: Mapping[str, float]
) -> dict[str, float]:
    """A newcomer takes the first gap that is tall enough, much as `malloc` would."""
    tops = {record.key: earlier[record.key] for record in records if record.key in earlier}
    for record in sorted(records, key=lambda record: record.kind != "globals"):
        if record.key not in tops:
            free = float(TOP)
            for key in sorted(tops, key=tops.__getitem__):
                if free + heights[record.key] + BLOCK_GAP <= tops[key]:
                    break
                free = tops[key] + heights[key] + BLOCK_GAP
            tops[record.key] = free
    return tops


def _arrows(records: Sequence[Placed]) -> Iterator[Arrow]:
    anchors = {key: end for placed in records for key, end in placed.anchors.items()}
    for placed in records:
        for row, y in placed.rows:
            slot = row.slot
            if slot.target and slot.target in anchors:
                kind = slot.role if slot.role.endswith("link") else "pointer"
                # A link leaves upwards, and the next one of its chain arrives from below.
                start = End(is_on_stack(placed.record), y if kind == "pointer" else y - BESIDE)
                end = anchors[slot.target]
                yield Arrow(slot.key, "dangling" if slot.is_dangling else kind, start, end)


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
