import pytest

from glasscc import AttributeGrammar, CompileError
from glasscc.attributes.examples import CALCULATOR, PRODUCTS


def errors_of(text):
    with pytest.raises(CompileError) as caught:
        AttributeGrammar(text)
    return [d for d in caught.value.diagnostics if d.severity == "error"]


@pytest.mark.parametrize("name", ["T1'", "T'1", "T'_1", "T₁'", "T’₁"])
def test_an_occurrence_may_be_spelt_one_way_in_the_rule_and_another_in_the_action(name):
    for text in (PRODUCTS.text.replace("T1'", name), PRODUCTS.text.replace("T1'", name, 1)):
        assert AttributeGrammar(text).evaluate("2*3*4").root == {"val": 24}


@pytest.mark.parametrize(
    "text",
    [
        "L->L₁x{L.n=L₁.n+1}|x{L.n=1}",
        "L -> L1 X { L.n = L1.n + 1 } | X { L.n = 1 }\nX -> x",
        "\ufeffL -> L_1 x\r\n{ L.n = L_1.n + 1 }\r\nL\u00a0->\tx\r\n\t{ L.n = 1 }",
        "L -> L1 x  // one more\n{\nk = 1\nL.n = L1.n + k\n}\n| x { L.n = 1 }",
        "list1 -> list2 x { list1.n = list2.n + 1 }\nlist1 -> x { list1.n = 1 }",
        "<l> ::= <l1> x { l.n = l1.n + 1 } | x { l.n = 1 }",
        "%%\nl : l1 'x' { l.n = l1.n + 1; } | 'x' { l.n = 1; } ;",
        "S -> x x x { S.n = 3 }",
    ],
)
def test_rules_are_read_in_any_layout(text):
    grammar = AttributeGrammar(text)
    assert (grammar.evaluate("xxx").root, grammar.warnings) == ({"n": 3}, [])


def test_numbered_names_that_each_have_a_rule_are_different_nonterminals():
    grammar = AttributeGrammar("A1 -> A2 a { A1.v = A2.v }\nA2 -> b { A2.v = 1 }")
    assert grammar.grammar.nonterminals == ("A1", "A2")


def test_an_unnumbered_repeat_cannot_be_named():
    [error] = errors_of("S -> A A { S.v = A.v }\nA -> a { A.v = 1 }")
    assert "`S -> A1 A2`" in error.help


def test_kinds_are_inferred_from_where_the_equations_stand():
    grammar = AttributeGrammar(PRODUCTS.text)
    assert grammar.synthesised == {"T": ("val",), "T'": ("syn",), "F": ("val",)}
    assert grammar.inherited == {"T": (), "T'": ("inh",), "F": ()}


def test_a_terminal_may_inherit():
    evaluation = AttributeGrammar("D -> id { id.dtype = 'real' }").evaluate("x")
    assert evaluation.attributes_of(evaluation.tree.children[0]) == {"dtype": "real"}


@pytest.mark.parametrize(
    ("right", "wrong", "line", "said"),
    [
        ("{ E.val = T.val }", "", 2, "`E → T` has no equation for `E.val`"),
        ("T.val = F.val", "T.val = F.val; T.val = 1", 4, "two equations"),
        ("E.val = T.val", "T.val = E.val", 2, "misplaced"),
        ("T1.val", "T1.vla", 3, "did you mean `T1.val`?"),
        ("F.val = E.val", "F.vall = E.val", 5, "did you mean `F.val`?"),
        ("E1.val", "E2.val", 1, "did you mean `E1`?"),
        ("num.val", "nun.val", 6, "did you mean `num`?"),
        ("num.val", "num.lexvl", 6, "did you mean `num.lexval`?"),
        ("F.val = num.val", "num.val = 1", 6, "comes from the input"),
        ("{ E.val = T.val }", "E.val = T.val", 2, "between braces"),
        ("= F.val", "= F.val +", 4, "error"),
    ],
)
def test_one_mistake_is_one_error_on_its_line(right, wrong, line, said):
    [error] = errors_of(CALCULATOR.text.replace(right, wrong))
    assert error.line == line
    assert said in str(error)


def test_independent_mistakes_are_reported_together():
    text = CALCULATOR.text.replace("E1.val", "E2.val").replace("{ T.val = F.val }", "")
    assert [error.line for error in errors_of(text.replace("num.val", "("))] == [1, 4, 6]


def test_an_inherited_attribute_is_missed_where_its_symbol_is_used():
    [error] = errors_of(PRODUCTS.text.replace("T'.inh = F.val;", ""))
    assert (error.line, error.message) == (1, "`T → F T'` has no equation for `T'.inh`")


def test_an_attribute_that_only_its_own_production_reads_is_not_missed_elsewhere():
    text = "S -> w S1 { S.begin = newlabel(); S.code = S.begin || S1.code } | a { S.code = 'a' }"
    assert AttributeGrammar(text).evaluate("wa").root["code"] == "L1a"


def test_the_start_has_no_parent_to_inherit_from():
    [error] = errors_of("S -> S1 a { S1.i = 1 }\nS -> b { print(S.i) }")
    assert error.line == 2
    assert "start symbol" in error.message


def test_a_local_name_is_not_taken_for_a_constant_in_another_production():
    [error] = errors_of("S -> { t = 1 } C { S.v = C.v }\nC -> c { C.v = t }")
    assert "local to another production" in error.message


def test_an_action_that_reads_to_its_right_is_warned_of():
    [warning] = AttributeGrammar("S -> { print(A.v) } A\nA -> a { A.v = 1 }").warnings
    assert "ahead of its turn" in warning.message


@pytest.mark.parametrize(
    ("action", "name"),
    [
        ("t = B.s; A.i = t; S.v = 0", "neither"),
        ("S.v = 0; A.i = S.v", "neither"),
        ("t = A.s; B.i = t; S.v = B.s", "L-attributed"),
        ("t = B.s; S.v = t", "S-attributed"),
    ],
)
def test_the_class_is_found_through_local_names(action, name):
    text = f"S -> A B {{ {action} }}\nA -> a {{ A.s = 1 }}\nB -> b {{ B.s = 2 }}"
    assert AttributeGrammar(text).classification.name == name
