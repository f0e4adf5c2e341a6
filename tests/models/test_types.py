import random
from functools import cache
from itertools import combinations

import pytest

from glasscc import CompileError, Types, limits
from glasscc.tracing import Recorder

NAME, DECLARATION, STRUCTURE, NONE = 3, 2, 1, 0


def closeness(text, a="a", b="b"):
    comparison = Types(text).compare(a, b)
    return comparison.name + comparison.declaration + comparison.structural


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = int; b = int", DECLARATION),
        ("a: int; b: INTEGER", NAME),
        ("a = array [10] of int; b = a", DECLARATION),
        ("a = array [10] of int; b = array [10] of int", STRUCTURE),
        ("a, b: array [10] of int", NAME),
        ("a: array [10] of int; b: array [10] of int", STRUCTURE),
        ("t = ^int; a: t; b: t", NAME),
        ("t = ^int; u = t; a: t; b: u", DECLARATION),
        ("a = array [10] of int; b = array [0..9] of int", STRUCTURE),
        ("a = array [10] of int; b = array [1..10] of int", NONE),
        ("a = array [1..2, 0..3] of int; b = array [1..2] of array [0..3] of int", STRUCTURE),
        ("const n = 5; type i = 0..n-1; a = array [i] of char; b = array [n] of char", STRUCTURE),
        ("const m = maxint; type a = 0..m; b = 0..maxint", STRUCTURE),
        ("a = array [char] of int; b = array [boolean] of int", NONE),
        ("a = packed array [2] of char; b = array [2] of char", NONE),
        ("a = record x, y: int end; b = record X: int; Y: int end", STRUCTURE),
        ("a = record x, y: int end; b = record y, x: int end", NONE),
        ("a = record x: int end; b = union x: int end", NONE),
        ("a = ↑int; b = pointer to int", STRUCTURE),
        ("pointer = ^int; a = pointer; b = pointer", DECLARATION),
        ("string = array [9] of char; a: string; b: array [9] of char", STRUCTURE),
        ("a = proc(int, int) real; b = function(x, y: integer): real", STRUCTURE),
        ("a = proc(int): void; b = procedure(x: int)", STRUCTURE),
        ("a = proc(int); b = procedure(var x: int)", NONE),
        ("function a(x, y: char): ↑integer; b: proc(char, char): ^int", STRUCTURE),
        ("a = (red, green); b = (Red, Green)", STRUCTURE),
        ("a = (red, green); b = (green, red)", NONE),
        ("a = 'a'..'z'; b = 'A'..'Z'", NONE),
        ("d = (mon, tue); a = mon..tue; b = 0..1", NONE),
        ("a = -1..1; b = -1 .. +1", STRUCTURE),
        ("a = set of char; b = file of char", NONE),
        ("a = ^a; b = ^^b", STRUCTURE),
        ("a = proc(a); b = proc(proc(b))", STRUCTURE),
        ("a = record n: ^b end; b = record n: ^a end", STRUCTURE),
    ],
)
def test_each_pair_is_as_close_as_louden_says(text, expected):
    assert closeness(text) == closeness(text, "b", "a") == expected


def test_the_dragon_books_five_pointers_have_three_types_in_pascal():
    text = """program lists(input, output);
        TYPE link = ↑cell; { forward }
             cell = RECORD info: integer; (* and *) next: link END;
        VAR next: link; last: link; p: ↑cell; q, r: ↑cell;
        begin end."""
    pairs = combinations(["next", "last", "p", "q", "r"], 2)
    found = {pair: closeness(text, *pair) for pair in pairs}
    assert {pair for pair in found if found[pair] == NAME} == {("next", "last"), ("q", "r")}
    assert set(found.values()) == {NAME, STRUCTURE}


def test_line_breaks_serve_as_semicolons_however_the_text_was_saved():
    text = "\ufeffa\u00a0= record\r\n\tx: int // one\r\n\tf: proc()\r\n\ty: real\r\nend\r\nb = a"
    assert closeness(f"{text}\r\nc = record x: int; f: proc(); y: real end", "b", "c") == STRUCTURE


