"""Read a transition table as the books print it: symbols along the top, then a row a state."""

import re

from glasscc.automata import arrows
from glasscc.automata.arrows import ARROW, DASHES, NOTHING, STATE, trimmed
from glasscc.automata.draft import Draft
from glasscc.automata.escapes import refuse
from glasscc.automata.labels import Labels
from glasscc.diagnostics import Note, nearest
from glasscc.source import Span

BARS = "|│┃║‖"
BAR = re.compile(rf"(?<!\\)[{BARS}]")
RULE = re.compile(
    rf"(?=.*(?:[{DASHES}=_═━:]{{2}}|\|-))[{DASHES}{BARS}=+:_\s\u2500-\u257f]+"
    r"|(?i:inputs?|input symbols?)"  # printed above the symbols
)
CORNER = re.compile(
    rf"[\s{BARS}]*+(?:(?P<subsets>(?i:NFA\s++states?[\s{BARS}]++DFA\s++state))"
    r"|(?i:(?:\w+ )?states?(?:\s*[/\\]\s*\w\w+)?|\\?delta|[δΔ]\w?|Q(?:\s*[/\\]\s*Σ)?))"
    rf"(?=[\s{BARS}])"
)
HEADING = re.compile(rf"(?:\[(?:\\.|[^]\\])++\]|'.'|\\.|,\s*+|[^\s{BARS}])++")
SET = r"\{[^{}]*+\}|\[[^\[\]]*+\]"
CELL = re.compile(rf"{SET}|(?:[,，] *+|[^\s{BARS}])++")
MARK = rf"{ARROW}|[⇒▶►]|\\?[*∗⋆★]"
ROW = re.compile(
    rf"(?P<marks>(?:[\s{BARS}]*+(?:{MARK})){{0,2}})[\s{BARS}]*+"
    rf"(?P<name>{NOTHING}|{SET}|{STATE})(?P<after>[*∗]?)(?=[\s{BARS}]|$)"
)
NO_MOVE = re.compile(rf"{NOTHING}|[{DASHES}]*|[φϕΦ]")


def is_table(lines: list[Span], labels: Labels) -> bool:
    """Is the first of these lines a row of headings? `a b c` might be an edge instead."""
    if any(arrows.first_link(line) or arrows.match_any(arrows.OTHER_FORMS, line) for line in lines):
        return False
    lines = [line for line in lines if not RULE.fullmatch(line.text)]
    if len(lines) < 2:
        return False
    header, *rows = lines
    corner = _corner(header)
    if corner and corner[0] != "Q":
        is_list = corner[0].lower() == "states"  # `states A B`, and then edges
        return not (is_list and all(_is_triple(row, labels) for row in rows))
    headings = _pieces(HEADING, header)
    has_marked_row = any(_is_marked_row(row) for row in rows)
    if len(headings) > 2 and not has_marked_row and any(_is_triple(row, labels) for row in rows):
        return False  # a row of this table would be longer than an edge
    if _is_triple(header, labels):
        return has_marked_row or any(len(CELL.findall(row.text)) == 4 for row in rows)
    return bool(BAR.search(header.text)) or all(labels.can_read(span) for span in headings)


def read_table(lines: list[Span], draft: Draft, labels: Labels) -> None:
    header, *rows = (line for line in lines if not RULE.fullmatch(line.text))
    corner = _corner(header)
    header = header._replace(start=corner.end()) if corner else header
    if not (headings := _pieces(HEADING, header)):
        refuse("this table has no input symbols along its top", header)
    columns = [labels.read(heading) for heading in headings]
    is_ruled = len(BAR.findall(headings[0].to(headings[-1]).text)) >= max(1, len(headings) - 1)

    named: dict[str, tuple[int, Span]] = {}
    bodies = []
    for row in rows:
        state, name, rest = _read_name(row, draft, bool(corner and corner["subsets"]))
        if (key := _key(name)) in named:
            first = Note(named[key][1], "its first row")
            draft.report.error(f"`{name.text}` has two rows", name, "", first)
        named[key] = state, name
        bodies.append((state, _cells(row, rest, headings, is_ruled)))

    rowless: set[str] = set()
    for state, cells in bodies:
        for column, cell in zip(columns, cells, strict=True):
            if _key(cell) in named:  # after the subset construction, a set is one state's name
                draft.join(state, column, draft.state(cell, named[_key(cell)][1].text))
            elif not NO_MOVE.fullmatch(cell.text):
                for target in arrows.states_in(cell):
                    if target.text not in named and target.text not in rowless:
                        rowless.add(target.text)
                        guess = nearest(target.text, named) if len(rowless) < 10 else None
                        fix = (
                            f"did you mean `{guess}`?" if guess else "it is taken to have no moves"
                        )
                        draft.report.warn(f"`{target.text}` has no row", target, help=fix)
                    draft.join(state, column, draft.state(target))


