"""A scene's panels as HTML, as they stand in one frame, with the hooks that player.js needs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from markupsafe import Markup

from glasscc_widgets import svg
from glasscc_widgets.figure import Figure, Mark
from glasscc_widgets.markup import tag
from glasscc_widgets.scene import Frame, Panel, Passage, Phrase, Piece, Table, pieces_of
from glasscc_widgets.tables import LEFT, columns

# An untrusted notebook loses our stylesheet and our data attributes, but keeps these.
PLAIN_MARKS: dict[Mark | None, str] = {
    "lit": "background-color:rgba(255,197,61,0.3);font-weight:bold",
    "near": "text-decoration:underline",
}
HIDDEN = "visibility:hidden"

# What we expect of the stylesheet, in pixels, so as to share out a shelf's width.
CHARACTER, LARGE_CHARACTER, CELL_PADDING, PANEL_PADDING = 7.6, 10.3, 20, 22
LONGEST_BRIEF = 40  # characters; a passage as short as this is set large
LONGEST_UNBROKEN = 30  # characters; a longer cell may wrap
LOWEST_CEILING, HIGHEST_CEILING = 330, 560  # a panel that is taller than its shelf's scrolls


@dataclass(frozen=True)
class Stage:
    frame: Frame
    numbers: Mapping[str, int]  # for each key that the script needs
    writings: Mapping[str, Sequence[str]]  # every text that is ever written under a key
    is_still: bool

    def shelf(self, panels: Sequence[Panel]) -> Markup:
        heights = [panel.content.height for panel in panels if isinstance(panel.content, Figure)]
        ceiling = min(max([0, *heights]) + PANEL_PADDING, HIGHEST_CEILING)
        ceiling = HIGHEST_CEILING if self.is_still else max(ceiling, LOWEST_CEILING)
        style = f"--gc-ceiling:{ceiling:.0f}px"
        return tag("div", map(self._panel, panels), class_="gc-shelf", style=style)

    def _panel(self, panel: Panel) -> Markup:
        search = None
        match panel.content:
            case Figure() as figure:
                on_paper = self.frame.applied_to(figure)
                body = svg.embedded(figure, panel.title, on_paper, self._part_hooks)
                width = figure.width * svg.SMALLEST_SCALE
            case Table() as table:
                body, width = self._table(table), self._width_of(table)
                search = _search_box() if table.is_searchable else None
            case Passage(text):
                is_brief = len("".join(map(self._room_for, pieces_of(text)))) <= LONGEST_BRIEF
                classes = "gc-passage" + " gc-brief" * is_brief
                body = tag("div", tag("pre", self._phrase(text)), class_=classes, tabindex=0)
                width = self._columns(text) * (LARGE_CHARACTER if is_brief else CHARACTER)
        title = tag("div", tag("b", panel.title), search, class_="gc-panel-title")
        width = max(width, len(panel.title) * CHARACTER + 220 * bool(search)) + PANEL_PADDING
        share = f"flex:{width:.0f} 1 {width:.0f}px"
        return tag(
            "div", title if panel.title or search else None, body, class_="gc-panel", style=share
        )

    def _table(self, table: Table) -> Markup:
        head = tag("tr", (self._cell("th", heading, table) for heading in table.headings))
        rows = (
            tag("tr", (self._cell("td", cell, table) for cell in row.cells), **self._hooks(row.key))
            for row in table.rows
        )
        content = [tag("thead", head) if any(table.headings) else None, tag("tbody", rows)]
        return tag(
            "div",
            tag("table", content, style="margin-left:0"),
            class_="gc-sheet gc-grid" if table.is_grid else "gc-sheet",
            tabindex=0,
        )

    def _cell(self, name: str, phrase: Phrase, table: Table) -> Markup:
        is_long = self._columns(phrase) > LONGEST_UNBROKEN
        style = None if table.is_grid else LEFT
        return tag(name, self._phrase(phrase), class_=is_long and "gc-long", style=style)

    def _phrase(self, phrase: Phrase) -> Iterable[str]:
        return map(self._piece, pieces_of(phrase))

    def _piece(self, piece: Piece) -> str:
        text = self.frame.text_of(piece)
        targets = sorted(self.numbers[key] for key in piece.points_at if key)
        attributes = {
            **self._hooks(piece.key),
            "class_": piece.colour != "text" and f"gc-{piece.colour}",
            "title": piece.tooltip or None,
        }
        if targets:
            attributes |= {"data_points_at": " ".join(map(str, targets)), "tabindex": "0"}
        if piece.key in self.writings:
            room = self._room_for(piece)
            return tag("span", tag("span", text), data_was=piece.text, data_room=room, **attributes)
        return tag("span", text, **attributes) if any(attributes.values()) else text

    def _hooks(self, key: str) -> svg.Attributes:
        style = HIDDEN if key in self.frame.hidden else PLAIN_MARKS.get(self.frame.mark(key))
        return {**self._part_hooks(key), "style": style}

    def _part_hooks(self, key: str) -> svg.Attributes:
        return {
            "data_key": key in self.numbers and str(self.numbers[key]),
            "data_mark": self.frame.mark(key),
            "style": key in self.frame.hidden and HIDDEN,
        }

    def _room_for(self, piece: Piece) -> str:
        """A text as wide and as tall as any that this piece will hold."""
        if piece.key not in self.writings:
            return piece.text
        texts = (text.split("\n") for text in (piece.text, *self.writings[piece.key]))
        return "\n".join(max(lines, key=columns) for lines in zip_longest(*texts, fillvalue=""))

    def _columns(self, phrase: Phrase) -> int:
        return max(map(columns, "".join(map(self._room_for, pieces_of(phrase))).split("\n")))

    def _width_of(self, table: Table) -> float:
        rows = [table.headings, *(row.cells for row in table.rows)]
        widest = (max(map(self._columns, column)) for column in zip_longest(*rows, fillvalue=""))
        least = 3 if table.is_grid else 0
        return sum(min(max(n, least), LONGEST_UNBROKEN) * CHARACTER + CELL_PADDING for n in widest)


def _search_box() -> Markup:
    box = tag("input", type="search", placeholder="Filter", aria_label="Filter the rows")
    return tag("span", tag("span", role="status"), box, class_="gc-search", hidden=True)
