"""The diagrams and transition tables that scenes are made of."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from glasscc import limits
from glasscc.automata.characters import Characters, input_symbols
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.regex import Regex
from glasscc.automata.thompson import thompson
from glasscc_widgets.automata.diagram import diagram, edge_key, state_key
from glasscc_widgets.automata.fragments import Fragment, folding_note, fragments_of, lay_out
from glasscc_widgets.automata.wording import name, state_set
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.scene import Panel, Phrase, Piece, Row, Table, pieces_of
from glasscc_widgets.tables import text_table

Subject = Regex | NFA | DFA

# What the keys of each machine's parts begin with.
IN_NFA, IN_DFA, IN_MINIMAL = "n", "d", "m"
WINDOW_ROWS, WINDOW_COLUMNS = 16, 40
MOST_EVENTS = 400  # nobody steps through more
MARKS = "→ marks the start and * the accepting states."
NO_MOVE = "–"


def is_small(machine: NFA | DFA) -> bool:
    return len(machine.states) <= limits.GRAPH_NODES


def is_deterministic(subject: Subject) -> bool:
    """Whether it is a machine with no ε-edge, and no choice of edges for any symbol."""
    if isinstance(subject, Regex):
        return False
    for edges in subject.nfa().edges_from:
        by_target = defaultdict(list)
        for _, label, target in edges:
            if label is None:
                return False
            by_target[target].append(label)
        ways = [Characters.union(labels) for labels in by_target.values()]
        if sum(map(len, ways)) > len(Characters.union(ways)):
            return False
    return True


def thompson_fragments(regex: Regex) -> list[Fragment]:
    events: list[object] = []
    thompson(regex.pattern, regex.style, events.append)
    return fragments_of(events)


def nfa_panel(subject: Subject, notes: list[str]) -> list[Panel]:
    nfa = subject.nfa()
    if isinstance(subject, Regex) and is_small(nfa):
        figure = lay_out(nfa, thompson_fragments(subject)[-1], IN_NFA)
        notes += folding_note(figure)
        return [Panel("NFA", figure)]
    return diagram_panel("NFA", nfa, IN_NFA, notes)


def diagram_panel(
    title: str, machine: NFA | DFA, prefix: str, notes: list[str], details: Mapping[int, str] = {}
) -> list[Panel]:
    """One panel; or none, and a note that says why."""
    try:
        return [Panel(title, diagram(machine, prefix, details))]
    except LayoutError as error:
        notes.append(f"The {title.replace('Minimal', 'minimal')} is not drawn: {error}.")
        return []


def state_keys(prefix: str, states: Iterable[int]) -> list[str]:
    return [state_key(prefix, state) for state in sorted(states)]


def edges_taken(nfa: NFA, states: Iterable[int], character: str | None) -> list[str]:
    """The keys of the edges that leave `states` on `character`, or for None on ε."""
    return [
        edge_key(IN_NFA, source, target)
        for state in sorted(states)
        for source, label, target in nfa.edges_from[state]
        if (label is None if character is None else label is not None and character in label)
    ]


def marked(machine: NFA | DFA, state: int, key: str = "") -> list[Piece]:
    """A state at the head of its row."""
    accepts = state in machine.accepting
    marks = "→" * (state == machine.start) + "*" * accepts
    label = Piece(name(machine, state), key, "green" if accepts else "blue")
    return [Piece(f"{marks:>2} ", colour="quiet"), label]


def rows_shown(machine: NFA | DFA) -> range:
    return range(len(machine.states) if is_small(machine) else WINDOW_ROWS)


def nfa_table(nfa: NFA, notes: list[str], title: str = "NFA") -> Table:
    labels = list(dict.fromkeys(edge.label for edge in nfa.edges if edge.label is not None))
    symbols = list(input_symbols(labels))
    notes += _window(title, nfa, len(symbols))
    symbols, has_free_moves = symbols[:WINDOW_COLUMNS], any(e.label is None for e in nfa.edges)

    def row(state: int) -> Row:
        moves = [nfa.move([state], symbol.example) for symbol in symbols]
        if has_free_moves:
            moves.append(frozenset(e.target for e in nfa.edges_from[state] if e.label is None))
        cells = (Piece(state_set(nfa, move), colour="text" if move else "quiet") for move in moves)
        return Row([marked(nfa, state), *cells])

    headings = ["State", *map(str, symbols), *["ε"] * has_free_moves]
    return Table(headings, [row(state) for state in rows_shown(nfa)])


def dfa_table(dfa: DFA, notes: list[str], title: str, made_from: NFA | DFA | None = None) -> Table:
    notes += _window(title, dfa, len(dfa.symbols))

    def row(state: int) -> Row:
        members = [state_set(made_from, dfa.members[state])] if made_from else []
        moves = (entry(dfa, target) for target in dfa.table[state][:WINDOW_COLUMNS])
        return Row([marked(dfa, state), *members, *moves])

    origin = [f"{'NFA' if isinstance(made_from, NFA) else 'DFA'} states"] if made_from else []
    headings = ["State", *origin, *map(str, dfa.symbols[:WINDOW_COLUMNS])]
    return Table(headings, [row(state) for state in rows_shown(dfa)])


def entry(dfa: DFA, target: int | None, key: str = "") -> Piece:
    return Piece(NO_MOVE, key, "quiet") if target is None else Piece(name(dfa, target), key)


def _window(title: str, machine: NFA | DFA, columns: int) -> list[str]:
    cuts = []
    if not is_small(machine):
        cuts.append(f"{WINDOW_ROWS} of its {len(machine.states):,} states")
    if columns > WINDOW_COLUMNS:
        cuts.append(f"{WINDOW_COLUMNS} of its {columns:,} symbols")
    whose = title.replace("Minimal", "minimal")
    return [f"The {whose}'s table is a window on the first {' and '.join(cuts)}."] * bool(cuts)


def as_text(table: Table) -> str:
    def plain(cells: Sequence[Phrase]) -> list[str]:
        return ["".join(piece.text for piece in pieces_of(cell)) for cell in cells]

    return text_table([plain(table.headings), *(plain(row.cells) for row in table.rows)])
