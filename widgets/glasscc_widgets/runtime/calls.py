"""The picture `calls`: the activation tree, with arguments and results."""

from collections.abc import Iterator

from glasscc import limits
from glasscc.runtime.call_tree import Call, CallTree, call_tree
from glasscc.runtime.launch import Rerun
from glasscc_widgets import exports, svg
from glasscc_widgets.figure import Card, Colour, excerpt, shortened
from glasscc_widgets.markup import tag
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.tree_layout import Tree, draw_tree

TITLE = "Activation tree"
CAPTION = "Each call hangs from its caller, in the order made. The library's are left out."
LONGEST_VALUE, LONGEST_CALL = 28, 64
TALLEST = 900  # pixels; a taller tree scrolls
# Red is kept for calls that never returned.
COLOURS: tuple[Colour, ...] = ("blue", "green", "purple", "orange")


def calls(rerun: Rerun) -> Picture:
    if rerun.launch is None:
        return aside("Nothing ran, so there are no calls to draw. Add a line that makes one.")
    run = call_tree(rerun)
    if run.root is None:
        return aside("The run was stopped before its first call.")
    names = dict.fromkeys(call.name for call, _ in run.root.walk() if call is not run.root)
    colours = {name: COLOURS[number % len(COLOURS)] for number, name in enumerate(names)}
    tree = _tree(run.root, colours)
    figure = draw_tree(tree)
    body = svg.embedded(figure, TITLE)
    return picture(
        tag("div", body, class_="gc-scroll", tabindex=0) if figure.height > TALLEST else body,
        "\n".join(_text(node.card, depth) for node, depth in tree.walk()),
        title=TITLE,
        caption=CAPTION,
        notes=list(_notes(run, run.root)),
        exports=exports.of_figures([figure]),
    )


def _tree(call: Call, colours: dict[str, Colour]) -> Tree:
    children = [_tree(child, colours) for child in call.children]
    if call.folded:
        more = f"{call.folded:,} more {'call' if call.folded == 1 else 'calls'}"
        children.insert(-1, Tree(Card(more, colour="quiet", outline="dashed")))
    return Tree(_card(call, colours.get(call.name, "text")), tuple(children))


def _card(call: Call, colour: Colour) -> Card:
    values = ", ".join(shortened(value, LONGEST_VALUE) for _, value in call.arguments)
    text = f"{shortened(call.name)}({shortened(values, LONGEST_CALL)})"
    text = text if call.name else "this cell"
    facts = [excerpt(call.site)] if call.site else []
    facts += [f"{name} = {shortened(value, 200)}" for name, value in call.arguments]
    tooltip = "\n".join(facts)
    if not call.has_returned:
        return Card(text, "never returned", "red", "dashed", tooltip)
    result = call.result and f" → {shortened(call.result, LONGEST_VALUE)}"
    return Card(text + result, colour=colour, tooltip=tooltip)


def _text(card: Card, depth: int) -> str:
    return "  " * depth + card.text + (card.detail and f": {card.detail}")


def _notes(run: CallTree, root: Call) -> Iterator[str]:
    is_cell = not root.name  # its statements run in a function, but no one called it
    total, depth = root.size - is_cell, run.depth - is_cell
    yield f"{total:,} call{'s' * (total != 1)}, with at most {depth:,} in progress at once."
    if run.unfinished:
        how = "`exit` ended the run" if run.has_finished else "The run was stopped"
        yield f"{how} in `{shortened(run.unfinished[-1])}`." if run.unfinished[-1] else f"{how}."
    if any(call.folded for call, _ in root.walk()):
        yield (
            f"A tree of more than {limits.GRAPH_NODES} nodes is folded: it keeps its top levels, "
            "and each caller's first calls and its last. The grey boxes count all the rest."
        )
