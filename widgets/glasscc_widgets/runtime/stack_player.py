"""A recorded run as a step player: the source, the memory and the output, side by side."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup

from glasscc import limits
from glasscc.runtime.moments import Moment, Recording
from glasscc.source import Source
from glasscc_widgets import colouring
from glasscc_widgets.figure import Figure, Part, Point, Text
from glasscc_widgets.markup import tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.runtime.memory_figure import Drawn, Page, arrow_part, page_for, record_parts
from glasscc_widgets.runtime.memory_layout import Arrow, Placed, Plan, is_on_stack, plans
from glasscc_widgets.runtime.memory_rows import changes, described
from glasscc_widgets.runtime.stack_source import Listing, tail
from glasscc_widgets.scene import Panel, Passage, Piece, Scene, Step

MOST_STEPS = 2_000
SMALLEST_PART = 200  # bytes of SVG: enough to tell early that a picture will not fit
LIMIT = f"a picture is limited to {limits.PICTURE_SIZE // limits.MEGABYTE} MB"


def frames(
    title: str,
    source: Source,
    recording: Recording,
    at: int | None = None,
    language: re.Pattern[str] | None = colouring.C,
) -> Picture:
    """A recording that is too big keeps its start, its end, and what is near its opening moment."""
    count = len(recording.moments)
    room = min(count, MOST_STEPS)
    while room:
        try:
            scene = scene_of(title, source, recording, _kept(recording, room), at, language)
            return _arranged(play(scene, at))
        except TooBig:
            room //= 2
    excuse = f"There is too much in memory to draw: {LIMIT}." if count else "Nothing ran."
    return picture(None, "", title=title, notes=[*recording.notes, excuse])


def _kept(recording: Recording, room: int) -> list[int]:
    count, share = len(recording.moments), room // 3
    if room >= count:
        return list(range(count))
    middle = range(max(0, recording.opening - share // 2), recording.opening + share // 2 + 1)
    return sorted(
        {*range(share), *middle, *range(count - share, count)} - {*range(count, middle.stop)}
    )


def _arranged(drawn: Picture) -> Picture:
    """With the stylesheet that puts the output under the source."""
    body = tag("div", Markup(drawn.html), class_="gc-frames")
    whole = picture(body, drawn.text, styles=["frames.css"], exports=drawn.exports)
    if whole.size > limits.PICTURE_SIZE:
        raise TooBig
    return whole


def scene_of(
    title: str,
    source: Source,
    recording: Recording,
    kept: Sequence[int],
    at: int | None = None,
    language: re.Pattern[str] | None = colouring.C,
) -> Scene:
    """A step for each of the moments whose indices are `kept`."""
    moments = [recording.moments[index] for index in kept]
    laid_out = plans(moments)
    sheet = Sheet(page_for(laid_out))
    listing = Listing(source, [moment.span for moment in moments if moment.span])
    steps = list(_steps(moments, kept, laid_out, sheet, listing))
    telling = kept.index(recording.opening) + 1
    opening = moments[min(max(1, telling if at is None else at), len(moments)) - 1]

    panels = [Panel("Source", listing.table(language)), Panel("Memory", sheet.figure())]
    if any(moment.output for moment in moments):
        panels.append(Panel("Output", Passage(Piece("", "output"))))
    text = [opening.sentence.replace("`", "")] * (at is None) + [described(opening)]
    text += [f"Output so far:\n{tail(opening.output)}"] * bool(opening.output)
    notes = list(recording.notes)
    if len(kept) < len(recording.moments):
        notes.append(f"Only {len(kept):,} of {len(recording.moments):,} steps are shown: {LIMIT}.")
    return Scene(title, [panels], steps, "\n".join(text), notes=notes, telling=telling)


class Sheet:
    """Every part that any moment shows. One that looks the same in two moments is stored once."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._keys: dict[Part, str] = {}
        self._drawn: dict[Placed | tuple[Arrow, int], list[tuple[str, Collection[str]]]] = {}

    def shown_in(self, plan: Plan) -> Iterator[tuple[str, Collection[str]]]:
        """The key of each part, and the keys of the slots that light it."""
        for placed in plan.records:
            if placed not in self._drawn:
                self._drawn[placed] = self._stored(record_parts(placed, self.page))
            yield from self._drawn[placed]
        for route in plan.lanes.items():
            if route not in self._drawn:
                self._drawn[route] = self._stored([arrow_part(*route, self.page)])
            yield from self._drawn[route]

    def newest_frame(self, plan: Plan) -> str:
        """A blank beside it. The player scrolls to what is lit, so this keeps the frame in view."""
        y = max((p.bottom for p in plan.records if is_on_stack(p.record)), default=0)
        return self._key(Part((Text(Point(0, y), " "),)))

    def figure(self) -> Figure:
        parts = (replace(part, key=key) for part, key in self._keys.items())
        return Figure(self.page.width, self.page.height, (*self.page.headings, *parts))

    def _stored(self, drawn: Iterable[Drawn]) -> list[tuple[str, Collection[str]]]:
        return [(self._key(part), keys) for part, keys in drawn]

    def _key(self, part: Part) -> str:
        if len(self._keys) * SMALLEST_PART > limits.PICTURE_SIZE:
            raise TooBig
        return self._keys.setdefault(part, f"part {len(self._keys)}")


def _steps(
    moments: Sequence[Moment],
    indices: Sequence[int],
    laid_out: Sequence[Plan],
    sheet: Sheet,
    listing: Listing,
) -> Iterator[Step]:
    visible: set[str] = set()
    before, next_index = Moment("", ()), 0
    for moment, index, plan in zip(moments, indices, laid_out, strict=True):
        skipped = index - next_index
        is_next = index > 0 and not skipped
        subjects = {*moment.lit, *(changes(before, moment) if is_next else ())}
        means = set(moment.near)
        parts = list(sheet.shown_in(plan))
        near = {key for key, slots in parts if not means.isdisjoint(slots)}
        lit = {key for key, slots in parts if not subjects.isdisjoint(slots)}
        lit = lit or {sheet.newest_frame(plan)}
        shown = lit | {key for key, _ in parts}
        if moment.span:
            lit.add(listing.key_of(moment.span))
        written = {"output": tail(moment.output)} if moment.output != before.output else {}
        gap = f"({skipped:,} step{'s' * (skipped > 1)} left out.) " if skipped else ""
        sentence = gap + moment.sentence
        yield Step(sentence, shown - visible, visible - shown, written, lit, near - lit)
        visible, before, next_index = shown, moment, index + 1
