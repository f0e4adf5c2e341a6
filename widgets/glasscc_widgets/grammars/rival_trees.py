"""The two trees of an ambiguity, as figures small enough to compare."""

from glasscc.grammars.ambiguity import Ambiguity
from glasscc.grammars.rules import spelt
from glasscc.grammars.trees import Tree
from glasscc_widgets import tree_layout
from glasscc_widgets.figure import Card, Colour, Figure, shortened
from glasscc_widgets.grammars import parse_trees

MOST_NODES = 28  # in a tree that is drawn whole
HUES: tuple[Colour, Colour] = ("orange", "purple")


def figures(ambiguity: Ambiguity) -> tuple[list[Figure], bool]:
    """The figures, and whether they were cut down to where the trees differ."""
    trees = ambiguity.trees
    shapes = _shapes(trees)
    is_cut = any(len(list(tree.nodes())) > MOST_NODES for tree in trees)
    roots = _parting(trees, shapes) if is_cut else trees
    drawn = []
    for root, rival, fork, hue in zip(roots, roots[::-1], ambiguity.forks, HUES, strict=True):
        shared = {shapes[node] for node in rival.nodes()} if is_cut else set()
        inner = parse_trees.opened(root)
        folded = {node for node in inner if shapes[node] in shared and node is not fork}
        drawn.append(_figure(root, set(inner) - folded, fork, hue))
    return drawn, is_cut


def _shapes(trees: tuple[Tree, Tree]) -> dict[Tree, int]:
    """Nodes have the same number if they are alike all the way down."""
    numbers: dict[object, int] = {}
    shapes: dict[Tree, int] = {}
    for node in reversed([node for tree in trees for node in tree.nodes()]):
        shape = node.production or node.symbol, *(shapes[child] for child in node.children)
        shapes[node] = numbers.setdefault(shape, len(numbers))
    return shapes


def _parting(trees: tuple[Tree, Tree], shapes: dict[Tree, int]) -> tuple[Tree, Tree]:
    """The lowest nodes outside which the trees agree."""
    one, other = trees
    while one.production is other.production:
        pairs = zip(one.children, other.children, strict=True)
        unlike = [(a, b) for a, b in pairs if shapes[a] != shapes[b]]
        if len(unlike) != 1:
            break
        [(one, other)] = unlike
    return one, other


def _figure(root: Tree, opened: set[Tree], fork: Tree, hue: Colour) -> Figure:
    shown = [root]
    for node in shown:  # it grows as we go
        shown += node.children if node in opened else ()
    drawn: dict[Tree, tree_layout.Tree] = {}
    for node in reversed(shown):
        name, colour = shortened(node.symbol), hue if node is fork else "blue"
        children: tuple[tree_layout.Tree, ...] = ()
        if not node.production:
            card = Card(name, colour="green", outline="pill")
        elif node in opened:
            card = Card(name, colour=colour, tooltip=str(node.production))
            empty = tree_layout.Tree(Card(spelt(()), colour="quiet", outline="none"))
            children = tuple(drawn[child] for child in node.children) or (empty,)
        else:
            card = Card(name, shortened(spelt(node.leaves), 24), colour, "dashed")
        drawn[node] = tree_layout.Tree(card, children)
    return tree_layout.draw_tree(drawn[root])
