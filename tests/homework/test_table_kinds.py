import random
import re
from fractions import Fraction

import pytest

from glasscc import Grammar
from glasscc.diagnostics import CompileError
from glasscc.homework.exercise import assigned_text, read_exercise
from glasscc.homework.kinds import grids
from glasscc.homework.marking import mark, starter_of, verify
from glasscc.homework.tables.layout import as_text
from glasscc.source import Source

SUMS = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id"
PREDICTIVE = "E -> T E'\nE' -> + T E' | ε\nT -> ( E ) | id"
TWINS = "S -> C C\nC -> c C | d"
MARKS = "S -> a L\nL -> '|' S | , S | / S | - S | '{' S '}' | ε"
GRAMMARS = [
    SUMS,
    PREDICTIVE,
    TWINS,
    MARKS,
    "S -> a a a a | b a a a c",
    "S -> 0 S 1 | 1 | ε",
    "S -> E $\nE -> x | ( E )",
    "%left '+'\n%%\nE : E '+' E | E '*' E | n ;",
]
LR_KINDS = ["lr0", "slr", "lalr", "lr1"]


def exercise(kind, grammar, more=""):
    return read_exercise(Source(f"%%exercise q {kind}\n--- given\n{grammar}\n{more}"))


def marked(kind, grammar, answer):
    return mark(exercise(kind, grammar), Source.read(answer))


def faults(kind, grammar, answer):
    result = marked(kind, grammar, answer)
    assert result.error is None
    return [(check.title, check.mistake) for check in result.checks if not check.passed]


@pytest.mark.parametrize("kind", ["sets", "ll1", *LR_KINDS])
@pytest.mark.parametrize("grammar", GRAMMARS)
def test_a_solved_table_gets_full_marks_and_a_blank_one_none(kind, grammar):
    assert marked(kind, grammar, grids.solved(kind, Grammar(grammar))).points == 1
    blank = marked(kind, grammar, starter_of(exercise(kind, grammar)) + "// not yet\n")
    assert blank.points == 0
    assert blank.checks


def renumbered(asked, dice):
    labels = [str(n) for n in dice.sample(range(200), len(asked.grid.rows))]
    new = dict(zip(asked.grid.rows, labels, strict=True))
    cells = {
        (new[row], column): re.sub(r"(?<![r\d])\d+", lambda n: new[n[0]], text)
        for (row, column), text in asked.solution().items()
    }
    dice.shuffle(labels)
    return asked.grid._replace(rows=tuple(labels)), cells


@pytest.mark.parametrize("kind", LR_KINDS)
@pytest.mark.parametrize("grammar", GRAMMARS)
def test_any_renumbering_is_right_and_any_single_change_costs_one_entry(kind, grammar):
    dice, asked = random.Random(7), grids.question(kind, Grammar(grammar))
    for _ in range(30):
        grid, cells = renumbered(asked, dice)
        assert all(entry.check.passed for entry in asked.mark(Source(as_text(grid, cells))))
        steps = [place for place, text in cells.items() if text[0] not in "ra"]
        anywhere = (dice.choice(grid.rows), dice.choice(grid.headings))
        place = dice.choice([dice.choice(steps), anywhere])
        old, target = cells.get(place, ""), dice.choice(grid.rows)
        if old not in (new := dice.choice(["", "r1", "acc", "s999", *[f"s{target}"] * 4]), new[1:]):
            entries = asked.mark(Source(as_text(grid, cells | {place: new})))
            assert [(e.place, e.check.weight) for e in entries if not e.check.passed] == [
                (place, 1)
            ]


BY_HAND = """\
| | ACTION | | | GOTO | |
| State | c | d | $ | S | C |
|:--|:--|:--|:--|:--|:--|
| I0 | S36 | shift 47 | | 1 | g2 |
| I1 | | - | accept | | |
| I2 | s36 | s47 | | | 5 |
| I36 | s36 | s47 | | | 89 |
| I47 | r3 | reduce C -> d | C→d |
| I5 | | | R1 | | |
| I89 | r(C -> cC) | reduce 2 | r2 | | |"""


