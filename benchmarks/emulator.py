"""Whole runs from source text, in a warm kernel, beside SPIM on the same programs."""

import os
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from jupyter_client.blocking.client import BlockingKernelClient
from measuring import kernel, verdict

import glasscc

HERE = Path(__file__).parent
BENCH = HERE.parent.parent / "shared" / "bench"
PLOT = HERE.parent / "docs" / "images" / "emulator.svg"
NAMES = ("fib", "matmul", "qsort", "sieve")
RUNS = 5

Times = dict[str, tuple[float, float]]  # ours, and SPIM's


def in_kernel(client: BlockingKernelClient, cell: str) -> str:
    printed = []

    def hear(message: dict) -> None:
        printed.append(message["content"].get("text", ""))

    assert client.execute_interactive(cell, output_hook=hear)["content"]["status"] == "ok"
    return "".join(printed)


def in_spim(file: Path, preloaded: Path) -> str:
    command = ["spim", "-ldata", "64000000", "-sdata", "8000000", "-file", file]
    environment = {**os.environ, "LD_PRELOAD": str(preloaded)}
    return subprocess.check_output(command, text=True, env=environment).splitlines(True)[-1]


def race(ours: Callable[[], str], theirs: Callable[[], str]) -> tuple[float, float]:
    """The best time of each, taken in turn. They must print the same."""
    times, outputs = ([], []), set()
    for _ in range(RUNS):
        for run, taken in zip((ours, theirs), times, strict=True):
            start = perf_counter()
            outputs.add(run())
            taken.append(perf_counter() - start)
    assert len(outputs) == 1, outputs
    return min(times[0]), min(times[1])


def measure() -> bool:
    print(f"emulator, in seconds (best of {RUNS})")
    by_hand: Times = {}
    compiled: Times = {}
    with TemporaryDirectory() as scratch, kernel("glasscc") as client:
        no_timer, emitted = Path(scratch, "no_timer.so"), Path(scratch, "emitted.s")
        subprocess.check_call(["gcc", "-shared", "-fPIC", "-o", no_timer, BENCH / "no_timer.c"])
        for name in NAMES:
            file = BENCH / f"{name}.s"
            cell = "%%mips\n" + file.read_text(encoding="utf-8")
            by_hand[name] = race(partial(in_kernel, client, cell), partial(in_spim, file, no_timer))
            cell = (HERE / "long" / f"{name}.c").read_text(encoding="utf-8")
            emitted.write_text(glasscc.compile(cell).emit("mips"), encoding="utf-8")
            spim = partial(in_spim, emitted, no_timer)
            compiled[name] = race(partial(in_kernel, client, cell), spim)
    for suffix, times in ((".s", by_hand), (".c", compiled)):
        for name, (ours, spim) in times.items():
            print(f"  {name + suffix:9} {ours:6.3f}   SPIM {spim:6.3f}   {spim / ours:4.1f} times")
    if os.environ.get("PLOT"):
        plot({"Hand-written MIPS": by_hand, "C, with the memory checks on": compiled})
    is_thrice = all(spim >= 3 * ours for ours, spim in by_hand.values())
    is_level = all(spim >= ours for ours, spim in compiled.values())
    return verdict("MIPS 3 times as fast", is_thrice) & verdict("checked C no slower", is_level)


def plot(panels: dict[str, Times]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3), layout="constrained")
    for axes, (title, times) in zip(
        figure.subplots(1, 2, sharex=True), panels.items(), strict=True
    ):
        for side, (label, colour) in enumerate((("glasscc", "#1565c0"), ("SPIM", "#b0b0b0"))):
            rows = [row + 0.4 * side - 0.2 for row in range(len(times))]
            bars = axes.barh(
                rows, [t[side] for t in times.values()], 0.4, color=colour, label=label
            )
            axes.bar_label(bars, fmt="%.2f", padding=3)
        axes.set(title=title, xlabel="seconds", yticks=range(len(times)), yticklabels=list(times))
        axes.invert_yaxis()
        axes.margins(x=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].legend(frameon=False, loc="lower right")
    figure.savefig(PLOT, metadata={"Date": None})
