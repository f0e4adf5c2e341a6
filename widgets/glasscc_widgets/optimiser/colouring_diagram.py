"""An interference graph on a ring, beside its stack. On a ring, any two nodes can gain an edge."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, combinations, pairwise, product
from math import cos, hypot, sin, tau

from glasscc_widgets.figure import (
    DETAIL_SIZE,
    Box,
    Colour,
    Curve,
    Mark,
    Part,
    Point,
    Polygon,
    Shape,
    Text,
    shortened,
    text_width,
)
from glasscc_widgets.optimiser.colouring_story import Moment, Pair

Drawn = tuple[Part, Mark | None]
HUES: tuple[Colour, ...] = ("blue", "green", "purple", "orange", "red")
NODE_HEIGHT, SLOT, LEGEND, LONGEST_NAME = 42, 23, 30, 14
TALLEST_RADIUS, MANY_EDGES = 220, 50


def hues_of(colours: Mapping[str, str | None], registers: Sequence[str]) -> dict[str, Colour]:
    """No two registers share a hue: if there are too few hues, the least shared go plain."""
    holders = Counter(colours.values())
    used = [register for register in registers if holders[register]]
    if len(used) > len(HUES):
        used.sort(key=lambda register: -holders[register])
    return {r: HUES[index] if index < len(HUES) else "text" for index, r in enumerate(used)}


def mark_of(moment: Moment, node: str) -> Mark | None:
    return "lit" if node in moment.lit else "near" if node in moment.near else None


class Diagram:
    def __init__(
        self,
        nodes: Sequence[str],
        registers: Sequence[str],
        moments: Sequence[Moment],
        call_clobbered: Collection[str] = (),
    ) -> None:
        self.registers, self.call_clobbered, last = registers, call_clobbered, moments[-1]
        self.hues = hues_of({n: last.colours[n] for n in nodes}, registers)
        self.has_moves, self.has_calls = bool(last.moves), bool(last.crossing)
        self.widths = {node: self._width(node, moments) for node in nodes}
        links = [p for p in (*self._edges(last), *[*last.moves] * 4) if p <= self.widths.keys()]
        self.route = cache(self._route)  # most edges are drawn at many moments
        self.is_dense = len(list(self._edges(last))) > MANY_EDGES
        self.places = self._on_ring(_untangled(nodes, links))
        names = [_label(node, m) for m in moments for node, _ in m.stack[-1:]]
        self.slot_width = max([44, *(text_width(name + " ?") + 12 for name in names)])
        deepest = max(len(moment.stack) for moment in moments)
        self.slot = min(SLOT, max(16, 2 * TALLEST_RADIUS / max(1, deepest)))
        self.stack_x = max(2 * self.centre.x, 130) + 16 + self.slot_width / 2
        self.floor = max(2 * self.centre.y - 22, deepest * self.slot + 6)
        legend = 110 + 75 * self.has_moves + 140 * self.has_calls
        self.width = max(self.stack_x + self.slot_width / 2 + 8, legend)
        self.height = self.floor + 22 + LEGEND

    def _width(self, node: str, moments: Sequence[Moment]) -> float:
        name = max(text_width(_label(node, moment)) for moment in moments)
        detail = max(text_width(self._detail(node, moment), DETAIL_SIZE) for moment in moments)
        return max(name + 18, detail + 16, 50)

    def _on_ring(self, order: Sequence[str]) -> dict[str, Point]:
        """The smallest ring on which no two nodes touch."""
        count = len(order)
        radius, usual = 40.0 + 10 * min(count, 9), sum(self.widths.values()) / count
        while True:
            # Once it is as tall as a panel, it only grows wider.
            across, down = 1.2 * radius, min(radius, TALLEST_RADIUS)
            at = dict(zip(order, _spaced(count, across, down, usual), strict=True))
            if all(
                abs(at[a].x - at[b].x) > (self.widths[a] + self.widths[b]) / 2 + 16
                or abs(at[a].y - at[b].y) > NODE_HEIGHT + 12
                for a, b in combinations(order, 2)
            ):
                break
            radius += 5
        reach = max(abs(at[node].x) + self.widths[node] / 2 for node in order)
        middle = at[order[0]].y if count == 1 else 0
        rise = max(abs(point.y - middle) for point in at.values()) + NODE_HEIGHT / 2
        self.centre = Point(reach + 8, rise + 8)
        return {n: Point(p.x + self.centre.x, p.y - middle + self.centre.y) for n, p in at.items()}

    def _edges(self, moment: Moment) -> Iterator[Pair]:
        """A double outline stands for the edges to the registers that a call may change."""
        for edge in moment.edges:
            is_implied = any(n in moment.crossing for n in edge) and any(
                n in self.call_clobbered for n in edge
            )
            if edge <= self.widths.keys() and not is_implied:
                yield edge

    def parts(self, moment: Moment) -> Iterator[Drawn]:
        edges = list(self._edges(moment))
        for edge in edges:
            route = self.route(edge)
            curve = Curve(route, "line", thickness=0.7) if self.is_dense else Curve(route, "quiet")
            yield Part((curve,)), "lit" if edge in moment.lit else None
        for move in moment.moves:
            dots = _dotted(self.route(move, aside=22 * (move in edges)))
            yield Part(dots), "lit" if move in moment.lit_moves else None
        for node in self.widths:
            yield self._node(node, moment), mark_of(moment, node)
        for depth, (node, may_spill) in enumerate(moment.stack):
            at = Point(self.stack_x, self.floor - (depth + 0.5) * self.slot - 2)
            text = Text(at, _label(node, moment) + " ?" * may_spill)
            box = Box(at, self.slot_width, self.slot - 2, 3, "red" if may_spill else "quiet")
            yield Part((box, text)), "lit" if node in moment.lit else None

    def fixtures(self) -> Iterator[Part]:
        half, y = self.slot_width / 2 + 4, self.height - 10
        base = _straight(
            Point(self.stack_x - half, self.floor), Point(self.stack_x + half, self.floor)
        )
        caption = Text(Point(self.stack_x, self.floor + 11), "stack", "quiet", DETAIL_SIZE)
        yield Part((Curve(base), caption))
        shapes: list[Shape] = [Curve(_straight(Point(6, y), Point(28, y)), "quiet")]
        shapes.append(Text(Point(34, y), "interfere", "quiet", DETAIL_SIZE, True))
        x = 110
        if self.has_moves:
            shapes.extend(_dotted(_straight(Point(x, y), Point(x + 24, y))))
            shapes.append(Text(Point(x + 32, y), "move", "quiet", DETAIL_SIZE, True))
            x += 75
        if self.has_calls:
            shapes.extend(Box(Point(x + 10, y), 20 - d, 16 - d, 8, "text", False) for d in (0, 6))
            shapes.append(Text(Point(x + 27, y), "crosses a call", "quiet", DETAIL_SIZE, True))
        yield Part(tuple(shapes))

    def _detail(self, node: str, moment: Moment) -> str:
        if node in self.registers:
            return ""
        if node in moment.details:
            return moment.details[node]
        hosts = (host for host, group in moment.groups.items() if node in group[1:])
        return next((f"in {shortened(host, 6)}" for host in hosts), "")

    def _node(self, node: str, moment: Moment) -> Part:
        at, width, detail = self.places[node], self.widths[node], self._detail(node, moment)
        is_register, is_present = node in self.registers, node in moment.details
        register = node if is_register else moment.colours.get(node)
        is_spilled = node in moment.colours and register is None
        hue = self.hues.get(register or "", "text") if is_present else "line"
        is_solid = is_present and not is_spilled
        radius = 4 if is_register else NODE_HEIGHT / 2
        thickness = 2.2 if register or is_spilled else 1.2
        shapes: list[Shape] = [
            Box(at, width, NODE_HEIGHT, radius, hue, is_solid, not is_solid, thickness)
        ]
        if is_present and node in moment.crossing and not is_register:
            shapes.append(Box(at, width + 8, NODE_HEIGHT + 8, radius + 4, hue, False))
        name = _label(node, moment) if is_present else shortened(node, LONGEST_NAME)
        ink: Colour = "text" if is_present else "quiet"
        shapes.append(Text(Point(at.x, at.y - 7 * bool(detail)), name, ink, is_bold=is_present))
        if detail:
            is_final = node in moment.colours
            below = Point(at.x, at.y + 8)
            shapes.append(
                Text(below, detail, hue if is_final else "quiet", DETAIL_SIZE, False, is_final)
            )
        return Part(tuple(shapes), tooltip=", ".join(moment.groups.get(node, [node])))

    def _route(self, pair: Pair, aside: float = 0) -> tuple[Point, ...]:
        """Straight if that passes clear of the other nodes, or else bowed towards the centre."""
        one, other = sorted(pair)
        start, end = self.places[one], self.places[other]
        length = hypot(end.x - start.x, end.y - start.y)
        middle = _between(start, end, 0.5)
        across = Point((start.y - end.y) / length, (end.x - start.x) / length)
        if across.x * (self.centre.x - middle.x) + across.y * (self.centre.y - middle.y) < 0:
            across = Point(-across.x, -across.y)
        for bow in range(0, 200, 20):
            pull = Point(middle.x + across.x * (bow + aside), middle.y + across.y * (bow + aside))
            samples = [_on_bow(start, pull, end, t / 12) for t in range(2, 11)]
            if not any(
                self._covers(n, p, 7) for n in self.widths if n not in pair for p in samples
            ):
                break
        start, end = self._rim(one, pull), self._rim(other, pull)
        return start, _between(start, pull, 2 / 3), _between(end, pull, 2 / 3), end

    def _covers(self, node: str, point: Point, margin: float) -> bool:
        at, radius = self.places[node], 4 if node in self.registers else NODE_HEIGHT / 2
        dx = max(0, abs(point.x - at.x) - self.widths[node] / 2 + radius)
        dy = max(0, abs(point.y - at.y) - NODE_HEIGHT / 2 + radius)
        return hypot(dx, dy) < radius + margin

    def _rim(self, node: str, towards: Point) -> Point:
        inside, outside = self.places[node], towards
        for _ in range(9):
            middle = _between(inside, outside, 0.5)
            inside, outside = (
                (middle, outside) if self._covers(node, middle, 1) else (inside, middle)
            )
        return outside


def _spaced(count: int, across: float, down: float, width: float) -> list[Point]:
    """Points round an ellipse, so far apart that nodes of this width have equal gaps."""
    rim = [Point(across * sin(tau * i / 720), -down * cos(tau * i / 720)) for i in range(721)]
    gaps = (
        max(abs(a.x - b.x) / (width + 16), abs(a.y - b.y) / (NODE_HEIGHT + 12))
        for a, b in pairwise(rim)
    )
    distances = list(accumulate(gaps, initial=0.0))
    shares = ((i - 0.5 * (count % 2 == 0)) / count % 1 for i in range(count))
    return [rim[bisect_left(distances, share * distances[-1])] for share in shares]


def _label(node: str, moment: Moment) -> str:
    group = moment.groups.get(node, [node])
    whole = "&".join(group)
    if len(group) > 1 and len(whole) > 9:
        return shortened(node, LONGEST_NAME) + "&…"
    return shortened(whole, LONGEST_NAME)


def _untangled(nodes: Sequence[str], links: Sequence[Pair]) -> list[str]:
    """An order round the ring in which the links are short, and so seldom cross."""
    count = len(nodes)

    def length(order: Sequence[str]) -> int:
        place = {node: index for index, node in enumerate(order)}
        gaps = (abs(place[one] - place[other]) for one, other in links)
        return sum(gap * (count - gap) for gap in gaps)

    best, shortest = list(nodes), length(nodes)
    for _, old, new in product(range(3), range(count), range(count)):
        order = best.copy()
        order.insert(new, order.pop(old))
        if (total := length(order)) < shortest:
            best, shortest = order, total
    return best


def _between(start: Point, end: Point, share: float) -> Point:
    return Point(start.x + share * (end.x - start.x), start.y + share * (end.y - start.y))


def _on_bow(start: Point, pull: Point, end: Point, share: float) -> Point:
    return _between(_between(start, pull, share), _between(pull, end, share), share)


def _straight(start: Point, end: Point) -> tuple[Point, ...]:
    return start, _between(start, end, 1 / 3), _between(start, end, 2 / 3), end


def _dotted(route: Sequence[Point]) -> tuple[Polygon, ...]:
    """Dots, since a lit curve is always solid, and would be taken for an interference."""
    start, first, _, end = route
    pull = _between(start, first, 1.5)
    count = max(2, round(hypot(end.x - start.x, end.y - start.y) / 8))
    centres = (_on_bow(start, pull, end, (i + 0.5) / count) for i in range(count))
    corners = [(1.9 * cos(tau * i / 6), 1.9 * sin(tau * i / 6)) for i in range(6)]
    return tuple(
        Polygon(tuple(Point(x + dx, y + dy) for dx, dy in corners), "text") for x, y in centres
    )
