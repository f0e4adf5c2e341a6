"""Patterns as the textbooks print them."""

import pytest

import glasscc


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("digit → 0 | 1 | ... | 9\ndigit+", "[0-9]+"),
        ("A|B|⋯|Z|a|b|···|z|_", "[A-Za-z_]"),
        ("Σ*1Σ*", "[\\s\\S]*1[\\s\\S]*"),
        ("Σ = a|b\nΣΣ", "[ab]{2}"),
        ("(a|∈)(b|Λ)c⋆", "a?b?c*"),
        ("(ab)³", "ababab"),
        ("[+−]?1", "[-+]?1"),
    ],
)
def test_a_printed_pattern_means_what_the_book_meant(printed, plain):
    assert glasscc.Regex(printed).counterexample(glasscc.Regex(plain)) is None


@pytest.mark.parametrize(
    "text",
    ["a* + b*", "a*+b*", "(a|epsilon)b", "(0 U 1)*", "(a|b)^3", "a|φ", '1("."1)?', "[*+-/]",
     "digits = [0-9]+\ndigits (. digits)?"],
)  # fmt: skip
def test_a_pattern_with_two_plausible_readings_gets_a_warning(text):
    [warning] = glasscc.Regex(text).warnings
    assert warning.help


@pytest.mark.parametrize("text", ["a+b+", "a+ b", "a...b", "S | T | U | V", "\\* \\+ a"])
def test_a_plain_pattern_gets_none(text):
    assert glasscc.Regex(text).warnings == []


def test_dots_need_two_ends():
    with pytest.raises(glasscc.CompileError, match="lower and a higher"):
        glasscc.Regex("ab | ... | z")


@pytest.mark.parametrize(
    "text", ["start p\naccept q\np -0,1,…,9-> q", "     0,1,...,9\n->p  q\n*q   -"]
)
def test_an_edge_or_a_column_may_have_dots(text):
    assert glasscc.Automaton(text).counterexample(glasscc.Regex("[0-9]")) is None


@pytest.mark.parametrize(
    ("rules", "advice"),
    [
        ("OP [+-*/]", "put it last"),
        ("IF if {return IF;}", "no action"),
        ("delim [ ]\nws {delim}+", "without the `=`"),
        ('STR "[^"]*"', "takes a backslash"),
    ],
)
def test_a_rule_in_the_manner_of_lex_gets_advice_that_works(rules, advice):
    with pytest.raises(glasscc.CompileError) as caught:
        glasscc.Lexer(rules)
    assert advice in caught.value.diagnostics[0].help


def test_a_typed_dfa_is_listed_as_it_was_typed():
    dfa = glasscc.Automaton("     0\n->A  C\n  B  A\n *C  B").dfa()
    assert [dfa.states[state] for state in dfa.as_listed(range(3))] == ["A", "B", "C"]
