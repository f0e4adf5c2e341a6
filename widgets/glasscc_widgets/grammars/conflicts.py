"""A table's conflicts: what is at odds, an input that gets there, the cause, and the cure."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from glasscc.grammars.ambiguity import Ambiguity
from glasscc.grammars.approaches import Approach
from glasscc.grammars.explanations import Explainer, Explanation
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.ll import LLConflict
from glasscc.grammars.lr import NAMES, LRConflict, LRTable
from glasscc_widgets import exports, svg
from glasscc_widgets.figure import shortened
from glasscc_widgets.grammars import rival_trees
from glasscc_widgets.grammars.conflict_words import (
    Words,
    beginning_of,
    code,
    doing,
    dotted,
    ending_of,
    listed,
)
from glasscc_widgets.markup import Content, prose, tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.scene import Frame, Panel, Passage, Scene
from glasscc_widgets.tables import html_table, text_table

MOST_CARDS = 3
MOST_ROWS = 20  # further conflicts, each explained in a line
MOST_RULINGS = 60
MOST_ITEMS = 6
LINE = 100  # characters, in text and on paper

Conflict = LLConflict | LRConflict


@dataclass(frozen=True)
class Section:
    html: Markup
    text: str
    trees: Sequence[Panel] = ()  # on paper, these follow the text
    brackets: str = ""  # and in the text twin, these do


def headline(grammar: Grammar, method: str) -> str:
    """One line on the first conflict and its cause; empty if there is none."""
    found = grammar.table(method).conflicts
    if not found:
        return ""
    words = Words(explainer := Explainer(grammar, method))
    first = found[0]
    options = " or ".join(words.options(first)[:2]) + " or …" * (len(words.options(first)) > 2)
    verdict = words.verdict(explainer.explain(first))
    return f"{words.place(first)}: {options}? {verdict[0].upper()}{verdict[1:]}."


def conflicts(grammar: Grammar, method: str) -> Picture:
    table = grammar.table(method)
    words = Words(explainer := Explainer(grammar, method))
    groups = _grouped(explainer, table.conflicts)
    # One of each group comes first, so that what is cut short is what repeats.
    ordered = [group[0] for group in groups] + [c for group in groups for c in group[1:]]
    carded = min(len(groups), MOST_CARDS)
    found = [explainer.explain(conflict) for conflict in ordered[: carded + MOST_ROWS]]
    is_cut = len(found) < len(ordered)
    sections = [_card(words, found[n], groups[n][1:] if is_cut else []) for n in range(carded)]
    if found[carded:]:
        sections.append(_in_brief(words, found[carded:]))
    settled = len(table.rulings) if isinstance(table, LRTable) else 0
    if isinstance(table, LRTable) and settled:
        sections.append(_rulings(words, table))
    count = len(ordered)
    title = f"{NAMES[method]}: {f'{count:,}' if count else 'no'} conflict{'s' * (count != 1)}"
    if settled:
        title += f"{', and' if count else ' left;'} {settled:,} settled by precedence"
    notes = []
    if is_cut:
        notes.append(
            f"The conflicts fall into {len(groups):,} groups, by the rules at odds. Only "
            f"{len(found)} of the {count:,} are explained here, the first of each group before the "
            f"rest. In Python, {code('glasscc.grammars.explanations.explain')} takes any."
        )
    if settled > MOST_RULINGS:
        notes.append(f"Only the first {MOST_RULINGS} that precedence settled are listed.")
    if table.rules is not table.written:
        notes.append("Useless rules were left out of the table.")
    shelves = [[Panel("", Passage(title))]]
    for section in sections:
        shelves += filter(None, [[Panel("", Passage(section.text))], list(section.trees)])
    return picture(
        [section.html for section in sections],
        "\n\n".join([title, *(section.text + section.brackets for section in sections)]),
        title=title,
        caption="The dot marks how far the parser has read; the lookahead follows it."
        * bool(count),
        notes=notes,
        styles=["conflicts.css"],
        exports=exports.of_frame(Scene(title, shelves), Frame()),
    )


def _grouped(explainer: Explainer, found: Sequence[Conflict]) -> list[list[Conflict]]:
    """Together are those with the same productions at odds, which the same method cures."""
    groups: dict[object, list[Conflict]] = {}
    for conflict in found:
        if isinstance(conflict, LLConflict):
            key: object = tuple(entry.production for entry in conflict.entries)
        else:
            cure = explainer.cure(conflict)
            key = cure and cure.method, *(a.production or a.kind for a in conflict.actions)
        groups.setdefault(key, []).append(conflict)
    return list(groups.values())


def _card(words: Words, found: Explanation, alike: Sequence[Conflict]) -> Section:
    conflict = found.conflict
    lines: list[tuple[str, Content, str]] = [("At odds", *_at_odds(words, found))]
    lines.append(("Input", *_input(words, found)))
    cause = words.cause(found)
    html: list[Content] = [tag("div", prose(cause))]
    text, panels, brackets = _wrapped(cause), list[Panel](), ""
    if found.merged:
        rows = [
            [
                f"I{merged.state}",
                f"after {code(dotted(merged.approach))}" if merged.approach else "",
                "can only " + listed([doing(action) for action in merged.actions]),
            ]
            for merged in found.merged[:MOST_ITEMS]
        ]
        html.append(_columns([[prose(cell) for cell in row] for row in rows]))
        text += "\n" + text_table(rows)
    if found.ambiguity:
        drawing, panels, brackets = _trees(words, found, found.ambiguity)
        html.append(drawing)
    lines.append(("Cause", html, text))
    sentences = [("Cure", words.cure(found))]
    if alike:
        places = listed([words.place(other) for other in alike])
        sentences.append(("Also", f"The same rules clash in {places}."))
    lines += [(label, prose(sentence), _wrapped(sentence)) for label, sentence in sentences]
    place, kind, verdict = words.place(conflict), words.kind(conflict), words.verdict(found)
    head = [tag("b", prose(place)), " ", tag("span", kind), " ", tag("strong", verdict)]
    body = (tag("div", tag("b", label, " "), tag("div", content)) for label, content, _ in lines)
    card = tag(
        "div",
        tag("div", head, class_="gc-conflict-head"),
        tag("div", body, class_="gc-conflict-body"),
        class_="gc-conflict",
    )
    twin = (f"  {label:<9}" + said.replace("\n", "\n" + " " * 11) for label, _, said in lines)
    return Section(card, "\n".join([f"{place}, {kind}: {verdict}", *twin]), panels, brackets)


def _at_odds(words: Words, found: Explanation) -> tuple[Content, str]:
    """An action has the colour of its node in the trees."""
    sides = found.ambiguity.sides if found.ambiguity else (0, 1)
    hues = dict(zip(sides, rival_trees.HUES, strict=True))
    by_side: dict[int, list[tuple[str, str, str]]] = {}
    for side, verb, item, why in words.at_odds(found.conflict):
        by_side.setdefault(side, []).append((verb, shortened(item, 300), why))
    shown = sorted({*sides, *range(min(len(by_side), MOST_ITEMS))})
    rows = [(side, *row) for side in shown for row in by_side[side][:MOST_ITEMS]]
    html = [
        [
            tag("b", verb, class_=f"gc-{hues.get(side, 'blue')}"),
            tag("code", item),
            tag("span", prose(why), class_="gc-quiet"),
        ]
        for side, verb, item, why in rows
    ]
    more = sum(map(len, by_side.values())) - len(rows)
    note = f"and {more:,} more" * bool(more)
    text = text_table([row[1:] for row in rows]) + f"\n{note}" * bool(more)
    return [_columns(html), tag("div", note, class_="gc-quiet")], text


def _input(words: Words, found: Explanation) -> tuple[Content, str]:
    remark = words.about_the_input(found)
    if not (approach := found.approach):
        return prose(remark), remark
    ordered = beginning_of if found.method == "ll1" else ending_of
    stack = code(" ".join(ordered(approach.stack))) if approach.stack else "nothing"
    holding = f"Still to match: {stack}." if found.method == "ll1" else f"On the stack: {stack}."
    remark = f"{holding} {remark}".rstrip()
    html = [tag("div", _tokens(approach)), tag("div", prose(remark), class_="gc-quiet")]
    return html, f"{dotted(approach)}\n{_wrapped(remark)}"


def _tokens(approach: Approach) -> Iterator[Content]:
    for token in ending_of(approach.read):
        yield tag("code", token, class_="gc-read"), " "
    yield tag("b", "•"), " ", tag("code", approach.lookahead, class_="gc-read gc-lookahead")


def _trees(
    words: Words, found: Explanation, ambiguity: Ambiguity
) -> tuple[Content, list[Panel], str]:
    figures, is_cut = rival_trees.figures(ambiguity)
    options = words.options(found.conflict)
    html, panels, brackets = [], [], ""
    for side, figure, tree, hue in zip(
        ambiguity.sides, figures, ambiguity.trees, rival_trees.HUES, strict=True
    ):
        title = f"If we {options[side]}"
        heading = tag("div", tag("b", prose(title), class_=f"gc-{hue}"))
        html.append(tag("div", heading, svg.embedded(figure, title)))
        panels.append(Panel(title.replace("`", ""), figure))
        brackets += f"\n  {title}:\n    {shortened(repr(tree), 2_000)}"
    note = "Only the part in which the trees differ is drawn. A dashed box holds a whole phrase."
    cut = tag("div", note, class_="gc-note") if is_cut else None
    return [tag("div", html, class_="gc-rivals"), cut], panels, brackets


def _in_brief(words: Words, found: Sequence[Explanation]) -> Section:
    def row(one: Explanation) -> list[str]:
        options = [option.removeprefix("expand by ") for option in words.options(one.conflict)]
        at_odds = ", or ".join(options[:2]) + f", or {len(options) - 2} more" * (len(options) > 2)
        missing = "there is none" if one.is_unreachable else "none found"
        reaching = code(dotted(one.approach)) if one.approach else missing
        return [words.place(one.conflict), at_odds, reaching, words.verdict(one)]

    headings = ["entry", "at odds", "input", "cause"]
    return _table("The others, in brief", headings, [row(one) for one in found])


def _rulings(words: Words, table: LRTable) -> Section:
    rows = [
        [
            words.entry(ruling.state, ruling.terminal),
            f"shift, or reduce by {code(str(ruling.production))}",
            "a syntax error" if ruling.winner == "error" else ruling.winner,
            words.ruling(ruling),
        ]
        for ruling in table.rulings[:MOST_RULINGS]
    ]
    return _table("Settled by precedence", ["entry", "at odds", "chosen", "because"], rows)


def _table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Section:
    table = html_table(headings, [[prose(cell) for cell in row] for row in rows])
    html = tag("div", tag("div", tag("b", title)), table, class_="gc-conflict-list")
    return Section(html, f"{title}\n{text_table([headings, *rows])}")


def _columns(rows: Sequence[Sequence[Content]]) -> Markup:
    lines = (tag("div", ([tag("span", cell), " "] for cell in row)) for row in rows)
    return tag("div", lines, class_="gc-odds")


def _wrapped(sentence: str) -> str:
    return textwrap.fill(sentence, LINE, break_on_hyphens=False)
