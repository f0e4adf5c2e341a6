"""The real SPIM, LLVM's assembler and Java are the referees."""

import random
import re
import shutil
import subprocess

import pytest

from glasscc.arithmetic import Scalar, to_single
from glasscc.machine import java
from glasscc.machine.forms import FIELDS, field_names
from glasscc.machine.instructions import INSTRUCTIONS
from glasscc.machine.program import assemble
from glasscc.machine.pseudo import FORMS


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def spim(source, folder, stdin=""):
    path = folder / "program.s"
    path.write_text(source, encoding="utf-8")
    done = subprocess.run(["spim", "-file", path], input=stdin.encode(), capture_output=True)
    assert not done.stderr, done.stderr.decode()
    return re.sub(r"\A.*?Loaded: [^\n]*\n", "", done.stdout.decode(), count=1, flags=re.S)


INTEGERS = [0, 1, -1, 2, 7, -7, 31, 33, 0x7FFF, 0x8000, -0x8000, 0xFFFF, 0x10000, -100_001]
EXTREMES = [0x7FFF_FFFF, -0x8000_0000, 0x1234_5678]
REALS = ["0.0", "1.0", "-1.0", "2.5", "-2.5", "3.5", "0.1", "-7.75", "12345.678"]
OVERFLOW = {"add", "addi", "sub", "neg", "abs", "mulo", "mulou", "div", "rem"}

# SPIM lacks the first group (its `sc` never reports success).
# The others stop the program, or depend on where the code lies.
NOT_COMPARED = re.compile(
    r"subiu?|mulu|se[bh]|rotrv?|cache|pref|sc"
    r"|t(eq|ne|ge|lt).*|break|syscall|eret|m[ft]c0|c[ft]c1|j.*"
)

SHOW_STATE = """
show:   la $s0, buffer
        sw $t0, 16($s0); sw $t1, 20($s0); sw $t9, 24($s0)
        mfhi $t0; sw $t0, 28($s0); mflo $t0; sw $t0, 32($s0)
        s.d $f2, 40($s0)
        li $t0, 0; li $t1, 1; movt $t0, $t1, 0; sw $t0, 48($s0)
        addiu $s1, $s0, 52
next:   lw $a0, 0($s0); li $v0, 1; syscall; li $a0, 32; li $v0, 11; syscall
        addiu $s0, $s0, 4; bne $s0, $s1, next
        li $a0, 10; syscall; jr $ra
"""


def trial(entry, number, rng):
    """Set registers at random, run one line, and print all that it could have changed."""
    name = entry.mnemonic
    pool = INTEGERS if name in OVERFLOW else INTEGERS + EXTREMES
    if name.startswith(("div", "rem", "mulo")):
        pool = [n for n in pool if n and (not name.startswith("mulo") or 0 < n < 0x8000)]
    names = field_names(entry.form)
    words = []
    for place, field in enumerate(names):
        offset = rng.randrange(8) if re.match(r"u|[ls]w[lr]|[ls]b", name) else rng.choice([0, 8])
        if field == "(rs)":
            words[-1] += "($s2)" if "buffer" in words[-1] else "($s3)"
        elif field == "address":
            words.append(f"buffer+{offset}")
        elif field == "offset":
            words.append(str(offset))
        elif field == "label":
            words.append(f"over{number}")
        elif field == "real":
            words.append(rng.choice(REALS))
        elif "float register" in FIELDS[field].kinds:
            words.append("$f2" if place == 0 else rng.choice(["$f2", "$f4"]))
        elif "register" in FIELDS[field].kinds:
            words.append("$t0" if place == 0 else f"$t{place}")
        else:
            choices = [0] if field.lower() == "cc" else pool  # SPIM 8 mixes up the other flags
            if name.startswith(("bgt", "ble")):  # SPIM adds 1 to the constant, which can overflow
                choices = INTEGERS
            if name in ("andi", "ori", "xori"):
                choices = [n for n in choices if n >= 0]
            words.append(str(rng.choice([n for n in choices if n in FIELDS[field].numbers])))
    line = f"{name} {', '.join(words)}"
    load = "li.d" if re.search(r"\.d$", name) else "li.s"
    setup = [f"li $t{n}, {rng.choice(pool)}" for n in (0, 1, 2)]
    setup += ["mthi $t1", "mtlo $t2", "li $t9, 0", "li $s2, 0", "la $s3, buffer", "li.d $f2, 0.0"]
    setup += [f"{load} $f{n}, {rng.choice(REALS)}" for n in (2, 4)]
    after = ["addiu $t9, $t9, 1", "addiu $t9, $t9, 2", f"over{number}: jal show"]
    return line, "\n".join([*setup, line, *after])


def spim_has(entry):
    """Only MARS takes a long constant after `addi` and its kin, or `movf` without a flag."""
    long_constant = "value" in entry.form and re.fullmatch(r"\w{2,}iu?", entry.mnemonic)
    only_mars = long_constant or (re.match("mov[ft]", entry.mnemonic) and "cc" not in entry.form)
    return not NOT_COMPARED.fullmatch(entry.mnemonic) and not only_mars


