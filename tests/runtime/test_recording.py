"""A recording steps through statements and calls, and opens where there is most to see."""

import pytest

import glasscc
from glasscc.runtime.launch import Rerun
from glasscc.runtime.recording import record
from glasscc.source import Source
from glasscc_kernel.notebook import Notebook

FACT = """int fact(int n) {
    if (n <= 1) return 1;
    return n * fact(n - 1);
}
int main(void) { return fact(3); }"""


def recorded(text, **settings):
    source = Source.read(text)
    return record(Rerun(source, glasscc.compile(source).launch(), **settings))


def of_cell(text):
    notebook, source = Notebook(), Source.read(text)
    return record(Rerun(source, notebook.launch(notebook.compile(source))))


def opening(recording):
    return recording.moments[recording.opening]


def statements(recording):
    return [m.span.text for m in recording.moments if "Next:" in m.sentence]


def values(moment):
    return {s.name: s.value for r in moment.records for s in r.slots if s.name}


def test_it_opens_at_the_deepest_call():
    moment = opening(recorded(FACT))
    assert [r.title for r in moment.records] == ["main()", "fact(3)", "fact(2)", "fact(1)"]
    assert moment.span.text == "return 1;"


def test_a_call_and_its_return_are_stepped_in_the_order_of_the_code():
    said = [m.sentence for m in recorded(FACT).moments]
    start = next(i for i, sentence in enumerate(said) if "puts 1 in `$a0`" in sentence)
    expected = [
        "saves `$ra`", "control link", "`$sp` moves down 4 bytes", "copies `n` from `$a0`",
        "`n <= 1` was true", "result, 1, in `$v0`", "gives back", "reloaded", "back to line 3",
    ]  # fmt: skip
    assert [w for w, s in zip(expected, said[start + 1 :], strict=False) if w not in s] == []
    assert said[-1] == "The program ends, with exit code 6."


def test_steps_follow_statements_however_they_are_laid_out():
    recording = recorded(
        "int main(void) { int a[2] = {1,\n 2}; for (int i = 0; i < 1; i++) { a[i] = 0; }\n"
        "switch (a[1]) { case 2: a[0]++; break; } if (a[0]) a[0] = ';'; else a[1] = 0; }"
    )
    assert statements(recording) == [
        "int a[2] = {1,\n 2};", "int i = 0", "i < 1", "a[i] = 0;", "i++", "i < 1",
        "switch (a[1])", "a[0]++;", "break;", "if (a[0])", "a[0] = ';';",
    ]  # fmt: skip


@pytest.mark.parametrize("test", ["x", "!x", "x || 0", "x && 1", "x > 0 || y", "!(x && !y)"])
@pytest.mark.parametrize("x", [0, 1])
@pytest.mark.parametrize("form", ["if (%s) y = 7;", "do { if (n++) y = 7; } while (!y && (%s));"])
def test_a_verdict_on_a_test_is_never_wrong(test, x, form):
    recording = recorded(f"int main(void) {{ int x = {x}, y = 0, n = 0; {form % test} return y; }}")
    was_true = recording.moments[-1].sentence.endswith("7.")
    quoted = f"`{test}`" if form.startswith("if") else f"`!y && ({test})`"
    verdicts = [m.sentence for m in recording.moments if f"{quoted} was" in m.sentence]
    assert verdicts or test in ("x || 0", "x && 1")  # a constant may leave no branch to go by
    assert all(f"was {str(was_true).lower()}" in sentence for sentence in verdicts[:1])


def test_a_step_says_what_the_last_statement_changed_and_printed():
    recording = recorded(
        'int main(void) { int n, *p = &n; scanf("%d", p); printf("%d", n + 1); }', stdin="41"
    )
    said = " ".join(m.sentence for m in recording.moments)
    assert "`p` now points at `n`" in said and "`n` is now 41" in said and 'printed "42"' in said
    assert recording.moments[0].output == ""
    assert recording.moments[-1].output == "42"


@pytest.mark.parametrize(
    "body, x",
    [
        ("x = 2; // here\nx = 3;", "1"),
        ("x = 2;\n/* HERE */\nx = 3;", "2"),
        ("x = 2; x = 3; // here\n", "2"),
        ("x = 2; x = 3;\n// here\n", "3"),
        ('puts("// here"); // here we go\nx = 3;', "3"),
    ],
)
def test_it_opens_just_before_the_statement_that_a_here_comment_marks(body, x):
    text = f"void f(void) {{ int x = 1;\n{body} }}\nint main(void) {{ f(); }}"
    assert values(opening(recorded(text)))["x"] == x


def test_a_here_that_is_never_reached_is_said_so():
    recording = recorded("int main(void) { int x = 0; if (x)\nx = 2; // here\n}")
    assert recording.notes == ("The run never gets to the `// here` on line 2.",)


def test_a_fault_is_the_last_step_and_the_one_that_opens():
    recording = recorded("int main(void) { int a[2];\nfor (int i = 0; ; i++)\na[i] = i; }")
    moment = opening(recording)
    assert moment is recording.moments[-1] and moment.span.line == 3
    assert moment.sentence.startswith("The run stops here") and values(moment)["i"] == "2"


def test_unchecked_an_overflow_is_seen_to_smash_the_return_address():
    text = 'void f(void) { char b[4]; strcpy(b, "AAAAAAAAAAAA"); } int main(void) { f(); }'
    recording = recorded(text, checked=False)
    smashed = "The return address of `f` has been overwritten with 0x41414141!"
    assert any(smashed in moment.sentence for moment in recording.moments)
    assert "jumped to address 0x41414141" in opening(recording).sentence


def test_a_long_run_keeps_its_start_its_end_and_the_part_that_is_marked():
    recording = recorded(
        "int main(void) { int i, x = 0; for (i = 0; i < 20000; i++) if (i == 9000)\n"
        "x = i; // here\nreturn 0; }"
    )
    seen = {values(moment).get("i") for moment in recording.moments}
    assert {"0", "9000", "20000"} <= seen and len(recording.moments) < 400
    assert values(opening(recording)) == {"i": "9000", "x": "0"}
    assert sum("instructions later" in moment.sentence for moment in recording.moments) == 2
    assert "left out" in recording.notes[0]


def test_a_run_that_meets_its_limit_deep_in_recursion_ends_there():
    recording = recorded("void f(void) { f(); } int main(void) { f(); }", limit=60_000)
    assert "instructions later.) The run stops here" in opening(recording).sentence
    assert opening(recording).records[2].kind == "folded"


def test_a_cell_shows_its_own_names_and_none_of_the_notebooks():
    recording = of_cell("int twice(int n) { return 2 * n; }\nint g = 4;\ntwice(g)")
    assert [r.title for r in opening(recording).records] == ["the cell", "twice(4)", "globals"]
    assert values(recording.moments[-1]) == {"g": "4"} and not recording.notes


def test_a_cell_with_nothing_to_run_or_no_locals_says_so():
    assert "nothing runs" in of_cell("int f(void) { return 1; }").notes[0]
    assert "no locals" in of_cell("int g = 1;\ng++;").notes[0]
