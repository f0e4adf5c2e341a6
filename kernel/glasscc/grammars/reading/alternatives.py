"""Cut a rule at its bars, drop each ε, and write out ranges like `0 | 1 | … | 9`."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from glasscc.diagnostics import Report
from glasscc.grammars.reading.draft import Alternative, Piece, Rule, check_size, refuse
from glasscc.grammars.reading.spellings import EMPTY_WORDS, LIKELY_EMPTY_WORDS
from glasscc.grammars.rules import EMPTY

CLOSERS = {"(": ")", "[": "]", "{": "}"}


def alternatives_of(rule: Rule, names: Collection[str], report: Report) -> list[Alternative]:
    """`names` are the symbols that the grammar defines, which are never spellings of ε."""
    head = rule.head
    if rule.body and rule.body[0].is_operator("|") and rule.arrow.text != ":":
        is_set_apart = rule.body[0].span.line > rule.arrow.span.line
        if is_set_apart:
            message = f"nothing comes before this `|`, so `{head.text}` can be empty"
            advice = "write `ε` to say so, or leave out the first `|`"
            report.warn(message, rule.body[0].span, help=advice)
    found = []
    for index, (before, pieces) in enumerate(cut_at_bars(rule.arrow, rule.body, report)):
        span = pieces[0].span.to(pieces[-1].span) if pieces else before.span
        pieces, precedence_of = _without_precedence(pieces)
        body = tuple(without_empties(pieces, names, report))
        found.append(Alternative(head, body, span if index else head.span.to(span), precedence_of))
    return found


def cut_at_bars(
    opener: Piece, body: list[Piece], report: Report
) -> list[tuple[Piece, list[Piece]]]:
    """Each alternative, after the arrow or bar before it. Bars inside EBNF's brackets stay."""
    found: list[tuple[Piece, list[Piece]]] = [(opener, [])]
    depth = 0
    for piece in body:
        depth += piece.is_operator(*CLOSERS) - piece.is_operator(*CLOSERS.values())
        if piece.is_operator("|") and depth == 0:
            found.append((piece, []))
        else:
            found[-1][1].append(piece)
    written_out: list[tuple[Piece, list[Piece]]] = []
    for index, (bar, pieces) in enumerate(found):
        if len(pieces) == 3 and _is_dots(pieces[1]) and (inner := between(pieces[0], pieces[2])):
            if pieces[0].kind != "quoted":
                advice = f"for a terminal, write `'{pieces[1].text}'`"
                report.warn(
                    "this was read as a range", pieces[0].span.to(pieces[2].span), help=advice
                )
            written_out += [(bar, [piece]) for piece in (pieces[0], *inner, pieces[2])]
        elif len(pieces) == 1 and _is_dots(pieces[0]):
            ends = [p for _, near in found[max(index - 1, 0) : index + 2] for p in near]
            inner = between(ends[0], ends[2]) if len(ends) == 3 and ends[1] is pieces[0] else []
            written_out += [(bar, [replace(piece, span=pieces[0].span)]) for piece in inner]
            if not inner:
                message = f"`{pieces[0].text}` was read as a terminal"
                advice = "it fills in only a range of letters or numbers, as in `0 | 1 | ... | 9`"
                report.warn(message, pieces[0].span, help=advice)
                written_out.append((bar, pieces))
        else:
            written_out.append((bar, pieces))
        check_size(bar.span, productions=len(written_out))
    return written_out


def _is_dots(piece: Piece) -> bool:
    return piece.kind == "word" and re.fullmatch(r"\.{2,6}|[…⋯]{1,2}", piece.text) is not None


def between(low: Piece, high: Piece) -> list[Piece]:
    """The letters or numbers strictly between two others."""
    ends, span = f"{low.text} {high.text}", low.span.to(high.span)
    if re.fullmatch(r"[0-9]{1,3} [0-9]{1,3}", ends):
        texts = [str(number) for number in range(int(low.text) + 1, int(high.text))]
    elif re.fullmatch(r"[a-z] [a-z]|[A-Z] [A-Z]", ends):
        texts = [chr(code) for code in range(ord(low.text) + 1, ord(high.text))]
    else:
        texts = []
    return [Piece("quoted", text, span) for text in texts]


def _without_precedence(pieces: list[Piece]) -> tuple[list[Piece], Piece | None]:
    places = [index for index, piece in enumerate(pieces) if piece.is_operator("%prec")]
    if not places:
        return pieces, None
    at = places[-1]
    if len(places) > 1:
        refuse("an alternative can have only one `%prec`", pieces[at].span)
    if at + 1 == len(pieces) or pieces[at + 1].kind == "action":
        refuse("`%prec` needs a terminal after it", pieces[at].span)
    return pieces[:at] + pieces[at + 2 :], pieces[at + 1]


def without_empties(pieces: list[Piece], names: Collection[str], report: Report) -> list[Piece]:
    is_alone = sum(piece.kind != "action" for piece in pieces) == 1

    def is_empty(piece: Piece) -> bool:
        if piece.kind not in ("word", "name") or piece.text in names:
            return piece.kind == "quoted" and not piece.text
        word = piece.text.lower()
        if is_alone and word in LIKELY_EMPTY_WORDS and piece.kind == "word":
            advice = f"write `ε` to say so, or `'{piece.text}'` for a terminal"
            report.warn(f"`{piece.text}` was read as the empty string", piece.span, help=advice)
        is_always_empty = word in (EMPTY, "epsilon", "%empty")
        return is_always_empty or (is_alone and word in EMPTY_WORDS | LIKELY_EMPTY_WORDS)

    for piece, following in pairwise(pieces):
        if following.is_operator("*", "+", "?") and is_empty(piece):
            refuse(f"`{following.text}` needs a symbol before it, not ε", following.span)
    return [piece for piece in pieces if not is_empty(piece)]
