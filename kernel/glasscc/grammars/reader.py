"""Read a grammar as people type or paste it. docs/grammar-notation.md lists the notations."""

from collections.abc import Callable
from typing import Literal, cast

from glasscc import limits
from glasscc.diagnostics import Note, Report, nearest
from glasscc.grammars.reading import doubts
from glasscc.grammars.reading.alternatives import alternatives_of
from glasscc.grammars.reading.arrows import read_arrows
from glasscc.grammars.reading.compact import split_words
from glasscc.grammars.reading.draft import Alternative, Draft, Piece, check_size, refuse
from glasscc.grammars.reading.ebnf import expand
from glasscc.grammars.reading.spellings import evened, tidied
from glasscc.grammars.reading.terminators import drop_terminators
from glasscc.grammars.reading.yacc import is_yacc, read_yacc
from glasscc.grammars.rules import EMPTY, Precedence, Production, Rules, numbered
from glasscc.source import Source, Span

Associativity = Literal["left", "right", "nonassoc", "precedence"]


def read_rules(source: Source, report: Report, end: str = "$", ebnf: bool = False) -> Rules:
    check_length(source)
    tidy = tidied(source)
    if is_yacc(tidy, ebnf):
        draft = read_yacc(tidy)
    else:
        draft = read_arrows(tidy, report, ebnf, actions=False)
    report.raise_if_failed()
    if not draft.rules:
        advice = "write a rule on each line, such as `S -> a S b | ε`"
        refuse("this grammar has no rules", Span(source, 0, len(source.text)), advice)
    if not draft.is_yacc:
        drop_terminators(draft.rules, report)
        split_words(draft, tidy.whole_words, report)
        doubts.warn_of_notation(draft, ebnf, report)
    if ebnf:
        _drop_commas(draft)
    names = {*draft.heads, *draft.tokens}
    written = all_alternatives(draft, names, report)
    if ebnf:
        written = expand(written, names, report)
        check_size(written[-1].span, productions=len(written))
    doubts.warn_of_names(draft, written, report)
    return rules_of(draft, written, report, end)


def check_length(source: Source) -> None:
    if len(source.text.encode("utf-8", "replace")) > limits.SOURCE_SIZE:
        limit = f"the limit of {limits.SOURCE_SIZE // limits.MEGABYTE} MB"
        refuse(f"this grammar is longer than {limit}", Span(source, 0, 1))


def all_alternatives(draft: Draft, names: set[str], report: Report) -> list[Alternative]:
    written: list[Alternative] = []
    for rule in draft.rules:
        written += alternatives_of(rule, names, report)
        check_size(rule.head.span, productions=len(written))
    return written


def _drop_commas(draft: Draft) -> None:
    """ISO's EBNF, with `=` for an arrow and its terminals in quotes, joins symbols by commas."""
    if any(piece.kind == "quoted" for rule in draft.rules for piece in rule.body):
        for rule in draft.rules:
            if rule.arrow.text == "=":
                rule.body = [p for p in rule.body if (p.kind, p.text) != ("word", ",")]


def rules_of(draft: Draft, written: list[Alternative], report: Report, end: str = "$") -> Rules:
    """The productions are in the order of `written`, without its actions."""
    source = written[0].span.source
    span = Span(source, written[0].span.start, max(a.span.end for a in written))
    heads = {alternative.head.text: alternative.head for alternative in written}
    end = evened(end)
    _check_heads(draft, heads, end, span, report)
    start = _start_of(draft, heads, report)
    report.raise_if_failed()
    symbol_of = _naming(written, heads, start, end, report)
    precedence = _precedence(draft, symbol_of, report)
    productions = []
    for alternative in written:
        like = alternative.precedence_of
        if like and symbol_of(like) not in precedence:
            advice = f"name it in a line such as `%left {like.span.text}`"
            report.warn(f"`{like.text}` has no precedence to lend", like.span, help=advice)
        body = tuple(map(symbol_of, alternative.symbols))
        lender = symbol_of(like) if like else None
        productions.append(Production(alternative.head.text, body, 0, alternative.span, lender))
    report.raise_if_failed()
    rules = Rules(numbered(productions, start, end), start, span, end, precedence)
    doubts.warn_of_repeats(rules, report)
    doubts.warn_of_marks(written, rules.end, report)
    if draft.is_yacc:
        _warn_of_inner_actions(written, report)
    return rules


