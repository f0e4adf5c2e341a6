"""Read a grammar."""

from glasscc.diagnostics import Report
from glasscc.grammars.rules import EMPTY, Production, Rules, numbered
from glasscc.source import Source, Span


def read_rules(source: Source, report: Report, end: str = "$", ebnf: bool = False) -> Rules:
    span = Span(source, 0, len(source.text))
    productions = [
        Production(head.strip(), tuple(s for s in body.split() if s != EMPTY), 0, span)
        for head, _, bodies in (line.partition(" ->") for line in source.text.splitlines())
        for body in bodies.split(" | ")
        if bodies
    ]
    start = productions[0].head
    return Rules(numbered(productions, start, end), start, span, end)
