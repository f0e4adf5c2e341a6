"""How far each call in progress has got, which settles what its frame holds so far."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from glasscc.backends.mips import translation_at
from glasscc.collector import cache_while_alive
from glasscc.frontend.declarations import MAIN_WITH_ARGUMENTS
from glasscc.ir import code as ir
from glasscc.ir.operands import variables_of
from glasscc.listing import Line
from glasscc.machine.linker import Image
from glasscc.machine.registers import SP
from glasscc.runtime.assembly import (
    STORE_MNEMONICS,
    entry_of,
    epilogues,
    lines_of,
    mnemonic_of,
    stored_by,
)
from glasscc.runtime.hooks import LINKAGE
from glasscc.runtime.routines import Routine, routine_of
from glasscc.runtime.shadow import Activation, Region
from glasscc.runtime.watcher import Watcher

CELL_PREFIX = "cell."  # of the names that a notebook makes up


def is_cell(function: ir.Function) -> bool:
    return function.name.startswith(CELL_PREFIX)


def is_own(function: ir.Function, module: ir.Module) -> bool:
    """Not the library's, nor the `main` that we add to supply `argc` and `argv`."""
    if function.name == "main":
        return all(other.name != MAIN_WITH_ARGUMENTS for other in module.functions)
    return not function.span.source.is_library


def name_of(function: ir.Function) -> str:
    return "the cell" if is_cell(function) else function.span.text


def stretch(image: Image, start: int, direction: int) -> Iterator[Line]:
    """From `start`, the rest of one prologue, epilogue or three-address instruction."""
    function, first = translation_at(image, start)
    for index in range(start, len(image.statements) if direction > 0 else -1, direction):
        owner, line = translation_at(image, index)
        if owner is not function or line.origin is not first.origin:
            return
        yield line


