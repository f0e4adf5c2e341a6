"""The address space, laid out as in SPIM and MARS. It is little-endian.

    0x80000000  +---------------+
                | stack         |  grows down from STACK_TOP
                +---------------+
                |               |
                +---------------+
                | heap          |  grows up, by `sbrk`
    0x10010000  | static data   |
    0x10000000  +---------------+
    0x00400000  | code          |  kept by the linker's Image, and out of reach of loads and stores
    0x00000000  +---------------+

A page of zeros appears when it is first touched, so a program pays only for what it uses.
"""

from collections.abc import Iterator

from glasscc import limits
from glasscc.arithmetic import Number, Scalar, convert
from glasscc.machine import faults
from glasscc.machine.faults import Cause, Fault

TEXT_BASE = 0x0040_0000
SEGMENT_BASE = 0x1000_0000
GLOBAL_POINTER = 0x1000_8000
DATA_BASE = 0x1001_0000
ALWAYS_MAPPED_END = 0x1040_0000  # MARS lets a program use this much without asking for it
STACK_TOP = 0x7FFF_EFFC
STACK_END = 0x8000_0000
STACK_LIMIT = STACK_END - limits.STACK_SIZE

PAGE_SIZE = 0x4000
IN_PAGE = PAGE_SIZE - 1
PAGE_OF = 0xFFFF_FFFF - IN_PAGE
NEAR_NULL = 0x1_0000  # a field or an element, reached through a null pointer


class Memory:
    def __init__(self) -> None:
        self.pages: dict[int, bytearray] = {}  # by the address of their first byte
        self.heap_end = DATA_BASE  # the "break"

    @property
    def mapped_end(self) -> int:
        """Memory is mapped a page at a time."""
        return max((self.heap_end + IN_PAGE) & PAGE_OF, ALWAYS_MAPPED_END)

    def blank_page(self, start: int) -> bytearray:
        return bytearray(PAGE_SIZE)

    def copy(self) -> "Memory":
        twin = Memory()
        twin.pages = {start: page.copy() for start, page in self.pages.items()}
        twin.heap_end = self.heap_end
        return twin

    def sbrk(self, size: int) -> int:
        """Extend the data segment by `size` bytes, rounded up to words; say where they start."""
        if size < 0:
            raise Fault(f"the program asked for a negative amount of memory: {size} bytes")
        start, end = self.heap_end, self.heap_end + size + -size % 4
        if end - DATA_BASE > limits.DATA_SIZE:
            raise faults.memory_limit()
        self.heap_end = end
        return start

    def page(self, address: int, access: Cause, size: int = 1) -> bytearray:
        """The page that holds the `size` bytes at `address`, if they may be touched."""
        address &= 0xFFFF_FFFF
        page = self.pages.get(address & PAGE_OF)
        if page is None:
            in_data = SEGMENT_BASE <= address < self.mapped_end
            if not in_data and not STACK_LIMIT <= address < STACK_END:
                raise _unmapped(address, access)
            page = self.pages[address & PAGE_OF] = self.blank_page(address & PAGE_OF)
        if address % size:
            message = f"{_VERBS[access]} {size} bytes at the misaligned address {address:#010x}"
            raise Fault(message, f"the address must be a multiple of {size}", access, address)
        return page

    def load(self, address: int, kind: Scalar) -> Number:
        # A double is moved as two words, so it needs only a word's alignment.
        page = self.page(address, Cause.LOAD, min(kind.size, 4))
        data, start = (self.read(address, 8), 0) if kind.size == 8 else (page, address & IN_PAGE)
        value: Number = kind.format.unpack_from(data, start)[0]
        return value

    def store(self, address: int, kind: Scalar, value: Number) -> None:
        page = self.page(address, Cause.STORE, min(kind.size, 4))
        if kind.size == 8:
            self.write(address, kind.format.pack(convert(value, kind)))
        else:
            kind.format.pack_into(page, address & IN_PAGE, convert(value, kind))

    def read(self, address: int, size: int) -> bytes:
        pieces = self._pieces(address, size, Cause.LOAD)
        return b"".join(page[start:end] for page, start, end in pieces)

    def write(self, address: int, data: bytes) -> None:
        done = 0
        for page, start, end in self._pieces(address, len(data), Cause.STORE):
            page[start:end] = data[done : done + end - start]
            done += end - start

    def c_string(self, address: int) -> bytes:
        """The bytes from `address` up to, but not including, the next zero."""
        text = bytearray()
        for page, start, _ in self._pieces(address, STACK_END, Cause.LOAD):
            part, zero, _ = bytes(page[start:]).partition(b"\0")
            text += part
            if zero:
                break
        return bytes(text)

    def _pieces(
        self, address: int, size: int, access: Cause
    ) -> Iterator[tuple[bytearray, int, int]]:
        """A range of addresses, cut where it crosses from one page to the next."""
        while size > 0:
            start = address & IN_PAGE
            length = min(size, PAGE_SIZE - start)
            yield self.page(address, access), start, start + length
            address, size = address + length, size - length


_VERBS = {Cause.LOAD: "the program read", Cause.STORE: "the program wrote"}


def _unmapped(address: int, access: Cause) -> Fault:
    did = _VERBS[access] + (" from" if access is Cause.LOAD else " to")
    if STACK_LIMIT - limits.DATA_SIZE <= address < STACK_LIMIT:
        return faults.stack_overflow()
    if address < NEAR_NULL:
        message = f"null pointer: {did} address {address}"
        help = "a pointer was null or was never set, or a small number was used as an address"
    else:
        message = f"{did} address {address:#010x}, which is outside its data, heap and stack"
        help = "look for an index that is out of range, or a pointer that was never set"
    return Fault(message, help, access, address)
