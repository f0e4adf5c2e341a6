import random
import shutil
import subprocess

import pytest

from glasscc import limits
from glasscc.diagnostics import CompileError, Report
from glasscc.frontend import headers
from glasscc.frontend.lexer import tokenize
from glasscc.frontend.preprocessor import preprocess
from glasscc.source import Source, Span


def run(text, **options):
    report = Report()
    return preprocess(Source.read(text, "a.c"), report, **options), report.diagnostics


def expanded(text):
    result, diagnostics = run(text)
    assert diagnostics == []
    return " ".join(token.text for token in result.tokens)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("#define x x + 1\nx", "x + 1"),
        ("#define a b\n#define b a\na b", "a b"),
        ("#define f(x) x\nf + f\n(1)", "f + 1"),
        ("#define f (x)\nf", "( x )"),
        ("#define f(x) [x]\n#define g f\ng(f(1))", "[ [ 1 ] ]"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define f(x) x\n#define a f(a) b\nf(a)", "a b"),
        ("#define f(a, b) b a\nf((1, 2), )", "( 1 , 2 )"),
        ('#define s(x) #x\ns( a  +b "\\n" )', r'"a +b \"\\n\""'),
        ("#define s(x) #x\n#define t(x) s(x)\n#define N 4\ns(N) t(N)", '"N" "4"'),
        ("#define j(a, b, c) a ## b ## c\nj(1,2,3) j(,4,5) j(6,,7) j(,,) j(+,,=)", "123 45 67 +="),
        ("#define xy 1\n#define x 2\n#define j(a) a ## y\nj(x)", "1"),
        ("#define p(f, ...) g(f, __VA_ARGS__)\np(1, 2, 3)", "g ( 1 , 2 , 3 )"),
        ("#define p(f, ...) g(f, ## __VA_ARGS__)\np(1) p(1, 2)", "g ( 1 ) g ( 1 , 2 )"),
        ("#define int long\nint\n#undef int\nint", "long int"),
        ("#define L __LINE__\n\nL __FILE__ __STDC__", '3 "a.c" 1'),
        ("#define f(x) x\nf(\n#if 1\n2\n#else\n3\n#endif\n)", "2"),
        ("# /* a\n*/ define A 1 \\\n + 2\nA", "1 + 2"),
        (
            "#if 0\nit's @ “junk\n#bad\n#if 1/0\n#else\nno\n#endif\n#elif 1\na\n#elif 1/0\n#endif",
            "a",
        ),
        ("#\n#pragma once\n#define unused @\na", "a"),
    ],
)
def test_macros_expand_as_the_standard_says(text, result):
    assert expanded(text) == result


@pytest.mark.parametrize(
    "condition",
    [
        "defined A && defined(A) && !defined B", "A == 2 && B == 0", "-1 > 0u", "1 || 1 / 0",
        "0x7fffffff + 1 > 0", "-7 / 2 == -3 && -7 % 2 == -1", "(1 ? -1 : 0u) > 0", "'a' == 97",
        "1LL << 40 > 0", "__STDC_VERSION__ >= 199901L", "~0u == 18446744073709551615u",
    ],
)  # fmt: skip
def test_conditions_use_64_bit_arithmetic(condition):
    assert expanded(f"#define A 2\n#if {condition}\nyes\n#else\nno\n#endif") == "yes"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#if 1\n", "no `#endif`"),
        ("#endif", "no `#if`"),
        ("#if 0\n#else\n#else\n#endif", "after `#else`"),
        ("#if 1 +\n#endif", "not a whole integer expression"),
        ("#if\n#endif", "not a whole integer expression"),
        ("#if 1.5\n#endif", "arithmetic on integers"),
        ("#if 1 / 0\n#endif", "divides by zero"),
        ("#if 1\n/* a\n#endif", "never closed"),
        ("#error don't", "don't"),
        ("#pragma pack(1)", "`#pragma pack` is not in this subset"),
        ("#defin N 1", "did you mean `#define`?"),
        ("#define", "needs the name"),
        ("#define f(a, a) a\nf(1, 2)", "different names"),
        ("#define f(a) #b", "followed by a parameter"),
        ("#define f(a) a ##", "each side"),
        ("#define f(a) a ## +\nf(x)", "do not make one token"),
        ("#define f(a) a\nf(1, 2)", "takes 1 argument, but is given 2"),
        ("#define f(a) a\nf(1", "no closing `)`"),
        ("#include <conio.h>", "getchar"),
        ("#include <bits/stdc++.h>", "C++"),
        ("#include <studio.h>", "did you mean `<stdio.h>`?"),
        ('#include "../__init__.py"', "paste"),
        ("#include stdio.h", "between `<` and `>`"),
    ],
)
def test_a_wrong_directive_is_one_error(text, said):
    [error] = run(text)[1]
    assert said in str(error)


