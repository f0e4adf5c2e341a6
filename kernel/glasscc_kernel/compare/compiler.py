"""Running a student's compiler on one file, with no shell and within limits."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from glasscc import limits
from glasscc_kernel.flags import Refusal

MOST_BYTES = 4 * limits.MEGABYTE
WINDOWS_FAULTS = 0xC000_0000  # exit codes from here up are the system's, for a crash
_PLACEHOLDER = re.compile(r"\{(out)?\}")


@dataclass(frozen=True)
class Reply:
    code: str = ""  # its standard output, or the file `{out}`
    said: str = ""  # its standard output and standard error
    status: int = 0
    breakdown: str = ""  # why it did not finish, if it did not


def words_of(command: str, on_windows: bool = sys.platform == "win32") -> list[str]:
    """Split at blanks outside quotes. On Windows, a backslash is part of a path."""
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    reader.escape = "" if on_windows else "\\"
    try:
        words = list(reader)
    except ValueError as error:
        raise Refusal(f"`--with` cannot be read: {str(error).lower()}") from None
    if not words:
        raise Refusal("`--with` needs the command that runs your compiler, such as `./cc {}`")
    for word in words:
        if re.fullmatch(r"\d?[<>]+(\{.*|&\d)?|[|&;]+", word):
            raise Refusal(
                f"`--with` is run without a shell, so `{word}` means nothing in it: "
                "leave out `{}` to have the file on standard input, or write a script"
            )
    if not (program := shutil.which(os.path.expanduser(words[0]))):
        here = f": write `./{words[0]}`" if shutil.which(f"./{words[0]}") else ""
        raise Refusal(f"`{words[0]}` is not a program that can be run{here}")
    return [program, *words[1:]]


def ask(words: list[str], file: Path, seconds: float) -> Reply:
    """`{}` stands for the file, which is otherwise standard input; `{out}` for one to write."""
    name = str(file.absolute())  # so that it cannot look like an option
    if words[0].lower().endswith((".bat", ".cmd")) and re.search(r'[&|<>^%!"]', name):
        raise Refusal(f"a batch file would read part of `{name}` as a command: rename the file")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        stdout, stderr = Path(scratch, "stdout"), Path(scratch, "stderr")
        out = str(Path(scratch, "out"))
        suffixes = re.findall(r"\{out\}([\w.]*)", " ".join(words))
        code = Path(out + suffixes[-1]) if suffixes else stdout
        command = [_PLACEHOLDER.sub(lambda p: out if p[1] else name, word) for word in words]
        stdin = os.devnull if any("{}" in word for word in words) else name
        # Files, since a pipe stays open for as long as any child of the compiler lives.
        with open(stdin, "rb") as given, stdout.open("wb") as one, stderr.open("wb") as two:
            process = subprocess.Popen(
                command, stdin=given, stdout=one, stderr=two, start_new_session=True
            )
        try:
            breakdown = _wait(process, [stdout, stderr, code], seconds)
        finally:
            _stop(process)
        if breakdown:
            return Reply(breakdown=breakdown)
        return Reply(_text(code), f"{_text(stdout)}\n{_text(stderr)}".strip(), process.returncode)


def _wait(process: subprocess.Popen[bytes], outputs: list[Path], seconds: float) -> str:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.02)
        if any(file.is_file() and file.stat().st_size > MOST_BYTES for file in outputs):
            return f"wrote more than the limit of {MOST_BYTES // limits.MEGABYTE} MB"
        if (status := process.returncode) is not None:
            if status < 0:
                return f"crashed: {signal.strsignal(-status)}"
            return f"crashed with status {status:#x}" if status >= WINDOWS_FAULTS else ""
        if time.monotonic() > deadline:
            return f"did not finish in {seconds:g} s (see `--timeout`)"


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The command may be a script, so what it started must end too."""
    if process.poll() is None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _text(file: Path) -> str:
    # Only ASCII matters in it, and a stray byte in a message or a comment must not hide the rest.
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
