"""`calls.py`, in translated code. Only a new warning needs the interpreter."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING

from glasscc.machine import calls
from glasscc.machine.calls import MOST_ABANDONED, MOST_CALLS, PRESERVED, Call, Calls
from glasscc.machine.processor import address_of
from glasscc.machine.registers import RA, SP
from glasscc.machine.translation.blocks import Block
from glasscc.machine.translation.layout import GUEST, REGISTERS, Why
from glasscc.machine.translation.twins import Twin
from glasscc.machine.translation.wasm import Code, Int, Routine, Space, Word

if TYPE_CHECKING:
    from glasscc.machine.translation.workspace import Workspace

# A call is its site, its entry, a bit for each excused register, and the preserved ones.
RECORD = struct.Struct(f"<{3 + len(PRESERVED)}i")
SITE, ENTRY, EXCUSED, SAVED = 0, 4, 8, 12
TOP, FORGOTTEN, FOLLOWED, WARNS, WARNED = 0, 4, 8, 12, 16  # and then the entries warned of
BOTTOM = 256  # a record that matches no return, below the first real one
FULL = BOTTOM + MOST_CALLS * RECORD.size
CALLS = Space("calls", FULL + 2 * RECORD.size)


class CallsTwin(Twin):
    def __init__(self, watcher: Calls) -> None:
        self.watcher, self.image = watcher, watcher.machine.image
        operands = (
            operand for statement in self.image.statements for operand in statement.operands
        )
        named = {operand.number for operand in operands if operand.kind == "register"} | {SP}
        # A register that the program never names cannot change.
        self.followed = {n: register for n, register in enumerate(PRESERVED) if register in named}

    def jumping(self, block: Block, target: Word) -> None:
        mnemonic = self.image.statements[block.index].instruction.mnemonic
        values = self.image.values(block.index)
        if mnemonic == "jr" or (mnemonic == "jalr" and values[0] == 0):
            self._returning(block, target, through=values[-1])
        elif mnemonic in calls.JUMPS_AND_LINKS:
            self._calling(block, target)
        elif isinstance(target, Int):
            with block.code.when(target.equals((values[-1] - address_of(0)) // 4)):
                self._calling(block, target)

    def _calling(self, block: Block, target: Word) -> None:
        code, words = block.code, block.code.cells(CALLS)
        top = words[TOP] = code.keep(words[TOP] + RECORD.size)
        words[top, SITE], words[top, ENTRY], words[top, EXCUSED] = block.index, target, 0
        for n, register in self.followed.items():
            words[top, SAVED + 4 * n] = block.registers[register]
        with code.when(top > FULL):
            code.call(forget_oldest)

    def _returning(self, block: Block, target: Word, through: int) -> None:
        code, words = block.code, block.code.cells(CALLS)
        top = code.keep(words[TOP])
        differences = (words[top, SITE] + 1) ^ target
        for n, register in self.followed.items():
            differences |= words[top, SAVED + 4 * n] ^ block.registers[register]
        words[TOP] = top - RECORD.size
        with code.when(differences.is_set):
            words[TOP] = top
            is_warning_due = code.call(leave_unusually, target, through == RA)
            block.stop_if(is_warning_due.is_set, Why.WATCHED)

    def weight(self) -> int:
        return len(self.watcher.stack)

    def arrive(self, workspace: Workspace) -> bool:
        watcher, memory = self.watcher, workspace.bytes(CALLS)
        warns = watcher.warns and len(watcher.warnings) < calls.MOST_WARNINGS
        warned = [*watcher.warnings, *[-1] * calls.MOST_WARNINGS][: calls.MOST_WARNINGS]
        top, followed = (
            BOTTOM + RECORD.size * len(watcher.stack),
            sum(1 << n for n in self.followed),
        )
        head = top, watcher.forgotten, followed, warns, *warned
        struct.pack_into(f"<{len(head)}i", memory, TOP, *head)
        struct.pack_into("<i", memory, BOTTOM + SITE, -2)
        for level, call in enumerate(watcher.stack, 1):
            excused = sum(1 << PRESERVED.index(register) for register in call.excused)
            place = BOTTOM + level * RECORD.size
            RECORD.pack_into(memory, place, call.site, call.entry, excused, *call.preserved)
        return True

    def depart(self, workspace: Workspace, is_over: bool) -> None:
        watcher, memory = self.watcher, workspace.bytes(CALLS)
        top, watcher.forgotten = struct.unpack_from("<2i", memory, TOP)
        now, records = watcher.machine.cpu.registers, memory[BOTTOM : top + RECORD.size]
        watcher.stack[:] = [
            Call(
                site,
                entry,
                tuple(saved[n] if n in self.followed else now[r] for n, r in enumerate(PRESERVED)),
                frozenset(r for n, r in enumerate(PRESERVED) if excused >> n & 1),
            )
            for site, entry, excused, *saved in RECORD.iter_unpack(records[RECORD.size :])
        ]


@Routine
def forget_oldest(code: Code) -> None:
    words, dropped, first = code.cells(CALLS), MOST_CALLS // 2 * RECORD.size, BOTTOM + RECORD.size
    code.copy(CALLS, first, first + dropped, words[TOP] - BOTTOM - dropped)
    words[TOP] -= dropped
    words[FORGOTTEN] += MOST_CALLS // 2


@Routine
def leave_unusually(code: Code, target: Int, is_through_ra: Int) -> None:
    """Gives 1, having changed nothing, if a warning is due."""
    words = code.cells(CALLS)
    top = code.keep(words[TOP])
    with code.when(is_through_ra.equals(0)):
        is_level = words[top, SAVED].equals(code.cells(GUEST)[REGISTERS + 4 * SP])
        code.give_if(~is_level | ~(words[top, SITE] + 1).equals(target))
        code.give(code.call(end_call, top))
    with code.when(top.equals(BOTTOM)):
        words[FORGOTTEN] -= (words[FORGOTTEN] > 0) * 1
    lowest = code.keep(top - MOST_ABANDONED * RECORD.size)
    search = code.counting(top, (lowest > BOTTOM).choose(lowest, BOTTOM), -RECORD.size)
    with search as call, code.when((words[call, SITE] + 1).equals(target)):
        code.give(code.call(end_call, call))


@Routine
def end_call(code: Code, call: Int) -> None:
    words, changed = code.cells(CALLS), code.keep(call & 0)
    for n, register in enumerate(PRESERVED):
        is_same = words[call, SAVED + 4 * n].equals(code.cells(GUEST)[REGISTERS + 4 * register])
        code.set(changed, changed | ~is_same * (1 << n))
    code.set(changed, changed & words[FOLLOWED])
    is_due = words[WARNS].is_set & (changed & ~words[call, EXCUSED]).is_set
    for n in range(calls.MOST_WARNINGS):
        is_due &= ~words[WARNED + 4 * n].equals(words[call, ENTRY])
    code.give_if(is_due, 1)
    caller = words[TOP] = code.keep(call - RECORD.size)
    words[caller, EXCUSED] |= changed
