"""Tables as text: cells between pipes, as in Markdown, or between tabs, as from a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.reading.spellings import evened
from glasscc.homework.kind import Check
from glasscc.source import Source, Span

MOST_LINES = 500
LONGEST_CELL = 500
_DECORATION = re.compile(
    r"(//|```).*|[-=—─:+|\s]*[-=—─]{2}[-=—─:+|\s]*|[|\s]*|(\s*\|\s*:?-:?){2,}[|\s]*"
    r"|[|\s]*(state[|\s]+)?action[|\s]+goto[|\s]*",
    re.IGNORECASE,
)

Place = tuple[str, str]  # a row's label and a column's heading


class Grid(NamedTuple):
    headings: tuple[str, ...]  # of the columns to fill in
    rows: tuple[str, ...]  # their labels
    corner: str = ""  # the heading over the labels


class Cell(NamedTuple):
    text: str
    span: Span


@dataclass(frozen=True)
class Entry:
    """The verdict on one cell. A missing row has no place."""

    place: Place | None
    check: Check
    unreadable: Span | None = None


def verdict(place: Place | None, title: str, mistake: str = "", detail: str = "") -> Entry:
    return Entry(place, Check(title, not mistake, detail, mistake=mistake))


def unreadable(place: Place, title: str, cell: Cell, hint: str) -> Entry:
    detail = f"`{cell.text}` cannot be read: {hint}"
    return Entry(place, Check(title, False, detail, mistake="unreadable entry"), cell.span)


def is_blank(cell: Cell | None, symbols: Iterable[str] = ()) -> bool:
    """Whether it is empty or struck out. A dash that is one of `symbols` is no strike."""
    text = cell.text if cell else ""
    return text.lower() in ("", "-", "--", "—", ".", "err", "error", "∅") and text not in symbols


def as_text(grid: Grid, cells: Mapping[Place, str]) -> str:
    lines = [[grid.corner, *map(_protected, grid.headings)]]
    for row in grid.rows:
        lines.append([row, *(_protected(cells.get((row, h), "")) for h in grid.headings)])
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    return "".join(" | ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)


def _protected(text: str) -> str:
    return re.sub(r"\\?\|", r"\\|", " ".join(text.split()))


def lines_of(answer: Source) -> list[Span]:
    """Those that say something: not comments, rules or the banner `ACTION GOTO`."""
    lines = [Span(answer, *line.span()) for line in re.finditer(r"[^\n]+", answer.text)]
    for line in lines:
        if len(line.text) > LONGEST_CELL * 10:
            limit = f"the limit of {LONGEST_CELL * 10:,} characters"
            raise CompileError(Diagnostic(f"this line is longer than {limit}", line))
    if len(lines) > MOST_LINES:
        message = f"the answer has more than the limit of {MOST_LINES} lines"
        raise CompileError(Diagnostic(message, lines[MOST_LINES]))
    return [line for line in lines if not _is_decoration(evened(line.text))]


def _is_decoration(line: str) -> bool:
    return bool(_DECORATION.fullmatch(re.sub(r"([-=—─])\1{2,}", r"\1\1", line.strip())))


def cell_of(span: Span) -> Cell:
    if len(text := " ".join(evened(span.text).replace("\\|", "|").split())) > LONGEST_CELL:
        message = f"this entry is longer than the limit of {LONGEST_CELL} characters"
        raise CompileError(Diagnostic(message, span))
    if marked := re.fullmatch(r"`([^`]+)`|\*\*([^*]+|\*)\*\*", text):
        text = marked[1] or marked[2]
    return Cell(text, span)


def split(lines: Sequence[Span], terminals: Sequence[str]) -> list[list[Cell]]:
    """The first line, of headings, decides between tabs and pipes."""
    piped = [terminal for terminal in terminals if "|" in terminal]
    parts = [part.strip() for part in lines[0].text.split("\t")]
    bare_pipes = sum(part == "|" for part in parts)
    if len(parts) > 1 and bare_pipes <= len(piped):
        has_tabs = all("|" not in part or part.strip("\\'\"") in piped for part in parts)
    else:
        has_tabs = False
    quoted = [rf"(?<![\w']){q}{re.escape(terminal)}{q}" for terminal in piped for q in "'\""]
    marks = r"(?P<wall>\t)" if has_tabs else "|".join([*quoted, r"\\\|", "(?P<wall>[|│｜])"])
    rows = []
    for line in lines:
        walls = [line.start + m.start() for m in re.finditer(marks, line.text) if m["wall"]]
        bounds = zip([line.start - 1, *walls], [*walls, line.end], strict=True)
        rows.append([cell_of(Span(line.source, start + 1, end)) for start, end in bounds])
    return rows


def read_table(
    answer: Source,
    terminals: Sequence[str],
    heading_of: Callable[[str], str | None],
    label_of: Callable[[str], str | None],
) -> dict[str, dict[str, Cell]]:
    """Each row's cells, by heading. Rows and columns may come in any order, or be left out."""
    if not (lines := lines_of(answer)):
        return {}
    top, *rows = map(_from_first_word, split(lines, terminals))
    names = [heading_of(cell.text) if cell.text else "" for cell in top]
    if not any(names):
        advice = "start with a line of headings, and put `|` or a tab between the columns"
        raise CompileError(Diagnostic("the table has no headings", lines[0], help=advice))
    if names[0] is None or names[0] in names[1:]:  # the corner
        top, names = top[1:], names[1:]
    for index, (cell, name) in enumerate(zip(top, names, strict=True)):
        if name is None:
            raise CompileError(Diagnostic(f"the table has no column `{cell.text}`", cell.span))
        if name and name in names[:index]:
            raise CompileError(Diagnostic(f"there are two columns for `{name}`", cell.span))
    table: dict[str, dict[str, Cell]] = {}
    for first, *cells in filter(None, rows):
        if (label := label_of(first.text)) is None:
            raise CompileError(Diagnostic(f"`{first.text}` cannot name a row here", first.span))
        if label in table:
            raise CompileError(Diagnostic(f"there are two rows for `{label}`", first.span))
        table[label] = under_headings(names, cells)
    return table


def under_headings(names: Sequence[str | None], cells: Sequence[Cell]) -> dict[str, Cell]:
    row = {}
    for index, cell in enumerate(cells):
        if index < len(names) and (name := names[index]):
            row[name] = cell
        elif cell.text:
            advice = "count the columns; the terminal `|` is written `'|'` or `\\|`"
            raise CompileError(
                Diagnostic(f"`{cell.text}` is under no heading", cell.span, help=advice)
            )
    return row


def _from_first_word(cells: list[Cell]) -> list[Cell]:
    return cells[next((i for i, cell in enumerate(cells) if cell.text), len(cells)) :]
