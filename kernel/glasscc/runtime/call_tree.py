"""The activation tree of a run: each call of the program's own functions, under its caller."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from glasscc import limits
from glasscc.backends.mips import translation_at
from glasscc.diagnostics import RunError
from glasscc.ir import code as ir
from glasscc.machine.console import Console
from glasscc.machine.processor import address_of
from glasscc.machine.registers import A0, RA, V0
from glasscc.machine.semantics import Step
from glasscc.runtime.call_values import arguments_of, result_of, room_for_result
from glasscc.runtime.launch import Rerun
from glasscc.runtime.routines import routine_of
from glasscc.runtime.shadow import Activation
from glasscc.runtime.watcher import Watcher
from glasscc.source import Span

# A tree that outgrows `limits.GRAPH_NODES` is folded until it is easy to read.
FOLDED_CALLS, FOLDED_LEVELS, FOLDED_CHILDREN = 40, 10, 5


@dataclass(eq=False)
class Call:
    name: str  # "" for the bare statements of a cell
    site: Span | None  # None for the first
    arguments: list[tuple[str, str]] = field(default_factory=list)  # names and values
    result: str = ""
    has_returned: bool = False
    size: int = 1  # this call and all those below it, whether they are kept or not
    children: list[Call] = field(default_factory=list)
    # Calls below it that are not kept. They came before its last child, if it still has one.
    folded: int = 0

    def walk(self, depth: int = 1) -> Iterator[tuple[Call, int]]:
        yield self, depth
        for child in self.children:
            yield from child.walk(depth + 1)


@dataclass(frozen=True)
class CallTree:
    root: Call | None  # None if the run stopped before its first call
    depth: int  # the most calls that were in progress at once
    unfinished: tuple[str, ...]  # the functions in progress at the end, outermost first
    has_finished: bool  # or else a fault or the limit stopped the run


def call_tree(rerun: Rerun) -> CallTree:
    assert rerun.launch, "a cell that only defines things has no run"
    watcher = rerun.launch.watched(Console(rerun.stdin), rerun.checked)
    recorder = _Recorder(watcher, rerun.launch.entry if rerun.launch.entry != "main" else "")
    with suppress(RunError):  # the real run has reported it
        watcher.machine.run(rerun.limit)
    unfinished = tuple(each.call.name for each in recorder.stack)
    while recorder.stack:
        recorder.close()
    has_finished = watcher.machine.exit_code is not None
    return CallTree(recorder.root, recorder.deepest, unfinished, has_finished)


def is_wrapper(function: ir.Function) -> bool:
    """Whether this is the `main` that the compiler writes, to call one that takes `argv`."""
    first = function.body[0]
    return function.name == "main" and isinstance(first, ir.Call) and first.span == function.span


@dataclass(slots=True)
class _InProgress:
    call: Call
    activation: Activation
    return_address: int
    is_kept: bool
    has_arguments: bool = False
    room: int = 0  # for a struct that it returns


class _Recorder:
    """Folds the tree as it grows, so a million calls take no more room than their stack."""

    def __init__(self, watcher: Watcher, top_level: str) -> None:
        self.watcher, self.top_level = watcher, top_level
        self.registers = watcher.machine.cpu.registers
        self.stack: list[_InProgress] = []
        self.root: Call | None = None
        self.deepest = self.kept = 0
        self.most_levels = self.most_children = limits.GRAPH_NODES + 1
        self.most_calls = limits.GRAPH_NODES
        self._watched = watcher.machine.instrument
        watcher.machine.instrument = self._instrumented

    def _instrumented(self, index: int, plain: Step) -> Step:
        image = self.watcher.machine.image
        function, line = translation_at(image, index)
        if function is None or function.span.source.is_library or is_wrapper(function):
            return self._watched(index, plain)
        previous, before = translation_at(image, index - 1) if index else (None, line)
        is_entry, is_leaf = previous is not function, routine_of(function).frame.is_leaf
        if is_entry and not is_leaf:  # the watcher meets a call here; a leaf's, at its `jal`
            plain = _first(self.open, plain)
        step = self._watched(index, plain)
        if image.text(index) == "jr $ra":
            step = _then(step, self.jump_back)
        elif image.text(index) == "syscall":  # `main` has no caller, and exits with its result
            step = _first(lambda: self.give_back(A0), step)
        if is_entry:
            return _first(self.open, step) if is_leaf else step
        if line.origin and not before.origin:  # the prologue has put the arguments in the frame
            return _first(self.read_arguments, step)
        return step

    def open(self) -> None:
        if self.root and not self.stack:
            return  # only a smashed return address leads here
        activation = self.watcher.shadow.stack[-1]
        function, site = activation.function, activation.call.span if activation.call else None
        if activation.frame.is_leaf and self.stack and self.stack[-1].activation is activation:
            return  # it begins with a loop
        call = Call("" if function.name == self.top_level else function.span.text, site)
        is_kept = len(self.stack) < self.most_levels
        self.stack.append(_InProgress(call, activation, self.registers[RA], is_kept))
        self.deepest = max(self.deepest, len(self.stack))
        if not is_kept:
            return
        self.kept += 1
        if function.tuning:
            self.read_arguments()
        if self.root is None:
            self.root = call
        else:
            self.stack[-2].call.children.append(call)
            self._narrow(self.stack[-2].call)
        while self.kept > self.most_calls:
            self._fold(self.root)

    def read_arguments(self) -> None:
        # A loop at the top of the body comes back here.
        if self.stack and (top := self.stack[-1]).is_kept and not top.has_arguments:
            top.call.arguments = list(arguments_of(self.watcher, top.activation))
            top.room, top.has_arguments = room_for_result(self.watcher, top.activation), True

    def jump_back(self, target: int) -> None:
        if self.stack and address_of(target) == self.stack[-1].return_address:
            self.give_back(V0)

    def give_back(self, register: int) -> None:
        if self.stack:
            top = self.stack[-1]
            top.call.has_returned = True
            if top.is_kept and top.call.name:
                top.call.result = result_of(self.watcher, top.activation, register, top.room)
            self.close()

    def close(self) -> None:
        call = self.stack.pop().call
        call.folded = call.size - 1 - sum(child.size for child in call.children)
        if self.stack:
            self.stack[-1].call.size += call.size

    def _narrow(self, call: Call) -> None:
        """Keep its first children and its latest, which is where a fault would be."""
        middle = slice(self.most_children - 1, -1)
        self.kept -= sum(1 for child in call.children[middle] for _ in child.walk())
        call.folded += sum(child.size for child in call.children[middle])
        del call.children[middle]

    def _fold(self, root: Call) -> None:
        self.most_calls, self.most_children = FOLDED_CALLS, FOLDED_CHILDREN
        self.most_levels = min(self.most_levels - 1, FOLDED_LEVELS)
        for call, depth in root.walk():
            self._narrow(call)
            if depth == self.most_levels:
                call.children, call.folded = [], call.size - 1
        for hidden in self.stack[self.most_levels :]:
            hidden.is_kept = False
        self.kept = sum(1 for _ in root.walk())


def _first(hook: Callable[[], None], step: Step) -> Step:
    def watched() -> int:
        hook()
        return step()

    return watched


def _then(step: Step, hook: Callable[[int], None]) -> Step:
    """`hook` is told where the instruction leads, and is not called if it faults."""

    def watched() -> int:
        hook(following := step())
        return following

    return watched
