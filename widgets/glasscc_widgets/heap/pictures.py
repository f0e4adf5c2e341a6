"""The player. Each moment is drawn whole, and a step is what differs from the moment before."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from glasscc.models.heap import events
from glasscc.models.heap.cells import Snapshot
from glasscc.models.heap.events import Moment
from glasscc.models.heap.heap import Heap
from glasscc.models.heap.interpreter import HeapError
from glasscc.source import Span
from glasscc.tracing import Recorder, TooLong
from glasscc_widgets.figure import Figure, Part, shortened
from glasscc_widgets.graphviz_worker import LayoutError
from glasscc_widgets.heap.object_graph import ObjectGraph, pointers
from glasscc_widgets.heap.strip import HEIGHT, Drawn, Strip
from glasscc_widgets.heap.wording import Subject, summary, told, usage
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import TooBig, play
from glasscc_widgets.scene import Panel, Passage, Piece, Scene, Step

MOST_STEPS, MOST_NODES, MOST_ARROWS, LONGEST_TEXT = 400, 50, 80, 400
SHORT = 40  # so many statements are listed, even if the picture stops before them
CAPTION = (
    "`#2` is the second object made, and `@4` an address. "
    "A red object is unreachable, and a red arrow dangles."
)
TITLES = {
    "free-list": "A free list",
    "mark-sweep": "Mark and sweep",
    "mark-compact": "Mark and compact",
    "copying": "A copying collector",
    "refcount": "Reference counting",
}


def heap_player(heap: Heap, at: int | None = None) -> Picture:
    recorder = Recorder(room=MOST_STEPS + 1)
    with suppress(TooLong, HeapError):
        heap.run(recorder)
    moments = [moment for moment in recorder.events if isinstance(moment, Moment)]
    try:
        ending = heap.run()
        fate = f"ends with {usage(ending)}"
    except HeapError as error:
        ending, fate = error.heap, f"stops at a mistake in line {error.line}"
    shown = _drawable(moments[:MOST_STEPS])
    while True:
        line = (moments[shown - 1].statement or heap.statements[0].span).line
        cut = f"This script is too long to draw whole. The picture stops after {shown} steps, in "
        notes = [f"{cut}line {line}; the script goes on, and {fate}."] * (shown < len(moments))
        try:
            return play(_scene(heap, moments[:shown], ending, notes), at)
        except TooBig:
            if shown == 1:
                raise
            shown //= 2


def _drawable(moments: Sequence[Moment]) -> int:
    """How many of the moments fit in one graph that can still be read."""
    nodes: set[int | str] = set()
    arrows: set[tuple[str, int]] = set()
    for count, moment in enumerate(moments):
        nodes.update(moment.heap.roots, moment.heap.addresses)
        arrows.update((str(place), number) for place, number in pointers(moment.heap))
        if len(nodes) > MOST_NODES or len(arrows) > MOST_ARROWS:
            return count
    return len(moments)


class _Layers:
    """Every part that a panel ever shows, each under a key of its own."""

    def __init__(self, name: str) -> None:
        self.name, self.keys = name, dict[Part, str]()

    def add(self, drawn: Iterable[Drawn]) -> dict[str, Subject | None]:
        return {
            self.keys.setdefault(part, f"{self.name}{len(self.keys)}"): subject
            for subject, part in drawn
        }

    def figure(self, width: float, height: float) -> Figure:
        # Lone labels, such as addresses, go last, so that a lit block does not cover them.
        parts = sorted(self.keys, key=lambda part: len(part.shapes) <= 3)
        return Figure(width, height, tuple(replace(part, key=self.keys[part]) for part in parts))


def _scene(heap: Heap, moments: Sequence[Moment], ending: Snapshot, notes: list[str]) -> Scene:
    strip, graph = Strip(heap.size, list(moments[-1].heap.roots), heap.manager), None
    try:
        if moments[-1].heap.roots or moments[-1].heap.addresses:
            graph = ObjectGraph([moment.heap for moment in moments], heap.manager)
    except LayoutError as error:
        notes.append(f"The object graph is left out: {error}.")

    cells, nodes = _Layers("cell"), _Layers("node")
    steps, before = [], dict[str, Subject | None]()
    garbage: set[int] = set()
    for moment in moments:
        if isinstance(moment.event, events.Stranded):
            garbage.update(moment.event.numbers)
        now = cells.add(strip.parts(moment.heap, garbage))
        now |= nodes.add(graph.parts(moment.heap, garbage) if graph else ())
        telling = told(moment, heap.manager)
        lit = [key for key, subject in now.items() if subject in telling.lit]
        near = [key for key, subject in now.items() if subject in telling.near]
        line = [_key_of(moment.statement)] if moment.statement else []
        show, hide = now.keys() - before.keys(), before.keys() - now.keys()
        steps.append(Step(telling.sentence, show, hide, lit=[*lit, *line], near=near))
        before = now

    last = moments[-1].statement or heap.statements[0].span
    shelf = [Panel("Script", Passage(list(_script(heap, last))))]
    if graph:
        shelf.append(Panel("Object graph", nodes.figure(graph.figure.width, graph.figure.height)))
    return Scene(
        TITLES[heap.manager],
        [[Panel("Roots and cells", cells.figure(strip.width, HEIGHT))], shelf],
        steps,
        text="\n".join(summary(ending, heap.manager)),
        caption=CAPTION,
        notes=notes,
    )


def _script(heap: Heap, last: Span) -> Iterator[Piece]:
    """The text as it was typed, with a key on each statement."""
    text, done = heap.source.text, 0
    spans = [statement.span for statement in heap.statements]
    shown = [span for i, span in enumerate(spans) if span.start <= last.start or i < SHORT]
    for span in shown:
        between = text[done : span.start] if done else text[: span.start].lstrip()
        yield Piece(between if len(between) < LONGEST_TEXT else " …\n", colour="quiet")
        yield Piece(shortened(span.text, LONGEST_TEXT), _key_of(span))
        done = span.end
    rest = text[done:].rstrip()
    is_whole = len(shown) == len(spans) and len(rest) < LONGEST_TEXT
    yield Piece(rest if is_whole else "\n…", colour="quiet")


def _key_of(statement: Span) -> str:
    return f"line{statement.start}"
