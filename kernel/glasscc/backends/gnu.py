"""Labels, comments and data, as the GNU assembler reads them on any processor."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from itertools import groupby

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.ir.printer import real_text
from glasscc.listing import Line

COMMENT_COLUMN = 40
WIDEST_COMMENT = 100
VALUES_IN_A_LINE = 8
ENTRY = "_start"

INTEGERS = {1: ".byte", 2: ".short", 4: ".long"}  # the size of a `.word` depends on the processor
ESCAPES = {ord("\n"): "\\n", ord("\t"): "\\t", ord('"'): '\\"', ord("\\"): "\\\\"}
# A name with a dot, such as a static variable's, may look like one of a function's own labels.
_INNER_LABEL = re.compile(r".+\.(end|by_zero|(L|skip|real)\d+)")


def label(name: str, is_reserved: Callable[[str], object]) -> str:
    """A name that would be misread gains an underscore: `eax_`. So, then, must C's `eax_`.

    `is_reserved` is asked about the name in lower case.
    """
    stem = name.rstrip("_")
    if stem == ENTRY or is_reserved(stem.lower()) or _INNER_LABEL.fullmatch(stem):
        name += "_"
    return re.sub(r"^[0-9.]|[^A-Za-z0-9_.]", lambda odd: f"_.{ord(odd[0]):06x}", name)


def statement(mnemonic: str, *operands: object, note: str = "") -> str:
    text = f"    {mnemonic:<7} {', '.join(map(str, operands))}".rstrip()
    return f"{text:<{COMMENT_COLUMN - 1}} {comment(note)}" if note else text


def comment(text: str) -> str:
    """One short line. At the margin, `# 12 "a.c"` would be an order to renumber the lines."""
    if len(text) > WIDEST_COMMENT:
        text = text[: WIDEST_COMMENT - 3] + "..."
    text = "".join(c if c.isprintable() else " " for c in text).rstrip()
    return f"## {text}" if re.match(r'\s*\d+\s*"', text) else f"# {text}"


def routines(package: str, file: str) -> dict[str, list[Line]]:
    """The routines in a file of assembly, by their first labels. Blank lines separate them."""
    text = (files(package) / file).read_text(encoding="utf-8")
    return {part.partition(":")[0]: [*map(Line, part.splitlines())] for part in text.split("\n\n")}


def called_by(*modules: ir.Module) -> set[str]:
    bodies = (function.body for module in modules for function in module.functions)
    return {step.function for body in bodies for step in body if isinstance(step, ir.Call)}


# Data


def data_lines(
    globals_: Iterable[ir.Global],
    label_of: Callable[[str], str],
    word: str = INTEGERS[4],
    in_bits: bool = False,
) -> list[Line]:
    """Strings, variables with first values, and those that start as zero and fill no file."""
    sections: dict[str, list[Line]] = {".section .rodata": [], ".data": [], ".bss": []}
    for data in globals_:
        section = ".section .rodata" if data.is_literal else ".data" if data.data else ".bss"
        sections[section] += [
            Line(text, data.variable.span) for text in _variable(data, label_of, word, in_bits)
        ]
    headed = ([Line(statement(*name.split())), *lines] for name, lines in sections.items() if lines)
    return [line for lines in headed for line in lines]


def _variable(
    data: ir.Global, label_of: Callable[[str], str], word: str, in_bits: bool
) -> Iterator[str]:
    variable = data.variable
    alignment = variable.scalar.size if variable.scalar else variable.alignment
    if alignment > 1:
        yield statement(".balign", alignment)
    yield f"{label_of(variable.name)}:"
    for directive, run in groupby(_items(data, label_of, word, in_bits), key=lambda item: item[0]):
        items = list(run)
        has_notes = any(note for _, _, note in items)
        width = 1 if has_notes or directive in (".ascii", ".string") else VALUES_IN_A_LINE
        for start in range(0, len(items), width):
            row = items[start : start + width]
            yield statement(directive, *(value for _, value, _ in row), note=row[0][2])


def _items(
    data: ir.Global, label_of: Callable[[str], str], word: str, in_bits: bool
) -> Iterator[tuple[str, str, str]]:
    """Each as a directive, a value and a note."""
    here = 0
    for datum in data.data:
        if datum.offset > here:
            yield ".zero", str(datum.offset - here), ""
        match datum.value:
            case bytes(text):
                directive = ".string" if text.endswith(b"\0") else ".ascii"
                yield directive, quoted(text.removesuffix(b"\0")), ""
            case ir.Address(variable):
                yield word, displaced(label_of(variable.name), datum.addend), ""
            case ir.Const(_, scalar) as number if scalar.is_float:
                yield real(number, word, in_bits)
            case ir.Const(value, scalar):
                yield word if scalar.size == 4 else INTEGERS[scalar.size], str(int(value)), ""
        size = len(datum.value) if isinstance(datum.value, bytes) else datum.value.scalar.size
        here = datum.offset + size
    if data.variable.size > here:
        yield ".zero", str(data.variable.size - here), ""


def real(number: ir.Const, word: str = INTEGERS[4], in_bits: bool = False) -> tuple[str, str, str]:
    """A directive, a value and a note. In bits if asked, or if the assembler might misround it."""
    value, scalar = number.value, number.scalar
    digits = real_text(value, scalar)
    if not in_bits and math.isfinite(value) and (value == 0 or 1e-30 < abs(value) < 1e7):
        return ".float" if scalar is Scalar.F32 else ".double", digits, ""
    words = Scalar.U32.format.iter_unpack(scalar.format.pack(value))
    return word, ", ".join(f"0x{bits:08X}" for (bits,) in words), digits


def displaced(label: str, offset: int) -> str:
    return f"{label}{offset:+}" if offset else label


def quoted(text: bytes) -> str:
    spelt = (ESCAPES.get(b) or (chr(b) if 32 <= b < 127 else f"\\{b:03o}") for b in text)
    return f'"{"".join(spelt)}"'
