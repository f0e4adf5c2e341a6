"""How a grammar was read: the lines above every other picture."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from glasscc.grammars.grammar import Grammar
from glasscc.grammars.rules import EMPTY, Production, Rules
from glasscc_widgets.figure import shortened
from glasscc_widgets.markup import Content, tag
from glasscc_widgets.picture import Picture, picture
from glasscc_widgets.scene import Piece
from glasscc_widgets.tables import LEFT, columns, padded, text_table

MOST_RULES, MOST_SYMBOLS, LONGEST_SYMBOL = 1_000, 200, 60
MOST_SHOWN = 8_000  # symbols, in all the rules together
WIDEST = 110  # characters, across all the columns of rules

Line = list[Piece]


def written(symbol: str) -> str:
    """In quotes where it would otherwise pass for two symbols, for none, or for a bar."""
    is_plain = symbol.split() == [symbol] and symbol not in (EMPTY, "|") and symbol.isprintable()
    return shortened(symbol if is_plain else repr(symbol), LONGEST_SYMBOL)


def listed(symbols: Sequence[str], most: int = MOST_SYMBOLS, between: str = " ") -> str:
    rest = f"{between}… ({len(symbols):,} in all)" if len(symbols) > most else ""
    return between.join(map(written, symbols[:most])) + rest


def coloured(rules: Rules, symbol: str, key: str = "") -> Piece:
    """In the colour that it has in a tree."""
    return Piece(written(symbol), key, "blue" if symbol in rules.by_head else "green")


def spans(line: Line) -> Content:
    return [tag("span", piece.text, class_=f"gc-{piece.colour}") for piece in line]


def reading(
    grammar: Grammar, heading: str = "Read as", tokens: Sequence[str] | None = None
) -> Picture:
    rules = grammar.rules
    shown = _first_productions(rules)
    facts = list(_facts(rules, tokens))
    if len(shown) < len(rules.productions):
        more = f"… the first {len(shown):,} of {len(rules.productions):,} productions"
        facts.insert(0, ("", [Piece(more, colour="quiet")]))
    lines = _lines(rules, shown)
    widest = max((columns(_plain(line)) for line in lines), default=0)
    height = max(3, ceil(len(shown) / min(4, max(1, WIDEST // (widest + 4)))))
    blocks = (
        tag("pre", ((spans(line), "\n") for line in _lines(rules, shown[top : top + height])))
        for top in range(0, len(shown), height)
    )
    cells = [(heading, tag("div", blocks, class_="gc-rules"))]
    cells += [(name, tag("code", spans(line))) for name, line in facts]
    rows = (tag("tr", (tag("td", cell, style=LEFT) for cell in row)) for row in cells)
    body = tag("div", tag("table", rows, style="margin-left:0"), class_="gc-reading")
    named = [(heading * (place == 0), line) for place, line in enumerate(lines)]
    text = text_table([(name, _plain(line)) for name, line in (*named, *facts)])
    return picture(body, text, styles=["grammar_cell.css"])


def _plain(line: Line) -> str:
    return "".join(piece.text for piece in line)


def _first_productions(rules: Rules) -> list[Production]:
    shown, room = [], MOST_SHOWN
    for production in rules.productions[:MOST_RULES]:
        if (room := room - min(len(production.body), MOST_SYMBOLS)) < 0:
            break
        shown.append(production)
    return shown


def _lines(rules: Rules, productions: Sequence[Production]) -> list[Line]:
    """With their arrows one above another."""
    digits = max((len(str(p.number)) for p in productions), default=0)
    width = max((columns(written(p.head)) for p in productions), default=0)
    lines = []
    for production in productions:
        line = [
            Piece(f"({production.number}) ".rjust(digits + 3), colour="quiet"),
            Piece(padded(written(production.head), width), colour="blue"),
            Piece(" →"),
        ]
        for symbol in production.body[:MOST_SYMBOLS]:
            line.append(Piece(f" {written(symbol)}", colour=coloured(rules, symbol).colour))
        if not 0 < len(production.body) <= MOST_SYMBOLS:
            line.append(Piece(" …" if production.body else f" {EMPTY}", colour="quiet"))
        if production.precedence_of:
            line.append(Piece(f"  %prec {written(production.precedence_of)}", colour="quiet"))
        lines.append(line)
    return lines


def _facts(rules: Rules, tokens: Sequence[str] | None) -> Iterator[tuple[str, Line]]:
    terminals = Piece(listed(rules.terminals, between="  "), colour="green")
    yield "Terminals", [terminals if rules.terminals else Piece("(none)", colour="quiet")]
    remarks = ["already augmented"] * (rules.goal in rules.productions)
    remarks += [f"the end marker is {written(rules.end)}"] * (rules.end != "$")
    remark = Piece(f"  ({'; '.join(remarks)})" * bool(remarks), colour="quiet")
    yield "Start", [coloured(rules, rules.start), remark]
    ranked = sorted(rules.precedence, key=lambda terminal: rules.precedence[terminal].level)
    levels = [
        (level, list(group)) for level, group in groupby(ranked, rules.precedence.__getitem__)
    ]
    for place, (level, group) in enumerate(levels[:MOST_SYMBOLS]):
        ends = {0: "  (binds loosest)", len(levels) - 1: "  (binds tightest)"} if levels[1:] else {}
        line = [Piece(f"%{level.associativity} "), Piece(listed(group), colour="green")]
        yield "Precedence" * (place == 0), [*line, Piece(ends.get(place, ""), colour="quiet")]
    if tokens is not None:
        yield "Input", [Piece(listed(tokens, 60) or EMPTY)]
