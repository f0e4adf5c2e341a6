"""A function's prologue and epilogue.

        | arguments beyond the registers |
 0(s0)  +--------------------------------+  where the caller's sp points
-4(s0)  | return address                 |
-8(s0)  | the caller's s0                |
        | variables, saved registers     |
 0(sp)  | arguments for the next call    |
"""

from glasscc.backends import calling
from glasscc.backends.riscv.target import RISCV, fits
from glasscc.backends.writer import Writer
from glasscc.ir import code as ir


def _first_step(out: Writer) -> int:
    """How far `sp` moves before `ra` is saved: all the way, if an offset can reach back."""
    return out.frame.size if fits(out.frame.size) else RISCV.stack_alignment


def prologue(out: Writer) -> None:
    frame, step = out.frame, _first_step(out)
    out.mark(out.name)
    if step:
        out.add("sp", "sp", -step, note="make room for the frame")
    if not frame.is_leaf:
        out.emit("sw", "ra", f"{step - 4}(sp)", note="save the return address")
    if frame.has_frame_pointer:
        out.emit("sw", "s0", f"{step - 8}(sp)", note="and the caller's frame pointer")
        out.add("s0", "sp", step)
    if frame.size > step:
        out.add("sp", "sp", step - frame.size, note="the rest of the frame")
    for register, place, scalar in calling.borrowed(out):
        out.store(register, place, scalar, "the caller expects it back")
    calling.receive_arguments(out)


def epilogue(out: Writer) -> None:
    frame, step = out.frame, _first_step(out)
    for register, place, scalar in calling.borrowed(out):
        out.load(register, place, scalar)
    if frame.has_frame_pointer and any(isinstance(i, ir.Allocate) for i in out.body):
        out.add("sp", "s0", -step, note="give back the arrays")
    elif frame.size > step:
        out.add("sp", "sp", frame.size - step)
    if not frame.is_leaf:
        out.emit("lw", "ra", f"{step - 4}(sp)")
    if frame.has_frame_pointer:
        out.emit("lw", "s0", f"{step - 8}(sp)")
    if step:
        out.add("sp", "sp", step, note="give back the frame")
    out.emit("ret")
