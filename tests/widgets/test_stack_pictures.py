import random
from dataclasses import replace
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest

from glasscc import limits
from glasscc.runtime.moments import Mark, Moment, Record, Recording, Slot
from glasscc.source import Source, Span
from glasscc_widgets.figure import Box, Curve, Polygon, Text, text_width
from glasscc_widgets.runtime.memory_rows import rows_of
from glasscc_widgets.runtime.stack_player import frames, scene_of
from glasscc_widgets.runtime.stack_source import tail
from glasscc_widgets.runtime.stack_view import figure_of, still
from glasscc_widgets.scene import frame_at

SOURCE = Source("int fact(int n) {\n    return n < 2 ? 1 : n * fact(n - 1);\n}\n")
AWKWARD = """</script><b>"&\\{%"""


def frame(depth, *locals_, n="1"):
    base = 0x7FFF_F000 - 256 * depth
    link = f"{depth - 1}.link" * (depth > 0)
    slots = (
        Slot(f"{depth}.ra", "", "0x00400058", "return address", base + 4, 4, note="line 2"),
        Slot(f"{depth}.link", "", hex(base + 256), "control link", base, 0, target=link),
        Slot(f"{depth}.n", "n", n, "argument", base - 4, -4),
    )
    return Record(f"frame {depth}", "frame", f"fact#{depth}", (*slots, *locals_))


def array(key, length, address=0x7FFF_EF80):
    parts = (Slot(f"{key}{i}", f"[{i}]", str(i), address=address + 4 * i) for i in range(length))
    return Slot(key, key, role="local", address=address, parts=tuple(parts))


def node(number, target=""):
    address = 0x1004_0000 + 16 * number
    fields = (
        Slot(f"node{number}.value", "value", str(number), address=address),
        Slot(f"node{number}.next", "next", "0x10040010", address=address + 4, target=target),
    )
    return Record(f"node{number}", "heap", "struct node", fields, note="8 bytes, from line 2")


def moment(*records, **others):
    return Moment("A step.", records, **others)


def scene(*moments):
    return scene_of("Frames", SOURCE, Recording(moments), range(len(moments)))


def figures(*moments):
    """What the player shows at each step."""
    played = scene(*moments)
    whole = played.shelves[0][1].content
    return [frame_at(played.steps, n + 1).applied_to(whole) for n in range(len(moments))]


def shapes(figure, kind):
    return [shape for part in figure.parts for shape in part.shapes if isinstance(shape, kind)]


def where(figure, words):
    [text] = [text for text in shapes(figure, Text) if text.text == words]
    return text.at


def arrows(figure):
    """Each arrow's line, and the tip of its head."""
    found = (p.shapes for p in figure.parts if p.shapes and isinstance(p.shapes[0], Curve))
    return [(line, rest[-1].corners[0]) for line, *rest in found if isinstance(rest[-1], Polygon)]


def lit_texts(figure):
    lit = (p for p in figure.parts if any(getattr(s, "is_highlighted", False) for s in p.shapes))
    return [next(s.text for s in part.shapes if isinstance(s, Text)) for part in lit]


def extent(text):
    width = text_width(text.text, text.size)
    left = text.at.x - (0 if text.is_flush_left else width / 2)
    return left, text.at.y - text.size / 2, left + width, text.at.y + text.size / 2


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def tangle(seed):
    """Frames, globals and heap blocks, whose pointers lead anywhere."""
    chance = random.Random(seed)
    places = [f"node{n}" for n in range(5)] + ["a", "a2", "0.n", "2.n", "g", "node1.next"]

    def pointer(key, role):
        note = chance.choice(["", "null", "0 10000000 10010010000111111011011"])
        return Slot(key, key, "0x7fffef80", role, note=note, target=chance.choice(places))

    stack = [frame(0, array("a", 4)), *(frame(n, pointer(f"p{n}", "local")) for n in (1, 2))]
    stack[-1] = replace(stack[-1], marks=(Mark("$fp", 0x7FFF_EE00), Mark("$sp", 0x7FFF_EE00)))
    heap = [node(n, chance.choice(places)) for n in range(5)]
    return moment(*stack, Record("globals", "globals", "globals", (pointer("g", "data"),)), *heap)


@pytest.mark.parametrize("seed", range(12))
def test_no_arrow_crosses_text_and_no_text_covers_another(seed):
    figure = figure_of(tangle(seed))
    texts = [extent(text) for text in shapes(figure, Text)]
    assert len(arrows(figure)) == 10
    for line, _ in arrows(figure):
        for a, b in pairwise(line.points):
            stretch = min(a.x, b.x) - 1, min(a.y, b.y) - 1, max(a.x, b.x) + 1, max(a.y, b.y) + 1
            assert stretch[2] < figure.width
            assert not any(overlap(stretch, text) for text in texts)
    assert not any(overlap(*pair) for pair in combinations(texts, 2))


