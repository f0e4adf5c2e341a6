"""The work that goes beside one three-address instruction: moving tags, and checking accesses.

A hook runs just before the first machine instruction of its translation, when every operand is
still in its home. The MIPS itself is untouched.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from glasscc import limits
from glasscc.arithmetic import Scalar
from glasscc.frontend.types import ILP32, Array, Struct, element_of
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import read_by
from glasscc.listing import Line
from glasscc.machine import faults
from glasscc.machine.memory import NEAR_NULL, STACK_LIMIT
from glasscc.machine.registers import FP, NAMES, SP, V0
from glasscc.runtime import heap, mistakes
from glasscc.runtime.routines import Routine
from glasscc.runtime.shadow import LIBRARY, NULL, Activation, Region, Tag, written_name

if TYPE_CHECKING:
    from glasscc.runtime.watcher import Watcher

Hook = Callable[[], None]
RESULT = "$v0"
LINKAGE = 8  # the prologue puts $fp this far below the caller's $sp


class Hooks:
    """Makes the hooks of one function. Each `Callable` that it gives is for the running machine."""

    def __init__(self, watcher: Watcher, routine: Routine) -> None:
        self.watcher, self.routine, self.shadow = watcher, routine, watcher.shadow
        self.registers, self.word_at = watcher.machine.cpu.registers, watcher.word_at
        own_scalars = frozenset(v for v in routine.function.locals if v.scalar and v.span)
        is_thorough = watcher.tracks_every_local and not routine.is_library
        self.tracked = own_scalars if is_thorough else routine.doubtful | routine.pointed_at

    def at(self, line: Line, before: Line | None) -> Iterator[Hook]:
        """Those for one machine instruction. `before` is None for the function's first."""
        if before is None:
            yield self.enter()
        elif line.text.split() == ["jr", "$ra"]:
            yield self.leave()
        elif line.origin and line.origin is not before.origin:
            yield from self.before(line.origin)

    def before(self, instruction: ir.Instruction) -> Iterator[Hook]:
        if self.routine.is_allocator:
            return
        if self.routine.doubtful:
            yield from self.first_reads(instruction)
        match instruction:
            case ir.Copy(dest, source):
                if dest.scalar is Scalar.POINTER:
                    yield from self.pass_on(dest, source, self.tag(source))
                if dest in self.tracked:
                    yield self.mark(dest)
            case ir.Offset(dest, base, _, part):
                is_direct = isinstance(part, ir.Element) and part.length is not None
                if is_direct and dest in self.routine.accessed and not self.routine.is_library:
                    yield self.subscript(instruction)
                yield from self.pass_on(dest, base, self.tag_or_null(base))
            case ir.Load(dest, address) if dest in self.routine.carriers or not self.is_private(
                address
            ):
                yield self.load(instruction)
            case ir.Store(address, value) if self.has_tag(value) or not self.is_private(address):
                yield self.store(instruction)
            case ir.Allocate():
                yield self.allocate(instruction)
                yield self.mark(instruction.dest)
            case ir.Call(_, function) if function not in ir.PRIMITIVES:
                yield self.call(instruction)
            case ir.Return(value) if value and value.scalar is Scalar.POINTER:
                yield self.hand_back(value)

    # Operands

    def is_private(self, operand: Operand) -> bool:
        is_own = isinstance(operand, Address) and self.routine.is_library
        return is_own or operand in self.routine.private

    def has_tag(self, operand: Operand) -> bool:
        return operand.scalar is Scalar.POINTER or operand in self.routine.carriers

    def place(self, variable: Var) -> Callable[[], int]:
        if variable.role == "global":
            address = self.watcher.address_of(variable)
            return lambda: address
        registers, offset = self.registers, self.routine.frame.variables[variable]
        return lambda: registers[FP] + offset

    def value(self, operand: Operand) -> Callable[[], int]:
        if isinstance(operand, Const):
            number = int(operand.value)
            return lambda: number
        if isinstance(operand, Address):
            return self.place(operand.variable)
        if register := self.routine.allocation.registers.get(operand):
            registers, index = self.registers, NAMES.index(register)
            return lambda: registers[index]
        place, word_at = self.place(operand), self.word_at
        return lambda: word_at(place())

    def tag(self, operand: Operand) -> Callable[[], Tag]:
        shadow, stack = self.shadow, self.shadow.stack
        if self.is_private(operand):
            return lambda: LIBRARY
        match operand:
            case Address(variable) if variable.role == "global":
                region = self.watcher.region_of(variable)
                return lambda: region
            case Address(variable):
                return lambda: shadow.local(stack[-1], variable)
            case Var() if operand in self.routine.carriers:
                home = self.routine.home(operand)
                return lambda: stack[-1].tags.get(home)
            case Var(scalar=Scalar.POINTER) if operand.role != "temporary":
                return self.tag_of_variable(operand)
        return lambda: None

    def tag_of_variable(self, variable: Var) -> Callable[[], Tag]:
        place, word_at, words = self.place(variable), self.word_at, self.shadow.words

        def stored() -> Tag:
            word = words.get(address := place())
            return word[1] if word and word[0] == word_at(address) else None

        if variable not in self.routine.doubtful:
            return stored
        wild = Region("wild", name=f"`{written_name(variable)}`")
        return lambda: stored() if self.is_assigned(variable) else wild

    def tag_or_null(self, base: Operand) -> Callable[[], Tag]:
        tag, value = self.tag(base), self.value(base)
        return lambda: tag() or (None if value() else NULL)

    def pass_on(self, dest: Var, source: Operand, tag: Callable[[], Tag]) -> Iterator[Hook]:
        """`dest` takes the tag of `source`."""
        stack, words = self.shadow.stack, self.shadow.words
        if dest in self.routine.carriers:
            home = self.routine.home(dest)

            def to_temporary() -> None:
                stack[-1].tags[home] = tag()

            yield to_temporary
        elif dest.role != "temporary":
            place, value = self.place(dest), self.value(source)

            def to_variable() -> None:
                if region := tag():
                    words[place()] = value(), region
                else:
                    words.pop(place(), None)

            yield to_variable

    # Locals that have no value yet

    def is_assigned(self, variable: Var) -> bool:
        region = self.shadow.local(self.shadow.stack[-1], variable)
        return self.shadow.is_assigned(region, region.start, region.size)

    def mark(self, variable: Var) -> Hook:
        shadow, marks = self.shadow, b"\1" * variable.size

        def hook() -> None:
            shadow.live[shadow.local(shadow.stack[-1], variable)][:] = marks

        return hook

    def first_reads(self, instruction: ir.Instruction) -> Iterator[Hook]:
        for operand in read_by(instruction):
            if isinstance(operand, Var) and operand in self.routine.doubtful:

                def hook(variable: Var = operand) -> None:
                    if not self.is_assigned(variable):
                        name = f"`{written_name(variable)}`"
                        self.watcher.warn(name, instruction.span, variable.span)

                yield hook

    # Accesses

    def subscript(self, instruction: ir.Offset) -> Hook:
        assert isinstance(instruction.part, ir.Element) and instruction.part.length
        each, length = ILP32.size_of(instruction.part.type), instruction.part.length
        distance, extent = self.value(instruction.distance), each * length

        def hook() -> None:
            if not 0 <= distance() < extent:
                self.watcher.stop(mistakes.subscript(instruction.span, distance() // each, length))

        return hook

    def load(self, instruction: ir.Load) -> Hook:
        dest, shadow, watcher = instruction.dest, self.shadow, self.watcher
        size, live = scalar_of(dest).size, shadow.live
        pointer, tag = self.value(instruction.address), self.tag(instruction.address)
        home = self.routine.home(dest) if dest in self.routine.carriers else None
        wants_value = not (instruction.is_part_of_block or self.routine.is_library)
        text = mistakes.named(instruction.span, "a value") if wants_value else ""
        wild = Region("wild", name=mistakes.named(instruction.span, "a pointer")) if text else None

        def hook() -> None:
            address, region = pointer(), tag()
            is_blank = False
            if region is None:
                if 0 <= address < NEAR_NULL:
                    watcher.refuse_access(instruction, None, address, size)
            elif region is not LIBRARY:
                offset, marks = address - region.start, live.get(region)
                has_ended = marks is None and region.kind not in ("global", "literal")
                if has_ended or not 0 <= offset <= region.size - size:
                    watcher.refuse_access(instruction, region, address, size)
                elif wants_value and marks and not marks[offset]:
                    is_blank = not shadow.is_assigned(region, address, size)
                    if is_blank and region.kind == "local" and not _is_byte_of(region, size):
                        watcher.warn(text, instruction.span, region.span)
            if home is not None:
                word = shadow.words.get(address)
                found = word[1] if word and word[0] == self.word_at(address) else None
                shadow.stack[-1].tags[home] = wild if is_blank else found

        return hook

    def store(self, instruction: ir.Store) -> Hook:
        shadow, watcher, stored = self.shadow, self.watcher, instruction.value
        size, live, words = scalar_of(stored).size, shadow.live, shadow.words
        pointer, tag = self.value(instruction.address), self.tag(instruction.address)
        has_tag, ones = self.has_tag(stored), b"\1" * size
        value, value_tag = self.value(stored if has_tag else Const(0)), self.tag(stored)

        def hook() -> None:
            address, region = pointer(), tag()
            if region is None:
                if 0 <= address < NEAR_NULL:
                    watcher.refuse_access(instruction, None, address, size)
                shadow.has_missed_stores = True
            elif region is not LIBRARY:
                offset, marks = address - region.start, live.get(region)
                is_closed = marks is None and region.kind != "global"
                if is_closed or not 0 <= offset <= region.size - size:
                    watcher.refuse_access(instruction, region, address, size)
                    shadow.has_missed_stores = True  # the checks are off, and it goes ahead
                elif marks is not None:
                    marks[offset : offset + size] = ones
            if has_tag and (carried := value_tag()):
                words[address] = value(), carried
            elif words:
                words.pop(address & -4, None)

        return hook

    def allocate(self, array: ir.Allocate) -> Hook:
        shadow, frame, each = self.shadow, self.routine.frame, ILP32.size_of(array.element)
        length, below = self.value(array.length), self.value(array.below or Const(0))
        place = None if self.routine.function.tuning else self.place(array.dest)
        name, key = written_name(array.dest), self.array_key(array)

        def hook() -> None:
            active, size = shadow.stack[-1], length() * each
            top = below() or active.frame_pointer + frame.outgoing - frame.size
            start = (top - size) & -4
            if size < 0 or start < STACK_LIMIT:
                raise faults.array_length(length())
            for other in [k for k, old in active.regions.items() if k % 2 and old.start < top]:
                del shadow.live[active.regions.pop(other)]  # its block has ended
            type_, owner = Array(array.element, length()), active.name
            region = Region("local", start, size, name, array.dest.span, type_, owner)
            active.regions[key], shadow.live[region] = region, bytearray(size)
            if place:
                shadow.words[place()] = start, region

        return hook

    def array_key(self, array: ir.Allocate) -> int:
        """In `Activation.regions`: odd, so that it is no variable's offset."""
        return self.routine.frame.variables[array.dest] + 1

    # Calls

    def call(self, instruction: ir.Call) -> Hook:
        shadow, dest = self.shadow, instruction.dest
        tags = [self.tag(a) for a in instruction.arguments if a.scalar is Scalar.POINTER]
        home = self.routine.home(dest) if dest in self.routine.carriers and dest else ""

        def hook() -> None:
            shadow.passing = instruction, home, [tag() for tag in tags]

        return hook

    def enter(self) -> Hook:
        """Goes before the prologue, so the arguments are still where the caller put them."""
        shadow, registers, word_at = self.shadow, self.registers, self.word_at
        routine, function, frame = self.routine, self.routine.function, self.routine.frame
        pointers = [
            (frame.variables[p], NAMES.index(frame.arrivals[p]) if p in frame.arrivals else 0)
            for p in function.parameters
            if p.scalar is Scalar.POINTER
        ]
        is_allocator = routine.is_allocator

        def hook() -> None:
            call, home, tags = shadow.passing or (None, "", [LIBRARY] * len(pointers))
            shadow.passing, base = None, registers[SP] - LINKAGE
            activation = Activation(function, frame, base, call, home, keeper=shadow.era)
            if is_allocator and call:
                self.enter_allocator(activation, tags)
            for (offset, register), tag in zip(pointers, tags, strict=False):
                if tag:
                    value = registers[register] if register else word_at(base + offset)
                    shadow.words[base + offset] = value, tag
                else:
                    shadow.words.pop(base + offset, None)
            shadow.stack.append(activation)

        return hook

    def enter_allocator(self, activation: Activation, tags: list[Tag]) -> None:
        arrivals = self.routine.frame.arrivals.values()
        activation.arguments = tuple(self.registers[NAMES.index(r)] & 0xFFFF_FFFF for r in arrivals)
        if tags and self.watcher.is_strict:
            name = self.routine.function.span.text
            heap.check_release(self.shadow, name, activation.arguments[0], tags[0])
        is_full = len(self.shadow.blocks) >= limits.LIVE_BLOCKS
        if is_full and self.routine.function.span.text != "free":
            self.watcher.stop(faults.block_limit())

    def hand_back(self, result: Operand) -> Hook:
        stack, tag = self.shadow.stack, self.tag(result)

        def hook() -> None:
            stack[-1].tags[RESULT] = tag()

        return hook

    def leave(self) -> Hook:
        """Goes before the `jr $ra` that every `return` leads to."""
        shadow, registers = self.shadow, self.registers

        def hook() -> None:
            finished = shadow.leave()
            tag = finished.tags.get(RESULT)
            if finished.arguments:
                tag = heap.record(shadow, finished, registers[V0])
            if finished.result_home != "":
                shadow.stack[-1].tags[finished.result_home] = tag

        return hook


def _is_byte_of(region: Region, size: int) -> bool:
    """Code that copies a struct a byte at a time has every right to read its padding."""
    return size == 1 and region.type is not None and isinstance(element_of(region.type), Struct)
