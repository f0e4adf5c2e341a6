"""Code in panes, side by side. `static/panes.js` lights the lines that belong together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from markupsafe import Markup

from glasscc.listing import Line
from glasscc.source import Source
from glasscc_widgets import colouring
from glasscc_widgets.markup import tag
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.tables import columns, text_table

# Inline, so that it holds in an untrusted notebook. The height suits a laptop's screen.
SCROLLING = "margin:0;overflow:auto;max-height:460px"
# A listing by itself has no neighbour to keep in view, so it scrolls only when a table would.
SCROLLING_ALONE = "margin:0;overflow:auto;max-height:640px"
MOST_WITHOUT_SWITCHES = 3


@dataclass(frozen=True)
class Row:
    text: str
    line: int | None = None  # the line of source that it is, or comes from
    step: int | None = None  # rows with the same step stand for one three-address instruction
    part: tuple[int, int] | None = None  # which characters of that line, counting from 0
    remark: str | None = None  # a comment that had no room, and is shown on pointing


@dataclass(frozen=True)
class Pane:
    title: str
    language: re.Pattern[str]
    rows: Sequence[Row]
    is_source: bool = False
    is_numbered: bool = True  # whether its margin gives the line of source
    is_open: bool = True  # how its switch starts, where there are enough panes to need switches


def source_pane(source: Source, title: str, language: re.Pattern[str]) -> Pane:
    lines = enumerate(source.text.rstrip().split("\n"), source.first_line)
    return Pane(title, language, [Row(text, number) for number, text in lines], is_source=True)


def rows_of(lines: Sequence[Line], source: Source, steps: dict[object, int]) -> list[Row]:
    """`steps` numbers the instructions as they are met; share it between panes to link them."""

    def row(line: Line) -> Row:
        if line.span is None or line.span.source is not source or not line.text.strip():
            return Row(line.text)
        step = steps.setdefault(line.origin, len(steps)) if line.origin else None
        start = line.span.column - 1
        return Row(
            line.text, line.span.line, step, (start, start + line.span.end - line.span.start)
        )

    return [row(line) for line in lines]


def side_by_side(
    panes: Sequence[Pane], title: str, caption: str, notes: Sequence[str] = ()
) -> Picture:
    """A rule separates the code of one source line from that of the next."""
    longest = max(len(pane.rows) for pane in panes)

    def draw(shown: int) -> Picture:
        html = tag(
            "div",
            (_pane(pane, pane.rows[:shown], is_alone=len(panes) == 1) for pane in panes),
            class_="gc-panes",
            style="display:flex",
        )
        if len(panes) > MOST_WITHOUT_SWITCHES:
            html = tag("div", _switches(panes), html, class_="gc-switched")
        return picture(
            html,
            _text(panes, shown),
            title=title,
            caption=caption,
            notes=[*notes, *cut_short(shown, longest, "lines")],
            scripts=["panes.js"],
        )

    return fitted(draw, longest)


def _switches(panes: Sequence[Pane]) -> Markup:
    """The stylesheet hides the pane of each box that is not ticked, so no script is needed."""
    boxes = (
        tag("label", tag("input", type="checkbox", value=n, checked=pane.is_open), pane.title)
        for n, pane in enumerate(panes, 1)
    )
    return tag("div", boxes, class_="gc-switches", role="group", aria_label="Panes to show")


def _pane(pane: Pane, rows: Sequence[Row], is_alone: bool) -> Markup:
    digits = len(str(max((row.line or 0 for row in rows), default=0)))
    code = colouring.coloured("\n".join(row.text for row in rows), pane.language)
    lines, previous = [], None
    for row, text in zip(rows, code, strict=False):
        is_first = row.line is not None and row.line != previous
        previous = row.line
        margin = tag("span", f"{row.line if is_first else '':>{digits}} ", class_="gc-margin")
        lines.append(
            tag(
                "span",
                margin if pane.is_numbered else None,
                text,
                "\n",
                class_="gc-first" if is_first and not pane.is_source else None,
                title=row.remark,
                data_line=row.line,
                data_step=row.step,
                data_part=row.part and "{} {}".format(*row.part),
            )
        )
    # A pane's share of the width suits most of its lines. The longest few scroll or, in C, wrap.
    widths = sorted(columns(row.text.expandtabs(4)) for row in rows) or [0]
    share = min(max(widths[len(widths) * 19 // 20], 24), 58) + 2 + pane.is_numbered * (digits + 1)
    wrapping = f"white-space:{'pre-wrap' if pane.is_source else 'pre'};font-size:12px"
    listing = tag("code", lines, style=wrapping)
    scrolling = SCROLLING_ALONE if is_alone else SCROLLING
    return tag(
        "div",
        None if is_alone else tag("div", tag("b", pane.title), class_="gc-pane-title"),
        tag("pre", listing, tabindex=0, aria_label=pane.title, style=scrolling),
        class_="gc-pane gc-source" if pane.is_source else "gc-pane",
        style=f"flex-grow:{share};width:0",
    )


def _text(panes: Sequence[Pane], shown: int) -> str:
    listings = [[row.text for row in pane.rows[:shown]] for pane in panes]
    if len(panes) == 1:
        return "\n".join(listings[0])
    numbered = [
        [
            pane.title,
            *(f"{row.line or '':>3} {row.text.expandtabs(4)}" for row in pane.rows[:shown]),
        ]
        for pane in panes
    ]
    return text_table(list(zip_longest(*numbered, fillvalue="")))
