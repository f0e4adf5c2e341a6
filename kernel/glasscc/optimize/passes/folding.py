"""Constant folding and algebraic identities (Dragon book, 8.5.4).

The identities are for integers alone: `x * 0.0` is not 0 for an infinite `x`.
"""

from itertools import pairwise

from glasscc.arithmetic import COMPARISONS
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Operand, scalar_of
from glasscc.ir.operands import changed, read_by
from glasscc.ir.operators import MIRRORED, negated
from glasscc.optimize.editor import Editor
from glasscc.optimize.evaluation import PURE, evaluate
from glasscc.optimize.reasons import Folded, Identity, KnownOutcome

Rewrite = tuple[ir.Instruction, str]  # with the law that allows it


def fold(editor: Editor) -> None:
    for previous, step in pairwise([None, *editor.function.body]):
        if not isinstance(step, (*PURE, ir.Branch)) or isinstance(step, ir.Copy):
            continue
        operands = read_by(step)
        known = [operand for operand in operands if isinstance(operand, Const)]
        if len(known) < len(operands):
            if simpler := _simplified(step, previous):
                editor.change({step: [simpler[0]]}, Identity(simpler[1]))
        elif isinstance(step, ir.Branch):
            is_taken = COMPARISONS[step.op](known[0].value, known[1].value)
            jumps = [ir.Jump(step.target, span=step.span)] if is_taken else []
            editor.change({step: jumps}, KnownOutcome(is_taken))
        elif value := evaluate(step, known):
            editor.change({step: [ir.Copy(step.dest, value, span=step.span)]}, Folded(value))


def _simplified(step: ir.Instruction, previous: ir.Instruction | None) -> Rewrite | None:
    match step:
        case ir.Branch(op, Const() as left, right) | ir.Binary(_, op, Const() as left, right) if (
            op in COMPARISONS and left.scalar is right.scalar
        ):
            mirrored = changed(step, op=MIRRORED[op], left=right, right=left)
            return mirrored, f"c {op} x = x {MIRRORED[op]} c"
        case ir.Branch("==" | "!=", tested, Const(0)) if isinstance(previous, ir.Binary):
            return _retested(step, previous) if previous.dest == tested else None
        case ir.Offset(dest, base, Const(0)) if dest.scalar is base.scalar:
            return ir.Copy(dest, base, span=step.span), "x + 0 = x"
        case ir.Binary(dest, op, left, right) if not scalar_of(left).is_float:
            result, law = _identity(op, left, right) or (None, "")
            if result and result.scalar is dest.scalar:
                return ir.Copy(dest, result, span=step.span), law
            return _cheaper(step)
    return None


def _identity(op: str, left: Operand, right: Operand) -> tuple[Operand, str] | None:
    zero = Const(0, scalar_of(left))
    match op, left, right:
        case ("+" | "-" | "|" | "^" | "<<" | ">>", x, Const(0)) | ("+" | "|" | "^", Const(0), x):
            return x, f"x {op} 0 = x"
        case ("*" | "/", x, Const(1)) | ("*", Const(1), x):
            return x, f"x {op} 1 = x"
        case ("*" | "&", _, Const(0)) | ("*" | "&", Const(0), _):
            return zero, f"x {op} 0 = 0"
        case "%", _, Const(1):
            return zero, "x % 1 = 0"
        case "-" | "^", x, y if x == y:
            return zero, f"x {op} x = 0"
        case "&" | "|", x, y if x == y:
            return x, f"x {op} x = x"
    return None


def _cheaper(step: ir.Binary) -> Rewrite | None:
    """Only without a sign: -1 / 2 is 0, but -1 >> 1 is -1."""
    match step:
        case ir.Binary(_, "/" | "%", left, Const(int(n), kind)) if n > 0 and n.bit_count() == 1:
            if scalar_of(left).is_signed:
                return None
            if step.op == "/":
                shift = changed(step, op=">>", right=Const(n.bit_length() - 1, kind))
                return shift, "x / 2ⁿ = x >> n, for an unsigned x"
            mask = changed(step, op="&", right=Const(n - 1, kind))
            return mask, "x % 2ⁿ = x & (2ⁿ - 1), for an unsigned x"
    return None


def _retested(step: ir.Branch, test: ir.Binary) -> Rewrite | None:
    """`t := a < b` and then a jump on `t`: it may as well make the comparison itself."""
    if test.op not in COMPARISONS or test.dest in (test.left, test.right):
        return None
    direct = ir.Branch(test.op, test.left, test.right, step.target, span=step.span)
    if step.op == "!=":
        return direct, f"(a {test.op} b) != 0 is a {test.op} b"
    opposite = negated(direct, step.target)
    return (opposite, f"(a {test.op} b) == 0 is a {opposite.op} b") if opposite else None
