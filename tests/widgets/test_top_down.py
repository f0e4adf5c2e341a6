import html
import re

import pytest

from glasscc import CompileError, Grammar, limits
from glasscc_widgets.grammars import ll1, predictive, sets
from glasscc_widgets.player import play
from glasscc_widgets.scene import frame_at, pieces_of
from support.random_grammars import grammar_of, random_grammars, shown, strings

EXPRESSIONS = Grammar("E -> T E'\nE' -> + T E' | ε\nT -> F T'\nT' -> * F T' | ε\nF -> ( E ) | id")
DANGLING = Grammar("S -> i E t S S' | a\nS' -> e S | ε\nE -> b")
AWKWARD = ["<", '"', "\\", "&", "{", "`", "</script>"]


@pytest.fixture
def scene_of(monkeypatch):
    """The scene that a picture gives to the player."""

    def drawn(draw, *arguments, **options):
        scenes = []
        monkeypatch.setattr(f"{draw.__module__}.play", lambda scene, at: scenes.append(scene))
        draw(*arguments, **options)
        return scenes[-1]

    return drawn


def visible(table, scene, step):
    frame = frame_at(scene.steps, step)

    def text(cell):
        return "".join(frame.text_of(p) for p in pieces_of(cell) if p.key not in frame.hidden)

    return [[text(cell) for cell in row.cells] for row in table.rows if row.key not in frame.hidden]


def members(text):
    assert re.fullmatch(r"∅|\{ \S+(, \S+)* \}", text)
    return set() if text == "∅" else set(text[2:-2].split(", "))


def sentences(scene):
    return [step.sentence for step in scene.steps]


def test_the_sets_grow_in_closed_braces_and_end_as_the_library_has_them(scene_of):
    for grammar in random_grammars(60):
        scene = scene_of(sets.sets, grammar)
        table = scene.shelves[0][1].content
        for step in range(1, len(scene.steps) + 1):
            rows = visible(table, scene, step)
            found = {head: (n, members(first), members(follow)) for head, n, first, follow in rows}
        assert found == {
            head: ("yes" if head in grammar.nullable else "no", first, grammar.follow[head])
            for head, first in grammar.first.items()
        }, shown(grammar)


def test_every_member_points_at_the_rule_that_its_reason_names(scene_of):
    scene = scene_of(sets.sets, EXPRESSIONS)
    listing, table = (panel.content for panel in scene.shelves[0])
    numbers = {row.key: number for number, row in enumerate(listing.rows, 1)}
    pieces = [p for row in table.rows for cell in row.cells for p in pieces_of(cell) if p.tooltip]
    assert len(pieces) == 2 + 10 + 14
    ruleless = [p for p in pieces if not numbers.keys() & set(p.points_at)]
    assert [p.text for p in ruleless] == ["$"], "only the end marker after the start has no rule"
    for piece in pieces:
        assert all(f"({numbers[k]})" in piece.tooltip for k in piece.points_at if k in numbers)


def test_a_step_says_which_symbols_vanish_and_where_the_members_come_from(scene_of):
    said = sentences(scene_of(sets.sets, Grammar("S -> A B c | B A\nA -> a | ε\nB -> b | ε")))
    assert any("`A B` can vanish and leave `c` first, so `FIRST(S)` gains `c`." in s for s in said)
    assert any(
        "`B` comes last when `A` vanishes, so `FOLLOW(B)` gains `$` from `FOLLOW(S)`." in s
        for s in said
    )


def test_the_table_ends_with_every_entry_and_a_word_on_each_conflict(scene_of):
    for grammar in random_grammars(60):
        scene, table = scene_of(ll1.ll1, grammar), grammar.table("ll1")
        grid = scene.shelves[1][0].content
        assert not any("".join(row[1:]).strip() for row in visible(grid, scene, 1))
        for head, *cells in visible(grid, scene, len(scene.steps)):
            for terminal, cell in zip(table.columns, cells, strict=True):
                held = [str(entry.production) for entry in table.entries.get((head, terminal), ())]
                assert cell.splitlines() == ["✗ conflict"] * (len(held) > 1) + held
        assert ("not LL(1)" in scene.text) == bool(table.conflicts)


def test_a_conflict_appears_with_the_second_entry_and_names_the_first(scene_of):
    scene = scene_of(ll1.ll1, DANGLING)
    [step] = [n for n, s in enumerate(sentences(scene), 1) if "already holds (3) `S' → e S`" in s]
    grid = scene.shelves[1][0].content
    assert ["✗" in str(visible(grid, scene, n)) for n in (step - 1, step)] == [False, True]


def test_useless_rules_are_said_to_be_left_out():
    grammar = Grammar("S -> a | a B\nB -> b B")
    for drawn in [ll1.ll1(grammar), predictive.parse(grammar, ["a"]), ll1.code(grammar)]:
        assert "leave out 2 useless rules" in drawn.text


def test_a_grammar_with_no_sentences_is_drawn_and_says_so():
    grammar = grammar_of([("S", ["a", "S"])])
    assert "as written" in sets.sets(grammar).text
    assert "derives no sentence" in ll1.ll1(grammar).text
    assert "has no sentences" in predictive.parse(grammar, ["a"], recover=True).text