@pytest.mark.parametrize(
    "text",
    [
        BY_HAND,
        "\ufeff" + BY_HAND.replace("\n", "\r\n").replace(" ", "\xa0"),
        "\n".join(line[1:].replace("|", "\t") for line in BY_HAND.split("\n")),
    ],
)
def test_a_table_is_read_as_people_type_it(text):
    assert marked("lalr", TWINS, text).points == 1


def test_merged_states_are_wrong_in_lr1_and_split_ones_in_lalr():
    assert 0 < marked("lr1", TWINS, BY_HAND).points < 1
    assert 0 < marked("lalr", TWINS, grids.solved("lr1", Grammar(TWINS))).points < 1


def test_a_spurious_entry_costs_and_feedback_keeps_the_answer_back():
    result = marked("lalr", TWINS, BY_HAND.replace("| I5 | |", "| I5 | r1 |").replace("R1", "r2"))
    assert result.points == Fraction(17, 19)
    failed = [check for check in result.checks if not check.passed]
    assert [check.title for check in failed] == ["ACTION[5, c]", "ACTION[5, $]"]
    assert all("lookaheads" in c.detail and "r1" not in c.detail for c in failed)


def test_a_typing_slip_costs_only_its_entry():
    slip = BY_HAND.replace("R1", "rr1")
    assert faults("lalr", TWINS, slip) == [("ACTION[5, $]", "unreadable entry")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 s3 s4", "no headings"),
        ("state | c | x", "no column `x`"),
        ("state | c | c", "two columns"),
        ("state | c\n0 | s1\nI0 | s2", "two rows"),
        ("state | c\n0 | s1 | s2", "under no heading"),
        ("state | c\nfirst | s1", "cannot name a row"),
        ("state | c\n" * 600, "limit of 500 lines"),
    ],
)
def test_a_table_without_a_shape_says_why(text, message):
    assert message in str(marked("slr", TWINS, text).error)


def test_sets_may_be_equations_and_a_nullable_column_stands_for_epsilon():
    equations = "FIRST(E) = First(T) = {(, id}\nFIRST(E’) = + eps\n"
    equations += "FOLLOW(E) = FOLLOW(E') = { ), $ }\nFOLLOW(T) = +,),$"
    assert faults("sets", PREDICTIVE, equations) == []
    assert faults("sets", PREDICTIVE, equations.replace(" eps", "")) == [
        ("FIRST(E')", "wrong about nullable")
    ]
    assert faults("sets", PREDICTIVE, equations + ", ε") == [("FOLLOW(T)", "ε in FOLLOW")]
    table = " | nullable | FIRST | FOLLOW\nS | yes | a | $"
    assert faults("sets", "S -> a S | ε", table) == []
    assert len(faults("sets", "S -> a S | ε", table.replace("yes", "no"))) == 1


@pytest.mark.parametrize(
    ("follow", "is_right"),
    [(", )", 1), ("{ ,, ) }", 1), ("{ ), , }", 1), ("',' )", 1), (")", 0), ("), $", 0)],
)
def test_a_comma_may_be_a_member_of_a_set(follow, is_right):
    wrong = dict(faults("sets", "S -> ( L )\nL -> L , a | a", f"FOLLOW(L) = {follow}"))
    assert ("FOLLOW(L)" not in wrong) == is_right


def test_an_ll1_entry_is_a_production_a_body_or_a_number_and_a_conflict_needs_both():
    table = "M | ( | ) | id | + | $\nE | TE' | | E -> T E'\nE' | | ε | | 2 | E' ::= epsilon\n"
    assert faults("ll1", PREDICTIVE, table + "T | (E) | | id") == []
    assert faults("ll1", PREDICTIVE, table + "T | id | | id") == [("M[T, (]", "wrong production")]
    assert faults("ll1", "S -> a | a , b", "M | a\nS | S -> a, S -> a , b") == []
    assert faults("ll1", "S -> a | a , b", "M | a\nS | a , b") == [("M[S, a]", "missed conflict")]


