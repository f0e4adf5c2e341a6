"""Copy and clear structs and arrays: small ones a word at a time, the rest by the library."""

from glasscc.arithmetic import Scalar
from glasscc.frontend.types import Type
from glasscc.ir import code as ir
from glasscc.ir.builder import Builder
from glasscc.ir.code import LIBRARY_PREFIX, Const, Operand
from glasscc.source import Span

WORD = 4
MOST_WORDS_IN_LINE = 4


def copy_block(builder: Builder, to: Operand, source: Operand, type_: Type, span: Span) -> None:
    if words := _few_words(builder, type_):
        for offset in words:
            place, word = moved(builder, source, offset, span), builder.temporary(Scalar.I32)
            builder.emit(ir.Load(word, place, is_part_of_block=True, span=span))
            builder.emit(ir.Store(moved(builder, to, offset, span), word, span=span))
    else:
        size = Const(builder.layout.size_of(type_), Scalar.U32)
        builder.emit(ir.Call(None, LIBRARY_PREFIX + "memcpy", (to, source, size), span=span))


def clear_block(builder: Builder, start: Operand, type_: Type, span: Span) -> None:
    if words := _few_words(builder, type_):
        for offset in words:
            builder.emit(ir.Store(moved(builder, start, offset, span), Const(0), span=span))
    else:
        size = Const(builder.layout.size_of(type_), Scalar.U32)
        builder.emit(ir.Call(None, LIBRARY_PREFIX + "memset", (start, Const(0), size), span=span))


def moved(builder: Builder, address: Operand, offset: int, span: Span) -> Operand:
    return builder.offset(address, Const(offset), None, span) if offset else address


def _few_words(builder: Builder, type_: Type) -> range | None:
    size, alignment = builder.layout.size_of(type_), builder.layout.alignment_of(type_)
    fits = alignment % WORD == 0 and size <= MOST_WORDS_IN_LINE * WORD
    return range(0, size, WORD) if fits else None
