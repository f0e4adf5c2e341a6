"""Past a limit comes a refusal that names it, and just inside it the cell works."""

import re
from pathlib import Path

import pytest

from glasscc import limits

DEEP, NESTING, STATES = 100_000, "1,000", "100,000 states"


def nested(depth, inside="1", brackets="()"):
    return brackets[0] * depth + inside + brackets[1] * depth


def doubling(first, step, last):
    return "\n".join([first, *(step.format(n + 1, n) for n in range(40)), last])


def lr_explosion(size):
    """A state for each subset of the terminals that has been seen."""
    rules = [f"S -> A{i}" for i in range(size)]
    for i in range(size):
        rules += [f"A{i} -> a{j} A{i}" for j in range(size) if j != i] + [f"A{i} -> b{i}"]
    return "\n".join(rules)


def in_dialect(name, expression):
    head = {"c0": "void main()", "cminus": "int main(void)"}.get(name, "int main()")
    ending = "" if name == "c0" else "return 0;"
    return f"%%c --dialect {name}\n{head} {{ int x; x = {expression}; {ending} }}"


def squaring(length):
    rules = "S -> S1 a { S.v = S1.v * S1.v }\nS -> a { S.v = 2 }"
    return f"%%attributes --input {' '.join('a' * length)}\n{rules}"


def path_graph(nodes):
    return "%%graph\n" + "\n".join(f"n{i} -- n{i + 1}" for i in range(nodes - 1))


DIALECTS = ["cmm", "minidecaf", "cminus", "c0"]
SUFFIX = "start q0\naccept q21\nq0 -a,b-> q0\nq0 -a-> q1\n" + "".join(
    f"q{i} -a,b-> q{i + 1}\n" for i in range(1, 21)
)
PRINTING = "main: li $a0, 1234567\nli $v0, 1\nsyscall\nj main"

PAST = {
    "C brackets": (nested(DEEP), NESTING),
    "C brackets, barely": (nested(1_002), NESTING),
    "C blocks": ("void f(void) " + nested(5_000, "", "{}"), NESTING),
    "C chain": ("1" + "+1" * 1_002, NESTING),
    "C condition": (f"#if {nested(5_000)}\n#endif", NESTING),
    "C macro": (doubling("#define A0 1+", "#define A{0} A{1} A{1}", "A40 1"), "10 MB"),
    "C array": ("int a[2000000000];", "256 MB"),
    "C printing": ('while (1) printf("hello, world\\n");', "1 MB of output"),
    "C malloc": ("while (1) malloc(1);", "4,000,000 heap blocks|256 MB"),
    "C large malloc": ("while (1) malloc(100000000);", "256 MB"),
    "C recursion": ("int f(int n) { int a[99]; a[0] = n; return f(n) + a[0]; }\nf(0)", "8 MB"),
    "C loop": ("%%c --limit 100000\nwhile (1);", "100,000 instructions"),
    **{f"{name} brackets": (in_dialect(name, nested(5_000)), NESTING) for name in DIALECTS},
    "cmm array": ("%%c --dialect cmm\nint main() { int a[2000000000]; return 0; }", "256 MB"),
    "MIPS brackets": (f"%%mips\nmain: li $t0, {nested(DEEP)}", NESTING),
    "MIPS recursive macro": ("%%mips\n.macro m\nm\n.end_macro\nmain: m", "calls itself"),
    "MIPS macro": (
        doubling(
            "%%mips\n.macro m0\nnop\n.end_macro", ".macro m{0}\nm{1}\nm{1}\n.end_macro", "m40"
        ),
        "250,000 lines",
    ),
    "MIPS eqv": (doubling("%%mips\n.eqv A0 1", ".eqv A{0} A{1}+A{1}", "li $t0, A40"), "10 MB"),
    "MIPS space": ("%%mips\n.data\n.space 2000000000", "256 MB"),
    "MIPS sbrk": ("%%mips\nmain: li $a0, 4096\nli $v0, 9\nsyscall\nj main", "256 MB"),
    "MIPS printing": (f"%%mips\n{PRINTING}", "1 MB of output"),
    "IR array": ("%%ir\nFUNCTION main :\nDEC a 2000000000\nRETURN #0", "8 MB"),
    "IR loop": ("%%ir --limit 1000\nFUNCTION main :\nLABEL l :\nGOTO l", "1,000 instructions"),
    "P-code loop": ("%%pcode --limit 1000\nlab L\nujp L", "1,000 instructions"),
    "regex counts": ("%%regex\na{1000}{1000}", STATES),
    "regex brackets": (f"%%regex\n{nested(DEEP)}", NESTING),
    "automaton subsets": (f"%%automaton\n{SUFFIX}", STATES),
    "lexer counts": ("%%lexer\nA a{1000}{1000}", STATES),
    "LR explosion": (f"%%grammar --show lr1\n{lr_explosion(14)}", "20,000 states|3,000,000 items"),
    "EBNF brackets": ("%%grammar --ebnf\nS -> " + nested(1_001, "a", ["( ", " )"]), NESTING),
    "attribute squaring": (squaring(60), "1,000 digits"),
    "attribute brackets": (f"%%attributes\nS -> a {{ S.v = {nested(DEEP)} }}", "2,000 tokens"),
    "types": ("%%types\nt = " + "array [2] of " * 1_001 + "int", NESTING),
    "Pascal brackets": (f"%%pascal\nprogram p; begin writeln({nested(DEEP)}) end.", NESTING),
    "Pascal array": (
        "%%pascal\nprogram p; var a: array [1..2000000000] of integer; begin end.",
        "200,000",
    ),
    "heap": ("%%heap --size 129\na = new 1", "128"),
    "graph": (path_graph(2_001), "2,000"),
    "exercise": ("%%exercise e regex\n--- solution\na{1000}{1000}", STATES),
}

