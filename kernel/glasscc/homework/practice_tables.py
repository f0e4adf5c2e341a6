"""The sheets for FIRST and FOLLOW, for parsing tables, and for a parser's moves."""

from glasscc.diagnostics import CompileError
from glasscc.homework.kinds.grids import Question, marked_cells
from glasscc.homework.marking import Mark
from glasscc.homework.practice_sheets import Entries, Place, Sheet, Verdict
from glasscc.homework.tables import layout


class TableSheet(Sheet):
    def __init__(self, question: Question, advice: str, width: int) -> None:
        self.question, self.advice, self.width = question, advice, width
        grid = question.grid
        self.headings = (grid.corner, *grid.headings)
        self.rows = [(label, *[None] * len(grid.headings)) for label in grid.rows]
        self.places = {
            (label, heading): (row, column)
            for row, label in enumerate(grid.rows)
            for column, heading in enumerate(grid.headings, 1)
        }

    def answer(self, entries: Entries) -> str:
        return layout.as_text(self.question.grid, self._cells(entries))

    def verdicts(self, entries: Entries, mark: Mark) -> dict[Place, Verdict]:
        marked = [] if mark.error else marked_cells(self.question, self._cells(entries))
        return {
            self.places[entry.place]: _verdict(entry)
            for entry in marked
            if entry.place in self.places
        }

    def remarks(self, mark: Mark) -> list[str]:
        return []  # each fault is some entry's

    def _cells(self, entries: Entries) -> dict[layout.Place, str]:
        return {cell: entries.get(place, "") for cell, place in self.places.items()}


class MovesSheet(TableSheet):
    """Homework forgives a move left out, by sliding the rest along. Here each row is one step.

    So each entry is marked by itself, within an answer that is otherwise right.
    """

    def verdicts(self, entries: Entries, mark: Mark) -> dict[Place, Verdict]:
        found = {}
        for cell, text in self._cells(entries).items():
            if text.strip():
                found[self.places[cell]] = self._alone(cell, text)
            elif cell[1] == "move":
                found[self.places[cell]] = Verdict(False, f"Step {cell[0]}: the move is blank.")
        return found

    def _alone(self, cell: layout.Place, text: str) -> Verdict:
        try:
            marked = marked_cells(self.question, self.question.solution() | {cell: text})
        except CompileError as error:
            return Verdict(False, f"Step {cell[0]}: {error.diagnostics[0].message}")
        return next((_verdict(entry) for entry in marked if not entry.check.passed), Verdict(True))


def _verdict(entry: layout.Entry) -> Verdict:
    return Verdict(entry.check.passed, f"{entry.check.title}: {entry.check.detail}")
