"""Find the instructions that a change's reason rests on, so that they can be lit."""

from collections.abc import Iterable, Iterator

from glasscc.ir import code as ir
from glasscc.ir.operands import used_by, written_by
from glasscc.optimize import reasons
from glasscc.optimize.editor import Changed, Facts
from glasscc.optimize.flow_graph import FlowGraph


def grounds_of(change: Changed, facts: Facts) -> list[ir.Instruction]:
    """`facts` are those of the function as it stands just before the change."""
    if isinstance(change.reason, reasons.Unreachable | reasons.UnusedLabel):
        return []  # half done, that pass may leave a jump with nowhere to go, and so no flow graph
    graph = facts.graph
    match change.reason:
        case reasons.SameValue(_, earlier):
            return [earlier]
        case reasons.AvailableExpression(_, every):
            return list(every)
        case reasons.KnownConstants(pairs) | reasons.AvailableCopies(pairs):
            return _assignments(graph, change.edits, [variable for variable, _ in pairs])
        case reasons.JumpToJump(via, target):
            onward = graph.labelled[via].last
            return [*_label(graph, via), onward, *_label(graph, target)]
        case reasons.JumpToNext(name) | reasons.JumpOverJump(name) | reasons.NeedsPreheader(name):
            return _label(graph, name)
        case reasons.TestAtTop(header):
            return list(graph.labelled[header].instructions)
        case reasons.Invariant(variable, header):
            moved = [old for old in change.edits if written_by(old) == variable]
            operands = [operand for old in moved for operand in used_by(old)]
            return [*_label(graph, header), *_assignments(graph, moved, operands)]
        case (
            reasons.Induction(_, counter)
            | reasons.CountsExactly(counter)
            | reasons.OnlyCounts(counter)
        ):
            readers = [old for old in change.edits if counter in used_by(old)]
            return _assignments(graph, readers, [counter])
    return []


def _label(graph: FlowGraph, name: str) -> list[ir.Instruction]:
    block = graph.labelled[name].instructions if name in graph.labelled else ()
    return [i for i in block if isinstance(i, ir.Label) and i.name == name]


def _assignments(
    graph: FlowGraph, readers: Iterable[ir.Instruction], variables: Iterable[ir.Var]
) -> list[ir.Instruction]:
    """The definitions of `variables` that reach `readers`."""
    wanted = set(readers)
    return [
        definition for variable in variables for definition in _last_before(graph, wanted, variable)
    ]


def _last_before(
    graph: FlowGraph, readers: set[ir.Instruction], variable: ir.Var
) -> Iterator[ir.Instruction]:
    pending = [
        (block, block.instructions[:at])
        for block in graph.blocks
        for at, instruction in enumerate(block.instructions)
        if instruction in readers
    ]
    seen = set()
    while pending:
        block, above = pending.pop()
        if found := next((i for i in reversed(above) if written_by(i) == variable), None):
            yield found
        else:
            pending += [(p, p.instructions) for p in block.predecessors if p not in seen]
            seen.update(block.predecessors)
