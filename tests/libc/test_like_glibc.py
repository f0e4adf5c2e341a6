"""Programs that use the library print what they print with gcc and the GNU C library."""

import json
import random
from pathlib import Path

import pytest

import glasscc
from support.gcc import run_with_gcc

HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in "ctype float limits math stdbool stdint stdio stdlib string".split()  # noqa: SIM905
)
DOUBLES = """0.0, -0.0, 0.5, 1.5, 2.5, 0.125, -0.375, 0.1, 2.675, 9.995, 0.0001, 0.00009999999,
    123456.5, 268435456.0, 1e22, 1e23, -1e100, 1e-20, INFINITY, -INFINITY"""


def assert_like_gcc(body, stdin=""):
    source = f"""{HEADERS}
        #define EACH(i, array) for (int i = 0; i < (int)(sizeof array / sizeof *array); i++)
        int main(void) {{ {body} return 0; }}"""
    expected, _ = run_with_gcc(source, stdin, flags=["-fno-builtin"])
    assert glasscc.compile(source).run(stdin).stdout.splitlines() == expected.splitlines()


def strings(texts):
    return "{" + ", ".join(json.dumps(text) for text in texts) + "}"


def random_formats(conversions, count):
    choose = random.Random(1)
    return strings(
        "[%"
        + "".join(choose.sample("-+ #0", choose.randrange(3)))
        + choose.choice(["", "1", "7", "14"])
        + choose.choice(["", "", ".", ".1", ".2", ".7", ".20"])
        + conversions[i % len(conversions)]
        + "]"
        for i in range(count)
    )


def test_printf_lays_out_integers_with_any_flags_width_and_precision():
    formats = random_formats(["d", "i", "u", "x", "X", "o", "ld", "hd", "hhd", "hu", "zu"], 88)
    assert_like_gcc(f"""
        const char *formats[] = {formats};
        int values[] = {{0, 7, -42, 40000, INT_MIN}};
        EACH(i, formats) EACH(j, values) printf("%d\\n", printf(formats[i], values[j]));""")


def test_printf_rounds_doubles_exactly():
    assert_like_gcc(f"""
        const char *formats[] = {random_formats("fegFEG", 24)};
        double values[] = {{{DOUBLES}}};
        EACH(i, formats) EACH(j, values) printf("%d\\n", printf(formats[i], values[j]));
        printf("%f %.1080f %g %f\\n", DBL_MAX, 5e-324, DBL_MIN, sqrt(-1));""")


def test_printf_pads_and_cuts_strings_characters_and_pointers():
    assert_like_gcc(r"""
        char unended[2] = {'o', 'k'}, *none = NULL, buffer[8];
        printf("[%5s][%-5s][%.2s][%.0s][%s]\n", "a", "é", unended, "x", none);
        printf("[%3c][%-3c][%%]\n", 65, 66);
        printf("[%*d][%*d][%.*f][%.*f]\n", 4, 1, -4, 2, 1, 0.25, -1, 0.25);
        printf("[%p][%8p][%-12p]\n", NULL, NULL, (void *)0xbeef0);
        printf("%d %s\n", snprintf(buffer, sizeof buffer, "%d-%s", 12345, "long"), buffer);
        printf("%d\n", snprintf(NULL, 0, "%5d", 1));
        printf("%d %s\n", sprintf(buffer, "%03d", 7), buffer);
        printf("%d\n", puts("line"));
        printf("%d\n", putchar(256 + 'a'));""")


def test_scanf_matches_fails_and_runs_out_where_glibc_does():
    formats = "%d %i %u %x %o %hhd %2d %*d %f %3lf %s %2s %c %2c %[a-f] %[^,] %[]0-9] ,%d %%"
    inputs = ["", " ", "12,", "-077 ", "0x1Fg", "+", "4294967296", "-2.5e3x", ".e1", "1e+", "abc"]
    inputs += ["-infinity", "nan", "inx", " %", ",5", "]3"]
    assert_like_gcc(f"""
        const char *formats[] = {strings(f + "%n" for f in formats.split())};
        const char *inputs[] = {strings(inputs)};
        EACH(i, formats) EACH(j, inputs) {{
            if (strchr(formats[i], 'f') && inputs[j][0] == '0') continue;
            double room[3] = {{0}};
            unsigned *words = (unsigned *)room;
            int taken = -1, stored = sscanf(inputs[j], formats[i], room, &taken);
            printf("%d %d: %d %d %x %x\\n", i, j, stored, taken, words[0], words[1]);
        }}""")


