import pytest

from glasscc import CompileError, Regex
from glasscc.automata.elimination import eliminate


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        *((f"a|{empty}", "a?") for empty in ("ε", "ϵ", "λ", r"\e", r"\epsilon", r"\varepsilon")),
        ("a|∅", "a"),
        (r"a \cup \emptyset", "a"),
        ("( a ∪ b )∗ · c", "(a|b)*c"),
        ("a^* b^{+}", "a*bb*"),
        ("（a｜b）＊", "(a|b)*"),
        ("a{2,3}", "aa|aaa"),
        ("a{2,}", "aaa*"),
        ("a{,2}b{0}", "ε|a|aa"),
        ("[a-c]", "a|b|c"),
        ("[]a-]", r"\]|a|-"),
        (r"\d[[:upper:]]", "[0-9][A-Z]"),
        (r"\x41\u00e9\u{1F600}", "Aé😀"),
        (r"a\ b", "a[ ]b"),
        (".", r"[^\n]"),
        ("x=y", "[x][=][y]"),
        ("digit = [0-9]\n{digit}+", "[0-9]+"),
        ("digit -> [0-9]\nletter → [a-z]\nletter(letter|digit)*", "[a-z][a-z0-9]*"),
        ("digit = [0-9]\nnumber = digit digit", "[0-9]{2}"),
        ("\ufeff// a remark\r\nd\u00a0=\u00a0a\r\n\td\u00a0b\r\n", "ab"),
        ("a |\n  // a remark\n  b\n| c", "[abc]"),
    ],
)
def test_two_spellings_mean_the_same(text, plain):
    assert Regex(text).counterexample(Regex(plain)) is None


def test_the_alphabet_fixes_what_a_dot_and_a_negated_class_range_over():
    assert Regex(".[^a]", alphabet="abc").counterexample(Regex("[abc][bc]")) is None


def test_plus_can_be_union_and_is_queried_where_it_looks_so():
    assert Regex("(0+1)*", plus_is_union=True).counterexample(Regex("[01]*")) is None
    assert "--plus-is-union" in Regex("(0+1)*").warnings[0].help


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("a(b|c", 1, 2, "never closed"),
        ("ab)", 1, 3, "closes nothing"),
        ("a[bc", 1, 2, "never closed"),
        ("ab]", 1, 3, "closes nothing"),
        ("a()", 1, 2, "empty"),
        ("a|", 1, 2, "nothing on its right"),
        ("(|a)", 1, 2, "nothing on its left"),
        ("a|*b", 1, 3, "nothing before it"),
        ("a{3,2}", 1, 2, "at least 3 but at most 2"),
        ("a{", 1, 2, "neither a count"),
        ("[z-a]", 1, 2, "lower to a higher"),
        ("a\\", 1, 2, "no character after it"),
        (r"(a)\1", 1, 4, "no escape"),
        (r"\bif", 1, 1, "no escape"),
        ("a{digit}", 1, 2, "`digit` is not defined"),
        ("digit = [0-9]\nx digt+", 2, 3, "did you mean `digit`"),
        ("list = a list", 1, 10, "cannot use itself"),
        ("d = a\nd = b\nd", 2, 1, "defined twice"),
        ("ab\ncd", 1, 1, "only the last line"),
        ("", 1, 1, "no expression"),
    ],
)
def test_a_mistake_gets_a_caret_and_a_sentence(text, line, column, words):
    with pytest.raises(CompileError) as caught:
        Regex(text)
    (diagnostic,) = caught.value.diagnostics
    assert (diagnostic.line, diagnostic.column) == (line, column)
    assert words in str(diagnostic) and "^" in str(diagnostic)


def chain(body, length):
    return "d0 = a\n" + "".join(f"d{n + 1} = {body.format(f'd{n}')}\n" for n in range(length))


TOO_BIG = {
    "exponential": ("(a|b)*a(a|b){30}", "DFA needs more than the limit of 100,000 states"),
    "counts": ("a{1000}{1000}", "NFA needs more than the limit of 100,000 states"),
    "a long count": ("a{" + "9" * 5000 + "}", "limit of 100,000 states"),
    "brackets": ("(" * 5000 + "a" + ")" * 5000, "limit of 1,000 levels"),
    "stars": ("a" + "*" * 5000, "limit of 1,000 levels"),
    "doubling": (chain("{0} {0}", 60), "limit of 100,000 states"),
    "renaming": (chain("{0}", 900) + "d900{99999}", "limit of 500,000 parts"),
    "definitions": (chain("a", 1001), "limit of 1,000 definitions"),
    "classes": ("".join(f"[^{chr(0x4E00 + n)}]" for n in range(5000)), "limit of 2,000,000 moves"),
    "text": ("a" * 2_000_000, "limit of 1 MB"),
}


@pytest.mark.parametrize("case", TOO_BIG)
def test_too_much_is_refused_with_the_name_of_the_limit(case):
    text, words = TOO_BIG[case]
    with pytest.raises(CompileError, match=words):
        Regex(text).minimal_dfa()


def test_nesting_up_to_the_limit_works():
    regex = Regex("(a|" * 990 + "b" + ")" * 990)
    assert regex.counterexample(Regex("a|b")) is None
    assert str(regex.pattern).count("|") == 990


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(a|b)*a(a|b){6}", "limit of 20,000 characters"),
        ("a{2000}", "limit of 1,000 states"),
        ("a{0,900}", "limit of 1,000 levels"),
    ],
)
def test_state_elimination_has_limits_too(text, words):
    with pytest.raises(CompileError, match=words):
        eliminate(Regex(text).minimal_dfa().nfa())
