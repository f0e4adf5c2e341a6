"""Spell out the pseudo-instructions that build a 32-bit number, as the assembler does.

An instruction has room for its upper 20 bits (`lui`, or `auipc`, which adds the program counter)
or for its lower 12. `%pcrel_lo` names not the symbol but the `auipc` that it completes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from glasscc.arithmetic import wrap
from glasscc.backends.gnu import statement
from glasscc.backends.riscv.repertoire import LOADS, STORES
from glasscc.backends.riscv.target import fits
from glasscc.listing import Line

ACCESSES = frozenset(["lw", "sw", *LOADS.values(), *STORES.values()])
LOW = "%pcrel_lo(1b)"  # `1b` is the nearest `1:` before

Step = tuple[str | int, ...]  # a mnemonic and its operands


def expanded(lines: Iterable[Line], is_pic: bool) -> Iterator[Line]:
    """The first instruction of each expansion has the original as its comment."""
    for line in lines:
        code, _, note = line.text.partition(" # ")
        words = code.replace(",", " ").split()
        if not (steps := _steps(words, is_pic)):
            yield line
            continue
        notes = [f"{words[0]} {', '.join(words[1:])}", note]
        if len(steps) == 1:
            notes = [": ".join(filter(None, notes))]
        for (mnemonic, *operands), remark in zip(steps, notes, strict=True):
            text = statement(str(mnemonic), *operands, note=remark)
            yield replace(line, text="1:" + text[2:] if mnemonic == "auipc" else text)


def _steps(words: list[str], is_pic: bool) -> list[Step]:
    match words:
        case ["li", register, number]:
            return _number(register, wrap(int(number)))
        case ["la", register, label] if is_pic:  # the global offset table holds the address
            high = f"%got_pcrel_hi({label})"
            return [("auipc", register, high), ("lw", register, f"{LOW}({register})")]
        case ["la", register, label]:
            return [_near(register, label), ("addi", register, register, LOW)]
        case ["call", label]:
            return [_near("ra", label), ("jalr", "ra", f"{LOW}(ra)")]
        case [access, register, label, *via] if access in ACCESSES and not label.endswith(")"):
            base = via[0] if via else register
            return [_near(base, label), (access, register, f"{LOW}({base})")]
    return []


def _near(register: str, label: str) -> Step:
    return "auipc", register, f"%pcrel_hi({label})"


def _number(register: str, number: int) -> list[Step]:
    if fits(number):
        return [("addi", register, "zero", number)]
    low = (number + 0x800) % 0x1000 - 0x800  # `addi` extends its sign, and `lui` makes up for that
    upper = ("lui", register, hex((number - low) >> 12 & 0xF_FFFF))
    return [upper, ("addi", register, register, low)] if low else [upper]
