"""The optimiser's flags and pictures, which C and three-address code share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from glasscc_kernel.flags import Refusal, Unknown
from glasscc_kernel.language import Drawing, Flag, Request

if TYPE_CHECKING:
    from glasscc.optimize.schedule import Options

MOST_PASSES = 100
MOST_REGISTERS = 32


def _pass_names(text: str) -> tuple[str, ...]:
    from glasscc.optimize.schedule import NAMES

    names = tuple(re.findall(r"[^\s,，、]+", re.sub("[_‐‑–−]", "-", text.lower())))
    if not 1 <= len(names) <= MOST_PASSES:
        raise Refusal(f"`--passes` needs from 1 to {MOST_PASSES} names, such as `fold,dead-code`")
    for name in names:
        if name not in NAMES:
            raise Unknown(name, f"there is no pass `{name}`", NAMES)
    return names


def _register_count(text: str) -> int:
    if not re.fullmatch(r"\d{1,9}", text) or not 1 <= int(text) <= MOST_REGISTERS:
        raise Refusal(f"`--registers` needs a number from 1 to {MOST_REGISTERS}, not `{text}`")
    return int(text)


O0 = Flag("-O0", "", "Do not optimise. This is the default.", lambda _: True, False)
O1 = Flag("-O1", "", "Optimise, and keep variables in registers.", lambda _: True, False)
PASSES: Flag[tuple[str, ...] | None] = Flag(
    "--passes", "A,B", "Optimise with only these passes, in this order.", _pass_names, None
)
REGISTERS: Flag[int | None] = Flag(
    "--registers", "N", "Optimise, with only this many registers to give.", _register_count, None
)

OPTIONS: tuple[Flag[Any], ...] = (O0, O1, PASSES, REGISTERS)
FLAGS: tuple[Flag[Any], ...] = (*OPTIONS,)

# Each is drawn from a Program or an IrProgram, of which `subject_of` makes a Subject.
PICTURES: dict[str, Drawing] = {}


def options_of(request: Request) -> Options | None:
    """How to optimise, or None at -O0."""
    asked = [flag.name for flag in (O1, PASSES, REGISTERS) if request[flag]]
    if not asked:
        return None
    if request[O0]:
        raise Refusal(f"`-O0` turns the optimiser off, and `{asked[0]}` turns it on: keep one")

    from glasscc.optimize import schedule

    return schedule.Options(request[PASSES] or schedule.O1, request[REGISTERS])
