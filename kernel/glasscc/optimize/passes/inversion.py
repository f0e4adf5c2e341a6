"""Loop inversion: `while (c) s` becomes `if (c) do s while (c)`.

Each trip then makes one jump and not two. And the loop that is left is sure to run its body, so
even an instruction that could fault may be moved out of it.
"""

from glasscc.ir import code as ir
from glasscc.ir.code import Operand, scalar_of
from glasscc.ir.operands import changed, substituted, written_by
from glasscc.ir.operators import negated
from glasscc.optimize.editor import Editor
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.loops import Loop
from glasscc.optimize.reasons import TestAtTop

LONGEST_TEST = 20


def invert_loops(editor: Editor) -> None:
    tests: dict[ir.Instruction, ir.Instruction] = {}  # an outer loop may redirect an inner one's
    for loop in editor.facts.loops.all:
        header, bottom = loop.header, max(loop.latches, key=lambda block: block.number)
        leaves = any(block not in loop.blocks for block in header.successors)
        is_short = len(header.instructions) <= LONGEST_TEST
        if leaves and is_short and isinstance(bottom.last, ir.Jump):
            _invert(editor, loop, bottom.last, tests)


def _invert(
    editor: Editor, loop: Loop, back: ir.Jump, now: dict[ir.Instruction, ir.Instruction]
) -> None:
    graph, header = editor.facts.graph, loop.header
    test = now.get(header.last, header.last)
    assert isinstance(test, ir.Branch) and isinstance(header.last, ir.Branch)
    past = ir.Label(editor.name("L"), span=test.span)
    *work, again = _copy_of(editor, header, test)
    assert isinstance(again, ir.Branch)
    ending: list[ir.Instruction]
    if graph.labelled[header.last.target] in loop.blocks:
        ending = [again, ir.Jump(past.name, span=test.span)]
    elif repeat := negated(again, past.name):
        ending = [repeat, ir.Jump(test.target, span=test.span)]
    else:
        return
    edits: dict[ir.Instruction, list[ir.Instruction]] = {test: [test, past], back: [*work, *ending]}
    # Each `continue` goes to the new test too.
    others = [b.last for b in loop.latches if b.last is not back]
    jumps = [i for i in others if isinstance(i, ir.Jump | ir.Branch)]
    if jumps := [jump for jump in jumps if graph.labelled[jump.target] is header]:
        edits[back].insert(0, label := ir.Label(editor.name("L"), span=test.span))
        for jump in jumps:
            now[jump] = changed(jump, target=label.name)
            edits[jump] = [now[jump]]
    editor.change(edits, TestAtTop(back.target))


def _copy_of(editor: Editor, header: Block, test: ir.Instruction) -> list[ir.Instruction]:
    """The copy has temporaries of its own, so that each is still assigned only once."""
    live, twins = editor.facts.live.at_end[header], dict[Operand, Operand]()
    code = []
    for step in [*header.instructions[:-1], test]:
        new, dest = substituted(step, twins), written_by(step)
        if dest and dest.role == "temporary" and dest not in live:
            twins[dest] = editor.temporary(scalar_of(dest))
            new = changed(new, dest=twins[dest])
        if not isinstance(step, ir.Label):
            code.append(new)
    return code
