"""The manual's reference page, from the registry that `%help` reads.

python -m glasscc_kernel.reference docs/reference.md
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from glasscc_kernel.commands import COMMANDS
from glasscc_kernel.language import Language
from glasscc_kernel.languages import LANGUAGES

OPENING = """\
# Reference

Every magic, flag and picture, as `%help` gives them. [Cells](cells.md) has the common rules.
To write this page afresh, run `python -m glasscc_kernel.reference docs/reference.md`."""


def page() -> str:
    cells = [[f"[`%%{name}`](#{name})", each.summary] for name, each in LANGUAGES.items()]
    lines = [[f"`{command.usage}`", command.summary] for command in COMMANDS.values()]
    parts = [OPENING, _table(["Cell", "Holds"], cells), _table(["Line magic", "Does"], lines)]
    parts += [part for language in LANGUAGES.values() for part in _section(language)]
    return "\n\n".join(parts) + "\n"


def _section(language: Language) -> Iterator[str]:
    yield f"## %%{language.name}"
    yield f"```\n{language.example}\n```"
    if language.suffixes:
        yield f"Files: {', '.join(f'`{suffix}`' for suffix in language.suffixes)}."
    if flags := language.flags:
        usages = (f"{flag.name} {flag.placeholder}".rstrip() for flag in flags)
        rows = ([f"`{usage}`", flag.summary] for usage, flag in zip(usages, flags, strict=True))
        yield _table(["Flag", "Effect"], rows)
    if pictures := language.pictures():
        rows = ([f"`{name}`", drawing.summary] for name, drawing in pictures.items())
        yield _table(["Picture", "Shows"], rows)
    if more := language.reference():
        yield _table(["Written", "Means"], more)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(row: Sequence[str]) -> str:
        entries = (" ".join(entry.split()).replace("|", r"\|") for entry in row)
        return f"| {' | '.join(entries)} |"

    return "\n".join(map(line, [headings, ["---"] * len(headings), *rows]))


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page(), encoding="utf-8", newline="\n")
