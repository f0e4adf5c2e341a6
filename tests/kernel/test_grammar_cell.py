import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from glasscc import CompileError, Grammar, limits
from glasscc.source import Source
from glasscc_kernel.cells import run_cell
from glasscc_kernel.cli import app
from glasscc_kernel.language import Session
from glasscc_kernel.languages.grammar import PICTURES
from glasscc_kernel.languages.grammar_flags import METHOD
from glasscc_widgets.drawing import draw
from glasscc_widgets.grammars import parse_trees
from glasscc_widgets.grammars.presets import EBNF_PRESETS, PRESETS
from glasscc_widgets.grammars.stacking import stacked
from glasscc_widgets.live import BODY, CHOICE
from glasscc_widgets.picture import Picture

EXPRESSIONS = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id"
AMBIGUOUS = "E -> E + E | E * E | id"
ASSIGNMENTS = "S -> L = R | R\nL -> * R | id\nR -> L"
BRACKETS = "S -> ( S ) S | ε"
AWKWARD = """S -> '<' A '</script>' | '{' S '`'\nA -> '"' A | "\\\\" | '&'"""
AWKWARD_INPUT = '{ < \\" \\ </script> `'
DRAWN = [name for name in PICTURES if name != "code"]  # which is text, and only for LL(1)


class Cell:
    def __init__(self, flags, body):
        self.pictures, self.workbench, session = [], None, Session()
        run_cell(Source.read(f"%%grammar {flags}\n{body}", "cell 1"), session, self)
        self.last = session.last
        self.text = "\n".join(picture.text for picture in self.pictures)

    def show(self, picture):
        self.pictures.append(picture)

    def open(self, workbench):
        self.workbench = workbench


def said(flags, body):
    """With each run of blanks as one."""
    return re.sub(" +", " ", Cell(flags, body).text)


def drawn(flags, body):
    return Cell(flags, body).pictures[-1]


def test_every_cell_begins_with_the_rules_terminals_start_and_precedence_as_read():
    echo = Cell("--show sets --end # --input id+id", f"%left +\n%right *\n{AMBIGUOUS}").pictures[0]
    assert [" ".join(line.split()) for line in echo.text.split("\n") if line] == [
        "Read as (1) E → E + E",
        "(2) E → E * E",
        "(3) E → id",
        "Terminals + * id",
        "Start E (the end marker is #)",
        "Precedence %left + (binds loosest)",
        "%right * (binds tightest)",
        "Input id + id",
        "✓ The input is a sentence, with one parse tree.",
    ]


def test_ebnf_is_echoed_as_the_plain_rules_that_it_became():
    text = said("--ebnf --input a,a,a", "L -> a { ',' a }")
    assert "EBNF became" in text and "→ ε" in text and "Terminals a ,\n" in text
    assert "✓ A sentence" in text


def test_the_summary_names_what_is_amiss():
    text = said("", "S -> A | b | D\nA -> S\nD -> d D\nU -> u")
    for line in ["Unreachable U", "Unproductive D", "Cyclic S, A", "Left-recursive S, A"]:
        assert line in text
    assert "Shortest sentences b\n" in text
    assert "leave out 3 useless productions" in text


def test_the_summary_gives_five_verdicts_and_a_first_conflict_for_each_failure():
    rows = drawn("", ASSIGNMENTS).text.split("\n")[-5:]
    assert [row.split()[:2] for row in rows] == [
        ["LL(1)", "✗"],
        ["LR(0)", "✗"],
        ["SLR(1)", "✗"],
        ["LALR(1)", "✓"],
        ["LR(1)", "✓"],
    ]
    assert "`=`" in rows[2]


def test_a_verdict_that_rests_on_precedence_says_so():
    assert "LALR(1) ✓ by precedence" in said("", f"%left +\n%left *\n{AMBIGUOUS}")


def test_a_table_past_its_limit_says_so_and_the_others_still_show(monkeypatch):
    monkeypatch.setattr(limits, "LR_STATES", 15)
    text = said("", EXPRESSIONS)
    assert re.search(r"\nLR\(1\) \? not built .*15", text)
    assert "LALR(1) ✓ no conflict 12 states" in text


