"""What the debugger knows of the code before it runs: its listing, and where statements begin."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from glasscc.backends.mips import translation_at
from glasscc.ir import code as ir
from glasscc.machine.calls import BRANCHES_AND_LINKS, JUMPS_AND_LINKS
from glasscc.machine.linker import Image
from glasscc.machine.processor import address_of
from glasscc.runtime.assembly import epilogues, lines_of
from glasscc.runtime.extents import NOT_CODE, closing_brace
from glasscc.runtime.routines import routine_of
from glasscc.source import Source, Span

PRIMITIVES = "system calls"  # the fold that holds the library's hand-written routines
_JUMP_WORDS = ("break", "continue", "goto", "return")
_BOUNDARY = re.compile(r"[;{]|\belse\b|^[\s)]*\)\s*(?:\w|$)")  # the last: after `if (…)`


@dataclass(frozen=True)
class Row:
    """A line of the assembly listing."""

    number: int  # the same however the listing is folded; for hand-written MIPS, its line
    text: str
    indexes: range  # the machine instructions that it became; empty for a label or a comment
    span: Span | None  # the student's text that it comes from
    routine: str = ""  # the part of the library that it is in
    is_folded: bool = False  # this one row stands for the whole routine

    @property
    def address(self) -> int | None:
        return address_of(self.indexes[0]) if self.indexes else None


class Code:
    def __init__(self, image: Image, written: Source | None = None) -> None:
        """`written` is the text of hand-written MIPS. Without it, the image is of compiled C."""
        self.image, self.is_compiled = image, written is None
        self._quiet: set[int] = set()  # the jumps that close a loop or a branch: no statements
        # For each instruction, the student's text that it comes from; None in the library.
        self.spans = self._compiled_spans() if self.is_compiled else self._written_spans()
        self.rows = self._rows(written)
        self.row_of = {index: row for row in self.rows for index in row.indexes}
        self.starts = self._starts(_same_statement)
        self.line_starts = self._starts(_same_line)

        links = JUMPS_AND_LINKS + BRANCHES_AND_LINKS
        own = [index for index, span in enumerate(self.spans) if span]
        self.calls = frozenset(i for i in own if image.statements[i].instruction.mnemonic in links)
        returns = frozenset(i + 1 for i in self.calls if self._calls_own_code(i))
        self.resumptions = returns - self._quiet  # where a caller's statement is taken up again

    def span_at(self, index: int) -> Span | None:
        return self.spans[index] if index < len(self.spans) else None

    def listing(self, unfolded: str = "") -> list[Row]:
        rows: list[Row] = []
        for routine, group in groupby(self.rows, lambda row: row.routine):
            if routine in ("", unfolded):
                rows += group
            else:
                rows.append(Row(next(group).number, f"{routine}: …", range(0), None, routine, True))
        return rows

    def _written_spans(self) -> list[Span | None]:
        return [statement.span for statement in self.image.statements]

    def _compiled_spans(self) -> list[Span | None]:
        """Every `return` shares the epilogue, so that belongs to the closing brace."""
        spans: list[Span | None] = []
        shared: dict[ir.Function, int] = {}  # where that epilogue begins
        for index in range(len(self.image.statements)):
            function, line = translation_at(self.image, index)
            if function is None or function.span.source.is_library:
                spans.append(None)
                continue
            if function not in shared:
                shared[function] = _shared_epilogue(self.image, function)
            is_leaving = index >= shared[function]
            span = closing_brace(function) if is_leaving else line.span or function.span
            spans.append(function.span if span.source.is_library else span)
            if isinstance(line.origin, ir.Jump) and not (
                is_leaving or span.text.startswith(_JUMP_WORDS)
            ):
                self._quiet.add(index)
        return spans

    def _rows(self, written: Source | None) -> list[Row]:
        statements = self.image.statements
        found: dict[Source, dict[int, range]] = {written: {}} if written else {}
        for index, statement in enumerate(statements):
            lines, line = found.setdefault(statement.span.source, {}), statement.span.line
            lines[line] = range(lines[line].start if line in lines else index, index + 1)
        rows: list[Row] = []
        for source, lines in found.items():
            routine = "" if written else self._routine_at(min(r.start for r in lines.values()))
            for line, text in enumerate(source.text.rstrip("\n").split("\n"), source.first_line):
                indexes = lines.get(line, range(0))
                span = self.spans[indexes[0]] if indexes else None
                rows.append(Row(line if written else len(rows) + 1, text, indexes, span, routine))
        return rows

    def _routine_at(self, index: int) -> str:
        function, _ = translation_at(self.image, index)
        if function is None:
            return PRIMITIVES
        return function.span.text if function.span.source.is_library else ""

    def _starts(self, are_together: Callable[[Span, Span], bool]) -> frozenset[int]:
        """Where control comes in from another statement, or comes round again."""
        if not self.is_compiled:
            return frozenset(i for i, s in enumerate(self.spans) if not i or s != self.spans[i - 1])
        starts = set()
        for index, span in enumerate(self.spans):
            before = self.spans[index - 1] if index else None
            if span and not (before and are_together(before, span)):
                starts.add(index)
            if span and (target := self._target_of(index)) is not None:
                there = self.spans[target]
                if there and (target <= index or not are_together(span, there)):
                    starts.add(target)
        return frozenset(starts - self._quiet)

    def _target_of(self, index: int) -> int | None:
        if not self.image.statements[index].instruction.form.endswith(("label", "target")):
            return None
        return (self.image.values(index)[-1] - address_of(0)) // 4

    def _calls_own_code(self, index: int) -> bool:
        target = self._target_of(index)
        return target is None or self.span_at(target) is not None


def _shared_epilogue(image: Image, function: ir.Function) -> int:
    """Past the end, if each `return` has its own or the function never returns."""
    frame, lines = routine_of(function).frame, lines_of(image, function)
    found = epilogues(lines, frame) if frame.has_frame_pointer else []
    return found[0].start if found else max(lines) + 1


def _same_line(one: Span, other: Span) -> bool:
    return one.source is other.source and one.line == other.line


def _same_statement(one: Span, other: Span) -> bool:
    """As in other debuggers, a statement that is spread over lines is taken a line at a time."""
    first, second = sorted((one, other), key=lambda span: span.start)
    if not _same_line(one, other) or (second.text == "}" and first != second):
        return False
    return not _BOUNDARY.search(NOT_CODE.sub(" ", one.source.text[first.end : second.start]))
