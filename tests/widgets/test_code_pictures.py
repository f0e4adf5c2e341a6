import re

import pytest
from markupsafe import Markup

import glasscc
from glasscc import limits
from glasscc_widgets import colouring
from glasscc_widgets.code_pictures import PICTURES, listing
from glasscc_widgets.drawing import draw

EVERY_CONSTRUCT = r"""
#define N 3
struct point { int x; double y; char name[4]; } origin = {1, 2.5, "ab"}, *here = &origin;
int main(void) {
    int v[N] = {3, 1}, *p = v + 1;  /* <b>
    </pre> */
    struct point all[2] = {origin, {4, 5, "c"}};
    for (int i = 0; i < N && !*p; i++, --p) { if (v[i]) continue; else break; }
    do v[0] *= 1.5; while (0);
    while (-v[1] > (char) sizeof v) ;
    switch (here->x) { case 1: default: printf("</script>\\ $%d$\n", p ? all[0].x : 'a'); }
    return 0;
}"""


def drawn(name, source):
    return PICTURES[name](glasscc.compile(source).translation)


def outline(name, source):
    return [line.strip() for line in drawn(name, source).text.splitlines()]


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_stands_alone_and_keeps_the_users_text_as_text(name):
    html = drawn(name, EVERY_CONSTRUCT).html
    assert html.count("</script>") == html.count("<script>")
    assert html.count("</pre>") == html.count("<pre ")
    assert "&lt;/script&gt;" in html
    assert not re.search(r' id="|https?:', html)


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_of_nothing_still_says_something(name):
    assert drawn(name, "// nothing").text.strip()


def test_tokens_are_those_after_macro_expansion_on_the_line_of_the_use():
    picture = drawn("tokens", "#define N 42\nint x = N;")
    assert picture.text == "2  INT‹int›  ID‹x›  ASSIGN‹=›  INTEGER‹42›  SEMICOLON‹;›"
    assert picture.html.count('title="from N"') == 1


def test_the_leaves_of_the_parse_tree_spell_the_program():
    source = "int f ( int n ) { return ( n + 1 ) * 2 ; }"
    assert [line for line in outline("tree", source) if line in source.split()] == source.split()


def test_the_ast_shows_each_implicit_conversion_above_what_it_converts():
    assert drawn("ast", "int f(char c) { return c + 0.5f; }").text.splitlines() == [
        "int f(char c)",
        "  return",
        "    to int",
        "      + : float",
        "        to float",
        "          c : char",
        "        0.5f : float",
    ]


@pytest.mark.parametrize(
    ("statement", "conversions"),
    [
        ("c += 1.5;", ["to char, to store", "to double"]),
        ("c++;", ["to char, to store", "to int"]),
        ("n += c;", ["to int"]),
        ("n++; +n; n = n; (char) n;", []),
        ("+c;", ["to int"]),
        ("p = a;", ["to char *"]),
        ("a[c];", ["to char *", "to int"]),
        ("sizeof a; &a;", []),
        ("sqrt(n);", ["to double"]),
        ("strlen(p);", ["to const char *"]),
        ('printf("%f", 1.5f);', ["to const char *", "to char *", "to double"]),
        ("return p;", ["to const char *"]),
        ("return 0;", ["to const char *"]),
        ("n ? n : 0.5;", ["to double"]),
        ("struct { float x; const char *s; } r = {n, p};", [".x: to float", ".s: to const char *"]),
        ("static double d = 1;", ["to double"]),
        ("switch (c) {}", ["on: to int"]),
    ],
)
def test_the_ast_shows_every_conversion_that_c_makes_and_no_other(statement, conversions):
    lines = outline("ast", f"const char *f(char c, int n, char *p) {{ char a[2]; {statement} }}")
    assert [line for line in lines if re.match(r"(\S+: )?to ", line)] == conversions


def test_the_ast_tells_increments_from_compound_assignments():
    lines = outline("ast", "void f(int n, int *p) { n++; --n; n += 1; *++p += 1; }")
    operators = [line.split()[0] for line in lines if re.search(r"\+|-", line)]
    assert operators == ["…++", "--…", "+=", "+=", "++…"]