@pytest.mark.parametrize("header", headers.names())
def test_a_header_brings_no_tokens_and_may_come_twice(header):
    assert expanded(f'#include <{header}>\n#include "{header}"') == ""


def test_a_token_from_a_macro_has_the_span_of_the_use():
    result, _ = run("#define g f\n#define f(x) -x\na g( 1 ) b")
    assert [token.span.text for token in result.tokens] == ["a", "g( 1 )", "g( 1 )", "b"]


def test_only_given_macros_that_matter_count_as_used():
    given = run("#define A 1\n#define B 2\n#define C 3\n#define D 4\n#define F(x) x")[0].macros
    result, _ = run("A F\n#ifdef B\n#endif\n#define C 5\nC", macros=given)
    assert result.used == {"A", "B"}
    assert given["C"].body[0].text == "3"


def test_part_of_a_source_can_be_done_again_with_the_macros_it_had():
    text = "#define A 1\nA\n#undef A\nA"
    result, _ = run(text)
    source, start = result.tokens[0].span[:2]
    again = preprocess(source, Report(), result.macros_at(start), Span(source, start, start + 1))
    assert [token.text for token in again.tokens] == ["1"]
    assert result.macros_at(len(text)) == {}


@pytest.mark.parametrize("seed", ["x", ""])
def test_a_macro_that_doubles_forty_times_meets_the_limit(seed, monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_SIZE", 50_000)
    lines = [f"#define A{n + 1} A{n} A{n}" for n in range(40)]
    with pytest.raises(CompileError, match="expand to more than the limit"):
        run("\n".join([f"#define A0 {seed}", *lines, "A40"]))


def test_source_past_the_limit_is_refused():
    with pytest.raises(CompileError, match="limit of 1 MB"):
        run(" " * (limits.SOURCE_SIZE + 1))


@pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")
def test_random_macros_expand_as_in_gcc():
    rng = random.Random(1)

    def phrase(words, depth=2):
        parts = []
        for _ in range(rng.randint(0, 3)):
            calls = ["F({0})", "G({0},{1})", "({0})", "S({0})", "T({0})"]
            if depth and rng.random() < 0.4:
                inner = phrase(words, depth - 1), phrase(words, depth - 1)
                parts.append(rng.choice(calls).format(*inner))
            else:
                parts.append(rng.choice(["A", "B", "F", "1", *words]))
        return " ".join(parts)

    cases = ["#define S(x) #x\n#define T(x) S(x)\n"]
    for _ in range(150):
        cases += [
            "#undef A\n#undef B\n#undef F\n#undef G\n",
            f"#define A {phrase([])}\n#define B {phrase([])}\n",
            f"#define F(x) {phrase(['x', 'x'])}\n",
            f"#define G(x, y) {phrase(['x', 'y', 'z ## y'], 0)}\n",
            f"{phrase([])} ;\n",
        ]
    text = "".join(cases)
    gcc = subprocess.run(
        ["gcc", "-std=c17", "-E", "-P", "-"], input=text, capture_output=True, encoding="utf-8"
    )
    theirs = " ".join(token.text for token in tokenize(Source(gcc.stdout)))
    ours = " ".join(token.text for token in run(text)[0].tokens)
    assert ours.split(";") == theirs.split(";")
