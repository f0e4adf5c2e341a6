"""Open an object by its type: elements, fields, numbers, strings, and where pointers lead."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from glasscc.frontend import types
from glasscc.frontend.types import ILP32, Array, Pointer, Struct, Type
from glasscc.machine.registers import SP
from glasscc.runtime import values
from glasscc.runtime.inspection_objects import (
    BITS,
    MOST_ELEMENTS,
    MOST_LEAVES,
    WORD,
    Held,
    Object,
    Survey,
    room_for_field,
    usual_elements,
)
from glasscc.runtime.moments import OPTIMISED_OUT, UNASSIGNED, Slot
from glasscc.runtime.shadow import Region, Tag

LONGEST_STRING = 40
LONGEST_COMPARED = 4_096  # bytes that are read to see whether elements left out are all alike
LEFT_OUT = "…"
FOLDED_CALLS, FOLDED_BLOCKS = "folded calls", "folded blocks"  # keys


def hexadecimal(address: int) -> str:
    return f"{address & 0xFFFF_FFFF:#010x}"


@dataclass(frozen=True)
class Opener:
    survey: Survey
    shows_bits: bool

    def slot(self, whole: Object) -> Slot:
        slot = self._part(whole, "", whole.name, whole.address, whole.type, MOST_LEAVES)
        note = "; ".join(filter(None, (whole.note, slot.note)))
        return replace(slot, role=whole.role, note=note)

    def held(self, variable: Held) -> Slot:
        type_, data = variable.type, variable.data
        slot = Slot(variable.key, variable.name, OPTIMISED_OUT, variable.role, type=str(type_))
        if data and isinstance(type_, Pointer):
            slot = self._pointer(slot, int.from_bytes(data, "little"), None, type_.target)
        elif data and isinstance(type_, types.Arithmetic):
            slot = self._number(slot, data, type_)
        return replace(slot, note="; ".join(filter(None, (variable.note, slot.note))))

    def _number(self, slot: Slot, data: bytes, type_: types.Arithmetic) -> Slot:
        value = values.number(type_.scalar.format.unpack(data)[0], type_)
        bits = values.ieee_bits(data) if self.shows_bits and type_.scalar.is_float else ""
        return replace(slot, value=value, note=bits)

    def _bytes(self, address: int, size: int) -> bytes:
        return values.peek(self.survey.watcher.machine.cpu.memory, address, size)

    def _part(
        self, whole: Object, path: str, name: str, address: int, type_: Type, room: int
    ) -> Slot:
        offset = None if whole.base is None else address - whole.base
        slot = Slot(whole.key + path, name, address=address, offset=offset, type=str(type_))
        size = ILP32.size_of(type_)
        match type_:
            case Array():
                return self._array(whole, path, slot, address, type_, room)
            case Struct(record) if room:
                share = room_for_field(type_, room)
                fields = ((f".{f.name}", f) for f in (record.fields or {}).values())
                parts = (
                    self._part(whole, path + dotted, dotted, address + f.offset, f.type, share)
                    for dotted, f in fields
                )
                return replace(slot, parts=tuple(parts))
            case _ if not self.survey.is_assigned(whole, address, size):
                return replace(slot, value=UNASSIGNED)
            case Pointer(target):
                return self._pointer(slot, *self.survey.pointer_at(address), target)
            case _ if type_ is WORD and self.survey.pointer_at(address)[1]:
                return self._pointer(slot, *self.survey.pointer_at(address), types.VOID)
            case _ if type_ is BITS:
                return replace(slot, value=hexadecimal(self.survey.watcher.word_at(address)))
            case types.Arithmetic():
                return self._number(slot, self._bytes(address, size), type_)
        return replace(slot, value=LEFT_OUT)

    # Arrays

    def _array(
        self, whole: Object, path: str, slot: Slot, address: int, array: Array, room: int
    ) -> Slot:
        length, each = array.length or 0, ILP32.size_of(array.element)
        text = self._text(whole, address, length) if array.element == types.CHAR else ""
        if text and length > MOST_ELEMENTS:
            return replace(slot, value=text)
        subscripts, share = usual_elements(array, room)
        inside = (a - address for a in self.survey.pointed_at if 0 <= a - address < each * length)
        wanted = sorted({distance // each for distance in inside})[:MOST_ELEMENTS]
        parts, expected = [], 0
        for index in sorted({*subscripts, *wanted}):
            if index > expected + 1:
                start = address + expected * each
                parts.append(self._gap(whole, path, start, array.element, range(expected, index)))
            for shown in range(expected if index == expected + 1 else index, index + 1):
                name, start = f"[{shown}]", address + shown * each
                parts.append(self._part(whole, path + name, name, start, array.element, share))
            expected = index + 1
        return replace(slot, parts=tuple(parts), note=text)

    def _gap(self, whole: Object, path: str, start: int, element: Type, gap: range) -> Slot:
        """Elements that are left out. If they are all alike, nothing need be lost."""
        name, each = f"[{gap[0]}…{gap[-1]}]", ILP32.size_of(element)
        size, value = each * len(gap), LEFT_OUT
        if not self.survey.is_assigned(whole, start, size):
            value = UNASSIGNED
        elif types.is_scalar(element) and size <= LONGEST_COMPARED:
            is_alike = self._bytes(start, size) == self._bytes(start, each) * len(gap)
            places = range(start, start + size, each)
            if is_alike and all(self.survey.is_assigned(whole, at, each) for at in places):
                value = self._part(whole, "", "", start, element, 1).value
        offset = None if whole.base is None else start - whole.base
        note = f"{len(gap):,} elements" + (value != LEFT_OUT) * ", all alike"
        return Slot(whole.key + path + name, name, value, "data", start, offset, note=note)

    def _text(self, whole: Object | None, address: int, length: int) -> str:
        """The string that starts here, if it is all assigned and ends within `length` bytes."""
        data = self._bytes(address, min(length, LONGEST_COMPARED))
        text, terminator, _ = data.partition(b"\0")
        places = range(address, address + min(len(text), LONGEST_STRING) + 1)
        if not terminator or values.text_in(data) is None:
            return ""
        if whole and not all(self.survey.is_assigned(whole, at, 1) for at in places):
            return ""
        return values.string(text, LONGEST_STRING)

    # Pointers

    def _pointer(self, slot: Slot, address: int, tag: Tag, target: Type) -> Slot:
        tag = tag or self.survey.likely_tag(address)
        if address == 0:
            return replace(slot, value="NULL")
        slot = replace(slot, value=hexadecimal(address))
        whole = self.survey.object_at(address, tag)
        if whole is None:
            return self._unseen(slot, address, tag, target) if tag else slot
        name = f"`{whole.name}`" if whole.name else "the block"
        distance, size = address - whole.address, tag.size if tag else whole.size
        if distance == size:
            return replace(slot, target=whole.key, note=f"one past the end of {name}")
        if not 0 <= distance < size:
            return replace(slot, note=f"outside {name}, {distance:+,} bytes from its start")
        path = "".join(_path_to(whole.type, distance, target))
        text = self._text(whole, address, size - distance) if target == types.CHAR else ""
        return replace(slot, target=whole.key + path, note=text)

    def _unseen(self, slot: Slot, address: int, tag: Region, target: Type) -> Slot:
        """A pointer to something that has no slot."""
        is_live = tag in self.survey.shadow.live
        match tag.kind:
            case "heap" if is_live:
                return replace(slot, target=FOLDED_BLOCKS)
            case "heap":
                freed = tag.freed_at
                where = f" at line {freed.line}" if freed and not freed.source.is_library else ""
                return replace(slot, note=f"dangling: freed{where}", is_dangling=True)
            case "local" if is_live:
                is_folded = tag.start >= self.survey.watcher.machine.cpu.registers[SP]
                note = f"into `{tag.name}`" if tag.name else ""
                return replace(slot, target=FOLDED_CALLS * is_folded, note=note)
            case "local":
                what = f"`{tag.name}`" if tag.name else "what it led to"
                return replace(slot, note=f"dangling: {what} no longer exists", is_dangling=True)
            case "literal" if target == types.CHAR and 0 <= address - tag.start < tag.size:
                text = self._bytes(address, min(tag.start + tag.size - address, LONGEST_COMPARED))
                return replace(slot, note=values.string(text.partition(b"\0")[0], LONGEST_STRING))
            case "literal":
                return replace(slot, note="made from a string literal")
            case "wild":
                return replace(slot, note="copied from a pointer that was never set")
        return slot


def _path_to(type_: Type, distance: int, target: Type) -> Iterator[str]:
    """`[2]`, `.next`: the way in to the part that is `distance` bytes on, and has this type."""
    if distance == 0 and target in (type_, types.VOID):
        return
    match type_:
        case Array(element) if each := ILP32.size_of(element):
            yield f"[{distance // each}]"
            yield from _path_to(element, distance % each, target)
        case Struct(record):
            for field in (record.fields or {}).values():
                if 0 <= distance - field.offset < ILP32.size_of(field.type):
                    yield f".{field.name}"
                    yield from _path_to(field.type, distance - field.offset, target)
