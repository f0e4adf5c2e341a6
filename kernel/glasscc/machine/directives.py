"""The assembler's directives, and the data segment that most of them fill."""

from glasscc import limits
from glasscc.arithmetic import Scalar, convert
from glasscc.machine.forms import Operand
from glasscc.machine.operands import OperandReader
from glasscc.machine.tokens import Mistake
from glasscc.source import Span

DIRECTIVES = {
    ".text": "What follows is code.",
    ".data": "What follows is data; an address after it says where that goes.",
    ".rdata": "What follows is data, as after `.data`.",
    ".sdata": "What follows is data, as after `.data`.",
    ".ktext": "What follows is kernel code; `.ktext 0x80000180` begins the exception handler.",
    ".kdata": "What follows is data for the exception handler.",
    ".byte": "Lay down 8-bit numbers; `0:30` is thirty zeros.",
    ".half": "Lay down 16-bit numbers, aligned to 2 bytes; `0:30` is thirty zeros.",
    ".word": "Lay down 32-bit numbers or addresses, aligned to 4 bytes; `0:30` is thirty zeros.",
    ".float": "Lay down single-precision numbers, aligned to 4 bytes.",
    ".double": "Lay down double-precision numbers, aligned to 8 bytes.",
    ".ascii": "Lay down strings in UTF-8, with no zero at the end.",
    ".asciiz": "Lay down strings in UTF-8, each with a zero at the end.",
    ".space": "`.space n` leaves n bytes of zeros.",
    ".align": "`.align n` moves on to a multiple of 2 to the power n; 0 turns alignment off.",
    ".globl": "Make a label visible to other files; here every label is.",
    ".global": "The same as `.globl`.",
    ".extern": "`.extern name n` gives name n bytes of zeros, unless it is defined elsewhere.",
    ".comm": "`.comm name n` gives name n bytes of zeros.",
    ".lcomm": "`.lcomm name n` gives name n bytes of zeros.",
    ".lab": "`.lab name` is the same as `name:`.",
    ".eqv": "`.eqv NAME text` replaces NAME with text in the lines that follow.",
    ".macro": "`.macro name (%a, %b)` begins a macro; several may share a name.",
    ".end_macro": "End a macro.",
    ".include": "Read another file. It is refused here, as a program reaches no files.",
    ".err": "Make the assembly fail.",
}
IGNORED = (
    *(".set", ".ent", ".end", ".endb", ".endr", ".frame", ".mask", ".fmask", ".file", ".loc"),
    *(".alias", ".noalias", ".asm0", ".bgnb", ".livereg", ".option", ".struct", ".verstamp"),
    ".vreg",
)
DIRECTIVES |= dict.fromkeys(IGNORED, "A note for other tools. It is accepted and has no effect.")

NUMBER_LISTS = {
    ".byte": Scalar.U8,
    ".half": Scalar.U16,
    ".word": Scalar.U32,
    ".float": Scalar.F32,
    ".double": Scalar.F64,
}
LISTS = (*NUMBER_LISTS, ".ascii", ".asciiz")  # these may go on over several lines
MOST_POINTERS = 1_000_000


class DataSegment:
    def __init__(self) -> None:
        self.pieces: list[tuple[int, bytearray]] = []
        self.pointers: list[tuple[int, Operand]] = []
        self.labels: dict[str, int] = {}
        self.here = 0
        self.size = 0
        self.alignment = 4
        self.aligns_itself = True
        self._written = 0
        self._fresh_labels: list[str] = []  # they move on with the padding before their data

    def label(self, name: str) -> None:
        self.labels[name] = self.here
        self._fresh_labels.append(name)

    def move_to(self, offset: int) -> None:
        self.here = offset
        self._fresh_labels = []

    def align(self, boundary: int) -> None:
        self.alignment = max(self.alignment, boundary)
        if padding := -self.here % boundary:
            self.here += padding
            self.labels.update(dict.fromkeys(self._fresh_labels, self.here))

    def skip(self, size: int, span: Span) -> None:
        if self.here + size > limits.DATA_SIZE:
            raise _too_much(span)
        self.move_to(self.here + size)
        self.size = max(self.size, self.here)

    def put(self, data: bytes, count: int, span: Span) -> None:
        start = self.here
        self.skip(len(data) * count, span)
        if count == 1 or any(data):
            self._written += len(data) * count
            if self._written > limits.DATA_SIZE:  # `.data ADDRESS` can go back over old ground
                raise _too_much(span)
            if not self.pieces or self.pieces[-1][0] + len(self.pieces[-1][1]) != start:
                self.pieces.append((start, bytearray()))
            self.pieces[-1][1].extend(data * count)

    def read_list(self, directive: str, reader: OperandReader) -> list[Span]:
        """Lay down the values on a line. Return the places of those that had to be cut down."""
        kind = NUMBER_LISTS.get(directive)
        if kind and self.aligns_itself:
            self.align(kind.size)
        truncated = []
        while reader.peek():
            start = reader.position
            value = reader.real() if kind and kind.is_float else reader.value()
            span = reader.span_from(start)
            data = _bytes_of(value, directive, span)
            count = 1
            if reader.peek() == ":":
                reader.take()
                count = read_size(reader)
            if value.label:
                if len(self.pointers) + count > MOST_POINTERS:
                    raise Mistake(f"data may hold at most {MOST_POINTERS:,} addresses", span)
                self.pointers += [(self.here + 4 * n, value) for n in range(count)]
            elif (
                kind and kind.size < 4 and not -kind.greatest // 2 <= value.number <= kind.greatest
            ):
                truncated.append(span)
            self.put(data, count, reader.span_from(start))
        return truncated


def read_size(reader: OperandReader) -> int:
    start = reader.position
    size = reader.sum(in_list=True)
    if size.kind != "integer" or size.label or size.number < 0:
        span = reader.span_from(start)
        raise Mistake(f"expected a size or a count, but found `{span.text}`", span)
    return size.number


def _too_much(span: Span) -> Mistake:
    most = limits.DATA_SIZE // limits.MEGABYTE
    return Mistake(f"this takes the data past its limit of {most} MB", span)


def _bytes_of(value: Operand, directive: str, span: Span) -> bytes:
    kind = NUMBER_LISTS.get(directive)
    if kind is None:
        if value.kind == "string":
            return value.string + b"\0" * (directive == ".asciiz")
        wanted = "strings in double quotes"
    elif kind.is_float:
        if value.kind != "string" and not value.label:
            number = value.real if value.kind == "real" else value.number
            return kind.format.pack(convert(number, kind))
        wanted = "numbers"
    else:
        if value.kind == "integer" and (kind.size == 4 or not value.label):
            return kind.format.pack(convert(value.number, kind))
        wanted = "whole numbers"
    help = {"string": "text goes after `.asciiz`", "real": "reals go after `.float` or `.double`"}
    message = f"`{directive}` takes {wanted}, and `{span.text}` is not one"
    raise Mistake(message, span, help=help.get(value.kind, ""))
