import copy
import random

import pytest

from glasscc.attributes.formula_reader import names_assigned, read_action
from glasscc.attributes.formulas import Local, references
from glasscc.attributes.interpreter import Workspace, evaluate, substituted, uses_order, written
from glasscc.attributes.values import Term, show
from glasscc.diagnostics import GlassError
from glasscc.source import Source, Span


def whole(text):
    return Span(Source(text), 0, len(text))


def key(name):
    return name.name if isinstance(name, Local) else f"{name.occurrence}.{name.attribute}"


def run(text, given=None, workspace=None):
    known, workspace = dict(given or {}), workspace or Workspace()
    for statement in read_action(whole(text)):
        value = evaluate(statement, lambda name: known[key(name)], workspace)
        if statement.target:
            known[key(statement.target)] = value
    return known


def shown(formula, given=None):
    return show(run(f"A.x := {formula}", given)["A.x"])


def mistake(text, given=None):
    with pytest.raises(GlassError) as caught:
        run(text, given)
    return caught.value.diagnostics[0]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("3 × 5 + 4", "19"), ("2·3 − 1", "5"), ("10 - 3 - 2", "5"), ("2 ** 3 ** 2", "512"),
        ("-2 ^ 2", "-4"), ("2 ** -1 * 3", "1.5"), ("2³ + 2⁻²", "8.25"), ("2^{1 + 1} * 3", "12"),
        ("7 / 2", "3.5"), ("6 / 3", "2"), ("6.0 / 3", "2.0"), ("1 / 3 * 3 = 1", "true"),
        ("2 / 3", "0.666666666666…"), ("0.1 + 0.2", "0.3"), ("1e3 + .5", "1000.5"),
        ("13 + 1 / 2 ^ 2", "13.25"), ("1 + 2 ^ -60 > 1", "true"), ("9 ** 0.5", "3.0"),
        ("-7 div 2", "-3"), ("-7 mod 2", "-1"), ("5 div 2 / Float(2)", "1.0"), ("2(3 + 1)", "8"),
        ("1 ≠ 2 && 1 ≤ 1 and !(1 ≥ 2)", "true"), ("not 1 = 2", "true"), ("1 <> 1", "false"),
        ("1 == 2 || 2 == 2", "true"), ("true or false and false", "true"), ("0<-1", "false"),
        ("false and 1 / 0 = 1", "false"), ("if 1 = 1 then 2 else 1 / 0", "2"),
        ("if false then 1 else if true then 2 else 3", "2"), ("1 < 2 ? 3 : 4", "3"),
        ("‘a’ || “b” || 1 + 2", "'ab3'"), ("′+′ || ε", "'+'"), ("[1] || [2, 3]", "[1, 2, 3]"),
        ("max(1, 2.5) + min([4, 3]) + len('ab')", "7.5"), ("nil = null", "true"),
        ("array(2, integer) = array(2, integer)", "true"), ("error = 8", "false"),
        ("int = 'int'", "true"), ("new Node('+', new Leaf(id, 1))", "Node('+', Leaf(id, 1))"),
        ("new max(1, 2)", "max(1, 2)"), ("[newtemp, new Temp(), newLabel()]", "['t1', 't2', 'L1']"),
        ("array(2, array(3, integer)).elem.width", "12"), ("1 /* one */ + 1 // two in all", "2"),
        ("lookup(insert(insert(emptytable, x, 1), x, 2), 'x')", "2"),
        ("isin(emptytable, x)", "false"), ("'ldc ' || 3 ++ 'adi'", "ldc 3\nadi"),
    ],
)  # fmt: skip
def test_a_formula_has_the_value_that_its_book_gives_it(formula, expected):
    assert shown(formula) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("T'.inh + T₁′.syn + T'1.v", ["T'.inh", "T₁′.syn", "T'1.v"]),
        ("E_1.val-E_{2}.val", ["E_1.val", "E_{2}.val"]),
        ("var-list2.dtype", ["var-list2.dtype"]),
        ("A.v-based-num.val", ["A.v", "based-num.val"]),
        ("B.true-list", ["B.true-list"]),
        ("B.n-len(C.s) + B.m-1", ["B.n", "C.s", "B.m"]),
        ("B.n-n + n-B.m + nextinstr-M.i", ["B.n", "n", "n", "B.m", "M.i"]),
        ("<expr>[1].type", ["<expr>[1].type"]),
        ("gen(n'='E1.addr'+'T'.addr)", ["n", "E1.addr", "T'.addr"]),
        ("L.array.type.elem", ["L.array"]),
    ],
)
def test_primes_subscripts_and_hyphens_belong_to_the_right_names(formula, expected):
    (statement,) = read_action(whole(f"A.x = {formula}"), ["n"])
    assert [key(name) for name in references(statement.formula)] == expected


def test_a_formula_continues_over_a_line_break_on_either_side_of_an_operator():
    text = "A.x ← 1 +\n 2\n − 4\nA.y := if A.x = -1\n then 5\n else 6; A.z <- A.y\u00a0+\t1\n"
    assert run(text) == {"A.x": -1, "A.y": 5, "A.z": 6}


