"""The sheets for FIRST and FOLLOW, for parsing tables, and for a parser's moves."""

import re
from collections.abc import Mapping
from typing import TypeVar

from glasscc.diagnostics import CompileError
from glasscc.homework.kinds.grids import Question, marked_cells
from glasscc.homework.marking import Mark
from glasscc.homework.practice_sheets import Entries, Place, Sheet, Verdict
from glasscc.homework.tables import layout
from glasscc.homework.tables.lr import LRQuestion

T = TypeVar("T")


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


class LRSheet(TableSheet):
    """A few entries can look like part of many states, and homework takes the kindest view.

    Here row 0 is the start, and the rows that it leads to are marked within a finished table.
    """

    question: LRQuestion

    def verdicts(self, entries: Entries, mark: Mark) -> dict[Place, Verdict]:
        if mark.is_full or mark.error:
            return super().verdicts(entries, mark)
        cells = self._cells(entries)
        row_of = self._rows_reached(cells)
        reached = set(row_of.values())
        spare = (row for row in self.question.grid.rows if row not in reached)
        row_of = {state: row_of.get(state) or next(spare) for state in self.question.wanted}
        finished = {
            self.places[row_of[state], symbol]: re.sub(
                r"(?<![r\d])\d+", lambda n: row_of[n[0]], text
            )
            for (state, symbol), text in self.question.solution().items()
        }
        marked = super().verdicts({**finished, **self._within(reached, entries)}, mark)
        blank = {
            place: Verdict(
                False, f"Row {place[0]}, under `{self.headings[place[1]]}`: it is blank."
            )
            for place in finished
            if place not in entries
        }
        return self._within(reached, marked | blank)

    def _rows_reached(self, cells: dict[layout.Place, str]) -> dict[str, str]:
        """The row of each state that the student's shifts and gotos have led to so far."""
        row_of, reached = {"0": "0"}, [0]
        for state in reached:  # which grows: a breadth-first search
            for symbol, target in self.question.table.states[state].goto.items():
                text = cells.get((row_of[str(state)], symbol), "")
                for act in sorted(self.question.notation.acts(text) or ()):
                    is_free = (
                        act.what in self.question.grid.rows and act.what not in row_of.values()
                    )
                    if act.kind == "go" and is_free and target not in reached:
                        row_of[str(target)] = act.what
                        reached.append(target)
        return row_of

    def _within(self, rows: set[str], found: Mapping[Place, T]) -> dict[Place, T]:
        return {place: each for place, each in found.items() if self.rows[place[0]][0] in rows}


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
