"""A function's flow graph as a book draws it: the student's statements, between ENTRY and EXIT."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

from glasscc.ir import code as ir
from glasscc.ir.notation import Notation, Statement, is_exit
from glasscc.ir.operands import variables_of
from glasscc.optimize.flow_graph import Block, FlowGraph, Lead
from glasscc.optimize.memory import Aliases

By = Literal["block", "statement"]


@dataclass(eq=False)
class Node(Block):
    name: str = ""  # B1, or a statement's number
    statements: Sequence[Statement] = field(default=(), repr=False)


class Chart(FlowGraph):
    """A flow graph, so the solver and the search for loops take it as they take any other."""

    def __init__(self, function: ir.Function, notation: Notation, by: By = "block") -> None:
        if by not in ("block", "statement"):
            raise ValueError(f'`by` is "block" or "statement", not {by!r}')
        self.function, self.notation, self.by = function, notation, by
        self.aliases = Aliases(function)
        self.statements = notation.statements(function)
        count = len(self.statements)  # as an index, this stands for EXIT
        self.places = self._places()
        self.jumps = [self._jumps_from(statement) for statement in self.statements]
        starts = list(range(count)) if by == "statement" else list(self.leaders)
        self.nodes = [
            self._node(number, self.statements[start:end])
            for number, (start, end) in enumerate(pairwise([*starts, count]), 1)
        ]
        self.start = Node(0, [ir.Label("", span=function.span)], name="ENTRY")
        self.exit = Node(len(starts) + 1, [ir.Return(None, span=function.span)], name="EXIT")
        self.all = [self.start, *self.nodes, self.exit]
        self.entry, self.blocks = self.start, list(self.all)
        node_at = dict(zip([*starts, count], self.all[1:], strict=True))
        self.labelled = {label: node_at[i] for label, i in self.places.items() if i in node_at}
        for node, end in zip(self.all, [*starts, count], strict=False):
            onward = [] if node.statements and _stops(node.statements[-1]) else [end]
            for index in sorted({*onward, *(self.jumps[end - 1] if end else ())}):
                node.successors.append(node_at[index])
                node_at[index].predecessors.append(node)

    def _places(self) -> dict[str, int]:
        """The index of the statement that each label names."""
        owner = {i: index for index, s in enumerate(self.statements) for i in s.instructions}
        places, following = {}, len(self.statements)
        for instruction in reversed(self.function.body):
            beyond = len(self.statements) if isinstance(instruction, ir.Return) else following
            following = owner.get(instruction, beyond)
            if isinstance(instruction, ir.Label):
                places[instruction.name] = following
        return places

    def _jumps_from(self, statement: Statement) -> list[int]:
        return [
            len(self.statements) if isinstance(i, ir.Return) else self.places[i.target]
            for i in statement.instructions
            if isinstance(i, ir.Jump | ir.Branch | ir.Return)
        ]

    @cached_property
    def leaders(self) -> dict[int, list[Lead]]:
        """The index of each statement that starts a block, with every rule that says so."""
        targets = {target for jumps in self.jumps for target in jumps}
        found: dict[int, list[Lead]] = {}
        for index in range(len(self.statements)):
            rules: dict[Lead, bool] = {
                "first": index == 0,
                "target": index in targets,
                "after a jump": index > 0 and bool(self.jumps[index - 1]),
            }
            if any(rules.values()):
                found[index] = [rule for rule, applies in rules.items() if applies]
        return found

    def _node(self, number: int, statements: Sequence[Statement]) -> Node:
        code = [instruction for statement in statements for instruction in statement.instructions]
        name = f"B{number}" if self.by == "block" else statements[0].number
        return Node(number, code, name=name, statements=statements)

    @property
    def is_fragment(self) -> bool:
        is_typed = bool(self.notation.written) or is_exit(self.function.body[-1])
        return is_typed and self.function.name == "fragment"

    def name_of(self, block: Block) -> str:
        return self.all[block.number].name

    def names(self, blocks: Iterable[Block]) -> list[str]:
        return [self.all[number].name for number in sorted(block.number for block in blocks)]

    @cached_property
    def variables(self) -> dict[ir.Var, str]:
        """Those that the student can see, with their names."""
        named = (v for instruction in self.function.body for v in variables_of(instruction))
        found = dict.fromkeys([*self.function.parameters, *named, *self.function.live_out])
        return {v: self.notation.operand(v) for v in found if not self.notation.is_hidden(v)}


def _stops(statement: Statement) -> bool:
    return any(isinstance(i, ir.Jump | ir.Return) for i in statement.instructions)


def in_order(names: Iterable[str]) -> list[str]:
    """As a person sorts them, with t2 before t10."""
    return sorted(names, key=lambda n: (re.sub(r"\d+", lambda m: m[0].zfill(12), n), n))
