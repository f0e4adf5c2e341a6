"""What stands beside the stack: the program, a row for each line, and the end of its output."""

import re
from collections.abc import Iterator, Sequence

from glasscc.source import Source, Span
from glasscc_widgets.figure import ON_PAPER, Colour, shortened
from glasscc_widgets.scene import Piece, Row, Table

MOST_LINES, CONTEXT = 200, 2  # of a longer program, we show only what is near a line that runs
LONGEST_LINE = 200
OUTPUT_LINES = 5
COLOURS: dict[str | None, Colour] = {colour: colour for colour in ON_PAPER}


class Listing:
    """The program's own lines, then those of any other cell whose code it runs."""

    def __init__(self, source: Source, spans: Sequence[Span]) -> None:
        self.visited: dict[Source, set[int]] = {source: set()}
        self._same_as: dict[Source, Source] = {source: source}
        for span in spans:
            if span.source not in self._same_as:
                self._same_as[span.source] = next(
                    (known for known in self.visited if _is_same(known, span.source)), span.source
                )
            self.visited.setdefault(self._same_as[span.source], set()).add(span.line)

    def key_of(self, span: Span) -> str:
        return self._key(self._same_as[span.source], span.line)

    def table(self, language: re.Pattern[str] | None) -> Table:
        return Table([], [row for source in self.visited for row in self._rows(source, language)])

    def _key(self, source: Source, line: int) -> str:
        return f"line {list(self.visited).index(source)} {line}"

    def _rows(self, source: Source, language: re.Pattern[str] | None) -> Iterator[Row]:
        lines = _coloured(source.text.rstrip().expandtabs(4), language)
        is_own = source is next(iter(self.visited))
        is_whole = is_own and len(lines) <= MOST_LINES
        wanted = {n + d for n in self.visited[source] for d in range(-CONTEXT, CONTEXT + 1)}
        if not is_own:
            yield Row(["", Piece(f"from {source.name or 'elsewhere'}:", colour="quiet")])
        for number, pieces in enumerate(lines, source.first_line):
            if is_whole or number in wanted:
                yield Row([Piece(str(number), colour="quiet"), pieces], self._key(source, number))
            elif number - 1 in wanted or number == source.first_line:
                yield Row(["", Piece("…", colour="quiet")])


def _is_same(one: Source, other: Source) -> bool:
    return (one.text, one.first_line) == (other.text, other.first_line)


def _coloured(text: str, language: re.Pattern[str] | None) -> list[list[Piece]]:
    runs: list[tuple[str, Colour]] = []
    done = 0
    for match in language.finditer(text) if language else ():
        start, end = match.span(match.lastgroup or 0)
        runs += [(text[done:start], "text"), (text[start:end], COLOURS[match.lastgroup])]
        done = end
    lines: list[list[Piece]] = [[]]
    for run, colour in [*runs, (text[done:], COLOURS["text"])]:
        first, *others = (Piece(line, colour=colour) for line in run.split("\n"))
        lines[-1].append(first)
        lines += ([piece] for piece in others)
    return [_clipped(line) for line in lines]


def _clipped(line: list[Piece]) -> list[Piece]:
    text = "".join(piece.text for piece in line)
    return line if len(text) <= LONGEST_LINE else [Piece(shortened(text, LONGEST_LINE))]


def tail(output: str) -> str:
    """The last few lines, as a small terminal would show them."""
    lines = output.removesuffix("\n").rsplit("\n", OUTPUT_LINES)
    if len(lines) > OUTPUT_LINES:
        earlier = lines[0].count("\n") + 2
        lines[:2] = [f"… {earlier:,} earlier lines"]
    return "\n".join("…" * (len(line) > LONGEST_LINE) + line[-LONGEST_LINE:] for line in lines)
