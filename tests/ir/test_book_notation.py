import pytest

from glasscc import read_ir
from glasscc.diagnostics import CompileError
from glasscc.ir import code as ir
from glasscc.ir import printer, tuples
from glasscc.ir.notation import is_exit
from glasscc.optimize.flow_graph import FlowGraph
from glasscc.optimize.schedule import Options

IDENTITY_MATRIX = """\
1) i = 1
2) j = 1
3) t1 = 10 * i
4) t2 = t1 + j
5) t3 = 8 * t2
6) t4 = t3 - 88
7) a[t4] = 0.0
8) j = j + 1
9) if j <= 10 goto (3)
10) i = i + 1
11) if i <= 10 goto (2)
12) i = 1
13) t5 = i - 1
14) t6 = 88 * t5
15) a[t6] = 1.0
16) i = i + 1
17) if i <= 10 goto (13)
"""
QUICKSORT = """\
(1) i = m-1
(2) j = n
(3) t1 = 4*n
(4) v = a[t1]
(5) i = i+1
(6) t2 = 4*i
(7) t3 = a[t2]
(8) if t3<v goto (5)
(9) j = j-1
(10) t4 = 4*j
(11) t5 = a[t4]
(12) if t5>v goto (9)
(13) if i>=j goto (23)
(14) t6 = 4*i
(15) x = a[t6]
(16) t7 = 4*i
(17) t8 = 4*j
(18) t9 = a[t8]
(19) a[t7] = t9
(20) t10 = 4*j
(21) a[t10] = x
(22) goto (5)
(23) t11 = 4*i
(24) x = a[t11]
(25) t12 = 4*i
(26) t13 = 4*n
(27) t14 = a[t13]
(28) a[t12] = t14
(29) t15 = 4*n
(30) a[t15] = x
"""
APPEL = "a ← 0\nL₁: b ← a + 1\nc ← c + b\na ← b × 2\nif a < N goto L₁\nreturn c"
SQUARES = """\
function main:
dec a 40
i = 0
L1: t1 = 4 * i
t2 = i * i
a[t1] = t2
i = i + 1
if i < 10 goto L1
param a
param 12
x = call at, 2
print x
y = less(x, a[8])
print y
function at:
param p
param k
v = p[k]
return v
function less(m, n):
d = m - n
return d
"""


def shown(text):
    program = read_ir(text)
    return program.notation.statements(program.module.functions[0])


def instructions(text):
    body = read_ir(text).module.functions[0].body
    return [line for i in body if not is_exit(i) for line in printer.instruction_lines(i)]


@pytest.mark.parametrize(
    ("text", "leaders"),
    [(IDENTITY_MATRIX, "1 2 3 10 12 13"), (QUICKSORT, "1 5 9 13 14 23"), (APPEL, "1 2 6")],
)
def test_the_books_figures_have_the_books_leaders(text, leaders):
    program = read_ir(text)
    (function,) = program.module.functions
    firsts = {block.instructions[0] for block in FlowGraph(function).blocks}
    statements = program.notation.statements(function)
    assert [s.number for s in statements if s.instructions[0] in firsts] == leaders.split()
    assert program.is_fragment and not program.notation.hidden


def test_statements_are_shown_as_they_were_typed():
    assert [f"({s.number}) {s.text}" for s in shown(QUICKSORT)] == QUICKSORT.splitlines()
    assert shown(APPEL)[1].text == "L1: b ← a + 1"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("x <- y − 1;", "x := y - #1"),
        ("x = y -1", "x := y - #1"),
        ("x := uminus y", "x := #0 - y"),
        ("x = a[4]", "x := a[#4]"),
        ("g := M[j+12]", "g := j[#12]"),
        ("M[p] ← 1", "*p := #1"),
        ("p = &x; *p = 2", "p := &x | *p := #2"),
        ("B1:\nIFFALSE x GOTO b1", "LABEL B1 : | IF x == #0 GOTO B1"),
        ("ifFalse a ≤ b goto 9", "IF a > b GOTO S9 | LABEL S9 :"),
        ("100: if (x<-1) then goto 100", "LABEL S100 : | IF x < #-1 GOTO S100"),
        ("d1: if a = b goto d1", "LABEL Sd1 : | IF a == b GOTO Sd1"),
        ("1. Read x /* in */\n2. Print x\n3. halt", "READ x | WRITE x | RETURN #0"),
        ("PARAM x\nparam 2\ny = call f, 2", "ARG x | ARG #2 | y := CALL f"),
        ("s = 0.0\nt = a[i]\ns = s + t", "s := #0.0 | t := a[i] | s := s + t"),
    ],
)
def test_each_spelling_has_its_meaning(text, meaning):
    assert " | ".join(instructions(text)) == meaning


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("x = a + b + c", "one operator at most"),
        ("x = a[]", "an index is"),
        ("10: x = 1\n20: goto 15", "no statement number 15"),
        ("(1) if x goto (3)\n(2) x = 1\ny = x", "no statement number 3"),
        ("d1: x = 1\nif x goto (1)\nd2: y = x", "no statement number 1"),
        ("1: x = 1\n1: y = 2", "two statements have the number"),
        ("goto L9", "no label `L9`"),
        ("return j, k", "--live-out"),
        ("x = 99999999999", "does not fit"),
        ("function main:\na[0] = 1", "`a` is not declared"),
        ("function f(a):\nreturn a\nfunction main:\nx = f(1, 2)", "passes 2"),
    ],
)
def test_a_mistake_is_named(text, complaint):
    with pytest.raises(CompileError) as caught:
        read_ir(text)
    assert complaint in str(caught.value)


