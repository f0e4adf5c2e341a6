from dataclasses import replace
from typing import get_args

import pytest

import glasscc
from glasscc.backends.mips.functions import function_lines
from glasscc.optimize import reasons
from glasscc.optimize.schedule import NAMES, Options, optimise
from glasscc.optimize.subject import subject_of
from glasscc_widgets.optimiser import passes, passes_history, passes_wording
from glasscc_widgets.optimiser.dag import dag_picture
from glasscc_widgets.optimiser.passes import passes_picture, scene_of, story_of
from glasscc_widgets.scene import frame_at

BUSY = """
int a[100], calls;
int sign(int x) { if (x < 0) return -1; return 1; }
int total(int n, int k) {
    int s = 0;
    for (int i = 0; i < n; i++) s += a[i] * (k + 1) + a[i];
    return s;
}
int tangle(int x, int y) {
    int z = x * y, unused = 2 * 3;
    calls++;
    if (x) { if (y) z++; else z--; } else z = z * 1;
    if (0) z = 7;
    x++;
    while (x < 50) { if (x == 9) break; x += y * y; }
    for (int i = 0; i < y; i++) z ^= i;
    return z + x * y + sign(z);
}
int twice(int x, int y) { int z = x * y; if (z > 9) z = 9; return z + x * y; }
"""
NUMBERED = """(1) s = 0
(2) i = 0
(3) if i >= n goto (9)
(4) t1 = 4 * i
(5) t2 = a[t1]
(6) s = s + t2
(7) i = i + 1
(8) goto (3)
"""


def compiled(source, *names):
    return subject_of(glasscc.compile(source, passes=names or None))


def typed(text, *names, live_out=()):
    subject = subject_of(glasscc.read_ir(text, live_out=live_out))
    return replace(subject, options=Options(names) if names else None)


def rows_at(scene, number):
    """Each row that is to be seen, as its mark and then its four cells."""
    frame = frame_at(scene.steps, number)
    return [
        (frame.mark(row.key), *(frame.text_of(cell[0]).strip() for cell in row.cells))
        for row in scene.shelves[0][1].content.rows
        if row.key not in frame.hidden
    ]


def marked(scene, number, mark):
    return [row[2:] for row in rows_at(scene, number) if row[0] == mark]


@pytest.mark.parametrize("make", [lambda: compiled(BUSY), lambda: typed(NUMBERED, live_out=["s"])])
def test_reading_each_diff_gives_the_code_that_the_pass_really_made(make):
    story = story_of(make())
    scene, step = scene_of(story), 0
    assert story.is_detailed and len(story.rounds) > 5
    for each in story.rounds:
        step += 1 + len(each.changes)
        read = [
            new if sign else old for _, _, old, sign, new in rows_at(scene, step) if sign != "✕"
        ]
        made = [line.text.strip() for line in each.after if line.text]
        # A label such as `(3):` is shown only while it is not the number of the next statement.
        assert [t for t in read if t[0] != "("] == [t for t in made if t[0] != "("], each.name


def test_in_the_result_a_line_is_level_with_what_it_became():
    code = "a = n\nb = a + 1\nr = b * b"
    scene = scene_of(story_of(typed(code, "copies", "dead-code", live_out=["r"])))
    assert [(row[2], row[4]) for row in rows_at(scene, len(scene.steps))] == [
        ("a = n", ""),
        ("b = a + 1", "b = n + 1"),
        ("r = b * b", "r = b * b"),
    ]


def test_the_left_column_stands_still_during_a_pass():
    story = story_of(typed(NUMBERED, "invert", "strength", live_out=["s"]))
    scene = scene_of(story)
    assert [row[1:3] for row in rows_at(scene, 1)] == [row[1:3] for row in rows_at(scene, 2)]
    assert ("3", "if i >= n goto (9)") in [row[1:3] for row in rows_at(scene, 1)]


def test_every_reason_that_a_busy_program_gives_is_put_into_words():
    subject = compiled(BUSY)
    stages = passes_history.record(subject.unoptimised, Options())
    events = [event for stage in stages for run in stage.runs for event in run.events]
    assert len({type(e.reason) for e in events}) >= len(get_args(reasons.Reason)) - 4
    for event in events:
        told = passes_wording.sentence(event, subject.notation)
        assert told.endswith(".") and told.count("`") % 2 == 0 and "Var(" not in told
    assert passes_wording.PURPOSES.keys() == {"loads", *NAMES}


