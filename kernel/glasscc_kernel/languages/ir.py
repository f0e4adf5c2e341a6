"""Three-address text, as the C-- course's compilers or the textbooks print it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from glasscc import limits
from glasscc_kernel.flags import AT, INPUT, LIMIT, SAVE, SHOW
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
from glasscc_kernel.languages import optimiser
from glasscc_kernel.languages.target_flags import EXPAND, PROCESSORS, check_expand

if TYPE_CHECKING:
    from glasscc.machine.console import Console

EXAMPLE = """\
%%ir --show quads
FUNCTION main :
t1 := #6 * #7
WRITE t1
RETURN #0"""

LIVE_OUT: Flag[tuple[str, ...]] = Flag(
    "--live-out",
    "A,B",
    "The names that are wanted after a fragment, which has no function line.",
    lambda text: tuple(re.findall(r"[^\s,，、{}]+", text)),
    (),
)


def read(request: Request) -> Reading:
    from glasscc.ir_program import read_ir

    check_expand(request)
    options = optimiser.options_of(request)
    program = read_ir(request.source, request[LIVE_OUT]).optimised(options)

    def run(console: Console) -> Ending:
        if request.session and program.is_fragment:
            return Ending(asides=["A fragment is analysed, not run: it has no `FUNCTION` line."])
        if request.session and not program.has_main:
            return Ending(asides=["There is no `FUNCTION main :` here, so nothing was run."])
        result = program.run(console, limit=request[LIMIT] or limits.INSTRUCTIONS)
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

    def of_target(name: str, title: str) -> Drawing:
        draw = lazily("glasscc_widgets.ir_listings:assembly")
        return Drawing(
            f"Each line beside the {title} that it becomes.",
            lambda program, request: draw(
                program, name, request[EXPAND] if name == "riscv" else None
            ),
        )

    expansion = lazily("glasscc_widgets.pcode.translating:expansion_player")
    return {
        "ir": of_text("ir", "Each line beside the code as it runs: optimised, if that is asked."),
        "listing": of_text("listing", "Each line beside the instructions that it was read as."),
        "mips": of_target("mips", "MIPS"),
        "riscv": of_target("riscv", "RISC-V"),
        "x86": of_target("x86", "386 code"),
        "quads": of_module("quads", "The code as quadruples: an operator, operands and a result."),
        "triples": of_module("triples", "The code as triples, which name a result by its row."),
        "expansion": Drawing(
            "Straight-line code turned into P-code, by macro expansion.",
            lambda program, request: expansion(program, request[AT]),
        ),
        **optimiser.PICTURES,
    }


def complete(cursor: Cursor) -> Completions:
    from glasscc.ir.reading.parsing import USAGE

    defined = re.findall(r"(?m)^[ \t]*(FUNCTION|LABEL)[ \t]+([\w.]+)", cursor.text)
    kinds = {name: keyword.lower() for keyword, name in defined} | dict.fromkeys(USAGE, "keyword")
    return Completions(cursor.word(r"[\w.]*")[0], kinds)


IR = Language(
    "ir",
    "Three-address code from the C-- course or a textbook: run, counted and analysed.",
    EXAMPLE,
    read,
    flags=(SHOW, SAVE, AT, INPUT, LIMIT, LIVE_OUT, EXPAND, *optimiser.FLAGS),
    pictures=pictures,
    suffixes=(".ir",),
    targets=("ir", *PROCESSORS),
    complete=complete,
)
