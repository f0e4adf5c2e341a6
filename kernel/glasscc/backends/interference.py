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
    builder = _Builder(target, variables, registers)
    for block in facts.graph.blocks:
        weight = TRIPS ** min(facts.loops.depth(block), DEEPEST)
        for instruction, live in backwards(block, facts.live.at_end[block]):
            dest, source = written_by(instruction), moved_by(instruction)
            builder.separate(dest, live, source)
            if source:
                builder.wish(dest, source, weight)
            builder.obey_target(instruction, live, weight)
            builder.charge(instruction, weight)

    # What is live on entry is as good as assigned there, all at once.
    at_entry = set(facts.live.at_start[facts.graph.entry])
    for variable in builder.in_order(at_entry):
        builder.separate(variable, at_entry)
    parameters = facts.function.parameters
    places, _ = target.pass_arguments(map(scalar_of, parameters))
    for parameter, place in zip(parameters, places, strict=True):
        if parameter in at_entry:
            builder.wish(parameter, place, 1)
    return builder.finish()


class _Builder:
    def __init__(
        self, target: Target, variables: Mapping[Var, str], registers: Sequence[str]
    ) -> None:
        self.target, self.variables, self.registers = target, variables, registers
        self.rank = {variable: index for index, variable in enumerate(variables)}
        self.graph, self.moves = Graph(), Counter[Move]()
        self.avoided: dict[tuple[str, ...], set[Var]] = {}  # by the registers they must stay out of
        for node in variables.values():
            self.graph.add_node(node)

    def in_order(self, some: set[Var]) -> list[Var]:
        """Those that have nodes, in the same order on every run."""
        return sorted(some & self.rank.keys(), key=self.rank.__getitem__)

    def separate(self, dest: Var | None, live: set[Var], source: Operand | None = None) -> None:
        """Draw an edge from `dest` to each variable that is live where it is assigned."""
        if dest and dest in self.variables:
            for other in self.in_order(live):
                if other != source:  # a move's two ends hold one value, so they may share
                    self.graph.add_edge(self.variables[dest], self.variables[other])

    def wish(self, one: Operand | None, other: Operand | str | int, weight: int) -> None:
        """A move is saved if `one` shares a register with `other`, a variable or a register."""
        end = self.variables.get(other) if isinstance(other, Var) else other
        is_node = isinstance(other, Var) or end in self.registers
        if isinstance(one, Var) and one in self.variables and isinstance(end, str) and is_node:
            self.graph.add_node(end)
            self.moves[self.variables[one], end] += weight

    def charge(self, instruction: ir.Instruction, weight: int) -> None:
        """If a variable were spilled, each mention of it would cost a load or a store."""
        for variable in variables_of(instruction):
            if node := self.variables.get(variable):
                self.graph.costs[node] = self.graph.costs.get(node, 0) + weight

    def obey_target(self, instruction: ir.Instruction, live: set[Var], weight: int) -> None:
        """What the calling convention, and a processor's irregular instructions, ask for."""
        dest, demands = written_by(instruction), self.target.demands(instruction)
        for operand, place in _fixed_places(instruction, self.target):
            self.wish(operand, place, weight)
        if demands.overwrites:
            self.wish(dest, demands.overwrites, weight)
        if isinstance(demands.reads_late, Var):
            self.separate(dest, {demands.reads_late})
        for operand, register in demands.wishes:
            self.wish(operand, register, weight)
        for operand, banned in demands.bans:
            if isinstance(operand, Var):
                self.avoided.setdefault(banned, set()).add(operand)
        if clobbered := self.target.clobbered_by(instruction):
            self.avoided.setdefault(clobbered, set()).update(live - {dest})

    def finish(self) -> Graph:
        for clobbered, survivors in self.avoided.items():
            for variable in self.in_order(survivors):
                for register in (r for r in clobbered if r in self.registers):
                    self.graph.add_edge(self.variables[variable], register)
        self.graph.moves = [(a, b) for (a, b), _ in self.moves.most_common() if a != b]
        return self.graph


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
