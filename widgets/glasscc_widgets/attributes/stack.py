"""The LR parse of an S-attributed grammar, with a value beside each symbol on the stack."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from glasscc.attributes import model
from glasscc.attributes.model import Classification, Evaluation, Node
from glasscc.attributes.values import brief
from glasscc.grammars.lr import NAMES
from glasscc_widgets.attributes.listings import outcome
from glasscc_widgets.attributes.stack_moves import Move, NoValueStack, moves_of, table_for
from glasscc_widgets.attributes.summary import root_values
from glasscc_widgets.automata.wording import listed, quoted
from glasscc_widgets.figure import (
    DETAIL_SIZE,
    MARGIN,
    Box,
    Card,
    Colour,
    Figure,
    Part,
    Point,
    Shape,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.markup import prose, tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import text_table

MOST_MOVES = 200
MOST_ATTRIBUTES, MOST_EQUATIONS = 6, 6  # in one entry of the stack; in one sentence
STACK_WIDTH, TRACE_WIDTH = 36, 24  # characters in the trace: of the stack, and of the input
LABELS, GAP, LINE, NARROWEST = 62, 4, 18, 34  # pixels
HEADINGS = ["", "symbols", "values", "input", "action"]


def stack(evaluation: Evaluation, classification: Classification, at: int | None = None) -> Picture:
    try:
        table = table_for(evaluation.graph.definition, classification)
        moves = moves_of(table, evaluation.graph)
    except NoValueStack as reason:
        heading = "There is no value stack to show: "
        return picture([tag("b", heading), prose(str(reason))], f"{heading}{reason}")
    title = f"{NAMES[table.method]} parse, with its value stack"
    return play(Story(evaluation, moves, table.rules.end).scene(title), at)


class Story:
    """A step shows the stack before its move and, beneath, the entry that the move pushes."""

    def __init__(self, evaluation: Evaluation, moves: Sequence[Move], end: str) -> None:
        self.evaluation, self.moves, self.total = evaluation, moves[:MOST_MOVES], len(moves)
        self.words = [shortened(token.text, 16) for token in evaluation.graph.tokens]
        self.words += [end] * (self.words[-1:] != [end])
        self.work: dict[Node | None, list[model.Step]] = defaultdict(list)
        for step in evaluation.steps:
            self.work[step.instance.owner].append(step)
        self.stacks: list[list[Node]] = [[]]  # before each move, and after the last
        self.positions = [0]
        for move in self.moves:
            before = self.stacks[-1]
            self.stacks.append([*before[: len(before) - len(move.node.children)], move.node])
            self.positions.append(self.positions[-1] + (move.node.rule is None))

    def scene(self, title: str) -> Scene:
        steps = list(self._steps())
        rows = [self._row(number) for number in range(len(steps))]
        trace = [Row([Piece(n, colour="quiet"), *cells], f"move {n}") for n, *cells in rows]
        cut = f"Only the first {MOST_MOVES} of {self.total + 1:,} moves are shown."
        return Scene(
            title,
            [[Panel("", self._figure())], [Panel("Moves", Table(HEADINGS, trace))]],
            steps,
            text="\n".join([title, text_table([HEADINGS, *rows]), *self._arithmetic()]),
            caption="A reduction works out new values from those of the handle. `_` is no value.",
            notes=[cut] * (self.total > MOST_MOVES),
            telling=1 + max(range(len(self.moves)), key=self._interest),
        )

    def _interest(self, number: int) -> tuple[int, int, int]:
        """The player opens on the last of the reductions with the longest handle."""
        node = self.moves[number].node
        return len(node.children), bool(node.rule), number

    def _arithmetic(self) -> Iterator[str]:
        for number, move in enumerate(self.moves, 1):
            yield from (f"Move {number}: {outcome(step)}" for step in self.work[move.node])

    def _steps(self) -> Iterator[Step]:
        show: list[str] = []
        hide: list[str] = []
        for number, move in enumerate(self.moves):
            node, row = move.node, f"move {number + 1}"
            made = f"made {node.number}"
            used = [f"cell {child.number}" for child in node.children]
            used += [f"token {self.positions[number]}"] * (node.rule is None)
            yield Step(self._sentence(move), [*show, row, made], hide, {}, [row, made], used)
            show, hide = [f"cell {node.number}"], [made, *used]
        if self.total <= MOST_MOVES:
            row, values = f"move {self.total + 1}", root_values(self.evaluation)
            result = f", which holds {listed([quoted(v, 80) for v in values])}" * bool(values)
            root = quoted(self.evaluation.tree.symbol)
            sentence = f"Accept. All the input has been reduced to {root}{result}."
            yield Step(sentence, [*show, row], hide, {}, [row, *show])

    def _sentence(self, move: Move) -> str:
        node = move.node
        if node.rule is None:
            held = [quoted(f"{node.symbol}.{line}") for line in self._lines(node)]
            with_value = f"with {listed(held)} from the scanner" if held else "which needs no value"
            return f"Shift {quoted(node.symbol)}, {with_value}."
        work = [quoted(outcome(step), 90) for step in self.work[node]]
        work[MOST_EQUATIONS:] = ["…"] * (len(work) > MOST_EQUATIONS)
        handle = f"Pop the handle, and push {quoted(node.symbol)}"
        handle = handle if node.children else f"Pop nothing, and push {quoted(node.symbol)}"
        return f"Reduce by {quoted(node.rule, 80)}{': ' * bool(work)}{'; '.join(work)}. {handle}."

    def _lines(self, node: Node) -> list[str]:
        values = self.evaluation.attributes_of(node)
        lines = [f"{shortened(name, 16)} = {brief(value, 24)}" for name, value in values.items()]
        return lines if len(lines) <= MOST_ATTRIBUTES else [*lines[: MOST_ATTRIBUTES - 1], "…"]

    def _row(self, number: int) -> list[str]:
        entries, position = self.stacks[number], self.positions[number]
        symbols = [shortened(node.symbol, 14) for node in entries]
        values = [
            "/".join(brief(value, 14) for value in self.evaluation.attributes_of(node).values())
            for node in entries
        ]
        pairs = [
            (s, shortened(v, TRACE_WIDTH) or "_") for s, v in zip(symbols, values, strict=True)
        ]
        kept = len(pairs)
        while kept > 1 and sum(max(map(len, pair)) + 1 for pair in pairs[-kept:]) > STACK_WIDTH:
            kept -= 1
        pairs = [("…", "…")] * (kept < len(pairs)) + pairs[-kept:]
        action = "✓ accept"
        if number < len(self.moves):
            rule = self.moves[number].node.rule
            action = f"reduce {shortened(str(rule), 40)}" if rule else "shift"
        return [
            str(number + 1),
            " ".join(symbol for symbol, _ in pairs),
            " ".join(value for _, value in pairs),
            shortened(" ".join(self.words[position : position + TRACE_WIDTH]), TRACE_WIDTH),
            action,
        ]

    def _figure(self) -> Figure:
        """A node has one place on the stack for as long as it is there."""
        depth = max(1, *(len(self._lines(move.node)) for move in self.moves))
        height = 2 * LINE + depth * LINE + 10
        top, lower = 46, 46 + height + 14
        labels = [("input", 18), ("state", top + 12), ("symbol", top + 30), ("values", top + 50)]
        parts = [Part(tuple(_label(text, y) for text, y in labels))]
        left = float(LABELS)
        for position, word in enumerate(self.words[: self.positions[-1] + 1 + TRACE_WIDTH]):
            card = Card(word, colour="green", outline="pill")
            parts.append(card.drawn_at(Point(left + card.size[0] / 2, 18), f"token {position}"))
            left += card.size[0] + GAP
        floor = Box(Point(LABELS + NARROWEST / 2, top + height / 2), NARROWEST, height, 4, "line")
        parts.append(Part((floor, Text(Point(floor.centre.x, top + 12), "0", "quiet"))))
        parts.append(Part((_label("pushed", lower + 30),)))
        rights: dict[Node, float] = {}
        for move, after in zip(self.moves, self.stacks[1:], strict=True):
            start = GAP + (rights[after[-2]] if after[1:] else LABELS + NARROWEST)
            texts = [shortened(move.node.symbol, 20), *self._lines(move.node)]
            width = max(NARROWEST, max(map(text_width, texts)) + 18)
            rights[move.node] = start + width
            for key, y in (("cell", top), ("made", lower)):
                frame = Point(start + width / 2, y + height / 2), width, height
                parts.append(_entry(move, texts, *frame, f"{key} {move.node.number}"))
        return Figure(max(left, *rights.values()) + MARGIN, lower + height + MARGIN, tuple(parts))


def _label(text: str, y: float) -> Text:
    return Text(Point(0, y), text, "quiet", DETAIL_SIZE, is_flush_left=True)


def _entry(
    move: Move, texts: Sequence[str], centre: Point, width: float, height: float, key: str
) -> Part:
    colour: Colour = "blue" if move.node.rule else "green"
    x, top = centre.x, centre.y - height / 2
    symbol, *lines = texts
    shapes: tuple[Shape, ...] = (
        Box(centre, width, height, 4, colour),
        Text(Point(x, top + 12), "" if move.state is None else str(move.state), "quiet"),
        Text(Point(x, top + 30), symbol, colour, 14, is_bold=True),
        *(Text(Point(x, top + 50 + n * LINE), line) for n, line in enumerate(lines)),
    )
    return Part(shapes, key)
