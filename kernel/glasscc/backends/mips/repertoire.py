"""How MIPS moves values between registers and memory."""

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends import risc
from glasscc.backends.mips import spelling
from glasscc.backends.mips.target import MIPS, fits
from glasscc.backends.writer import Repertoire, Writer
from glasscc.ir.code import Const
from glasscc.ir.printer import real_text

FAR = "$v1"  # holds an address whose offset does not fit in an instruction

LOADS = {Scalar.I8: "lb", Scalar.U8: "lbu", Scalar.I16: "lh", Scalar.U16: "lhu"}
LOADS |= {Scalar.F32: "l.s", Scalar.F64: "l.d"}
STORES = {Scalar.I8: "sb", Scalar.U8: "sb", Scalar.I16: "sh", Scalar.U16: "sh"}
STORES |= {Scalar.F32: "s.s", Scalar.F64: "s.d"}

# SPIM's branches reach 8,192 instructions, and one of our lines may stand for six.
LINES_IN_REACH = 1_300


def precision(scalar: Scalar) -> str:
    return "s" if scalar is Scalar.F32 else "d"


def move(out: Writer, to: str, source: str, scalar: Scalar) -> None:
    out.emit(f"mov.{precision(scalar)}" if scalar.is_float else "move", to, source)


def constant(out: Writer, register: str, number: Const) -> None:
    value, scalar = number.value, number.scalar
    if not scalar.is_float:
        out.emit("li", register, wrap(int(value)))
    elif text := spelling.real(value, scalar):
        out.emit(f"li.{precision(scalar)}", register, text)
    else:
        for half, word in enumerate(spelling.words_of(value, scalar)):
            out.emit("li", FAR, word, note=f"bits of {real_text(value, scalar)}")
            out.emit("mtc1", FAR, f"$f{int(register[2:]) + half}")


def add(out: Writer, to: str, source: str, number: int, note: str) -> None:
    if fits(number):
        out.emit("addiu", to, source, number, note=note)
    else:
        out.emit("li", FAR, wrap(number))
        out.emit("addu", to, source, FAR, note=note)


def load(out: Writer, register: str, place: str, scalar: Scalar, note: str) -> None:
    out.emit(LOADS.get(scalar, "lw"), register, place, note=note)


def store(out: Writer, register: str, place: str, scalar: Scalar, note: str) -> None:
    out.emit(STORES.get(scalar, "sw"), register, place, note=note)


def place(out: Writer, offset: int, base: str) -> str:
    if fits(offset) and fits(offset + 4):  # SPIM may move a double as two words
        return f"{offset}({base})"
    out.add(FAR, base, offset)
    return f"0({FAR})"


def static_place(out: Writer, label: str, offset: int) -> str:
    return f"{label}+{offset}" if offset else label


REPERTOIRE = Repertoire(
    MIPS,
    frame_pointer="$fp",
    stack_pointer="$sp",
    zero="$zero",
    jump="j",
    call="jal",
    lines_in_reach=LINES_IN_REACH,
    label_of=spelling.label_of,
    statement=spelling.statement,
    comment=spelling.comment,
    move=move,
    constant=constant,
    add=add,
    load=load,
    store=store,
    place=place,
    static_place=static_place,
    static_address=risc.static_address,
)
