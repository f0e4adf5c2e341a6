"""Inputs and actions that could be taken in two ways."""

import pytest

import glasscc


def root(text, sentence):
    return glasscc.AttributeGrammar(text).evaluate(sentence).root


def test_a_grammar_that_reads_fractions_gets_integers():
    text = "e -> num { e.real = false }\ne -> num1 . num2 { e.real = true }"
    assert root(text, "2.0") == {"real": True}


def test_a_number_keeps_its_spelling_as_text():
    text = "N -> num1 . num2 { N.text = num1.lexeme || '.' || num2.lexeme; N.n = num2.val + 1 }"
    assert root(text, "1.05") == {"text": "1.05", "n": 6}


def test_number_is_another_name_for_num():
    assert root("E -> number { E.val = number.val * 2 }", "34") == {"val": 68}


def test_nextinstr_counts_the_code_before_it_even_when_it_is_needed_early():
    text = """S -> A B { A.i = B.n }
A -> a { gen('a' A.i) }
B -> C { gen('b'); B.n = nextinstr }
C -> c { gen('c') }"""
    evaluation = glasscc.AttributeGrammar(text).evaluate("ac")
    assert [str(line.text) for line in evaluation.code] == ["c", "b", "a 102"]
    assert "B.n = 102" in [step.substituted for step in evaluation.steps]


def test_a_global_variable_is_refused_as_one():
    with pytest.raises(glasscc.CompileError, match="no global variables"):
        glasscc.AttributeGrammar("P -> { n = 0 } D\nD -> id { n = n + 1 }")


def test_a_nonterminal_without_an_attribute_gets_a_warning():
    [warning] = glasscc.AttributeGrammar("E -> T { E.val = T }\nT -> a").warnings
    assert "T.val" in warning.help
