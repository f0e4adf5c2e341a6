"""The player for one graph's colouring or, if the graph is too big to read, a table."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from glasscc.backends.colouring import Graph, colour
from glasscc_widgets import exports
from glasscc_widgets.figure import Box, Figure, Mark, Part
from glasscc_widgets.optimiser.colouring_diagram import Diagram, Drawn
from glasscc_widgets.optimiser.colouring_story import (
    SPILLED,
    Moment,
    Story,
    crossing_in,
    number,
    outcome,
)
from glasscc_widgets.optimiser.live_ranges import Line, Ranges
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Scene, Step
from glasscc_widgets.tables import html_table, text_table

MOST_NODES, MOST_NEIGHBOURS = 28, 12  # on the ring; in a row of the table
HEADINGS = ("node", "register", "spill cost", "degree", "interferes with")


@dataclass(frozen=True)
class Exhibit:
    title: str
    graph: Graph
    registers: Sequence[str]
    notes: Sequence[str] = ()
    # If the graph was made from code:
    clobbered: Sequence[str] = ()  # the registers that a call may change
    lines: Sequence[Line] = ()
    building: Sequence[Moment] = ()

    @property
    def variables(self) -> list[str]:
        return [node for node in self.graph.neighbours if node not in self.registers]

    @property
    def drawn_nodes(self) -> list[str]:
        """A register that is only in the graph because of calls is left out."""
        moved = {end for move in self.graph.moves for end in move}
        return [n for n in self.graph.neighbours if n in moved or n not in self.clobbered]


def colouring(exhibit: Exhibit, at: int | None = None) -> Picture:
    count = len(exhibit.drawn_nodes)
    if count > MOST_NODES:
        return table(exhibit, f"it has {count:,} nodes, and at most {MOST_NODES} are drawn")
    with suppress(TooBig):
        return play(scene(exhibit), at)
    return table(exhibit, str(TooBig()))


def table(exhibit: Exhibit, reason: str) -> Picture:
    summary, rows = _result(exhibit)

    def tabulate(shown: int) -> Picture:
        notes = [f"This graph is shown as a table: {reason}.", *exhibit.notes]
        return picture(
            html_table(HEADINGS, rows[:shown]),
            _text(exhibit, summary, rows[:shown]),
            title=exhibit.title,
            caption=summary,
            notes=[*notes, *cut_short(shown, len(rows), "nodes")],
            exports=exports.of_table(HEADINGS, rows[:shown]),
        )

    return fitted(tabulate, len(rows))


def scene(exhibit: Exhibit) -> Scene:
    story = Story(exhibit.graph, exhibit.registers, exhibit.clobbered)
    moments = [*exhibit.building, *story.moments()]
    diagram = Diagram(exhibit.drawn_nodes, exhibit.registers, moments, exhibit.clobbered)
    colours = {node: moments[-1].colours[node] for node in exhibit.variables}
    ranges = Ranges(exhibit.lines, colours) if exhibit.lines else None

    nodes, bars = _Layers("node"), _Layers("bar")
    steps, before = [], dict[str, Mark | None]()
    for moment in moments:
        now = nodes.add(diagram.parts(moment))
        now |= bars.add(ranges.parts(moment, diagram.hues) if ranges else ())
        lit, near = ([key for key in now if now[key] == mark] for mark in ("lit", "near"))
        show, hide = now.keys() - before.keys(), before.keys() - now.keys()
        steps.append(Step(moment.sentence, show, hide, lit=lit, near=near))
        before = now

    graph = Figure(diagram.width, diagram.height, (*diagram.fixtures(), *nodes.parts()))
    shelf = [Panel("Interference graph", graph)]
    if ranges:
        parts = (*ranges.fixtures(), *bars.parts(), *ranges.mentions())
        shelf.insert(0, Panel("Live ranges", Figure(ranges.width, ranges.height, parts)))
    summary, rows = _result(exhibit)
    caption = "Neighbours need different registers."
    caption += " `a&b` is two nodes coalesced." * bool(exhibit.graph.moves)
    has_registers = any(node in exhibit.registers for node in exhibit.drawn_nodes)
    caption += " A square is precoloured." * has_registers
    text = _text(exhibit, summary, rows)
    return Scene(exhibit.title, [shelf], steps, text, caption, exhibit.notes)


class _Layers:
    """Every part that a panel ever shows, each under a key of its own."""

    def __init__(self, name: str) -> None:
        self.name, self.keys = name, dict[Part, str]()

    def add(self, drawn: Iterable[Drawn]) -> dict[str, Mark | None]:
        return {self.keys.setdefault(p, f"{self.name}{len(self.keys)}"): mark for p, mark in drawn}

    def parts(self) -> list[Part]:
        """Edges lie beneath nodes."""
        parts = sorted(self.keys, key=lambda part: isinstance(part.shapes[0], Box))
        return [replace(part, key=self.keys[part]) for part in parts]


def _result(exhibit: Exhibit) -> tuple[str, list[list[str]]]:
    graph, crossing = exhibit.graph, crossing_in(exhibit.graph, exhibit.clobbered)
    colours = colour(graph, exhibit.registers)
    rows = []
    for node in exhibit.variables:
        others = [other for other in graph.neighbours[node] if other not in exhibit.clobbered]
        if len(others) > MOST_NEIGHBOURS:
            others[MOST_NEIGHBOURS - 1 :] = [f"and {len(others) - MOST_NEIGHBOURS + 1:,} more"]
        others += ["(crosses a call)"] * (node in crossing)
        cost, degree = number(graph.costs.get(node, 1)), str(len(graph.neighbours[node]))
        rows.append([node, colours.get(node, SPILLED), cost, degree, " ".join(others)])
    return outcome(graph, exhibit.registers, colours), rows


def _text(exhibit: Exhibit, summary: str, rows: Sequence[Sequence[str]]) -> str:
    return f"{exhibit.title}: {summary}\n{text_table([HEADINGS, *rows])}"
