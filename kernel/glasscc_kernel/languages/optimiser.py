"""The optimiser's flags and pictures, which C and three-address code share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from glasscc_kernel.flags import AT, Refusal, Unknown
from glasscc_kernel.language import Drawing, Flag, Request

if TYPE_CHECKING:
    from glasscc.optimize.chart import By
    from glasscc.optimize.schedule import Options
    from glasscc_widgets.picture import Picture

NODES: tuple[By, ...] = ("block", "statement")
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


def _node(text: str) -> By:
    for node in NODES:
        if text.lower() in (node, f"{node}s"):
            return node
    raise Unknown(text, f"`--by` needs `block` or `statement`, not `{text}`", NODES)


def _cfg(program: Any, request: Request) -> Picture:
    from glasscc.optimize.subject import subject_of
    from glasscc_widgets.optimiser import flow_pictures

    return flow_pictures.cfg(subject_of(program), request[AT])


def _analysis(name: str, what: str) -> Drawing:
    def draw(program: Any, request: Request) -> Picture:
        from glasscc.optimize.subject import subject_of
        from glasscc_widgets.optimiser import flow_pictures

        return flow_pictures.analysis(subject_of(program), name, request[BY], request[AT])

    return Drawing(f"{what}, pass by pass to the fixed point.", draw)


def _interference(program: Any, request: Request) -> Picture:
    from glasscc.ir_program import IrProgram
    from glasscc.optimize.subject import subject_of
    from glasscc_widgets.optimiser.interference import allocation, as_typed, compiled

    # A whole program runs with `--registers`, and then its picture must be of what ran.
    is_typed = isinstance(program, IrProgram) and not (request[O1] or request[PASSES])
    if is_typed and (program.is_fragment or not request[REGISTERS]):
        return allocation(as_typed(subject_of(program), request[REGISTERS]), request[AT])
    return allocation(compiled(subject_of(program)), request[AT])


def _passes(program: Any, request: Request) -> Picture:
    from glasscc.optimize.subject import subject_of
    from glasscc_widgets.optimiser.passes import passes_picture

    return passes_picture(subject_of(program), request[AT])


def _dag(program: Any, request: Request) -> Picture:
    from glasscc.optimize.subject import subject_of
    from glasscc_widgets.optimiser.dag import dag_picture

    return dag_picture(subject_of(program), request[AT])


O0 = Flag("-O0", "", "Do not optimise. This is the default.", lambda _: True, False)
O1 = Flag("-O1", "", "Optimise, and keep variables in registers.", lambda _: True, False)
PASSES: Flag[tuple[str, ...] | None] = Flag(
    "--passes", "A,B", "Optimise with only these passes, in this order.", _pass_names, None
)
REGISTERS: Flag[int | None] = Flag(
    "--registers", "N", "Optimise, with only this many registers to give.", _register_count, None
)

BY: Flag[By] = Flag(
    "--by", "NODE", "Give an analysis by `block` or by `statement`.", _node, "block", NODES
)

OPTIONS: tuple[Flag[Any], ...] = (O0, O1, PASSES, REGISTERS)
FLAGS: tuple[Flag[Any], ...] = (
    *OPTIONS,
    BY,
)

# Each is drawn from a Program or an IrProgram, of which `subject_of` makes a Subject.
PICTURES: dict[str, Drawing] = {
    "cfg": Drawing("Leaders, basic blocks, edges, dominators and natural loops.", _cfg),
    "liveness": _analysis("liveness", "Live variables"),
    "reaching": _analysis("reaching", "Reaching definitions"),
    "available": _analysis("available", "Available expressions"),
    "constants": _analysis("constants", "Which variables are constants"),
    "copies": _analysis("copies", "The copies that still hold"),
    "dag": Drawing("Each basic block's DAG, built a statement at a time.", _dag),
    "passes": Drawing("The optimiser's changes as a diff, each with its reason.", _passes),
    "interference": Drawing("Live ranges, their graph, and its colouring.", _interference),
}


def options_of(request: Request) -> Options | None:
    """How to optimise, or None at -O0."""
    asked = [flag.name for flag in OPTIONS if flag is not O0 and request[flag]]
    if not asked:
        return None
    if request[O0]:
        raise Refusal(f"`-O0` turns the optimiser off, and `{asked[0]}` turns it on: keep one")

    from glasscc.optimize import schedule

    passes = request[PASSES]
    return schedule.Options(passes or schedule.O1, request[REGISTERS])