def test_the_moves_are_those_of_the_dragon_book(scene_of):
    scene = scene_of(predictive.parse, EXPRESSIONS, "id+id*id")
    rows = visible(scene.shelves[0][0].content, scene, 17)
    assert [[cell.strip() for cell in rows[n]] for n in (0, 10, 16)] == [
        ["1", "E $", "id + id * id $", "E → T E'"],
        ["11", "T' E' $", "* id $", "T' → * F T'"],
        ["17", "$", "$", "✓ accept"],
    ]


def test_the_tree_grows_by_a_body_at_each_expansion(scene_of):
    scene = scene_of(predictive.parse, EXPRESSIONS, "id")
    tree = scene.shelves[0][1].content
    sizes = [
        len({p.key for p in frame_at(scene.steps, n).applied_to(tree).parts}) for n in range(8)
    ]
    assert sizes == [1, 3, 5, 6, 6, 7, 8, 8]


@pytest.mark.parametrize(
    ("sentence", "ending"),
    [
        ("id + * id", "token 3: `M[T, *]` is empty. The parser expected `(` or `id`."),
        ("( id", "the end of the input: `)` is on top, and does not match `$`."),
        ("id + x", "token 3: `x` is not a terminal of this grammar."),
        ("id $ id", "token 2: the end marker `$` may only come last."),
    ],
)
def test_a_syntax_error_is_the_last_step(scene_of, sentence, ending):
    scene = scene_of(predictive.parse, EXPRESSIONS, sentence.split())
    assert f"Syntax error at {ending}" in sentences(scene)[-1]


def test_a_conflict_stops_the_parse_without_a_verdict():
    text = predictive.parse(DANGLING, "ibtaea", recover=True).text
    assert "A conflict stops the parse: `M[S', e]` holds (3) `S' → e S` and (4) `S' → ε`" in text
    assert "accept" not in text and "reject" not in text


def test_recovery_skips_pops_and_reports_each_error():
    text = predictive.parse(EXPRESSIONS, ") id * + id", recover=True).text
    assert re.search(r"skip \).*pop F.*reject.*2 syntax errors", text, re.DOTALL)
    assert "Move 9. Syntax error at token 4" in text


def test_with_recovery_only_a_sentence_is_ever_accepted(scene_of):
    for grammar in random_grammars(25):
        for tokens in strings("abc", 2):
            last = sentences(scene_of(predictive.parse, grammar, tokens, recover=True))[-1]
            verdict = "is accepted" if grammar.derives(tokens) else "is not a sentence"
            assert verdict in last or "may still be" in last, (shown(grammar), tokens)


def test_an_end_marker_in_the_grammar_is_on_the_stack_once():
    text = predictive.parse(grammar_of([("S", ["a", "$"])]), ["a"]).text
    assert "$ $" not in text and "accepted" in text


def test_a_long_parse_is_a_window_that_at_can_move():
    tokens = ["id", "+"] * 1000
    assert "Syntax error at the end of the input" in predictive.parse(EXPRESSIONS, tokens).text
    drawn = predictive.parse(EXPRESSIONS, tokens, at=3000)
    assert "moves 2,876 to 3,125 of 6,002" in drawn.text
    assert re.search(r'<tr[^>]*data-mark="lit"[^>]*><td[^>]*><span[^>]*>3000<', drawn.html)


def test_a_parse_that_doubles_at_every_rule_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(limits, "PARSER_MOVES", 1000)
    grammar = grammar_of([*((f"A{n}", [f"A{n + 1}"] * 2) for n in range(40)), ("A40", [])])
    with pytest.raises(CompileError, match="limit of 1,000 moves"):
        predictive.parse(grammar, [])


def test_a_huge_grammar_gets_its_results_without_steps():
    grammar = grammar_of((f"A{n}", b) for n in range(150) for b in ([f"t{n}"], [f"A{n + 1}"]))
    for drawn in [sets.sets(grammar), ll1.ll1(grammar)]:
        assert "too many steps" in drawn.text and "t149" in drawn.text
        assert drawn.size <= limits.PICTURE_SIZE


def test_a_wide_table_holds_numbers_and_still_marks_its_conflicts(scene_of):
    bodies = [[f"token{n}", "S"] for n in range(130)]
    scene = scene_of(ll1.ll1, grammar_of(("S", body) for body in [*bodies, ["token0"]]))
    [row] = visible(scene.shelves[1][0].content, scene, len(scene.steps))
    assert row[1:3] == ["✗ (1) (131)", "(2)"]
    assert play(scene).size < limits.PICTURE_SIZE


@pytest.mark.parametrize("draw", [sets.sets, ll1.ll1, lambda g: predictive.parse(g, AWKWARD)])
def test_awkward_terminals_stay_text_in_the_page_and_its_exports(draw):
    drawn = draw(grammar_of([*(("S", [terminal, "S"]) for terminal in AWKWARD), ("S", [])]))
    assert drawn.html.count("</script>") == drawn.html.count("<script") == 2
    for page in (drawn.html, drawn.exports[".svg"]().decode()):
        text = html.unescape(re.sub(r"<(script|style).*?</\1>|<[^>]*>", "", page, flags=re.DOTALL))
        assert all(f"S→{terminal}S" in "".join(text.split()) for terminal in AWKWARD)
    assert drawn.exports[".png"]().startswith(b"\x89PNG")
    assert b"\\&" in drawn.exports[".tex"]()


def test_the_code_is_shown_as_text():
    drawn = ll1.code(grammar_of([("S", AWKWARD)]))
    assert drawn.html.count("</script>") == drawn.html.count("<script")
    assert '"<", "\\"", "\\\\", "&", "{", "`", "</script>"' in drawn.text
