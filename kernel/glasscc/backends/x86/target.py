"""The 386, as data for the register allocator and the frame layout."""

from glasscc.arithmetic import COMPARISONS
from glasscc.backends.target import NO_DEMANDS, Demands, RegisterClass, Target
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Operand, Var, scalar_of
from glasscc.ir.operators import COMMUTATIVE

LOW_BYTE = {"eax": "al", "ecx": "cl", "edx": "dl", "ebx": "bl"}
NO_LOW_BYTE = ("esi", "edi")
DIVIDEND = ("eax", "edx")  # afterwards, the quotient and the remainder


def _demands(instruction: ir.Instruction) -> Demands:
    match instruction:
        case ir.Branch(op, left) | ir.Binary(_, op, left) if scalar_of(left).is_float:
            # The 387 reports a comparison through `ax`.
            return Demands(clobbers=("eax",)) if op in COMPARISONS else NO_DEMANDS
        case ir.Binary(dest, op, left, right):
            return _of_arithmetic(dest, op, left, right)
        case ir.Offset(dest, base, distance):
            return _of_arithmetic(dest, "+", base, distance)
        case ir.Allocate(below=below):
            return Demands(clobbers=("eax",), bans=((below, ("eax",)),) if below else ())
        case ir.Unary(_, _, operand):
            return Demands(overwrites=operand)
        case ir.Store(_, value) if scalar_of(value).size == 1:
            return Demands(bans=((value, NO_LOW_BYTE),))
        case ir.Convert(dest, source) if scalar_of(dest).size == 1:
            return Demands(bans=((source, NO_LOW_BYTE),))
    return NO_DEMANDS


def _of_arithmetic(dest: Var, op: str, left: Operand, right: Operand) -> Demands:
    if op in COMPARISONS:
        return Demands(bans=((dest, NO_LOW_BYTE),))  # `setl` writes a byte
    if op in ("/", "%"):
        wishes = (left, "eax"), (dest, "eax" if op == "/" else "edx")
        return Demands(clobbers=DIVIDEND, wishes=wishes, bans=((right, DIVIDEND),))
    if op in ("<<", ">>") and not isinstance(right, Const):
        return Demands(left, right, ("ecx",), wishes=((right, "ecx"),), bans=((dest, ("ecx",)),))
    if op in COMMUTATIVE:
        return Demands(overwrites=right if right == dest or not isinstance(left, Var) else left)
    return Demands(overwrites=left, reads_late=right)


X86 = Target(
    integers=RegisterClass(
        arguments=(),
        result="eax",
        temporaries=("eax", "ecx", "edx"),
        preserved=("ebx", "esi", "edi"),
        spare=(),  # most instructions can read memory; for the rest, a register is borrowed
        size=4,
    ),
    # The 387's registers are a stack, and wider than any C type. Values only pass through them.
    floats=RegisterClass((), "st(0)", temporaries=(), preserved=(), spare=("st(0)",), size=8),
    linkage=8,
    stack_alignment=4,
    needs_register=lambda _: (),  # any 32 bits fit in an instruction
    demands=_demands,
    pushes_arguments=True,
)
