import random
import re
from itertools import combinations

import pytest

import glasscc
from glasscc import CompileError, limits
from glasscc.backends.graph_text import read_graph, registers_for
from glasscc.backends.mips.target import MIPS
from glasscc.backends.plan import plan
from glasscc.ir_program import read_ir
from glasscc.optimize.subject import subject_of
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.language import Request, Session
from glasscc_kernel.languages import ir, optimiser
from glasscc_widgets.optimiser.colouring_pictures import Exhibit, scene
from glasscc_widgets.optimiser.colouring_story import Story, edges_of
from glasscc_widgets.optimiser.interference import allocation, as_typed, compiled

PROGRAM = """
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
double mean(int *v, int n) {
    double s = 0;
    for (int i = 0; i < n; i++) s += fib(v[i]) * 0.5;
    return s / n;
}
int main(void) { int v[2] = {3, 4}; return mean(v, 2); }
"""


class Screen(list):
    show = list.append


def graph_cell(flags, text):
    run_cell(Source.read(f"%%graph {flags}\n{text}", "cell 1"), Session(), screen := Screen())
    return screen[0]


def ir_picture(text, flags):
    request = Request(Source(text), flags)
    return optimiser.PICTURES["interference"].draw(ir.read(request).subject, request)


def sentences(text, count, precoloured=()):
    graph = read_graph(text, precoloured)
    story = Story(graph, registers_for(graph, count, precoloured), ())
    return [moment.sentence for moment in story.moments()]


@pytest.mark.parametrize("options", [{"optimize": 1}, {"registers": 3}, {"passes": ["fold"]}])
def test_the_picture_ends_in_the_allocation_that_the_mips_uses(options):
    subject = subject_of(glasscc.compile(PROGRAM, **options))
    exhibits = compiled(subject)
    for function in subject.module.functions:
        shown = {}
        for exhibit in (e for e in exhibits if e.title.endswith(f" {function.name}")):
            *_, last = Story(exhibit.graph, exhibit.registers, exhibit.clobbered).moments()
            shown |= {n: last.colours[n] for n in exhibit.variables if last.colours[n]}
        used = plan(function, MIPS).allocation.registers
        assert shown == {variable.name: register for variable, register in used.items()}
    assert "Floating-point registers for mean" in allocation(exhibits).text


def test_without_a_flag_c_is_shown_as_at_o1():
    plain, optimised = (compiled(subject_of(glasscc.compile(PROGRAM, optimize=n))) for n in (0, 1))
    assert [e.graph for e in plain] == [e.graph for e in optimised]
    assert "-O1" in plain[0].notes[0]


def test_the_steps_that_build_a_graph_end_in_that_graph():
    for exhibit in compiled(subject_of(glasscc.compile(PROGRAM, optimize=1))):
        built, graph = exhibit.building[-1], exhibit.graph
        calls = {frozenset([n, r]) for n in built.crossing for r in exhibit.clobbered}
        assert {*built.edges, *calls} == set(edges_of(graph.neighbours))
        assert set(built.moves) == set(map(frozenset, graph.moves))


def test_the_caller_saved_registers_are_not_drawn_one_by_one():
    fib = compiled(subject_of(glasscc.compile(PROGRAM, optimize=1)))[0]
    assert {node for node in fib.drawn_nodes if node[0] == "$"} == {"$a0", "$v0"}
    assert "crosses a call" in allocation([fib]).text


def test_a_fragment_is_left_as_typed_unless_passes_are_asked_for():
    text = "a = 1\nb = a\nunused = b + 2\nreturn b"
    assert "unused" in ir_picture(text, {}).text
    assert "of 2 registers" in ir_picture(text, {optimiser.REGISTERS: 2}).text
    assert "unused" in ir_picture(text, {optimiser.REGISTERS: 2}).text
    assert "unused" not in ir_picture(text, {optimiser.O1: True}).text


def test_a_variable_whose_address_is_taken_gets_no_register():
    text = "FUNCTION main :\nx := #1\np := &x\n*p := #2\nRETURN x"
    (exhibit,) = as_typed(subject_of(read_ir(text)), None)
    assert exhibit.variables == ["p"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a -- b -- c; a .. c", "Briggs's test: together they would have 0 crowded neighbours"),
        ("a -- b; a .. r1; b -- r1", "every neighbour of `a` (`b`) interferes with `r1`"),
        ("a -- b -- c; a .. c", "The merge leaves `b` with degree 1."),
        ("a -- b -- c -- d; a .. d", "(together they would have 2 crowded neighbours)"),
        ("a -- b; a .. b", "interfere, so the move between them has to stay"),
        ("a -- b -- c -- a; cost a 9; cost b 3; cost c 5", "3 ÷ 2 = 1.5, against 2.5 for `c`"),
        ("a -- b -- c -- d -- a", "crowded, but need not be spilled"),
    ],
)
def test_each_decision_is_told_with_its_numbers(text, said):
    assert any(said in sentence for sentence in sentences(text, 2, ["r1"]))


def test_the_numbers_that_are_told_bear_out_each_decision():
    for seed in range(200):
        rng = random.Random(seed)
        pairs, count = list(combinations(["r1", "r2", *"abcdefgh"], 2)), rng.randint(2, 4)
        lines = [f"{a} -- {b}" for a, b in rng.sample(pairs, rng.randint(5, 25))]
        lines += [f"{a} .. {b}" for a, b in rng.sample(pairs, 6)]
        graph = read_graph("\n".join(lines), ["r1", "r2"])
        registers = registers_for(graph, count, ["r1", "r2"])
        for moment in Story(graph, registers, ()).moments():
            if told := re.match(r"Simplify: \S+ has degree (\d+)", moment.sentence):
                node = moment.stack[-1][0]
                assert sum(node in edge for edge in moment.edges) == int(told[1]) < count
            if told := re.search(r"Briggs.* have (\d+)", moment.sentence):
                assert int(told[1]) < count
            if told := re.search(r"George.*\((.*?)\) ha(s|ve) degree less", moment.sentence):
                light = [n for n in moment.near if f"`{n}`" in told[1].rpartition("(")[2]]
                assert all(sum(n in edge for edge in moment.edges) < count for n in light)
        if seed < 10:
            assert scene(Exhibit("", graph, registers)).steps[-1].sentence.startswith("Done")


def test_a_graph_cell_takes_its_registers_from_its_flags():
    picture = graph_cell("--registers 2 --precoloured r1", "a -- r1; b -- a; b .. r1")
    assert re.search(r"(?m)^a +r2 .*\nb +r1 ", picture.text)
    assert "Taken as variables" in graph_cell("", "a -- r1").text
    with pytest.raises(CompileError, match="names 2 registers"):
        graph_cell("--registers 1 --precoloured r1,r2", "a")


@pytest.mark.parametrize("text", ["a", "r1", "a -- b", "a .. b", "a; cost a 0"])
def test_the_smallest_graphs_are_drawn(text):
    assert "Interference graph" in graph_cell("--registers 1 --precoloured r1", text).html


def test_a_big_graph_is_a_table_that_says_so():
    picture = graph_cell("", " -- ".join(f"n{number}" for number in range(300)))
    assert "shown as a table: it has 300 nodes" in picture.text
    assert "n299" in picture.html
    assert picture.size <= limits.PICTURE_SIZE
