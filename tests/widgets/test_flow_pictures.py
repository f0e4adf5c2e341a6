import pytest

import glasscc
from glasscc import limits
from glasscc.optimize.study import ANALYSES
from glasscc.optimize.subject import subject_of
from glasscc_widgets.drawing import draw
from glasscc_widgets.optimiser import flow_pictures
from glasscc_widgets.optimiser.analysis_steps import EQUATIONS, Replay, shown
from glasscc_widgets.scene import frame_at
from support.flow_examples import APPEL_10_1, DRAGON_9_13, DRAGON_9_38

ODD = "L: x = y\nif x > 0 goto L\ngoto M\nz = x + y\nM: goto M\n"


def typed(text):
    return subject_of(glasscc.read_ir(text))


@pytest.mark.parametrize("by", ["block", "statement"])
@pytest.mark.parametrize("name", ANALYSES)
@pytest.mark.parametrize("text", [DRAGON_9_13, APPEL_10_1, ODD], ids=["dragon", "appel", "odd"])
def test_the_last_frame_shows_the_fixed_point_and_nothing_else(text, name, by):
    study = glasscc.analyse(text, name, by)
    replay = Replay(study)
    hidden = frame_at(replay.steps, len(replay.steps)).hidden
    for node in study.chart.nodes:
        for side, sets in (("IN", study.IN), ("OUT", study.OUT)):
            texts = enumerate(replay.history[side, node])
            seen = [t for n, t in texts if t and replay.key((side, node), n) not in hidden]
            assert seen == [shown(study, sets[node.name])]
    assert "<svg" in draw(study).html


def test_a_change_comes_with_its_equation_and_the_third_pass_is_the_last():
    *_, change, _, end = Replay(glasscc.analyse(DRAGON_9_13, "reaching")).steps
    assert change.sentence == "Pass 2: `IN[B2]` gains `d5, d6, d7`, and `OUT[B2]` gains `d6`."
    assert "OUT[B1] ∪ OUT[B4] = {d1, d2, d3} ∪ {d3, d5, d6, d7}" in change.write[EQUATIONS]
    assert end.sentence.startswith("Pass 3 changes no OUT")


def test_the_flow_graph_gives_loops_and_dominators():
    row = flow_pictures.cfg(typed(DRAGON_9_38)).text.splitlines()[8]
    assert "{B7, B8, B9, B11}" in row
    assert row.endswith("{B1, B3, B4, B7}")


def test_a_cycle_with_two_ways_in_is_no_natural_loop():
    html = flow_pictures.cfg(typed("if p > 0 goto B\nA: x = 1\nB: if x > 0 goto A\n")).html
    assert "no natural loops" in html
    assert "not reducible" in html


def test_every_function_is_drawn():
    program = glasscc.compile("void unused(void) {} int main(void) { return 0; }")
    for drawn in (flow_pictures.cfg, lambda s: flow_pictures.analysis(s, "copies")):
        text = drawn(subject_of(program)).text
        assert "in unused" in text
        assert "in main" in text


def test_a_large_graph_becomes_a_table():
    subject = typed("".join(f"L{n}: x = x + {n}\nif x < 9 goto L{n}\n" for n in range(200)))
    for drawn in (flow_pictures.cfg(subject), flow_pictures.analysis(subject, "reaching")):
        assert "as a table" in drawn.text
        assert "B200" in drawn.text
        assert drawn.size <= limits.PICTURE_SIZE


def test_a_students_facts_stay_text():
    own = glasscc.Analysis(
        direction="forward", boundary={"<i>"}, meet="union", transfer=lambda s, facts: facts
    )
    html = draw(glasscc.analyse(APPEL_10_1, own)).html
    assert "&lt;i&gt;" in html
    assert "<i>" not in html
