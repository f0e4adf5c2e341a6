"""A script over a small heap, under a free list or a garbage collector."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from glasscc import limits
from glasscc.diagnostics import RunError
from glasscc_kernel.flags import AT, SAVE, SHOW, Refusal
from glasscc_kernel.language import Drawing, Flag, Language, Reading, Request

if TYPE_CHECKING:
    from glasscc.models.heap.heap import Heap
    from glasscc_widgets.picture import Picture

EXAMPLE = """\
%%heap --manager copying
a = new 2
b = new 1
a.0 = new 1
a.0.0 = a
b = null
collect"""


def _cells(text: str) -> int:
    if not re.fullmatch(r"\d{1,9}", text) or not 2 <= int(text) <= limits.HEAP_CELLS:
        raise Refusal(f"`--size` needs from 2 to {limits.HEAP_CELLS} cells, not `{text}`")
    return int(text)


MANAGER: Flag[str | None] = Flag(
    "--manager",
    "NAME",
    "Who reclaims memory. By default `free-list` if the script says `free`, or else `mark-sweep`.",
    lambda text: re.sub(r"[\s_–-]+(and[\s_–-]+)?", "-", text.lower()),
    None,
    choices=("free-list", "mark-sweep", "mark-compact", "copying", "refcount"),
)
SIZE: Flag[int | None] = Flag("--size", "N", "How many cells the heap has in all.", _cells, None)


def read(request: Request) -> Reading:
    from glasscc.models.heap.heap import Heap

    heap = Heap(request.source, request[MANAGER], request[SIZE])
    try:
        heap.run()
    except RunError as error:
        return Reading(heap, unasked=("heap",), failure=error)
    return Reading(heap)


def player(heap: Heap, request: Request) -> Picture:
    from glasscc_widgets.heap.pictures import heap_player

    return heap_player(heap, request[AT])


HEAP = Language(
    "heap",
    "A script over a small heap: a free list, three garbage collectors and reference counting.",
    EXAMPLE,
    read,
    flags=(MANAGER, SIZE, SHOW, AT, SAVE),
    pictures=lambda: {"heap": Drawing("The cells and the object graph, step by step.", player)},
    default_pictures=("heap",),
    suffixes=(".heap",),
)
