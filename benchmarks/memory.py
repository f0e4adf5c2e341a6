"""A kernel's resident memory, with its workers': idle, and after it has run every lesson."""

from contextlib import chdir
from tempfile import TemporaryDirectory

import nbformat
import psutil
from measuring import kernel, verdict

from glasscc_kernel import lessons

MEGABYTE = 1 << 20


def megabytes() -> float:
    """Of the one kernel that is running."""
    return sum(p.memory_info().rss for p in psutil.Process().children(recursive=True)) / MEGABYTE


def idle(name: str) -> float:
    with kernel(name):
        return megabytes()


def measure() -> bool:
    print("memory of a kernel and its workers, resident, in MB")
    ours, theirs = idle("glasscc"), idle("python3")
    print(f"  idle {ours:.0f}, {ours / theirs:.2f} times ipykernel's {theirs:.0f}")
    notebooks = sorted(lessons.originals().glob("*.ipynb"))
    with TemporaryDirectory() as scratch, chdir(scratch), kernel("glasscc") as client:
        for notebook in notebooks:
            for cell in nbformat.read(notebook, as_version=4).cells:
                if cell.cell_type == "code":
                    client.execute_interactive(cell.source, output_hook=id, allow_stdin=False)
        used = megabytes()
    print(f"  after all {len(notebooks)} notebooks in one kernel {used:.0f}")
    is_lean = verdict("idle within 1.3 times", ours <= 1.3 * theirs)
    return is_lean & verdict("under 300 MB after the lessons", used < 300)
