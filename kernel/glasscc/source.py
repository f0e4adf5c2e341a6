"""Text that a user wrote, and places in it."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class Source:
    """A file or a cell. Lines end in a plain newline: build one from outside text with `read`."""

    text: str = field(repr=False)
    name: str = ""  # "cell 7", "hello.c"
    first_line: int = 1  # 2 under a magic, so that numbers match the editor's
    is_library: bool = False

    @classmethod
    def read(cls, text: "str | Source", name: str = "", first_line: int = 1) -> "Source":
        """Take text as any editor saves it."""
        if isinstance(text, Source):
            return text
        return cls(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), name, first_line)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1 + self.first_line

    def line_text(self, line: int) -> str:
        start = self.line_starts[line - self.first_line]
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]


class Span(NamedTuple):
    """The characters of `source` from `start` up to, but not including, `end`."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.line_of(self.start)

    @property
    def column(self) -> int:
        """Counted in characters, from 1."""
        return self.start - self.source.line_starts[self.line - self.source.first_line] + 1

    @property
    def last_character(self) -> "Span":
        return Span(self.source, max(self.start, self.end - 1), self.end)

    def to(self, last: "Span") -> "Span":
        """The span that covers both this one and `last`."""
        if last.source is not self.source:
            return self
        return Span(self.source, min(self.start, last.start), max(self.end, last.end))
