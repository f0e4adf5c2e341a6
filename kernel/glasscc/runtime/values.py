"""Show a value in memory, by its type, much as C would write it."""

from glasscc.arithmetic import Number, Scalar, to_single
from glasscc.frontend import types
from glasscc.frontend.types import ILP32, Array, Pointer, Struct, Type
from glasscc.machine.faults import Fault
from glasscc.machine.memory import IN_PAGE, PAGE_OF, PAGE_SIZE, Memory

MOST_SCALARS = 200
LONGEST_STRING = 1_000
ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\"}


def show(memory: Memory, address: int, type_: Type, room: int = MOST_SCALARS) -> str:
    """`room` is about how many numbers to show before trailing off."""
    match type_:
        case Array(types.CHAR, int(length)) if (
            text := text_in(memory.read(address, length))
        ) is not None:
            return string(text)
        case Array(element, length):
            size = ILP32.size_of(element)
            each = max(1, size // ILP32.size_of(types.element_of(element)))
            shown = min(length or 0, max(1, room // each))
            items = [show(memory, address + i * size, element, room) for i in range(shown)]
            more = [f"… {length - shown:,} more"] if length and length > shown else []
            return "{" + ", ".join(items + more) + "}"
        case Struct(record):
            fields = (record.fields or {}).values()
            share = max(1, room // 2)
            parts = (
                f".{f.name} = {show(memory, address + f.offset, f.type, share)}" for f in fields
            )
            return "{" + ", ".join(parts) + "}"
        case Pointer(target):
            return _pointer(memory, int(memory.load(address, Scalar.POINTER)), target)
    assert isinstance(type_, types.Arithmetic)
    return number(memory.load(address, type_.scalar), type_)


def number(value: Number, type_: Type) -> str:
    if type_ == types.BOOL:
        return "true" if value else "false"
    if type_ == types.CHAR and 0 <= value < 128:
        return f"""{value} '{_escaped(chr(int(value)), "'")}'"""
    if type_ == types.FLOAT:  # the fewest digits that mean this `float` and no other
        candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        value = next((short for short in candidates if to_single(short) == value), value)
    return repr(value)


def _pointer(memory: Memory, address: int, target: Type) -> str:
    if address == 0:
        return "NULL"
    try:
        if target == types.CHAR:
            return string(memory.c_string(address))
    except Fault:
        pass  # a wild pointer still has an address to show
    return f"{address:#010x}"


def text_in(data: bytes) -> bytes | None:
    """The string in a `char` array, unless the array seems to hold small numbers instead."""
    text, _, rest = data.partition(b"\0")
    decoded = text.decode(errors="replace")
    is_text = all(c in ESCAPES or (c.isprintable() and c != "\ufffd") for c in decoded)
    return text if is_text and (text or not any(rest)) else None


def string(text: bytes, longest: int = LONGEST_STRING) -> str:
    shown = _escaped(text[:longest].decode(errors="backslashreplace"), '"')
    return f'"{shown}"' + "…" * (len(text) > longest)


def _escaped(text: str, quote: str) -> str:
    escapes = {**ESCAPES, quote: "\\" + quote}
    return "".join(escapes.get(c, c if c.isprintable() else f"\\{ord(c):o}") for c in text)


def ieee_bits(data: bytes) -> str:
    """The sign, the exponent and the fraction of a `float` or a `double`."""
    bits = f"{int.from_bytes(data, 'little'):0{8 * len(data)}b}"
    fraction_start = 9 if len(data) == 4 else 12
    return f"{bits[0]} {bits[1:fraction_start]} {bits[fraction_start:]}"


def peek(memory: Memory, address: int, size: int) -> bytes:
    """Read without faulting or making a page, so that to look at a run is not to change it."""
    data = b""
    while len(data) < size:
        here = address + len(data)
        start = here & IN_PAGE
        length = min(size - len(data), PAGE_SIZE - start)
        page = memory.pages.get(here & PAGE_OF)
        data += page[start : start + length] if page else bytes(length)
    return data
