"""Lay down global variables and strings."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from glasscc.arithmetic import Scalar, wrap
from glasscc.backends.mips import spelling
from glasscc.backends.mips.spelling import label_of, statement
from glasscc.frontend.types import round_up
from glasscc.ir import code as ir
from glasscc.ir.printer import quoted, real_text
from glasscc.listing import Line

INTEGERS = {1: ".byte", 2: ".half", 4: ".word"}
VALUES_IN_A_LINE = 8
FURTHEST_OUTSIDE = 0x1_0000  # how far before or after a variable we will put a label
# All that SPIM reads rightly between quotes. It gets a backslash wrong, even an escaped one.
PLAIN_TEXT = re.compile(rb"[\n\t -\[\]-~]+\0?")

Inner = dict[str, set[int]]  # by variable: the offsets in it that have labels of their own


class _Item(NamedTuple):
    offset: int
    size: int
    directive: str
    value: str
    note: str = ""


def data_lines(globals_: Iterable[ir.Global]) -> list[Line]:
    """A `.data` section; nothing, if there are no globals."""
    globals_ = list(globals_)
    inner = _inner_labels(globals_)
    lines = [Line(statement(".data"))] if globals_ else []
    for data in globals_:
        lines += [Line(text, data.variable.span) for text in _variable(data, inner)]
    return lines


def _inner_labels(globals_: list[ir.Global]) -> Inner:
    """SPIM cannot read `.word a+8`, so the place that it stands for needs a label: `a.at8`."""
    sizes = {data.variable.name: data.variable.size for data in globals_}
    inner: Inner = {name: {0} for name in sizes}
    pointers = [(data.variable.name, datum) for data in globals_ for datum in data.data]
    pointers = [(name, datum) for name, datum in pointers if isinstance(datum.value, ir.Address)]
    uncuttable = {(name, datum.offset + byte) for name, datum in pointers for byte in (1, 2, 3)}
    for _, datum in pointers:
        if isinstance(datum.value, ir.Address) and (name := datum.value.variable.name) in sizes:
            is_near = -FURTHEST_OUTSIDE <= datum.addend <= sizes[name] + FURTHEST_OUTSIDE
            if is_near and (name, datum.addend) not in uncuttable:
                inner[name].add(datum.addend)
    return inner


def _place(name: str, offset: int, labelled: Collection[int]) -> str:
    if offset == 0:
        return label_of(name)
    if offset not in labelled:
        return f"{label_of(name)}{offset:+}"
    return f"{label_of(name)}.{'at' if offset > 0 else 'before'}{abs(offset)}"


def _variable(data: ir.Global, inner: Inner) -> Iterator[str]:
    variable, labelled = data.variable, inner[data.variable.name]
    items = [item for datum in data.data for item in _items(datum, labelled, inner)]
    alignment = 8 if any(item.directive == ".double" for item in items) else variable.alignment
    if alignment > 1:
        yield statement(".align", alignment.bit_length() - 1)

    here = -round_up(-min(labelled), alignment)
    labels = [_Item(offset, 0, "", _place(variable.name, offset, labelled)) for offset in labelled]
    for item in _in_rows(sorted(labels + items)):
        if item.offset > here:
            yield statement(".space", item.offset - here)
        here = item.offset + item.size
        yield statement(*item[2:4], note=item.note) if item.directive else f"{item.value}:"
    # Even no space at all keeps a last label from moving on with the next variable's alignment.
    if variable.size > here or max(labelled) == here:
        yield statement(".space", max(variable.size - here, 0))


def _items(datum: ir.Datum, cuts: set[int], inner: Inner) -> Iterator[_Item]:
    offset = datum.offset
    match datum.value:
        case bytes(text):
            yield from _text(text, offset, cuts)
        case ir.Address(ir.Var(name)):
            yield _Item(offset, 4, ".word", _place(name, datum.addend, inner.get(name, ())))
        case ir.Const(value, scalar) if cuts.intersection(range(offset + 1, offset + scalar.size)):
            bits = scalar.format.pack(value)
            yield from (_Item(at, 1, ".byte", str(byte)) for at, byte in enumerate(bits, offset))
        case ir.Const(value, scalar) if not scalar.is_float:
            number = wrap(int(value))
            yield _Item(offset, scalar.size, INTEGERS[scalar.size], str(number))
        case ir.Const(value, scalar):
            # `.double` would move on to a multiple of 8, where a struct may have it at one of 4.
            if (digits := spelling.real(value, scalar)) and offset % scalar.size == 0:
                directive = ".float" if scalar is Scalar.F32 else ".double"
                yield _Item(offset, scalar.size, directive, digits)
            else:
                words = ", ".join(spelling.words_of(value, scalar))
                yield _Item(offset, scalar.size, ".word", words, real_text(value, scalar))


def _text(text: bytes, start: int, cuts: set[int]) -> Iterator[_Item]:
    ends = sorted(cuts.intersection(range(start, start + len(text))) | {start, start + len(text)})
    for here, end in pairwise(ends):
        while here < end:
            if plain := PLAIN_TEXT.match(text, here - start, end - start):
                directive = ".asciiz" if plain[0].endswith(b"\0") else ".ascii"
                item = _Item(here, len(plain[0]), directive, quoted(plain[0].removesuffix(b"\0")))
            else:
                item = _Item(here, 1, ".byte", str(text[here - start]))
            yield item
            here += item.size


def _in_rows(items: list[_Item]) -> list[_Item]:
    """Put neighbouring numbers of one kind on one line."""
    rows: list[_Item] = []
    for item in items:
        last = rows[-1] if rows else None
        if (
            last
            and (last.directive, last.offset + last.size) == (item.directive, item.offset)
            and item.directive not in ("", ".ascii", ".asciiz")
            and not (last.note or item.note)
            and last.size < VALUES_IN_A_LINE * item.size
        ):
            rows[-1] = last._replace(
                size=last.size + item.size, value=f"{last.value}, {item.value}"
            )
        else:
            rows.append(item)
    return rows
