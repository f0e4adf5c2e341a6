import pytest

from glasscc import Grammar, limits
from glasscc.grammars.transformations import TRANSFORMATIONS
from glasscc.grammars.transformations.draft import bodies_of
from glasscc.tracing import ignore
from glasscc_widgets.grammars import transform as module
from glasscc_widgets.grammars.transform import transform
from glasscc_widgets.scene import frame_at
from support.random_grammars import grammar_of, random_grammars, shown

EXPRESSIONS = Grammar("E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id")
AWKWARD = ["<", '"', "\\", "&", "{", "`", "</script>", "|"]


def pasted(picture):
    rules = [line for line in picture.text.splitlines() if " -> " in line or line.startswith(" ")]
    return Grammar("\n".join(rules))


def test_the_text_twin_is_the_resulting_grammar():
    picture = transform(EXPRESSIONS, ["left-recursion"])
    assert picture.text.splitlines()[:2] == ["E -> T E'", "E' -> + T E' | ε"]
    assert bodies_of(Grammar(picture.text).rules) == bodies_of(
        EXPRESSIONS.without_left_recursion().rules
    )


def test_a_step_gives_its_reason():
    picture = transform(EXPRESSIONS, ["left-recursion"], at=3)
    assert "Step 3 of 4: `T` is immediately left-recursive" in picture.text


@pytest.mark.parametrize("names", [list(TRANSFORMATIONS), ["epsilon", "left-recursion"]])
def test_the_steps_end_in_the_grammar_that_the_text_reads_back_to(names, monkeypatch):
    scenes, play = [], module.play
    monkeypatch.setattr(module, "play", lambda scene, at: scenes.append(scene) or play(scene, at))
    for grammar in random_grammars(40):
        picture, rules = transform(grammar, names), grammar.rules
        for name in names:
            rules = TRANSFORMATIONS[name](rules, ignore)
        assert bodies_of(pasted(picture).rules) == bodies_of(rules), shown(grammar)
        if steps := scenes[-1].steps:
            frame = frame_at(steps, len(steps))
            for panel, side in zip(scenes[-1].shelves[0], (grammar.rules, rules), strict=True):
                rows = [row.cells for row in panel.content.rows if row.key not in frame.hidden]
                assert [frame.text_of(piece) for [piece] in rows] == [
                    f"{head} → " + " | ".join(" ".join(body) or "ε" for body in own)
                    for head, own in bodies_of(side).items()
                ], shown(grammar)


def test_awkward_terminals_stay_text_in_the_picture_and_its_exports():
    grammar = grammar_of([("S", ["S", *AWKWARD]), ("S", [*AWKWARD, "a"]), ("S", AWKWARD)])
    picture = transform(grammar, ["left-recursion", "left-factor"], at=None)
    assert picture.html.count("</script>") == picture.html.count("<script")
    assert pasted(picture).derives([*AWKWARD, "a", *AWKWARD])
    assert b"&lt;/script&gt;" in picture.exports[".svg"]()
    assert rb"{\symbol{92}}\ \&\ {\symbol{123}}" in picture.exports[".tex"]()


def test_it_says_when_there_is_nothing_to_do_or_nothing_left():
    assert "Nothing to do in left factoring" in transform(EXPRESSIONS, ["left-factor"]).text
    assert transform(Grammar("S -> S a"), ["useless"]).text.startswith("The grammar derives no")


def test_a_long_rewriting_shows_only_its_result_and_says_so():
    pairs = [(f"A{n}", b) for n in range(600) for b in ([f"A{n}", "a"], ["b", f"A{n + 1}"])]
    picture = transform(grammar_of(pairs), ["left-recursion"])
    assert "(600 steps) is too large to show" in picture.text
    assert "A599' -> a A599' | ε" in picture.text and picture.size < limits.PICTURE_SIZE
