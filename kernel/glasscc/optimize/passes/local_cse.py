"""Local common subexpressions: in a block, compute each node of its DAG only once."""

from glasscc.ir import code as ir
from glasscc.ir.code import Operand, Var
from glasscc.ir.operands import used_by, written_by
from glasscc.optimize.dag import Dag, Node
from glasscc.optimize.editor import Editor
from glasscc.optimize.reasons import SameValue

REACH = 300  # in instructions. To keep a value for longer would cost more than to compute it again.


def share_in_blocks(editor: Editor) -> None:
    for block in editor.facts.graph.blocks:
        for start in range(0, len(block.instructions), REACH):
            dag = Dag((), editor.facts.aliases)
            for instruction in block.instructions[start : start + REACH]:
                _reuse(editor, dag, instruction)
                dag.add(instruction)


def _reuse(editor: Editor, dag: Dag, step: ir.Instruction) -> None:
    """If the DAG has its value already, and something still holds that, copy it from there."""
    dest = written_by(step)
    # An `i := i + 1` is left alone, so that the loop passes can recognise it.
    if dest is None or dest in used_by(step) or (found := dag.find(step)) is None:
        return
    node, earlier = found
    if (holder := _holder(node)) and holder.scalar is dest.scalar:
        copy = [ir.Copy(dest, holder, span=step.span)] if holder != dest else []
        editor.change({step: copy}, SameValue(holder, earlier))


def _holder(node: Node) -> Operand | None:
    if node.leaf and not isinstance(node.leaf, Var):
        return node.leaf
    return node.names[0] if node.names else None
