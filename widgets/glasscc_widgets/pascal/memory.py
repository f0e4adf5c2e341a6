"""The Pascal interpreter's activations, as the records that the frames picture draws."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from glasscc.models.pascal.records import Activation, Binding, Cell, Closure, Reference, Thunk
from glasscc.models.pascal.symbols import Routine, spelt
from glasscc.runtime.moments import UNASSIGNED, Record, Role, Slot
from glasscc.source import Span

OLDEST_SHOWN, NEWEST_SHOWN = 2, 4  # calls, on either side of a fold
ELEMENTS_SHOWN = 12  # of one array, besides those that the step is about
LONGEST_QUOTE = 40


@dataclass
class Calls:
    """The calls that have not returned, with the oldest first."""

    stack: list[Activation] = field(default_factory=list)
    fixed: list[Activation] = field(default_factory=list)  # every record of a static environment
    # Each argument that a thunk has worked out, and the routine in which it was written.
    by_name: dict[Span, Routine] = field(default_factory=dict)
    _titles: dict[Activation, str] = field(default_factory=dict)

    def push(self, activation: Activation) -> None:
        self.stack.append(activation)
        if activation.parameters and not self.fixed:
            arguments = ", ".join(map(_argument, activation.parameters.values()))
            self._titles[activation] = f"{activation.routine.name}({shortened(arguments)})"

    def pop(self) -> None:
        self._titles.pop(self.stack.pop(), None)

    def title(self, activation: Activation) -> str:
        """The call, with its arguments as they were when it began."""
        routine = activation.routine
        return self._titles.get(activation, "program " * (not routine.owner) + routine.name)


def record_key(activation: Activation) -> str:
    return f"record {activation.number}"


def slot_key(activation: Activation, name: str) -> str:
    return f"{activation.number} {name}"


def link_key(activation: Activation, link: str) -> str:
    return slot_key(activation, f"{link} link")


def return_key(activation: Activation) -> str:
    return slot_key(activation, "return address")


def cell_key(cell: Cell) -> str:
    return slot_key(cell.owner, "the result" if cell is cell.owner.result else cell.name)


def value_of(cell: Cell) -> str:
    return UNASSIGNED if cell.value is None else spelt(cell.value)


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…"


def quoted(span: Span) -> str:
    return shortened(" ".join(span.text.split()))


def records(
    calls: Calls, wanted: Collection[Activation], cells: Collection[Cell]
) -> tuple[Record, ...]:
    """Memory as it is now. However much is folded away, `wanted` and `cells` stay in view."""
    if calls.fixed:
        view = _View(calls, _in_focus(calls.stack[-1:], cells), {})
        uses = Counter(calls.stack)
        return tuple(view.record(each, _use(each, uses[each], calls)) for each in calls.fixed)
    stack = calls.stack
    shown = {*stack[:OLDEST_SHOWN], *stack[-NEWEST_SHOWN:], *wanted, *(c.owner for c in cells)}
    shown.update(newest.access_link for newest in stack[-1:] if newest.access_link)
    runs = [(not is_shown, list(run)) for is_shown, run in groupby(stack, shown.__contains__)]
    runs = [(is_hidden and len(run) > 1, run) for is_hidden, run in runs]
    folds = {each: f"fold {run[0].number}" for is_fold, run in runs if is_fold for each in run}
    view = _View(calls, _in_focus([each for each in stack if each not in folds], cells), folds)
    drawn: list[Record] = []
    for is_fold, run in runs:
        if is_fold:
            drawn.append(Record(folds[run[0]], "folded", _folded(run)))
        else:
            drawn += (view.record(each, _nesting(each)) for each in run)
    return tuple(drawn)


def _argument(binding: Binding) -> str:
    match binding:
        case Cell():
            return "[…]" if binding.elements else value_of(binding)
        case Reference(target):
            return target.name
        case Thunk(argument):
            return quoted(argument.span)
        case Closure(routine):
            return routine.name


def _nesting(activation: Activation) -> str:
    """Given beside an access link, since it is what hops are counted from."""
    return f"nesting depth {activation.routine.level}" if activation.access_link else ""


def _use(activation: Activation, uses: int, calls: Calls) -> str:
    if uses > 1:
        return f"shared by {uses:,} calls"
    return "idle" if not uses else "running" if activation is calls.stack[-1] else "waiting"


def _folded(run: Sequence[Activation]) -> str:
    names = ", ".join(dict.fromkeys(activation.routine.name for activation in run))
    return f"{len(run):,} more calls of {shortened(names)}"


def _in_focus(shown: Sequence[Activation], cells: Collection[Cell]) -> set[str]:
    """The keys of the cells that must be drawn, and of the rows of arrays that hold them."""
    targets = [*cells]
    for activation in shown:
        targets += activation.copy_back.values()
        targets += (b.target for b in activation.parameters.values() if isinstance(b, Reference))
    keys = set(map(cell_key, targets))
    return keys | {key[:i] + "]" for key in keys for i, c in enumerate(key) if c == ","}


@dataclass(frozen=True)
class _View:
    calls: Calls
    focus: Collection[str]
    folds: dict[Activation, str]  # the key of the fold that hides each activation

    def record(self, activation: Activation, note: str) -> Record:
        title = self.calls.title(activation)
        # Fixed records are static data, like the globals, and there is no stack.
        kind: Literal["globals", "frame"] = "globals" if self.calls.fixed else "frame"
        return Record(record_key(activation), kind, title, tuple(self._slots(activation)), note)

    def _slots(self, activation: Activation) -> Iterator[Slot]:
        for name, binding in activation.parameters.items():
            yield self._parameter(activation, name, binding)
        if outer := activation.access_link:
            yield self._link(link_key(activation, "access"), "access link", outer)
        if caller := activation.control_link:
            yield self._link(link_key(activation, "control"), "control link", caller)
        if caller and (call := activation.return_address):
            # Two calls on one line are told apart where one can overwrite the other.
            note = quoted(call) if self.calls.fixed else ""
            yield Slot(return_key(activation), "", f"line {call.line}", "return address", note=note)
        if activation.result:
            yield self._cell(activation.result, "", "result")
        for name, cell in activation.locals.items():
            yield self._cell(cell, name, "local" if activation.routine.owner else "data")

    def _link(self, key: str, role: Role, to: Activation) -> Slot:
        return Slot(key, "", self.calls.title(to), role, target=self._record_target(to))

    def _parameter(self, activation: Activation, name: str, binding: Binding) -> Slot:
        key = slot_key(activation, name)
        match binding:
            case Cell() if home := activation.copy_back.get(name):
                return self._cell(binding, name, "argument", f"goes back to {home.name}")
            case Cell():
                return self._cell(binding, name, "argument")
            case Reference(cell):
                target = self.folds.get(cell.owner, cell_key(cell))
                return Slot(key, name, cell.name, "argument", note="reference", target=target)
            case Thunk(argument, environment):
                target = self._record_target(environment)
                text = quoted(argument.span)
                return Slot(key, name, text, "argument", note="thunk", target=target)
            case Closure(routine, None):
                return Slot(key, name, routine.name, "argument", note="code alone")
            case Closure(routine, link):
                target = self._record_target(link) if link else ""
                return Slot(key, name, routine.name, "argument", note="closure", target=target)

    def _record_target(self, activation: Activation) -> str:
        return self.folds.get(activation, record_key(activation))

    def _cell(
        self, cell: Cell, name: str, role: Role, note: str = "", room: int = ELEMENTS_SHOWN
    ) -> Slot:
        parts = tuple(self._elements(cell, room))
        value = "" if parts else value_of(cell)
        return Slot(cell_key(cell), name, value, role, type=str(cell.type), note=note, parts=parts)

    def _elements(self, array: Cell, room: int) -> Iterator[Slot]:
        """The first few and the last, and those in focus. The rows of a matrix share the room."""
        elements = array.elements
        if not elements:
            return
        is_matrix = bool(elements[0].elements)
        most = max(room // 3 if is_matrix else room, 1)
        shown = {*range(min(most - 1, len(elements))), len(elements) - 1}
        if len(elements) > most:
            prefix = cell_key(elements[0]).rpartition("[")[0] + "["
            if names := {key.partition(" ")[2] for key in self.focus if key.startswith(prefix)}:
                shown.update(i for i, element in enumerate(elements) if element.name in names)
        # An element is named by its own subscript: `[3]` for both `a[3]` and `m[1, 3]`.
        stem = len(array.name) + 1
        last = -1
        for i in sorted(shown):
            element = elements[i]
            if i > last + 1:
                gap = f"{i - last - 1:,} more"
                yield Slot(f"before {cell_key(element)}", "…", note=gap)
            name = "[" + element.name[stem:]
            yield self._cell(element, name, "data", room=room // 3)
            last = i
