"""A console that is the command line's own standard input and output."""

import sys
from codecs import BOM_UTF8
from io import BytesIO

from glasscc.machine.console import Console
from glasscc_kernel.progress import Progress


class Terminal(Console):
    """Bytes pass through, and a line is read only when the program wants it."""

    def __init__(self, stdin: str | None, progress: Progress) -> None:
        super().__init__(stdin or "")
        self._reads_keyboard = stdin is None and sys.stdin is not None
        self._line: BytesIO | None = None
        self._progress = progress
        self._shares_screen = sys.stdout.isatty()
        self._is_mid_line = False
        progress.announce("Running", lambda: self.instructions())

    def write(self, data: bytes) -> None:
        super().write(data)  # which keeps to the limit on output
        if self._shares_screen and data:
            self._progress.hold()
            self._is_mid_line = not data.endswith(b"\n")
        sys.stdout.buffer.write(data)

    def flush(self) -> None:
        sys.stdout.buffer.flush()
        if not self._is_mid_line:  # or the line of progress would be written over the program's
            self._progress.resume()

    def read_line(self, at_most: int = -1) -> bytes:
        if not self._reads_keyboard or at_most == 0:
            return super().read_line(at_most)
        if self._line and (rest := self._line.readline(at_most)):
            return rest
        self.flush()
        with self._progress.waiting():
            line = sys.stdin.buffer.readline()
            if self._is_mid_line and sys.stdin.isatty():
                self._is_mid_line = not line.endswith(b"\n")
        if self._is_mid_line:
            self._progress.hold()
        # Input that was saved on Windows reads as it does there.
        line = line if self._line else line.removeprefix(BOM_UTF8)
        self._line = BytesIO(line.replace(b"\r\n", b"\n"))
        return self._line.readline(at_most)
