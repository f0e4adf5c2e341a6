"""The flags that languages share, and the checks that cells and the command line both make."""

import re
from collections.abc import Collection
from typing import Any

from glasscc import limits
from glasscc.diagnostics import nearest
from glasscc_kernel.language import Flag, Language


class Refusal(ValueError):
    """A sentence about a flag or an argument, whose place only the caller knows."""


def _picture_names(text: str) -> tuple[str, ...]:
    names = re.findall(r"[^\s,，、]+", text.lower())
    if not names:
        raise Refusal("`--show` needs the name of a picture")
    return tuple(dict.fromkeys(names))


def _program_input(text: str) -> str:
    return re.sub(r"\\\\n|\\n", lambda escape: "\n" if escape[0] == r"\n" else r"\n", text)


def _count(text: str) -> int:
    number = re.fullmatch(r"(\d{1,18}|\d{1,3}(?:[,_ ]\d{3}){1,5})(?:[eE](\d\d?))?", text)
    count: int = int(re.sub(r"\D", "", number[1])) * 10 ** int(number[2] or 0) if number else 0
    if count == 0:
        raise Refusal(f"`--limit` needs a whole number above 0, such as 1000, not `{text}`")
    return count


def _step(text: str) -> int:
    if not re.fullmatch(r"\d{1,18}", text) or int(text) == 0:
        raise Refusal(f"`--at` needs the number of a step, counted from 1, not `{text}`")
    return int(text)


SHOW: Flag[tuple[str, ...]] = Flag(
    "--show", "A,B", "The pictures to draw, in this order.", _picture_names, ()
)
INPUT: Flag[str | None] = Flag(
    "--input",
    "TEXT",
    r"The program's standard input; `\n` starts a new line.",
    _program_input,
    None,
)
LIMIT: Flag[int | None] = Flag(
    "--limit",
    "N",
    f"Stop after this many instructions, in place of {limits.TRANSLATED_INSTRUCTIONS:,} on MIPS "
    f"or {limits.INSTRUCTIONS:,} on an interpreter.",
    _count,
    None,
)
UNCHECKED = Flag(
    "--unchecked", "", "Let memory errors go ahead, as a real machine would.", lambda _: True, False
)
AT: Flag[int | None] = Flag(
    "--at", "STEP", "The step that a player opens on, and is saved at.", _step, None
)
SAVE = Flag("--save", "FILE", "Also save the picture, as .svg, .png, .tex or .html.", str, "")
LIVE = Flag("--live", "", "Open a workbench, which redraws as you type.", lambda _: True, False)
STEP = Flag("--step", "", "Open the debugger, which also runs backwards.", lambda _: True, False)


class Unknown(Refusal):
    """A name that is not one of those allowed."""

    def __init__(self, name: str, complaint: str, known: Collection[str]) -> None:
        self.name, self.complaint, self.advice = name, complaint, suggest(name, known)
        super().__init__(f"{complaint}: {self.advice}")


def suggest(name: str, known: Collection[str]) -> str:
    """Name the nearest of `known`, or else all of them."""
    begun = (k for k in known if len(name) > 2 and (k.startswith(name) or name.startswith(k)))
    if guess := nearest(name, known) or max(begun, key=len, default=None):
        return f"did you mean `{guess}`?"
    return "choose from " + ", ".join(f"`{k}`" for k in known) if known else "leave it out"


def find_flag(language: Language, name: str) -> Flag[Any]:
    flags = {flag.name: flag for flag in language.flags}
    if level := re.fullmatch(r"--[Oo](\d|s|g|fast|)", name):  # these have one hyphen, as in gcc
        name = f"-O{level[1] or 1}"
        if name not in flags and "-O1" in flags:
            raise Unknown(name, f"there is no optimisation level `{name}`", ["-O1"])
    if name not in flags:
        raise Unknown(name, f"`{language.name}` has no flag `{name}`", flags)
    return flags[name]


def read_value(language: Language, flag: Flag[Any], text: str) -> Any:
    """What `text` means after `flag`, or a Refusal."""
    value = flag.read(text)
    if flag.choices and value not in flag.choices:
        raise Unknown(text, f"`{flag.name}` cannot be `{text}`", flag.choices)
    for name in value if flag is SHOW else ():
        if name not in language.pictures():
            raise Unknown(name, f"`{language.name}` has no picture `{name}`", language.pictures())
    return value
