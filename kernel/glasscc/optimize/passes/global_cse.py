"""Global common subexpressions: do not compute again what is available on every path."""

from collections import Counter

from glasscc.ir import code as ir
from glasscc.ir.code import Var, scalar_of
from glasscc.ir.operands import used_by, written_by
from glasscc.optimize.analyses.available import (
    COMPUTING,
    Available,
    Expression,
    available,
    expression_of,
)
from glasscc.optimize.dataflow import solve
from glasscc.optimize.editor import Editor
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.reasons import AvailableExpression

REACH = 40  # in blocks. To keep a value for longer would cost more than to compute it again.

Computing = ir.Convert | ir.Unary | ir.Binary | ir.Offset | ir.Load
LastIn = dict[Block, dict[Expression, Computing]]  # each block's last evaluation of each expression


def share_across_blocks(editor: Editor) -> None:
    graph, aliases = editor.facts.graph, editor.facts.aliases
    last_in: LastIn = {
        block: {
            e: i for i in block.instructions if isinstance(i, COMPUTING) and (e := expression_of(i))
        }
        for block in graph.order
    }
    blocks_with = Counter(expression for found in last_in.values() for expression in found)
    repeated: set[Expression | None] = {e for e, count in blocks_with.items() if count > 1}
    if not repeated:
        return
    arriving = solve(graph, available(aliases, repeated)).at_start
    assignments = Counter(map(written_by, editor.function.body))
    for block in graph.order:
        wanted = arriving[block].intersection(last_in[block])
        point = Available(aliases, wanted)  # only those that survive from the block's start
        for step in block.instructions if wanted else ():
            is_step = written_by(step) in used_by(step)  # the loop passes look for `i := i + 1`
            computed = None if is_step else expression_of(step)
            if isinstance(step, COMPUTING) and computed and computed in point.now:
                point.now.remove(computed)  # any later one in this block is a local matter
                if earlier := _evaluations(computed, block, last_in):
                    _reuse(editor, step, earlier, assignments[earlier[0].dest] == 1)
            point.step(step, None)


def _evaluations(expression: Expression, block: Block, last_in: LastIn) -> list[Computing]:
    """The latest one on each path into `block`; none, if they are too far back."""
    found, seen, pending = [], set[Block](), list(block.predecessors)
    while pending:
        if (earlier := pending.pop()) in seen or earlier not in last_in:
            continue
        seen.add(earlier)
        if len(seen) > REACH:
            return []
        if expression in last_in[earlier]:
            found.append(last_in[earlier][expression])
        else:
            pending += earlier.predecessors
    return found


def _reuse(editor: Editor, step: Computing, earlier: list[Computing], is_kept: bool) -> None:
    """If one variable is sure to hold the value, copy that. Otherwise each path saves it first."""
    holder: Var = earlier[0].dest
    edits: dict[ir.Instruction, list[ir.Instruction]] = {}
    if len(earlier) > 1 or not is_kept:
        holder = editor.temporary(scalar_of(holder))
        for each in (each for each in earlier if each is not step):
            last = editor.current(each)
            edits[last] = [last, ir.Copy(holder, each.dest, span=each.span)]
    edits[step] = [ir.Copy(step.dest, holder, span=step.span)]
    editor.change(edits, AvailableExpression(holder, tuple(earlier)))
