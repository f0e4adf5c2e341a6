"""The table of pseudo-instructions: SPIM's and MARS's together.

A line takes the first form that its operands fit: the real instruction's, and then those below in
order. An expansion may use other pseudo-instructions. In it, `value.upper` is a part of an operand
(see `forms.PARTS`), and `pair+1` is the register after `pair`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from glasscc.machine.forms import FIELDS, Field, Operand, field_names
from glasscc.machine.instructions import INSTRUCTIONS, Instruction
from glasscc.machine.registers import NUMBERS


@dataclass(frozen=True, eq=False)
class Pseudo:
    mnemonic: str
    form: str
    expansion: str
    description: str = ""  # one form of each mnemonic has it, unless the real instruction does


_Row = tuple[str, ...]

# fmt: off
_ROWS: list[_Row] = [
    ("move", "rd, rs", "addu rd, $zero, rs", "Copy rs to rd."),
    ("li", "rd, imm", "addiu rd, $zero, imm"),
    ("li", "rd, uimm", "ori rd, $zero, uimm"),
    ("li", "rd, VALUE", "lui rd, VALUE.upper"),
    ("li", "rd, value", "lui $at, value.upper; ori rd, $at, value.lower", "Set rd to value."),
    ("la", "rd, address", "li rd, address", "Set rd to the address itself, loading nothing."),
    ("la", "rd, address(rs)", "addiu rd, rs, address"),
    ("li.s", "fd, real", "li $at, real.single; mtc1 $at, fd", "Set fd to a single."),
    ("li.d", "FD, real", "li $at, real.first; mtc1 $at, FD; li $at, real.second; mtc1 $at, FD+1",
     "Set fd to a double."),
    ("mfc1.d", "pair, FS", "mfc1 pair, FS; mfc1 pair+1, FS+1",
     "Copy the bits of the double in fs to a pair of registers."),
    ("mtc1.d", "pair, FS", "mtc1 pair, FS; mtc1 pair+1, FS+1",
     "Copy the bits of a pair of registers to the double in fs."),

    ("not", "rd, rs", "nor rd, rs, $zero", "Set rd to rs with every bit flipped."),
    ("neg", "rd, rs", "sub rd, $zero, rs", "Set rd to -rs, and stop if that overflows."),
    ("negu", "rd, rs", "subu rd, $zero, rs", "Set rd to -rs, wrapping round if that overflows."),
    ("abs", "rd, rs", "sra $at, rs, 31; xor rd, $at, rs; subu rd, rd, $at",
     "Set rd to the absolute value of rs."),
    ("sub", "rd, rs, IMM", "addi rd, rs, IMM.negated"),
    ("subu", "rd, rs, IMM", "addiu rd, rs, IMM.negated"),
    ("subi", "rd, rs, value", "sub rd, rs, value",
     "Set rd to rs - value, and stop if the difference overflows."),
    ("subiu", "rd, rs, value", "subu rd, rs, value",
     "Set rd to rs - value, wrapping round if the difference overflows."),

    ("mulu", "rd, rs, rt", "multu rs, rt; mflo rd",
     "Set rd to the low 32 bits of rs × rt, as unsigned numbers."),
    ("mulo", "rd, rs, rt", "mult rs, rt; mfhi $at; mflo rd; sra rd, rd, 31; tne $at, rd, 6; "
     "mflo rd", "Set rd to rs × rt, and stop if the product overflows."),
    ("mulou", "rd, rs, rt", "multu rs, rt; mfhi $at; tne $at, $zero, 6; mflo rd",
     "Set rd to rs × rt as unsigned numbers, and stop if the product overflows."),
    ("div", "rd, rs, rt", "div rs, rt; mflo rd", "Set rd to rs / rt, rounding towards zero."),
    ("divu", "rd, rs, rt", "divu rs, rt; mflo rd", "Set rd to rs / rt, as unsigned numbers."),
    ("rem", "rd, rs, rt", "div rs, rt; mfhi rd", "Set rd to the remainder of rs / rt."),
    ("remu", "rd, rs, rt", "divu rs, rt; mfhi rd",
     "Set rd to the remainder of rs / rt, as unsigned numbers."),

    ("rol", "rd, rs, rt", "negu $at, rt; srlv $at, rs, $at; sllv rd, rs, rt; or rd, rd, $at",
     "Set rd to rs rotated left by rt bits."),
    ("ror", "rd, rs, rt", "negu $at, rt; sllv $at, rs, $at; srlv rd, rs, rt; or rd, rd, $at",
     "Set rd to rs rotated right by rt bits."),
    ("rol", "rd, rs, shamt", "srl $at, rs, shamt.complement; sll rd, rs, shamt; or rd, rd, $at"),
    ("ror", "rd, rs, shamt", "sll $at, rs, shamt.complement; srl rd, rs, shamt; or rd, rd, $at"),

    ("seq", "rd, rs, rt", "subu rd, rs, rt; sltiu rd, rd, 1",
     "Set rd to 1 if rs = rt, and to 0 if not."),
    ("sne", "rd, rs, rt", "subu rd, rs, rt; sltu rd, $zero, rd",
     "Set rd to 1 if rs ≠ rt, and to 0 if not."),

    ("b", "label", "bgez $zero, label", "Branch to label."),
    ("bal", "label", "bgezal $zero, label", "Call label."),
    ("beqz", "rs, label", "beq rs, $zero, label", "Branch to label if rs = 0."),
    ("bnez", "rs, label", "bne rs, $zero, label", "Branch to label if rs ≠ 0."),
    ("j", "rs", "jr rs"),
    ("jal", "rs", "jalr rs"),
    ("jal", "rd, rs", "jalr rd, rs"),
    ("jalr", "rs", "jalr $ra, rs"),
    ("jalr", "target", "jal target"),
    ("jr", "target", "j target"),
    ("break", "", "break 0"),
    ("sync", "code", "sync"),
    ("ssnop", "", "sll $zero, $zero, 1", "Do nothing."),
]

# These take an address in any of its spellings. `{}` stands for it.
_ACCESSES = [
    ("l.s", "ft", "lwc1 ft, {}", "Load the single at address into ft."),
    ("s.s", "ft", "swc1 ft, {}", "Store the single in ft at address."),
    ("l.d", "FT", "ldc1 FT, {}", "Load the double at address into ft."),
    ("s.d", "FT", "sdc1 FT, {}", "Store the double in ft at address."),
    ("ld", "pair", "la $at, {}; lw pair, 0($at); lw pair+1, 4($at)",
     "Load the two words at address into a pair of registers."),
    ("sd", "pair", "la $at, {}; sw pair, 0($at); sw pair+1, 4($at)",
     "Store a pair of registers in the two words at address."),
    ("ulw", "rt", "la $at, {}; lwl rt, 3($at); lwr rt, 0($at)",
     "Load the word at address, which need not be aligned, into rt."),
    ("usw", "rt", "la $at, {}; swl rt, 3($at); swr rt, 0($at)",
     "Store rt at address, which need not be aligned."),
    ("ulh", "rt", "la $at, {}; lb rt, 1($at); lbu $at, 0($at); sll rt, rt, 8; or rt, rt, $at",
     "Load two bytes at an address that need not be aligned into rt, extending their sign."),
    ("ulhu", "rt", "la $at, {}; lbu rt, 1($at); lbu $at, 0($at); sll rt, rt, 8; or rt, rt, $at",
     "Load two bytes at an address that need not be aligned into rt, filling with zeros."),
    ("ush", "rt", "la $at, {}; sb rt, 0($at); rotr rt, rt, 8; sb rt, 1($at); rotr rt, rt, 24",
     "Store the lower half of rt at address, which need not be aligned."),
]
# fmt: on

_IMMEDIATE_TWINS = {
    "add": "addi",
    "addu": "addiu",
    "slt": "slti",
    "sltu": "sltiu",
    "and": "andi",
    "or": "ori",
    "xor": "xori",
}


def _comparisons() -> Iterator[_Row]:
    """Every ordering is `slt` with its operands swapped, its answer negated, both or neither."""
    for u, manner in (("", ""), ("u", " as unsigned numbers")):
        for name, sign, order, negated in (
            ("lt", "<", "rs, rt", False),
            ("gt", ">", "rt, rs", False),
            ("ge", "≥", "rs, rt", True),
            ("le", "≤", "rt, rs", True),
        ):
            holds = f"rs {sign} rt{manner}"
            branch = f"{'beqz' if negated else 'bnez'} $at, label"
            expansion = f"slt{u} $at, {order}; {branch}"
            yield f"b{name}{u}", "rs, rt, label", expansion, f"Branch to label if {holds}."
            if order == "rs, rt":
                yield f"b{name}{u}", "rs, imm, label", f"slti{u} $at, rs, imm; {branch}"
            if name != "lt":
                expansion = f"slt{u} rd, {order}" + "; xori rd, rd, 1" * negated
                says = f"Set rd to 1 if {holds}, and to 0 if not."
                yield f"s{name}{u}", "rd, rs, rt", expansion, says


def _constants() -> Iterator[_Row]:
    """A constant may stand for the last register that is read, and may be of any size."""
    for name, twin in _IMMEDIATE_TWINS.items():
        small = field_names(INSTRUCTIONS[twin].form)[-1]
        yield name, f"rd, rs, {small}", f"{twin} rd, rs, {small}"
        yield twin, "rd, rs, value", f"{name} rd, rs, value"
    for name in ("sll", "srl", "sra"):
        yield name, "rd, rt, rs", f"{name}v rd, rt, rs"
        yield f"{name}v", "rd, rt, shamt", f"{name} rd, rt, shamt"
        yield f"{name}v", "rd, shamt", f"{name} rd, rd, shamt"
    for name in (
        *(*_IMMEDIATE_TWINS, "sub", "subu", "nor", "mul", "mulu", "mulo", "mulou"),
        *("div", "divu", "rem", "remu", "seq", "sne", "sgt", "sgtu", "sge", "sgeu", "sle", "sleu"),
    ):
        yield name, "rd, rs, value", f"li $at, value; {name} rd, rs, $at"
    for name in (*_IMMEDIATE_TWINS, *_IMMEDIATE_TWINS.values(), "sub", "subu", "nor"):
        yield name, "rd, value", f"{name} rd, rd, value"
    for name in ("eq", "ne", "eql", "nel", "lt", "ltu", "gt", "gtu", "ge", "geu", "le", "leu"):
        yield f"b{name}", "rs, value, label", f"li $at, value; b{name} rs, $at, label"


def _addresses() -> Iterator[_Row]:
    """A real load or store has room for only 16 bits of an address; $at carries the rest."""
    for name, real in INSTRUCTIONS.items():
        if real.form.endswith("offset(rs)"):
            data = field_names(real.form)[0]
            high, access = "lui $at, address.high", f"{name} {data}, address.low($at)"
            yield name, f"{data}, address", f"{high}; {access}"
            yield name, f"{data}, address(rs)", f"{high}; addu $at, $at, rs; {access}"
    for name, data, expansion, says in _ACCESSES:
        yield name, f"{data}, address", expansion.format("address"), says
        yield name, f"{data}, address(rs)", expansion.format("address(rs)")


def _defaults() -> Iterator[_Row]:
    """A floating-point flag's number, or a trap's code, is 0 if it is left out."""
    for name, real in INSTRUCTIONS.items():
        names = field_names(real.form)
        if len(names) > 1 and (optional := {"cc", "CC", "code"}.intersection(names)):
            form = ", ".join(n for n in names if n not in optional)
            yield name, form, f"{name} {', '.join('0' if n in optional else n for n in names)}"


def _forms() -> dict[str, list[Instruction | Pseudo]]:
    forms: dict[str, list[Instruction | Pseudo]] = {n: [i] for n, i in INSTRUCTIONS.items()}
    for row in (*_ROWS, *_comparisons(), *_constants(), *_addresses(), *_defaults()):
        forms.setdefault(row[0], []).append(Pseudo(*row))
    return forms


FORMS = _forms()  # by mnemonic, in the order in which they are tried

Real = tuple[Instruction, tuple[Operand, ...]]


def expand(mnemonic: str, operands: Sequence[Operand]) -> list[Real] | None:
    """The real instructions that a line stands for; None if its operands fit no form."""
    for entry in FORMS[mnemonic]:
        fields = fields_of(entry.form)
        if len(fields) == len(operands) and all(map(Field.accepts, fields, operands)):
            break
    else:
        return None
    if isinstance(entry, Instruction):
        return [(entry, tuple(operands))]
    given = {n.strip("()"): o for n, o in zip(field_names(entry.form), operands, strict=True)}
    code = []
    for name, *words in _words_of(entry.expansion):
        reals = expand(name, [_fill(word, given) for word in words])
        assert reals is not None, f"the table's `{entry.expansion}` fits no form"
        code += reals
    return code


@cache
def fields_of(form: str) -> tuple[Field, ...]:
    return tuple(FIELDS[name] for name in field_names(form))


@cache
def _words_of(expansion: str) -> list[list[str]]:
    return [re.findall(r"\([$\w]+\)|[$\w.+]+", line) for line in expansion.split(";")]


def _fill(word: str, given: dict[str, Operand]) -> Operand:
    """The operand that a word of an expansion stands for."""
    if word in given:
        operand = given[word]
        return Operand("register", operand.number) if operand.kind == "base" else operand
    if word in NUMBERS:
        return Operand("register", NUMBERS[word])
    if word.isdigit():
        return Operand("integer", int(word))
    if word.startswith("("):
        return Operand("base", _fill(word[1:-1], given).number)
    if word.endswith("+1"):
        return Operand(given[word[:-2]].kind, given[word[:-2]].number + 1)
    name, part = word.split(".")
    return given[name].part_of(part)
