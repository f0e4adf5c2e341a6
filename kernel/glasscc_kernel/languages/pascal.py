"""Pascal, for what C cannot show: access links, dynamic scope and the ways of passing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import tee
from typing import TYPE_CHECKING, Any

from glasscc import limits
from glasscc.diagnostics import RunError
from glasscc.tracing import Emit, ignore
from glasscc_kernel.flags import AT, INPUT, LIMIT, SAVE, SHOW
from glasscc_kernel.language import Drawing, Ending, Flag, Language, Reading, Request

if TYPE_CHECKING:
    from glasscc.machine.console import Console
    from glasscc.models.pascal.program import Outcome, Pascal
    from glasscc_widgets.picture import Picture

EXAMPLE = """\
%%pascal
program nest;
  procedure outer;
    var n: integer;
    procedure show;
    begin writeln(n) end;
    procedure middle;
    begin show end;
  begin n := 1; middle end;
begin outer end."""

MODES = ("value", "reference", "value-result", "name")
PASSING: Flag[Any] = Flag(
    "--passing",
    "MODE",
    "How parameters without `var` pass: by `value` (the default), `reference`, `value-result` "
    "or `name`; `all` sets the four outputs side by side.",
    str.lower,
    "value",
    (*MODES, "all"),
)
SCOPE: Flag[Any] = Flag(
    "--scope",
    "RULE",
    "`static` (the default) finds a name along access links, and `dynamic` along control links.",
    str.lower,
    "static",
    ("static", "dynamic"),
)
ENVIRONMENT: Flag[Any] = Flag(
    "--environment",
    "KIND",
    "`stack` (the default) gives each call a record, and `static` each procedure a fixed one.",
    str.lower,
    "stack",
    ("stack", "static"),
)
STEPS: Flag[int | None] = Flag(
    LIMIT.name,
    LIMIT.placeholder,
    f"{LIMIT.summary} In Pascal, this many steps, in place of {limits.PASCAL_STEPS:,}.",
    LIMIT.read,
    None,
)


@dataclass(frozen=True)
class Trial:
    """A program with its rules and its input, which runs the same way every time."""

    program: Pascal
    request: Request
    stdin: str | Iterable[str]

    def run(self, passing: Any, emit: Emit = ignore) -> Outcome:
        return self.program.run(
            self.stdin,
            passing=passing,
            scope=self.request[SCOPE],
            environment=self.request[ENVIRONMENT],
            limit=self.request[STEPS] or limits.PASCAL_STEPS,
            emit=emit,
        )


def read(request: Request) -> Reading:
    from glasscc.models.pascal.events import Wrote
    from glasscc.models.pascal.program import Pascal

    program = Pascal(request.source)
    program.check(request[SCOPE])
    trial = partial(Trial, program, request)

    def run(console: Console) -> Ending:
        def show_output(event: object) -> None:
            if isinstance(event, Wrote):
                console.write(event.text.encode(errors="replace"))
                if event.text == "\n":
                    console.flush()

        try:
            return Ending(
                warnings=trial(_lines_from(console)).run(request[PASSING], show_output).warnings
            )
        finally:
            console.flush()

    def run_all(console: Console) -> Ending:
        inputs = tee(_lines_from(console), len(MODES))  # each line is asked for only once
        table = _compared(dict(zip(MODES, map(trial, inputs), strict=True)))
        if request.session is None:  # a cell has the picture for this
            console.write(f"{table.text}\n".encode(errors="replace"))
        return Ending()

    if request[PASSING] == "all":
        return Reading(program, run=run_all, unasked=("passing",), rerun=trial)
    return Reading(program, run=run, rerun=trial)


def _lines_from(console: Console) -> Iterator[str]:
    while line := console.read_line():
        yield line.decode(errors="replace")


def frames(trial: Trial, request: Request) -> Picture:
    from glasscc_widgets.pascal import pictures

    is_all = request[PASSING] == "all"
    mode = PASSING.default if is_all else request[PASSING]
    rules = [f"passing by {mode}"] * (PASSING in request.flags)
    rules += [f"{request[SCOPE]} scope"] * (SCOPE in request.flags)
    rules += [f"{request[ENVIRONMENT]} environment"] * (ENVIRONMENT in request.flags)
    title = "Activation records" + (": " + ", ".join(rules) if rules else "")
    notes = ["This is one of the four runs: name another with `--passing`."] * is_all
    program = trial.program.check(request[SCOPE]).routines[0]
    return pictures.frames(title, program, partial(trial.run, mode), request[AT], notes)


def passing(trial: Trial, _: Request) -> Picture:
    return _compared(dict.fromkeys(MODES, trial))


def _compared(trials: dict[str, Trial]) -> Picture:
    from glasscc_widgets.pascal.pictures import Column, side_by_side

    def column(mode: str) -> Column:
        try:
            return Column(trials[mode].run(mode).stdout)
        except RunError as fault:
            return Column(fault.stdout, fault.diagnostics[0])

    return side_by_side({mode: column(mode) for mode in MODES})


def pictures() -> dict[str, Drawing]:
    return {
        "frames": Drawing(
            "The records, step by step, with their links and the hops of each non-local use.",
            frames,
            is_of_run=True,
        ),
        "passing": Drawing(
            "The output under each of the four ways of passing a parameter.",
            passing,
            is_of_run=True,
        ),
    }


PASCAL = Language(
    "pascal",
    "Pascal's core: nested procedures, static and dynamic scope, and parameter passing.",
    EXAMPLE,
    read,
    flags=(SHOW, PASSING, SCOPE, ENVIRONMENT, INPUT, STEPS, AT, SAVE),
    pictures=pictures,
    default_pictures=("frames",),
    suffixes=(".pas",),
)
