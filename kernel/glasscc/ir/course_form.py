"""A module as a file for the C-- course's simulator, and how many lines that would execute.

In such a file there are no scopes, so no two functions share a name. And `*` goes only before a
name, so `x := *&a` takes two lines, as does `x := a[i]`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from itertools import count
from typing import Any

from glasscc.arithmetic import Scalar
from glasscc.ir import code as ir
from glasscc.ir import printer, references
from glasscc.ir.code import Address, Var
from glasscc.ir.operands import variables_of
from glasscc.listing import text_of

KEYWORDS = (
    *("FUNCTION", "PARAM", "DEC", "LABEL", "GOTO", "IF", "READ", "WRITE", "ARG", "CALL", "RETURN"),
    *("GLOBAL", "STRING", "ALLOCATE", "BELOW"),
)


def text(module: ir.Module) -> str:
    names = _Names(module)
    functions = tuple(_rewritten(function, names) for function in module.functions)
    return text_of(printer.module_lines(replace(module, functions=functions)))


def costs(function: ir.Function) -> dict[ir.Instruction, int]:
    """How many lines of `text` each instruction stands for. `PARAM` and `DEC` go to the first."""
    found = {instruction: int(_needs_pointer(instruction)) for instruction in function.body}
    for line in printer.function_lines(function)[1:]:
        found[line.origin or function.body[0]] += 1
    return found


def without_indices(function: ir.Function) -> ir.Function:
    """Spell `x := a[i]` as an addition and a load, which is all that a back end knows."""
    body: list[ir.Instruction] = []
    for old in function.body:
        if isinstance(old, ir.Load | ir.Store) and old.index:
            pointer = Var(f"&{len(body)}", Scalar.POINTER)  # no text can use this name
            body.append(_pointing(pointer, old.address, old.index, old))
            body.append(replace(old, address=pointer, index=None))
        else:
            body.append(old)
    return replace(function, body=tuple(body))


def relabelled(instruction: ir.Instruction, labels: Mapping[str, str]) -> ir.Instruction:
    if isinstance(instruction, ir.Label):
        return replace(instruction, name=labels[instruction.name])
    if isinstance(instruction, ir.Jump | ir.Branch):
        return replace(instruction, target=labels[instruction.target])
    return instruction


class _Names:
    """Hands out each name once. Whoever asks first keeps the name that they had."""

    def __init__(self, module: ir.Module) -> None:
        self._taken = {*KEYWORDS, *references.definitions_of(module)}
        self._wanted = {v.name for f in module.functions for v in (*f.parameters, *f.locals)}
        self._counters: dict[str, Iterator[int]] = defaultdict(lambda: count(1))

    def claim(self, name: str, stem: str) -> str:
        """`name` if it is free, or else `stem` with a number."""
        if name in self._taken:
            numbered = (f"{stem}{number}" for number in self._counters[stem])
            name = next(n for n in numbered if n not in self._taken and n not in self._wanted)
        self._taken.add(name)
        return name

    def fresh(self, stem: str) -> str:
        return self.claim(KEYWORDS[0], stem)  # a keyword is never free


def _rewritten(function: ir.Function, names: _Names) -> ir.Function:
    mentioned = (v for instruction in function.body for v in variables_of(instruction))
    own = dict.fromkeys([*function.parameters, *function.locals, *mentioned])
    variables = {
        v: replace(v, name=names.claim(v.name, "t" if v.role == "temporary" else f"{v.name}_"))
        for v in own
        if v.role != "global"
    }
    labels = {i.name: names.claim(i.name, "L") for i in function.body if isinstance(i, ir.Label)}

    def renamed(part: Any) -> Any:
        match part:
            case Var():
                return variables.get(part, part)
            case Address(variable):
                return Address(renamed(variable))
        return tuple(map(renamed, part)) if type(part) is tuple else part

    body: list[ir.Instruction] = []
    for old in function.body:
        parts = {field.name: renamed(getattr(old, field.name)) for field in fields(old)}
        if _needs_pointer(old):
            pointer = Var(names.fresh("t"), Scalar.POINTER)
            body.append(_pointing(pointer, parts["address"], parts["index"], old))
            parts |= {"address": pointer, "index": None}
        elif isinstance(old, ir.Call) and not old.dest and old.function != ir.WRITE:
            parts["dest"] = Var(names.fresh("_"), Scalar.I32)
        body.append(relabelled(replace(old, **parts), labels))
    parameters, locals_ = renamed(function.parameters), renamed(function.locals)
    return replace(function, parameters=parameters, locals=locals_, body=tuple(body))


def _needs_pointer(instruction: ir.Instruction) -> bool:
    if not isinstance(instruction, ir.Load | ir.Store):
        return False
    return instruction.index is not None or not isinstance(instruction.address, Var)


def _pointing(
    pointer: Var, address: ir.Operand, index: ir.Operand | None, access: ir.Instruction
) -> ir.Instruction:
    if index is None:
        return ir.Copy(pointer, address, span=access.span)
    return ir.Offset(pointer, address, index, span=access.span)
