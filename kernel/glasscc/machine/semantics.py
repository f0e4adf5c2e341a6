"""The shapes of what instructions do. The table in `instructions` fills in the operations.

Decoding an instruction means calling its `Semantics` with the processor, the index of the next
instruction and the operands. That gives a `Step`: a closure that does the work and returns the
index to go on from. So a loop pays for decoding only the first time round.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Any

from glasscc.arithmetic import Scalar, wrap
from glasscc.machine import faults
from glasscc.machine.faults import Cause, Fault
from glasscc.machine.memory import IN_PAGE, PAGE_OF
from glasscc.machine.processor import (
    DISCARD,
    EXCEPTION_PC,
    HI,
    IN_HANDLER,
    LO,
    STATUS,
    Processor,
    address_of,
)
from glasscc.machine.registers import RA

Step = Callable[[], int]
Semantics = Callable[..., Step]
Operation = Callable[[int, int], int]
Test = Callable[[int, int], bool]


@dataclass(frozen=True)
class Shape:
    """Semantics that remember how they were made, so that `translation/` can read the table too."""

    name: str
    arguments: tuple[Any, ...]
    decode: Semantics

    def __call__(self, *operands: Any) -> Step:
        return self.decode(*operands)


def shape(make: Callable[..., Semantics]) -> Callable[..., Semantics]:
    parameters = signature(make)

    @wraps(make)
    def remembering(*arguments: Any, **keywords: Any) -> Shape:
        given = parameters.bind(*arguments, **keywords)
        given.apply_defaults()
        return Shape(make.__name__, given.args, make(*given.args))

    return remembering


def shape_of(semantics: Semantics) -> Shape:
    """One that takes no arguments is a plain function."""
    return semantics if isinstance(semantics, Shape) else Shape(semantics.__name__, (), semantics)


class SystemCall(Exception):
    """Leaves the emulator's loop, as `syscall` leaves a program for the operating system."""


def unsigned(value: int) -> int:
    return value & 0xFFFF_FFFF


def overflow() -> Fault:
    return Fault(
        "arithmetic overflow: the result does not fit in a signed 32-bit integer",
        "`addu`, `addiu`, `subu` and `mul` wrap round instead of stopping",
        Cause.OVERFLOW,
    )


def _trap_overflow(value: int) -> int:
    raise overflow()


@shape
def does(action: Callable[..., object]) -> Semantics:
    """The general shape, for rare instructions: call `action(cpu, *operands)` and go on."""

    def decode(cpu: Processor, after: int, *operands: int) -> Step:
        def step() -> int:
            action(cpu, *operands)
            cpu.registers[0] = 0
            return after

        return step

    return decode


def nothing(cpu: Processor, after: int, *operands: int) -> Step:
    return lambda: after


# Integer arithmetic


@shape
def computes(operation: Operation, traps: bool = False) -> Semantics:
    """A register gets the result of an operation on two registers."""
    too_big = _trap_overflow if traps else wrap

    def decode(cpu: Processor, after: int, result: int, left: int, right: int) -> Step:
        r, result = cpu.registers, result or DISCARD

        def step() -> int:
            value = operation(r[left], r[right])
            r[result] = value if -0x8000_0000 <= value <= 0x7FFF_FFFF else too_big(value)
            return after

        return step

    return decode


@shape
def computes_immediate(operation: Operation, traps: bool = False) -> Semantics:
    """A register gets the result of an operation on a register and a constant."""
    too_big = _trap_overflow if traps else wrap

    def decode(cpu: Processor, after: int, result: int, left: int, constant: int = 0) -> Step:
        r, result = cpu.registers, result or DISCARD

        def step() -> int:
            value = operation(r[left], constant)
            r[result] = value if -0x8000_0000 <= value <= 0x7FFF_FFFF else too_big(value)
            return after

        return step

    return decode


@shape
def transforms(function: Callable[[int], int]) -> Semantics:
    """A register gets a function of one register."""
    return computes_immediate(lambda value, _: function(value))


def load_upper(cpu: Processor, after: int, rt: int, constant: int) -> Step:
    return copying(cpu.registers, rt or DISCARD, [wrap(constant << 16)], 0, after)


@shape
def moves_from(special: int) -> Semantics:
    return lambda cpu, after, rd: copying(
        cpu.registers, rd or DISCARD, cpu.registers, special, after
    )


