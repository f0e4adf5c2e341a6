import random

import pytest

from glasscc.diagnostics import CompileError, GlassError
from glasscc.machine import help
from glasscc.machine.program import assemble

PRINT = "\nli $v0, 1\nsyscall\n"


def printed(source, flavor="spim"):
    return assemble(source + PRINT, flavor).run().stdout


def errors(source, flavor="spim"):
    with pytest.raises(CompileError) as caught:
        assemble(source, flavor)
    return caught.value.diagnostics


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("LI $A0 5\nAddI, $a0 $4 -7", -2),
        ("li $a0, '#'  # a comment, with a ' and a \"", 35),
        (r"li $a0, '\n'; add $a0, '\''", 49),
        ("li $a0, 0xFFFFFFFF", -1),
        ("// a comment in every cell language\nli $a0, 6/2", 3),
        ("li $a0, -(2 + 3) * 4", -20),
        ("addi $a0, $zero, 0xFFFF", 65535),
        ("li $t0, -1\nandi $a0, $t0, -100000", -100000),
        ("subi $a0, $zero, 100000\nsubiu $a0, $a0, 1\nmulu $a0, $a0, 2", -200002),
        ("li $a0, N + M\nN = 5\nM = N * 100000", 500005),
        (".eqv N, -4\n.eqv R $a0\n.eqv SET li R,\nSET N", -4),
        ("b add\nli $a0, 1\nadd: b : add $a0, $a0, 2", 2),
        (".data\nx: .word 1 -2 3\n.text\nli $t0, 4\nlw $a0, x+4($t0)", 3),
        (".data\nx: .word 1 -2 3\n.text\nlw $a0, x + 4", -2),
        (".data\nx: .word\n 1,\n 7:2\n y\ny: .word 9\n.text\nlw $t0, x+12\nlw $a0, ($t0)", 9),
        (".data:\n.byte 1\nx:\n.word 6\n.text:\nlw $a0, x", 6),
        (".data\n.align 0\n.byte 1\nx: .word 6\n.text\nla $a0, x\nandi $a0, 3", 1),
        (".data 0x10000000\n.word 8\n.text\nlw $a0, -32768($gp)", 8),
        (".data\n.space 40000\nx: .word 5\n.text\nlw $a0, x", 5),
        ('.data\nx: .asciiz "é", "b"\n.text\nlb $a0, x+3', ord("b")),
        (".data\nx: .float -Infinity\n.text\nlw $a0, x", -(1 << 23)),
        (".extern x 4\nli $t0, 3\nsw $t0, x\nlw $a0, x", 3),
        (".data\nto: .word f\n.text\nlw $t0, to\nj $t0\nli $a0, 1\nf: add $a0, 2", 2),
        ("\ufeffli\u00a0$a0,\t4\r\nadd $a0, $a0, $a0\r", 8),
    ],
)
def test_what_either_assembler_accepts_means_what_it_means_there(source, value):
    assert printed(source) == printed(source, "mars") == str(value)


def test_a_leading_zero_means_octal_only_in_mars():
    assert (printed("li $a0, 010"), printed("li $a0, 010", "mars")) == ("10", "8")


def test_a_backslash_that_only_mars_reads_as_an_escape_gets_a_warning_in_spim():
    source = '.data\ns: .asciiz "a\\\\b"\n.text\nla $a0, s\nli $v0, 4\nsyscall'
    spim, mars = assemble(source), assemble(source, "mars")
    assert (spim.run().stdout, len(spim.warnings)) == (r"a\\b", 1)
    assert (mars.run().stdout, mars.warnings) == (r"a\b", [])


def test_macros_are_overloaded_nest_and_keep_their_labels_to_themselves():
    source = """
.macro bump
    bump (1)
.end_macro
.macro bump (%by)
    add $a0, $a0, %by
.end_macro
.macro repeat %counter %times %body
    li %counter, %times
loop: %body()
    sub %counter, %counter, 1
    bnez %counter, loop
.end_macro
loop: repeat($t0, 3, bump)
    repeat $t1 2 bump
    bump -10
"""
    assert printed(source, "mars") == "-5"


def test_a_pseudo_instruction_becomes_real_ones_that_remember_its_line():
    program = assemble("nop\nli $t0, 0x12345678\n")
    image = program.image
    assert [image.text(n) for n in (1, 2)] == ["lui $at, 4660", "ori $t0, $at, 22136"]
    assert [statement.span.line for statement in image.statements] == [1, 2, 2]
    assert program.run().instructions == 3


