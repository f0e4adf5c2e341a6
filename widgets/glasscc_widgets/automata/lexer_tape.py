"""The input as a row of squares, with the states that read them above and the tokens below."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from glasscc.automata.characters import visible
from glasscc.automata.lexer_rules import SKIP
from glasscc.automata.lexer_scanning import Advanced, Token
from glasscc.automata.machines import DFA
from glasscc_widgets.figure import (
    DETAIL_SIZE,
    MARGIN,
    Box,
    Colour,
    Curve,
    Figure,
    Part,
    Point,
    Shape,
    Text,
    shortened,
    text_width,
)

SQUARE = 35
SQUARES_IN_A_ROW = 20
STATE = 28
NAME_HEIGHT = 14
CHARACTER_SIZE = 16
ERROR_KEY = "error"


def square_key(position: int) -> str:
    return f"square{position}"


def trail_key(move: Advanced) -> str:
    return f"trail{move.position}.{move.target}"


def token_key(token: Token) -> str:
    return f"token{token.span.start}"


@dataclass(frozen=True)
class Bracket:
    """A label under some squares."""

    positions: range
    name: str
    colour: Colour
    key: str


def bracket(token: Token) -> Bracket:
    colour: Colour = "quiet" if token.name == SKIP else "blue"
    # A name may reach almost to the middle of its neighbours, where their own names hang.
    room = (len(token.text) + 1) * SQUARE - 6
    name = shortened(token.name, int(room / text_width("M", DETAIL_SIZE)))
    return Bracket(range(token.span.start, token.span.end), name, colour, token_key(token))


def tape(text: str, dfa: DFA, moves: Sequence[Advanced], brackets: Sequence[Bracket]) -> Figure:
    labels = list(_labels(brackets))
    levels = 1 + max((level for *_, level in labels), default=0)
    row_height = STATE + 4 + SQUARE + 10 + levels * NAME_HEIGHT + 4
    # A long name under a single square sticks out at the sides.
    left = MARGIN + max([0, *(_half_width(b) - _middle(run) for b, run, _ in labels)])
    right = max([0, *(_half_width(b) + _middle(run) for b, run, _ in labels)])

    def centre(position: int) -> Point:
        row, column = divmod(position, SQUARES_IN_A_ROW)
        return Point(left + (column + 0.5) * SQUARE, row * row_height + STATE + 8 + SQUARE / 2)

    parts = [_square(character, centre(i), square_key(i)) for i, character in enumerate(text)]
    for key, move in {trail_key(move): move for move in moves}.items():
        x, y = centre(move.position)
        parts.append(_state(dfa, move.target, Point(x, y - (SQUARE + STATE) / 2 - 4), key))
    parts += (_under(b, centre(run[0]), centre(run[-1]), level) for b, run, level in labels)
    width = left + max(right, min(len(text), SQUARES_IN_A_ROW) * SQUARE) + MARGIN
    return Figure(width, -(-len(text) // SQUARES_IN_A_ROW) * row_height + 2, tuple(parts))


def _labels(brackets: Sequence[Bracket]) -> Iterator[tuple[Bracket, range, int]]:
    """Each bracket's squares in each row, and how far down its name must go to find room."""
    taken_until: dict[tuple[int, int], float] = {}
    for each in brackets:
        start, stop = each.positions.start, each.positions.stop
        for row in range(start // SQUARES_IN_A_ROW, (stop - 1) // SQUARES_IN_A_ROW + 1):
            run = range(max(start, row * SQUARES_IN_A_ROW), min(stop, (row + 1) * SQUARES_IN_A_ROW))
            level, name_starts = 0, _middle(run) - _half_width(each)
            while taken_until.get((row, level), name_starts) > name_starts:
                level += 1
            taken_until[row, level] = _middle(run) + _half_width(each)
            yield each, run, level


def _middle(run: range) -> float:
    return (run.start % SQUARES_IN_A_ROW + len(run) / 2) * SQUARE


def _half_width(each: Bracket) -> float:
    return text_width(each.name, DETAIL_SIZE) / 2 + 2


def _square(character: str, centre: Point, key: str) -> Part:
    shown = visible(character)
    size = min(
        CHARACTER_SIZE, int(CHARACTER_SIZE * (SQUARE - 7) / text_width(shown, CHARACTER_SIZE))
    )
    colour: Colour = "text" if shown == character else "quiet"
    box = Box(centre, SQUARE - 5, SQUARE - 5, 3, "line", is_filled=False)
    return Part((box, Text(centre, shown, colour, size)), key)


def _state(dfa: DFA, state: int, centre: Point, key: str) -> Part:
    colour: Colour = "green" if state in dfa.accepting else "blue"
    shapes: list[Shape] = [Box(centre, STATE, STATE, STATE / 2, colour)]
    if state in dfa.accepting:
        shapes.append(Box(centre, STATE - 6, STATE - 6, STATE / 2 - 3, colour, is_filled=False))
    name = Text(centre, dfa.states[state], colour, DETAIL_SIZE)
    return Part((*shapes, name), key, dfa.accepting.get(state, ""))


def _under(each: Bracket, first: Point, last: Point, level: int) -> Part:
    left, right = first.x - SQUARE / 2 + 3, last.x + SQUARE / 2 - 3
    middle, top = (left + right) / 2, first.y + SQUARE / 2 + 2
    line, name = top + 4, top + 6 + (level + 0.5) * NAME_HEIGHT
    corners = [Point(left, top), Point(left, line), Point(right, line), Point(right, top)]
    shapes: list[Shape] = [_through(corners, each.colour)]
    if level:
        shapes.append(_through([Point(middle, line), Point(middle, name - 7)], each.colour))
    return Part((*shapes, Text(Point(middle, name), each.name, each.colour, DETAIL_SIZE)), each.key)


def _through(corners: Sequence[Point], colour: Colour) -> Curve:
    """Straight lines, as Bézier segments whose control points are their ends."""
    segments = (point for a, b in pairwise(corners) for point in (a, b, b))
    return Curve((corners[0], *segments), colour)
