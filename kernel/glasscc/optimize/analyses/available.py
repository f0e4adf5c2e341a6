"""An expression is available where every path has computed it since its operands last changed.

See the Dragon book, 9.2.6. A load is an expression too, which a store or a call may kill.
"""

import operator
from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.ir.operands import read_by, written_by
from glasscc.optimize.dataflow import Analysis
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.memory import Aliases

COMPUTING = (ir.Convert, ir.Unary, ir.Binary, ir.Offset, ir.Load)


class Expression(NamedTuple):
    """The right side of an assignment."""

    kind: type
    op: str
    operands: tuple[ir.Operand, ...]
    scalar: Scalar | None


def expression_of(instruction: ir.Instruction) -> Expression | None:
    if not isinstance(instruction, COMPUTING):
        return None
    op = getattr(instruction, "op", "")
    return Expression(type(instruction), op, read_by(instruction), instruction.dest.scalar)


class Available:
    """The expressions that are available at one point, as it moves down a block."""

    def __init__(self, aliases: Aliases, expressions: Iterable[Expression]) -> None:
        self.aliases = aliases
        self.now: set[Expression] = set()
        self._using: dict[ir.Operand, list[Expression]] = defaultdict(list)
        self._loads: set[Expression] = set()
        for expression in expressions:
            self._add(expression)

    def _add(self, expression: Expression) -> None:
        self.now.add(expression)
        for operand in expression.operands:
            self._using[operand].append(expression)
        if expression.kind is ir.Load:
            self._loads.add(expression)

    def step(self, instruction: ir.Instruction, computed: Expression | None) -> None:
        """Generate, and then kill: after `i := i + 1`, the sum is not available."""
        if computed:
            self._add(computed)
        dest, aliases = written_by(instruction), self.aliases
        for variable in (*([dest] if dest else ()), *aliases.changed_unseen(instruction)):
            self.now.difference_update(self._using.pop(variable, ()))
        if isinstance(instruction, ir.Store | ir.Call) or dest in aliases.exposed:
            spoilt = {e for e in self._loads if aliases.may_change(instruction, e.operands[0])}
            self._loads -= spoilt
            self.now -= spoilt


def available(
    aliases: Aliases, wanted: Container[Expression | None]
) -> Analysis[frozenset[Expression]]:
    """Of the `wanted` expressions."""

    def transfer(block: Block, arriving: frozenset[Expression]) -> frozenset[Expression]:
        point = Available(aliases, arriving)
        for instruction in block.instructions:
            computed = expression_of(instruction)
            point.step(instruction, computed if computed in wanted else None)
        return frozenset(point.now)

    return Analysis("forward", frozenset(), operator.and_, transfer)
