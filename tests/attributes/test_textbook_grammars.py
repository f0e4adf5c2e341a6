"""Each grammar of the lessons gives the values that its textbook prints."""

import pytest

from glasscc import AttributeGrammar
from glasscc.attributes import examples
from glasscc.attributes.values import show


def run(example, text=None):
    return AttributeGrammar(example.text).evaluate(text or example.input)


def test_the_calculator_multiplies_before_it_adds():
    assert run(examples.CALCULATOR).root == {"val": 19}
    assert run(examples.CALCULATOR, "(3+4)*(5+6)").root == {"val": 77}


def test_a_product_is_handed_down_a_right_recursive_list_in_the_dragon_books_order():
    evaluation = run(examples.PRODUCTS)
    assert [(str(step.instance), step.value) for step in evaluation.steps] == [
        ("digit.lexval", 3),
        ("F.val", 3),
        ("T'.inh", 3),
        ("digit.lexval", 5),
        ("F.val", 5),
        ("T'.inh", 15),
        ("T'.syn", 15),
        ("T'.syn", 15),
        ("T.val", 15),
    ]
    assert evaluation.steps[5].substituted == "T1'.inh = 3 * 5"


@pytest.mark.parametrize("example", [examples.DECLARATIONS, examples.SYNTHESISED_DECLARATIONS])
def test_every_name_of_a_declaration_gets_its_type(example):
    assert run(example).effects == ["addtype('x', float)", "addtype('y', float)"]


@pytest.mark.parametrize("example", [examples.BINARY, examples.SYNTHESISED_BINARY])
def test_knuths_numeral_is_thirteen_and_a_quarter(example):
    assert run(example).root == {"val": 13.25}
    assert run(example, "1101").root == {"val": 13}


def test_a_suffix_decides_the_base_of_the_digits_before_it():
    assert run(examples.BASED).root == {"val": 229}
    assert run(examples.BASED, "345d").root == {"val": 345}
    assert show(run(examples.BASED, "189o").root["val"]) == "error"


def test_an_array_type_is_built_from_the_inside():
    assert show(run(examples.ARRAY_TYPES).root["t"]) == "array(2, array(3, integer))"


def test_actions_inside_a_body_print_postfix():
    assert run(examples.POSTFIX).printed == "95-2+"


def test_three_address_code_has_a_temporary_for_each_operator():
    code = [line.text for line in run(examples.THREE_ADDRESS).code]
    assert code == ["t1 = minus c", "t2 = b + t1", "a = t2"]


@pytest.mark.parametrize(("either", "both"), [("or", "and"), ("||", "&&")])
def test_backpatching_fills_two_holes_and_leaves_four(either, both):
    text = examples.BACKPATCHING.text.replace(" or", f" {either}").replace(" and", f" {both}")
    evaluation = AttributeGrammar(text).evaluate(f"x < 100 {either} x > 200 {both} x != y")
    assert [f"{line.number}: {line.text}" for line in evaluation.code] == [
        "100: if x < 100 goto _",
        "101: goto 102",
        "102: if x > 200 goto 104",
        "103: goto _",
        "104: if x != y goto _",
        "105: goto _",
    ]
    assert evaluation.root == {"truelist": (100, 104), "falselist": (103, 105)}
    assert [line.number for step in evaluation.steps for line in step.patched] == [102, 101]
    assert [line.number for step in evaluation.steps for line in step.added] == [*range(100, 106)]


@pytest.mark.parametrize(
    ("example", "name", "deciding"),
    [
        (examples.CALCULATOR, "S-attributed", None),
        (examples.SYNTHESISED_DECLARATIONS, "S-attributed", None),
        (examples.DECLARATIONS, "L-attributed", "L.inh = T.type"),
        (examples.BASED, "neither", "num.base = suffix.base"),
        (examples.BINARY, "neither", "L2.scale = -L2.len"),
    ],
)
def test_one_equation_decides_the_class(example, name, deciding):
    found = AttributeGrammar(example.text).classification
    assert (found.name, found.equation and found.equation.text) == (name, deciding)


@pytest.mark.parametrize("example", examples.EXAMPLES, ids=lambda example: example.title)
def test_no_example_draws_a_warning(example):
    assert AttributeGrammar(example.text).warnings == []
