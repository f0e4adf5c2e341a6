"""Run a fragment on made-up values, to see what it leaves behind."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from glasscc import arithmetic
from glasscc.arithmetic import Number
from glasscc.ir import code as ir
from glasscc.ir import printer
from glasscc.ir.notation import is_exit
from glasscc.ir.operands import read_by, variables_of, written_by
from glasscc.optimize.evaluation import evaluate
from glasscc.optimize.memory import touches_memory

ROOM = 1 << 22  # bytes from one name's address to the next, so that no array runs into another
RANGES = ((1, 12), (-2, 3), (-40, 40), (0, 1))  # in the narrow ones, values are often equal


def is_counted(instruction: ir.Instruction) -> bool:
    """A label is only a place, and the `Return` that stands for EXIT was never written."""
    return not (is_exit(instruction) or isinstance(instruction, ir.Label))


def names_in(function: ir.Function) -> list[ir.Var]:
    found: list[ir.Var] = []
    for instruction in function.body:
        found += variables_of(instruction)
        found += [o.variable for o in read_by(instruction) if isinstance(o, ir.Address)]
    return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Seeding:
    """What every variable and every word of memory holds at first."""

    number: int
    fixed: Mapping[str, int]
    constants: Sequence[int]  # those of the code, near which its tests change their minds

    def value(self, place: str) -> int:
        if place in self.fixed:
            return self.fixed[place]
        random = Random(f"{self.number} {place}")
        if self.constants and self.number % 2 and random.random() < 0.6:
            return arithmetic.wrap(random.choice(self.constants) + random.choice([-1, 0, 0, 1]))
        return random.randint(*RANGES[self.number // 2 % len(RANGES)])


@dataclass
class Run:
    """One run. Every variable is in `memory`, so that a pointer can reach it."""

    seeding: Seeding
    names: Sequence[ir.Var]  # which settles their addresses
    memory: dict[int, Number] = field(default_factory=dict)
    inputs: dict[str, Number] = field(default_factory=dict)  # the seeded values that it read
    events: list[tuple[str, Mapping[str, Number]]] = field(default_factory=list)
    passed: list[Number] = field(default_factory=list)  # by `param`, for the next call
    executed: int = 0
    fault: str = ""
    era: int = 0  # how many calls have had the chance to change the arrays

    def __post_init__(self) -> None:
        self.addresses = {v.name: ROOM * (n + 1) for n, v in enumerate(self.names)}

    def run(self, function: ir.Function, limit: int) -> "Run":
        body, index = function.body, 0
        labels = {i.name: n for n, i in enumerate(body) if isinstance(i, ir.Label)}
        counted = list(map(is_counted, body))
        while not self.fault:
            instruction = body[index]
            self.executed += counted[index]
            if self.executed > limit:
                self.fault = f"is still running after {limit:,} instructions"
            elif isinstance(instruction, ir.Return):
                if instruction.value:
                    self.events.append((f"return {self.read(instruction.value)}", {}))
                break
            else:
                target = self.step(instruction)
                index = labels[target] if target else index + 1
        return self

    def step(self, instruction: ir.Instruction) -> str | None:
        """Returns the label to jump to, if any."""
        values = [self.read(operand) for operand in read_by(instruction)]
        match instruction:
            case ir.Jump(target):
                return target
            case ir.Branch(op, left, _, target):
                holds = arithmetic.binary(op, values[0], values[1], ir.scalar_of(left))
                return target if holds else None
            case ir.Load(dest):
                self.write(dest, self.load(int(sum(values))))
            case ir.Store():
                self.memory[int(values[0] + sum(values[2:]))] = values[1]
            case ir.Call(_, printer.PASS):
                self.passed += values
            case ir.Call():
                self.call(instruction, [*self.passed, *values])
                self.passed = []
            case _ if assigned := written_by(instruction):
                kinds = map(ir.scalar_of, read_by(instruction))
                if result := evaluate(instruction, list(map(ir.Const, values, kinds))):
                    self.write(assigned, result.value)
                else:
                    self.fault = f"faults at `{instruction.span.text.strip()}`"
        return None

    def call(self, call: ir.Call, arguments: Sequence[Number]) -> None:
        """What is called is unknown: it may read any array, and leave anything there."""
        text = f"{call.function.removeprefix(ir.LIBRARY_PREFIX)}({', '.join(map(str, arguments))})"
        stored = self.stored() if touches_memory(call) else {}
        self.events.append((text, stored))
        if touches_memory(call):
            self.memory = {a: v for a, v in self.memory.items() if self.is_variable(a)}
            self.era += 1
        if call.dest:
            place = f"the result of call {len(self.events)}"
            self.write(call.dest, self.inputs.setdefault(place, self.seeding.value(place)))

    def read(self, operand: ir.Operand) -> Number:
        match operand:
            case ir.Const(value):
                return value
            case ir.Address(variable):
                return self.addresses[variable.name]
        return self.load(self.addresses[operand.name])

    def write(self, variable: ir.Var, value: Number) -> None:
        self.memory[self.addresses[variable.name]] = value

    def load(self, address: int) -> Number:
        if address not in self.memory:
            self.memory[address] = self.first_value(address)
            self.inputs.setdefault(self.place(address), self.memory[address])
        return self.memory[address]

    def first_value(self, address: int) -> int:
        place = self.place(address)
        is_fresh = self.era and not self.is_variable(address)
        return self.seeding.value(f"{place} {self.era}" if is_fresh else place)

    def owner(self, address: int) -> tuple[ir.Var | None, int]:
        number = round(address / ROOM)
        variable = self.names[number - 1] if 0 < number <= len(self.names) else None
        return variable, address - number * ROOM

    def is_variable(self, address: int) -> bool:
        variable, offset = self.owner(address)
        return bool(variable and variable.scalar and not offset)

    def place(self, address: int) -> str:
        variable, offset = self.owner(address)
        if variable is None:
            return f"*{address}"
        return variable.name if self.is_variable(address) else f"{variable.name}[{offset}]"

    def stored(self) -> dict[str, Number]:
        """The words of memory, variables aside, that no longer hold their first values."""
        return {
            self.place(address): value
            for address, value in self.memory.items()
            if not self.is_variable(address) and value != self.first_value(address)
        }


def difference(given: Run, answer: Run, live_out: Iterable[ir.Var]) -> str:
    """The first thing that the answer does differently, or nothing."""
    if answer.fault:
        return f"yours {answer.fault}"
    for (wanted, seen), (made, shown) in zip(given.events, answer.events, strict=False):
        if made != wanted:
            return f"yours does `{made}` where the given code does `{wanted}`"
        if fault := _in_memory(seen, shown):
            return f"at `{made}`, {fault}"
    if left_out := given.events[len(answer.events) :]:
        return f"yours never does `{left_out[0][0]}`"
    if added := answer.events[len(given.events) :]:
        return f"yours also does `{added[0][0]}`"
    for variable in live_out:
        if variable.scalar and (got := answer.read(variable)) != (due := given.read(variable)):
            return f"yours leaves {got} in `{variable.name}`, and the given code {due}"
    return _in_memory(given.stored(), answer.stored())


def _in_memory(wanted: Mapping[str, Number], made: Mapping[str, Number]) -> str:
    for place in {**wanted, **made}:
        if place not in wanted:
            return f"yours changes `{place}`, and the given code does not"
        if made.get(place) != wanted[place]:
            did = f"leaves {made[place]} in" if place in made else "does not change"
            return f"yours {did} `{place}`, where the given code leaves {wanted[place]}"
    return ""
