"""The stack of scopes: a box for each open one, the outermost at the top."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from glasscc_widgets.figure import DETAIL_SIZE, MARGIN, Box, Colour, Point, Text, text_width
from glasscc_widgets.symbols import story, wording
from glasscc_widgets.symbols.sheet import Sheet, View
from glasscc_widgets.symbols.story import Entry, Level, Moment

ROW, TITLE, GAP, INDENT, BETWEEN_COLUMNS = 20, 22, 6, 14, 16
HIDDEN = "hidden"
COLOURS: dict[str, Colour] = {"function": "blue", "prototype": "blue", "cell": "green"}
COLOURS |= {"file": "green", "block": "purple", "for": "purple"}


class Stack:
    def __init__(self, entries: Sequence[Entry]) -> None:
        """`entries` are all that will be drawn, and decide the widths of the columns."""
        self.sheet = Sheet("stack")
        self._cells = {entry: wording.cells(entry) for entry in entries}
        columns = zip(wording.HEADINGS, *self._cells.values(), strict=True)
        widths = (max(map(text_width, column)) + BETWEEN_COLUMNS for column in columns)
        self._lefts = list(accumulate(widths, initial=MARGIN + INDENT))
        self._width = self._lefts[-1] + text_width(HIDDEN, DETAIL_SIZE) + 4
        self._open: dict[Level, list[Entry]] = {}

    def follow(self, moment: Moment, view: View) -> None:
        match moment:
            case story.Start(outer, top):
                self._open = {
                    level: [e for e in level.entries if e in self._cells] for level in outer
                }
                self._open[top] = []
            case story.Open(level):
                self._open[level] = []
            case story.Close(level):
                del self._open[level]
            case story.Declare(entry=entry, is_repeat=False):
                self._open[entry.level].append(entry)
        self._draw(moment, view)

    def _draw(self, moment: Moment, view: View) -> None:
        places = zip(self._lefts, wording.HEADINGS, strict=False)
        self.sheet.put(view, *(Text(Point(x, 9), h, "quiet", DETAIL_SIZE, True) for x, h in places))
        to_come = Counter((e.name, e.space) for entries in self._open.values() for e in entries)
        top = float(ROW)
        for level, entries in self._open.items():
            height = TITLE + ROW * len(entries) + 4 * bool(entries)
            box = self._box(level, top, height, view)
            if moment == story.Open(level):
                view.lit.add(box)
            for number, entry in enumerate(entries):
                to_come[entry.name, entry.space] -= 1
                y = top + TITLE + ROW * (number + 0.5)
                self._row(entry, y, to_come[entry.name, entry.space] > 0, moment, view)
            top += height + GAP
        self.sheet.reach(self._width + MARGIN, top)

    def _box(self, level: Level, top: float, height: float, view: View) -> str:
        colour = COLOURS.get(level.kind, "quiet")
        centre = Point((MARGIN + self._width) / 2, top + height / 2)
        title = wording.title(level).removeprefix("the ")
        return self.sheet.put(
            view,
            Box(centre, self._width - MARGIN, height, 6, colour, is_filled=False),
            Text(Point(MARGIN + 8, top + 12), title, colour, DETAIL_SIZE, True, is_bold=True),
        )

    def _row(self, entry: Entry, y: float, is_hidden: bool, moment: Moment, view: View) -> None:
        centre, width = Point((MARGIN + self._width) / 2, y), self._width - MARGIN - 10
        texts = (
            Text(Point(x, y), cell, "quiet" if is_hidden else "text", is_flush_left=True)
            for x, cell in zip(self._lefts, self._cells[entry], strict=False)
            if cell
        )
        outline = Box(centre, width, ROW - 2, 4, "line", is_filled=False, thickness=0)
        row = self.sheet.put(view, outline, *texts)
        if is_hidden:
            self.sheet.put(
                view, Text(Point(self._lefts[-1] - 6, y), HIDDEN, "red", DETAIL_SIZE, True)
            )
        if isinstance(moment, story.Declare | story.Use):
            if entry is moment.entry:
                view.lit.add(row)
            elif entry in moment.hides:
                self.sheet.put(view, Box(centre, width, ROW - 2, 4, "red", thickness=1.4))