@dataclass(frozen=True)
class Progress:
    """The call at `depth` in the shadow stack. Good only until the machine moves."""

    watcher: Watcher
    depth: int

    @cached_property
    def activation(self) -> Activation:
        return self.watcher.shadow.stack[self.depth]

    @cached_property
    def routine(self) -> Routine:
        return routine_of(self.activation.function)

    @cached_property
    def callee(self) -> Activation | None:
        return next(iter(self.watcher.shadow.stack[self.depth + 1 : self.depth + 2]), None)

    @cached_property
    def lines(self) -> tuple[list[Line], list[Line]]:
        """Of the stretch that it is in: those done, and those to come. None while it waits."""
        image, pc = self.watcher.machine.image, self.watcher.machine.pc
        function = self.activation.function
        is_in_code = pc < len(image.statements) and translation_at(image, pc)[0] is function
        # At its own entry it is calling itself, unless it is a leaf: those are entered early.
        is_calling_itself = pc == entry_of(image, function) and not self.activation.frame.is_leaf
        if self.callee or not is_in_code or is_calling_itself:
            return [], []
        return [*stretch(image, pc, -1)][1:], [*stretch(image, pc, 1)]

    @cached_property
    def instruction(self) -> ir.Instruction | None:
        """What it is about to do, or is doing; None in the prologue and the epilogue."""
        if self.callee:
            return self.callee.call
        passing, to_come = self.watcher.shadow.passing, self.lines[1]
        return to_come[0].origin if to_come else passing[0] if passing else None

    @cached_property
    def is_in_prologue(self) -> bool:
        machine, (done, to_come) = self.watcher.machine, self.lines
        entry = entry_of(machine.image, self.activation.function)
        return self.instruction is None and bool(to_come) and machine.pc - len(done) == entry

    @cached_property
    def is_in_shared_epilogue(self) -> bool:
        """Its lines are credited to the last instruction, whichever `return` led there."""
        machine, active = self.watcher.machine, self.activation
        if not (self.lines[1] and active.frame.has_frame_pointer):
            return False
        found = epilogues(lines_of(machine.image, active.function), active.frame)
        return any(machine.pc in epilogue for epilogue in found)

    @property
    def base(self) -> int:
        """What its offsets count from: `$fp`, or `$sp` if it does not set that."""
        active = self.activation
        return active.frame_pointer if active.frame.has_frame_pointer else self.bottom

    @cached_property
    def position(self) -> int:
        """In the body of its function."""
        body = self.activation.function.body
        if self.instruction in body:
            return body.index(self.instruction)
        return -1 if self.is_in_prologue else len(body)

    @cached_property
    def bottom(self) -> int:
        """Where `$sp` is, or was when it made its call."""
        if self.callee:
            return self.callee.frame_pointer + LINKAGE
        return self.watcher.machine.cpu.registers[SP]

    @property
    def is_given_back(self) -> bool:
        return self.bottom == self.activation.frame_pointer + LINKAGE

    @cached_property
    def unwritten(self) -> list[int]:
        """The offsets that the prologue has yet to store to."""
        if not self.is_in_prologue:
            return []
        frame = self.activation.frame
        if self.activation.function.tuning:
            slots = {
                r: frame.variables[p] for p, r in frame.arrivals.items() if p in frame.variables
            }
            slots |= {"$ra": 4, "$fp": 0, **frame.saved_registers}
            return [slots[r] for r in sorted(stored_by(self.lines[1])) if r in slots]
        in_order = [4, 0, *(frame.variables[parameter] for parameter in frame.arrivals)]
        return in_order[len(in_order) - _stores_among(self.lines[1]) :]

    @cached_property
    def stores_made(self) -> int:
        """For the call that it is making: first the saved registers, then the arguments."""
        assert isinstance(self.instruction, ir.Call)
        done, to_come = self.lines
        if to_come:
            return _stores_among([line for line in done if line is not to_come[0]])
        return len(self.routine.allocation.saved[self.instruction]) + len(
            self.instruction.arguments
        )

    def saved(self) -> dict[str, ir.Var]:
        """The temporaries that are in the frame for the length of a call, by their registers."""
        if not isinstance(call := self.instruction, ir.Call):
            return {}
        allocation = self.routine.allocation
        temporaries = allocation.saved.get(call, ())
        stored = temporaries[: self.stores_made] if temporaries else ()
        return {allocation.registers[temporary]: temporary for temporary in stored}

    def holds(self, temporary: ir.Var) -> bool:
        """Whether a spilled temporary has been worked out, and is still wanted."""
        return self.position in _lifetimes(self.activation.function)[temporary]

    def is_initialising(self, variable: ir.Var) -> bool:
        """The shadow marks a variable as its assignment begins, a little before the store."""
        copy, name = self.instruction, variable.span
        if not (isinstance(copy, ir.Copy) and copy.dest == variable and name and self.lines[0]):
            return False
        return copy.span.start <= name.start < copy.span.end

    def arrays(self) -> list[tuple[ir.Var, Region]]:
        """Those of variable length that have room in the stack now, from the lowest up."""
        active, made = self.activation, {}
        for index, step in enumerate(active.function.body):
            if isinstance(step, ir.Allocate):
                region = active.regions.get(active.frame.variables[step.dest] + 1)
                made[step.dest] = index, step.below, region
        lowest = [
            (index < self.position, index, variable)
            for variable, (index, _, region) in made.items()
            if region and region.start == self.bottom + active.frame.outgoing
        ]
        below: ir.Operand | None = max(lowest)[2] if lowest else None
        if isinstance(self.instruction, ir.Allocate) and self.lines[0]:
            below = self.instruction.below
        arrays = []
        while isinstance(variable := below, ir.Var):
            _, below, region = made[variable]
            arrays += [(variable, region)] if region else []
        return arrays


@cache_while_alive
def _lifetimes(function: ir.Function) -> dict[ir.Var, range]:
    """For each variable, the instructions after its first mention, up to its last."""
    first: dict[ir.Var, int] = {}
    lifetimes = {}
    for index, step in enumerate(function.body):
        for variable in variables_of(step):
            lifetimes[variable] = range(first.setdefault(variable, index) + 1, index + 1)
    return lifetimes


def _stores_among(lines: list[Line]) -> int:
    """A line that is a pseudo-instruction comes once for each instruction that it became."""
    distinct = (next(same) for _, same in groupby(lines, id))
    return sum(mnemonic_of(line) in STORE_MNEMONICS for line in distinct)