@shape
def moves_to(special: int) -> Semantics:
    return lambda cpu, after, rs: copying(cpu.registers, special, cpu.registers, rs, after)


def copying(target: Any, to: int, source: Any, from_: int, after: int) -> Step:
    def step() -> int:
        target[to] = source[from_]
        return after

    return step


@shape
def multiplies(read: Callable[[int], int], accumulate: int = 0) -> Semantics:
    """HI and LO get a 64-bit product, or have it added (1) or subtracted (-1)."""

    def decode(cpu: Processor, after: int, rs: int, rt: int) -> Step:
        r = cpu.registers

        def step() -> int:
            value = read(r[rs]) * read(r[rt])
            if accumulate:
                value = (r[HI] << 32 | unsigned(r[LO])) + accumulate * value
            r[HI], r[LO] = wrap(value >> 32), wrap(value)
            return after

        return step

    return decode


def multiply_low(cpu: Processor, after: int, rd: int, rs: int, rt: int) -> Step:
    r, rd = cpu.registers, rd or DISCARD

    def step() -> int:
        value = r[rs] * r[rt]
        r[HI] = value >> 32
        r[LO] = r[rd] = value if -0x8000_0000 <= value <= 0x7FFF_FFFF else wrap(value)
        return after

    return step


@shape
def divides(quotient_of: Operation) -> Semantics:
    def decode(cpu: Processor, after: int, rs: int, rt: int) -> Step:
        r = cpu.registers

        def step() -> int:
            if r[rt] == 0:
                raise faults.division_by_zero()
            quotient = quotient_of(r[rs], r[rt])
            r[HI], r[LO] = wrap(r[rs] - quotient * r[rt]), wrap(quotient)
            return after

        return step

    return decode


