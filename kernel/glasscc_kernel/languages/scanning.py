"""The flags and pictures that `%%regex` and `%%automaton` have in common."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Source, Span
from glasscc_kernel.files import text_of
from glasscc_kernel.flags import AT, INPUT, Refusal
from glasscc_kernel.language import Drawing, Flag, Request

if TYPE_CHECKING:
    from glasscc.automata.characters import Characters
    from glasscc_widgets.picture import Picture

EMPTY_STRINGS = ("ε", "ϵ", "λ", r"\e", r"\epsilon")


def _file(name: str) -> Source:
    try:
        return Source.read(text_of(Path(name).expanduser()), name)
    except Refusal:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        reason = error.strerror if isinstance(error, OSError) else str(error)
        raise Refusal(f"`{name}` cannot be read: {reason}") from None


def _alphabet(text: str) -> Any:
    from glasscc.automata.alphabets import read_alphabet

    try:
        return read_alphabet(text)
    except ValueError as error:
        raise Refusal(str(error)) from None


ALPHABET: Flag[Characters | None] = Flag(
    "--alphabet",
    "SYMBOLS",
    "The symbols that `.` and `[^…]` range over, as in `a,b` or `a-z`.",
    _alphabet,
    None,
)
FILE: Flag[Source | None] = Flag(
    "--file", "PATH", "Read this file, in place of the cell's text.", _file, None
)


def source_of(request: Request) -> Source:
    if (file := request[FILE]) is None:
        return request.source
    cell, start = request.source, 0
    for line in cell.text.split("\n"):
        if line.strip() and not f"{line.strip()} ".startswith("// "):
            span, fix = Span(cell, start, start + len(line)), "drop this text, or else `--file`"
            raise CompileError(
                Diagnostic("a cell with `--file` has no text of its own", span, help=fix)
            )
        start += len(line) + 1
    return file


def input_of(request: Request) -> str | None:
    r"""`ε` is the empty string, and `\ε` the letter itself."""
    text = request[INPUT]
    return text and ("" if text in EMPTY_STRINGS else text.replace(r"\ε", "ε").replace("␣", " "))


def echo(subject: Any, request: Request) -> Picture:
    from glasscc_widgets.automata.echo import reading

    return reading(subject, input_of(request), request[ALPHABET])


def pictures(nfa_summary: str) -> dict[str, Drawing]:
    from glasscc_widgets.automata import pictures as draw

    return {
        "nfa": Drawing(nfa_summary, lambda subject, request: draw.nfa(subject, request[AT])),
        "dfa": Drawing(
            "The subset construction: each move and ε-closure, as the table and the DFA grow.",
            lambda subject, request: draw.dfa(subject, request[AT]),
        ),
        "min": Drawing(
            "Minimisation: which symbol splits which group, and then the minimal DFA.",
            lambda subject, request: draw.minimal(subject, request[AT]),
        ),
        "table": Drawing(
            "The transition tables of the NFA, the DFA and the minimal DFA.",
            lambda subject, _: draw.table(subject),
        ),
        "run": Drawing(
            "The live NFA states and the one DFA state, for each character of `--input`.",
            lambda subject, request: draw.run(
                subject, input_of(request), request[AT], request[ALPHABET]
            ),
        ),
        "code": Drawing(
            "The minimal DFA as a C function: with a switch, and with a table.",
            lambda subject, _: draw.code(subject),
        ),
        "regex": Drawing(
            "State elimination: from the machine to a regular expression.",
            lambda subject, request: draw.regex(subject, request[AT]),
        ),
    }
