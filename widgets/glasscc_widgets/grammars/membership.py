"""Whether any grammar derives a sentence: its tree, two of its trees, or where it goes wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glasscc.diagnostics import CompileError
from glasscc.grammars.earley import Chart
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.parsing import Accepted, Stuck
from glasscc.grammars.rules import EMPTY, Production
from glasscc.grammars.shift_reduce import Reduced
from glasscc.grammars.trees import Tree
from glasscc_widgets.grammars import parse_trees
from glasscc_widgets.grammars.echo import listed, written
from glasscc_widgets.markup import tag
from glasscc_widgets.messages import aside
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Passage, Piece, Scene
from glasscc_widgets.tables import columns

NEARBY = 12  # tokens shown on each side of a mistake
MOST_EXPECTED, LONGEST_BRACKETS = 60, 20_000


def parsed(grammar: Grammar, tokens: Sequence[str]) -> list[Tree] | Chart:
    """One tree or two; or else the chart, which knows where the input went wrong."""
    chart = Chart(grammar.rules, tokens)
    return chart.trees() or chart


def verdict(grammar: Grammar, tokens: Sequence[str]) -> Picture:
    """In a line or two. Nobody asked for it, so a limit is told of and stops nothing."""
    try:
        found = parsed(grammar, tokens)
    except CompileError as error:
        return aside(f"There is no verdict on the input: {error.diagnostics[0].message}.")
    if isinstance(found, list):
        trees = "more than one parse tree" if found[1:] else "one parse tree"
        mark, colour, text = "✓", "green", f"The input is a sentence, with {trees}."
    else:
        reasons = "  ".join(_reasons(grammar, tokens, found))
        mark, colour, text = "✗", "red", f"The input is not a sentence. {reasons}"
    return picture([tag("b", mark, class_=f"gc-{colour}"), " ", text], f"{mark} {text}")


def tree(grammar: Grammar, tokens: Sequence[str]) -> Picture:
    if isinstance(trees := parsed(grammar, tokens), Chart):
        return rejection(grammar, tokens, trees)
    if not trees[1:]:
        title = "✓ A sentence, with one parse tree"
        return play(replace(_scene(trees[0]), title=title, text=f"{title}\n{_brackets(trees[0])}"))
    first, second = map(_phrases, trees)
    panels = [
        Panel(title, parse_trees.figure(each, stressed=[own[key] for key in own.keys() - other]))
        for title, each, own, other in [
            ("First tree", trees[0], first, second),
            ("Second tree", trees[1], second, first),
        ]
    ]
    title = "✓ A sentence, with more than one parse tree"
    caption = "So the grammar is ambiguous. What a tree builds differently is in orange."
    text = "\n".join([f"{title}: the grammar is ambiguous.", *map(_brackets, trees)])
    notes = [*parse_trees.notes(trees[0]), _on_precedence(grammar, tokens, trees)]
    return play(Scene(title, [panels], text=text, caption=caption, notes=notes))


def plain_tree(tree: Tree) -> Picture:
    return play(_scene(tree))


def _scene(tree: Tree) -> Scene:
    caption = "Its leaves, read in order, spell the input."
    panel = Panel("", parse_trees.figure(tree))
    notes = parse_trees.notes(tree)
    return Scene("Parse tree", [[panel]], text=_brackets(tree), caption=caption, notes=notes)


def _brackets(tree: Tree) -> str:
    text = repr(tree)
    return text if len(text) <= LONGEST_BRACKETS else text[:LONGEST_BRACKETS] + "…"


def _phrases(tree: Tree) -> dict[tuple[Production, tuple[int, ...]], Tree]:
    """Each inner node, by its rule and the places in the input where its children begin and end."""
    nodes = list(tree.nodes())
    length: dict[Tree, int] = {}
    for node in reversed(nodes):
        length[node] = sum(length[child] for child in node.children) if node.production else 1
    start, phrases = {tree: 0}, {}
    for node in nodes:
        cuts = [start[node]]
        for child in node.children:
            start[child] = cuts[-1]
            cuts.append(cuts[-1] + length[child])
        if node.production:
            phrases[node.production, tuple(cuts)] = node
    return phrases


def _on_precedence(grammar: Grammar, tokens: Sequence[str], trees: Sequence[Tree]) -> str:
    if not grammar.rules.precedence:
        return (
            "The rules do not choose. Where the trees group operators differently, "
            "precedence such as `%left`, if declared, would choose for an LR parser."
        )
    ignored = "These trees come from the rules alone"
    events: list[object] = []
    try:
        ending = grammar.table("lalr").parse(tokens, events.append)
    except CompileError:
        return f"{ignored}, without the declared precedence."
    if isinstance(ending, Stuck):
        return f"{ignored}. With the declared precedence, the LALR(1) parser rejects the input."
    if not isinstance(ending, Accepted):
        return f"{ignored}. Even with the declared precedence, the LALR(1) parser cannot choose."
    # Reductions, backwards, are the rightmost derivation, which fixes the tree.
    made = [event.production for event in reversed(events) if isinstance(event, Reduced)]
    chosen = "another, which `--show parse` builds"
    for name, each in zip(("the first", "the second"), trees, strict=True):
        if made == [rule for rule in _rightmost(each) if rule is not grammar.rules.goal]:
            chosen = name
    return f"{ignored}. With the declared precedence, the LALR(1) parser chooses {chosen}."


def _rightmost(tree: Tree) -> Iterator[Production]:
    pending = [tree]
    while pending:
        if production := (node := pending.pop()).production:
            yield production
            pending += node.children


def rejection(grammar: Grammar, tokens: Sequence[str], chart: Chart) -> Picture:
    """The input, with a mark beneath the first token that no sentence has in that place."""
    place = min(chart.read, len(tokens))
    words = [*map(written, tokens[max(0, place - NEARBY) : place]), ""]
    before = "… " * (place > NEARBY) + " ".join(words)
    culprit = written(tokens[place]) if place < len(tokens) else "" if tokens else EMPTY
    after = ["", *map(written, tokens[place + 1 : place + 1 + NEARBY])]
    after += ["…"] * (place + 1 + NEARBY < len(tokens))
    carets = " " * columns(before) + "^" * max(1, columns(culprit))
    excerpt = [
        Piece(before, colour="green"),
        Piece(culprit, colour="red"),
        Piece(" ".join(after) + "\n", colour="quiet"),
        Piece(carets, colour="red"),
    ]
    reasons = "\n".join(_reasons(grammar, tokens, chart))
    title = "✗ Not a sentence"
    text = "\n".join([title, "".join(piece.text for piece in excerpt), reasons])
    passage = Passage([*excerpt, "\n", reasons])
    return play(Scene(title, [[Panel("", passage)]], text=text))


def _reasons(grammar: Grammar, tokens: Sequence[str], chart: Chart) -> Iterator[str]:
    rules, place = grammar.rules, min(chart.read, len(tokens))
    if rules.start not in rules.productive:
        yield "The grammar has no sentences at all."
        return
    if place < len(tokens):
        yield f"It goes wrong at token {place + 1:,}, “{written(tokens[place])}”."
    else:
        yield "It ends too soon."
    terminals = [terminal for terminal in chart.expected if terminal != rules.end]
    choices = [listed(terminals, MOST_EXPECTED, "  ")] * bool(terminals)
    choices += ["the end of the input"] * (rules.end in chart.expected or not terminals)
    yield "Expected:  " + "  or  ".join(choices)
    yield from _stranger(grammar, tokens)


def unknown_word(grammar: Grammar, tokens: Sequence[str]) -> list[Picture]:
    """A line on the first word that is no terminal, if there is one."""
    return [picture(text, text) for text in _stranger(grammar, tokens)]


def _stranger(grammar: Grammar, tokens: Sequence[str]) -> Iterator[str]:
    rules, known = grammar.rules, set(grammar.terminals)
    if (stranger := next((token for token in tokens if token not in known), None)) is not None:
        kind = "a nonterminal" if stranger in rules.by_head else "not made of terminals"
        kind = "the end marker" if stranger == rules.end else kind
        terminals_are = listed(rules.terminals, MOST_EXPECTED, "  ") or "(none)"
        yield f"“{written(stranger)}” is {kind}. The terminals are:  {terminals_are}"
