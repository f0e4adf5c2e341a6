"""A context-free grammar: its sets, its tables, and the parses of a sentence."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from glasscc_kernel.flags import AT, INPUT, LIVE, SAVE, SHOW
from glasscc_kernel.language import Drawing, Language, Reading, Request, lazily
from glasscc_kernel.languages.grammar_flags import EBNF, END, METHOD, RECOVER, STATE, TRANSFORM
from glasscc_kernel.languages.scanning import FILE, source_of

if TYPE_CHECKING:
    from glasscc.grammars.grammar import Grammar

EXAMPLE = """\
%%grammar --input ( id + id )
E -> T X
X -> + T X | ε
T -> ( E ) | id"""

PICTURES = {
    "summary": "What is amiss, a few sentences, and which of the five parsers can take it.",
    "sets": "Nullable, FIRST and FOLLOW, round by round.",
    "ll1": "The LL(1) table, entry by entry.",
    "lr0": "The LR(0) automaton being built, and the LR(0) table.",
    "slr": "The LR(0) automaton being built, and the SLR(1) table.",
    "lalr": "LR(1) states merging, and the LALR(1) table.",
    "lr1": "The LR(1) automaton being built, and its table.",
    "automaton": "Only the automaton of `--method`.",
    "table": "Only the table of `--method`.",
    "conflicts": "Each conflict, an input that reaches it, and its cause.",
    "parse": "The parser of `--method` at work on `--input`.",
    "tree": "The parse tree of `--input` in any grammar, or two where there are two.",
    "derivation": "The leftmost and the rightmost derivation of `--input`.",
    "code": "A recursive-descent parser in C.",
    "transform": "The steps of `--transform`, and the rules that result.",
}


def is_ebnf(request: Request) -> bool:
    return request[EBNF] or source_of(request).name.lower().endswith(".ebnf")


def as_written(request: Request) -> Grammar:
    from glasscc.grammars.grammar import Grammar

    return Grammar(source_of(request), end=request[END], ebnf=is_ebnf(request))


def read(request: Request) -> Reading:
    grammar = written = as_written(request)
    if request[TRANSFORM]:
        from glasscc.grammars.grammar import Grammar
        from glasscc.grammars.transformations import TRANSFORMATIONS
        from glasscc.tracing import ignore

        for name in request[TRANSFORM]:
            grammar = Grammar(TRANSFORMATIONS[name](grammar.rules, ignore))
    return Reading(grammar, written.warnings, unasked=unasked(request))


def unasked(request: Request) -> tuple[str, ...]:
    """The summary, and whichever pictures the flags are about."""
    names = ["transform"] * bool(request[TRANSFORM]) + ["summary"]
    if request[METHOD]:
        names.append(request[METHOD])
    elif request[STATE] is not None:
        names.append("automaton")
    if request[INPUT] is not None:
        names.append("parse" if request[METHOD] or request[RECOVER] else "tree")
    return tuple(names)


def pictures() -> dict[str, Drawing]:
    draw = lazily("glasscc_kernel.languages.grammar_pictures:draw")
    return {name: Drawing(summary, partial(draw, name)) for name, summary in PICTURES.items()}


GRAMMAR = Language(
    "grammar",
    "A context-free grammar: FIRST and FOLLOW, LL and LR tables, conflicts, parses and trees.",
    EXAMPLE,
    read,
    flags=(SHOW, INPUT, METHOD, RECOVER, TRANSFORM, EBNF, END, STATE, AT, SAVE, LIVE, FILE),
    pictures=pictures,
    default_pictures=("summary",),
    echo=lazily("glasscc_kernel.languages.grammar_pictures:echo"),
    workbench=lazily("glasscc_kernel.languages.grammar_bench:bench"),
    suffixes=(".grammar", ".cfg", ".bnf", ".ebnf", ".y", ".yy"),
)
