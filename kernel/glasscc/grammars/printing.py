"""Write a grammar as text that can be pasted into a cell."""

import re
from collections.abc import Callable
from itertools import groupby

from glasscc.diagnostics import CompileError, Report
from glasscc.grammars.reader import read_rules
from glasscc.grammars.rules import EMPTY, Production, Rules
from glasscc.source import Source

WIDEST_LINE = 100


def as_text(rules: Rules) -> str:
    """Text that reads back, with the same end marker, to the same productions in the same order."""
    # Whether a bare terminal is read rightly depends on the whole grammar, so we try it and see.
    for bare in (r"[^\s|'\"\\]+", r"[a-z]|[-+*/()=<>]|[a-z]{2,}(?<!empty)"):
        text = _written(rules, bare)
        if _reads_back(text, rules):
            return text
    return _written(rules, bare="")


def _written(rules: Rules, bare: str) -> str:
    """Terminals that match the pattern `bare` go without quotes."""

    def spell(symbol: str) -> str:
        if symbol in rules.by_head or symbol == rules.end or re.fullmatch(bare, symbol):
            return symbol
        if symbol[0] == symbol[-1] == "'" and len(symbol) > 2:
            inside = symbol[1:-1]
            if inside in rules.by_head or inside in (EMPTY, rules.end):
                symbol = inside
        quote = '"' if "'" in symbol else "'"
        return quote + symbol.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote

    lines = []
    by_level = sorted(rules.precedence, key=lambda symbol: rules.precedence[symbol].level)
    for precedence, symbols in groupby(by_level, key=rules.precedence.__getitem__):
        lines.append(f"%{precedence.associativity} {' '.join(map(spell, symbols))}")
    if rules.productions and rules.productions[0].head != rules.start:
        lines.append(f"%start {rules.start}")
    for head, productions in groupby(rules.productions, key=lambda production: production.head):
        bodies = [_body(production, spell) for production in productions]
        is_short = len(head) + sum(len(body) + 3 for body in bodies) < WIDEST_LINE
        bar = " | " if is_short else "\n" + " " * len(head) + "  | "
        lines.append(f"{head} -> {bar.join(bodies)}")
    lines += [f"{head} -> {head}  // derives nothing" for head in _without_rules(rules)]
    return "\n".join(lines)


def _body(production: Production, spell: Callable[[str], str]) -> str:
    text = " ".join(map(spell, production.body)) or EMPTY
    return f"{text} %prec {spell(production.precedence_of)}" if production.precedence_of else text


def _without_rules(rules: Rules) -> list[str]:
    """These need a rule that leads nowhere, or they would be read as terminals."""
    used = {rules.start, *(s for production in rules.productions for s in production.body)}
    return [head for head, productions in rules.by_head.items() if not productions and head in used]


def _reads_back(text: str, rules: Rules) -> bool:
    try:
        again = read_rules(Source(text), Report(), rules.end)
    except CompileError:
        return False
    expected = [(p.head, p.body, p.precedence_of) for p in rules.productions]
    expected += [(head, (head,), None) for head in _without_rules(rules)]
    found = [(p.head, p.body, p.precedence_of) for p in again.productions]
    return found == expected and again.precedence.keys() == rules.precedence.keys()
