"""The table of real instructions, which the assembler, the emulator and the help all read.

The encodings are those of MIPS32, with zeros where the operands go. The operations use operators
and no `if`, since the translator applies them to values that are not yet known.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import add, and_, eq, ge, gt, le, lshift, lt, mul, ne, neg, or_, pos, rshift, sub, xor

from glasscc.arithmetic import Scalar, divide, divide_floats, wrap
from glasscc.machine import float_semantics as f
from glasscc.machine import semantics as s
from glasscc.machine.processor import HI, LO, Processor
from glasscc.machine.semantics import Semantics, unsigned


@dataclass(frozen=True, eq=False)
class Instruction:
    mnemonic: str
    form: str
    encoding: int
    semantics: Semantics
    description: str


def _less(left: int, right: int) -> int:
    return (left < right) * 1


def _below(left: int, right: int) -> bool:
    return unsigned(left) < unsigned(right)


def _rotate(value: int, distance: int) -> int:
    return unsigned(value) >> distance | value << (32 - distance)


def _is_zero(cpu: Processor, rt: int) -> bool:
    return cpu.registers[rt] == 0


def _is_set(cpu: Processor, flag: int) -> bool:
    return cpu.flags[flag] != 0


def _is_not_zero(cpu: Processor, rt: int) -> bool:
    return cpu.registers[rt] != 0


def _is_clear(cpu: Processor, flag: int) -> bool:
    return cpu.flags[flag] == 0


_WORD, _MEMORY = Scalar.I32, "rt, offset(rs)"
_Row = tuple[str, str, int, Semantics, str]

# fmt: off
_ROWS: list[_Row] = [
    # Arithmetic and logic
    ("add", "rd, rs, rt", 0x0000_0020, s.computes(add, traps=True),
     "Set rd to rs + rt, and stop if the sum overflows."),
    ("addu", "rd, rs, rt", 0x0000_0021, s.computes(add),
     "Set rd to rs + rt, wrapping round if the sum overflows."),
    ("sub", "rd, rs, rt", 0x0000_0022, s.computes(sub, traps=True),
     "Set rd to rs - rt, and stop if the difference overflows."),
    ("subu", "rd, rs, rt", 0x0000_0023, s.computes(sub),
     "Set rd to rs - rt, wrapping round if the difference overflows."),
    ("and", "rd, rs, rt", 0x0000_0024, s.computes(and_),
     "Set rd to the bitwise AND of rs and rt."),
    ("or", "rd, rs, rt", 0x0000_0025, s.computes(or_),
     "Set rd to the bitwise OR of rs and rt."),
    ("xor", "rd, rs, rt", 0x0000_0026, s.computes(xor),
     "Set rd to the bitwise exclusive OR of rs and rt."),
    ("nor", "rd, rs, rt", 0x0000_0027, s.computes(lambda a, b: ~(a | b)),
     "Set rd to the complement of the bitwise OR of rs and rt."),
    ("slt", "rd, rs, rt", 0x0000_002A, s.computes(_less),
     "Set rd to 1 if rs < rt, and to 0 if not."),
    ("sltu", "rd, rs, rt", 0x0000_002B, s.computes(lambda a, b: _below(a, b) * 1),
     "Set rd to 1 if rs < rt as unsigned numbers, and to 0 if not."),
    ("addi", "rt, rs, imm", 0x2000_0000, s.computes_immediate(add, traps=True),
     "Set rt to rs + imm, and stop if the sum overflows."),
    ("addiu", "rt, rs, imm", 0x2400_0000, s.computes_immediate(add),
     "Set rt to rs + imm, wrapping round if the sum overflows."),
    ("slti", "rt, rs, imm", 0x2800_0000, s.computes_immediate(_less),
     "Set rt to 1 if rs < imm, and to 0 if not."),
    ("sltiu", "rt, rs, imm", 0x2C00_0000, s.computes_immediate(lambda a, b: _below(a, b) * 1),
     "Set rt to 1 if rs < imm as unsigned numbers, and to 0 if not."),
    ("andi", "rt, rs, uimm", 0x3000_0000, s.computes_immediate(and_),
     "Set rt to the bitwise AND of rs and uimm."),
    ("ori", "rt, rs, uimm", 0x3400_0000, s.computes_immediate(or_),
     "Set rt to the bitwise OR of rs and uimm."),
    ("xori", "rt, rs, uimm", 0x3800_0000, s.computes_immediate(xor),
     "Set rt to the bitwise exclusive OR of rs and uimm."),
    ("lui", "rt, uimm", 0x3C00_0000, s.load_upper,
     "Set the upper half of rt to uimm, and the lower half to 0."),
    ("clz", "RD, rs", 0x7000_0020, s.transforms(lambda a: 32 - unsigned(a).bit_length()),
     "Set rd to the number of leading zero bits in rs."),
    ("clo", "RD, rs", 0x7000_0021, s.transforms(lambda a: 32 - unsigned(~a).bit_length()),
     "Set rd to the number of leading one bits in rs."),
    ("seb", "rd, rt", 0x7C00_0420, s.transforms(lambda a: wrap(a, Scalar.I8)),
     "Set rd to the lowest byte of rt, extending its sign."),
    ("seh", "rd, rt", 0x7C00_0620, s.transforms(lambda a: wrap(a, Scalar.I16)),
     "Set rd to the lower half of rt, extending its sign."),

    # Shifts
    ("sll", "rd, rt, shamt", 0x0000_0000, s.computes_immediate(lshift),
     "Set rd to rt shifted left by shamt bits."),
    ("srl", "rd, rt, shamt", 0x0000_0002, s.computes_immediate(lambda a, n: unsigned(a) >> n),
     "Set rd to rt shifted right by shamt bits, filling with zeros."),
    ("sra", "rd, rt, shamt", 0x0000_0003, s.computes_immediate(rshift),
     "Set rd to rt shifted right by shamt bits, filling with its sign."),
    ("rotr", "rd, rt, shamt", 0x0020_0002, s.computes_immediate(_rotate),
     "Set rd to rt rotated right by shamt bits."),
    ("sllv", "rd, rt, rs", 0x0000_0004, s.computes(lambda a, n: a << (n & 31)),
     "Set rd to rt shifted left by the low five bits of rs."),
    ("srlv", "rd, rt, rs", 0x0000_0006, s.computes(lambda a, n: unsigned(a) >> (n & 31)),
     "Set rd to rt shifted right by the low five bits of rs, filling with zeros."),
    ("srav", "rd, rt, rs", 0x0000_0007, s.computes(lambda a, n: a >> (n & 31)),
     "Set rd to rt shifted right by the low five bits of rs, filling with its sign."),
    ("rotrv", "rd, rt, rs", 0x0000_0046, s.computes(lambda a, n: _rotate(a, n & 31)),
     "Set rd to rt rotated right by the low five bits of rs."),

    # Multiplication and division
    ("mul", "rd, rs, rt", 0x7000_0002, s.multiply_low,
     "Set rd to the low 32 bits of rs × rt."),
    ("mult", "rs, rt", 0x0000_0018, s.multiplies(pos),
     "Set HI and LO to the upper and lower words of rs × rt."),
    ("multu", "rs, rt", 0x0000_0019, s.multiplies(unsigned),
     "Set HI and LO to the upper and lower words of rs × rt, as unsigned numbers."),
    ("madd", "rs, rt", 0x7000_0000, s.multiplies(pos, accumulate=1),
     "Add rs × rt to the 64-bit number in HI and LO."),
    ("maddu", "rs, rt", 0x7000_0001, s.multiplies(unsigned, accumulate=1),
     "Add the unsigned product rs × rt to the 64-bit number in HI and LO."),
    ("msub", "rs, rt", 0x7000_0004, s.multiplies(pos, accumulate=-1),
     "Subtract rs × rt from the 64-bit number in HI and LO."),
    ("msubu", "rs, rt", 0x7000_0005, s.multiplies(unsigned, accumulate=-1),
     "Subtract the unsigned product rs × rt from the 64-bit number in HI and LO."),
    ("div", "rs, rt", 0x0000_001A, s.divides(divide),
     "Divide rs by rt, leaving the quotient in LO and the remainder in HI."),
    ("divu", "rs, rt", 0x0000_001B, s.divides(lambda a, b: unsigned(a) // unsigned(b)),
     "Divide rs by rt as unsigned numbers, leaving the quotient in LO and the remainder in HI."),

    # Moves
    ("mfhi", "rd", 0x0000_0010, s.moves_from(HI), "Copy HI to rd."),
    ("mthi", "rs", 0x0000_0011, s.moves_to(HI), "Copy rs to HI."),
    ("mflo", "rd", 0x0000_0012, s.moves_from(LO), "Copy LO to rd."),
    ("mtlo", "rs", 0x0000_0013, s.moves_to(LO), "Copy rs to LO."),
    ("movz", "rd, rs, rt", 0x0000_000A, s.moves_if(_is_zero), "Copy rs to rd if rt is 0."),
    ("movn", "rd, rs, rt", 0x0000_000B, s.moves_if(_is_not_zero), "Copy rs to rd if rt is not 0."),
    ("movf", "rd, rs, cc", 0x0000_0001, s.moves_if(_is_clear),
     "Copy rs to rd if floating-point flag cc is false."),
    ("movt", "rd, rs, cc", 0x0001_0001, s.moves_if(_is_set),
     "Copy rs to rd if floating-point flag cc is true."),
    ("mfc1", "rt, cs", 0x4400_0000, f.move_from_float,
     "Copy the bits of floating-point register cs to rt."),
    ("mtc1", "rt, cs", 0x4480_0000, f.move_to_float,
     "Copy the bits of rt to floating-point register cs."),
    ("cfc1", "rt, cs", 0x4440_0000, s.does(f.read_control),
     "Copy floating-point control register cs to rt; number 31 holds the flags."),
    ("ctc1", "rt, cs", 0x44C0_0000, s.does(f.write_control),
     "Copy rt to floating-point control register cs; number 31 holds the flags."),

    # Loads and stores
    ("lb", _MEMORY, 0x8000_0000, s.loads(Scalar.I8),
     "Load the byte at rs + offset into rt, extending its sign."),
    ("lh", _MEMORY, 0x8400_0000, s.loads(Scalar.I16),
     "Load the two bytes at rs + offset into rt, extending their sign."),
    ("lw", _MEMORY, 0x8C00_0000, s.loads(_WORD), "Load the word at rs + offset into rt."),
    ("lbu", _MEMORY, 0x9000_0000, s.loads(Scalar.U8),
     "Load the byte at rs + offset into rt, filling with zeros."),
    ("lhu", _MEMORY, 0x9400_0000, s.loads(Scalar.U16),
     "Load the two bytes at rs + offset into rt, filling with zeros."),
    ("sb", _MEMORY, 0xA000_0000, s.stores(Scalar.U8),
     "Store the lowest byte of rt at rs + offset."),
    ("sh", _MEMORY, 0xA400_0000, s.stores(Scalar.U16),
     "Store the lower half of rt at rs + offset."),
    ("sw", _MEMORY, 0xAC00_0000, s.stores(_WORD), "Store the word in rt at rs + offset."),
    ("lwl", _MEMORY, 0x8800_0000, s.moves_part(is_left=True, is_load=True),
     "Load the bytes from rs + offset down to a word boundary into the top of rt."),
    ("lwr", _MEMORY, 0x9800_0000, s.moves_part(is_left=False, is_load=True),
     "Load the bytes from rs + offset up to a word boundary into the bottom of rt."),
    ("swl", _MEMORY, 0xA800_0000, s.moves_part(is_left=True, is_load=False),
     "Store the top of rt in the bytes from rs + offset down to a word boundary."),
    ("swr", _MEMORY, 0xB800_0000, s.moves_part(is_left=False, is_load=False),
     "Store the bottom of rt in the bytes from rs + offset up to a word boundary."),
    ("ll", _MEMORY, 0xC000_0000, s.loads(_WORD),
     "Load the word at rs + offset into rt, to begin an atomic update."),
    ("sc", _MEMORY, 0xE000_0000, s.does(s.store_conditional),
     "Store rt at rs + offset to finish an atomic update, and set rt to 1 for success."),
    ("lwc1", "ft, offset(rs)", 0xC400_0000, s.loads(_WORD, to_float=True),
     "Load the word at rs + offset into ft."),
    ("swc1", "ft, offset(rs)", 0xE400_0000, s.stores(_WORD, from_float=True),
     "Store the word in ft at rs + offset."),
    ("ldc1", "FT, offset(rs)", 0xD400_0000, s.twice(s.loads(_WORD, to_float=True)),
     "Load the double at rs + offset into ft and the register after it."),
    ("sdc1", "FT, offset(rs)", 0xF400_0000, s.twice(s.stores(_WORD, from_float=True)),
     "Store the double in ft and the register after it at rs + offset."),

    # Jumps
    ("j", "target", 0x0800_0000, s.jump, "Jump to target."),
    ("jal", "target", 0x0C00_0000, s.jump_and_link,
     "Call target: put the address of the next instruction in $ra, and jump."),
    ("jr", "rs", 0x0000_0008, s.jump_register,
     "Jump to the address in rs; `jr $ra` returns from a call."),
    ("jalr", "rd, rs", 0x0000_0009, s.jump_register_and_link,
     "Call the address in rs, putting the address of the next instruction in rd."),

    # The system
    ("syscall", "", 0x0000_000C, s.system_call,
     "Ask for the service whose number is in $v0: 1 prints an integer, 4 a string, and 10 exits."),
    ("break", "code", 0x0000_000D, s.does(s.stop), "Stop the program with a fault."),
    ("mfc0", "rt, cs", 0x4000_0000, s.move_from_coprocessor0,
     "Copy exception register cs to rt: 8 is the bad address, 13 the cause, 14 the place."),
    ("mtc0", "rt, cs", 0x4080_0000, s.move_to_coprocessor0, "Copy rt to exception register cs."),
    ("eret", "", 0x4200_0018, s.return_from_handler,
     "Return from the exception handler, to the address in exception register 14."),
    ("nop", "", 0x0000_0000, s.nothing, "Do nothing."),
    ("sync", "", 0x0000_000F, s.nothing, "Wait for earlier loads and stores, which here are done."),
    ("cache", "hint, offset(rs)", 0xBC00_0000, s.nothing, "Control the cache; here there is none."),
    ("pref", "hint, offset(rs)", 0xCC00_0000, s.nothing, "Fill the cache; here there is none."),
]
# fmt: on


def _branches() -> Iterator[_Row]:
    """Each branch has a "likely" twin, whose name ends in `l`."""
    test: s.Test
    for end, skips, opcode_bit, rt_bit in (("", False, 0, 0), ("l", True, 1 << 30, 1 << 17)):
        stop = "; if not, skip the next instruction." if skips else "."
        for name, encoding, test, sign in (("beq", 4 << 26, eq, "="), ("bne", 5 << 26, ne, "≠")):
            says = f"Branch to label if rs {sign} rt{stop}"
            yield name + end, "rs, rt, label", encoding | opcode_bit, s.branches(test, skips), says
        for name, encoding, test, sign in (
            ("blez", 0x1800_0000 | opcode_bit, le, "≤"),
            ("bgtz", 0x1C00_0000 | opcode_bit, gt, ">"),
            ("bltz", 0x0400_0000 | rt_bit, lt, "<"),
            ("bgez", 0x0401_0000 | rt_bit, ge, "≥"),
            ("bltzal", 0x0410_0000 | rt_bit, lt, "<"),
            ("bgezal", 0x0411_0000 | rt_bit, ge, "≥"),
        ):
            links = name.endswith("al")
            says = f"{'Call' if links else 'Branch to'} label if rs {sign} 0{stop}"
            yield name + end, "rs, label", encoding, s.branches_on_sign(test, skips, links), says
        for name, wanted in (("bc1f", False), ("bc1t", True)):
            encoding = 0x4500_0000 | rt_bit | wanted << 16
            says = f"Branch to label if floating-point flag cc is {str(wanted).lower()}{stop}"
            yield name + end, "cc, label", encoding, s.branches_on_flag(wanted, skips), says


def _traps() -> Iterator[_Row]:
    for name, with_constant, function, test, condition in (
        ("tge", "tgei", 0, ge, "rs ≥ {}"),
        (
            "tgeu",
            "tgeiu",
            1,
            lambda a, b: unsigned(a) >= unsigned(b),
            "rs ≥ {} as unsigned numbers",
        ),
        ("tlt", "tlti", 2, lt, "rs < {}"),
        ("tltu", "tltiu", 3, _below, "rs < {} as unsigned numbers"),
        ("teq", "teqi", 4, eq, "rs = {}"),
        ("tne", "tnei", 6, ne, "rs ≠ {}"),
    ):
        says = f"Stop the program with a fault if {condition}."
        yield name, "rs, rt, code", 0x30 | function, s.traps_if(test), says.format("rt")
        encoding, semantics = 0x0408_0000 | function << 16, s.traps_if(test, immediate=True)
        yield with_constant, "rs, imm", encoding, semantics, says.format("imm")


CONDITIONS = (
    *("f", "un", "eq", "ueq", "olt", "ult", "ole", "ule"),
    *("sf", "ngle", "seq", "ngl", "lt", "nge", "le", "ngt"),
)


def _floating_point(kind: Scalar) -> Iterator[_Row]:
    """The instructions that end in `.s`, or those that end in `.d`."""
    if kind is Scalar.F32:
        end, opcode, noun, fd, fs, ft = "s", 0x4600_0000, "single", "fd", "fs", "ft"
        other, other_end, other_noun, other_fd = Scalar.F64, "d", "double", "FD"
    else:
        end, opcode, noun, fd, fs, ft = "d", 0x4620_0000, "double", "FD", "FS", "FT"
        other, other_end, other_noun, other_fd = Scalar.F32, "s", "single", "fd"
    two, three = f"{fd}, {fs}", f"{fd}, {fs}, {ft}"

    # fmt: off
    for name, form, function, semantics, says in (
        ("add", three, 0, f.computes_float(add, kind), "Set fd to fs + ft"),
        ("sub", three, 1, f.computes_float(sub, kind), "Set fd to fs - ft"),
        ("mul", three, 2, f.computes_float(mul, kind), "Set fd to fs × ft"),
        ("div", three, 3, f.computes_float(divide_floats, kind), "Set fd to fs / ft"),
        ("sqrt", two, 4, f.converts(f.square_root, kind, kind), "Set fd to the square root of fs"),
        ("abs", two, 5, f.converts(abs, kind, kind), "Set fd to the absolute value of fs"),
        ("mov", two, 6, f.move_float(kind), "Copy fs to fd"),
        ("neg", two, 7, f.converts(neg, kind, kind), "Set fd to -fs"),
        ("movf", f"{two}, cc", 0x11, s.moves_if(_is_clear, kind), "Copy fs to fd if cc is false"),
        ("movt", f"{two}, cc", 0x1_0011, s.moves_if(_is_set, kind), "Copy fs to fd if cc is true"),
        ("movz", f"{two}, rt", 0x12, s.moves_if(_is_zero, kind), "Copy fs to fd if rt is 0"),
        ("movn", f"{two}, rt", 0x13, s.moves_if(_is_not_zero, kind), "Copy fs to fd if rt ≠ 0"),
    ):
        yield f"{name}.{end}", form, opcode | function, semantics, f"{says}, in {noun} precision."
    # fmt: on

    for how, function, way in (
        ("round", 0x0C, "to the nearest"),
        ("trunc", 0x0D, "towards zero"),
        ("ceil", 0x0E, "up"),
        ("floor", 0x0F, "down"),
        ("cvt", 0x24, "towards zero"),
    ):
        says = f"Convert the {noun} in fs to an integer in fd, rounding {way}."
        yield f"{how}.w.{end}", f"fd, {fs}", opcode | function, f.rounds(how, kind), says

    says = f"Convert the integer in fs to a {noun} in fd."
    encoding = 0x4680_0020 | (kind is Scalar.F64)
    yield f"cvt.{end}.w", f"{fd}, fs", encoding, f.converts(float, kind, _WORD), says

    says = f"Convert the {noun} in fs to a {other_noun} in fd."
    encoding, form = opcode | 0x20 | (other is Scalar.F64), f"{other_fd}, {fs}"
    yield f"cvt.{other_end}.{end}", form, encoding, f.converts(float, other, kind), says

    for condition, name in enumerate(CONDITIONS):
        outcomes = ((4, "fs < ft"), (2, "fs = ft"), (1, "either is NaN"))
        holds = " or ".join(outcome for bit, outcome in outcomes if condition & bit)
        says = (
            f"Compare two {noun}s, setting flag cc to {'whether ' + holds if holds else 'false'}."
        )
        encoding = opcode | 0x30 | condition
        yield f"c.{name}.{end}", f"CC, {fs}, {ft}", encoding, f.compares(condition, kind), says


_ROWS += [*_branches(), *_traps(), *_floating_point(Scalar.F32), *_floating_point(Scalar.F64)]
INSTRUCTIONS = {row[0]: Instruction(*row) for row in _ROWS}
