"""Graphviz in a process of its own, because a layout cannot be interrupted, only killed.

Run as a script, this file is that process: it reads a line of JSON that holds DOT, and answers
with a line that holds Graphviz's JSON. It ends when its input does.
"""

import atexit
import json
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any

SECONDS = 10.0


class LayoutError(Exception):
    """There is no layout; the message says why."""


class Worker:
    """Starts its process when first asked, keeps it, and starts another if that one was killed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def lay_out(self, dot: str, seconds: float = SECONDS) -> Any:
        """Graphviz's `json0` description of the graph, with positions."""
        with self._turn:
            try:
                return json.loads(self._ask(json.dumps(dot).encode() + b"\n", seconds))
            except BaseException:  # an interrupt too: the late answer must not reach the next graph
                self.close()
                raise

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:  # closes the pipes, and waits
                pass

    def _ask(self, request: bytes, seconds: float) -> bytes:
        process = self._running()
        answers: list[bytes] = []

        def converse() -> None:
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):  # the process has died, or been closed
                process.stdin.write(request)
                process.stdin.flush()
                answers.append(process.stdout.readline())

        conversation = threading.Thread(target=converse, daemon=True)
        conversation.start()
        deadline = time.monotonic() + seconds
        while conversation.is_alive():
            if time.monotonic() > deadline:
                raise LayoutError(f"laying it out took more than {seconds:g} seconds")
            conversation.join(0.05)  # on Windows, one long wait would hold up an interrupt
        if not any(answers):
            raise LayoutError("Graphviz could not lay it out")
        return answers[0]

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__],  # -P: no neighbouring file may shadow a module
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # Fontconfig complains there
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        return self._process


@cache
def shared_worker() -> Worker:
    worker = Worker()
    atexit.register(worker.close)
    return worker


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter interrupts the kernel's children too
    import pygraphviz

    for request in sys.stdin.buffer:
        laid_out = pygraphviz.AGraph(string=json.loads(request)).draw(format="json0", prog="dot")
        print(json.dumps(json.loads(laid_out)), flush=True)


if __name__ == "__main__":
    serve()
