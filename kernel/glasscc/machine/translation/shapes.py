"""The translation of each shape in `semantics.py` and `float_semantics.py`, under the same name.

The table of instructions is not repeated: its operations are applied here to symbolic values. A
shape that is missing, being rare, is left to the interpreter. Each function takes the block, then
what the table gave the shape, then the instruction's operands.
"""

import operator
from collections.abc import Callable
from typing import Any

from glasscc.arithmetic import Scalar, divide, divide_floats
from glasscc.machine import float_semantics
from glasscc.machine.memory import TEXT_BASE
from glasscc.machine.processor import HI, LO, address_of
from glasscc.machine.registers import A0, RA, V0
from glasscc.machine.semantics import Shape, unsigned
from glasscc.machine.translation import layout
from glasscc.machine.translation.blocks import Block
from glasscc.machine.translation.layout import GUEST
from glasscc.machine.translation.wasm import Int, Test, known_later

Operation = Callable[..., Any]
SHAPES: dict[str, Callable[..., None]] = {}
PRINT_CHARACTER = 11
REAL_OPERATIONS: dict[Operation, str] = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.neg: "neg",
    divide_floats: "div",
    float_semantics.square_root: "sqrt",
    abs: "abs",
}


def shape(translate: Callable[..., None]) -> None:
    SHAPES[translate.__name__] = translate


# Integer arithmetic


def _result(b: Block, register: int, exact: Int, traps: bool) -> None:
    if traps:
        exact = b.code.keep(exact)
        b.stop_if(~exact.equals(exact.wrapped))
    b.registers[register] = exact


@shape
def computes(b: Block, operation: Operation, traps: bool, rd: int, left: int, right: int) -> None:
    _result(b, rd, operation(b.registers[left], b.registers[right]), traps)


@shape
def computes_immediate(
    b: Block, operation: Operation, traps: bool, rd: int, left: int, constant: int
) -> None:
    _result(b, rd, operation(b.registers[left], constant), traps)


@shape
def load_upper(b: Block, rt: int, constant: int) -> None:
    b.registers[rt] = constant << 16


@shape
def moves_from(b: Block, special: int, rd: int) -> None:
    b.registers[rd] = b.registers[special]


@shape
def moves_to(b: Block, special: int, rs: int) -> None:
    b.registers[special] = b.registers[rs]


@shape
def multiplies(b: Block, read: Operation, accumulate: int, rs: int, rt: int) -> None:
    r: Any = b.registers
    value = read(r[rs]) * read(r[rt])
    if accumulate:
        value = (r[HI] << 32 | unsigned(r[LO])) + accumulate * value
    value = b.code.keep(value)
    r[HI], r[LO] = value >> 32, value


@shape
def multiply_low(b: Block, rd: int, rs: int, rt: int) -> None:
    r = b.registers
    value = b.code.keep(r[rs] * r[rt])
    r[HI], r[LO], r[rd] = value >> 32, value, value