INSIDE = {
    "C brackets": nested(995),
    "C source": "/*" + "x" * (limits.SOURCE_SIZE - 4) + "*/",
    "C output": 'for (int i = 0; i < 1024; i++) printf("%1023d\\n", i);',
    "C stack": "int main(void) { char a[8000000]; a[0] = 0; return a[0]; }",
    **{f"{name} brackets": in_dialect(name, nested(995)) for name in DIALECTS},
    "MIPS brackets": f"%%mips\nmain: li $t0, {nested(995)}\njr $ra",
    "MIPS space": "%%mips\n.data\n.space 260000000\n.text\nmain: jr $ra",
    "regex brackets": f"%%regex --show min\n{nested(995)}",
    "regex states": "%%regex --show nfa\na{1000}{45}",
    "EBNF brackets": "%%grammar --ebnf --show sets\nS -> " + nested(995, "a", ["( ", " )"]),
    "attribute squaring": squaring(12),
    "types": "%%types\nt = " + "array [1] of " * 995 + "int",
    "Pascal brackets": f"%%pascal\nprogram p; begin writeln({nested(990)}) end.",
    "heap": "%%heap --size 128\na = new 1",
    "graph": path_graph(2_000),
}

LANGUAGES = "c mips ir pcode regex automaton lexer grammar attributes types pascal heap graph"


@pytest.mark.parametrize("name", PAST)
def test_the_refusal_names_the_limit(kernel, name):
    cell, limit = PAST[name]
    assert re.search(limit, kernel.run(cell).error.partition("\n")[0])


@pytest.mark.parametrize("name", INSIDE)
def test_just_inside_a_limit_works(kernel, name):
    assert kernel.run(INSIDE[name]).error == ""


@pytest.mark.parametrize(
    "magic",
    [*LANGUAGES.split(), *(f"c --dialect {d}" for d in DIALECTS), "exercise e value\n--- solution"],
)
@pytest.mark.parametrize("text", ["a b\n" * 270_000, "// " + "字" * 360_000], ids=["ascii", "wide"])
def test_every_language_refuses_more_than_a_megabyte(kernel, magic, text):
    assert "1 MB" in kernel.run(f"%%{magic}\n{text}").error.partition("\n")[0]


@pytest.mark.parametrize("language", ["ir", "pcode"])
def test_a_page_of_nonsense_is_not_reported_line_by_line(kernel, language):
    error = kernel.run(f"%%{language}\n" + "a b\n" * 10_000).error
    assert "limit of 100 mistakes" in error
    assert error.count("error:") == 101


def test_an_answer_past_a_limit_gets_feedback_that_names_it(kernel):
    kernel.run("%%exercise stars regex\n--- solution\na*")
    assert STATES in kernel.run("%%answer stars\na{1000}{1000}").shown


def test_the_deepest_program_is_optimised_and_reaches_every_target(kernel):
    cell = f"int g(int x) {{ return x{' + x' * 990}; }}\nint main(void) {{ return g(1) - 991; }}"
    ran = kernel.run(f"%%c -O1 --show mips,riscv,x86,llvm,pcode\n{cell}")
    assert (ran.error, len(ran.displays)) == ("", 5)


def test_the_manual_lists_every_limit_with_its_value():
    manual = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
    rows = {row[2]: row[1] for row in re.finditer(r"\| ([^|]+) \|[^|]*\| `(\w+)` \|\n", manual)}
    for name, value in vars(limits).items():
        if name.isupper() and name != "MEGABYTE":
            in_megabytes = value % limits.MEGABYTE == 0
            assert rows[name] == (f"{value >> 20} MB" if in_megabytes else f"{value:,}"), name
