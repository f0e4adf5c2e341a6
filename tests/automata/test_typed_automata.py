import pytest

from glasscc import Automaton, CompileError, Regex
from glasscc.diagnostics import Report


def assert_language(text, pattern):
    assert Automaton(text).counterexample(Regex(pattern)) is None


def warnings(text):
    report = Report()
    Automaton(text, report)
    return "\n".join(map(str, report.diagnostics))


def test_a_machine_of_arrows_has_its_states_in_their_natural_order():
    text = "start q0\naccept q2\nq0 -a,b-> q0\nq0 -a-> q1\nq1 -ε-> q2"
    assert_language(text, "(a|b)*a")
    assert Automaton(text).states == ("q0", "q1", "q2")
    assert not warnings(text)


@pytest.mark.parametrize(
    "edge",
    [
        *("p -a-> q", "p --a--> q", "p-a->q", "p - a -> q", "p —a→ q", "p -- a --> q;"),
        *("p a q", "p, a, q", "(p, a, q)", "p, a -> q", "p a → q", "p on a -> q", "p -> q : a"),
        *("δ(p,a)={q}", "delta(p, a) = q", "(p, a) -> q", "p -'a'-> q", "p -a-> q  // a remark"),
        *("p -a-> r -ε-> q", "p\u00a0-a->\tq\r\n", "// a remark\np -a-> q\nδ(p, b) = ∅"),
    ],
)
def test_an_edge_can_be_written_in_many_ways(edge):
    assert_language(f"start p\naccept q\n{edge}", "a")


@pytest.mark.parametrize(
    ("label", "pattern"),
    [
        *((empty, "ε") for empty in ("ε", "ϵ", "λ", "Λ", r"\e", r"\epsilon", "eps", "epsilon")),
        *((label, "a|b") for label in ("a,b", "a, b", "a|b", "a b", "[ab]")),
        *((label, "[0-9]") for label in ("[0-9]", "0-9", "0..9", r"\d", "digit", "{digit}")),
        *((label, "[-+]") for label in ("+,-", "-,+", "[+-]", r"+, \-", "'+','-'")),
        *((label, label) for label in (",", "e", ">", "/", ";", "-".join("[]"), "[^a]", r"\ ")),
        *((sign, "\\" + sign) for sign in ".*|(["),
        ("a,ε", "a?"),
        (r"\-", "-"),
        ("' '", "[ ]"),
    ],
)
def test_a_label_lists_characters_and_classes(label, pattern):
    assert_language(f"digit = [0-9]\nstart p\naccept q\np -{label}-> q", pattern)


@pytest.mark.parametrize(
    "heading",
    [
        "start 0\naccept 1 2",
        "initial: 0\nfinal: 1, 2",
        "Start state = 0\nAccepting states: {1, 2}",
        "start -> 0\nF = {1,2}",
        "-> 0\n*1\n* 2",
        "states 0 1 2\nalphabet: {a, b}\nstart 0\naccept 1\naccept 2",
    ],
)
@pytest.mark.parametrize("edges", ["0 -a-> 1\n1 -b-> 2", "0 a 1\n1 b 2"])
def test_start_and_accepting_states_can_be_named_in_many_ways(heading, edges):
    assert_language(f"{heading}\n{edges}", "ab?")


def test_a_state_may_be_called_start_or_accept():
    assert_language("start start\naccept accept\nstart -a-> accept\naccept -b-> accept", "ab*")


def test_sigma_is_the_whole_alphabet():
    assert_language("alphabet a, b\nstart p\naccept q\np -Σ-> q\nq -[^a]-> q", "[ab]b*")


ENDS_IN_01 = {
    "plain": "     0        1\n→q0  {q0,q1}  {q0}\nq1   ∅        {q2}\n*q2  ∅        ∅",
    "dashes": "δ 0 1\n-> q0 q0,q1 q0\nq1 - q2\n* q2 - -",
    "aligned blanks": "      0         1\n->q0  {q0, q1}  q0\n  q1            q2\n *q2",
    "tabs": "\t0\t1\n→q0\tq0, q1\tq0\nq1\t\tq2\n*q2\t\t",
    "one bar": "    || 0 1\n----++-----\n→q0 || {q0,q1} q0\nq1 || {} q2\n*q2 || ∅ ∅",
    "bars": "state | 0 | 1\n→q0 | q0 q1 | q0\nq1 | | q2\n*q2 | |",
    "markdown": "| | 0 | 1 |\n|---|:-:|---|\n| → q0 | q0, q1 | q0 |\n| q1 | | q2 |\n| \\*q2 | | |",
    "ε column": "0 1 ε\n→s - - p\np {p,q} p -\nq - r -\n*r - - -",
    "dragon": "STATE 0 1 ε\n0 {0,1} {0} ∅\n1 ∅ {2} ∅\n2 ∅ ∅ ∅\nstart 0\naccept 2",
    "subsets as names": "0 1\n→{p} {p,q} {p}\n{p,q} {q, p} {p,r}\n*{p,r} {p,q} {p}",
    "dragon's subsets": (
        "start A\naccept C\nNFA STATE  DFA STATE  0  1\n{0} A B A\n{0,1} B B C\n{0,2} C B A"
    ),
}


