"""One pass as a side-by-side diff. Every row has its place from the start, so no line moves."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Line:
    subject: Hashable  # the instruction that it shows
    text: str  # a line with none is not shown
    number: str = ""
    is_counted: bool = True  # a label or a heading is no instruction


@dataclass(frozen=True)
class Change:
    sentence: str
    edits: Mapping[Hashable, Sequence[Line]]  # a line gives way to a list, in which it may appear
    grounds: Sequence[Hashable] = ()  # the instructions that the reason rests on


@dataclass(frozen=True)
class Round:
    """One run of a pass, over the whole program."""

    name: str
    before: Sequence[Line]
    changes: Sequence[Change]
    after: Sequence[Line]


@dataclass(eq=False)
class Place:
    """A row of the diff."""

    original: Line | None  # None if the row is kept for a line that a change will add
    neighbours: "list[Place]" = field(repr=False)  # an original line, and those added round it


@dataclass(frozen=True)
class Effect:
    """What one change does to the rows."""

    written: Mapping[Place, Line | None]  # None for a deletion
    grounds: Sequence[Place]


def count_of(lines: Iterable[Line]) -> int:
    return sum(line.is_counted for line in lines)


class Diff:
    def __init__(self, round: Round) -> None:
        self.place_of = {line.subject: Place(line, []) for line in round.before}
        originals = list(self.place_of.values())
        for place in originals:
            place.neighbours.append(place)
        self.effects = [self._apply(change) for change in round.changes]
        self.places = [place for original in originals for place in original.neighbours]

    def _apply(self, change: Change) -> Effect:
        grounds = [self.place_of[each] for each in change.grounds if each in self.place_of]
        written: dict[Place, Line | None] = {}
        for old, place in [(old, self.place_of[old]) for old in change.edits]:
            new = change.edits[old]
            if not new:
                written[place] = None
                continue
            # A line that stays keeps its row. Otherwise the last of the new lines takes it over.
            kept = next((n for n, line in enumerate(new) if line.subject == old), len(new) - 1)
            row = [place if n == kept else Place(None, place.neighbours) for n in range(len(new))]
            at = place.neighbours.index(place)
            place.neighbours[at : at + 1] = row
            for home, line in zip(row, new, strict=True):
                if line.subject != old:
                    written[home] = line
                    self.place_of[line.subject] = home
        return Effect(written, [place for place in grounds if place not in written])
