"""A program's keyboard and screen: all that it can reach outside its memory."""

import codecs
from collections.abc import Callable
from io import BytesIO

from glasscc import limits
from glasscc.machine import faults
from glasscc.source import Source


class Console:
    """Input comes from `stdin`, then from `ask`, a line at a time. Output also goes to `show`."""

    def __init__(
        self,
        stdin: str = "",
        ask: Callable[[], str | None] | None = None,
        show: Callable[[str], None] | None = None,
    ) -> None:
        self._unread = _typed(stdin)
        self.given = stdin  # all the input so far, with which the run can be made again
        # How far the run has got, for a line of progress. The machine that runs it sets this.
        self.instructions: Callable[[], int] = lambda: 0
        self._ask = ask
        self._show = show
        self._written = bytearray()
        self._shown = 0
        # A character may be written a byte at a time, with a flush in the middle.
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    @property
    def output(self) -> str:
        return self._written.decode("utf-8", "replace")

    @property
    def size(self) -> int:
        """Of the output so far, in bytes."""
        return len(self._written)

    def write(self, data: bytes) -> None:
        self._written += data
        if len(self._written) > limits.OUTPUT_SIZE:
            del self._written[limits.OUTPUT_SIZE :]
            raise faults.output_limit()

    def flush(self) -> None:
        if self._show and self._shown < len(self._written):
            text = self._decoder.decode(bytes(self._written[self._shown :]))
            self._shown = len(self._written)
            if text:
                self._show(text)

    def read_line(self, at_most: int = -1) -> bytes:
        """The rest of the current line with its newline, or `at_most` bytes; b"" at the end."""
        line = self._unread.readline(at_most)
        if line or at_most == 0 or self._ask is None:
            return line
        self.flush()
        answer = self._ask()
        if answer is None:
            self._ask = None
            return b""
        answer = answer.removesuffix("\n") + "\n"
        self.given += answer
        self._unread = _typed(answer)
        return self._unread.readline(at_most)


def _typed(text: str) -> BytesIO:
    return BytesIO(Source.read(text).text.encode("utf-8", "replace"))
