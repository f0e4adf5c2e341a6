"""Plots, drawn by matplotlib, as pictures that follow the theme and can be saved."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import cycle
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from glasscc_widgets.figure import ON_PAPER, Colour
from glasscc_widgets.latex_text import as_prose
from glasscc_widgets.markup import tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.tables import text_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZE = (8.4, 3.3)  # inches
SETTINGS: dict[Any, Any] = {"font.size": 10, "text.parse_math": False, "svg.hashsalt": "glasscc"}


@dataclass(frozen=True)
class Look:
    """Lines differ in more than colour, and one that lies on another leaves it in view."""

    colour: Colour
    marker: str
    size: int
    dashes: str
    in_latex: str


LOOKS = (
    Look("green", "s", 5, ":", "mark=square, dotted"),
    Look("orange", "o", 9, "-", "mark=o, mark size=3.5pt"),
    Look("blue", "x", 5, "--", "mark=x, dashed"),
    Look("purple", "^", 6, "-.", "mark=triangle, dashdotted"),
)


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    xs: Sequence[int]
    lines: dict[str, Sequence[int]]  # each line's name, and its value at each x


def plot_picture(plot: Plot, caption: str = "", notes: Sequence[str] = ()) -> Picture:
    """The plot, whose text twin is the table of its values."""
    rows = [
        [f"{value:,}" for value in row] for row in zip(plot.xs, *plot.lines.values(), strict=True)
    ]
    text = f"{plot.title}\n{text_table([[plot.x_label, *plot.lines], *rows])}"
    exports = {
        ".svg": lambda: file_of(lambda: _drawn(plot, is_titled=True), "svg"),
        ".png": lambda: file_of(lambda: _drawn(plot, is_titled=True), "png", dpi=200),
        ".tex": lambda: _pgfplots(plot).encode(),
    }
    body = embedded(lambda: _drawn(plot, is_titled=False), plot.title)
    return picture(body, text, title=plot.title, caption=caption, notes=notes, exports=exports)


def embedded(draw: Callable[[], Figure], description: str) -> Markup:
    """As in `svg.embedded`: in the theme's colours if trusted, and otherwise an image on white.

    Only the colours of `ON_PAPER` follow the theme, so `draw` should use no others.
    """
    drawn = file_of(draw, "svg", transparent=True).decode()
    # matplotlib's stylesheet has a rule for `*`, which would reach the whole notebook.
    live = re.sub(r"(?s)<style.*?</style>", "", drawn[drawn.index("<svg") :])
    for colour, on_paper in ON_PAPER.items():
        live = live.replace(f": {on_paper}", f": var(--gc-{colour})")
    on_white = drawn.replace("</defs>", '</defs><rect width="100%" height="100%" fill="#fff"/>', 1)
    data = b64encode(on_white.encode()).decode()
    return tag(
        "div",
        tag("div", tag("div", Markup(live), role="img", aria_label=description), hidden=True),
        tag("img", src=f"data:image/svg+xml;base64,{data}", alt=description),
        class_="gc-figure",
    )


def file_of(draw: Callable[[], Figure], format: str, **options: Any) -> bytes:
    from matplotlib import style

    file = BytesIO()
    # No date, and none of the user's own settings: the same plot is the same bytes.
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type")) if format == "svg" else None
    with style.context(["default", SETTINGS]):
        draw().savefig(file, format=format, metadata=metadata, **options)
    return file.getvalue()


def _drawn(plot: Plot, is_titled: bool) -> Figure:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    ink, quiet, rule = ON_PAPER["text"], ON_PAPER["quiet"], ON_PAPER["line"]
    figure = Figure(SIZE, layout="constrained")
    axes = figure.add_subplot()
    for (name, values), look in zip(plot.lines.items(), cycle(LOOKS)):
        axes.plot(
            plot.xs,
            values,
            label=f"{name}: {values[-1]:,}",
            color=ON_PAPER[look.colour],
            linestyle=look.dashes,
            marker=look.marker,
            markersize=look.size,
            markerfacecolor="none",
            markeredgewidth=1.4,
            clip_on=False,
        )
    axes.set_title(plot.title if is_titled else "", color=ink)
    axes.set_xlabel(plot.x_label, color=ink)
    axes.set_ylabel(plot.y_label, color=ink)
    axes.set_ylim(bottom=0)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axis.set_major_formatter("{x:,.0f}")
    axes.tick_params(color=rule, labelcolor=quiet)
    axes.grid(axis="y", color=rule, alpha=0.3, linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(rule)
    last = f"at {plot.x_label} = {plot.xs[-1]:,}"
    legend = figure.legend(
        loc="outside right upper",
        title=last,
        alignment="left",
        frameon=False,
        labelcolor="linecolor",
    )
    legend.get_title().set_color(quiet)
    return figure


def _pgfplots(plot: Plot) -> str:
    """matplotlib's own LaTeX back end needs TeX installed, and its output cannot be edited."""
    lines = [
        r"\documentclass{article}",
        r"\usepackage{amssymb,pgfplots}",
        r"\pgfplotsset{compat=1.16}",
        r"\begin{document}\pagestyle{empty}",
        r"\begin{tikzpicture}",
        rf"\begin{{axis}}[title={{{as_prose(plot.title)}}}, xlabel={{{as_prose(plot.x_label)}}},",
        rf"  ylabel={{{as_prose(plot.y_label)}}}, ymin=0, legend pos=north west,",
        r"  scaled ticks=false, mark options=solid]",
    ]
    for (name, values), look in zip(plot.lines.items(), cycle(LOOKS)):
        points = " ".join(f"({x},{y})" for x, y in zip(plot.xs, values, strict=True))
        lines.append(rf"\addplot[{look.in_latex}] coordinates {{{points}}};")
        lines.append(rf"\addlegendentry{{{as_prose(name)}}}")
    return "\n".join([*lines, r"\end{axis}", r"\end{tikzpicture}", r"\end{document}", ""])
