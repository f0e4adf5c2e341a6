"""How the time to compile grows with the program, as many functions and as one."""

import subprocess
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
    start = process_time()
    glasscc.compile(source, optimize=level).emit("mips")
    return process_time() - start


def gcc_seconds(source: str, level: int) -> float:
    start = perf_counter()
    command = ["gcc", f"-O{level}", "-S", "-xc", "-", "-o", "-"]
    subprocess.run(command, input=source, text=True, capture_output=True, check=True)
    return perf_counter() - start


def measure() -> bool:
    print("compiling at -O1, from text to MIPS, in seconds")
    seconds(program(50, True), 1)  # builds the parser and the library
    growths = []
    for as_one in (False, True):
        small, large = program(500, as_one), program(5_000, as_one)
        ours = [median(seconds(source, 1) for _ in range(3)) for source in (small, large)]
        theirs = [gcc_seconds(source, 1) for source in (small, large)]
        for name, (first, second) in (("glasscc", ours), ("gcc", theirs)):
            shape = "one function" if as_one else "many functions"
            print(f"  {name:8} {shape:15} 500 lines {first:5.2f}   5,000 lines {second:5.2f}")
        growths.append(ours[1] / ours[0])
    return verdict("ten times the lines in under 15 times the time", max(growths) < 15)
