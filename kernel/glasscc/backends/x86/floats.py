"""Floating point on the 387, whose stack is empty again after each three-address instruction.

Its registers have 80 bits. To store every result is what rounds it to its declared type.
"""

from glasscc.arithmetic import Scalar
from glasscc.backends.x86 import integers
from glasscc.backends.x86.repertoire import sized
from glasscc.backends.x86.writer import X86Writer
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Operand, Var, scalar_of
from glasscc.ir.operators import MIRRORED
from glasscc.ir.printer import real_text

TOP = "st(0)"
MNEMONICS = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}


def words(number: Const) -> list[tuple[str, str]]:
    """Its bits, the low word first, each with a note of what it stands for."""
    data, text = number.scalar.format.pack(number.value), real_text(number.value, number.scalar)
    notes = [text] if len(data) == 4 else [f"low half of {text}", f"high half of {text}"]
    parts = (int.from_bytes(data[start : start + 4], "little") for start in range(0, len(data), 4))
    return [(f"0x{part:08X}", note) for part, note in zip(parts, notes, strict=True)]


def apply(out: X86Writer, mnemonic: str, operand: Operand) -> None:
    """An instruction whose one operand is in memory."""
    if isinstance(operand, Const):
        label = out.reals.setdefault(operand, out.label(f"real{len(out.reals) + 1}"))
        place, note = f"[{label}]", real_text(operand.value, operand.scalar)
    else:
        assert isinstance(operand, Var), "an address is not a real number"
        place, note = out.home(operand), out.names(operand)
    out.emit(mnemonic, sized(place, scalar_of(operand).size), note=note)


def copy(out: X86Writer, dest: Var, source: Operand) -> None:
    if isinstance(source, Const):
        for index, (bits, note) in enumerate(words(source)):
            out.emit("mov", sized(out.home(dest, 4 * index), 4), bits, note=f"{dest.name} = {note}")
    else:
        apply(out, "fld", source)
        apply(out, "fstp", dest)


def load(out: X86Writer, access: ir.Load) -> None:
    place, name = out.pointee(access)
    out.load(TOP, place, scalar_of(access.dest), name)
    apply(out, "fstp", access.dest)


def store(out: X86Writer, access: ir.Store) -> None:
    apply(out, "fld", access.value)
    place, name = out.pointee(access)
    out.store(TOP, place, scalar_of(access.value), name)


def unary(out: X86Writer, dest: Var, op: str, operand: Operand) -> None:
    assert op == "-", "a real number has no complement"
    apply(out, "fld", operand)
    out.emit("fchs")
    apply(out, "fstp", dest)


def binary(out: X86Writer, dest: Var, op: str, left: Operand, right: Operand) -> None:
    apply(out, "fld", left)
    apply(out, MNEMONICS[op], right)
    apply(out, "fstp", dest)


def compare(out: X86Writer, op: str, left: Operand, right: Operand) -> str:
    """Set the flags, and name the condition. A NaN reads as both below and equal, never above."""
    if op in ("<", "<="):
        op, left, right = MIRRORED[op], right, left
    apply(out, "fld", left)
    apply(out, "fcomp", right)
    out.emit("fnstsw", "ax", note="the 387's verdict")
    if op in ("==", "!="):
        out.emit("and", "ah", "0x44", note="keep `equal` and `unordered`")
        out.emit("cmp", "ah", "0x40", note="just `equal`?")
    else:
        out.emit("sahf", note="goes to the flags")
    return integers.UNSIGNED[op]


def convert(out: X86Writer, dest: Var, source: Operand) -> None:
    if scalar_of(source).is_float:
        apply(out, "fld", source)
    else:
        _load_integer(out, source)
    if scalar_of(dest).is_float:
        apply(out, "fstp", dest)
    else:
        _truncate(out, dest)


def _load_integer(out: X86Writer, source: Operand) -> None:
    """`fild` reads only memory, and only signed numbers."""
    size = 8 if scalar_of(source).greatest > Scalar.I32.greatest else 4
    if size == 4 and (place := out.memory(source)):
        out.emit("fild", place, note=out.names(source))
        return
    low = out.source(source)
    if size == 8:
        out.emit("push", 0, note="a high half, so that the top bit is not a sign")
    out.emit("push", low, note=out.names(source))
    out.emit("fild", sized("[esp]", size))
    out.add("esp", "esp", size)


def _truncate(out: X86Writer, dest: Var) -> None:
    new, work = scalar_of(dest), out.result_for(dest)
    out.add("esp", "esp", -12)
    out.emit("fnstcw", "[esp+8]", note="fistp rounds as the control word says,")
    out.emit("fnstcw", "[esp+10]")
    out.emit("or", sized("[esp+10]", 2), "0xC00", note="and C wants it towards zero")
    out.emit("fldcw", "[esp+10]")
    out.emit("fistp", sized("[esp]", 8 if new is Scalar.U32 else 4))
    out.emit("fldcw", "[esp+8]", note="round to nearest again")
    out.load(work, "[esp]", new)
    out.add("esp", "esp", 12)
    out.assign(dest, work)
