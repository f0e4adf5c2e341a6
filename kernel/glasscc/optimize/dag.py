"""The DAG of a basic block: one node for each distinct value (Dragon book, 8.5)."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from glasscc.ir import code as ir
from glasscc.ir.code import Operand, Var, scalar_of
from glasscc.ir.operands import read_by, written_by
from glasscc.ir.operators import COMMUTATIVE
from glasscc.optimize.analyses.available import expression_of
from glasscc.optimize.memory import Aliases


@dataclass(eq=False)
class Node:
    number: int  # in order of creation
    leaf: Operand | None  # a constant, an address, or a variable's value on entry to the block
    instruction: ir.Instruction | None  # the first to compute it; None for a leaf
    children: "tuple[Node, ...]" = ()
    names: list[Var] = field(default_factory=list)  # the variables that hold it now
    is_killed: bool = False  # a load, which a later store or call may have put out of date

    @property
    def op(self) -> str:
        return getattr(self.instruction, "op", type(self.instruction).__name__.lower())


class Dag:
    def __init__(self, instructions: Iterable[ir.Instruction], aliases: Aliases) -> None:
        self.aliases = aliases
        self.nodes: list[Node] = []
        self._values: dict[Operand, Node] = {}
        self._computed: dict[Hashable, tuple[Node, ir.Instruction]] = {}
        # What is known to be in memory, by the object that it is in: a pointer to it, and keys.
        self._memory: dict[Var | None, tuple[Operand, list[Hashable]]] = {}
        for instruction in instructions:
            self.add(instruction)

    def value(self, operand: Operand) -> Node:
        if operand not in self._values:
            self._values[operand] = self._new(operand, None)
            if isinstance(operand, Var):
                self._values[operand].names.append(operand)
        return self._values[operand]

    def find(self, instruction: ir.Instruction) -> tuple[Node, ir.Instruction] | None:
        """The node that already has its value, and the instruction which gave it that."""
        return self._computed.get(self._key(instruction))

    def add(self, instruction: ir.Instruction) -> None:
        """Find or make the node for its value, and move the name that it assigns to that node."""
        dest, key = written_by(instruction), self._key(instruction)
        if isinstance(instruction, ir.Label | ir.Jump):
            return
        if isinstance(instruction, ir.Copy) and dest and dest.scalar is instruction.source.scalar:
            node = self.value(instruction.source)
        elif key in self._computed:
            node = self._computed[key][0]
        else:
            node = self._new(None, instruction, tuple(map(self.value, read_by(instruction))))
            if key:
                self._computed[key] = node, instruction
            if isinstance(instruction, ir.Load):
                self._remember(instruction.address, key)
        self._forget_memory(instruction)
        if isinstance(instruction, ir.Store):  # a load from there would give what was stored
            key = self._place(instruction, instruction.value)
            self._computed[key] = self.value(instruction.value), instruction
            self._remember(instruction.address, key)
        if dest:
            self._detach(dest)
            self._values[dest] = node
            node.names.append(dest)

    def _new(
        self, leaf: Operand | None, made_by: ir.Instruction | None, children: tuple[Node, ...] = ()
    ) -> Node:
        self.nodes.append(Node(len(self.nodes), leaf, made_by, children))
        return self.nodes[-1]

    def _detach(self, variable: Var) -> None:
        if old := self._values.pop(variable, None):
            old.names.remove(variable)

    def _key(self, instruction: ir.Instruction) -> Hashable:
        """The operator and its children: two instructions with one key have one value."""
        if isinstance(instruction, ir.Load):
            return self._place(instruction, instruction.dest)
        if (expression := expression_of(instruction)) is None:
            return None
        children = [self.value(operand).number for operand in expression.operands]
        if expression.op in COMMUTATIVE:
            children.sort()
        return expression.kind, expression.op, expression.scalar, *children

    def _place(self, access: ir.Load | ir.Store, moved: Operand) -> Hashable:
        index = self.value(access.index) if access.index else None
        return self.value(access.address), index, scalar_of(moved)

    def _remember(self, pointer: Operand, key: Hashable) -> None:
        self._memory.setdefault(self.aliases.object_of(pointer), (pointer, []))[1].append(key)

    def _forget_memory(self, instruction: ir.Instruction) -> None:
        """Kill the nodes that a store or a call may have put out of date."""
        aliases = self.aliases
        if not (isinstance(instruction, ir.Store | ir.Call) or aliases.exposed):
            return
        for variable in aliases.changed_unseen(instruction):
            self._detach(variable)
        for target, (pointer, keys) in list(self._memory.items()):
            if aliases.may_change(instruction, pointer):
                del self._memory[target]
                for node, source in filter(None, (self._computed.pop(k, None) for k in keys)):
                    node.is_killed |= isinstance(source, ir.Load)
