"""What a step player shows: panels that are laid out once, and steps that reveal and light them.

Anything in a panel may have a key: a part of a figure, a row, a piece of text. Things that share a
key change together. A key that some step shows is hidden until then.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from glasscc_widgets.figure import Colour, Figure, Mark, marked


@dataclass(frozen=True)
class Piece:
    """A run of text."""

    text: str
    key: str = ""
    colour: Colour = "text"
    tooltip: str = ""
    points_at: Collection[str] = ()  # keys that light while the pointer or the focus is here


Phrase = str | Piece | Sequence[str | Piece]


@dataclass(frozen=True)
class Row:
    cells: Sequence[Phrase]
    key: str = ""


@dataclass(frozen=True)
class Table:
    headings: Sequence[Phrase]
    rows: Sequence[Row]
    is_searchable: bool = False  # a box above it filters the rows
    is_grid: bool = False  # ruled and centred, with a first column that stays in view


@dataclass(frozen=True)
class Passage:
    """Fixed-width text, with its own line breaks."""

    text: Phrase


@dataclass(frozen=True)
class Panel:
    title: str
    content: Figure | Table | Passage


@dataclass(frozen=True)
class Step:
    """One frame, as its difference from the last."""

    sentence: str  # what was decided, and why; `backquotes` mark code
    show: Collection[str] = ()
    hide: Collection[str] = ()
    write: Mapping[str, str] = field(default_factory=dict)  # new text for these pieces
    # These two last for this step only.
    lit: Collection[str] = ()  # what the step is about
    near: Collection[str] = ()  # what it was worked out from


@dataclass(frozen=True)
class Scene:
    title: str
    shelves: Sequence[Sequence[Panel]]  # the panels on one shelf stand side by side if they fit
    steps: Sequence[Step] = ()  # with none, the scene is a still picture
    text: str = ""  # the result, for the plain-text twin
    caption: str = ""
    notes: Sequence[str] = ()
    telling: int | None = None  # the step to open on, counted from 1; by default the last


@dataclass(frozen=True)
class Frame:
    hidden: frozenset[str] = frozenset()
    written: Mapping[str, str] = field(default_factory=dict)
    lit: Collection[str] = ()
    near: Collection[str] = ()

    def mark(self, key: str) -> Mark | None:
        if not key or key in self.hidden:
            return None
        return "lit" if key in self.lit else "near" if key in self.near else None

    def text_of(self, piece: Piece) -> str:
        return self.written.get(piece.key, piece.text)

    def applied_to(self, figure: Figure) -> Figure:
        """The figure as it would be printed at this moment."""
        shown = (part for part in figure.parts if part.key not in self.hidden)
        return replace(figure, parts=tuple(marked(part, self.mark(part.key)) for part in shown))


def frame_at(steps: Sequence[Step], number: int) -> Frame:
    """How things stand after step `number`, counted from 1."""
    hidden, written = hidden_at_first(steps), dict[str, str]()
    for step in steps[:number]:
        hidden.difference_update(step.show)
        hidden.update(step.hide)
        written.update(step.write)
    lit, near = (steps[number - 1].lit, steps[number - 1].near) if number else ((), ())
    return Frame(frozenset(hidden - {""}), written, frozenset(lit), frozenset(near))


def hidden_at_first(steps: Sequence[Step]) -> set[str]:
    hidden: set[str] = set()
    for step in reversed(steps):
        hidden.difference_update(step.hide)
        hidden.update(step.show)
    return hidden


def pieces_of(phrase: Phrase) -> Iterable[Piece]:
    parts = [phrase] if isinstance(phrase, str | Piece) else phrase
    return (Piece(part) if isinstance(part, str) else part for part in parts)
