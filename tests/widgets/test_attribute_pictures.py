import math
import random
import shutil
import subprocess
from collections import defaultdict
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest

import glasscc
from glasscc import limits
from glasscc.attributes import examples
from glasscc.attributes.model import CycleError
from glasscc_widgets.attributes import diagram, ordering, pictures
from glasscc_widgets.figure import Box, Text, text_width
from glasscc_widgets.panels import HIGHEST_CEILING
from glasscc_widgets.scene import frame_at, pieces_of

BINARY, DECLARATIONS = examples.BINARY.text, examples.DECLARATIONS.text
SUMS = """
E -> E1 + num { E.node = Node('+', E1.node, Leaf(num.val)) }
E -> num      { E.node = Leaf(num.val) }
"""
JUMPS = """
S -> B { backpatch(B.true, nextinstr); gen('halt') }
B -> id { B.true = makelist(nextinstr); gen('if', id.name, 'goto _') }
"""
CIRCULAR = """
S -> A  { S.v = A.s; A.i = A.s }
A -> a  { A.s = A.i + 1 }
"""
ALL = [pictures.tree, pictures.dependencies, pictures.order]


def evaluated(grammar, sentence):
    return glasscc.AttributeGrammar(grammar).evaluate(sentence)


def drawn(evaluation):
    return diagram.figure(evaluation.graph, diagram.results(evaluation.steps))


def tangled(seed):
    """A grammar whose equations read whatever an L-attributed one may."""
    chance = random.Random(seed)

    def some(*names):
        return " + ".join(chance.sample(names, chance.randint(1, min(3, len(names)))))

    above, left, right = ("A.i", "A.j"), ("A1.s", "A1.t"), ("A2.s", "A2.t")
    return f"""
    S -> A {{ A.i = 1; A.j = A.i; S.v = A.s + A.t }}
    A -> ( A1 A2 ) {{ A1.i = {some(*above)}; A1.j = {some(*above, "A1.i")}
        A2.i = {some(*above, *left)}; A2.j = {some(*above, *left)}
        A.s = {some(*above, *left, *right)}; A.t = {some(*above, *left, *right, "A.s")} }}
    A -> x {{ A.s = {some(*above)}; A.t = {some(*above, "A.s")} }}
    """


def points_along(curve):
    """At most about a pixel apart."""
    for start in range(0, len(curve.points) - 1, 3):
        controls = curve.points[start : start + 4]
        count = int(2 * sum(math.dist(p, q) for p, q in pairwise(controls))) + 1
        for t in (n / count for n in range(count + 1)):
            weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
            yield tuple(
                sum(w * p[axis] for w, p in zip(weights, controls, strict=True)) for axis in (0, 1)
            )


def outline(shape):
    """Left, top, right and bottom."""
    if isinstance(shape, Box):
        (x, y), width, height = shape.centre, shape.width, shape.height
    else:
        (x, y), width, height = shape.at, text_width(shape.text, shape.size), shape.size
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def assert_can_be_followed(evaluation, figure=None):
    figure = figure or drawn(evaluation)
    parts = {part.key: part for part in figure.parts}
    shapes = [shape for part in figure.parts for shape in part.shapes]
    obstacles = [outline(shape) for shape in shapes if isinstance(shape, Box | Text)]
    boxes = [outline(shape) for shape in shapes if isinstance(shape, Box)]
    for a, b in combinations(boxes, 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1], "two boxes overlap"
    visitors = defaultdict(set)
    for edge in evaluation.graph.edges:
        line = parts[diagram.arrow_key(*edge)].shapes[0]
        for instance, (x, y) in zip(edge, (line.points[0], line.points[-1]), strict=True):
            left, top, right, bottom = outline(parts[diagram.box_key(instance)].shapes[0])
            assert left < x < right and top - 5 < y < bottom + 5, f"{edge} misses {instance}"
        heights = [y for _, y in line.points]
        nearby = [o for o in obstacles if o[1] < max(heights) and min(heights) < o[3]]
        for x, y in points_along(line):
            assert 0 < x < figure.width and 0 < y < figure.height
            hit = [o for o in nearby if o[0] < x < o[2] and o[1] + 0.01 < y < o[3] - 0.01]
            assert not hit, f"{edge} passes through a box or a label"
            visitors[round(x), round(y)].add(edge)
    shared = defaultdict(list)
    for pixel, edges in visitors.items():
        for pair in combinations(edges, 2):
            shared[frozenset(pair)].append(pixel)
    for pair, pixels in shared.items():
        assert len(pixels) <= 12, f"{set(pair)} run together"


@pytest.mark.parametrize("example", examples.EXAMPLES, ids=lambda example: example.title)
def test_no_arrow_crosses_a_box_or_runs_along_another(example):
    assert_can_be_followed(evaluated(example.text, example.input))


@pytest.mark.parametrize("seed", range(6))
def test_arrows_stay_clear_in_a_tangled_grammar(seed):
    assert_can_be_followed(evaluated(tangled(seed), "( x ( x x ) )"))


def test_knuths_numeral_fits_a_notebook_without_shrinking():
    assert drawn(evaluated(BINARY, "1101.01")).width <= 880


