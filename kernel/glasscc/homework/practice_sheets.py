"""A sheet: an answer laid out as a grid, whose entries can be marked one by one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from glasscc.homework.marking import Mark

Place = tuple[int, int]  # a row and a column
Entries = Mapping[Place, str]  # what has been typed; a place that is missing is blank
Row = tuple[str | None, ...]  # labels, and None for each entry to fill in


@dataclass(frozen=True)
class Verdict:
    is_right: bool
    remark: str = ""  # what to look at again


@dataclass(frozen=True)
class Review:
    verdicts: Mapping[Place, bool]  # for the entries that get a mark
    remarks: Sequence[str]
    summary: str
    is_right: bool = False  # the whole answer would get full marks


class Sheet(ABC):
    headings: Sequence[str]
    rows: Sequence[Row]
    advice: str  # what to type
    width: int = 16  # of an entry, in characters

    def name_of(self, place: Place) -> str:
        row, column = place
        return f"{self.rows[row][0] or ''} {self.headings[column]}".strip()

    @abstractmethod
    def answer(self, entries: Entries) -> str:
        """The body of an `%%answer` cell."""

    def verdicts(self, entries: Entries, mark: Mark) -> dict[Place, Verdict]:
        """Given the mark of the whole answer. Unless a sheet knows better, entries share it."""
        return {place: Verdict(True) for place in entries} if mark.is_full else {}

    def remarks(self, mark: Mark) -> list[str]:
        """What is wrong with the answer as a whole."""
        return [check.detail or check.title for check in mark.checks if not check.passed]
