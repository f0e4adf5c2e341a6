"""Cut code into basic blocks, and join them by the ways that control can go (Dragon book, 8.4)."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

from glasscc.ir import code as ir
from glasscc.ir.operands import used_by, written_by

JUMPS = (ir.Jump, ir.Branch)
ENDINGS = (*JUMPS, ir.Return)
Lead = Literal["first", "target", "after a jump"]


@dataclass(eq=False)
class Block:
    """Control enters only at its first instruction, and leaves only after its last."""

    number: int  # from 0, in the order of the code
    instructions: Sequence[ir.Instruction]
    successors: "list[Block]" = field(default_factory=list, repr=False)  # a jump's target first
    predecessors: "list[Block]" = field(default_factory=list, repr=False)

    @property
    def last(self) -> ir.Instruction:
        return self.instructions[-1]

    @cached_property
    def assigned(self) -> frozenset[ir.Var]:
        return frozenset(filter(None, map(written_by, self.instructions)))

    @cached_property
    def used_first(self) -> frozenset[ir.Var]:
        """The variables that it reads before it assigns them."""
        used: set[ir.Var | None] = set()
        for instruction in reversed(self.instructions):
            used.discard(written_by(instruction))
            used.update(used_by(instruction))
        return frozenset(filter(None, used))


def leaders(body: Sequence[ir.Instruction]) -> dict[int, Lead]:
    """The index of each instruction that starts a block, and the rule that makes it do so."""
    targets = {i.target for i in body if isinstance(i, JUMPS)}
    found: dict[int, Lead] = {0: "first"}
    start = 0  # of the run of labels that ends here, which all name one place
    for index, instruction in enumerate(body):
        if not isinstance(instruction, ir.Label):
            start = index + 1
            if isinstance(instruction, ENDINGS) and start < len(body):
                found[start] = "after a jump"
        elif instruction.name in targets and start:
            found[start] = "target"
    return found


class FlowGraph:
    """`cuts` start blocks of their own: a picture by statement has a node for each."""

    def __init__(self, function: ir.Function, cuts: Container[ir.Instruction] = ()) -> None:
        self.function, body = function, function.body
        starts = set(leaders(body))
        if cuts:
            starts.update(index for index, instruction in enumerate(body) if instruction in cuts)
        bounds = pairwise([*sorted(starts), len(body)])
        self.blocks = [Block(n, body[start:end]) for n, (start, end) in enumerate(bounds)]
        self.entry = self.blocks[0]
        self.labelled = {
            label.name: block
            for block in self.blocks
            for label in block.instructions
            if isinstance(label, ir.Label)
        }
        for block in self.blocks:
            if isinstance(block.last, JUMPS):
                block.successors.append(self.labelled[block.last.target])
            if (following := self.fall_through(block)) and following not in block.successors:
                block.successors.append(following)
            for successor in block.successors:
                successor.predecessors.append(block)

    def fall_through(self, block: Block) -> Block | None:
        if isinstance(block.last, ir.Jump | ir.Return):
            return None
        return self.blocks[block.number + 1]

    @cached_property
    def order(self) -> list[Block]:
        """The blocks that can be reached, in reverse postorder: only back edges point backwards."""
        finished, seen, path = [], {self.entry}, [(self.entry, iter(self.entry.successors))]
        while path:
            block, rest = path[-1]
            if (child := next((s for s in rest if s not in seen), None)) is None:
                finished.append(block)
                path.pop()
            else:
                seen.add(child)
                path.append((child, iter(child.successors)))
        return finished[::-1]
