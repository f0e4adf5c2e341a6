"""`debugger_frames.Frames`, in translated code."""

from __future__ import annotations

from itertools import compress
from typing import TYPE_CHECKING

from glasscc.limits import STACK_SIZE
from glasscc.machine.memory import STACK_LIMIT
from glasscc.machine.registers import SP
from glasscc.machine.translation.blocks import Block
from glasscc.machine.translation.twins import Twin
from glasscc.machine.translation.wasm import Space

if TYPE_CHECKING:
    from glasscc.machine.translation.workspace import Workspace
    from glasscc.runtime.debugger_frames import Frames

# Two words for each of the stack's: one more than the register that it came from, and the value.
LOWEST = 2 * STACK_SIZE
STORED = Space("stored", LOWEST + 4)


class FramesTwin(Twin):
    def __init__(self, frames: Frames) -> None:
        self.stored, self.image = frames.stored, frames.machine.image

    def _sets_stack_pointer(self, index: int) -> bool:
        first = self.image.statements[index].operands[:1]
        return any(operand.kind == "register" and operand.number == SP for operand in first)

    def before(self, block: Block) -> None:
        if self._sets_stack_pointer(block.index):
            self._old_top = block.registers[SP]

    def after(self, block: Block) -> None:
        code, words, registers = block.code, block.code.cells(STORED), block.registers
        if self.image.statements[block.index].instruction.mnemonic == "sw":
            source, offset, base = self.image.values(block.index)
            height = code.keep(registers[base] + (offset - STACK_LIMIT))
            with code.when(height.is_in(0, STACK_SIZE)):
                words[2 * height], words[2 * height, 4] = source + 1, registers[source]
                words[LOWEST] = (height < words[LOWEST]).choose(height, words[LOWEST])
        elif self._sets_stack_pointer(block.index):
            low, high = ((top & ~3) - STACK_LIMIT for top in (self._old_top, registers[SP]))
            low = (low < words[LOWEST]).choose(words[LOWEST], low)
            with code.counting(low, code.keep(high), 4) as height:
                words[2 * height] = 0

    def weight(self) -> int:
        return len(self.stored)

    def arrive(self, workspace: Workspace) -> bool:
        words = workspace.words(STORED)
        words[LOWEST // 4] = min(self.stored, default=STACK_LIMIT + STACK_SIZE) - STACK_LIMIT
        for address, (register, value) in self.stored.items():
            place = (address - STACK_LIMIT) // 2
            words[place], words[place + 1] = register + 1, value
        return True

    def depart(self, workspace: Workspace, is_over: bool) -> None:
        words = workspace.words(STORED)
        places = range(words[LOWEST // 4] // 2, LOWEST // 4, 2)
        self.stored.clear()
        for place in compress(places, words[places.start : places.stop : 2]):
            self.stored[STACK_LIMIT + 2 * place] = words[place] - 1, words[place + 1]