@pytest.mark.parametrize("body", ["S -> S a", "S -> ε", "S -> S | a", "S -> E $\nE -> a"])
def test_every_picture_can_be_drawn_of_a_degenerate_grammar(body):
    cell = Cell(f"--show {','.join(DRAWN)} --input a", body)
    assert len(cell.pictures) > len(DRAWN) and all(each.text for each in cell.pictures)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [("LL(1)", "ll1"), ("slr1", "slr"), ("LALR (1)", "lalr"), ("LR（0）", "lr0"), ("CLR", "lr1")],
)
def test_a_method_is_spelt_as_the_books_spell_it(spelling, name):
    flags = "--show parse --input () --method "
    assert drawn(flags + spelling, BRACKETS) == drawn(flags + name, BRACKETS)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--method lalrr", "did you mean `lalr`"),
        ("--method LL(2)", "cannot be"),
        ("--transform left-recusion", "did you mean `left-recursion`"),
        ("--transform ,", "needs a name"),
        ("--state x", "number of a state"),
        ("--end a b", "one symbol"),
        ("--show tre", "did you mean `tree`"),
    ],
)
def test_a_bad_flag_is_refused_by_name(flags, complaint):
    with pytest.raises(CompileError, match=complaint):
        Cell(flags, BRACKETS)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (BRACKETS, "LL(1)"),
        (EXPRESSIONS, "SLR(1)"),
        (ASSIGNMENTS, "LALR(1)"),
        (PRESETS["LR(1), not LALR(1)"][0], "LR(1)"),
        ("S -> a | error", "LALR(1)"),
    ],
)
def test_a_parse_takes_a_method_without_conflicts_and_says_which(body, name):
    assert f"The method used is {name}, whose table has no conflict" in said("--show parse", body)


def test_a_parse_takes_the_method_of_the_table_above_it():
    asked = drawn("--show parse --method lr1 --input ()", BRACKETS)
    assert drawn("--show ll1,lr1,parse --input ()", BRACKETS) == asked


def test_a_table_with_conflicts_is_followed_by_their_explanation_once():
    explained = drawn("--show conflicts --method slr", ASSIGNMENTS).text
    for shown in ("slr", "slr,conflicts", "conflicts"):
        assert Cell(f"--show {shown}", ASSIGNMENTS).text.count(explained) == 1


@pytest.mark.parametrize("spelling", ["left-recursion", "Left Recursion", "remove_left_recursion"])
def test_the_other_pictures_are_of_the_transformed_grammar(spelling):
    cell = Cell(f"--transform {spelling}, factoring --show summary", EXPRESSIONS)
    assert "(1) E → E + T" in cell.pictures[0].text and "From here on" in cell.pictures[0].text
    assert "LL(1)    ✓" in cell.pictures[-1].text
    assert "E'" in cell.last.nonterminals


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("id + * id", "id + * id\n ^\nIt goes wrong at token 3, “*”.\nExpected: ( id"),
        ("(id", "It ends too soon.\nExpected: + * )"),
        ("id id", "Expected: + * or the end of the input"),
        ("ε", "It ends too soon."),
        ("id + x", "“x” is not made of terminals. The terminals are: + * ( ) id"),
        ("id + T", "“T” is a nonterminal."),
    ],
)
def test_a_rejection_says_where_and_what_was_expected(sentence, expected):
    assert expected in said(f"--input {sentence} --show tree", EXPRESSIONS)


def test_a_parse_names_an_unknown_word_too():
    assert "“x” is not made of terminals" in said("--input id + x --show parse", EXPRESSIONS)


def test_an_ambiguous_sentence_has_two_trees_and_two_leftmost_derivations():
    text = said("--input id+id*id --show tree,derivation", AMBIGUOUS)
    assert "E[E[E[id] + E[id]] * E[id]]" in text and "E[E[id] + E[E[id] * E[id]]]" in text
    assert "if declared, would choose" in text
    assert text.count("Leftmost derivation") == 2


@pytest.mark.parametrize(
    ("declared", "chosen"),
    [("%left", "E[E[E[n] - E[n]] - E[n]]"), ("%right", "E[E[n] - E[E[n] - E[n]]]")],
)
def test_the_note_names_the_tree_that_precedence_chooses(declared, chosen):
    _, first, second, note = drawn("--input n-n-n", f"{declared} -\nE -> E - E | n").text.split(
        "\n"
    )
    assert {"first.": first, "second.": second}[note.split()[-1]] == chosen


