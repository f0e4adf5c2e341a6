"""From three-address code to P-code by macro expansion (Louden, section 8.2).

Each instruction is replaced by a fixed pattern, which starts and ends with an empty stack.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends.pcode.code import Instruction
from glasscc.backends.pcode.instructions import INSTRUCTIONS, INTEGER_OPERATORS, RELATIONS
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.ir import code as ir
from glasscc.ir.notation import is_exit
from glasscc.ir.operands import read_by, variables_of
from glasscc.source import Span
from glasscc.tracing import Emit, ignore

OPCODES = {symbol: op for op, symbol in (INTEGER_OPERATORS | RELATIONS).items()}
WORDS = (Scalar.I32, Scalar.U32, Scalar.POINTER)


@dataclass(frozen=True)
class Expanded:
    statement: ir.Instruction
    pattern: tuple[Instruction, ...]


def expand(module: ir.Module, emit: Emit = ignore) -> list[Instruction]:
    """Raises a CompileError unless the code is a straight line that works on integers."""
    function = _straight_line(module)
    code: list[Instruction] = []
    for statement in function.body:
        is_return = isinstance(statement, ir.Return)
        if is_exit(statement) or (is_return and statement.span == function.span):
            break  # nobody wrote this one
        if pattern := tuple(_pattern(statement)):
            emit(Expanded(statement, pattern))
            code += pattern
        if is_return:
            break
    return code


def declarations(module: ir.Module) -> list[str]:
    """What P-code must be told: the size of each array that has more than one word."""
    arrays = (v for v in module.functions[0].locals if v.scalar is None and v.size > 4)
    return [f"glb {array.name} int[{array.size // 4}]" for array in arrays]


def _pattern(statement: ir.Instruction) -> list[Instruction]:
    def do(op: str, operand: int | str | None = None, kind: Scalar | None = None) -> Instruction:
        return Instruction(op, operand, kind, span=statement.span)

    def push(operand: ir.Operand) -> Instruction:
        match operand:
            case ir.Const(value):
                return do("ldc", wrap(int(value)))
            case ir.Address(variable):
                return do("lda", variable.name)
        return do("lod", operand.name)

    def locate(address: ir.Operand, index: ir.Operand | None) -> list[Instruction]:
        """A subscript in three-address code counts bytes."""
        return [push(address), push(index), do("ixa", 1)] if index else [push(address)]

    def assign(dest: ir.Var, *value: Instruction) -> list[Instruction]:
        return [do("lda", dest.name), *value, do("sto")]

    match statement:
        case ir.Copy(dest, source) | ir.Convert(dest, source):
            return assign(dest, push(source))
        case ir.Unary(dest, op, operand):
            return assign(dest, push(operand), do("ngi" if op == "-" else "inv"))
        case ir.Binary(dest, op, left, right):
            opcode = OPCODES[op]
            is_unsigned = left.scalar is not Scalar.I32 and "unsigned" in INSTRUCTIONS[opcode].types
            operator = do(opcode, None, Scalar.U32 if is_unsigned else None)
            return assign(dest, push(left), push(right), operator)
        case ir.Offset(dest, base, distance):
            return assign(dest, push(base), push(distance), do("adi"))
        case ir.Load(dest, address):
            return assign(dest, *locate(address, statement.index), do("ind", 0))
        case ir.Store(address, value):
            return [*locate(address, statement.index), push(value), do("sto")]
        case ir.Call(ir.Var(name), ir.READ):
            return [do("lda", name), do("rdi")]
        case ir.Call(_, ir.WRITE, (value,)):
            return [push(value), do("wri")]
        case ir.Return(result):
            return [push(result), do("ret")] if result else [do("stp")]
    return []  # a label, to which nothing jumps


def _straight_line(module: ir.Module) -> ir.Function:
    for function in module.functions:
        for statement in function.body:
            if isinstance(statement, ir.Jump | ir.Branch):
                _refuse_control("jump", statement.span)
            if isinstance(statement, ir.Call) and statement.function not in (ir.READ, ir.WRITE):
                _refuse_control("call", statement.span)
    for data in module.globals:
        _refuse("macro expansion is for code with no globals", data.variable.span, module)
    if len(module.functions) != 1:
        _refuse("macro expansion is for a fragment, or one function", None, module)
    [function] = module.functions
    for statement in function.body:
        operands = (*read_by(statement), *variables_of(statement))
        if isinstance(statement, ir.Allocate) or any(o.scalar not in WORDS for o in operands):
            _refuse("macro expansion is for plain integers", statement.span, module)
        for name in _names(operands):
            if "'" in name or "′" in name:
                _refuse(f"P-code cannot have a variable called `{name}`", statement.span, module)
    return function


def _names(operands: tuple[ir.Operand, ...]) -> Iterator[str]:
    for operand in operands:
        if not isinstance(operand, ir.Const):
            yield (operand.variable if isinstance(operand, ir.Address) else operand).name


def _refuse_control(what: str, span: Span) -> NoReturn:
    message = f"macro expansion is for straight-line code, and this is a {what}"
    raise CompileError(Diagnostic(message, span, help="expand one basic block at a time"))


def _refuse(message: str, span: Span | None, module: ir.Module) -> NoReturn:
    raise CompileError(Diagnostic(message, span or module.functions[-1].span))
