"""`shadow.py` and `heap.py`, in translated code: the same facts, kept in flat arrays.

A region is a record in the ledger, and a tag is that record's address, or 0 for none. Three more
spaces lie beside the program's memory, in step with it.
"""

import struct

from glasscc import limits
from glasscc.machine.memory import NEAR_NULL, PAGE_SIZE, STACK_LIMIT
from glasscc.machine.translation.booster import SLICE
from glasscc.machine.translation.layout import GUEST, located
from glasscc.machine.translation.wasm import Code, Int, Routine, Space, Test, Word

MEGA = 1 << 20
MARKS = Space("marks", scale=1)  # for each byte of a live region: 1 once it is assigned
TAGS = Space("tags", scale=2)  # for each word: a value, and the tag that it was stored with
BLOCKS = Space("blocks", scale=0.5)  # for each 8 bytes: the block that starts there

# Single words
TOP, NEXT_ACTIVATION, NEXT_RECORD, SERIAL, HAS_MISSED_STORES, HEAP_MARKED = range(0, 24, 4)
PASSING_CALL, PASSING_HOME, PASSING_RETURN, PASSING_COUNT = range(24, 40, 4)
BLOCK_COUNT, IS_FULL, WARNING_COUNT, TAGGED_COUNT, DEAD_COUNT, SPARE_COUNT = range(40, 64, 4)
# Arrays
WARNINGS, MOST_WARNINGS = 256, 64  # pairs: what was read, and where its variable is declared
IS_TAGGED, TAGGED = 1 << 12, 1 << 16  # by page; and the list of the pages that have tags
PASSING_TAGS = 1 << 18
IS_QUIET = 2 * MEGA  # by the number of a declaration: it has had its warning
STATIC_RECORDS = 4 * MEGA  # by the number of a region that translated code names
LIST_LENGTH = 8 * MEGA
DEAD = STATIC_RECORDS + 32 * MEGA  # records of ended regions, which tags may still name
SPARE = DEAD + 4 * LIST_LENGTH  # and those that none does
ACTIVATIONS = SPARE + 4 * LIST_LENGTH
RECORDS = ACTIVATIONS + 64 * MEGA

RECORD = struct.Struct("<8i")
START, SIZE, FLAGS, ORIGIN, DECLARED, FREED_AT, BORN = range(0, 28, 4)
READABLE, WRITABLE, LIVE, LOCAL, HEAP, OF_STRUCTS, IS_LISTED, UNCHECKED = (1 << n for n in range(8))
OPEN = READABLE | WRITABLE | LIVE
HEADROOM = SLICE * RECORD.size  # an instruction makes at most one region, on average
LEDGER = Space("ledger", RECORDS + HEADROOM)

# An activation is these words, and then a word for each tag and each region that it may have.
PREVIOUS, ROUTINE, FRAME_POINTER, CALL, RESULT_HOME, RETURN, RESULT = range(0, 28, 4)
FIRST_ARGUMENT, SECOND_ARGUMENT, SLOTS = 28, 32, 36

FINE, REFUSED, BLANK = range(3)


def _append(code: Code, array: int, count: int, *items: Word) -> None:
    words = code.cells(LEDGER)
    for n, item in enumerate(items):
        words[words[count] * (4 * len(items)), array + 4 * n] = item
    words[count] += 1


# Tags in memory


@Routine
def tag_at(code: Code, address: Int) -> None:
    tags, at = code.cells(TAGS), code.keep(located(code, address) & ~3)
    code.give(tags[2 * at].equals(code.cells(GUEST)[at]).choose(tags[2 * at, 4], 0))


@Routine
def set_tag(code: Code, address: Int, value: Int, tag: Int) -> None:
    tags, at = code.cells(TAGS), code.keep(located(code, address) & ~3)
    page, is_tagged = code.keep(at >> PAGE_SIZE.bit_length() - 1), code.cells(LEDGER, 8)
    with code.when(is_tagged[page, IS_TAGGED].equals(0)):
        code.give_if(tag.equals(0) | page.equals(0))  # so that untouched pages stay untouched
        is_tagged[page, IS_TAGGED] = 1
        _append(code, TAGGED, TAGGED_COUNT, page)
    tags[2 * at], tags[2 * at, 4] = value, tag


@Routine
def forget_tags(code: Code) -> None:
    words = code.cells(LEDGER)
    with code.counting(0, 4 * words[TAGGED_COUNT], 4) as place:
        code.fill(TAGS, words[place, TAGGED] * (2 * PAGE_SIZE), 0, 2 * PAGE_SIZE)
        code.cells(LEDGER, 8)[words[place, TAGGED], IS_TAGGED] = 0
    words[TAGGED_COUNT] = 0


# Regions


@Routine
def new_region(code: Code, start: Int, size: Int, flags: Int, origin: Int, declared: Int) -> None:
    words = code.cells(LEDGER)
    record = code.keep(words[NEXT_RECORD])
    with code.when(words[SPARE_COUNT].equals(0)):
        words[NEXT_RECORD] += RECORD.size
    with code.when(words[SPARE_COUNT].is_set):
        words[SPARE_COUNT] -= 1
        code.set(record, words[4 * words[SPARE_COUNT], SPARE])
    words[SERIAL] += 1
    fields: list[Word] = [start, size, flags, origin, declared, 0, words[SERIAL]]
    for field, value in enumerate(fields):
        words[record, 4 * field] = value
    code.give(record)


@Routine
def set_marks(code: Code, address: Int, size: Int, mark: Int) -> None:
    at = located(code, address)
    for width in (4, 1, 8):  # a general fill is slow to start
        with code.when(size.equals(width)):
            code.cells(MARKS, 8 * width)[at] = mark * 0x0101_0101_0101_0101
            code.give()
    code.fill(MARKS, at, mark, size)


