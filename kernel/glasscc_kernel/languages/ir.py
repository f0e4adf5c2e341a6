"""Three-address text, as the C-- course's compilers print it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from glasscc_kernel.flags import INPUT, LIMIT, SAVE, SHOW
from glasscc_kernel.language import (
    Completions,
    Cursor,
    Drawing,
    Ending,
    Language,
    Reading,
    Request,
    lazily,
)

if TYPE_CHECKING:
    from glasscc.machine.console import Console

EXAMPLE = """\
%%ir --show quads
FUNCTION main :
t1 := #6 * #7
WRITE t1
RETURN #0"""


def read(request: Request) -> Reading:
    from glasscc.ir_program import read_ir

    program = read_ir(request.source)

    def run(console: Console) -> Ending:
        if request.session and not program.has_main:
            return Ending(asides=["There is no `FUNCTION main :` here, so nothing was run."])
        result = program.run(console, limit=request[LIMIT])
        count = f"{result.instructions:,} instruction{'s' * (result.instructions != 1)} executed."
        return Ending(result.exit_code, asides=[count])

    return Reading(program, program.warnings, run, program.emit)


def pictures() -> dict[str, Drawing]:
    def of_text(name: str, summary: str) -> Drawing:
        draw = lazily(f"glasscc_widgets.ir_listings:{name}")
        return Drawing(summary, lambda program, _: draw(program))

    def of_module(name: str, summary: str) -> Drawing:
        draw = lazily(f"glasscc_widgets.ir_tables:{name}")
        return Drawing(summary, lambda program, _: draw(program.module))

    return {
        "listing": of_text("listing", "Each line beside the instructions that it was read as."),
        "mips": of_text("mips", "Each line beside the MIPS that it becomes."),
        "quads": of_module("quads", "The code as quadruples: an operator, operands and a result."),
        "triples": of_module("triples", "The code as triples, which name a result by its row."),
    }


def complete(cursor: Cursor) -> Completions:
    from glasscc.ir.reading.parsing import USAGE

    defined = re.findall(r"(?m)^[ \t]*(FUNCTION|LABEL)[ \t]+([\w.]+)", cursor.text)
    kinds = {name: keyword.lower() for keyword, name in defined} | dict.fromkeys(USAGE, "keyword")
    return Completions(cursor.word(r"[\w.]*")[0], kinds)


IR = Language(
    "ir",
    "Three-address code in the C-- course's notation, run and counted.",
    EXAMPLE,
    read,
    flags=(SHOW, SAVE, INPUT, LIMIT),
    pictures=pictures,
    suffixes=(".ir",),
    targets=("ir", "mips"),
    complete=complete,
)
