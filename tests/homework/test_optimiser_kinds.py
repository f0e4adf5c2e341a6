import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from glasscc.diagnostics import CompileError
from glasscc.homework.exercise import assigned_text, read_exercise
from glasscc.homework.kinds import analyses
from glasscc.homework.marking import mark, starter_of, verify
from glasscc.source import Source

MANUAL = (Path(__file__).parents[2] / "docs" / "kinds-optimiser.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```text\n(%%exercise.*?)```", MANUAL, re.DOTALL)
SUM = """(1) s = 0
(2) i = 1
(3) if i > n goto (7)
(4) s = s + i
(5) i = i + 1
(6) goto (3)
(7) r = s"""
STRAIGHT = "x = 2\nt = a + b\ny = t\nu = v[x]"
SQUARE = "a -- b\nb -- c\nc -- d\nd -- a"


def exercise(kind, given, more=""):
    return read_exercise(Source(f"%%exercise q {kind}\n--- given\n{given}\n{more}"))


def marked(kind, given, answer, more=""):
    return mark(exercise(kind, given, more), Source.read(answer))


def faults(kind, given, answer, more=""):
    result = marked(kind, given, answer, more)
    assert result.error is None
    return {check.title: check.mistake for check in result.checks if not check.passed}


@pytest.mark.parametrize("cell", EXAMPLES, ids=lambda cell: cell.split()[1])
def test_each_example_in_the_manual_is_right_and_its_starter_earns_nothing(cell):
    example = read_exercise(Source(cell))
    verify(example)
    assert mark(example, Source(starter_of(example))).points == 0
    pasted = "\ufeff" + example.solution.text.replace(" ", "\xa0").replace("\n", "\r\n")
    assert mark(example, Source.read(pasted)).is_full


@pytest.mark.parametrize("cell", EXAMPLES, ids=lambda cell: cell.split()[1])
def test_a_students_copy_keeps_its_secrets(cell):
    master = read_exercise(Source(cell))
    text = assigned_text(master, practice=False)
    assert "solution" not in text and "hidden" not in text
    copy = read_exercise(Source(text))
    assert master.solution.text not in text + starter_of(copy)
    assert bool(mark(copy, master.solution).checks) == (master.kind == "ir")
    assert mark(read_exercise(Source(assigned_text(master, True))), master.solution).is_full


@pytest.mark.parametrize(
    "answer",
    [
        "B1: 1-2\nB2: 3\nB3: 4-6\nB4: 7",
        "B₁ = {1, 2}, B₂ = {3}, B₃ = {4, 5, 6}, B₄ = {7}",
        "(1)–(2)\n(3)\n(4) to (6)  // the body\n(7)",
        "1..2, 3, 4..6, 7",
        "{1,2} {3} {4,5,6} {7}",
        "Leaders: 1, 3, 4 and 7",
        "Block 1: statements 1 - 2\nBlock 2: 3\nBlock 4: 7\nBlock 3: 4, ..., 6",
        "| block | statements |\n|---|---|\n| A | 1-2 |\n| B | 3 |\n| C | 4-6 |\n| D | 7 |",
    ],
)
def test_blocks_may_be_written_many_ways(answer):
    assert marked("blocks", SUM, answer).is_full


def test_two_blocks_run_together_cost_both_and_the_leader_is_not_named():
    result = marked("blocks", SUM, "1-3\n4-6\n7")
    assert result.points == Fraction(1, 2)
    assert not any(re.search(r"\d", check.detail) for check in result.checks)


def test_an_edge_is_an_entry_of_its_own():
    answer = "leaders: 1 3 4 7\nENTRY -> B1 -> B2\nB2 → B3, B2 → B4\n"
    assert marked("blocks --edges", SUM, answer + "B3 -> B2").is_full
    assert faults("blocks --edges", SUM, answer) == {"Every edge is there": "missing edge"}
    assert faults("blocks --edges", SUM, answer + "B3 -> B4") == {
        "The edge from B3 to B4": "wrong edge"
    }


