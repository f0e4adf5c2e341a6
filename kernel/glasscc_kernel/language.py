"""What a cell language is. Cells, files, completion and help all work from these records."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from glasscc.diagnostics import Diagnostic, GlassError
from glasscc.source import Source

if TYPE_CHECKING:
    from glasscc.machine.console import Console
    from glasscc.runtime.debugger import Debugger
    from glasscc_kernel.magic_line import Magic
    from glasscc_widgets.live import Bench
    from glasscc_widgets.picture import Picture

T = TypeVar("T")


@dataclass(frozen=True)
class Flag(Generic[T]):
    name: str  # "--limit"
    placeholder: str  # "N"; empty for a switch, whose `read` is given no text
    summary: str
    read: Callable[[str], T]  # raises flags.Refusal
    default: T
    choices: tuple[str, ...] = ()


class Session:
    """What the cells of one notebook share."""

    def __init__(self) -> None:
        self.last: object = None
        self.python_names: Callable[[], Mapping[str, Any]] = dict  # what `%%py` can see
        self._states: dict[type, Any] = {}

    def state(self, kind: type[T]) -> T:
        """The session's one `kind`, made when a language first asks for it."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: T = self._states[kind]
        return state


@dataclass(frozen=True)
class Request:
    """A cell's body or a file's text, with the flags that came with it."""

    source: Source
    flags: Mapping[Flag[Any], Any] = field(default_factory=dict)
    session: Session | None = None  # None for a file, which stands alone

    def __getitem__(self, flag: Flag[T]) -> T:
        value: T = self.flags.get(flag, flag.default)
        return value


@dataclass(frozen=True)
class Ending:
    """What there is to say about a run, besides its output."""

    exit_code: int = 0
    value: str | None = None
    asides: Sequence[str] = ()
    warnings: Sequence[Diagnostic] = ()


@dataclass(frozen=True)
class Stepping:
    """A run that has been handed to the debugger, and what there is to say about that."""

    debugger: Debugger
    asides: Sequence[str] = ()


@dataclass(frozen=True)
class Reading:
    """Text that has been understood, and what can be done with it."""

    subject: Any  # what the pictures are drawn from, and what `%%py` calls `last`
    warnings: Sequence[Diagnostic] = ()
    run: Callable[[Console], Ending] | None = None
    emit: Callable[[str], str] | None = None  # takes one of the language's `targets`
    unasked: tuple[str, ...] = ()  # pictures that suit it better than the language's default ones
    # A mistake that pictures can explain. It is raised after the echo and the `unasked` pictures.
    failure: GlassError | None = None
    worked_out: Any = None  # if the flags led to more than the subject, the pictures take this
    rerun: Callable[[str], Any] | None = None  # from an input, the subject of a run's pictures
    step: Callable[[], Stepping] | None = None  # what `--step` does in place of `run`

    @property
    def drawn_from(self) -> Any:
        return self.worked_out or self.subject


@dataclass(frozen=True)
class Drawing:
    summary: str
    draw: Callable[[Any, Request], Picture]  # takes a reading's subject
    asked_by: Flag[Any] | None = None  # a flag that asks for this picture, without `--show`
    is_of_run: bool = False  # then it is drawn after the run, and takes the reading's `rerun`


@dataclass(frozen=True)
class Cursor:
    """A place in the body of a cell that is being edited."""

    text: str
    offset: int
    session: Session
    above: str = ""  # the magics' lines, which are no part of `text`

    def word(self, pattern: str = r"\w*") -> tuple[int, str]:
        """Where the word that touches the cursor starts, and the whole of it."""
        line_start = self.text.rfind("\n", 0, self.offset) + 1
        for word in re.compile(pattern).finditer(self.text, line_start):
            if word[0] and word.start() <= self.offset <= word.end():
                return word.start(), word[0]
            if word.start() > self.offset:
                break
        return self.offset, ""


@dataclass(frozen=True)
class Completions:
    start: int  # each replaces the text from here to the cursor
    kinds: Mapping[str, str]  # every word that could go here: "function", "keyword" and so on


@dataclass(frozen=True)
class Language:
    """A language's own module imports its heavy parts inside these functions."""

    name: str
    summary: str
    example: str
    read: Callable[[Request], Reading] | None = None  # raises CompileError
    # In place of `read`: turns a body into Python of the same length, for IPython to run.
    as_python: Callable[[str], str] | None = None
    # In place of `read`, for a magic that reads its own line: carries out the whole cell.
    perform: Callable[[Magic, Session], Iterator[Picture]] | None = None
    arguments: Callable[[list[str], Session], dict[str, str]] | None = None  # Tab, on that line
    reference: Callable[[], list[list[str]]] = list  # more rows for `%help`
    flags: tuple[Flag[Any], ...] = ()
    pictures: Callable[[], Mapping[str, Drawing]] = dict
    default_pictures: tuple[str, ...] = ()
    echo: Callable[[Any, Request], Picture] | None = None  # how a subject was read; always shown
    workbench: Callable[[Request], Bench] | None = None  # what `--live` opens
    suffixes: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    complete: Callable[[Cursor], Completions] | None = None
    inspect: Callable[[Cursor], str | None] | None = None
    is_complete: Callable[[Cursor], bool] | None = None  # by default, a blank line ends the cell


def lazily(path: str) -> Callable[..., Any]:
    """The function at "module:name", whose module is imported only when it is called."""
    return lambda *arguments: resolve_name(path)(*arguments)