@pytest.mark.parametrize("seed", range(12))
def test_arrows_share_a_lane_only_if_they_lead_to_the_same_place(seed):
    for (one, tip), (other, other_tip) in combinations(arrows(figure_of(tangle(seed))), 2):
        lanes = [
            (line.points[4].x - 1, min(ys), line.points[4].x + 1, max(ys))
            for line in (one, other)
            for ys in [[point.y for point in line.points]]
        ]
        assert not overlap(*lanes) or (tip.x == other_tip.x and abs(tip.y - other_tip.y) <= 10)


@pytest.mark.parametrize(("target", "name"), [("a2", "a[2]"), ("a", "a[0]")])
def test_a_pointer_into_a_callers_array_ends_at_the_element(target, name):
    pointer = Slot("p", "p", "0x7fffef88", "argument", target=target)
    callee = Record("callee", "frame", "f", (pointer,))
    figure = figure_of(moment(frame(0, array("a", 4)), callee))
    [(line, tip)] = arrows(figure)
    assert line.points[0].y == where(figure, "p").y
    assert abs(tip.y - where(figure, name).y) < 6


def test_high_addresses_are_at_the_top_even_within_an_array_of_structs():
    def point(i):
        fields = [Slot(f"{i}{f}", f, "0", address=8 * i + 4 * n) for n, f in enumerate("xy")]
        return Slot(f"p{i}", f"[{i}]", parts=tuple(fields))

    points = Slot("p", "p", role="local", parts=(point(0), point(1)))
    rows = rows_of(Record("main", "frame", "main", (points,)))
    assert [row.name for row in rows] == ["p[1].y", "p[1].x", "p[0].y", "p[0].x"]
    assert [row.role for row in rows] == ["local", "", "", ""]


def test_a_long_array_folds_and_a_pointer_into_the_fold_ends_there():
    pointer = Slot("p", "p", "0x7fffef88", "local", target="a500")
    figure = figure_of(moment(frame(0, array("a", 1000), pointer)))
    [(_, tip)] = arrows(figure)
    assert abs(tip.y - where(figure, "984 more").y) < 6


def test_a_register_points_at_its_row_or_just_below_the_last():
    marks = (Mark("$fp", 0x7FFF_F000), Mark("$sp", 0x7FFF_EFF0))
    figure = figure_of(moment(replace(frame(0), marks=marks)))
    assert where(figure, "$fp").y == where(figure, "control link").y
    assert where(figure, "$sp").y > where(figure, "n").y


def test_a_heap_block_stays_put_when_an_earlier_one_is_freed():
    both, second, reused = figures(
        moment(node(0), node(1)), moment(node(1)), moment(node(1), node(2))
    )
    assert where(both, "1") == where(second, "1") == where(reused, "1")
    assert where(reused, "2") == where(both, "0")


@pytest.mark.parametrize("targets", [["", "node0", "node1"], ["node1", "node2", ""]])
def test_a_list_reads_downwards_whichever_end_it_grows_at(targets):
    figure = figure_of(moment(*(node(n, target) for n, target in enumerate(targets))))
    assert [tip.y > line.points[0].y for line, tip in arrows(figure)] == [True, True]


def test_rows_stay_put_when_a_long_note_comes_and_goes():
    plain = Slot("p", "p", "0x10040000", "local")
    noted = replace(plain, note="dangling: freed at line 7 of this cell")
    last = Slot("z", "z", "0", "local")
    before, after = figures(moment(frame(0, plain, last)), moment(frame(0, noted, last)))
    assert where(before, "z") == where(after, "z")


def test_the_note_on_an_array_is_shown():
    figure = figure_of(moment(frame(0, replace(array("a", 3), note="of `variable` length"))))
    assert where(figure, "a: of variable length").y > where(figure, "a[0]").y


def test_each_step_lights_what_changed_and_shows_nothing_of_other_steps():
    first, assigned, called, returned = figures(
        moment(frame(0, n="?")),
        moment(frame(0, n="7")),
        moment(frame(0, n="7"), frame(1)),
        moment(frame(0, n="7")),
    )
    lit = [lit_texts(figure) for figure in (first, assigned, called, returned)]
    assert lit == [[], ["7"], ["fact#1"], []]
    assert not {"?", "fact#1"} & {text.text for text in shapes(returned, Text)}


