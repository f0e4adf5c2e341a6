from dataclasses import replace

import pytest

from glasscc import limits
from glasscc.arithmetic import Scalar
from glasscc.diagnostics import CompileError, RunError
from glasscc.machine.assembler import assemble_object
from glasscc.machine.console import Console
from glasscc.machine.emulator import Machine
from glasscc.machine.faults import Fault
from glasscc.machine.linker import link
from glasscc.machine.memory import DATA_BASE, PAGE_SIZE, Memory
from glasscc.machine.program import assemble
from glasscc.source import Source, Span


def run(source, stdin="", flavor="spim", **options):
    return assemble(source, flavor).run(stdin, **options)


def call(number):
    return f"\nli $v0, {number}\nsyscall\n"


@pytest.mark.parametrize(
    ("source", "exit_code", "instructions"),
    [
        ("", 0, 0),
        ("nop\nnop", 0, 2),
        ("break\nmain: jr $ra\nbreak", 0, 1),
        ("li $a0, 259" + call(17) + "break", 3, 3),
    ],
)
def test_a_run_starts_at_main_and_ends_in_any_of_three_ways(source, exit_code, instructions):
    result = run(source, limit=instructions)
    assert (result.exit_code, result.instructions) == (exit_code, instructions)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("lw $t0, 8($zero)", "null pointer"),
        ("sb $t0, 0x20000000", "outside its data"),
        ("lw $t0, 2($sp)", "misaligned"),
        ("sh $t0, 1($gp)", "misaligned"),
        ("rem $t0, $t0, $zero", "division by zero"),
        ("break 7", "division by zero"),
        ("li $t0, 0x7fffffff; addi $t0, $t0, 1", "arithmetic overflow"),
        ("li $t0, 65536; mulo $t0, $t0, $t0", "arithmetic overflow"),
        ("teqi $zero, 0", "trap"),
        ("f: subu $sp, $sp, 4096; sw $ra, ($sp); jal f", "stack overflow"),
        ("l: b l", "--limit"),
        ("jr $zero", "no instruction"),
        ("li $a0, 300000000; li $v0, 9; syscall", "256 MB"),
        ("li $v0, 13; syscall", "open a file"),
        ("li $v0, 55; syscall", "message dialog"),
        ("li $v0, 99; syscall", "no system call 99"),
    ],
)
def test_a_fault_has_a_sentence_a_line_and_the_output_so_far(line, words):
    with pytest.raises(RunError) as caught:
        run("li $a0, 7" + call(1) + line + "\nnop", limit=20_000)
    assert words in str(caught.value)
    assert (caught.value.line, caught.value.stdout) == (4, "7")


def test_endless_printing_stops_at_the_output_limit():
    with pytest.raises(RunError, match="1 MB of output") as caught:
        run(".data\ns: .byte 'x':5000\n.text\nl: la $a0, s" + call(4) + "b l")
    assert len(caught.value.stdout) == limits.OUTPUT_SIZE


def test_zero_stays_zero():
    source = "li $zero, 5; lui $zero, 1; lw $zero, ($sp); sc $zero, ($sp); move $a0, $zero"
    assert run(source + call(1)).stdout == "0"


def test_the_eight_flags_are_separate():
    source = "c.eq.s 3, $f0, $f0; li $t0, 1; movt $a0, $t0, 3; movt $a0, $zero; movt $a0, $0, 2"
    assert run(source + call(1)).stdout == "1"


def test_a_programs_own_handler_catches_a_fault_and_resumes():
    handler = ".ktext 0x80000180\nmfc0 $a0, $13; mfc0 $k0, $14; add $k0, 4; mtc0 $k0, $14; eret"
    assert run("teq $0, $0" + call(1) + handler).stdout == str(13 << 2)


@pytest.mark.parametrize(
    ("value", "spim", "mars"),
    [
        ("1.5", "1.50000000 1.5", "1.5 1.5"),
        ("0.1", "0.10000000 0.100000000000000006", "0.1 0.1"),
        ("-0.0", "-0.00000000 -0", "-0.0 -0.0"),
        ("1.0e7", "10000000.00000000 10000000", "1.0E7 1.0E7"),
        ("1e999", "inf inf", "Infinity Infinity"),
    ],
)
def test_the_flavor_settles_how_reals_print(value, spim, mars):
    source = f"li.s $f12, {value}{call(2)}li $a0, ' '{call(11)}li.d $f12, {value}{call(3)}"
    assert (run(source).stdout, run(source, flavor="mars").stdout) == (spim, mars)


