"""Tables, as HTML and as aligned text."""

import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from markupsafe import Markup

from glasscc_widgets.markup import Content, tag

# An untrusted notebook loses our stylesheet but keeps this; Jupyter's own would align right.
LEFT = "text-align:left"
WIDEST_COLUMN = 60


def html_table(headings: Sequence[Content], rows: Sequence[Sequence[Content]]) -> Markup:
    """A table that scrolls inside its cell, under headings that stay put."""
    head = tag("thead", tag("tr", (tag("th", heading, style=LEFT) for heading in headings)))
    body = tag("tbody", (tag("tr", (tag("td", c, style=LEFT) for c in row)) for row in rows))
    table = tag("table", head if any(headings) else None, body, style="margin-left:0")
    return tag("div", table, class_="gc-scroll gc-table", tabindex=0)


def text_table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns. A very long entry pushes its own row along, and no other."""
    widths = [
        max((width for width in map(columns, column) if width <= WIDEST_COLUMN), default=0)
        for column in zip_longest(*rows, fillvalue="")
    ]
    return "\n".join(
        "  ".join(padded(cell, width) for cell, width in zip(row, widths, strict=False)).rstrip()
        for row in rows
    )


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def columns(text: str) -> int:
    """The width of `text` in a fixed-width font, where a Chinese character counts twice."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