def test_the_ast_names_the_part_that_each_initial_value_fills():
    lines = outline("ast", EVERY_CONSTRUCT)
    assert {".y: 2.5 : double", '.name: "ab" : char[3]', "[1].x: 4 : int"} <= set(lines)
    assert "[0]: origin : struct point" in lines


def test_only_the_function_that_is_too_large_becomes_an_outline():
    source = "int small(void) { return 1; } void large(int n) {" + "n = n + 1;" * 40 + "}"
    for name in ("ast", "tree"):
        picture = drawn(name, source)
        assert picture.html.count("</svg>") == 1
        assert "shown as an outline" in picture.text


@pytest.mark.parametrize("name", ["ast", "tree"])
def test_the_deepest_expression_that_compiles_can_be_shown(name):
    source = "int f(int n) { return " + "n + " * (limits.NESTING - 10) + "42; }"
    assert "42" in drawn(name, source).text


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_keeps_to_the_size_limit_and_says_what_it_left_out(name, monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_SIZE", 40_000)
    picture = drawn(name, "".join(f"int f{n}(int n) {{ return n * 2; }}\n" for n in range(150)))
    assert picture.size <= limits.PICTURE_SIZE
    assert "f0" in picture.text
    assert "Only the first" in picture.text


def test_the_library_is_folded_out_of_listings():
    text = drawn("mips", 'int main(void) { puts("hi"); }').text
    assert text.endswith("The library's code is left out: `puts`.")
    assert re.search(r"jal +\S*puts", text)
    assert "puts:" not in text


@pytest.mark.parametrize("language", [colouring.C, colouring.IR, colouring.MIPS])
def test_colouring_changes_no_character_and_keeps_each_line_whole(language):
    lines = colouring.coloured(EVERY_CONSTRUCT, language)
    bare = [Markup(re.sub(r"</?span[^>]*>", "", line)).unescape() for line in lines]
    assert bare == EVERY_CONSTRUCT.split("\n")
    assert all(line.count("<span") == line.count("</span>") for line in lines)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("(3) if i >= 10 goto (9)", "blue (3), purple if, orange 10, purple goto, blue (9)"),
        ("top: ifFalse x goto L1", "blue top:, purple ifFalse, purple goto, blue L1"),
        ("param *p", "purple param"),
        ("y = call f, 2", "purple call, blue f, orange 2"),
        ("4. halt", "blue 4., purple halt"),
        ("IF n <= #0 GOTO done", "purple IF, orange #0, purple GOTO, blue done"),
        ("t1:double := CALL libc.sqrt", "purple CALL, blue libc.sqrt"),
        ("param := read * halt", ""),
        ("IF read < call GOTO L1", "purple IF, purple GOTO, blue L1"),
    ],
)
def test_three_address_code_is_coloured_in_both_notations_but_its_variables_are_not(line, expected):
    [html] = colouring.coloured(line, colouring.IR)
    found = re.findall(r'"gc-(\w+)"> *([^<]*)', html)
    assert ", ".join(map(" ".join, found)) == expected


def test_a_comment_that_would_run_into_the_next_processors_pane_gives_way():
    translation = glasscc.compile("int f(int a, int b) { return a % b; }").translation
    picture = PICTURES["stages"](translation, ["riscv", "x86"])
    assert re.search(r"zero_divisor +# …", picture.text)
    assert "# give back the frame" in picture.text


def test_a_listing_shows_every_real_instruction_of_a_pseudo_instruction():
    program = glasscc.assemble("main:\n add $t0, $t1, $t2\n li $t0, 0x12345678 # big")
    _, add, upper, lower = (" ".join(row.split()) for row in listing(program).text.splitlines())
    assert add == "0x00400000 0x012a4020 add $t0, $t1, $t2 2 main: add $t0, $t1, $t2"
    assert re.fullmatch(r"0x00400004 0x3c..1234 lui .* 3 li \$t0, 0x12345678 # big", upper)
    assert re.fullmatch(r"0x00400008 0x3...5678 ori \$t0, \$\w+, \w+", lower)


def test_the_librarys_objects_draw_themselves():
    source = "int main(void) { return 0; }"
    assert draw(glasscc.compile(source)) == drawn("stages", source)
    assert draw(glasscc.parse_tree(source)) == drawn("tree", source)
    assert "0x0000000c" in draw(glasscc.assemble("syscall")).text
