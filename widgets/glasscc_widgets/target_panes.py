"""Each target's code as a pane, for C and three-address text alike."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from glasscc.listing import Line
from glasscc.source import Source
from glasscc.targets import BACKENDS
from glasscc_widgets import colouring
from glasscc_widgets.panes import Pane, Row, rows_of

EXPANDED = {"static": "expanded", "pic": "expanded, position-independent"}
COMMENTED = re.compile(r'([^"#;]*[^"#; ]) +([#;] .*)')
PREAMBLE = re.compile(r"\s*(?:\.(?:text|intel_syntax|globl)\b.*)?")
THIRD_OF_A_SCREEN, HALF_A_SCREEN = 39, 62  # columns


def target_pane(
    target: str,
    lines: Sequence[Line],
    source: Source,
    steps: dict[object, int],
    expand: str | None = None,
) -> Pane:
    rows = rows_of(lines, source, steps)
    if target == "ir":
        return Pane("Three-address code", colouring.IR, rows)
    title = BACKENDS[target].title + (f", {EXPANDED[expand]}" if expand else "")
    if target == "pcode":  # which comes from no three-address code, so a step is a node of the tree
        rows = [
            replace(row, step=steps.setdefault(line.span, len(steps)))
            if row.line and not row.text.lstrip().startswith(";")
            else row
            for row, line in zip(rows, lines, strict=True)
        ]
    # Its comments name the lines of source already.
    return Pane(title, colouring.TARGET[target], list(map(_narrowed, rows)), is_numbered=False)


def for_comparing(pane: Pane, is_crowded: bool) -> Pane:
    """One processor's code beside another's: they start level, and long comments give way."""
    rows = dropwhile(lambda row: PREAMBLE.fullmatch(row.text), pane.rows)
    room = THIRD_OF_A_SCREEN if is_crowded else HALF_A_SCREEN
    return replace(pane, rows=[_without_long_comment(row, room) for row in rows])


def _without_long_comment(row: Row, room: int) -> Row:
    found = COMMENTED.fullmatch(row.text)
    if found and len(row.text) > room:
        return replace(row, text=f"{found[1]:26} # …", remark=found[2][2:])
    return row


def _narrowed(row: Row) -> Row:
    """Draw a comment in towards its instruction, so that both fit in a pane."""
    found = COMMENTED.fullmatch(row.text)
    return replace(row, text=f"{found[1]:26} {found[2]}") if found else row
