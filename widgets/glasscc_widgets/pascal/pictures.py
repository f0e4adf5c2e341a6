"""The pictures of a Pascal program: its frames, and its output under each way of passing."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from glasscc.diagnostics import Diagnostic
from glasscc.models.pascal.symbols import Routine
from glasscc.tracing import Emit
from glasscc_widgets.pascal.recording import record
from glasscc_widgets.picture import Picture
from glasscc_widgets.player import play
from glasscc_widgets.runtime import stack_player
from glasscc_widgets.scene import Panel, Passage, Piece, Scene
from glasscc_widgets.tables import text_table

_KEYWORDS = (
    "and|array|begin|case|const|div|do|downto|else|end|for|forward|function|if|mod|not|of|or"
    "|otherwise|procedure|program|repeat|then|to|type|until|var|while"
)
COLOURS = re.compile(
    r"(?P<quiet>//.*|\{[^}]*\}|\(\*[\s\S]*?\*\))|(?P<red>'[^'\n]*')|(?P<orange>\b\d+\b)"
    rf"|(?P<purple>\b(?:{_KEYWORDS})\b)|(?P<blue>\b\w+(?= ?\())",
    re.IGNORECASE,
)
MOST_LINES, LONGEST_LINE, FAULT_WIDTH = 200, 200, 22  # of one column


@dataclass(frozen=True)
class Column:
    output: str
    fault: Diagnostic | None = None


def frames(
    title: str,
    program: Routine,
    run: Callable[[Emit], object],
    at: int | None = None,
    notes: Sequence[str] = (),
) -> Picture:
    recording = record(program, run)
    recording = replace(recording, notes=(*notes, *recording.notes))
    return stack_player.frames(title, program.span.source, recording, at, COLOURS)


def side_by_side(columns: Mapping[str, Column]) -> Picture:
    """A column for each way of passing, with what it printed and the fault that stopped it."""
    panels, lines = [], []
    for mode, column in columns.items():
        printed, stopped = _printed(column), _stopped(column)
        text = [Piece("\n".join(printed), colour="text" if column.output else "quiet")]
        text += [Piece("\n" + "\n".join(stopped), colour="red")] * bool(stopped)
        title = f"by {mode}".ljust(len("by value-result"))  # which evens out the widths
        panels.append(Panel(title, Passage(text)))
        lines.append([mode, *printed, *stopped])
    twin = text_table(list(zip_longest(*lines, fillvalue="")))
    caption = "The output when parameters without `var` pass in each way."
    return play(Scene("Parameter passing", [panels], (), twin, caption, [_verdict(columns)]))


def _printed(column: Column) -> list[str]:
    lines = column.output.removesuffix("\n").split("\n") if column.output else ["(no output)"]
    shown = [line[:LONGEST_LINE] + "…" * (len(line) > LONGEST_LINE) for line in lines[:MOST_LINES]]
    return shown + [f"… and {len(lines) - MOST_LINES:,} more"] * (len(lines) > MOST_LINES)


def _stopped(column: Column) -> list[str]:
    if (fault := column.fault) is None:
        return []
    message = f"error on line {fault.line}: {fault.message}".replace("`", "")
    return textwrap.wrap(message, FAULT_WIDTH, max_lines=16)


def _verdict(columns: Mapping[str, Column]) -> str:
    """Which columns agree, judged on the whole of their output."""
    groups: dict[tuple[str, str], list[str]] = {}
    for mode, column in columns.items():
        groups.setdefault((column.output, str(column.fault)), []).append(f"`{mode}`")
    if len(groups) == 1:
        return "All four agree."
    alike = [f"{', '.join(g[:-1])} and {g[-1]} agree" for g in groups.values() if len(g) > 1]
    return "; ".join(alike) + "." if alike else "All four differ."
