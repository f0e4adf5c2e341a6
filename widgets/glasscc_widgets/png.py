"""Figures as PNG, painted by matplotlib. Import this only when one is wanted."""

from collections.abc import Sequence
from io import BytesIO
from typing import assert_never

from matplotlib import figure as plots
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager, get_font
from matplotlib.path import Path

from glasscc_widgets.figure import (
    HIGHLIGHTER,
    ON_PAPER,
    TINT,
    Box,
    Curve,
    Figure,
    Polygon,
    Shape,
    Text,
)

POINTS_PER_INCH = 72  # matplotlib measures in points, so let one of our pixels be one point
OWN_FONTS = ("DejaVu Sans Mono", "DejaVu Sans")  # these come with matplotlib
SHARPNESS = 2
MOST_PIXELS = 40_000_000
LONGEST_SIDE = 60_000


def painted(figure: Figure) -> bytes:
    """The figure on white. Raises ValueError if no font here has one of its characters."""
    width, height = figure.width, figure.height
    shapes = [shape for part in figure.parts for shape in part.shapes]
    fonts = _fonts_for("".join(shape.text for shape in shapes if isinstance(shape, Text)))
    page = plots.Figure((width / POINTS_PER_INCH, height / POINTS_PER_INCH), facecolor="white")
    axes = page.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for shape in shapes:
        _paint(shape, axes, fonts)
    scale = min(SHARPNESS, (MOST_PIXELS / width / height) ** 0.5, LONGEST_SIDE / max(width, height))
    file = BytesIO()
    page.savefig(file, format="png", dpi=POINTS_PER_INCH * scale)
    return file.getvalue()


def _fonts_for(text: str) -> list[str]:
    """Our own font, and as many of this machine's as it takes to spell `text`."""
    installed = {
        font.name: font.fname
        for font in fontManager.ttflist
        # "Last Resort" has a glyph for everything: the box.
        if (font.style, font.weight) == ("normal", 400) and "Last Resort" not in font.name
    }
    missing, fonts = set(_printable(text)), []
    for name in [*OWN_FONTS, *sorted(installed)]:
        if not missing:
            break
        glyphs = get_font(installed[name]).get_charmap()
        if found := {character for character in missing if ord(character) in glyphs}:
            missing -= found
            fonts.append(name)
    if missing:
        raise ValueError(
            f"no font on this machine has `{min(missing)}`, so a PNG would show an empty box: "
            "save the picture as .svg"
        )
    return fonts


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def _paint(shape: Shape, axes: Axes, fonts: Sequence[str]) -> None:
    colour = ON_PAPER[shape.colour]
    match shape:
        case Box(centre, width, height, radius, _, is_filled, is_dashed):
            corner = (centre.x - width / 2, centre.y - height / 2)
            rounding = f"round,pad=0,rounding_size={radius}"
            box = (
                patches.Circle(centre, radius)
                if width == height == 2 * radius
                else patches.FancyBboxPatch(corner, width, height, boxstyle=rounding)
            )
            fill = HIGHLIGHTER if shape.is_highlighted else (colour, TINT if is_filled else 0)
            box.set(edgecolor=colour, facecolor=fill, linestyle="--" if is_dashed else "-")
            box.set_linewidth(shape.thickness)
            axes.add_patch(box)
        case Text(at, text, _, size, is_flush_left):
            axes.text(
                at.x,
                shape.baseline,
                _printable(text),
                color=colour,
                size=size,
                family=fonts,
                weight="bold" if shape.is_bold else "normal",
                horizontalalignment="left" if is_flush_left else "center",
                parse_math=False,
                usetex=False,
            )
        case Curve(points, _, is_dashed, thickness):
            path = Path(points, [Path.MOVETO, *[Path.CURVE4] * (len(points) - 1)])
            style = "--" if is_dashed else "-"
            axes.add_patch(
                patches.PathPatch(path, fill=False, color=colour, ls=style, lw=thickness)
            )
        case Polygon(corners):
            axes.add_patch(patches.Polygon(corners, facecolor=colour))
        case _:
            assert_never(shape)
