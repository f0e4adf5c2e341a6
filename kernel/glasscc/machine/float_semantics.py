"""The shapes of floating-point instructions, in the manner of `semantics`.

Storing into the view of singles is what rounds a result to single precision.
"""

import math
from collections.abc import Callable
from typing import Any

from glasscc.arithmetic import Scalar, convert, wrap
from glasscc.machine.processor import DISCARD, Processor
from glasscc.machine.semantics import Semantics, Step, copying, shape

CONTROL_REGISTER = 31
FLAG_BITS = (23, 25, 26, 27, 28, 29, 30, 31)  # where that register keeps the eight flags


def _place(cpu: Processor, register: int, kind: Scalar) -> tuple[Any, int]:
    """The view that reads a floating-point register as `kind`, and its index there."""
    if kind is Scalar.F64:
        return cpu.doubles, register // 2
    return cpu.singles if kind is Scalar.F32 else cpu.float_words, register


@shape
def computes_float(operation: Callable[[float, float], float], kind: Scalar) -> Semantics:
    def decode(cpu: Processor, after: int, *registers: int) -> Step:
        (f, fd), (_, fs), (_, ft) = (_place(cpu, register, kind) for register in registers)

        def step() -> int:
            f[fd] = operation(f[fs], f[ft])
            return after

        return step

    return decode


@shape
def converts(function: Callable[[Any], float], to: Scalar, from_: Scalar) -> Semantics:
    """A floating-point register gets a function of another, which may be of a different kind."""

    def decode(cpu: Processor, after: int, fd: int, fs: int) -> Step:
        (target, fd), (source, fs) = _place(cpu, fd, to), _place(cpu, fs, from_)

        def step() -> int:
            target[fd] = function(source[fs])
            return after

        return step

    return decode


@shape
def rounds(how: str, kind: Scalar) -> Semantics:
    """Convert to an integer. The two simulators differ on `round`, and on what does not fit."""
    rounders: dict[str, Callable[[float], int]] = {
        "round": round,
        "ceil": math.ceil,
        "floor": math.floor,
    }
    rounded = rounders.get(how, math.trunc)

    def as_spim(value: float) -> float:
        if how == "round":
            return convert(value + 0.5, Scalar.I32)
        return convert(float(rounded(value)) if math.isfinite(value) else value, Scalar.I32)

    def as_mars(value: float) -> float:
        least, greatest = Scalar.I32.least, Scalar.I32.greatest
        if least <= value <= greatest:
            return rounded(value)
        if how != "cvt":
            return greatest
        return greatest if value > 0 else least if value < 0 else 0

    def decode(cpu: Processor, after: int, fd: int, fs: int) -> Step:
        function = as_mars if cpu.flavor == "mars" else as_spim
        return converts(function, Scalar.I32, kind)(cpu, after, fd, fs)

    return decode


@shape
def compares(condition: int, kind: Scalar) -> Semantics:
    """The low bits of `condition` say which outcomes count: less, equal and unordered."""
    if_less, if_equal, if_unordered = bool(condition & 4), bool(condition & 2), bool(condition & 1)

    def decode(cpu: Processor, after: int, flag: int, fs: int, ft: int) -> Step:
        (f, fs), (_, ft), flags = _place(cpu, fs, kind), _place(cpu, ft, kind), cpu.flags

        def step() -> int:
            a, b = f[fs], f[ft]
            flags[flag] = if_less if a < b else if_equal if a == b else if_unordered and not a > b
            return after

        return step

    return decode


@shape
def move_float(kind: Scalar) -> Semantics:
    """Copy the bits: passing through a Python float could change an integer that is kept there."""

    def decode(cpu: Processor, after: int, fd: int, fs: int) -> Step:
        bank = memoryview(cpu.float_bytes).cast("q") if kind is Scalar.F64 else cpu.float_words
        return copying(bank, fd * 4 // kind.size, bank, fs * 4 // kind.size, after)

    return decode


def move_from_float(cpu: Processor, after: int, rt: int, fs: int) -> Step:
    return copying(cpu.registers, rt or DISCARD, cpu.float_words, fs, after)


def move_to_float(cpu: Processor, after: int, rt: int, fs: int) -> Step:
    return copying(cpu.float_words, fs, cpu.registers, rt, after)


def read_control(cpu: Processor, rt: int, number: int) -> None:
    bits = sum(flag << bit for flag, bit in zip(cpu.flags, FLAG_BITS, strict=True))
    cpu.registers[rt] = wrap(bits) if number == CONTROL_REGISTER else 0


def write_control(cpu: Processor, rt: int, number: int) -> None:
    if number == CONTROL_REGISTER:
        cpu.flags[:] = [bool(cpu.registers[rt] >> bit & 1) for bit in FLAG_BITS]


def square_root(value: float) -> float:
    return math.inf * 0 if value < 0 else math.sqrt(value)  # the host's own NaN, as C gives
