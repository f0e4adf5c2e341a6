"""A basic induction variable changes in a loop only by adding amounts that do not."""

from dataclasses import dataclass

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.ir.code import Var
from glasscc.optimize import polynomials
from glasscc.optimize.flow_graph import Block
from glasscc.optimize.loops import Loop, Loops
from glasscc.optimize.polynomials import Polynomial

WORDS = (Scalar.I32, Scalar.U32, Scalar.POINTER)


@dataclass(frozen=True)
class Increment:
    instruction: ir.Instruction
    block: Block
    step: Polynomial

    @property
    def constant(self) -> int:
        """The step if it is a number, and otherwise 0."""
        return self.step.get((), 0)


def induction_variables(loops: Loops, loop: Loop) -> dict[Var, list[Increment]]:
    """Those that no inner loop changes."""
    found: dict[Var, list[Increment]] = {}
    for block in (block for block in loop.blocks if loops.innermost[block] is loop):
        for instruction in block.instructions:
            match instruction:
                case ir.Binary(dest, "+" | "-", left, amount) if left == dest:
                    sign = 1 if instruction.op == "+" else -1
                case ir.Offset(dest, left, amount) | ir.Binary(dest, "+", amount, left) if (
                    left == dest
                ):
                    sign = 1
                case _:
                    continue
            is_number = amount.scalar in WORDS[:2] and not loop.assignments[amount]
            if dest.scalar in WORDS and is_number:
                step = polynomials.add({}, polynomials.of(amount), sign)
                found.setdefault(dest, []).append(Increment(instruction, block, step))
    return {v: steps for v, steps in found.items() if len(steps) == loop.assignments[v]}
