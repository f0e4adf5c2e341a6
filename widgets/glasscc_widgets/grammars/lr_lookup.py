"""For automata too large to draw: a table to search, and the neighbourhood of one state."""

from collections.abc import Sequence

from glasscc.grammars.items import State
from glasscc_widgets.automata.wording import counted
from glasscc_widgets.figure import shortened
from glasscc_widgets.grammars import lr_table
from glasscc_widgets.grammars.lr_wording import Wording, code
from glasscc_widgets.picture import Picture, cut_short
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Piece, Row, Scene, Table, pieces_of
from glasscc_widgets.tables import text_table

MOST_ROWS = 400  # in each list of a neighbourhood
LONGEST_CELL = 600  # characters
ROOM = 900_000  # characters of the table, which is on the page and again in its text twin


def table(words: Wording) -> Picture:
    """A row for each state, with only the entries that are not empty."""
    rows, used = [], 0
    for state in words.order:
        rows.append(_row(words, state))
        used += sum(map(len, _texts(rows[-1]))) + 80
        if used > ROOM:
            break
    headings = ["state", "kernel", "ACTION", "GOTO"]
    while True:
        title = lr_table.title(words)
        text = "\n".join(" | ".join(_texts(row)).replace("\n", "; ") for row in rows)
        scene = Scene(
            title,
            [[Panel("Entries that are not empty", Table(headings, rows, is_searchable=True))]],
            text=f"{title}\n{' | '.join(headings)}\n{text}",
            caption=f"{lr_table.legend(words)} Filter by a state, a symbol or `conflict`.",
            notes=[
                "The automaton is too large to draw. `--state N` shows any one state in full.",
                *cut_short(len(rows), len(words.states), "states"),
                *words.notes,
                *words.naming_notes,
            ],
        )
        try:
            return play(scene)
        except TooBig:
            rows = rows[: len(rows) * 3 // 4]


def _row(words: Wording, state: State) -> Row:
    number, row = state.number, words.table.actions[state.number]
    shifts, disputes = [], []
    others: dict[str, list[str]] = {}
    for terminal in words.table.columns:
        if terminal not in row and (number, terminal) not in words.rulings:
            continue
        entry = words.entry(number, terminal)
        if entry.startswith("!"):
            disputes.append(Piece(f"conflict on {terminal}: {entry}\n", colour="red"))
        elif entry.startswith("s"):
            shifts.append(f"{terminal}:{entry}")
        else:
            others.setdefault(entry, []).append(terminal)
    lines = ["  ".join(shifts), *(f"{e} on {' '.join(on)}" for e, on in others.items())]
    gotos = [f"{s}:{words.names[to]}" for s, to in state.goto.items() if s in words.rules.by_head]
    kernel = [
        str(item) + f"  ({item.production.number})" * (item.next_symbol is None)
        for item in state.items[: state.kernel_size]
    ]
    actions = "\n".join(filter(None, lines))
    return Row([words.label(number), "\n".join(kernel), [*disputes, actions], "  ".join(gotos)])


def _texts(row: Row) -> list[str]:
    return ["".join(piece.text for piece in pieces_of(cell)) for cell in row.cells]


def neighbourhood(words: Wording, number: int) -> Picture:
    """One state: its items, the states that lead to it, and what it does on each symbol."""
    state, label = words.states[number], words.label(number)
    items = [
        Row(
            [
                Piece("kernel" if index < state.kernel_size else "closure", colour="quiet"),
                shortened(str(item), LONGEST_CELL),
                *([_lookaheads(words, state, index)] if words.has_lookaheads else []),
            ],
            words.item_key(number, item),
        )
        for index, item in enumerate(state.items[:MOST_ROWS])
    ]
    sources = [
        Row([Piece(words.label(source.number), colour="blue"), symbol, _kernel(source)])
        for source in words.order
        for symbol, target in source.goto.items()
        if target == number
    ]
    moves = _moves(words, state)
    lists = [
        ("Items", ["", "item", *["lookaheads"] * words.has_lookaheads], items, len(state.items)),
        ("What leads here", ["from", "on", "whose kernel is"], sources, len(sources)),
        ("Where it leads", ["on", "entry", "which is"], moves, len(moves)),
    ]
    panels, texts, notes = [], [], []
    for name, headings, rows, count in lists:
        if shown := rows[:MOST_ROWS]:
            panels.append(Panel(name, Table(headings, shown, is_searchable=count > 12)))
            texts += [f"{name}:", text_table([_texts(row) for row in shown])]
        if count > MOST_ROWS:
            notes.append(f"{name}: only the first {MOST_ROWS} of {count:,} are shown.")
    title = f"{words.title} state {label}, of {counted(len(words.states), 'state')}"
    way = _way_to(words, number)
    caption = f"A shortest way here is {code(' '.join(way))}." if way else "Parsing starts here."
    text = "\n".join([title, caption, *texts])
    return play(Scene(title, [panels[:1], panels[1:]], text=text, caption=caption, notes=notes))


def _lookaheads(words: Wording, state: State, index: int) -> Piece:
    terminals = " ".join(words.table.lookaheads(state, index))
    if index and len(terminals) > 30 and state.lookaheads[index] == state.lookaheads[index - 1]:
        return Piece("as above", colour="quiet")
    return Piece(shortened(terminals, LONGEST_CELL), colour="purple")


def _moves(words: Wording, state: State) -> list[Row]:
    """Terminals with the same entry share a row. Conflicts come first."""
    number, row = state.number, words.table.actions[state.number]
    alike: dict[str, list[str]] = {}
    for terminal in words.table.columns:
        if entry := words.entry(number, terminal):
            alike.setdefault(entry, []).append(terminal)
    rows = []
    for entry, terminals in sorted(alike.items(), key=lambda pair: not pair[0].startswith("!")):
        actions = row.get(terminals[0], ())
        behind = [i for a in actions for i in words.table.items_behind(number, terminals[0], a)]
        meanings = [
            f"reduce by {action.production}"
            if action.production
            else "accept"
            if action.kind == "accept"
            else f"{words.label(action.target)}: {_kernel(words.states[action.target])}"
            for action in actions
        ]
        keys = [words.item_key(number, item) for item in behind]
        piece = Piece(entry, colour=lr_table.colour_of(words, number, terminals[0]), points_at=keys)
        rows.append(Row([" ".join(terminals), piece, "\n".join(meanings) or "a syntax error"]))
    for symbol, target in state.goto.items():
        if symbol in words.rules.by_head:
            keys = [words.item_key(number, i) for i in state.items if i.next_symbol == symbol]
            piece = Piece(words.names[target], colour="blue", points_at=keys)
            meaning = f"{words.label(target)}: {_kernel(words.states[target])}"
            rows.append(Row([symbol, piece, meaning]))
    return rows


def _kernel(state: State) -> str:
    more = f"  and {state.kernel_size - 1} more" * (state.kernel_size > 1)
    return shortened(str(state.items[0]), LONGEST_CELL) + more


def _way_to(words: Wording, state: int) -> Sequence[str]:
    symbols = []
    while state:
        state, symbol = words.arrivals[state]
        symbols.append(symbol)
    return symbols[::-1]
