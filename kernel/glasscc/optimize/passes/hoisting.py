"""Loop-invariant code motion: compute before a loop what is the same on every trip."""

from collections import Counter
from functools import cache

from glasscc.ir import code as ir
from glasscc.ir.code import Operand, Var
from glasscc.ir.operands import changed, used_by
from glasscc.optimize.editor import Editor
from glasscc.optimize.evaluation import PURE
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.loops import Loop
from glasscc.optimize.memory import can_fault
from glasscc.optimize.reasons import Invariant

MOST = 48  # out of one loop. Each needs a register throughout it.
MOVABLE = (*PURE, ir.Load)


def hoist_invariants(editor: Editor) -> None:
    """Move each invariant instruction to the preheader of the outermost loop that it can leave."""
    facts = editor.facts
    moved: dict[Loop, Counter[Operand]] = {loop: Counter() for loop in facts.loops.all}

    @cache
    def writers(loop: Loop) -> list[ir.Instruction]:
        return [step for step in loop.instructions if isinstance(step, ir.Store | ir.Call)]

    def can_leave(step: ir.Instruction, dest: Var, loop: Loop) -> bool:
        if any(loop.assignments[v] > moved[loop][v] for v in used_by(step)):
            return False  # an operand is still assigned inside the loop
        # Every use of `dest`, in the loop or after it, must get its value from here.
        if loop.assignments[dest] > 1 or dest in facts.live.at_start[loop.header]:
            return False
        if len(moved[loop]) == MOST:
            return False
        may_change = facts.aliases.may_change
        return not isinstance(step, ir.Load) or not any(
            may_change(w, step.address) for w in writers(loop)
        )

    def is_sure_to_run(step: ir.Instruction, block: Block, loop: Loop) -> bool:
        """On the first trip, and before anything that the user could see."""
        if block is loop.header:
            above = block.instructions[: block.instructions.index(step)]
            return not any(isinstance(other, ir.Call) for other in above)
        ends = [*loop.latches, *(inside for inside, _ in loop.exits)]
        has_calls = any(isinstance(other, ir.Call) for other in writers(loop))
        return not has_calls and all(facts.loops.dominators.dominates(block, end) for end in ends)

    for block in facts.graph.order:
        if (inner := facts.loops.innermost.get(block)) is None:
            continue
        for step in block.instructions:
            if not (isinstance(step, MOVABLE) and can_leave(step, step.dest, inner)):
                continue
            # A division or a load must not fault where the program would never have run it.
            is_risky = can_fault(step)
            if is_risky and not is_sure_to_run(step, block, inner):
                continue
            left = [inner]  # the loops that it leaves, from the inside out
            while not is_risky and (outer := left[-1].outer) and can_leave(step, step.dest, outer):
                left.append(outer)
            for loop in left:
                moved[loop][step.dest] += 1
            top = editor.preheader(left[-1])
            editor.unsettled.add(step.dest)
            reason = Invariant(step.dest, top.name, is_risky)
            editor.change({step: [], top: [changed(step), top]}, reason)
