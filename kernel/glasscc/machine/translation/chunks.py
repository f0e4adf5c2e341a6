"""Cut the code into chunks, and a chunk into basic blocks, and translate it as one function.

(loop $dispatch                  a backward or computed jump sets `pc`, and comes here
  (block $at7 (block $at0
    (br_table $at0 … $at7 …))
    code from 0)                 a forward jump is a plain `br $at7`
    code from 7)
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from glasscc.machine.faults import Fault
from glasscc.machine.memory import TEXT_BASE
from glasscc.machine.objects import Statement
from glasscc.machine.registers import FP, SP
from glasscc.machine.semantics import shape_of
from glasscc.machine.translation import layout
from glasscc.machine.translation.blocks import Block
from glasscc.machine.translation.layout import CHUNK, GUEST, Why, stop_code
from glasscc.machine.translation.shapes import SHAPES
from glasscc.machine.translation.twins import Twin
from glasscc.machine.translation.wasm import Code, Unit

if TYPE_CHECKING:
    from glasscc.machine.emulator import Machine

ENDS_A_BLOCK = ("branches", "jump", "system_call")


class Survey:
    """What is known of the whole program."""

    def __init__(self, machine: Machine) -> None:
        self.machine, statements = machine, machine.image.statements
        self.leaders = {(address - TEXT_BASE) // 4 for address in machine.image.labels.values()}
        self.leaders.update(range(0, len(statements), CHUNK), [machine.image.entry])
        for index, statement in enumerate(statements):
            name = shape_of(statement.instruction.semantics).name
            if name not in SHAPES or name.startswith(ENDS_A_BLOCK):
                is_likely = (
                    name.startswith("branches") and statement.instruction.mnemonic[-1] == "l"
                )
                self.leaders.update(range(index + 1, index + 2 + is_likely))
        self.stack_pointers = {SP, FP} if any(map(_sets_frame_pointer, statements)) else {SP}

    def extent(self, number: int) -> range:
        return range(number * CHUNK, min((number + 1) * CHUNK, self.machine.cpu.end))


def _sets_frame_pointer(statement: Statement) -> bool:
    """A program that never does so may use `$fp` as one more register."""
    operands = statement.operands
    if not operands or operands[0].number != FP:
        return False
    return any(operand.kind == "register" and operand.number == SP for operand in operands)


class Chunk:
    def __init__(self, survey: Survey, number: int, twins: Sequence[Twin]) -> None:
        self.survey, self.number, self.twins = survey, number, twins
        self.indexes = survey.extent(number)
        self.starts = [index for index in self.indexes if index in survey.leaders]
        self.code = Code(parameters=1)
        self.pc = self.code.parameters[0]
        self.fuel = self.code.keep(self.code.cells(GUEST)[layout.FUEL])

    def translate(self) -> Unit:
        """The function takes the index to start at, and gives a `stop_code`."""
        code, indexes = self.code, self.indexes
        code.add("block $stop (result i64) loop $dispatch block $stray")
        code.add(" ".join(f"block $at{start}" for start in reversed(self.starts)))
        table = " ".join(f"$at{i}" if i in self.survey.leaders else "$stray" for i in indexes)
        code.add(f"(br_table {table} $stray (i32.wrap_i64 {(self.pc - indexes.start).text}))")
        for start, stop in pairwise([*self.starts, indexes.stop]):
            code.add("end loop $again")
            self._block(Block(self, range(start, stop), self.twins))
            code.add("end")
        code.set(self.pc, indexes.stop)
        code.add("end end")
        is_here = (self.pc >> CHUNK.bit_length() - 1).equals(self.number)
        code.add((self.pc | is_here.choose(stop_code(Why.STRAY, 0), 0)).text)
        code.add("end")
        code.cells(GUEST)[layout.FUEL] = self.fuel
        code.add("return")
        return code.unit(slot=self.number)

    def _block(self, block: Block) -> None:
        """A block is paid for as it begins. If it stops early, it says how much to give back."""
        self.code.set(self.fuel, self.fuel - len(block.indexes))
        block.stop_if(self.fuel < 0, Why.SPENT)
        machine = self.survey.machine
        for index in block.indexes:
            block.index = index
            shape = shape_of(machine.image.statements[index].instruction.semantics)
            try:
                machine.plain(index)
            except Fault:  # it cannot even be decoded
                block.stop()
                return
            for twin in self.twins:
                twin.before(block)
            if shape.name not in SHAPES:
                block.stop()
                return
            SHAPES[shape.name](block, *shape.arguments, *machine.image.values(index))
            for twin in self.twins:
                twin.after(block)
