"""Induction-variable elimination: let a pointer that walks an array end the loop by itself.

The test is first made exact: `i < n` becomes `i != n`. That needs no ordering, so it still holds
once `i` and `n` are scaled, even if the scaling wraps round. On MIPS it is also shorter.
"""

from glasscc.arithmetic import COMPARISONS, Scalar
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Operand, Var, scalar_of
from glasscc.ir.operands import changed, used_by
from glasscc.ir.operators import MIRRORED, OPPOSITE
from glasscc.optimize import polynomials
from glasscc.optimize.dag import Dag, Node
from glasscc.optimize.editor import Editor, Facts
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.induction import induction_variables
from glasscc.optimize.loops import Loop
from glasscc.optimize.polynomials import Polynomial
from glasscc.optimize.reasons import CountsExactly, OnlyCounts

LOOK_BACK = 200  # instructions before a loop, for what is known as it starts
MORE_THAN_MEMORY = 1 << 30


def eliminate_counters(editor: Editor) -> None:
    for loop in editor.facts.loops.all:
        match loop.latches:
            case [Block(successors=[header, out], last=ir.Branch() as test) as latch]:
                if header is loop.header and out not in loop.blocks:
                    _retest(editor, loop, latch, test)


def _retest(editor: Editor, loop: Loop, latch: Block, test: ir.Branch) -> None:
    steps = {  # of the variables that move once on every trip
        variable: increments[0].constant
        for variable, increments in induction_variables(editor.facts.loops, loop).items()
        if len(increments) == 1 and increments[0].block is latch and increments[0].constant
    }
    op, counter, bound = test.op, test.left, test.right
    if counter not in steps:
        op, counter, bound = MIRRORED[op], bound, counter
    if not isinstance(counter, Var) or counter not in steps or loop.assignments[bound]:
        return
    step, entry = steps[counter], _Entry(editor.facts, loop)
    if op not in (("<", "<=") if step > 0 else (">", ">=")) or not entry.holds(op, counter, bound):
        return
    start, limit = entry.constant(counter), entry.constant(bound)
    others = [v for v in steps if v != counter and counter.scalar is Scalar.I32]
    follower = next((v for v in others if _is_followed(editor.facts, loop, v)), None)
    is_strict, trips = op in ("<", ">"), None
    if limit is not None and (start is not None or abs(step) == 1):
        limit += 0 if is_strict else step // abs(step)
        if start is not None:
            trips = -((start - limit) // step)
            limit = start + trips * step
        if not scalar_of(counter).least <= limit <= scalar_of(counter).greatest:
            return  # the counter would wrap round before it got there
        bound, is_strict = Const(limit, scalar_of(counter)), True
    elif abs(step) != 1:
        return

    # Scaled, the number of trips must not wrap round. Memory is too small for that to happen to a
    # loop that reaches a new place on each trip, and has no other way out.
    if trips is not None and others and abs(trips * steps[others[0]]) < MORE_THAN_MEMORY:
        follower = others[0]
    elif len(loop.exits) > 1 or any(isinstance(i, ir.Call) for i in loop.instructions):
        follower = None
    is_far_from_wrapping = start is not None and abs(start) < MORE_THAN_MEMORY
    if follower and (is_strict or is_far_from_wrapping) and _only_counts(editor, loop, counter):
        span = polynomials.add(polynomials.of(bound), polynomials.of(counter), -1)
        count = polynomials.add(polynomials.multiply(span, {(): step}), {(): int(not is_strict)})
        count = count if trips is None else {(): trips}
        _count_with(
            editor,
            loop,
            test,
            counter,
            follower,
            polynomials.multiply(count, {(): steps[follower]}),
        )
    elif is_strict and not (isinstance(test.right, Const) and test.right.value == 0):
        exact = changed(test, op="!=", left=counter, right=bound)
        editor.change({test: [exact]}, CountsExactly(counter, bound))


def _count_with(
    editor: Editor, loop: Loop, test: ir.Branch, counter: Var, follower: Var, distance: Polynomial
) -> None:
    top, end = editor.preheader(loop), editor.temporary(scalar_of(follower))
    code = polynomials.Code(editor.temporary, test.span)
    final = polynomials.plus(end, follower, code.number(distance), test.span)
    new = changed(test, op="!=", left=follower, right=end)
    reason = OnlyCounts(counter, follower, end)
    editor.change({top: [*code.instructions, final, top], test: [new]}, reason)


def _only_counts(editor: Editor, loop: Loop, counter: Var) -> bool:
    """Its increment and the test are all that read it."""
    readers = sum(counter in used_by(step) for step in loop.instructions)
    live = editor.facts.live.at_start
    return readers == 2 and not any(counter in live[outside] for _, outside in loop.exits)


def _is_followed(facts: Facts, loop: Loop, pointer: Var) -> bool:
    """Whether every trip loads or stores at `pointer`, or at a fixed distance from it."""
    near: set[Operand | None] = {pointer}
    for block in (b for b in loop.blocks if facts.loops.runs_every_time(b, loop)):
        for step in block.instructions:
            match step:
                case ir.Offset(dest, base, Const()) if base == pointer:
                    near.update([dest] * (loop.assignments[dest] == 1))
                case ir.Load() | ir.Store() if near.intersection((step.address, step.index)):
                    return True
    return False


class _Entry:
    """What the one straight path into a loop has established."""

    def __init__(self, facts: Facts, loop: Loop) -> None:
        path, length = [loop.header], 0
        sources = [block for block in loop.header.predecessors if block not in loop.blocks]
        while len(sources) == 1 and length < LOOK_BACK and path[-1] is not facts.graph.entry:
            path.append(sources[0])
            length, sources = length + len(path[-1].instructions), path[-1].predecessors
        self.dag = Dag((), facts.aliases)
        self.known: set[tuple[str, Node, Node]] = set()
        for block, following in zip(path[:0:-1], path[-2::-1], strict=True):
            for step in block.instructions:
                self.dag.add(step)
            if isinstance(test := block.last, ir.Branch) and len(block.successors) == 2:
                op = test.op if following is block.successors[0] else OPPOSITE[test.op]
                left, right = self.dag.value(test.left), self.dag.value(test.right)
                self.known |= {(op, left, right), (MIRRORED[op], right, left)}

    def constant(self, operand: Operand) -> int | None:
        leaf = self.dag.value(operand).leaf
        return int(leaf.value) if isinstance(leaf, Const) else None

    def holds(self, op: str, left: Operand, right: Operand) -> bool:
        x, y = self.constant(left), self.constant(right)
        if x is not None and y is not None:
            return COMPARISONS[op](x, y)
        return (op, self.dag.value(left), self.dag.value(right)) in self.known
