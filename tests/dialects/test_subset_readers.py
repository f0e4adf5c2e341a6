"""The readers of MiniDecaf and C-minus: what they accept, and their words for the C they refuse."""

import random

import pytest

from glasscc.diagnostics import CompileError, Report
from glasscc.frontend import syntax
from glasscc.frontend.dialects.cminus import reader as cminus
from glasscc.frontend.dialects.minidecaf import reader as minidecaf
from glasscc.source import Source

both = pytest.mark.parametrize("reader", [cminus, minidecaf], ids=["cminus", "minidecaf"])


def read(reader, text):
    source, report = Source.read(text), Report()
    return reader.parse(source, reader.tokenize(source, report), report), report.diagnostics


def errors(reader, text):
    return [(d.line, d.message) for d in read(reader, text)[1] if d.severity == "error"]


def in_function(body):
    return f"int f(int x) {{\n{body}\nreturn x;\n}}\n"


def value_of(reader, expression):
    unit, diagnostics = read(reader, in_function(expression + ";"))
    assert all(d.severity == "warning" for d in diagnostics)
    return unit.items[0].body.items[0].expression


def grouped(node):
    match node:
        case syntax.Binary(op, left, right) | syntax.Assign(op, left, right):
            return f"({grouped(left)}{op}{grouped(right)})"
        case syntax.Conditional(condition, then, otherwise):
            return f"({grouped(condition)}?{grouped(then)}:{grouped(otherwise)})"
    return node.span.text


LOCAL_IN_BOTH = {
    "x++;": "`++`",
    "++x;": "`++`",
    "x--;": "`--`",
    "x += 2;": "`+=`",
    "x = x << 1;": "`<<`",
    "x = +1;": "unary plus",
    "x = 1, x = 2;": "comma operator",
    "x = (int) x;": "casts",
    "x = sizeof(int);": "`sizeof`",
    "x = 0x1F;": "hexadecimal numbers: write `31`",
    "x = (f)(1);": "calls of anything but a name",
    "if (x + 1 = 2)\nx = 1;": "assignment to the result of an operator",
    "bool b;\nint c;": "`bool`",
    "x = 10u;": "suffixes",
    "x = 'a';": "character literals",
    'printf("%d\\n",\nx);': "strings",
    "int a,\nb;\nint c;": "lists of names",
    "int *p;\nint q;": "pointers",
    "*x = 1;": "pointers",
    "g(&x);": "`&`",
    "int a[x];": "computed array lengths",
    "int a[2 * 3];": "computed array lengths",
    "int a[];": "arrays of unstated length",
    "unsigned long n;\nint m;": "`unsigned`",
    "const int n = 1;": "`const`",
    "do {\nx = 1;\n}\nwhile (x);": "`do … while`",
    "switch (x) {\ncase 1:\nx = 2;\ndefault:\nx = 3;\n}": "`switch`",
    "struct p {\nint a;\n} q;\nq.a = 1;": "structs",
    "goto end;": "`goto`",
    "end:\nx = 1;": "labels",
    "if (x)\nint y;\nelse x = 1;": "declarations as the body",
    "int g(int y) {\nreturn y;\n}": "functions declared inside",
}
GLOBAL_IN_BOTH = {
    "#include <stdio.h>": "preprocessor",
    "#define N 10\nint a[N];": "preprocessor",
    "int g(int) {\nreturn 1;\n}": "unnamed parameters",
    "int g(int *p)\n{\nreturn 1;\n}": "pointers",
    "g(int y) {\nreturn 1;\n}": "implicit `int`",
    "int g(int y) {\nreturn 1;\n};": "empty declarations",
    "typedef int number;": "`typedef`",
    "static int g(int y) {\nreturn 1;\n}": "`static`",
    "int a;\na = 1;": "statements outside functions",
}
CMINUS = {
    in_function("x = -x;"): "unary minus: write `0 - x`",
    in_function("int a1;\na1 = a1 + 1;"): "digits in names",
    in_function("int a_b;\na_b = 1;"): "underscores in names",
    in_function("x = 1; // it's one"): "`//` comments",
    in_function("if (x < 1 &&\nx > 0)\nx = 1;\nelse x = 2;"): "`&&`",
    in_function("//** one\nx = 1; /* two */"): "`//` comments",
    in_function("x = x % 2;"): "`%`",
    in_function("x = !x;"): "`!`",
    in_function("x = x ? 1\n: 2;"): "`?:`",
    in_function("for (x = 0;\nx < 3;\nx = x + 1) {\nf(x);\n}"): "`for`",
    in_function("while (x) break;"): "`break`",
    in_function("int a = 1;\nint b;"): "initialisers",
    in_function("int a[2] = {\n1, 2\n};\nint b;"): "initialisers",
    in_function("x = 0 < x < 9;"): "chains of comparisons",
    in_function("(x) = 1;"): "assignment to anything but",
    in_function("x = 1;\nint y;"): "declarations after a statement",
    in_function("int a[2][3];"): "arrays of arrays",
    in_function("x = 1.5e3;"): "exponents",
    in_function("x = 1.5f;"): "suffixes",
    "int g(void);\nint y;": "prototypes",
    "int main()\n{\nreturn 0;\n}": "empty parameter lists: write `(void)`",
    "int g(int a[3]) {\nreturn 0;\n}": "lengths on array parameters",
}
MINIDECAF = {
    in_function("return;"): "`return` without a value",
    in_function("x = 1.5;"): "floating-point numbers",
    in_function("for (int i = 0, j = 0;\ni < 3;\ni = i + 1) x = 1;"): "lists of names",
    in_function("for (x = 0;\nx < 3;\nx++) {\nf(x);\n}"): "`++`",
    in_function("int a[2][2] = {\n{1, 2},\n{3, 4}\n};"): "nested initialiser lists",
    in_function("int a[2] = {-1,\n2};"): "expressions in an initialiser list",
    in_function("int a[2] = {1, 2,\n};"): "`,` at the end",
    in_function("int a = {1};"): "braces around one value",
    "int main(void)\n{\nreturn 0;\n}": "`void`",
    "void g() {\n}": "`void`",
    "int 主() {\nreturn 主();\n}": "`主` in names",
}
REFUSALS = [
    *((r, in_function(t), w) for r in (cminus, minidecaf) for t, w in LOCAL_IN_BOTH.items()),
    *(
        (r, f"{text}\n{in_function('')}", words)
        for r in (cminus, minidecaf)
        for text, words in GLOBAL_IN_BOTH.items()
    ),
    *((cminus, *case) for case in CMINUS.items()),
    *((minidecaf, *case) for case in MINIDECAF.items()),
]