def test_a_constant_rests_on_the_assignment_on_each_path_and_not_on_one_that_is_overwritten():
    code = "x = 1\nif n > 0 goto L\nx = 2\ngoto M\nL: x = 1 + 1\nM: y = x + n"
    scene = scene_of(story_of(typed(code, "constants")))
    assert scene.steps[1].sentence == "On every path to `y = x + n`, `x` is `2`."
    assert marked(scene, 2, "lit") == [("y = x + n", "→", "y = 2 + n")]
    assert [row[0] for row in marked(scene, 2, "near")] == ["x = 2", "x = 1 + 1"]


def test_the_dag_is_seen_only_during_local_cse_and_with_the_names_of_that_moment():
    scene = scene_of(story_of(typed("s = a + b\nt = b + a\nu = t", "local-cse", "copies")))
    figure = scene.shelves[0][2].content

    def texts(step):
        parts = frame_at(scene.steps, step).applied_to(figure).parts
        return sorted(s.text for part in parts for s in part.shapes if hasattr(s, "text"))

    assert texts(2) == ["+", "a₀", "b₀", "s, t"]
    assert texts(4) == ["shown when local-cse finds a repeat"]


def test_the_peephole_round_ends_in_the_code_that_the_back_end_writes():
    source = "int f(int i, int k) { if (k) { if (i) return 1; } else k = 2; return k; }"
    subject = compiled(source, "peephole")
    [tidied] = story_of(subject).rounds
    [function] = optimise(subject.unoptimised, subject.options).functions
    written = [line.text.partition("#")[0].split() for line in function_lines(function)]
    assert [line.text.split() for line in tidied.after] == list(filter(None, written))
    assert "peephole" not in passes_picture(typed(NUMBERED)).text


def test_passes_that_change_nothing_are_named_and_get_no_step():
    subject = typed("x = a + b", "fold", "copies")
    assert len(scene_of(story_of(subject)).steps) == 1
    assert "Found nothing to change: `fold` and `copies`." in passes_picture(subject).text


def test_with_too_many_changes_a_step_is_a_pass_and_a_note_says_so():
    count = passes.MOST_CHANGES + 1
    story = story_of(typed("\n".join(f"x{n} = {n} + 1" for n in range(count)), "fold"))
    scene = scene_of(story, most_rows=50)
    assert len(scene.steps) == 2 and f"{count} changes" in scene.steps[0].sentence
    assert "a step is a whole pass" in scene.notes[0] and "first 50 lines" in scene.notes[-1]
    assert rows_at(scene, 1)[49][3:] == ("→", "x49 = 50")


def test_the_dragon_books_block_has_three_operators_for_four_statements():
    text = dag_picture(typed("a = b + c\nb = a - d\nc = b + c\nd = a - d")).text
    assert text == "B1\nn1  + (b₀, c₀)  a\nn2  - (n1, d₀)  b, d\nn3  + (n2, c₀)  c"


def test_a_store_kills_loads_from_its_own_array_only():
    assert "x (killed)" in dag_picture(typed("x = a[i]\na[j] = y\nz = a[i]")).text
    assert "x, z" in dag_picture(typed("x = a[i]\nb[j] = y\nz = a[i]")).text


def test_a_global_has_a_new_leaf_after_a_call():
    source = "int g; void h(void); int f(void) { int x = g + 1; h(); return x + g; }"
    text = dag_picture(compiled(source + " void h(void) { g = 0; }")).text
    assert "g₀" in text and "g₁" in text


def test_a_block_that_is_too_big_to_draw_is_left_out_with_a_note():
    text = dag_picture(typed("\n".join(f"x = x + {n}" for n in range(100)))).text
    assert text == "B1 is left out: at most 150 nodes are drawn."


@pytest.mark.parametrize("draw", [passes_picture, dag_picture])
def test_a_step_can_be_saved_for_a_slide(draw, tmp_path):
    drawn = draw(typed("s = a < b\nt = a < b", "local-cse"), 2)
    assert "a < b" not in drawn.html and "a &lt; b" in drawn.html
    for suffix in ("svg", "html"):
        drawn.save(path := tmp_path / f"step.{suffix}")
        assert "a₀" in path.read_text(encoding="utf-8")
