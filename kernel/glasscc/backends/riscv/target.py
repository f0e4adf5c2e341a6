"""RISC-V, as data for the register allocator and the frame layout."""

from collections.abc import Iterator

from glasscc.arithmetic import COMPARISONS, wrap
from glasscc.backends.risc import is_local, to_be_loaded
from glasscc.backends.target import RegisterClass, Target
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Operand
from glasscc.ir.operators import COMMUTATIVE

SIGNED = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem"}
SIGNED |= {"&": "and", "|": "or", "^": "xor", "<<": "sll", ">>": "sra"}
UNSIGNED = SIGNED | {"/": "divu", "%": "remu", ">>": "srl"}


def fits(number: int) -> bool:
    """Whether an instruction has room for it, in the 12 bits of an immediate or an offset."""
    return -0x800 <= number <= 0x7FF


def with_immediate(mnemonic: str, operand: Operand) -> tuple[str, int] | None:
    """An instruction that does the same with this right operand inside it, if there is one."""
    if not isinstance(operand, Const) or operand.scalar.is_float:
        return None
    match mnemonic, wrap(int(operand.value)):
        case "add" | "and" | "or" | "xor", number if fits(number):
            return f"{mnemonic}i", number
        case "sub", number if fits(-number):
            return "addi", -number
        case "sll" | "sra" | "srl", number:
            return f"{mnemonic}i", number % 32
        case "mul", number if number > 0 and number.bit_count() == 1:
            return "slli", number.bit_length() - 1
    return None


def small_bound(operand: Operand) -> int | None:
    """Its value, if `slti` can hold both that and the next number up."""
    if isinstance(operand, Const) and not operand.scalar.is_float and abs(operand.value) < 0x7FF:
        return int(operand.value)
    return None


def _needs_register(instruction: ir.Instruction) -> Iterator[Operand]:
    match instruction:
        case ir.Branch(_, left, right):  # a branch has no room for a constant
            operands = [left, right]
        case ir.Binary(_, op, left, right) if op in COMPARISONS:
            operands = [left, right] if small_bound(right) is None else [left]
        case ir.Binary(_, op, left, right):
            if isinstance(left, Const) and op in COMMUTATIVE:
                left, right = right, left
            operands = [left] if with_immediate(SIGNED[op], right) else [left, right]
        case ir.Offset(_, base, distance) if with_immediate("add", distance):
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


RISCV = Target(
    integers=RegisterClass(
        arguments=tuple(f"a{n}" for n in range(8)),
        result="a0",
        temporaries=("t0", "t1", "t2", "t3"),
        preserved=tuple(f"s{n}" for n in range(1, 12)),  # s0 is the frame pointer
        spare=("t4", "t5"),
        size=4,
    ),
    floats=RegisterClass(
        arguments=tuple(f"fa{n}" for n in range(8)),
        result="fa0",
        temporaries=tuple(f"ft{n}" for n in range(10)),
        preserved=tuple(f"fs{n}" for n in range(12)),
        spare=("ft10", "ft11"),
        size=8,
    ),
    linkage=0,
    linkage_below=8,
    stack_alignment=16,
    widest_alignment=8,
    widens_stack_arguments=True,
    floats_overflow_to_integers=True,
    needs_register=_needs_register,
)
