"""A function's prologue and epilogue."""

from glasscc.backends import calling
from glasscc.backends.mips.target import MIPS
from glasscc.backends.writer import Writer

EXIT = 17  # the system call that takes an exit code


def prologue(out: Writer) -> None:
    frame = out.frame
    out.mark(out.name)
    if frame.has_frame_pointer:
        out.emit("addiu", "$sp", "$sp", -8)
        out.emit("sw", "$ra", "4($sp)", note="save the return address")
        out.emit("sw", "$fp", "0($sp)", note="and the caller's frame pointer")
        out.emit("move", "$fp", "$sp")
    if room := frame.size + (0 if frame.has_frame_pointer else MIPS.linkage):
        out.add("$sp", "$sp", -room, note="make room for the frame")
    if not (frame.has_frame_pointer or frame.is_leaf):
        out.emit("sw", "$ra", out.at(*out.in_frame(4)), note="save the return address")
    for register, place, scalar in calling.borrowed(out):
        out.store(register, place, scalar, "the caller expects it back")
    calling.receive_arguments(out)


def epilogue(out: Writer) -> None:
    frame = out.frame
    for register, place, scalar in calling.borrowed(out):
        out.load(register, place, scalar)
    if frame.has_frame_pointer:
        out.emit("addiu", "$sp", "$fp", 8, note="give back the frame")
        out.emit("lw", "$ra", "4($fp)")
        out.emit("lw", "$fp", "0($fp)")
    elif room := frame.size + MIPS.linkage:
        if not frame.is_leaf:
            out.emit("lw", "$ra", out.at(*out.in_frame(4)))
        out.add("$sp", "$sp", room, note="give back the frame")
    if out.name == "main":
        # SPIM's start-up code would drop the result. It is the one caller that has no frame.
        out.emit("bnez", "$fp", called := out.fresh_label(), note="unless C code called main,")
        out.emit("move", "$a0", "$v0" if out.function.result else "$zero")
        out.emit("li", "$v0", EXIT)
        out.emit("syscall", note="exit with its result")
        out.mark(called)
    out.emit("jr", "$ra")
