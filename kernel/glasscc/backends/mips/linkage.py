"""The calling sequence: what a caller does, and a callee's prologue and epilogue."""

from collections.abc import Iterator, Mapping

from glasscc.arithmetic import Scalar
from glasscc.backends.mips.spelling import label_of
from glasscc.backends.mips.target import MIPS
from glasscc.backends.mips.writer import Writer
from glasscc.backends.moves import in_sequence
from glasscc.ir import code as ir
from glasscc.ir.code import Var, scalar_of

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
    for register, place, scalar in _borrowed(out):
        out.store(register, place, scalar, "the caller expects it back")
    _receive_arguments(out)


def _borrowed(out: Writer) -> Iterator[tuple[str, str, Scalar]]:
    """The callee-saved registers that the function uses, and where it keeps their old values."""
    if out.function.tuning:
        for register, offset in out.frame.saved_registers.items():
            yield register, out.at(*out.in_frame(offset)), _widest(register)


def _widest(register: str) -> Scalar:
    return Scalar.F64 if register.startswith("$f") else Scalar.I32


def _receive_arguments(out: Writer) -> None:
    """Those bound for memory go first, before their registers can be wanted for others."""
    frame, homes = out.frame, out.allocation.registers
    for parameter, register in frame.arrivals.items():
        if parameter in frame.variables:
            out.assign(parameter, register)
    kept = [p for p in out.function.parameters if p in homes and p in out.allocation.live_at_entry]
    _shuffle(out, {homes[p]: frame.arrivals[p] for p in kept if p in frame.arrivals})
    for parameter in (p for p in kept if p not in frame.arrivals):
        out.load(homes[parameter], out.home(parameter), scalar_of(parameter), parameter.name)


def _shuffle(out: Writer, sources: Mapping[str, str]) -> None:
    for to, source in in_sequence(sources, lambda r: MIPS.registers_for(_widest(r)).spare[0]):
        out.move(to, source, _widest(to))


def leave(out: Writer, instruction: ir.Return) -> None:
    if value := instruction.value:
        out.fetch_into(MIPS.registers_for(scalar_of(value)).result, value)
    if not out.frame.has_frame_pointer:
        _epilogue(out)  # a copy for each `return` saves a jump
    elif instruction is not out.body[-1]:
        out.emit("j", out.label("end"))


def finish(out: Writer) -> None:
    """The epilogue that all the returns share."""
    if out.frame.has_frame_pointer:
        if any(isinstance(instruction, ir.Return) for instruction in out.body[:-1]):
            out.mark(out.label("end"))
        _epilogue(out)


def _epilogue(out: Writer) -> None:
    frame = out.frame
    for register, place, scalar in _borrowed(out):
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


def call(out: Writer, instruction: ir.Call) -> None:
    homes = out.allocation.registers
    saved = {homes[temp]: temp for temp in out.allocation.saved.get(instruction, ())}
    for register, temp in saved.items():
        slot = out.at(out.frame.saved_registers[register], "$fp")
        out.store(register, slot, scalar_of(temp), f"save {temp.name} across the call")

    _pass_arguments(out, instruction)
    out.emit("jal", label_of(instruction.function))

    if dest := instruction.dest:
        out.assign(dest, MIPS.registers_for(scalar_of(dest)).result)
    for register, temp in saved.items():
        slot = out.at(out.frame.saved_registers[register], "$fp")
        out.load(register, slot, scalar_of(temp), f"restore {temp.name}")


def _pass_arguments(out: Writer, instruction: ir.Call) -> None:
    """One argument may be in the register that another is bound for, so the order matters."""
    homes, arguments = out.allocation.registers, instruction.arguments
    places, _ = MIPS.pass_arguments(map(scalar_of, arguments))
    moves: dict[str, str] = {}
    others: dict[str, ir.Operand] = {}
    for number, (argument, place) in enumerate(zip(arguments, places, strict=True), 1):
        if isinstance(place, int):
            register = out.fetch(argument)
            out.store(register, out.at(place, "$sp"), scalar_of(argument), f"argument {number}")
            out.release()
        elif not out.function.tuning:  # then nothing lives in an argument register
            out.fetch_into(place, argument)
        elif isinstance(argument, Var) and argument in homes:
            moves[place] = homes[argument]
        else:
            others[place] = argument
    _shuffle(out, moves)
    for register, argument in others.items():
        out.fetch_into(register, argument)
