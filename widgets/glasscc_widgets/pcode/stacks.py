"""The stack before and after each instruction, side by side, growing upwards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from glasscc_widgets.figure import (
    Box,
    Colour,
    Curve,
    Figure,
    Part,
    Point,
    Polygon,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.scene import Step

TALLEST = 8  # boxes; of a deeper stack, only the top is drawn
BOX, PITCH, NARROWEST, LARGE = 30, 35, 84, 16  # pixels
EDGE, FOOT = 34, 30


@dataclass(frozen=True)
class Entry:
    text: str
    colour: Colour = "text"


@dataclass(frozen=True)
class Move:
    """What one instruction did to the stack, whose top comes last."""

    label: str
    before: Sequence[Entry]
    after: Sequence[Entry]
    taken: int  # how many of `before` it used
    given: int  # how many of `after` it made
    renamed: Sequence[int] = ()  # places, down from the top at 0, that changed where they lay


def with_stacks(steps: Sequence[Step], moves: Sequence[Move]) -> tuple[Figure, list[Step]]:
    """A figure of every move, and the steps, each of which now also reveals its own."""
    drawing = _Drawing(moves)
    shown: set[str] = set()
    revealing = []
    for step, move in zip(steps, moves, strict=True):
        before, after = drawing.stack(0, move.before), drawing.stack(1, move.after)
        used = [*range(move.taken), *move.renamed] if move.before else []
        made = [*range(move.given), *move.renamed] if move.after else []
        wanted = {*before, *after, drawing.arrow(move.label)}
        revealing.append(
            replace(
                step,
                show=[*step.show, *sorted(wanted - shown)],
                hide=[*step.hide, *sorted(shown - wanted)],
                near=[*step.near, *(key for n, key in enumerate(reversed(before)) if n in used)],
                lit=[*step.lit, *(key for n, key in enumerate(reversed(after)) if n in made)],
            )
        )
        shown = wanted
    return drawing.figure(), revealing


def _window(stack: Sequence[Entry]) -> Sequence[Entry]:
    if len(stack) <= TALLEST:
        return stack
    return [Entry(f"{len(stack) - TALLEST + 1:,} more", "quiet"), *stack[1 - TALLEST :]]


class _Drawing:
    """Collects the parts that the steps ask for, each once."""

    def __init__(self, moves: Sequence[Move]) -> None:
        stacks = [_window(stack) for move in moves for stack in (move.before, move.after)]
        widths = (text_width(shortened(e.text, 16), LARGE) for stack in stacks for e in stack)
        self.width = max(NARROWEST, max(widths, default=0) + 20)
        labels = (text_width(shortened(move.label, 14), LARGE) for move in moves)
        self.gap = max(70, max(labels, default=0)) + 2 * EDGE
        self.floor = 10 + PITCH * max(3, max(map(len, stacks), default=0))
        self.parts: dict[str, Part] = {}

    def middle(self, side: int) -> float:
        return 12 + self.width / 2 + side * (self.width + self.gap)

    def stack(self, side: int, entries: Sequence[Entry]) -> list[str]:
        """The keys of its boxes, from the bottom up."""
        x = self.middle(side)
        if not entries:
            word = Text(Point(x, self.floor - PITCH / 2), "empty", "quiet")
            return [self._keep(Part((word,), f"empty {side}"))]
        keys = []
        for height, entry in enumerate(_window(entries)):
            centre = Point(x, self.floor - 2 - PITCH * (height + 0.5))
            box = Box(centre, self.width, BOX, 5, entry.colour)
            text = Text(centre, shortened(entry.text, 16), entry.colour, LARGE)
            keys.append(self._keep(Part((box, text), f"box {side} {height} {entry}", entry.text)))
        return keys

    def arrow(self, label: str) -> str:
        left, right = self.middle(0) + self.width / 2 + 22, self.middle(1) - self.width / 2 - 22
        y = self.floor - PITCH
        above = Point((left + right) / 2, y - 16)
        name = Text(above, shortened(label, 14), "text", LARGE, is_bold=True)
        return self._keep(Part((*rightwards(left, right, y), name), f"arrow {label}"))

    def figure(self) -> Figure:
        width = self.middle(1) + self.width / 2 + 12
        return Figure(width, self.floor + FOOT, (*self._wells(), *self.parts.values()))

    def _wells(self) -> Iterator[Part]:
        """Each stack stands in a well that is open at the top."""
        for side, name in enumerate(("before", "after")):
            x, reach = self.middle(side), self.width / 2 + 6
            left, right = Point(x - reach, self.floor + 2), Point(x + reach, self.floor + 2)
            walls = (_line(Point(corner.x, 6), corner) for corner in (left, right))
            yield Part((*walls, _line(left, right), Text(Point(x, self.floor + 17), name, "quiet")))

    def _keep(self, part: Part) -> str:
        return self.parts.setdefault(part.key, part).key


def rightwards(left: float, right: float, y: float) -> tuple[Curve, Polygon]:
    head = Polygon((Point(right, y), Point(right - 9, y - 4.5), Point(right - 9, y + 4.5)))
    return _line(Point(left, y), Point(right - 8, y)), head


def _line(start: Point, end: Point) -> Curve:
    return Curve((start, start, end, end), thickness=1.5)
