"""A definition reaches a point if some path from it has no other one (Dragon book, 9.2.4)."""

import operator
from collections import defaultdict

from glasscc.ir import code as ir
from glasscc.ir.operands import written_by
from glasscc.optimize.dataflow import Analysis
from glasscc.optimize.flow_graph import Block, FlowGraph

Definitions = frozenset[ir.Instruction]


def definitions(graph: FlowGraph) -> list[ir.Instruction]:
    """The assignments by name. A store or a call only might assign, so it kills none."""
    return [instruction for instruction in graph.function.body if written_by(instruction)]


def reaching(graph: FlowGraph) -> Analysis[Definitions]:
    of_variable: dict[ir.Var | None, set[ir.Instruction]] = defaultdict(set)
    for definition in definitions(graph):
        of_variable[written_by(definition)].add(definition)

    def transfer(block: Block, reached: Definitions) -> Definitions:
        last = {written_by(i): i for i in block.instructions if written_by(i)}
        return reached.difference(*(of_variable[variable] for variable in last)).union(
            last.values()
        )

    return Analysis("forward", frozenset(), operator.or_, transfer, frozenset())
