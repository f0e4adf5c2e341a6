"""An ACTION and GOTO table, filled in entry by entry, beside the states that it is read from."""

from collections.abc import Iterator

from glasscc.grammars.items import Item, State
from glasscc.grammars.lr import LRConflict
from glasscc_widgets.automata.wording import counted, listed
from glasscc_widgets.figure import Colour
from glasscc_widgets.grammars.lr_cards import PAGE, StateCard, in_columns
from glasscc_widgets.grammars.lr_wording import Wording, code, codes
from glasscc_widgets.grammars.top_down import separator
from glasscc_widgets.scene import Panel, Passage, Piece, Row, Scene, Step, Table
from glasscc_widgets.tables import columns, text_table

ROW_HEIGHT, CHARACTER, CELL_PADDING = 26, 7.6, 20  # as the stylesheet sets a grid
NARROWEST_CARDS, LINE_LENGTH = 300, 110


def title(words: Wording) -> str:
    conflicts, rulings = len(words.table.conflicts), len(words.rulings)
    found = counted(conflicts, "conflict") if conflicts else "no conflicts"
    settled = f", {rulings:,} settled by precedence" * bool(rulings)
    return f"{words.title} table: {counted(len(words.states), 'state')}, {found}{settled}"


def legend(words: Wording) -> str:
    return (
        "`s` shifts and goes to a state; `r` reduces by a production."
        + " `!` marks a conflict." * bool(words.table.conflicts)
        + " `[ ]` marks what precedence chose." * bool(words.rulings)
    )


def colour_of(words: Wording, state: int, terminal: str) -> Colour:
    if len(words.table.actions[state].get(terminal, ())) > 1:
        return "red"
    return "purple" if (state, terminal) in words.rulings else "text"


def scene(words: Wording) -> Scene:
    terminals = words.table.columns
    heads = [head for head in words.rules.by_head if head != words.rules.goal.head]
    headings = ["state", *terminals, *heads]
    rows = [
        [
            Piece(words.names[state.number], points_at=[words.state_key(state.number)]),
            *(_action(words, state, terminal) for terminal in terminals),
            *(_goto(words, state, head) for head in heads),
        ]
        for state in words.order
    ]
    if words.names != [str(number) for number in range(len(words.states))]:
        headings.append("as LR(0)")
        for row, state in zip(rows, words.order, strict=True):
            row.append(Piece(str(state.number), colour="quiet"))
    texts = [headings, *([piece.text for piece in row] for row in rows)]
    coloured = [
        Piece(headings[0], colour="quiet"),
        *(Piece(terminal, colour="green") for terminal in terminals),
        *(Piece(head, colour="blue") for head in heads),
        *(Piece(rest, colour="quiet") for rest in headings[1 + len(terminals) + len(heads) :]),
    ]
    grid = Table(coloured, [Row(row) for row in rows], is_grid=True)

    widths = (max(3, *map(columns, column)) for column in zip(*texts, strict=True))
    room = PAGE - 40 - sum(width * CHARACTER + CELL_PADDING for width in widths)
    troubled = {conflict.state for conflict in words.table.conflicts}
    cards = [StateCard(words, s, "! conflict" * (s.number in troubled)) for s in words.order]
    is_beside = room >= max(NARROWEST_CARDS, *(card.width for card in cards))
    figure = in_columns(cards, room if is_beside else PAGE - 60, ROW_HEIGHT * len(texts))
    return Scene(
        title(words),
        [
            [Panel("ACTION on terminals, GOTO on nonterminals", grid), Panel("States", figure)],
            list(_references(words)),
        ],
        list(_steps(words)),
        text="\n".join([title(words), text_table(texts), *_conflict_lines(words)]),
        caption=f"{legend(words)} Point at an entry to see where it comes from.",
        notes=[*words.notes, *words.naming_notes],
    )


def _entry_key(state: int, symbol: str) -> str:
    return f"entry {state} {symbol}"


