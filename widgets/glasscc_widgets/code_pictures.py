"""Pictures of C at each stage of its translation, and of assembled MIPS."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from markupsafe import Markup

from glasscc import limits
from glasscc.frontend.parse_tree import ParseTree
from glasscc.frontend.tokens import Token
from glasscc.ir import references
from glasscc.ir.code import LIBRARY_PREFIX
from glasscc.program import Translation
from glasscc.targets import BACKENDS, TARGETS
from glasscc_widgets import colouring, exports, ir_tables
from glasscc_widgets.ast_trees import unit_trees
from glasscc_widgets.figure import Card, Colour, excerpt, shortened
from glasscc_widgets.machine_code import listing
from glasscc_widgets.markup import tag
from glasscc_widgets.messages import aside
from glasscc_widgets.panes import Pane, side_by_side, source_pane
from glasscc_widgets.picture import Picture, cut_short, fitted, picture
from glasscc_widgets.tables import html_table, text_table
from glasscc_widgets.target_panes import for_comparing, target_pane
from glasscc_widgets.tree_layout import Tree
from glasscc_widgets.trees import forest, size_of

__all__ = ["PICTURES", "listing"]

LANGUAGES = {"c": "C", "cmm": "C--", "minidecaf": "MiniDecaf", "cminus": "C-minus", "c0": "C0"}
USUAL_PANES = ("c", "ir", "mips")
PROCESSORS = frozenset(name for name, backend in BACKENDS.items() if not backend.needs_source)
TOP_LEVEL_LISTS = frozenset(
    {"items", "ExtDefList", "definitions", "declarations", "constants", "variables", "functions"}
)
# The lists of the C-- course's grammar, each of which holds one item and the rest of the list.
NESTED_LISTS = frozenset(
    {"ExtDefList", "ExtDecList", "VarList", "StmtList", "DefList", "DecList", "Args"}
)


def tokens(translation: Translation) -> Picture:
    """The words that the scanner cuts the text into, each with its kind."""
    found = translation.tokens
    if not found:
        return aside("There are no tokens here.")

    def draw(shown: int) -> Picture:
        lines = [(str(n), list(line)) for n, line in groupby(found[:shown], lambda t: t.span.line)]
        rows = [(tag("span", n, class_="gc-margin"), map(_token, line)) for n, line in lines]
        text = text_table([(n, "  ".join(f"{t.kind}‹{t.text}›" for t in ts)) for n, ts in lines])
        has_macros = any(map(_is_from_macro, found[:shown]))
        return picture(
            tag("div", html_table((), rows), class_="gc-tokens"),
            text,
            title="Tokens",
            caption="Line by line, with each token's kind beneath it."
            + " Dashed ones came out of a macro." * has_macros,
            notes=cut_short(shown, len(found), "tokens"),
            exports=exports.of_table(
                ("line", "kind", "text"), [(n, t.kind, t.text) for n, ts in lines for t in ts]
            ),
        )

    return fitted(draw, len(found))


def tree(translation: Translation) -> Picture:
    """The parse tree: how the grammar groups the tokens."""
    return parse_tree(translation.parse_tree(), translation.dialect)


def parse_tree(root: ParseTree, dialect: str = "c") -> Picture:
    limits.allow_nesting()
    is_large = _count_nodes(root) > limits.GRAPH_NODES
    whole = _parse_tree(root, NESTED_LISTS if is_large else frozenset())
    items = [
        item
        for child in whole.children
        for item in (child.children if child.card.text in TOP_LEVEL_LISTS else [child])
    ]
    is_split = size_of(whole) > limits.GRAPH_NODES and len(items) > 1
    shape = "Lists are flattened, and chains of rules are shortened."
    if dialect == "cmm":
        shape = "A rule that derived nothing is left out." + " Lists are flattened." * is_large
    return forest(
        items if is_split else [whole],
        "Parse tree",
        f"The boxes are the tokens. {shape}",
        ["The whole tree is too large to draw, so its top-level items are shown in turn."]
        * is_split,
    )


def ast(translation: Translation) -> Picture:
    """The abstract syntax tree, with each expression's type and every implicit conversion."""
    limits.allow_nesting()
    trees = unit_trees(translation.checked)
    if not trees:
        return aside("There is no function, statement or variable here to draw.")
    caption = "Under each value is its type. A dashed box is an implicit conversion."
    return forest(trees, "Abstract syntax tree", caption)


def ir(translation: Translation) -> Picture:
    """The three-address code."""
    return _listing(translation, "ir")


def quads(translation: Translation) -> Picture:
    """The three-address code as quadruples: an operator, two arguments and a result."""
    return ir_tables.quads(translation.module)


def triples(translation: Translation) -> Picture:
    """The three-address code as triples, which know a temporary by the number of its row."""
    return ir_tables.triples(translation.module)


def mips(translation: Translation) -> Picture:
    """The MIPS assembly code."""
    return _listing(translation, "mips")


