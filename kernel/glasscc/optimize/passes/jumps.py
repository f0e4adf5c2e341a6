"""Jump threading: send each jump straight to where control would end up."""

from itertools import pairwise

from glasscc.arithmetic import COMPARISONS
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Var
from glasscc.ir.operands import changed
from glasscc.ir.operators import negated
from glasscc.optimize.editor import Editor
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.reasons import JumpOverJump, JumpToJump, JumpToNext


def thread_jumps(editor: Editor) -> None:
    for phase in (_past_known_tests, _past_jumps, _over_jumps, _to_next):
        phase(editor)
        editor.refresh()


def _only_instruction(block: Block) -> ir.Instruction | None:
    """All that it has, apart from labels."""
    is_alone = all(isinstance(step, ir.Label) for step in block.instructions[:-1])
    return block.last if is_alone and isinstance(block.instructions[0], ir.Label) else None


def _past_known_tests(editor: Editor) -> None:
    """After `x := 1`, a block that only tests `x` has nothing to decide."""
    graph = editor.facts.graph
    for block in graph.order:
        test = _only_instruction(block)
        if not (isinstance(test, ir.Branch) and isinstance(test.right, Const)):
            continue
        if any(source.number >= block.number for source in block.predecessors):
            continue  # a loop would gain a second entrance, and `invert` does better
        top, past = block.instructions[0], None
        assert isinstance(top, ir.Label)
        for source in block.predecessors:
            is_jump = isinstance(source.last, ir.Jump)
            match source.instructions[-1 - is_jump :][0]:
                case ir.Copy(Var() as dest, Const(value)) if dest == test.left:
                    edits: dict[ir.Instruction, list[ir.Instruction]] = {}
                    target = test.target
                    if not COMPARISONS[test.op](value, test.right.value):
                        if past is None:
                            edits[test] = [test, past := ir.Label(editor.name("L"), span=test.span)]
                        target = past.name
                    jump = ir.Jump(target, span=source.last.span)
                    edits[source.last] = [jump] if is_jump else [source.last, jump]
                    editor.change(edits, JumpToJump(top.name, target))


def _past_jumps(editor: Editor) -> None:
    graph = editor.facts.graph
    onward = {
        name: step.target
        for name, block in graph.labelled.items()
        if isinstance(step := _only_instruction(block), ir.Jump)
    }
    for jump in (block.last for block in graph.order):
        if isinstance(jump, ir.Jump | ir.Branch) and jump.target in onward:
            path, target = dict[str, None](), jump.target
            while target in onward and target not in path:  # an endless loop has no end to find
                path[target], target = None, onward[target]
            onward.update(dict.fromkeys(path, target))
            if target != jump.target:
                editor.change(
                    {jump: [changed(jump, target=target)]}, JumpToJump(jump.target, target)
                )


def _over_jumps(editor: Editor) -> None:
    graph = editor.facts.graph
    for block, middle in pairwise(graph.blocks[:-1]):
        test, jump, following = block.last, middle.last, graph.blocks[middle.number + 1]
        if not (isinstance(test, ir.Branch) and isinstance(jump, ir.Jump)):
            continue
        is_bare = all(isinstance(step, ir.Label) for step in middle.instructions[:-1])
        skips_it = middle.predecessors == [block] and graph.labelled[test.target] is following
        if is_bare and skips_it and (opposite := negated(test, jump.target)):
            editor.change({test: [opposite], jump: []}, JumpOverJump(jump.target))


def _to_next(editor: Editor) -> None:
    graph = editor.facts.graph
    for block, following in pairwise(graph.blocks):
        jump = block.last
        if isinstance(jump, ir.Jump | ir.Branch) and graph.labelled[jump.target] is following:
            editor.change({jump: []}, JumpToNext(jump.target))