def _behind(words: Wording, state: State, terminal: str) -> list[Item]:
    """The items that bid for an entry, even those that precedence overruled."""
    table, number = words.table, state.number
    actions = table.actions[number].get(terminal, ())
    items = [item for action in actions for item in table.items_behind(number, terminal, action)]
    for ruling in words.rulings.get((number, terminal), ()):
        items += [item for item in state.items if item.next_symbol == terminal]
        items.append(Item(ruling.production, len(ruling.production.body)))
    return list(dict.fromkeys(items))


def _action(words: Wording, state: State, terminal: str) -> Piece:
    number = state.number
    if not (text := words.entry(number, terminal)):
        return Piece("")
    actions = words.table.actions[number].get(terminal, ())
    targets = [words.item_key(number, item) for item in _behind(words, state, terminal)]
    targets += [f"rule {action.production.number}" for action in actions if action.production]
    meanings = [
        f"reduce by {a.production}" if a.production else words.spelt_out(a) for a in actions
    ]
    return Piece(
        text,
        _entry_key(number, terminal),
        colour_of(words, number, terminal),
        " or ".join(meanings) or "an error, by %nonassoc",
        [words.state_key(number), *targets],
    )


def _goto(words: Wording, state: State, head: str) -> Piece:
    if head not in state.goto:
        return Piece("")
    items = [words.item_key(state.number, item) for item in state.items if item.next_symbol == head]
    name = words.names[state.goto[head]]
    targets = [words.state_key(state.number), *items]
    return Piece(name, _entry_key(state.number, head), "blue", f"go to state {name}", targets)


def _references(words: Wording) -> Iterator[Panel]:
    """What the reader must look up: the productions' numbers and, for SLR, the FOLLOW sets."""
    rules = [Piece(f"({p.number}) {p}", f"rule {p.number}") for p in words.rules.productions]
    yield Panel("Productions", _wrapped(rules))
    if words.method == "slr":
        heads = [head for head in words.rules.by_head if head != words.rules.goal.head]
        sets = [Piece(f"{head}: {_follow(words, head)}", f"follow {head}") for head in heads]
        yield Panel("FOLLOW", _wrapped(sets))


def _wrapped(pieces: list[Piece]) -> Passage:
    phrase: list[str | Piece] = []
    used = 0
    for piece in pieces:
        if phrase:
            is_full = used + columns(piece.text) > LINE_LENGTH // 2
            phrase.append("\n" if is_full else "    ")
            used = 0 if is_full else used + 4
        phrase.append(piece)
        used += columns(piece.text)
    # Padding keeps a short passage from being set large, as a heading would be.
    return Passage([*phrase, " " * (41 - used)])


def _follow(words: Wording, head: str) -> str:
    follow = words.table.sets.follow[head]
    members = [terminal for terminal in words.table.columns if terminal in follow]
    return "{ " + separator(members).join(members) + " }"


def _steps(words: Wording) -> Iterator[Step]:
    when = {
        "lr0": "whatever comes next",
        "slr": "on the terminals in FOLLOW of its head",
    }.get(words.method, "on its own lookaheads")
    yield Step(
        "Each state gives one row. An arrow on a terminal is a shift, and one on a nonterminal is "
        f"a GOTO. In {words.title}, an item with the dot at the end reduces {when}."
    )
    for state in words.order:
        yield from _row_steps(words, state)
    conflicts = words.table.conflicts
    if conflicts:
        places = listed([f"({words.names[c.state]}, {code(c.terminal)})" for c in conflicts])
        ending = f"There is more than one action at {places}, so the grammar is not {words.title}."
    elif words.rulings:
        ending = f"The grammar alone is not {words.title}, but precedence settled every conflict."
    else:
        ending = f"No entry has two actions, so the grammar is {words.title}."
    yield Step(
        f"The table is complete, and an empty entry is a syntax error. {ending}",
        lit=[_entry_key(conflict.state, conflict.terminal) for conflict in conflicts],
    )