def test_knuths_numeral_fits_the_player_without_scrolling():
    evaluation = evaluated(BINARY, "1101.01")
    figure = ordering.scene(evaluation).shelves[0][0].content
    assert figure.height < HIGHEST_CEILING - 12
    assert_can_be_followed(evaluation, figure)


def test_inherited_attributes_are_left_of_their_symbol_and_synthesised_ones_right():
    evaluation = evaluated(BINARY, "1.1")
    texts = [s for part in drawn(evaluation).parts for s in part.shapes if isinstance(s, Text)]
    symbol = next(text for text in texts if text.text == "B")
    level = [t for t in texts if abs(t.at.y - symbol.at.y) < 9 and t.text in ("scale", "B", "val")]
    assert [t.text for t in sorted(level, key=lambda t: t.at.x)] == ["scale", "B", "val"] * 2


def test_each_step_reveals_one_value_and_lights_the_arrows_into_it():
    evaluation = evaluated(BINARY, "1101.01")
    steps = ordering.scene(evaluation).steps
    for number, event in enumerate(evaluation.steps, 1):
        frame, instance = frame_at(steps, number), event.instance
        known = {i for i in evaluation.graph.instances if diagram.value_key(i) not in frame.hidden}
        assert known == {step.instance for step in evaluation.steps[:number]}
        lit = {edge for edge in evaluation.graph.edges if diagram.arrow_key(*edge) in frame.lit}
        assert lit == {(need, instance) for need in evaluation.graph.needs(instance)}
    assert "`N.val = L1.val + L2.val` gives `N.val = 13 + 0.25 = 13.25`" in steps[-1].sentence


def test_a_step_gives_its_result_even_where_the_formula_ends_in_it():
    [step] = evaluated("S -> a { S.v = false != true }", "a").steps
    assert "`S.v = false != true = true`" in ordering.sentence(step)


def test_generated_code_grows_and_its_holes_are_filled():
    scene = ordering.scene(evaluated(JUMPS, "x"))
    [table] = [p.content for shelf in scene.shelves for p in shelf if p.title == "Generated code"]
    stages = []
    for frame in (frame_at(scene.steps, n + 1) for n in range(len(scene.steps))):
        rows = [row for row in table.rows if row.key not in frame.hidden]
        stages.append(tuple("".join(map(frame.text_of, pieces_of(row.cells[0]))) for row in rows))
    assert list(dict.fromkeys(stages)) == [
        (),
        ("100: if x goto _",),
        ("100: if x goto 101",),
        ("100: if x goto 101", "101: halt"),
    ]


@pytest.mark.parametrize("draw", [pictures.tree, pictures.order])
def test_effects_are_listed_in_the_order_they_ran(draw):
    text = draw(evaluated(DECLARATIONS, "float x, y")).text
    listed = text.partition("Effects, in the order they ran")[2]
    assert listed.count("addtype") == 2 and listed.index("x") < listed.rindex("y")


def test_a_term_is_drawn_as_a_tree_but_its_parts_are_not_drawn_again():
    html = pictures.tree(evaluated(SUMS, "1 + 2 + 3")).html
    assert html.count("<b>E.node, as a tree</b>") == 1
    assert html.count(">Node</text>") == 2 and html.count(">Leaf</text>") == 3


def test_only_the_boxes_and_arrows_of_a_cycle_are_red():
    with pytest.raises(CycleError) as caught:
        evaluated(CIRCULAR, "a")
    error = caught.value
    figure = diagram.figure(error.graph, {}, error.cycle)
    red = {part.key for part in figure.parts if part.shapes[0].colour == "red"}
    a, b = error.cycle
    assert red == {*map(diagram.box_key, (a, b)), diagram.arrow_key(a, b), diagram.arrow_key(b, a)}
    assert f"The cycle is `{a}` → `{b}` → `{a}`" in pictures.dependencies(error).text


@pytest.mark.parametrize("draw", ALL)
def test_a_textbook_picture_is_small_and_its_text_has_the_result(draw):
    picture = draw(evaluated(BINARY, "1101.01"))
    assert "13.25" in picture.text and picture.size < 300_000


@pytest.mark.parametrize("draw", ALL)
def test_a_large_tree_is_a_table_that_says_so(draw):
    picture = draw(evaluated(BINARY, "1" * 400 + ".1"))
    assert "The tree has 1,205 nodes, and at most 150 are drawn" in picture.text
    assert 'class="gc-figure"' not in picture.html and picture.size <= limits.PICTURE_SIZE


@pytest.mark.parametrize("draw", ALL)
def test_a_tree_without_attributes_is_still_drawn(draw):
    grammar = "S -> a\nS -> b { print(1) }"
    assert ">S</text>" in draw(evaluated(grammar, "a")).html


@pytest.mark.parametrize("draw", ALL)
def test_users_text_stays_text(draw):
    html = draw(evaluated("S -> a { S.v = f('<i>&'); print('</script><i>') }", "a")).html
    assert "<i>" not in html and "&lt;i&gt;" in html


@pytest.mark.parametrize("draw", ALL)
def test_a_picture_saves_as_svg_png_and_tex(draw, tmp_path):
    picture = draw(evaluated(DECLARATIONS, "float x, y"))
    for suffix in ("svg", "png", "tex"):
        picture.save(tmp_path / f"out.{suffix}")
    assert "float" in "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "out.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
