"""What the benchmarks share."""

from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import DEVNULL

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import start_new_kernel


@contextmanager
def kernel(name: str) -> Iterator[BlockingKernelClient]:
    manager, client = start_new_kernel(kernel_name=name, stderr=DEVNULL)
    try:
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def verdict(target: str, is_met: bool) -> bool:
    print(f"  target, {target}: {'met' if is_met else 'MISSED'}")
    return is_met
