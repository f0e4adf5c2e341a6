"""Natural loops (Dragon book, 9.6.6). Back edges to one header make one loop."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from glasscc.ir import code as ir
from glasscc.ir.operands import written_by
from glasscc.optimize.dominators import Dominators
from glasscc.optimize.flow_graph import Block, FlowGraph


@dataclass(eq=False)
class Loop:
    header: Block
    latches: list[Block]  # each has a back edge: one to a block that dominates it
    blocks: dict[Block, None] = field(repr=False)  # in the order of the code; inner loops' too
    outer: "Loop | None" = field(default=None, repr=False)
    depth: int = 1

    @cached_property
    def instructions(self) -> list[ir.Instruction]:
        return [instruction for block in self.blocks for instruction in block.instructions]

    @cached_property
    def assignments(self) -> Counter[ir.Operand]:
        """How many of its instructions assign each variable."""
        return Counter(filter(None, map(written_by, self.instructions)))

    @property
    def exits(self) -> list[tuple[Block, Block]]:
        return [(b, s) for b in self.blocks for s in b.successors if s not in self.blocks]


class Loops:
    def __init__(self, graph: FlowGraph) -> None:
        self.dominators = Dominators(graph)
        self.all: list[Loop] = []  # a loop comes before those inside it
        self.innermost: dict[Block, Loop] = {}
        for header in graph.order:
            latches = [p for p in header.predecessors if self.dominators.dominates(header, p)]
            if latches:
                outer = self.innermost.get(header)
                blocks = self._reaching(latches, header)
                loop = Loop(header, latches, blocks, outer, outer.depth + 1 if outer else 1)
                self.all.append(loop)
                self.innermost.update(dict.fromkeys(blocks, loop))

    def _reaching(self, latches: list[Block], header: Block) -> dict[Block, None]:
        """The header, and all that can reach a latch without going through it."""
        found, pending = {header}, list(latches)
        while pending:
            block = pending.pop()
            if block not in found and self.dominators.dominates(header, block):
                found.add(block)
                pending += block.predecessors
        return dict.fromkeys(sorted(found, key=lambda block: block.number))

    def depth(self, block: Block) -> int:
        return self.innermost[block].depth if block in self.innermost else 0

    def runs_every_time(self, block: Block, loop: Loop) -> bool:
        """Whether each trip round the loop goes through `block`."""
        return all(self.dominators.dominates(block, latch) for latch in loop.latches)
