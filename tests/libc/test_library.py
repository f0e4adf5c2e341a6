"""What the library promises, checked without gcc."""

import random
from decimal import Decimal, localcontext

import pytest

import glasscc
from glasscc.diagnostics import RunError
from glasscc.machine.console import Console


def run(body, stdin="", on="mips", checked=True):
    return glasscc.compile(f"int main(void) {{\n{body}\nreturn 0; }}").run(
        stdin, on=on, checked=checked
    )


@pytest.mark.parametrize("on", ["mips", "ir"])
def test_numbers_are_read_and_printed(on):
    body = r"""
        int n; double x; char word[9];
        int count = scanf("%d%lf %8s", &n, &x, word);
        printf("%d|%5d|%-6.2f|%e|%s|%#x|%d\n", count, n, x, x, word, 255, rand());"""
    expected = "3|  -42|2.67  |2.675000e+00|compiler|0xff|1804289383\n"
    assert run(body, "-42\n2.675 compilers", on).stdout == expected


def test_a_line_is_asked_for_only_when_a_character_of_it_is_needed():
    lines = iter(["1 2\n", "3\n"])
    shown = []

    def ask():
        shown.append("?")
        return next(lines)

    body = 'int n; for (int i = 0; i < 3; i++) { scanf("%d", &n); printf("%d", n); } getchar();'
    run(body, Console(ask=ask, show=shown.append))
    assert "".join(shown) == "?12?3"


def test_pow_gives_the_double_nearest_to_the_true_power():
    choose = random.Random(1)
    pairs = [(choose.uniform(0, 100), choose.uniform(-50, 50)) for _ in range(30)]
    pairs += [(10.0, float(n)) for n in (2, 3, 15, 22, -1, -5, 308, -320)]
    pairs += [(1.05, 30.0), (8.0, 1 / 3), (1.0000001, 1e9), (5e-324, 0.25), (2.0, -1074.0)]
    calls = "".join(f'printf("%.17g ", pow({x!r}, {y!r}));' for x, y in pairs)
    with localcontext(prec=60):
        expected = [float((Decimal(x).ln() * Decimal(y)).exp()) for x, y in pairs]
    assert [float(word) for word in run(calls).stdout.split()] == expected


def test_blocks_keep_their_contents_while_others_come_and_go():
    body = r"""
        static char *blocks[20]; static int sizes[20];
        for (int step = 0; step < 600; step++) {
            int k = rand() % 20, size = 1 + rand() % (step % 10 ? 40 : 600), kept = 0;
            if (step % 3 == 0) {
                blocks[k] = realloc(blocks[k], size);
                kept = size < sizes[k] ? size : sizes[k];
            } else {
                for (int i = 0; i < sizes[k]; i++) assert(blocks[k][i] == k + 1);
                free(blocks[k]);
                blocks[k] = step % 3 == 1 ? malloc(size) : calloc(size, 1);
            }
            for (int i = 0; i < kept; i++) assert(blocks[k][i] == k + 1);
            if (step % 3 == 2) for (int i = 0; i < size; i++) assert(blocks[k][i] == 0);
            assert((unsigned)blocks[k] % 8 == 0);
            memset(blocks[k], k + 1, sizes[k] = size);
        }
        puts("intact");"""
    assert run(body).stdout == "intact\n"


def test_freed_neighbours_merge_and_are_used_again():
    body = r"""
        char *a = malloc(100), *b = malloc(100), *c = malloc(100), *wall = malloc(1);
        unsigned first = (unsigned)a;
        free(a); free(c); free(b);
        printf("%d", (unsigned)malloc(300) == first);"""
    assert run(body).stdout == "1"


def test_an_absurd_size_gives_null():
    body = 'printf("%p %p %p", malloc(-1), calloc(65536, 65536), realloc(malloc(1), 1 << 30));'
    assert run(body).stdout == "(nil) (nil) (nil)"


def test_calloc_does_not_clear_memory_that_is_fresh():
    assert run("calloc(1000000, 4);").instructions < 2000


@pytest.mark.parametrize(
    ("statement", "sentence"),
    [
        ('const char *f = "%lld"; printf(f, 1);', "`%lld` is not in this subset"),
        ('const char *f = "%8a"; printf(f, 1.0);', "`%8a` is not in this subset"),
        ('const char *f = "100%\\n"; printf(f);', "write `%%`"),
        ('const char *f = "%.2f"; float x; scanf(f, &x);', "cannot have a precision"),
        ('const char *f = "%[a"; char s[2]; scanf(f, s);', "has no `]`"),
        ('atof("0x1p3");', "hexadecimal"),
        ("char *p = malloc(4), *q = malloc(4); free(p); free(p);", "free already"),
        ("char *p = malloc(4); free(p); free(p);", "free already"),
        ("abort();", "called `abort`"),
    ],
)
def test_what_the_library_cannot_do_stops_the_program_at_the_call(statement, sentence):
    with pytest.raises(RunError, match=sentence) as caught:
        run(statement, checked=False)
    assert caught.value.line == 2