@needs("spim")
@pytest.mark.parametrize("seed", range(4))
def test_every_form_that_spim_has_does_what_it_does_in_spim(seed, tmp_path):
    rng = random.Random(seed)
    entries = [entry for entries in FORMS.values() for entry in entries if spim_has(entry)]
    for start in range(0, len(entries), 200):  # SPIM's text segment is small
        trials = [trial(e, n, rng) for n, e in enumerate(entries[start : start + 200])]
        source = ".data\nbuffer: .word 0x89abcdef, 0x01234567, -2, 77\n.space 48\n.text\nmain:\n"
        source += "\n".join(code for _, code in trials) + "\nli $v0, 10\nsyscall" + SHOW_STATE
        ours = assemble(source).run().stdout.splitlines()
        theirs = spim(source, tmp_path).splitlines()
        differences = [(t[0], a, b) for t, a, b in zip(trials, ours, theirs, strict=True) if a != b]
        assert not differences, "\n".join(map(str, differences))


@needs("spim")
def test_data_input_and_printing_are_as_in_spim(tmp_path):
    source = r"""
        N = 3
        .data
first:  .byte 1, 'a'
half:
        .half -2
text:   .asciiz "a\tb\"c\r\\!\X41\033\n"
words:  .word 010
        .word 0:3
        .word text
        .ascii "x"
real:   .double 0.1
        .float 1.5e10
line:   .space 8
        .text
main:   la $a0, half; jal number; la $a0, real; jal number; lw $a0, words; jal number
        lw $a0, words+16; li $v0, 4; syscall
        li $a0, N; li $v0, 9; syscall; move $a0, $v0; jal number
        li $a0, N; li $v0, 9; syscall; move $a0, $v0; jal number
        l.d $f12, real; li $v0, 3; syscall; l.s $f12, real+8; li $v0, 2; syscall
        li $s0, 3
again:  li $v0, 5; syscall; move $a0, $v0; jal number
        li $v0, 7; syscall; mov.d $f12, $f0; li $v0, 3; syscall
        li $v0, 12; syscall; move $a0, $v0; jal number
        la $a0, line; li $a1, 4; li $v0, 8; syscall; li $v0, 4; syscall
        sub $s0, 1; bnez $s0, again
        li $v0, 10; syscall
number: li $v0, 1; syscall; li $a0, ' '; li $v0, 11; syscall; jr $ra
"""
    stdin = " -12 monkeys\n2.5e-3\nabcd99999999999\nx\nyz\n"
    assert assemble(source).run(stdin).stdout == spim(source, tmp_path, stdin)


@needs("llvm-mc")
def test_every_instruction_is_encoded_as_llvm_encodes_it():
    spelling = {"rs": "$9", "rt": "$10", "rd": "$11", "fd": "$f2", "fs": "$f4", "ft": "$f6"}
    spelling |= {"imm": "-5", "offset": "-8", "uimm": "40000", "cc": "3", "label": "L"}
    ours, theirs = [], []
    for name, instruction in INSTRUCTIONS.items():
        words = spelling | {"cs": "$f4" if name in ("mfc1", "mtc1") else "$12", "target": "64"}
        operands = re.sub(r"\w+", lambda m, w=words: w.get(m[0], "3"), instruction.form.lower())
        ours.append(f"{name} {operands}")
        if "cc" in instruction.form.lower():
            operands = re.sub(r"\b3\b", "$fcc3", operands)
        before = {"div": "$0, ", "divu": "$0, ", "break": "0, "}.get(name, "")
        theirs.append(f"{name} {before}{operands.replace('L', '-4')}")
    command = ["llvm-mc", "-triple=mips", "-mcpu=mips32r2", "-show-encoding"]
    text = ".set noreorder\n" + "\n".join(theirs)
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    expected = [bytes(int(b, 16) for b in found.split(",")).hex()
                for found in re.findall(r"encoding: \[(.*)\]", done.stdout)]  # fmt: skip
    words = [f"{assemble(f'L: {line}').image.word(0):08x}" for line in ours]
    assert dict(zip(ours, words, strict=True)) == dict(zip(ours, expected, strict=True))


@needs("javac")
def test_random_numbers_and_printed_reals_are_javas(tmp_path):
    path = tmp_path / "Draws.java"
    path.write_text(
        """class Draws { public static void main(String[] arguments) {
            var r = new java.util.Random(-42);
            for (int i = 0; i < 200; i++)
                System.out.println(r.nextInt() + " " + r.nextInt(64) + " " + r.nextInt(1500000000)
                    + " " + r.nextFloat() * 100 + " " + r.nextDouble() / 300 + " "
                    + r.nextDouble() * 3e7);
        } }""",
        encoding="utf-8",
    )
    r = java.Random(-42)
    ours = [
        f"{r.integer()} {r.below(64)} {r.below(1_500_000_000)} "
        f"{java.to_string(to_single(r.single() * 100), Scalar.F32)} "
        f"{java.to_string(r.double() / 300, Scalar.F64)} "
        f"{java.to_string(r.double() * 3e7, Scalar.F64)}"
        for _ in range(200)
    ]
    assert ours == subprocess.check_output(["java", path], text=True).splitlines()
