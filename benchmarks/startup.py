"""From launching a kernel to its first reply, beside plain ipykernel."""

from statistics import median
from subprocess import DEVNULL
from time import perf_counter

from jupyter_client.manager import KernelManager
from measuring import verdict

RUNS = 7


def seconds(name: str) -> float:
    manager = KernelManager(kernel_name=name)
    start = perf_counter()
    manager.start_kernel(stderr=DEVNULL)
    client = manager.client()
    try:
        client.start_channels()
        # Not `wait_for_ready`, which polls and then waits for silence.
        client.kernel_info(reply=True, timeout=60)
        return perf_counter() - start
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def measure() -> bool:
    print(f"start-up, launch to first reply (median of {RUNS}, taken in turn)")
    pairs = [(seconds("glasscc"), seconds("python3")) for _ in range(RUNS)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(f"  glasscc    {ours:6.2f} s, {ours / theirs:.2f} times ipykernel's")
    print(f"  ipykernel  {theirs:6.2f} s")
    return verdict("within 1.3 times", ours <= 1.3 * theirs)
