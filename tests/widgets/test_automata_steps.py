"""What the steps say and light is checked against the machines, on textbook and random cases."""

import random
import re
from itertools import combinations
from math import dist

import pytest

from glasscc import Automaton, Regex
from glasscc_widgets.automata import (
    elimination_steps,
    partition_steps,
    run_steps,
    subset_steps,
    thompson_steps,
)
from glasscc_widgets.automata.diagram import edge_key
from glasscc_widgets.automata.echo import alphabet_of
from glasscc_widgets.figure import Box, Curve, Figure, Text
from glasscc_widgets.scene import Table, frame_at, pieces_of

DRAGON = Regex("(a|b)*abb")


def random_pattern(chance, depth=4):
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(["a", "b", "c", "a", "b", "[ab]", "ε", "∅"])
    one, other = random_pattern(chance, depth - 1), random_pattern(chance, depth - 1)
    repeat = chance.choice(["*", "+", "?", "{0}", "{1,2}", "{2,}"])
    return chance.choice([f"({one}|{other})", one + other, one + other, f"({one}){repeat}"])


@pytest.fixture(scope="module")
def regexes():
    chance = random.Random(3)
    found = (Regex(random_pattern(chance), thompson=book) for book in ["dragon", "louden"] * 25)
    return [r for r in found if len(r.nfa().states) <= 80 and len(r.dfa().states) <= 14]


def contents(scene, kind):
    return [p.content for shelf in scene.shelves for p in shelf if isinstance(p.content, kind)]


def sentences(scene):
    return [step.sentence.replace("`", "") for step in scene.steps]


def run_of(subject, text):
    return run_steps.scene(subject, text, alphabet_of(subject))


def labels_at(scene, number, prefix):
    parts = (p for figure in contents(scene, Figure) for p in figure.parts)
    hidden = frame_at(scene.steps, number).hidden
    return {
        part.key.partition(":")[0]: part.shapes[0].text
        for part in parts
        if part.key.startswith(prefix) and ":" in part.key and part.key not in hidden
    }


def test_thompsons_nfa_is_laid_out_as_in_the_dragon_book():
    figure = contents(thompson_steps.scene(DRAGON), Figure)[-1]
    at = {int(p.key[1:]): p.shapes[0].centre for p in figure.parts if isinstance(p.shapes[0], Box)}
    line = [at[state] for state in (0, 1, 6, 7, 8, 9, 10)]
    assert line == sorted(line) and len({place.y for place in line}) == 1
    assert at[2].y == at[3].y < at[0].y < at[4].y == at[5].y
    assert figure.width < 900


def test_a_thompson_drawing_has_each_edge_once_joining_the_right_states(regexes):
    for regex in [*regexes, Regex("abcdefghij" * 4)]:
        figure = contents(thompson_steps.scene(regex), Figure)[-1]
        states = [(p.key, p.shapes[0].centre) for p in figure.parts if isinstance(p.shapes[0], Box)]
        assert all(dist(a, b) > 36 for (_, a), (_, b) in combinations(states, 2))
        assert all(0 < x < figure.width and 0 < y < figure.height for _, (x, y) in states)
        drawn = []
        for part in figure.parts:
            if "-" in part.key:
                curve, head, _ = part.shapes
                assert isinstance(curve, Curve)
                ends = curve.points[0], head.corners[0]
                source, target = (min(states, key=lambda s: dist(s[1], end))[0] for end in ends)
                assert part.key == f"{source}-{target[1:]}"
                drawn.append(part.key)
        assert sorted(drawn) == sorted(edge_key("n", s, t) for s, _, t in regex.nfa().edges)


def test_a_long_nfa_is_folded_to_the_page_and_says_so():
    scene = thompson_steps.scene(Regex("abcdefghij" * 4))
    assert contents(scene, Figure)[-1].width < 900
    assert "folded" in scene.notes[0]


def test_the_star_lights_its_own_text_and_only_what_it_adds():
    scene = thompson_steps.scene(DRAGON)
    in_hand, *added = scene.steps[3].lit
    assert set(added) == {"n0", "n7", "n0-1", "n6-7", "n6-1", "n0-7"}
    strip = contents(scene, Figure)[0]
    (box,) = next(part.shapes for part in strip.parts if part.key == in_hand)
    covered = (t.text for t in strip.parts[-1].shapes if abs(t.at.x - box.centre.x) < box.width / 2)
    assert "".join(covered) == "(a|b)*"


def test_steps_light_only_what_is_there_to_be_seen(regexes):
    for regex in regexes[:20]:
        for scene in (
            thompson_steps.scene(regex),
            subset_steps.scene(regex),
            partition_steps.scene(regex.dfa()),
            run_of(regex, "abc"),
            elimination_steps.scene(regex.minimal_dfa().nfa(), ""),
        ):
            rows = [row for table in contents(scene, Table) for row in table.rows]
            keys = {part.key for figure in contents(scene, Figure) for part in figure.parts}
            keys |= {row.key for row in rows}
            keys |= {piece.key for row in rows for cell in row.cells for piece in pieces_of(cell)}
            for number, step in enumerate(scene.steps, 1):
                visible = keys - frame_at(scene.steps, number).hidden
                assert {*step.lit, *step.near} <= visible, (regex, step.sentence)


