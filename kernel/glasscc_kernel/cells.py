"""Carrying out a cell, for any front end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from glasscc import limits
from glasscc.collector import seldom_collecting
from glasscc.diagnostics import CompileError, GlassError
from glasscc.source import Source, Span
from glasscc_kernel import dialects
from glasscc_kernel.bugs import describe_bug
from glasscc_kernel.commands import COMMANDS
from glasscc_kernel.flags import INPUT, LIVE, SAVE, SHOW, STEP, Refusal, suggest
from glasscc_kernel.forgotten_magic import with_hint
from glasscc_kernel.language import Language, Reading, Request, Session
from glasscc_kernel.languages import LANGUAGES, PLAIN
from glasscc_kernel.magic_line import Magic, find_magic, read_flags, refuse, words_of
from glasscc_kernel.progress import Progress
from glasscc_widgets.messages import aside, diagnostics
from glasscc_widgets.picture import Picture, one_below_another

if TYPE_CHECKING:
    from glasscc.machine.console import Console
    from glasscc_widgets.live import Widgets


class FrontEnd(Protocol):
    def show(self, picture: Picture) -> None: ...

    def open(self, widgets: Widgets) -> None:
        """Show widgets, which live until their cell runs again."""

    def console(self, stdin: str | None) -> Console:
        """Where a program writes, and where it reads: from `stdin`, or else from the user."""


@dataclass(frozen=True)
class Value:
    """The value of a cell's last expression, as its language spells it."""

    text: str

    def __repr__(self) -> str:
        return self.text


def magic_names() -> list[str]:
    return [*(f"%%{name}" for name in LANGUAGES), *(f"%{name}" for name in COMMANDS)]


def language_of(magic: Magic | None) -> Language | None:
    return LANGUAGES.get(magic.name.removeprefix("%%")) if magic else PLAIN


@seldom_collecting()
def run_cell(
    cell: Source, session: Session, front_end: FrontEnd, progress: Progress | None = None
) -> Value | None:
    """Carry out the line magics at the top of `cell`, and then the rest of it."""
    progress = progress or Progress(None, "")
    while (magic := find_magic(cell)) and not language_of(magic):
        for shown in run_command(magic, session):
            if isinstance(shown, Picture):
                front_end.show(shown)
            else:
                front_end.open(shown)
        if not (cell := magic.body).text.strip():
            return None
    language = language_of(magic) or PLAIN
    _check_size(magic.body if magic else cell)
    if magic and language.perform:
        progress.announce("Checking")
        for picture in language.perform(magic, session):
            front_end.show(picture)
        return None
    flags = read_flags(language, magic.rest) if magic else {}
    if language.read is None:
        assert magic
        refuse(f"`{magic.name}` must be the first magic in its cell", magic.span)

    request = Request(magic.body if magic else cell, flags, session)
    if magic and request[LIVE] and SAVE in flags:
        refuse("a workbench cannot be saved", magic.rest, "leave out `--live` or `--save`")
    if magic and request[LIVE]:
        from glasscc_kernel.workbenches import open_workbench

        front_end.open(open_workbench(language, magic, request))
        with suppress(GlassError):  # the workbench shows it, and is the place to mend it
            session.last = language.read(request).subject
        return None
    if magic and request[STEP]:
        for name in (name for name in request[SHOW] if language.pictures()[name].is_of_run):
            message = f"`{name}` is a picture of a whole run, and with `--step` there is none"
            refuse(message, magic.rest, f"leave out `{name}` or `--step`")

    try:
        reading = language.read(request)
    except Refusal as error:  # flags that do not go together
        refuse(str(error), magic.rest if magic else Span(cell, 0, 0))
    except CompileError as error:
        raise (error if magic else with_hint(error, cell)) from None
    session.last = reading.subject
    if reading.warnings:
        front_end.show(diagnostics(reading.warnings))
    progress.announce("Drawing")
    if language.echo:
        front_end.show(language.echo(reading.drawn_from, request))
    pictures: list[Picture] = []

    def show_pictures(stdin: str | None) -> None:
        for picture in draw_pictures(language, reading, request, stdin, progress):
            front_end.show(picture)
            pictures.append(picture)

    def save() -> None:
        if magic and SAVE in flags and (pictures or not reading.failure):
            try:
                save_pictures(pictures, Path(request[SAVE]))
            except Refusal as error:
                refuse(str(error), magic.rest)
            front_end.show(aside(f"Saved as `{request[SAVE]}`."))

    # Pictures are shown even if the run faults, so that they are there to explain it.
    show_pictures(None)
    if reading.run is None:
        save()
        if reading.failure:
            raise reading.failure
        return None
    if request[STEP] and reading.step:
        from glasscc_widgets.runtime.debugger import DebuggerPanel

        save()
        stepping = reading.step()
        front_end.open(DebuggerPanel(stepping.debugger, describe_bug))
        for text in stepping.asides:
            front_end.show(aside(text))
        return None
    if request[STEP]:
        front_end.show(aside("Nothing in this cell runs, so there is nothing to step through."))
    console = front_end.console(request[INPUT])
    progress.announce("Running", lambda: console.instructions())
    try:
        ending = reading.run(console)
    except GlassError:
        show_pictures(console.given)
        save()
        raise
    show_pictures(console.given)
    save()
    if ending.warnings:
        front_end.show(diagnostics(ending.warnings))
    for text in ending.asides:
        front_end.show(aside(text))
    if ending.exit_code:
        front_end.show(aside(f"The program ended with exit code {ending.exit_code}."))
    return None if ending.value is None else Value(ending.value)


