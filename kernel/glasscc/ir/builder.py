"""Hands out names and collects instructions while a unit is lowered."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from glasscc.arithmetic import Scalar
from glasscc.frontend import checked, symbols, types
from glasscc.frontend.syntax import walk
from glasscc.frontend.types import Layout, Type
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Operand, Var
from glasscc.source import Span


class Globals:
    """What the functions of a unit share: static variables and string literals."""

    def __init__(self, layout: Layout, label_prefix: str) -> None:
        self.layout = layout
        self.strings: dict[bytes, ir.Global] = {}
        self._prefix = label_prefix

    def describe(self, name: str, role: ir.Role, type_: Type, span: Span | None) -> Var:
        size, alignment = self.layout.size_of(type_), self.layout.alignment_of(type_)
        return Var(name, types.scalar_of(type_), role, size, alignment, type_, span)

    def variable(self, symbol: symbols.Variable) -> Var:
        return self.describe(symbol.label, "global", symbol.type, symbol.span)

    def string(self, literal: checked.String) -> Var:
        """Equal literals share their storage."""
        if literal.value not in self.strings:
            name = f"{self._prefix}str.{len(self.strings) + 1}"
            variable = self.describe(name, "global", literal.type, literal.span)
            data = (ir.Datum(0, literal.value),)
            self.strings[literal.value] = ir.Global(variable, data, is_literal=True)
        return self.strings[literal.value].variable


class Builder:
    """One function under construction."""

    def __init__(self, function: checked.Function, shared: Globals) -> None:
        self.function = function
        self.shared = shared
        self.layout = shared.layout
        self.code: list[ir.Instruction] = []
        self.parameters: list[Var] = []
        self.locals: list[Var] = []
        self.exposed: set[Var] = set()  # what a call, or a store through a pointer, may change
        self.result_address: Var | None = None  # where the caller wants a returned struct
        self.extra_arguments: Address | None = None  # one block serves every variadic call
        self._variables: dict[symbols.Variable, Var] = {}
        self._taken = {
            part.symbol.label for part in walk(function.body) if isinstance(part, checked.Variable)
        }
        self._counters: dict[str, Iterator[int]] = {}
        self._labels = count(1)

        if isinstance(result := function.symbol.type.result, types.Struct):
            self.result_address = self._add("result", "parameter", types.Pointer(result), None)
        for symbol in (*function.parameters, *function.locals):
            self._declare(symbol)

    def _declare(self, symbol: symbols.Variable) -> None:
        role: ir.Role = "parameter" if symbol.storage == "parameter" else "local"
        by_address = role == "parameter" and isinstance(symbol.type, types.Struct)
        type_ = types.Pointer(symbol.type) if by_address else symbol.type
        if symbol.length and isinstance(type_, types.Array):  # the frame holds only its address
            type_ = types.Pointer(type_.element)
        variable = self._variables[symbol] = self._add(symbol.name, role, type_, symbol.span)
        if symbol.is_addressed:
            self.exposed.add(variable)

    def _add(self, name: str, role: ir.Role, type_: Type, span: Span | None) -> Var:
        """The IR has no scopes, so a second `i` becomes `i_2`."""
        name = self._numbered(f"{name}_", start=2) if name in self._taken else name
        self._taken.add(name)
        variable = self.shared.describe(name, role, type_, span)
        (self.parameters if role == "parameter" else self.locals).append(variable)
        return variable

    def _numbered(self, stem: str, start: int) -> str:
        numbers = self._counters.setdefault(stem, count(start))
        name = next(name for n in numbers if (name := f"{stem}{n}") not in self._taken)
        self._taken.add(name)
        return name

    def variable(self, symbol: symbols.Variable) -> Var:
        return self._variables.get(symbol) or self.shared.variable(symbol)

    def temporary(self, scalar: Scalar) -> Var:
        return Var(self._numbered("t", start=1), scalar)

    def scratch(self, purpose: str, type_: Type) -> Address:
        """Room in the frame for a value that has no name and fits in no register."""
        return Address(self._add(purpose, "local", type_, None))

    def label(self) -> str:
        return f"L{next(self._labels)}"

    def emit(self, instruction: ir.Instruction) -> None:
        self.code.append(instruction)

    def mark(self, label: str) -> None:
        self.emit(ir.Label(label, span=self.function.span))

    def copy(self, operand: Operand, span: Span) -> Var:
        self.emit(ir.Copy(dest := self.temporary(ir.scalar_of(operand)), operand, span=span))
        return dest

    def binary(self, op: str, left: Operand, right: Operand, result: Scalar, span: Span) -> Var:
        self.emit(ir.Binary(dest := self.temporary(result), op, left, right, span=span))
        return dest

    def offset(
        self, base: Operand, distance: Operand, part: ir.Element | ir.Member | None, span: Span
    ) -> Var:
        self.emit(
            ir.Offset(dest := self.temporary(Scalar.POINTER), base, distance, part, span=span)
        )
        return dest

    def load(self, address: Operand, scalar: Scalar, span: Span) -> Var:
        self.emit(ir.Load(dest := self.temporary(scalar), address, span=span))
        return dest

    def _targets(self) -> set[str]:
        return {i.target for i in self.code if isinstance(i, ir.Jump | ir.Branch)}

    @property
    def has_returned(self) -> bool:
        """Whether the code so far ends in a RETURN, with no way of getting past it."""
        targets = self._targets()
        kept = (i for i in reversed(self.code) if not isinstance(i, ir.Label) or i.name in targets)
        return isinstance(next(kept, None), ir.Return)

    def finished_code(self) -> tuple[ir.Instruction, ...]:
        """Drop the labels that nothing jumps to; give the rest the span of what they label."""
        targets = self._targets()
        backwards: list[ir.Instruction] = []
        for instruction in reversed(self.code):
            if not isinstance(instruction, ir.Label):
                backwards.append(instruction)
            elif instruction.name in targets:
                backwards.append(replace(instruction, span=backwards[-1].span))
        return tuple(reversed(backwards))