@Routine
def new_local(
    code: Code, start: Int, size: Int, flags: Int, origin: Int, declared: Int, mark: Int
) -> None:
    """Gives 0 if it is not wholly in the stack."""
    code.give_if((start < STACK_LIMIT) | (start + size > STACK_LIMIT + limits.STACK_SIZE))
    code.call(set_marks, start, size, mark)
    code.give(code.call(new_region, start, size, flags, origin, declared))


@Routine
def end_region(code: Code, record: Int) -> None:
    code.cells(LEDGER)[record, FLAGS] &= ~OPEN
    _append(code, DEAD, DEAD_COUNT, record)


# Accesses


def _is_refused(code: Code, tag: Int, address: Int, size: Int, permission: int) -> Test:
    words = code.cells(LEDGER)
    offset = code.keep(address - words[tag, START])
    return ~words[tag, FLAGS].has(permission) | (offset < 0) | (offset > words[tag, SIZE] - size)


@Routine
def is_blank(code: Code, address: Int, size: Int) -> None:
    code.give_if(code.cells(LEDGER)[HAS_MISSED_STORES].is_set, 0)
    at = located(code, address)
    with code.counting(at, at + size, 1) as place:
        code.give_if(code.cells(MARKS, 8)[place].is_set, 0)
    code.give(1)


@Routine
def check_load(code: Code, tag: Int, address: Int, size: Int, wants_value: Int) -> None:
    words = code.cells(LEDGER)
    code.give_if(tag.equals(0), address.is_in(0, NEAR_NULL) * REFUSED)
    code.give_if(words[tag, FLAGS].has(UNCHECKED), FINE)
    code.give_if(_is_refused(code, tag, address, size, READABLE), REFUSED)
    code.give_if(wants_value.equals(0) | ~words[tag, FLAGS].has(LIVE), FINE)
    code.give_if(code.cells(MARKS, 8)[located(code, address)].is_set, FINE)
    code.give(code.call(is_blank, address, size) * BLANK)


@Routine
def check_store(code: Code, tag: Int, address: Int, size: Int) -> None:
    words = code.cells(LEDGER)
    with code.when(tag.equals(0)):
        code.give_if(address.is_in(0, NEAR_NULL), REFUSED)
        words[HAS_MISSED_STORES] = 1
        code.give(FINE)
    code.give_if(words[tag, FLAGS].has(UNCHECKED), FINE)
    code.give_if(_is_refused(code, tag, address, size, WRITABLE), REFUSED)
    with code.when(words[tag, FLAGS].has(LIVE)):
        code.call(set_marks, address, size, 1)


@Routine
def warn(code: Code, what: Int, declared: Int) -> None:
    is_quiet = code.cells(LEDGER, 8)
    code.give_if(is_quiet[declared, IS_QUIET].is_set)
    code.give_if(code.cells(LEDGER)[WARNING_COUNT] >= MOST_WARNINGS)
    is_quiet[declared, IS_QUIET] = 1
    _append(code, WARNINGS, WARNING_COUNT, what, declared)


# The heap


def _entry_for(code: Code, address: Int) -> Int:
    return code.keep((located(code, address) >> 3) * 4)


@Routine
def block_at(code: Code, address: Int) -> None:
    """The live block that starts there, or 0."""
    words, block = code.cells(LEDGER), code.keep(code.cells(BLOCKS)[_entry_for(code, address)])
    code.give_if(block.equals(0))
    code.give(
        (words[block, FLAGS].has(LIVE) & words[block, START].equals(address)).choose(block, 0)
    )


@Routine
def release(code: Code, block: Int, site: Int, stays_listed: Int) -> None:
    words = code.cells(LEDGER)
    words[block, FREED_AT] = site
    words[BLOCK_COUNT] -= 1
    with code.when(stays_listed.is_set):  # as in `Shadow.freed`
        words[block, FLAGS] = HEAP | IS_LISTED
        code.give()
    code.cells(BLOCKS)[_entry_for(code, words[block, START])] = 0
    code.call(end_region, block)


@Routine
def new_block(code: Code, start: Int, size: Int, site: Int, marked: Int) -> None:
    """Its first `marked` bytes have their marks already."""
    words, blocks, entry = code.cells(LEDGER), code.cells(BLOCKS), _entry_for(code, start)
    with code.when(blocks[entry].is_set):
        words[blocks[entry], FLAGS] &= ~IS_LISTED
        code.call(end_region, blocks[entry])
    end, used = code.keep(start + size), words[HEAP_MARKED]  # marks past that are still 0
    stale = code.keep((end < used).choose(end, used) - start - marked)
    with code.when(stale > 0):
        code.call(set_marks, start + marked, stale, 0)
    words[HEAP_MARKED] = (end > used).choose(end, used)
    words[BLOCK_COUNT] += 1
    blocks[entry] = code.call(new_region, start, size, OPEN | HEAP, site, 0)
    code.give(blocks[entry])


@Routine
def move_block(code: Code, old: Int, start: Int, size: Int) -> None:
    """Carry the marks and the tags over to where `realloc` has put it. Gives how many bytes."""
    words, tags = code.cells(LEDGER), code.cells(TAGS)
    kept = code.keep((size < words[old, SIZE]).choose(size, words[old, SIZE]))
    code.give_if(start.equals(words[old, START]), kept)
    source = located(code, words[old, START])
    code.copy(MARKS, located(code, start), source, kept)
    with code.counting(0, kept, 4) as offset, code.when(tags[2 * (source + offset), 4].is_set):
        place = 2 * (source + offset)
        code.call(set_tag, start + offset, tags[place], tags[place, 4])
    code.give(kept)