def test_scanf_gives_the_nearest_float_and_double():
    numbers = """0.1 3.141592653589793238 9007199254740993 9007199254740993.0000000001 1e23
        1.00000005960464477539062500001 16777217 3.4028236e38 1e-45 2.4703282292062328e-324
        1e400 1e-400 000.00012500 123456789012345678901234567890""".split()  # noqa: SIM905
    assert_like_gcc(f"""
        const char *numbers[] = {strings(numbers)};
        EACH(i, numbers) {{
            float single;
            sscanf(numbers[i], "%f", &single);
            printf("%.9g %.17g\\n", single, atof(numbers[i]));
        }}""")


def test_scanf_and_getchar_share_the_input_across_lines_of_any_length():
    assert_like_gcc(
        r"""
        int n, c; char word[700];
        while ((c = scanf("%d", &n)) != EOF) printf("%d %d %d\n", c, n, getchar());
        printf("%d %d\n", getchar(), scanf("%s", word));""",
        "1\n\n  2x-y" + " " * 248 + "1234567 8",
    )


def test_rand_gives_the_same_sequence_for_each_seed():
    assert_like_gcc(r"""
        unsigned seeds[] = {0, 42, 4000000000u};
        printf("%d\n", rand());
        EACH(i, seeds) { srand(seeds[i]); for (int n = 0; n < 40; n++) printf("%d\n", rand()); }""")


def test_the_mathematical_functions_agree_on_special_and_ordinary_numbers():
    assert_like_gcc(r"""
        double xs[] = {0.0, -0.0, 1, -1, 0.5, -2.5, 2, 3, -3, 10, 1e300, INFINITY, -INFINITY};
        EACH(i, xs) {
            double x = xs[i];
            printf("%g %g %g %g %g %g\n", floor(x), ceil(x), round(x), trunc(x), fabs(x), sqrt(x));
            EACH(j, xs) printf("%.14g %.14g\n", pow(x, xs[j]), fmod(x, xs[j]));
        }""")


def test_the_character_tests_agree_on_every_character():
    names = "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace"
    names += " isupper isxdigit tolower toupper"
    calls = "".join(f'printf("%d ", {name}(c));' for name in names.split())
    assert_like_gcc(f'for (int c = EOF; c < 130; c++) {{ {calls} puts(""); }}')


def test_the_string_functions_agree():
    assert_like_gcc(r"""
        #define SIGN(n) ((n) < 0 ? -1 : (n) > 0)
        #define AT(p) ((p) ? (int)((p) - a) : -1)
        const char *texts[] = {"", "a", "abab", "abc", "b", "é", " -12x", "+99999999999"};
        EACH(i, texts) EACH(j, texts) {
            const char *a = texts[i], *b = texts[j];
            char joined[48];
            printf("%d %d %d ", SIGN(strcmp(a, b)), SIGN(strncmp(a, b, 2)), SIGN(memcmp(a, b, 1)));
            printf("%d %d %d ", AT(strchr(a, *b)), AT(strrchr(a, *b)), AT(strstr(a, b)));
            printf("%s ", strncat(strcat(strcpy(joined, a), b), a, 2));
            printf("%.3s %zu %d\n", strncpy(joined, b, 3), strlen(a), atoi(a));
        }""")


def test_blocks_are_moved_and_filled_at_every_alignment():
    assert_like_gcc(r"""
        int words[6];
        char *text = (char *)words;
        for (int to = 0; to < 5; to++) for (int from = 0; from < 5; from++)
            for (int size = 0; size < 10; size += 1 + size / 4) {
                memcpy(text, "abcdefghijklmnopqrstuvw", 24);
                memmove(text + to, text + from, size);
                memset(text + 9 + from, '0' + to, size);
                puts(text);
            }""")


@pytest.mark.parametrize("as_macros", [True, False])
def test_every_constant_has_gccs_value_and_size_with_or_without_its_header(as_macros):
    constants = Path(glasscc.__file__).parent / "libc" / "constants.c"
    lines = constants.read_text(encoding="utf-8").splitlines()
    names = [line.split(" = ")[0].split()[-1] for line in lines if line.startswith("const ")]
    shown = "".join(f'printf("{n} %.17g %d\\n", (double){n}, (int)sizeof {n});' for n in names)
    main = f"int main(void) {{ {shown} }}"
    ours = glasscc.compile(HEADERS * as_macros + main).run().stdout
    assert "INT_MIN -2147483648 4\n" in ours
    assert ours == run_with_gcc(HEADERS + main)[0]
