"""The state that instructions read and write."""

from glasscc.machine.faults import Fault
from glasscc.machine.memory import GLOBAL_POINTER, STACK_TOP, TEXT_BASE, Memory
from glasscc.machine.registers import GP, RA, SP

FLAVORS = ("spim", "mars")

# Three more slots follow the 32 registers. Writes to $zero go to DISCARD, so it stays 0 for free.
HI, LO, DISCARD = 32, 33, 34

# The registers of coprocessor 0, which tell an exception handler what happened.
BAD_ADDRESS, STATUS, CAUSE, EXCEPTION_PC = 8, 12, 13, 14
IN_HANDLER = 0b10  # a bit of STATUS


class Processor:
    """Code is addressed by index: instruction `n` is at `TEXT_BASE + 4 * n`."""

    def __init__(self, memory: Memory, code_length: int, flavor: str) -> None:
        self.memory = memory
        self.end = code_length  # reaching this index ends the program
        self.flavor = flavor

        self.registers = [0] * 35  # always signed
        self.registers[GP] = GLOBAL_POINTER
        self.registers[SP] = STACK_TOP
        self.registers[RA] = address_of(self.end)

        self.coprocessor0 = [0] * 32
        self.coprocessor0[STATUS] = 0xFF11

        # Three views of the same bits: double `n` lies over singles `2n` and `2n + 1`.
        self.float_bytes = bytearray(4 * 32)
        self.float_words = memoryview(self.float_bytes).cast("i")
        self.singles = memoryview(self.float_bytes).cast("f")
        self.doubles = memoryview(self.float_bytes).cast("d")
        self.flags = [False] * 8  # set by floating-point comparisons

    def index_of(self, address: int) -> int:
        index = (address - TEXT_BASE) >> 2
        if address & 3 or not 0 <= index <= self.end:
            raise Fault(
                f"the program jumped to address {address & 0xFFFF_FFFF:#010x}, "
                "where there is no instruction",
                "a return address may have been overwritten, or restored from the wrong place",
            )
        return index


def address_of(index: int) -> int:
    return TEXT_BASE + 4 * index
