"""The picture `profile`: two charts, and the cost of each line beside the source."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from markupsafe import Markup

from glasscc.machine.program import AssembledProgram
from glasscc.runtime.launch import Rerun
from glasscc.runtime.profiling import Cost, Profile, profile_c, profile_mips
from glasscc.source import Source
from glasscc_widgets import colouring, plots
from glasscc_widgets.figure import shortened
from glasscc_widgets.markup import Content, tag
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture, one_below_another, picture
from glasscc_widgets.runtime.profile_charts import charts, ranked_mix, share
from glasscc_widgets.tables import LEFT, text_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from glasscc.optimize.schedule import Options

MOST_LINES = 200
LONGEST_LINE = 160
LONGEST_BAR = 180  # pixels
FREE = Cost()
NOTHING_RAN = "No instruction ran, so there is nothing to profile."


@dataclass(frozen=True)
class Row:
    label: str  # a line's number, or "" for a row that is no line of the source
    text: str
    html: Markup
    cost: Cost


def of_c(rerun: Rerun, options: "Options | None" = None) -> Picture:
    if rerun.launch is None:
        return aside(f"{NOTHING_RAN} Add a line that makes a call.")
    ends = "entry" if options else "entry and exit"
    rule = f"A function's heading pays for its {ends}, and a line for its library calls."
    profile = profile_c(rerun)
    if options is None:
        return _picture(
            profile,
            colouring.SOURCE[rerun.dialect],
            f"{rule} With `-O1`, the passes are compared too.",
        )
    whole = _picture(profile, colouring.SOURCE[rerun.dialect], rule)
    return _after_passes(rerun, options, whole) if profile.has_finished else whole


def _after_passes(rerun: Rerun, options: "Options", profile: Picture) -> Picture:
    """The comparison goes above the profile of the optimised code, and is what is saved."""
    from glasscc.optimize.schedule import O1
    from glasscc.runtime.pass_counts import count_passes
    from glasscc_widgets.runtime import pass_counts

    counted = count_passes(rerun, options)
    notes = list(pass_counts.notes_on(counted))
    if counted.stopped_at:
        above = aside(notes[0])
        return replace(
            profile, html=one_below_another(above, profile), text=f"{above.text}\n{profile.text}"
        )
    bars = pass_counts.bars_of(counted, "-O1" if options.passes == O1 else "optimised")
    draw = partial(pass_counts.chart, bars)
    above = picture(
        plots.embedded(draw, pass_counts.TITLE),
        pass_counts.text_of(bars),
        title="What each pass saved",
        caption="The same run at each stage, with the library. An outline is what a pass saved.",
        notes=notes,
        exports=_exports(draw),
    )
    return replace(
        above, html=one_below_another(above, profile), text=f"{above.text}\n\n{profile.text}"
    )


def _exports(draw: "Callable[[], Figure]") -> dict[str, Callable[[], bytes]]:
    return {
        ".svg": lambda: plots.file_of(draw, "svg"),
        ".png": lambda: plots.file_of(draw, "png", dpi=200),
    }


def of_mips(program: AssembledProgram, stdin: str, limit: int | None) -> Picture:
    rule = "A pseudo-instruction or a macro counts as the real instructions that it became."
    return _picture(profile_mips(program, stdin, limit), colouring.MIPS, rule)


def _picture(profile: Profile, language: re.Pattern[str], rule: str) -> Picture:
    if not profile.instructions:
        return aside(NOTHING_RAN)
    rows, draw = list(_rows(profile, language)), partial(charts, profile)
    whole = sum(profile.lines.values(), FREE)
    summary = f"{whole.total:,} {'instruction' if whole.total == 1 else 'instructions'} ran"
    summary += f", {whole.library:,} of them in the library." if whole.library else "."
    drawn = plots.embedded(draw, "Stack depth over time, and the instruction mix")
    return picture(
        [drawn, _table(rows, whole)],
        f"{summary}\n{_text(profile, rows, whole)}",
        title="Profile",
        caption=f"{summary} {rule}",
        notes=list(_notes(profile)),
        styles=["profile.css"],
        exports=_exports(draw),
    )


def _rows(profile: Profile, language: re.Pattern[str]) -> Iterator[Row]:
    """Their costs add up to the whole, however many lines are left out."""
    costs = {place: cost for place, cost in profile.lines.items() if place}
    ranked = sorted(costs, key=lambda place: -costs[place].total)
    shown: dict[Source, list[int]] = {profile.source: []}
    for source, line in ranked[:MOST_LINES]:
        shown.setdefault(source, []).append(line)
    for source, lines in shown.items():
        if source is not profile.source:
            yield _remark(f"from {source.name}")
        elif _is_shown_whole(profile):
            last = source.line_of(len(source.text.rstrip()))
            lines = list(
                range(source.line_of(len(source.text) - len(source.text.lstrip())), last + 1)
            )
        coloured = colouring.coloured(source.text, language)
        for line in sorted(lines):
            text, html = source.line_text(line).expandtabs(4), coloured[line - source.first_line]
            if len(text) > LONGEST_LINE:
                text = shortened(text, LONGEST_LINE)
                [html] = colouring.coloured(text, language)
            yield Row(str(line), text, tag("code", html), costs.get((source, line), FREE))
    if rest := ranked[MOST_LINES:]:
        yield _remark(f"{len(rest):,} cheaper lines", sum(map(costs.__getitem__, rest), FREE))
    if None in profile.lines:
        yield _remark("starting and ending the run", profile.lines[None])


def _remark(text: str, cost: Cost = FREE) -> Row:
    return Row("", text, tag("i", text), cost)


def _is_shown_whole(profile: Profile) -> bool:
    return max(len(profile.source.line_starts), len(profile.lines)) <= MOST_LINES


def _headings(whole: Cost) -> list[str]:
    return ["instructions", "share", *["in the library"] * bool(whole.library)]


def _figures(cost: Cost, whole: Cost) -> list[str]:
    if not cost.total:
        return [""] * len(_headings(whole))
    library = [f"{cost.library:,}" if cost.library else ""] * bool(whole.library)
    return [f"{cost.total:,}", share(cost.total, whole.total), *library]


def _table(rows: Sequence[Row], whole: Cost) -> Markup:
    scale = LONGEST_BAR / max(row.cost.total for row in rows)

    def bar(count: int, kind: str) -> Content:
        width = f"width:{max(1, count * scale):.1f}px"
        return tag("span", class_=f"gc-cost-{kind}", style=width) if count else None

    def written(row: Row) -> Markup:
        bars = bar(row.cost.own, "own"), bar(row.cost.library, "library")
        return _table_row("td", [row.label, row.html, *_figures(row.cost, whole), bars])

    headings = ["", "Cost of each line", *_headings(whole), ""]
    head = tag("thead", _table_row("th", headings))
    table = tag("table", head, tag("tbody", map(written, rows)))
    return tag("div", table, class_="gc-scroll gc-costs", tabindex=0)


def _table_row(kind: str, cells: Sequence[Content]) -> Markup:
    """The source is set flush left even in an untrusted notebook, which drops stylesheets."""
    label, source, *rest = cells
    return tag("tr", tag(kind, label), tag(kind, source, style=LEFT), (tag(kind, c) for c in rest))


def _text(profile: Profile, rows: Sequence[Row], whole: Cost) -> str:
    deepest = max(period.depth for period in profile.periods)
    mix = [[kind, *_figures(cost, whole)] for kind, cost in ranked_mix(profile)]
    lines = [[row.label, *_figures(row.cost, whole), row.text] for row in rows]
    return "\n\n".join(
        [
            f"The stack held at most {deepest:,} bytes.",
            text_table([["kind", *_headings(whole)], *mix]),
            text_table([["line", *_headings(whole), ""], *lines]),
        ]
    )


def _notes(profile: Profile) -> Iterator[str]:
    if not profile.has_finished:
        yield "The run was stopped, and these are the counts up to then."
    if profile.has_left_stack:
        yield "While `$sp` was above its first value or outside the stack, the depth counts as 0."
    if (length := profile.periods[0].cost.total) > 1:
        yield f"Each step of the stack's chart is the deepest moment in {length:,} instructions."
    if not _is_shown_whole(profile):
        yield f"A long program shows only lines that ran: the {MOST_LINES} costliest, at most."
