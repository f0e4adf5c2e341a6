"""The part of `profile` that compares a run at -O0, after each pass, and at -O1."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from glasscc.runtime.pass_counts import UNOPTIMISED, PassCounts
from glasscc_widgets.figure import ON_PAPER, Colour
from glasscc_widgets.runtime.profile_charts import INK, QUIET, SIZE, share
from glasscc_widgets.tables import text_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "MIPS instructions run, after each pass"
ROW, HEADING = 0.25, 0.45  # inches


@dataclass(frozen=True)
class Bar:
    label: str
    instructions: int
    change: int | None = None  # since the bar above; None for the first and the last

    @property
    def signed_change(self) -> str:
        if not self.change:
            return "" if self.change is None else "0"
        return f"{self.change:+,}".replace("-", "−")


def bars_of(counted: PassCounts, last: str) -> list[Bar]:
    bars = [Bar(UNOPTIMISED, counted.counts[0].instructions)]
    for before, count in pairwise(counted.counts):
        names = count.passes
        label = ", ".join(names) if len(names) <= 2 else f"{len(names)} passes, to {names[-1]}"
        bars.append(Bar(label, count.instructions, count.instructions - before.instructions))
    return [*bars, Bar(last, bars[-1].instructions)]


def text_of(bars: list[Bar]) -> str:
    whole = bars[0].instructions
    rows = [
        [bar.label, f"{bar.instructions:,}", bar.signed_change, share(bar.instructions, whole)]
        for bar in bars
    ]
    return f"{TITLE}\n{text_table([['', 'instructions', 'change', 'of -O0'], *rows])}"


def notes_on(counted: PassCounts) -> Iterator[str]:
    if stage := counted.stopped_at:
        when = "at -O0" if stage == UNOPTIMISED else f"at the stage `{stage}`"
        why = f"takes more than {counted.limit:,} instructions" if counted.limit else "faults"
        yield f"The passes are not compared, since {when} the run {why}."
    if any(len(count.passes) > 1 for count in counted.counts):
        yield "To save time on a long run or a large program, some passes are counted together."
    if counted.idle:
        yield f"Found nothing to change: {', '.join(f'`{name}`' for name in counted.idle)}."


def chart(bars: list[Bar]) -> Figure:
    """A bar's outlined end is what its pass saved, and a solid red end is what it cost."""
    from matplotlib.figure import Figure

    height, longest = HEADING + ROW * (len(bars) + 0.5), max(bar.instructions for bar in bars)
    figure = Figure((SIZE[0], height))
    figure.text(0.005, 1 - 0.29 / height, TITLE, color=INK, weight="bold")
    axes = figure.add_axes((0.22, 0.5 * ROW / height, 0.52, ROW * len(bars) / height))

    def write(x: float, row: float, text: str, colour: str, weight: str = "normal") -> None:
        axes.text(x * longest, row, text, color=colour, weight=weight, ha="right", va="center")

    for x, heading in ((1.18, "instructions"), (1.36, "change"), (1.49, "of -O0")):
        write(x, -1.3, heading, QUIET)
    for row, bar in enumerate(bars):
        change, is_end = bar.change or 0, bar.change is None
        shared = bar.instructions - max(change, 0)
        colour: Colour = "green" if change < 0 else "red" if change else "quiet"
        axes.barh(row, shared, 0.7, color=ON_PAPER["blue"], alpha=0.9 if is_end else 0.5, lw=0)
        if change:
            fill = ON_PAPER[colour], 0.15 if change < 0 else 0.9
            axes.barh(row, abs(change), 0.7, shared, fc=fill, ec=ON_PAPER[colour], lw=0.8)
        weight = "bold" if is_end else "normal"
        write(-0.02, row, bar.label, INK, weight)
        write(1.18, row, f"{bar.instructions:,}", INK, weight)
        write(1.36, row, bar.signed_change, ON_PAPER[colour])
        write(1.49, row, share(bar.instructions, bars[0].instructions), INK, weight)
    axes.set(xlim=(0, 1.005 * longest), ylim=(len(bars) - 0.5, -0.5))
    axes.set_axis_off()
    return figure
