"""A grammar at a glance: what is amiss in it, what it derives, and which parsers can take it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from glasscc.diagnostics import CompileError
from glasscc.grammars import analysis
from glasscc.grammars.grammar import METHODS, Grammar
from glasscc.grammars.lr import NAMES, LRTable
from glasscc.grammars.rules import EMPTY, Production
from glasscc_widgets import exports
from glasscc_widgets.figure import Colour
from glasscc_widgets.grammars.echo import listed, reading, written
from glasscc_widgets.grammars.stacking import stacked
from glasscc_widgets.markup import Content, prose, tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.scene import Frame, Panel, Piece, Row, Scene, Table
from glasscc_widgets.tables import LEFT, text_table

SENTENCES, MOST_CHAINS, MOST_NAMES, LONGEST_CHAIN, LONGEST_EXAMPLE = 5, 4, 30, 5, 12


@dataclass(frozen=True)
class Verdict:
    method: str
    outcome: str
    colour: Colour
    size: str = ""
    obstacle: str = ""  # the limit that the table is past
    has_conflicts: bool = False


@dataclass(frozen=True)
class Fact:
    heading: str
    examples: Sequence[str]  # fixed-width
    remark: str = ""


def verdict(grammar: Grammar, method: str) -> Verdict:
    try:
        table = grammar.table(method)
    except CompileError as error:
        return Verdict(method, "? not built", "orange", obstacle=error.diagnostics[0].message)
    size = counted(len(table.states), "state") if isinstance(table, LRTable) else ""
    if table.conflicts:
        outcome = "✗ " + counted(len(table.conflicts), "conflict")
        return Verdict(method, outcome, "red", size, has_conflicts=True)
    if isinstance(table, LRTable) and table.rulings:
        return Verdict(method, "✓ by precedence", "green", size)
    return Verdict(method, "✓ no conflict", "green", size)


def _verdicts(grammar: Grammar) -> Iterator[Verdict]:
    """No LR automaton is smaller than LR(0)'s, so if that is too large the rest are not tried."""
    hopeless = None
    for method in METHODS:
        found = replace(hopeless, method=method) if hopeless else verdict(grammar, method)
        if "LR(0) automaton" in found.obstacle:
            hopeless = found
        yield found


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def example(grammar: Grammar) -> tuple[str, ...] | None:
    """A sentence that is short, but not so short that there is nothing to see."""
    sentences = analysis.shortest_sentences(grammar.rules, SENTENCES)
    brief = [sentence for sentence in sentences if len(sentence) <= LONGEST_EXAMPLE]
    return max(brief or sentences[:1], key=len, default=None)


def overview(grammar: Grammar) -> Picture:
    drawn = summary(grammar)
    return stacked([reading(grammar), drawn], saved=drawn)


def summary(grammar: Grammar) -> Picture:
    verdicts = [(v, _reason(grammar, v)) for v in _verdicts(grammar)]
    facts = list(_facts(grammar))
    fact_rows = [row for fact in facts for row in _rows(fact)]
    verdict_rows = [(NAMES[v.method], v.outcome, v.size, why) for v, why in verdicts]
    drawn_facts = (
        (f.heading, [[(tag("code", e), " \u2002") for e in f.examples], _quiet(f.remark)])
        for f in facts
    )
    drawn_verdicts = (
        (NAMES[v.method], tag("b", v.outcome, class_=f"gc-{v.colour}"), _quiet(v.size), prose(why))
        for v, why in verdicts
    )
    idle = len(grammar.productions) - len(grammar.rules.useful.productions)
    notes = [f"The tables leave out {counted(idle, 'useless production')}."] * (idle > 0)
    tables = [
        Table((), [Row(row) for row in fact_rows]),
        Table(
            (),
            [
                Row([NAMES[v.method], Piece(v.outcome, colour=v.colour), v.size, _unmarked(why)])
                for v, why in verdicts
            ],
        ),
    ]
    scene = Scene("Summary", [[Panel("", table)] for table in tables], notes=notes)
    return picture(
        [_sheet(list(drawn_facts)), _sheet(list(drawn_verdicts))],
        f"{text_table(fact_rows)}\n\n{text_table(verdict_rows)}",
        title="Summary",
        caption="What the grammar derives, and which parsers can take it.",
        notes=notes,
        styles=["grammar_cell.css"],
        exports=exports.of_frame(scene, Frame()),
    )


def _rows(fact: Fact) -> list[tuple[str, str]]:
    """One for each example, since any mark between two could pass for a terminal."""
    *lines, last = fact.examples or [""]
    lines.append(f"{last}   {fact.remark}".strip())
    return [(fact.heading * (place == 0), line) for place, line in enumerate(lines)]


def _unmarked(sentence: str) -> str:
    return prose(sentence).striptags()


def _quiet(text: str) -> Content:
    return tag("span", text, class_="gc-quiet")


def _sheet(rows: Sequence[Sequence[Content]]) -> Content:
    drawn = (tag("tr", (tag("td", cell, style=LEFT) for cell in row)) for row in rows)
    return tag("div", tag("table", drawn, style="margin-left:0"), class_="gc-facts")


def _reason(grammar: Grammar, found: Verdict) -> str:
    if found.obstacle:
        return found.obstacle
    if found.has_conflicts:
        from glasscc_widgets.grammars.conflicts import headline

        return headline(grammar, found.method)
    table = grammar.table(found.method)
    if isinstance(table, LRTable) and table.rulings:
        return f"The declarations settle {counted(len(table.rulings), 'conflict')}."
    return ""


def _facts(grammar: Grammar) -> Iterator[Fact]:
    rules = grammar.rules
    sentences = analysis.shortest_sentences(rules, SENTENCES + 1)
    shown = [listed(sentence, 40) or EMPTY for sentence in sentences[:SENTENCES]]
    if rules.start not in rules.productive:
        yield Fact("Sentences", [], "none: the language is empty")
    else:
        remark = "…" if sentences[SENTENCES:] else "" if sentences else "all too long to show"
        yield Fact("Shortest sentences", shown, remark)

    absent = []
    useless = [
        ("Unreachable", rules.reachable, "no derivation from the start gets there"),
        ("Unproductive", rules.productive, "no derivation from there ends in terminals alone"),
    ]
    for heading, sound, remark in useless:
        if symbols := [symbol for symbol in rules.by_head if symbol not in sound]:
            yield Fact(heading, [listed(symbols, MOST_NAMES, ", ")], remark)
        else:
            absent.append(heading.lower())
    recursions = {
        "Cyclic": analysis.cyclic(rules),
        "Left-recursive": analysis.left_recursive(rules),
    }
    for heading, chains in recursions.items():
        if chains:
            yield _recursion(heading, chains)
        else:
            absent.append(heading.lower())
    if absent:
        names = " or ".join(filter(None, [", ".join(absent[:-1]), absent[-1]]))
        yield Fact("Also checked", [], f"no symbol is {names}")


def _recursion(heading: str, chains: Mapping[str, Sequence[Production]]) -> Fact:
    """With the productions that show it, if the symbols are few."""
    if len(chains) > MOST_CHAINS:
        return Fact(heading, [listed(list(chains), MOST_NAMES, ", ")])
    steps = list(dict.fromkeys(production for chain in chains.values() for production in chain))
    shown = [f"{written(p.head)} → {listed(p.body, 12)}" for p in steps[:LONGEST_CHAIN]]
    remark = "by " + " and ".join(shown + ["…"] * (len(steps) > LONGEST_CHAIN))
    return Fact(heading, [listed(list(chains), between=", ")], remark)
