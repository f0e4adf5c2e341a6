"""How an attribute grammar was read, which class it is in, and what its evaluation came to."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from glasscc.attributes.model import (
    Classification,
    Definition,
    Equation,
    Evaluation,
    SemanticRule,
    Token,
)
from glasscc.attributes.values import brief, show
from glasscc_widgets.attributes.dependency_picture import dependencies
from glasscc_widgets.automata.wording import quoted
from glasscc_widgets.figure import Colour, shortened
from glasscc_widgets.grammars.echo import listed, spans, written
from glasscc_widgets.grammars.stacking import stacked
from glasscc_widgets.markup import Content, prose, tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.scene import Piece
from glasscc_widgets.tables import LEFT, text_table

STYLES = ["grammar_cell.css", "attributes_cell.css"]
MOST_RULES, MOST_EQUATIONS, MOST_NAMES, MOST_LINES = 200, 20, 100, 500
LONGEST_LINE, LONGEST_VALUE, LONGEST_TEXT = 160, 2_000, 50_000
CLASSES: dict[str, tuple[str, Colour]] = {
    "S-attributed": ("S-attributed", "green"),
    "L-attributed": ("L-attributed", "blue"),
    "neither": ("Neither S- nor L-attributed", "orange"),
}

Fact = tuple[str, Content, str]  # a heading, what is drawn beside it, and the same as text


def reading(
    definition: Definition, classification: Classification, tokens: Sequence[Token] | None = None
) -> Picture:
    facts = [_rules(definition, classification.equation), *_kinds(definition)]
    if definition.rules.precedence:
        facts.append(_precedence(definition))
    facts.append(("Class", *_verdict(classification)))
    if tokens is not None:
        words = [t.text if t.text == t.symbol else f"{t.symbol}:{t.text}" for t in tokens]
        text = listed(words, 60) or "ε"
        facts.append(("Input", tag("code", text), text))
    return _facts(facts, "gc-reading")


def overview(evaluation: Evaluation) -> Picture:
    """The results, and beneath them the graph that gave them."""
    graph = dependencies(evaluation)
    return stacked([*filter(None, [results(evaluation)]), graph], saved=graph)


def verdict(classification: Classification) -> Picture:
    drawn, text = _verdict(classification)
    return picture(tag("div", drawn, class_="gc-class"), text, styles=STYLES)


def results(evaluation: Evaluation, with_effects: bool = True) -> Picture | None:
    """The root's values, the effects, what was printed, and the code; None if there are none."""
    symbol = evaluation.tree.symbol
    shown = list(evaluation.root.items())[:MOST_NAMES]
    values = [f"{symbol}.{name} = {_cut(show(value), LONGEST_VALUE)}" for name, value in shown]
    # What `print`, `gen` and `backpatch` did is plain from their rows.
    others = [
        shortened(step.substituted, LONGEST_LINE)
        for step in evaluation.steps
        if step.instance.kind == "effect" and not (step.printed or step.added or step.patched)
    ]
    blocks = {
        "Result": [value.replace("\n", "\n    ") for value in values],
        "Effects": others,
        "Printed": evaluation.printed.splitlines(),
        "Code": [f"{line.number}: {line.text}" for line in evaluation.code],
    }
    wanted = blocks if with_effects else ["Result"]
    texts = {heading: _block(blocks[heading]) for heading in wanted if blocks[heading]}
    facts = [(heading, tag("pre", text), text) for heading, text in texts.items()]
    return _facts(facts, "gc-facts gc-results") if facts else None


def root_values(evaluation: Evaluation) -> list[str]:
    symbol = evaluation.tree.symbol
    return [f"{symbol}.{name} = {brief(value)}" for name, value in evaluation.root.items()]


def _facts(facts: Sequence[Fact], classes: str) -> Picture:
    rows = (
        tag("tr", tag("td", heading, style=LEFT), tag("td", drawn, style=LEFT))
        for heading, drawn, _ in facts
    )
    lines = [
        (heading * (place == 0), line)
        for heading, _, text in facts
        for place, line in enumerate(text.split("\n"))
    ]
    body = tag("div", tag("table", rows, style="margin-left:0"), class_=classes)
    return picture(body, text_table(lines), styles=STYLES)


