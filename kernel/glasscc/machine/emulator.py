"""Run linked code: fetch, decode if it is the first time, execute."""

from collections.abc import Callable, Iterator
from itertools import chain

from glasscc import limits
from glasscc.arithmetic import Scalar, wrap
from glasscc.machine import faults
from glasscc.machine.console import Console
from glasscc.machine.faults import Fault
from glasscc.machine.linker import Image
from glasscc.machine.memory import STACK_END, STACK_LIMIT, Memory
from glasscc.machine.objects import HANDLER
from glasscc.machine.processor import (
    BAD_ADDRESS,
    CAUSE,
    EXCEPTION_PC,
    IN_HANDLER,
    STATUS,
    Processor,
    address_of,
)
from glasscc.machine.registers import A0, FP, RA
from glasscc.machine.result import Result
from glasscc.machine.semantics import Step, SystemCall
from glasscc.machine.system_calls import System
from glasscc.machine.translation.booster import Booster
from glasscc.source import Span

SLICE = 100_000  # instructions between one showing of the output and the next
ABORT = "sys.abort"  # the C library jumps here to stop with the sentence that $a0 points at


class _RanOffTheEnd(Exception):
    pass


class Machine:
    def __init__(
        self, image: Image, memory: Memory, console: Console, flavor: str = "spim"
    ) -> None:
        self.image = image
        self.console = console
        self.cpu = Processor(memory, len(image.statements), flavor)
        self.system = System(self.cpu, console)
        self.steps: list[Step | None] = [None] * (self.cpu.end + 1)
        # Whoever watches the run may wrap each instruction as it is decoded.
        self.instrument: Callable[[int, Step], Step] = lambda index, step: step
        self.pc = image.entry  # an index; after a fault, that of the instruction which caused it
        self.executed = 0
        self.exit_code: int | None = None
        self.is_disposable = False  # nobody will look at its memory once the program has exited
        self._abort = self.cpu.index_of(image.labels[ABORT]) if ABORT in image.labels else None
        self.booster = Booster(self)
        console.instructions = lambda: self.executed

    def execute(self, count: int) -> None:
        """The heart of the machine. A step does one instruction, and says which is next."""
        steps, decode, pc, done = self.steps, self.decode, self.pc, 0
        try:
            for done in range(count):  # noqa: B007
                pc = (steps[pc] or decode(pc))()
            done = count
        finally:
            self.pc = pc
            self.executed += done

    def decode(self, index: int) -> Step:
        step = self.steps[index] = self.instrument(index, self.plain(index))
        return step

    def plain(self, index: int) -> Step:
        """The instruction as a closure over its operands, with nobody watching."""
        cpu = self.cpu
        if index == self._abort:
            raise Fault(cpu.memory.c_string(cpu.registers[A0]).decode("utf-8", "replace"))
        if index == cpu.end:
            raise _RanOffTheEnd
        semantics = self.image.statements[index].instruction.semantics
        return semantics(cpu, index + 1, *self.image.values(index))

    # Running. The booster takes over a long run, and translates it to WebAssembly.

    def run(self, limit: int | None = None) -> Result:
        """Run to the end, or raise RunError."""
        try:
            while self.exit_code is None:
                if not self.booster.run(limit or limits.TRANSLATED_INSTRUCTIONS, is_last=True):
                    self.interpret(min(self.stride, (limit or self.usual_limit) - self.executed))
                self.console.flush()
                if self.exit_code is None and self.executed >= (limit or self.usual_limit):
                    raise faults.instruction_limit(self.executed)
        except Fault as fault:
            raise fault.at(self.blame(), self.console.output) from None
        finally:
            self.console.flush()
        return Result(self.console.output, self.exit_code, self.executed)

    @property
    def usual_limit(self) -> int:
        return min(limits.INSTRUCTIONS + self.booster.translated, limits.TRANSLATED_INSTRUCTIONS)

    @property
    def stride(self) -> int:
        """How far to interpret before the booster is asked again."""
        return max(1, min(SLICE, self.booster.wait))

    def advance(self, count: int, until: Callable[[], bool] | None = None) -> None:
        """Run `count` more instructions, unless the program ends or raises a Fault first.

        It also stops after any instruction that leaves `until` true.
        """
        goal = self.executed + count
        while not until and self.executed < goal and self.exit_code is None:
            if not self.booster.run(goal):
                self.interpret(min(self.stride, goal - self.executed))
        self.interpret(goal - self.executed, until)

    def interpret(self, count: int, until: Callable[[], bool] | None = None) -> None:
        goal = self.executed + count
        self.booster.note_interpreted(count if until is None else 0)
        while self.executed < goal and self.exit_code is None and self.pc != self.cpu.end:
            if until:
                self.attempt(self.execute_until, goal, until)
            else:
                self.attempt(self.execute, goal - self.executed)
            if until and until():
                break
        if self.exit_code is None and self.pc == self.cpu.end:
            self.exit_code = 0

    def attempt(self, execute: Callable[..., None], *arguments: object) -> None:
        """Execute, and then see to whatever made it stop early."""
        try:
            execute(*arguments)
        except SystemCall:
            self.exit_code = self.system.call(self.executed)
            self.pc += 1
            self.executed += 1
        except _RanOffTheEnd:
            pass
        except Fault as fault:
            if not self.enter_handler(fault):
                raise

    def execute_unwatched(self) -> None:
        self.pc = self.plain(self.pc)()
        self.executed += 1

    def execute_until(self, goal: int, until: Callable[[], bool]) -> None:
        steps, decode = self.steps, self.decode
        while self.executed < goal:
            self.pc = (steps[self.pc] or decode(self.pc))()
            self.executed += 1
            if until():
                return

    # Faults

    def enter_handler(self, fault: Fault) -> bool:
        """Hand a fault to the program's own exception handler, if it has one that is free."""
        state, handler = self.cpu.coprocessor0, self.image.labels.get(HANDLER)
        if handler is None or fault.cause is None or state[STATUS] & IN_HANDLER:
            return False
        state[STATUS] |= IN_HANDLER
        state[CAUSE] = fault.cause << 2
        state[BAD_ADDRESS] = wrap(fault.address)
        state[EXCEPTION_PC] = address_of(self.pc)
        self.pc = self.cpu.index_of(handler)
        self.executed += 1
        return True

    def blame(self) -> Span:
        """The user's own line that is running, or that called the library code which is."""
        statements = self.image.statements
        here = min(self.pc, len(statements) - 1)
        for index in chain([self.pc], self.call_sites()):
            origin = statements[index].origin if 0 <= index < len(statements) else None
            if origin and not origin.source.is_library:
                return origin
        return statements[here].origin or statements[here].span

    def call_sites(self) -> Iterator[int]:
        """The calls in progress, innermost first, as far as compiled code's frames show them."""
        registers, memory = self.cpu.registers, self.cpu.memory
        # A function with no frame has its return address only in $ra.
        return_address, frame, inner_frame = registers[RA], registers[FP], STACK_LIMIT - 1
        while True:
            yield (return_address - address_of(1)) // 4
            if frame % 4 or not inner_frame < frame <= STACK_END - 8:
                return
            return_address = int(memory.load(frame + 4, Scalar.I32))
            frame, inner_frame = int(memory.load(frame, Scalar.I32)), frame