def test_the_links_that_a_step_follows_are_marked():
    link = Slot("hop", "", "outer", "access link", target="frame 0")
    inner = Record("inner", "frame", "inner", (link,))
    plain, hopping = figures(moment(frame(0), inner), moment(frame(0), inner, near=("hop",)))
    assert [any(b.is_dashed for b in shapes(f, Box)) for f in (plain, hopping)] == [False, True]
    assert arrows(hopping)[0][0].thickness > arrows(plain)[0][0].thickness


def test_without_addresses_control_links_and_access_links_take_opposite_sides():
    links = [Slot(role, "", "p", role, target="p") for role in ("control link", "access link")]
    figure = figure_of(moment(Record("p", "frame", "outer"), Record("q", "frame", "q", (*links,))))
    tips = {line.is_dashed: tip for line, tip in arrows(figure)}
    assert 0 < tips[True].x < where(figure, "outer").x < tips[False].x


def test_a_register_is_lit_when_it_moves():
    def at(address):
        return moment(replace(frame(0), marks=(Mark("$sp", address),)))

    steps = figures(at(0x7FFF_F000), at(0x7FFF_F000), at(0x7FFF_EFFC))
    colours = [t.colour for figure in steps for t in shapes(figure, Text) if t.text == "$sp"]
    assert colours == ["text", "text", "orange"]


def test_a_dangling_pointer_says_so_in_words():
    pointer = Slot("p", "p", "0x10040000", "local", target="gone", is_dangling=True)
    figure = figure_of(moment(frame(0, pointer)))
    assert where(figure, "dangling").y == where(figure, "p").y
    assert not arrows(figure)


def test_the_current_line_is_lit_even_in_another_cell():
    other = Source("void f() {\n  g();\n}", "cell 3")
    played = scene(moment(span=Span(SOURCE, 22, 28)), moment(span=Span(other, 13, 16)))
    rows = played.shelves[0][0].content.rows
    lit = [row for step in played.steps for row in rows if row.key in step.lit]
    assert ["".join(piece.text for piece in row.cells[1]).split()[0] for row in lit] == [
        "return",
        "g();",
    ]


def test_the_text_twin_is_the_stack_at_the_opening_moment():
    head = Slot("head", "head", "0x10040000", "local", target="node0")
    moments = (moment(frame(0)), moment(frame(0, head), frame(1), node(0), output="hi\n"), moment())
    lines = [
        " ".join(line.split())
        for line in frames("Frames", SOURCE, Recording(moments, 1)).text.splitlines()
    ]
    assert "head local 0x10040000 → struct node at 0x10040000" in lines
    assert "0x7fffef00 0($fp) control link 0x7ffff000 → fact#0" in lines
    assert lines[-1] == "hi"
    assert "fact#1" not in frames("Frames", SOURCE, Recording(moments, 1), at=1).text


def test_the_output_keeps_its_last_lines_and_counts_the_rest():
    assert tail("a\nb\n") == "a\nb"
    assert tail("".join(f"{n}\n" for n in range(100))) == "… 96 earlier lines\n96\n97\n98\n99"


def test_six_hundred_steps_fit_with_none_left_out():
    moments = [
        moment(*map(frame, range(n % 6)), frame(n % 6, n=str(n)), node(0)) for n in range(600)
    ]
    drawn = frames("Frames", SOURCE, Recording(tuple(moments)))
    assert " of 600" in drawn.html
    assert drawn.size < limits.PICTURE_SIZE / 2


def test_too_big_a_recording_keeps_its_start_its_end_and_its_opening(monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_SIZE", 100_000)
    moments = tuple(moment(frame(0, n=f"v{n}v")) for n in range(600))
    drawn = frames("Frames", SOURCE, Recording(moments, 300))
    assert drawn.size <= 100_000
    assert "v300v" in drawn.text and "of 600 steps are shown" in drawn.text
    assert all(words in drawn.html for words in ("v0v", "v599v", "steps left out"))


def test_users_text_stays_text_in_the_page_and_in_every_export():
    record = Record("r", "frame", AWKWARD, (Slot("s", AWKWARD, AWKWARD, note=AWKWARD),))
    awkward = Moment(AWKWARD, (record,), output=AWKWARD)
    drawn = frames("Frames", Source(AWKWARD), Recording((awkward,)))
    assert "</script><b>" not in drawn.html + still(awkward)
    assert AWKWARD in "".join(ElementTree.fromstring(drawn.exports[".svg"]()).itertext())
    assert drawn.exports[".png"]().startswith(b"\x89PNG")
    assert AWKWARD.encode() not in drawn.exports[".tex"]()
