"""A line that says what a long job is doing, and is gone when the job ends."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from threading import Event, Lock, Thread
from typing import Protocol
from unicodedata import east_asian_width

PATIENCE = 1.0  # seconds of work before the line appears
TICK = 0.25  # seconds between one look at the job and the next


class Line(Protocol):
    def draw(self, text: str) -> None: ...

    def erase(self) -> None: ...


class Progress:
    """A thread keeps the line up to date, so the job itself only has to say what it is."""

    def __init__(self, line: Line | None, doing: str) -> None:
        self._line = line
        self._lock = Lock()
        self._ended = Event()
        self._began = time.monotonic()
        self._due: float | None = self._began + PATIENCE  # None while the line is held back
        self._is_drawn = False
        self.announce(doing)

    def announce(self, doing: str, instructions: Callable[[], int] = lambda: 0) -> None:
        self._job = doing, instructions

    def hold(self) -> None:
        """Take the line away until `resume`, as something else needs its place."""
        with self._lock:
            self._due = None
            if self._line and self._is_drawn:
                self._is_drawn = False
                self._line.erase()

    def resume(self) -> None:
        if self._due is None:
            self._due = time.monotonic() + PATIENCE

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """The time that the user takes to type is no part of the job."""
        self.hold()
        asked = time.monotonic()
        try:
            yield
        finally:
            self._began += time.monotonic() - asked
            self.resume()

    def __enter__(self) -> "Progress":
        if self._line:
            # The context tells ipykernel which cell the thread writes to.
            Thread(target=copy_context().run, args=(self._watch, self._line), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self.hold()
        self.announce("")  # the thread may live a moment longer, and must not keep the machine

    def _watch(self, line: Line) -> None:
        while not self._ended.wait(TICK):
            with self._lock:
                if self._due is not None and time.monotonic() >= self._due:
                    self._is_drawn = True
                    line.draw(self._text())

    def _text(self) -> str:
        doing, instructions = self._job
        text = f"{doing}… {int(time.monotonic() - self._began)} s"
        return f"{text}, {count:,} instructions" if (count := instructions()) else text


class TerminalLine:
    """Spaces rub it out, as not every console knows the escape codes."""

    def __init__(self) -> None:
        self._width = 0

    def draw(self, text: str) -> None:
        # A line that wrapped could not be rubbed out, and a wide character takes two columns.
        room = shutil.get_terminal_size().columns - 1
        wide = sum(east_asian_width(character) in "WF" for character in text)
        text = text[: max(room - wide, room // 2)]
        padding = " " * (self._width - len(text) - wide)
        self._width = min(room, len(text) + wide)
        print(f"\r{text}{padding}", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
        self._width = 0


def on_terminal(doing: str) -> Progress:
    """Progress on standard error, unless that is a file or a pipe."""
    return Progress(TerminalLine() if sys.stderr and sys.stderr.isatty() else None, doing)
