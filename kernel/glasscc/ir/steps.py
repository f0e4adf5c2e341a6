"""What each three-address instruction does, prepared once so that it can be run many times.

Each call has a list of `values`, with a slot for every operand that the function mentions. A step
works on that list and returns the index of the next step. A variable that a pointer could reach
lives in memory, and passes through its slot on the way in and out.
"""

import operator
from collections.abc import Callable, Hashable, Mapping
from typing import Any, assert_never

from glasscc import arithmetic
from glasscc.arithmetic import COMPARISONS, Scalar
from glasscc.frontend.types import round_up
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import read_by, written_by
from glasscc.machine.memory import Memory

Values = list[Any]
Step = Callable[[Values], int]

LEAVE = -1  # in place of an index: it changes the stack, so the interpreter carries it out
LINKAGE = 8  # what a real call spends on a return address and a frame pointer
ADDRESS_MASK = 0xFFFF_FFFF
_COMMON = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Routine:
    """A function, ready to run."""

    def __init__(
        self,
        function: ir.Function,
        memory: Memory,
        globals_: Mapping[str, int],
        costs: Mapping[ir.Instruction, int],
    ) -> None:
        self.function = function
        self.memory = memory
        self._globals = globals_
        self._slots: dict[Hashable, int] = {}
        self.first_values: Values = []

        self.code: list[ir.Instruction] = []  # without the labels that count for nothing
        self._labels: dict[str, int] = {}  # a jump lands just after its label
        for instruction in function.body:
            if not isinstance(instruction, ir.Label) or costs.get(instruction):
                self.code.append(instruction)
            if isinstance(instruction, ir.Label):
                self._labels[instruction.name] = len(self.code)
        self.costs = [costs.get(instruction, 0) for instruction in self.code]

        operands = (operand for instruction in self.code for operand in read_by(instruction))
        self._addressed = {o.variable for o in operands if isinstance(o, Address)}
        self.frame_size = LINKAGE
        self.addresses: list[tuple[int, int]] = []  # a slot, and how far below the frame's top
        for variable in (*function.parameters, *function.locals):
            self.frame_size = round_up(self.frame_size + variable.size, 4)
            if variable in self._addressed:
                self.addresses.append((self.slot(Address(variable)), self.frame_size))

        self.parameters = [self.place(parameter) for parameter in function.parameters]
        self.reads = [[self.slot(operand) for operand in read_by(i)] for i in self.code]
        self.writes = [dest and self.place(dest) for dest in map(written_by, self.code)]
        self.steps = [self._step(index) for index in range(len(self.code))]
        # Slots count too, or runaway recursion in a long function would exhaust our own memory.
        self.frame_size = max(self.frame_size, round_up(len(self.first_values) // 4, 4))

    def slot(self, operand: Operand) -> int:
        key = repr(operand) if isinstance(operand, Const) else operand  # 0.0 equals -0.0
        if key not in self._slots:
            self._slots[key] = len(self.first_values)
            match operand:
                case Const(value, scalar):
                    self.first_values.append(arithmetic.convert(value, scalar))
                case Address(Var(name, role="global")):
                    self.first_values.append(self._globals[name])
                case _:
                    self.first_values.append(arithmetic.convert(0, scalar_of(operand)))
        return self._slots[key]

    def place(self, variable: Var) -> "Place":
        """The slot that holds the variable or, if it lives in memory, its address and type."""
        if variable.role == "global" or variable in self._addressed:
            return self.slot(Address(variable)), scalar_of(variable)
        return self.slot(variable), None

    def _step(self, index: int) -> Step:
        instruction = self.code[index]
        dest = written_by(instruction)
        step = self._action(instruction, self.reads[index], self.slot(dest) if dest else 0, index)
        for operand in read_by(instruction):
            if isinstance(operand, Var):
                step = self._fetching(operand, step)
        return (
            self._storing(dest, step)
            if dest and not isinstance(instruction, ir.Call | ir.Allocate)
            else step
        )

    def _fetching(self, variable: Var, step: Step) -> Step:
        slot, (address, kind), load = self.slot(variable), self.place(variable), self.memory.load
        if kind is None:
            return step

        def fetch_first(values: Values) -> int:
            values[slot] = load(values[address], kind)
            return step(values)

        return fetch_first

    def _storing(self, variable: Var, step: Step) -> Step:
        slot, (address, kind), store = self.slot(variable), self.place(variable), self.memory.store
        if kind is None:
            return step

        def store_after(values: Values) -> int:
            after = step(values)
            store(values[address], kind, values[slot])
            return after

        return store_after

    def _action(self, instruction: ir.Instruction, reads: list[int], to: int, index: int) -> Step:
        a, b, *_ = *reads, 0, 0
        after, load, store = index + 1, self.memory.load, self.memory.store
        match instruction:
            case ir.Copy():

                def step(values: Values) -> int:
                    values[to] = values[a]
                    return after

            case ir.Convert(dest):
                kind = scalar_of(dest)

                def step(values: Values) -> int:
                    values[to] = arithmetic.convert(values[a], kind)
                    return after

            case ir.Unary(dest, op):
                kind = scalar_of(dest)

                def step(values: Values) -> int:
                    values[to] = arithmetic.unary(op, values[a], kind)
                    return after

            case ir.Binary(dest, op, left):
                if op in _COMMON and not scalar_of(left).is_float:
                    return _wrapping(op, scalar_of(dest), to, a, b, after)
                kind = scalar_of(left)

                def step(values: Values) -> int:
                    values[to] = arithmetic.binary(op, values[a], values[b], kind)
                    return after

            case ir.Offset():
                return _wrapping("+", Scalar.POINTER, to, a, b, after)

            case ir.Load(dest) if instruction.index:
                kind = scalar_of(dest)

                def step(values: Values) -> int:
                    values[to] = load((values[a] + values[b]) & ADDRESS_MASK, kind)
                    return after

            case ir.Store(_, value) if instruction.index:
                kind, distance = scalar_of(value), reads[2]

                def step(values: Values) -> int:
                    store((values[a] + values[distance]) & ADDRESS_MASK, kind, values[b])
                    return after

            case ir.Load(dest):
                kind = scalar_of(dest)

                def step(values: Values) -> int:
                    values[to] = load(values[a], kind)
                    return after

            case ir.Store(_, value):
                kind = scalar_of(value)

                def step(values: Values) -> int:
                    store(values[a], kind, values[b])
                    return after

            case ir.Jump(label):
                target = self._labels[label]
                return lambda values: target

            case ir.Branch(op, _, _, label):
                holds, target = COMPARISONS[op], self._labels[label]
                return lambda values: target if holds(values[a], values[b]) else after

            case ir.Call() | ir.Return() | ir.Allocate():
                return lambda values: LEAVE

            case ir.Label():
                return lambda values: after

            case _:
                assert_never(instruction)
        return step


Place = tuple[int, Scalar | None]


def _wrapping(op: str, kind: Scalar, to: int, a: int, b: int, after: int) -> Step:
    """Most steps are of this kind, and most of their results need no wrapping."""
    compute, least, greatest = _COMMON[op], kind.least, kind.greatest

    def step(values: Values) -> int:
        exact = compute(values[a], values[b])
        values[to] = exact if least <= exact <= greatest else arithmetic.wrap(exact, kind)
        return after

    return step
