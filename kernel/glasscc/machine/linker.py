"""Give every label an address, and put the data in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from glasscc.arithmetic import Scalar
from glasscc.diagnostics import CompileError
from glasscc.machine.forms import FIELDS, PARTS, Operand, field_names
from glasscc.machine.memory import TEXT_BASE, Memory
from glasscc.machine.mistakes import undefined_label
from glasscc.machine.objects import ObjectCode, Statement
from glasscc.machine.processor import address_of
from glasscc.machine.registers import NAMES


@dataclass(frozen=True, eq=False)
class Image:
    """Linked code. Labels are looked up when an instruction is first run or shown, not before."""

    statements: list[Statement]  # number `n` is at `address_of(n)`
    labels: dict[str, int]
    entry: int  # the index of the first statement to run

    def values(self, index: int) -> list[int]:
        """The operands of a statement, as numbers."""
        operands = self.statements[index].operands
        return [_value(each, self.labels) if each.label else each.number for each in operands]

    def word(self, index: int) -> int:
        """The 32 bits that encode a statement."""
        instruction = self.statements[index].instruction
        word = instruction.encoding
        for name, value in zip(field_names(instruction.form), self.values(index), strict=True):
            if name == "label":
                value = (value - address_of(index + 1)) >> 2
            elif name == "target":
                value >>= 2
            field = FIELDS[name]
            for shift in field.shifts:
                word |= value % (1 << field.bits) << shift
        return word

    def text(self, index: int) -> str:
        """A statement as the real instruction that it is."""
        statement = self.statements[index]
        words: list[str] = []
        for operand, value in zip(statement.operands, self.values(index), strict=True):
            match operand:
                case Operand(kind="base"):
                    words[-1] += f"({NAMES[value]})"
                case Operand(kind="register"):
                    words.append(NAMES[value])
                case Operand(kind="float register"):
                    words.append(f"$f{value}")
                case Operand(number=0, part="") if operand.label:
                    words.append(operand.label)
                case _:
                    words.append(hex(value) if operand.label and value >= 0 else str(value))
        return f"{statement.instruction.mnemonic} {', '.join(words)}".rstrip()


def link(
    objects: Iterable[ObjectCode],
    memory: Memory,
    placed: Mapping[str, int] = MappingProxyType({}),
    entry: str = "main",
) -> Image:
    """Join objects, putting their data at the end of the heap. `placed` labels are there already.

    A run starts at `entry`, or at the first instruction if no code has that label.
    Data that does not fit raises a Fault.
    """
    statements: list[Statement] = []
    labels: dict[str, int] = {}
    bases = []
    start = 0
    for code in objects:
        memory.sbrk(-memory.heap_end % code.alignment)
        base, text = memory.sbrk(code.data_size), TEXT_BASE + 4 * len(statements)
        own = {name: text + 4 * index for name, index in code.code_labels.items()}
        own |= {name: base + offset for name, offset in code.data_labels.items()}
        if twice := own.keys() & labels.keys():
            raise ValueError(f"two objects define {', '.join(sorted(twice))}")
        if entry in code.code_labels:
            start = len(statements) + code.code_labels[entry]
        labels |= own
        statements += code.statements
        bases.append((code, base))

    labels = {**placed, **labels}
    for code, base in bases:
        for name, span in code.needs.items():
            if name not in labels:
                raise CompileError(undefined_label(name, span, labels).diagnostic)
        for offset, piece in code.data:
            memory.write(base + offset, piece)
        for offset, pointer in code.pointers:
            memory.write(base + offset, Scalar.U32.format.pack(_value(pointer, labels) % (1 << 32)))
    return Image(statements, labels, start)


def _value(operand: Operand, labels: Mapping[str, int]) -> int:
    return PARTS[operand.part](labels[operand.label] + operand.number)
