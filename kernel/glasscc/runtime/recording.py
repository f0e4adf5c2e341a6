"""Record a run for `--show frames`.

The program runs once while its stops are only counted. Then the timeline goes back to the
stretches that are worth keeping, and memory is read at those stops alone.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

from glasscc.frontend.types import Type
from glasscc.machine.processor import address_of
from glasscc.machine.semantics import Step
from glasscc.machine.tape import Tape
from glasscc.machine.timeline import Timeline
from glasscc.runtime import inspection
from glasscc.runtime import recording_sentences as sentences
from glasscc.runtime.inspection_calls import is_cell
from glasscc.runtime.inspection_frames import OVERWRITTEN, key_of
from glasscc.runtime.launch import Launch, Rerun
from glasscc.runtime.moments import Moment, Record, Recording
from glasscc.runtime.recording_changes import changes
from glasscc.runtime.recording_stops import Stage, Stop, stops_in
from glasscc.runtime.shadow import Activation, Region
from glasscc.source import Span

FIRST_STOPS, LAST_STOPS, AROUND_OPENING = 150, 100, 25  # what a long run keeps
SLICE = 10_000  # instructions between one milestone and the next
DEEPEST_REVISITED = 10_000  # calls
LONGEST_OUTPUT = 10_000
NOTHING_TO_RUN = "This only defines things, so nothing runs and there are no frames: add a call."


def record(rerun: Rerun, bits: bool = False) -> Recording:
    if rerun.launch is None:
        return Recording((), notes=(NOTHING_TO_RUN,))
    return Recorder(rerun, rerun.launch, bits).recording()


class Arrived(Exception):
    """The machine is just before the instruction of the stop that was asked for."""


@dataclass
class Tally:
    """Stops are numbered in the order that the run passes them. This goes back in time with it."""

    passed: int = 0
    deepest: int = 0
    depth: int = 0  # there: the calls in progress, and to break a tie, the blocks in the heap
    here: int | None = None

    def copy(self) -> Tally:
        return replace(self)

    def restore(self, earlier: Tally) -> None:
        vars(self).update(vars(earlier))

    def weight(self) -> int:
        return 0


class Recorder:
    def __init__(self, rerun: Rerun, launch: Launch, bits: bool) -> None:
        self.tape, self.tally, self.bits = Tape(rerun.stdin), Tally(), bits
        self.watcher = launch.watched(self.tape, rerun.checked, tracks_every_local=True)
        self.machine, self.stack = self.watcher.machine, self.watcher.shadow.stack
        stops, self.here = stops_in(self.machine.image, self.watcher.module, rerun.source)
        self.stops: dict[int, list[Stop]] = {}
        for stop in sorted(stops, key=lambda stop: stop.stage.value):
            self.stops.setdefault(stop.index, []).append(stop)
        self.wanted = -1  # the number of the stop to halt at
        self._watched, self.machine.instrument = self.machine.instrument, self._counted
        self.timeline = Timeline(self.machine, [self.watcher.shadow, self.tally], rerun.limit)

        self.moments: list[Moment] = []
        self.first_moments: dict[int, int] = {}  # by the number of a stop
        self.left_out = 0  # instructions
        self._taken_at, self._is_after_gap = 0, False
        self._block_types: dict[Region, Type] = {}
        self._statements: dict[int, Stop] = {}  # the latest, by depth

    # Counting

    def _counted(self, index: int, plain: Step) -> Step:
        step = self._watched(index, plain)
        if not (stops := self.stops.get(index)):
            return step
        tally, stack, blocks = self.tally, self.stack, self.watcher.shadow.blocks
        is_here = self.here is not None and self.here.stop in stops
        may_open = stops[0].stage in (Stage.STATEMENT, Stage.FINISHED)

        def counted() -> int:
            number = tally.passed
            if number == self.wanted:
                raise Arrived
            tally.passed = number + 1
            if may_open and (depth := len(stack) << 32 | len(blocks)) >= tally.depth:
                tally.deepest, tally.depth = number, depth
            if is_here and tally.here is None:
                tally.here = number
            return step()

        return counted

    def _run_through(self) -> list[tuple[int, int]]:
        """Gives milestones: how many stops had been passed, and the time."""
        milestones = []
        while self.timeline.end is None:
            milestones.append((self.tally.passed, self.timeline.time))
            self.timeline.seek(self.timeline.time + SLICE)
        return milestones

    # Keeping

    def recording(self) -> Recording:
        milestones = self._run_through()
        whole, end, fault = self.tally.copy(), self.timeline.time, self.timeline.fault
        focus = whole.here if whole.here is not None else None if fault else whole.deepest
        # The way back to the end of runaway recursion is as long as the run, and shows nothing new.
        ending = self._ending() if len(self.stack) > DEEPEST_REVISITED else None
        for stretch in _kept(whole.passed, focus, 0 if ending else LAST_STOPS):
            nearest = bisect_right(milestones, (stretch.start, end)) - 1
            self.timeline.seek(milestones[nearest][1])
            self._is_after_gap, self._statements = stretch.start > 0, {}
            for number in stretch:
                self._visit(number, end)
        if ending:
            self._is_after_gap = True
        else:
            self.timeline.seek(end)
        if ending := ending or self._ending():
            self._keep(ending, end)
        opening = self.first_moments.get(-1 if focus is None else focus, len(self.moments) - 1)
        return Recording(tuple(self.moments), opening, tuple(self._notes(whole, end)))

    def _visit(self, number: int, end: int) -> None:
        self.wanted = number
        try:
            self.machine.advance(end - self.machine.executed)
            return
        except Arrived:
            self.wanted = -1
        stops, depth = self.stops[self.machine.pc], len(self.stack) - 1
        before = self.stack[-1] if self.stack else None
        for stop in stops:
            if stop.stage.is_after and self.tally.passed == number:
                self.machine.advance(1)
            if before and before.function is stop.function:  # a smashed stack leads anywhere
                self._take_stop(stop, before, depth)
                self.first_moments.setdefault(number, len(self.moments) - 1)

    def _take_stop(self, stop: Stop, active: Activation, depth: int) -> None:
        sentence, offsets = sentences.of_stop(stop, self.watcher, active)
        span: Span | None = stop.span
        if stop.stage in (Stage.STATEMENT, Stage.FINISHED):
            sentence = sentences.verdict(self._statements.get(depth), stop) + sentence
        match stop.stage:
            case Stage.STATEMENT:
                self._statements[depth] = stop
            case Stage.RETURN_ADDRESS_SAVED | Stage.ENTERED:
                self._statements.pop(len(self.stack) - 1, None)
            case Stage.FINISHED | Stage.GIVEN_BACK | Stage.UNLINKED:
                span = self._way_out(stop, depth)
            case Stage.RETURNED if self._was_overwritten():
                target = address_of(self.machine.pc)
                sentence = f"`jr $ra` jumps to {target:#010x}, which is not where the call was."
                span = self.machine.blame()
            case Stage.RETURNED if active.call:
                span = active.call.span
        lit = tuple(f"{key_of(self.watcher, depth)} {offset}" for offset in offsets)
        time = self.machine.executed
        if stop.stage is Stage.STATEMENT and self.moments and time == self._taken_at:
            last = self.moments[-1]  # nothing has happened since, so one step does for both
            self.moments[-1] = replace(last, sentence=f"{last.sentence} {sentence}", span=span)
        else:
            moment = Moment(sentence, self._records(), span, self._output(), lit)
            self._keep(
                moment,
                time,
                tells_changes=stop.stage not in (Stage.ARGUMENTS_STORED, Stage.ENTERED),
            )

    def _was_overwritten(self) -> bool:
        """Whether the return address that has just been jumped to was."""
        frames = [record for record in self.moments[-1].records if record.kind == "frame"]
        slots = frames[-1].slots if frames and not self._is_after_gap else ()
        return any(s.role == "return address" and s.note.startswith(OVERWRITTEN) for s in slots)

    def _way_out(self, stop: Stop, depth: int) -> Span:
        """Every `return` shares the epilogue, so only the statement before says which it was."""
        function, latest = stop.function, self._statements.get(depth)
        if function.tuning:
            return latest.span if latest and latest.is_return else stop.span
        if latest is None:
            return function.span
        return latest.span if latest.is_return else function.body[-1].span

    def _keep(self, moment: Moment, time: int, tells_changes: bool = True) -> None:
        said: list[str] = []
        if self._is_after_gap:
            self.left_out += time - self._taken_at
            said = [f"({time - self._taken_at:,} instructions later.)"]
        elif self.moments and tells_changes:
            said = [*changes(self.moments[-1], moment.records, moment.output)]
        self.moments.append(replace(moment, sentence=" ".join([*said, moment.sentence])))
        self._taken_at, self._is_after_gap = time, False

    def _records(self) -> tuple[Record, ...]:
        """One that has not changed is the same object as before, and is laid out only once."""
        earlier = (
            {record.key: record for record in self.moments[-1].records} if self.moments else {}
        )
        found = inspection.records(self.watcher, self.bits, self._block_types)
        return tuple(earlier[r.key] if earlier.get(r.key) == r else r for r in found)

    def _output(self) -> str:
        written = self.tape.written
        text = written[-LONGEST_OUTPUT:].decode(errors="replace")
        return "…" + text if len(written) > LONGEST_OUTPUT else text

    def _ending(self) -> Moment | None:
        if self.timeline.fault:
            fault = self.watcher.explained(self.timeline.fault).diagnostics[0]
            sentence, span = f"The run stops here: {fault.message}.", fault.span
            return Moment(sentence, self._records(), span, self._output())
        if not self.stack:  # only `main` and `exit` end the run from within a call
            return None
        sentence = f"The program ends, with exit code {self.machine.exit_code}."
        call = self.machine.blame() if self.stack[-1].is_library else None
        return Moment(sentence, self._records(), call, self._output())

    def _notes(self, whole: Tally, end: int) -> Iterator[str]:
        if self.left_out:
            yield (
                f"This run is long: {self.left_out:,} of its {end:,} instructions are left out. "
                "To see another part, put `// here` in it."
            )
        if self.here and whole.here is None:
            yield f"The run never gets to the `// here` on line {self.here.comment.line}."
        functions = {stop.function for stops in self.stops.values() for stop in stops}
        if all(is_cell(f) and not any(v.span for v in f.locals) for f in functions):
            yield (
                "There are no locals: this cell calls none of your functions, and a variable "
                "declared at the top of a cell is a global."
            )


def _kept(count: int, focus: int | None, last: int) -> list[range]:
    """The numbers of the stops to keep. A gap that would save little is not made."""
    wanted = [(0, FIRST_STOPS), (count - last, count)]
    if focus is not None:
        wanted.append((focus - AROUND_OPENING, focus + AROUND_OPENING))
    kept: list[range] = []
    for start, stop in sorted(wanted):
        if kept and start <= kept[-1].stop + AROUND_OPENING:
            earlier = kept.pop()
            start, stop = earlier.start, max(stop, earlier.stop)
        kept.append(range(max(0, start), min(count, stop)))
    return [stretch for stretch in kept if stretch]