def test_mars_reads_whole_lines_where_spim_leaves_the_rest_for_later():
    source = "move $a0, $gp; li $a1, 3" + call(8) + call(4) + call(12) + "move $a0, $v0" + call(11)
    assert run(source, "abcd\r\nxyz").stdout == "abc"
    assert run(source, "abcd\r\nxyz", "mars").stdout == "abx"


@pytest.mark.parametrize("stdin", ["", "12 monkeys", "9" * 5000])
def test_mars_stops_when_it_cannot_read_a_number(stdin):
    with pytest.raises(RunError, match="integer"):
        run(call(5), stdin, "mars")


def test_integers_print_in_hexadecimal_binary_and_unsigned():
    result = run("li $a0, -2" + call(34) + call(35) + call(36))
    assert result.stdout == "0xfffffffe" + "1" * 31 + "0" + "4294967294"


def test_random_numbers_and_the_clock_are_the_same_on_every_run():
    seeded = "li $a1, 42" + call(40) + call(41) + call(1)
    assert run(seeded).stdout == "-1170105035"  # new java.util.Random(42).nextInt()
    assert run("li $a0, 5000" + call(32) + call(30) + call(1)).stdout == "5000"
    program = assemble("li $a1, 1000000" + call(42) + call(1))
    assert program.run() == program.run()


def test_a_prompt_is_shown_before_input_is_asked_for():
    events = []
    console = Console(ask=lambda: events.append("asked") or "41", show=events.append)
    run("li $a0, '?'" + call(11) + call(5) + "add $a0, $v0, 1" + call(1), console)
    assert events == ["?", "asked", "42"]


def test_a_character_that_is_written_in_halves_is_shown_whole():
    shown = []
    console = Console(show=shown.append)
    for byte in "é".encode():
        console.write(bytes([byte]))
        console.flush()
    assert shown == ["é"]


def test_output_is_shown_during_an_endless_loop_and_an_interrupt_passes_through():
    def interrupt(text):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(call(1) + "l: b l", Console(show=interrupt), limit=10**15)


def test_memory_reads_across_pages_and_a_copy_is_independent():
    memory = Memory()
    edge = DATA_BASE + PAGE_SIZE
    memory.store(edge - 4, Scalar.F64, 0.1)
    twin = memory.copy()
    memory.write(edge - 2, b"abcd")
    assert twin.load(edge - 4, Scalar.F64) == 0.1
    assert memory.c_string(edge - 2)[:4] == b"abcd"


def test_the_heap_is_mapped_once_it_is_asked_for():
    memory = Memory()
    far = DATA_BASE + 100 * limits.MEGABYTE
    with pytest.raises(Fault):
        memory.load(far, Scalar.I32)
    memory.sbrk(101 * limits.MEGABYTE)
    assert memory.load(far, Scalar.I32) == 0


def test_one_object_links_at_any_address_and_finds_data_that_is_already_placed():
    user = assemble_object(Source("main: lw $a0, old\nlw $t0, new\nj finish"))
    other = assemble_object(
        Source(".data\nnew: .word 2\n.text\nfinish: add $a0, $a0, $t0" + call(1))
    )
    memory = Memory()
    old = memory.sbrk(4)
    memory.store(old, Scalar.I32, 40)
    for objects in ([user, other], [assemble_object(Source("nop")), user, other]):
        image = link(objects, memory, {"old": old})
        assert Machine(image, memory, Console()).run().stdout == "42"
    with pytest.raises(CompileError, match="`old` is not defined"):
        link([user, other], memory)


@pytest.mark.parametrize(
    ("mistake", "words"), [("lw $t0, ($zero)", "null pointer"), ("jal sys.abort", "bad free")]
)
def test_a_fault_in_the_library_blames_the_users_call(mistake, words):
    c = Source("int x;\nfree(p);\n")
    user = assemble_object(Source("main: nop\njal outer"))
    origins = zip(user.statements, [Span(c, 0, 3), Span(c, 7, 11)], strict=True)
    user = replace(user, statements=tuple(each._replace(origin=span) for each, span in origins))
    enter = "subu $sp, 8; sw $ra, 4($sp); sw $fp, ($sp); move $fp, $sp"
    library = f""".data\nwhy: .asciiz "bad free"\n.text
        outer: {enter}; jal inner
        inner: {enter}; la $a0, why; {mistake}
        sys.abort: nop"""
    memory = Memory()
    image = link([user, assemble_object(Source(library, is_library=True))], memory)
    with pytest.raises(RunError, match=words) as caught:
        Machine(image, memory, Console()).run()
    assert caught.value.diagnostics[0].span.text == "free"
