"""What each instruction does, decoded once into a function that returns the next one's index.

An integer on the stack is always a signed word; `unsigned` after an instruction reads the same
bits differently. An empty stack or a real in place of an integer makes Python raise, and the
machine puts that into words.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from glasscc import arithmetic
from glasscc.arithmetic import COMPARISONS, Number, Scalar, convert, wrap
from glasscc.backends.pcode.code import Instruction
from glasscc.backends.pcode.instructions import INTEGER_OPERATORS, REAL_OPERATORS, RELATIONS
from glasscc.machine.memory import IN_PAGE, PAGE_OF, PAGE_SIZE, Memory

if TYPE_CHECKING:
    from glasscc.backends.pcode.machine import Machine, Routine

SIGN, BITS = 0x8000_0000, 0xFFFF_FFFF
_EXACT = {"adi": operator.add, "sbi": operator.sub, "mpi": operator.mul}


class Mark:
    """What `mst` pushes. It is no number, so it is neither true nor false."""

    def __repr__(self) -> str:
        return "mark"

    def __bool__(self) -> bool:
        raise TypeError


class Stop(Exception):
    def __init__(self, status: int = 0) -> None:
        self.status = status


MARK = Mark()
Value = Number | Mark
Step = Callable[[], int]


class Decoder:
    def __init__(self, machine: "Machine", routine: "Routine") -> None:
        self.machine, self.routine = machine, routine
        self.stack: list[Any] = machine.stack

    def steps(self) -> list[Step]:
        body = self.routine.procedure.body
        steps = [self.step(i, after) for after, i in enumerate(body, self.routine.entry + 1)]
        if body and body[-1].op not in ("ret", "ujp", "stp"):
            steps[-1] = self.last(steps[-1], self.routine.entry + len(body))
        return steps

    def last(self, step: Step, end: int) -> Step:
        """Nothing follows this step, so it must jump, or the procedure is over."""
        machine, routine = self.machine, self.routine

        def step_and_finish() -> int:
            after = step()
            if after == end and machine.calls[-1].routine is routine:
                machine.run_off_the_end()
            return after

        return step_and_finish

    def step(self, instruction: Instruction, after: int) -> Step:
        op, scalar = instruction.op, instruction.scalar
        if op in ("ldc", "lod", "lda"):
            return self.push(instruction, after)
        if op in ("sto", "stn", "ind", "ixa"):
            return self.access(instruction, after)
        if op in ("lab", "ent", "ujp", "fjp", "cup", "ret"):
            return self.control(instruction, after)
        if op in INTEGER_OPERATORS or op in REAL_OPERATORS or op in RELATIONS:
            return self.binary(op, scalar, after)
        action = self.action(instruction)

        def step() -> int:
            action()
            return after

        return step

    def push(self, instruction: Instruction, after: int) -> Step:
        machine, push, operand = self.machine, self.stack.append, instruction.operand
        if instruction.op == "ldc":
            return self.constant(wrap(operand) if isinstance(operand, int) else operand, after)
        name = str(operand)
        is_local = name in self.routine.places
        variable, place = self.routine.places[name] if is_local else machine.globals[name]
        if instruction.op == "lda" and not is_local:
            return self.constant(place, after)
        load = _loader(machine.memory, variable.scalar)

        def local_address() -> int:
            push(machine.base + place)
            return after

        def local_value() -> int:
            push(load(machine.base + place))
            return after

        def global_value() -> int:
            push(load(place))
            return after

        if instruction.op == "lda":
            return local_address
        return local_value if is_local else global_value

    def constant(self, value: object, after: int) -> Step:
        push = self.stack.append

        def step() -> int:
            push(value)
            return after

        return step

    def access(self, instruction: Instruction, after: int) -> Step:
        stack, pop, memory = self.stack, self.stack.pop, self.machine.memory
        size: Any = instruction.operand
        match instruction.op:
            case "ind":
                load = _loader(memory, instruction.scalar)

                def step() -> int:
                    stack[-1] = load((stack[-1] + size) & BITS)
                    return after

            case "ixa":

                def step() -> int:
                    index = pop()
                    stack[-1] = ((stack[-1] + index * size + SIGN) & BITS) - SIGN
                    return after

            case "sto":
                store = _storer(memory, instruction.scalar)

                def step() -> int:
                    value = pop()
                    store(pop(), value)
                    return after

            case _:
                store = _storer(memory, instruction.scalar)

                def step() -> int:
                    value = pop()
                    store(stack[-1], value)
                    stack[-1] = value
                    return after

        return step

    def control(self, instruction: Instruction, after: int) -> Step:
        machine, pop = self.machine, self.stack.pop
        match instruction.op:
            case "ujp":
                target = self.routine.labels[instruction.operand]
                return lambda: target
            case "fjp":
                target = self.routine.labels[instruction.operand]
                return lambda: after if pop() else target
            case "cup":
                callee = machine.routines[str(instruction.operand)]
                return lambda: machine.call(callee, after - 1)
            case "ret":
                return machine.leave
            case _:
                return lambda: after

    def binary(self, op: str, scalar: Scalar | None, after: int) -> Step:
        stack, pop = self.stack, self.stack.pop
        if op in _EXACT:
            exact = _EXACT[op]

            def wrapping() -> int:
                b = pop()
                stack[-1] = ((exact(stack[-1], b) + SIGN) & BITS) - SIGN
                return after

            return wrapping
        if op in RELATIONS and scalar is None:
            holds = COMPARISONS[RELATIONS[op]]

            def comparing() -> int:
                b = +pop()  # `+` refuses a mark
                stack[-1] = 1 if holds(+stack[-1], b) else 0
                return after

            return comparing
        compute = _operation(op, scalar)

        def step() -> int:
            b = pop()
            stack[-1] = compute(stack[-1], b)
            return after

        return step

    def action(self, instruction: Instruction) -> Callable[[], object]:
        """The rest, none of which jumps."""
        machine, memory, stack = self.machine, self.machine.memory, self.stack
        push, pop, scalar = stack.append, stack.pop, instruction.scalar or Scalar.I32
        operand: Any = instruction.operand

        def stop() -> None:
            raise Stop

        def move() -> None:
            source, to = pop() & BITS, pop() & BITS
            # The words go in address order, which shows only if the blocks overlap.
            stride = 4 if source < to < source + operand else PAGE_SIZE
            for done in range(0, operand, stride):
                memory.write(to + done, memory.read(source + done, min(stride, operand - done)))

        def clear() -> None:
            start = pop() & BITS
            for done in range(0, operand, PAGE_SIZE):
                memory.write(start + done, bytes(min(PAGE_SIZE, operand - done)))

        def allocate() -> None:
            length = wrap(pop())
            push(machine.allocate(wrap(pop()), length, operand))

        match instruction.op:
            case "mst":
                return lambda: push(MARK)
            case "csp":
                return lambda: machine.standard_procedure(operand)
            case "rdi":
                return lambda: memory.store(pop() & BITS, Scalar.I32, machine.read_integer())
            case "wri":
                return lambda: machine.console.write(b"%d\n" % wrap(pop()))
            case "ngi":
                return lambda: push(wrap(-pop()))
            case "ngr":
                return lambda: push(-float(pop()))
            case "not":
                return lambda: push(int(not pop()))
            case "inv":
                return lambda: push(~pop())
            case "flt":
                return lambda: push(float(wrap(pop(), scalar)))
            case "trc":
                return lambda: push(wrap(int(convert(float(pop()), scalar))))
            case "cvt":
                return lambda: push(convert(+pop(), scalar))
            case "dup":
                return lambda: push(stack[-1])
            case "swp":
                return lambda: push(pop(-2))
        return {"pop": pop, "stp": stop, "mov": move, "clr": clear, "alc": allocate}[instruction.op]


def _operation(op: str, scalar: Scalar | None) -> Callable[[Any, Any], Number]:
    if op in REAL_OPERATORS:
        sign, real = REAL_OPERATORS[op], scalar or Scalar.F64
        return lambda a, b: arithmetic.binary(sign, float(a), float(b), real)
    sign, kind = INTEGER_OPERATORS.get(op) or RELATIONS[op], scalar or Scalar.I32
    return lambda a, b: wrap(int(arithmetic.binary(sign, wrap(a, kind), wrap(b, kind), kind)))


def _held_as(scalar: Scalar | None) -> Scalar:
    return Scalar.I32 if scalar is None or scalar is Scalar.U32 else scalar


def _loader(memory: Memory, written: Scalar | None) -> Callable[[int], Number]:
    """An aligned address in a page that exists needs no more checks."""
    scalar = _held_as(written)
    find, unpack, misaligned = memory.pages.get, scalar.format.unpack_from, scalar.size - 1

    def load(address: int) -> Any:
        page = find(address & PAGE_OF)
        if page is None or address & misaligned:
            return memory.load(address, scalar)
        return unpack(page, address & IN_PAGE)[0]

    return load


def _storer(memory: Memory, written: Scalar | None) -> Callable[[int, Any], None]:
    scalar = _held_as(written)
    find, pack = memory.pages.get, scalar.format.pack_into

    def store_word(address: int, value: Any) -> None:
        page = find(address & PAGE_OF)
        if page is None or address & 3:
            memory.store(address & BITS, scalar, wrap(value))
        else:
            pack(page, address & IN_PAGE, value)

    def store(address: int, value: Any) -> None:
        memory.store(address & BITS, scalar, float(value) if scalar.is_float else wrap(value))

    return store_word if scalar is Scalar.I32 else store
