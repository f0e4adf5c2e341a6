"""A block dominates another if every path from the entry to the other goes through it.

The method is Cooper, Harvey and Kennedy's, from "A simple, fast dominance algorithm" (2001).
"""

from glasscc.optimize.flow_graph import Block, FlowGraph


class Dominators:
    """Only of the blocks that can be reached."""

    def __init__(self, graph: FlowGraph) -> None:
        self.immediate = _immediate_dominators(graph)  # the entry has none
        # Number the tree in preorder, so that each block's subtree is a range.
        size = dict.fromkeys(graph.order, 1)
        for block in reversed(graph.order[1:]):
            size[self.immediate[block]] += size[block]
        self._subtree = {graph.entry: range(size[graph.entry])}
        next_free = {graph.entry: 1}
        for block in graph.order[1:]:
            start = next_free[parent := self.immediate[block]]
            self._subtree[block] = range(start, start + size[block])
            next_free[parent], next_free[block] = start + size[block], start + 1

    def dominates(self, one: Block, other: Block) -> bool:
        return other in self._subtree and self._subtree[other].start in self._subtree.get(one, ())


def _immediate_dominators(graph: FlowGraph) -> dict[Block, Block]:
    rank = {block: index for index, block in enumerate(graph.order)}
    parent: dict[Block, Block] = {}

    def common_ancestor(one: Block, other: Block) -> Block:
        while one is not other:
            one, other = (parent[one], other) if rank[one] > rank[other] else (one, parent[other])
        return one

    has_changed = True
    while has_changed:
        has_changed = False
        for block in graph.order[1:]:
            known = [p for p in block.predecessors if p in parent or p is graph.entry]
            nearest = known.pop()
            for other in reversed(known):
                nearest = common_ancestor(nearest, other)
            has_changed |= parent.get(block) is not nearest
            parent[block] = nearest
    return parent
