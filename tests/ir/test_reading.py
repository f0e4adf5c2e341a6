"""Three-address text as other people's compilers write it."""

import random

import pytest

import glasscc
from glasscc import CompileError, RunError, read_ir

SUBTRACT = "FUNCTION sub :; PARAM a; PARAM b; t1 := a - b; RETURN t1; "
MAIN = "FUNCTION main :; "


def text(lines):
    return lines.replace("; ", "\n")


PROGRAMS = {
    "operands through pointers": (
        MAIN + "DEC v 8; p := &v + #4; READ *p; q := &v; *q := *p * *p; IF *q < *p GOTO l; "
        "WRITE *q; LABEL l :; WRITE v; RETURN *p",
        "49 49",
    ),
    "a call assigns through a pointer": (
        SUBTRACT + MAIN + "p := &x; x := #9; ARG #2; ARG *p; *p := CALL sub; WRITE x",
        "7",
    ),
    "a temporary's name carries a value round a loop": (
        MAIN + "t1 := #0; t2 := #3; LABEL end :; t1 := t1 + t2; WRITE t1; t3 := #100; "
        "t4 := t3 + t3; t5 := t4 + t3; IF t1 < #9 GOTO end",
        "3 6 9",
    ),
    "an argument keeps the value that it had": (
        SUBTRACT + MAIN + "x := #1; ARG x; x := #10; ARG x; x := #50; y := CALL sub; WRITE y",
        "9",
    ),
    "calls nest among arguments": (
        SUBTRACT + MAIN + "ARG #1; ARG #2; ARG #30; x := CALL sub; ARG x; y := CALL sub; WRITE y",
        "27",
    ),
    "a jump chooses an argument": (
        SUBTRACT + MAIN + "READ n; IF n > #0 GOTO a; ARG #1; GOTO b; LABEL a :; ARG #2; "
        "LABEL b :; ARG #10; y := CALL sub; WRITE y",
        "8",
    ),
    "a function that runs off its end gives 0": (
        "FUNCTION f :; x := #5; " + MAIN + "x := CALL f; WRITE x",
        "0",
    ),
    "each call has its own copies": (
        "FUNCTION f :; PARAM n; DEC a 4; p := &a; *p := n; IF n == #0 GOTO l; m := n - #1; "
        "ARG m; m := CALL f; LABEL l :; WRITE *p; RETURN #0; " + MAIN + "ARG #2; n := CALL f",
        "0 1 2",
    ),
    "words wrap and division truncates": (
        MAIN + "x := #2147483647 + #1; WRITE x; x := #-7 / #2; WRITE x; WRITE #4294967295",
        "-2147483648 -3 -1",
    ),
    "spacing and comments do not matter": (
        "\ufeff  FUNCTION\tmain: // start\r\n\r\nx:=#1-#-2\r\nIF x>=#3 GOTO l\rLABEL l:\r\n"
        "WRITE\u00a0x  ",
        "3",
    ),
    "a variable may be named like a keyword": (
        MAIN + "GOTO := #2; CALL := GOTO; u := CALL * GOTO; IF CALL <u GOTO l; WRITE #0; "
        "LABEL l :; WRITE u",
        "4",
    ),
}


