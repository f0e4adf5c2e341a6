import itertools
import random

import pytest

from glasscc import Grammar
from glasscc.diagnostics import CompileError
from glasscc.grammars.enumeration import Enumeration
from glasscc.homework.exercise import assigned_text, read_exercise
from glasscc.homework.marking import mark, verify
from glasscc.source import Source

EVEN = "start e\naccept e\ne -a-> o\no -a-> e"
ONLY_A = "start p\naccept q\np -a-> q\n"
SUMS = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id"
SUMS_LL = "E -> T X\nX -> + T X | ε\nT -> F Y\nY -> * F Y | ε\nF -> ( E ) | id"
TANGLE = "E -> E + E | E * E | ( E ) | id"
COUNT = "L -> L1 a { L.n = L1.n + 1 }\nL -> a { L.n = 1 }"
COUNT_DOWNWARDS = """S -> L { L.i = 0; S.n = L.s }
L -> a L1 { L1.i = L.i + 1; L.s = L1.s }
L -> a { L.s = L.i + 1 }"""


def exercise(line, **sections):
    parts = [f"--- {name.replace('_', ' ')}\n{body}" for name, body in sections.items()]
    return read_exercise(Source.read("\n".join([f"%%exercise q {line}", *parts])))


def students_copy(master):
    return read_exercise(Source.read(assigned_text(master, practice=False)))


def points(question, answer):
    result = mark(question, Source.read(answer))
    assert result.error is None
    return result.points


def complaint(question, answer):
    result = mark(question, Source.read(answer))
    assert result.points == 0 and result.error is None
    return " ".join(check.detail for check in result.checks if not check.passed)


def test_any_expression_for_the_language_is_right():
    assert points(exercise("regex", solution="(a|b)*"), "\ufeff(a*b*)*\r\n") == 1
    assert points(exercise("regex --plus-is-union", solution="(0+1)*"), "(1+0)*") == 1


def test_a_wrong_expression_hears_a_shortest_string_and_earns_nothing():
    question = exercise("regex", solution="a*", test="accept: a")
    assert "rejects the empty string" in complaint(question, "a+")
    assert "accepts `b`" in complaint(question, "a*|b|bb")
    assert f"rejects `{'a' * 31}`" in complaint(question, "a{0,30}")


@pytest.mark.parametrize("alphabet", ["ab-", "a,b,-", "{a, b, -}", "a-b -", "Σ = {-,a,b}"])
def test_a_complement_ranges_over_the_alphabet(alphabet):
    assert points(exercise(f"regex --alphabet {alphabet}", solution="b|[-]"), "[^a]") == 1


def test_a_students_copy_is_marked_by_its_visible_lines_alone():
    tests = 'accept: ε, a,a "a a"\nreject: b'
    master = exercise("regex", solution="[a, ]*", test=tests, hidden_test="accept: aaa")
    verify(master)
    checks = mark(students_copy(master), Source("a*")).checks
    assert [(check.title, check.passed) for check in checks] == [
        ("Accepts `ε`", True),
        ("Accepts `a,a`", False),
        ("Accepts `a␣a`", False),
        ("Rejects `b`", True),
    ]
    assert points(students_copy(exercise("regex", solution="a")), "b") is None


def test_only_a_dfa_must_be_deterministic():
    for extra, reason in [("p -a-> r", "goes both"), ("q -ε-> r", "ε-edge")]:
        assert points(exercise("nfa", solution=ONLY_A), ONLY_A + extra) == 1
        assert reason in complaint(exercise("dfa", solution=ONLY_A), ONLY_A + extra)


def test_a_minimal_dfa_may_draw_one_dead_state():
    dead = ONLY_A + "p -b-> d\nq -a,b-> d\nd -a,b-> d\n"
    assert points(exercise("dfa --minimal", solution=ONLY_A), dead) == 1
    assert points(question := exercise("dfa --minimal", solution=dead), ONLY_A) == 1
    assert "`d` from `x`" in complaint(question, ONLY_A + "p -b-> d\nq -a-> x")
    assert "reaches `x`" in complaint(question, ONLY_A + "x -a-> q")


