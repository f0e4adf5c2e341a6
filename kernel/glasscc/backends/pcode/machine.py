"""The P-machine: a stack of operands, a memory of bytes, and a record for each call."""

import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from glasscc import limits
from glasscc.arithmetic import Number, Scalar, convert, wrap
from glasscc.backends.pcode.code import Address, Code, Instruction, Procedure, Variable
from glasscc.backends.pcode.instructions import INSTRUCTIONS, STANDARD_PROCEDURES
from glasscc.backends.pcode.steps import MARK, Decoder, Step, Stop, Value
from glasscc.diagnostics import RunError
from glasscc.frontend.types import round_up
from glasscc.machine import faults
from glasscc.machine.console import Console
from glasscc.machine.faults import Fault
from glasscc.machine.memory import NEAR_NULL, PAGE_SIZE, STACK_LIMIT, STACK_TOP, Memory
from glasscc.machine.result import Result
from glasscc.source import Span
from glasscc.tracing import Emit, ignore

SLICE = 100_000  # instructions between one showing of the output and the next
LINKAGE = 8  # what a real call spends on a return address and a frame pointer
MOST_OPERANDS = limits.STACK_SIZE // 4
# An undeclared variable ends a page that is far from any other, so a wild subscript is a fault.
OPEN_PAGES, OPEN_SPACING = 0x3000_0000, 4 * PAGE_SIZE
_MISUSE = (Fault, ZeroDivisionError, IndexError, TypeError, struct.error)


@dataclass(frozen=True)
class Stepped:
    """What one instruction did."""

    pc: int  # its index in `Machine.instructions`
    instruction: Instruction
    popped: tuple[Value, ...]  # the top of the stack comes last
    pushed: tuple[Value, ...]
    stack: tuple[Value, ...]  # afterwards
    stored: tuple[int, Number] | None  # an address, and the value that is now there
    printed: str
    next_pc: int | None  # None if the machine has stopped


class Routine:
    """Where a procedure's code starts, and where its variables are in its frame."""

    def __init__(self, procedure: Procedure, entry: int) -> None:
        self.procedure, self.entry, self.end = procedure, entry, entry + len(procedure.body)
        self.places: dict[str, tuple[Variable, int]] = {}
        self.size = 0
        for variable in (*procedure.parameters, *procedure.locals):
            self.places[variable.name] = variable, self.size
            self.size += round_up(variable.size, 4)
        body = enumerate(procedure.body, entry)
        self.labels = {i.operand: index for index, i in body if i.op == "lab"}


@dataclass(slots=True)
class Activation:
    routine: Routine
    base: int  # the lowest address of its frame
    lowest: int  # of its frame and its arrays of variable length
    call: int  # the index of the `cup` that made it
    waiting: list[Value]  # its caller's operands


