"""Three-address code as quadruples and as triples (Aho, Lam, Sethi and Ullman, section 6.2).

Rows are numbered from 0 in each function. A label takes no row: a jump names the row it goes to.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from glasscc.frontend.types import ILP32
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Operand, Var, scalar_of
from glasscc.ir.printer import MINDS_THE_SIGN, PASS, TYPE_NAMES, operand_text


@dataclass(frozen=True)
class ValueOf:
    """What an earlier triple worked out."""

    row: int


@dataclass(frozen=True)
class Target:
    """Where a jump goes. The row is None only until every label has been placed."""

    label: str
    row: int | None = None


Entry = Operand | ValueOf | Target | str | None  # a str is a function's name, or a count


@dataclass(frozen=True)
class Quad:
    op: str
    arg1: Entry
    arg2: Entry
    result: Entry
    origin: ir.Instruction


@dataclass(frozen=True)
class Triple:
    op: str
    arg1: Entry
    arg2: Entry
    origin: ir.Instruction


def quadruples(function: ir.Function) -> list[Quad]:
    """Every result has a name, so a row can be moved without changing those that use it."""
    rows: list[Quad] = []
    places: dict[str, int] = {}
    for instruction in function.body:
        if isinstance(instruction, ir.Label):
            places[instruction.name] = len(rows)
        rows += _quads(instruction)
    return [replace(row, result=_placed(row.result, places)) for row in rows]


def triples(function: ir.Function) -> list[Triple]:
    """There is no field for a result: a temporary is known by the row that works it out."""
    nameless = _nameless_temporaries(quadruples(function))
    rows: list[Triple] = []
    places: dict[str, int] = {}
    values: dict[Entry, Entry] = {}

    def add(op: str, arg1: Entry, arg2: Entry, origin: ir.Instruction) -> ValueOf:
        rows.append(Triple(op, values.get(arg1, arg1), values.get(arg2, arg2), origin))
        return ValueOf(len(rows) - 1)

    for origin in function.body:
        if isinstance(origin, ir.Label):
            places[origin.name] = len(rows)
        for quad in _quads(origin):
            op, arg1, arg2, result = quad.op, quad.arg1, quad.arg2, quad.result
            match origin:
                case ir.Store(index=index) if index:
                    add("=", add(op, result, arg2, origin), arg1, origin)
                case ir.Store():
                    add("=", add(op, result, None, origin), arg1, origin)
                case ir.Branch():
                    add("if", add(op.removeprefix("if "), arg1, arg2, origin), result, origin)
                case ir.Jump():
                    add(op, result, None, origin)
                case _ if result is None:
                    add(op, arg1, arg2, origin)
                case _ if result in nameless:
                    values[result] = add("copy" if op == "=" else op, arg1, arg2, origin)
                case ir.Copy():
                    add("=", result, arg1, origin)
                case _:
                    add("=", result, add(op, arg1, arg2, origin), origin)
    return [replace(t, arg1=_placed(t.arg1, places), arg2=_placed(t.arg2, places)) for t in rows]


def entry_text(entry: Entry) -> str:
    match entry:
        case None:
            return ""
        case str():
            return entry
        case ValueOf(row) | Target(row=row):
            return f"({row})"
        case _:
            return operand_text(entry)


def _quads(instruction: ir.Instruction) -> Iterator[Quad]:
    def quad(op: str, arg1: Entry = None, arg2: Entry = None, result: Entry = None) -> Quad:
        return Quad(op, arg1, arg2, result, instruction)

    match instruction:
        case ir.Copy(dest, source):
            yield quad("=", source, result=dest)
        case ir.Convert(dest, source):
            yield quad(f"({TYPE_NAMES[scalar_of(dest)]})", source, result=dest)
        case ir.Unary(dest, op, operand):
            yield quad("minus" if op == "-" else op, operand, result=dest)
        case ir.Binary(dest, op, left, right):
            yield quad(_operator(op, left), left, right, dest)
        case ir.Offset(dest, base, distance):
            yield quad("+", base, distance, dest)
        case ir.Load(dest, address) if instruction.index:
            yield quad("=[]", _array(address), instruction.index, dest)
        case ir.Store(address, value) if instruction.index:
            yield quad("[]=", value, instruction.index, _array(address))
        case ir.Load(dest, address):
            yield quad("=*", address, result=dest)
        case ir.Store(address, value):
            yield quad("*=", value, result=address)
        case ir.Allocate(dest, length, element, below):
            yield quad(f"allocate {ILP32.size_of(element)}", length, below, dest)
        case ir.Label():
            pass
        case ir.Jump(target):
            yield quad("goto", result=Target(target))
        case ir.Branch(op, left, right, target):
            yield quad(f"if {_operator(op, left)}", left, right, Target(target))
        case ir.Call(dest, ir.READ, ()):
            yield quad("read", result=dest)
        case ir.Call(None, ir.WRITE, (value,)):
            yield quad("write", value)
        case ir.Call(None, function, (value,)) if function == PASS:
            yield quad("param", value)
        case ir.Call(dest, function, arguments):
            yield from (quad("arg", argument) for argument in reversed(arguments))
            yield quad("call", function, _count(instruction), dest)
        case ir.Return(value):
            yield quad("return", value)
        case _:
            assert_never(instruction)


def _count(call: ir.Call) -> str:
    """In a fragment, each `param` is an instruction, so only the text has their number."""
    typed = (
        None if call.arguments else re.search(r"(?i)\bcall\s+[\w.]+[\s,]+(\d+)$", call.span.text)
    )
    return typed[1] if typed else str(len(call.arguments))


def _array(address: Operand) -> Operand:
    """Before an index, an array's name stands for its address."""
    is_array = isinstance(address, Address) and address.variable.scalar is None
    return address.variable if isinstance(address, Address) and is_array else address


def _operator(op: str, left: Operand) -> str:
    return op + "u" * (op in MINDS_THE_SIGN and not scalar_of(left).is_signed)


def _placed(entry: Entry, places: Mapping[str, int]) -> Entry:
    return replace(entry, row=places[entry.label]) if isinstance(entry, Target) else entry


def _nameless_temporaries(quads: Sequence[Quad]) -> set[Var]:
    """Those that one row can stand for: assigned once, above every use, and never pointed at."""
    assignments: Counter[Var] = Counter()
    named = set()
    for quad in quads:
        is_store = isinstance(quad.origin, ir.Store)
        for used in (quad.arg1, quad.arg2, quad.result if is_store else None):
            if isinstance(used, Address):
                named.add(used.variable)
            elif isinstance(used, Var) and not assignments[used]:
                named.add(used)
        if isinstance(quad.result, Var) and not is_store:
            assignments[quad.result] += 1
    return {v for v, count in assignments.items() if v.role == "temporary" and count == 1} - named
