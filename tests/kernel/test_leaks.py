"""A cell that is run again and again leaves nothing behind."""

import psutil
import pytest

from support.kernel import started

CENSUS = """%%py
import gc, sys, ipywidgets
gc.collect()
print(sys.getallocatedblocks(), len(ipywidgets.widgets.widget._instances))"""
BLOCKS_OF_HISTORY = 25  # IPython's own record of a run; the smallest program is thousands


def census_after(kernel, cell, runs):
    for _ in range(runs):
        assert kernel.run(cell).status == "ok"
    return map(int, kernel.run(CENSUS).stdout.split())


@pytest.mark.parametrize(
    ("cell", "runs"),
    [
        ("int a[100]; int f(int n) { return a[n] += n; }\nf(7)", 1000),
        ("%%c --show stages\nint main(void) { return 0; }", 100),
        ("%%c --step\nint main(void) { return 0; }", 100),
        ("%%regex --live\na|b", 50),
    ],
)
def test_running_a_cell_again_leaks_neither_memory_nor_widgets(cell, runs):
    with started() as kernel:
        census_after(kernel, cell, 10)  # the first runs fill caches, and so does the census
        blocks, widgets = census_after(kernel, cell, 10)
        later_blocks, later_widgets = census_after(kernel, cell, runs)
    assert later_widgets == widgets
    assert (later_blocks - blocks) / runs < BLOCKS_OF_HISTORY


def test_the_memory_of_a_run_that_failed_is_given_back(monkeypatch):
    # As when a small object happens to lie at the top of glibc's heap, and keeps it from shrinking.
    monkeypatch.setenv("MALLOC_TRIM_THRESHOLD_", str(1 << 30))
    with started() as kernel:
        process = psutil.Process(kernel.manager.provisioner.pid)
        assert "out of memory" in kernel.run("while (1) memset(malloc(99999), 1, 99999);").error
        assert process.memory_info().rss < 300 << 20
