"""Operands, and the fields of an instruction that they fill.

A form such as "rt, offset(rs)" names fields. A name in capitals is a variant of the same name in
small letters, and is shown in small letters: `FD` is an `fd` that holds a double.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from glasscc.arithmetic import Scalar, convert, wrap

Kind = Literal["register", "float register", "base", "integer", "real", "string"]


class Operand(NamedTuple):
    """`4($sp)` is two operands: the integer 4, then the base $sp."""

    kind: Kind
    number: int = 0  # of the register; or the integer, to which the label's address is added
    label: str = ""
    part: str = ""  # a key of PARTS, to be taken once the label has an address
    real: float = 0.0
    string: bytes = b""

    def part_of(self, part: str) -> "Operand":
        if self.label:
            return Operand("integer", self.number, self.label, part)
        if part in _REAL_PARTS:
            kind, word = _REAL_PARTS[part]
            bits = kind.format.pack(convert(self.real, kind))
            return Operand("integer", Scalar.I32.format.unpack_from(bits, 4 * word)[0])
        return Operand("integer", PARTS[part](self.number))


PARTS: dict[str, Callable[[int], int]] = {
    "": lambda value: value,
    "upper": lambda value: value >> 16 & 0xFFFF,
    "lower": lambda value: value & 0xFFFF,
    # An offset is signed, so the half above it must make up for a negative one.
    "high": lambda value: (value + 0x8000) >> 16 & 0xFFFF,
    "low": lambda value: wrap(value, Scalar.I16),
    "negated": lambda value: -value,
    "complement": lambda value: -value % 32,
}
_REAL_PARTS = {"single": (Scalar.F32, 0), "first": (Scalar.F64, 0), "second": (Scalar.F64, 1)}


@dataclass(frozen=True)
class Field:
    wanted: str  # for "expected …"
    kinds: tuple[Kind, ...]
    numbers: range = range(32)
    shifts: tuple[int, ...] = ()  # where it goes in the 32 bits
    bits: int = 5
    takes_label: bool = False

    def accepts(self, operand: Operand) -> bool:
        if operand.label:
            return self.takes_label or (bool(operand.part) and self.bits == 16)
        return operand.kind in self.kinds and operand.number in self.numbers


def _register(*shifts: int) -> Field:
    return Field("a register", ("register",), shifts=shifts)


def _single(shift: int) -> Field:
    return Field("a floating-point register", ("float register",), shifts=(shift,))


def _double(shift: int) -> Field:
    wanted = "an even-numbered floating-point register"
    return Field(wanted, ("float register",), range(0, 32, 2), (shift,))


def _number(least: int, greatest: int, *shifts: int) -> Field:
    wanted, bits = f"a number from {least:,} to {greatest:,}", (greatest - least).bit_length()
    return Field(wanted, ("integer",), range(least, greatest + 1), shifts, bits)


_WORD = range(-(1 << 31), 1 << 32)

FIELDS = {
    "rs": _register(21),
    "rt": _register(16),
    "rd": _register(11),
    "RD": _register(11, 16),
    "(rs)": Field("a register in brackets", ("base",), shifts=(21,)),
    "ft": _single(16),
    "fs": _single(11),
    "fd": _single(6),
    "FT": _double(16),
    "FS": _double(11),
    "FD": _double(6),
    "cs": Field("a coprocessor's register", ("float register", "register"), shifts=(11,)),
    "imm": _number(-0x8000, 0x7FFF, 0),
    "offset": _number(-0x8000, 0x7FFF, 0),
    "uimm": _number(0, 0xFFFF, 0),
    "shamt": _number(0, 31, 6),
    "hint": _number(0, 31, 16),
    "code": _number(0, 1023, 6),
    "cc": _number(0, 7, 18),
    "CC": _number(0, 7, 8),
    "label": Field("a label", (), shifts=(0,), bits=16, takes_label=True),
    "target": Field("a label", ("integer",), _WORD, (0,), 26, takes_label=True),
    # Only pseudo-instructions have the rest.
    "IMM": _number(-0x7FFF, 0x8000),  # still fits once it is negated
    "pair": Field("a register other than `$ra`", ("register",), range(31)),
    "value": Field("a number", ("integer",), _WORD, takes_label=True),
    "VALUE": Field("a number", ("integer",), range(-(1 << 31), 1 << 31, 1 << 16)),
    "address": Field("a label or an address such as `0($t0)`", ("integer",), _WORD, (), 32, True),
    "real": Field("a number with a decimal point", ("real",)),
}


@cache
def field_names(form: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\(\w+\)|\w+", form))
