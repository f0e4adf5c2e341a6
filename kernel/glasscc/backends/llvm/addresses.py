"""From a distance in bytes back to the indices that `getelementptr` wants."""

from glasscc.arithmetic import Scalar
from glasscc.backends.llvm.body import Body
from glasscc.backends.llvm.homes import direction
from glasscc.backends.llvm.operations import read_as, widened
from glasscc.backends.llvm.types import HOST, Types
from glasscc.frontend.types import Array, Struct, Type
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Var
from glasscc.ir.lower_blocks import WORD


def offset(body: Body, step: ir.Offset, stem: str) -> str:
    """No `inbounds`: a pointer may stray outside its object, so long as it is not followed."""
    base = read_as(body, step.base, Scalar.POINTER)
    kind, indices = _typed(body, step) or ("i8", [f"i64 {_bytes(body, step)}"])
    return body.compute(stem, f"getelementptr {kind}, ptr {base}, {', '.join(indices)}")


def _typed(body: Body, step: ir.Offset) -> tuple[str, list[str]] | None:
    types = body.types
    match step.part, step.distance:
        case ir.Member(Struct(record), field), Const(distance) if distance == field.offset:
            shape = types.shape(record)
            return shape.name, ["i32 0", f"i32 {shape.positions[field.name]}"]
        case ir.Element(element, length), _ if index := _index(body, step, element):
            if length is None:
                return types.spell(element), [f"i64 {index}"]
            return types.spell(Array(element, length)), ["i64 0", f"i64 {index}"]
        case None, Const(int(distance)):  # part of an initialiser, or of a copy made word by word
            declared = step.base.variable.declared if isinstance(step.base, Address) else None
            if declared and (path := _path(types, declared, distance)):
                return types.spell(declared), ["i64 0", *path]
            if distance % WORD == 0:
                return "i32", [f"i64 {distance // WORD}"]
    return None


def _index(body: Body, step: ir.Offset, element: Type) -> str | None:
    size, distance = HOST.size_of(element), step.distance
    if isinstance(distance, Var) and (sign := direction(step, body.homes.strides)):
        index = widened(body, body.indices[distance], "index")
        return index if sign > 0 else body.compute("back", f"sub i64 0, {index}")
    if isinstance(distance, Const) and size and distance.value % size == 0:
        return str(distance.value // size)
    return _bytes(body, step) if size == 1 else None


def _bytes(body: Body, step: ir.Offset) -> str:
    return widened(body, read_as(body, step.distance, Scalar.I32), "index")


def _path(types: Types, type_: Type, distance: int) -> list[str] | None:
    """The indices of the part that starts `distance` bytes into it, if one does."""
    match type_:
        case _ if distance == 0:
            return []
        case Array(inner) if 0 < distance < HOST.size_of(type_):
            index, distance = divmod(distance, HOST.size_of(inner))
            first = f"i64 {index}"
        case Struct(record) if record.fields and 0 < distance < record.size:
            field = [field for field in record.fields.values() if field.offset <= distance][-1]
            inner, distance = field.type, distance - field.offset
            first = f"i32 {types.shape(record).positions[field.name]}"
        case _:
            return None
    rest = _path(types, inner, distance)
    return None if rest is None else [first, *rest]
