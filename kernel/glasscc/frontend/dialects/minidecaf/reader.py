"""MiniDecaf, from characters to trees, with words for the C that it lacks."""

import re
from collections.abc import Sequence
from functools import partial

from glasscc.diagnostics import Report
from glasscc.frontend import syntax
from glasscc.frontend.dialects import subset_mistakes, subset_words
from glasscc.frontend.dialects.minidecaf import grammar
from glasscc.frontend.dialects.parsing import Parser
from glasscc.frontend.dialects.scanning import COMMENT, Lexicon
from glasscc.frontend.dialects.subset_mistakes import Clause
from glasscc.frontend.dialects.subset_words import Lack
from glasscc.frontend.parse_tree import ParseTree, record
from glasscc.frontend.tokens import Token
from glasscc.source import Source, Span

LANGUAGE = "MiniDecaf"
_KEYWORDS = ("int", "return", "if", "else", "while", "for", "break", "continue")
LEXICON = Lexicon(
    LANGUAGE,
    patterns={
        "INTEGER": r"[0-9]++(?![\w.])",
        "FLOATING": r"(?:[0-9]++\.[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]+)?[fFlL]?(?![\w.])",
        **subset_words.C_PATTERNS,
        COMMENT: r"/\*[\s\S]*?\*/ | //(?:\\\n|[^\n])*",
    },
    keywords={word: word.upper() for word in _KEYWORDS},
    punctuators=subset_words.C_PUNCTUATORS,
)

_LACKS: dict[str, Lack] = {
    **subset_words.LACKS,
    "STRING": ("strings", "a program's only result is the value of `main`"),
    "FLOATING": ("floating-point numbers", "use an integer"),
    "float": ("`float`", "use `int`"),
    "void": ("`void`", "every function returns `int`, and `f()` has no parameters"),
}


def tokenize(source: Source, report: Report) -> Sequence[Token]:
    tokens = subset_words.refuse_foreign(LEXICON.scan(source), LEXICON, _LACKS, report)
    seen = set()
    for token in tokens:
        if token.kind == "INTEGER" and re.fullmatch("[0-9]+", token.text):
            subset_words.check_integer(token, LANGUAGE, 2**31 - 1, report)
        elif token.kind == "ID" and token.text not in seen:
            seen.add(token.text)  # a badly chosen name is one mistake, however often it is used
            if other := re.search("[^A-Za-z0-9_]", token.text):
                lack = f"`{other[0]}` in names", "use the letters A to Z, digits and `_`"
                report.add(subset_words.lacks(LANGUAGE, lack, token))
    return tokens


def _recognise(clause: Clause) -> Lack | None:
    before, found, stuck = clause.kind(-1), clause.kind(0), clause.stuck
    if _is_double_minus(stuck[stuck.at - 2], stuck[stuck.at - 1]):
        return subset_words.LACKS["--"]
    if found == "SEMICOLON" and before == "RETURN":
        return "`return` without a value", "write `return 0;`"
    if found == "LBRACE" and before == "ASSIGN" and clause.first == "INT":
        return "braces around one value", "leave them out, or declare an array"
    if found == "ASSIGN" and "COLON" in clause.read and clause.expects("PLUS"):
        return "assignment straight after `:`", "put the assignment in parentheses"
    if before == "ASSIGN" and clause.expects("LBRACE") and found in ("ID", "INTEGER"):
        return "initialiser for an array but a list", "write the values in braces"
    if "LBRACE" in clause.read and "RBRACE" not in clause.read:
        if found == "LBRACE":
            return "nested initialiser lists", "write one flat list, row after row"
        if found == "RBRACE" and before == "COMMA":
            return "`,` at the end of an initialiser list", "leave it out"
        if found not in ("SEMICOLON", "INTEGER", "COMMA", "INT", "RETURN"):
            return "expressions in an initialiser list", "write literals, or assign the elements"
    return None


def _is_double_minus(first: Token, second: Token) -> bool:
    return first.kind == second.kind == "MINUS" and not second.follows_space


PARSER = Parser(LEXICON, grammar, partial(subset_mistakes.advise, LANGUAGE, _recognise))


def parse(source: Source, tokens: Sequence[Token], report: Report) -> syntax.Unit:
    unit = PARSER.parse(source, tokens, report)
    if not report.failed:
        for first, second in zip(tokens, tokens[1:], strict=False):
            if _is_double_minus(first, second):
                message = "MiniDecaf has no `--`, so these are two minus signs"
                report.warn(message, first.span.to(second.span), help="to decrement: `x = x - 1`")
    return unit


def parse_tree(source: Source, tokens: Sequence[Token]) -> ParseTree:
    derivation = PARSER.derivation(source, tokens)
    return record(derivation, Span(source, 0, 0), grammar.LISTS, grammar.LINKS)