@pytest.mark.parametrize(
    ("kind", "entry"),
    [
        *product(["liveness"], ["{a, b}", "b a", "[a; b]", "A, B,", "{a, b, v}"]),
        *product(["reaching"], ["{d1, d2, d3, d4}", "1 2 3 4", "(1),(2),(3),(4)", "11 11"]),
        ("reaching", r"\{d_1, d₂, D3, d_{4}\}"),
        *product(["available"], ["{a + b, v[x]}", "b+a v[x]", "(a+b); v [ x ]"]),
        *product(["copies"], ["{y = t}", "y := t", "y←t", "(y, t)", "(3)"]),
        ("constants", "{x: 2; NAC: a, b, t, u, y}"),
        ("constants", "x = 2, a = b = t = y = u = NAC"),
        ("constants", "{(x, 2), (a, nac), b: NAC, t -> NAC, y ↦ NAC, u = not a constant}"),
    ],
)
def test_a_set_may_be_written_many_ways(kind, entry):
    side = "IN" if kind == "liveness" else "OUT"
    for answer in (f"{side}[B1] = {entry}", f"block\tgen\t{side.lower()}\nb1\t?\t{entry}"):
        assert f"{side}[B1]" not in faults(kind, STRAIGHT, answer)
    assert f"{side}[B1]" in faults(kind, STRAIGHT, f"{side}[B1] = ∅")


def test_a_blank_entry_is_not_the_empty_set():
    assert faults("copies", "x = y", "block | IN | OUT\nB1 | | x = y") == {"IN[B1]": "blank entry"}
    assert marked("copies", "x = y", "in(1) = {}, out(1) = {x = y}").is_full


def test_equations_may_be_chained():
    answer = "in[1] = {a}\nout[1] = in[2] = {b}\nout[2] = {c}"
    assert marked("liveness --by statement --live-out c", "b = a\nc = b", answer).is_full


def test_a_solution_that_is_too_large_is_wrong_though_every_equation_holds():
    given = "(1) k = 1\n(2) k = 2\n(3) n = n - 1\n(4) if n > 0 goto (3)"
    found = faults("liveness", given, "b | in | out\nB1 | n | n, k\nB2 | n, k | n, k")
    assert found == dict.fromkeys(["OUT[B1]", "IN[B2]", "OUT[B2]"], "follows from a wrong entry")


@pytest.mark.parametrize("kind", ["liveness", "reaching", "available", "constants", "copies"])
@pytest.mark.parametrize("by", ["block", "statement"])
def test_one_wrong_set_costs_one_entry_and_feedback_names_no_fact(kind, by):
    asked = exercise(f"{kind} --by {by} --live-out r", SUM + "\n(8) q = n + r")
    solution = analyses.question(asked).solution()
    for place in (place for place, text in solution.items() if text != "{}"):
        lines = (f"{s}[{row}] = {text}" for (row, s), text in (solution | {place: "{}"}).items())
        result = mark(asked, Source("\n".join(lines)))
        assert result.points == 1 - Fraction(1, len(solution))
        (wrong,) = (check for check in result.checks if not check.passed)
        assert "follows" not in wrong.mistake and "`" not in wrong.detail


def test_a_bare_number_is_refused_where_definitions_and_statements_count_differently():
    (check,) = (c for c in marked("reaching", SUM, "OUT[B4] = 4").checks if c.title == "OUT[B4]")
    assert "`d4`" in check.detail and "`(4)`" in check.detail


def test_just_the_valid_colourings_get_full_marks():
    asked = exercise("colouring --registers 2 --spills 1", SQUARE + "\na -- c")
    for colours in product(["r1", "r2", "r3", "spill"], repeat=4):
        of = dict(zip("abcd", colours, strict=True))
        is_apart = all(of[x] != of[y] for x, y in ["ab", "bc", "cd", "da", "ac"])
        is_valid = is_apart and colours.count("spill") <= 1 and len(set(colours) - {"spill"}) <= 2
        answer = "\n".join(f"{node}: {colour}" for node, colour in of.items())
        assert mark(asked, Source(answer)).is_full == is_valid


@pytest.mark.parametrize(
    "answer",
    [
        "a = red, b = blue, c = Red, d = blue",
        "a 1\nb 2\nc 1\nd 2",
        "a → $t0; b → $t1; c → t0; d → t1",
        "r1: {a, c}\nr2: b d\nspill: none",
        "a, c: r1\nb, d: r2",
        "| node | register |\n|--|--|\n| a | r1 |\n| b | r2 |\n| c | r1 |\n| d | r2 |",
    ],
)
def test_a_colouring_may_be_written_many_ways(answer):
    assert marked("colouring --registers 2", SQUARE, answer).is_full