@both
def test_the_grammar_has_no_conflict_that_precedence_does_not_settle(reader):
    assert reader.PARSER.driver.tables.warnings == []


@pytest.mark.parametrize(("reader", "text", "words"), REFUSALS)
def test_c_that_the_course_lacks_is_refused_once_and_by_name(reader, text, words):
    [(_, message)] = errors(reader, text)
    assert message.startswith(f"{reader.LANGUAGE} has no {words}")


@both
def test_every_mistake_is_reported_even_inside_a_refused_statement(reader):
    text = in_function("int a, b;\ndo {\nx = +1;\nx++;\nx = (1;\n} while (x);")
    assert [line for line, _ in errors(reader, text)] == [2, 3, 4, 5, 6]


@both
def test_a_comment_that_never_closes_is_one_mistake(reader):
    assert errors(reader, in_function("x = 1; /* one")) == [(2, "this comment is never closed")]


@both
def test_a_keyword_of_c_alone_can_be_declared_as_a_name(reader):
    assert errors(reader, in_function("int double;\ndouble = 2 * x;")) == []


@both
def test_a_leading_zero_does_not_make_a_number_octal(reader):
    assert value_of(reader, "010").value == 10


@both
def test_else_belongs_to_the_nearest_if(reader):
    unit, _ = read(reader, in_function("if (x) if (x) x = 1; else x = 2;"))
    outer = unit.items[0].body.items[0]
    assert outer.otherwise is None
    assert outer.then.otherwise is not None


def test_minidecaf_groups_operators_as_c_does():
    expression = value_of(minidecaf, "a=b=c||d&&e==f<g-h-i%-j?k:l?m:n")
    assert grouped(expression) == "(a=(b=((c||(d&&(e==(f<((g-h)-(i%-j))))))?k:(l?m:n))))"


def test_cminus_groups_operators_as_c_does():
    assert grouped(value_of(cminus, "a=b=c-d-e/f*g<h")) == "(a=(b=(((c-d)-((e/f)*g))<h)))"


def test_two_minus_signs_in_minidecaf_negate_twice_with_a_warning():
    assert value_of(minidecaf, "--x").operand.op == "-"
    assert [d.severity for d in read(minidecaf, in_function("--x;"))[1]] == ["warning"]


def test_a_minidecaf_literal_is_at_most_the_greatest_int():
    assert value_of(minidecaf, "2147483647").value == 2**31 - 1
    for digits in ("2147483648", "9" * 5000):
        [(_, message)] = errors(minidecaf, in_function(f"x = {digits};"))
        assert "too large" in message


def test_a_cminus_float_needs_a_digit_on_only_one_side_and_is_single():
    values = [value_of(cminus, text).value for text in ("1.", ".5", "0.1")]
    assert values == [1, 0.5, 0.10000000149011612]


def test_cminus_splits_text_into_its_own_tokens_and_not_those_of_c():
    assert errors(cminus, in_function("x = x //* half */ 2;\nreturn0;")) == []


@both
def test_a_long_list_is_flat_but_deep_nesting_is_refused(reader):
    source = Source(in_function("x = 1;" * 3000))
    dump = reader.parse_tree(source, reader.tokenize(source, Report())).dump()
    assert max(len(line) - len(line.lstrip()) for line in dump.splitlines()) < 30
    with pytest.raises(CompileError, match="nested deeper"):
        read(reader, in_function("(" * 1500 + "x" + ")" * 1500 + ";"))


@both
def test_damaged_programs_give_a_few_diagnostics_and_never_a_crash(reader):
    program = "int a [ 2 ] ; int f ( int x ) { int y ; if ( x < 1 ) y = a [ x ] ; else { } }"
    strangers = "do for case struct : , - * ++ void /* @ 's' \n"
    words = program.split()
    spare = [*words, *strangers.split(" ")]
    chance = random.Random(8)
    for _ in range(300):
        damaged, at = list(words), chance.randrange(len(words))
        damaged[at : at + chance.randrange(3)] = chance.choices(spare, k=chance.randrange(3))
        assert len(errors(reader, " ".join(damaged))) <= 3, damaged
