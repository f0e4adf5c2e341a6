"""Where translated code keeps the machine, and how it says why it has stopped."""

from enum import IntEnum

from glasscc import limits
from glasscc.machine.memory import IN_PAGE, PAGE_SIZE, SEGMENT_BASE, STACK_LIMIT
from glasscc.machine.translation.wasm import Code, Int, Space, Word

GUEST = Space("guest", scale=1)

# The first page of it is the processor.
REGISTERS, FLOATS, FLAGS = 0, 256, 384
FUEL, OUTPUT_COUNT, OUTPUT_ROOM = 400, 404, 408
OUTPUT, OUTPUT_SIZE = PAGE_SIZE, 3 * PAGE_SIZE  # characters that are waiting to be written
PAGE_TABLE = 4 * PAGE_SIZE  # a word for each of the program's pages: where it is here, or 0
STACK = PAGE_TABLE + 4 * (1 << 32) // PAGE_SIZE
DATA = STACK + limits.STACK_SIZE

CHUNK = 256  # instructions that are translated together, as one function


class Why(IntEnum):
    ELSEWHERE = 0  # the next instruction is in another chunk; only the driver sees this
    UNTRANSLATED = 1  # and that chunk is missing
    SPENT = 2  # there is too little fuel for the next block
    STRAY = 3  # a jump has landed in the middle of a block
    PLAIN = 4  # the watchers have had their turn, and the instruction itself needs the interpreter
    WATCHED = 5  # a watcher needs the interpreter
    DOOMED = 6  # and will stop the program


def stop_code(why: Why, index: int, unspent: int = 0) -> int:
    """One number for the reason, the next instruction, and the fuel that is to be given back."""
    return why << 48 | unspent << 32 | index


def offset_of(address: int) -> int:
    """Where a mapped address of the program's is kept."""
    return (
        address - STACK_LIMIT + STACK if address >= STACK_LIMIT else address - SEGMENT_BASE + DATA
    )


def address_at(offset: int) -> int:
    return offset - DATA + SEGMENT_BASE if offset >= DATA else offset - STACK + STACK_LIMIT


def page_of(code: Code, address: Word) -> Int:
    return code.cells(GUEST)[(address >> PAGE_SIZE.bit_length() - 3) & 0xF_FFFC, PAGE_TABLE]


def located(code: Code, address: Word) -> Int:
    """`offset_of`, as the code runs. An address that is not mapped falls in the first page."""
    return code.keep(page_of(code, address) + (address & IN_PAGE))
