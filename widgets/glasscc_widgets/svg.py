"""Figures as SVG: in a page, where colours follow the theme, or on white paper of their own."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from typing import assert_never

from markupsafe import Markup

from glasscc_widgets.figure import (
    HIGHLIGHTER,
    ON_PAPER,
    TINT,
    Box,
    Colour,
    Curve,
    Figure,
    Part,
    Point,
    Polygon,
    Shape,
    Text,
)
from glasscc_widgets.markup import Content, tag

FONTS = "Menlo, Consolas, 'DejaVu Sans Mono', monospace"
THEMED: dict[Colour, str] = {colour: f"var(--gc-{colour})" for colour in ON_PAPER}
SMALLEST_SCALE = 0.75  # a wide figure shrinks this far to fit its cell, and then scrolls
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


Attributes = Mapping[str, str | float | bool | None]


def embedded(
    figure: Figure,
    description: str,
    on_paper: Figure | None = None,
    attributes: Callable[[str], Attributes] = lambda key: {"data_key": key or None},
) -> Markup:
    """The figure, for the body of a picture.

    An untrusted notebook loses <svg> and <style>, so there the <img> shows. Elsewhere the
    stylesheet swaps the two. A player gives the <img> one frame, `on_paper`, and gives each part
    of the <svg> the `attributes` for its key.
    """
    scale = f"min-width:{figure.width * SMALLEST_SCALE:.0f}px"
    parts = (_part(part, THEMED, attributes(part.key)) for part in figure.parts)
    live = _svg(figure, parts, role="img", aria_label=description, style=scale)
    data = b64encode(standalone(on_paper or figure)).decode()
    still = tag("img", src=f"data:image/svg+xml;base64,{data}", alt=description, style=scale)
    return tag(
        "div",
        tag("div", live, hidden=True),
        still,
        class_="gc-figure",
        style="overflow:auto",
        tabindex=0,
    )


def standalone(figure: Figure) -> bytes:
    """An SVG file that needs no stylesheet."""
    paper = tag("rect", width="100%", height="100%", fill="#fff")
    parts = (_part(part, ON_PAPER, {}) for part in figure.parts)
    file = _svg(figure, [paper, parts], xmlns="http://www.w3.org/2000/svg")
    return NOT_IN_XML.sub("\ufffd", str(file)).encode()


def _svg(figure: Figure, content: Content, **attributes: str) -> Markup:
    width, height = round(figure.width), round(figure.height)
    return tag(
        "svg",
        content,
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family=FONTS,
        text_anchor="middle",
        fill="none",
        **attributes,
    )


def _part(part: Part, palette: Mapping[Colour, str], attributes: Attributes) -> Markup:
    shapes = (_shape(shape, palette[shape.colour]) for shape in part.shapes)
    tooltip = tag("title", part.tooltip) if part.tooltip else None
    return tag("g", tooltip, shapes, **attributes)


def _shape(shape: Shape, paint: str) -> Markup:
    match shape:
        case Box(centre, width, height, radius, _, is_filled, is_dashed):
            return tag(
                "rect",
                x=centre.x - width / 2,
                y=centre.y - height / 2,
                width=width,
                height=height,
                rx=radius,
                stroke=paint,
                stroke_dasharray=is_dashed and "3 3",
                stroke_width=shape.thickness != 1 and shape.thickness,
                fill=HIGHLIGHTER if shape.is_highlighted else is_filled and paint,
                fill_opacity=is_filled and not shape.is_highlighted and TINT,
            )
        case Text(at, text, _, size, is_flush_left):
            return tag(
                "text",
                text.replace(" ", "\N{NO-BREAK SPACE}"),  # SVG would close up a run of spaces
                x=at.x,
                y=shape.baseline,
                fill=paint,
                font_size=size,
                font_weight=shape.is_bold and "bold",
                text_anchor=is_flush_left and "start",
            )
        case Curve(points, _, is_dashed, thickness):
            path = f"M{_listed(points[:1])}C{_listed(points[1:])}"
            dashes = is_dashed and "4 3"
            return tag(
                "path", d=path, stroke=paint, stroke_width=thickness, stroke_dasharray=dashes
            )
        case Polygon(corners):
            return tag("polygon", points=_listed(corners), fill=paint)
        case _:
            assert_never(shape)


def _listed(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
