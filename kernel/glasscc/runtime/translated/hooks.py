"""`hooks.py`, in translated code. Which hooks an instruction gets is inherited.

To call one of these hooks is to write its code into the block that is being translated.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from glasscc import limits
from glasscc.arithmetic import Scalar
from glasscc.frontend.types import ILP32
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import read_by
from glasscc.machine.memory import STACK_LIMIT
from glasscc.machine.registers import A0, NAMES, RA, SP, V0
from glasscc.machine.translation.layout import GUEST, Why, located
from glasscc.machine.translation.wasm import Cells, Code, Int, Test, Word, known_later
from glasscc.runtime import mistakes
from glasscc.runtime.hooks import LINKAGE, Hook, Hooks
from glasscc.runtime.hooks_optimised import OptimisedHooks
from glasscc.runtime.routines import Routine
from glasscc.runtime.shadow import LIBRARY, NULL, Region, written_name
from glasscc.runtime.translated import ledger as at
from glasscc.runtime.translated.catalogue import flags_of

if TYPE_CHECKING:
    from glasscc.runtime.translated.watcher_twin import WatcherTwin

Later = Callable[[], Any]  # writes the code for a value, and gives that value


class _CurrentRegisters:
    def __init__(self, twin: WatcherTwin) -> None:
        self.twin = twin

    def __getitem__(self, number: int) -> Int:
        return self.twin.block.registers[number]


class TranslatedHooks(Hooks):
    def __init__(self, twin: WatcherTwin, routine: Routine) -> None:
        super().__init__(twin.watcher, routine)
        self.twin, self.catalogue = twin, twin.catalogue
        self.slots = twin.catalogue.slots(routine.function)
        # With these two replaced, `place` and `value` write code too.
        self.registers: Any = _CurrentRegisters(twin)
        self.word_at: Any = lambda address: self.code.cells(GUEST)[located(self.code, address)]

    @property
    def code(self) -> Code:
        return self.twin.block.code

    @property
    def words(self) -> Cells:
        return self.code.cells(at.LEDGER)

    def kept(self, value: Word) -> Int:
        return self.code.keep(known_later(value))

    def refuse_if(self, test: Test) -> None:
        if self.watcher.is_strict:
            self.twin.block.stop_if(test, Why.DOOMED)

    def slot(self, home: str | int) -> tuple[Int, int]:
        return self.words[at.TOP], self.slots.tags[home]

    # Tags

    def tag(self, operand: Operand) -> Later:
        static = self.catalogue.static_tag
        if self.is_private(operand):
            return lambda: static(LIBRARY)
        match operand:
            case Address(variable) if variable.role == "global":
                return lambda: static(self.watcher.region_of(variable))
            case Address(variable):
                return lambda: self.local(variable)
            case Var() if operand in self.routine.carriers:
                return lambda: self.kept(self.words[self.slot(self.routine.home(operand))])
            case Var(scalar=Scalar.POINTER) if operand.role != "temporary":
                return lambda: self._tag_of_variable(operand)
        return lambda: 0

    def _tag_of_variable(self, variable: Var) -> Int:
        stored = self.code.call(at.tag_at, self.place(variable)())
        if variable not in self.routine.doubtful:
            return stored
        wild = self.catalogue.static_tag(Region("wild", name=f"`{written_name(variable)}`"))
        return self.kept(self.is_blank(variable).choose(wild, stored))

    def tag_or_null(self, base: Operand) -> Later:
        def tag() -> Int:
            own, is_null = self.kept(self.tag(base)()), known_later(self.value(base)()).equals(0)
            return (own.equals(0) & is_null).choose(self.catalogue.static_tag(NULL), own)

        return tag

    def pass_on(self, dest: Var, source: Operand, tag: Later) -> Iterator[Hook]:
        def to_temporary() -> None:
            self.words[self.slot(self.routine.home(dest))] = tag()

        def to_variable() -> None:
            self.code.call(at.set_tag, self.place(dest)(), self.value(source)(), tag())

        if dest in self.routine.carriers:
            yield to_temporary
        elif dest.role != "temporary":
            yield to_variable

    # Locals

    def local(self, variable: Var) -> Int:
        words, offset, number = (
            self.words,
            self.routine.frame.variables[variable],
            self.catalogue.number,
        )
        slot = words[at.TOP], self.slots.regions[offset]
        record = self.kept(words[slot])
        with self.code.when(record.equals(0)):
            start = words[words[at.TOP], at.FRAME_POINTER] + offset
            flags = flags_of("local", variable.declared) | at.OPEN
            names = number((self.routine, variable)), number(variable.span)
            mark = variable.role == "parameter"
            made = self.code.call(at.new_local, start, variable.size, flags, *names, mark)
            self.twin.block.stop_if(made.equals(0), Why.WATCHED)
            words[slot] = made
            self.code.set(record, made)
        return record

    def is_blank(self, variable: Var) -> Test:
        start = self.words[self.local(variable), at.START]
        return self.code.call(at.is_blank, start, variable.size).is_set

    def mark(self, variable: Var) -> Hook:
        def hook() -> None:
            start = self.words[self.local(variable), at.START]
            self.code.call(at.set_marks, start, variable.size, 1)

        return hook

    def first_reads(self, instruction: ir.Instruction) -> Iterator[Hook]:
        for operand in read_by(instruction):
            if isinstance(operand, Var) and operand in self.routine.doubtful:

                def hook(variable: Var = operand) -> None:
                    number, what = self.catalogue.number, f"`{written_name(variable)}`"
                    with self.code.when(self.is_blank(variable)):
                        self.code.call(
                            at.warn, number((what, instruction.span)), number(variable.span)
                        )

                yield hook

    # Accesses

    def subscript(self, instruction: ir.Offset) -> Hook:
        assert isinstance(instruction.part, ir.Element) and instruction.part.length
        extent = ILP32.size_of(instruction.part.type) * instruction.part.length
        distance = self.value(instruction.distance)
        return lambda: self.refuse_if(~known_later(distance()).is_in(0, extent))

    def load(self, instruction: ir.Load) -> Hook:
        dest, span, size = instruction.dest, instruction.span, scalar_of(instruction.dest).size
        wants_value = not (instruction.is_part_of_block or self.routine.is_library)

        def hook() -> None:
            code, words = self.code, self.words
            address = self.kept(self.value(instruction.address)())
            tag = self.kept(self.tag(instruction.address)())
            verdict = code.call(at.check_load, tag, address, size, wants_value)
            self.refuse_if(verdict.equals(at.REFUSED))
            if wants_value:
                kind = words[tag, at.FLAGS] & (at.LOCAL | at.OF_STRUCTS * (size == 1))
                what = self.catalogue.number((mistakes.named(span, "a value"), span))
                with code.when(verdict.equals(at.BLANK)), code.when(kind.equals(at.LOCAL)):
                    code.call(at.warn, what, words[tag, at.DECLARED])
            if dest in self.routine.carriers:
                wild = self.catalogue.static_tag(
                    Region("wild", name=mistakes.named(span, "a pointer"))
                )
                found = verdict.equals(at.BLANK).choose(wild, code.call(at.tag_at, address))
                words[self.slot(self.routine.home(dest))] = found

        return hook

    def store(self, instruction: ir.Store) -> Hook:
        stored = instruction.value

        def hook() -> None:
            address = self.kept(self.value(instruction.address)())
            tag = self.tag(instruction.address)()
            verdict = self.code.call(at.check_store, tag, address, scalar_of(stored).size)
            self.refuse_if(verdict.equals(at.REFUSED))
            if not self.watcher.is_strict:  # it goes ahead
                self.words[at.HAS_MISSED_STORES] |= verdict.is_set * 1
            carried = (self.value(stored)(), self.tag(stored)()) if self.has_tag(stored) else (0, 0)
            self.code.call(at.set_tag, address, *carried)

        return hook

    def allocate(self, array: ir.Allocate) -> Hook:
        frame, number = self.routine.frame, self.catalogue.number

        def hook() -> None:
            code, words = self.code, self.words
            active, below = (
                self.kept(words[at.TOP]),
                self.kept(self.value(array.below or Const(0))()),
            )
            size = self.kept(self.value(array.length)() * ILP32.size_of(array.element))
            end = words[active, at.FRAME_POINTER] + (frame.outgoing - frame.size)
            top = self.kept(below.is_set.choose(below, end))
            start = self.kept((top - size) & -4)
            self.twin.block.stop_if((size < 0) | (start < STACK_LIMIT), Why.WATCHED)
            for slot in (slot for key, slot in self.slots.regions.items() if key % 2):
                old = self.kept(words[active, slot])
                with code.when(old.is_set & (words[old, at.START] < top)):
                    code.call(at.end_region, old)
                    words[active, slot] = 0
            flags = flags_of("local", array.element) | at.OPEN
            names = number((self.routine, array)), number(array.dest.span)
            region = code.call(at.new_local, start, size, flags, *names, 0)
            self.twin.block.stop_if(region.equals(0), Why.WATCHED)
            words[active, self.slots.regions[self.array_key(array)]] = region
            if not self.routine.function.tuning:
                code.call(at.set_tag, self.place(array.dest)(), start, region)

        return hook

    # Calls

    def call(self, instruction: ir.Call) -> Hook:
        dest, pointers = instruction.dest, _pointers_among(instruction)
        home = (
            self.slots.tags[self.routine.home(dest)]
            if dest and dest in self.routine.carriers
            else 0
        )
        return lambda: self.announce(instruction, home, [self.tag(p)() for p in pointers])

    def announce(self, call: ir.Call, home: int, tags: list[Word]) -> None:
        words = self.words
        words[at.PASSING_CALL], words[at.PASSING_HOME] = self.catalogue.number(call), home
        words[at.PASSING_RETURN] = self.catalogue.return_addresses[call]
        words[at.PASSING_COUNT] = len(tags)
        for n, tag in enumerate(tags):
            words[at.PASSING_TAGS + 4 * n] = tag

    def enter(self) -> Hook:
        function, frame = self.routine.function, self.routine.frame
        pointers = [p for p in function.parameters if p.scalar is Scalar.POINTER]

        def hook() -> None:
            code, words, base = self.code, self.words, self.registers[SP] - LINKAGE
            is_announced = self.kept(words[at.PASSING_CALL]).is_set
            if self.routine.is_allocator and self.watcher.is_strict:
                with code.when(is_announced):
                    self._check_allocation(takes_block=bool(pointers))
            self.push()
            for n, parameter in enumerate(pointers):
                place, register = base + frame.variables[parameter], frame.arrivals.get(parameter)
                given = words[at.PASSING_TAGS + 4 * n]
                tag = is_announced.choose(given, self.catalogue.static_tag(LIBRARY))
                with code.when(~is_announced | (words[at.PASSING_COUNT] > n)):
                    value = (
                        self.registers[NAMES.index(register)] if register else self.word_at(place)
                    )
                    code.call(at.set_tag, place, value, tag)

        return hook

    def _check_allocation(self, takes_block: bool) -> None:
        words, block, address = self.words, self.twin.block, self.registers[A0]
        if takes_block:
            found, tag = self.code.call(at.block_at, address), words[at.PASSING_TAGS]
            is_bad = found.equals(0) | (tag.is_set & ~tag.equals(found))
            block.stop_if(address.is_set & is_bad, Why.WATCHED)
        if self.routine.function.span.text != "free":
            words[at.IS_FULL] = (words[at.BLOCK_COUNT] >= limits.LIVE_BLOCKS) * 1
            self.refuse_if(words[at.IS_FULL].is_set)

    def push(self) -> None:
        words, size = self.words, self.slots.size
        new, call = self.kept(words[at.NEXT_ACTIVATION]), self.kept(words[at.PASSING_CALL])
        self.twin.block.stop_if(new > at.RECORDS - size, Why.WATCHED)
        words[new, at.PREVIOUS], words[new, at.CALL] = words[at.TOP], call
        words[new, at.ROUTINE] = self.catalogue.routine_number(self.slots)
        words[new, at.FRAME_POINTER] = self.registers[SP] - LINKAGE
        words[new, at.RESULT_HOME] = call.is_set.choose(words[at.PASSING_HOME], 0)
        words[new, at.RETURN] = call.is_set.choose(words[at.PASSING_RETURN], 0)
        if self.routine.is_allocator:
            words[new, at.FIRST_ARGUMENT] = self.registers[A0]
            words[new, at.SECOND_ARGUMENT] = self.registers[A0 + 1]
        for slot in (at.RESULT, *range(at.SLOTS, size, 4)):
            words[new, slot] = 0
        words[at.TOP], words[at.NEXT_ACTIVATION], words[at.PASSING_CALL] = new, new + size, 0

    def hand_back(self, result: Operand) -> Hook:
        def hook() -> None:
            self.words[self.words[at.TOP], at.RESULT] = self.tag(result)()

        return hook

    def leave(self) -> Hook:
        def hook() -> None:
            code, words = self.code, self.words
            done = self.kept(words[at.TOP])
            caller, expected = self.kept(words[done, at.PREVIOUS]), words[done, at.RETURN]
            # The slots would be misread if control went anywhere but back to the caller.
            is_astray = expected.is_set & ~expected.equals(self.registers[RA])
            self.twin.block.stop_if(caller.equals(0) | is_astray, Why.WATCHED)
            for slot in self.slots.regions.values():
                with code.when(words[done, slot].is_set):
                    code.call(at.end_region, words[done, slot])
            words[at.TOP], words[at.NEXT_ACTIVATION] = caller, done
            if self.routine.is_allocator:
                with code.when(words[done, at.CALL].is_set):
                    self._record_allocation(done, caller)
            with code.when(words[done, at.RESULT_HOME].is_set):
                words[caller + words[done, at.RESULT_HOME]] = words[done, at.RESULT]

        return hook

    def _record_allocation(self, done: Int, caller: Int) -> None:
        code, words, name = self.code, self.words, self.routine.function.span.text
        first, second = (
            words[done, n] & 0xFFFF_FFFF for n in (at.FIRST_ARGUMENT, at.SECOND_ARGUMENT)
        )
        site, result = words[done, at.CALL], self.registers[V0]
        size = self.kept({"malloc": first, "calloc": first * second}.get(name, second))
        marked, words[done, at.RESULT] = self.kept(size if name == "calloc" else 0), 0
        old = code.call(at.block_at, first) if name in ("free", "realloc") else self.kept(0)
        has_ended = old.is_set if name == "free" else old.is_set & (result.is_set | size.equals(0))
        with code.when(has_ended):
            code.call(at.release, old, site, (words[caller, at.ROUTINE] < 0) * 1)
        if name not in ("malloc", "calloc", "realloc"):
            return
        with code.when(result.is_set):
            if name == "realloc":
                code.set(marked, (first.is_set & old.equals(0)).choose(size, 0))
            with code.when(marked.is_set):
                code.call(at.set_marks, result, marked, 1)
            with code.when(old.is_set):
                code.set(marked, code.call(at.move_block, old, result, size))
            words[done, at.RESULT] = code.call(at.new_block, result, size, site, marked)


class TranslatedOptimisedHooks(TranslatedHooks, OptimisedHooks):
    def enter(self) -> Hook:
        def hook() -> None:
            words = self.words
            is_inside = words[words[at.TOP], at.ROUTINE].equals(
                self.catalogue.routine_number(self.slots)
            )
            is_entered = words[at.TOP].is_set & is_inside
            with self.code.when(
                ~is_entered if self.routine.frame.is_leaf else known_later(1).is_set
            ):
                self.push()
                if self.misses_stores():
                    words[at.HAS_MISSED_STORES] = 1

        return hook

    def call(self, instruction: ir.Call) -> Hook:
        def hook() -> None:
            self.announce(instruction, 0, [0 for _ in _pointers_among(instruction)])
            self._forget_tags()

        return hook

    def leave(self) -> Hook:
        leave = super().leave()

        def hook() -> None:
            leave()
            self._forget_tags()

        return hook

    def _forget_tags(self) -> None:
        if self.misses_stores():
            with self.code.when(self.words[at.TAGGED_COUNT].is_set):
                self.code.call(at.forget_tags)


def _pointers_among(call: ir.Call) -> list[Operand]:
    return [argument for argument in call.arguments if argument.scalar is Scalar.POINTER]
