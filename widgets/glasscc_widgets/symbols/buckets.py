"""The same entries in one hash table: a row of buckets, with what each holds hanging below."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil

from glasscc.frontend.context import count
from glasscc.frontend.hash_tables import ChainedTable, Grown, Hashed, OpenTable, Probed, codes
from glasscc_widgets.figure import (
    DETAIL_SIZE,
    MARGIN,
    Box,
    Curve,
    Point,
    Polygon,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.symbols import story, wording
from glasscc_widgets.symbols.sheet import Sheet, View
from glasscc_widgets.symbols.story import Entry, Moment

WORKING, NUMBER, CARD, LINK = 44, 18, 32, 11  # heights
WIDEST = 980
LONGEST_CHAIN = 6  # entries that are drawn in one bucket


@dataclass(frozen=True)
class Snapshot:
    """The table after one moment, and what it did then."""

    buckets: tuple[tuple[Entry, ...], ...]
    tombstones: frozenset[int]
    hashed: Hashed | None
    probes: tuple[Probed, ...]
    has_grown: bool
    entry: Entry | None  # that was entered or found


def replay(moments: Sequence[Moment], is_open: bool, size: int) -> list[Snapshot]:
    heard: list[object] = []
    table = (OpenTable[Entry] if is_open else ChainedTable[Entry])(size, heard.append)
    mentioned, snapshots = set(entries_in(moments)), []
    for moment in moments:
        entry: Entry | None = None
        match moment:
            case story.Start(outer):
                for known in (e for level in outer for e in level.entries if e in mentioned):
                    table.declare(known)
                heard.clear()
            case story.Close(level):
                table.close_scope(level.depth)
            case story.Declare(entry=declared, is_repeat=is_repeat):
                entry = declared
                if not is_repeat:
                    table.declare(declared)
            case story.Use(entry=wanted):
                entry = table.find(wanted.name, wanted.space)
        # A table that grows starts its search again: the last search is the one to draw.
        start = max((n for n, event in enumerate(heard) if isinstance(event, Hashed)), default=0)
        snapshots.append(
            Snapshot(
                tuple(map(tuple, table.buckets)),
                frozenset(table.tombstones),
                next((event for event in heard[start:] if isinstance(event, Hashed)), None),
                tuple(event for event in heard[start:] if isinstance(event, Probed)),
                any(isinstance(event, Grown) for event in heard),
                entry,
            )
        )
        heard.clear()
    return snapshots


def entries_in(moments: Sequence[Moment]) -> list[Entry]:
    mentions = (moment for moment in moments if isinstance(moment, story.Declare | story.Use))
    return list(dict.fromkeys(entry for m in mentions for entry in (m.entry, *m.hides)))


def working(now: Snapshot) -> list[str]:
    """The hash worked out, and the probes."""
    if now.hashed is None:
        return []
    name, size, bucket = now.hashed.name, now.hashed.size, now.hashed.bucket
    numbers = codes(name)
    terms = " + ".join(_abridged(list(map(str, numbers))))
    total = f"({terms}) mod {size} = " * (len(numbers) > 1) + f"{sum(numbers)} mod {size}"
    grown = f"The table was full, and grew to {size} slots. " * now.has_grown
    seen = ", ".join(_abridged([_probe(probe) for probe in now.probes]))
    probes = f"{count(len(now.probes), 'probe')}: {seen}" if seen else "Linked into that chain."
    return [f"hash({shortened(name, 20)}) = {total} = {bucket}", grown + probes]


def _probe(probe: Probed) -> str:
    if isinstance(probe.entry, Entry):
        return wording.label(probe.entry)
    return f"{'tombstone' if probe.is_tombstone else 'free slot'} {probe.bucket}"


def _detail(entry: Entry) -> str:
    return "tag, " * (entry.space == "tag") + wording.origin(entry)


def _abridged(items: list[str]) -> list[str]:
    return items if len(items) <= 6 else [*items[:4], "…", items[-1]]


class Buckets:
    def __init__(self, snapshots: Sequence[Snapshot], entries: Sequence[Entry], is_open: bool):
        self.sheet = Sheet("hash")
        self._is_open = is_open
        names = (text_width(shortened(entry.name, 20)) for entry in entries)
        details = (text_width(text, DETAIL_SIZE) for text in ("tombstone", *map(_detail, entries)))
        self._pitch = max(0, *names, *details) + 14
        # Too many buckets for one row are shared evenly among several.
        size = len(snapshots[-1].buckets)
        self._across = ceil(size / ceil(size / (WIDEST // self._pitch)))
        if len(snapshots[0].buckets) * self._pitch <= WIDEST:
            self._across = max(self._across, len(snapshots[0].buckets))
        longest = [1] * ceil(size / self._across)
        for now in snapshots:
            for bucket, chain in enumerate(now.buckets):
                row = bucket // self._across
                longest[row] = max(longest[row], min(len(chain), LONGEST_CHAIN + 1))
        heights = (NUMBER + cards * (CARD + LINK) + MARGIN for cards in longest)
        self._tops = list(accumulate(heights, initial=WORKING))

    def draw(self, now: Snapshot, view: View) -> None:
        for y, line in zip((9, 27), working(now), strict=False):
            self.sheet.put(view, Text(Point(MARGIN, y), line, is_flush_left=True))
            self.sheet.reach(text_width(line) + 2 * MARGIN, WORKING)
        probed = {probe.entry or probe.bucket for probe in now.probes}
        for bucket, chain in enumerate(now.buckets):
            row, column = divmod(bucket, self._across)
            x, top = MARGIN + (column + 0.5) * self._pitch, self._tops[row]
            self.sheet.reach(x + self._pitch / 2 + MARGIN, self._tops[row + 1])
            centre = Point(x, top + NUMBER / 2)
            box = Box(centre, self._pitch, NUMBER, 0, "line")
            number = self.sheet.put(view, box, Text(centre, str(bucket), size=DETAIL_SIZE))
            if now.hashed and now.hashed.bucket == bucket:
                view.near.add(number)
            # An open table's entry is in the slot itself. A chain's first is pointed at.
            first = top + NUMBER + CARD / 2 + (3 if self._is_open else LINK)
            if self._is_open and not chain:
                slot = self._empty(Point(x, first), bucket in now.tombstones, view)
                view.near.update([slot] * (bucket in probed))
            for place, entry in enumerate(chain[: LONGEST_CHAIN + 1]):
                at = Point(x, first + place * (CARD + LINK))
                if place or not self._is_open:
                    self._link(at, view)
                rest = chain[place:] if place == LONGEST_CHAIN else (entry,)
                card = self._card(at, rest, view)
                if now.entry in rest:
                    view.lit.add(card)
                elif probed.intersection(rest):
                    view.near.add(card)

    def _card(self, at: Point, entries: Sequence[Entry], view: View) -> str:
        name, detail = shortened(entries[0].name, 20), _detail(entries[0])
        if len(entries) > 1:
            name, detail = "…", f"{len(entries)} more"
        return self.sheet.put(
            view,
            Box(at, self._pitch - 6, CARD, 4, "line", is_filled=False),
            Text(Point(at.x, at.y - 7), name),
            Text(Point(at.x, at.y + 8), detail, "quiet", DETAIL_SIZE),
        )

    def _empty(self, at: Point, is_tombstone: bool, view: View) -> str:
        box = Box(at, self._pitch - 6, CARD, 4, "line", is_filled=is_tombstone, thickness=0.5)
        words = [Text(at, "tombstone", "quiet", DETAIL_SIZE)] * is_tombstone
        return self.sheet.put(view, box, *words)

    def _link(self, to: Point, view: View) -> None:
        x, end = to.x, to.y - CARD / 2
        start, neck = Point(x, end - LINK), Point(x, end - 5)
        head = Polygon((Point(x - 3, neck.y), Point(x + 3, neck.y), Point(x, end)))
        self.sheet.put(view, Curve((start, start, neck, neck)), head)
