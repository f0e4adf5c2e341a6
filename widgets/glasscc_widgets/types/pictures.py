"""The type graph, and the table of which types are equal."""

from collections.abc import Iterator, Sequence
from itertools import count

from glasscc.models.types.declarations import Comparison, Types
from glasscc.models.types.graph import TypeGraph
from glasscc_widgets.figure import shortened
from glasscc_widgets.graphs import graph_picture
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.picture import Picture, one_below_another
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Table, pieces_of
from glasscc_widgets.tables import text_table
from glasscc_widgets.types.diagram import diagram, laid_out
from glasscc_widgets.types.wording import abridged, reason

EQUIVALENCES = ("name", "declaration", "structural")
MOST_NAMES = 40
MOST_WORK = 300_000  # pairs of nodes, in all the comparisons of one table


def type_graph(types: Types) -> Picture:
    drawing = diagram(types.graph, types.graph.declared)
    legend = ["Type names are round, and constructors square."]
    if any(declared.is_variable for declared in types.graph.declared):
        legend.append("Variables are dashed.")
    if any(edge.colour == "purple" for edge in drawing.edges):
        legend.append("A purple arrow goes back, and closes a cycle.")
    try:
        panel = Panel("", laid_out(drawing))
        text = "\n".join(["Type graph", *_listing(types.graph)])
        return play(Scene("Type graph", [[panel]], text=text, caption=" ".join(legend)))
    except (LayoutError, TooBig):
        return graph_picture(drawing, "Type graph", " ".join(legend))


def _listing(graph: TypeGraph) -> Iterator[str]:
    """The graph in words, with a number for each constructor."""
    indices = {node.index for node in graph.nodes.values()}
    made = [n for n, node in graph.nodes.items() if node.kind not in ("name", "base")]
    made = sorted(set(made) - indices, key=lambda n: (graph.nodes[n].span.start, -n))
    labels = {number: f"<{place}>" for place, number in enumerate(made, 1)}

    def label(number: int) -> str:
        return labels.get(number) or shortened(graph.title(number))

    for declared in graph.declared:
        if declared.is_variable:
            yield f"{declared.name}: {label(declared.type)}"
        else:
            yield f"{declared.name} = {label(graph.nodes[declared.type].parts[0].target)}"
    for number in made:
        parts = (f"{part.label or 'to'} {label(part.target)}" for part in graph.nodes[number].parts)
        yield f"{labels[number]} {graph.title(number)} {', '.join(parts)}".rstrip()


def equivalence(types: Types) -> Picture:
    names, comparisons = _compared(types)
    if len(types.names) == 1:
        only = f"There is only `{shortened(names[0])}`: declare another type, to compare the two."
        return play(Scene("Equivalence", [], notes=[only]))
    lines = [[Piece(f"{how:<12}"), *_classes(names, comparisons, how)] for how in EQUIVALENCES]
    classes = [piece for line in lines for piece in (Piece("\n"), *line)][1:]
    # The pairs that come closest to being equal are the ones to learn from.
    ranked = sorted(comparisons, key=lambda c: (not c.structural, c.path == ""))
    has_paths = any(comparison.path for comparison in ranked)  # else `why` needs the room
    pairs = Table(
        ["pair", *EQUIVALENCES, *["first differ at"] * has_paths, "why"],
        [_row(types.graph, comparison, has_paths) for comparison in ranked],
        is_searchable=len(ranked) > 15,
    )
    notes = []
    if len(names) < len(types.names):
        notes.append(
            f"Only the first {len(names)} of {len(types.names):,} names are in this table. "
            "`--compare a,b` takes any two."
        )
    scene = Scene(
        "Equivalence",
        [[Panel("Groups of equal types", Passage(classes))], [Panel("Pair by pair", pairs)]],
        text="".join(piece.text for piece in classes) + f"\n\n{_as_text(pairs)}",
        caption="Equal by name implies equal by declaration, which implies equal in structure.",
        notes=notes,
    )
    return play(scene)


def _compared(types: Types) -> tuple[list[str], list[Comparison]]:
    """Every pair among as many of the first names as there is room and time for."""
    names, work = types.names[:MOST_NAMES], count()
    found: dict[tuple[int, int], Comparison] = {}

    def tally(event: object) -> None:
        next(work)

    for j, name in enumerate(names):
        if next(work) > MOST_WORK:
            names = names[:j]
            break
        found |= {(i, j): types.compare(names[i], name, tally) for i in range(j)}
    return names, [found[key] for key in sorted(found)]


def _classes(names: Sequence[str], comparisons: Sequence[Comparison], how: str) -> list[Piece]:
    leaders: dict[str, str] = {}
    for comparison in comparisons:
        if getattr(comparison, how):
            leaders.setdefault(comparison.right.name, comparison.left.name)
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(leaders.get(name, name), []).append(shortened(name))
    return [
        Piece(f" {{{', '.join(group)}}}", colour="green" if len(group) > 1 else "quiet")
        for group in groups.values()
    ]


def _row(graph: TypeGraph, comparison: Comparison, has_path: bool) -> Row:
    answers = [
        Piece("yes", colour="green") if getattr(comparison, how) else Piece("no", colour="quiet")
        for how in EQUIVALENCES
    ]
    path = comparison.path
    where = Piece("the top", colour="quiet") if path == "" else abridged(path or "")
    words = reason(graph, comparison).split("`")
    why = [Piece(text, colour="blue" if i % 2 else "text") for i, text in enumerate(words)]
    pair = f"{shortened(comparison.left.name)}, {shortened(comparison.right.name)}"
    return Row([pair, *answers, *[where] * has_path, why])


def _as_text(table: Table) -> str:
    rows = [table.headings, *(row.cells for row in table.rows)]
    return text_table([["".join(p.text for p in pieces_of(cell)) for cell in row] for row in rows])


def overview(types: Types) -> Picture:
    graph, table = type_graph(types), equivalence(types)
    return Picture(one_below_another(graph, table), f"{graph.text}\n\n{table.text}")
