"""Who points to whom. Every arrow that there will ever be is laid out at the start."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from glasscc.models.heap.cells import Field, Place, Pointer, Snapshot
from glasscc_widgets.figure import Box, Card, Curve, Part, Point, Polygon, Shape, Text, shortened
from glasscc_widgets.graphs import Edge, Graph, draw_graph
from glasscc_widgets.heap.strip import Drawn, appearance
from glasscc_widgets.heap.wording import garbage_word

NODE = Card("#00", "garbage")  # as large as any


class ObjectGraph:
    def __init__(self, heaps: Sequence[Snapshot], manager: str) -> None:
        """Raises LayoutError past a limit."""
        self.manager = manager
        nodes: dict[str, Card] = {}
        edges: dict[str, Edge] = {}
        for heap in heaps:
            nodes |= {name: Card(shortened(name, 10), outline="pill") for name in heap.roots}
            nodes |= {f"#{number}": NODE for number in heap.addresses}
            for place, number in pointers(heap):
                key = f"{place}>{number}"
                if isinstance(place, str):
                    edges[key] = Edge(place, f"#{number}", key=key)
                else:
                    edges[key] = Edge(f"#{place.number}", f"#{number}", str(place.index), key=key)
        self.figure = draw_graph(Graph(nodes, list(edges.values())))
        # Graphviz stacks from the bottom up, and a script reads from the top down.
        self._laid_out = {
            part.key: Part(tuple(_mirrored(shape, self.figure.height) for shape in part.shapes))
            for part in self.figure.parts
        }

    def parts(self, heap: Snapshot, garbage: Collection[int]) -> Iterator[Drawn]:
        for name in heap.roots:
            yield name, self._laid_out[name]
        for number, address in heap.addresses.items():
            colour, note = appearance(heap, address, number in garbage, self.manager)
            if number in garbage and not note:
                note = garbage_word(self.manager)
            card = Card(f"#{number}", note, colour)
            yield number, self._node(number, card, is_dashed=number in garbage)
        for place, number in pointers(heap):
            arrow = self._laid_out[f"{place}>{number}"]
            if number in heap.addresses:
                yield place, arrow
            else:
                shapes = (replace(shape, colour="red") for shape in arrow.shapes)
                dashed = (replace(s, is_dashed=True) if isinstance(s, Curve) else s for s in shapes)
                yield place, Part(tuple(dashed))
                yield None, self._node(number, Card(f"#{number}", "freed", "quiet"), True)

    def _node(self, number: int, card: Card, is_dashed: bool) -> Part:
        box = self._laid_out[f"#{number}"].shapes[0]
        assert isinstance(box, Box)
        texts = (shape for shape in card.drawn_at(box.centre).shapes if isinstance(shape, Text))
        return Part((replace(box, colour=card.colour, is_dashed=is_dashed), *texts))


def pointers(heap: Snapshot) -> Iterator[tuple[Place, int]]:
    """Each place that holds a pointer, and the number of the object meant."""
    for name, value in heap.roots.items():
        if isinstance(value, Pointer):
            yield name, value.tag
    for number, address in heap.addresses.items():
        for index, value in enumerate(heap.fields(number)):
            if isinstance(value, Pointer):
                yield Field(number, index, address + 1 + index), value.tag


def _mirrored(shape: Shape, height: float) -> Shape:
    def turned(point: Point) -> Point:
        return Point(point.x, height - point.y)

    match shape:
        case Box():
            return replace(shape, centre=turned(shape.centre))
        case Text():
            return replace(shape, at=turned(shape.at))
        case Curve():
            return replace(shape, points=tuple(map(turned, shape.points)))
        case Polygon():
            return replace(shape, corners=tuple(map(turned, shape.corners)))