def test_knuth_writes_an_attribute_as_a_function_of_its_symbol():
    given = {"L₂.v": 6, "B.v": 1, "L₂.l": 3}
    known = run("v(L₁) = 2v(L₂) + v(B), l(L₁) = l(L₂) + 1, t(N) = pointer(B)", given)
    assert (known["L₁.v"], known["L₁.l"], show(known["N.t"])) == (13, 4, "pointer(B)")


def test_a_chain_of_assignments_gives_one_value_to_every_target():
    statements = read_action(whole("B.false = S1.next = S.next"))
    assert list(map(written, statements)) == ["B.false = S.next", "S1.next = S.next"]
    assert run("A.x = A.y = newlabel()") == {"A.x": "L1", "A.y": "L1"}


def test_code_joins_line_by_line():
    text = """begin = newlabel()
        S.code = label(begin) || B.code
              || gen(top.get(id.lexeme) '=' 'minus' E.addr)
              || gen('goto' begin)"""
    known = run(text, {"B.code": "", "id.lexeme": "a", "E.addr": "c"})
    assert show(known["S.code"]) == "L1:\na = minus c\ngoto L1"
    assert names_assigned(whole(text)) == ["begin"]


def test_a_test_can_be_put_together_before_it_is_generated():
    text = """test = E1.addr rel.op E2.addr
        B.code = if B.true ≠ fall then gen('if' test 'goto' B.true) else ''"""
    given = {"E1.addr": "x", "rel.op": "<", "E2.addr": 100, "B.true": "L2"}
    assert show(run(text, given)["B.code"]) == "if x < 100 goto L2"


def test_backpatching_fills_the_holes_and_says_which():
    workspace = Workspace()
    text = """B.t = makelist(nextinstr); B.f = makelist(nextquad + 1)
        gen('if' x '<' 100 'goto _'); emit('goto' _)"""
    known = run(text, workspace=workspace)
    assert workspace.added == (101,)
    before = workspace.copy()
    run("backpatch(merge(B.f, null), 102)", known, workspace)
    assert workspace.listing() == ["100: if x < 100 goto _", "101: goto 102"]
    assert (workspace.added, workspace.patched, before.code[1]) == ((), (101,), "goto _")


def test_a_declared_array_has_an_element_type_and_a_width():
    text = "top.put('a', array(2, array(3, int)), 0); L.a = top.get('a'); L.w = L.a.type.elem.width"
    assert run(text)["L.w"] == 12


@pytest.mark.parametrize(
    ("offset", "place", "code"), [(None, "a", []), (4, "t1", ["t1 := a [ 4 ]"])]
)
def test_an_if_statement_leaves_each_attribute_one_equation(offset, place, code):
    text = """if L.offset = null then E.place := L.place
        else begin t := newtemp; E.place := t; emit(t ':=' L.place '[' L.offset ']') end"""
    workspace = Workspace()
    assert run(text, {"L.offset": offset, "L.place": "a"}, workspace)["E.place"] == place
    assert workspace.code == code
    assert [s.target and key(s.target) for s in read_action(whole(text))] == ["t", "E.place", None]


@pytest.mark.parametrize(("flag", "printed"), [(True, ["1", "2"]), (False, ["3", "4 t1"])])
def test_the_effects_of_a_branch_keep_their_order(flag, printed):
    workspace = Workspace()
    text = "if (B.f) { print(1); print(2); t = 0 } else { print(3); t = newtemp; print(4, t) }"
    run(text, {"B.f": flag}, workspace)
    assert workspace.printed == printed


def test_only_effects_fresh_names_and_the_counter_depend_on_order():
    text = "A.a = f(1); A.b = gen('x'); A.c = [newtemp]; A.d = nextinstr + 1; addtype(1)"
    assert [uses_order(s) for s in read_action(whole(text))] == [False, False, True, True, True]


def test_values_are_put_into_an_equation_without_changing_its_meaning():
    (statement,) = read_action(whole("E.val = (E1.val)  × T.val² − T.val"))
    values = {"E1.val": 3, "T.val": -2}
    assert substituted(statement, lambda n: values[key(n)]) == "E.val = (3) × (-2)² − (-2)"


def test_a_real_is_a_float_that_stays_exact_when_copied():
    tenth = copy.deepcopy(run("A.x = 1 / 10")["A.x"])
    assert tenth == 0.1
    assert shown("B.x * 3", {"B.x": tenth}) == "0.3"


