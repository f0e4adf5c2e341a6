"""How the 386 moves values between registers and memory."""

import re

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends import gnu
from glasscc.backends.writer import Repertoire, Writer
from glasscc.backends.x86.target import LOW_BYTE, X86
from glasscc.ir.code import Const

WIDTHS = {1: "byte", 2: "word", 4: "dword", 8: "qword"}


# In Intel syntax, nothing sets registers and operators apart from names.
RESERVED = re.compile(
    r"[abcd][lh]|[er]?([abcd]x|[sd]i|[sbi]p|iz)|([abcd]x|[sd]i|[sb]p)l|[cdefgs]s|st|flat"
    r"|([xyzt]?mm|[cdt]r|db|k|bnd)\d+|r\d+[bwd]?"
    r"|byte|([dfqo]|[xyz]?mm)?word|tbyte|near|far|short|ptr|offset"
    r"|and|or|xor|not|mod|shl|shr|eq|ne|[lg][te]"
)


def label_of(name: str) -> str:
    return gnu.label(name, RESERVED.fullmatch)


def sized(place: str, size: int) -> str:
    return f"{WIDTHS[size]} ptr {place}"


def part_of(register: str, size: int) -> str:
    """The name of its low `size` bytes."""
    return LOW_BYTE[register] if size == 1 else register[1:] if size == 2 else register


def extension(scalar: Scalar) -> str:
    return "movsx" if scalar.is_signed else "movzx"


def move(out: Writer, to: str, source: str, scalar: Scalar) -> None:
    out.emit("mov", to, source)


def constant(out: Writer, register: str, number: Const) -> None:
    out.emit("mov", register, wrap(int(number.value)))


def add(out: Writer, to: str, source: str, number: int, note: str) -> None:
    if to == source:
        out.emit("add" if number >= 0 else "sub", to, abs(number), note=note)
    else:
        out.emit("lea", to, out.at(number, source), note=note)


def load(out: Writer, register: str, place: str, scalar: Scalar, note: str) -> None:
    if scalar.is_float:
        out.emit("fld", sized(place, scalar.size), note=note)
    elif scalar.size < 4:
        out.emit(extension(scalar), register, sized(place, scalar.size), note=note)
    else:
        out.emit("mov", register, place, note=note)


def store(out: Writer, register: str, place: str, scalar: Scalar, note: str) -> None:
    if scalar.is_float:
        out.emit("fstp", sized(place, scalar.size), note=note)
    else:
        out.emit("mov", place, part_of(register, scalar.size), note=note)


def place(out: Writer, offset: int, base: str) -> str:
    return f"[{gnu.displaced(base, wrap(offset))}]"


def static_place(out: Writer, label: str, offset: int) -> str:
    return place(out, offset, label)


def static_address(out: Writer, register: str, label: str, offset: int) -> None:
    out.emit("mov", register, f"offset {gnu.displaced(label, wrap(offset))}")


REPERTOIRE = Repertoire(
    X86,
    frame_pointer="ebp",
    stack_pointer="esp",
    zero=None,
    jump="jmp",
    call="call",
    lines_in_reach=None,
    label_of=label_of,
    statement=gnu.statement,
    comment=gnu.comment,
    move=move,
    constant=constant,
    add=add,
    load=load,
    store=store,
    place=place,
    static_place=static_place,
    static_address=static_address,
)
