import pytest

import glasscc
from glasscc_widgets import colouring
from glasscc_widgets.code_pictures import PICTURES
from glasscc_widgets.symbols.pictures import symbols

PROGRAMS = {
    "cmm": """struct P { int x; int v[2]; };
        int bump(struct P p) { p.x = p.x + 1; return 0; }
        int main() { struct P a, b; int for = read(); a.x = for; b = a; return write(bump(b)); }""",
    "minidecaf": """int g = 2;
        int first(int v[]) { return v[0]; }
        int main() { int v[2] = {1}; for (int i = 0; i < g; i = i + 1) v[i] = ~i; return first(v); }
        """,
    "cminus": "int v[3]; void main(void) { float x; x = 1.; v[x] = input(); output(v[1]); }",
    "c0": r"""CONST INT Top = 2;
        VOID Main() { INT n; SCANF(N); Switch (n) { Case 1: Printf("a\", top); Default: ; } }""",
}


def translated(dialect, source=None):
    return glasscc.compile(source or PROGRAMS[dialect], dialect=dialect).translation


def coloured(dialect, text):
    return [(m.lastgroup, m[0]) for m in colouring.SOURCE[dialect].finditer(text)]


@pytest.mark.parametrize("dialect", PROGRAMS)
def test_every_picture_of_c_draws_a_course_language_too(dialect):
    translation = translated(dialect)
    for draw in (*PICTURES.values(), symbols):
        assert "main" in draw(translation).text.lower(), draw.__name__


def test_only_a_dialects_own_keywords_and_comments_are_coloured():
    assert coloured("cmm", "int for; // x") == [("purple", "int"), ("quiet", "// x")]
    assert coloured("cminus", "void char // x") == [("purple", "void")]
    assert coloured("c0", r'PrintF("a\", If)') == [
        ("purple", "PrintF"),
        ("red", r'"a\"'),
        ("purple", "If"),
    ]


def test_the_kind_int_is_coloured_as_a_number_in_cmm():
    html = PICTURES["tokens"](translated("cmm", "int main() { return 7; }")).html
    before_seven, before_int = (html.partition(f"<code>{t}</code>")[0] for t in ("7", "int"))
    assert "gc-orange" in before_seven.rpartition("<span")[2]
    assert "gc-purple" in before_int.rpartition("<span")[2]


def test_a_short_list_nests_as_the_course_draws_it_and_a_long_one_is_flattened():
    def lists(count):
        source = "int main() { int a; " + "a = 1;" * count + "}"
        return PICTURES["tree"](translated("cmm", source)).text.count("StmtList")

    assert lists(3) == 3
    assert lists(3000) == 1


@pytest.mark.parametrize("dialect", PROGRAMS)
def test_a_large_parse_tree_is_drawn_one_definition_at_a_time(dialect):
    functions = [f"int f{'x' * n}(int a) {{ return (a + 1); }}" for n in range(40)]
    main = {"cminus": "void main(void) {}", "c0": "void main() {}"}.get(dialect, "int main() {}")
    text = PICTURES["tree"](translated(dialect, "\n".join([*functions, main]))).text
    assert "shown in turn" in text
    assert "outline" not in text


def test_the_tree_shows_what_a_dialect_does_unasked():
    assert "= (copy 12 bytes)" in PICTURES["ast"](translated("cmm")).text
    assert "else: neg_idx_except( )" in PICTURES["ast"](translated("cminus")).text