@pytest.mark.parametrize(
    ("text", "where", "words"),
    [
        ("A.x = 8 × error", "×", "the integer `8` and the constant `error`"),
        ("A.x = 5 / (2 - 2)", "/", "divides by zero in `5 / 0`"),
        ("A.x = 2.5 div 2", "div", "needs integers"),
        ("A.x = if 1 then 2 else 3", "1", "needs `true` or `false`"),
        ("A.x = 'a' || 'b' == 'ab'", "||", "cannot join"),
        ("A.x = (true = 1)", "=", "cannot compare"),
        ("A.x = 1 < 2 < 3", "<", "chained"),
        ("A.x = B.x C.x", "C", "an operator"),
        ("A.x = 7 // 2", "//", "comment"),
        ("A.x = 1 / 2B.x", "2", "two ways"),
        ("A.x = 'abc", "'", "not closed"),
        ("A.x = if true then 1", "1", "`else`"),
        ("A.x == 1", "==", "compares"),
        ("$$ = $1", "$", "no meaning"),
        ("gen(t = 1)", "=", "needs quotes"),
        ("gen(t '=' a < b)", "<", "needs quotes"),
        ("backpatch([100], 1)", "backpatch([100], 1)", "has not been generated"),
        ("gen('x'); backpatch([100], 1)", "backpatch([100], 1)", "no `_`"),
        ("if false then A.x = 1", "if false then A.x = 1", "gives `A.x` no value"),
        ("if nextinstr = 100 then { gen(1); gen(2) }", "nextinstr = 100", "could change"),
        ("if true then\n  f(1)\n  g(2)", "g", "indented"),
        ("A.x = 9**9**9", "**", "1,000 digits"),
        ("A.x = 1e999999999", "1e999999999", "1,000 digits"),
        ("A.x = " + "(" * 300, "(", "200 levels"),
        ("A.x = " + "1+" * 2000, "+", "2,000 tokens"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_where_it_stands(text, where, words):
    found = mistake(text)
    assert words in found.message
    assert found.span.text == where


@pytest.mark.parametrize(
    ("formula", "seed", "limit"),
    [
        ("A.x * A.x", 3, "1,000 digits"),
        ("A.x * A.x", 0.5, "1,000 digits"),
        ("A.x || A.x", "a", "100,000 characters"),
        ("A.x ++ A.x", "a", "100,000 characters"),
        ("[A.x, A.x]", 1, "100,000 characters"),
        ("pair(A.x, A.x)", 1, "100,000 characters"),
        ("pointer(A.x)", 1, "1,000 levels"),
        ("A.x || ''", "a" * 99_000, "5,000,000 steps"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_value_that_keeps_growing_meets_a_named_limit(formula, seed, limit):
    (statement,) = read_action(whole(f"A.x = {formula}"))
    values, workspace = [seed], Workspace()
    with pytest.raises(GlassError, match=limit):
        for _ in range(2000):
            values.append(evaluate(statement, lambda _: values[-1], workspace))
    assert show(values[-1])


ATOMS = "0 1 2 100 0.5 1e300 'a' '_' true nil int [] [100] B.x B.y newtemp nextinstr t"
OPERATORS = ["+", "-", "*", "/", "div", "mod", "**", "=", "!=", "<", ">=", "and", "or", "||", "++"]
CALLS = "max min len gen label makelist merge backpatch print array Float top.put top.get isin"
NOISE = [*"()[]{},;.'\"\n²?:-!", "if", "then", "else", "begin", "end", "new", "v(B)", "<-", "//"]


def random_formula(dice, depth):
    def part():
        return random_formula(dice, depth - 1)

    match dice.randrange(6) if depth else 0:
        case 0:
            return dice.choice(ATOMS.split())
        case 1 | 2:
            return f"( {part()} {dice.choice(OPERATORS)} {part()} )"
        case 3:
            return f"( if {part()} < {part()} then {part()} else - {part()} )"
        case 4:
            return f"{part()}.{dice.choice(['type', 'elem', 'width', 'base'])}"
    arguments = " , ".join(part() for _ in range(dice.randrange(4)))
    return f"{dice.choice(CALLS.split())}( {arguments} )"


def outcome(text):
    values = {"x": Term("array", (2, Term("int"))), "y": -3}

    def lookup(name):
        return values.get(getattr(name, "attribute", "y"), "a")

    workspace = Workspace()
    try:
        for statement in read_action(whole(text)):
            assert substituted(statement, lookup)
            assert show(evaluate(statement, lookup, workspace))
    except GlassError as error:
        span = error.diagnostics[0].span
        assert str(error) and 0 <= span.start <= span.end <= len(text)
        return type(error).__name__
    return "value"


def random_action(dice):
    start = dice.choice(["A.x =", "A.x =", "gen('goto _') ;", "if B.y < 0 then t ="])
    words = f"{start} {random_formula(dice, dice.randrange(1, 4))}".split()
    for _ in range(dice.choice([0, 0, 1, 3])):
        at = dice.randrange(len(words))
        words[at : at + dice.randrange(2)] = [dice.choice(NOISE)]
    return dice.choice([" ", " ", ""]).join(words)


def test_any_action_gives_a_value_or_a_diagnostic():
    dice = random.Random(5)
    outcomes = {outcome(random_action(dice)) for _ in range(4000)}
    assert outcomes == {"value", "CompileError", "RunError"}
