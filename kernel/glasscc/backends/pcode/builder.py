"""Hands out names and collects instructions while a function is translated."""

from dataclasses import replace
from itertools import count

from glasscc.arithmetic import Number, Scalar
from glasscc.backends.pcode.code import Datum, Instruction, Procedure, Variable
from glasscc.frontend import checked, symbols, types
from glasscc.frontend.syntax import walk
from glasscc.frontend.types import Layout, Type
from glasscc.source import Span


def held_as(type_: Type) -> Scalar:
    """An address is an unsigned word, and the value of a struct is its address."""
    scalar = types.scalar_of(type_)
    return Scalar.U32 if scalar is None or scalar is Scalar.POINTER else scalar


class Globals:
    """What the functions of a unit share."""

    def __init__(self, layout: Layout, label_prefix: str) -> None:
        self.layout = layout
        self.strings: dict[bytes, Variable] = {}
        self.prefix = label_prefix

    def describe(self, name: str, type_: Type, span: Span) -> Variable:
        element, size = types.element_of(type_), self.layout.size_of(type_)
        if not types.is_scalar(element):
            return Variable(name, None, size, span=span)
        length = size // held_as(element).size if isinstance(type_, types.Array) else None
        return Variable(name, held_as(element), length, span=span)

    def string(self, text: bytes, span: Span) -> str:
        """Equal literals share their storage."""
        if text not in self.strings:
            name = f"{self.prefix}str.{len(self.strings) + 1}"
            self.strings[text] = Variable(name, Scalar.I8, len(text), (Datum(0, text),), span=span)
        return self.strings[text].name


class Builder:
    """One procedure under construction."""

    def __init__(self, function: checked.Function, shared: Globals) -> None:
        self.function, self.shared = function, shared
        self.size_of = shared.layout.size_of
        self.code = [Instruction("ent", function.symbol.label, span=function.symbol.span)]
        self.result_address = ""  # where the caller wants a returned struct
        self.variadic_calls = 0  # whose arguments are being worked out
        self._parameters: list[Variable] = []
        self._locals: dict[str, Variable] = {}
        self._names: dict[symbols.Variable, str] = {}
        self._taken = {
            part.symbol.label for part in walk(function.body) if isinstance(part, checked.Variable)
        }
        self._uses: dict[str, int] = {}
        self._labels = count(1)

        if isinstance(result := function.symbol.type.result, types.Struct):
            self.result_address = "result.0"
            self._parameters.append(
                shared.describe(self.result_address, types.Pointer(result), function.symbol.span)
            )
        for symbol in (*function.parameters, *function.locals):
            name = self._names[symbol] = self._fresh(symbol.name)
            type_ = types.Pointer(symbol.type) if is_indirect(symbol) else symbol.type
            variable = shared.describe(name, type_, symbol.span)
            if symbol.storage == "parameter":
                self._parameters.append(variable)
            else:
                self._locals[name] = variable

    def _fresh(self, stem: str) -> str:
        """A procedure has no inner scopes, so a second `i` becomes `i.2`."""
        name = stem
        while name in self._taken:
            self._uses[stem] = self._uses.get(stem, 1) + 1
            name = f"{stem}.{self._uses[stem]}"
        self._taken.add(name)
        return name

    def name(self, symbol: symbols.Variable) -> str:
        return self._names.get(symbol) or symbol.label

    def scratch(self, purpose: str, type_: Type, span: Span) -> str:
        """Room in the frame for a value that cannot wait on the stack."""
        name = self._fresh(purpose)
        self._locals[name] = self.shared.describe(name, type_, span)
        return name

    def extras(self, size: int, span: Span) -> str:
        """Room for the `...` of a call. Only a call within its arguments needs another."""
        name = f"extras.of.{self.variadic_calls}"
        earlier = self._locals.get(name)
        self._locals[name] = Variable(
            name, None, max(size, earlier.size if earlier else 0), span=span
        )
        return name

    def emit(
        self, span: Span, op: str, operand: Number | str | None = None, scalar: Scalar | None = None
    ) -> None:
        self.code.append(Instruction(op, operand, scalar, span=span))

    def label(self) -> str:
        return f"L{next(self._labels)}"

    def mark(self, label: str) -> None:
        self.emit(self.function.span, "lab", label)

    def finished(self) -> Procedure:
        """Drop the labels that nothing jumps to, and what follows a jump and has no label."""
        targets = {i.operand for i in self.code if i.op in ("ujp", "fjp")}
        live: list[Instruction] = []
        for instruction in self.code:
            if instruction.op == "lab":
                if instruction.operand in targets:
                    live.append(instruction)
            elif not live or live[-1].op not in ("ujp", "ret"):
                live.append(instruction)
        targets = {i.operand for i in live if i.op in ("ujp", "fjp")}
        live = [i for i in live if i.op != "lab" or i.operand in targets]
        for index in reversed(range(len(live) - 1)):  # a label belongs with what it labels
            if live[index].op == "lab":
                live[index] = replace(live[index], span=live[index + 1].span)
        symbol, own = self.function.symbol, tuple(self._locals.values())
        return Procedure(symbol.label, tuple(self._parameters), own, tuple(live), span=symbol.span)


def is_indirect(symbol: symbols.Variable) -> bool:
    """The frame holds only the address of a struct parameter, or of an array of variable length."""
    is_passed = symbol.storage == "parameter" and isinstance(symbol.type, types.Struct)
    return is_passed or symbol.length is not None
