"""The code with a bar for each variable's live range, and how its graph is read off those bars."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from glasscc.backends.allocation import Problem
from glasscc.backends.interference import moved_by
from glasscc.ir import code as ir
from glasscc.ir.notation import Notation
from glasscc.ir.operands import used_by, written_by
from glasscc.optimize.analyses.liveness import backwards
from glasscc.optimize.editor import Facts
from glasscc_widgets.figure import (
    DETAIL_SIZE,
    Box,
    Colour,
    Curve,
    Part,
    Point,
    Polygon,
    Shape,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.optimiser.colouring_diagram import Drawn, mark_of
from glasscc_widgets.optimiser.colouring_story import SPILLED, Moment, Pair, counted, listed

ROW, TOP, LONGEST_LINE, LONGEST_NAME = 21, 42, 34, 8


@dataclass(frozen=True)
class Line:
    """One instruction, in terms of the nodes of one graph."""

    number: str
    text: str
    written: str | None
    copied: str | None
    read: Collection[str]
    before: Collection[str]  # what is live
    after: Sequence[str]
    is_call: bool
    depth: int  # in loops


def lines_of(facts: Facts, task: Problem, notation: Notation) -> list[Line]:
    def nodes(variables: Collection[ir.Var | None]) -> list[str]:
        return [node for variable, node in task.nodes.items() if variable in variables]

    known = {
        instruction: (nodes(live), facts.loops.depth(block))
        for block in facts.graph.blocks
        for instruction, live in backwards(block, facts.live.at_end[block])
    }
    lines = []
    for statement in notation.statements(facts.function):
        steps = [step for step in statement.instructions if not isinstance(step, ir.Label)]
        for index, step in enumerate(steps):
            after, depth = known[step]
            text = statement.text
            if len(steps) > 1:  # the temporaries that the line hides need registers too
                labels = statement.instructions[: -len(steps)] if index == 0 else ()
                text = " ".join(map(notation.text, [*labels, step]))
            written, copied = (next(iter(nodes([f(step)])), None) for f in (written_by, moved_by))
            read = nodes(list(used_by(step)))
            before = [*read, *(node for node in after if node != written)]
            is_call = isinstance(step, ir.Call)
            lines.append(
                Line(statement.number, text, written, copied, read, before, after, is_call, depth)
            )
    return lines


def building(
    lines: Sequence[Line], task: Problem, at_entry: Sequence[str], clobbered: Sequence[str]
) -> Iterator[Moment]:
    """A moment for each line that adds to the graph."""
    edges: dict[Pair, None] = {}
    moves: dict[Pair, None] = {}
    crossing: dict[str, None] = {}
    present = dict.fromkeys(task.graph.neighbours, "")

    def moment(
        sentence: str,
        lit: Collection[str | Pair | int] = (),
        near: Collection[str] = (),
        lit_moves: Collection[Pair] = (),
    ) -> Moment:
        return Moment(
            sentence,
            list(edges),
            list(moves),
            present,
            crossing=list(crossing),
            lit=lit,
            near=near,
            lit_moves=lit_moves,
        )

    yield moment(
        "A bar shows where a variable is live: ● assigns it, and ◂ reads it. Each variable is a "
        "node. Two interfere if one is assigned while the other is live."
    )
    if len(at_entry) > 1:
        edges = dict.fromkeys(map(Pair, combinations(at_entry, 2)))
        sentence = f"Build: {listed(at_entry)} are live together at the start, so they interfere."
        yield moment(sentence, [*at_entry, *edges])
    for row, line in enumerate(lines):
        survivors = [node for node in line.after if node != line.written]
        rivals = [node for node in survivors if node != line.copied] if line.written else []
        new_edges = [e for n in rivals if (e := Pair((line.written or "", n))) not in edges]
        ends = Pair(end for end in (line.written, line.copied) if end)
        new_moves = [ends] if len(ends) == 2 and ends not in moves else []
        crosses = [n for n in survivors if line.is_call and clobbered and n not in crossing]
        said = []
        if new_edges:
            verb = "is" if len(rivals) == 1 else "are"
            said.append(
                f"It assigns `{line.written}` while {listed(rivals)} {verb} live, which adds "
                f"{counted(len(new_edges), 'edge')}."
            )
        if new_moves:
            said.append(f"It is a move, which can go if {listed(sorted(ends))} share a register.")
        if crosses:
            said.append(
                f"{listed(crosses)} must outlive the call, and so keep out of the "
                f"{counted(len(clobbered), 'register')} that it may change: {listed(clobbered)}."
            )
        edges |= dict.fromkeys(new_edges)
        moves |= dict.fromkeys(new_moves)
        crossing |= dict.fromkeys(crosses)
        if said:
            sentence = f"Build, line {line.number}: `{shortened(line.text, 48)}`. {' '.join(said)}"
            lit: list[str | Pair | int] = [row, *new_edges, *filter(None, [line.written])]
            yield moment(sentence, lit, [*rivals, *crosses], new_moves)
    if fixed := [move for move in task.graph.moves if move[1] in task.registers]:
        moves |= dict.fromkeys(map(Pair, fixed))
        yield moment(
            "Build: arguments and results travel in fixed registers, which are precoloured nodes. "
            f"That makes {counted(len(fixed), 'move')}: {listed(map(' .. '.join, fixed))}.",
            lit_moves=list(map(Pair, fixed)),
        )


class Ranges:
    def __init__(self, lines: Sequence[Line], colours: Mapping[str, str | None]) -> None:
        self.lines = lines
        self.code_x = max(text_width(line.number, DETAIL_SIZE) for line in lines) + 16
        self.code_width = max(text_width(shortened(line.text, LONGEST_LINE)) for line in lines)
        x = self.left = self.code_x + self.code_width + 12
        self.columns: dict[str, float] = {}
        for node, register in colours.items():
            texts = (shortened(node, LONGEST_NAME), register or SPILLED)
            width = max(text_width(text, DETAIL_SIZE) for text in texts) + 6
            self.columns[node] = x + width / 2
            x += width
        self.right = x
        self.width = x + (44 if any(line.depth for line in lines) else 6)
        self.height = TOP + ROW * len(lines) + 6
        self.bars = {node: list(self._stretches(node)) for node in colours}

    def _stretches(self, node: str) -> Iterator[tuple[float, float]]:
        """A row's upper half is before its instruction, and its lower half after."""
        halves = [node in live for line in self.lines for live in (line.before, line.after)]
        at = 0
        for is_live, run in groupby(halves):
            count = len(list(run))
            if is_live:
                yield TOP + at * ROW / 2, TOP + (at + count) * ROW / 2
            at += count

    def fixtures(self) -> Iterator[Part]:
        shapes: list[Shape] = []
        if any(line.depth for line in self.lines):
            shapes.append(Text(Point(self.right + 22, 12), "loop", "quiet", DETAIL_SIZE))
            shapes.append(Text(Point(self.right + 22, 26), "depth", "quiet", DETAIL_SIZE))
        for row, line in enumerate(self.lines):
            y = TOP + (row + 0.5) * ROW
            shapes.append(Text(Point(2, y), line.number, "quiet", DETAIL_SIZE, True))
            if line.depth:
                shapes.append(
                    Text(Point(self.right + 22, y), str(line.depth), "quiet", DETAIL_SIZE)
                )
            start, end = Point(self.left - 4, y), Point(self.right, y)
            if line.is_call:
                shapes.append(Curve((start, start, end, end), "text", is_dashed=True))
            else:
                shapes.append(Curve((start, start, end, end), thickness=0.25))
        yield Part(tuple(shapes))

    def parts(self, moment: Moment, hues: Mapping[str, Colour]) -> Iterator[Drawn]:
        for row, line in enumerate(self.lines):
            y = TOP + (row + 0.5) * ROW
            text = Text(
                Point(self.code_x, y), shortened(line.text, LONGEST_LINE), is_flush_left=True
            )
            if row in moment.lit:
                centre = Point(self.code_x + self.code_width / 2, y)
                yield Part((Box(centre, self.code_width + 10, ROW - 2, 4, "text"), text)), "lit"
            else:
                yield Part((text,), tooltip=line.text), None
        for node, x in self.columns.items():
            register = moment.colours.get(node)
            is_spilled = node in moment.colours and register is None
            hue = hues.get(register or "", "quiet")
            name = Text(
                Point(x, 12), shortened(node, LONGEST_NAME), "text", DETAIL_SIZE, False, True
            )
            yield Part((name,), tooltip=node), "lit" if node in moment.lit else None
            if node in moment.colours:
                yield Part((Text(Point(x, 27), register or SPILLED, hue, DETAIL_SIZE),)), None
            for top, bottom in self.bars[node]:
                centre = Point(x, (top + bottom) / 2)
                bar = Box(centre, 9, bottom - top, 3, hue, not is_spilled, is_spilled, 1.4)
                yield Part((bar,)), mark_of(moment, node)

    def mentions(self) -> Iterator[Part]:
        """Drawn last, over the bars."""
        shapes: list[Shape] = []
        for row, line in enumerate(self.lines):
            y = TOP + (row + 0.5) * ROW
            for x in (self.columns[node] for node in line.read):
                corners = (Point(x + 5, y), Point(x + 11, y - 3.5), Point(x + 11, y + 3.5))
                shapes.append(Polygon(corners, "text"))
            if line.written:
                at = Point(self.columns[line.written], y)
                shapes.append(Box(at, 4, 4, 2, "text", thickness=4))
        yield Part(tuple(shapes))
