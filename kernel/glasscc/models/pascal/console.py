"""What `read` takes and `write` gives."""

import re
from collections.abc import Iterable

from glasscc import limits
from glasscc.diagnostics import Diagnostic, RunError
from glasscc.models.pascal.events import Wrote
from glasscc.models.pascal.symbols import Value
from glasscc.source import Source, Span
from glasscc.tracing import Emit

WORD = re.compile(r"\S+")
INTEGER = re.compile(r"[-+]?[0-9]{1,30}")

Input = str | Iterable[str]  # all of it, or its lines as they are typed


class Console:
    def __init__(self, stdin: Input, emit: Emit) -> None:
        self.lines = iter(
            Source.read(stdin).text.splitlines(True) if isinstance(stdin, str) else stdin
        )
        self.line = ""  # the one being read; the next is asked for only when it is needed
        self.position = 0
        self.written: list[str] = []
        self.size = 0
        self.emit = emit

    def write(self, value: Value, width: int, span: Span) -> None:
        text = str(value).upper() if isinstance(value, bool) else str(value)
        self.size += max(len(text), width)
        if self.size > limits.OUTPUT_SIZE:
            message = f"output is limited to {limits.OUTPUT_SIZE // limits.MEGABYTE} MB"
            raise RunError(Diagnostic(message, span))
        self.written.append(text.rjust(max(width, 0)))
        self.emit(Wrote(self.written[-1]))

    def read_integer(self, span: Span) -> int:
        while not (found := WORD.search(self.line, self.position)):
            self.line, self.position = next(self.lines, ""), 0
            if not self.line:
                break
        word, self.position = (found[0], found.end()) if found else ("", 0)
        if INTEGER.fullmatch(word):
            return int(word)
        problem = f"the input has `{word[:40]}`" if word else "there is no more input"
        help = "" if word else "give the program its input with `--input`"
        raise RunError(
            Diagnostic(f"`{span.text}` needs an integer, but {problem}", span, help=help)
        )

    def skip_line(self) -> None:
        if not self.line:
            next(self.lines, "")
        self.line, self.position = "", 0
