"""How RISC-V moves values between registers and memory."""

import re
from dataclasses import replace

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends import gnu, risc
from glasscc.backends.riscv import reals
from glasscc.backends.riscv.target import RISCV, fits
from glasscc.backends.writer import Repertoire, Writer
from glasscc.ir.code import Const
from glasscc.ir.printer import real_text

WORK = "t6"  # for the moment between two instructions: a far address, or the outcome of a test

LOADS = {Scalar.I8: "lb", Scalar.U8: "lbu", Scalar.I16: "lh", Scalar.U16: "lhu"}
LOADS |= {Scalar.F32: "flw", Scalar.F64: "fld"}
STORES = {Scalar.I8: "sb", Scalar.U8: "sb", Scalar.I16: "sh", Scalar.U16: "sh"}
STORES |= {Scalar.F32: "fsw", Scalar.F64: "fsd"}

_REGISTER = re.compile(r"zero|ra|sp|gp|tp|fp|(x|f|f?[ast])\d\d?")


def label_of(name: str) -> str:
    return gnu.label(name, _REGISTER.fullmatch)


def precision(scalar: Scalar) -> str:
    return "s" if scalar is Scalar.F32 else "d"


def move(out: Writer, to: str, source: str, scalar: Scalar) -> None:
    out.emit(f"fmv.{precision(scalar)}" if scalar.is_float else "mv", to, source)


def constant(out: Writer, register: str, number: Const) -> None:
    scalar = number.scalar
    if not scalar.is_float:
        out.emit("li", register, wrap(int(number.value)))
        return
    digits, whole = real_text(number.value, scalar), reals.as_integer(number)
    if whole is None:
        load(out, register, reals.label(out, number), scalar, digits)
        return
    if whole:
        out.emit("li", WORK, whole)
    word = "wu" if whole > Scalar.I32.greatest else "w"
    out.emit(f"fcvt.{precision(scalar)}.{word}", register, WORK if whole else "zero", note=digits)


def add(out: Writer, to: str, source: str, number: int, note: str) -> None:
    if fits(number):
        out.emit("addi", to, source, number, note=note)
    else:
        out.emit("li", WORK, wrap(number))
        out.emit("add", to, source, WORK, note=note)


def load(out: Writer, register: str, place: str, scalar: Scalar, note: str) -> None:
    """The assembler reaches a label by way of an integer register: the one loaded, if it can."""
    via = [WORK] if scalar.is_float and _is_label(place) else []
    out.emit(LOADS.get(scalar, "lw"), register, place, *via, note=note)


def store(out: Writer, register: str, place: str, scalar: Scalar, note: str) -> None:
    via = [WORK] if _is_label(place) else []
    out.emit(STORES.get(scalar, "sw"), register, place, *via, note=note)


def _is_label(place: str) -> bool:
    return not place.endswith(")")


def place(out: Writer, offset: int, base: str) -> str:
    if fits(offset):
        return f"{offset}({base})"
    out.add(WORK, base, offset)
    return f"0({WORK})"


def static_place(out: Writer, label: str, offset: int) -> str:
    return gnu.displaced(label, offset)


# Floats that are passed in integer registers. RV32 moves the halves of a double only by memory.


def to_words(out: Writer, low: str, source: str, scalar: Scalar) -> None:
    if scalar is Scalar.F32:
        out.emit("fmv.x.w", low, source, note="no float register is left for it")
        return
    high = _after(low)
    out.emit("addi", "sp", "sp", -16)
    out.emit("fsd", source, "0(sp)", note="no float register is left for it")
    out.emit("lw", low, "0(sp)")
    out.emit("lw", high or WORK, "4(sp)")
    out.emit("addi", "sp", "sp", 16)
    if not high:
        out.emit("sw", WORK, "0(sp)", note="its upper half goes on the stack")


def from_words(out: Writer, to: str, low: str, scalar: Scalar) -> None:
    if scalar is Scalar.F32:
        out.emit("fmv.w.x", to, low, note="it came in an integer register")
        return
    if not (high := _after(low)):
        out.emit("lw", WORK, out.at(*out.in_frame(0)), note="the upper half came on the stack")
    out.emit("addi", "sp", "sp", -16)
    out.emit("sw", low, "0(sp)")
    out.emit("sw", high or WORK, "4(sp)")
    out.emit("fld", to, "0(sp)", note="a double that came as two words")
    out.emit("addi", "sp", "sp", 16)


def _after(register: str) -> str | None:
    arguments = RISCV.integers.arguments
    return next(iter(arguments[arguments.index(register) + 1 :]), None)


REPERTOIRE = Repertoire(
    RISCV,
    frame_pointer="s0",
    stack_pointer="sp",
    zero="zero",
    jump="j",
    call="call",
    lines_in_reach=None,  # the assembler turns a branch beyond 4 KB into a hop over a `j`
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
    static_address=risc.static_address,
    to_words=to_words,
    from_words=from_words,
)


def _with_long_jumps(mnemonic: str, *operands: object, note: str = "") -> str:
    return gnu.statement(mnemonic, *operands, *[WORK] * (mnemonic == "jump"), note=note)


LINES_IN_REACH = (1 << 20) // 8 - 1  # `j` goes a megabyte, and a line is at most two instructions
# For a longer function. `jump` goes anywhere, with the help of a register.
LONG_REPERTOIRE = replace(
    REPERTOIRE, jump="jump", lines_in_reach=LINES_IN_REACH // 3, statement=_with_long_jumps
)
