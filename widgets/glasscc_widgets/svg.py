"""Figures as SVG: in a page, where colours follow the theme, or on white paper of their own."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import assert_never

from markupsafe import Markup

from glasscc_widgets.figure import (
    ON_PAPER,
    TINT,
    Box,
    Colour,
    Curve,
    Figure,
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


def embedded(figure: Figure, description: str) -> Markup:
    """The figure, for the body of a picture.

    An untrusted notebook loses <svg> and <style>, so there the <img> shows. Elsewhere the
    stylesheet swaps the two.
    """
    scale = f"min-width:{figure.width * SMALLEST_SCALE:.0f}px"
    live = _svg(figure, _parts(figure, THEMED), role="img", aria_label=description, style=scale)
    data = b64encode(standalone([figure])).decode()
    still = tag("img", src=f"data:image/svg+xml;base64,{data}", alt=description, style=scale)
    return tag(
        "div",
        tag("div", live, hidden=True),
        still,
        class_="gc-figure",
        style="overflow:auto",
        tabindex=0,
    )


def standalone(figures: Sequence[Figure]) -> bytes:
    """An SVG file of the figures, one above another, that needs no stylesheet."""
    page = Figure(max(f.width for f in figures), sum(f.height for f in figures), ())
    content = [tag("rect", width="100%", height="100%", fill="#fff")]
    top = 0.0
    for figure in figures:
        content.append(tag("g", _parts(figure, ON_PAPER), transform=f"translate(0 {top:.1f})"))
        top += figure.height
    file = _svg(page, content, xmlns="http://www.w3.org/2000/svg")
    return NOT_IN_XML.sub("\ufffd", str(file)).encode()


def exports(figures: Sequence[Figure]) -> dict[str, Callable[[], bytes]]:
    """The files that a picture made of these figures can be saved as."""

    def png() -> bytes:
        from glasscc_widgets.png import painted

        return painted(figures)

    return {".svg": lambda: standalone(figures), ".png": png}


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


def _parts(figure: Figure, palette: Mapping[Colour, str]) -> Iterator[Markup]:
    for part in figure.parts:
        shapes = (_shape(shape, palette[shape.colour]) for shape in part.shapes)
        tooltip = tag("title", part.tooltip) if part.tooltip else None
        yield tag("g", tooltip, shapes, data_key=part.key or None)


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
                fill=is_filled and paint,
                fill_opacity=is_filled and TINT,
            )
        case Text(at, text, _, size, is_flush_left):
            return tag(
                "text",
                text.replace(" ", "\N{NO-BREAK SPACE}"),  # SVG would close up a run of spaces
                x=at.x,
                y=shape.baseline,
                fill=paint,
                font_size=size,
                text_anchor=is_flush_left and "start",
            )
        case Curve(points, _, is_dashed):
            path = f"M{_listed(points[:1])}C{_listed(points[1:])}"
            dashes = is_dashed and "4 3"
            return tag("path", d=path, stroke=paint, stroke_width=1.2, stroke_dasharray=dashes)
        case Polygon(corners):
            return tag("polygon", points=_listed(corners), fill=paint)
        case _:
            assert_never(shape)


def _listed(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
