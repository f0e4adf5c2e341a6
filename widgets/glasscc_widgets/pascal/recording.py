"""A Pascal run as the moments of the frames picture.

A long run is made twice: once to count its steps and find the one to open on, and once more to
copy memory at just the steps that are kept.
"""

from collections.abc import Callable, Container
from dataclasses import replace

from glasscc.diagnostics import RunError
from glasscc.models.pascal import events
from glasscc.models.pascal.symbols import Routine
from glasscc.runtime.moments import Moment, Recording
from glasscc.source import Span
from glasscc.tracing import Emit
from glasscc_widgets.pascal.here import marked
from glasscc_widgets.pascal.memory import Calls, records
from glasscc_widgets.pascal.wording import Telling, tell

MOST_STEPS = 300  # a run of no more is shown whole
FIRST_STEPS, STEPS_AROUND_OPENING, LAST_STEPS = 100, 25, 50  # of a longer one
_PLAIN = (events.Reached, events.Stored)


def record(program: Routine, run: Callable[[Emit], object]) -> Recording:
    """`run` runs `program` from its start, and does the same each time."""
    mark = marked(program)
    here = mark.place if mark else None
    narrator = _Narrator(range(MOST_STEPS), here).following(run)
    count, opening = narrator.count, narrator.opening
    notes = []
    if mark and narrator.marked_step is None:
        notes.append(f"The run never comes to the `here` on line {mark.comment.line}.")
    if count > MOST_STEPS:
        around = range(opening - STEPS_AROUND_OPENING, opening + STEPS_AROUND_OPENING + 1)
        kept = {*range(FIRST_STEPS), *around, *range(count - LAST_STEPS, count)}
        narrator = _Narrator(kept, here).following(run)
        notes.append(
            f"This run has {count:,} steps. Only {len(narrator.moments):,} are shown: its start, "
            "its end, and those around the step that it opens on."
        )
    numbers = list(narrator.moments)
    moments = [
        _after_gap(narrator.moments[number], number - previous - 1)
        for previous, number in zip([-1, *numbers], numbers, strict=False)
    ]
    return Recording(tuple(moments), numbers.index(opening) if numbers else 0, tuple(notes))


def _after_gap(moment: Moment, gap: int) -> Moment:
    left_out = f"({gap:,} step{'s' * (gap > 1)} left out.) " if gap else ""
    return replace(moment, sentence=left_out + moment.sentence)


class _Narrator:
    """A listener that counts the steps, and makes a moment of each one that is `kept`."""

    def __init__(self, kept: Container[int], here: Span | None) -> None:
        self.kept, self.here = kept, here
        self.moments: dict[int, Moment] = {}
        self.count = 0
        self.marked_step: int | None = None
        self._calls = Calls()
        self._output: list[str] = []
        self._writing = ""  # what the step in hand has printed
        self._span: Span | None = None
        self._deepest, self._deepest_step = (0, False, 0), 0
        self._fault_step: int | None = None

    @property
    def opening(self) -> int:
        steps = (self.marked_step, self._fault_step)
        # A program that calls nothing has most to show at its end.
        usual = self._deepest_step if self._deepest[0] > 1 else self.count - 1
        return next((step for step in steps if step is not None), usual)

    def following(self, run: Callable[[Emit], object]) -> "_Narrator":
        try:
            run(self._hear)
        except RunError as error:
            if self._calls.stack:
                self._stop(error)
        return self

    def _hear(self, event: object) -> None:
        # Most events of a long run are only counted.
        if isinstance(event, _PLAIN) and self.count not in self.kept and event.span != self.here:
            self.count, self._writing, self._span = self.count + 1, "", event.span
        else:
            self._consider(event)

    def _consider(self, event: object) -> None:
        calls = self._calls
        match event:
            case events.Allocated(activation):
                calls.fixed.append(activation)
                return
            case events.Called(activation):
                calls.push(activation)
            case events.Forced(thunk=thunk):
                calls.by_name[thunk.argument.span] = thunk.environment.routine
            case events.Wrote(""):
                return
            case events.Wrote(text):
                self._output.append(text)
                if self._writing:  # the items of one `write` make one step
                    self.count -= 1
                event = events.Wrote(self._writing + text)
        self._writing = event.text if isinstance(event, events.Wrote) else ""
        self._span = getattr(event, "span", self._span)
        self._weigh(event)
        if self.count in self.kept:
            self._keep(tell(event, calls))
        self.count += 1
        if isinstance(event, events.Returned):
            calls.pop()
        elif isinstance(event, events.ReturnedAstray):
            self._fault_step = self.count - 1

    def _weigh(self, event: object) -> None:
        """Is this the step to open on? Of the deepest, a thunk, a copy back or hops say most."""
        hops = event.hops if isinstance(event, events.Followed) else 0
        is_passing = isinstance(event, events.Forced | events.CopiedBack)
        if (weight := (len(self._calls.stack), is_passing, hops)) > self._deepest:
            self._deepest, self._deepest_step = weight, self.count
        if not self.here:
            return
        match event:
            case events.Reached(_, span) | events.Returned(_, span) if self.marked_step is None:
                if span == self.here:
                    self.marked_step = self.count
            case events.Followed() | events.Forced() if self.marked_step == self.count - 1:
                self.marked_step, self.here = self.count, None

    def _stop(self, error: RunError) -> None:
        fault = error.diagnostics[0]
        if self.count in self.kept:
            self._keep(Telling(f"The run stops: {fault.message}.", fault.span))
        if self._fault_step is None:
            self._fault_step = self.count
        self.count += 1

    def _keep(self, telling: Telling) -> None:
        before = self.moments.get(self.count - 1)
        is_repeat = before is not None and before.sentence.endswith(telling.sentence)
        self.moments[self.count] = Moment(
            "Once more: " * is_repeat + telling.sentence,
            records(self._calls, telling.records, telling.cells),
            telling.span or self._span,
            "".join(self._output),
            tuple(telling.lit),
            tuple(telling.near),
        )
