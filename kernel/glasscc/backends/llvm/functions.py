"""A function: `alloca`s in its entry block, and then each three-address instruction in turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import assert_never

from glasscc.arithmetic import Scalar
from glasscc.backends.llvm import addresses, operations
from glasscc.backends.llvm.body import Body
from glasscc.backends.llvm.operations import converted, read_as
from glasscc.backends.llvm.spelling import global_name, number
from glasscc.backends.llvm.types import Types, scalar_type
from glasscc.ir import code as ir
from glasscc.ir.code import Const, Var, scalar_of
from glasscc.listing import Line


@dataclass(frozen=True)
class Signature:
    result: Scalar | None
    parameters: tuple[Scalar, ...]


Signatures = Mapping[str, Signature]


def function_lines(
    function: ir.Function, types: Types, signatures: Signatures, notes_stack: bool
) -> list[Line]:
    """With `notes_stack`, it tells `sys.whole_address` where the stack starts."""
    body = Body(function, types)
    parameters = ", ".join(f"{scalar_type(p.scalar)} {body.values[p]}" for p in function.parameters)
    head = f"define {scalar_type(function.result)} {global_name(function.name)}({parameters}) #0 {{"
    _enter(body)
    if notes_stack:
        frame = body.compute("frame", "call ptr @llvm.frameaddress.p0(i32 0)")
        body.emit(f"call void @sys.note_stack(ptr {frame})")
    for step, following in zip(function.body, [*function.body[1:], None], strict=True):
        body.origin = step
        _translate(body, step, following, signatures)
    if body.is_open:
        body.terminate("unreachable")
    return [Line(head, function.span), *body.lines, Line("}", function.span)]


def _enter(body: Body) -> None:
    types = body.types
    body.begin(body.names.fresh("entry"))
    for variable, slot in body.slots.items():
        body.emit(f"{slot} = alloca {types.of(variable)}, align {types.alignment_of(variable)}")
    for parameter in body.function.parameters:
        body.assign(parameter, body.values[parameter])
    for variable in body.homes.unset:
        body.assign(variable, number(0, scalar_of(variable)))
    arrays = [step.dest for step in body.function.body if isinstance(step, ir.Allocate)]
    for array in dict.fromkeys([None, *arrays] if arrays else []):
        body.stack_marks[array] = body.compute(
            f"{array.name if array else 'frame'}.end", "alloca ptr"
        )
    if arrays:
        _mark_stack(body, None)


def _translate(
    body: Body, step: ir.Instruction, following: ir.Instruction | None, signatures: Signatures
) -> None:
    match step:
        case ir.Copy(dest, source) | ir.Convert(dest, source):
            body.assign(dest, read_as(body, source, scalar_of(dest), _stem(dest)))
        case ir.Unary(dest):
            body.assign(dest, operations.unary(body, step, _stem(dest)))
        case ir.Binary(dest, _, left, right) if dest in body.homes.strides:
            index = body.indices[dest] = read_as(body, left, Scalar.I32)
            if dest not in body.homes.absorbed:
                body.assign(dest, body.compute(_stem(dest), f"mul i32 {index}, {body.read(right)}"))
        case ir.Binary(dest):
            body.assign(dest, operations.binary(body, step, _stem(dest)))
        case ir.Offset(dest):
            body.assign(dest, addresses.offset(body, step, _stem(dest)))
        case ir.Load(dest, address):
            body.assign(dest, body.load(_stem(dest), body.read(address), scalar_of(dest)))
        case ir.Store(address, value):
            body.store(body.read(address), body.read(value), scalar_of(value))
        case ir.Allocate():
            _allocate(body, step)
        case ir.Label(name):
            body.begin(body.labels[name])
        case ir.Jump(target):
            body.terminate(f"br label {body.labels[target]}")
        case ir.Branch():
            _branch(body, step, following)
        case ir.Call():
            _call(body, step, signatures[step.function])
        case ir.Return(value):
            result = body.function.result
            returned = f" {read_as(body, value or Const(0), result)}" if result else ""
            body.terminate(f"ret {scalar_type(result)}{returned}")
        case _:
            assert_never(step)


def _stem(dest: Var) -> str:
    """A temporary keeps its name, so that the two listings can be compared."""
    return dest.name if dest.role != "global" else f"{dest.name}.new"


def _branch(body: Body, step: ir.Branch, following: ir.Instruction | None) -> None:
    """LLVM names both ways out."""
    holds = operations.comparison(body, step)
    label = body.labels[following.name] if isinstance(following, ir.Label) else None
    otherwise = label or body.names.fresh("next")
    body.terminate(f"br i1 {holds}, label {body.labels[step.target]}, label {otherwise}")
    if not label:
        body.begin(otherwise)


def _call(body: Body, step: ir.Call, callee: Signature) -> None:
    """A call through `int f();` may not match the definition, and in LLVM it must."""
    given = [*step.arguments, *[Const(0)] * len(callee.parameters)]
    pairs = zip(given, callee.parameters, strict=False)
    arguments = ", ".join(f"{scalar_type(p)} {read_as(body, a, p)}" for a, p in pairs)
    text = f"call {scalar_type(callee.result)} {global_name(step.function)}({arguments})"
    if step.dest and callee.result:
        value = body.compute(_stem(step.dest), text)
        body.assign(step.dest, converted(body, value, callee.result, scalar_of(step.dest)))
        return
    if callee.result:
        body.compute("unused", text)
    else:
        body.emit(text)
    if step.dest:
        body.assign(step.dest, number(0, scalar_of(step.dest)))


def _allocate(body: Body, step: ir.Allocate) -> None:
    """First give up what lies lower in the stack, or an array in a loop would pile up."""
    length, types = read_as(body, step.length, Scalar.I32), body.types
    body.emit(f"call void @sys.check_length(i32 {length})")
    if mark := body.stack_marks.get(step.below):
        body.emit(f"call void @llvm.stackrestore(ptr {body.load('top', mark, Scalar.POINTER)})")
    text = (
        f"alloca {types.spell(step.element)}, i32 {length}, align {types.alignment(step.element)}"
    )
    body.assign(step.dest, body.compute(_stem(step.dest), text))
    _mark_stack(body, step.dest)


def _mark_stack(body: Body, array: Var | None) -> None:
    top = body.compute("top", "call ptr @llvm.stacksave()")
    body.store(body.stack_marks[array], top, Scalar.POINTER)
