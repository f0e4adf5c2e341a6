"""ACTION and GOTO. Each cell that holds something, or should, is one entry."""

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.grammar import Grammar
from glasscc.grammars.lr import LRTable
from glasscc.homework.kind import Check
from glasscc.homework.tables import layout
from glasscc.homework.tables.layout import Cell, Entry, Grid, Place, unreadable, verdict
from glasscc.homework.tables.matching import pair_states, renamed
from glasscc.homework.tables.notation import Act, Notation, state_named
from glasscc.source import Source

MOST_STATES = 100
REDUCES = {
    "lr0": "In LR(0), a finished item reduces on every terminal, and on the end marker.",
    "slr": "In SLR(1), a finished item reduces on just the terminals in FOLLOW of its head.",
    "lalr": "In LALR(1), a finished item reduces on just its lookaheads, pooled over the LR(1) "
    "states that have its core.",
    "lr1": "In LR(1), a finished item reduces on just its own lookaheads.",
}
GOES = "A state has a shift or a goto on just the symbols that follow a dot in its closure."
ACCEPTS = "The parser accepts only on the end marker, once it has read the whole start symbol."
UNREADABLE = frozenset({Act("unreadable")})


class LRQuestion:
    def __init__(self, grammar: Grammar, method: str) -> None:
        table = grammar.table(method)
        assert isinstance(table, LRTable)
        self.table, self.rules, self.notation = table, grammar.rules, Notation(grammar.rules)
        if len(table.states) > MOST_STATES:
            message = f"the table has more than the limit of {MOST_STATES} states for an exercise"
            raise CompileError(Diagnostic(message, self.rules.span))
        heads = [head for head in self.rules.by_head if head != self.rules.goal.head]
        self.wanted = {str(state.number): self._row(state.number) for state in table.states}
        self.grid = Grid((*table.columns, *heads), tuple(self.wanted), "state")

    def _row(self, state: int) -> dict[str, frozenset[Act]]:
        gotos = self.table.states[state].goto.items()
        row = {s: frozenset({Act("go", str(to))}) for s, to in gotos if s in self.rules.by_head}
        for terminal, actions in self.table.actions[state].items():
            acts = [self.notation.acts(str(action)) or frozenset() for action in actions]
            row[terminal] = frozenset().union(*acts)
        return row

    def solution(self) -> dict[Place, str]:
        cells: dict[Place, str] = {}
        for state, row in zip(self.table.states, self.table.actions, strict=True):
            label = str(state.number)
            cells |= {
                (label, s): str(to) for s, to in state.goto.items() if s in self.rules.by_head
            }
            cells |= {(label, s): "/".join(map(str, actions)) for s, actions in row.items()}
        return cells

    def mark(self, answer: Source) -> list[Entry]:
        symbols = (*self.grid.headings, self.rules.goal.head)
        columns = {text: s for text, s in self.notation.spellings.items() if s in symbols}
        cells = layout.read_table(answer, self.rules.terminals, columns.get, state_named)
        theirs = {
            label: {
                symbol: self.notation.acts(cell.text) or UNREADABLE
                for symbol, cell in row.items()
                if not layout.is_blank(cell)
            }
            for label, row in cells.items()
        }
        pairing = pair_states(self.wanted, theirs)
        state_of = {label: state for state, label in pairing.items()}
        entries = []
        for label in dict.fromkeys([*theirs, *state_of]):
            wanted = self.wanted.get(state_of.get(label, ""), {})
            for symbol in symbols:
                found = theirs.get(label, {}).get(symbol, frozenset())
                acts = renamed(wanted.get(symbol, frozenset()), pairing)
                if found or acts:
                    cell = cells.get(label, {}).get(symbol)
                    entries.append(
                        self._judge((label, symbol), cell, found, acts, label in state_of)
                    )
        if lost := sum(len(row) for state, row in self.wanted.items() if state not in pairing):
            detail = f"Some states have no row yet. Begin with the start item's closure. {GOES}"
            check = Check("The other states", False, detail, weight=lost, mistake="missing state")
            entries.append(Entry(None, check))
        return entries

    def _judge(
        self,
        place: Place,
        cell: Cell | None,
        found: frozenset[Act],
        wanted: frozenset[Act],
        is_state: bool,
    ) -> Entry:
        label, symbol = place
        is_goto = symbol not in self.table.columns
        title = f"{'GOTO' if is_goto else 'ACTION'}[{label}, {symbol}]"
        if found == wanted:
            return verdict(place, title)
        if cell and found == UNREADABLE:
            hint = "write `s5`, `acc`, a state, or one of the grammar's productions, such as `r2`."
            return unreadable(place, title, cell, hint)
        if not is_state:
            detail = f"Row {label} is no state of this automaton, or repeats one."
            return verdict(place, title, "extra state", detail)
        if renamed(found, {}) == renamed(wanted, {}):
            same = "Equal cores" if self.table.method == "lalr" else "Only equal sets of items"
            detail = f"Move the dot over `{symbol}`, and take the closure. {same} are one state."
            return verdict(place, title, "wrong target", f"It leads to the wrong state. {detail}")
        rules = {"go": GOES, "rule": REDUCES[self.table.method], "accept": ACCEPTS}
        if wrong := sorted(renamed(found, {}) - renamed(wanted, {})):
            mistake = "wrong action" if wanted else "spurious entry"
            rule = GOES if is_goto else rules[wrong[0].kind]
            if self.table.rulings and not is_goto:
                rule += " Declared precedence then settles conflicts."
            return verdict(place, title, mistake, f"It is not right here. {rule}")
        # Naming only the rule for what is missing would give the entry away.
        rule = GOES if is_goto else f"{GOES} {rules['rule']}"
        rule += f" {ACCEPTS}" if symbol == self.rules.end else ""
        if found:
            return verdict(place, title, "missed conflict", f"It is not complete. {rule}")
        return verdict(place, title, "blank entry", f"It is blank. {rule}")
