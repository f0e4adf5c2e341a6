import pytest

from glasscc.frontend.lexer import tokenize
from glasscc.source import Source, Span
from support.parsing import parsed, unit_of


def texts(text):
    return [token.text for token in tokenize(Source(text))]


def test_the_longest_token_wins():
    assert texts("a+++b<<=c...d->e") == ["a", "++", "+", "b", "<<=", "c", "...", "d", "->", "e"]


def test_a_keyword_inside_a_longer_name_is_no_keyword():
    assert [t.kind for t in tokenize(Source("int integer _Bool"))] == ["INT", "ID", "BOOL"]


def test_comments_and_strings_hide_each_other():
    assert texts('a /* " */ "/* //" // "\nb') == ["a", '"/* //"', "b"]


def test_a_splice_joins_a_token_and_leaves_spans_right():
    word, name = tokenize(Source("\\\nin\\\nt \\\nx\\\n"))
    assert (word.text, word.span.text) == ("int", "in\\\nt")
    assert (name.span.text, name.span.line, name.span.column) == ("x", 4, 1)


def test_a_splice_extends_a_line_comment():
    assert texts("// a \\\n b\nc") == ["c"]


def test_unusual_spaces_are_blanks_but_stay_in_strings():
    assert texts('a\u00a0b\u3000c\u200bd "\u00a0"') == ["a", "b", "c", "d", '"\u00a0"']


def test_full_width_characters_in_strings_and_comments_are_just_text():
    unit = unit_of('/* ＊／ */ "你好，“世界”＂＼"')
    assert unit.value.value.decode() == "你好，“世界”＂＼"


def test_part_of_a_source_keeps_its_positions():
    source = Source("a b c")
    assert [token.span for token in tokenize(source, Span(source, 2, 3))] == [(source, 2, 3)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0", 0), ("017", 15), ("0x1F", 31), ("0b101", 5), ("4294967295u", 2**32 - 1),
        ("1.", 1.0), (".5e1", 5.0), ("09.5", 9.5), ("0x1.8p1", 3.0), ("0x1e", 30),
        ("'a'", 97), (r"'\n'", 10), (r"'\xff'", -1), (r"'\0'", 0), (r"'\''", 39), ("'\"'", 34),
        (r'"\1" "2"', b"\x012"), (r'"\1234"', b"S4"), (r'u8"\u00e9"', "é".encode()), ('""', b""),
    ],
)  # fmt: skip
def test_a_literal_has_its_value(text, value):
    assert unit_of(text).value.value == value


def test_suffixes_are_put_in_one_order():
    assert [unit_of(text).value.suffix for text in ("1LU", "1ul", "1L")] == ["ul", "ul", "l"]


def test_a_float_is_rounded_once_and_not_by_way_of_a_double():
    halfway = "1.000000059604644775390625"
    assert unit_of(halfway + "f").value.value == 1
    assert unit_of(halfway + "0000001f").value.value == 1 + 2**-23
    assert unit_of("0x1.00000100000000001p0f").value.value == 1 + 2**-23


@pytest.mark.parametrize(
    "text",
    [
        "08",
        "1lul",
        "0x",
        "1e",
        "1.2.3",
        "1f",
        "0xe+1",
        "''",
        "'é'",
        r'"\x100"',
        r'"\u12"',
        "9" * 5000,
    ],
    ids=lambda text: text[:10],
)
def test_a_malformed_literal_is_one_error(text):
    assert [d.severity for d in parsed(text, as_cell=True)[1]] == ["error"]


def test_an_unknown_escape_is_its_letter_with_a_warning():
    unit, [warning] = parsed(r'"\%"', as_cell=True)
    assert (unit.value.value, warning.severity) == (b"%", "warning")
