"""A pass reads a function as it was, and lists its changes here. A picture can replay them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.ir.operands import changed, variables_of
from glasscc.optimize.analyses.liveness import Live, liveness
from glasscc.optimize.dataflow import Solution, solve
from glasscc.optimize.flow_graph import FlowGraph
from glasscc.optimize.loops import Loop, Loops
from glasscc.optimize.memory import Aliases
from glasscc.optimize.reasons import NeedsPreheader, Reason
from glasscc.tracing import Emit, ignore

# Each instruction gives way to a list, in which it may itself appear.
Edits = Mapping[ir.Instruction, Sequence[ir.Instruction]]


@dataclass(frozen=True)
class Changed:
    edits: Edits
    reason: Reason


class Facts:
    """What is known about one version of a function, in which the `loads` pass has nothing to do.

    Each fact is worked out when it is first asked for.
    """

    def __init__(self, function: ir.Function) -> None:
        self.function = function
        self.aliases = Aliases(function, True, lambda: self.live.at_start[self.graph.entry])
        self.fruitless: set[str] = set()  # the passes that have found nothing to do here

    @cached_property
    def graph(self) -> FlowGraph:
        return FlowGraph(self.function)

    @cached_property
    def loops(self) -> Loops:
        return Loops(self.graph)

    @cached_property
    def live(self) -> Solution[Live]:
        return solve(self.graph, liveness(self.graph))


class Editor:
    def __init__(self, facts: Facts, emit: Emit = ignore) -> None:
        self.facts, self.function, self.emit = facts, facts.function, emit
        self.new_locals: list[ir.Var] = []
        self.unsettled: set[ir.Var] = set()
        self._preheaders: set[Loop] = set()
        self._numbers: dict[str, Iterator[int]] = {}
        # The code as it now stands: the instructions that stand in each original one's place.
        self._slots: dict[ir.Instruction, list[ir.Instruction]] = {}
        self._slot_of: dict[ir.Instruction, list[ir.Instruction]] = {}

    def change(self, edits: Edits, reason: Reason) -> None:
        self.emit(Changed(edits, reason))
        self.apply(edits)

    def apply(self, edits: Edits) -> None:
        for old, new in edits.items():
            slot = self._slot_of.pop(old, None) or self._slots.setdefault(old, [old])
            place = len(slot) - 1 if slot[-1] is old else slot.index(old)
            slot[place : place + 1] = new
            self._slot_of.update(dict.fromkeys(new, slot))

    def finished(self) -> ir.Function:
        old = self.function
        if not self._slots:
            return old
        body = tuple(new for each in old.body for new in self._slots.get(each, (each,)))
        unsettled = old.unsettled | {v for v in self.unsettled if v.role != "temporary"}
        return replace(old, body=body, locals=(*old.locals, *self.new_locals), unsettled=unsettled)

    def refresh(self) -> None:
        """Carry on from the code as it now is, with fresh facts about it."""
        if self._slots:
            self.function = self.finished()
            self.facts = Facts(self.function)
            self.new_locals, self._slots, self._slot_of = [], {}, {}

    # New names

    @cached_property
    def _taken(self) -> set[str]:
        function = self.function
        named: Iterable[ir.Var] = (v for i in function.body for v in variables_of(i))
        names = {v.name for v in (*function.parameters, *function.locals, *named)}
        return names | {i.name for i in function.body if isinstance(i, ir.Label)}

    def name(self, stem: str) -> str:
        numbers = self._numbers.setdefault(stem, count(1))
        self._taken.add(name := next(n for k in numbers if (n := f"{stem}{k}") not in self._taken))
        return name

    def temporary(self, scalar: Scalar) -> ir.Var:
        # Not `t`, so that what the optimiser adds can be told from what lowering made.
        return ir.Var(self.name("u"), scalar)

    def preheader(self, loop: Loop) -> ir.Label:
        """The header's label. What is put just before it runs once, as the loop is entered."""
        graph, header = self.facts.graph, loop.header
        top = header.instructions[0]
        assert isinstance(top, ir.Label), "something jumps to it"
        if loop in self._preheaders:
            return top
        self._preheaders.add(loop)
        edits: dict[ir.Instruction, list[ir.Instruction]] = {}
        above: list[ir.Instruction] = []
        if any(graph.fall_through(latch) is header for latch in loop.latches):
            above.append(ir.Jump(top.name, span=top.span))
        outside = [block.last for block in header.predecessors if block not in loop.blocks]
        jumps = [i for i in outside if isinstance(i, ir.Jump | ir.Branch)]
        if jumps := [jump for jump in jumps if graph.labelled[jump.target] is header]:
            above.append(entrance := ir.Label(self.name("L"), span=top.span))
            for jump in map(self.current, jumps):
                edits[jump] = [changed(jump, target=entrance.name)]
        if above:
            self.change(edits | {top: [*above, top]}, NeedsPreheader(top.name))
        return top

    def current(self, original: ir.Instruction) -> ir.Instruction:
        """The last of the instructions that now stand in its place."""
        return self._slots.get(original, [original])[-1]
