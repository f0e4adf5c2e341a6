"""A variable is live where some path ahead reads it before assigning it (Dragon book, 9.2.5)."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING

from glasscc.ir import code as ir
from glasscc.ir.operands import used_by, written_by
from glasscc.optimize.dataflow import Analysis, solve
from glasscc.optimize.flow_graph import Block, FlowGraph

if TYPE_CHECKING:
    from glasscc.optimize.memory import Aliases

Live = frozenset[ir.Var]


def liveness(graph: FlowGraph, aliases: Aliases | None = None) -> Analysis[Live]:
    """`aliases` is needed while the code still names variables that pointers can reach."""
    exposed = aliases.exposed if aliases else frozenset()

    def transfer(block: Block, live: Live) -> Live:
        if not (aliases and exposed):
            return block.used_first | (live - block.assigned)  # IN = use ∪ (OUT − def)
        for instruction in reversed(block.instructions):
            used = aliases.read_unseen(instruction).union(used_by(instruction))
            live = used | (live - {written_by(instruction)})
        return live

    at_return = frozenset([*graph.function.live_out, *(v for v in exposed if v.role == "global")])
    return Analysis("backward", at_return, operator.or_, transfer, frozenset())


def live_at_entry(function: ir.Function) -> Live:
    """The variables whose first values matter: a fragment's inputs, or locals never set."""
    graph = FlowGraph(function)
    return solve(graph, liveness(graph)).at_start[graph.entry]


def backwards(block: Block, live_out: Live) -> Iterator[tuple[ir.Instruction, set[ir.Var]]]:
    """Each instruction from the last up, with what is live just after it. The set is reused."""
    live = set(live_out)
    for instruction in reversed(block.instructions):
        yield instruction, live
        if dest := written_by(instruction):
            live.discard(dest)
        live.update(used_by(instruction))
