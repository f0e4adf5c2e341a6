"""Marks that mean other things in other courses."""

import pytest

import glasscc


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("S->AB\nA->aA/ε\nB->b", "separated by `|`"),
        ("S->aA|#\nA->b", "the empty string is `ε`"),
        ("S->E#\nE->E+i|i", "--end '#'"),
        ("S->aSBC|abC\nCB->BC\nbB->bb\nbC->bc\ncC->cc", "one symbol on its left side"),
    ],
)
def test_a_mark_with_a_second_meaning_gets_a_warning(text, advice):
    assert any(advice in warning.help for warning in glasscc.Grammar(text).warnings)


@pytest.mark.parametrize("text", ["E - > E + T", "G=({S},{a},P,S)\nS->a"])
def test_a_pasted_line_that_is_no_rule_gets_its_own_advice(text):
    with pytest.raises(glasscc.CompileError, match="close up the arrow|leave out the tuple"):
        glasscc.Grammar(text)


def test_a_newline_in_the_input_is_yaccs_token():
    assert glasscc.Grammar("%token NUM\n%%\nline : NUM '\\n' ;").derives("NUM\n")
