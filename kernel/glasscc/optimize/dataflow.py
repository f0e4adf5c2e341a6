"""The iterative solver for any data-flow problem (Dragon book, 9.3.3)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Generic, Literal, TypeVar

from glasscc.ir import code as ir
from glasscc.optimize.flow_graph import Block, FlowGraph
from glasscc.tracing import Emit, ignore

Value = TypeVar("Value")


@dataclass(frozen=True)
class Analysis(Generic[Value]):
    direction: Literal["forward", "backward"]
    boundary: Value  # at the entry or, going backward, at each return
    meet: Callable[[Value, Value], Value]
    transfer: Callable[[Block, Value], Value]
    first_guess: Value | None = None  # None leaves a block out of meets until it has been reached


@dataclass(frozen=True)
class Solution(Generic[Value]):
    at_start: dict[Block, Value]  # IN
    at_end: dict[Block, Value]  # OUT


@dataclass(frozen=True)
class RoundBegan:
    number: int  # from 1; in the last, nothing changes


@dataclass(frozen=True)
class Updated(Generic[Value]):
    """The values at one or both ends of a block have changed."""

    block: Block
    met: Value  # IN, going forward; OUT, going backward
    result: Value


def solve(graph: FlowGraph, analysis: Analysis[Value], emit: Emit = ignore) -> Solution[Value]:
    """Go round the blocks until nothing changes."""
    is_forward, guess = analysis.direction == "forward", analysis.first_guess
    order = graph.blocks if is_forward else graph.blocks[::-1]
    # What arrives at each block, and what leaves it: IN and OUT, or going backward OUT and IN.
    met: dict[Block, Value] = {} if guess is None else dict.fromkeys(order, guess)
    result = dict(met)
    stale = set(order)  # any other block would only give its last answer again
    rounds, has_changed = 0, True
    while has_changed:
        rounds, has_changed = rounds + 1, False
        emit(RoundBegan(rounds))
        for block in order:
            if block not in stale:
                continue
            stale.remove(block)
            if is_forward:
                sources, readers = block.predecessors, block.successors
                is_boundary = block is graph.entry
            else:
                sources, readers = block.successors, block.predecessors
                is_boundary = isinstance(block.last, ir.Return)
            inputs = [result[source] for source in sources if source in result]
            if is_boundary:
                inputs.append(analysis.boundary)
            if not inputs and guess is None:
                continue  # nothing has reached it yet
            arriving = reduce(analysis.meet, inputs) if inputs else met[block]
            leaving = analysis.transfer(block, arriving)
            if (arriving, leaving) != (met.get(block), result.get(block)):
                emit(Updated(block, arriving, leaving))
            if leaving != result.get(block):
                stale.update(readers)
                has_changed = True
            met[block], result[block] = arriving, leaving
    return Solution(met, result) if is_forward else Solution(result, met)
