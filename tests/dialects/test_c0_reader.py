import random

import pytest

import glasscc
from glasscc import limits
from glasscc.diagnostics import CompileError, Report
from glasscc.frontend import lr, syntax
from glasscc.frontend.dialects.c0 import grammar, reader
from glasscc.source import Source


def read(text):
    source, report = Source.read(text), Report()
    unit = reader.parse(source, reader.tokenize(source, report), report)
    return unit, report.diagnostics


def in_main(statements):
    return "void main() {\n" + statements + "\nx = 1;\n}"


def shape(node):
    match node:
        case syntax.Unary(op, operand):
            return f"({op}{shape(operand)})"
        case syntax.Binary(op, left, right):
            return f"({shape(left)}{op}{shape(right)})"
    return node.span.text


def test_the_grammar_has_no_conflict_but_the_dangling_else(monkeypatch):
    assert lr.Tables.of(grammar).warnings == []
    monkeypatch.setattr(grammar, "precedence", ())
    monkeypatch.setattr(
        grammar.p_if, "__doc__", grammar.p_if.__doc__.replace("%prec WITHOUT_ELSE", "")
    )
    assert lr.Tables.of(grammar).warnings == ["1 shift/reduce conflict"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - -1", "(a-(-1))"),
        ("2*+3", "(2*(+3))"),
        ("--1", "(-(-1))"),
        ("a * - -1.5", "(a*(-(-1.5)))"),
        ("-a * b + c", "((-(a*b))+c)"),
        ("-2147483648 / 2", "((-2147483648)/2)"),
        ("-+-1.", "(-(+(-1.)))"),
        ("-'a'", "(-'a')"),
    ],
)
def test_a_constant_takes_two_signs_and_an_expression_one(text, expected):
    unit, faults = read(in_main(f"x = {text};"))
    assert faults == []
    assert shape(unit.items[0].body.items[0].expression.value) == expected


@pytest.mark.parametrize(
    "text",
    [
        "if (a) do x = 1; while (b) else x = 2;",
        "do x = 1; while (b); do ; while (b) x = 2;",
        "switch (a) {} switch (a) { default: ; } switch (a) { case -1: ; case '*': {} }",
        "int break, double; break = double;",
        "const float a = --1.5, b = 2; int m[2][1] = {{1}, {-2}}; char c = '_';",
        'printf(""); printf("/* # // */", a[1][2]); printf(f()); scanf(a, b); return;',
    ],
)
def test_what_the_course_allows_is_read(text):
    assert read(in_main(text))[1] == []


def test_case_means_nothing_except_in_literals_and_strings_have_no_escapes():
    unit, faults = read('\ufeffVOID Main()\r\n{\tPrintF("A\\n%d\\", Ab + 010);\xa0}')
    assert faults == []
    (statement,) = unit.items[0].body.items
    assert statement.text.value == b"A\\n%d\\"
    assert (statement.value.left.text, statement.value.right.value) == ("Ab", 10)


