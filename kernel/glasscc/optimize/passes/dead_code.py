"""Remove assignments whose values nothing needs.

This uses a stronger liveness, in which a dead assignment makes nothing live. So a chain of them
goes at once, and so does a counter that only its own `i := i + 1` reads.
"""

import operator

from glasscc.ir import code as ir
from glasscc.ir.operands import changed, used_by, written_by
from glasscc.optimize.analyses.liveness import Live
from glasscc.optimize.dataflow import Analysis, solve
from glasscc.optimize.editor import Editor
from glasscc.optimize.evaluation import PURE
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.memory import Aliases, can_fault
from glasscc.optimize.reasons import Dead


def remove_dead_code(editor: Editor) -> None:
    graph, aliases = editor.facts.graph, editor.facts.aliases

    def transfer(block: Block, needed_after: Live) -> Live:
        needed = set(needed_after)
        _dead_in(block, needed, aliases)
        return frozenset(needed)

    at_return = frozenset(editor.function.live_out)
    needed = solve(graph, Analysis("backward", at_return, operator.or_, transfer, frozenset()))
    dead = [i for b in graph.blocks for i in _dead_in(b, set(needed.at_end[b]), aliases)[::-1]]
    read_by_dead = {variable for step, _ in dead for variable in used_by(step)}
    for step, dest in dead:
        editor.unsettled.add(dest)
        rest = [changed(step, dest=None)] if isinstance(step, ir.Call) else []
        editor.change({step: rest}, Dead(dest, dest in read_by_dead))


def _dead_in(
    block: Block, needed: set[ir.Var], aliases: Aliases
) -> list[tuple[ir.Instruction, ir.Var]]:
    """Go up the block, changing `needed` as we go. A call stays, though its result may be dead."""
    dead = []
    for step in reversed(block.instructions):
        dest = written_by(step)
        if dest and dest not in needed and _has_no_effect(step, aliases):
            dead.append((step, dest))
            continue
        if dest and dest not in needed and isinstance(step, ir.Call):
            dead.append((step, dest))
        if dest:
            needed.discard(dest)
        needed.update(used_by(step))
    return dead


def _has_no_effect(step: ir.Instruction, aliases: Aliases) -> bool:
    """A division by zero, or a load through a null pointer, must still stop the program."""
    if isinstance(step, ir.Load):
        return aliases.object_of(step.address) is not None
    return isinstance(step, PURE) and not can_fault(step)
