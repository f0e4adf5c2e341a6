"""Two variables interfere if one is assigned while the other is live (Appel, chapter 10)."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from glasscc.arithmetic import Scalar
from glasscc.backends.colouring import Graph, Move
from glasscc.backends.target import Target
from glasscc.ir import code as ir
from glasscc.ir.code import Operand, Var, scalar_of
from glasscc.ir.operands import variables_of, written_by
from glasscc.optimize.analyses.liveness import backwards
from glasscc.optimize.editor import Facts

TRIPS = 10  # what each level of loop is guessed to multiply a cost by
DEEPEST = 8


def interference(
    facts: Facts, target: Target, variables: Mapping[Var, str], registers: Sequence[str]
) -> Graph:
    """The graph of `variables`, which are given with their nodes' names, and are of one class."""
    graph, moves, function = Graph(), Counter[Move](), facts.function
    for node in variables.values():
        graph.add_node(node)
    rank = {variable: index for index, variable in enumerate(variables)}
    avoided: dict[tuple[str, ...], set[Var]] = {}  # by the registers that they must stay out of

    def separate(dest: Var | None, live: set[Var], source: Operand | None = None) -> None:
        if dest and dest in variables:
            for other in sorted(live & rank.keys(), key=rank.__getitem__):
                if other != source:  # a move's two ends hold one value, so they may share
                    graph.add_edge(variables[dest], variables[other])

    def wish(one: Operand | None, other: Operand | str | int, weight: int) -> None:
        end = variables.get(other) if isinstance(other, Var) else other
        is_node = isinstance(other, Var) or end in registers
        if isinstance(one, Var) and one in variables and isinstance(end, str) and is_node:
            graph.add_node(end)
            moves[variables[one], end] += weight

    for block in facts.graph.blocks:
        weight = TRIPS ** min(facts.loops.depth(block), DEEPEST)
        for instruction, live in backwards(block, facts.live.at_end[block]):
            dest, source = written_by(instruction), moved_by(instruction)
            separate(dest, live, source)
            if source:
                wish(dest, source, weight)
            for operand, place in _fixed_places(instruction, target):
                wish(operand, place, weight)
            demands = target.demands(instruction)
            if demands.overwrites:
                wish(dest, demands.overwrites, weight)
            if isinstance(demands.reads_late, Var):
                separate(dest, {demands.reads_late})
            for operand, register in demands.wishes:
                wish(operand, register, weight)
            for operand, banned in demands.bans:
                if isinstance(operand, Var):
                    avoided.setdefault(banned, set()).add(operand)
            if clobbered := target.clobbered_by(instruction):
                avoided.setdefault(clobbered, set()).update(live - {dest})
            for variable in variables_of(instruction):
                if node := variables.get(variable, ""):
                    graph.costs[node] = graph.costs.get(node, 0) + weight

    at_entry = set(facts.live.at_start[facts.graph.entry])
    places, _ = target.pass_arguments(map(scalar_of, function.parameters))
    for parameter, place in zip(function.parameters, places, strict=True):
        if parameter in at_entry:
            wish(parameter, place, 1)
    for variable in sorted(at_entry & rank.keys(), key=rank.__getitem__):
        separate(variable, at_entry)
    for clobbered, survivors in avoided.items():
        for variable in sorted(survivors & rank.keys(), key=rank.__getitem__):
            for register in (r for r in clobbered if r in registers):
                graph.add_edge(variables[variable], register)
    graph.moves = [(one, other) for (one, other), _ in moves.most_common() if one != other]
    return graph


def moved_by(instruction: ir.Instruction) -> Var | None:
    """The variable whose bits it copies. In a register, a narrow integer is already extended."""
    match instruction:
        case ir.Copy(_, Var() as source):
            return source
        case ir.Convert(dest, Var() as source) if keeps_bits(scalar_of(source), scalar_of(dest)):
            return source
    return None


def keeps_bits(old: Scalar, new: Scalar) -> bool:
    if old.is_float or new.is_float:
        return old is new
    return new.size == 4 or new.least <= old.least <= old.greatest <= new.greatest


def _fixed_places(
    instruction: ir.Instruction, target: Target
) -> Iterator[tuple[Operand, str | int]]:
    """Where the calling convention wants things."""
    match instruction:
        case ir.Call(dest, _, arguments):
            places, _ = target.pass_arguments(map(scalar_of, arguments))
            yield from zip(arguments, places, strict=True)
            if dest:
                yield dest, target.registers_for(scalar_of(dest)).result
        case ir.Return(value) if value:
            yield value, target.registers_for(scalar_of(value)).result