@shape
def moves_if(holds: Callable[[Processor, int], bool], kind: Scalar = Scalar.I32) -> Semantics:
    """Copy a register of the given kind if the third operand passes a test."""

    def move(cpu: Processor, to: int, from_: int, tested: int) -> None:
        if holds(cpu, tested):
            bank: Any = cpu.float_words if kind.is_float else cpu.registers
            for word in range(kind.size // 4):
                bank[to + word] = bank[from_ + word]

    return does(move)


# Memory. The quick way works when the page is there and the address is aligned: a misaligned
# address keeps a low bit under `mask`, and so finds no page. `Memory.page` handles the rest.


@shape
def loads(kind: Scalar, to_float: bool = False) -> Semantics:
    unpack, size = kind.format.unpack_from, kind.size
    mask = PAGE_OF | (size - 1)

    def decode(cpu: Processor, after: int, result: int, offset: int, base: int) -> Step:
        r, find, make = cpu.registers, cpu.memory.pages.get, cpu.memory.page
        bank: Any = cpu.float_words if to_float else r
        result = result if to_float else result or DISCARD

        def step() -> int:
            address = r[base] + offset
            page = find(address & mask) or make(address, Cause.LOAD, size)
            [bank[result]] = unpack(page, address & IN_PAGE)
            return after

        return step

    return decode


@shape
def stores(kind: Scalar, from_float: bool = False) -> Semantics:
    pack, size = kind.format.pack_into, kind.size
    mask, low_bits = PAGE_OF | (size - 1), -1 if kind.is_signed else kind.greatest

    def decode(cpu: Processor, after: int, source: int, offset: int, base: int) -> Step:
        r, find, make = cpu.registers, cpu.memory.pages.get, cpu.memory.page
        bank: Any = cpu.float_words if from_float else r

        def step() -> int:
            address = r[base] + offset
            page = find(address & mask) or make(address, Cause.STORE, size)
            pack(page, address & IN_PAGE, bank[source] & low_bits)
            return after

        return step

    return decode


@shape
def twice(move_word: Semantics) -> Semantics:
    """Move a double as two words."""

    def decode(cpu: Processor, after: int, ft: int, offset: int, base: int) -> Step:
        low = move_word(cpu, after, ft, offset, base)
        high = move_word(cpu, after, ft + 1, offset + 4, base)

        def step() -> int:
            low()
            return high()

        return step

    return decode


@shape
@shape
def moves_part(is_left: bool, is_load: bool) -> Semantics:
    """Move the bytes between an address and a word boundary to or from one end of a register."""

    def move(cpu: Processor, rt: int, offset: int, base: int) -> None:
        address = cpu.registers[base] + offset
        count = address % 4 + 1 if is_left else 4 - address % 4
        start, part = (address & ~3, slice(4 - count, 4)) if is_left else (address, slice(count))
        word = bytearray(Scalar.I32.format.pack(cpu.registers[rt]))
        if is_load:
            word[part] = cpu.memory.read(start, count)
            [cpu.registers[rt]] = Scalar.I32.format.unpack(word)
        else:
            cpu.memory.write(start, bytes(word[part]))

    return does(move)


def store_conditional(cpu: Processor, rt: int, offset: int, base: int) -> None:
    cpu.memory.store(cpu.registers[base] + offset, Scalar.I32, cpu.registers[rt])
    cpu.registers[rt] = 1  # with one processor, nothing can have come between


# Control. There are no delay slots: a branch takes effect at once.


@shape
def branches(test: Test, skips: bool = False) -> Semantics:
    """Branch on two registers. A "likely" branch that is not taken `skips` an instruction."""

    def decode(cpu: Processor, after: int, rs: int, rt: int, label: int) -> Step:
        r, target, otherwise = cpu.registers, cpu.index_of(label), min(after + skips, cpu.end)
        return lambda: target if test(r[rs], r[rt]) else otherwise

    return decode


@shape
def branches_on_sign(test: Test, skips: bool = False, links: bool = False) -> Semantics:
    def decode(cpu: Processor, after: int, rs: int, label: int) -> Step:
        branch = branches(test, skips)(cpu, after, rs, 0, label)
        return _linking(branch, cpu, RA, after) if links else branch

    return decode


@shape
def branches_on_flag(wanted: bool, skips: bool = False) -> Semantics:
    def decode(cpu: Processor, after: int, flag: int, label: int) -> Step:
        flags, target, otherwise = cpu.flags, cpu.index_of(label), min(after + skips, cpu.end)
        return lambda: target if flags[flag] == wanted else otherwise

    return decode


def jump(cpu: Processor, after: int, label: int) -> Step:
    target = cpu.index_of(label)
    return lambda: target


def jump_and_link(cpu: Processor, after: int, label: int) -> Step:
    return _linking(jump(cpu, after, label), cpu, RA, after)


def jump_register(cpu: Processor, after: int, rs: int) -> Step:
    r, index_of = cpu.registers, cpu.index_of
    return lambda: index_of(r[rs])


def jump_register_and_link(cpu: Processor, after: int, rd: int, rs: int) -> Step:
    return _linking(jump_register(cpu, after, rs), cpu, rd or DISCARD, after)


def _linking(go: Step, cpu: Processor, link: int, after: int) -> Step:
    r, return_address = cpu.registers, address_of(after)

    def step() -> int:
        target = go()
        r[link] = return_address
        return target

    return step


def system_call(cpu: Processor, after: int) -> Step:
    def step() -> int:
        raise SystemCall

    return step


def stop(cpu: Processor, code: int) -> None:
    raise _fault_for(code, Fault("the program reached a `break` instruction", cause=Cause.BREAK))


@shape
def traps_if(test: Test, immediate: bool = False) -> Semantics:
    def check(cpu: Processor, rs: int, other: int, code: int = 0) -> None:
        if test(cpu.registers[rs], other if immediate else cpu.registers[other]):
            raise _fault_for(code, Fault("the condition of a trap came true", cause=Cause.TRAP))

    return does(check)


def _fault_for(code: int, otherwise: Fault) -> Fault:
    """By convention, `break` and the traps say 6 for an overflow and 7 for division by zero."""
    return {6: overflow(), 7: faults.division_by_zero()}.get(code, otherwise)


def move_from_coprocessor0(cpu: Processor, after: int, rt: int, number: int) -> Step:
    return copying(cpu.registers, rt or DISCARD, cpu.coprocessor0, number, after)


def move_to_coprocessor0(cpu: Processor, after: int, rt: int, number: int) -> Step:
    return copying(cpu.coprocessor0, number, cpu.registers, rt, after)


def return_from_handler(cpu: Processor, after: int) -> Step:
    def step() -> int:
        cpu.coprocessor0[STATUS] &= ~IN_HANDLER
        return cpu.index_of(cpu.coprocessor0[EXCEPTION_PC])

    return step
