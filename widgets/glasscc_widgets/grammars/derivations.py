"""The leftmost and the rightmost derivation of a sentence, on either side of their one tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from glasscc.grammars.earley import Chart
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.rules import EMPTY, Rules
from glasscc.grammars.trees import Tree
from glasscc_widgets import exports
from glasscc_widgets.grammars import parse_trees
from glasscc_widgets.grammars.echo import coloured, listed, written
from glasscc_widgets.grammars.membership import parsed, rejection
from glasscc_widgets.grammars.parse_trees import keys_beneath, node_key
from glasscc_widgets.grammars.stacking import stacked
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Frame, Panel, Piece, Row, Scene, Step, Table, pieces_of
from glasscc_widgets.tables import text_table

MOST_STEPS = 40  # of each derivation, when its tree is too large to draw
LONGEST_FORM = 24  # symbols


@dataclass
class Derivation:
    name: str
    rows: list[Row] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    @property
    def panel(self) -> Panel:
        return Panel(f"{self.name.capitalize()} derivation", Table(("", "rule"), self.rows))

    @property
    def text(self) -> str:
        cells = [["".join(p.text for p in pieces_of(c)) for c in row.cells] for row in self.rows]
        return f"{self.panel.title}\n{text_table(cells)}"


def derivation(grammar: Grammar, tokens: Sequence[str], at: int | None = None) -> Picture:
    if isinstance(trees := parsed(grammar, tokens), Chart):
        return rejection(grammar, tokens, trees)
    if not trees[1:]:
        return play(_scene(grammar.rules, trees[0], "Derivations"), at)
    titles = "Derivations of the first tree", "Derivations of the second tree"
    first, second = (_scene(grammar.rules, *each) for each in zip(trees, titles, strict=True))
    ambiguous = "One sentence has two leftmost derivations, so the grammar is ambiguous."
    second = replace(second, caption="", notes=[*second.notes, ambiguous])
    drawn = stacked([play(first, at), play(second, at)])
    both = Scene("Derivations of two trees", [*first.shelves, *second.shelves], notes=second.notes)
    return drawn if at else replace(drawn, exports=exports.of_frame(both, Frame()))


def _scene(rules: Rules, tree: Tree, title: str) -> Scene:
    is_large = bool(parse_trees.notes(tree))
    left, right = (
        _derive(rules, tree, name, MOST_STEPS if is_large else None)
        for name in ("leftmost", "rightmost")
    )
    text = f"{left.text}\n\n{right.text}"
    if is_large:
        count = sum(node.production is not None for node in tree.nodes())
        note = f"The tree is too large to draw. Of each derivation's {count:,} steps, "
        note += f"the first {len(left.rows) - 1} are shown."
        return Scene(title, [[left.panel, right.panel]], text=text, notes=[note])
    grown = [key for step in left.steps for key in step.show if key.startswith("tree")]
    restart = replace(right.steps[0], hide=grown)
    ending = Step("Two orders, one tree: both derivations use the same rule at every node.")
    return Scene(
        title,
        [[left.panel, Panel("Parse tree", parse_trees.figure(tree, "tree")), right.panel]],
        [*left.steps, restart, *right.steps[1:], ending],
        text,
        caption="Each line replaces one nonterminal of the line above: the one in orange.",
    )


def _derive(rules: Rules, tree: Tree, name: str, most: int | None) -> Derivation:
    found, numbered = Derivation(name), parse_trees.numbers(tree)
    expanded, where = None, 0
    for line, (form, place) in enumerate(
        islice(tree.derivation(name == "rightmost"), most and most + 1)
    ):
        row, fresh = (
            f"{name}{line}",
            range(where, where + len(expanded.children) if expanded else 1),
        )
        symbols = _form(rules, form, place, where, row)
        lit = [f"{row}.{position}" for position in fresh]
        if expanded and (rule := expanded.production):
            found.rows.append(
                Row([["⇒", *symbols], Piece(f"({rule.number})", colour="quiet")], row)
            )
            spelt = f"{written(rule.head)} → {listed(rule.body, LONGEST_FORM) or EMPTY}"
            spelt = spelt.replace("`", r"\x60")  # or it would end the code early
            sentence = f"Expand the {name} nonterminal, by rule {rule.number}, `{spelt}`."
            sentence += " Only terminals are left." * (place is None)
            beneath = keys_beneath(expanded, numbered, "tree")
            near = [f"{name}{line - 1}.{where}", node_key("tree", numbered[expanded])]
            found.steps.append(Step(sentence, [row, *beneath], lit=[*lit, *beneath], near=near))
        else:
            found.rows.append(Row([[" ", *symbols], ""], row))
            sentence = f"The {name} derivation begins with the start symbol."
            found.steps.append(Step(sentence, [row], lit=[*lit, node_key("tree", 0)]))
        if place is not None:
            expanded, where = form[place], place
    return found


def _form(
    rules: Rules, form: Sequence[Tree], place: int | None, changed: int, row: str
) -> list[str | Piece]:
    """A long one is cut down to the part around the change."""
    first = max(0, min(changed - LONGEST_FORM // 2, len(form) - LONGEST_FORM))
    pieces: list[str | Piece] = [" …"] * (first > 0)
    for position, node in enumerate(form[first : first + LONGEST_FORM], first):
        piece = coloured(rules, node.symbol, f"{row}.{position}")
        pieces += " ", replace(piece, colour="orange") if position == place else piece
    return pieces + [" …"] * (first + LONGEST_FORM < len(form)) or [f" {EMPTY}"]
