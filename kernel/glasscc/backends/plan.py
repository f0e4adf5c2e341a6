"""All that is settled about a function before any of its machine code is written."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from glasscc.backends import selection
from glasscc.backends.allocation import Allocation, allocate_temporaries, allocate_variables
from glasscc.backends.frames import FrameLayout, lay_out
from glasscc.backends.target import Target
from glasscc.ir import code as ir


@dataclass(frozen=True)
class Plan:
    body: tuple[ir.Instruction, ...]  # at -O1, as `selection` has fitted it to the target
    allocation: Allocation
    frame: FrameLayout


# The code generator and the debugger must see the very same instructions.
_plans: WeakKeyDictionary[ir.Function, dict[Target, Plan]] = WeakKeyDictionary()


def plan(function: ir.Function, target: Target) -> Plan:
    plans = _plans.setdefault(function, {})
    if target not in plans:
        if function.tuning is None:
            allocation = allocate_temporaries(function, target)
        else:
            facts, constants = selection.fitted(function, target)
            allocation = allocate_variables(facts, target, cheap=constants)
            function, allocation = selection.without_spilled(facts, allocation, constants)
        plans[target] = Plan(function.body, allocation, lay_out(function, allocation, target))
    return plans[target]