@pytest.mark.parametrize("layout", ENDS_IN_01)
def test_a_table_is_read_as_the_books_print_it(layout):
    assert_language(ENDS_IN_01[layout], "(0|1)*01")
    assert not warnings(ENDS_IN_01[layout])


def test_three_headings_are_not_taken_for_an_edge():
    assert_language("start A\naccept B\na b c\nA B A -\nB - - B", "b*ac*")


def jflap(*reads, kind="fa", wrapper="automaton"):
    edges = "".join(f"<transition><from>0</from><to>7</to>{read}</transition>\n" for read in reads)
    states = (
        '<state id="0" name="é"><x>1.0</x><y>2.0</y><initial/></state>&#13;\n'
        '<state id="7"><final/></state>\n'
    )
    body = f"<{wrapper}>{states}{edges}</{wrapper}>" if wrapper else states + edges
    return (
        '<?xml version="1.0" encoding="UTF-8" standalone="no"?><!--Created with JFLAP 7.1.-->'
        f"<structure>&#13;\n<type>{kind}</type>\n{body}</structure>"
    )


@pytest.mark.parametrize(
    ("read", "pattern"),
    [
        ("<read>a</read>", "a"),
        ("<read/>", "ε"),
        ("<read>abc</read>", "abc"),
        ("<read>[a-z]</read>", "[a-z]"),
        ("<read>&lt;</read>", "<"),
        ("<read> </read>", "[ ]"),
        ("<read>a,b</read>", "a,b"),
    ],
)
@pytest.mark.parametrize("wrapper", ["automaton", ""])
def test_a_jflap_transition_reads_what_it_does_in_jflap(read, pattern, wrapper):
    assert_language(jflap(read, "<read>x</read>", wrapper=wrapper), f"{pattern}|x")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (jflap("<read>a,b</read>"), "one string of 3 characters"),
        (jflap("<read>λ</read>"), "leave the label empty"),
        ("start p\naccept q\np -a-> q\nr -a-> q", "no path from the start reaches `r`"),
        ("start q0\naccept q1\nq0 -a-> q1\nq1 -b-> qO", "did you mean `q0`?"),
        ("start even\naccept evne\neven -a-> even", "did you mean `even`?"),
        ("start p\np -a-> p", "no state is accepting"),
        ("a b\n→*p p q", "`q` has no row"),
    ],
)
def test_a_likely_slip_gets_a_warning(text, words):
    assert words in warnings(text)


@pytest.mark.parametrize(
    ("text", "line", "marked", "words"),
    [
        ("", 1, "", "no automaton"),
        ("accept q\np -a-> q", 2, "p", "no start state"),
        ("start p\nstart q", 2, "q", "one start state"),
        ("start", 1, "start", "needs the name"),
        ("strat p\np -a-> q", 1, "strat p", "did you mean `start`"),
        ("start p\np -> q", 2, "->", "does not say what it reads"),
        ("start p\np --> q", 2, "-->", "does not say what it reads"),
        ("start p\np -ab-> q", 2, "ab", "reads one character"),
        ("start p\np -digit-> q", 2, "digit", "name of a class"),
        ("start p\np -[a-> q", 2, "[", "never closed"),
        ("start 0\n0 a 1 2\n1 b 1", 2, "0 a 1 2", "neither an edge"),
        ("start p\np -a->", 2, "p -a->", "neither an edge"),
        ("start p\np -a-> q -b->", 2, "-b->", "not finished"),
        ("start p\naccept q!", 2, "!", "state's name"),
        ("alphabet a\nstart p\np -b-> q", 3, "b", "not in the alphabet"),
        ("a b\n→p p p p", 2, "→p p p p", "3 entries, but the table has 2 columns"),
        ("a b\n→ready done", 2, "→ready done", "1 entry"),
        ("a b\n→p p p\np p p", 3, "p", "two rows"),
        ("a b\np p p", 2, "p", "no start state"),
        ("| | a |\n| **p** | p |", 2, "| **p** | p |", "one `*`"),
        (jflap(kind="pda"), 2, "<type>", "a pushdown automaton"),
        (jflap(kind="turing"), 2, "<type>", "a Turing machine"),
        (jflap("<read/>").replace("<to>7", "<to>8"), 5, "<to>", "no state has the id `8`"),
        ("<structure><type>fa</structure>", 1, "structure>", "damaged"),
        ('<!DOCTYPE s [<!ENTITY e "fa">]><s><type>&e;</type></s>', 1, "<!DOCTYPE", "has no"),
    ],
)
def test_a_mistake_gets_a_caret_and_a_sentence(text, line, marked, words):
    with pytest.raises(CompileError) as caught:
        Automaton(text)
    error = next(d for d in caught.value.diagnostics if d.severity == "error")
    assert (error.line, error.span.text) == (line, marked)
    assert words in str(error)


def test_every_bad_line_is_reported():
    with pytest.raises(CompileError) as caught:
        Automaton("start p\np -ab-> q\np -a-> q\nq -> p")
    assert [diagnostic.line for diagnostic in caught.value.diagnostics] == [2, 4]