def test_the_note_says_when_precedence_forbids_both_trees():
    assert "rejects the input" in said("--input n-n-n", "%nonassoc -\nE -> E - E | n")


def test_the_two_derivations_replace_the_first_and_the_last_nonterminal():
    text = said("--show derivation --input ab", "S -> A B\nA -> a\nB -> b")
    assert "Leftmost derivation\n S\n⇒ A B (1)\n⇒ a B (2)\n⇒ a b (3)" in text
    assert "Rightmost derivation\n S\n⇒ A B (1)\n⇒ A b (3)\n⇒ a b (2)" in text


def test_expanding_every_node_reveals_every_part_of_a_tree_but_its_root():
    [tree] = Grammar(BRACKETS).trees("(())")
    numbered = parse_trees.numbers(tree)
    keys = {key for node in numbered for key in parse_trees.keys_beneath(node, numbered, "t")}
    parts = {part.key for part in parse_trees.figure(tree, "t").parts}
    assert parts == keys | {parse_trees.node_key("t", 0)}


def test_a_long_sentence_gets_a_window_on_its_tree_and_derivations():
    cell = Cell("--show tree,derivation --input " + "id + " * 1000 + "id", EXPRESSIONS)
    assert "The tree has 5,004 nodes" in cell.text and "3,003 steps" in cell.text
    assert sum(picture.size for picture in cell.pictures) < 600_000


@pytest.mark.parametrize("goal", ["", "S' -> S\n", "G -> S $\n"])
def test_a_long_right_recursive_sentence_gets_its_tree_in_linear_work(goal, monkeypatch):
    body, flags = goal + "S -> a S | ε", "--show tree --input " + "a " * 250
    [expected] = Grammar(body).trees("a " * 250)
    monkeypatch.setattr(limits, "EARLEY_WORK", 20 * 250)
    assert repr(expected) in Cell(flags, body).text


def test_an_input_too_hard_to_judge_does_not_stop_a_table(monkeypatch):
    monkeypatch.setattr(limits, "EARLEY_WORK", 10)
    assert "no verdict on the input" in said("--show sets --input id+id+id", AMBIGUOUS)


