"""What the assembler makes and the linker joins."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from glasscc.machine.forms import Operand
from glasscc.machine.instructions import Instruction
from glasscc.source import Span

HANDLER = "@handler"  # labels the code after `.ktext 0x80000180`; no program can spell it


class Statement(NamedTuple):
    """One real instruction. Its operands still name labels, so it can be put at any address."""

    instruction: Instruction
    operands: tuple[Operand, ...]
    span: Span  # the line of assembly, shared by all that a pseudo-instruction or a macro became
    origin: Span | None  # what a fault blames: that line, or the C that it translates


@dataclass(frozen=True, eq=False)
class ObjectCode:
    statements: tuple[Statement, ...]
    code_labels: Mapping[str, int]  # indexes of statements

    # Places in the data are offsets from wherever the linker puts it.
    data: tuple[tuple[int, bytes], ...] = ()  # what lies between these pieces is zero
    pointers: tuple[tuple[int, Operand], ...] = ()  # words that hold the address of a label
    data_labels: Mapping[str, int] = field(default_factory=dict)
    data_size: int = 0
    alignment: int = 1

    # Labels that it uses but does not define, and a use of each.
    needs: Mapping[str, Span] = field(default_factory=dict)
