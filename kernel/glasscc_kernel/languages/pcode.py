"""P-code as a student types it, run on the P-machine."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from glasscc import limits
from glasscc.diagnostics import Diagnostic
from glasscc.source import Span
from glasscc_kernel.flags import AT, INPUT, LIMIT, SAVE, SHOW, Refusal
from glasscc_kernel.language import (
    Completions,
    Cursor,
    Drawing,
    Ending,
    Flag,
    Language,
    Reading,
    Request,
    lazily,
)

if TYPE_CHECKING:
    from glasscc.backends.pcode.settings import Settings
    from glasscc.machine.console import Console

EXAMPLE = """\
%%pcode --set a=4,b=10
ldc 2
lod a
mpi
lod b
ldc 3
sbi
adi"""
MOST_SHOWN = 8  # of the values that a run leaves on the stack


def _settings(text: str) -> Settings:
    from glasscc.backends.pcode.settings import read_settings

    try:
        return read_settings(text)
    except ValueError as error:
        raise Refusal(f"in `--set`, {error}") from None


SET: Flag[Settings | None] = Flag(
    "--set", "X=1,Y=2", "First values for variables; the others start at 0.", _settings, None
)


def read(request: Request) -> Reading:
    from glasscc.backends.pcode.program import read_pcode

    program, values = read_pcode(request.source), request[SET] or {}
    known = {variable.name for variable in program.code.globals}
    start = Span(request.source, 0, 0)
    warnings = program.warnings + [
        Diagnostic(f"`--set` names `{name}`, which is no global here", start, severity="warning")
        for name in values
        if name not in known
    ]
    if request[SHOW] and "stack" not in request[SHOW] and request[INPUT] is None:
        return Reading(program, warnings)  # it is only to be looked at

    def run(console: Console) -> Ending:
        machine = program.machine(console, values, request[LIMIT] or limits.INSTRUCTIONS)
        result = machine.run()
        said = f"{result.instructions:,} instruction{'s' * (result.instructions != 1)} executed"
        if stack := machine.stack:
            top = [f"&{p}" if (p := machine.place_of(v)) else str(v) for v in stack[-MOST_SHOWN:]]
            said += f", leaving `{'… ' * (len(stack) > MOST_SHOWN)}{' '.join(top)}` on the stack"
        return Ending(result.exit_code, asides=[said + "."])

    def rerun(stdin: str) -> Any:
        return program, program.machine(stdin, values, request[LIMIT] or limits.INSTRUCTIONS)

    return Reading(program, warnings, run, rerun=rerun)


def pictures() -> dict[str, Drawing]:
    running = lazily("glasscc_widgets.pcode.running:run_player")
    listing = lazily("glasscc_widgets.pcode.listing:listing")
    simulation = lazily("glasscc_widgets.pcode.translating:simulation_player")
    return {
        "stack": Drawing(
            "The run, with the stack before and after each instruction.",
            lambda trial, request: running(*trial, request[AT]),
            is_of_run=True,
        ),
        "listing": Drawing(
            "Each instruction, with what it pops, pushes and does.",
            lambda program, _: listing(program),
        ),
        "ir": Drawing(
            "Straight-line code turned into three-address code, by static simulation.",
            lambda program, request: simulation(program, request[AT]),
        ),
    }


def complete(cursor: Cursor) -> Completions:
    from glasscc.backends.pcode.instructions import INSTRUCTIONS

    labels = dict.fromkeys(re.findall(r"\blab[ \t]+(\w+)", cursor.text), "label")
    variables = dict.fromkeys(re.findall(r"\b(?:lod|lda)[ \t]+(\w+)", cursor.text), "variable")
    start, word = cursor.word()
    variables.pop(word, None)
    return Completions(start, variables | labels | dict.fromkeys(INSTRUCTIONS, "keyword"))


def inspect(cursor: Cursor) -> str | None:
    from glasscc.backends.pcode.instructions import INSTRUCTIONS

    op = cursor.word()[1].lower()
    if op not in INSTRUCTIONS:
        return None
    form = INSTRUCTIONS[op]
    legend = "\nHere b is the top of the stack, and a is beneath it." * bool(form.pops)
    return f"{op} {form.operand.upper()}".rstrip() + f"\n{form.sentence}{legend}"


PCODE = Language(
    "pcode",
    "P-code, run on a stack machine that is drawn at each step.",
    EXAMPLE,
    read,
    flags=(SET, INPUT, LIMIT, SHOW, AT, SAVE),
    pictures=pictures,
    default_pictures=("stack",),
    suffixes=(".pcode",),
    complete=complete,
    inspect=inspect,
)
