"""What the workbench of `%%grammar` shows beside its fields, and how much it takes on."""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.grammar import METHODS, Grammar
from glasscc.grammars.lr import NAMES, LRTable
from glasscc_widgets.grammars import membership, methods, summary
from glasscc_widgets.grammars.echo import listed
from glasscc_widgets.grammars.stacking import stacked
from glasscc_widgets.markup import tag
from glasscc_widgets.messages import diagnostics
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.tables import LEFT, text_table

# Far below a cell's limits: this work is done at every key, and typing waits for it.
MOST_PRODUCTIONS, MOST_TOKENS = 100, 100
MOST_EVENTS = 50_000  # closure steps and gotos, in the LR(1) automaton


def check_size(grammar: Grammar, tokens: Sequence[str]) -> None:
    def refuse(excess: str) -> None:
        message, advice = f"{excess}, the limit in a workbench", "without `--live`, a cell goes on"
        raise CompileError(Diagnostic(message, grammar.rules.span, help=advice))

    events = 0

    def watch(event: object) -> None:
        nonlocal events
        if (events := events + 1) > MOST_EVENTS:
            refuse(f"building the LR automata takes more than {MOST_EVENTS:,} steps")

    if len(grammar.productions) > MOST_PRODUCTIONS:
        refuse(f"the grammar has more than {MOST_PRODUCTIONS} productions")
    if len(tokens) > MOST_TOKENS:
        refuse(f"the sentence has more than {MOST_TOKENS} tokens")
    for method in ("lr0", "lr1"):
        LRTable(grammar.rules, method, watch)


def verdicts(grammar: Grammar) -> Picture:
    found = [summary.verdict(grammar, method) for method in METHODS]
    rows = (
        tag(
            "tr",
            tag("td", NAMES[each.method], style=LEFT),
            tag("td", each.outcome, class_=f"gc-{each.colour}", style=LEFT),
            tag("td", each.size, class_="gc-quiet"),
        )
        for each in found
    )
    head = tag("tr", tag("th", "Parsers", colspan=3, style=LEFT))
    text = text_table([(NAMES[each.method], each.outcome, each.size) for each in found])
    return picture(tag("table", head, rows, class_="gc-five"), text, styles=["grammar_cell.css"])


def finished_table(grammar: Grammar, method: str) -> Picture:
    """Without its player's controls, which would take the room of four rows."""
    drawn = methods.table(grammar, method)
    return replace(drawn, html=str(tag("div", Markup(drawn.html), class_="gc-finished")))


def status(
    grammar: Grammar, tokens: Sequence[str] | None, warnings: Sequence[Diagnostic]
) -> Picture:
    """The sentence's verdict, and enough of the reading to show up a mistyped symbol."""
    count = summary.counted(len(grammar.productions), "production")
    read = f"{count}, from {listed([grammar.start])}. Terminals: {listed(grammar.terminals, 30)}"
    parts = [diagnostics(warnings)] if warnings else []
    if tokens is not None:
        parts.append(membership.verdict(grammar, tokens))
    return stacked([*parts, picture(tag("span", read, class_="gc-quiet"), read)])
