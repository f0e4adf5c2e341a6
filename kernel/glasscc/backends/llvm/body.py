"""One function under construction: its lines, its blocks, and what its values are called."""

from glasscc.arithmetic import Scalar
from glasscc.backends.llvm.homes import homes_of
from glasscc.backends.llvm.spelling import Names, global_name, number, source_comment
from glasscc.backends.llvm.types import Types, scalar_alignment, scalar_type
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.listing import Line
from glasscc.source import Source


class Body:
    def __init__(self, function: ir.Function, types: Types) -> None:
        self.function = function
        self.types = types
        self.homes = homes_of(function)
        self.names = Names()
        self.lines: list[Line] = []
        self.origin: ir.Instruction | None = None  # what is being translated
        self.is_open = False  # a block has begun, and has no terminator yet
        self.values: dict[Var, str] = {p: self.names.fresh(p.name) for p in function.parameters}
        self.slots = {
            variable: self.names.fresh(variable.name + ".addr" * (variable in self.values))
            for variable in self.homes.in_memory
        }
        labels = (step.name for step in function.body if isinstance(step, ir.Label))
        self.labels = {label: self.names.fresh(label) for label in labels}
        self.indices: dict[Var, str] = {}  # for a product, what was multiplied
        self.stack_marks: dict[Operand | None, str] = {}  # where each array of variable length ends
        self._commented: tuple[Source, int] | None = None

    def emit(self, text: str) -> None:
        if not self.is_open:  # what follows a jump needs a block, even if nothing leads there
            self.begin(self.names.fresh("dead"))
        span = self.origin.span if self.origin else self.function.span
        place = span.source, span.line
        if self.origin and not span.source.is_library and place != self._commented:
            self._commented = place
            self.lines.append(Line(f"  {source_comment(span)}", span))
        self.lines.append(Line(f"  {text}", span, self.origin))

    def compute(self, stem: str, text: str) -> str:
        self.emit(f"{(name := self.names.fresh(stem))} = {text}")
        return name

    def terminate(self, text: str) -> None:
        self.emit(text)
        self.is_open = False

    def begin(self, label: str) -> None:
        """No block falls through into the next."""
        if self.is_open:
            self.lines.append(Line(f"  br label {label}", self.lines[-1].span, self.origin))
        span = self.origin.span if self.origin else self.function.span
        self.lines.append(Line(f"{label[1:]}:", span, self.origin))
        self.is_open = True

    def place(self, variable: Var) -> str | None:
        """Its address, if it lives in memory."""
        return global_name(variable.name) if variable.role == "global" else self.slots.get(variable)

    def read(self, operand: Operand) -> str:
        if isinstance(operand, Const):
            return number(operand.value, operand.scalar)
        if isinstance(operand, Address):
            address = self.place(operand.variable)
            assert address is not None
            return address
        if address := self.place(operand):
            return self.load(operand.name, address, scalar_of(operand))
        return self.values[operand]

    def assign(self, dest: Var, value: str) -> None:
        if address := self.place(dest):
            self.store(address, value, scalar_of(dest))
        else:
            self.values[dest] = value

    def load(self, stem: str, address: str, scalar: Scalar) -> str:
        kind, alignment = scalar_type(scalar), scalar_alignment(scalar)
        return self.compute(stem, f"load {kind}, ptr {address}, align {alignment}")

    def store(self, address: str, value: str, scalar: Scalar) -> None:
        kind, alignment = scalar_type(scalar), scalar_alignment(scalar)
        self.emit(f"store {kind} {value}, ptr {address}, align {alignment}")
