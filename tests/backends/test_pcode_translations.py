from random import Random

import pytest

from glasscc import CompileError, read_ir, read_pcode
from glasscc.backends.pcode.expansion import declarations, expand
from glasscc.backends.pcode.simulation import simulate

NAMES = ["x", "y", "t1"]
BOOK = "lda x, lod x, ldc 3, adi, stn, ldc 4, adi"


def simulated(text):
    return simulate(read_pcode(text).code)


def expanded(text):
    module = read_ir(text).module
    return ", ".join([*declarations(module), *map(str, expand(module))])


def address(random):
    return random.choice(
        [f"lda {random.choice(NAMES)}", "lod p", f"lda v, {value(random, 1)}, ldc 3, and, ixa 4"]
    )


def value(random, depth):
    if depth <= 1:
        return random.choice([f"ldc {random.randint(-9, 9)}", *(f"lod {n}" for n in NAMES)])
    a, b = value(random, depth - 1), value(random, random.randrange(depth))
    op = random.choice("adi sbi mpi and ior xor shl shr equ neq grt les geq leq".split())  # noqa: SIM905
    return random.choice(
        [
            f"{a}, {b}, {op}",
            f"{a}, {b}, swp, {op}",
            f"{a}, dup, {op}",
            f"{a}, {b}, ldc 1, ior, {random.choice(['dvi', 'mod'])}",
            f"{a}, {random.choice(['ngi', 'not', 'inv'])}",
            f"{address(random)}, {a}, stn",
            f"{a}, {address(random)}, {b}, sto",
            f"{a}, {address(random)}, rdi",
            f"{address(random)}, ind 0",
            "lda v, ind 8",
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_random_p_code_prints_the_same_after_simulation_and_after_expanding_that(seed):
    random = Random(seed)
    lines = [f"lda {name}, rdi" for name in NAMES] + [f"lda p, lda {random.choice(NAMES)}, sto"]
    lines += [f"lda v, ldc {n}, ixa 4, rdi" for n in range(4)]
    lines += [f"{value(random, 5)}, wri" for _ in range(4)]
    lines += [f"lod {name}, wri" for name in NAMES] + [f"lda v, ind {n}, wri" for n in (4, 8, 12)]
    text, stdin = "\n".join(lines), "\n".join(str(random.randint(-50, 50)) for _ in range(200))
    wanted = read_pcode(text).run(stdin).stdout
    three_address = "\n".join(["function main:", "dec v 16", *simulated(text).lines])
    assert read_ir(three_address).run(stdin).stdout == wanted
    assert read_pcode(expanded(three_address)).run(stdin).stdout == wanted


@pytest.mark.parametrize("seed", range(20))
def test_a_random_fragment_prints_the_same_after_expansion(seed):
    random = Random(seed)
    lines = [f"read {name}" for name in NAMES] + [f"v[{n}] = {n}" for n in (0, 4, 8, 12)]
    for _ in range(12):
        dest, a, b = (random.choice([*NAMES, "v[4]", "v[i]"]) for _ in range(3))
        op = random.choice(["+", "-", "*", "<", "==", "^", ">>"])
        right = random.choice([f"{a} {op} {b}", f"{a} / 3", f"minus {a}", a])
        lines += [f"i = {random.choice(NAMES)} & 12", f"{dest} = {right}", f"write {dest}"]
    fragment = "\n".join(lines)
    wanted = read_ir(f"function main:\ndec v 16\n{fragment}").run("5\n-7\n11").stdout
    assert read_pcode(expanded(fragment)).run("5\n-7\n11").stdout == wanted


def test_the_books_seven_instructions_become_three_statements_and_then_thirteen():
    result = simulated(BOOK)
    assert (result.lines, result.stack) == (("t1 = x + 3", "x = t1", "t2 = t1 + 4"), ("t2",))
    assert expanded("\n".join(result.lines)) == (
        "lda t1, lod x, ldc 3, adi, sto, lda x, lod t1, sto, lda t2, lod t1, ldc 4, adi, sto"
    )


def test_a_name_on_the_stack_is_saved_only_if_the_store_may_change_it():
    assert simulated("lda x, lod y, lda y, lod x, sto, sto").lines == ("t1 = y", "y = x", "x = t1")
    assert simulated("lda x, lod y, lda z, lod x, sto, sto").lines == ("z = x", "x = y")


def test_expansion_keeps_unsigned_operators_and_the_exit_code():
    text = "FUNCTION main :\nREAD x\ny := x /u #2\nWRITE y\ny := x <u #2\nWRITE y\nRETURN #3"
    result = read_pcode(expanded(text)).run("-2")
    assert (result.stdout, result.exit_code) == ("2147483647\n0\n", 3)


@pytest.mark.parametrize(
    ("translate", "text", "said", "line"),
    [
        (simulated, "lab L\nlod x\nfjp L", "`fjp` is a jump", 3),
        (simulated, "ldc 1\nmst\nldc 4\ncsp exit", "belongs to a call", 2),
        (simulated, "ldc 1\nadi", "stack underflow", 2),
        (simulated, "ldc 1.5", "plain integers", 1),
        (simulated, "glb c char\nlod c", "to be an `int`", 1),
        (simulated, "lod minus, ldc 3, sbi", "called `minus`", 1),
        (expanded, "x = 1\nL: if x < 3 goto L", "this is a jump", 2),
        (expanded, "x = 1\ny = f(x)", "this is a call", 2),
        (expanded, "y = 1\nx = 1.5", "plain integers", 2),
    ],
)
def test_what_is_not_a_straight_line_on_integers_is_refused(translate, text, said, line):
    with pytest.raises(CompileError, match=said) as raised:
        translate(text)
    assert raised.value.line == line
