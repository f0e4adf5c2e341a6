"""C's types as LLVM's, laid out just as our front end laid them out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from glasscc.arithmetic import Scalar
from glasscc.backends.llvm.spelling import Names
from glasscc.frontend import types
from glasscc.frontend.types import Array, Field, Layout, Record, Struct, Type, round_up
from glasscc.ir.code import Var, scalar_of

HOST = Layout(pointer_size=8)  # all else stays, so that only pointers change a `sizeof`


def scalar_type(scalar: Scalar | None) -> str:
    if scalar is None:
        return "void"
    if scalar.is_float:
        return "float" if scalar is Scalar.F32 else "double"
    return "ptr" if scalar is Scalar.POINTER else f"i{scalar.bits}"


def scalar_alignment(scalar: Scalar) -> int:
    """What a load or a store may count on."""
    if scalar is Scalar.POINTER:
        return HOST.pointer_size
    return HOST.double_alignment if scalar is Scalar.F64 else scalar.size


def packed(parts: Iterable[str]) -> str:
    return f"<{{ {', '.join(parts)} }}>"


def with_padding(record: Record) -> list[Field | int]:
    """The fields, and the number of bytes in each gap."""
    parts: list[Field | int] = []
    end = 0
    for field in (record.fields or {}).values():
        parts += [field.offset - end, field]
        end = field.offset + HOST.size_of(field.type)
    return [part for part in (*parts, record.size - end) if part]


@dataclass(frozen=True)
class Shape:
    """A named struct type. It is packed, with its gaps written out, if LLVM would pad otherwise."""

    name: str
    parts: Sequence[Field | int]
    is_packed: bool
    alignment: int
    positions: dict[str, int]  # of each field, among the parts


class Types:
    """Spells the types of one module, and remembers the structs that it must define."""

    def __init__(self) -> None:
        self._names = Names()
        self._shapes: dict[Record, Shape] = {}

    def spell(self, type_: Type) -> str:
        match type_:
            case Array(element, length):
                return f"[{length or 0} x {self.spell(element)}]"
            case Struct(record):
                return self.shape(record).name
            case _:
                return scalar_type(types.scalar_of(type_) or Scalar.I8)  # `void *` steps by bytes

    def of(self, variable: Var) -> str:
        declared = variable.declared
        return self.spell(declared) if declared else scalar_type(scalar_of(variable))

    def alignment_of(self, variable: Var) -> int:
        if variable.declared is None:
            return scalar_alignment(scalar_of(variable))
        return self.alignment(variable.declared)

    def alignment(self, type_: Type) -> int:
        """Enough both for LLVM and for our front end."""
        return max(self._own_alignment(type_), HOST.alignment_of(type_))

    def shape(self, record: Record) -> Shape:
        if record not in self._shapes:
            fields = list((record.fields or {}).values())
            alignment = max((self._own_alignment(field.type) for field in fields), default=1)
            is_packed = not self._agrees(fields) or record.size != round_up(_end(fields), alignment)
            parts = with_padding(record) if is_packed else fields
            positions = {p.name: n for n, p in enumerate(parts) if isinstance(p, Field)}
            name = self._names.fresh(f"struct.{record.tag or 'anon'}")
            alignment = 1 if is_packed else alignment
            self._shapes[record] = Shape(name, parts, is_packed, alignment, positions)
        return self._shapes[record]

    def definitions(self) -> list[str]:
        lines = []
        for shape in self._shapes.values():
            parts = [
                f"[{p} x i8]" if isinstance(p, int) else self.spell(p.type) for p in shape.parts
            ]
            body = packed(parts) if shape.is_packed else f"{{ {', '.join(parts)} }}"
            lines.append(f"{shape.name} = type {body}")
        return lines

    def _own_alignment(self, type_: Type) -> int:
        """What LLVM gives it on a 64-bit machine."""
        inner = types.element_of(type_)
        return (
            self.shape(inner.record).alignment if isinstance(inner, Struct) else HOST.size_of(inner)
        )

    def _agrees(self, fields: Sequence[Field]) -> bool:
        """Whether LLVM would put each field where we did."""
        end = 0
        for field in fields:
            if field.offset != round_up(end, self._own_alignment(field.type)):
                return False
            end = _end([field])
        return True


def _end(fields: Sequence[Field]) -> int:
    return fields[-1].offset + HOST.size_of(fields[-1].type) if fields else 0
