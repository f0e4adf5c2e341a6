"""Copy and clear structs and arrays: small ones a word at a time, the rest by the library."""

from glasscc.arithmetic import Scalar
from glasscc.frontend.types import INT, Pointer, Type
from glasscc.ir import code as ir
from glasscc.ir.builder import Builder
from glasscc.ir.code import LIBRARY_PREFIX, Const, Operand
from glasscc.source import Span

WORD = 4
MOST_WORDS_IN_LINE = 4


def copy_block(builder: Builder, to: Operand, source: Operand, type_: Type, span: Span) -> None:
    if words := _few_words(builder, type_):
        copy_words(builder, to, source, words.stop, span)
    else:
        size = Const(builder.layout.size_of(type_), Scalar.U32)
        builder.emit(ir.Call(None, LIBRARY_PREFIX + "memcpy", (to, source, size), span=span))


def copy_words(builder: Builder, to: Operand, source: Operand, size: int, span: Span) -> None:
    """Copy with no help from the library."""
    if size <= MOST_WORDS_IN_LINE * WORD:
        for offset in range(0, size, WORD):
            word = _word_at(builder, moved(builder, source, offset, span), span)
            builder.emit(ir.Store(moved(builder, to, offset, span), word, span=span))
        return
    # These live round a loop, which no temporary may do.
    reader, writer, end = (builder.scratch(n, Pointer(INT)).variable for n in ("from", "to", "end"))
    builder.emit(ir.Copy(reader, source, span=span))
    builder.emit(ir.Copy(writer, to, span=span))
    builder.emit(ir.Copy(end, moved(builder, to, size, span), span=span))
    builder.mark(again := builder.label())
    builder.emit(ir.Store(writer, _word_at(builder, reader, span), span=span))
    for pointer in (reader, writer):
        builder.emit(ir.Copy(pointer, moved(builder, pointer, WORD, span), span=span))
    builder.emit(ir.Branch("!=", writer, end, again, span=span))


def _word_at(builder: Builder, address: Operand, span: Span) -> Operand:
    word = builder.temporary(Scalar.I32)
    builder.emit(ir.Load(word, address, is_part_of_block=True, span=span))
    return word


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