def test_a_bare_pipe_is_a_terminal_between_tabs():
    assert faults("ll1", "S -> '|' S | a", "\t|\ta\nS\tS -> | S\ta") == []


@pytest.mark.parametrize("method", ["ll1", "slr", "lr1"])
@pytest.mark.parametrize(
    ("grammar", "sentence"),
    [
        (PREDICTIVE, "( id + id )"),
        (PREDICTIVE, "id + )"),
        (MARKS, "a | a , a"),
        (GRAMMARS[6], "(x)"),
    ],
)
def test_a_move_left_out_costs_only_itself(method, grammar, sentence):
    kind = f"parse --method {method} --input {sentence}"
    lines = grids.solved("parse", Grammar(grammar), method, sentence).splitlines()
    assert marked(kind, grammar, "\n".join(lines)).points == 1
    assert marked(kind, grammar, starter_of(exercise(kind, grammar)) + "//").points == 0
    for gone in range(1, len(lines)):
        [(_, mistake)] = faults(kind, grammar, "\n".join(lines[:gone] + lines[gone + 1 :]))
        assert mistake == "missing move"


def test_moves_may_be_a_list_or_a_table_whose_stack_has_states():
    kind = "parse --method slr --input d d"
    assert faults(kind, TWINS, "1. shift\nr3\ns4\nreduce by C -> d\nS -> CC\nacc") == []
    table = "Stack | Input | Action\n0 | dd$ | shift 4\n0 d 4 | d$ | r3, goto 2\n0C2 | d$ | shift d"
    table += "\n0 2 4 | $ | r3\n$ C C | $ | r1\n0 S 1 | $ | accept"
    assert faults(kind, TWINS, table) == []
    assert faults(kind, TWINS, table.replace("$ C C", "$ C d")) == [("Step 5", "wrong stack")]
    assert faults(kind, TWINS, table.replace("shift d", "shift c")) == [("Step 3", "wrong move")]


def test_a_top_down_stack_may_face_either_way_and_follow_its_move():
    table = "stack | input | action\nS$ | ab$ |\nab$ | ab$ | output S -> a b\nb$ | b$ | match a\n"
    table += "$ | $ | match b\n$ | $ | accept"
    assert faults("parse --method ll1 --input ab", "S -> a b", table) == []


def test_only_a_copy_for_practice_tells_right_from_wrong():
    master = exercise("lalr", TWINS, f"--- solution\n{BY_HAND}")
    verify(master)
    practice, credit = (read_exercise(Source(assigned_text(master, p))) for p in (True, False))
    assert mark(practice, Source(BY_HAND)).points == 1
    for answer in (BY_HAND, BY_HAND.replace("R1", "r2")):
        result = mark(credit, Source(answer))
        assert result.points is None
        assert not result.checks
    assert "`rr1` cannot be read" in str(mark(credit, Source(BY_HAND.replace("R1", "rr1"))).error)


@pytest.mark.parametrize(
    ("kind", "grammar", "message"),
    [
        ("slr", f"{TWINS}\n--- solution\n{BY_HAND.replace('R1', 'r2')}", "full marks"),
        ("sets", "S -> a\nU -> b", "no sentence"),
        ("parse", TWINS, "needs a method and an input"),
        ("parse --method ll1 --input id", SUMS, "cannot decide"),
        ("parse --method slr --input x", SUMS, "not a terminal"),
    ],
)
def test_an_exercise_that_cannot_be_marked_is_refused(kind, grammar, message):
    with pytest.raises(CompileError, match=message):
        verify(exercise(kind, grammar))
