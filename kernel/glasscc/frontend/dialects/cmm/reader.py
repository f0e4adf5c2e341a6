"""C-- from text to trees: the tokens, the AST, and the parse tree that the course prints."""

from collections.abc import Sequence

from glasscc.diagnostics import Report
from glasscc.frontend import literals, lr, syntax
from glasscc.frontend.dialects.cmm import grammar
from glasscc.frontend.dialects.cmm.advice import advise
from glasscc.frontend.dialects.cmm.words import LEXICON, integer_value, tokenize
from glasscc.frontend.dialects.parsing import Parser
from glasscc.frontend.parse_tree import ParseTree
from glasscc.frontend.tokens import Token
from glasscc.source import Source, Span

__all__ = ["PARSER", "parse", "parse_tree", "tokenize"]

PARSER = Parser(LEXICON, grammar, advise, course_code="B")


def parse(source: Source, tokens: Sequence[Token], report: Report) -> syntax.Unit:
    return PARSER.parse(source, tokens, report)


def parse_tree(source: Source, tokens: Sequence[Token]) -> ParseTree:
    """A node for every rule that was used, except those that derived nothing."""
    built: list[ParseTree | None] = []
    for node in lr.bottom_up(PARSER.derivation(source, tokens)):
        if isinstance(node, Token):
            built.append(ParseTree(node.kind, (), node.span, node, _value(node)))
            continue
        first = len(built) - len(node.children)
        children = tuple(child for child in built[first:] if child)
        built[first:] = [None]
        if children:
            built[-1] = ParseTree(node.kind, children, children[0].span.to(children[-1].span))
    return built[0] or ParseTree("Program", (), Span(source, 0, 0))


def _value(token: Token) -> str:
    match token.kind:
        case "ID" | "TYPE":
            return token.text
        case "INT":
            return str(integer_value(token.text))
        case "FLOAT":
            return f"{literals.nearest_single(token.text, float(token.text)):f}"
        case _:
            return ""
