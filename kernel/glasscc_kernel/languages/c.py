"""C and its dialects. A C cell follows the notebook's rules; anything else stands alone."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from glasscc_kernel import dialects
from glasscc_kernel.dialects import DIALECT, STRUCTURAL, Choice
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
from glasscc_kernel.languages import optimiser
from glasscc_kernel.languages.target_flags import EXPAND, PANES, TARGETS, check_expand

if TYPE_CHECKING:
    from glasscc.ir.code import Module
    from glasscc.machine.console import Console
    from glasscc.program import Program, Translation
    from glasscc.runtime.debugger import Debugger
    from glasscc.runtime.launch import Launch, Rerun
    from glasscc_widgets.picture import Picture

EXAMPLE = """\
%%c --show stages
int square(int n) { return n * n; }
square(12)"""
MOST_BUCKETS = 101
FRAMES = "The stack, the globals and the heap, a statement at a time and through each call."
CALLS = "The activation tree of the run: each call under its caller, with arguments and result."
PROFILE = "Stack depth, instruction mix, each line's cost and, with `-O1`, what each pass saved."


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
    check_expand(request)
    dialect = dialects.chosen(request)
    if request.session and dialect.name == "c":
        return _read_cell(request, request.session)
    return _read_alone(request, dialect)


def _read_cell(request: Request, session: Session) -> Reading:
    from glasscc.machine.result import Result
    from glasscc.program import Program
    from glasscc_kernel.notebook import Notebook

    notebook = session.state(Notebook)
    options, cell = optimiser.options_of(request), notebook.compile(request.source)
    cell = cell.optimised(options) if options else cell
    # Made once and kept, since a run that ends well changes the notebook's memory.
    prepared = cache(lambda: notebook.prepare(cell))

    def run(console: Console) -> Ending:
        outcome = notebook.run(cell, console, request[LIMIT], not request[UNCHECKED], prepared())
        result = outcome.result or Result("", 0, 0)
        return Ending(result.exit_code, outcome.value, outcome.asides, result.warnings)

    parts = cell.translation.unoptimised, cell.recalled
    rerun = partial(_rerun, request, parts, lambda: prepared().launch)

    def step() -> Stepping:
        return Stepping(_debugger(request, rerun), notebook.remember(cell, prepared()))

    program = Program(cell.translation)
    return Reading(program, cell.warnings, run, rerun=rerun, step=step if cell.entry else None)


def _read_alone(request: Request, dialect: Choice) -> Reading:
    import glasscc

    program = glasscc.compile(request.source, dialect.name, structural=dialect.structural)
    if options := optimiser.options_of(request):
        program = replace(program, translation=program.translation.optimised(options))

    def run(console: Console) -> Ending:
        if request.session and not program.has_main:
            title = dialects.TITLES[dialect.name]
            return Ending(asides=[f"This is valid {title}. It has no `main`, so nothing runs."])
        result = program.run(console, limit=request[LIMIT], checked=not request[UNCHECKED])
        return Ending(result.exit_code, warnings=result.warnings)

    parts = (program.translation.unoptimised,)
    rerun = partial(_rerun, request, parts, lambda: program.launch() if program.has_main else None)
    step = (lambda: Stepping(_debugger(request, rerun))) if program.has_main else None
    return Reading(program, program.warnings, run, program.emit, rerun=rerun, step=step)


def _debugger(request: Request, rerun: Callable[[str], Rerun]) -> Debugger:
    from glasscc.runtime.debugger import Debugger

    return Debugger.of_c(rerun(request[INPUT] or ""), asks=request[INPUT] is None)


def _rerun(
    request: Request, parts: tuple[Module, ...], launch: Callable[[], Launch | None], stdin: str
) -> Rerun:
    from glasscc.runtime.launch import Rerun

    checked, dialect = not request[UNCHECKED], dialects.chosen(request).name
    return Rerun(request.source, launch(), stdin, checked, request[LIMIT], parts, dialect)


def pictures() -> dict[str, Drawing]:
    from glasscc_widgets.code_pictures import PICTURES, riscv, stages

    def drawing(draw: Callable[[Translation], Picture]) -> Drawing:
        return Drawing(inspect.getdoc(draw) or "", lambda subject, _: draw(subject.translation))

    summary = "Scopes as they open and close, what each name means, and a hash table of them."
    return {name: drawing(draw) for name, draw in PICTURES.items()} | {
        "stages": Drawing(
            inspect.getdoc(stages) or "",
            lambda subject, request: stages(subject.translation, request[PANES], request[EXPAND]),
            asked_by=PANES,
        ),
        "riscv": Drawing(
            inspect.getdoc(riscv) or "",
            lambda subject, request: riscv(subject.translation, request[EXPAND]),
        ),
        "symbols": Drawing(summary, _symbols),
        "frames": Drawing(FRAMES, _frames, is_of_run=True),
        "calls": Drawing(CALLS, _calls, is_of_run=True),
        "profile": Drawing(PROFILE, _profile, is_of_run=True),
        **optimiser.PICTURES,
    }


def _symbols(program: Program, request: Request) -> Picture:
    from glasscc_widgets.symbols.pictures import symbols

    return symbols(program.translation, request[HASH], request[BUCKETS], request[AT])


def _frames(rerun: Rerun, request: Request) -> Picture:
    from glasscc.runtime.recording import record
    from glasscc_widgets.colouring import SOURCE
    from glasscc_widgets.runtime.stack_player import frames

    recording = record(rerun, request[BITS])
    return frames("Activation records", rerun.source, recording, request[AT], SOURCE[rerun.dialect])


def _calls(rerun: Rerun, _: Request) -> Picture:
    from glasscc_widgets.runtime.calls import calls

    return calls(rerun)


def _profile(rerun: Rerun, request: Request) -> Picture:
    from glasscc_widgets.runtime.profile import of_c

    return of_c(rerun, optimiser.options_of(request))


C = Language(
    "c",
    "The C subset or, with `--dialect`, a course's language. A cell with no magic is C too.",
    EXAMPLE,
    read,
    flags=(
        *(SHOW, SAVE, INPUT, LIMIT, STEP, UNCHECKED, AT),
        *optimiser.FLAGS,
        *(PANES, EXPAND, HASH, BUCKETS, BITS, DIALECT, STRUCTURAL),
    ),
    pictures=pictures,
    suffixes=(".c", ".h", *dialects.SUFFIXES),
    targets=(*TARGETS, "tree"),
    complete=lazily("glasscc_kernel.languages.dialect_editing:complete"),
    inspect=lazily("glasscc_kernel.languages.dialect_editing:describe"),
    is_complete=lazily("glasscc_kernel.languages.dialect_editing:is_complete"),
)
