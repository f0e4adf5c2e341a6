"""The cells of a saved notebook, and the exercises among them."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glasscc import limits
from glasscc.diagnostics import CompileError, Note, Report
from glasscc.homework.exercise import Exercise, read_exercise
from glasscc.source import Source
from glasscc_kernel.flags import Refusal
from glasscc_kernel.magic_line import find_magic


@dataclass(frozen=True, eq=False)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: Source  # named "cell 7": its place in the file, counting every kind of cell
    saved: Mapping[str, Any]  # all that the file holds for it

    @property
    def magic(self) -> str:
        """A code cell's `%%` magic, such as "%%exercise", or else nothing."""
        magic = find_magic(self.source) if self.kind == "code" else None
        while magic and not magic.name.startswith("%%"):  # line magics may stand above it
            magic = find_magic(self.source, magic.rest.end)
        return magic.name if magic else ""


def read(notebook: Path | bytes) -> list[Cell]:
    """Its cells, or a `Refusal` if it is not a notebook."""
    content = notebook if isinstance(notebook, bytes) else notebook.read_bytes()
    _check_parts(content)
    # Not `nbformat.read`: a flaw in an output or in metadata is no reason to lose the cells' text.
    try:
        return [
            Cell(str(saved["cell_type"]), Source.read("".join(saved["source"]), f"cell {n}"), saved)
            for n, saved in enumerate(json.loads(content)["cells"], 1)
        ]
    except (ValueError, TypeError, KeyError, RecursionError):
        name = "the file" if isinstance(notebook, bytes) else f"`{notebook}`"
        raise Refusal(f"{name} is not a Jupyter notebook, or is damaged") from None


def _check_parts(content: bytes) -> None:
    """Two bytes of JSON can take a hundred once they are read, and zip to almost nothing."""

    def is_past(text: bytes) -> bool:
        return text.count(b"[") + text.count(b"{") > limits.NOTEBOOK_PARTS

    # A bracket in a string opens nothing.
    if is_past(content) and is_past(re.sub(rb'"(?:[^"\\]++|\\.)*+"?', b"", content)):
        raise Refusal(f"a notebook is limited to {limits.NOTEBOOK_PARTS:,} lists and objects")


def exercises_of(master: Path | bytes | Iterable[Cell]) -> list[Exercise]:
    """In the notebook's order. A `CompileError` tells of each that is unreadable or a namesake."""
    report = Report()
    found: dict[str, Exercise] = {}
    for cell in read(master) if isinstance(master, Path | bytes) else master:
        if cell.magic != "%%exercise":
            continue
        try:
            exercise = read_exercise(cell.source)
        except CompileError as error:
            for diagnostic in error.diagnostics:
                report.add(diagnostic)
            continue
        first = found.setdefault(exercise.name, exercise)
        if first is not exercise:
            message = f"two exercises are named `{exercise.name}`"
            note = Note(first.span, "the first")
            report.error(message, exercise.span, "", note, help="give each a name of its own")
    report.raise_if_failed()
    return list(found.values())
