import glasscc
from glasscc.ir.tuples import Target, ValueOf, entry_text, quadruples, triples


def function(body):
    source = f"int f(int a, int b, int c, int *p) {{ {body} }} int main(void) {{ return 0; }}"
    return glasscc.compile(source).translation.module.functions[0]


def spelled(rows):
    entries = [(row.op, row.arg1, row.arg2, getattr(row, "result", None)) for row in rows]
    return [" ".join(filter(None, map(entry_text, row))) for row in entries]


def test_the_dragon_books_example_has_the_books_triples():
    assert spelled(triples(function("a = b * -c + b * -c; return a;"))) == [
        "minus c",
        "* b (0)",
        "minus c",
        "* b (2)",
        "+ (1) (3)",
        "= a (4)",
        "return a",
    ]


def test_a_quadruple_names_its_result():
    assert spelled(quadruples(function("return a + b * c;"))) == [
        "* b c t1",
        "+ a t1 t2",
        "return t2",
    ]


def test_a_store_is_one_quadruple_but_two_triples():
    store = function("*p = a; return 0;")
    assert spelled(quadruples(store))[:-1] == ["*= a p"]
    assert spelled(triples(store))[:-1] == ["*= p", "= (0) a"]


def test_a_temporary_that_two_rows_assign_keeps_its_name():
    rows = spelled(triples(function("return a ? b : c;")))
    assert {"= t1 b", "= t1 c", "return t1"} <= set(rows)


def test_a_jump_names_the_row_after_its_label_in_each_numbering():
    loop = function("a = a + 1; while (a < b) *p = 7; return c;")
    for rows in (quadruples(loop), triples(loop)):
        entries = [e for r in rows for e in (r.arg1, r.arg2, getattr(r, "result", None))]
        reached = {spelled(rows)[e.row].removeprefix("if ") for e in entries if type(e) is Target}
        assert {text[:6] for text in reached} == {">= a b", "return"}


def test_a_triple_uses_only_the_values_of_earlier_rows():
    rows = triples(function("while (a && p[b]) p[a--] = f(a, b + 1, c ? 2 : 3, p); return a;"))
    uses = [(e.row, n) for n, r in enumerate(rows) for e in (r.arg1, r.arg2) if type(e) is ValueOf]
    assert len(uses) > 5
    assert all(used < user for used, user in uses)
