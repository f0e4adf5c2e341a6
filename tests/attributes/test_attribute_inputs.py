import pytest

from glasscc import AttributeGrammar, CompileError
from glasscc.attributes.examples import CALCULATOR
from glasscc.attributes.model import AmbiguityError

SUBTRACTION = "E -> E1 - E2 { E.val = E1.val - E2.val } | num { E.val = num.val }"


@pytest.mark.parametrize(
    ("rules", "text", "tokens"),
    [
        ("S -> if id", "if iffy", ["if", "iffy"]),
        ("S -> num o", "345o", ["345", "o"]),
        ("S -> digit digit", "35", ["3", "5"]),
        ("S -> num . num", "3.14", ["3", ".", "14"]),
        ("S -> num .", "3.14.", ["3.14", "."]),
        ("S -> num + num | digit", "1+22", ["1", "+", "22"]),
        ("S -> id relop id", "a<=b", ["a", "<=", "b"]),
        ("S -> 'a' 'bc' | 'ab'", "abc", ["a", "bc"]),
        ("S -> num * num", "\ufeff3\u00a0∗\t５\r\n", ["3", "*", "5"]),
        ("S -> a | ε", "ε", []),
    ],
)
def test_an_input_is_split_with_or_without_blanks(rules, text, tokens):
    assert [token.text for token in AttributeGrammar(rules).graph(text).tokens] == tokens


@pytest.mark.parametrize("name", ["val", "lexval", "name", "lexeme", "entry"])
def test_a_tokens_attribute_is_its_number_or_else_its_text(name):
    grammar = AttributeGrammar(f"S -> id num {{ S.v = [id.{name}, num.{name}] }}")
    assert grammar.evaluate("x 2.5").root == {"v": ("x", 2.5)}


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("3 * + 4", 5, "the input has `+` where the grammar expects `(` or `num`"),
        ("3 *", 4, "the input ends where the grammar expects `(` or `num`"),
        (
            "3 @ 4",
            3,
            "the input has `@` where the grammar expects `+`, `*` or the end of the input",
        ),
    ],
)
def test_a_syntax_error_says_where_it_is_and_what_could_stand_there(text, column, message):
    with pytest.raises(CompileError) as caught:
        AttributeGrammar(CALCULATOR.text).evaluate(text)
    assert [(d.column, d.message) for d in caught.value.diagnostics] == [(column, message)]


def test_a_number_where_one_digit_is_wanted_is_explained():
    with pytest.raises(CompileError, match="`digit` matches a single digit"):
        AttributeGrammar(CALCULATOR.text.replace("num", "digit")).evaluate("35")


def test_only_an_input_with_two_trees_is_refused_as_ambiguous():
    grammar = AttributeGrammar(SUBTRACTION)
    assert grammar.evaluate("5 - 2").root == {"val": 3}
    with pytest.raises(AmbiguityError, match="ambiguous") as caught:
        grammar.evaluate("5 - 2 - 1")
    assert len({repr(tree) for tree in caught.value.trees}) == 2


@pytest.mark.parametrize(
    "start", ["", "S -> E $ { S.val = E.val }\n", "E' -> E { E'.val = E.val }\n"]
)
@pytest.mark.parametrize(("declaration", "value"), [("%left", 2), ("%right", 4)])
def test_declared_precedence_chooses_the_tree(start, declaration, value):
    grammar = AttributeGrammar(f"{declaration} -\n{start}{SUBTRACTION}")
    assert grammar.evaluate("5 - 2 - 1").root == {"val": value}


def test_precedence_may_allow_no_tree_or_leave_two():
    with pytest.raises(CompileError, match="allows none"):
        AttributeGrammar("%nonassoc -\n" + SUBTRACTION).evaluate("5 - 2 - 1")
    with pytest.raises(AmbiguityError):
        AttributeGrammar("%left +\n" + SUBTRACTION).evaluate("5 - 2 - 1")
