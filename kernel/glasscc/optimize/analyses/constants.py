"""At each point a variable is undefined, one constant, or not a constant (Dragon book, 9.4)."""

from collections.abc import Iterable, Mapping
from enum import Enum

from glasscc.ir import code as ir
from glasscc.ir.code import Const, Var
from glasscc.ir.operands import read_by, written_by
from glasscc.optimize.analyses.liveness import Live
from glasscc.optimize.dataflow import Analysis
from glasscc.optimize.evaluation import PURE, evaluate
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.memory import Aliases


class Varying(Enum):
    NAC = "not a constant"


NAC = Varying.NAC
Values = dict[Var, Const | Varying]  # a variable that is missing is undefined


def meet(one: Values, other: Values) -> Values:
    """Undefined gives way to anything, and two different constants give NAC."""
    return other | {v: x if x is (y := other.get(v, x)) or x == y else NAC for v, x in one.items()}


def step(instruction: ir.Instruction, values: Values, aliases: Aliases) -> None:
    """Change `values` into those after `instruction`."""
    values.update(dict.fromkeys(aliases.changed_unseen(instruction), NAC))
    if (dest := written_by(instruction)) is None:
        return
    given = [values.get(o) if isinstance(o, Var) else o for o in read_by(instruction)]
    if not isinstance(instruction, PURE) or not all(isinstance(x, Const | None) for x in given):
        values[dest] = NAC
    elif all(given):
        values[dest] = evaluate(instruction, [x for x in given if isinstance(x, Const)]) or NAC
    else:
        values.pop(dest, None)


def constants(
    aliases: Aliases, inputs: Iterable[Var], live_out: Mapping[Block, Live] | None = None
) -> Analysis[Values]:
    """`inputs` come from outside. Given `live_out`, the dead are forgotten, which saves time."""

    def transfer(block: Block, arriving: Values) -> Values:
        values = dict(arriving)
        for instruction in block.instructions:
            step(instruction, values, aliases)
        if live_out is None:
            return values
        return {variable: values[variable] for variable in live_out[block] if variable in values}

    return Analysis("forward", dict.fromkeys(inputs, NAC), meet, transfer, {})
