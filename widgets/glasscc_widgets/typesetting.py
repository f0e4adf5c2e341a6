"""One frame of a scene, set out on paper: its tables and passages become figures too."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, zip_longest
from typing import NamedTuple, assert_never

from glasscc_widgets.figure import (
    CHARACTER_WIDTH,
    MARGIN,
    TEXT_SIZE,
    Box,
    Colour,
    Curve,
    Figure,
    Mark,
    Part,
    Point,
    Polygon,
    Shape,
    Text,
    marked,
    text_width,
)
from glasscc_widgets.scene import Frame, Panel, Passage, Phrase, Piece, Scene, Table, pieces_of
from glasscc_widgets.tables import columns

LINE, PADDING, GAP = 22, 10, 20
PAGE_WIDTH = 1100  # panels stand side by side within this
NARROWEST_SENTENCE = 60  # characters


class Run(NamedTuple):
    text: str
    colour: Colour
    mark: Mark | None


def page(scene: Scene, frame: Frame, sentence: str = "") -> Figure:
    """The panels on their shelves, under the `sentence`. A lone panel needs no title."""
    is_titled = sum(map(len, scene.shelves)) > 1
    rows: list[Figure] = []
    for shelf in scene.shelves:
        for number, panel in enumerate(shelf):
            figure = _panel(panel, frame, is_titled)
            if number and rows[-1].width + GAP + figure.width <= PAGE_WIDTH:
                figure = _joined([rows.pop(), figure], GAP, is_across=True)
            rows.append(figure)
    body = _joined(rows, GAP / 2)
    if not sentence:
        return body
    room = max(NARROWEST_SENTENCE, int((body.width - 2 * PADDING) / TEXT_SIZE / CHARACTER_WIDTH))
    lines = textwrap.wrap(re.sub(r"`([^`]+)`", r"\1", sentence), room)
    return _joined([_passage("\n".join(lines), Frame()), body], GAP / 2)


def lines_of(phrase: Phrase, frame: Frame) -> list[list[Run]]:
    """What a phrase says in this frame. A hidden piece leaves blanks, so that others stay put."""
    lines: list[list[Run]] = [[]]
    for piece in pieces_of(phrase):
        for number, text in enumerate(frame.text_of(piece).expandtabs(4).split("\n")):
            if number:
                lines.append([])
            if text:
                shown = " " * columns(text) if piece.key in frame.hidden else text
                lines[-1].append(Run(shown, piece.colour, frame.mark(piece.key)))
    return [_merged(line) for line in lines]


def _merged(runs: Iterable[Run]) -> list[Run]:
    alike = groupby(runs, lambda run: (run.colour, run.mark))
    merged = [Run("".join(run.text for run in group), *style) for style, group in alike]
    while merged and merged[-1].text.isspace() and not merged[-1].mark:
        merged.pop()
    return merged


def _panel(panel: Panel, frame: Frame, is_titled: bool) -> Figure:
    match panel.content:
        case Figure() as figure:
            body = frame.applied_to(figure)
        case Table() as table:
            body = _table(table, frame)
        case Passage(text):
            body = _passage(text, frame)
    if not (is_titled and panel.title):
        return body
    return _joined([_passage(Piece(panel.title, colour="quiet"), Frame()), body], -MARGIN)


def _passage(phrase: Phrase, frame: Frame) -> Figure:
    lines = lines_of(phrase, frame)
    parts = (
        part
        for number, line in enumerate(lines)
        for part in _line(line, Point(PADDING, MARGIN + (number + 0.5) * LINE))
    )
    width, height = max(map(_width, lines)), len(lines) * LINE
    return Figure(width + 2 * PADDING, height + 2 * MARGIN, tuple(parts))


def _table(table: Table, frame: Frame) -> Figure:
    shown = [(row.cells, frame.mark(row.key)) for row in table.rows if row.key not in frame.hidden]
    if has_headings := any(table.headings):
        shown.insert(0, (table.headings, None))
    rows = [[lines_of(cell, frame) for cell in cells] for cells, _ in shown]
    widths = [
        max(_width(line) for cell in column for line in cell) + 2 * PADDING
        for column in zip_longest(*rows, fillvalue=list[list[Run]]([[]]))
    ]
    xs = list(accumulate(widths, initial=MARGIN))
    ys = list(accumulate((max(map(len, row), default=1) * LINE for row in rows), initial=MARGIN))
    ruled = ys if table.is_grid else [ys[0], *ys[1:2] * has_headings, ys[-1]]
    parts = [_rule(Point(xs[0], y), Point(xs[-1], y)) for y in ruled]
    parts += (_rule(Point(x, ys[0]), Point(x, ys[-1])) for x in xs if table.is_grid)
    for row, (_, mark), top, bottom in zip(rows, shown, ys, ys[1:], strict=False):
        parts += _outline(Point(xs[0], top), Point(xs[-1], bottom), mark)
        for cell, left, width in zip(row, xs, widths, strict=False):
            for number, line in enumerate(cell):
                indent = (width - _width(line)) / 2 if table.is_grid else PADDING
                parts += _line(line, Point(left + indent, top + (number + 0.5) * LINE))
    return Figure(xs[-1] + MARGIN, ys[-1] + MARGIN, tuple(parts))


def _line(runs: Sequence[Run], start: Point) -> Iterator[Part]:
    x, y = start
    texts = []
    for text, colour, mark in runs:
        yield from _outline(Point(x - 2, y - 9), Point(x + text_width(text) + 2, y + 9), mark)
        texts.append(Text(Point(x, y), text, colour, is_flush_left=True))
        x += text_width(text)
    yield Part(tuple(texts))


def _width(runs: Sequence[Run]) -> float:
    return sum(text_width(run.text) for run in runs)


def _outline(corner: Point, opposite: Point, mark: Mark | None) -> Iterator[Part]:
    if mark:
        centre = Point((corner.x + opposite.x) / 2, (corner.y + opposite.y) / 2)
        box = Box(centre, opposite.x - corner.x, opposite.y - corner.y, 3, "line")
        [styled] = marked(Part((box,)), mark).shapes
        assert isinstance(styled, Box)
        yield Part((replace(styled, thickness=styled.thickness / 2),))


def _rule(start: Point, end: Point) -> Part:
    return Part((Curve((start, start, end, end), thickness=0.7),))


def _joined(figures: Sequence[Figure], gap: float, is_across: bool = False) -> Figure:
    """One under another, or else side by side."""
    parts: list[Part] = []
    width = height = offset = 0.0
    for figure in figures:
        x, y = (offset, 0.0) if is_across else (0.0, offset)
        parts += (replace(p, shapes=tuple(_moved(s, x, y) for s in p.shapes)) for p in figure.parts)
        width, height = max(width, x + figure.width), max(height, y + figure.height)
        offset = (width if is_across else height) + gap
    return Figure(width, height, tuple(parts))


def _moved(shape: Shape, right: float, down: float) -> Shape:
    def shift(point: Point) -> Point:
        return Point(point.x + right, point.y + down)

    match shape:
        case Box(centre):
            return replace(shape, centre=shift(centre))
        case Text(at):
            return replace(shape, at=shift(at))
        case Curve(points):
            return replace(shape, points=tuple(map(shift, points)))
        case Polygon(corners):
            return replace(shape, corners=tuple(map(shift, corners)))
        case _:
            assert_never(shape)
