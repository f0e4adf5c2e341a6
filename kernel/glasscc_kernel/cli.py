"""The `glasscc` command."""

import inspect
import json
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

import glasscc
from glasscc.diagnostics import CompileError, GlassError
from glasscc.source import Source
from glasscc_kernel import course, dialects, lessons
from glasscc_kernel.bugs import describe_bug
from glasscc_kernel.cells import draw_pictures, save_pictures
from glasscc_kernel.files import text_of
from glasscc_kernel.flags import (
    INPUT,
    LIMIT,
    SHOW,
    STEP,
    UNCHECKED,
    Refusal,
    Unknown,
    find_flag,
    read_value,
)
from glasscc_kernel.homework.assign import assign
from glasscc_kernel.homework.grade import grade
from glasscc_kernel.language import Flag, Language, Reading, Request
from glasscc_kernel.languages import LANGUAGES, optimiser
from glasscc_kernel.languages.c import C
from glasscc_kernel.languages.ir import IR
from glasscc_kernel.languages.target_flags import PANES
from glasscc_kernel.progress import on_terminal

SUFFIXES = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}
TARGETS = dict.fromkeys(target for language in LANGUAGES.values() for target in language.targets)

app = typer.Typer(
    help="A compiler made of glass: C to MIPS, with every stage on show.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
File = Annotated[Path, typer.Argument(help=f"Its suffix gives its language: {' '.join(SUFFIXES)}")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"glasscc {version('glasscc')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    # The same bytes on every system, whatever its usual encoding.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")


def reporting(command: Callable[..., None]) -> Callable[..., None]:
    """Send whatever goes wrong to standard error as sentences, and exit with status 1."""

    @wraps(command)
    def reported(**arguments: Any) -> None:
        try:
            return command(**arguments)
        except (typer.Exit, BrokenPipeError):
            raise
        except GlassError as error:
            message = str(error)
        except Refusal as error:
            message = f"error: {error}"
        except OSError as error:
            message = (
                f"error: {error.filename}: {error.strerror}"
                if error.filename
                else f"error: {error}"
            )
        except Exception as error:
            message = describe_bug(error)
        print(message, file=sys.stderr)
        raise typer.Exit(1)

    return reported


def with_flags(
    *left_out: str, only: Iterable[Flag[Any]] = ()
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command an option for each flag in the registry; they arrive in its `**flags`."""
    every = (flag for language in LANGUAGES.values() for flag in language.flags)
    flags = {flag.name: flag for flag in only or every}

    def add_options(command: Callable[..., None]) -> Callable[..., None]:
        *parameters, _ = inspect.signature(command).parameters.values()
        for name, flag in flags.items():
            if name not in (*left_out, "--save", "--live", "--file"):  # these are for cells
                option = typer.Option(
                    None, name, metavar=flag.placeholder, help=flag.summary, hidden=flag is STEP
                )
                parameters.append(
                    inspect.Parameter(
                        name.lstrip("-").replace("-", "_"),
                        inspect.Parameter.KEYWORD_ONLY,
                        default=option,
                        annotation=str | None if flag.placeholder else bool | None,
                    )
                )
        if optimiser.O1.name in flags:  # or else `-O2` is "no such option: -O"
            option = typer.Option(None, "-O", hidden=True, callback=_refuse_level)
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(
                inspect.Parameter("level", kind, default=option, annotation=str | None)
            )
        vars(command)["__signature__"] = inspect.Signature(parameters)
        return command

    return add_options


def _refuse_level(level: str | None) -> None:
    if level is not None:
        raise typer.BadParameter("the levels are -O0 and -O1")


def _request_for(file: Path, options: dict[str, Any]) -> tuple[Language, Request]:
    suffix = file.suffix.lower()
    if options.get("dialect") is None:
        options = options | {"dialect": dialects.SUFFIXES.get(suffix)}
    if not (language := SUFFIXES.get(suffix, C if options["dialect"] is not None else None)):
        raise Refusal(
            f"the name `{file}` does not say what language it is in: "
            f"give `--dialect`, or end it with one of {', '.join(SUFFIXES)}"
        )
    flags = {}
    for name, text in options.items():
        if text is not None:
            flag = find_flag(language, "--" + name.replace("_", "-"))
            flags[flag] = read_value(language, flag, text if flag.placeholder else "")
    if STEP in flags:
        dialect = f" --dialect {flags[dialects.DIALECT]}" if dialects.DIALECT in flags else ""
        raise Refusal(
            "`--step` opens the debugger, which needs a notebook: "
            f"start `glasscc lab`, and paste the program under `%%{language.name}{dialect} --step`"
        )
    return language, Request(Source.read(text_of(file), str(file)), flags)


def _read(language: Language, request: Request) -> Reading:
    assert language.read, "a language that has files can read them"
    with on_terminal("Reading"):
        reading = language.read(request)
    _warn(reading.warnings)
    return reading


def _warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        print(warning, end="\n\n", file=sys.stderr)


@app.command()
@reporting
@with_flags("--show", "--panes", "--expand")
def run(file: File, **flags: Any) -> None:
    """Run a program on the emulator, and exit as it does."""
    from glasscc_kernel.terminal import Terminal

    language, request = _request_for(file, flags)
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


@app.command()
@reporting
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
    language, request = _request_for(file, flags)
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


@app.command()
@reporting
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
    language, request = _request_for(file, flags)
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


@app.command()
@reporting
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
    language, request = _request_for(file, flags)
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


@app.command()
@reporting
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
        language, requests[file] = _request_for(file, flags)
        if language is not C:
            raise Refusal(f"`{file}` is not in C or a course's language, so it cannot be compared")
    raise typer.Exit(0 if compare_all(command, requests, timeout) else 1)


app.command()(reporting(assign))
app.command()(reporting(grade))


@app.command(context_settings={"ignore_unknown_options": True})
@reporting
def lab(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FOLDER] [--OPTION …]",
            help=f"Where your notebooks go ({lessons.FOLDER}); options are JupyterLab's.",
        ),
    ] = None,
) -> None:
    """Copy the lessons to a folder, never over your own files, and open JupyterLab there."""
    options = arguments or []
    folder = Path(options.pop(0) if options and options[0][:1] != "-" else lessons.FOLDER)
    folder = folder.expanduser().resolve()
    first_new = [str(notebook) for notebook in lessons.copy_to(folder)[:1]]

    from jupyterlab.labapp import LabApp

    root = f"--ServerApp.root_dir={folder}"
    kernel = "--MappingKernelManager.default_kernel_name=glasscc"
    LabApp.launch_instance([*first_new, root, kernel, *options])


@app.command()
@reporting
def install(
    prefix: Annotated[
        Path | None,
        typer.Option(help="The environment whose Jupyter to register with, not all of yours."),
    ] = None,
) -> None:
    """Register the kernel with a Jupyter that is installed somewhere else."""
    from jupyter_client.kernelspec import KernelSpecManager

    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(Path(__file__).with_name("kernelspec"), Path(scratch, "k")))
        spec = json.loads((folder / "kernel.json").read_text(encoding="utf-8"))
        spec["argv"][0] = sys.executable  # a bare `python` would mean the other Jupyter's
        (folder / "kernel.json").write_text(json.dumps(spec, indent=2), encoding="utf-8")
        place = KernelSpecManager().install_kernel_spec(
            str(folder), "glasscc", user=prefix is None, prefix=str(prefix) if prefix else None
        )
    print(f"The glasscc kernel is registered in {place}")