def _check_size(body: Source) -> None:
    if len(body.text.encode("utf-8", "replace")) > limits.SOURCE_SIZE:
        megabytes = limits.SOURCE_SIZE // limits.MEGABYTE
        refuse(f"this cell is larger than the limit of {megabytes} MB", Span(body, 0, 0))


def draw_pictures(
    language: Language,
    reading: Reading,
    request: Request,
    stdin: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Picture]:
    """The pictures of the text; or, given what a run read, the pictures of that run."""
    drawings = language.pictures() if request.flags else {}
    asked = [name for name, drawing in drawings.items() if drawing.asked_by in request.flags]
    unasked = reading.unasked or language.default_pictures
    names = dict.fromkeys([*asked, *request[SHOW]]) or unasked
    for name in reading.unasked if reading.failure else names:
        drawing = language.pictures()[name]
        if progress:
            progress.announce(f"Drawing {name}")
        if stdin is None and not drawing.is_of_run:
            yield drawing.draw(reading.drawn_from, request)
        elif stdin is not None and drawing.is_of_run and reading.rerun:
            yield drawing.draw(reading.rerun(stdin), request)


def save_pictures(pictures: Sequence[Picture], file: Path) -> None:
    """Write one picture in the format that the suffix names, or several as a page."""
    if not pictures:
        raise Refusal("there is no picture to save: name one with `--show`")
    if len(pictures) > 1 and file.suffix.lower() != ".html":
        advice = "save them one at a time, naming each with `--show`"
        raise Refusal(f"only an .html file can hold several pictures: {advice}")
    page = Picture(one_below_another(*pictures), "")
    try:
        (page if len(pictures) > 1 else pictures[0]).save(file)
    except ValueError as error:
        raise Refusal(str(error)) from None
    except OSError as error:
        raise Refusal(f"`{file}` cannot be written: {error.strerror}") from None


def run_command(magic: Magic, session: Session) -> Iterator[Picture | Widgets]:
    words = list(words_of(magic.rest))
    if command := COMMANDS.get(magic.name.removeprefix("%")):
        yield from command.perform(words, session)
    # So that a notebook which was written for the Python kernel runs in ours too.
    elif (magic.name, *(word.text for word in words)) != ("%load_ext", "glasscc_kernel"):
        # How many `%` there are says little about which magic was meant.
        by_word = {name.lstrip("%"): name for name in magic_names()}
        advice = suggest(magic.name.lstrip("%"), by_word)
        for word, name in by_word.items():
            advice = advice.replace(f"`{word}`", f"`{name}`")
        if (dialect := magic.name.lstrip("%")) in dialects.TITLES.keys() - LANGUAGES.keys():
            advice = f"write `%%c --dialect {dialect}`"
        refuse(f"there is no magic `{magic.name}`", magic.span, advice)
