"""Parse trees as figures. A node's number is its place in `tree.nodes()`, counted from 0."""

from collections.abc import Collection
from dataclasses import replace

from glasscc.grammars.rules import EMPTY
from glasscc.grammars.trees import Tree
from glasscc_widgets import tree_layout
from glasscc_widgets.figure import Card, Figure, shortened

MOST_NODES = 150


def node_key(prefix: str, number: int) -> str:
    return f"{prefix}n{number}"


def edge_key(prefix: str, child: int) -> str:
    """The edge that comes down to node number `child`."""
    return f"{prefix}e{child}"


def empty_key(prefix: str, parent: int) -> str:
    """The ε beneath node number `parent`, with its edge. It is no node, so it has no number."""
    return f"{prefix}z{parent}"


def numbers(tree: Tree) -> dict[Tree, int]:
    return {node: number for number, node in enumerate(tree.nodes())}


def keys_beneath(node: Tree, numbered: dict[Tree, int], prefix: str = "") -> list[str]:
    """What appears when `node` is expanded: its children and their edges, or its ε."""
    if node.production and not node.children:
        return [empty_key(prefix, numbered[node])]
    return [key(prefix, numbered[child]) for child in node.children for key in (node_key, edge_key)]


def opened(tree: Tree) -> list[Tree]:
    """The nodes whose children are drawn: all of them or, in a large tree, those near the root."""
    queue, found = [tree], []
    for node in queue:  # it grows as we go
        if node.production and len(queue) + len(node.children) <= MOST_NODES:
            found.append(node)
            queue += node.children
    return found


def notes(tree: Tree) -> list[str]:
    """What to say beneath the figure, if it leaves anything out."""
    total = sum(1 for _ in tree.nodes())
    drawn = 1 + sum(len(node.children) for node in opened(tree))
    note = f"The tree has {total:,} nodes. The top {drawn} are drawn, and a dashed box holds more."
    return [note] * (drawn < total)


def figure(tree: Tree, prefix: str = "", stressed: Collection[Tree] = ()) -> Figure:
    """The `stressed` nodes are in orange. Past MOST_NODES only the top is drawn: see `notes`."""
    numbered, inner = numbers(tree), opened(tree)
    is_open = set(inner).__contains__
    shapes: dict[Tree, tree_layout.Tree] = {}
    edges: dict[str, str] = {}
    for node in reversed([tree, *(child for parent in inner for child in parent.children)]):
        number = numbered[node]
        children = tuple(shapes[child] for child in node.children if is_open(node))
        if is_open(node) and not children:
            empty = Card(EMPTY, colour="quiet", outline="none")
            children = (tree_layout.Tree(empty, key=empty_key(prefix, number)),)
        card = _card(node, is_open(node))
        card = replace(card, colour="orange") if node in stressed else card
        shapes[node] = tree_layout.Tree(card, children, key=node_key(prefix, number))
        edges[node_key(prefix, number)] = edge_key(prefix, number)
    drawn = tree_layout.draw_tree(shapes[tree])
    # The layout gives an edge its child's key, and puts the edges first: one fewer than the nodes.
    count = len(drawn.parts) // 2
    rekeyed = (replace(part, key=edges.get(part.key, part.key)) for part in drawn.parts[:count])
    return replace(drawn, parts=(*rekeyed, *drawn.parts[count:]))


def _card(node: Tree, is_open: bool) -> Card:
    name = shortened(node.symbol)
    if node.production is None:
        return Card(name, colour="green", outline="pill")
    rule = f"({node.production.number}) {node.production}"
    return Card(name, colour="blue", outline="box" if is_open else "dashed", tooltip=rule)
