import pytest

import glasscc
from glasscc import Analysis, CompileError, analyse
from glasscc.optimize.loops import Loops
from support.flow_examples import APPEL_10_1, DRAGON_9_13, DRAGON_9_38

DIAMOND = "if p > 0 goto L\n{}\ngoto M\nL: {}\nM: return z\n"


def bits(sets):
    return ["".join(str(int(f"d{n}" in s)) for n in range(1, 8)) for s in sets.values()]


def test_reaching_definitions_are_those_of_the_dragon_books_figure_9_15():
    found = analyse(DRAGON_9_13, "reaching")
    assert bits(found.gen) == ["1110000", "0001100", "0000010", "0000001"]
    assert bits(found.kill) == ["0001111", "1100001", "0010000", "1001000"]
    assert bits(found.IN) == ["0000000", "1110111", "0011110", "0011110"]
    assert bits(found.OUT) == ["1110000", "0011110", "0001110", "0010111"]


def test_definitions_keep_the_names_that_the_student_gave_them():
    assert analyse("d3: x = 1\nd7: x = x + 2\n", "reaching").OUT["B1"] == {"d7"}


def test_dominators_and_loops_are_those_of_the_dragon_books_figure_9_38():
    chart = analyse(DRAGON_9_38, "liveness").chart
    loops = Loops(chart)
    parents = [loops.dominators.immediate[node].number for node in chart.nodes]
    assert parents == [0, 1, 1, 3, 4, 4, 4, 7, 8, 9, 9]
    assert {loop.header.number: {b.number for b in loop.blocks} for loop in loops.all} == {
        1: set(range(1, 12)),
        3: {3, 4, 5, 6, 7, 8, 9, 11},
        4: {4, 5, 6, 7, 8, 9, 11},
        7: {7, 8, 9, 11},
    }


def test_liveness_by_statement_is_that_of_appels_graph_10_1():
    found = analyse(APPEL_10_1.replace("N", "9"), "liveness", by="statement")
    assert found.nodes == list("123456")
    assert list(found.IN.values()) == [set(s) for s in ("c", "ac", "bc", "bc", "ac", "c")]
    assert list(found.OUT.values()) == [set(s) for s in ("ac", "bc", "bc", "ac", "ac", "")]


def test_an_expression_stays_available_round_a_loop_that_leaves_it_alone():
    found = analyse("x = a + b\nL: i = i + 1\nif i < x goto L\n", "available")
    assert found.IN["B2"] == found.OUT["B2"] == {"a + b"}
    assert found.kill["B2"] == {"i + 1"}


def test_a_store_kills_only_the_loads_of_its_own_array():
    assert analyse("x = a[i]\ny = b[i]\na[j] = 1\n", "available").OUT["B1"] == {"b[i]"}


def test_constants_are_not_distributive():
    found = analyse(
        "if p > 0 goto L\nx = 2\ny = 3\ngoto M\nL: x = 3\ny = 2\nM: z = x + y\n", "constants"
    )
    assert found.OUT["B2"] == {"p": "NAC", "x": 2, "y": 3, "z": "UNDEF"}
    assert found.OUT["B4"]["z"] == "NAC"


def test_a_loop_keeps_whichever_of_two_copies_to_one_variable_came_last():
    for first, last in ("yz", "zy"):
        text = f"x = {first}\nx = {last}\nL: i = i + 1\nif i < 9 goto L\n"
        assert analyse(text, "copies").IN["B2"] == {f"x = {last}"}


def test_a_call_may_define_and_read_a_global():
    program = glasscc.compile("int g; void f(void) {} int main(void) { g = 1; f(); g = 2; }")
    reaching = analyse(program, "reaching", by="statement")
    assert (reaching.OUT["2"], reaching.OUT["3"]) == ({"d1", "d2(g)"}, {"d3"})
    assert analyse(program, "liveness", by="statement").OUT["1"] == {"g"}
    assert analyse(program, "constants", by="statement").OUT["2"]["g"] == "NAC"


def test_a_students_liveness_agrees_with_ours():
    def transfer(statement, live):
        live -= statement.defines  # changing what is given does no harm
        return live | statement.uses

    own = Analysis(direction="backward", boundary=set(), meet="union", transfer=transfer)
    assert analyse(DRAGON_9_13, own).IN == analyse(DRAGON_9_13, "liveness").IN


def test_an_expression_is_very_busy_only_if_both_branches_compute_it():
    def transfer(s, busy):
        return {e for e in busy if not e.uses & s.defines} | ({s.expression} - {None})

    own = Analysis(direction="backward", boundary=set(), meet="intersection", transfer=transfer)
    assert analyse(DIAMOND.format("z = a + b", "z = a + b"), own).IN["B1"] == {"a + b"}
    assert analyse(DIAMOND.format("z = a + b", "z = a - b"), own).IN["B1"] == set()


@pytest.mark.parametrize(
    ("boundary", "meet", "transfer", "message"),
    [
        (0, max, lambda s, n: n + 1, "does not settle: it is still changing"),
        (2, max, lambda s, n: n * n, "does not settle: a value is past the limit"),
        (set(), "union", lambda s, facts: facts.add(1), "`transfer` gave None"),
        (set(), "union", lambda s, facts: [], "needs a set"),
        (set(), "union", lambda s, facts: 1 / 0, "`transfer` raised ZeroDivisionError"),
    ],
)
def test_a_faulty_analysis_gets_a_message(boundary, meet, transfer, message):
    own = Analysis(direction="forward", boundary=boundary, meet=meet, transfer=transfer)
    with pytest.raises(CompileError, match=message):
        analyse(APPEL_10_1, own)
