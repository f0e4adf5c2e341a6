import random
import re

import pytest

from glasscc import CompileError, Lexer
from glasscc.automata.lexer_scanning import SHORT_RETREAT, Advanced, Stopped

SMALL = """\
digit = [0-9]
IF    if
ID    [a-z]([a-z]|digit)*
INT   {digit}+
REAL  {digit}+"."{digit}+
DOTS  ".."
skip  [ \\t\\n]+
"""


def cut(rules, text):
    return [(token.name, token.text) for token in Lexer(rules).tokens(text)]


def refusal(rules, text=""):
    with pytest.raises(CompileError) as caught:
        Lexer(rules).tokens(text)
    return caught.value.diagnostics


def test_the_longest_match_wins_and_then_the_earlier_rule():
    assert cut(SMALL, "if iffy i") == [("IF", "if"), ("ID", "iffy"), ("ID", "i")]
    assert Lexer(SMALL).warnings == []


def test_a_scanner_retreats_to_where_it_last_accepted():
    assert cut(SMALL, "1..2.5") == [("INT", "1"), ("DOTS", ".."), ("REAL", "2.5")]


def test_a_scanner_does_not_undo_a_token_to_make_the_rest_fit():
    [error] = refusal("A a\nAB ab\nBC bc", "abc")
    assert error.column == 3


def test_a_token_knows_its_line_and_column():
    last = Lexer(SMALL).tokens("x\n  y")[-1]
    assert (last.span.line, last.span.column) == (2, 3)


def test_a_name_or_skip_may_head_several_rules():
    rules = 'N [0-9]+\nskip " "\nN 0x[0-9a-f]+\nskip #.*\nSKIP skip'
    assert cut(rules, "1 0xf skip # 2") == [("N", "1"), ("N", "0xf"), ("SKIP", "skip")]


def test_minimisation_never_merges_states_that_announce_different_tokens():
    assert len(Lexer("A a\nB b").minimal_dfa().states) == 3
    assert len(Lexer("A a\nA b").minimal_dfa().states) == 2


@pytest.mark.parametrize("sign", ["=", "==", "===", "->", "=>", ":=", "::=", "→", "->>", "=<"])
def test_a_sign_after_a_name_can_be_the_whole_pattern(sign):
    assert cut(f"OP {sign}\nID x", f"x{sign}") == [("ID", "x"), ("OP", sign)]


@pytest.mark.parametrize("pattern", ["= | :=", "=|:=", ":= | =", "=\n  | :="])
def test_a_sign_before_a_bar_is_an_alternative(pattern):
    assert cut(f"SET {pattern}", "=:=") == [("SET", "="), ("SET", ":=")]


@pytest.mark.parametrize("sign", [" = ", "=", " =", "= ", " -> ", "\t→\t", "\u00a0=\u00a0"])
def test_a_sign_with_a_pattern_after_it_makes_a_definition(sign):
    assert cut(f"digit{sign}[0-9]\nN digit+", "42") == [("N", "42")]


def test_rules_read_the_same_however_an_editor_saved_them():
    pasted = "\ufeff// words\r\n  ID\u00a0[a-z]+ \r\n\r\nPLUS\t“+”"
    assert cut(pasted, "a+b") == [("ID", "a"), ("PLUS", "+"), ("ID", "b")]


@pytest.mark.parametrize(
    "operator", ["+", "(", ")", "*", "++", "||", "|", "[", "]", "{", "?", "*="]
)
def test_an_unquoted_operator_is_shown_with_its_quotes(operator):
    [error] = refusal(f"OP {operator}\nID [a-z]+")
    assert error.line == 1
    assert f'`OP "{operator}"`' in error.help
    assert cut(f'OP "{operator}"', operator) == [("OP", operator)]


def test_every_bad_rule_is_reported_at_once():
    errors = refusal("OP +|-\n[0-9]+ NUM\nWHILE\nID {letter}+")
    assert [error.line for error in errors] == [1, 2, 3, 4]
    assert '`OP "+" | "-"`' in errors[0].help


@pytest.mark.parametrize("rules", ["", "// nothing", "NUM = [0-9]+"])
def test_a_lexer_needs_a_rule(rules):
    assert "no rules" in refusal(rules)[0].message


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("N [0-9]*", "`N` matches the empty string"),
        ('N ""\nA a', "`N` matches only the empty string"),
        ("N ∅\nA a", "it matches nothing"),
        ("NUM = [0-9]+\nA a", "a definition that nothing uses"),
        ("DOT .", "any character"),
        ("REAL [0-9]+.[0-9]+", "any character"),
        ("PLUS '+'", "single quotes"),
        ("ID [a-z]+  // names", "part of the pattern"),
        ('INT [0-9]+\nREAL INT "." INT', "cannot use a rule"),
    ],
)
def test_a_rule_that_hardly_means_what_it_says_gets_a_warning(rules, words):
    assert words in Lexer(rules).warnings[0].message


