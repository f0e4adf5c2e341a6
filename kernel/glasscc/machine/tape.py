"""Input and output that can go back in time with the machine."""

from glasscc.machine.console import Console
from glasscc.source import Source


class NeedsInput(Exception):
    """The program is at a read, and nothing has been typed for it yet."""


class Tape(Console):
    """A console that can be wound back. While it `is_open`, more input may be typed."""

    def __init__(self, stdin: str = "", is_open: bool = False) -> None:
        super().__init__(stdin)
        self.is_open = is_open
        self._given_size = len(self.input)

    @property
    def position(self) -> tuple[int, int]:
        """How many bytes have been read, and written."""
        return self._unread.tell(), len(self._written)

    @property
    def input(self) -> bytes:
        return self._unread.getvalue()

    @property
    def written(self) -> bytes:
        return bytes(self._written)

    def type(self, line: str) -> None:
        read = self._unread.tell()
        self._unread.seek(len(self.input))
        self._unread.write(Source.read(line).text.encode(errors="replace") + b"\n")
        self._unread.seek(read)

    def read_line(self, at_most: int = -1) -> bytes:
        # If `stdin` has no last newline, a replay must not read on into what was typed later.
        if (left := self._given_size - self._unread.tell()) > 0:
            at_most = left if at_most < 0 else min(at_most, left)
        line = super().read_line(at_most)
        if not line and at_most and self.is_open:
            raise NeedsInput
        return line

    def wind_to(self, read: int, written: bytes) -> None:
        self._unread.seek(read)
        self._written[:] = written