def test_pictures_that_are_too_large_together_keep_the_one_that_is_saved():
    large, table = (Picture("x" * (limits.PICTURE_SIZE * 2 // 3), name) for name in ("A1", "T1"))
    both = stacked([large, table], saved=table)
    assert both.size <= limits.PICTURE_SIZE
    assert both.text.startswith("T1") and "left out" in both.text


def test_a_textbook_cell_is_under_300_kb(kernel):
    ran = kernel.run(f"%%grammar --input id+id*id\n{EXPRESSIONS}")
    assert "E[E[T[F[id]]] + T[T[F[id]] * F[id]]]" in ran.shown
    assert sum(len(data["text/html"].encode()) for data in ran.displays) < 300_000


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.words, self.scripts = "", 0
        self.feed(html)

    def handle_starttag(self, name, attributes):
        self.scripts += name == "script"

    def handle_endtag(self, name):
        self.scripts -= name == "script"
        assert self.scripts >= 0, "a terminal ended a script"

    def handle_data(self, data):
        self.words += "" if self.cdata_elem else data


def awkward(name):
    flags = {
        "parse lalr": "--method lalr",
        "conflicts": "--method ll1",
        "transform": "--transform left-factor",
    }.get(name, "")
    extra = "\nS -> '<' A '</script>' '&'" * (name in ("conflicts", "transform"))
    cell = Cell(f'--show {name.split()[0]} {flags} --input "{AWKWARD_INPUT}"', AWKWARD + extra)
    assert set(cell.last.terminals) == {"<", '"', "\\", "&", "{", "`", "</script>"}
    assert cell.last.derives('{ < " \\ </script> `')
    return cell.pictures


DRAWINGS = [*DRAWN, "parse lalr"]


@pytest.mark.parametrize("name", [*DRAWINGS, "code"])
def test_awkward_terminals_stay_text_in_every_picture(name):
    echo, *_, picture = awkward(name)
    assert '{ < " \\ </script> `' in Page(echo.html).words
    assert "</script>" in Page(picture.html).words


@pytest.mark.parametrize("name", DRAWINGS)
def test_awkward_terminals_stay_text_in_svg_and_png(name):
    exports = awkward(name)[-1].exports
    texts = ElementTree.fromstring(exports[".svg"]()).findall(".//{*}text")
    assert any("</script>" in (text.text or "") for text in texts)
    assert exports[".png"]().startswith(b"\x89PNG")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("name", DRAWINGS)
def test_awkward_terminals_compile_with_pdflatex(name, tmp_path):
    awkward(name)[-1].save(tmp_path / "a.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = (tmp_path / "a.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0 and "Missing character" not in log, log[-1500:]


def test_saving_a_method_saves_its_table(tmp_path):
    for name in ("slr", "table"):
        Cell(f'--show {name} --method slr --save "{tmp_path / name}.svg"', ASSIGNMENTS)
    assert (tmp_path / "slr.svg").read_bytes() == (tmp_path / "table.svg").read_bytes()


def test_a_yacc_file_is_read_by_a_cell_and_by_the_command_line(tmp_path):
    file = tmp_path / "sum.y"
    file.write_text("%token N\n%left '+'\n%%\ne : e '+' e { $$ = $1 + $3; } | N ;\n", "utf-8")
    assert "(1) e → e + e" in said(f'--file "{file}"', "")
    shown = CliRunner().invoke(app, ["show", str(file), "--method", "LALR(1)", "--show", "summary"])
    assert "✓ by precedence" in shown.stdout


def test_a_grammar_its_tables_and_its_trees_draw_themselves():
    grammar = Grammar(EXPRESSIONS)
    assert "Left-recursive" in draw(grammar).text
    assert draw(grammar.table("slr")) == drawn("--show table --method slr", EXPRESSIONS)
    assert draw(grammar.table("ll1")) == drawn("--show table --method ll1", EXPRESSIONS)
    assert draw(grammar.trees("id")[0]).text == "E[T[F[id]]]"


def test_starting_the_kernel_imports_nothing_of_grammars():
    script = (
        "import sys, glasscc_kernel.kernel\n"
        "assert not [name for name in sys.modules if '.grammars' in name]"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.fixture
def bench():
    workbench = Cell("--live --input id+id", EXPRESSIONS).workbench
    yield workbench
    workbench.close()


def shown_by(workbench):
    return "\n".join(picture.text for picture in workbench.shown)


def test_a_workbench_follows_the_grammar_and_the_sentence(bench):
    assert "SLR(1)   ✓" in shown_by(bench)
    bench.fields[BODY].value = AMBIGUOUS
    assert "SLR(1)   ✗" in shown_by(bench) and "with one parse tree" in shown_by(bench)
    bench.fields["--input"].value = "id+id+id"
    assert "more than one parse tree" in shown_by(bench)
    bench.fields["--method"].value = "lal"
    assert shown_by(bench).startswith("error: `--method` cannot be `lal`")


def test_every_tab_of_a_workbench_draws(bench):
    pictures = set()
    for name in bench.bench.pictures:
        bench.fields[CHOICE].value = name
        _, _, picture = bench.shown
        pictures.add(picture.html)
    assert len(pictures) == len(bench.bench.pictures)


def test_a_workbench_refuses_a_grammar_too_large_to_follow(bench):
    bench.fields[BODY].value = "S -> " + " | ".join(f"t{n}" for n in range(101))
    assert "more than 100 productions, the limit in a workbench" in shown_by(bench)


def test_every_preset_derives_its_sentence_and_is_what_its_name_says():
    for presets, ebnf in ((PRESETS, False), (EBNF_PRESETS, True)):
        for name, (rules, sentence) in presets.items():
            grammar = Grammar(rules, ebnf=ebnf)
            assert grammar.derives(sentence) and not grammar.warnings, name
            for denial, method in re.findall(r"(not )?(\w+\(\d\))", name):
                assert bool(grammar.table(METHOD.read(method)).conflicts) == bool(denial), name