@pytest.mark.parametrize(
    ("source", "marked", "words"),
    [
        ("adid $t0, $t0, 1", "adid", "did you mean `add"),
        ("li $vo, 1", "$vo", "did you mean `$v0`"),
        ("add $t0, t1, $t2", "t1", "write `$t1`"),
        ("lw $t0, 4(sp)", "sp", "write `$sp`"),
        ("loop: j lopo", "lopo", "did you mean `loop`"),
        ("loop\nj loop", "loop", "write `loop:`"),
        ('.data\nx: .word 1\nmsg .asciiz "a"\n.text\nla $a0, msg', "msg", "write `msg:`"),
        ("x: nop\nx: nop", "x", "defined twice"),
        ("addi $t0, $t0, $t1", "$t1", "use `add`"),
        ("move $t0, 5", "5", "use `li`"),
        ("sll $t0, $t0, 32", "32", "from 0 to 31"),
        ("add.d $f1, $f2, $f4", "$f1", "even-numbered"),
        ("move $t0", "move $t0", "takes 2 operands, not 1"),
        ("li $t0, 4294967296", "4294967296", "32 bits"),
        (".data\nx: .asciiz “hi”\n.text\nla $a0, x", "“", 'plain `"`'),
        ('.data\n.asciiz "hi', '"hi', "no closing"),
        ('.data\n.asciz "hi"', ".asciz", "did you mean `.asciiz`"),
        (".data\n.word 1.5", "1.5", "`.float`"),
        (".data\nnop\nnop", "nop", "put `.text`"),
        (".word 1\n.word 2", ".word", "put `.data`"),
        (".data\nx: .word 1\n.text\nj x", "j x", "labels data"),
        ('.include "other.s"', '.include "other.s"', "reaches no files"),
        (".macro m\nnop", ".macro m", "no `.end_macro`"),
        (".macro m(%a)\n.end_macro\nm", "m", "takes 1 argument, not 0"),
        (".macro m\nli $t0\n.end_macro\nm\nm", "li $t0", "takes 2 operands"),
        (".macro m\nm\nm\n.end_macro\nm", "m", "calls itself"),
        (".data\n.space 2000000000", ".space 2000000000", "256 MB"),
        (".data\n.word 1:2000000000", "1:2000000000", "256 MB"),
    ],
)
def test_a_mistake_is_reported_once_at_its_place(source, marked, words):
    [error] = errors(source)
    assert error.span.text == marked
    assert words in str(error)


def test_independent_mistakes_are_all_reported():
    assert [error.line for error in errors("ad $t0\nnop\nj nowhere\nli $t0, @")] == [1, 3, 4]


def test_assembly_stops_after_a_hundred_mistakes_and_says_so():
    found = errors("zork $t0\n" * 5000)
    assert len(found) == 101
    assert "stopped after 100" in found[-1].message


def test_mars_only_warns_of_a_directive_that_it_does_not_know():
    [warning] = assemble(".section code\nnop", "mars").warnings
    assert "`.section`" in warning.message


def test_text_that_doubles_itself_or_nests_too_deeply_is_refused_by_the_limits_name():
    macros = ".macro m0\nnop\n.end_macro\n"
    macros += "".join(f".macro m{n + 1}\nm{n}\nm{n}\n.end_macro\n" for n in range(40)) + "m40"
    names = ".eqv e0 " + "x" * 1000 + "\n"
    names += "".join(f".eqv e{n + 1} e{n} e{n}\n" for n in range(40))
    assert "10 MB" in errors(macros)[0].message
    assert "10 MB" in errors(names)[0].message
    assert "1,000" in errors("li $t0, " + "(" * 5000)[0].message
    assert "1 MB" in errors("nop\n" * 300_000)[0].message


def test_mangled_programs_get_a_result_or_a_diagnostic():
    source = """.eqv N 4 \n K = 2 \n .macro m ( %a ) \n l : lw %a , x + N ( $t1 ) \n .end_macro \n
        .data \n x : .word 1 : K , x \n .asciiz "a\\n" \n .double -1.5 \n .space 8 \n .align 2 \n
        .text \n main : m ( $t0 ) \n li.s $f1 , 2.5 \n ble $t0 , 'a' , main \n jr $ra \n
        .ktext 0x80000180 \n eret \n .extern y 4""".split(" ")  # noqa: SIM905
    rng = random.Random(1)
    outcomes = set()
    for _ in range(1500):
        words = source.copy()
        for _ in range(rng.randint(1, 3)):
            words[rng.randrange(len(words))] = rng.choice([*source, "", "'", "0x", "*", "/", "0"])
        try:
            outcome = assemble(" ".join(words), rng.choice(["spim", "mars"])).run(limit=50)
        except GlassError as error:
            outcome = error
            assert "line" in str(error)
        outcomes.add(type(outcome).__name__)
    assert outcomes == {"Result", "CompileError", "RunError"}


def test_every_word_that_completes_has_a_description():
    assert {"addiu", "blt", "c.lt.d", ".asciiz", "$sp", "$f12"} <= set(help.words())
    assert all("." in help.describe(word) for word in help.words())
    assert all("\n    " in help.describe(word) for word in help.words() if word[0] != "$")
    assert "slt $at, rs, rt" in help.describe("BLT")
    assert help.describe("loop") is None
