"""The processor, as one basic block of translated code sees it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from glasscc import limits
from glasscc.arithmetic import Scalar, wrap
from glasscc.machine.memory import IN_PAGE, STACK_LIMIT
from glasscc.machine.translation import layout
from glasscc.machine.translation.layout import GUEST, Why, stop_code
from glasscc.machine.translation.wasm import Code, Int, Place, Real, Test, Word, known_later

if TYPE_CHECKING:
    from glasscc.machine.translation.chunks import Chunk
    from glasscc.machine.translation.twins import Twin


class Registers:
    """Each is written through to memory at once, so the block can stop anywhere at no cost."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._held: dict[int, Int] = {0: known_later(0)}

    def __getitem__(self, number: int) -> Int:
        stored = self.code.cells(GUEST)[layout.REGISTERS + 4 * number]
        if number not in self._held and not self.code.depth:
            self._held[number] = self.code.keep(stored)
        return self._held.get(number, stored)

    def __setitem__(self, number: int, value: Word) -> None:
        if number:
            word = value.wrapped if isinstance(value, Int) else known_later(wrap(value))
            self._held[number] = self.code.keep(word)
            self.code.cells(GUEST)[layout.REGISTERS + 4 * number] = self._held[number]


class Flags:
    def __init__(self, code: Code) -> None:
        self._bytes = code.cells(GUEST, 8)

    def __getitem__(self, number: int) -> Int:
        return self._bytes[layout.FLAGS + number]

    def __setitem__(self, number: int, test: Test) -> None:
        self._bytes[layout.FLAGS + number] = test * 1


class Block:
    def __init__(self, chunk: Chunk, indexes: range, twins: Sequence[Twin]) -> None:
        self.chunk, self.indexes, self.twins = chunk, indexes, twins
        self.code, self.cpu = chunk.code, chunk.survey.machine.cpu
        self.registers, self.flags = Registers(self.code), Flags(self.code)
        self.index = indexes.start  # of the instruction that is being translated

    # Leaving

    def stop_if(self, test: Test, why: Why = Why.PLAIN) -> None:
        """Before the instruction has changed anything."""
        code = stop_code(why, self.index, self.indexes.stop - self.index)
        self.code.add(f"(drop (br_if $stop (i64.const {code}) {test.text}))")

    def stop(self) -> None:
        self.stop_if(Test("(i32.const 1)"))

    def jump(self, target: Word) -> None:
        for twin in self.twins:
            twin.jumping(self, target)
        self.go_to(target)

    def go_to(self, target: Word) -> None:
        if isinstance(target, int) and target == self.indexes.start:
            self.code.add("(br $again)")
        elif isinstance(target, int) and target > self.index and target in self.chunk.starts:
            self.code.add(f"(br $at{target})")
        else:
            self.code.set(self.chunk.pc, target)
            self.code.add("(br $dispatch)")

    def branch(self, test: Test, target: int, skips: bool) -> None:
        with self.code.when(test):
            self.go_to(target)
        if skips:
            self.go_to(min(self.index + 2, self.cpu.end))

    # Memory

    def place(self, offset: Word, base: int, size: int) -> Place:
        """Where `offset(base)` is kept. If it is unmapped or misaligned, the block stops."""
        address = self.registers[base] + offset
        if base in self.chunk.survey.stack_pointers:  # one test does for both
            depth = self.code.keep(address - STACK_LIMIT)
            self.stop_if(depth.has(~(limits.STACK_SIZE - size)))
            return depth, layout.STACK
        address = self.code.keep(address)
        page = self.code.keep(layout.page_of(self.code, address))
        self.stop_if(page.equals(0))
        if size > 1:
            self.stop_if(address.has(size - 1))
        return self.code.keep(page + (address & IN_PAGE))

    # Floating point

    def float_bits(self, number: int, size: int = 4) -> Int:
        return self.code.cells(GUEST, 8 * size)[layout.FLOATS + 4 * number]

    def set_float_bits(self, number: int, bits: Word, size: int = 4) -> None:
        self.code.cells(GUEST, 8 * size)[layout.FLOATS + 4 * number] = bits

    def real(self, number: int, kind: Scalar) -> Real:
        if not kind.is_float:
            return Real(f"(f64.convert_i64_s {self.float_bits(number).text})")
        loaded = f"(f{kind.bits}.load {self.code.operand(GUEST, layout.FLOATS + 4 * number)})"
        return self.code.keep(Real(loaded if kind is Scalar.F64 else f"(f64.promote_f32 {loaded})"))

    def set_real(self, number: int, kind: Scalar, value: Real) -> None:
        place = self.code.operand(GUEST, layout.FLOATS + 4 * number)
        rounded = value.text if kind is Scalar.F64 else f"(f32.demote_f64 {value.text})"
        self.code.add(f"(f{kind.bits}.store {place} {rounded})")
