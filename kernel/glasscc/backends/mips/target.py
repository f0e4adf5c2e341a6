"""MIPS, as data for the register allocator and the frame layout."""

from collections.abc import Iterator

from glasscc.arithmetic import COMPARISONS, wrap
from glasscc.backends.risc import is_local, to_be_loaded
from glasscc.backends.target import RegisterClass, Target
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Operand
from glasscc.ir.operators import COMMUTATIVE

SIGNED = {"+": "addu", "-": "subu", "*": "mul", "/": "div", "%": "rem"}  # `add` would trap
SIGNED |= {"&": "and", "|": "or", "^": "xor", "<<": "sllv", ">>": "srav"}
UNSIGNED = SIGNED | {"/": "divu", "%": "remu", ">>": "srlv"}


def fits(number: int) -> bool:
    """Whether an instruction has room for it, as a signed immediate or an offset."""
    return -0x8000 <= number <= 0x7FFF


def with_immediate(op: str, operand: Operand) -> tuple[str, int] | None:
    """An instruction that does `op` with this right operand inside it, if there is one."""
    if not isinstance(operand, Const) or operand.scalar.is_float:
        return None
    match op, wrap(int(operand.value)):
        case "addu", number if fits(number):
            return "addiu", number
        case "subu", number if fits(-number):
            return "addiu", -number
        case "and" | "or" | "xor", number if 0 <= number <= 0xFFFF:
            return f"{op}i", number
        case "sllv" | "srav" | "srlv", number:
            return op.removesuffix("v"), number % 32
        case "mul", number if number > 0 and number.bit_count() == 1:
            return "sll", number.bit_length() - 1
    return None


def is_small_bound(op: str, operand: Operand) -> bool:
    """Whether `slti` can hold it. There is no such form of a test for equality."""
    if not isinstance(operand, Const) or operand.scalar.is_float or op in ("==", "!="):
        return False
    return 0 < abs(operand.value) < 0x7FFF


def _needs_register(instruction: ir.Instruction) -> Iterator[Operand]:
    match instruction:
        case ir.Binary(_, op, left, right) | ir.Branch(op, left, right) if op in COMPARISONS:
            operands = [left] if is_small_bound(op, right) else [left, right]
        case ir.Binary(_, op, left, right):
            if isinstance(left, Const) and op in COMMUTATIVE:
                left, right = right, left
            operands = [left] if with_immediate(SIGNED[op], right) else [left, right]
        case ir.Offset(_, base, distance) if with_immediate("addu", distance):
            operands = [] if is_local(base) else [base]
        case ir.Offset(_, base, distance):
            operands = [base, distance]
        case ir.Load(_, address):
            operands = [] if is_local(address) else [address]
        case ir.Store(address, value):
            operands = [value] if is_local(address) else [address, value]
        case _:
            operands = []
    return to_be_loaded(operands)


MIPS = Target(
    integers=RegisterClass(
        arguments=("$a0", "$a1", "$a2", "$a3"),
        result="$v0",
        temporaries=("$t0", "$t1", "$t2", "$t3", "$t4", "$t5", "$t6", "$t7"),
        preserved=tuple(f"$s{n}" for n in range(8)),
        spare=("$t8", "$t9"),
        size=4,
    ),
    floats=RegisterClass(  # a double also takes the odd register after
        arguments=("$f12", "$f14"),
        result="$f0",
        temporaries=("$f4", "$f6", "$f8", "$f10"),
        preserved=tuple(f"$f{n}" for n in range(20, 32, 2)),
        spare=("$f16", "$f18", "$f2"),
        size=8,
    ),
    linkage=8,
    stack_alignment=4,
    needs_register=_needs_register,
)
