"""The commands that take a source file: `run`, `check`, `emit`, `show` and `compare`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

import glasscc
from glasscc.diagnostics import CompileError
from glasscc_kernel import course, dialects
from glasscc_kernel.cells import draw_pictures, save_pictures
from glasscc_kernel.cli.options import File, request_for, with_flags
from glasscc_kernel.flags import (
    INPUT,
    LIMIT,
    SHOW,
    UNCHECKED,
    Refusal,
    Unknown,
)
from glasscc_kernel.language import Language, Reading, Request
from glasscc_kernel.languages import LANGUAGES, optimiser
from glasscc_kernel.languages.c import C
from glasscc_kernel.languages.ir import IR
from glasscc_kernel.languages.target_flags import PANES
from glasscc_kernel.progress import on_terminal

TARGETS = dict.fromkeys(target for language in LANGUAGES.values() for target in language.targets)


@with_flags("--show", "--panes", "--expand")
def run(file: File, **flags: Any) -> None:
    """Run a program on the emulator, and exit as it does."""
    from glasscc_kernel.terminal import Terminal

    language, request = request_for(file, flags)
    reading = _read(language, request)
    if reading.run is None:
        raise Refusal(f"`{file}` is not a program: try `glasscc show`")
    with on_terminal("Running") as progress:
        terminal = Terminal(request[INPUT], progress)
        try:
            ending = reading.run(terminal)
        finally:
            terminal.flush()
    _warn(ending.warnings)
    for text in ending.asides:
        print(text, file=sys.stderr)
    raise typer.Exit(ending.exit_code)


@with_flags("--show", "--input", "--limit", "--panes", "--expand")
def check(
    file: File,
    as_course: Annotated[
        bool,
        typer.Option("--course", help="For C--: print errors as the course's graders read them."),
    ] = False,
    **flags: Any,
) -> None:
    """Report a file's errors and warnings, without running it."""
    language, request = request_for(file, flags)
    if as_course:
        if request[dialects.DIALECT] != "cmm":
            raise Refusal(f"`--course` is for C--: give `--dialect cmm` if `{file}` is in it")
        with _course_errors(), on_terminal("Reading"):
            glasscc.compile(request.source, "cmm", structural=request[dialects.STRUCTURAL])
    elif failure := _read(language, request).failure:
        raise failure


@contextmanager
def _course_errors() -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        for line in course.error_lines(error.diagnostics):
            print(line)
        # The course has no type for a file that is past one of our limits.
        _warn(d for d in error.diagnostics if d.severity == "error" and not d.course_code)
        raise typer.Exit(1) from None


@with_flags("--show", "--input", "--limit", "--panes", "--expand")
def emit(
    file: File,
    to: Annotated[str, typer.Option(metavar="TARGET", help=", ".join(TARGETS))] = "mips",
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write to this file.")
    ] = None,
    **flags: Any,
) -> None:
    """Print the code that a file compiles to, or its parse tree."""
    language, request = request_for(file, flags)
    if to.lower() not in language.targets:
        complaint = f"`{language.name}` cannot be emitted as `{to}`"
        if language is IR and to.lower() in C.targets:
            complaint += ", which is made from source code"
        raise Unknown(to, complaint, language.targets)
    if language is C and to.lower() == "tree":  # which needs only a grammatical file
        dialect = dialects.chosen(request).name
        with _course_errors() if dialect == "cmm" else nullcontext(), on_terminal("Reading"):
            code = glasscc.parse_tree(request.source, dialect).dump()
    else:
        reading = _read(language, request)
        assert reading.emit, "a language that has targets can emit them"
        with on_terminal("Translating"):
            code = reading.emit(to.lower())
    if output is None:
        print(code, end="")
    elif output.exists() and output.samefile(file):
        raise Refusal(f"`{output}` is the source itself: give `-o` another name")
    else:
        output.write_text(code, encoding="utf-8", newline="\n")


@with_flags()
def show(
    file: File,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="Save as .html, .svg, .png or .tex, not as text."),
    ] = None,
    **flags: Any,
) -> None:
    """Draw pictures of a file. Only the pictures of a run, such as `frames`, run it."""
    language, request = request_for(file, flags)
    if not (request[SHOW] or language.default_pictures or PANES in request.flags):
        raise Refusal(f"say which picture with `--show`: {', '.join(language.pictures())}")
    reading = _read(language, request)
    with on_terminal("Drawing") as progress:
        pictures = list(draw_pictures(language, reading, request, None, progress))
        pictures += draw_pictures(language, reading, request, request[INPUT] or "", progress)
    if language.echo and (output is None or output.suffix.lower() == ".html"):
        pictures.insert(0, language.echo(reading.drawn_from, request))
    if output is None:
        print("\n\n".join(picture.text for picture in pictures))
    elif pictures or not reading.failure:
        save_pictures(pictures, output)
    if reading.failure:
        raise reading.failure


@with_flags(
    only=(dialects.DIALECT, dialects.STRUCTURAL, INPUT, LIMIT, UNCHECKED, *optimiser.OPTIONS)
)
def compare(
    files: Annotated[list[Path], typer.Argument(help="Programs; x.in is the input of x.cmm.")],
    command: Annotated[
        str,
        typer.Option(
            "--with",
            metavar="COMMAND",
            help="Runs your compiler: {} is the program, and {out} a file for it to write.",
        ),
    ],
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long your compiler has for one file.")
    ] = 10,
    **flags: Any,
) -> None:
    """Run what your own compiler makes of each file, and say where it differs from ours."""
    from glasscc_kernel.compare.command import compare_all

    if not timeout > 0:
        raise Refusal(f"`--timeout` needs a number of seconds above 0, not `{timeout:g}`")
    requests = {}
    for file in files:
        if file.suffix == ".in" and len(files) > 1:
            continue  # `tests/*` names the inputs too
        language, requests[file] = request_for(file, flags)
        if language is not C:
            raise Refusal(f"`{file}` is not in C or a course's language, so it cannot be compared")
    raise typer.Exit(0 if compare_all(command, requests, timeout) else 1)


def _read(language: Language, request: Request) -> Reading:
    assert language.read, "a language that has files can read them"
    with on_terminal("Reading"):
        reading = language.read(request)
    _warn(reading.warnings)
    return reading


def _warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        print(warning, end="\n\n", file=sys.stderr)
