"""A block's DAG, laid out once, with what each instruction adds to it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from glasscc import limits
from glasscc.ir import code as ir
from glasscc.ir.notation import Notation
from glasscc.ir.operands import written_by
from glasscc.ir.operators import COMMUTATIVE
from glasscc.optimize.dag import Dag, Node
from glasscc.optimize.memory import Aliases
from glasscc_widgets.figure import (
    Box,
    Card,
    Curve,
    Figure,
    Part,
    Point,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.graphs import Edge, Graph, draw_graph
from glasscc_widgets.graphviz_worker import LayoutError

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
KILLED = "(killed)"


@dataclass(frozen=True)
class Moment:
    """The DAG just after one instruction."""

    node: Node | None  # the instruction's own
    is_new: bool
    tags: Sequence[str]  # for each node that exists, the names attached to it
    killed: Sequence[Node]  # by this instruction
    vacated: Node | None  # where the name that it assigns was attached before


class Growth:
    def __init__(
        self, instructions: Sequence[ir.Instruction], aliases: Aliases, notation: Notation, key: str
    ) -> None:
        """Raises LayoutError if there is too much to draw. Each part's key starts with `key`."""
        self.notation, self.key, self.dag = notation, key, Dag((), aliases)
        self.moments: dict[ir.Instruction, Moment] = {}
        for instruction in instructions:
            self.moments[instruction] = self._add(instruction)
            if len(self.dag.nodes) > limits.GRAPH_NODES:
                raise LayoutError(f"at most {limits.GRAPH_NODES} nodes are drawn")
        self.labels = list(self._labels())

    def _add(self, instruction: ir.Instruction) -> Moment:
        dag, dest = self.dag, written_by(instruction)
        alive = [node for node in dag.nodes if not node.is_killed]
        was = next((node for node in dag.nodes if dest in node.names), None)
        was = was if was and was.leaf != dest else None
        dag.add(instruction)
        made = next((node for node in dag.nodes if node.instruction is instruction), None)
        node = dag.value(dest) if dest else made
        killed = [each for each in alive if each.is_killed]
        tags = list(map(self._tag, dag.nodes))
        return Moment(node, made is not None, tags, killed, None if was is node else was)

    def _tag(self, node: Node) -> str:
        names = ", ".join(variable.name for variable in node.names if variable != node.leaf)
        return f"{shortened(names)} {KILLED * node.is_killed}".strip()

    def _labels(self) -> Iterator[str]:
        versions: Counter[ir.Operand] = Counter()  # a call may give a global a value we cannot know
        for node in self.dag.nodes:
            match node.leaf, node.instruction:
                case ir.Var(name) as variable, _:
                    yield name + str(versions[variable]).translate(SUBSCRIPTS)
                    versions[variable] += 1
                case ir.Address(ir.Var(name, None)), _ if self.notation.book:
                    yield name
                case ir.Address() | ir.Const() as leaf, _:
                    yield self.notation.operand(leaf)
                case _, instruction:
                    yield _operator(instruction) or node.op

    def node_key(self, node: Node) -> str:
        return f"{self.key} node {node.number}"

    def _tag_key(self, number: int, tag: str) -> str:
        return f"{self.key} tag {number} {tag}"

    def keys_after(self, instruction: ir.Instruction) -> set[str]:
        """The parts of the figure that are to be seen once the instruction has been added."""
        keys = set()
        for node, tag in zip(self.dag.nodes, self.moments[instruction].tags, strict=False):
            keys |= {self.node_key(node), f"{self.node_key(node)} edges"}
            keys |= {self._tag_key(node.number, tag)} if tag else set()
        return keys

    def figure(self) -> Figure:
        nodes = self.dag.nodes
        tags = [
            dict.fromkeys(m.tags[n] for m in self.moments.values() if n < len(m.tags) and m.tags[n])
            for n in range(len(nodes))
        ]
        # Graphviz is asked to leave room in each node for the longest list of names that it has.
        cards = {
            self.node_key(node): Card(
                f"{label}  {max(names, key=text_width)}" if names else label,
                outline="box" if node.leaf else "pill",
            )
            for node, label, names in zip(nodes, self.labels, tags, strict=True)
        }
        drawn = draw_graph(Graph(cards, [e for node in nodes for e in self._edges(node)], "down"))
        parts = {part.key: part for part in drawn.parts if part.key in cards}
        overlays = []
        for node, label, names in zip(nodes, self.labels, tags, strict=True):
            part = parts[self.node_key(node)]
            box = part.shapes[0]
            assert isinstance(box, Box)
            left, y = box.centre.x - text_width(cards[part.key].text) / 2, box.centre.y
            text = Text(Point(left, y), label, is_flush_left=True)
            parts[part.key] = replace(part, shapes=(box, text))
            beside = Point(left + text_width(label + "  "), y)
            top, bottom = (Point(left + text_width(label + " "), y + dy) for dy in (-8, 8))
            divider = Curve((top, top, bottom, bottom), thickness=1)
            for tag in names:
                written = Text(beside, tag, "red" if KILLED in tag else "blue", is_flush_left=True)
                overlays.append(Part((divider, written), self._tag_key(node.number, tag)))
        edges = (part for part in drawn.parts if part.key not in cards)
        return replace(drawn, parts=(*edges, *parts.values(), *overlays))

    def _edges(self, node: Node) -> Iterator[Edge]:
        """The layout may put either operand on the left, so where order matters it is written."""
        is_ordered = len(set(node.children)) > 1 and node.op not in (*COMMUTATIVE, "offset")
        tail = self.node_key(node)
        for place, child in enumerate(_operands(node), 1):
            yield Edge(tail, self.node_key(child), str(place) * is_ordered, key=f"{tail} edges")

    def formula(self, node: Node) -> str:
        """Such as `+(n1, n2)`. A leaf is known by its label, and any other node by its number."""
        operands = (self.labels[c.number] if c.leaf else self.name(c) for c in _operands(node))
        return self.labels[node.number] + (f" ({', '.join(operands)})" if node.children else "")

    def name(self, node: Node) -> str:
        return f"n{sum(not other.leaf for other in self.dag.nodes[: node.number + 1])}"


def _operands(node: Node) -> Sequence[Node]:
    """In the order in which they are written: `a[j] = y` has its value last."""
    if isinstance(node.instruction, ir.Store):
        address, value, *index = node.children
        return (address, *index, value)
    return node.children


def _operator(instruction: ir.Instruction | None) -> str:
    match instruction:
        case ir.Offset():
            return "+"
        case ir.Load(index=index):
            return "=[]" if index else "load"
        case ir.Store(index=index):
            return "[]=" if index else "store"
        case ir.Branch(op):
            return f"if {op}"
        case ir.Call(_, function):
            return f"call {function.removeprefix(ir.LIBRARY_PREFIX)}"
    return ""


def overlaid(figures: Sequence[Figure]) -> Figure:
    """In one place, for a player that shows one of them at a time."""
    width, height = max(f.width for f in figures), max(f.height for f in figures)
    return Figure(width, height, tuple(part for figure in figures for part in figure.parts))
