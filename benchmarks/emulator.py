"""Instructions a second, beside SPIM on the same program."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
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
    for label, environment in spims():
        fastest = min(spim_seconds(result.stdout, environment) for _ in range(RUNS))
        print(f"  SPIM       {millions / fastest:6.1f} million a second, {label}")
    return verdict("3 million or more", rate >= 3)


def spims() -> Iterator[tuple[str, dict[str, str]]]:
    """SPIM as students have it, and at its interpreter's own speed."""
    if not shutil.which("spim"):
        print("  SPIM is not installed")
        return
    yield "as installed", {}
    if sys.platform == "linux" and shutil.which("gcc"):
        with TemporaryDirectory() as scratch:
            library, source = f"{scratch}/clock.so", PROGRAM.with_name("stopped_clock.c")
            subprocess.check_call(["gcc", "-shared", "-fPIC", "-o", library, source])
            yield "without its timer's system calls", {"LD_PRELOAD": library}


def spim_seconds(expected: str, environment: dict[str, str]) -> float:
    start = perf_counter()
    command = ["spim", "-file", str(PROGRAM)]
    output = subprocess.check_output(command, encoding="utf-8", env={**os.environ, **environment})
    elapsed = perf_counter() - start
    assert output.endswith("\n" + expected), output
    return elapsed
