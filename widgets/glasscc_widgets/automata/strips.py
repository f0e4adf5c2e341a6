"""Text drawn large, a character to a cell, so that a step can light any stretch of it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from glasscc.automata.characters import visible
from glasscc.source import Span
from glasscc_widgets.figure import MARGIN, Box, Figure, Part, Point, Text, text_width

PAGE = 840


def expression(spans: Mapping[str, Span]) -> Figure:
    """The lines that the spans lie on. Behind each span is a box, with that span's key."""
    text = next(iter(spans.values())).source.text
    first = text.rfind("\n", 0, min(span.start for span in spans.values())) + 1
    last = f"{text}\n".find("\n", max(span.end for span in spans.values()))
    size, line_height = 16, 28
    cells: dict[int, tuple[float, float, float]] = {}  # left, right and middle
    letters = []
    x, y = float(MARGIN), MARGIN + line_height / 2
    for place in range(first, last):
        character = text[place]
        width = text_width(character, size) + (0 if character.isspace() else 3)
        if character == "\n" or x + width > PAGE:
            x, y = MARGIN, y + line_height
        if not character.isspace():
            cells[place] = x, x + width, y
            shown = character if character.isprintable() else "·"
            letters.append(Text(Point(x + width / 2, y), shown, size=size))
        x += width * (character != "\n")

    def boxes(key: str, span: Span) -> list[Part]:
        inside = (cells[place] for place in range(span.start, span.end) if place in cells)
        lines = [list(line) for _, line in groupby(inside, lambda cell: cell[2])]
        ends = [(line[0][0], line[-1][1], line[0][2]) for line in lines]
        return [
            Part((Box(Point((left + right) / 2, y), right - left + 1, 24, 4, "orange"),), key)
            for left, right, y in ends
        ]

    parts = [part for key, span in spans.items() for part in boxes(key, span)]
    right = max(right for _, right, _ in cells.values())
    return Figure(right + MARGIN, y + line_height / 2 + MARGIN, (*parts, Part(tuple(letters))))


def tape(characters: Sequence[str], is_cut: bool, accepts: bool) -> Figure:
    """Cell n, counted from 1, has the key `t` + n. The verdict after them has the key `end`."""
    side, size = 28, 15
    verdict = "✓ accepted" if accepts else "✗ rejected"
    cells = [(visible(c), f"t{place}") for place, c in enumerate(characters, 1)] or [("ε", "")]
    parts = []
    x, y, right = float(MARGIN), MARGIN + side / 2, 0.0
    for text, key in [*cells, *[("…", "")] * is_cut, (verdict, "end")]:
        width = max(side, text_width(text, size) + (24 if key == "end" else 8))
        if x + width > PAGE:
            x, y = MARGIN, y + side + 6
        centre = Point(x + width / 2, y)
        if key == "end":
            label = Text(centre, text, "green" if accepts else "red", size, is_bold=True)
            parts.append(Part((label,), key))
        elif key:
            cell = Box(centre, width, side, 4, "line", is_filled=False)
            parts.append(Part((cell, Text(centre, text, size=size)), key))
        else:
            parts.append(Part((Text(centre, text, "quiet", size),)))
        x += width + 4
        right = max(right, x)
    return Figure(right + MARGIN, y + side / 2 + MARGIN, tuple(parts))
