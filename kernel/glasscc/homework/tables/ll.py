"""The LL(1) table. Each cell that holds a production, or should, is one entry."""

from glasscc.grammars.grammar import Grammar
from glasscc.homework.tables import layout
from glasscc.homework.tables.layout import Cell, Entry, Grid, Place, unreadable, verdict
from glasscc.homework.tables.notation import Act, Notation
from glasscc.source import Source

RULE = (
    "A production goes under each terminal in FIRST of its body and, if the body can vanish, "
    "under each one in FOLLOW of its head."
)


class LLQuestion:
    def __init__(self, grammar: Grammar) -> None:
        table = grammar.table("ll1")
        self.rules, self.notation = grammar.rules, Notation(grammar.rules)
        self.grid = Grid(table.columns, tuple(table.states), "M")
        self.wanted = {
            place: [str(entry.production) for entry in entries]
            for place, entries in table.entries.items()
        }

    def solution(self) -> dict[Place, str]:
        return {place: " / ".join(productions) for place, productions in self.wanted.items()}

    def mark(self, answer: Source) -> list[Entry]:
        spellings = self.notation.spellings
        columns = {text: s for text, s in spellings.items() if s in self.grid.headings}
        rows = {text: s for text, s in spellings.items() if s in self.grid.rows}
        table = layout.read_table(answer, self.rules.terminals, columns.get, rows.get)
        entries = [
            self._judge((head, terminal), table.get(head, {}).get(terminal))
            for head in self.grid.rows
            for terminal in self.grid.headings
        ]
        return [entry for entry in entries if entry]

    def _judge(self, place: Place, cell: Cell | None) -> Entry | None:
        head, terminal = place
        title = f"M[{head}, {terminal}]"
        wanted = {Act("rule", production) for production in self.wanted.get(place, [])}
        found = self.notation.acts(cell.text, head) if cell else None
        if not cell or (not found and layout.is_blank(cell)):
            return verdict(place, title, "blank entry", f"It is blank. {RULE}") if wanted else None
        if not found:
            return unreadable(place, title, cell, "it is not one of the grammar's productions.")
        if found == wanted:
            return verdict(place, title)
        if found < wanted:
            return verdict(place, title, "missed conflict", f"It is not complete. {RULE}")
        mistake = "wrong production" if wanted else "spurious entry"
        return verdict(place, title, mistake, f"`{cell.text}` is not right here. {RULE}")
