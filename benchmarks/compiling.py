"""How the time and the memory to compile grow with the program, as many functions and as one."""

import gc
import subprocess
import tracemalloc
from statistics import median
from time import perf_counter, process_time

from measuring import verdict

import glasscc

PIECE = """\
    int sum{n} = {n};
    for (int i = 0; i < 16; i++) {{
        if (a[i] > x) sum{n} += a[i] * y;
        else a[i] = sum{n} + x * {n};
    }}
    while (sum{n} > 1000)
        sum{n} = sum{n} / 2 - y;
    x = (x + sum{n}) % 97;
    y ^= a[x & 15];
    total += x + y;
"""


def program(lines: int, as_one: bool) -> str:
    pieces = [PIECE.format(n=n) for n in range(lines // PIECE.count("\n"))]
    head, start = "int a[16], total;\n", "int main(void) {\n    int x = total, y = 2;\n"
    if as_one:
        return f"{head}{start}{''.join(pieces)}    return total;\n}}\n"
    functions = "".join(f"void f{n}(int x, int y) {{{p}}}\n" for n, p in enumerate(pieces))
    calls = "".join(f"f{n}(x, y); " for n in range(len(pieces)))
    return f"{head}{functions}{start}{calls}return total;\n}}\n"


def seconds(source: str, level: int) -> float:
    gc.collect()  # or this run would pay for the last one's garbage
    start = process_time()
    glasscc.compile(source, optimize=level).emit("mips")
    return process_time() - start


def gcc_seconds(source: str, level: int) -> float:
    start = perf_counter()
    command = ["gcc", f"-O{level}", "-S", "-xc", "-", "-o", "-"]
    subprocess.run(command, input=source, text=True, capture_output=True, check=True)
    return perf_counter() - start


def megabytes(source: str, level: int) -> float:
    tracemalloc.start()
    seconds(source, level)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / (1 << 20)


def growth(level: int, lines: int, as_one: bool) -> float:
    """How many times more ten times the lines cost: in time or in memory, whichever is worse."""
    sources = program(lines, as_one), program(10 * lines, as_one)
    # In turn, since a shared machine's speed drifts.
    rounds = [[seconds(source, level) for source in sources] for _ in range(3)]
    ours = [median(times) for times in zip(*rounds, strict=True)]
    figures = {"s": ours, "s by gcc": [gcc_seconds(source, level) for source in sources]}
    if level == 0:
        figures["MB"] = [megabytes(source, level) for source in sources]
    shape = "one function" if as_one else "many functions"
    print(f"  -O{level}, {shape}, {lines:,} and {10 * lines:,} lines")
    for unit, (small, large) in figures.items():
        print(f"    {small:6.2f} and {large:6.2f} {unit}")
    del figures["s by gcc"]
    return max(large / small for small, large in figures.values())


def measure() -> bool:
    print("compiling, from text to MIPS")
    seconds(program(50, True), 1)  # builds the parser and the library
    sizes = (0, 1_000), (1, 500)
    growths = [growth(level, lines, as_one) for level, lines in sizes for as_one in (False, True)]
    return verdict("ten times the lines cost under 15 times as much", max(growths) < 15)
