"""A state diagram, with a key for each state and edge so that a step can light it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from glasscc import limits
from glasscc.automata.characters import Characters, visible
from glasscc.automata.machines import DFA, NFA
from glasscc_widgets.figure import Card, Figure, Part, Text, shortened
from glasscc_widgets.graphs import Edge, Graph, draw_graph
from glasscc_widgets.graphviz_worker import LayoutError

# Past either of these a drawing is a tangle, and a slow one to lay out.
MOST_EDGES, MOST_LENGTH = 400, 600


def state_key(prefix: str, state: int) -> str:
    return f"{prefix}{state}"


def edge_key(prefix: str, source: int, target: int) -> str:
    return f"{prefix}{source}-{target}"


def label_key(edge: str, number: int) -> str:
    return f"{edge}:{number}"


def diagram(machine: NFA | DFA, prefix: str, details: Mapping[int, str] = {}) -> Figure:
    """`details` go beneath the states' names. Raises LayoutError past a limit."""
    if (count := len(machine.states)) > limits.GRAPH_NODES:
        raise LayoutError(f"it has {count:,} states, and at most {limits.GRAPH_NODES} are drawn")
    joining = defaultdict(list)
    for source, label, target in machine.edges:
        joining[source, target].append(label)
    if len(joining) > MOST_EDGES:
        raise LayoutError(f"it has {len(joining):,} edges, and at most {MOST_EDGES} are drawn")
    if _total_length(machine.start, list(joining)) > MOST_LENGTH:
        raise LayoutError("it has so many long edges that they could not be followed")
    nodes = {
        state_key(prefix, state): state_card(machine, state, details.get(state, ""))
        for state in range(count)
    }
    edges = [
        Edge(
            state_key(prefix, source),
            state_key(prefix, target),
            shortened(edge_label(labels), 24),
            key=edge_key(prefix, source, target),
        )
        for (source, target), labels in joining.items()
    ]
    return draw_graph(Graph(nodes, edges, starts=[state_key(prefix, machine.start)]))


def _total_length(start: int, edges: Sequence[tuple[int, int]]) -> int:
    """Roughly how many columns the edges will cross: Graphviz spreads states out depth first."""
    leaving = defaultdict(list)
    for source, target in edges:
        leaving[source].append(target)
    seen, to_go = set(), dict[int, int]()  # the longest way on from each state, ignoring cycles

    def visit(state: int) -> None:
        seen.add(state)
        for target in leaving[state]:
            if target not in seen:
                visit(target)
        to_go[state] = 1 + max((to_go.get(target, 0) for target in leaving[state]), default=0)

    visit(start)
    return sum(abs(to_go[source] - to_go[target]) for source, target in edges if source in seen)


def relabelled(figure: Figure, labels: Mapping[str, Sequence[str]]) -> Figure:
    """Give each of these edges several labels in one place, for steps to show one at a time."""
    parts = []
    for part in figure.parts:
        if part.key not in labels:
            parts.append(part)
            continue
        (label,) = (shape for shape in part.shapes if isinstance(shape, Text))
        parts.append(replace(part, shapes=tuple(s for s in part.shapes if s is not label)))
        for number, text in enumerate(labels[part.key]):
            parts.append(Part((replace(label, text=text),), label_key(part.key, number)))
    return replace(figure, parts=tuple(parts))


def state_card(machine: NFA | DFA, state: int, detail: str = "") -> Card:
    name, accepts = visible(machine.states[state]), state in machine.accepting
    return Card(
        shortened(name, 16),
        shortened(detail, 16),
        "green" if accepts else "blue",
        "double circle" if accepts else "circle",
        tooltip=f"{name} {detail}".strip() if max(len(name), len(detail)) > 16 else "",
    )


def edge_label(labels: Sequence[Characters | None]) -> str:
    """All that leads from one state to another: `a,b`, `[0-9]` or `a,ε`."""
    characters = Characters.union(label for label in labels if label is not None)
    if len(characters) <= 3 and "," not in characters:
        words = [visible(chr(code)) for span in characters.ranges for code in range(*span)]
    else:
        words = [str(characters)]
    words = ["'.'" if word == "." else word for word in words]  # alone, it is only a speck
    return ",".join(words + ["ε"] * (None in labels))
