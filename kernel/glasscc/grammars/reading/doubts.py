"""Warn of what is legal, but probably not what the writer meant."""

import re
from itertools import pairwise

from glasscc.diagnostics import Note, Report, nearest
from glasscc.grammars.reading.alternatives import CLOSERS
from glasscc.grammars.reading.compact import KEYWORDS, LETTER_NAME
from glasscc.grammars.reading.draft import Alternative, Draft, Piece, Rule
from glasscc.grammars.rules import ERROR, Production, Rules

MOST_COMPARISONS = 20_000  # of names with one another; a huge grammar gets fewer suggestions


def warn_of_repeats(rules: Rules, report: Report) -> None:
    seen: dict[tuple[str, tuple[str, ...]], Production] = {}
    for production in rules.productions:
        first = seen.setdefault((production.head, production.body), production)
        if first is not production:
            message = f"`{production}` is written twice, which makes two trees wherever it is used"
            advice = "leave one out; if a `|` here is a terminal, write `'|'`"
            note = Note(first.span, "first written here")
            report.warn(message, production.span, "", note, help=advice)


def warn_of_names(draft: Draft, written: list[Alternative], report: Report) -> None:
    heads = {alternative.head.text: alternative.head for alternative in written}
    symbols = [piece for alternative in written for piece in alternative.symbols]
    used = {piece.text for piece in symbols}
    unused = [head for head in list(heads)[1:] if head not in used]
    explained = {diagnostic.span for diagnostic in report.diagnostics}
    undefined: dict[str, Piece] = {}
    for piece in symbols:
        is_known = piece.text in heads or piece.text in draft.tokens or piece.text == ERROR
        if piece.kind != "quoted" and not is_known:
            undefined.setdefault(piece.text, piece)
    has_capitals = all(head[0].isupper() for head in heads)
    may_compare = len(undefined) * len(heads) <= MOST_COMPARISONS
    for name, piece in undefined.items():
        if piece.span in explained:
            continue
        meant = None
        if may_compare and len(name) > 2 and name not in KEYWORDS and name[0].isalpha():
            meant = _misspelling_of(name, list(heads), unused)
        stem = re.sub(r"(?:['\d₀-₉]|_\d)+$", "", name[:200])
        is_like_head = has_capitals and re.fullmatch(rf"{LETTER_NAME}|[A-Z][a-z]\w*'*", name)
        is_undeclared = draft.is_yacc and draft.tokens and name[0].isalpha()
        if meant or is_like_head or is_undeclared or piece.kind == "name" or stem in heads:
            meant = meant or (stem if stem in heads else None)
            advice = f"did you mean `{meant}`?" if meant else "give it a rule"
            advice += (
                f' If it is a terminal, write `"{name}"`' if meant else ", or put it in quotes"
            )
            message = f"`{name}` has no rule, so it was read as a terminal"
            report.warn(message, piece.span, help=advice)
        elif re.fullmatch(r"\\[A-Za-z]{2,}|[∅Øϕφ]", name):
            advice = "write the symbol itself, or `ε` for the empty string"
            report.warn(f"`{name}` was read as a terminal", piece.span, help=advice)
        elif len(name) > 1 and '"' in name:
            advice = "a quoted terminal starts right after its quote, with no blank"
            report.warn(f"`{name}` was read as a terminal, quote and all", piece.span, help=advice)
    for name in heads:
        if re.fullmatch(r"[A-Za-z]{2,3}", name) and _is_made_of_others(name, heads, used):
            message = f"`{name}` was read as one nonterminal"
            advice = "a context-free rule has one symbol on its left side"
            report.warn(message, heads[name].span, help=advice)


def _is_made_of_others(name: str, heads: dict[str, Piece], used: set[str]) -> bool:
    """As in `aS -> Sb`; or as in `bB -> bb`, among rules that were typed without blanks."""
    if any(c in heads for c in name) and all(c in heads or c in used for c in name):
        return True
    is_inside_word = any(name in word and word != name and len(word) < 6 for word in used)
    return bool(re.search("[a-z][A-Z]|^[A-Z]{2}$", name)) and name not in used and is_inside_word


