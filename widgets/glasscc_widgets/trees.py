"""Pictures of trees: drawn where they are small enough, and otherwise as folding outlines."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

from markupsafe import Markup

from glasscc import limits
from glasscc_widgets import exports, svg
from glasscc_widgets.figure import Figure
from glasscc_widgets.markup import join, tag
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.tree_layout import Tree, draw_tree

DEEPEST_FOLD = 100  # browsers stop nesting elements at a few hundred levels
LARGEST_FOLDED = 60  # a subtree with more nodes than this starts open

Rows = Sequence[tuple[Tree, int]]


def forest(trees: Sequence[Tree], title: str, caption: str, notes: Sequence[str] = ()) -> Picture:
    """Each of `trees` in turn."""
    sizes = [size_of(tree) for tree in trees]

    @cache
    def drawn(tree: Tree) -> tuple[Figure, Markup]:
        figure = draw_tree(tree)
        return figure, svg.embedded(figure, f"{title}: {tree.card.text}")

    def draw(shown: int) -> Picture:
        bodies, texts, figures, room = [], [], [], shown
        for tree, size in zip(trees, sizes, strict=True):
            if size > limits.GRAPH_NODES and room:
                rows = list(islice(tree.walk(), room))
                bodies.append(_outline(rows))
            elif size <= room:
                rows = list(tree.walk())
                figure, html = drawn(tree)
                figures.append(figure)
                bodies.append(html)
            else:
                break
            texts.append(_indented(rows))
            room -= len(rows)
        too_large = f"A tree of more than {limits.GRAPH_NODES} nodes is shown as an outline."
        return picture(
            tag("div", bodies, class_="gc-forest"),
            "\n".join(texts),
            title=title,
            caption=caption,
            notes=[
                *notes,
                *[too_large] * (len(figures) < len(bodies)),
                *cut_short(shown - room, sum(sizes), "nodes"),
            ],
            exports=exports.of_figures(figures) if figures and len(figures) == len(trees) else None,
        )

    return fitted(draw, sum(sizes))


def size_of(tree: Tree) -> int:
    return sum(1 for _ in tree.walk())


def _outline(rows: Rows) -> Markup:
    """Nested <details>, which fold without a script."""
    open_folds: list[list[Markup]] = [[]]
    starts: list[int] = []

    def close_to(depth: int, end: int) -> None:
        while len(open_folds) > depth + 1:
            summary, *inside = open_folds.pop()
            indented = tag("div", inside, style="margin-left:16px")
            is_open = end - starts.pop() > LARGEST_FOLDED
            open_folds[-1].append(tag("details", tag("summary", summary), indented, open=is_open))

    for index, (node, depth) in enumerate(rows):
        close_to(depth, index)
        if node.children and depth < DEEPEST_FOLD:
            inside = tag("small", "   ", node.card.tooltip, class_="gc-hint")
            open_folds.append([_entry(node, depth) + inside])
            starts.append(index)
        else:
            open_folds[-1].append(tag("div", _entry(node, depth)))
    close_to(0, len(rows))
    return tag("div", open_folds[0], class_="gc-outline gc-scroll")


def _entry(node: Tree, depth: int) -> Markup:
    before = _level(depth) + (node.role and f"{node.role}: ")
    text = tag("span", node.card.text, class_=f"gc-{node.card.colour}")
    detail = node.card.detail and tag("small", " ", node.card.detail)
    return join([before and tag("small", before), text, detail])


def _indented(rows: Rows) -> str:
    return "\n".join(
        "  " * min(depth, DEEPEST_FOLD)
        + _level(depth)
        + (node.role and f"{node.role}: ")
        + node.card.text
        + (node.card.detail and f" : {node.card.detail}")
        for node, depth in rows
    )


def _level(depth: int) -> str:
    """Where indentation stops, a number takes over."""
    return f"(level {depth}) " if depth > DEEPEST_FOLD else ""
