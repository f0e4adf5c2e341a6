"""The `glasscc` command."""

import sys
from collections.abc import Callable
from functools import wraps
from io import TextIOWrapper
from typing import Annotated, Any

import typer

import glasscc as glasscc
from glasscc.diagnostics import CompileError as CompileError
from glasscc.diagnostics import GlassError
from glasscc.source import Source as Source
from glasscc_kernel import course as course
from glasscc_kernel import dialects as dialects
from glasscc_kernel import lessons as lessons
from glasscc_kernel.bugs import describe_bug
from glasscc_kernel.cells import draw_pictures as draw_pictures
from glasscc_kernel.cells import save_pictures as save_pictures
from glasscc_kernel.cli import classroom, programs
from glasscc_kernel.files import text_of as text_of
from glasscc_kernel.flags import INPUT as INPUT
from glasscc_kernel.flags import LIMIT as LIMIT
from glasscc_kernel.flags import SHOW as SHOW
from glasscc_kernel.flags import STEP as STEP
from glasscc_kernel.flags import UNCHECKED as UNCHECKED
from glasscc_kernel.flags import Refusal
from glasscc_kernel.flags import Unknown as Unknown
from glasscc_kernel.flags import find_flag as find_flag
from glasscc_kernel.flags import read_value as read_value
from glasscc_kernel.homework.assign import assign
from glasscc_kernel.homework.grade import grade
from glasscc_kernel.language import Flag as Flag
from glasscc_kernel.language import Language as Language
from glasscc_kernel.language import Reading as Reading
from glasscc_kernel.language import Request as Request
from glasscc_kernel.languages import LANGUAGES as LANGUAGES
from glasscc_kernel.languages import optimiser as optimiser
from glasscc_kernel.languages.c import C as C
from glasscc_kernel.languages.ir import IR as IR
from glasscc_kernel.languages.target_flags import PANES as PANES
from glasscc_kernel.progress import on_terminal as on_terminal

app = typer.Typer(
    help="A compiler made of glass: C to MIPS, with every stage on show.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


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


app.command(context_settings={"ignore_unknown_options": True})(reporting(classroom.lab))
for command in (
    *(programs.run, programs.check, programs.emit, programs.show, programs.compare),
    *(assign, grade, classroom.site, classroom.install),
):
    app.command()(reporting(command))
