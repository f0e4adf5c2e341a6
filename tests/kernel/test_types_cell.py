import re

import pytest

from glasscc import CompileError, Types
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.language import Session
from glasscc_widgets.drawing import draw
from glasscc_widgets.types.diagram import diagram

LISTS = """a = record next: ^a; value: int end
b = record next: ^c; value: int end
c = record next: ^b; value: real end"""


class Cell:
    def __init__(self, flags, body):
        self.pictures = []
        run_cell(Source.read(f"%%types {flags}\n{body}", "cell 1"), Session(), self)
        self.text = re.sub(" +", " ", "\n".join(picture.text for picture in self.pictures))

    def show(self, picture):
        self.pictures.append(picture)


def test_a_cell_shows_the_graph_and_which_pairs_are_equal():
    text = Cell("", "t1 = array [10] of int; t2 = array [10] of int; t3 = t1").text
    assert "t3 = t1\n<1> array [10] of int\n<2> array [10] of int" in text
    assert "name {t1} {t2} {t3}\ndeclaration {t1, t3} {t2}\nstructural {t1, t2, t3}" in text
    assert "t1, t3 no yes yes" in text


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        ("^int", "^real", "^ int against real"),
        ("array [10] of int", "array [1..10] of int", "index 0..9 against 1..10"),
        ("record x: int end", "record y: int end", "field 1 is x against y"),
        ("proc(int)", "proc()", "1 parameter against 0"),
        ("proc(int)", "proc(var x: int)", "parameter 1 is var in only one"),
    ],
)
def test_the_table_says_where_and_how_a_pair_differs(a, b, said):
    assert f"a, b no no no {said}" in Cell("--show table", f"a = {a}; b = {b}").text


def test_the_table_has_a_column_of_paths_only_if_some_difference_lies_below_the_top():
    assert "first differ at" not in Cell("--show table", "a = int; b = real; c = a").text
    text = Cell("--show table", "a = ^int; b = ^real; c = int").text
    assert "first differ at" in text
    assert "a, c no no no the top pointer against int" in text


def test_a_comparison_stops_at_a_pair_that_it_has_assumed():
    text = Cell("--compare a, b --at 5", LISTS).text
    assert "Compare `a.next^.next^` with `b.next^.next^`. Step 1 assumed this very pair" in text
    assert "They first differ at `.next^.value`: `int` against `real`." in text


def test_a_name_can_be_compared_with_a_base_type():
    assert "by declaration and by structure, not by name" in Cell("--compare t,int", "t = int").text


@pytest.mark.parametrize(
    ("flags", "said"), [("--compare a", "two names"), ("--compare a,list", "mean `lists`?")]
)
def test_compare_needs_two_names_that_exist(flags, said):
    with pytest.raises(CompileError, match=re.escape(said)):
        Cell(flags, "a = int; lists = a")


def test_each_cycle_has_one_arrow_that_is_marked_as_going_back():
    graph = Types(LISTS).graph
    drawing = diagram(graph, graph.declared)
    assert [drawing.nodes[e.head].text for e in drawing.edges if e.colour == "purple"] == ["a", "b"]


def test_characters_in_bounds_stay_text():
    for picture in Cell("--show graph,table,compare", "a = '&'..'<'; b = '<'..'>'").pictures:
        assert "&lt;" in picture.html
        assert "'<'" not in picture.html


def test_past_the_limits_each_picture_says_what_it_leaves_out():
    chain = "".join(f"t{i} = ^t{i + 1}\n" for i in range(400)) + "t400 = int"
    text = Cell("--show graph,table,compare", chain).text
    assert "This graph is shown as a table" in text
    assert "Only the first 40 of 401 names" in text
    assert "Only the first 300 of 400 pairs" in text
    assert "`pointer` against `int`" in text


def test_types_draw_themselves_in_python():
    assert "a, b" in draw(Types(LISTS)).text
