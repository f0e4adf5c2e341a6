"""A debugger for compiled C and for hand-written MIPS, in which every move also goes backwards.

A move is a search through time for the nearest moment at which something is true. It is a
generator that does a slice of the work for each `next`: to pause it, stop asking.

    debugger = Debugger.of_mips(glasscc.assemble(text))
    finish(debugger.step("statement", "over"))
    finish(debugger.run(backwards=True))
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from glasscc.diagnostics import Diagnostic, RunError, place_of
from glasscc.machine.calls import Calls
from glasscc.machine.emulator import Machine
from glasscc.machine.program import AssembledProgram
from glasscc.machine.registers import FLOAT_NUMBERS
from glasscc.machine.tape import Tape
from glasscc.machine.timeline import Timeline
from glasscc.runtime import debugger_views as views
from glasscc.runtime.debugger_code import Code, Row
from glasscc.runtime.debugger_subjects import Compiled, Handwritten
from glasscc.runtime.debugger_views import Encoding, Register, Word
from glasscc.runtime.launch import Rerun
from glasscc.runtime.moments import Record
from glasscc.source import Source, Span

SLICE = 50_000  # instructions between one chance to pause and the next
MOST_WORDS = 256

Move = Iterator[None]
Unit = Literal["instruction", "statement"]
Way = Literal["into", "over", "out"]
Test = Callable[[], bool]


def finish(move: Move) -> None:
    """Make a move without pausing."""
    for _ in move:
        pass


@dataclass(frozen=True)
class Change:
    """The answer to "when did this last change?"."""

    sentence: str
    time: int | None = None  # just before the instruction; None if it has never changed
    row: Row | None = None  # the instruction
    before: int = 0
    after: int = 0


class Debugger:
    def __init__(
        self,
        subject: Compiled | Handwritten,
        source: Source,
        code: Code,
        limit: int | None,
        dialect: str = "",
    ) -> None:
        self.source, self.code, self._subject = source, code, subject
        self.dialect = dialect  # "" for hand-written MIPS
        self.machine: Machine = subject.calls.machine
        self.calls: Calls = subject.calls
        self.timeline = Timeline(self.machine, subject.keepers, limit)
        self.source_breakpoints: set[tuple[Source, int]] = set()
        self.assembly_breakpoints: set[int] = set()  # numbers of rows
        self.change: Change | None = None  # set by `last_change`, until the next move
        self._has_failed = False
        self._earlier = views.register_values(self.machine)
        self._interrupted: Callable[[], Move] | None = None  # the move that waits for input

    @classmethod
    def of_c(cls, rerun: Rerun, asks: bool = True) -> Debugger:
        """If it `asks`, the program waits when its input runs out; if not, it reads the end."""
        if rerun.launch is None:
            raise ValueError("there is nothing to run")
        subject = Compiled(rerun.launch.watched(Tape(rerun.stdin, asks), rerun.checked, True))
        code = Code(subject.calls.machine.image)
        return cls(subject, rerun.source, code, rerun.limit, rerun.dialect)

    @classmethod
    def of_mips(
        cls,
        program: AssembledProgram,
        stdin: str = "",
        limit: int | None = None,
        asks: bool = True,
    ) -> Debugger:
        subject = Handwritten(program.machine(Tape(stdin, asks)), program.data_end)
        return cls(subject, program.source, Code(program.image, program.source), limit)

    # Moves

    def step(self, by: Unit = "statement", way: Way = "into", backwards: bool = False) -> Move:
        """Backwards, "out" goes to the call that made this frame."""
        return self._search(self._stop_for(by, way, backwards), backwards)

    def run(self, backwards: bool = False) -> Move:
        """To the nearest breakpoint; failing that, to the end or the start."""
        return self._search(None, backwards)

    def seek(self, time: int) -> Move:
        """To the moment when `time` instructions have run, or as near as there is."""
        self._begin(lambda: self._seek(time))
        yield from self._seek(time)

    def type(self, line: str | None) -> Move:
        """Give a line of input, or None for its end. The move that was waiting for it goes on."""
        tape = self.timeline.tape
        if line is None:
            tape.is_open = False
        elif tape.is_open:
            tape.type(line.removesuffix("\n"))
        return self._interrupted() if self._interrupted and self.is_waiting else iter(())

    def last_change(self, place: str | int) -> Move:
        """Go back to the instruction that last changed a register, or the word at an address.

        The answer is left in `change`. If there is no such instruction, it stays where it is.
        """
        name, read = self._reader(place)
        now, after = self.time + self.is_waiting, read()  # seeking past a wait stops at it
        last_move = self._earlier, self._interrupted
        yield from self._search(lambda: read() != after, backwards=True, breaks=False)
        if (before := read()) == after:
            yield from self._seek(now)
            self._earlier, self._interrupted = last_move
            self.change = Change(f"{name} has not changed since the start.")
            return
        where = f" ({place_of(self.span)})" if self.span else ""
        if self.row and self.row.routine:
            where = f" in the library{where}"
        old, new = (views.spelt(value, place) for value in (before, after))
        doer = self.machine.image.text(self.machine.pc)
        sentence = (
            f"{name} was last changed, from {old} to {new}, by `{doer}`{where}. That runs next."
        )
        self.change = Change(sentence, self.time, self.row, before, after)

    # Breakpoints

    def toggle_source_breakpoint(self, line: int, source: Source | None = None) -> int | None:
        """On a line with no code it goes to the next that has some. Says which; None if none."""
        source = source or self.source
        if not self.code.is_compiled:
            return self.toggle_assembly_breakpoint(line)
        spans = (self.code.spans[index] for index in self.code.line_starts)
        lines = [span.line for span in spans if span and span.source is source]
        if (found := min((n for n in lines if n >= line), default=None)) is not None:
            self.source_breakpoints ^= {(source, found)}
        return found

    def toggle_assembly_breakpoint(self, number: int) -> int | None:
        """The same, for the row of the listing with this number."""
        rows = (row.number for row in self.code.rows if row.indexes and row.number >= number)
        if (found := next(rows, None)) is not None:
            self.assembly_breakpoints ^= {found}
            if not self.code.is_compiled:
                self.source_breakpoints ^= {(self.source, found)}
        return found

    # Where it is

    @property
    def time(self) -> int:
        """How many instructions have run. One that faults counts, so a fault can be undone."""
        return self.timeline.time + self._has_failed

    @property
    def end(self) -> int | None:
        """The time of the exit or the fault, once the run has been that far."""
        end = self.timeline.end
        return None if end is None else end + (self.timeline.fault is not None)

    @property
    def furthest(self) -> int:
        return self.end or self.timeline.furthest

    @property
    def is_waiting(self) -> bool:
        return self.timeline.is_waiting

    @property
    def is_over(self) -> bool:
        return self._has_failed or self.machine.exit_code is not None

    @property
    def span(self) -> Span | None:
        """The student's text that runs next; in the library, the call. None after the exit."""
        if self.machine.exit_code is not None:
            return None
        if span := self.code.span_at(self.machine.pc):
            return span
        sites = (self.code.span_at(call.site) for call in reversed(self.calls.stack))
        return next(filter(None, sites), None)

    @property
    def line(self) -> int | None:
        """Of `span.source`, which for a function from an earlier cell is not `source`."""
        return span.line if (span := self.span) else None

    @property
    def row(self) -> Row | None:
        """The line of assembly that runs next."""
        return self.code.row_of.get(self.machine.pc) if self.machine.exit_code is None else None

    # What there is to see

    def listing(self) -> list[Row]:
        """Each routine of the library is one row, except for the one that is running."""
        return self.code.listing(unfolded=self.row.routine if self.row else "")

    def registers(self) -> list[Register]:
        """The 32, then `hi` and `lo`, then the 32 of the floating-point unit."""
        return views.registers(self.machine, self._earlier)

    def instruction(self) -> Encoding | None:
        """The one that runs next."""
        row = self.row
        return views.encoding(self.machine.image, self.machine.pc, row.indexes) if row else None

    def records(self, bits: bool = False) -> list[Record]:
        """The frames; for C, also the globals and the blocks of the heap, by type."""
        return list(self._subject.records(bits))

    def data(self, first: int = 0, count: int = MOST_WORDS) -> tuple[list[Word], int]:
        """`count` words of the student's static data from the `first`, and how many there are."""
        return self._words(*self._subject.data(), first, count)

    def heap(self, first: int = 0, count: int = MOST_WORDS) -> tuple[list[Word], int]:
        return self._words(*self._subject.heap(), first, count)

    @property
    def output(self) -> str:
        return self.timeline.tape.output

    @property
    def input_read(self) -> str:
        tape = self.timeline.tape
        return tape.input[: tape.position[0]].decode("utf-8", "replace")

    @property
    def fault(self) -> RunError | None:
        """With the call stack, at the moment of the fault; None at any other."""
        fault = self.timeline.fault
        return self._subject.explained(fault) if fault and self._has_failed else None

    @property
    def warnings(self) -> list[Diagnostic]:
        """Those given by now."""
        return self._subject.warnings

    @property
    def sentence(self) -> str:
        """Of the fault, the exit, a wait or a breakpoint; "" if there is nothing to say."""
        if fault := self.fault:
            first = fault.diagnostics[0]
            return f"Stopped at {place_of(first.span)}: {first.message}."
        if (code := self.machine.exit_code) is not None:
            count = f"{self.time:,} instruction{'s' * (self.time != 1)}"
            return f"The program ended with exit code {code}, after {count}."
        if self.is_waiting:
            return "The program is waiting for a line of input."
        if self.change:
            return self.change.sentence
        return "At a breakpoint." if self.machine.pc in self._breakpoints() else ""

    # How moves are made

    def _stop_for(self, by: Unit, way: Way, backwards: bool) -> Test:
        machine, calls, code, depth = self.machine, self.calls, self.code, self.calls.depth
        starts, stops = code.starts, code.starts | code.resumptions
        match by, way:
            case "instruction", "into":
                return lambda: True
            case "instruction", "over":
                return lambda: calls.depth <= depth
            case "instruction", "out":
                return lambda: calls.depth < depth
            case "statement", "into":
                return lambda: machine.pc in stops
        # A caller's statement is left or taken up in its middle, beside the call.
        beside = code.calls if backwards else {site + 1 for site in code.calls}
        if way == "out":
            return lambda: machine.pc in beside and calls.depth < depth
        return lambda: (
            (machine.pc in starts and calls.depth <= depth)
            or (machine.pc in beside and calls.depth < depth)
        )

    def _breakpoints(self) -> set[int]:
        code = self.code
        found = {row.indexes[0] for row in code.rows if row.number in self.assembly_breakpoints}
        for index in code.line_starts if self.source_breakpoints else ():
            if (span := code.spans[index]) and (span.source, span.line) in self.source_breakpoints:
                found.add(index)
        return found

    def _begin(self, rest: Callable[[], Move]) -> None:
        self._earlier, self.change = views.register_values(self.machine), None
        self._interrupted = rest

    def _search(self, test: Test | None, backwards: bool, breaks: bool = True) -> Move:
        """A breakpoint stops any move, as it does in a call that is being stepped over."""
        machine, breakpoints = self.machine, self._breakpoints() if breaks else set()
        is_wanted = test
        if breakpoints:
            is_wanted = lambda: machine.pc in breakpoints or bool(test and test())  # noqa: E731
        if is_wanted is None:
            yield from self.seek(0 if backwards else sys.maxsize)
        else:
            self._begin(lambda: self._forward(is_wanted))
            yield from self._backward(is_wanted) if backwards else self._forward(is_wanted)

    def _forward(self, is_wanted: Test) -> Move:
        timeline = self.timeline
        while not self.is_over:
            if timeline.time == timeline.end:
                self._has_failed = True
            elif timeline.forward_to(is_wanted, SLICE) or self.is_waiting:
                return
            elif timeline.time != timeline.end:
                yield

    def _backward(self, is_wanted: Test) -> Move:
        timeline, had_failed, self._has_failed = self.timeline, self._has_failed, False
        if had_failed and is_wanted():
            return
        timeline.save_close_behind()
        while timeline.time and not timeline.back_to(is_wanted, timeline.stride_back()):
            if timeline.time:
                yield

    def _seek(self, time: int) -> Move:
        timeline, self._has_failed = self.timeline, False
        timeline.seek(min(time, max(timeline.furthest, timeline.time + SLICE)))
        while timeline.time < time and timeline.time != timeline.end and not self.is_waiting:
            yield
            timeline.seek(min(time, timeline.time + max(SLICE, timeline.pace)))
        self._has_failed = timeline.fault is not None and time > timeline.time == timeline.end

    def _reader(self, place: str | int) -> tuple[str, Callable[[], int]]:
        """The name of a register or a word, and a way to read it."""
        cpu = self.machine.cpu
        if isinstance(place, int):
            address = place & 0xFFFF_FFFC
            return f"The word at {address:#010x}", lambda: views.peek(cpu.memory, address)
        if (number := views.INTEGER_NUMBERS.get(place)) is not None:
            return f"`{place}`", lambda: cpu.registers[number]
        if place in FLOAT_NUMBERS:
            return f"`{place}`", lambda: cpu.float_words[FLOAT_NUMBERS[place]]
        raise ValueError(f"there is no register `{place}`")

    def _words(
        self, ranges: list[range], labels: dict[str, int], first: int, count: int
    ) -> tuple[list[Word], int]:
        found: list[Word] = []
        for addresses in ranges:
            window = addresses[first : first + count - len(found)]
            found += views.words(self.machine.cpu.memory, window, labels) if window else []
            first = max(0, first - len(addresses))
        return found, sum(map(len, ranges))
