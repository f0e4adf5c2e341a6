"""One moment of a run, as a figure of its memory."""

from collections.abc import Collection
from dataclasses import replace

from markupsafe import Markup

from glasscc.runtime.moments import Moment
from glasscc_widgets import svg
from glasscc_widgets.figure import Box, Figure, Part, marked
from glasscc_widgets.runtime.memory_figure import Drawn, arrow_part, page_for, record_parts
from glasscc_widgets.runtime.memory_layout import plans
from glasscc_widgets.runtime.memory_rows import changes


def still(moment: Moment, before: Moment | None = None) -> Markup:
    """For the body of a picture or a widget. What has changed since `before` is lit."""
    return svg.embedded(figure_of(moment, before), "The stack, the globals and the heap")


def figure_of(moment: Moment, before: Moment | None = None) -> Figure:
    [plan] = plans([moment])
    page = page_for([plan])
    drawn = [piece for placed in plan.records for piece in record_parts(placed, page)]
    drawn += (arrow_part(arrow, lane, page) for arrow, lane in plan.lanes.items())
    lit = {*moment.lit, *(changes(before, moment) if before else ())}
    parts = (_styled(piece, lit, moment.near) for piece in drawn)
    return Figure(page.width, page.height, (*page.headings, *parts))


def _styled(drawn: Drawn, lit: Collection[str], near: Collection[str]) -> Part:
    if not any(key in lit for key in drawn.keys):
        return marked(drawn.part, "near" if any(key in near for key in drawn.keys) else None)
    # The highlighter's yellow is for white paper, and this figure follows the theme.
    shapes = (
        replace(shape, is_highlighted=False, is_filled=True) if isinstance(shape, Box) else shape
        for shape in marked(drawn.part, "lit").shapes
    )
    return replace(drawn.part, shapes=tuple(shapes))