@pytest.mark.parametrize(
    ("a", "b", "path"),
    [
        ("int", "real", ""),
        (
            "record next: ^a; value: int end",
            "record next: ^record next: ^b; value: real end; value: int end",
            ".next^.value",
        ),
        ("array [2, 3] of int", "array [2, 4] of int", "[]"),
        ("proc(int, ^int)", "proc(int, ^char)", "(#2)^"),
        ("proc(): int", "proc()", "()"),
        (
            "record case k: bool of true: (r: real); false: () end",
            "record case k: bool of true: (r: int); false: (); end",
            ".r",
        ),
    ],
)
def test_a_path_leads_to_the_first_difference(a, b, path):
    assert Types(f"a = {a}; b = {b}").compare("a", "b").path == path


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("node = int; p = ^nod", "nod", "did you mean `node`?"),
        ("a = int; a = real", "a", "defined twice"),
        ("T = int; t: T", "t", "capitals"),
        ("a = record x: int; x: real end", "x", "defined twice"),
        ("a = (x, y, x)", "x", "defined twice"),
        ("a = b; b = a", "a", "only another name for itself"),
        ("a = record x: array [2] of a end", "a", "holds itself"),
        ("x: int; y: x", "x", "a variable, not a type"),
        ("a = array [real] of int", "array [real] of int", "cannot be the index"),
        ("a = array [0] of int", "0", "above 0"),
        ("a = array [] of int", "]", "a size"),
        ("a = array [1..n] of int", "n", "no constant `n`"),
        ("a = array [2] int", "int", "expected `of`"),
        ("a = 5..1", "5..1", "empty"),
        ("a = 1..'z'", "1..'z'", "different types"),
        ("a = 1.5..2", "1.5", "not an integer"),
        ("a = (x, y); b = (y, x); c = x..y", "x", "two enumerations"),
        ("a = record x: int\nb = int", "b", "still open"),
        ("a = recrod x: int end", "recrod", "did you mean `record`?"),
        ("a = recrod\n x: int\nend", "end", "misspelt"),
        ("a = int b = int", "b", "`;` or a new line"),
        ("a =\nb = int", "b", "expected a type"),
        ("a = int { oops", "{", "no `}`"),
        ("int x;", "x", "`x, y: t`"),
        ("// nothing", "", "no types"),
        ("a = 1.." + "9" * 5000, "9" * 5000, "20 digits"),
        ("a = " + "^" * 2000 + "int", "^", "1,000 levels"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_gets_one_caret_and_a_sentence(text, marked, words):
    with pytest.raises(CompileError) as caught:
        Types(text)
    [diagnostic] = caught.value.diagnostics
    assert diagnostic.span.text == marked
    assert words in str(diagnostic)


def test_mistakes_in_separate_declarations_are_all_reported():
    with pytest.raises(CompileError) as caught:
        Types("a = array 3 of int\nb = a\nc = ^")
    assert [diagnostic.line for diagnostic in caught.value.diagnostics] == [1, 3]


def test_declarations_with_words_missing_are_read_or_refused():
    text = """const n = 2 ; type a = packed array [ 1 .. n - 0 , ( p , q ) ] of ^ a ; r = record
        x , y : set of 'a' .. 'z' ; case k : bool of true : ( f : proc ( var z : a ) : r ) end ;
        var v : r"""
    words = text.split()
    chance, refused = random.Random(5), 0
    assert Types(" ".join(words)).names == ["a", "r", "v"]
    for _ in range(500):
        kept = [chance.choice(words) if chance.random() < 0.02 else word for word in words]
        try:
            Types(" ".join(kept[: chance.randint(1, 2 * len(kept))]))
        except CompileError as error:
            refused += bool(str(error))
    assert 0 < refused < 500


def test_the_deepest_nesting_and_far_longer_chains_of_names_can_be_compared():
    deep = "record f: " * (limits.NESTING - 1) + "int" + " end" * (limits.NESTING - 1)
    assert closeness(f"a = {deep}; b = {deep}") == STRUCTURE
    chain = "".join(f"t{i} = ^t{i + 1}\n" for i in range(15_000))
    assert Types(f"{chain}t15000 = int; b = ^b").compare("t0", "b").path == "^" * 15_000


@pytest.mark.parametrize(
    "text",
    [
        "a60 = int; b60 = int\n"
        + "".join(f"{t}{i} = record l, r: {t}{i + 1} end\n" for t in "ab" for i in range(60)),
        "".join(
            f"{t}{i} = ^{t}{(i + 1) % n}\n" for t, n in [("a", 60), ("b", 61)] for i in range(n)
        ),
    ],
    ids=["sharing", "cycles of different lengths"],
)
def test_a_comparison_takes_no_more_steps_than_the_graph_has_edges(text):
    assert Types(text).compare("a0", "b0", Recorder(room=250)).structural


def random_definitions(chance, count):
    """Each is a tuple: a tag, and then the indices of the types that it is made from."""
    for i in range(count):
        tags = ["int", "real"] + ["^", "proc"] * 4 + ["alias", "record", "array"] * 2 * (i > 0)
        tag = chance.choice(tags)
        arity = {"int": 0, "real": 0, "record": 2, "proc": 2}.get(tag, 1)
        yield tag, *(chance.randrange(count if tag in ("^", "proc") else i) for _ in range(arity))


FORMS = {
    "alias": "t{}",
    "^": "^t{}",
    "array": "array [2] of t{}",
    "record": "record x: t{}; y: t{} end",
    "proc": "proc(t{}): t{}",
}
STEPS = {"^": ["^"], "array": ["[]"], "record": [".x", ".y"], "proc": ["(#1)", "()"]}


@pytest.mark.parametrize("seed", range(150))
def test_structural_equivalence_agrees_with_unrolling_and_the_others_imply_it(seed):
    count = 7
    definitions = list(random_definitions(random.Random(seed), count))
    lines = [FORMS.get(tag, tag).format(*parts) for tag, *parts in definitions]
    types = Types("\n".join(f"t{i} = {line}\nv{i}: t{i}" for i, line in enumerate(lines)))

    def top(i):
        return top(definitions[i][1]) if definitions[i][0] == "alias" else definitions[i]

    @cache
    def unrolled(i, depth):
        tag, *parts = top(i)
        return (tag, *(unrolled(part, depth - 1) for part in parts)) if depth else ()

    def tag_at(i, path):
        if not path:
            return top(i)[0]
        tag, *parts = top(i)
        [(step, part)] = [s for s in zip(STEPS[tag], parts, strict=True) if path.startswith(s[0])]
        return tag_at(part, path.removeprefix(step))

    for a, b in combinations(types.names, 2):
        found, i, j = types.compare(a, b), int(a[1:]), int(b[1:])
        # Two states of a machine with n states that differ at all do so within n steps.
        assert found.structural == (unrolled(i, count + 1) == unrolled(j, count + 1))
        assert found.name <= found.declaration <= found.structural
        assert found.name == (i == j)
        assert found.structural or tag_at(i, found.path) != tag_at(j, found.path)
