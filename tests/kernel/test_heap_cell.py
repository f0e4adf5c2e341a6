import pytest

from glasscc import CompileError, Heap, RunError
from glasscc.models.heap.heap import MANAGERS
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.language import Session
from glasscc_kernel.languages.heap import MANAGER
from glasscc_widgets.drawing import draw

SHARED = "x = new 1; a = new 2; b = new 1; a.0 = b; b.0 = a; x = null; collect"


class Screen(list):
    show = list.append


def shown(flags, script, screen=None):
    screen = Screen() if screen is None else screen
    run_cell(Source.read(f"%%heap {flags}\n{script}", "cell 1"), Session(), screen)
    return screen[0]


def test_the_flag_offers_every_manager():
    assert MANAGER.choices == tuple(MANAGERS)


@pytest.mark.parametrize(
    ("manager", "said", "result"),
    [
        ("free-list", "this is a leak", "#1 at 0: [null], leaked"),
        ("mark and sweep", "which is marked already", "5 in use, 15 free, in blocks of 2 and 13"),
        ("mark-compact", "#3 slides from 5 to 3", "#3 at 3: [#2]"),
        ("copying", "leave a forwarding pointer at 2", "#2 at 10: [#3, null]"),
        ("refcount", "#1 has a count of 0", "#2 at 2: [#3, null], count 2"),
    ],
)
def test_each_manager_gives_its_reasons_and_its_result(manager, said, result):
    picture = shown(f"--manager {manager}", SHARED)
    assert said in picture.html
    assert result in picture.text
    assert picture.size < 300_000


def test_reference_counting_names_the_cycle_that_it_leaks():
    script = "a = new 1; a.0 = new 1; a.0.0 = a; a = null"
    assert "the cycle #1 → #2 → #1" in shown("--manager refcount", script).html


def test_a_script_is_drawn_up_to_its_mistake():
    screen = Screen()
    with pytest.raises(RunError, match="cell 1, line 3"):
        shown("", "a = new 1; free a\na.0 = a\nb = new 1", screen)
    assert "The script stops. Use after free" in screen[0].html
    assert "a = #1 (freed)" in screen[0].text


def test_a_long_script_is_cut_short_and_still_gives_its_result():
    picture = shown("--size 8", "a = new 1\n" * 2000)
    assert "too long to draw whole" in picture.text
    assert "a = #2000" in picture.text


def test_a_step_can_be_saved(tmp_path):
    picture = shown(f'--at 2 --save "{tmp_path / "heap.svg"}"', SHARED)
    assert "Step 2 of" in picture.text
    assert "Split" in (tmp_path / "heap.svg").read_text(encoding="utf-8")


def test_a_comment_stays_text():
    assert "<img onerror" not in draw(Heap("collect // <img onerror=x>")).html


def test_too_large_a_heap_is_refused():
    with pytest.raises(CompileError, match="from 2 to 128"):
        shown("--size 1000000", "a = null")
