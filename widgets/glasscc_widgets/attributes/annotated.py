"""The annotated parse tree, and values that are trees themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from glasscc import limits
from glasscc.attributes.model import Evaluation, Instance, Node
from glasscc.attributes.values import Term, Value, show
from glasscc.grammars.rules import EMPTY
from glasscc_widgets.attributes import diagram, listings
from glasscc_widgets.figure import TEXT_SIZE, Card, Colour, Figure, shortened
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Row, Scene, Table
from glasscc_widgets.tree_layout import Tree, draw_tree

MOST_TERMS = 4
DEEPEST_INDENT = 20
MARKS = {"inherited": "↓", "synthesised": "↑", "token": "↑"}


@dataclass(frozen=True)
class Annotated(Card):
    """A symbol, above a line for each attribute in the colour of its kind."""

    colours: Sequence[Colour] = ()

    def _lines(self) -> Sequence[tuple[str, int, Colour]]:
        symbol, *lines = self.text.split("\n")
        notes = zip(lines, self.colours, strict=True)
        return [(symbol, TEXT_SIZE, "text"), *((line, TEXT_SIZE - 1, hue) for line, hue in notes)]


def tree(evaluation: Evaluation) -> Picture:
    """The parse tree with the value of every attribute, and what the evaluation produced."""
    refusal = diagram.why_not_drawn(evaluation.graph)
    drawn = [] if refusal else [Panel("", _figure(evaluation))]
    terms, notes = _term_panels(evaluation, only_root=bool(refusal))
    counts = len(evaluation.graph.by_node), len(evaluation.effects), len(evaluation.code)
    has_inherited = any(evaluation.graph.definition.inherited.values())

    def draw(most: int) -> Picture:
        outline = Panel("", _outline(evaluation, most))
        results = [
            *listings.root_panels(evaluation, most),
            *listings.result_panels(evaluation, most),
        ]
        scene = Scene(
            "Annotated tree",
            [[*(drawn or [outline]), *terms], results],
            text=listings.in_words([outline, *results]),
            caption="↓ inherited, ↑ synthesised" if has_inherited else "↑ synthesised",
            notes=[f"{refusal}, so this is a table."] * bool(refusal)
            + [*notes, *listings.rows_left_out(most, *counts)],
        )
        return play(scene)

    return listings.within_size(draw)


def _attributes(evaluation: Evaluation, node: Node) -> list[Instance]:
    """Inherited ones first."""
    known = [
        i for i in evaluation.graph.by_node[node] if i.kind in MARKS and i in evaluation.values
    ]
    return sorted(known, key=lambda instance: instance.kind != "inherited")


def _annotation(evaluation: Evaluation, instance: Instance, longest: int) -> str:
    value = listings.brief(show(evaluation.values[instance]), longest)
    return f"{MARKS[instance.kind]} {shortened(instance.name)} = {value}"


def _figure(evaluation: Evaluation) -> Figure:
    trees: dict[Node, Tree] = {}
    for node in reversed(list(evaluation.tree.nodes())):
        children = tuple(trees[child] for child in node.children)
        if node.rule and not children:
            children = (Tree(Card(EMPTY, colour="quiet", outline="none")),)
        trees[node] = Tree(_card(evaluation, node), children)
    return draw_tree(trees[evaluation.tree])


def _card(evaluation: Evaluation, node: Node) -> Card:
    attributes = _attributes(evaluation, node)
    lines = [_annotation(evaluation, instance, 30) for instance in attributes]
    in_full = [_annotation(evaluation, instance, listings.LONGEST) for instance in attributes]
    about = str(node.rule) if node.rule else node.token.text if node.token else ""
    return Annotated(
        "\n".join([shortened(node.symbol), *lines]),
        colour="line",
        outline="box" if node.rule else "pill",
        tooltip="\n".join([listings.brief(about), *in_full]),
        colours=[diagram.COLOURS[instance.kind] for instance in attributes],
    )


def _outline(evaluation: Evaluation, most: int) -> Table:
    rows: list[Row] = []
    pending = [(evaluation.tree, 0)]
    while pending and len(rows) < most:
        node, depth = pending.pop()
        pending += ((child, depth + 1) for child in reversed(node.children))
        indent = "  " * min(depth, DEEPEST_INDENT) + f"[{depth}] " * (depth > DEEPEST_INDENT)
        attributes = (
            _annotation(evaluation, instance, listings.LONGEST)
            for instance in _attributes(evaluation, node)
        )
        symbol = indent + shortened(node.symbol)
        rows.append(Row([str(node.number + 1), symbol, "  ".join(attributes)]))
    return Table(["node", "symbol", "attributes"], rows, is_searchable=True)


def _term_panels(evaluation: Evaluation, only_root: bool) -> tuple[list[Panel], list[str]]:
    """The largest terms as trees, with a note for what is left out."""
    panels, notes = [], []
    terms = list(_whole_terms(evaluation, only_root))
    for instance, term in terms[:MOST_TERMS]:
        name = listings.brief(str(instance))
        if _is_small(term):
            panels.append(Panel(f"{name}, as a tree", draw_tree(_term_tree(term))))
        else:
            notes.append(f"`{name}` has over {limits.GRAPH_NODES} nodes, so it is not drawn.")
    if len(terms) > MOST_TERMS:
        notes.append(f"Only {MOST_TERMS} of the {len(terms)} terms are drawn as trees.")
    return panels, notes


def _whole_terms(evaluation: Evaluation, only_root: bool) -> Iterator[tuple[Instance, Term]]:
    """Those that are not part of another, each at the highest node that has it."""
    nodes = [evaluation.tree] if only_root else evaluation.tree.nodes()
    terms: dict[str, tuple[Instance, Term]] = {}
    for instance in (i for node in nodes for i in _attributes(evaluation, node)):
        if isinstance(value := evaluation.values[instance], Term) and value.arguments:
            terms.setdefault(show(value), (instance, value))
    for text, (instance, term) in terms.items():
        is_part = any(f"({text}" in other or f" {text}" in other for other in terms)
        if instance.node is evaluation.tree or not is_part:
            yield instance, term


def _is_small(term: Term) -> bool:
    met: list[Value] = [term]
    for value in met:  # it grows as we go
        met += value.arguments if isinstance(value, Term) else ()
        if len(met) > limits.GRAPH_NODES:
            return False
    return True


def _term_tree(value: Value) -> Tree:
    if isinstance(value, Term) and value.arguments:
        card = Card(shortened(value.name), colour="blue")
        return Tree(card, tuple(map(_term_tree, value.arguments)))
    text = show(value)
    return Tree(Card(shortened(text), colour="green", outline="pill", tooltip=listings.brief(text)))
