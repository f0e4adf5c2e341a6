"""MIPS assembly, as written for SPIM or MARS."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from glasscc_kernel.flags import INPUT, LIMIT, SAVE, SHOW, STEP
from glasscc_kernel.language import (
    Completions,
    Cursor,
    Drawing,
    Ending,
    Flag,
    Language,
    Reading,
    Request,
    Stepping,
)

if TYPE_CHECKING:
    from glasscc.machine.console import Console
    from glasscc.machine.program import AssembledProgram
    from glasscc_widgets.picture import Picture

EXAMPLE = """\
%%mips --show listing
main:   li   $a0, 42
        li   $v0, 1      # print_int
        syscall"""

FLAVOR = Flag(
    "--flavor",
    "NAME",
    "Whom to follow where the simulators differ: `spim` (the default) or `mars`.",
    str.lower,
    "spim",
    choices=("spim", "mars"),
)
_WORD = r"[.$]?[\w.]*"


def read(request: Request) -> Reading:
    from glasscc.machine.program import assemble

    program = assemble(request.source, request[FLAVOR])

    def run(console: Console) -> Ending:
        result = program.run(console, limit=request[LIMIT])
        return Ending(result.exit_code, warnings=result.warnings)

    def step() -> Stepping:
        from glasscc.runtime.debugger import Debugger

        stdin = request[INPUT]
        return Stepping(Debugger.of_mips(program, stdin or "", request[LIMIT], asks=stdin is None))

    return Reading(
        program,
        program.warnings,
        run,
        program.emit,
        rerun=lambda stdin: (program, stdin),
        step=step if program.image.statements else None,
    )


def pictures() -> dict[str, Drawing]:
    from glasscc_widgets.code_pictures import listing

    summary = "Each line beside the machine instructions that it became."
    costs = "The stack's depth over time, the instruction mix, and the cost of each line."
    return {
        "listing": Drawing(summary, lambda program, _: listing(program)),
        "profile": Drawing(costs, _profile, is_of_run=True),
    }


def _profile(run: tuple[AssembledProgram, str], request: Request) -> Picture:
    from glasscc_widgets.runtime.profile import of_mips

    return of_mips(*run, request[LIMIT])


def complete(cursor: Cursor) -> Completions:
    from glasscc.machine.help import words

    labels = re.findall(r"(?m)^\s*([\w.]+)\s*:", cursor.text)
    kinds = dict.fromkeys(labels, "label") | dict.fromkeys(words(), "keyword")
    return Completions(cursor.word(_WORD)[0], kinds)


def describe(cursor: Cursor) -> str | None:
    """The word under the cursor, or else the instruction whose operands are being typed."""
    from glasscc.machine import help

    line = cursor.text[cursor.text.rfind("\n", 0, cursor.offset) + 1 :].partition("\n")[0]
    instruction = re.sub(r"^\s*[\w.]+\s*:", "", line).split()[:1]
    candidates = [cursor.word(_WORD)[1], *instruction]
    return next(filter(None, map(help.describe, candidates)), None)


MIPS = Language(
    "mips",
    "MIPS32 assembly for SPIM or MARS, run as it is.",
    EXAMPLE,
    read,
    flags=(SHOW, SAVE, INPUT, LIMIT, STEP, FLAVOR),
    pictures=pictures,
    suffixes=(".s", ".asm", ".mips"),
    targets=("mips",),
    complete=complete,
    inspect=describe,
)
