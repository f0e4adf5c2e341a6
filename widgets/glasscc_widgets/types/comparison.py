"""The structural comparison of one pair, step by step, with what it assumes on the way."""

from dataclasses import replace

from glasscc.models.types.declarations import Comparison, Types
from glasscc.models.types.equivalence import Assumed, Difference, Matched, Pair, Recalled
from glasscc.models.types.graph import TypeGraph
from glasscc_widgets.figure import shortened
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import text_table
from glasscc_widgets.types import diagram
from glasscc_widgets.types.wording import abridged, contrast, title, verdict

MOST_STEPS = 300
LONGEST_CHAIN = 150  # of names, to light on the way to a constructor

Event = Matched | Assumed | Recalled | Difference


def compare(types: Types, left: str, right: str, at: int | None = None) -> Picture:
    events: list[Event] = []

    def listen(event: object) -> None:
        assert isinstance(event, Event)
        events.append(event)

    comparison, graph = types.compare(left, right, listen), types.graph
    notes = []
    if len(events) > MOST_STEPS:
        notes.append(f"Only the first {MOST_STEPS} of {len(events):,} pairs are stepped through.")
    story = Story(graph, comparison)
    for event in events[:MOST_STEPS]:
        story.tell(event)
    conclusion = verdict(graph, comparison)
    if comparison.difference and not notes:
        ending = replace(story.steps[-1], sentence=conclusion)
    else:
        held = "No pair differed, so the assumptions hold. " * bool(story.assumptions)
        ending = Step(held * comparison.structural + conclusion)

    headings = ["", "path", shortened(comparison.left.name), shortened(comparison.right.name), ""]
    rows = [
        Row([*cells[:-1], _outcome(cells[-1])], f"row {n}") for n, cells in enumerate(story.rows, 1)
    ]
    panels = [Panel("Pairs compared", Table(headings, rows))]
    roots = list(dict.fromkeys([comparison.left, comparison.right]))
    try:
        panels.insert(0, Panel("Type graph", diagram.laid_out(diagram.diagram(graph, roots))))
    except LayoutError as error:
        notes.append(f"The graph is left out: {error}.")
    scene = Scene(
        f"Comparing {headings[2]} with {headings[3]}",
        [panels],
        [*story.steps, ending],
        text=f"{text_table([headings, *story.rows])}\n{conclusion}",
        caption="Walk both types together. A pair counts as equal while its parts are compared.",
        notes=notes,
    )
    return play(scene, at)


def _outcome(text: str) -> Piece:
    is_assumed = text.startswith("assume")
    return Piece(text, colour="red" if text == "differ" else "blue" if is_assumed else "green")


class Story:
    """Turns each event into a step, and a row of the table."""

    def __init__(self, graph: TypeGraph, comparison: Comparison) -> None:
        self.graph, self.comparison = graph, comparison
        self.steps: list[Step] = []
        self.rows: list[list[str]] = []
        self.assumptions: dict[frozenset[int], int] = {}  # the step that made each

    def tell(self, event: Event) -> None:
        graph, pair, number = self.graph, event.pair, len(self.steps) + 1
        a, b = graph.structure(pair.left), graph.structure(pair.right)
        near = []
        match event:
            case Assumed():
                self.assumptions[frozenset((a, b))] = number
                outcome = "assume equal"
                finding = f"{self._agreement(a)} Assume that they are equal, and look inside."
            case Recalled() if earlier := self.assumptions.get(frozenset((a, b))):
                outcome, near = f"assumed in step {earlier}", [f"row {earlier}"]
                finding = f"Step {earlier} assumed this very pair equal, so stop here."
            case Recalled():
                outcome = "assumed, by a chain"
                finding = "A chain of assumptions already makes these two equal, so stop here."
            case Matched():
                outcome, finding = "equal", f"Both are `{title(graph, a)}`."
                if a == b and graph.nodes[a].kind != "base":
                    finding = f"Both are the very same `{title(graph, a)}`: no need to look inside."
            case Difference():
                outcome, finding = "differ", f"They differ: {contrast(graph, event)}."
        path = abridged(pair.path)
        self.rows.append([str(number), path, *map(self._side, (pair.left, pair.right)), outcome])
        left, right = self._way(pair, is_left=True), self._way(pair, is_left=False)
        lit, near = [f"row {number}", left.pop(), right.pop()], [*near, *left, *right]
        sides = (self.comparison.left, self.comparison.right)
        opening = "Compare " + " with ".join(f"`{shortened(side.name)}{path}`" for side in sides)
        near = [key for key in near if key not in lit]
        self.steps.append(Step(f"{opening}. {finding}", [f"row {number}"], lit=lit, near=near))

    def _agreement(self, number: int) -> str:
        return {
            "array": "Both are arrays, with the same bounds.",
            "record": "Both are records, with the same field names in the same order.",
            "union": "Both are unions, with the same field names in the same order.",
            "variants": "Both have variants, with the same labels in the same order.",
            "proc": "Both are procedures, with as many parameters.",
        }.get(kind := self.graph.nodes[number].kind, f"Both are {kind}s.")

    def _side(self, number: int) -> str:
        names = dict.fromkeys([number, self.graph.structure(number)])
        return " = ".join(title(self.graph, n) for n in names)

    def _way(self, pair: Pair, is_left: bool) -> list[str]:
        """The keys from the last pair's node, through any names, to the node in hand."""
        graph, number = self.graph, pair.left if is_left else pair.right
        if pair.parent:
            above = graph.structure(pair.parent.left if is_left else pair.parent.right)
            keys = [diagram.edge_key(above, pair.place), diagram.part_key(graph, above, pair.place)]
        else:
            root = self.comparison.left if is_left else self.comparison.right
            keys = [diagram.variable_key(root)] * root.is_variable + [diagram.node_key(number)]
        while graph.nodes[number].kind == "name" and len(keys) < 2 * LONGEST_CHAIN:
            keys += [diagram.edge_key(number, 0), diagram.part_key(graph, number, 0)]
            number = graph.nodes[number].parts[0].target
        return keys
