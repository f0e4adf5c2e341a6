"""What `%%regex` and `%%automaton` share: `--compare`, and the workbench."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from glasscc.source import Source
from glasscc_kernel.flags import INPUT, SHOW
from glasscc_kernel.language import Drawing, Flag, Language, Request
from glasscc_kernel.languages.scanning import ALPHABET, FILE, input_of, source_of

if TYPE_CHECKING:
    from glasscc_widgets.live import Bench, Texts, View
    from glasscc_widgets.picture import Picture

COMPARE = Flag(
    "--compare",
    "PATTERN",
    "Say whether this expression means the same, or give a shortest string on which they differ.",
    str,
    "",
)
TABS = {
    "nfa": "NFA",
    "dfa": "Subsets",
    "min": "Minimising",
    "table": "Table",
    "run": "Run the last string",
    "code": "C code",
    "regex": "To an expression",
}


@dataclass(frozen=True)
class Editor:
    label: str
    rows: int
    symbols: dict[str, str]
    examples: dict[str, tuple[str, str, str]]  # the text, its test strings, and a rival


FOR_EXPRESSIONS = Editor(
    "Regular expression",
    2,
    {
        "ε": "the empty string",
        "∅": "no string at all",
        "|": "or",
        "*": "any number of times",
        "+": "once or more",
        "?": "once or not at all",
        "\\": "take the next character as it is",
    },
    {
        "Ends in abb": ("(a|b)*abb", "abb\nbabb\nabab\nε", ""),
        "An even number of a's": ("(b|ab*a)*", "ε\naba\nbab", "b*(ab*ab*)*"),
        "Identifiers": ("letter = [A-Za-z_]\nletter (letter | [0-9])*", "x1\n1x\n_", ""),
        "Numbers": ("digit = [0-9]\ndigit+ (\\. digit+)?", "42\n3.14\n3.", ""),
        "C comments": (r"/\* ([^*] | \*+ [^*/])* \*+ /", "/* a */\n/***/\n/*/", r"/\* .* \*/"),
        "Third from the end": ("(a|b)*a(a|b){2}", "abb\nbab", ""),
    },
)
FOR_MACHINES = Editor(
    "Automaton",
    5,
    {"ε": "the empty string", "-ε->": "an edge that reads nothing", "->": "the end of an edge"},
    {
        "Ends in ab": ("start p\naccept r\np -a,b-> p\np -a-> q\nq -b-> r", "ab\naba", "(a|b)*ab"),
        "An even number of 1s": (
            "start even\naccept even\neven -0-> even\neven -1-> odd\nodd -0-> odd\nodd -1-> even",
            "ε\n101\n10",
            "",
        ),
        "a's, then b's": ("start p\naccept q\np -a-> p\np -ε-> q\nq -b-> q", "aab\nba", "a*b*"),
    },
)


def _rival(subject: Any, request: Request) -> Any:
    from glasscc_widgets.automata.comparison import read_rival

    plus_is_union = any(flag.name == "--plus-is-union" for flag in request.flags)
    return read_rival(request[COMPARE], subject, request[ALPHABET], plus_is_union)


def _compare(subject: Any, request: Request) -> Picture:
    from glasscc_widgets.automata.comparison import compare
    from glasscc_widgets.messages import aside

    if COMPARE not in request.flags:
        return aside("There is nothing to compare this with: add `--compare PATTERN`.")
    return compare(subject, _rival(subject, request))


COMPARISON = Drawing("The verdict of `--compare`.", _compare, asked_by=COMPARE)


def bench(language: Language, request: Request, editor: Editor) -> Bench:
    from glasscc_widgets.automata import workbench
    from glasscc_widgets.live import BODY, CHOICE, Bench, Field

    def respond(texts: Texts) -> View:
        assert language.read
        lines = texts[INPUT.name].removesuffix("\n").split("\n")
        strings = [input_of(replace(request, flags={INPUT: line})) or "" for line in lines]
        flags = {**request.flags, FILE: None, INPUT: lines[-1], COMPARE: texts[COMPARE.name]}
        edited = Request(Source.read(texts[BODY]), flags)
        reading = language.read(edited)
        subject, chosen = reading.subject, language.pictures().get(texts[CHOICE])
        rival = _rival(subject, edited) if edited[COMPARE].strip() else None
        draw = (lambda: chosen.draw(subject, edited)) if chosen else None
        return workbench.view(subject, rival, strings, reading.warnings, draw)

    text = source_of(request).text.rstrip("\n")
    rows = min(max(editor.rows, text.count("\n") + 1), 6)
    body = Field(BODY, editor.label, text, rows=rows)
    hint = "another expression, or a machine: start p; accept q; p -a-> q"
    rival = Field(COMPARE.name, "Compare with", request[COMPARE], hint)
    strings = Field(INPUT.name, "Test strings", request[INPUT] or "", "one a line", rows=5)
    tabs = {"": "Machines"} | {n: tab for n, tab in TABS.items() if n in language.pictures()}
    chosen = next((name for name in request[SHOW] if name in tabs), "")
    keys = BODY, INPUT.name, COMPARE.name
    presets = {name: dict(zip(keys, texts, strict=True)) for name, texts in editor.examples.items()}
    return Bench([[body, rival], [strings]], tabs, chosen, respond, editor.symbols, presets)
