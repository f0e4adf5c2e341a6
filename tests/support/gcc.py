"""gcc, which says what a C program means."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

FLAGS = ("-m32", "-std=c17", "-msse2", "-mfpmath=sse", "-w")


def run_with_gcc(source, stdin="", flags=()):
    """The program's output and exit code. Skips the test where gcc cannot build 32-bit code."""
    if not _gcc_works():
        pytest.skip("needs gcc with -m32 and the GNU C library")
    return _build_and_run(source, stdin, flags)


@functools.cache
def _gcc_works():
    if shutil.which("gcc") is None:
        return False
    try:
        _build_and_run("#include <stdio.h>\nint main(void) { return __GLIBC__; }", "", ())
    except (subprocess.CalledProcessError, OSError):
        return False
    return True


def _build_and_run(source, stdin, flags):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        command = ["gcc", *FLAGS, *flags, "-x", "c", "-", "-o", program, "-lm"]
        subprocess.run(command, input=source.encode(), check=True)
        done = subprocess.run([program], input=stdin.encode(), stdout=subprocess.PIPE, timeout=60)
    return done.stdout.decode(), done.returncode
