"""Where a variable of an optimised function is just now, if it is anywhere.

A register holds a variable only while that is live. In a call that is waiting, it does so only if
the register is one that callees preserve, and then one of them may have moved it to its own frame.
"""

from dataclasses import dataclass

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.ir.operands import used_by
from glasscc.machine.registers import NAMES
from glasscc.runtime import values
from glasscc.runtime.assembly import PRESERVED, mnemonic_of, overwritten_by, stored_by, words_of
from glasscc.runtime.inspection_calls import Progress
from glasscc.runtime.shadow import Activation
from glasscc.runtime.watcher import Watcher


@dataclass(frozen=True)
class Location:
    register: str = ""  # "" if it is in its own slot of the frame
    address: int | None = None  # None if the value is in the register itself
    saver: Activation | None = None  # the later call that has put the register at `address`

    def read(self, watcher: Watcher, size: int) -> bytes:
        if self.address is None:
            return register_bytes(watcher, self.register)[:size]
        return values.peek(watcher.machine.cpu.memory, self.address, size)


def register_bytes(watcher: Watcher, register: str) -> bytes:
    cpu = watcher.machine.cpu
    if register in NAMES:
        return Scalar.I32.format.pack(cpu.registers[NAMES.index(register)])
    start = 4 * int(register.removeprefix("$f"))
    return bytes(cpu.float_bytes[start : start + 8])


def locate(call: Progress, variable: ir.Var) -> Location | None:
    """None if the variable is optimised out here."""
    active, allocation = call.activation, call.routine.allocation
    offset, register = active.frame.variables.get(variable), allocation.registers.get(variable)
    slot = None if offset is None else Location(address=active.frame_pointer + offset)
    if call.is_in_prologue:
        return _arriving(call, variable, slot) if variable.role == "parameter" else None
    if variable in active.function.unsettled:
        return None
    if variable in call.routine.addressed:
        return slot
    step = call.instruction
    if (
        step is None
        or call.is_in_shared_epilogue
        or variable not in allocation.live_before.get(step, ())
    ):
        return None
    if register is None:
        return slot
    if _is_spoilt(call, variable, register):
        return None
    return _kept_for(call, register)


def _arriving(call: Progress, parameter: ir.Var, slot: Location | None) -> Location | None:
    """The prologue moves each parameter home before it overwrites the register that it came in."""
    frame, allocation = call.activation.frame, call.routine.allocation
    arrival = frame.arrivals.get(parameter)
    if arrival is None or (slot and frame.variables[parameter] not in call.unwritten):
        return slot
    overwritten = set(map(overwritten_by, call.lines[0]))
    if arrival not in overwritten:
        return Location(arrival)
    home = allocation.registers.get(parameter) if parameter in allocation.live_at_entry else None
    return Location(home) if home and home in overwritten else None


def _is_spoilt(call: Progress, variable: ir.Var, register: str) -> bool:
    """By the part of the present three-address instruction that has been done."""
    done, to_come = call.lines
    has_called = not to_come or any(mnemonic_of(line) == "jal" for line in done)
    if has_called and register not in PRESERVED:
        return True
    if any(overwritten_by(line) == register for line in done):
        return True
    # The peephole pass may store a wider value instead, and never narrow it into this register.
    narrow = [words_of(line)[1] for line in to_come if mnemonic_of(line) in ("sb", "sh")]
    is_used = call.instruction is not None and variable in used_by(call.instruction)
    is_named = any(register in line.text for line in (*done, *to_come))
    return bool(narrow) and is_used and not is_named


def _kept_for(call: Progress, register: str) -> Location:
    stack = call.watcher.shadow.stack
    for depth in range(call.depth + 1, len(stack)):
        later = stack[depth]
        if later.function.tuning and register in later.frame.saved_registers:
            saving = Progress(call.watcher, depth)
            if not (saving.is_in_prologue and register in stored_by(saving.lines[1])):
                address = later.frame_pointer + later.frame.saved_registers[register]
                return Location(register, address, later)
    return Location(register)
