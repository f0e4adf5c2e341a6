"""The checker's events, gathered into tables of entries and one moment for each step."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from glasscc.backends.mips import frame_of
from glasscc.frontend import scope_events as events
from glasscc.frontend import symbols, syntax, types
from glasscc.program import Translation
from glasscc.source import Span

Space = Literal["ordinary", "tag"]


@dataclass(eq=False)
class Level:
    """One scope on the stack."""

    kind: events.ScopeKind | Literal["library", "earlier cells", "cell", "file"]
    depth: int
    node: syntax.Node | None = None
    entries: list[Entry] = field(default_factory=list)  # all that it ever gets


@dataclass(frozen=True, eq=False)
class Entry:
    symbol: symbols.Symbol | symbols.Tag
    level: Level
    span: Span  # of its first declaration in this scope
    offset: int | None  # from `$fp`

    @property
    def name(self) -> str:
        return self.symbol.name

    @property
    def space(self) -> Space:
        return "tag" if isinstance(self.symbol, symbols.Tag) else "ordinary"

    @property
    def depth(self) -> int:
        return self.level.depth


@dataclass(frozen=True)
class Start:
    outer: tuple[Level, ...]
    top: Level  # the file or the cell itself


@dataclass(frozen=True)
class Open:
    level: Level


@dataclass(frozen=True)
class Close:
    level: Level


@dataclass(frozen=True)
class Declare:
    span: Span
    entry: Entry
    hides: tuple[Entry, ...]
    is_repeat: bool


@dataclass(frozen=True)
class Use:
    span: Span
    entry: Entry
    hides: tuple[Entry, ...]


@dataclass(frozen=True)
class Place:
    record: types.Record
    field: types.Field
    padding: int  # before it
    is_last: bool


@dataclass(frozen=True)
class Select:
    span: Span
    record: types.Record
    field: types.Field


Moment = Start | Open | Close | Declare | Use | Place | Select


def moments_of(translation: Translation) -> list[Moment]:
    """Check the program again, and listen."""
    heard: list[object] = []
    listener = _Listener(translation.again(heard.append))
    for event in heard:
        listener.hear(event)
    outer = tuple(level for level in (listener.library, listener.earlier) if level.entries)
    return [Start(outer, listener.top), *listener.moments]


def frame_offsets(translation: Translation) -> dict[object, int]:
    """Where the MIPS code keeps each parameter and local variable."""
    offsets: dict[object, int] = {}
    lowered = {function.name: function for function in translation.module.functions}
    for function in translation.checked.functions:
        code = lowered[function.symbol.label]
        frame = frame_of(code)
        # Lowering puts a parameter of its own first, and locals of its own last.
        parameters = code.parameters[len(code.parameters) - len(function.parameters) :]
        declared = (*function.parameters, *function.locals)
        for symbol, variable in zip(declared, (*parameters, *code.locals), strict=False):
            offsets[symbol] = frame.variables[variable]
    return offsets


class _Listener:
    def __init__(self, translation: Translation) -> None:
        self.library, self.earlier = Level("library", 0), Level("earlier cells", 1)
        self.top = Level("file" if translation.cell_type_names is None else "cell", 2)
        self.moments: list[Moment] = []
        self._layout = translation.checked.layout
        self._offsets = frame_offsets(translation)
        self._levels = {translation.checked.scope: self.top}
        self._entries: dict[tuple[Level, bool, str], Entry] = {}

    def hear(self, event: object) -> None:
        match event:
            case events.Opened(scope, kind, node):
                assert scope.outer
                self._levels[scope] = Level(kind, self._levels[scope.outer].depth + 1, node)
                self.moments.append(Open(self._levels[scope]))
            case events.Closed(scope):
                level = self._levels[scope]
                if level.kind == "prototype" and self.moments[-1] == Open(level):
                    self.moments.pop()  # nothing happened in it, as in `int f(void);`
                else:
                    self.moments.append(Close(level))
            case events.Declared(span, binding, hides):
                level = self._levels[binding.scope]
                is_repeat = _key(level, binding) in self._entries
                entry = self._entry(level, binding, span)
                self.moments.append(Declare(span, entry, tuple(map(self._found, hides)), is_repeat))
            case events.Used(span, binding, hides):
                entry = self._found(binding)
                self.moments.append(Use(span, entry, tuple(map(self._found, hides))))
            case events.LaidOut(record):
                fields, end = list((record.fields or {}).values()), 0
                for each in fields:
                    self.moments.append(Place(record, each, each.offset - end, each is fields[-1]))
                    end = each.offset + self._layout.size_of(each.type)
            case events.FieldUsed(name, record, found):
                self.moments.append(Select(name.span, record, found))

    def _found(self, binding: events.Binding) -> Entry:
        """A name that we did not hear declared is the library's, or an earlier cell's."""
        level = self._levels.get(binding.scope, self.library)
        if level is self.top and _key(level, binding) not in self._entries:
            level = self.earlier
        return self._entry(level, binding, binding.symbol.span)

    def _entry(self, level: Level, binding: events.Binding, span: Span) -> Entry:
        if (key := _key(level, binding)) not in self._entries:
            self._entries[key] = Entry(
                binding.symbol, level, span, self._offsets.get(binding.symbol)
            )
            level.entries.append(self._entries[key])
        return self._entries[key]


def _key(level: Level, binding: events.Binding) -> tuple[Level, bool, str]:
    return level, isinstance(binding.symbol, symbols.Tag), binding.symbol.name
