"""The heap as a row of cells: the roots point down at it, and its own pointers arc beneath."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from glasscc.models.heap.cells import Field, Forwarded, Header, Hole, Pointer, Snapshot
from glasscc_widgets.figure import (
    Box,
    Colour,
    Curve,
    Part,
    Point,
    Polygon,
    Shape,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.heap.wording import Block, Subject, spelt, usage

CELL, TALL, EDGE, HALVES_APART = 42, 50, 22, 26
ROOTS_Y, ROOT_WIDTH, ROOT_HEIGHT = 32, 46, 24
TOP = 104
BOTTOM = TOP + TALL
DEEPEST_ARC = 116  # of its control points; the curve reaches three quarters as far
CAPTIONS_Y = BOTTOM + 0.75 * DEEPEST_ARC + 14
HEIGHT = CAPTIONS_Y + 12

Drawn = tuple[Subject | None, Part]  # a part, and what it is a picture of


@dataclass(frozen=True)
class Strip:
    size: int
    variables: Sequence[str]
    manager: str

    @property
    def width(self) -> float:
        return max(self._left(self.size) + EDGE, len(self.variables) * self._pitch + EDGE, 320)

    def parts(self, heap: Snapshot, garbage: Collection[int]) -> Iterator[Drawn]:
        covered = 0
        for address, cell in enumerate(heap.cells):
            if isinstance(cell, Header | Forwarded):
                covered = address + cell.size
                yield from self._object(heap, address, cell, cell.number in garbage)
            elif isinstance(cell, Hole):
                covered = address + cell.size
                yield Block(address), self._hole(address, cell)
            elif address >= covered:
                yield None, Part((self._box(address, 1, "line", is_filled=False, is_dashed=True),))
        for address in range(self.size):
            at = Point(self._middle(address), TOP + 9)
            yield None, Part((Text(at, str(address), "quiet", 9),))
        yield from self._roots(heap)
        yield from ((None, part) for part in (*self._cursors(heap), *self._captions(heap)))

    def _object(
        self, heap: Snapshot, address: int, header: Header | Forwarded, is_garbage: bool
    ) -> Iterator[Drawn]:
        is_old = isinstance(header, Forwarded)
        colour, note = appearance(heap, address, is_garbage, self.manager)
        outline = self._box(address, header.size, colour, not is_old, is_old or is_garbage)
        shapes: list[Shape] = [
            replace(outline, thickness=1.5),
            self._box(address, 1, colour),
            *(self._rule(address + i) for i in range(2, header.size)),
            replace(self._text(address, f"#{header.number}", colour, 24), is_bold=True),
            self._text(address, note, colour, 40, size=10),
        ]
        yield Block(address) if is_old else header.number, Part(tuple(shapes))
        if isinstance(header, Forwarded):
            yield Block(address), Part(self._arc(address, header.to, "purple", is_dashed=True))
            return
        for index, value in enumerate(heap.fields(header.number)):
            field = Field(header.number, index, address + 1 + index)
            ink: Colour = "quiet" if value is None else "text"
            arrow: tuple[Shape, ...] = ()
            if isinstance(value, Pointer):
                ink, is_dashed = _style_of(value, heap)
                ink = "quiet" if is_garbage and ink == "text" else ink
                arrow = self._arc(field.address, value.address, ink, is_dashed)
            yield field, Part((self._text(field.address, spelt(value), ink, 29, size=12), *arrow))

    def _hole(self, address: int, hole: Hole) -> Part:
        return Part(
            (
                self._box(address, hole.size, "green", is_filled=False, is_dashed=True),
                self._box(address, 1, "green", is_dashed=True),
                self._text(address, "free", "green", 24, size=11),
                self._text(address, str(hole.size), "green", 39, size=11),
                *self._arc(address, hole.next, "green", is_dashed=True),
            )
        )

    def _roots(self, heap: Snapshot) -> Iterator[Drawn]:
        for name, value in heap.roots.items():
            x = EDGE + ROOT_WIDTH / 2 + self.variables.index(name) * self._pitch
            shapes: list[Shape] = [
                Box(Point(x, ROOTS_Y), ROOT_WIDTH, ROOT_HEIGHT, 12, "text"),
                Text(Point(x, ROOTS_Y - 21), shortened(name, 10), is_bold=True),
                Text(Point(x, ROOTS_Y), spelt(value), "quiet" if value is None else "text", 12),
            ]
            if isinstance(value, Pointer):
                ink, is_dashed = _style_of(value, heap)
                start = Point(x, ROOTS_Y + ROOT_HEIGHT / 2)
                tip = Point(self._middle(value.address) + 6, TOP - 1)
                end = Point(tip.x, tip.y - 7)
                bends = Point(x, start.y + 26), Point(end.x, end.y - 40)
                shapes += [Curve((start, *bends, end), ink, is_dashed), _head(tip, -7, ink)]
            yield name, Part(tuple(shapes))

    def _cursors(self, heap: Snapshot) -> Iterator[Part]:
        stacked: dict[int, int] = {}
        for name, address in heap.cursors.items():
            x = (
                self._left(address - 1) + CELL
                if address == heap.space.stop
                else self._left(address)
            )
            level = stacked[address] = stacked.get(address, -1) + 1
            ink: Colour = "purple" if name == "scan" else "green"
            label = Text(Point(x, TOP - 16 - 12 * level), name, ink, 11, is_bold=True)
            yield Part((label, _head(Point(x, TOP - 1), -8, ink)))

    def _captions(self, heap: Snapshot) -> Iterator[Part]:
        if self.manager != "copying":
            yield Part((Text(Point(EDGE, CAPTIONS_Y), usage(heap), "quiet", 12, True),))
            return
        names = ("from-space", "to-space") if "scan" in heap.cursors else ("in reserve", "in use")
        for start in (0, self.size // 2):
            at = Point(self._left(start) + CELL * self.size / 4, CAPTIONS_Y)
            yield Part((Text(at, names[start in heap.space], "quiet", 12, is_bold=True),))

    def _arc(self, source: int, target: int, ink: Colour, is_dashed: bool) -> tuple[Shape, ...]:
        start = Point(self._middle(source) + 8 * (source == target), BOTTOM)
        # Arcs from the left and from the right land apart, and clear of one that leaves.
        tip = Point(self._middle(target) + (10 if source > target else -10), BOTTOM + 1)
        depth = min(12 + 1.1 * abs(start.x - tip.x) ** 0.7, DEEPEST_ARC - 16)
        depth += 16 * (source > target)  # so that an arc back does not lie on the arc out
        bends = Point(start.x, BOTTOM + depth), Point(tip.x, BOTTOM + depth + 4)
        curve = Curve((start, *bends, Point(tip.x, tip.y + 7)), ink, is_dashed)
        return curve, _head(tip, 7, ink)

    def _box(
        self, address: int, size: int, ink: Colour, is_filled: bool = True, is_dashed: bool = False
    ) -> Box:
        centre = Point(self._left(address) + size * CELL / 2, TOP + TALL / 2)
        return Box(centre, size * CELL - 3, TALL, 4, ink, is_filled, is_dashed)

    def _rule(self, address: int) -> Box:
        return Box(Point(self._left(address), TOP + TALL / 2), 0.1, TALL, 0, "line", thickness=0.6)

    def _text(self, address: int, text: str, ink: Colour, down: int, size: int = 13) -> Text:
        return Text(Point(self._middle(address), TOP + down), text, ink, size)

    def _left(self, address: int) -> float:
        is_upper_half = self.manager == "copying" and address >= self.size // 2
        return EDGE + address * CELL + HALVES_APART * is_upper_half

    def _middle(self, address: int) -> float:
        return self._left(address) + CELL / 2

    @cached_property
    def _pitch(self) -> float:
        """From one root to the next: spread over the cells, if their names leave a choice."""
        widest = max([ROOT_WIDTH, *(text_width(shortened(name, 10)) for name in self.variables)])
        return max(widest + 12, min(3 * CELL, self.size * CELL / max(1, len(self.variables))))


def appearance(heap: Snapshot, address: int, is_garbage: bool, manager: str) -> tuple[Colour, str]:
    """An object's colour, and what its manager has written in its header."""
    header = heap.cells[address]
    assert isinstance(header, Header | Forwarded)
    if isinstance(header, Forwarded):
        return "quiet", f"to {header.to}"
    if "scan" in heap.cursors and address in heap.space:
        return "purple", "copy"
    if header.is_marked:
        return "purple", "mark" if header.forward is None else f"to {header.forward}"
    return "red" if is_garbage else "blue", f"rc {header.count}" * (manager == "refcount")


def _style_of(pointer: Pointer, heap: Snapshot) -> tuple[Colour, bool]:
    """Dashed if its object is not there: it has been freed, or has yet to arrive."""
    cell = heap.cells[pointer.address]
    if isinstance(cell, Header | Forwarded) and cell.number == pointer.tag:
        return "text", False
    return "purple" if pointer.tag in heap.addresses else "red", True


def _head(tip: Point, length: float, ink: Colour) -> Polygon:
    return Polygon((tip, Point(tip.x - 4, tip.y + length), Point(tip.x + 4, tip.y + length)), ink)
