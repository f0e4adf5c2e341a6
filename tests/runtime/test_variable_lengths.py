"""Arrays whose length is known only when the program runs."""

import pytest

import glasscc

SUM = """int sum(int *a, int n, int b, int c, int d, int e) {
    char pad[n + 1]; memset(pad, 9, sizeof pad);
    int total = b + c + d + e;
    while (n--) total += a[n];
    return total;
}"""


@pytest.mark.parametrize("on", ["mips", "ir"])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("int n = 3; int a[n]; n = 9; return sizeof a;", 12),
        ("int n = 3; char s[n]; int a[n]; s[2] = 5; for (int i = 0; i < n; i++) a[i] = i;"
         "return sum(a, n, 1, 2, 3, 4) + s[2];", 18),
        ("int n = 2; int m[n][3]; m[1][2] = 7; return m[1][2] + sizeof m;", 31),
        ("int n = 1; int keep[n]; keep[0] = 4;"
         "for (n = 50000; n < 50100; n++) { int a[n]; a[n - 1] = 1; if (n & 1) continue; }"
         "return keep[0];", 4),
    ],
)  # fmt: skip
def test_the_array_has_its_own_room_for_as_long_as_its_block(body, expected, on):
    result = glasscc.compile(f"{SUM} int main(void) {{ {body} }}").run(on=on)
    assert (result.exit_code, result.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("length", "words"),
    [(3, "past the end of `a`: element 3"), (-1, "negative"), (1 << 30, "do not fit in the stack")],
)
def test_a_bad_length_or_subscript_is_caught(length, words):
    with pytest.raises(glasscc.RunError, match=words):
        glasscc.compile(f"int main(void) {{ int n = {length}; int a[n]; a[n] = 0; }}").run()
