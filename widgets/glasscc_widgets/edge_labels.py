"""Graphviz may leave a label as near to another edge as to its own, which reads as a wrong move."""

from collections.abc import Iterator, Sequence
from math import dist

from glasscc_widgets.figure import Point

SPACING = 4  # pixels between the points at which a curve is looked at, or fewer
Size = tuple[float, float]


def beside_its_edge(place: Point, size: Size, controls: Sequence[Point]) -> Point:
    """Slide a label from `place` towards the middle of its curve, until it all but touches."""
    curve = list(points_on(controls))
    middle = curve[len(curve) // 4 : len(curve) - len(curve) // 4]
    goal = min(middle, key=lambda point: dist(point, place))
    start, steps = place, round(dist(place, goal))
    near = [point for point in curve if dist(point, start) < steps + sum(size)]
    for step in range(1, steps):
        share = step / steps
        nearer = Point(start.x + share * (goal.x - start.x), start.y + share * (goal.y - start.y))
        if any(_covers(nearer, size, point) for point in near):
            break
        place = nearer
    return place


def points_on(controls: Sequence[Point]) -> Iterator[Point]:
    for start in range(0, len(controls) - 1, 3):
        a, b, c, d = controls[start : start + 4]
        samples = 1 + int((dist(a, b) + dist(b, c) + dist(c, d)) / SPACING)
        for t in (sample / samples for sample in range(samples + 1)):
            u = 1 - t
            x = u**3 * a.x + 3 * u * u * t * b.x + 3 * u * t * t * c.x + t**3 * d.x
            yield Point(x, u**3 * a.y + 3 * u * u * t * b.y + 3 * u * t * t * c.y + t**3 * d.y)


def _covers(centre: Point, size: Size, point: Point) -> bool:
    return abs(point.x - centre.x) < size[0] / 2 + 1 and abs(point.y - centre.y) < size[1] / 2 + 1
