"""The objects that a moment shows, and which of them each pointer leads to.

A heap block has no type of its own. It takes that of the pointers which lead to it.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from glasscc.frontend import types
from glasscc.frontend.types import ILP32, Array, Pointer, Struct, Type
from glasscc.runtime.moments import Role
from glasscc.runtime.shadow import Region, Tag
from glasscc.runtime.watcher import Watcher

MOST_BLOCKS = 24
MOST_ELEMENTS = 16  # of an array that is shown whole
MOST_LEAVES = 64  # in one object, or thereabouts
WORD = types.Arithmetic("word", types.INT.scalar, types.INT.rank)  # of a block with no type yet
BITS = types.Arithmetic("bits", types.INT.scalar, types.INT.rank)  # a word to show in hexadecimal


@dataclass(frozen=True)
class Object:
    """A variable, a temporary or a heap block."""

    key: str
    name: str
    address: int
    type: Type
    role: Role = "data"
    region: Region | None = None  # whose marks say which of its bytes have been assigned
    is_blank: bool = False  # none of it has been
    base: int | None = None  # the frame pointer, if it is in a frame
    note: str = ""

    @property
    def size(self) -> int:
        return ILP32.size_of(self.type)


@dataclass(frozen=True)
class Held:
    """A variable of an optimised function that is in a register, or is nowhere."""

    key: str
    name: str
    type: Type
    role: Role
    data: bytes | None
    note: str = ""


def usual_elements(array: Array, room: int) -> tuple[list[int], int]:
    """The subscripts to show when nothing points at the others, and the room for each."""
    length, each = array.length or 0, _leaves(array.element)
    most = max(2, min(MOST_ELEMENTS, room // each))
    if length <= most:
        return [*range(length)], max(1, room // max(1, length))
    first, last = max(1, most // 2), max(1, most // 8)
    return [*range(first), *range(length - last, length)], max(1, room // (first + last))


def _leaves(type_: Type) -> int:
    match type_:
        case Array(types.CHAR, int(length)) if length > MOST_ELEMENTS:
            return 1  # most likely a string
        case Array(element, length):
            return max(1, min(length or 0, MOST_ELEMENTS)) * _leaves(element)
        case Struct(record):
            return max(1, len(record.fields or ()))
    return 1


def room_for_field(struct: Struct, room: int) -> int:
    fields = (struct.record.fields or {}).values()
    return room // max(1, sum(not types.is_scalar(field.type) for field in fields))


class Survey:
    """Starts from the variables, and follows their pointers breadth first."""

    def __init__(
        self,
        watcher: Watcher,
        variables: Iterable[Object],
        block_types: dict[Region, Type],
        held: Iterable[Held] = (),
    ) -> None:
        """`block_types` has what earlier moments learned, and is added to."""
        self.watcher, self.shadow, self.block_types = watcher, watcher.shadow, block_types
        self.variables = {variable.address: variable for variable in variables}
        self.blocks: dict[Region, Object] = {}
        self.more_globals: list[Object] = []  # of other cells, met only through a pointer
        self.pointed_at: set[int] = set()
        self._pending = deque(self.variables.values())
        self.guesses_tags = any(function.tuning for function in watcher.module.functions)
        for each in held:
            if each.data and isinstance(each.type, Pointer):
                address = int.from_bytes(each.data, "little")
                self._follow(address, self.likely_tag(address), each.type.target)
        self._follow_pointers()
        self.reached = set(self.blocks)
        sources = {function.span.source for function in watcher.module.functions}
        for block in islice(reversed(self.shadow.blocks.values()), MOST_BLOCKS):
            if block.span and block.span.source in sources:
                self._meet_block(block, block.start, types.VOID)
        self._follow_pointers()

    def is_assigned(self, whole: Object, address: int, size: int) -> bool:
        if whole.is_blank:
            return False
        return whole.region is None or self.shadow.is_assigned(whole.region, address, size)

    def pointer_at(self, place: int) -> tuple[int, Tag]:
        value, word = self.watcher.word_at(place), self.shadow.words.get(place)
        return value & 0xFFFF_FFFF, word[1] if word and word[0] == value else None

    def likely_tag(self, address: int) -> Tag:
        """Optimised code keeps no tags, so its pointers are taken to lead to what is there now."""
        if not (self.guesses_tags and address):
            return None
        blocks = (b for b in self.shadow.blocks.values() if 0 <= address - b.start < b.size)
        known = self.shadow.blocks.get(address) or self.watcher.static_at(address)
        return known or next(blocks, None) or self.shadow.freed.get(address)

    def object_at(self, address: int, tag: Tag) -> Object | None:
        """A pointer with a tag leads to that region or to nothing, wherever it has strayed."""
        if tag is None:
            objects = (*self.variables.values(), *self.blocks.values())
            return next((o for o in objects if 0 <= address - o.address < o.size), None)
        if tag.kind == "heap":
            return self.blocks.get(tag)
        exists = tag.kind == "global" or tag in self.shadow.live
        return self.variables.get(tag.start) if exists else None

    def _follow_pointers(self) -> None:
        while self._pending:
            whole = self._pending.popleft()
            for place, target in _pointers_in(whole.address, whole.type, MOST_LEAVES):
                address, tag = self.pointer_at(place)
                if not self.is_assigned(whole, place, 4) or (target is WORD and not tag):
                    continue
                self._follow(address, tag or self.likely_tag(address), target)

    def _follow(self, address: int, tag: Tag, target: Type) -> None:
        self.pointed_at.add(address)
        tag = tag or self.shadow.blocks.get(address)
        if tag and tag.kind == "heap" and tag in self.shadow.live:
            self._meet_block(tag, address, types.VOID if target is WORD else target)
        elif tag and tag.kind == "global" and tag.start not in self.variables:
            self._meet_global(tag)

    def _meet_global(self, region: Region) -> None:
        if region.type and region.name:
            key = f"global {region.start:x}"
            found = self.variables[region.start] = Object(
                key, region.name, region.start, region.type
            )
            self.more_globals.append(found)
            self._pending.append(found)

    def _meet_block(self, block: Region, address: int, target: Type) -> None:
        """The widest type wins: a pointer to a node's first field does not make it an array."""
        known, size = self.block_types.get(block), ILP32.size_of(target)
        fits = types.is_complete(target) and 0 < size <= block.size
        is_wider = known is None or size > ILP32.size_of(known)
        if fits and is_wider and (address - block.start) % size == 0:
            known = self.block_types[block] = target
        element = known or (types.UNSIGNED_CHAR if block.size % 4 else WORD)
        count = block.size // ILP32.size_of(element)
        type_ = element if count == 1 else Array(element, count)
        if earlier := self.blocks.get(block):
            if earlier.type == type_:
                return
            self.blocks[block] = replace(earlier, type=type_)
        elif len(self.blocks) < MOST_BLOCKS:
            key = f"block {block.start:x}"
            self.blocks[block] = Object(key, "", block.start, type_, region=block)
        else:
            return
        self._pending.append(self.blocks[block])


def _pointers_in(address: int, type_: Type, room: int) -> Iterator[tuple[int, Type]]:
    """Where each pointer that is shown lies, and the type that it points at."""
    match type_:
        case Pointer(target):
            yield address, target
        case Array(element) if element is WORD or not isinstance(element, types.Arithmetic):
            subscripts, share = usual_elements(type_, room)
            for index in subscripts:
                yield from _pointers_in(address + index * ILP32.size_of(element), element, share)
        case Struct(record) if room:
            share = room_for_field(type_, room)
            for field in (record.fields or {}).values():
                yield from _pointers_in(address + field.offset, field.type, share)
        case _ if type_ is WORD:
            yield address, WORD
