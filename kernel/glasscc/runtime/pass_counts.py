"""What each pass is worth: one run, counted at -O0 and again after every pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from glasscc.backends.mips import function_lines
from glasscc.diagnostics import RunError
from glasscc.ir import code as ir
from glasscc.machine.console import Console
from glasscc.optimize.schedule import Options, stages
from glasscc.program import library_for
from glasscc.runtime.launch import Rerun

UNOPTIMISED, ALLOCATED = "-O0", "registers allocated"
BUDGET = 12_000_000  # instructions, over all the runs
FEWEST_RUNS = 3  # at -O0, with registers allocated, and after the last pass
TRANSLATING = 400  # one three-address instruction takes about as long as running this many

Functions = tuple[ir.Function, ...]


@dataclass(frozen=True)
class Count:
    passes: tuple[str, ...]  # since the count before; several if there was no time for each
    instructions: int


@dataclass(frozen=True)
class PassCounts:
    counts: Sequence[Count] = ()  # none if some run did not finish
    idle: Sequence[str] = ()  # the passes that never changed the code
    stopped_at: str = ""  # the stage whose run did not finish
    limit: int | None = None  # what that run reached, unless it faulted


def count_passes(rerun: Rerun, options: Options, budget: int = BUDGET) -> PassCounts:
    """A pass that leaves the code as it was needs no run, and gets no count."""
    assert rerun.launch, "a cell that only defines things has no run"
    lowered = _linked(rerun, rerun.unoptimised)
    try:
        first = _run(rerun, lowered, limit := min(rerun.limit or budget, budget // FEWEST_RUNS))
    except _Stopped as stop:
        return PassCounts(stopped_at=UNOPTIMISED, limit=stop.limit)

    changes = list(_changes(rerun, options))
    busy = {name for name, _ in changes}
    idle = [name for name in dict.fromkeys(options.passes) if name not in busy]
    each = first + TRANSLATING * sum(len(function.body) for function in lowered)
    counts = [Count((UNOPTIMISED,), first)]
    for group in [changes[:1], *_groups(changes[1:], max(FEWEST_RUNS, budget // each) - 2)]:
        names = tuple(name for name, _ in group)
        try:  # a pass may make a run a little longer
            counts.append(Count(names, _run(rerun, group[-1][1], 2 * limit)))
        except _Stopped as stop:
            return PassCounts(stopped_at=names[-1], limit=stop.limit)
    return PassCounts(counts, idle)


def _linked(rerun: Rerun, units: Sequence[ir.Module]) -> Functions:
    assert rerun.launch
    reached = {function.name for function in rerun.launch.own.functions}
    return tuple(f for unit in units for f in unit.functions if f.name in reached)


def _changes(rerun: Rerun, options: Options) -> Iterator[tuple[str, Functions]]:
    """The code as the allocator first gets it, and after each pass that changes it."""
    before: Functions | None = None
    for stage in zip(*(stages(unit, options) for unit in rerun.unoptimised), strict=True):
        name, after = stage[0][0], _linked(rerun, [module for _, module in stage])
        if before is None:
            yield ALLOCATED, after
        elif _tidies(after) if name == "peephole" else after != before:
            yield name, after
        before = after


def _tidies(functions: Functions) -> bool:
    events: list[object] = []
    return any(function_lines(function, events.append) and events for function in functions)


def _groups(
    changes: list[tuple[str, Functions]], most: int
) -> Iterator[list[tuple[str, Functions]]]:
    count = min(most, len(changes))
    for n in range(count):
        yield changes[n * len(changes) // count : (n + 1) * len(changes) // count]


@dataclass
class _Stopped(Exception):
    limit: int | None


def _run(rerun: Rerun, functions: Functions, limit: int) -> int:
    assert rerun.launch
    own = replace(rerun.launch.own, functions=functions)
    launch = replace(rerun.launch, own=own, library=library_for(own))
    machine = launch.machine(Console(rerun.stdin))
    try:
        return machine.run(limit).instructions
    except RunError:
        raise _Stopped(limit if machine.executed >= limit else None) from None
