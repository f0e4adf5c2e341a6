"""The dependency graph as a still picture, in which pointing at a box picks out its arrows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from glasscc.attributes.model import CycleError, Evaluation, Graph, Instance
from glasscc_widgets import exports, svg
from glasscc_widgets.attributes import diagram, listings
from glasscc_widgets.attributes.diagram import arrow_key, box_key, value_key
from glasscc_widgets.figure import Figure
from glasscc_widgets.markup import tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Row, Scene, Table

TITLE = "Dependency graph"
CAPTION = "An arrow runs from a value to what uses it. Point at a box to pick out its arrows."
LEGEND: Mapping[str, str] = {
    "inherited": "inherited, left of its symbol",
    "synthesised": "synthesised, on the right",
    "local": "local name",
    "effect": "effect",
}


def dependencies(subject: Evaluation | Graph | CycleError) -> Picture:
    """With the values of an evaluation, with none, or with a cycle marked."""
    graph = subject if isinstance(subject, Graph) else subject.graph
    written = diagram.results(subject.steps) if isinstance(subject, Evaluation) else {}
    cycle = subject.cycle if isinstance(subject, CycleError) else ()
    refusal = diagram.why_not_drawn(graph)
    figure = None if refusal else diagram.figure(graph, written, cycle)

    def draw(most: int) -> Picture:
        table = Panel("", _table(graph, written, cycle, most))
        text = listings.in_words([table])
        notes = [*_cycle_notes(cycle), *listings.rows_left_out(most, len(graph.instances))]
        if figure is None:
            notes.insert(0, f"{refusal}, so this is a table.")
            return play(Scene(TITLE, [[table]], text=text, notes=notes))
        return picture(
            tag("div", pointable(graph, figure), legend(graph, cycle), class_="gc-flow-frame"),
            text,
            title=TITLE,
            caption=CAPTION,
            notes=notes,
            styles=["dependencies.css"],
            exports=exports.of_figures([figure]),
        )

    return listings.within_size(draw)


def pointable(graph: Graph, figure: Figure) -> Markup:
    """The figure, with a rule of style for each box. It needs dependencies.css, and no script."""
    boxes = {key(i): i.number for i in graph.instances for key in (box_key, value_key)}
    related: dict[str, set[int]] = defaultdict(set, {key: {n} for key, n in boxes.items()})
    for source, target in graph.edges:
        related[arrow_key(source, target)] = {source.number, target.number}
        for key in (box_key, value_key):
            related[key(source)].add(target.number)
            related[key(target)].add(source.number)

    def hooks(key: str) -> svg.Attributes:
        return {
            "data_box": key in boxes and str(boxes[key]),
            "data_with": " ".join(map(str, sorted(related[key]))) or None,
            "tabindex": key.startswith("box") and "0",
        }

    # The rules hold only numbers, and mean the same in every picture on the page.
    rules = "".join(
        f'.gc-flow:has([data-box="{n}"]:hover,[data-box="{n}"]:focus-visible) '
        f'[data-with~="{n}"]{{--gc-picked:1}}'
        for n in range(len(graph.instances))
    )
    drawing = svg.embedded(figure, TITLE, attributes=hooks)
    return tag("div", tag("style", Markup(rules)), drawing, class_="gc-flow")


def legend(graph: Graph, cycle: Sequence[Instance] = ()) -> Markup:
    kinds: set[str] = {"synthesised" if i.kind == "token" else i.kind for i in graph.instances}
    entries = [(kind, words) for kind, words in LEGEND.items() if kind in kinds]
    entries += [("cycle", "the cycle")] * bool(cycle) + [("branch", "parse tree")]
    spans = ([tag("span", words, class_=f"gc-is-{kind}"), " "] for kind, words in entries)
    return tag("div", spans, class_="gc-flow-legend")


def _table(
    graph: Graph, written: Mapping[Instance, str], cycle: Sequence[Instance], most: int
) -> Table:
    """The attributes of a cycle come first, so that they are never cut off."""
    circular = set(cycle)
    rows = [
        Row(
            [
                listings.located(instance),
                instance.kind + ", in the cycle" * (instance in circular),
                listings.brief(written.get(instance, "")),
                ", ".join(map(listings.located, graph.needs(instance))),
            ]
        )
        for instance in [*cycle, *(i for i in graph.instances if i not in circular)][:most]
    ]
    return Table(["attribute", "kind", "value" * bool(written), "uses"], rows, is_searchable=True)


def _cycle_notes(cycle: Sequence[Instance]) -> list[str]:
    if not cycle:
        return []
    names = [f"`{listings.brief(str(instance))}`" for instance in cycle[:12]]
    names += [f"{len(cycle) - 12:,} more"] * (len(cycle) > 12)
    path = " → ".join([*names, names[0]])
    return [f"The cycle is {path}. Each waits for the one before, so none can be evaluated."]