def riscv(translation: Translation, expand: str | None = None) -> Picture:
    """The RISC-V assembly code; `--expand` spells out its pseudo-instructions."""
    return _listing(translation, "riscv", expand)


def x86(translation: Translation) -> Picture:
    """The 386 assembly code, in Intel syntax."""
    return _listing(translation, "x86")


def llvm(translation: Translation) -> Picture:
    """The LLVM IR, to compare with clang's."""
    return _listing(translation, "llvm")


def pcode(translation: Translation) -> Picture:
    """The P-code, for a stack machine."""
    return _listing(translation, "pcode")


def stages(
    translation: Translation, panes: Sequence[str] = USUAL_PANES, expand: str | None = None
) -> Picture:
    """C, three-address code and MIPS, or other `--panes`; point at a line to light the rest."""
    steps: dict[object, int] = {}
    names = ("c", *TARGETS) if "all" in panes else panes
    # `all` is more than a screen can hold, so the rest wait behind their switches.
    opened = [name for name in panes if name != "all"] or USUAL_PANES
    is_comparison = len(PROCESSORS.intersection(opened)) > 1
    drawn = []
    for name in names:
        pane = replace(_pane(translation, name, steps, expand), is_open=name in opened)
        is_compared = is_comparison and name in PROCESSORS
        drawn.append(for_comparing(pane, is_crowded=len(opened) > 2) if is_compared else pane)
    caption = "Point at a line to light its counterparts. Or click one, and use the arrow keys."
    return side_by_side(drawn, "Stages", caption, _notes(translation, names))


PICTURES: dict[str, Callable[[Translation], Picture]] = {
    draw.__name__: draw
    for draw in (stages, tokens, tree, ast, ir, quads, triples, mips, riscv, x86, llvm, pcode)
}


def _token(token: Token) -> Markup:
    is_expanded = _is_from_macro(token)
    chip = tag(
        "span",
        tag("code", shortened(token.text, 80)),
        tag("br"),
        tag("small", token.kind),
        class_=f"gc-token gc-{_colour(token)}" + " gc-expanded" * is_expanded,
        style="display:inline-block;text-align:center;padding:2px 7px",
        title=f"from {shortened(token.span.text, 60)}" if is_expanded else None,
    )
    return chip + " "


def _colour(token: Token) -> Colour:
    """Mostly by its text, since the kind INT is a keyword in C and a number in C--."""
    if token.kind in ("ID", "TYPE_NAME"):
        return "blue"
    if token.text.endswith(("'", '"')):
        return "red"
    if token.text.removeprefix(".")[:1].isdigit():
        return "orange"
    return "purple" if token.text.isidentifier() else "text"


def _is_from_macro(token: Token) -> bool:
    return token.text != token.span.text.replace("\\\n", "")


def _count_nodes(root: ParseTree) -> int:
    """Without recursion: a nested list is as deep as it is long."""
    count, waiting = 0, [root]
    while waiting:
        count += 1
        waiting += waiting.pop().children
    return count


def _parse_tree(node: ParseTree, flattened: frozenset[str]) -> Tree:
    if node.token:
        colour = _colour(node.token)
        return Tree(Card(shortened(node.token.text), colour=colour, tooltip=node.symbol))
    parts = list(node.children)
    while node.symbol in flattened and parts and parts[-1].symbol == node.symbol:
        parts += parts.pop().children
    children = [_parse_tree(part, flattened) for part in parts]
    empty = Tree(Card("ε", colour="quiet", outline="none"))
    return Tree(
        Card(node.symbol, outline="none", tooltip=excerpt(node.span)), tuple(children or [empty])
    )


def _listing(translation: Translation, target: str, expand: str | None = None) -> Picture:
    pane = _pane(translation, target, {}, expand)
    if not any(row.text.strip() for row in pane.rows):
        return aside("There is no function, statement or variable here to translate.")
    caption = f"Each group is numbered with its line of {LANGUAGES[translation.dialect]}."
    return side_by_side([pane], pane.title, caption, _notes(translation, [target]))


def _pane(
    translation: Translation, name: str, steps: dict[object, int], expand: str | None
) -> Pane:
    source, dialect = translation.source, translation.dialect
    if name == "c":
        return source_pane(source, LANGUAGES[dialect], colouring.SOURCE[dialect])
    expand = expand if name == "riscv" else None
    return target_pane(name, translation.listing(name, expand), source, steps, expand)


def _notes(translation: Translation, names: Sequence[str]) -> list[str]:
    notes = [*_folded_library(translation)]
    if "pcode" in names and translation.options:
        notes.append("P-code is made from the syntax tree, so the optimiser does not change it.")
    return notes


def _folded_library(translation: Translation) -> Sequence[str]:
    used = references.outside_references(translation.module)
    names = [f"`{n.removeprefix(LIBRARY_PREFIX)}`" for n in used if n.startswith(LIBRARY_PREFIX)]
    return [f"The library's code is left out: {', '.join(sorted(names))}."] if names else []
