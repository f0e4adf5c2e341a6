import random

import pytest

from glasscc import limits
from glasscc.diagnostics import CompileError, Report
from glasscc.frontend import syntax
from glasscc.frontend.dialects import repairs
from glasscc.frontend.dialects.cmm import reader
from glasscc.source import Source

PROGRAM = """\
struct Point {
    int x, y;
};
int grid[4][5];
int area(struct Point p, int scale[2]) {
    int width = p.x * scale[0];
    int height = p.y * scale[1];
    if (width < 0 || height < 0) {
        return -(width * height);
    }
    while (width > 100)
        width = width / 2;
    grid[1][2] = area(p, scale) + 1;
    write(grid[1][2]);
    return width * height;
}
"""


def read(text):
    source, report = Source.read(text), Report()
    return reader.parse(source, reader.tokenize(source, report), report), report.diagnostics


def errors(text):
    return [(d.course_code, d.line) for d in read(text)[1]]


def dump(text):
    source = Source.read(text)
    return reader.parse_tree(source, reader.tokenize(source, Report())).dump()


def in_main(*lines):
    return "int main() {\n" + "\n".join(lines) + "\nreturn 0;\n}\n"


def test_precedence_settles_every_conflict_of_the_grammar():
    assert reader.PARSER.driver.tables.warnings == []


def test_the_dump_nests_lists_to_the_right_and_leaves_out_what_is_empty():
    assert dump("\nstruct {} a,\nb;") == (
        "Program (2)\n  ExtDefList (2)\n    ExtDef (2)\n      Specifier (2)\n"
        "        StructSpecifier (2)\n          STRUCT\n          LC\n          RC\n"
        "      ExtDecList (2)\n        VarDec (2)\n          ID: a\n        COMMA\n"
        "        ExtDecList (3)\n          VarDec (3)\n            ID: b\n      SEMI\n"
    )


@pytest.mark.parametrize(
    ("text", "leaf"),
    [
        ("0x1F", "INT: 31"),
        ("017", "INT: 15"),
        ("2147483648", "INT: 2147483648"),
        ("2.3e-5", "FLOAT: 0.000023"),
        ("09.5", "FLOAT: 9.500000"),
        (".5E1", "FLOAT: 5.000000"),
        ("16777217.0", "FLOAT: 16777216.000000"),
    ],
)
def test_a_number_is_dumped_by_its_value(text, leaf):
    assert f" {leaf}\n" in dump(in_main(f"{text};"))


def test_all_six_relations_share_one_level():
    unit, _ = read(in_main("a == b < c;"))
    comparison = unit.items[0].body.items[0].expression
    assert (comparison.op, comparison.left.op) == ("<", "==")


def test_a_file_saved_on_windows_reads_the_same():
    assert dump("\ufeff" + PROGRAM.replace("\n", "\r\n").replace("  ", "\u00a0\t")) == dump(PROGRAM)


@pytest.mark.parametrize(
    "text", ["09", "0x1G", "0x", "1.05e", "1.e+", "4294967296", "9" * 5000, "~b", "b & c", "b ＋ c"]
)
def test_a_bad_token_is_type_a_with_no_type_b_beside_it(text):
    assert errors(in_main(f"a = {text};")) == [("A", 2)]


@pytest.mark.parametrize("text", ["2g", "1b10", ".20", "1.", "0.12.3", "1e5", "1 */"])
def test_other_odd_numbers_split_into_tokens_and_are_type_b(text):
    assert errors(in_main(f"a = {text};")) == [("B", 2)]


def test_a_comment_that_never_closes_is_type_b_where_it_opens():
    assert errors(in_main("a = 1;", "/* a = 2;")) == [("B", 3)]


def test_each_missing_semicolon_shows_on_the_line_of_the_next_token():
    assert errors(in_main("a = 1", "b = 2", "", "c = 3;")) == [("B", 3), ("B", 5)]


def test_a_repair_does_not_hide_a_late_declaration_on_the_next_line():
    assert errors(in_main("a = 0;", "a[3]] = 1;", "int n, m;", "int k;")) == [
        ("B", 3),
        ("B", 4),
        ("B", 5),
    ]


def test_a_broken_declaration_does_not_make_the_next_one_late():
    assert errors(in_main("unsigned long a;", "Point p;", "int b;")) == [("B", 2), ("B", 3)]