def warn_of_marks(written: list[Alternative], end: str, report: Report) -> None:
    """Some courses write `/` for the bar, and `#` for ε or for the end of the input."""
    for alternative in written:
        plain = [piece for piece in alternative.symbols if piece.kind != "quoted"]
        texts = [piece.text for piece in alternative.symbols]
        for piece in plain:
            after = piece.span.source.text[piece.span.end : piece.span.end + 3].lstrip(" ")
            if piece.text == "/" and after.startswith(("ε", "λ", "ϵ")):
                advice = "alternatives are separated by `|`"
            elif texts == ["#"] and piece.text != end and _is_last(piece):
                advice = f"the empty string is `ε`; for a terminal, write `'{piece.text}'`"
            elif piece.text == "#" != end and alternative is written[0] and piece is plain[-1]:
                advice = "if it marks the end of the input, add `--end '#'`"
            else:
                continue
            report.warn(f"this `{piece.text}` was read as a terminal", piece.span, help=advice)


def _is_last(piece: Piece) -> bool:
    """Where books put the empty alternative: after a bar, at the end of a line."""
    text, start, end = piece.span.source.text, piece.span.start, piece.span.end
    return (
        text[max(0, start - 4) : start].rstrip().endswith("|")
        and not text[end : end + 4].partition("\n")[0].strip()
    )


def _misspelling_of(name: str, heads: list[str], unused: list[str]) -> str | None:
    if meant := nearest(name, unused):
        return meant
    # `NUM` beside `num` is yacc's custom; `Expr` or `exrp` beside `expr` is a slip.
    alike = [h for h in heads if abs(len(h) - len(name)) <= 1 and h.isupper() == name.isupper()]
    meant = nearest(name, alike)
    is_close = meant and len(set(meant.lower()) ^ set(name.lower())) <= 1
    return meant if is_close else None


def warn_of_notation(draft: Draft, ebnf: bool, report: Report) -> None:
    """Of EBNF, actions and comments that were taken for terminals."""
    pieces = [piece for rule in draft.rules for piece in rule.body]
    quotes_marks = any(
        p.kind == "quoted" and p.span.text[0] in "'\"" and p.text in "()+*,;=" for p in pieces
    )
    for rule in [] if ebnf else draft.rules:
        if piece := _sign_of_ebnf(rule, quotes_marks):
            message = f"this looks like EBNF, but `{piece.text}` was read as a terminal"
            advice = f"add `--ebnf`, or write `'{piece.text}'` if it is a terminal"
            report.warn(message, piece.span, help=advice)
            break
    for piece, following in pairwise(pieces):
        if piece.kind != "word" or piece.text not in ("#", "{", "'", '"'):
            continue
        rest = piece.span.source.text[piece.span.start : piece.span.start + 200].partition("\n")[0]
        if re.match(r"# ?[a-z]{3,}( [a-z]+)+\s*$", rest):
            advice = "start a comment with `//`"
        elif re.match(r"\{[^}]*(\$\$|\w\.\w+ *:?=|print\w*\()", rest):
            advice = "actions are dropped only from yacc's rules, so leave this one out"
        elif piece.text == following.text and piece.text in "'\"":
            advice = "for a blank, use a name such as `space`"
        else:
            continue
        report.warn(f"this `{piece.text}` was read as a terminal", piece.span, help=advice)


def _sign_of_ebnf(rule: Rule, quotes_marks: bool) -> Piece | None:
    body = rule.body
    open_brackets: list[int] = []
    last_bar = -1
    for index, piece in enumerate(body):
        before, after = body[index - 1] if index else None, body[index + 1 : index + 2]
        if piece.is_operator("|"):
            last_bar = index
        if piece.kind != "word":
            continue
        if quotes_marks and piece.text in ("{", "[", "*", "+", "?"):
            return piece
        if re.fullmatch(r"\w{2,}[*?]|\w{2,}\+|\w\?", piece.text):
            return Piece("word", piece.text[-1], piece.span.last_character)
        if piece.text in ("*", "+", "?") and before and before.touches(piece):
            is_infix = after and after[0].kind != "operator" and piece.touches(after[0])
            is_operand = len(before.text) > 1 or before.text in ")]}" or piece.text == "?"
            if is_operand and not is_infix:
                return piece
        if piece.text in CLOSERS:
            open_brackets.append(index)
        elif piece.text in CLOSERS.values() and open_brackets:
            opener = body[start := open_brackets.pop()]
            if CLOSERS[opener.text] != piece.text:
                return None
            inside = [p.text for p in body[start + 1 : min(index, start + 4)]]
            repeats = opener.text == "{" and start and body[start - 1].text == body[index - 1].text
            is_option = opener.text == "[" and (inside[:1] == ["else"] or inside[1:2] == ["-"])
            spans_bar = start + 1 < last_bar < index - 1
            if spans_bar or (len(inside) > 1 and (repeats or is_option)):
                return opener
    return None
