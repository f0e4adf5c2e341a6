"""Figures as PNG, painted by matplotlib. Import this only when one is wanted."""

from collections.abc import Sequence
from io import BytesIO
from typing import assert_never

from matplotlib import figure as plots
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.path import Path

from glasscc_widgets.figure import ON_PAPER, TINT, Box, Curve, Figure, Polygon, Shape, Text

POINTS_PER_INCH = 72  # matplotlib measures in points, so let one of our pixels be one point
SHARPNESS = 2
MOST_PIXELS = 40_000_000
LONGEST_SIDE = 60_000


def painted(figures: Sequence[Figure]) -> bytes:
    """The figures, one above another, on white."""
    width, height = max(f.width for f in figures), sum(f.height for f in figures)
    page = plots.Figure((width / POINTS_PER_INCH, height / POINTS_PER_INCH), facecolor="white")
    bottom = height
    for figure in figures:
        bottom -= figure.height
        axes = page.add_axes((0, bottom / height, 1, figure.height / height))
        axes.set(xlim=(0, width), ylim=(figure.height, 0))
        axes.set_axis_off()
        for part in figure.parts:
            for shape in part.shapes:
                _paint(shape, axes)
    scale = min(SHARPNESS, (MOST_PIXELS / width / height) ** 0.5, LONGEST_SIDE / max(width, height))
    file = BytesIO()
    page.savefig(file, format="png", dpi=POINTS_PER_INCH * scale)
    return file.getvalue()


def _paint(shape: Shape, axes: Axes) -> None:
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
            fill = (colour, TINT if is_filled else 0)
            box.set(edgecolor=colour, facecolor=fill, linestyle="--" if is_dashed else "-")
            axes.add_patch(box)
        case Text(at, text, _, size, is_flush_left):
            axes.text(
                at.x,
                shape.baseline,
                text,
                color=colour,
                size=size,
                family="DejaVu Sans Mono",
                horizontalalignment="left" if is_flush_left else "center",
                parse_math=False,
                usetex=False,
            )
        case Curve(points, _, is_dashed):
            path = Path(points, [Path.MOVETO, *[Path.CURVE4] * (len(points) - 1)])
            style = "--" if is_dashed else "-"
            axes.add_patch(patches.PathPatch(path, fill=False, color=colour, linestyle=style))
        case Polygon(corners):
            axes.add_patch(patches.Polygon(corners, facecolor=colour))
        case _:
            assert_never(shape)
