"""A profile's two charts: the stack's depth over time, and the instruction mix."""

from __future__ import annotations

from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from glasscc.runtime.profiling import Cost, Profile
from glasscc_widgets.figure import ON_PAPER

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SIZE = (9.4, 2.75)  # inches
OWN, LIBRARY = ON_PAPER["blue"], ON_PAPER["orange"]
INK, QUIET, RULE = ON_PAPER["text"], ON_PAPER["quiet"], ON_PAPER["line"]


def charts(profile: Profile) -> Figure:
    from matplotlib.figure import Figure

    # The places are fixed, since matplotlib would take as long again to work them out.
    figure = Figure(SIZE)
    _depth(figure.add_axes((0.075, 0.17, 0.5, 0.7)), profile)
    _mix(figure.add_axes((0.735, 0.05, 0.255, 0.82)), profile)
    for x, title in ((0.005, "Bytes on the stack"), (0.605, "Instruction mix")):
        figure.text(x, 0.93, title, color=INK, weight="bold")
    if any(cost.library for cost in profile.mix.values()):
        figure.text(0.395, 0.93, "■ your code", color=OWN)
        figure.text(0.5, 0.93, "□ library", color=LIBRARY)
    return figure


def share(count: int, whole: int) -> str:
    """As a percentage that is 0 or 100 only if it is so exactly."""
    rounded = f"{count / whole:.0%}"
    if 0 < count < whole:
        return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded)
    return rounded


def ranked_mix(profile: Profile) -> list[tuple[str, Cost]]:
    used = ((kind, cost) for kind, cost in profile.mix.items() if cost.total)
    return sorted(used, key=lambda each: -each[1].total)


def _depth(axes: Axes, profile: Profile) -> None:
    from matplotlib.ticker import EngFormatter, MaxNLocator

    # Periods that would look alike are drawn as one step.
    looks = groupby(profile.periods, lambda p: (p.depth, p.cost.library > p.cost.own))
    steps = [(*look, sum(period.cost.total for period in alike)) for look, alike in looks]
    edges = [0, *accumulate(length for _, _, length in steps)]
    own = [0 if in_library else depth for depth, in_library, _ in steps]
    library = [depth if in_library else 0 for depth, in_library, _ in steps]
    axes.stairs(own, edges, fill=True, color=OWN, alpha=0.8, linewidth=0)
    if any(library):
        axes.stairs(library, edges, fill=True, color=LIBRARY, alpha=0.25, linewidth=0)
        axes.stairs(library, edges, color=LIBRARY, linewidth=0.8)

    deepest = max(depth for depth, _, _ in steps)
    if deepest:
        axes.axhline(deepest, color=RULE, linewidth=0.8, linestyle=":")
    note = f"at most {deepest:,}" if deepest else "the stack was never used"
    axes.text(0.01 * profile.instructions, deepest, note, color=QUIET, va="bottom")
    axes.set(xlim=(0, profile.instructions), ylim=(0, max(deepest, 4) * 1.12))
    axes.set_xlabel("instructions run", color=QUIET)
    for axis, largest in ((axes.xaxis, profile.instructions), (axes.yaxis, deepest)):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(EngFormatter() if largest >= 80_000 else "{x:,.0f}")
    axes.tick_params(color=RULE, labelcolor=QUIET)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(RULE)


def _mix(axes: Axes, profile: Profile) -> None:
    ranked = ranked_mix(profile)
    longest = ranked[0][1].total
    for row, (kind, cost) in enumerate(ranked):
        if cost.own:
            axes.barh(row, cost.own, 0.66, color=OWN, alpha=0.8)
        if cost.library:
            axes.barh(row, cost.library, 0.66, cost.own, fc=(LIBRARY, 0.25), ec=LIBRARY, lw=0.8)
        axes.text(-0.03 * longest, row, kind, color=INK, ha="right", va="center")
        label = share(cost.total, profile.instructions)
        axes.text(cost.total + 0.03 * longest, row, label, color=QUIET, va="center")
    axes.set(xlim=(0, 1.25 * longest), ylim=(max(len(ranked), 6) - 0.5, -0.5))
    axes.set_axis_off()
