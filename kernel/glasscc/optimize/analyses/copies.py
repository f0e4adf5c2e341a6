"""A copy `x := y` is available where every path has made it, and changed neither name since."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from glasscc.ir import code as ir
from glasscc.ir.code import Operand, Var
from glasscc.ir.operands import written_by
from glasscc.optimize.analyses.liveness import Live
from glasscc.optimize.dataflow import Analysis
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.memory import Aliases

Equality = tuple[Var, Operand, int]  # the variable holds the operand, plus a number
Recogniser = Callable[[ir.Instruction], Equality | None]


def copy_of(instruction: ir.Instruction) -> Equality | None:
    match instruction:
        case ir.Copy(dest, Var() | ir.Address() as source) if dest.scalar is source.scalar:
            return dest, source, 0
    return None


class Equalities:
    """Those that hold at one point, as it moves down a block."""

    def __init__(
        self, aliases: Aliases, holding: Iterable[Equality], recognise: Recogniser = copy_of
    ) -> None:
        self.aliases, self.recognise = aliases, recognise
        self.of: dict[Operand, Equality] = {}
        self._made_from: dict[Operand, list[Equality]] = defaultdict(list)
        for equality in holding:
            self._add(equality)

    def _add(self, equality: Equality) -> None:
        dest, source, _ = equality
        if dest != source:
            self.of[dest] = equality
            self._made_from[source].append(equality)

    def step(self, instruction: ir.Instruction) -> None:
        dest = written_by(instruction)
        for variable in (*([dest] if dest else ()), *self.aliases.changed_unseen(instruction)):
            self.of.pop(variable, None)
            for equality in self._made_from.pop(variable, ()):
                if self.of.get(equality[0]) is equality:
                    del self.of[equality[0]]
        if made := self.recognise(instruction):
            self._add(made)


def copies(
    aliases: Aliases,
    live_out: Mapping[Block, Live] | None = None,
    recognise: Recogniser = copy_of,
) -> Analysis[frozenset[Equality]]:
    """Given `live_out`, the dead are forgotten, which saves time."""

    def transfer(block: Block, arriving: frozenset[Equality]) -> frozenset[Equality]:
        point = Equalities(aliases, arriving, recognise)
        for instruction in block.instructions:
            point.step(instruction)
        return frozenset(e for e in point.of.values() if not live_out or e[0] in live_out[block])

    return Analysis("forward", frozenset(), operator.and_, transfer)
