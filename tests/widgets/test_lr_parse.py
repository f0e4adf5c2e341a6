import re

import pytest

from glasscc import CompileError, Grammar, limits
from glasscc_widgets.grammars.lr_moves import moves_of
from glasscc_widgets.grammars.lr_wording import Wording
from glasscc_widgets.grammars.shift_reduce import Story, parse
from glasscc_widgets.scene import frame_at
from support.random_grammars import random_grammar, shown, strings

EXPRESSIONS = Grammar("E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id")
STATEMENTS = Grammar("L -> L S | S\nS -> id = id ; | error ;")


def told(grammar, sentence, method="lalr", **options):
    return parse(grammar, method, sentence.split(), **options).text


def stacks(text):
    return re.findall(r"^\d+ +(0(?: \d+)*)", text, re.MULTILINE)


def test_the_trace_is_that_of_the_dragon_book():
    assert ", ".join(stacks(told(EXPRESSIONS, "id * id + id", "slr"))) == (
        "0, 0 5, 0 3, 0 2, 0 2 7, 0 2 7 5, 0 2 7 10, 0 2, "
        "0 1, 0 1 6, 0 1 6 5, 0 1 6 3, 0 1 6 9, 0 1"
    )


def test_an_lalr_parse_names_states_as_the_merging_does():
    assert "0 36 36 47" in stacks(told(Grammar("S -> C C\nC -> c C | d"), "c c d"))


def test_a_reduction_lights_exactly_its_handle_on_the_stack():
    tokens = ["id", "*", "id"]
    moves = moves_of(EXPRESSIONS.table("slr"), tokens, False)
    scene = Story(Wording(EXPRESSIONS, "slr"), [*tokens, "$"], moves).scene(range(len(moves)))
    frame = frame_at(scene.steps, 7)
    cells = [p for p in scene.shelves[0][0].content.parts if p.key.startswith("cell")]
    seen = [(p.shapes[2].text, frame.mark(p.key)) for p in cells if p.key not in frame.hidden]
    assert seen == [("", None), ("T", "lit"), ("*", "lit"), ("F", "lit")]


def test_a_syntax_error_stops_the_parse_with_the_tokens_expected():
    assert "token 3: expected `(` or `id`, but found `*`" in told(EXPRESSIONS, "id + * id")
    assert "`x`, which is not a terminal" in told(EXPRESSIONS, "id + x")


def test_a_conflict_stops_the_parse_without_a_verdict():
    text = told(Grammar("E -> E + E | id"), "id + id + id")
    assert text.startswith("LALR(1) parse: stopped by a conflict at token 4")
    assert "accept" not in text and "rejected" not in text


@pytest.mark.parametrize(
    ("grammar", "sentence", "ending"),
    [
        (STATEMENTS, "id = ; id = id ; = = ;", "it reported 2 syntax errors"),
        (STATEMENTS, "id = id", "The input ended before any token could follow `error`"),
        (Grammar("S -> ( error ) | x"), ") x", "No state on the stack can shift `error`"),
        (EXPRESSIONS, "id id", "this grammar has none"),
    ],
)
def test_recovery_never_ends_in_acceptance(grammar, sentence, ending):
    text = told(grammar, sentence, recover=True)
    assert ending in text and "accept" not in text


def test_a_long_parse_is_a_window_that_can_be_moved():
    tokens = ["(", "id", "+"] * 500 + ["id"] + [")"] * 500
    picture = parse(EXPRESSIONS, "lalr", tokens)
    assert "✓ accept" in picture.text and picture.size < limits.PICTURE_SIZE
    moved = parse(EXPRESSIONS, "lalr", tokens, at=1000).text
    assert "moves 901 to 1,100" in moved and "Move 1,000" in moved


def test_a_parse_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PARSER_MOVES", 5)
    with pytest.raises(CompileError, match="limit of 5 moves"):
        told(EXPRESSIONS, "id + id")


def test_the_verdict_in_the_title_agrees_with_earley():
    for grammar in map(random_grammar, range(40)):
        for tokens in strings(grammar.terminals[:2], 2):
            title = parse(grammar, "lalr", tokens).text.splitlines()[0]
            if "stopped" not in title:
                assert title.endswith("accepted") == grammar.derives(tokens), shown(grammar)