def test_states_that_can_merge_cost_marks_only_under_minimal():
    four = "start 0\naccept 0, 2\n0 -a-> 1\n1 -a-> 2\n2 -a-> 3\n3 -a-> 0"
    assert points(exercise("dfa", solution=EVEN), four) == 1
    assert "`0` from `2`" in complaint(exercise("dfa --minimal", solution=EVEN), four)


def test_listed_sentences_are_those_that_earleys_parser_accepts():
    chance = random.Random(7)
    for _ in range(120):
        bodies = (" ".join(chance.choices("SABab", k=chance.randrange(4))) or "ε" for _ in "1" * 8)
        rules = (f"{head} -> {body}" for head, body in zip("SSSAAABB", bodies, strict=True))
        grammar = Grammar("\n".join(dict.fromkeys(rules)))
        listing = Enumeration(grammar.rules, str, 1000, 10**6)
        for length in range(5):
            words = itertools.product("ab", repeat=length)
            assert {*listing.sentences(length)} == {"".join(w) for w in words if grammar.derives(w)}


@pytest.mark.parametrize("answer", [SUMS_LL, TANGLE, "G -> E $\n" + SUMS])
def test_any_grammar_with_the_same_sentences_is_right(answer):
    assert points(exercise("grammar", solution=SUMS), answer) == 1


def test_a_wrong_grammar_hears_a_shortest_sentence():
    question = exercise("grammar", solution="S -> a S b | ε")
    assert "does not derive `ε`" in complaint(question, "S -> a S b | a b")
    assert "derives `a b a b`" in complaint(question, "S -> a S b S | ε")


def test_grammars_are_compared_up_to_the_length_and_no_further():
    answer = "S -> ε | a b | a a b b"
    assert points(exercise("grammar --length 5", solution="S -> a S b | ε"), answer) == 1
    assert points(exercise("grammar --length 6", solution="S -> a S b | ε"), answer) == 0


def test_a_grammar_with_astronomically_many_sentences_still_gets_a_counterexample():
    answer = "S -> a | " + "X " * 12 + "\nX -> " + " | ".join("abcdefghij")
    assert "should not" in complaint(exercise("grammar", solution="S -> a"), answer)


def test_precedence_buys_no_requirement():
    question = exercise("grammar --require lalr", solution=SUMS)
    assert "do not count" in complaint(question, "%left +\n%left *\n" + TANGLE)
    assert points(question, "%left +\n" + SUMS) == 1


def test_without_a_solution_any_grammar_that_has_a_sentence_and_meets_the_requirements_is_right():
    question = exercise("grammar --require lalr,not-slr")
    assert points(question, "S -> L = R | R\nL -> * R | id\nR -> L") == 1
    assert "is SLR" in complaint(question, SUMS)
    assert "no sentence" in complaint(exercise("grammar --require ll1"), "S -> a S")
    assert points(exercise("grammar --require not-ll1"), "S -> a\nU -> b | b c") == 0


@pytest.mark.parametrize(
    ("requirement", "good", "bad"),
    [
        ("LL(1)", SUMS_LL, SUMS),
        ("lr0", "S -> ( S ) | x", SUMS),
        ("lr1", SUMS, TANGLE),
        ("no-left-recursion", SUMS_LL, "S -> A S b | c\nA -> a | ε"),
        ("left-factored", SUMS_LL, "S -> a b | a c"),
        ("no-epsilon-rules", "S -> a | ε", "S -> a S | ε"),
        ("no-unit-rules", TANGLE, SUMS),
        ("no-useless-symbols", SUMS, "S -> a\nU -> b"),
        ("no-cycles", SUMS, "S -> S S | a | ε"),
        ("cnf", "S -> S S | a", "S -> a S | a"),
    ],
)
def test_each_requirement_tells_grammars_apart(requirement, good, bad):
    question = exercise(f"grammar --require {requirement}")
    assert (points(question, good), points(question, bad)) == (1, 0)


