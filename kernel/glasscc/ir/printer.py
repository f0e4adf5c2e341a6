r"""Print three-address code as the C-- course does, with additions only where C needs more.

A name holds a 32-bit word unless it says otherwise. It is the operator that makes a word unsigned.

    PARAM x:double    DEC c:char    t1:float := *p    *p := #97:char    t2 := (double) n
    x := y % z        x := ~y       x := y < z        x := y >>u #1     IF p <u q GOTO L1
    GLOBAL n := #5    GLOBAL a 40 := #1, #2, @36 #9   STRING str.1 4 := "hi\n\000"

In a global's first value, `@36` skips to that byte; all that is not given is zero.
`a := ALLOCATE n 4 BELOW b` makes room in the stack for `n` elements of 4 bytes, under `b`.
"""

import math
from collections.abc import Callable, Collection, Iterator
from typing import assert_never

from glasscc.arithmetic import Scalar, to_single, wrap
from glasscc.frontend.types import ILP32, round_up
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import variables_of
from glasscc.listing import Line

TYPE_NAMES = {
    Scalar.I8: "char",
    Scalar.U8: "uchar",
    Scalar.I16: "short",
    Scalar.U16: "ushort",
    Scalar.I32: "int",
    Scalar.U32: "unsigned",
    Scalar.POINTER: "unsigned",
    Scalar.F32: "float",
    Scalar.F64: "double",
}
WORDS = (Scalar.I32, Scalar.U32, Scalar.POINTER)
MINDS_THE_SIGN = ("/", "%", ">>", "<", "<=", ">", ">=")
# In a fragment, which is never run, `param x` is an instruction: a call of this with `x`.
PASS = ir.LIBRARY_PREFIX + "param"
ESCAPES = {"\n": r"\n", "\t": r"\t", '"': r"\"", "\\": r"\\"}


def module_lines(module: ir.Module) -> list[Line]:
    global_names = {data.variable.name for data in module.globals}
    # In the course's text a label belongs to the whole file.
    labels = [i.name for f in module.functions for i in f.body if isinstance(i, ir.Label)]
    labels_clash = len(set(labels)) < len(labels)
    lines = [Line(_global(data), data.variable.span) for data in module.globals]
    for function in module.functions:
        if lines:
            lines.append(Line(""))
        label_suffix = f"_{function.name}" if labels_clash else ""
        lines += function_lines(function, global_names, label_suffix)
    return lines


def function_lines(
    function: ir.Function, global_names: Collection[str] = (), label_suffix: str = ""
) -> list[Line]:
    lines = [Line(f"FUNCTION {function.name} :", function.span)]
    lines += [Line(f"PARAM {_declared(p)}", p.span or function.span) for p in function.parameters]

    mentioned = [v for instruction in function.body for v in variables_of(instruction)]
    variables = dict.fromkeys([*function.parameters, *function.locals, *mentioned])
    for variable in variables:
        span = variable.span or function.span
        if variable.role == "local" and variable.scalar not in WORDS:
            lines.append(Line(f"DEC {_declared(variable)}", span))
        elif variable.role in ("local", "temporary") and variable.name in global_names:
            # Undeclared, it would be taken for the global of the same name.
            lines.append(Line(f"DEC {variable.name}:{TYPE_NAMES[scalar_of(variable)]}", span))

    # The course's CALL always assigns, so a result that nobody wants needs a name too.
    discard, taken = "_", {*global_names, *(variable.name for variable in variables)}
    while discard in taken:
        discard += "_"
    for instruction in function.body:
        texts = instruction_lines(instruction, label_suffix, discard)
        lines += [Line(text, instruction.span, instruction) for text in texts]
    return lines


