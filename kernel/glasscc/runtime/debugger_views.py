"""Registers, instructions and words of memory, as a debugger shows them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from glasscc.machine.emulator import Machine
from glasscc.machine.forms import FIELDS, field_names
from glasscc.machine.linker import Image
from glasscc.machine.memory import IN_PAGE, PAGE_OF, TEXT_BASE, Memory
from glasscc.machine.processor import HI, LO, address_of
from glasscc.machine.registers import FLOAT_NUMBERS, NAMES, NUMBERS
from glasscc.machine.semantics import unsigned

INTEGER_NUMBERS = {**NUMBERS, "hi": HI, "lo": LO}
REGISTER_NAMES = (*NAMES, "hi", "lo", *FLOAT_NUMBERS)

# The formats of MIPS32: each field's name and width, from the most significant end.
_R = (("opcode", 6), ("rs", 5), ("rt", 5), ("rd", 5), ("shamt", 5), ("funct", 6))
_I = (("opcode", 6), ("rs", 5), ("rt", 5), ("immediate", 16))
_FORMATS = {
    "R": _R,
    "I": _I,
    "J": (("opcode", 6), ("target", 26)),
    "FR": (("opcode", 6), ("fmt", 5), ("ft", 5), ("fs", 5), ("fd", 5), ("funct", 6)),
    "FI": (("opcode", 6), ("fmt", 5), ("ft", 5), ("immediate", 16)),
}
_GROUPS = {
    0x00: "R-type: see funct",
    0x01: "a test of rs: see rt",
    0x10: "coprocessor 0",
    0x11: "floating point",
    0x1C: "R-type: see funct",
    0x1F: "R-type: see funct",
}
_FLOAT_FORMATS = {8: "a branch", 16: "single", 17: "double", 20: "word"}


@dataclass(frozen=True)
class Register:
    name: str  # "$t0", "hi", "$f12"
    value: int  # its bits, as a signed number
    is_changed: bool  # by the last move
    single: float | None = None  # for a floating-point register
    double: float | None = None  # for an even one, together with the next


@dataclass(frozen=True)
class BitField:
    name: str  # "opcode", "rs", "immediate"
    bits: str  # "001001"
    meaning: str  # "addiu", "$sp", "-8"


@dataclass(frozen=True)
class Encoding:
    """One machine instruction."""

    address: int
    word: int
    text: str  # as the real instruction that it is
    description: str
    format: str  # R, I, J, FR or FI
    fields: tuple[BitField, ...]
    written: str  # the line of assembly that it comes from
    became: tuple[str, ...]  # all that this line became; empty if it is a real instruction
    position: int  # which of those this one is


@dataclass(frozen=True)
class Word:
    address: int
    value: int  # signed
    labels: tuple[str, ...] = ()  # one that names a later byte of the word is as "text (+2)"

    @property
    def characters(self) -> str:
        """Its bytes in the order of their addresses, with a dot for each that cannot be shown."""
        data = self.value.to_bytes(4, "little", signed=True)
        return "".join(chr(byte) if 32 <= byte < 127 else "·" for byte in data)


def register_values(machine: Machine) -> list[int]:
    """In the order of REGISTER_NAMES."""
    return [*machine.cpu.registers[: LO + 1], *machine.cpu.float_words]


def registers(machine: Machine, earlier: list[int]) -> list[Register]:
    cpu, found = machine.cpu, []
    for name, value, old in zip(REGISTER_NAMES, register_values(machine), earlier, strict=True):
        number = FLOAT_NUMBERS.get(name)
        single = None if number is None else float(cpu.singles[number])
        double = None if number is None or number % 2 else float(cpu.doubles[number // 2])
        found.append(Register(name, value, value != old, single, double))
    return found


def peek(memory: Memory, address: int) -> int:
    """The word that holds `address`. Looking never faults, and never makes a page."""
    page, start = memory.pages.get(address & PAGE_OF), address & IN_PAGE & ~3
    return int.from_bytes(page[start : start + 4], "little", signed=True) if page else 0


def words(memory: Memory, addresses: range, labels: Mapping[str, int]) -> list[Word]:
    named: dict[int, list[str]] = {}
    for name, address in sorted(labels.items(), key=lambda label: label[1]):
        text = f"{name} (+{address % 4})" if address % 4 else name
        named.setdefault(address & ~3, []).append(text)
    return [Word(at, peek(memory, at), tuple(named.get(at, ()))) for at in addresses]


def encoding(image: Image, index: int, row: range) -> Encoding:
    """`row` holds the instructions that came from the same line."""
    statement, word = image.statements[index], image.word(index)
    siblings = [other for other in row if image.statements[other].span == statement.span]
    written = " ".join(statement.span.text.split())
    is_real = len(siblings) == 1 and _is_as_written(written, image.text(index))
    format_ = _format_of(word >> 26, statement.instruction.form)
    return Encoding(
        address_of(index),
        word,
        image.text(index),
        statement.instruction.description,
        format_,
        tuple(_fields(image, index, format_)),
        written,
        () if is_real else tuple(map(image.text, siblings)),
        siblings.index(index),
    )


def _is_as_written(written: str, real: str) -> bool:
    ours, theirs = (text.lower().replace(",", " ").split() for text in (real, written))
    return ours[0] == theirs[0] and len(ours) == len(theirs)


def _format_of(opcode: int, form: str) -> str:
    if opcode == 0x11:
        return "FI" if form.endswith("label") else "FR"
    if opcode in (0x02, 0x03):
        return "J"
    return "R" if opcode in (0x00, 0x10, 0x1C, 0x1F) else "I"


def _fields(image: Image, index: int, format_: str) -> Iterator[BitField]:
    mnemonic, word = image.statements[index].instruction.mnemonic, image.word(index)
    operands, shift = dict(_operand_meanings(image, index)), 32
    for name, width in _FORMATS[format_]:
        shift -= width
        value = word >> shift & (1 << width) - 1
        inside = [text for at, text in operands.items() if shift <= at < shift + width]
        if inside:
            meaning = ", ".join(inside)
        elif name == "opcode":
            meaning = _GROUPS.get(value, mnemonic)
        elif name == "fmt":
            meaning = _FLOAT_FORMATS.get(value, mnemonic)
        elif value or (name == "rt" and word >> 26 == 0x01):
            meaning = mnemonic
        elif name == "funct":
            meaning = "unused" if mnemonic[:3] in ("mfc", "mtc") else mnemonic
        else:
            meaning = mnemonic if (name, mnemonic) == ("rs", "mfc0") else "unused"
        yield BitField(name, f"{value:0{width}b}", meaning)


def _operand_meanings(image: Image, index: int) -> Iterator[tuple[int, str]]:
    """What each operand means, by its lowest bit."""
    statement = image.statements[index]
    names = field_names(statement.instruction.form)
    for name, operand, value in zip(names, statement.operands, image.values(index), strict=True):
        if name == "label":
            text = f"{operand.label}: {(value - address_of(index + 1)) >> 2:+} from the next"
        elif name == "target":
            text = f"{operand.label} at {unsigned(value):#010x}, ÷ 4".removeprefix(" at ")
        elif operand.kind in ("register", "base"):
            text = f"${value}" if name == "cs" else NAMES[value]
        elif operand.kind == "float register":
            text = f"$f{value}"
        else:
            text = f"flag {value}" if name.lower() == "cc" else str(value)
            if name == "cc":  # it shares its field with the bits that say how it is tested
                text += f", {statement.instruction.mnemonic}"
        for shift in FIELDS[name].shifts:
            yield shift, text


def spelt(value: int, place: str | int) -> str:
    """An address, or the bits of a floating-point register, in hexadecimal."""
    is_hex = place in FLOAT_NUMBERS or abs(value) >= TEXT_BASE
    return f"{unsigned(value):#010x}" if is_hex else str(value)
