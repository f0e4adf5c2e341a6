"""A drawing as plain geometry, in pixels from the top left. Layouts make one; formats read it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from glasscc.source import Span
from glasscc_widgets.tables import columns

# On a page each is the stylesheet's variable of that name, which follows the theme.
Colour = Literal["text", "quiet", "line", "blue", "green", "purple", "orange", "red"]
ON_PAPER: dict[Colour, str] = {
    "text": "#212121",
    "quiet": "#666666",
    "line": "#949494",
    "blue": "#1e5bb8",
    "green": "#0e763f",
    "purple": "#7c3fb7",
    "orange": "#ad5600",
    "red": "#b52f37",
}
TINT = 0.1  # how much of its outline's colour fills a box
HIGHLIGHTER = "#ffe49e"

# A step's subject is lit: heavy, on yellow. What it was worked out from is near: dashed, in blue.
Mark = Literal["lit", "near"]

# All text is in a fixed-width font, so we know its size without asking a browser.
TEXT_SIZE, DETAIL_SIZE = 13, 11
CHARACTER_WIDTH = 0.61
LINE_HEIGHT = 1.25
MARGIN = 6


class Point(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True)
class Box:
    centre: Point
    width: float
    height: float
    radius: float
    colour: Colour
    is_filled: bool = True
    is_dashed: bool = False
    thickness: float = 1
    is_highlighted: bool = False


@dataclass(frozen=True)
class Text:
    """One line, placed by its middle or, if `is_flush_left`, by the middle of its left edge."""

    at: Point
    text: str
    colour: Colour = "text"
    size: int = TEXT_SIZE
    is_flush_left: bool = False
    is_bold: bool = False

    @property
    def baseline(self) -> float:
        return self.at.y + 0.35 * self.size


@dataclass(frozen=True)
class Curve:
    """Cubic Bézier segments: a start, then two control points and an end for each."""

    points: tuple[Point, ...]
    colour: Colour = "line"
    is_dashed: bool = False
    thickness: float = 1.2


@dataclass(frozen=True)
class Polygon:
    corners: tuple[Point, ...]
    colour: Colour = "line"


Shape = Box | Text | Curve | Polygon


@dataclass(frozen=True)
class Part:
    """The shapes of one node or edge, with the key by which a script can light or hide it."""

    shapes: tuple[Shape, ...]
    key: str = ""
    tooltip: str = ""


@dataclass(frozen=True)
class Figure:
    width: float
    height: float
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Card:
    """How a node of a tree or a graph looks. Several lines of `text` are set flush left."""

    text: str
    detail: str = ""  # a quiet line beneath, such as a type
    colour: Colour = "text"
    outline: Literal["box", "pill", "dashed", "circle", "double circle", "none"] = "box"
    tooltip: str = ""

    @property
    def size(self) -> tuple[float, float]:
        lines = self._lines()
        width = max(text_width(text, size) for text, size, _ in lines)
        height = sum(size * LINE_HEIGHT for _, size, _ in lines)
        if self.outline in ("circle", "double circle"):
            return max(width + 18, 36), max(height + 18, 36)
        if self.outline == "none":
            return width + 2, height + 4
        return max(width + (18 if self.outline == "pill" else 14), 26), height + 8

    def drawn_at(self, centre: Point, key: str = "") -> Part:
        return Part((*self._outline(centre), *self._texts(centre)), key, self.tooltip)

    def _lines(self) -> Sequence[tuple[str, int, Colour]]:
        lines = [(line, TEXT_SIZE, self.colour) for line in self.text.split("\n")]
        return [*lines, (self.detail, DETAIL_SIZE, "quiet")] if self.detail else lines

    def _outline(self, centre: Point) -> Iterator[Box]:
        width, height = self.size
        if self.outline == "dashed":
            yield Box(centre, width, height, 4, self.colour, is_filled=False, is_dashed=True)
        elif self.outline != "none":
            radius = {"box": 4, "pill": 12}.get(self.outline, min(width, height) / 2)
            yield Box(centre, width, height, radius, self.colour)
            if self.outline == "double circle":
                yield Box(centre, width - 7, height - 7, radius - 3.5, self.colour, is_filled=False)

    def _texts(self, centre: Point) -> Iterator[Text]:
        lines = self._lines()
        is_block = "\n" in self.text
        x = centre.x - is_block * max(text_width(text, size) for text, size, _ in lines) / 2
        top = centre.y - sum(size * LINE_HEIGHT for _, size, _ in lines) / 2
        for text, size, colour in lines:
            yield Text(Point(x, top + size * LINE_HEIGHT / 2), text, colour, size, is_block)
            top += size * LINE_HEIGHT


def marked(part: Part, mark: Mark | None) -> Part:
    """The part as it looks on paper when marked. On a page, player.css does the same."""
    if mark is None:
        return part
    is_lit = mark == "lit"
    hue: Colour = "orange" if is_lit else "blue"
    outline = next((shape for shape in part.shapes if isinstance(shape, Box)), None)

    def restyled(shape: Shape) -> Shape:
        match shape:
            case Box() if shape is not outline:
                return shape
            case Box() if is_lit:
                return replace(
                    shape, colour=hue, thickness=2.6, is_dashed=False, is_highlighted=True
                )
            case Box():
                return replace(shape, colour=hue, thickness=2, is_dashed=True)
            case Curve():
                return replace(
                    shape, colour=hue, thickness=3 if is_lit else 2, is_dashed=not is_lit
                )
            case Text() if outline:
                return replace(shape, colour="text", is_bold=True) if is_lit else shape
            case Text():
                return replace(shape, colour=hue, is_bold=is_lit)
            case Polygon():
                return replace(shape, colour=hue)

    return replace(part, shapes=tuple(map(restyled, part.shapes)))


def text_width(text: str, size: int = TEXT_SIZE) -> float:
    return columns(text) * size * CHARACTER_WIDTH


def excerpt(span: Span) -> str:
    """Where a node came from, for its tooltip."""
    start = span.source.text[span.start : min(span.end, span.start + 200)]
    return f"line {span.line}: {shortened(' '.join(start.split()), 60)}"


def shortened(text: str, longest: int = 32) -> str:
    """On one line, and cut to a length that suits a node."""
    line = text[: longest + 1].replace("\n", " ").replace("\t", " ")
    return line if len(line) <= longest else line[: longest - 1] + "…"
