"""Extended C0, from text to trees."""

from collections.abc import Sequence

from glasscc.diagnostics import Report
from glasscc.frontend import syntax
from glasscc.frontend.dialects.c0 import grammar, mistakes
from glasscc.frontend.dialects.c0.lexer import LEXICON
from glasscc.frontend.dialects.c0.lexer import tokenize as tokenize
from glasscc.frontend.dialects.parsing import Parser
from glasscc.frontend.parse_tree import ParseTree, record
from glasscc.frontend.tokens import Token
from glasscc.source import Source, Span

NAMES = ("ID", "MAIN")
PARSER = Parser(LEXICON, grammar, mistakes.advise)


def parse(source: Source, tokens: Sequence[Token], report: Report) -> syntax.Unit:
    """Case means nothing in a name, so each is spelt as it first was."""
    first = {"main": "main"}
    respelt = [
        t._replace(text=first.setdefault(t.text.lower(), t.text)) if t.kind in NAMES else t
        for t in tokens
    ]
    return PARSER.parse(source, respelt, report)


def parse_tree(source: Source, tokens: Sequence[Token]) -> ParseTree:
    derivation = PARSER.derivation(source, tokens)
    return record(derivation, Span(source, 0, 0), grammar.LISTS, grammar.LINKS)