def test_a_jump_far_past_the_last_statement_is_pointed_out():
    text = "(1) i = i + 1\n(2) if i < n goto ({})"
    [warning] = read_ir(text.format(11)).warnings
    assert warning.span.text == "(11)" and "last statement is number 2" in warning.message
    assert not read_ir(text.format(3)).warnings


def test_a_misspelt_live_name_gets_the_nearest():
    assert [v.name for v in read_ir("sum = a", "sum, a").module.functions[0].live_out] == [
        "sum",
        "a",
    ]
    with pytest.raises(CompileError, match="did you mean `total`"):
        read_ir("total = 1", ["totl"])


def test_a_fragment_ends_at_an_exit_and_is_not_run():
    program = read_ir(QUICKSORT)
    assert is_exit(program.module.functions[0].body[-1])
    with pytest.raises(CompileError, match="not run"):
        program.run()


@pytest.mark.parametrize("on", ["ir", "mips"])
@pytest.mark.parametrize("options", [None, Options(), Options(registers=3)])
def test_the_books_notation_runs_with_the_first_argument_first(on, options):
    program = read_ir(SQUARES).optimised(options)
    assert program.run(on=on).stdout == "9\n5\n"
    assert read_ir(program.emit("ir")).run().stdout == "9\n5\n"


def test_in_a_book_a_label_is_not_counted_and_a_subscript_is_one_line():
    text = "function main:\ndec a 8\nL: a[4] = 7\nx = a[4]\nprint x\nreturn 0"
    assert read_ir(text).run().instructions == 6
    assert read_ir(text).optimised(Options(["jumps"])).run().instructions == 6


def test_optimised_course_text_counts_the_lines_that_it_prints():
    text = "FUNCTION main :\nREAD n\nt1 := #6 * #7\nt2 := t1 + n\nWRITE t2\nRETURN #0"
    program = read_ir(text).optimised(Options())
    assert program.run("1").instructions == read_ir(program.emit("ir")).run("1").instructions == 5


def test_an_optimised_fragment_reads_back():
    program = read_ir(QUICKSORT).optimised(Options(["local-cse", "copies", "dead-code"]))
    assert "t7" not in program.emit("ir")
    assert any(
        isinstance(i, ir.Store) for i in read_ir(program.emit("ir")).module.functions[0].body
    )


@pytest.mark.parametrize("text", [QUICKSORT, IDENTITY_MATRIX])
def test_jumps_in_an_optimised_listing_land_where_they_did(text):
    def shape(program):
        blocks = FlowGraph(program.module.functions[0]).blocks
        return [[blocks.index(b) for b in block.predecessors] for block in blocks]

    program = read_ir(text).optimised(Options())
    assert shape(read_ir(program.emit("ir"))) == shape(program)


def test_quadruples_show_an_index():
    rows = tuples.quadruples(read_ir("x = a[8]\na[i] = x").module.functions[0])
    cells = [[r.op, *map(tuples.entry_text, (r.arg1, r.arg2, r.result))] for r in rows]
    assert cells[:2] == [["=[]", "a", "#8", "x"], ["[]=", "x", "i", "a"]]


@pytest.mark.parametrize("slip", ["x := 5", "x = #5", "x ：= #5"])
def test_a_slip_in_the_courses_text_is_read_with_a_warning(slip):
    program = read_ir(f"FUNCTION main :\n{slip}\nWRITE x\nRETURN #0")
    assert program.run().stdout == "5\n"
    assert [warning.span.line for warning in program.warnings] == [2]
