"""Put a copy of a small function's body in place of a call to it."""

from collections.abc import Mapping
from dataclasses import replace

from glasscc.arithmetic import convert
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var, scalar_of
from glasscc.ir.operands import changed, read_by, reading, variables_of, written_by
from glasscc.optimize.analyses.liveness import live_at_entry
from glasscc.optimize.editor import Editor
from glasscc.optimize.reasons import SmallFunction

SMALL = 40  # instructions, labels among them


def inline_calls(editor: Editor, functions: Mapping[str, ir.Function]) -> None:
    for call in editor.function.body:
        if isinstance(call, ir.Call) and (callee := functions.get(call.function)):
            is_other = callee.name not in ("main", editor.function.name)
            if is_other and _is_simple(callee) and _agrees(call, callee):
                reason = SmallFunction(callee.name, len(callee.body))
                editor.change({call: _expanded(editor, call, callee)}, reason)


def _is_simple(function: ir.Function) -> bool:
    """Small, not calling itself, and with nothing in memory to swell its caller's frame."""
    if len(function.body) > SMALL:
        return False
    for instruction in function.body:
        in_memory = (x.variable for x in read_by(instruction) if isinstance(x, Address))
        if isinstance(instruction, ir.Allocate) or any(v.role != "global" for v in in_memory):
            return False
        if isinstance(instruction, ir.Call) and instruction.function == function.name:
            return False
    return True


def _agrees(call: ir.Call, callee: ir.Function) -> bool:
    """A call through `int f();` may pass an `unsigned` for an `int`."""
    pairs = zip(call.arguments, callee.parameters, strict=False)
    return (
        len(call.arguments) == len(callee.parameters)
        and all(a.scalar is p.scalar or isinstance(a, Address) for a, p in pairs)
        and (call.dest is None or call.dest.scalar is callee.result)
    )


def _expanded(editor: Editor, call: ir.Call, callee: ir.Function) -> list[ir.Instruction]:
    mentioned = (variable for step in callee.body for variable in variables_of(step))
    twins = {v: _twin(editor, v) for v in dict.fromkeys([*callee.parameters, *mentioned])}
    editor.unsettled.update(twins[variable] for variable in callee.unsettled if variable in twins)
    labels = {i.name: editor.name("L") for i in callee.body if isinstance(i, ir.Label)}
    end = editor.name("L")

    def renamed(operand: Operand) -> Operand:
        return twins[operand] if isinstance(operand, Var) else operand

    passed = zip(callee.parameters, call.arguments, strict=True)
    code: list[ir.Instruction] = [ir.Copy(twins[p], a, span=call.span) for p, a in passed]
    unset = live_at_entry(callee).difference(callee.parameters)  # each call has its own, at zero
    for variable in (variable for variable in twins if variable in unset):
        zero = Const(convert(0, scalar_of(variable)), scalar_of(variable))
        code.append(ir.Copy(twins[variable], zero, span=call.span))
    for step in callee.body:
        match new := reading(step, renamed):
            case ir.Label(name):
                code.append(changed(new, name=labels[name]))
            case ir.Jump(target) | ir.Branch(target=target):
                code.append(changed(new, target=labels[target]))
            case ir.Return(value):
                if call.dest and value:
                    code.append(ir.Copy(call.dest, value, span=step.span))
                if step is not callee.body[-1]:
                    code.append(ir.Jump(end, span=step.span))
            case _:
                dest = written_by(step)
                code.append(changed(new, dest=twins[dest]) if dest else new)
    has_early_return = any(isinstance(step, ir.Return) for step in callee.body[:-1])
    return [*code, ir.Label(end, span=call.span)] if has_early_return else code


def _twin(editor: Editor, variable: Var) -> Var:
    if variable.role == "temporary":
        return editor.temporary(scalar_of(variable))
    twin = replace(variable, name=editor.name(f"{variable.name}_"), role="local")
    editor.new_locals.append(twin)
    return twin