@shape
def divides(b: Block, quotient_of: Operation, rs: int, rt: int) -> None:
    left, right = b.registers[rs], b.registers[rt]
    b.stop_if(right.equals(0))
    quotient = b.code.keep(left // right if quotient_of is divide else quotient_of(left, right))
    b.registers[HI], b.registers[LO] = left - quotient * right, quotient


@shape
def moves_if(b: Block, holds: Operation, kind: Scalar, to: int, source: int, tested: int) -> None:
    if kind.is_float:
        new, old = b.float_bits(source, kind.size), b.float_bits(to, kind.size)
        b.set_float_bits(to, holds(b, tested).choose(new, old), kind.size)
    else:
        b.registers[to] = holds(b, tested).choose(b.registers[source], b.registers[to])


@shape
def traps_if(b: Block, test: Operation, immediate: bool, rs: int, other: int, _: int = 0) -> None:
    b.stop_if(test(b.registers[rs], other if immediate else b.registers[other]))


@shape
def nothing(b: Block, *_: int) -> None:
    b.code.add("nop")


# Memory


@shape
def loads(b: Block, kind: Scalar, to_float: bool, rt: int, offset: int, base: int) -> None:
    value = b.code.cells(GUEST, kind.bits, kind.is_signed)[b.place(offset, base, kind.size)]
    if to_float:
        b.set_float_bits(rt, value)
    else:
        b.registers[rt] = value


@shape
def stores(b: Block, kind: Scalar, from_float: bool, rt: int, offset: int, base: int) -> None:
    value = b.float_bits(rt) if from_float else b.registers[rt]
    b.code.cells(GUEST, kind.bits)[b.place(offset, base, kind.size)] = value


@shape
def twice(b: Block, move_word: Shape, ft: int, offset: int, base: int) -> None:
    place, _ = b.place(offset, base, 4), b.place(offset + 4, base, 4)
    if move_word.name == "loads":
        b.set_float_bits(ft, b.code.cells(GUEST, 64)[place], 8)
    else:
        b.code.cells(GUEST, 64)[place] = b.float_bits(ft, 8)


@shape
def moves_part(b: Block, is_left: bool, is_load: bool, rt: int, offset: int, base: int) -> None:
    within = b.code.keep((b.registers[base] + offset) & 3)
    place, words = b.place(offset - within, base, 4), b.code.cells(GUEST, 32)
    new, old = (words[place], b.registers[rt]) if is_load else (b.registers[rt], words[place])
    shift = b.code.keep(8 * (3 - within if is_left else within))
    if is_left == is_load:
        merged = new << shift | old & ~(-1 << shift)
    else:
        merged = (new & 0xFFFF_FFFF) >> shift | old & ~(0xFFFF_FFFF >> shift)
    if is_load:
        b.registers[rt] = merged
    else:
        words[place] = merged


# Control


@shape
def branches(b: Block, test: Operation, skips: bool, rs: int, rt: int, label: int) -> None:
    b.branch(test(b.registers[rs], b.registers[rt]), b.cpu.index_of(label), skips)


@shape
def branches_on_sign(
    b: Block, test: Operation, skips: bool, links: bool, rs: int, label: int
) -> None:
    is_taken, target = test(b.registers[rs], 0), b.cpu.index_of(label)
    if not links:
        b.branch(is_taken, target, skips)
        return
    chosen = b.code.keep(is_taken.choose(target, min(b.index + 1 + skips, b.cpu.end)))
    b.registers[RA] = address_of(b.index + 1)
    b.jump(chosen)


@shape
def branches_on_flag(b: Block, wanted: bool, skips: bool, flag: int, label: int) -> None:
    b.branch(b.flags[flag].equals(wanted), b.cpu.index_of(label), skips)


@shape
def jump(b: Block, label: int) -> None:
    b.go_to(b.cpu.index_of(label))


@shape
def jump_and_link(b: Block, label: int) -> None:
    b.registers[RA] = address_of(b.index + 1)
    b.jump(b.cpu.index_of(label))


def _index_in(b: Block, rs: int) -> Int:
    address = b.registers[rs]
    b.stop_if(address.has(3) | ~address.is_in(TEXT_BASE, 4 * b.cpu.end + 1))
    return b.code.keep((address - TEXT_BASE) >> 2)


@shape
def jump_register(b: Block, rs: int) -> None:
    b.jump(_index_in(b, rs))


@shape
def jump_register_and_link(b: Block, rd: int, rs: int) -> None:
    target = _index_in(b, rs)
    b.registers[rd] = address_of(b.index + 1)
    b.jump(target)


@shape
def system_call(b: Block) -> None:
    """C prints a character at a time, which is too often to leave for the interpreter."""
    words = b.code.cells(GUEST)
    count = b.code.keep(words[layout.OUTPUT_COUNT])
    b.stop_if(~b.registers[V0].equals(PRINT_CHARACTER) | (count >= words[layout.OUTPUT_ROOM]))
    b.code.cells(GUEST, 8)[count, layout.OUTPUT] = b.registers[A0]
    words[layout.OUTPUT_COUNT] = count + 1


# Floating point


@shape
def computes_float(b: Block, operation: Operation, kind: Scalar, fd: int, fs: int, ft: int) -> None:
    left, right = b.real(fs, kind), b.real(ft, kind)
    with b.code.when(left.compare("ne", left)):  # which of two NaNs survives is up to the host
        b.stop_if(right.compare("ne", right) & ~left.bits.equals(right.bits))
    b.set_real(fd, kind, left.apply(REAL_OPERATIONS[operation], right))


@shape
def converts(b: Block, function: Operation, to: Scalar, from_: Scalar, fd: int, fs: int) -> None:
    value = b.real(fs, from_)
    b.set_real(fd, to, value if function is float else value.apply(REAL_OPERATIONS[function]))


@shape
def rounds(b: Block, how: str, kind: Scalar, fd: int, fs: int) -> None:
    value = b.real(fs, kind)
    fits = value.compare("ge", Scalar.I32.least) & value.compare("lt", Scalar.I32.greatest)
    if b.cpu.flavor == "mars":
        b.stop_if(~fits)
        value = value.apply({"round": "nearest", "cvt": "trunc"}.get(how, how))
    elif how in ("ceil", "floor"):
        value = value.apply(how)
    elif how == "round":
        value = value.apply("add", type(value)("(f64.const 0.5)"))
    whole = b.code.keep(Int(f"(i64.trunc_sat_f64_s {value.text})"))
    is_number = value.compare("eq", value) & whole.equals(whole.wrapped)
    b.set_float_bits(fd, is_number.choose(whole, Scalar.I32.least))


@shape
def compares(b: Block, condition: int, kind: Scalar, flag: int, fs: int, ft: int) -> None:
    left, right, holds = b.real(fs, kind), b.real(ft, kind), known_later(0).is_set
    outcomes: dict[int, Test] = {
        4: left.compare("lt", right),
        2: left.compare("eq", right),
        1: left.compare("ne", left) | right.compare("ne", right),
    }
    for bit, outcome in outcomes.items():
        holds = holds | outcome if condition & bit else holds
    b.flags[flag] = holds


@shape
def move_float(b: Block, kind: Scalar, fd: int, fs: int) -> None:
    b.set_float_bits(fd, b.float_bits(fs, kind.size), kind.size)


@shape
def move_from_float(b: Block, rt: int, fs: int) -> None:
    b.registers[rt] = b.float_bits(fs)


@shape
def move_to_float(b: Block, rt: int, fs: int) -> None:
    b.set_float_bits(fs, b.registers[rt])
