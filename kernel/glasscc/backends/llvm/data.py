"""Globals. The IR lists a first value by offsets; LLVM wants it in the shape of its type."""

from bisect import bisect_left
from typing import NamedTuple

from glasscc.arithmetic import Scalar
from glasscc.backends.llvm.spelling import global_name, number, quoted
from glasscc.backends.llvm.types import HOST, Types, packed, with_padding
from glasscc.frontend.types import Array, Field, Record, Struct, Type, scalar_of
from glasscc.ir import code as ir

MOST_ZEROS = 256  # elements in a row that are spelt out


class Constant(NamedTuple):
    type: str
    value: str

    def __str__(self) -> str:
        return f"{self.type} {self.value}"


def definition(data: ir.Global, types: Types) -> str:
    variable = data.variable
    assert variable.declared is not None
    kind = "private constant" if data.is_literal else "global"
    value = _FirstValue(data, types).at(0, variable.declared)
    return f"{global_name(variable.name)} = {kind} {value}, align {types.alignment_of(variable)}"


class _FirstValue:
    def __init__(self, data: ir.Global, types: Types) -> None:
        self.types = types
        self.numbers: dict[int, ir.Const] = {}
        self.pointers: dict[int, str] = {}
        for datum in data.data:
            match datum.value:
                case bytes(text):
                    for offset, byte in enumerate(text, datum.offset):
                        self.numbers[offset] = ir.Const(byte, Scalar.U8)
                case ir.Const() as constant:
                    self.numbers[datum.offset] = constant
                case ir.Address(variable):
                    pointer = global_name(variable.name)
                    if datum.addend:
                        pointer = f"getelementptr (i8, ptr {pointer}, i64 {datum.addend})"
                    self.pointers[datum.offset] = pointer
        self.offsets = sorted([*self.numbers, *self.pointers])

    def at(self, start: int, type_: Type) -> Constant:
        spelt = self.types.spell(type_)
        if scalar := scalar_of(type_):
            return Constant(spelt, self.pointers.get(start) or number(self._number(start), scalar))
        if not self._given(start, type_):
            return Constant(spelt, "zeroinitializer")
        if isinstance(type_, Struct):
            return self._struct(start, type_.record)
        assert isinstance(type_, Array)
        return self._array(start, type_)

    def _number(self, offset: int) -> int | float:
        return self.numbers[offset].value if offset in self.numbers else 0

    def _given(self, start: int, type_: Type) -> list[int]:
        end = start + HOST.size_of(type_)
        return self.offsets[bisect_left(self.offsets, start) : bisect_left(self.offsets, end)]

    def _struct(self, start: int, record: Record) -> Constant:
        shape, fields = self.types.shape(record), (record.fields or {}).values()
        values = {field.name: self.at(start + field.offset, field.type) for field in fields}

        def part(each: Field | int) -> Constant:
            return values[each.name] if isinstance(each, Field) else _zeros(each)

        if any(values[field.name].type != self.types.spell(field.type) for field in fields):
            return _joined([part(each) for each in with_padding(record)])
        parts = [str(part(each)) for each in shape.parts]
        return Constant(
            shape.name, packed(parts) if shape.is_packed else f"{{ {', '.join(parts)} }}"
        )

    def _array(self, start: int, array: Array) -> Constant:
        """Like clang, cut it into pieces where that saves writing a long run of zeros."""
        each, length = HOST.size_of(array.element), array.length or 0
        cuts, end = [0], 0
        for index in [*((offset - start) // each for offset in self._given(start, array)), length]:
            if index - end > MOST_ZEROS:
                cuts += [end, index]
            end = index + 1
        if len(cuts) == 1:
            return self._elements(start, array)
        pieces = [(a, b - a) for a, b in zip(cuts, [*cuts[1:], length], strict=True) if a < b]
        return _joined([self.at(start + a * each, Array(array.element, n)) for a, n in pieces])

    def _elements(self, start: int, array: Array) -> Constant:
        spelt, element = self.types.spell(array), self.types.spell(array.element)
        offsets = range(start, start + HOST.size_of(array), HOST.size_of(array.element))
        if element == "i8":
            return Constant(spelt, "c" + quoted(bytes(int(self._number(n)) % 256 for n in offsets)))
        values = [self.at(offset, array.element) for offset in offsets]
        if any(value.type != element for value in values):
            return _joined(values)
        return Constant(spelt, f"[{', '.join(map(str, values))}]")


def _zeros(size: int) -> Constant:
    return Constant(f"[{size} x i8]", "zeroinitializer")


def _joined(parts: list[Constant]) -> Constant:
    return Constant(packed(part.type for part in parts), packed(map(str, parts)))
