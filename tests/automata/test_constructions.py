import pytest

from glasscc import Automaton, Regex
from glasscc.automata.comparison import distinguishing_string
from glasscc.automata.elimination import Framed, Removed, eliminate
from glasscc.automata.minimisation import Dropped, Partitioned, Split
from glasscc.automata.subsets import Moved, Started
from glasscc.automata.thompson import thompson
from glasscc.tracing import Recorder

DRAGON = Regex("(a|b)*abb")


def edges(machine):
    return {f"{s} {label or 'ε'} {t}" for s, label, t in machine.edges}


def test_thompson_numbers_the_eleven_states_as_the_dragon_book_does():
    nfa = DRAGON.nfa()
    assert (len(nfa.states), nfa.start, list(nfa.accepting)) == (11, 0, [10])
    assert edges(nfa) == {
        *("0 ε 1", "0 ε 7", "1 ε 2", "1 ε 4", "2 a 3", "4 b 5", "3 ε 6", "5 ε 6"),
        *("6 ε 1", "6 ε 7", "7 a 8", "8 b 9", "9 b 10"),
    }


def test_the_subset_construction_finds_a_to_e():
    dfa = DRAGON.dfa()
    assert dict(zip(dfa.states, dfa.members, strict=True)) == {
        "A": {0, 1, 2, 4, 7},
        "B": {1, 2, 3, 4, 6, 7, 8},
        "C": {1, 2, 4, 5, 6, 7},
        "D": {1, 2, 4, 5, 6, 7, 9},
        "E": {1, 2, 4, 5, 6, 7, 10},
    }
    assert dfa.table == ((1, 2), (1, 3), (1, 2), (1, 4), (1, 2))


def test_minimisation_splits_off_d_then_b_and_leaves_four_states():
    trace = Recorder()
    minimal = DRAGON.dfa().minimal_dfa(trace)
    assert trace.events == [
        Partitioned(({0, 1, 2, 3}, {4})),
        Split(1, 1, ({0, 1, 2}, {3})),
        Split(2, 1, ({0, 2}, {1})),
    ]
    assert minimal.states == ("A", "B", "D", "E")
    assert distinguishing_string(DRAGON.dfa(), 0, 1) == "bb"


def test_louden_joins_a_concatenation_with_an_empty_edge():
    assert edges(Regex("ab", thompson="louden").nfa()) == {"0 a 1", "1 ε 2", "2 b 3"}
    assert len(Regex("(a|b)*abb", thompson="louden").nfa().states) == 14


def test_each_fragment_names_its_subexpression():
    trace = Recorder()
    thompson(DRAGON.pattern, emit=trace)
    assert [event.span.text for event in trace.events][:6] == [
        *("a", "b", "(a|b)", "(a|b)*", "a", "(a|b)*a")
    ]


def test_the_trace_has_a_move_for_every_entry_of_the_table_even_an_empty_one():
    trace = Recorder()
    Regex("ab").nfa().dfa(trace)
    assert trace.events[:3] == [
        Started({0}),
        Moved(0, 0, {1}, {1}, 1, True),
        Moved(0, 1, set(), set(), None, False),
    ]
    assert len(trace.events) == 1 + 3 * 2


def test_a_class_stays_one_edge_and_overlapping_classes_are_cut_into_columns():
    assert edges(Regex("[a-z]").nfa()) == {"0 [a-z] 1"}
    assert [str(symbol) for symbol in Regex("[a-z]|i").dfa().symbols] == ["[a-hj-z]", "i"]


def test_a_trap_state_is_dropped_and_a_deterministic_machine_keeps_its_names():
    machine, trace = Automaton("a b\n→*p p trap\ntrap trap trap"), Recorder()
    assert machine.dfa().states == ("p", "trap")
    assert machine.dfa().minimal_dfa(trace).states == ("p",)
    assert trace.events[0] == Dropped({1})


def test_subsets_never_take_the_names_of_the_states_in_them():
    assert Automaton("start A\naccept B\nA -a-> A, B").dfa().states == ("A′", "B′")


def test_the_empty_language_has_one_state():
    assert len(Regex("a∅").minimal_dfa().states) == 1
    assert Regex("a∅").counterexample(Regex("∅")) is None


def test_remembering_thirteen_characters_takes_8192_states():
    states = Regex("(a|b)*a(a|b){12}").minimal_dfa().states
    assert len(set(states)) == len(states) == 8192


@pytest.mark.parametrize(
    "text", ["(a|b)*abb", "a*b*", "(0|1(01*0)*1)*", '"[^"]*"', "ε", "∅", "(ab|c)*", "ε|a"]
)
def test_state_elimination_undoes_thompsons_construction(text):
    assert Regex(str(eliminate(Regex(text).nfa()))).counterexample(Regex(text)) is None
    assert len(str(eliminate(Regex(text).nfa()))) <= len(text)


@pytest.mark.parametrize(
    ("untidy", "tidy"),
    [("(a*)*", "a*"), ("a*a*", "a*"), ("ε|aa*", "a*"), ("(a*|b*)*", "(a|b)*"), ("b|aa*b", "a*b")],
)
def test_state_elimination_tidies_its_result(untidy, tidy):
    assert str(eliminate(Regex(untidy).nfa())) == tidy


def test_replaying_an_elimination_leaves_one_edge_with_the_result():
    nfa, trace = DRAGON.minimal_dfa().nfa(), Recorder()
    result = eliminate(nfa, trace)
    framed, *removals = trace.events
    assert isinstance(framed, Framed) and all(isinstance(event, Removed) for event in removals)
    graph = dict(framed.edges)
    for removal in removals:
        assert removal.loop is graph.get((removal.state, removal.state))
        for change in removal.changes:
            assert change.old is graph.get((change.source, change.target))
            assert change.into is graph[change.source, removal.state]
            assert change.onward is graph[removal.state, change.target]
            graph[change.source, change.target] = change.new
        graph = {ends: pattern for ends, pattern in graph.items() if removal.state not in ends}
    assert graph == {(framed.start, framed.final): result}