def _check_heads(
    draft: Draft, heads: dict[str, Piece], end: str, span: Span, report: Report
) -> None:
    if end.split() != [end] or end == EMPTY:
        report.error(f"`{end}` cannot be the end marker", span, help="try `--end '#'`")
    if end in heads:
        message = f"`{end}` is the end marker, so it cannot have a rule"
        report.error(message, heads[end].span, help="choose another marker with `--end`")
    if EMPTY in heads:
        report.error("`ε` is the empty string, so it cannot have a rule", heads[EMPTY].span)
    for name in draft.tokens:
        if name in heads:
            note = Note(draft.tokens[name].span, "declared here")
            report.error(
                f"`{name}` is declared a terminal, but has a rule", heads[name].span, "", note
            )


def _start_of(draft: Draft, heads: dict[str, Piece], report: Report) -> str:
    if draft.start is None:
        return next(iter(heads))
    if (name := draft.start.text) not in heads:
        advice = f"did you mean `{meant}`?" if (meant := nearest(name, heads)) else ""
        report.error(f"the start symbol `{name}` has no rule", draft.start.span, help=advice)
    return name


def _naming(
    written: list[Alternative], heads: dict[str, Piece], start: str, end: str, report: Report
) -> Callable[[Piece], str]:
    """A terminal that is spelt like a nonterminal, ε or the end marker keeps quotes in its name."""
    symbols = [piece for alternative in written for piece in alternative.symbols]
    markers = [piece for piece in symbols if piece.kind != "quoted" and piece.text == end]
    first, *others = [a.symbols for a in written if a.head.text == start]
    is_used = any(piece.text == start and piece.kind != "quoted" for piece in symbols)
    ends_input = not others and not is_used and markers == list(first[-1:])
    if markers and not ends_input:
        message = f"this `{end}` was read as an ordinary terminal, shown as `'{end}'`"
        advice = f"the end marker can only end the start's one rule, as in `S' -> S {end}`; "
        report.warn(message, markers[0].span, help=advice + "`--end` chooses another marker")
    angled = {piece.text for piece in symbols if piece.kind == "name"}
    bare_heads = {a.head.text for a in written if a.head.kind == "word"}
    # In `<if> ::= if <test> …`, the bare `if` is a terminal.
    shadows = {p.text: p for p in reversed(symbols) if p.kind == "word" and p.text in heads}
    shadows = {name: piece for name, piece in shadows.items() if name not in bare_heads}
    if not angled:
        shadows = {}
    for name, piece in shadows.items():
        message = f"`{name}` was read as a terminal, shown as `'{name}'`"
        report.warn(message, piece.span, help=f"for the nonterminal, write `<{name}>`")

    def symbol_of(piece: Piece) -> str:
        text = piece.text
        if piece.kind == "quoted":
            clashes = text in heads or text in (EMPTY, end) or text != text.strip()
        else:
            clashes = (text == end and not ends_input) or (piece.kind == "word" and text in shadows)
        return f"'{text}'" if clashes else text

    return symbol_of


def _precedence(
    draft: Draft, symbol_of: Callable[[Piece], str], report: Report
) -> dict[str, Precedence]:
    found: dict[str, Precedence] = {}
    for level, (associativity, pieces) in enumerate(draft.levels, 1):
        for piece in pieces:
            if (symbol := symbol_of(piece)) in found:
                report.error(f"`{piece.text}` is given a precedence twice", piece.span)
            found[symbol] = Precedence(level, cast(Associativity, associativity))
    return found


def _warn_of_inner_actions(written: list[Alternative], report: Report) -> None:
    for piece in (p for a in written for p in a.body[:-1] if p.kind == "action"):
        message = "this action inside a rule was dropped, so yacc may see conflicts that we do not"
        advice = "yacc puts a new nonterminal `M -> ε` in its place; write one to do the same"
        report.warn(message, piece.span, help=advice)
