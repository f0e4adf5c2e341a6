"""The frames of hand-written MIPS. A frame is whatever `$sp` has passed over since its call."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy

from glasscc.machine.calls import Calls
from glasscc.machine.memory import STACK_END, STACK_LIMIT, STACK_TOP
from glasscc.machine.processor import address_of
from glasscc.machine.registers import FP, NAMES, RA, SP
from glasscc.machine.semantics import Step
from glasscc.machine.translation.twins import Twin
from glasscc.runtime.debugger_views import peek, spelt
from glasscc.runtime.moments import Mark, Record, Role, Slot

OLDEST, NEWEST = 3, 20  # the frames that are shown of a deep stack
WORDS_AT_EACH_END = 24  # and the words of a large frame


class Frames:
    """Notes which register each word of the stack was stored from, until the word is popped."""

    def __init__(self, calls: Calls) -> None:
        self.calls, self.machine = calls, calls.machine
        self.stored: dict[int, tuple[int, int]] = {}  # by address: the register, and its value
        self._inner, self.machine.instrument = self.machine.instrument, self._instrumented
        self.machine.booster.add_twin(self._twin, self._inner)

    def _twin(self) -> Twin:
        from glasscc.runtime.translated.frames_twin import FramesTwin

        return FramesTwin(self)

    def records(self) -> list[Record]:
        depth = len(self.calls.stack)
        hidden = self.calls.depth + 1 - OLDEST - NEWEST
        if hidden < 2:
            return [self._record(level) for level in range(depth + 1)]
        oldest = 0 if self.calls.forgotten else min(OLDEST, depth)
        newest = range(max(1, oldest, depth + 1 - NEWEST), depth + 1)
        count = self.calls.depth + 1 - oldest - len(newest)
        fold = Record("folded", "folded", f"{count:,} more calls")
        return [*map(self._record, range(oldest)), fold, *map(self._record, newest)]

    def _record(self, level: int) -> Record:
        """Level 0 is the code that the program started in, which nothing called."""
        calls, registers, image = self.calls, self.machine.cpu.registers, self.machine.image
        is_newest = level == len(calls.stack)
        bottom = registers[SP] if is_newest else calls.stack[level].stack_pointer
        if level:
            call = calls.stack[level - 1]
            top, title = call.stack_pointer, calls.name_of(call.entry, call.site)
            note = f"called from line {image.statements[call.site].span.line}"
        else:
            # A program may use the word that `$sp` starts at, without pushing.
            top = STACK_TOP + 4 * (STACK_TOP in self.stored)
            is_named = address_of(image.entry) in image.labels.values()
            title, note = calls.name_of(image.entry) if is_named else "the program", ""
        key, addresses = f"call {calls.forgotten + level}", range((top - 1) & ~3, bottom - 1, -4)
        marks = [Mark("$sp", bottom)] if is_newest else []
        marks += [Mark("$fp", registers[FP])] if registers[FP] in addresses else []
        slots = tuple(self._slots(key, addresses, bottom))
        return Record(key, "frame", title, slots, note, tuple(marks), base="$sp")

    def _slots(self, key: str, addresses: range, bottom: int) -> Iterator[Slot]:
        hidden = addresses[WORDS_AT_EACH_END:-WORDS_AT_EACH_END]
        if len(hidden) < 2:
            yield from (self._slot(key, address, bottom) for address in addresses)
            return
        yield from self._slots(key, addresses[:WORDS_AT_EACH_END], bottom)
        yield Slot(f"{key} more", "…", note=f"{len(hidden):,} more words")
        yield from self._slots(key, addresses[-WORDS_AT_EACH_END:], bottom)

    def _slot(self, key: str, address: int, bottom: int) -> Slot:
        value, statements = peek(self.machine.cpu.memory, address), self.machine.image.statements
        register, stored = self.stored.get(address, (0, 0))
        name, note = NAMES[register] if register and stored == value else "", ""
        role: Role = "data"
        if name and register == RA:
            role, site = "return address", (value - address_of(1)) // 4
            if 0 <= site < len(statements) - 1:
                note = f"to line {statements[site + 1].span.line}"
        elif name:
            role = "temporary" if name[1] in "tv" else "saved register"
        text, place = spelt(value, address), address & 0xFFFF_FFFF
        return Slot(f"{key} {place:x}", name, text, role, place, address - bottom, note=note)

    # Watching

    def _instrumented(self, index: int, step: Step) -> Step:
        step, statement = self._inner(index, step), self.machine.image.statements[index]
        if statement.instruction.mnemonic == "sw":
            return self._storing(step, *self.machine.image.values(index))
        if any(o.kind == "register" and o.number == SP for o in statement.operands[:1]):
            return self._popping(step)
        return step

    def _storing(self, step: Step, source: int, offset: int, base: int) -> Step:
        registers, stored = self.machine.cpu.registers, self.stored

        def store() -> int:
            after = step()
            if STACK_LIMIT <= (address := registers[base] + offset) < STACK_END:
                stored[address] = source, registers[source]
            return after

        return store

    def _popping(self, step: Step) -> Step:
        registers, stored = self.machine.cpu.registers, self.stored

        def pop() -> int:
            before, after = registers[SP], step()
            popped = range(before & ~3, registers[SP] & ~3, 4)
            for address in popped if len(popped) <= len(stored) else [*stored]:
                if address in popped:
                    stored.pop(address, None)
            return after

        return pop

    # Going back in time

    def copy(self) -> Frames:
        twin = copy(self)
        twin.stored = dict(self.stored)
        return twin

    def restore(self, earlier: Frames) -> None:
        self.stored.clear()
        self.stored.update(earlier.stored)

    def weight(self) -> int:
        return len(self.stored) // 8