@pytest.mark.parametrize(
    "rule", ["OTHER .", "CHAR '.'", "S '[^']*'", "XOR ^", "skip // .*", 'R [0-9]+"."', 'U "a // b"']
)
def test_an_everyday_rule_gets_no_warning(rule):
    assert Lexer(rule).warnings == []


def test_a_rule_that_never_wins_is_told_who_takes_its_matches():
    [warning] = Lexer("ID [a-z]+\nIF if").warnings
    assert warning.line == 2
    assert "`IF` can never win: `ID`" in warning.message
    assert [(note.span.line, note.label) for note in warning.notes] == [(1, "takes `if`")]


def test_several_rules_together_can_shut_one_out():
    [warning] = Lexer("A a\nB b\nEITHER [ab]").warnings
    assert [note.label for note in warning.notes] == ["takes `a`", "takes `b`"]


def test_an_empty_match_is_never_a_token():
    assert cut("N [0-9]*", "") == []
    assert refusal("N [0-9]*", "12x")[0].column == 3


def test_a_character_that_starts_no_token_is_an_error_at_its_place():
    [error] = refusal(SMALL, "x\n y @")
    assert (error.line, error.column) == (2, 4)
    assert "no token starts with `@`" in error.message


@pytest.mark.parametrize(("text", "why"), [('x"ab', "ends here"), ('x"ab\n', "with `\\n`")])
def test_an_unfinished_token_is_an_error_that_shows_both_its_ends(text, why):
    [error] = refusal('X x\nSTRING \\"[a-z]*\\"', text)
    assert (error.column, error.notes[0].span.column) == (2, 5)
    assert "`STRING`" in error.label
    assert why in error.notes[0].label


def test_no_character_is_read_more_than_a_fixed_number_of_times():
    events = []
    assert len(Lexer("A a\nB a*b").tokens("a" * 3000, events.append)) == 3000
    assert sum(isinstance(event, Advanced) for event in events) < 4 * 3000


def test_a_short_retreat_is_repeated_as_in_the_book():
    events = []
    Lexer("A a\nB a*b").tokens("a" * SHORT_RETREAT, events.append)
    assert {event.obstacle for event in events if isinstance(event, Stopped)} == {"end of input"}


def random_pattern(chance, depth):
    if depth == 0:
        return chance.choice(["a", "b", "c", "[ab]", "[^a]", "ab"])
    left, right = (random_pattern(chance, chance.randrange(depth)) for _ in "lr")
    repeated = f"({random_pattern(chance, 0)}){chance.choice(['*', '+', '?', '{2}'])}"
    return chance.choice([left + right, f"({left}|{right})", repeated + right, left + repeated])


def by_brute_force(rules, text):
    """The tokens, and where the scan fails if it does."""
    tokens, start = [], 0
    while start < len(text):
        ends = range(len(text), start, -1)
        matches = (
            (n, text[start:e]) for e in ends for n, p in rules if re.fullmatch(p, text[start:e])
        )
        if (best := next(matches, None)) is None:
            return start
        tokens += [best] * (best[0] != "skip")
        start += len(best[1])
    return tokens


def test_random_lexers_agree_with_trying_every_prefix_against_every_rule():
    chance, outcomes = random.Random(3), set()
    for _ in range(150):
        names = chance.choices(["P", "Q", "R", "S", "skip"], k=chance.randint(1, 5))
        rules = [(name, random_pattern(chance, chance.randrange(4))) for name in names]
        rules += [("LONG", "[ab]*cc"), ("ONE", "[abc]")] * chance.randrange(2)
        lexer = Lexer("\n".join(map(" ".join, rules)))
        for length in (1, 3, 6, 9, 3 * SHORT_RETREAT):
            text = "".join(chance.choices("abc", [9, 9, 1 if length > 9 else 9], k=length))
            try:
                found = [(token.name, token.text) for token in lexer.tokens(text)]
            except CompileError as error:
                found = error.diagnostics[0].span.start
            assert found == by_brute_force(rules, text), (rules, text)
            outcomes.add(type(found))
    assert outcomes == {int, list}
