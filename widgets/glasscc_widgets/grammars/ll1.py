"""The LL(1) table as it is filled in, and the same table as a parser in C."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from glasscc import Grammar
from glasscc.grammars import descent
from glasscc.grammars.ll import Entered, LLTable
from glasscc.grammars.rules import EMPTY, Production, spelt
from glasscc_widgets.automata.wording import counted, listed, quoted, verb
from glasscc_widgets.c_listings import Listing, c_listings
from glasscc_widgets.grammars import top_down
from glasscc_widgets.grammars.top_down import key, rule, rule_key, set_name, symbols
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Phrase, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import columns, text_table

TITLE = "LL(1) table"
CONFLICT = "✗"
WIDEST = 118  # characters; a wider table holds the productions' numbers instead
MOST_SINGLE_STEPS = 120  # with more entries, a step makes all those that have one reason
MOST_CELLS, MOST_ENTRIES = 20_000, 4_000  # of a table that is drawn as a grid

Cell = tuple[str, str]  # a nonterminal and a terminal


def ll1(grammar: Grammar, at: int | None = None) -> Picture:
    table = grammar.table("ll1")
    notes = top_down.left_out(grammar.rules)
    filled = sorted(table.entries, key=_reading_order(table).__getitem__)

    def cells(cell: Cell) -> list[str]:
        entries = table.entries[cell]
        mark = f"{CONFLICT} conflict" if len(entries) > 1 else ""
        return [f"M[{', '.join(cell)}]", "   ".join(_numbered(e.production) for e in entries), mark]

    def text(shown: Sequence[Cell]) -> str:
        return f"{TITLE}\n{text_table([*map(cells, shown)])}\n{_verdict(table)}"

    entry_count = sum(map(len, table.entries.values()))
    if len(table.states) * len(table.columns) <= MOST_CELLS and entry_count <= MOST_ENTRIES:
        LLTable(grammar.rules, (events := list[object]()).append)
        steps = list(_steps(table, [event for event in events if isinstance(event, Entered)]))
        caption = "Which production to use, for each nonterminal and each next token."
        caption += f" {CONFLICT} marks a conflict." * bool(table.conflicts)
        shelves = [[_productions(table), _sets(table)], [grid(table, with_reasons=True)]]
        with suppress(TooBig):
            return play(Scene(TITLE, shelves, steps, text(filled), caption, notes), at)
    headings = ("entry", "productions", "")
    return top_down.plain_listing(TITLE, headings, filled, cells, text, [*notes, _count(table)], at)


def code(grammar: Grammar) -> Picture:
    """Raises CompileError, naming a conflict, unless the grammar is LL(1)."""
    whole = "For them all, call `glasscc.grammars.descent.c_parser(last)` in a `%%py` cell."
    return c_listings(
        [Listing("C", descent.c_parser(grammar), whole)],
        "Recursive-descent parser",
        'A function for each nonterminal. Paste it into a C cell, and call `parse("…")`.',
        top_down.left_out(grammar.rules),
    )


def entry_key(production: Production, terminal: str) -> str:
    return key("entry", production.number, terminal)


def cell_name(head: str, terminal: str) -> str:
    return quoted(f"M[{head}, {terminal}]", 80)


def is_spelt_out(table: LLTable) -> bool:
    """Whether a page has room for whole productions in the cells."""
    widths = {terminal: columns(terminal) for terminal in table.columns}
    for (_, terminal), entries in table.entries.items():
        widths[terminal] = max(widths[terminal], *(columns(str(e.production)) for e in entries))
    return sum(max(width, 3) + 3 for width in widths.values()) <= WIDEST


def grid(table: LLTable, with_reasons: bool = False) -> Panel:
    """`with_reasons`, pointing at an entry lights its rule and the member that put it there."""
    is_spelt = is_spelt_out(table)

    def entry(made: Entered) -> Piece:
        production = made.production
        text = str(production) if is_spelt else f"({production.number})"
        why = f"FIRST({spelt(production.body)})"
        why = (
            why if made.reason == "FIRST" else f"FOLLOW({production.head}), and the body can vanish"
        )
        tooltip = f"{_numbered(production)}: {made.terminal} is in {why}"
        reasons = [rule_key(production), *_reasons(made)] if with_reasons else []
        return Piece(text, entry_key(production, made.terminal), "text", tooltip, reasons)

    def cell(head: str, terminal: str) -> Phrase:
        lines = [entry(made) for made in table.entries.get((head, terminal), ())]
        if len(lines) > 1:
            mark = f"{CONFLICT} conflict" if is_spelt else CONFLICT
            lines.insert(0, Piece(mark, key("conflict", head, terminal), "red"))
        return top_down.between("\n" if is_spelt else " ", lines)

    headings = [Piece("M"), *(Piece(t, key("column", t), "green") for t in table.columns)]
    rows = [
        Row([Piece(head, key("row", head), "blue"), *(cell(head, t) for t in table.columns)])
        for head in table.states
    ]
    is_long = len(rows) > top_down.LONG_TABLE
    title = "LL(1) table" if is_spelt else "LL(1) table, with each production given by its number"
    return Panel(title, Table(headings, rows, is_searchable=is_long, is_grid=True))


def _productions(table: LLTable) -> Panel:
    rules, in_order = table.rules, top_down.ordering(table.rules)

    def row(production: Production) -> Row:
        first = [
            Piece(m, key("begins", production.number, m), top_down.colour_of(rules, m))
            for m in in_order(table.sets.first_of(production.body))
        ]
        cells = [top_down.rule_cell(rules, production), top_down.braced_pieces(first)]
        return Row(cells, rule_key(production))

    headings = ["production", "FIRST of its body"]
    return Panel("Productions", Table(headings, [row(p) for p in rules.productions]))


def _sets(table: LLTable) -> Panel:
    rules, in_order = table.rules, top_down.ordering(table.rules)

    def shown(kind: str, head: str, members: set[str]) -> Phrase:
        return top_down.braced_pieces(
            [Piece(m, key(kind, head, m), top_down.colour_of(rules, m)) for m in in_order(members)]
        )

    rows = [
        Row(
            [
                Piece(head, colour="blue"),
                shown("FIRST", head, table.sets.first[head]),
                shown("FOLLOW", head, table.sets.follow[head]),
            ]
        )
        for head in table.states
    ]
    return Panel("Sets", Table(["", "FIRST", "FOLLOW"], rows))


def _reasons(entry: Entered) -> list[str]:
    production = entry.production
    if entry.reason == "FIRST":
        return [key("begins", production.number, entry.terminal)]
    return [key("begins", production.number, EMPTY), key("FOLLOW", production.head, entry.terminal)]


def _steps(table: LLTable, entries: Sequence[Entered]) -> Iterator[Step]:
    yield Step(
        "The table starts empty. Each production goes in its head's row, under every token "
        "that can come next when it is the one to use."
    )
    groups = [[entry] for entry in entries]
    if len(groups) > MOST_SINGLE_STEPS:
        groups = [list(group) for _, group in groupby(entries, lambda e: (e.production, e.reason))]
    for group in groups:
        yield _entered(table, group)
    marks = [key("conflict", conflict.head, conflict.terminal) for conflict in table.conflicts]
    rivals = [entry_key(e.production, e.terminal) for c in table.conflicts for e in c.entries]
    yield Step(_verdict(table), lit=marks, near=rivals)


def _entered(table: LLTable, group: Sequence[Entered]) -> Step:
    """The entries of `group` have one production and one reason."""
    production, head = group[0].production, group[0].production.head
    terminals = [entry.terminal for entry in group]
    these = f"{symbols(terminals)} {verb(terminals, 'is', 'are')}"
    place = cell_name(head, terminals[0]) if len(group) == 1 else "each of those columns"
    if group[0].reason == "FIRST":
        first = set_name("FIRST", spelt(production.body))
        sentence = f"{these} in {first}, so {rule(production)} goes in {place}."
    else:
        sentence = (
            f"The body of {rule(production)} {'can vanish' if production.body else 'is empty'}, "
            f"and {these} in {set_name('FOLLOW', head)}, so the rule goes in {place}."
        )
    holders = {t: table.entries[head, t][0].production for t in terminals}
    clashes = [t for t in terminals if holders[t] is not production]
    if clashes:
        sentence += (
            f" But {cell_name(head, clashes[0])} already holds {rule(holders[clashes[0]])}: "
            "a conflict."
        )
        sentence += f" In all, {len(clashes)} of them clash." * (len(clashes) > 1)
    new = [entry_key(production, terminal) for terminal in terminals]
    marks = [t for t in clashes if table.entries[head, t][1].production is production]
    return Step(
        sentence,
        show=[*new, *(key("conflict", head, terminal) for terminal in marks)],
        lit=[*new, rule_key(production)],
        near=[
            *(reason for entry in group for reason in _reasons(entry)),
            *(entry_key(holders[terminal], terminal) for terminal in clashes),
        ],
    )


def _verdict(table: LLTable) -> str:
    if not table.conflicts:
        return (
            "No cell holds two productions, so the grammar is LL(1): the next token always "
            "decides. An empty cell is a syntax error."
        )
    cells = listed([cell_name(conflict.head, conflict.terminal) for conflict in table.conflicts])
    return f"{_count(table)} The next token cannot choose a production at {cells}."


def _count(table: LLTable) -> str:
    if not table.conflicts:
        return "The grammar is LL(1)."
    return f"The grammar is not LL(1): it has {counted(len(table.conflicts), 'conflict')}."


def _numbered(production: Production) -> str:
    return f"({production.number}) {production}"


def _reading_order(table: LLTable) -> dict[Cell, tuple[int, int]]:
    rank = {symbol: n for n, symbol in enumerate([*table.states, *table.columns])}
    return {(head, terminal): (rank[head], rank[terminal]) for head, terminal in table.entries}
