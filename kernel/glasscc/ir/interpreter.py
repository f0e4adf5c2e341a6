"""Run three-address code. This is the referee: every pass and back end must agree with it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from glasscc import limits
from glasscc.arithmetic import Number, Scalar
from glasscc.frontend.types import round_up
from glasscc.ir import code as ir
from glasscc.ir import course_form
from glasscc.ir.steps import LEAVE, Place, Routine, Values
from glasscc.machine import faults
from glasscc.machine.console import Console
from glasscc.machine.faults import Fault
from glasscc.machine.memory import STACK_LIMIT, STACK_TOP, Memory
from glasscc.machine.result import Result
from glasscc.source import Span

SLICE = 100_000  # instructions between one showing of the output and the next


Costs = Mapping[ir.Instruction, int]


def interpret(
    module: ir.Module,
    console: Console,
    limit: int = limits.INSTRUCTIONS,
    costs: Costs | None = None,
) -> Result:
    """Run `main`, or raise RunError. The module holds all that it needs of the library.

    What is counted is lines of the module's printed text, and none of the library's. For a module
    that was read from text, `costs` says how many of those lines each instruction stands for.
    """
    return Interpreter(module, console, costs).run(limit)


@dataclass(slots=True)
class Activation:
    """One call in progress."""

    routine: Routine
    values: Values
    bottom: int  # the lowest address of its frame
    lowest: int = 0  # of its arrays of variable length, if it has any
    index: int = 0  # the instruction that it has reached


class Interpreter:
    def __init__(self, module: ir.Module, console: Console, costs: Costs | None = None) -> None:
        self.module = module
        self.costs = costs
        self.console = console
        self.memory = Memory()
        self.functions = {function.name: function for function in module.functions}
        self.routines: dict[str, Routine] = {}  # prepared when they are first called
        self.addresses: dict[str, int] = {}
        self.stack: list[Activation] = []  # a list, so that Python's own stack sets no limit
        self.executed = 1  # the run starts on the line `FUNCTION main :`
        self.uncounted_steps = 0
        self.exit_code: int | None = None

    def run(self, limit: int) -> Result:
        self.console.instructions = lambda: self.executed
        try:
            self.lay_down_globals()
            self.enter("main", [0] * len(self.functions["main"].parameters))
            while self.exit_code is None:
                # The library's work is not counted, yet it must not go on for ever either.
                if self.uncounted_steps > (most := max(limit, limits.INSTRUCTIONS)):
                    raise faults.instruction_limit(most)
                self.advance(limit)
                self.console.flush()
        except ZeroDivisionError:
            raise faults.division_by_zero().at(self.blame(), self.console.output) from None
        except Fault as fault:
            raise fault.at(self.blame(), self.console.output) from None
        finally:
            self.console.flush()
        return Result(self.console.output, self.exit_code, self.executed)

    def lay_down_globals(self) -> None:
        for data in self.module.globals:
            self.addresses[data.variable.name] = self.memory.sbrk(data.variable.size)
        for data in self.module.globals:
            for datum in data.data:
                address = self.addresses[data.variable.name] + datum.offset
                match datum.value:
                    case bytes(text):
                        self.memory.write(address, text)
                    case ir.Const(number, scalar):
                        self.memory.store(address, scalar, number)
                    case ir.Address(variable):
                        pointer = self.addresses[variable.name] + datum.addend
                        self.memory.store(address, Scalar.POINTER, pointer)

    def advance(self, limit: int) -> None:
        """Take a slice of steps, unless the program ends first."""
        active, executed, uncounted = self.stack[-1], self.executed, 0
        steps, costs = active.routine.steps, active.routine.costs
        values, index = active.values, active.index
        try:
            for _ in range(SLICE):
                if cost := costs[index]:
                    executed += cost
                    if executed > limit:
                        raise faults.instruction_limit(limit)
                else:
                    uncounted += 1
                after = steps[index](values)
                if after != LEAVE:
                    index = after
                    continue
                active.index = index
                self.change_stack(active)
                if self.exit_code is not None:
                    break
                active = self.stack[-1]
                steps, costs = active.routine.steps, active.routine.costs
                values, index = active.values, active.index
        finally:
            active.index = index
        self.executed = executed
        self.uncounted_steps += uncounted

    def costs_of(self, function: ir.Function) -> Costs:
        if function.span.source.is_library:
            return {}
        return course_form.costs(function) if self.costs is None else self.costs

    def change_stack(self, active: Activation) -> None:
        instruction = active.routine.code[active.index]
        operands = [active.values[slot] for slot in active.routine.reads[active.index]]
        if isinstance(instruction, ir.Allocate):
            self.allocate(active, instruction, *operands)
        elif not isinstance(instruction, ir.Call):
            self.stack.pop()
            self.resume(operands[0] if operands else 0)
        elif instruction.function in self.functions:
            self.enter(instruction.function, operands)
        else:
            self.resume(self.primitive(instruction.function, operands))

    def allocate(self, active: Activation, array: ir.Allocate, length: int, below: int = 0) -> None:
        size = round_up(length * self.module.layout.size_of(array.element), 4)
        start = (below or active.bottom) - size
        if length < 0 or start < STACK_LIMIT:
            raise faults.array_length(length)
        active.lowest = start
        self.resume(start)

    def enter(self, name: str, arguments: Sequence[Number]) -> None:
        if name not in self.routines:
            function = self.functions[name]
            costs = self.costs_of(function)
            self.routines[name] = Routine(function, self.memory, self.addresses, costs)
        routine = self.routines[name]
        top = (self.stack[-1].lowest or self.stack[-1].bottom) if self.stack else STACK_TOP
        callee = Activation(routine, routine.first_values.copy(), top - routine.frame_size)
        self.stack.append(callee)
        if callee.bottom < STACK_LIMIT:
            raise faults.stack_overflow()
        for slot, depth in routine.addresses:
            callee.values[slot] = top - depth
        for place, argument in zip(routine.parameters, arguments, strict=False):
            self.assign(callee, place, argument)

    def resume(self, result: Number) -> None:
        """Hand a result to the call that is waiting for it; `main`'s is the exit code."""
        if not self.stack:
            self.exit_code = int(result) % 256
            return
        caller = self.stack[-1]
        if place := caller.routine.writes[caller.index]:
            self.assign(caller, place, result)
        caller.index += 1

    def assign(self, activation: Activation, place: Place, value: Number) -> None:
        slot, kind_in_memory = place
        if kind_in_memory:
            self.memory.store(activation.values[slot], kind_in_memory, value)
        else:
            activation.values[slot] = value

    def primitive(self, name: str, arguments: Values) -> Number:
        match name, arguments:
            case "sys.write_char", [byte]:
                self.console.write(bytes([byte % 256]))
            case "sys.read_line", [buffer, size]:
                if size > 0:
                    self.memory.write(buffer, self.console.read_line(size - 1) + b"\0")
            case "sys.sbrk", [size]:
                return self.memory.sbrk(size)
            case "sys.sqrt", [x]:
                return math.inf * 0 if x < 0 else math.sqrt(x)  # the host's own NaN, as C gives
            case "sys.exit", [status]:
                self.exit_code = status % 256
            case "sys.abort", [message]:
                raise Fault(self.memory.c_string(message).decode("utf-8", "replace"))
            case _:
                raise Fault(f"the program called `{name}`, which is not defined")
        return 0

    def blame(self) -> Span:
        """The user's own line that is running, or that called the library code which is."""
        if not self.stack:  # the globals did not fit
            largest = max(self.module.globals, key=lambda data: data.variable.size)
            return largest.variable.span or self.functions["main"].span
        own = (a for a in reversed(self.stack) if not a.routine.function.span.source.is_library)
        active = next(own, self.stack[-1])
        if active.bottom < STACK_LIMIT:  # it never began
            return active.routine.function.span
        return active.routine.code[active.index].span
