"""A lexer's rules, its machines with the token of each accepting state, and its scanner in C."""

from dataclasses import replace

from markupsafe import Markup

from glasscc.automata.lexer import Lexer
from glasscc.automata.lexer_code import scanner_in_c
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.patterns import Pattern, spell
from glasscc_widgets.automata.panels import (
    IN_DFA,
    MARKS,
    as_text,
    dfa_table,
    diagram_panel,
    nfa_table,
)
from glasscc_widgets.automata.wording import counted
from glasscc_widgets.c_listings import Listing, c_listings
from glasscc_widgets.figure import shortened
from glasscc_widgets.markup import tag
from glasscc_widgets.picture import Picture, one_below_another, picture
from glasscc_widgets.player import play
from glasscc_widgets.scene import Panel, Phrase, Piece, Row, Scene, Table
from glasscc_widgets.tables import LEFT, text_table

LONGEST_LINE, MOST_LINES = 200, 100


def reading(lexer: Lexer) -> Picture:
    """How the lines were read: which are rules, and what is joined to what."""

    def grouped(pattern: Pattern) -> str:
        return shortened(spell(pattern, "·"), LONGEST_LINE)

    lines = [
        ("definition", shortened(name), grouped(body))
        for name, body in list(lexer.definitions.items())[:MOST_LINES]
    ]
    lines += (
        (f"rule {rule.number}", shortened(rule.name), grouped(rule.pattern))
        for rule in lexer.rules[:MOST_LINES]
    )
    machines = {"NFA": lexer.nfa(), "DFA": lexer.dfa(), "minimal DFA": lexer.minimal_dfa()}
    sizes = " → ".join(f"{kind} {len(machine.states):,}" for kind, machine in machines.items())
    rows = [
        tag("tr", [_cell(kind), _cell(tag("code", name)), _cell(tag("code", pattern))])
        for kind, name, pattern in lines
    ]
    rows.append(tag("tr", _cell("states"), tag("td", tag("code", sizes), colspan=2, style=LEFT)))
    is_cut = max(len(lexer.definitions), len(lexer.rules)) > MOST_LINES
    return picture(
        tag("div", tag("table", rows, style="margin-left:0"), class_="gc-echo gc-echo-rules"),
        f"{text_table(lines)}\nstates: {sizes}",
        notes=[f"At most {MOST_LINES} definitions and {MOST_LINES} rules are listed."] * is_cut,
        styles=["automata.css"],
    )


def _cell(content: str) -> Markup:
    return tag("td", content, style=LEFT)


def nfa(lexer: Lexer) -> Picture:
    machine, notes = lexer.nfa(), list[str]()
    drawn = diagram_panel("NFA", machine, IN_DFA, notes, machine.accepting)
    moves = _with_tokens(nfa_table(machine, [] if drawn else notes), lexer, machine)
    caption = "State 0 leads by ε to the NFA of each rule."
    return _still("NFA", machine, drawn or [Panel("", moves)], moves, caption, notes)


def dfa(lexer: Lexer) -> Picture:
    machine, notes = lexer.dfa(), list[str]()
    drawn = diagram_panel("DFA", machine, IN_DFA, notes, machine.accepting)
    moves = _with_tokens(dfa_table(machine, notes, "DFA", lexer.nfa()), lexer, machine)
    caption = f"A state that holds the ends of several rules accepts the earliest. {MARKS}"
    return _still("DFA", machine, [*drawn, Panel("", moves)], moves, caption, notes)


def minimal(lexer: Lexer) -> Picture:
    machine, title, notes = lexer.minimal_dfa(), "Minimal DFA", list[str]()
    drawn = diagram_panel(title, machine, IN_DFA, notes, machine.accepting)
    moves = _with_tokens(dfa_table(machine, notes, title, lexer.dfa()), lexer, machine)
    caption = f"States that accept different tokens are never merged. {MARKS}"
    return _still(title, machine, [*drawn, Panel("", moves)], moves, caption, notes)


def table(lexer: Lexer) -> Picture:
    machine, notes = lexer.minimal_dfa(), list[str]()
    moves = _with_tokens(dfa_table(machine, notes, "Minimal DFA"), lexer, machine)
    caption = f"The minimal DFA. {MARKS}"
    return _still("Transition table", machine, [Panel("", moves)], moves, caption, notes)


def overview(lexer: Lexer) -> Picture:
    """How a `Lexer` draws itself."""
    echo, drawn = reading(lexer), minimal(lexer)
    return Picture(one_below_another(echo, drawn), f"{echo.text}\n{drawn.text}", drawn.exports)


def _with_tokens(moves: Table, lexer: Lexer, machine: NFA | DFA) -> Table:
    """Add a second column: each state's token, and in the subset DFA, the rules that it beat."""

    def token(state: int) -> Phrase:
        name = machine.accepting.get(state, "")
        rivals = lexer.rules_accepted_in(state) if machine is lexer.dfa() else []
        losers = ", ".join(dict.fromkeys(rule.name for rule in rivals if rule.name != name))
        beaten = [Piece(f" over {shortened(losers)}", colour="quiet")] if losers else []
        return [Piece(shortened(name), colour="green"), *beaten]

    rows = [Row([r.cells[0], token(state), *r.cells[1:]]) for state, r in enumerate(moves.rows)]
    return replace(moves, headings=[moves.headings[0], "Token", *moves.headings[1:]], rows=rows)


def _still(
    title: str,
    machine: NFA | DFA,
    panels: list[Panel],
    moves: Table,
    caption: str,
    notes: list[str],
) -> Picture:
    size = counted(len(machine.states), "state")
    shelf = [replace(panel, title="") for panel in panels]
    text = f"{title}: {size}\n{as_text(moves)}"
    return play(Scene(title, [shelf], (), text, f"{size}. {caption}", notes))


def code(lexer: Lexer, text: str | None) -> Picture:
    whole = "`glasscc emit --to c` gives them all."
    listing = Listing("Driven by a table", scanner_in_c(lexer, text), whole)
    return c_listings([listing], "C code", "A whole program. Paste it into a C cell, and run it.")
