"""Where a recording takes its steps: at statements, and through each call and return."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from itertools import takewhile

from glasscc.backends.mips import translation_at
from glasscc.ir import code as ir
from glasscc.listing import Line
from glasscc.machine.linker import Image
from glasscc.runtime.assembly import entry_of, epilogues, lines_of, mnemonic_of
from glasscc.runtime.extents import closing_brace
from glasscc.runtime.inspection_calls import is_cell, is_own
from glasscc.runtime.recording_statements import Statements
from glasscc.runtime.routines import routine_of
from glasscc.source import Source, Span


class Stage(Enum):
    # These come just before their instruction,
    STATEMENT = auto()
    ARGUMENTS_PASSED = auto()
    FINISHED = auto()
    # and these just after it.
    RETURN_ADDRESS_SAVED = auto()
    LINKED = auto()
    ROOM_MADE = auto()
    ARGUMENTS_STORED = auto()
    GIVEN_BACK = auto()
    UNLINKED = auto()
    RETURNED = auto()
    ENTERED = auto()  # an optimised function's whole prologue, or the call of one that has none

    @property
    def is_after(self) -> bool:
        return self.value > Stage.FINISHED.value


@dataclass(frozen=True, eq=False)
class Stop:
    index: int  # of a machine instruction
    stage: Stage
    function: ir.Function
    span: Span
    call: ir.Call | None = None
    is_return: bool = False  # of a statement
    # Of a test: the statements that follow if it is true, and if it is false. None is the end.
    outcomes: tuple[Span | None, Span | None] | None = None


def stops_in(image: Image, module: ir.Module, source: Source) -> tuple[list[Stop], "Here | None"]:
    """All of them; and where a `// here` comment in `source` asks the player to open."""
    statements = cache(Statements)
    own = [function for function in module.functions if is_own(function, module)]
    names = {function.name for function in own}
    stops: list[Stop] = []
    for function in own:
        lines = lines_of(image, function)
        stops += _body(function, lines, names, lambda span: statements(span.source).around(span))
        stops += (_optimised_linkage if function.tuning else _linkage)(function, lines)
    bare = {f.name for f in own if translation_at(image, entry_of(image, f))[1].origin}
    stops += [
        replace(
            stop,
            stage=Stage.ENTERED,
            span=next(f.span for f in own if f.name == stop.call.function),
        )
        for stop in stops
        if stop.call and stop.call.function in bare
    ]
    comment = statements(source).here()
    return stops, _here(stops, *comment) if comment else None


def _body(
    function: ir.Function, lines: dict[int, Line], own: set[str], around: Callable[[Span], Span]
) -> Iterator[Stop]:
    first_index: dict[ir.Instruction | None, int] = {}
    routine = routine_of(function)
    shared = epilogues(lines, routine.frame) if routine.frame.has_frame_pointer else []
    for index, line in takewhile(lambda item: not (shared and item[0] in shared[0]), lines.items()):
        first_index.setdefault(line.origin, index)
        call = line.origin
        if isinstance(call, ir.Call) and call.function in own and mnemonic_of(line) == "jal":
            yield Stop(index, Stage.ARGUMENTS_PASSED, function, call.span, call)

    written = [step for step in routine.body if not is_implicit(function, step)]
    returns = {around(step.span) for step in written if isinstance(step, ir.Return)}
    # The optimiser copies and reverses tests, so the way that one went no longer shows its value.
    outcomes = {} if function.tuning else dict(_tests(function, around))
    loops, previous = _loop_heads(routine.body), None
    for step in written:
        if step in loops:
            previous = None
        elif step in first_index and (statement := around(step.span)) != previous:
            previous, index = statement, first_index[step]
            is_return, ways = statement in returns, outcomes.get(statement)
            yield Stop(index, Stage.STATEMENT, function, statement, None, is_return, ways)


def _tests(
    function: ir.Function, around: Callable[[Span], Span]
) -> Iterator[tuple[Span, tuple[Span | None, Span | None]]]:
    """A true test falls through its last branch, except at the foot of a `do` loop."""
    body = function.body
    labels = {step.name: index for index, step in enumerate(body) if isinstance(step, ir.Label)}

    def statement_from(index: int) -> Span | None:
        seen = set()
        while isinstance(step := body[index], ir.Label) or is_implicit(function, step):
            if isinstance(step, ir.Return) or index in seen:
                return None
            seen.add(index)
            index = labels[step.target] if isinstance(step, ir.Jump) else index + 1
        return around(step.span)

    last = {around(step.span): i for i, step in enumerate(body) if not isinstance(step, ir.Label)}
    for statement, index in last.items():
        if isinstance(branch := body[index], ir.Branch) and not statement.text.endswith(";"):
            target = labels[branch.target]
            onwards, away = statement_from(index + 1), statement_from(target)
            if onwards != away:
                yield statement, (away, onwards) if target < index else (onwards, away)


def is_implicit(function: ir.Function, step: ir.Instruction) -> bool:
    """A jump or a return that the student did not write."""
    if isinstance(step, ir.Jump):
        return not re.match(r"(break|continue)\b", step.span.text)
    is_last = isinstance(step, ir.Return) if function.tuning else step is function.body[-1]
    return is_last and (is_cell(function) or step.span.text == "}")


def _loop_heads(body: Sequence[ir.Instruction]) -> set[ir.Instruction]:
    labels: dict[str, ir.Label] = {}
    heads: set[ir.Instruction] = set()
    for step in body:
        if isinstance(step, ir.Label):
            labels[step.name] = step
        elif isinstance(step, ir.Jump | ir.Branch) and step.target in labels:
            heads.add(labels[step.target])
    return heads


def _gives_back(line: Line) -> bool:
    return line.text.split()[:4] == ["addiu", "$sp,", "$fp,", "8"]


def _linkage(function: ir.Function, lines: dict[int, Line]) -> Iterator[Stop]:
    """A cell's statements have a frame too, but nobody wrote a call of them."""
    entry, last = min(lines), max(lines)
    epilogue = next(index for index in reversed(lines) if _gives_back(lines[index]))
    yield Stop(epilogue, Stage.FINISHED, function, function.body[-1].span)
    if is_cell(function):
        return
    prologue = [index for index, line in lines.items() if line.origin is None]
    stages = [(entry + 1, Stage.RETURN_ADDRESS_SAVED), (entry + 3, Stage.LINKED)]
    frame = routine_of(function).frame
    if frame.size:
        moved = next(i for i in prologue[4:] if lines[i].text.split()[1] == "$sp,")
        stages.append((moved, Stage.ROOM_MADE))
    if frame.arrivals:
        stages.append((prologue[-1], Stage.ARGUMENTS_STORED))
    stages += [(epilogue, Stage.GIVEN_BACK), (epilogue + 2, Stage.UNLINKED), (last, Stage.RETURNED)]
    yield from (Stop(index, stage, function, function.span) for index, stage in stages)