def _read_name(row: Span, draft: Draft, lists_subsets: bool) -> tuple[int, Span, Span]:
    """The state of a row, its name, and the rest of the row."""
    text, marks, start = row.source.text, "", row.start
    for _ in range(1 + lists_subsets):  # the Dragon book puts a set of NFA states before the name
        if not (found := ROW.match(text, start, row.end)):
            fix = "mark the start state with `→`, and each accepting state with one `*`"
            refuse("this row does not begin with the name of a state", row, help=fix)
        marks, start = marks + found["marks"] + found["after"], found.end()
        name = Span(row.source, *found.span("name"))
    state = draft.state(name)
    if re.search("[>→⟶⇒▶►]", marks):
        draft.begin_at(state, name)
    if re.search("[*∗⋆★]", marks):
        draft.accept(state)
    return state, name, row._replace(start=start)


def _cells(row: Span, rest: Span, headings: list[Span], is_ruled: bool) -> list[Span]:
    """One cell a column. Bars, tabs or the headings above say which cells are blank."""
    blank, count = rest._replace(start=rest.end), len(headings)
    cells = _pieces(CELL, rest)
    if is_ruled and BAR.search(rest.text):
        cells = _between(BAR, rest)
        del cells[: not cells[0].text]
        while len(cells) > count and not cells[-1].text:
            cells.pop()
    elif len(cells) < count and "\t" in rest.text:
        cells = _between(re.compile("\t"), rest)
        del cells[: not cells[0].text]
        cells += [blank] * (count - len(cells))
    elif len(cells) < count:
        under = [[cell for cell in cells if _is_under(cell, heading)] for heading in headings]
        if [cell for column in under for cell in column] == cells and max(map(len, under)) < 2:
            cells = [column[0] if column else blank for column in under]
    if len(cells) != count:
        entries = f"{len(cells)} {'entry' if len(cells) == 1 else 'entries'}"
        message = f"this row has {entries}, but the table has {count} column{'s' * (count > 1)}"
        refuse(message, row, help="write `-` for no move, and several states as `{q0, q1}`")
    return cells


def _is_under(cell: Span, heading: Span) -> bool:
    offset = cell.column - heading.column
    return -len(cell.text) < offset < len(heading.text)


def _is_marked_row(line: Span) -> bool:
    """`→q0 q1 q0` is one, but `→q0` alone only names the start."""
    found = ROW.match(line.text)
    return bool(found and found["marks"] and found.end() < len(line.text))


def _is_triple(line: Span, labels: Labels) -> bool:
    found = arrows.match_any(arrows.TRIPLES, line)
    if not found or BAR.fullmatch(found["label"]):
        return False
    return labels.can_read(Span(line.source, *found.span("label")))


def _corner(header: Span) -> re.Match[str] | None:
    return CORNER.match(header.source.text, header.start, header.end)


def _key(name: Span) -> str:
    """The same for `{q0,q1}` and `{q1, q0}`."""
    if name.text.startswith(("{", "[")):
        return f"{{{','.join(sorted(re.findall(STATE, name.text)))}}}"
    return "{}" if re.fullmatch(NOTHING, name.text) else name.text


def _pieces(piece: re.Pattern[str], span: Span) -> list[Span]:
    found = piece.finditer(span.source.text, span.start, span.end)
    return [Span(span.source, *each.span()) for each in found]


def _between(separator: re.Pattern[str], span: Span) -> list[Span]:
    cuts = _pieces(separator, span)
    starts, ends = [span.start, *(c.end for c in cuts)], [*(c.start for c in cuts), span.end]
    return [trimmed(Span(span.source, *ends_)) for ends_ in zip(starts, ends, strict=True)]
