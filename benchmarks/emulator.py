"""Instructions a second, beside SPIM on the same program."""

import shutil
import subprocess
from pathlib import Path
from time import perf_counter

from measuring import verdict

import glasscc

PROGRAM = Path(__file__).with_name("collatz.s")
RUNS = 3


def measure() -> bool:
    print(f"emulator, on {PROGRAM.name} (best of {RUNS})")
    program = glasscc.assemble(PROGRAM.read_text(encoding="utf-8"))
    times = []
    for _ in range(RUNS):
        start = perf_counter()
        result = program.run()
        times.append(perf_counter() - start)
    millions = result.instructions / 1e6
    rate = millions / min(times)
    print(f"  glasscc    {rate:6.1f} million a second ({millions:.1f} million instructions)")
    if shutil.which("spim"):
        fastest = min(spim_seconds(result.stdout) for _ in range(RUNS))
        print(f"  SPIM       {millions / fastest:6.1f} million a second, with its start-up")
    else:
        print("  SPIM is not installed")
    return verdict("3 million or more", rate >= 3)


def spim_seconds(expected: str) -> float:
    start = perf_counter()
    output = subprocess.check_output(["spim", "-file", PROGRAM], encoding="utf-8")
    elapsed = perf_counter() - start
    assert output.endswith("\n" + expected), output
    return elapsed