def _optimised_linkage(function: ir.Function, lines: dict[int, Line]) -> Iterator[Stop]:
    frame = routine_of(function).frame
    prologue = [index for index, line in lines.items() if line.origin is None]
    if prologue and not is_cell(function):
        yield Stop(prologue[-1], Stage.ENTERED, function, function.span)
    for epilogue in epilogues(lines, frame):
        own = None if frame.has_frame_pointer else lines[epilogue.start].span
        yield Stop(epilogue.start, Stage.FINISHED, function, own or closing_brace(function))
        if not is_cell(function):
            yield Stop(epilogue[-1], Stage.RETURNED, function, function.span)


@dataclass(frozen=True)
class Here:
    comment: Span
    stop: Stop | None


def _here(stops: list[Stop], comment: Span, is_trailing: bool) -> Here:
    """The statement that the comment is beside, or else the first one after it."""

    def start(stop: Stop) -> int:
        is_end_of_cell = stop.stage is Stage.FINISHED and is_cell(stop.function)
        return len(comment.source.text) if is_end_of_cell else stop.span.start

    def is_written(stop: Stop) -> bool:
        if stop.stage is Stage.FINISHED:  # a last `return;` has no instruction of its own
            last = stop.function.body[-1]
            return stop.function.result is None or is_implicit(stop.function, last)
        return stop.stage is Stage.STATEMENT

    choices = sorted((s for s in stops if s.span.source is comment.source), key=start)
    choices = [*filter(is_written, choices)]
    onwards = [s for s in choices if start(s) > comment.start or _last_line(s) == comment.line]
    beside = [s for s in onwards if start(s) < comment.start]
    return Here(comment, beside[-1] if beside and is_trailing else next(iter(onwards), None))


def _last_line(stop: Stop) -> int:
    return stop.span.last_character.line
