import re

import pytest

import glasscc
from glasscc import limits
from glasscc.frontend import checked, syntax
from glasscc.source import Source
from glasscc_kernel.notebook import Notebook
from glasscc_widgets.symbols import buckets, story, wording
from glasscc_widgets.symbols.pictures import symbols
from support.random_c import random_program

SHADOWS = """\
struct x { char c; int x; };
int x = 1;
typedef struct x pair;
enum colour { RED, GREEN };
int f(int f, pair by_value);
int f(int f, pair by_value) {
    struct x *p = &by_value;
    for (int x = 0; x < f; x++) {
        double x = p->x;
        { extern int x; x++; }
        static enum colour abs = GREEN;
        x += abs;
    }
    return abs(x);
}
int main(void) { pair p = {1, 2}; return f(1, p); }
"""


def translated(source):
    return glasscc.compile(source).translation


def rows(picture):
    return [re.split(r"  +", line.strip()) for line in picture.text.splitlines()]


def uses(source):
    return [m for m in story.moments_of(translated(source)) if isinstance(m, story.Use)]


def test_a_use_means_the_innermost_declaration_and_hides_the_others():
    found = [
        (use.span.line, use.entry.span.line, [hidden.span.line for hidden in use.hides])
        for use in uses(SHADOWS)
        if wording.label(use.entry) == "x"
    ]
    assert found == [(8, 8, [2]), (8, 8, [2]), (10, 10, [9, 8, 2]), (12, 9, [8, 2]), (14, 2, [])]


def test_a_tag_and_a_field_neither_hide_a_variable_nor_are_hidden_by_it():
    tags = [use for use in uses(SHADOWS) if wording.label(use.entry) == "struct x"]
    assert [(use.entry.span.line, use.hides) for use in tags] == [(1, ()), (1, ())]
    assert ["x", "x", "int", "4", "4"] in rows(symbols(translated(SHADOWS)))


def test_the_library_is_the_outermost_scope():
    inner, outer = [use for use in uses(SHADOWS) if use.entry.name == "abs"]
    assert outer.entry.level.kind == "library"
    assert inner.hides == (outer.entry,)


def test_each_offset_is_where_the_mips_code_stores_the_variable():
    source = """struct s { int n; };
    struct s f(int a, int b, int c, int d, int e) {
        a = 101; e = 102; char v[5]; int i = 103; { int i = 104; } struct s r; return r; }"""
    code = glasscc.compile(source).emit("mips")
    stores = re.findall(r"li\s+(\$\w+), 10\d\b.*\n\s*sw\s+\1, (\S+)", code)
    shown = [row[-2] for row in rows(symbols(translated(source))) if "($fp)" in "".join(row)]
    assert [place for _, place in stores] == [shown[0], shown[4], shown[6], shown[8]]


@pytest.mark.parametrize("seed", [None, *range(8)])
def test_both_hash_tables_find_what_the_checker_found(seed):
    moments = story.moments_of(translated(SHADOWS if seed is None else random_program(seed)))
    for is_open, size in [(False, 1), (False, 7), (True, 1), (True, 11)]:
        for moment, now in zip(moments, buckets.replay(moments, is_open, size), strict=True):
            if isinstance(moment, story.Use):
                assert now.entry is moment.entry
                (chain,) = [chain for chain in now.buckets if moment.entry in chain]
                alike = [e for e in chain if (e.name, e.space) == (now.entry.name, now.entry.space)]
                assert alike == [moment.entry, *moment.hides]


@pytest.mark.parametrize("seed", range(4))
def test_every_variable_in_the_checked_tree_is_a_step(seed):
    translation = translated(random_program(seed))
    steps = [m for m in story.moments_of(translation) if isinstance(m, story.Use)]
    assert len({use.span for use in steps}) == len(steps)
    variables = [n for n in syntax.walk(translation.checked) if isinstance(n, checked.Variable)]
    expected = {(node.symbol.span, node.span.line) for node in variables}
    assert expected and expected <= {(use.entry.symbol.span, use.span.line) for use in steps}


def test_the_picture_opens_on_the_use_that_hides_the_most():
    html = symbols(translated(SHADOWS)).html
    sentence = re.search(r'class="gc-sentence".*?</div>', html)[0]
    assert "It hides the local from line 9 and the local from line 8." in sentence


def test_the_hash_is_worked_out_with_its_probes():
    moments = story.moments_of(translated("int ab; int ba; int n = sizeof ab;"))
    assert [buckets.working(buckets.replay(moments, each, 7)[-1]) for each in (False, True)] == [
        ["hash(ab) = (97 + 98) mod 7 = 195 mod 7 = 6", "2 probes: ba, ab"],
        ["hash(ab) = (97 + 98) mod 7 = 195 mod 7 = 6", "1 probe: ab"],
    ]


@pytest.mark.parametrize("hashing", ["chained", "open"])
@pytest.mark.parametrize(
    "source",
    [
        "".join(f"int v{n};" for n in range(1000)),
        "void f(int n) {" + "{ int n;" * 300 + "}" * 301,
        "int a;" + "/* " + "<long> " * 20_000 + "*/ int b;",
        "/* " + "<long> " * 20_000 + "*/ int b;",
    ],
    ids=["wide", "deep", "far", "late"],
)
def test_a_long_program_is_cut_short_and_says_so(source, hashing):
    picture = symbols(translated(source), hashing, 1)
    assert "only the first" in picture.text
    assert picture.size <= limits.PICTURE_SIZE
    assert "<long>" not in picture.html


def test_a_step_can_be_saved_for_a_slide(tmp_path):
    for suffix in ("svg", "tex"):
        symbols(translated(SHADOWS), at=4).save(tmp_path / f"step.{suffix}")
        assert "padding" in (tmp_path / f"step.{suffix}").read_text(encoding="utf-8")


def test_a_cell_without_names_says_so():
    assert "no name here" in symbols(Notebook().compile(Source("1 + 2")).translation).text
