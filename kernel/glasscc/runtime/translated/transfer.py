"""Copy a `Shadow` into the ledger, and back."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from itertools import compress
from typing import TYPE_CHECKING

from glasscc import limits
from glasscc.arithmetic import wrap
from glasscc.collector import seldom_collecting
from glasscc.frontend.types import ILP32, Array
from glasscc.ir import code as ir
from glasscc.machine.memory import PAGE_SIZE, SEGMENT_BASE, STACK_LIMIT
from glasscc.machine.translation.layout import address_at, offset_of
from glasscc.runtime.shadow import Activation, Region, Shadow, Tag, written_name
from glasscc.runtime.translated import ledger as at
from glasscc.runtime.translated.catalogue import Catalogue, Slots, flags_of

if TYPE_CHECKING:
    from glasscc.machine.translation.workspace import Workspace

HEADER = struct.Struct(f"<{at.SLOTS // 4}i")


class Unfit(Exception):
    """The shadow holds something that the ledger has no place for, such as a smashed stack."""


class Arrival:
    def __init__(self, shadow: Shadow, catalogue: Catalogue, workspace: Workspace) -> None:
        self.shadow, self.catalogue, self.workspace = shadow, catalogue, workspace
        self.regions: list[Region] = []  # the origin of the nth is written as ~n
        self._tags: dict[Tag, int] = {None: 0}
        most = len(shadow.live) + len(shadow.words) + len(shadow.freed) + 16 * len(shadow.stack)
        workspace.make_room(at.LEDGER, at.LEDGER.size + at.RECORD.size * most)
        self.words = workspace.words(at.LEDGER)

    def copy(self) -> None:
        self._regions()
        self._stored_tags()
        self._stack()
        words = self.words
        words[at.NEXT_RECORD // 4] = at.RECORDS + at.RECORD.size * len(self.regions)
        words[at.SERIAL // 4] = len(self.regions)
        words[at.HAS_MISSED_STORES // 4] = self.shadow.has_missed_stores

    def tag(self, region: Tag) -> int:
        if region and region not in self._tags:
            number, flags = len(self.regions), flags_of(region.kind, region.type)
            flags |= at.OPEN * (region in self.shadow.live)
            declared = self.catalogue.number(region.span) if region.kind == "local" else 0
            place = self._tags[region] = at.RECORDS + at.RECORD.size * number
            fields = region.start, region.size, flags, ~number, declared, 0, number, 0
            at.RECORD.pack_into(self.words, place, *fields)
            self.regions.append(region)
        return self._tags[region]

    def _offset(self, start: int, size: int) -> int:
        in_stack = STACK_LIMIT <= start <= STACK_LIMIT + limits.STACK_SIZE - size
        if not (in_stack or SEGMENT_BASE <= start <= self.workspace.cpu.memory.mapped_end - size):
            raise Unfit
        return offset_of(start)

    def _regions(self) -> None:
        shadow, words = self.shadow, self.words
        marks, blocks = self.workspace.bytes(at.MARKS), self.workspace.words(at.BLOCKS)
        for region, own in shadow.live.items():
            self.tag(region)
            marks[self._offset(region.start, region.size) :][: region.size] = own
        for address, block in (*shadow.freed.items(), *shadow.blocks.items()):
            blocks[self._offset(address, 0) // 8] = self.tag(block)
        for block in shadow.freed.values():
            words[(self.tag(block) + at.FLAGS) // 4] |= at.IS_LISTED
        words[at.BLOCK_COUNT // 4] = len(shadow.blocks)
        words[at.HEAP_MARKED // 4] = self.workspace.cpu.memory.heap_end

    def _stored_tags(self) -> None:
        tags, pages = self.workspace.words(at.TAGS), set()
        for address, (value, region) in self.shadow.words.items():
            if address % 4 == 0:
                offset = self._offset(address, 4)
                tags[offset // 2], tags[offset // 2 + 1] = wrap(value), self.tag(region)
                pages.add(offset // PAGE_SIZE)
        for n, page in enumerate(pages):
            self.workspace.bytes(at.LEDGER)[at.IS_TAGGED + page] = 1
            self.words[at.TAGGED // 4 + n] = page
        self.words[at.TAGGED_COUNT // 4] = len(pages)

    def _stack(self) -> None:
        catalogue, words = self.catalogue, self.words
        previous, place, homes = 0, at.ACTIVATIONS, dict[str | int, int]()
        try:
            for active in self.shadow.stack:
                slots, call = catalogue.slots(active.function), active.call
                if place + slots.size > at.RECORDS:
                    raise Unfit
                head = previous, catalogue.routine_number(slots), active.frame_pointer
                link = catalogue.number(call), homes[active.result_home] if call else 0
                arguments = [*map(wrap, active.arguments), 0, 0][:2]
                returns = catalogue.return_addresses[call]
                HEADER.pack_into(words, place, *head, *link, returns, 0, *arguments)
                for home, tag in active.tags.items():
                    words[(place + slots.tags[home]) // 4] = self.tag(tag)
                for key, region in active.regions.items():
                    if region in self.shadow.live:
                        words[(place + slots.regions[key]) // 4] = self.tag(region)
                previous, place, homes = place, place + slots.size, slots.tags | {"": 0}
            if self.shadow.passing:
                call, home, tags = self.shadow.passing
                passing = catalogue.number(call), homes[home], catalogue.return_addresses[call]
                struct.pack_into("<4i", words, at.PASSING_CALL, *passing, len(tags))
                for n, tag in enumerate(tags):
                    words[at.PASSING_TAGS // 4 + n] = self.tag(tag)
        except (KeyError, struct.error):
            raise Unfit from None
        words[at.TOP // 4], words[at.NEXT_ACTIVATION // 4] = previous, place


class Departure:
    """The shadow's tables change in place, since the interpreter's hooks hold on to them."""

    def __init__(self, arrival: Arrival) -> None:
        self.shadow, self.catalogue = arrival.shadow, arrival.catalogue
        self.workspace, self.arrived = arrival.workspace, arrival.regions
        self.words, self.marks = self.workspace.words(at.LEDGER), self.workspace.bytes(at.MARKS)
        self._regions: dict[int, Region] = {}
        self._examples: dict[tuple[int, int], Region] = {}  # a deep recursion has many alike

    @seldom_collecting()
    def copy(self, only_pages: Iterable[int] | None = None) -> None:
        """With `only_pages`, just the stack, the tags in those pages, and what they lead to."""
        shadow, words = self.shadow, self.words
        for table in (shadow.live, shadow.blocks, shadow.freed, shadow.words):
            table.clear()
        pages = words[at.TAGGED // 4 :][: words[at.TAGGED_COUNT // 4]].tolist()
        if only_pages is None:
            records = range(at.RECORDS, words[at.NEXT_RECORD // 4], at.RECORD.size)
            flags = words[(at.RECORDS + at.FLAGS) // 4 :: at.RECORD.size // 4]
            wanted = compress(records, map((at.LIVE | at.IS_LISTED).__and__, flags))
            for record in sorted(wanted, key=lambda record: words[(record + at.BORN) // 4]):
                self.region(record)
        self._stack()
        tags = self.workspace.words(at.TAGS)
        for page in pages if only_pages is None else set(pages).intersection(only_pages):
            places = range(page * PAGE_SIZE // 2, (page + 1) * PAGE_SIZE // 2, 2)
            for place in compress(places, tags[places.start + 1 : places.stop : 2]):
                shadow.words[address_at(2 * place)] = tags[place], self.region(tags[place + 1])
        shadow.has_missed_stores = bool(words[at.HAS_MISSED_STORES // 4])

    def tag(self, record: int) -> Tag:
        return self.region(record) if record else None

    def region(self, record: int) -> Region:
        if record < at.RECORDS:
            return self.catalogue.statics[(record - at.STATIC_RECORDS) // at.RECORD.size]
        if record not in self._regions:
            start, size, flags, origin, _, freed_at, *_ = at.RECORD.unpack_from(self.words, record)
            region = self.arrived[~origin] if origin < 0 else self._made(origin, start, size)
            self._regions[record] = region
            if freed_at:
                region.freed_at = self.catalogue.things[freed_at].span
            if flags & at.LIVE:
                self.shadow.live[region] = bytearray(self.marks[offset_of(start) :][:size])
            if flags & at.HEAP and flags & (at.LIVE | at.IS_LISTED):
                (self.shadow.blocks if flags & at.LIVE else self.shadow.freed)[start] = region
        return self._regions[record]

    def _made(self, origin: int, start: int, size: int) -> Region:
        if isinstance(made_by := self.catalogue.things[origin], ir.Call):
            return Region("heap", start, size, span=made_by.span)
        if like := self._examples.get((origin, size)):
            return Region("local", start, size, like.name, like.span, like.type, like.owner)
        routine, variable = made_by
        owner, type_ = Activation(routine.function, routine.frame, 0, None).name, None
        if isinstance(array := variable, ir.Allocate):
            length = size // max(1, ILP32.size_of(array.element))
            variable, type_ = array.dest, Array(array.element, length)
        name, type_ = written_name(variable), type_ or variable.declared
        self._examples[origin, size] = Region(
            "local", start, size, name, variable.span, type_, owner
        )
        return self._examples[origin, size]

    def _stack(self) -> None:
        shadow, words, things = self.shadow, self.words, self.catalogue.things
        shadow.stack.clear()
        place, caller = at.ACTIVATIONS, None
        while place < words[at.NEXT_ACTIVATION // 4]:
            _, number, base, call, home, _, _, *arguments = HEADER.unpack_from(words, place)
            slots: Slots = things[abs(number)]
            function, frame = slots.routine.function, slots.routine.frame
            active = Activation(function, frame, base, things[call], _home(caller, home))
            if call and slots.routine.is_allocator:
                active.arguments = tuple(n & 0xFFFF_FFFF for n in arguments[: len(frame.arrivals)])
            for name, slot in slots.tags.items():
                if record := words[(place + slot) // 4]:
                    active.tags[name] = self.region(record)
            for key, slot in slots.regions.items():
                if record := words[(place + slot) // 4]:
                    active.regions[key] = self.region(record)
            active.keeper = shadow.era
            shadow.stack.append(active)
            place, caller = place + slots.size, slots
        call, home, _, count = struct.unpack_from("<4i", words, at.PASSING_CALL)
        tags = [*map(self.tag, words[at.PASSING_TAGS // 4 :][:count])] if call else []
        shadow.passing = (things[call], _home(caller, home), tags) if call else None


def _home(caller: Slots | None, slot: int) -> str | int:
    return next(home for home, s in caller.tags.items() if s == slot) if caller and slot else ""
