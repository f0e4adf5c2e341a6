"""From P-code to three-address code by static simulation (Louden, section 8.2).

Run the code with names in place of values. An instruction that cannot be carried out without the
values is written down for later, and the name of its result is pushed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NoReturn

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends.pcode.code import Code, Instruction
from glasscc.backends.pcode.instructions import (
    INSTRUCTIONS,
    INTEGER_OPERATORS,
    REAL_OPERATORS,
    RELATIONS,
)
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Span
from glasscc.tracing import Emit, ignore

OPERATORS = INTEGER_OPERATORS | RELATIONS
UNARY = {"ngi": "minus {}", "inv": "~{}", "not": "{} == 0"}
JUMPS, CALLS = ("ujp", "fjp"), ("ent", "mst", "cup", "csp", "ret")
BEYOND_WORDS = (*REAL_OPERATORS, "ngr", "flt", "trc", "cvt", "mov", "clr", "alc")
KEYWORDS = ("minus", "uminus", "not", "call")  # `t1 = minus - 3` would be read as a negation


@dataclass(frozen=True)
class Saved:
    """A variable was about to change while its name stood on the stack for its old value."""

    instruction: Instruction
    variable: str
    temporary: str
    stack: tuple[str, ...]  # afterwards
    line: str


@dataclass(frozen=True)
class Simulated:
    instruction: Instruction
    popped: tuple[str, ...]
    pushed: tuple[str, ...]
    stack: tuple[str, ...]  # afterwards
    lines: tuple[str, ...]  # what it wrote


@dataclass(frozen=True)
class Simulation:
    lines: tuple[str, ...]  # in the books' notation, which `read_ir` reads
    stack: tuple[str, ...]  # the names of what the P-code leaves there


def simulate(code: Code, emit: Emit = ignore) -> Simulation:
    """Raises a CompileError unless the code is a straight line that works on integers."""
    _require_straight_line(code)
    simulator = _Simulator({variable.name for variable in code.globals}, emit)
    for instruction in code.instructions:
        simulator.step(instruction)
        if instruction.op == "stp":
            break
    return Simulation(tuple(simulator.lines), tuple(simulator.stack))


class _Simulator:
    def __init__(self, variables: set[str], emit: Emit) -> None:
        self.variables, self.emit = variables, emit
        self.stack: list[str] = []  # a constant `3`, a variable `x`, an address `&x`, or `t1`
        self.lines: list[str] = []
        self.temporaries: Iterator[str] = (f"t{n}" for n in count(1) if f"t{n}" not in variables)

    def step(self, instruction: Instruction) -> None:
        op, stack = instruction.op, self.stack
        if (kept := len(stack) - INSTRUCTIONS[op].pops) < 0:
            needed = "a value" if INSTRUCTIONS[op].pops == 1 else "two values"
            has = "only one" if stack else "none"
            _refuse(f"stack underflow: `{op}` needs {needed}, but the stack has {has}", instruction)
        if op in ("sto", "stn", "rdi"):
            self.save_old_values(instruction, kept)
        popped, written = tuple(stack[kept:]), len(self.lines)
        stack[kept:] = pushed = self.results(instruction, popped)
        if self.emit is not ignore:
            lines = tuple(self.lines[written:])
            self.emit(Simulated(instruction, popped, pushed, tuple(stack), lines))

    def results(self, instruction: Instruction, popped: tuple[str, ...]) -> tuple[str, ...]:
        """Write the code that the instruction needs, and name what it pushes."""
        operand = instruction.operand
        match instruction.op, popped:
            case "ldc", _ if isinstance(operand, int):
                return (str(wrap(operand)),)
            case "lod", _:
                return (str(operand),)
            case "lda", _:
                return (f"&{operand}",)
            case op, (left, right) if op in OPERATORS:
                return (self.compute(f"{left} {OPERATORS[op]} {right}"),)
            case op, (value,) if op in UNARY:
                return (self.compute(UNARY[op].format(value)),)
            case "ixa", (base, index):
                distance = index if operand == 1 else self.compute(f"{index} * {operand}")
                return (self.compute(f"{base} + {distance}"),)
            case "ind", (base,):
                address = self.compute(f"{base} + {operand}") if operand else base
                return (self.compute(place_at(address)),)
            case "sto" | "stn" as op, (address, value):
                self.lines.append(f"{place_at(address)} = {value}")
                return (value,) if op == "stn" else ()
            case "rdi", (address,):
                self.lines.append(f"read {place_at(address)}")
            case "wri", (value,):
                self.lines.append(f"write {value}")
            case "stp", _:
                self.lines.append("halt")
            case "dup", _:
                return popped * 2
            case "swp", _:
                return popped[::-1]
        return ()

    def compute(self, value: str) -> str:
        temporary = next(self.temporaries)
        self.lines.append(f"{temporary} = {value}")
        return temporary

    def save_old_values(self, store: Instruction, kept: int) -> None:
        """`x` on the stack means what `x` held when it was loaded, so copy it before it changes."""
        address = self.stack[kept]
        # An address that was worked out might be that of any variable.
        at_risk = {address[1:]} if address.startswith("&") else self.variables
        for name in dict.fromkeys(name for name in self.stack[:kept] if name in at_risk):
            copy = self.compute(name)
            self.stack[:kept] = [copy if each == name else each for each in self.stack[:kept]]
            self.emit(Saved(store, name, copy, tuple(self.stack), self.lines[-1]))


def place_at(address: str) -> str:
    return address[1:] if address.startswith("&") else f"*{address}"


def _require_straight_line(code: Code) -> None:
    for instruction in code.instructions:
        if (op := instruction.op) in JUMPS + CALLS:
            what = "is a jump" if op in JUMPS else "belongs to a call"
            message = f"static simulation is for straight-line code, and `{op}` {what}"
            _refuse(message, instruction, "translate each straight run in a cell of its own")
    for instruction in code.instructions:
        is_typed = instruction.scalar not in (None, Scalar.I32)
        if instruction.op in BEYOND_WORDS or is_typed or isinstance(instruction.operand, float):
            _refuse(f"static simulation is for plain integers, unlike `{instruction}`", instruction)
    for variable in code.globals:
        if variable.scalar not in (None, Scalar.I32):
            _refuse_at(f"static simulation needs `{variable.name}` to be an `int`", variable.span)
        if variable.name.lower() in KEYWORDS or "$" in variable.name:
            message = f"three-address code cannot have a variable called `{variable.name}`"
            _refuse_at(message, variable.span, "rename it")


def _refuse(message: str, instruction: Instruction, help: str = "") -> NoReturn:
    _refuse_at(message, instruction.span, help)


def _refuse_at(message: str, span: Span, help: str = "") -> NoReturn:
    raise CompileError(Diagnostic(message, span, help=help))
