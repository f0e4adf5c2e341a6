import glasscc
from glasscc import limits
from glasscc_widgets.ir_tables import quads, triples


def module_of(body):
    source = f"int f(int a, int b) {{ {body} }} int main(void) {{ return 0; }}"
    return glasscc.compile(source).translation.module


def lines(picture):
    return [" ".join(line.split()) for line in picture.text.splitlines()]


def test_each_row_stands_beside_its_instruction_and_each_function_counts_from_zero():
    shown = lines(quads(module_of("if (a < b) a = b; return a;")))
    assert shown[0] == "f(a, b)"
    assert shown[2:5] == [
        "0 if >= a b (2) IF a >= b GOTO L1",
        "1 = b a a := b",
        "2 return a L1: RETURN a",
    ]
    assert shown[-1] == "0 return #0 RETURN #0"


def test_an_instruction_of_two_triples_is_written_once():
    assert lines(triples(module_of("if (a < b) a = b; return a;")))[2:4] == [
        "0 >= a b IF a >= b GOTO L1",
        "1 if (0) (3)",
    ]


def test_a_long_function_is_cut_short_and_says_so():
    picture = triples(module_of("a = a + b;" * 3000 + "return a;"))
    assert picture.size <= limits.PICTURE_SIZE
    assert "of 6,002 rows are shown" in picture.text