STATEMENTS = {
    "// note": "no comments",
    "/* a\nb */": "no comments",
    "if (a < b &&\nc < d) { x = 1; }\nelse x = 2;": "no `&&`",
    "do x = 1; while (a || b || c)": "no `||`",
    "if (!a) x = 1;": "no `!`",
    "x = a % b;": "no `%`",
    "x = a ? b\n: c;": "no `?`",
    "x += 1;": "no `+=`",
    "i++;": "no `++`",
    "--i;": "no `--`",
    "x = a[i++];": "no `++`",
    "for (i = 0; i < 3; i++)\n{ x = 1; }": "no `++`",
    "while (a) { break; }": "no `break`",
    "while (a) if (b) continue;\nelse x = 1;": "no `continue`",
    "switch (a) { case 1: x = 1;\nbreak;\ncase 2: ; }": "no `break`",
    "switch (a) { case 1: x = 1;\nx = 2;\nx = 3;\ncase 2: ; }": "one statement",
    "switch (a) { case 1:\ncase 2: ; }": "never falls through",
    "switch (a) { default: ;\ncase 2: ;\ncase 3: ; }": "comes last",
    "switch (a) { case n: ; }": "a number or a character",
    "return x;": "needs parentheses",
    "return (a) + b;": "needs parentheses",
    'scanf("%d %d", &a, &b);': "no `&`",
    'scanf("%d", a);': "no format",
    "scanf(a[1]);": "into an array",
    'printf("%d %d", a, b);': "one value",
    "{ int y; }": "inner braces",
    "x = 1;\nint y[2] = {1, 2};": "after a statement",
    "int y;\nconst int z = 1;": "constants come before",
    "for (int i = 0; i < 3; i = i + 1) ;": "declarations in a `for`",
    "for (;;) ;": "a `for` of C0",
    "x = y = 1;": "assignment inside",
    "if (x = 1) ;": "assignment inside",
    "x = a < b;": "not a value",
    "if ((a < b)) ;": "not a value",
    "x = a * -b;": "only a number can have a sign",
    "x = (int) y;": "no casts",
    "x = sizeof(int);": "no `sizeof`",
    "x = 1, y = 2;": "comma operator",
    "x;": "not a statement",
    "if (a) do x = 1; while (b);\nelse x = 2;": "ends with no `;`",
    "do do x = 1; while (b);\nwhile (a)": "ends with no `;`",
    "double d;\nint e;": "no `double`",
    "int *p;": "no pointers",
    "int a[n];": "plain number",
    "int a[1][2][3];": "two dimensions",
    "int a = b;\nint c;": "initialiser",
    "int a[2] = {1 + 2, 3};": "initialiser",
    "x = 0x1F;": "no numbers like",
    "x = 1e5;": "no numbers like",
    "x = .5;": "no numbers like",
    "x = 2147483648;": "too large",
    "x = a - 2147483648;": "too large",
    "x = '\\n';": "no escapes",
    "x = ' ';": "no character constant",
    'x = "a";': "no string values",
    'printf("é");': "U+00E9",
    'printf("a);': "never closed",
    "printf(“a”);": "curly",
    "x = 1；": "；",
    "int g() { return (1); }": "inside functions",
    "*p = 1;": "no statement of C0",
    "x = a.b;": "no `.`",
    "a[1]++;": "no `++`",
    'printf("a" "b");': "neighbouring strings",
    'scanf("%d",\n&a);': "no `&`",
    "switch (a) { case 1 + 2: ; }": "a number or a character",
    "switch (a) { case 1: do ; while (a);\ncase 2: ; }": "ends with no `;`",
    "main();": "keyword",
}
PROGRAMS = {
    "#include <stdio.h>\nvoid main() {}": "no preprocessor",
    "int main()\n{}": "no result",
    "void main(void)\n{}": "no parameters",
    "int f(int);\nint g;\nvoid main() {}": "no prototypes",
    "int f(void)\n{}\nvoid main() {}": "no `(void)`",
    "int f(int a[],\nint n) {}\nvoid main() {}": "no array parameters",
    "double f(int a)\n{ return (a); }\nvoid main() {}": "no `double`",
    "struct s {\nint a;\n};\nvoid main() {}": "no `struct`",
    "void f() {}\nint g;\nvoid main() {}": "variables come before",
    "int g;\nconst int c = 1;\nvoid main() {}": "constants come before",
    "void f() {}\nconst int c = 1;\nvoid main() {}": "constants come before",
    "void main() {}\nvoid f() {}\nvoid g() {}": "nothing follows `main`",
    "void f() {}": "ends with `main`",
    "": "ends with `main`",
}


@pytest.mark.parametrize(
    ("text", "words"), [*((in_main(s), w) for s, w in STATEMENTS.items()), *PROGRAMS.items()]
)
def test_c_that_is_not_c0_gets_one_message_with_a_fix(text, words):
    _, faults = read(text)
    assert [words in fault.message for fault in faults] == [True], faults
    assert faults[0].help


def test_signs_keep_their_values_when_the_program_runs():
    text = "void main() { printf(-2147483648 / 2); printf(7 / --2); printf(2 * - -1.5); }"
    assert glasscc.compile(text, dialect="c0").run().stdout == "-1073741824\n3\n3.000000\n"


def test_every_mistake_is_reported():
    _, faults = read("#include <a>\nint main() {\ni++;\nx = a % 2;\nx = 1;\nreturn 0;\n}")
    assert [fault.line for fault in faults] == [1, 2, 3, 4, 6]
    assert "`return;`" in faults[-1].help


def test_long_lists_are_flat_and_deep_nesting_is_refused():
    source = Source(in_main("x = 1;" * 3 * limits.NESTING))
    tree = reader.parse_tree(source, reader.tokenize(source, Report()))
    assert max(len(line) for line in tree.dump().splitlines()) < 40
    with pytest.raises(CompileError, match="nested deeper"):
        read(in_main("x = " + "(" * 2 * limits.NESTING + "1" + ")" * 2 * limits.NESTING + ";"))


def test_recovery_ends_well_before_its_limit_on_damaged_programs():
    chance = random.Random(0)
    pieces = [*map(in_main, STATEMENTS), *PROGRAMS]
    for _ in range(400):
        source = Source(chance.choice(pieces) + chance.choice(["", *PROGRAMS]))
        words = [token.text for token in reader.tokenize(source, Report())] or [";"]
        for _ in range(3):
            words[chance.randrange(len(words))] = chance.choice(["", *words])
        _, faults = read("\n".join(words))
        assert not any("reading stops" in fault.message for fault in faults), " ".join(words)