def test_the_subset_construction_gives_the_books_moves_and_closures():
    scene = subset_steps.scene(DRAGON)
    first, move, closure = sentences(scene)[:3]
    assert "ε-closure({0}) = {0,1,2,4,7}" in first
    assert move == "move(A, a) = {3,8}: of {0,1,2,4,7}, 2 and 7 have edges for a."
    assert set(scene.steps[1].lit) == {"n2-3", "n7-8", "n3", "n8"}
    assert "ε-closure({3,8}) = {1,2,3,4,6,7,8}. This set is new: call it B" in closure
    assert any("E accepts, because it holds 10" in sentence for sentence in sentences(scene))


def test_an_edge_gains_a_symbol_only_when_that_move_is_made():
    scene = subset_steps.scene(Automaton("start p\naccept q\np -a-> q\np -b-> q"))
    assert [labels_at(scene, n, "d") for n in (1, 2, 3)] == [{}, {"d0-1": "a"}, {"d0-1": "a,b"}]


def test_minimisation_splits_as_the_book_does():
    told = sentences(partition_steps.scene(DRAGON.dfa()))
    splits = [sentence for sentence in told if "because" in sentence and "nothing" not in sentence]
    assert [s.partition(", because")[0] for s in splits] == [
        "Round 1: b splits G1 = {A,B,C,D}",
        "Round 2: b splits G1 = {A,B,C}",
    ]
    assert "The string bb tells them apart: it is accepted from B and not from A" in splits[1]
    assert "G1 = {A,C}" in told[-2]


def test_every_claim_about_a_split_can_be_checked_in_the_table_beside_it(regexes):
    checked = 0
    for dfa in (regex.dfa() for regex in regexes):
        scene = partition_steps.scene(dfa)

        def end_of(name, text, dfa=dfa):
            state = dfa.states.index(name)
            for character in text:
                state = dfa.step(state, character)
            return state

        for number, sentence in enumerate(sentences(scene), 1):
            groups = frame_at(scene.steps, number).written
            if "splits nothing" in sentence or "split nothing" in sentence:
                for symbol in re.findall(r"\b[abc]\b", sentence.partition(" split")[0]):
                    moves = {
                        (groups[f"g{state}"], groups.get(f"g{end_of(name, symbol)}", "dead"))
                        for state, name in enumerate(dfa.states)
                    }
                    assert len(moves) == len(dict(moves)), sentence
            if claim := re.search(r"string (\w+) .* from (\w+) and not from (\w+)", sentence):
                text, yes, no = claim.groups()
                assert end_of(yes, text) in dfa.accepting and end_of(no, text) not in dfa.accepting
                for name, group in re.findall(r"(\w+) go(?:es)? (?:into|to the) (\w+)", sentence):
                    if name != "more":
                        assert groups.get(f"g{end_of(name, text[0])}", "dead") == group
                checked += 1
    assert checked > 30


def test_a_trap_state_is_set_aside_and_the_dead_state_is_accounted_for():
    machine = Automaton("start p\naccept p\np -a-> p\np -b-> trap\ntrap -a,b-> trap")
    scene = partition_steps.scene(machine.dfa())
    assert "No string leads from trap" in sentences(scene)[0]
    assert "has 2 states in the minimal DFA" in scene.notes[0]
    assert not partition_steps.scene(DRAGON.dfa()).notes


def test_a_run_lights_the_states_that_the_nfa_itself_reaches(regexes):
    for regex in regexes[:20]:
        nfa, scene = regex.nfa(), run_of(regex, "aba")
        live = nfa.closure([nfa.start])
        for character, step in zip("aba", scene.steps[1:-1], strict=False):
            live = nfa.closure(nfa.move(live, character))
            assert {int(key[1:]) for key in step.lit if re.fullmatch(r"n\d+", key)} == live
        assert scene.steps[-1].sentence.startswith("Accepted") == nfa.accepts("aba")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("aab", "stuck at character 2, a, which has no move, with 1 character unread"),
        ("a?", "stuck at character 2, ?, which is not in the alphabet."),
        ("", "Accepted: the empty string"),
        ("ab" * 500, "Accepted"),
        ("ab" * 500 + "b", "stuck at character 1,001"),
    ],
)
def test_a_run_says_where_and_why_it_ends(text, verdict):
    assert verdict in sentences(run_of(Regex("(ab)*"), text))[-1]


def test_elimination_shows_one_label_an_edge_and_ends_with_an_equivalent_expression():
    machine = Automaton("start S\naccept F\nS -a-> S\nS -b-> F\nF -a-> S\nF -c-> F")
    scene = elimination_steps.scene(machine, "")
    assert Regex(scene.text).counterexample(machine) is None
    assert "new start, S′" in sentences(scene)[0]
    assert labels_at(scene, len(scene.steps) - 1, "e") == {"e2-3": scene.text}
    (figure,) = contents(scene, Figure)
    for number in range(1, len(scene.steps) + 1):
        parts = [p for p in frame_at(scene.steps, number).applied_to(figure).parts if "-" in p.key]
        labelled = [p.key.partition(":")[0] for p in parts if isinstance(p.shapes[0], Text)]
        assert sorted(labelled) == sorted(p.key for p in parts if ":" not in p.key)


def test_a_simplified_edge_is_first_given_as_one_would_write_it_by_hand(regexes):
    machines = [regex.minimal_dfa().nfa() for regex in (DRAGON, *regexes[:15])]
    told = [s for machine in machines for s in sentences(elimination_steps.scene(machine, ""))]
    claims = re.findall(r"says ([^ …]+), which is the same as ([^ …]+)\.\n", "\n".join(told))
    assert ("a|bb*a", "b*a") in claims
    assert all(Regex(long).counterexample(Regex(short)) is None for long, short in claims)