def _row_steps(words: Wording, state: State) -> Iterator[Step]:
    """First the entries that have one bidder, then those that were fought over."""
    table, number, label = words.table, state.number, words.label(state.number)
    row = table.actions[number]
    disputed = [t for t in table.columns if len(row.get(t, ())) > 1 or (number, t) in words.rulings]

    def step(sentence: str, symbols: list[str], items: list[Item], *used: str) -> Step:
        entries = [_entry_key(number, symbol) for symbol in symbols]
        near = [*(words.item_key(number, item) for item in items), *used]
        return Step(sentence, show=entries, lit=entries, near=near)

    for symbol, target in state.goto.items():
        if symbol not in disputed:
            items = [item for item in state.items if item.next_symbol == symbol]
            name = words.names[target]
            result = f"on {code(symbol)}, shift and go to {name}: {code('s' + name)}"
            if symbol in words.rules.by_head:
                result = f"after a reduction to {code(symbol)} uncovers this state, go to {name}"
            cause = f"{label} has {code(items[0])}, and goto on {code(symbol)} is I{name}"
            yield step(f"{cause}. So {result}.", [symbol], items)
    for index, item in enumerate(state.items):
        rule, end = item.production, words.rules.end
        if rule is words.rules.goal:
            if item.next_symbol in (None, end) and end not in disputed:
                sentence = f"{label} has {code(item)}: a whole sentence has been seen."
                yield step(f"{sentence} So on {code(end)}, accept.", [end], [item])
        elif item.next_symbol is None:
            allowed = table.lookaheads(state, index)
            if terminals := [terminal for terminal in allowed if terminal not in disputed]:
                sentence = (
                    f"{label} has {code(item)}, with the dot at the end. "
                    f"{_permission(words, item, allowed)}: `r{rule.number}`."
                )
                if contested := [terminal for terminal in allowed if terminal in disputed]:
                    sentence += f" But it has a rival on {codes(contested)}."
                used = f"rule {rule.number}", f"follow {rule.head}" * (words.method == "slr")
                yield step(sentence, terminals, [item], *used)
    for terminal in disputed:
        items = _behind(words, state, terminal)
        yield step(_dispute(words, number, terminal, items), [terminal], items)


def _permission(words: Wording, item: Item, allowed: list[str]) -> str:
    head = item.production.head
    if words.method == "lr0":
        return "LR(0) does not look ahead, so it reduces on every terminal"
    if words.method == "slr":
        return f"SLR(1) reduces on what is in FOLLOW({code(head)}), {code(_follow(words, head))}"
    return f"It reduces only on its lookahead{'s' * (len(allowed) > 1)}, {codes(allowed)}"


def _dispute(words: Wording, state: int, terminal: str, items: list[Item]) -> str:
    bids: dict[str, Item] = {}
    for item in items:
        wish = "shift" if item.next_symbol else f"reduce by ({item.production.number})"
        is_accepting = item.production is words.rules.goal and terminal == words.rules.end
        bids.setdefault("accept" if is_accepting else wish, item)
    wishes = listed([f"{code(item)} would {wish}" for wish, item in bids.items()])
    sentence = f"In {words.label(state)} on {code(terminal)}, {wishes}."
    for ruling in words.rulings.get((state, terminal), ()):
        sentence += f" By the declarations, {words.verdict(ruling)}."
    if len(actions := words.table.actions[state].get(terminal, ())) > 1:
        kind = LRConflict(state, terminal, actions).kind
        article = "an" if kind.startswith("a") else "a"
        sentence += f" The entry has {len(actions)} actions: {article} {kind} conflict."
    return sentence


def _conflict_lines(words: Wording) -> Iterator[str]:
    for conflict in words.table.conflicts:
        actions = " or ".join(map(words.action, conflict.actions))
        place = f"state {words.names[conflict.state]} on {conflict.terminal}"
        yield f"! {conflict.kind} conflict in {place}: {actions}"
