"""From the registry's flags to a command's options, and from those to a request."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from glasscc.source import Source
from glasscc_kernel import dialects
from glasscc_kernel.files import text_of
from glasscc_kernel.flags import (
    STEP,
    Refusal,
    find_flag,
    read_value,
)
from glasscc_kernel.language import Flag, Language, Request
from glasscc_kernel.languages import LANGUAGES, optimiser
from glasscc_kernel.languages.c import C

SUFFIXES = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}
File = Annotated[Path, typer.Argument(help=f"Its suffix gives its language: {' '.join(SUFFIXES)}")]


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


def request_for(file: Path, options: dict[str, Any]) -> tuple[Language, Request]:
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
