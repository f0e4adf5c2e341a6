"""C: a cell follows the notebook's rules, and a file is a standard translation unit."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from glasscc_kernel.flags import AT, INPUT, LIMIT, SAVE, SHOW, STEP, UNCHECKED, Refusal
from glasscc_kernel.language import (
    Drawing,
    Ending,
    Flag,
    Language,
    Reading,
    Request,
    Session,
    Stepping,
    lazily,
)

if TYPE_CHECKING:
    from glasscc.machine.console import Console
    from glasscc.program import Program, Translation
    from glasscc.runtime.launch import Launch, Rerun
    from glasscc_widgets.picture import Picture

EXAMPLE = """\
%%c --show stages
int square(int n) { return n * n; }
square(12)"""
MOST_BUCKETS = 101
FRAMES = "The stack, the globals and the heap, a statement at a time and through each call."
CALLS = "The activation tree of the run: each call under its caller, with arguments and result."
PROFILE = "The stack's depth over time, the instruction mix, and the cost of each line."


def _buckets(text: str) -> int:
    if not re.fullmatch(r"\d{1,9}", text) or not 1 <= int(text) <= MOST_BUCKETS:
        raise Refusal(f"`--buckets` needs a whole number from 1 to {MOST_BUCKETS}, not `{text}`")
    return int(text)


HASH = Flag(
    "--hash",
    "KIND",
    "How the hash table of `symbols` settles collisions: `chained` or `open` addressing.",
    str.lower,
    "chained",
    ("chained", "open"),
)
BITS = Flag(
    "--bits",
    "",
    "In `frames`, show each float's sign, exponent and fraction.",
    lambda _: True,
    False,
)
BUCKETS: Flag[int | None] = Flag(
    "--buckets",
    "N",
    "The size of the hash table of `symbols`, in place of 7 (chained) or 11 (open).",
    _buckets,
    None,
)


def read(request: Request) -> Reading:
    return _read_cell(request, request.session) if request.session else _read_file(request)


def _read_cell(request: Request, session: Session) -> Reading:
    from glasscc.machine.result import Result
    from glasscc.program import Program
    from glasscc_kernel.notebook import Notebook

    notebook = session.state(Notebook)
    cell = notebook.compile(request.source)

    def run(console: Console) -> Ending:
        outcome = notebook.run(cell, console, request[LIMIT], not request[UNCHECKED])
        result = outcome.result or Result("", 0, 0)
        return Ending(result.exit_code, outcome.value, outcome.asides, result.warnings)

    # Taken now, since a run that ends well changes the notebook's memory.
    launch = notebook.launch(cell) if request.flags else None
    rerun = partial(_rerun, request, lambda: launch)

    def step() -> Stepping:
        from glasscc.runtime.debugger import Debugger

        debugger = Debugger.of_c(rerun(request[INPUT] or ""), asks=request[INPUT] is None)
        return Stepping(debugger, notebook.remember(cell))

    program = Program(cell.translation)
    return Reading(program, cell.warnings, run, rerun=rerun, step=step if launch else None)


def _read_file(request: Request) -> Reading:
    import glasscc

    program = glasscc.compile(request.source)

    def run(console: Console) -> Ending:
        result = program.run(console, limit=request[LIMIT], checked=not request[UNCHECKED])
        return Ending(result.exit_code, warnings=result.warnings)

    rerun = partial(_rerun, request, lambda: program.launch() if program.has_main else None)
    return Reading(program, program.warnings, run, program.emit, rerun=rerun)


def _rerun(request: Request, launch: Callable[[], Launch | None], stdin: str) -> Rerun:
    from glasscc.runtime.launch import Rerun

    return Rerun(request.source, launch(), stdin, not request[UNCHECKED], request[LIMIT])


def pictures() -> dict[str, Drawing]:
    from glasscc_widgets.code_pictures import PICTURES

    def drawing(draw: Callable[[Translation], Picture]) -> Drawing:
        return Drawing(inspect.getdoc(draw) or "", lambda subject, _: draw(subject.translation))

    summary = "Scopes as they open and close, what each name means, and a hash table of them."
    return {name: drawing(draw) for name, draw in PICTURES.items()} | {
        "symbols": Drawing(summary, _symbols),
        "frames": Drawing(FRAMES, _frames, is_of_run=True),
        "calls": Drawing(CALLS, _calls, is_of_run=True),
        "profile": Drawing(PROFILE, _profile, is_of_run=True),
    }


def _symbols(program: Program, request: Request) -> Picture:
    from glasscc_widgets.symbols.pictures import symbols

    return symbols(program.translation, request[HASH], request[BUCKETS], request[AT])


def _frames(rerun: Rerun, request: Request) -> Picture:
    from glasscc.runtime.recording import record
    from glasscc_widgets.runtime.stack_player import frames

    return frames("Activation records", rerun.source, record(rerun, request[BITS]), request[AT])


def _calls(rerun: Rerun, _: Request) -> Picture:
    from glasscc_widgets.runtime.calls import calls

    return calls(rerun)


def _profile(rerun: Rerun, _: Request) -> Picture:
    from glasscc_widgets.runtime.profile import of_c

    return of_c(rerun)


C = Language(
    "c",
    "The C subset. A cell with no magic is C too.",
    EXAMPLE,
    read,
    flags=(SHOW, SAVE, INPUT, LIMIT, STEP, UNCHECKED, AT, HASH, BUCKETS, BITS),
    pictures=pictures,
    suffixes=(".c", ".h"),
    targets=("ir", "mips"),
    complete=lazily("glasscc_kernel.languages.c_editing:complete"),
    inspect=lazily("glasscc_kernel.languages.c_editing:describe"),
    is_complete=lazily("glasscc_kernel.languages.c_editing:is_complete"),
)
