"""The interpreter's speed, and a step back after a million instructions or at a long run's end."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter, process_time

from measuring import verdict

import glasscc
from glasscc.machine.console import Console
from glasscc.machine.timeline import SPACING
from glasscc.runtime.debugger import Debugger, Unit, finish
from glasscc.runtime.launch import Rerun
from glasscc.source import Source

SORT = Path(__file__).with_name("sort.c")
COLLATZ = Path(__file__).with_name("collatz.s")
LONG = Path(__file__).parent / "long" / "qsort.c"
UNITS: tuple[Unit, ...] = ("instruction", "statement")
# A step back replays from the last checkpoint, so its cost depends on where between two it starts.
MOMENTS = [1_000_000 + SPACING * quarter // 4 for quarter in range(1, 5)]
RUNS = 3


def measure() -> bool:
    source = Source.read(SORT.read_text(encoding="utf-8"))
    launch = glasscc.compile(source).launch()
    print(f"stepping, the interpreter alone on {SORT.name} (CPU time, best of {RUNS})")
    for label, is_checked in (("checks on", True), ("checks off", False)):
        rates = []
        for _ in range(RUNS):
            watcher = launch.watched(Console()) if is_checked else None
            machine = watcher.machine if watcher else launch.machine(Console())
            runner, machine.booster.is_off = watcher or machine, True
            start = process_time()
            millions = runner.run().instructions / 1e6
            rates.append(millions / (process_time() - start))
        print(f"  {label:<10} {max(rates):4.1f} million a second ({millions:.1f} million)")

    print(f"stepping back after a million instructions (slowest of {len(MOMENTS)} moments)")
    program = glasscc.assemble(COLLATZ.read_text(encoding="utf-8"))
    starts: dict[str, Callable[[], Debugger]] = {
        SORT.name: lambda: Debugger.of_c(Rerun(source, launch)),
        COLLATZ.name: lambda: Debugger.of_mips(program),
    }
    slowest = 0.0
    for name, fresh in starts.items():
        for by in UNITS:
            seconds = max(seconds_back(fresh(), moment, by) for moment in MOMENTS)
            slowest = max(slowest, seconds)
            print(f"  {name:<10} by {by:<12} {seconds:.3f} s")

    long = Source.read(LONG.read_text(encoding="utf-8"))
    debugger, start = Debugger.of_c(Rerun(long, glasscc.compile(long).launch())), perf_counter()
    finish(debugger.run())
    print(
        f"  {LONG.name} to its end, {debugger.time:,} instructions: {perf_counter() - start:.2f} s"
    )
    seconds = seconds_back(debugger, debugger.time, "statement")
    print(f"  and a statement back from there: {seconds:.3f} s")
    slowest = max(slowest, seconds)
    return verdict("under 0.2 s", slowest < 0.2)


def seconds_back(debugger: Debugger, moment: int, by: Unit) -> float:
    finish(debugger.seek(moment))
    assert debugger.time == moment
    start = perf_counter()
    finish(debugger.step(by, backwards=True))
    return perf_counter() - start