def _verdict(classification: Classification) -> tuple[Content, str]:
    name, colour = CLASSES[classification.name]
    reason = classification.reason
    if equation := classification.equation:
        reason = f"The equation that decides it is {quoted(equation.text, LONGEST_LINE)}. {reason}"
    return [tag("b", name, ". ", class_=f"gc-{colour}"), prose(reason)], f"{name}. {reason}"


def _rules(definition: Definition, deciding: Equation | None) -> Fact:
    drawn, lines = [], []
    for rule in list(definition.semantics.values())[:MOST_RULES]:
        production = _production(definition, rule)
        equations = [
            Piece(
                shortened(each.text, LONGEST_LINE), colour="orange" if each is deciding else "text"
            )
            for each in rule.equations[:MOST_EQUATIONS]
        ]
        equations += [Piece("…", colour="quiet")] * (len(rule.equations) > MOST_EQUATIONS)
        cells = (
            tag("mark" if each.colour == "orange" else "span", each.text) for each in equations
        )
        drawn += [tag("code", spans(production)), " ", tag("code", ((c, " \u2002") for c in cells))]
        drawn.append(tag("br"))
        lines.append(("".join(p.text for p in production), ";  ".join(e.text for e in equations)))
    text = text_table(lines)
    if (count := len(definition.semantics)) > MOST_RULES:
        more = f"… the first {MOST_RULES} of {count:,} productions"
        drawn.append(tag("span", more, class_="gc-quiet"))
        text += f"\n{more}"
    return "Read as", tag("div", drawn, class_="gc-equations"), text


def _production(definition: Definition, rule: SemanticRule) -> list[Piece]:
    """`{…}` marks where an action stands, if that is not at the end."""
    body = rule.production.body
    inside = {equation.position for equation in rule.equations}
    line = [Piece(written(rule.occurrences[0]), colour="blue"), Piece(" →")]
    for place, symbol in enumerate(body[:MOST_NAMES]):
        line += [Piece(" {…}", colour="quiet")] * (place in inside)
        colour: Colour = "blue" if symbol in definition.rules.by_head else "green"
        line.append(Piece(f" {written(rule.occurrences[place + 1])}", colour=colour))
    if not 0 < len(body) <= MOST_NAMES:
        line.append(Piece(" …" if body else " ε", colour="quiet"))
    elif len(inside) > 1 and len(body) in inside:
        line.append(Piece(" {…}", colour="quiet"))
    return line


def _kinds(definition: Definition) -> Iterator[Fact]:
    def fact(heading: str, attributes: Mapping[str, Sequence[str]]) -> Fact:
        names = [f"{symbol}.{name}" for symbol, names in attributes.items() for name in names]
        text = listed(names, MOST_NAMES, "  ") or "(none)"
        return heading, tag("code", text, class_=None if names else "gc-quiet"), text

    yield fact("Synthesised", definition.synthesised)
    yield fact("Inherited", definition.inherited)


def _precedence(definition: Definition) -> Fact:
    ranks = definition.rules.precedence
    ranked = sorted(ranks, key=lambda terminal: ranks[terminal].level)[:MOST_NAMES]
    levels = groupby(ranked, ranks.__getitem__)
    text = ";  ".join(f"%{rank.associativity} {listed(list(same))}" for rank, same in levels)
    remark = "  (loosest first)"
    return "Precedence", [tag("code", text), tag("span", remark, class_="gc-quiet")], text + remark


def _block(lines: Sequence[str]) -> str:
    more = [f"… the first {MOST_LINES} of {len(lines):,} lines"] * (len(lines) > MOST_LINES)
    return "\n".join([_cut("\n".join(lines[:MOST_LINES]), LONGEST_TEXT), *more])


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}… ({len(text):,} characters in all)"
