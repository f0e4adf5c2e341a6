"""A data-flow analysis: the flow graph with its sets beside it or, if that is too big, a table."""

from collections.abc import Iterator, Sequence

from glasscc import limits
from glasscc.optimize.chart import Chart, Node
from glasscc.optimize.study import Study, written
from glasscc.tracing import TooLong
from glasscc_widgets import exports
from glasscc_widgets.figure import MARGIN, Colour, Curve, Figure, Part, Point, Text, text_width
from glasscc_widgets.optimiser import analysis_steps
from glasscc_widgets.optimiser.analysis_steps import EQUATIONS, Replay, effect_names, shown
from glasscc_widgets.optimiser.flow_column import LINE, PADDING, Column, code_lines
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Passage, Piece, Scene
from glasscc_widgets.tables import columns, html_table, text_table

MOST_NODES, MOST_LINES = 60, 8  # in the graph, and for one set beside it
WIDTH = 122  # characters, across the whole figure
LABEL = 40  # pixels, for the word before a set


def analysis_picture(study: Study, at: int | None = None) -> Picture:
    if len(study.nodes) > MOST_NODES:
        return _table(study, f"it has {len(study.nodes):,} nodes, and {MOST_NODES} are drawn")
    try:
        return play(_scene(study), at)
    except TooLong:
        return _table(study, f"it takes more than {analysis_steps.MOST_STEPS} steps")
    except TooBig:
        return _table(study, "its sets are too large to draw")


def heading(title: str, chart: Chart) -> str:
    return title if chart.is_fragment else f"{title} in {chart.function.name}"


def _title(study: Study) -> str:
    title = analysis_steps.TITLES.get(study.name, study.name[:1].upper() + study.name[1:])
    return heading(title, study.chart)


def _scene(study: Study) -> Scene:
    replay = Replay(study)
    rows = [_row(study, node) for node in study.chart.nodes]
    return Scene(
        _title(study),
        [[Panel("", Passage(Piece("", EQUATIONS)))], [Panel("", _figure(study, replay))]],
        replay.steps,
        text=f"{_title(study)}\n{text_table([_headings(study), *rows])}",
        caption=f"{study.analysis.direction.capitalize()}, by {study.chart.by}. "
        "IN holds just before a node, and OUT just after it.",
        notes=list(_notes(study)),
    )


def _notes(study: Study) -> Iterator[str]:
    if study.name == "constants":
        yield "A variable that is not listed is UNDEF: it has no value yet. NAC is not a constant."
    if any("(" in fact for facts in study.gen.values() for fact in facts) and study.definitions:
        yield "`d1(x)` would mean that d1 may define `x`, by a call or through a pointer."
    if study.name == "liveness" and study.chart.is_fragment and not study.chart.function.live_out:
        yield "Nothing is live at EXIT. `--live-out a,b` says what is wanted afterwards."
    if None in study.IN.values():
        yield "⊤ marks a node that no fact reaches from the boundary."


def _code(study: Study, node: Node) -> list[str]:
    """Each definition has its name beside it, unless the student has labelled it so."""
    lines = code_lines(node, is_numbered=study.chart.by == "block")
    names = {s.number: d for d, s in study.definitions.items() if d != s.number}
    if not names:
        return lines
    width = max(map(len, names.values())) + 2
    plain = code_lines(node, is_numbered=False)
    tags = (f"{names[s.number]}:" if s.number in names else "" for s in node.statements)
    return [
        line.removesuffix(text) + tag.ljust(width) + text
        for line, text, tag in zip(lines, plain, tags, strict=True)
    ]


