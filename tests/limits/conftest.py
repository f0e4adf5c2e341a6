"""Hostile input runs in a child process, which is killed if it passes a generous cap."""

from contextlib import contextmanager, suppress
from threading import Event, Thread

import psutil
import pytest

from support.kernel import started

CPU_SECONDS = 60  # for one test
RESIDENT_BYTES = 2 << 30  # not address space, of which wasmtime reserves gigabytes


@contextmanager
def _capped(pid):
    process, done, excesses = psutil.Process(pid), Event(), []
    allowance = sum(process.cpu_times()[:2]) + CPU_SECONDS

    def watch():
        with suppress(psutil.NoSuchProcess):
            while not excesses and not done.wait(0.05):
                if sum(process.cpu_times()[:2]) > allowance:
                    excesses.append("time")
                if process.memory_info().rss > RESIDENT_BYTES:
                    excesses.append("memory")
            if excesses:
                process.kill()

    (watcher := Thread(target=watch)).start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        assert not excesses, f"the process was killed at the cap on {excesses[0]}"


@pytest.fixture
def capped():
    return _capped


@pytest.fixture(scope="module")
def shared_kernel():
    with started() as kernel:
        kernel.run("int kept = 41;\nint next(int n) { return n + 1; }")
        yield kernel


@pytest.fixture
def kernel(shared_kernel):
    """Whatever a test does to it, its definitions must still be there afterwards."""
    assert shared_kernel.manager.is_alive(), "an earlier test killed the kernel"
    with _capped(shared_kernel.manager.provisioner.pid):
        yield shared_kernel
        assert shared_kernel.run("next(kept)").value == "42"