def test_a_precoloured_node_is_a_register_and_a_move_needs_its_ends_together():
    kind, graph = "colouring --registers 2 --precoloured r1 --moves 0", "a -- r1\nb .. r1"
    assert marked(kind, graph, "r1: b\nr2: a").is_full
    assert faults(kind, graph, "a: r2\nb: r2") == {"No move is left": "too many moves"}
    assert faults(kind, graph, "a: r1\nb: r1")["`a` has a place"] == "neighbours clash"
    assert "too many colours" in faults(kind, graph, "a: r2\nb: r3").values()


def test_cheaper_code_earns_half_and_code_within_the_budget_all():
    kind, given = "ir --live-out x --max-instructions 2", "s = a + b\nt = a + b\nu = s * t\nx = u"
    assert marked(kind, given, "s = b + a\nx = s * s").points == 1
    assert marked(kind, given, "s = b + a\nu = s * s\nx = u").points == Fraction(1, 2)
    assert marked(kind, given, given.replace("u", "w")).points == 0


@pytest.mark.parametrize(
    ("given", "answer", "said"),
    [
        ("t = a[i]\na[j] = y\nu = a[i]\nx = t + u", "t = a[i]\na[j] = y\nx = t + t", "in `x`"),
        ("a[i] = y\nx = y", "x = y", "does not change `a["),
        ("x = 0\nif y != 1000 goto L\nx = 1\nL: z = 0", "x = 0", "y = 1000"),
        ("x = y / 2", "x = y >> 1", "in `x`"),
        ("x = 0\nif y == 0 goto L\nx = z / y\nL: w = 0", "x = z / y", "faults at"),
        ("t = y\nx = t", "x = t", "in `x`"),
        ("x = 1", "L: goto L", "still running"),
        ("param y\ncall f, 1\nx = 1", "x = 1", "never does `f("),
        ("t = a[0]\ncall f, 0\nx = a[0]", "x = a[0]\ncall f, 0", "in `x`"),
    ],
)
def test_a_tempting_but_wrong_optimisation_earns_nothing(given, answer, said):
    result = marked("ir --live-out x --max-length 9", given, answer)
    assert result.points == 0 and said in result.checks[0].detail


def test_code_that_fails_only_a_hidden_test_earns_nothing_and_shows_no_input():
    countdown = read_exercise(Source(EXAMPLES[-1]))
    result = mark(countdown, Source(countdown.solution.text.replace("IF n <= #0 GOTO done\n", "")))
    assert result.points == 0 and all(check.is_hidden for check in result.checks)


def test_a_call_is_the_same_however_its_arguments_are_written():
    given, kind = "t = y\nparam t\nparam 2\nx = call f, 2", "ir --live-out x --max-length 3"
    assert marked(kind, given, "x = f(y, 2)").is_full
    assert marked(kind, given, "x = f(2, y)").points == 0


def test_a_test_line_fixes_a_fragments_inputs():
    answer = "t = n + 1\nt = t * n\nr = t / 2"
    kind = "ir --live-out r --max-instructions 3"
    assert marked(kind, SUM, answer, "--- test\nn = 10").is_full
    assert marked(kind, SUM, answer, "--- test\nn = 10\nn = -4").points == 0


@pytest.mark.parametrize(
    ("kind", "given", "more", "said"),
    [
        ("ir --live-out r", SUM, "", "needs a budget"),
        ("ir --max-length 3", SUM, "", "nothing to compare"),
        ("ir --live-out r --max-length 3", SUM, "--- test\nm = 1", "has no `m`"),
        ("liveness --by line", SUM, "", "`block` or `statement`"),
        ("blocks", SUM, "--- test\n1", "not by tests"),
        ("colouring", SQUARE, "", "needs its registers"),
    ],
)
def test_an_exercise_that_cannot_be_marked_is_refused(kind, given, more, said):
    with pytest.raises(CompileError, match=said):
        starter_of(exercise(kind, given, more))


@pytest.mark.parametrize("cell", EXAMPLES, ids=lambda cell: cell.split()[1])
def test_an_answer_cut_short_or_garbled_is_marked_without_a_crash(cell):
    example = read_exercise(Source(cell))
    text = example.solution.text
    for at, junk in product(range(0, len(text), 5), ["", "->", "|", ":", "(", "²", "9" * 50]):
        result = mark(example, Source(text[:at] + junk + text[at + 3 :] * bool(junk)))
        assert result.points is not None or result.is_untouched
