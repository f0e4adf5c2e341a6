import os
import re
import subprocess
import sys
from functools import cache
from random import Random

import ipywidgets
import pytest

from glasscc import Grammar
from glasscc.homework.marking import verify
from glasscc.homework.practice import KINDS, make_problem
from glasscc_widgets.practice import PracticeGrid
from support.kernel import started

SEEDS = range(10)
problem_of = cache(make_problem)


def solved(problem):
    sheet = problem.sheet
    if problem.exercise.kind == "regex":
        return {(0, 0): problem.exercise.solution.text}
    if problem.exercise.kind not in ("nfa", "dfa"):
        return {sheet.places[cell]: text for cell, text in sheet.question.solution().items()}
    text = problem.exercise.solution.text
    moves = re.findall(r"q(\d) -(.)-> (q\d)", text)
    entries = {(int(row), sheet.headings.index(label)): target for row, label, target in moves}
    finals = re.findall(r"\d", text.split("\n")[1])
    return entries | {(int(row), len(sheet.headings) - 1): "yes" for row in finals}


def wrong(review):
    return [place for place, is_right in review.verdicts.items() if not is_right]


@pytest.mark.parametrize("kind", KINDS)
def test_every_problem_is_small_and_its_solution_is_right_in_every_entry(kind):
    problems = [problem_of(kind, seed) for seed in SEEDS]
    assert len({problem.subject for problem in problems}) >= 8
    for problem in problems:
        verify(problem.exercise)
        entries = solved(problem)
        review = problem.review(entries, with_blanks=True)
        assert review.is_right and not review.remarks, problem.command
        assert review.verdicts == dict.fromkeys(entries, True)
        assert len(problem.sheet.rows) <= 20
        assert not problem.review({}, with_blanks=True).is_right


@pytest.mark.parametrize(("kind", "weaker"), [("slr", "lr0"), ("lalr", "slr")])
def test_a_table_has_no_conflicts_though_the_weaker_method_has(kind, weaker):
    for seed in SEEDS:
        grammar = Grammar(problem_of(kind, seed).exercise.given)
        assert grammar.table(weaker).conflicts and not grammar.table(kind).conflicts


def test_a_seed_gives_one_problem_under_any_hash_seed():
    script = (
        "from glasscc.homework.practice import KINDS, make_problem\n"
        "for p in (make_problem(kind, 1) for kind in KINDS):\n"
        "    print(ascii([p.question, p.subject, p.cell({})]))"
    )
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert one == other and len(one.splitlines()) == len(KINDS)


@pytest.mark.parametrize("kind", ["dfa", "sets", "ll1", "lr0", "slr", "lalr", "lr1", "parse"])
def test_half_of_a_right_answer_has_no_wrong_entry_and_is_not_finished(kind):
    for seed in SEEDS[:4]:
        problem = problem_of(kind, seed)
        entries = sorted(solved(problem).items())
        for count in range(1, len(entries) - 1, 3):
            review = problem.review(dict(entries[:count]))
            assert not wrong(review) and not review.is_right, (problem.command, count)


@pytest.mark.parametrize("kind", KINDS)
def test_nonsense_in_one_entry_is_marked_there(kind):
    problem = problem_of(kind, 0)
    entries = solved(problem)
    for text in ["zz", "<b>|(", "9" * 600]:
        review = problem.review(entries | {max(entries): text})
        assert not review.is_right and review.remarks
        assert len(text) > 500 or wrong(review) == [max(entries)]


def test_an_entry_of_another_state_is_wrong_in_the_start_state():
    problem = problem_of("slr", 3)
    entries = solved(problem)
    for (_, column), text in entries.items():
        if (0, column) not in entries:
            assert wrong(problem.review({(0, column): text})) == [(0, column)]


def test_a_table_numbered_another_way_is_right_at_every_stage():
    problem = problem_of("lr1", 0)
    count, typed = len(problem.sheet.rows), {}
    for (row, column), text in sorted(solved(problem).items()):
        place = -row % count, column
        typed[place] = re.sub(r"^(s?)(\d+)", lambda n: f"{n[1]}{-int(n[2]) % count}", text)
        assert problem.review(typed).verdicts == dict.fromkeys(typed, True)
    assert problem.review(typed).is_right


def test_a_move_that_belongs_to_a_later_step_is_wrong():
    assert wrong(problem_of("parse", 0).review({(0, 3): "accept"})) == [(0, 3)]


def test_a_dfa_has_a_wrong_entry_just_when_its_language_is_wrong():
    from glasscc import Automaton

    random, outcomes = Random(0), set()
    for seed in SEEDS:
        problem = problem_of("dfa", seed)
        for _ in range(20):
            place = random.randrange(5), random.randint(1, 3)
            texts = ["", "yes"] if place[1] == 3 else ["", *(f"q{n}" for n in range(6))]
            entries = solved(problem) | {place: random.choice(texts)}
            if not any(text == "yes" for text in entries.values()):
                continue
            is_same = (
                Automaton(problem.sheet.answer(entries)).counterexample(problem.machine) is None
            )
            assert (not wrong(problem.review(entries, with_blanks=True))) == is_same
            outcomes.add(is_same)
    assert outcomes == {True, False}


def test_the_grid_marks_what_is_typed_and_leaves_no_widget_behind():
    before = set(ipywidgets.widgets.widget._instances)
    problem = problem_of("sets", 0)
    grid, entries = PracticeGrid(problem), solved(problem)
    grid.fields[0, 1].value = "<i>"
    assert grid.fields[0, 1].tooltip == "S FIRST: wrong"
    assert "✗" in grid.report.value and "<i>" not in grid.report.value + grid.cell_text.value
    assert "gc-practice-wrong" not in grid.fields[0, 2]._dom_classes
    grid.blanks.value = True
    assert "gc-practice-wrong" in grid.fields[0, 2]._dom_classes
    for place, text in entries.items():
        grid.fields[place].value = text
    assert "All right" in grid.report.value and entries[0, 1] in grid.cell_text.value
    grid.close()
    assert set(ipywidgets.widgets.widget._instances) == before


def test_a_kernel_names_its_seed_and_marks_a_kept_cell_from_nothing():
    with started() as kernel:
        assert re.search(r"%practice slr --seed \d+", kernel.run("%practice SLR").shown)
        for kind in KINDS:
            problem = problem_of(kind, 2)
            ran = kernel.run(problem.cell(solved(problem)))
            assert ran.status == "ok" and "✓" in ran.shown and "✗" not in ran.shown, ran.shown
        for line, complaint in [
            ("slrr", "did you mean `slr`"),
            ("slr --seed x", "needs a whole number"),
            ("slr --seed", "needs a whole number"),
            ("slr 3", "does not expect `3`"),
            ("--seed 3", "needs a kind"),
        ]:
            ran = kernel.run(f"%practice {line}")
            assert ran.status == "error" and complaint in ran.error
