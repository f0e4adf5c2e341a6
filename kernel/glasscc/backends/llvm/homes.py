"""Which variables can be LLVM's own values, and which need an `alloca`."""

from collections import Counter
from dataclasses import dataclass

from glasscc.arithmetic import Scalar
from glasscc.backends.llvm.types import HOST
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Var
from glasscc.ir.operands import read_by, used_by, variables_of, written_by
from glasscc.optimize.analyses.liveness import live_at_entry


@dataclass(frozen=True)
class Homes:
    in_memory: list[Var]
    unset: list[Var]  # those of them that may be read before they are assigned
    strides: dict[Var, int]  # of each value that is an index times a constant
    absorbed: set[Var]  # such products that only `getelementptr` needs, and it multiplies itself


def homes_of(function: ir.Function) -> Homes:
    """A value is assigned once, and on every path before it is read: that is, SSA form."""
    body, parameters = function.body, set(function.parameters)
    assignments = Counter([*parameters, *map(written_by, body)])
    addressed = {o.variable for step in body for o in read_by(step) if isinstance(o, Address)}
    unset = set(live_at_entry(function)) - parameters - addressed
    needy = addressed | unset | _read_above_assignment(function)
    needy |= {variable for variable, count in assignments.items() if variable and count > 1}
    if function.tuning is None:  # as with clang -O0
        needy.update(parameters, function.locals)
    mentioned = (variable for step in body for variable in variables_of(step))
    everything = dict.fromkeys([*function.parameters, *function.locals, *mentioned])
    in_memory = [v for v in everything if v in needy and v.role != "global"]

    strides = {}
    for step in body:
        match step:
            case ir.Binary(dest, "*", _, Const(int(stride), Scalar.I32)):
                if dest not in needy and dest.role != "global":
                    strides[dest] = stride
    wanted = {v for step in body for v in used_by(step) if not _is_index(v, step, strides)}
    distances = {step.distance for step in body if isinstance(step, ir.Offset)}
    absorbed = {v for v in strides if v in distances and v not in wanted}
    return Homes(in_memory, [v for v in in_memory if v in unset], strides, absorbed)


def direction(step: ir.Offset, strides: dict[Var, int]) -> int | None:
    """1 or -1, if the distance is an index times the size of an element, forwards or back."""
    match step:
        case ir.Offset(_, _, Var() as distance, ir.Element(element)) if distance in strides:
            size = HOST.size_of(element)
            return {-size: -1, size: 1}.get(strides[distance])
    return None


def _is_index(variable: Var, step: ir.Instruction, strides: dict[Var, int]) -> bool:
    return (
        isinstance(step, ir.Offset) and step.distance == variable and bool(direction(step, strides))
    )


def _read_above_assignment(function: ir.Function) -> set[Var]:
    """We write from top to bottom, so we would not yet know what to call these."""
    known: set[Var | None] = set(function.parameters)
    early = set()
    for step in function.body:
        early |= {variable for variable in used_by(step) if variable not in known}
        known.add(written_by(step))
    return early
