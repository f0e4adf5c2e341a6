"""What MIPS and RISC-V do alike."""

from collections.abc import Callable, Iterable, Iterator

from glasscc.backends.writer import Writer
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of

RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}

Epilogue = Callable[[Writer], None]


# Operands


def is_local(operand: Operand) -> bool:
    """Whether it is an address in the frame, which a load or a store can reach directly."""
    return isinstance(operand, Address) and operand.variable.role != "global"


def to_be_loaded(operands: Iterable[Operand]) -> Iterator[Operand]:
    """The constants and addresses among them. One register always holds the integer 0."""
    for operand in operands:
        is_zero = isinstance(operand, Const) and operand.value == 0
        if not isinstance(operand, Var) and (scalar_of(operand).is_float or not is_zero):
            yield operand


def known_value(out: Writer, operand: Operand) -> Const | None:
    """The constant that it is, even if that has been hoisted into a register."""
    known = out.allocation.constants.get(operand) if isinstance(operand, Var) else operand
    return known if isinstance(known, Const) else None


def static_address(out: Writer, register: str, label: str, offset: int) -> None:
    out.emit("la", register, label)  # in position-independent code it can take no offset
    if offset:
        out.add(register, register, offset)


# Returning


def leave(out: Writer, instruction: ir.Return, epilogue: Epilogue) -> None:
    if value := instruction.value:
        out.fetch_into(out.target.registers_for(scalar_of(value)).result, value)
    if not out.frame.has_frame_pointer:
        epilogue(out)  # a copy for each `return` saves a jump
    elif instruction is not out.body[-1]:
        out.emit(out.repertoire.jump, out.label("end"))


def finish(out: Writer, epilogue: Epilogue) -> None:
    """The epilogue that all the returns share."""
    if out.frame.has_frame_pointer:
        if any(isinstance(instruction, ir.Return) for instruction in out.body[:-1]):
            out.mark(out.label("end"))
        epilogue(out)
