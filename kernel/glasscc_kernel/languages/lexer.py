"""Token rules, joined into one DFA that cuts text by longest match."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from glasscc.diagnostics import Diagnostic, RunError
from glasscc.source import Source
from glasscc_kernel.flags import AT, SAVE, SHOW
from glasscc_kernel.language import Drawing, Ending, Flag, Language, Reading, Request

if TYPE_CHECKING:
    from glasscc.automata.lexer import Lexer
    from glasscc.machine.console import Console
    from glasscc_widgets.picture import Picture

EXAMPLE = """\
%%lexer --input "if x1 <= 2.5"
digit = [0-9]
IF    "if"
ID    [a-z] ([a-z] | {digit})*
NUM   {digit}+ ("." {digit}+)?
LEQ   "<="
skip  [ \\t\\n]+"""

ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def _unescaped(text: str) -> str:
    text = text.replace("␣", " ")  # as the pictures show a blank
    return re.sub(r"\\(\\?)([ntr])", lambda e: e[0][1:] if e[1] else ESCAPES[e[2]], text)


TEXT: Flag[str | None] = Flag(
    "--input", "TEXT", r"The text to read; `\n` starts a new line.", _unescaped, None
)


def read(request: Request) -> Reading:
    from glasscc.automata.characters import visible
    from glasscc.automata.lexer import Lexer
    from glasscc.automata.lexer_code import scanner_in_c
    from glasscc.automata.lexer_scanning import scan
    from glasscc.machine.faults import Fault

    lexer, text = Lexer(request.source), request[TEXT]

    def check(console: Console) -> Ending:
        """In a cell, the tokens are a picture's to show; but an error must fail the cell."""
        lexer.tokens(text or "")
        return Ending()

    def print_tokens(console: Console) -> Ending:
        if (whole := text) is None:
            whole = b"".join(iter(console.read_line, b"")).decode(errors="replace")
        for token in scan(lexer.minimal_dfa(), Source(whole, "input")):
            place = f"{token.span.line}:{token.span.column}"
            try:
                console.write(f"{place}\t{token.name}\t{visible(token.text)}\n".encode())
            except Fault as too_much:
                raise RunError(Diagnostic(str(too_much), token.span)) from None
        return Ending()

    return Reading(
        lexer,
        lexer.warnings,
        check if request.session else print_tokens,
        lambda _: scanner_in_c(lexer, text),
        unasked=("run",) * (text is not None),
    )


def _run(lexer: Lexer, request: Request) -> Picture:
    from glasscc_widgets.automata import lexer_run
    from glasscc_widgets.messages import aside

    if (text := request[TEXT]) is None:
        return aside("There is nothing to scan: add `--input TEXT`.")
    return lexer_run.run(lexer, text, request[AT])


def _echo(lexer: Lexer, request: Request) -> Picture:
    from glasscc_widgets.automata.lexer_pictures import reading

    return reading(lexer)


def pictures() -> dict[str, Drawing]:
    from glasscc_widgets.automata import lexer_pictures as draw

    return {
        "nfa": Drawing(
            "The NFAs of the rules, joined by a new start state.",
            lambda lexer, _: draw.nfa(lexer),
        ),
        "dfa": Drawing(
            "The DFA of their subsets, with the rule that wins each accepting state.",
            lambda lexer, _: draw.dfa(lexer),
        ),
        "min": Drawing(
            "The minimal DFA, in which different tokens stay apart.",
            lambda lexer, _: draw.minimal(lexer),
        ),
        "table": Drawing("The minimal DFA's transition table.", lambda lexer, _: draw.table(lexer)),
        "run": Drawing("The scan of `--input`: longest match, retreat and rule priority.", _run),
        "code": Drawing(
            "A table-driven scanner in C, which prints the tokens of `--input`.",
            lambda lexer, request: draw.code(lexer, request[TEXT]),
        ),
    }


LEXER = Language(
    "lexer",
    "Token rules, one `NAME pattern` a line, joined into a scanner.",
    EXAMPLE,
    read,
    flags=(SHOW, TEXT, AT, SAVE),
    pictures=pictures,
    default_pictures=("min",),
    echo=_echo,
    suffixes=(".lexer",),
    targets=("c",),
)