def _figure(study: Study, replay: Replay) -> Figure:
    chart = study.chart
    code = {node: _code(study, node) for node in chart.nodes}
    effects = {
        (name, node): written(sets[node.name])
        for name, sets in zip(effect_names(study), (study.gen, study.kill), strict=False)
        for node in chart.nodes
    }
    spare = (
        WIDTH - 22 - max((columns(line) for lines in code.values() for line in lines), default=0)
    )
    longest = max(columns(text) for texts in replay.history.values() for text in texts)
    effect_width = max(map(columns, effects.values()), default=0)
    effect_width = min(effect_width, max(spare // 2 - 4, spare - longest))

    def tall(side: str, node: Node) -> int:
        return max(len(_wrapped(text, spare - effect_width)) for text in replay.history[side, node])

    beside = {place: _wrapped(text, effect_width) for place, text in effects.items()}
    room = {
        node: max(
            tall("IN", node) + tall("OUT", node),
            sum(len(beside[name, node]) for name in effect_names(study)),
        )
        for node in chart.nodes
    }
    column = Column(chart, code, room)
    effects_x = column.right + 16
    sets_x = effects_x + (LABEL + text_width("m" * effect_width) + 24 if effects else 0)
    right = sets_x + LABEL + text_width("m" * min(longest, spare - effect_width)) + 4
    parts = list(column.parts())
    for node in chart.all[1:]:
        y = column.tops[node.number] - column.gap / 2
        ends = (Point(effects_x, y),) * 2 + (Point(right, y),) * 2
        parts.append(Part((Curve(ends, "line", thickness=0.4),)))
    for node in chart.nodes:
        count = sum(len(beside[name, node]) for name in effect_names(study))
        y = (column.tops[node.number] + column.bottoms[node.number] - count * LINE) / 2
        hues: tuple[Colour, ...] = ("green", "red")
        for name, hue in zip(effect_names(study), hues, strict=False):
            parts.append(_lines([name], effects_x, y, colour=hue))
            parts.append(_lines(beside[name, node], effects_x + LABEL, y, f"{name} {node.number}"))
            y += LINE * len(beside[name, node])
    for place, texts in replay.history.items():
        side, node = place
        y = column.tops[node.number] + PADDING
        if side == "OUT":
            y = column.bottoms[node.number] - PADDING - LINE * tall(side, node)
        parts.append(_lines([side], sets_x, y, colour="purple"))
        for version, text in enumerate(texts):
            lines = _wrapped(text, spare - effect_width)
            parts += [_lines(lines, sets_x + LABEL, y, replay.key(place, version))] * bool(text)
    return Figure(right + MARGIN, column.height, tuple(parts))


def _lines(
    lines: Sequence[str], x: float, top: float, key: str = "", colour: Colour = "text"
) -> Part:
    texts = (
        Text(Point(x, top + LINE * (i + 0.5)), line, colour, is_flush_left=True)
        for i, line in enumerate(lines)
    )
    return Part(tuple(texts), key)


def _wrapped(text: str, width: int) -> list[str]:
    """Broken between facts, never inside one."""
    lines: list[str] = []
    for fact in text.replace(", ", ",\n").split("\n"):
        if lines and columns(lines[-1]) + 1 + columns(fact) <= width:
            lines[-1] += f" {fact}"
        else:
            lines.append(f" {fact}" if lines else fact)
    if len(lines) > MOST_LINES or max(map(columns, lines)) > width + 1:
        raise TooBig
    return lines


def _headings(study: Study) -> list[str]:
    return [study.chart.by, "code", "next", *effect_names(study), "IN", "OUT"]


def _row(study: Study, node: Node) -> list[str]:
    first, last = node.statements[0], node.statements[-1]
    span = first.number if first is last else f"{first.number}–{last.number}"
    ends = (study.solution.at_start.get(node), study.solution.at_end.get(node))
    return [
        node.name,
        span if study.chart.by == "block" else first.text,
        ", ".join(study.chart.names(node.successors)),
        *map(written, study.effects(node) if study.effects else ()),
        *(shown(study, study.plain(value)) for value in ends),
    ]


def _table(study: Study, reason: str) -> Picture:
    nodes, headings = study.chart.nodes, _headings(study)
    names = {statement.number: name for name, statement in study.definitions.items()}

    def row(node: Node) -> list[str]:
        name, code, *rest = _row(study, node)
        defined = [f"{names[s.number]}: {s.text}" for s in node.statements if s.number in names]
        return [name, "; ".join(defined) if defined else code, *rest]

    # Sets grow with the function, so make no more rows than could fit, as HTML and as text.
    made, room = [], limits.PICTURE_SIZE // 2
    for cells in map(row, nodes):
        made.append(cells)
        if (room := room - sum(map(len, cells))) < 0:
            break

    def draw(count: int) -> Picture:
        rows = made[:count]
        notes = [f"This is the fixed point, as a table: {reason}."]
        return picture(
            html_table(headings, rows),
            f"{_title(study)}\n{text_table([headings, *rows])}",
            title=_title(study),
            notes=[*notes, *cut_short(count, len(nodes), "nodes")],
            exports=exports.of_table(headings, rows),
        )

    return fitted(draw, len(made))