def test_a_missing_brace_is_one_mistake():
    assert errors("int f() {\nreturn 1;\nint g() {\nreturn 2;\n}\nint h() {}") == [("B", 3)]
    assert errors(in_main("if (a)", "a = 1;", "}", "a = 2;")) == [("B", 5)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (in_main("for (i = 0; i < 3; i++) { a = 1; }"), "no `for` loop"),
        (in_main("for (int i = 0;", "i < 3;", "i += 1) a = 1;"), "no `for` loop"),
        (in_main("do {", "a = 1;", "} while (a);"), "no `do` loop"),
        (in_main("a = a % 2;"), "no `%`"),
        (in_main("a++;"), "no `++`"),
        (in_main("++a;"), "no `++`"),
        (in_main("a--;"), "no `--`"),
        (in_main("a *= 2;"), "no `*=`"),
        (in_main("a = a << 2;"), "no `<<`"),
        (in_main("a = +2;"), "no unary `+`"),
        (in_main("a = p->x;"), "no `->`"),
        (in_main("a = (int) b;"), "no casts"),
        (in_main("a = b ? 1 : 2;"), "no `?:`"),
        (in_main("a = 1.5f;"), "no suffixes"),
        (in_main("a = .5;"), "both sides"),
        (in_main("a = 1, b = 2;"), "no comma operator"),
        (in_main("while (a);"), "no empty statement"),
        (in_main("return;"), "no `return` without a value"),
        (in_main("a = 1;", "int b;"), "no declaration after a statement"),
        (in_main("int a[2] = {1, 2};"), "no initialiser in braces"),
        (in_main("int a[n];"), "one integer literal"),
        (in_main("int *p;"), "no pointers"),
        (in_main("char c;"), "no `char`"),
        (in_main("const int c = 1;"), "no `const`"),
        (in_main("Point p;"), "with the word `struct`"),
        (in_main("a = 'x';"), "no characters"),
        (in_main('printf("%d // \\n", a);'), "no strings"),
        ("int a = 1;", "no initialiser for a global"),
        ("int f(int a[]) { return 0; }", "no `[]` without a length"),
        ("int f(int);", "every parameter has a name"),
        ("void f() {}", "no `void`"),
        ("int main(void) { return 0; }", "no `void`"),
        ("#include <stdio.h>\nint a;", "no preprocessor"),
    ],
)
def test_valid_c_is_refused_once_by_naming_what_is_missing(text, words):
    assert [words in d.message for d in read(text)[1]] == [True], read(text)[1]


def test_mistakes_on_separate_lines_are_each_reported_as_if_alone():
    chance, lines = random.Random(1), PROGRAM.splitlines()
    for _ in range(60):
        broken, expected = list(lines), []
        for index in sorted(chance.sample([1, 3, 5, 6, 8, 11, 12, 13, 14], 3)):
            words = lines[index].split()
            words.insert(chance.randrange(1, len(words) + 1) - 1, chance.choice(")]=%"))
            broken[index] = " ".join(words)
            expected += errors("\n".join([*lines[:index], broken[index], *lines[index + 1 :]]))
        assert errors("\n".join(broken)) == expected, "\n".join(broken)


def test_any_run_of_tokens_is_read_to_its_end():
    chance, words = random.Random(2), [*PROGRAM.split(), "for (", "do", "@", "/*", "\n", "\n"]
    for _ in range(100):
        found = errors(" ".join([")", *chance.choices(words, k=25)]))
        assert found[0][1] == 1
        assert len({line for _, line in found}) == len(found)


def test_a_long_list_is_flat_in_the_ast_and_needs_no_recursion_in_the_dump():
    text = in_main(*["a;"] * 2000)
    assert (
        sum(isinstance(n, syntax.ExpressionStatement) for n in read(text)[0].items[0].body.items)
        == 2000
    )
    assert dump(text).count("StmtList") == 2001


def test_each_limit_is_named_when_it_is_passed(monkeypatch):
    with pytest.raises(CompileError, match="1,000 levels"):
        read(in_main("(" * 1100 + "1" + ")" * 1100 + ";"))
    with pytest.raises(CompileError, match="1 MB"):
        read(" " * (limits.SOURCE_SIZE + 1))
    with pytest.raises(CompileError, match="200 errors"):
        read("@\n" * 300)
    assert "200 errors" in read(in_main(*["a b;"] * 300))[1][-1].message
    monkeypatch.setattr(limits, "TREE_DUMP_SIZE", limits.MEGABYTE)
    with pytest.raises(CompileError, match="tree passes the limit of 1 MB"):
        dump(in_main(*["a;"] * 1000))


def test_the_search_for_repairs_turns_hasty_in_text_that_is_all_mistakes(monkeypatch):
    tried, try_repair = [], repairs.Mender._try
    monkeypatch.setattr(repairs, "THOROUGH_TRIALS", 1000)
    monkeypatch.setattr(repairs.Mender, "_try", lambda *a: tried.append(a) or try_repair(*a))
    _, faults = read(in_main("write(" + "read())" * 150 + ";"))
    assert "`read`" in faults[0].message
    assert len(tried) < 20_000
