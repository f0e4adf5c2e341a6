"""No instruction can hold a real number, so most of a function's are kept beside it as data."""

from functools import lru_cache

from glasscc.arithmetic import Scalar
from glasscc.backends import gnu
from glasscc.backends.plan import plan
from glasscc.backends.riscv.target import RISCV
from glasscc.backends.writer import Writer
from glasscc.ir import code as ir
from glasscc.ir.code import Const
from glasscc.ir.operands import read_by
from glasscc.listing import Line


def as_integer(number: Const) -> int | None:
    """An integer that converts to exactly this number, which is quicker than loading it."""
    if Scalar.I32.least <= number.value <= Scalar.U32.greatest:
        whole = int(number.value)
        return whole if _bits(Const(whole, number.scalar)) == _bits(number) else None
    return None


def label(out: Writer, number: Const) -> str:
    return out.label(_pool(out.function)[_bits(number)][0])


def pool_lines(out: Writer) -> list[Line]:
    if not (pool := _pool(out.function)):
        return []
    texts = [gnu.statement(".section", ".rodata"), gnu.statement(".balign", 8)]
    for name, number in sorted(pool.values(), key=lambda entry: -entry[1].scalar.size):
        directive, value, note = gnu.real(number, ".word")
        texts += [f"{out.label(name)}:", gnu.statement(directive, value, note=note)]
    return [Line(text, out.function.span) for text in [*texts, gnu.statement(".text")]]


@lru_cache(maxsize=1)
def _pool(function: ir.Function) -> dict[bytes, tuple[str, Const]]:
    pool: dict[bytes, tuple[str, Const]] = {}
    for instruction in plan(function, RISCV).body:
        for number in read_by(instruction):
            if isinstance(number, Const) and number.scalar.is_float and as_integer(number) is None:
                pool.setdefault(_bits(number), (f"real{len(pool) + 1}", number))
    return pool


def _bits(number: Const) -> bytes:
    """These tell 0.0 from -0.0, and one NaN from another."""
    return number.scalar.format.pack(number.value)