class Machine:
    """Either `run` it, or `step` it and look at `stack`, `pc`, `variables()` and `output`."""

    def __init__(self, code: Code, console: Console, limit: int = limits.INSTRUCTIONS) -> None:
        assert code.start, "there is something to run"
        self.console, self.limit, self.memory = console, limit, Memory()
        self.stack: list[Value] = []  # the operands of the running procedure; the top is last
        self.calls: list[Activation] = []
        self.base = STACK_TOP  # of the running procedure's frame
        self.executed = 0
        console.instructions = lambda: self.executed
        self.exit_code: int | None = None
        self.instructions = code.instructions
        self.globals: dict[str, tuple[Variable, int]] = {}
        self.routines: dict[str, Routine] = {}
        self._unread = b""
        self._waiting = 0  # operands, in all the unfinished calls
        self._steps: list[Step] = []

        self._lay_down(code.globals)
        entry = 0
        for procedure in code.procedures:
            self.routines[procedure.name] = Routine(procedure, entry)
            entry += len(procedure.body)
        for routine in self.routines.values():
            self._steps += Decoder(self, routine).steps()
        start = self.routines[code.start.name]
        self.pc = start.entry
        try:
            self._enter(start, [0] * len(code.start.parameters), call=-1)
        except Fault as fault:
            raise fault.at(code.start.span, "") from None
        if not code.start.body:
            self.exit_code = 0

    # Running

    @property
    def has_stopped(self) -> bool:
        return self.exit_code is not None

    @property
    def output(self) -> str:
        return self.console.output

    def run(self, emit: Emit = ignore) -> Result:
        """Go on to the end, or raise a RunError that names the line at fault."""
        while self.exit_code is None:
            if emit is ignore:
                self._advance(SLICE)
            else:
                emit(self.step())
        return Result(self.output, self.exit_code, self.executed)

    def step(self) -> Stepped:
        """Carry out the instruction at `pc`."""
        if self.has_stopped:
            raise ValueError("the machine has stopped")
        pc, before, printed = self.pc, tuple(self.stack), len(self.output)
        depth, waiting = len(self.calls), len(self.calls[-1].waiting)
        self._advance(1)
        instruction, after = self.instructions[pc], tuple(self.stack)
        op, kept = instruction.op, len(before) - INSTRUCTIONS[instruction.op].pops
        if op in ("cup", "csp"):
            kept = max(index for index, value in enumerate(before) if value is MARK)
        popped, pushed = before[kept:], after[kept:]
        if op == "ret" and len(self.calls) < depth:
            popped, pushed = before[-1:], after[waiting:]
        stored = None
        if op in ("sto", "stn", "rdi"):
            assert isinstance(address := popped[0], int)
            stored = address, self.memory.load(address, instruction.scalar or Scalar.I32)
        next_pc = None if self.has_stopped else self.pc
        return Stepped(
            pc, instruction, popped, pushed, after, stored, self.output[printed:], next_pc
        )

    def _advance(self, most: int) -> None:
        steps, pc, done = self._steps, self.pc, 0
        try:
            if self.executed >= self.limit:
                raise faults.instruction_limit(self.limit)
            if len(self.stack) + self._waiting > MOST_OPERANDS:
                message = f"stack overflow: the stack grew past {MOST_OPERANDS:,} operands"
                raise Fault(message, "look for a loop that pushes more than it pops")
            for done in range(1, min(most, self.limit - self.executed) + 1):  # noqa: B007
                pc = steps[pc]()
        except Stop as stop:
            self.exit_code = stop.status % 256
        except _MISUSE as problem:
            raise self._explained(problem, self.instructions[pc]) from None
        finally:
            self.pc, self.executed = pc, self.executed + done
            self.console.flush()

    def _explained(self, problem: Exception, instruction: Instruction) -> RunError:
        """The steps check nothing that Python checks for them."""
        op = instruction.op
        match problem:
            case Fault():
                fault = problem
            case ZeroDivisionError():
                fault = faults.division_by_zero()
            case IndexError():
                needed = "a value" if INSTRUCTIONS[op].pops == 1 else "two values"
                has = "none" if needed == "a value" else "fewer"
                fault = Fault(f"stack underflow: `{op}` needs {needed}, but the stack has {has}")
            case _:
                fault = Fault(
                    f"`{op}` found the wrong kind of value on the stack",
                    "a real is no integer or address, and only a call takes the mark of `mst`",
                )
        is_typed = instruction.span.text.lower().split() == str(instruction).split()
        if is_typed and op in ("sto", "stn") and fault.address < NEAR_NULL:
            fault.help = f"`{op}` needs an address, as `lda` pushes, and then a value on top of it"
        return fault.at(self._blame(instruction.span), self.output)

    def _blame(self, span: Span) -> Span:
        """The user's own line that is running, or that called the library code which is."""
        callers = (self.instructions[active.call].span for active in reversed(self.calls[1:]))
        if not span.source.is_library:
            return span
        return next((caller for caller in callers if not caller.source.is_library), span)

    # Looking

    def variables(self) -> dict[str, Number | list[Number]]:
        """The globals, and the running procedure's own. A struct is shown as its bytes."""
        return {variable.name: self._contents(variable, at) for variable, at in self._visible()}

    def place_of(self, address: Value) -> str | None:
        """What is at `address`, such as `x` or `a[2]`; None if it is in no variable in sight."""
        for variable, start in self._visible():
            if isinstance(address, int) and 0 <= (offset := address - start) < variable.size:
                if variable.scalar and variable.length and offset % variable.scalar.size == 0:
                    return f"{variable.name}[{offset // variable.scalar.size}]"
                return f"{variable.name}+{offset}" if offset else variable.name
        return None

    def _visible(self) -> Iterator[tuple[Variable, int]]:
        yield from self.globals.values()
        for variable, offset in self.calls[-1].routine.places.values():
            yield variable, self.base + offset

    def _contents(self, variable: Variable, address: int) -> Number | list[Number]:
        scalar, data = variable.scalar or Scalar.U8, self.memory.read(address, variable.size)
        if variable.length and not variable.is_declared:  # as far as it has been given values
            given = max(len(data.rstrip(b"\0")), len(variable.data) * scalar.size, 1)
            data = data[: round_up(given, scalar.size)]
        values: list[Number] = [value for (value,) in scalar.format.iter_unpack(data)]
        return values[0] if variable.length is None else values

    # What the steps leave to the machine

    def _lay_down(self, variables: tuple[Variable, ...]) -> None:
        for variable in variables:
            try:
                address = self.memory.sbrk(variable.size if variable.is_declared else PAGE_SIZE)
            except Fault as fault:
                raise fault.at(variable.span, "") from None
            if not variable.is_declared:
                address = OPEN_PAGES + OPEN_SPACING * len(self.memory.pages)
                self.memory.pages[address] = bytearray(PAGE_SIZE)
                address += PAGE_SIZE - variable.size
            self.globals[variable.name] = variable, address
        for variable, address in self.globals.values():
            for datum in variable.data:
                value = datum.value
                if isinstance(value, Address):
                    value = self.globals[value.variable][1] + value.offset
                if not isinstance(value, bytes):
                    value = datum.scalar.format.pack(convert(value, datum.scalar))
                self.memory.write(address + datum.offset, value)

    def _arguments(self, name: str, wanted: int, help: str = "") -> list[Value]:
        stack, arguments = self.stack, []
        while stack and stack[-1] is not MARK:
            arguments.append(stack.pop())
        if not stack:
            raise Fault(f"the call of `{name}` has no mark", "put `mst` before its arguments")
        stack.pop()
        if len(arguments) != wanted:
            takes = f"{wanted} argument{'s' * (wanted != 1)}"
            raise Fault(f"`{name}` takes {takes}, but was given {len(arguments)}", help)
        return arguments[::-1]

    def call(self, routine: Routine, call: int) -> int:
        procedure, help = routine.procedure, "name each parameter after the `ent`, as in `par x`"
        self._enter(routine, self._arguments(procedure.name, len(procedure.parameters), help), call)
        return routine.entry

    def _enter(self, routine: Routine, arguments: list[Any], call: int) -> None:
        base = (self.calls[-1].lowest if self.calls else STACK_TOP) - LINKAGE - routine.size
        if base < STACK_LIMIT:
            raise faults.stack_overflow()
        frame = bytearray(routine.size)
        for (variable, offset), value in zip(routine.places.values(), arguments, strict=False):
            assert variable.scalar
            if not variable.scalar.is_float:
                value = wrap(value, variable.scalar)
            variable.scalar.format.pack_into(frame, offset, convert(value, variable.scalar))
        self.memory.write(base, bytes(frame))
        self.calls.append(Activation(routine, base, base, call, self.stack.copy()))
        self._waiting += len(self.stack)
        self.stack.clear()
        self.base = base

    def leave(self) -> int:
        """Hand the result to the caller. That of `main` is the exit code."""
        result = self.stack[-1:]
        if len(self.calls) == 1:
            raise Stop(result[0] if result and isinstance(result[0], int) else 0)
        finished = self.calls.pop()
        self.stack[:] = finished.waiting + result
        self._waiting -= len(finished.waiting)
        self.base = self.calls[-1].base
        if finished.call + 1 == self.calls[-1].routine.end:
            self.run_off_the_end()
        return finished.call + 1

    def run_off_the_end(self) -> None:
        """That stops the program, but a procedure that was called must return."""
        if len(self.calls) > 1:
            name = self.calls[-1].routine.procedure.name
            raise Fault(f"`{name}` came to its end without a `ret`")
        raise Stop

    def allocate(self, below: int, length: int, size: int) -> int:
        start = (below or self.base) - round_up(length * size, 4)
        if length < 0 or start < STACK_LIMIT:
            raise faults.array_length(length)
        self.calls[-1].lowest = start & 0xFFFF_FFFF
        return start

    def read_integer(self) -> int:
        while not (rest := self._unread.lstrip(bytes(range(33)))):
            self._unread = self.console.read_line()
            if not self._unread:
                raise Fault("the program asked for an integer, but its input has ended")
        if not (found := re.match(rb"([-+]?)([0-9]+)", rest)):
            raise Fault(
                "the program asked for an integer, but what comes next in its input is not one"
            )
        self._unread = rest[found.end() :]
        return wrap(int(found[1] + found[2][-32:]))  # earlier digits do not reach the low 32 bits

    def standard_procedure(self, name: str) -> None:
        match name, self._arguments(name, STANDARD_PROCEDURES[name]):
            case "write_char", [int(byte)]:
                self.console.write(bytes([byte % 256]))
            case "read_line", [int(buffer), int(size)]:
                if size > 0:
                    self.memory.write(buffer, self.console.read_line(size - 1) + b"\0")
            case "sbrk", [int(size)]:
                self.stack.append(self.memory.sbrk(size))
            case "sqrt", [int(x) | float(x)]:
                self.stack.append(math.inf * 0 if x < 0 else math.sqrt(x))
            case "exit", [int(status)]:
                raise Stop(status)
            case "abort", [int(message)]:
                raise Fault(self.memory.c_string(message).decode("utf-8", "replace"))
            case _:
                raise Fault(f"`{name}` takes integers, but was given a real")
