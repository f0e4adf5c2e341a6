"""P-code as a student types it: the reader and the machine."""

import re
from pathlib import Path

import pytest

from glasscc import CompileError, RunError, limits, read_pcode
from glasscc.backends.pcode.instructions import INSTRUCTIONS
from glasscc.machine.console import Console

FACTORIAL = """
lda x, rdi
lod x, ldc 0, grt, fjp L1
lda fact, ldc 1, sto
lab L2
lda fact, lod fact, lod x, mpi, sto
lda x, lod x, ldc 1, sbi, sto
lod x, ldc 0, equ, fjp L2
lod fact, wri
lab L1
stp
"""


def finished(text, **values):
    machine = read_pcode(text).machine(values=values)
    machine.run()
    return machine


def test_the_books_factorial_needs_no_declarations():
    assert read_pcode(FACTORIAL).run("5").stdout == "120\n"
    assert read_pcode(FACTORIAL).run("-5").stdout == ""


def test_an_expression_leaves_its_value_on_the_stack():
    assert finished("ldc 2, lod a, mpi, lod b, ldc 3, sbi, adi", a=4, b=10).stack == [15]


def test_case_comments_and_line_endings_make_no_difference():
    text = "\ufeffx = 6 ; six, say\r\n\tLOD\u00a0x // load, then\r\nLdc −7,MPI,\r\nwri"
    assert read_pcode(text).run().stdout == "-42\n"


def test_a_subscripted_name_is_an_array():
    text = "a = [1, 2]\nlda b, lod i, ixa elem_size(b), lda a, ind 4, sto"
    assert finished(text, i=2).variables() == {"b": [0, 0, 2], "i": 2, "a": [1, 2]}


def test_fields_have_offsets_of_their_own():
    text = """lda x, lod field_offset(x,i), ixa 1, ldc 3, sto
              lda x, lod field_offset(x,j), ixa 1, ldc 4, sto
              lda x, ind field_offset(x,i), lda x, ind field_offset(x,j)"""
    assert finished(text).stack == [3, 4]


def test_a_call_may_follow_the_procedure_as_in_the_book():
    text = "ent f, par x, par y, lod x, lod y, sbi, ret\nldc 9, mst, ldc 5, ldc 3, cup f"
    assert finished(text).stack == [9, 2]


def test_each_step_says_what_it_took_and_what_it_left():
    steps = []
    read_pcode("lda x, ldc 2, ldc 3, adi, stn, wri").run(emit=steps.append)
    assert (steps[3].popped, steps[3].pushed) == ((2, 3), (5,))
    assert steps[4].stored == (steps[0].pushed[0], 5)
    assert (steps[5].printed, steps[5].stack, steps[5].next_pc) == ("5\n", (), None)


@pytest.mark.parametrize(
    "text, top",
    [
        ("ldc 2147483647, ldc 1, adi", -(2**31)),
        ("ldc -2147483648, ldc -1, dvi", -(2**31)),
        ("ldc -7, ldc 2, dvi", -3),
        ("ldc -7, ldc 2, mod", -1),
        ("ldc -1, ldc 2, dvi unsigned", 2**31 - 1),
        ("ldc -1, ldc 2, les unsigned", 0),
        ("ldc 1, ldc 33, shl", 2),
        ("ldc 200, cvt char", -56),
        ("ldc 16777216.0, ldc 1.0, adr float", 16777216.0),
        ("ldc nan, ldc nan, leq", 0),
        ("ldc 010", 10),
    ],
)
def test_arithmetic_is_that_of_32_bits(text, top):
    assert finished(text).stack == [top]


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("ldc 1\nadi", "stack underflow"),
        ("ldc 1, ldc 0\ndvi", "division by zero"),
        ("lod x, ldc 1\nsto", "null pointer"),
        ("lda a, ldc -1, ixa 4\nind 0", "outside"),
        ("lda a, ldc 5000, ixa 4\nind 0", "outside"),
        ("mst, lda a, cup f, lod b, stp, ent f, par p, lod p\nind 4, ret", "outside"),
        ("lda a, ldc 1, ixa 2\nind 0", "misaligned"),
        ("ldc 1.5, ldc 1\nadi", "wrong kind"),
        ("lda x, ldc 1.5\nsto", "wrong kind"),
        ("mst, ldc 1\nequ", "wrong kind"),
        ("lda x\nrdi", "input has ended"),
        ("ldc 1\ncup f, stp, ent f, ret", "no mark"),
        ("mst, ldc 1\ncup f, stp, ent f, ret", "takes 0 arguments"),
        ("ldc 1, mst, cup f, stp, ent f\npop, ret", "stack underflow"),
        ("mst, cup f, stp, ent f\nldc 1", "without a `ret`"),
        ("ent main, loc a int[100000], mst\ncup main, ret", "stack overflow"),
        ("\nlab L, ujp L", "limit of 1,000 instructions"),
        ("stp\nglb a int[1000000000]", "out of memory"),
    ],
)
def test_a_fault_names_its_line(text, complaint):
    with pytest.raises(RunError, match=complaint) as caught:
        read_pcode(text).run(limit=1000)
    assert caught.value.line == 2


def test_endless_output_is_shown_and_then_stopped(monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_SIZE", 100_000)
    shown = []
    with pytest.raises(RunError, match="of output"):
        read_pcode("lab L, ldc 1, wri, ujp L").run(Console(show=shown.append))
    assert len(shown) > 1


def test_a_loop_that_only_pushes_overflows_the_stack(monkeypatch):
    monkeypatch.setattr("glasscc.backends.pcode.machine.MOST_OPERANDS", 100)
    with pytest.raises(RunError, match="stack overflow"):
        read_pcode("lab L, ldc 1, ujp L").run()


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("add", "did you mean `adi`"),
        ("ldc x", "`lod` pushes"),
        ("lod 3", "`ldc` pushes"),
        ("ldc", "needs a number"),
        ("ldc 1x", "not a number"),
        ("ldc " + "9" * 5000, "32 bits"),
        ("sto x", "push it first"),
        ("ldc 1 ldc 2", "comma"),
        ("L1:", "lab L1"),
        ("lab L1, ujp l1", "did you mean `L1`"),
        ("lab L, lab L", "twice"),
        ("cup f", "no `ent f`"),
        ("a = [1, 2], lod a", "holds several"),
        ("x = 1.5", "only integers"),
        ("glb x, ini x 4 1", "does not fit"),
    ],
)
def test_a_mistake_in_the_text_is_explained(text, complaint):
    with pytest.raises(CompileError, match=complaint) as caught:
        read_pcode("\n" + text)
    assert caught.value.line == 2


def test_the_manual_gives_every_instruction_its_sentence():
    manual = (Path(__file__).parents[2] / "docs/pcode-machine.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)[^|]*\|[^|]*\| (.*) \|$", manual, re.MULTILINE))
    assert {op: rows[op] for op in INSTRUCTIONS} == {o: f.sentence for o, f in INSTRUCTIONS.items()}