def instruction_lines(
    instruction: ir.Instruction, label_suffix: str = "", discard: str = "_"
) -> Iterator[str]:
    match instruction:
        case ir.Copy(dest, source):
            yield f"{_target(dest)} := {operand_text(source)}"
        case ir.Convert(dest, source):
            casts = _casts(scalar_of(source), scalar_of(dest))
            yield f"{dest.name} := {casts}{operand_text(source)}"
        case ir.Unary(dest, "-", operand) if operand.scalar in WORDS:
            yield f"{_target(dest)} := #0 - {operand_text(operand)}"
        case ir.Unary(dest, op, operand):
            yield f"{_target(dest)} := {op}{operand_text(operand)}"
        case ir.Binary(dest, op, left, right):
            yield f"{_target(dest)} := {_operation(op, left, right)}"
        case ir.Offset(dest, base, distance):
            yield f"{_target(dest)} := {_operation('+', base, distance)}"
        case ir.Load(dest, address):
            yield f"{_target(dest)} := {cell_text(address, instruction.index)}"
        case ir.Store(address, value):
            yield f"{cell_text(address, instruction.index)} := {operand_text(value)}"
        case ir.Allocate(dest, length, element, below):
            room = f"{operand_text(length)} {ILP32.size_of(element)}"
            yield f"{_target(dest)} := ALLOCATE {room}" + (
                f" BELOW {operand_text(below)}" if below else ""
            )
        case ir.Label(name):
            yield f"LABEL {name}{label_suffix} :"
        case ir.Jump(target):
            yield f"GOTO {target}{label_suffix}"
        case ir.Branch(op, left, right, target):
            yield f"IF {_operation(op, left, right)} GOTO {target}{label_suffix}"
        case ir.Call(dest, ir.READ, ()):
            yield f"READ {_target(dest) if dest else discard}"
        case ir.Call(dest, ir.WRITE, (value,)):
            yield f"WRITE {operand_text(value)}"
            if dest:
                yield f"{_target(dest)} := #0"
        case ir.Call(None, function, (value,)) if function == PASS:
            yield f"ARG {operand_text(value)}"
        case ir.Call(dest, function, arguments):
            yield from (f"ARG {operand_text(argument)}" for argument in reversed(arguments))
            yield f"{_target(dest) if dest else discard} := CALL {function}"
        case ir.Return(value):
            yield f"RETURN {operand_text(value or Const(0))}"  # the course's always has a value
        case _:
            assert_never(instruction)


def operand_text(operand: Operand) -> str:
    match operand:
        case Var(name):
            return name
        case Address(variable):
            return f"&{variable.name}"
        case Const(value, Scalar.F64):
            return f"#{real_text(value, Scalar.F64)}"
        case Const(value, Scalar.F32):
            return f"#{real_text(value, Scalar.F32)}:float"
        case Const(value, scalar):
            return f"#{wrap(int(value), scalar)}{_suffix(scalar)}"
        case _:
            assert_never(operand)


def cell_text(
    address: Operand, index: Operand | None, show: Callable[[Operand], str] = operand_text
) -> str:
    """`*p`, or with an index in bytes, `p[i]`. An array's name stands for its address."""
    if index is None:
        return f"*{show(address)}"
    is_array = isinstance(address, Address) and address.variable.scalar is None
    base = show(address)
    if isinstance(address, Address):
        base = address.variable.name if is_array else f"({base})"
    return f"{base}[{show(index)}]"


def real_text(value: float, scalar: Scalar) -> str:
    """Few digits, yet enough to give back exactly the same number."""
    if math.isnan(value):
        return "-nan" if math.copysign(1, value) < 0 else "nan"
    if scalar is Scalar.F32:
        roundings = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        value = next((short for short in roundings if to_single(short) == value), value)
    return repr(float(value))


def quoted(data: bytes) -> str:
    """As a C string, with three octal digits for each byte that cannot be shown."""
    pieces = []
    for character in data.decode("utf-8", "surrogateescape"):
        if character in ESCAPES or character.isprintable():
            pieces.append(ESCAPES.get(character, character))
        else:
            pieces += [f"\\{byte:03o}" for byte in character.encode("utf-8", "surrogateescape")]
    return f'"{"".join(pieces)}"'


def _suffix(scalar: Scalar) -> str:
    return "" if scalar in WORDS else f":{TYPE_NAMES[scalar]}"


def _declared(variable: Var) -> str:
    if variable.scalar is None:
        return f"{variable.name} {round_up(variable.size, 4)}"
    return variable.name + _suffix(variable.scalar)


def _target(dest: Var) -> str:
    """A temporary is not declared, so it states its type where it is assigned."""
    return _declared(dest) if dest.role == "temporary" else dest.name


def _operation(op: str, left: Operand, right: Operand) -> str:
    is_unsigned = op in MINDS_THE_SIGN and not scalar_of(left).is_signed
    return f"{operand_text(left)} {op}{'u' * is_unsigned} {operand_text(right)}"


def _casts(source: Scalar, dest: Scalar) -> str:
    if source in WORDS and dest in WORDS:
        return ""
    from_unsigned = source is Scalar.U32 and dest.is_float
    return f"({TYPE_NAMES[dest]}) " + "(unsigned) " * from_unsigned


def _global(data: ir.Global) -> str:
    variable = data.variable
    head = f"STRING {variable.name} {variable.size}"
    if not data.is_literal:
        head = f"GLOBAL {_declared(variable)}"
    parts, here = [], 0
    for datum in data.data:
        skip = f"@{datum.offset} " if datum.offset != here else ""
        if isinstance(datum.value, bytes):
            parts.append(skip + quoted(datum.value))
            here = datum.offset + len(datum.value)
        else:
            addend = f" + #{datum.addend}" if datum.addend else ""
            parts.append(skip + operand_text(datum.value) + addend)
            here = datum.offset + datum.value.scalar.size
    return f"{head} := {', '.join(parts)}" if parts else head