@pytest.mark.parametrize("on", ["ir", "mips"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_text_means_the_same_on_both_machines_and_when_printed_again(name, on):
    lines, expected = PROGRAMS[name]
    program = read_ir(text(lines))
    assert program.run("7", on=on).stdout.split() == expected.split()
    assert read_ir(program.emit("ir")).run("7", on=on).stdout.split() == expected.split()


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (MAIN + "RETURN #0", 2),
        (MAIN + "READ x; WRITE x", 3),
        (MAIN + "DEC a 8; p := &a; *p := *p + *p; RETURN *p", 5),
        (MAIN + "LABEL a :; GOTO b; LABEL b :; RETURN #0", 4),
        (SUBTRACT + MAIN + "ARG #1; ARG #2; x := CALL sub; RETURN x", 9),
        (MAIN + "LABEL a :; DEC v 4; i := i + #1; IF i < #3 GOTO a", 11),
    ],
)
def test_what_is_counted_is_lines(lines, count):
    assert read_ir(text(lines)).run("1").instructions == count


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        (MAIN + "x := a + b + c", 2, "one operator at most"),
        (MAIN + "LABEL :", 2, "LABEL l :"),
        (MAIN + "GOTTO l", 2, "did you mean `GOTO`"),
        (MAIN + "x := #1 ？", 2, "`？` has no meaning"),
        (MAIN + "x := CALL #1", 2, "x := CALL f"),
        (MAIN + "#1 := x", 2, "assignment is malformed"),
        (MAIN + "DEC a 10", 2, "multiple of 4"),
        (MAIN + "DEC a 4; DEC a 8", 3, "declared twice"),
        (MAIN + "GOTO l", 2, "no label `l`"),
        (MAIN + "LABEL l :; LABEL l :", 3, "defined twice"),
        ("FUNCTION f :; LABEL l :; " + MAIN + "GOTO l", 4, "cannot leave `main`"),
        (MAIN + "x := CALL write", 2, "`WRITE x`"),
        (SUBTRACT + MAIN + "x := CALL subb", 7, "did you mean `sub`"),
        (SUBTRACT + MAIN + "ARG #1; x := CALL sub", 8, "takes 2 arguments, but 1 `ARG`"),
        (SUBTRACT + MAIN + "ARG a; ARG b; ARG c; x := CALL sub", 10, "but 3 `ARG`"),
        (MAIN + "ARG #1; RETURN #0", 2, "no `CALL` takes"),
        (MAIN + MAIN, 2, "defined twice"),
        ("x := #1", 1, "not run"),
        ("x := #1; " + MAIN, 1, "outside any function"),
        (MAIN + "x := #1.5", 2, "has type `double`"),
        (MAIN + "x:double := #1.5; y:double := x % x", 3, "works on integers"),
        ("GLOBAL a 4 := #1, #2", 1, "no room"),
        ("FUNCTION f :", 1, "no `main`"),
    ],
)
def test_a_mistake_is_named_on_its_line(lines, line, words):
    with pytest.raises(CompileError) as caught:
        read_ir(text(lines)).run()
    assert (caught.value.line, words in str(caught.value)) == (line, True), str(caught.value)


def test_every_malformed_line_is_reported():
    with pytest.raises(CompileError) as caught:
        read_ir(text(MAIN + "x :=; y := #1; IF x < GOTO l; WRITE"))
    assert [diagnostic.line for diagnostic in caught.value.diagnostics] == [2, 4, 5]


@pytest.mark.parametrize("on", ["ir", "mips"])
@pytest.mark.parametrize(
    ("line", "words"),
    [("y := #1 / x", "division by zero"), ("WRITE *x", "null"), ("GOTO l", "limit of 500")],
)
def test_a_fault_names_its_line(line, words, on):
    with pytest.raises(RunError, match=words) as caught:
        read_ir(text(f"{MAIN}x := #0; LABEL l :; {line}")).run(on=on, limit=500)
    assert caught.value.line == 4


def test_damaged_text_runs_or_is_refused_in_words():
    source = """struct s { char c; double d; } g = {1, 2.5}; char *p = "hi";
        float half(float x, short n) { return x / n; }
        int main(void) { unsigned u = 3; int a[u];
            a[1] = half(g.d, 2); printf(p); return u >> 1; }"""
    words = glasscc.compile(source).emit("ir").replace("\n", " \n ").split(" ")
    dice, outcomes = random.Random(1), set()
    for _ in range(300):
        damaged = words.copy()
        damaged[dice.randrange(len(words))] = dice.choice(words)
        try:
            program = read_ir(" ".join(damaged))
            program.emit("mips")
            outcomes.add(type(program.run(limit=1000)).__name__)
        except (CompileError, RunError) as error:
            outcomes.add(type(error).__name__)
    assert {"Result", "CompileError"} <= outcomes
