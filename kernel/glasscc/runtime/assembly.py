"""Read back a compiled function's MIPS: what a line overwrites, and where its epilogues are."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from glasscc.backends.frames import FrameLayout
from glasscc.backends.mips import label_of, translation_at
from glasscc.backends.mips.repertoire import FAR, STORES
from glasscc.backends.mips.target import MIPS
from glasscc.ir import code as ir
from glasscc.listing import Line
from glasscc.machine.linker import Image
from glasscc.machine.memory import TEXT_BASE

PRESERVED = MIPS.integers.preserved + MIPS.floats.preserved
STORE_MNEMONICS = {"sw", *STORES.values()}


def index_at(address: int) -> int:
    return (address - TEXT_BASE) // 4


def entry_of(image: Image, function: ir.Function) -> int:
    return index_at(image.labels[label_of(function.name)])


def lines_of(image: Image, function: ir.Function) -> dict[int, Line]:
    """By machine instruction, so a pseudo-instruction may come more than once."""
    lines = {}
    for index in range(entry_of(image, function), len(image.statements)):
        owner, line = translation_at(image, index)
        if owner is not function:
            break
        lines[index] = line
    return lines


def words_of(line: Line) -> list[str]:
    return line.text.partition("#")[0].replace(",", " ").split()


def mnemonic_of(line: Line) -> str:
    return line.text.split()[0]


def overwritten_by(line: Line) -> str | None:
    """The register that it assigns. A double is named by the first of its two."""
    match words_of(line):
        case ["mtc1", _, register]:
            return f"$f{int(register.removeprefix('$f')) & -2}"
        case [op, first, *_] if op not in STORE_MNEMONICS and not op.startswith(("b", "j", "c.")):
            return first
    return None


def stored_by(lines: Iterable[Line]) -> set[str]:
    return {words_of(line)[1] for line in lines if mnemonic_of(line) in STORE_MNEMONICS}


def epilogues(lines: Mapping[int, Line], frame: FrameLayout) -> list[range]:
    """Each runs from the first reload of a register to `jr $ra`."""
    found = []
    borrowed = {r for r in frame.saved_registers if r in PRESERVED}
    for last in (index for index, line in lines.items() if words_of(line) == ["jr", "$ra"]):
        start, restored = last, {"$sp", "$ra", *borrowed}
        while frame.has_frame_pointer and words_of(lines[start])[:3] != ["addiu", "$sp", "$fp"]:
            start, restored = start - 1, borrowed
        earlier = range(start - 1, min(lines) - 1, -1)
        for _, same in groupby(earlier, lambda index: id(lines[index])):
            *_, first = same
            line = lines[first]
            if line.origin is not lines[last].origin:
                break
            if (register := overwritten_by(line)) not in restored and not (
                register == FAR and start != last and FAR in lines[start].text
            ):
                break
            start, restored = first, restored - {register}
        found.append(range(start, last + 1))
    return found
