"""Run what a back end wrote, with the tools that a student would use."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from glasscc.targets import BACKENDS, MACHINES


def run_on(program, target, stdin=""):
    """The program's output and exit code. Skips the test where a tool is missing."""
    if target in MACHINES:
        result = program.run(stdin, on=target)
        return result.stdout, result.exit_code
    backend = BACKENDS[target]
    *builds, start = [command.split() for command in backend.commands]
    for tool, *_ in [*builds, start]:
        if shutil.which(tool) is None:
            pytest.skip(f"needs {tool}")
    if target == "llvm":
        start[1:1] = llvm_flags()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p" + backend.suffix).write_text(program.emit(target), encoding="utf-8")
        for command in builds:
            built = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert (built.returncode, built.stderr) == (0, ""), built.stderr
        done = subprocess.run(
            start, cwd=folder, input=stdin.encode(), stdout=subprocess.PIPE, timeout=60
        )
    return done.stdout.decode(errors="replace"), done.returncode


@functools.cache
def llvm_flags():
    """LLVM 14 must be told that pointers are opaque; later versions assume it."""
    version = subprocess.run(["lli", "--version"], capture_output=True, text=True).stdout
    return ["-opaque-pointers"] if "version 14." in version else []