def test_a_grammars_test_is_one_sentence_a_line():
    tests = "accept: x , x\nreject: x ,"
    copy = students_copy(exercise("grammar", solution="L -> L , x | x", test=tests))
    assert (points(copy, "L -> x , L | x"), points(copy, "L -> x")) == (1, 0)


@pytest.mark.parametrize(
    ("line", "sections", "reason"),
    [
        ("grammar --length 30", {"solution": "S -> a S | b S | ε"}, "most that can be decided"),
        ("grammar --length 2", {"solution": "S -> a b c"}, "no sentence of up to 2"),
        ("grammar --length many", {"solution": "S -> a"}, "needs a number"),
        ("grammar", {"solution": "S -> a | " + "b " * 25}, "go untested"),
        ("grammar --require unambiguous", {"solution": "S -> a"}, "no program can decide"),
        ("grammar --require ll2", {}, "cannot be required"),
        ("grammar", {}, "needs a solution"),
        ("ambiguous", {}, "needs a grammar"),
        ("regex", {"solution": "a", "test": "a"}, "starts with `accept:`"),
        ("regex --alphabet 9..0", {"solution": "0"}, "is not a range"),
        ("ambiguous", {"given": SUMS, "solution": "id + id + id"}, "only one tree"),
        ("attributes", {"solution": COUNT}, "needs inputs"),
        ("attributes", {"solution": COUNT, "test": "a a => n = 3"}, "full marks"),
        ("attributes --compare m", {"solution": COUNT, "test": "a"}, "no `m`"),
    ],
)
def test_an_exercise_that_cannot_be_decided_is_refused(line, sections, reason):
    with pytest.raises(CompileError, match=reason):
        verify(exercise(line, **sections))


def test_any_sentence_with_two_trees_shows_an_ambiguity():
    question = exercise("ambiguous", given=TANGLE, solution="id + id + id")
    assert points(question, "(id*id+id)\r\n") == 1
    assert "only one tree" in complaint(question, "id + id")
    assert "begins with `id id`" in complaint(question, "id id + id")
    assert "only the beginning" in complaint(question, "id + id + id +")


def test_attribute_tests_share_the_points():
    question = exercise("attributes --points 2", solution=COUNT, test="a", hidden_test="a a a")
    assert points(question, COUNT_DOWNWARDS) == 2
    result = mark(question, Source(COUNT.replace("+ 1", "+ 2")))
    assert result.points == 1
    assert [(c.is_hidden, c.detail) for c in result.checks if not c.passed] == [
        (True, "Expected the root's `n` to be `3`, and got `5`.")
    ]


def test_equations_of_the_wrong_class_or_for_another_grammar_earn_nothing():
    def question(options, **given):
        return exercise(f"attributes {options}", solution=COUNT, test="a a", **given)

    assert "inherited" in complaint(question("--require s"), COUNT_DOWNWARDS)
    assert points(question("--require l"), COUNT_DOWNWARDS) == 1
    assert points(question("--require l"), COUNT) == 1
    assert "is missing" in complaint(question("", given="L -> L1 a\nL -> a"), COUNT_DOWNWARDS)


def test_a_students_copy_checks_the_values_that_its_tests_state():
    copy = students_copy(exercise("attributes", solution=COUNT, test="a a => L.n = 2\na"))
    assert points(copy, COUNT) == 1
    assert "got `3`" in complaint(copy, COUNT.replace("+ 1", "+ 2"))


def test_compare_leaves_out_the_solutions_helpers():
    solution = "L -> L1 a { L.n = L1.n + 1; L.k = 0 }\nL -> a { L.n = 1; L.k = 0 }"
    assert points(exercise("attributes --compare L.n", solution=solution, test="a"), COUNT) == 1


def test_what_equations_print_is_compared_and_a_fault_fails_its_test():
    question = exercise("attributes", solution="S -> num { print(num.val + 1) }", test="1\n0")
    assert points(question, "S -> num { print(1 + num.val) }") == 1
    assert "cannot be evaluated" in complaint(question, "S -> num { print(1 / num.val) }")
