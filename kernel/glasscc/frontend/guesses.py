"""Repairs that need no insight: add a token, drop a token or, failing those, skip a statement."""

from collections.abc import Iterator

from glasscc.diagnostics import Diagnostic, Note
from glasscc.frontend.recovery import Repair, Stuck
from glasscc.frontend.tokens import (
    END,
    INVALID,
    KEYWORDS,
    LITERALS,
    PUNCTUATORS,
    SKIPPED,
    TYPE_WORDS,
    Token,
    just_after,
    made_up,
    quoted,
)

_OPERANDS = ("ID", *LITERALS)
_CLOSER_OF = {"LPAREN": ")", "LBRACKET": "]"}
_BEGINS_STATEMENT = TYPE_WORDS | {"IF", "FOR", "WHILE", "DO", "SWITCH", "RETURN", "CASE"}


def edit(stuck: Stuck, diagnostic: Diagnostic, start: int, end: int, text: str = "") -> Repair:
    """Write the tokens of `text`, which has spaces between them, from `start` up to `end`."""
    span = stuck[start].span if end > start or not start else just_after(stuck[start - 1])
    tokens = [
        Token(word, "", span) if word in (INVALID, SKIPPED) else made_up(word, span)
        for word in text.split()
    ]
    return Repair(diagnostic, start, end, tokens)


def starts_line(stuck: Stuck, index: int) -> bool:
    return stuck[index].kind == END or stuck[index].span.line != just_after(stuck[index - 1]).line


def missing(stuck: Stuck, text: str, index: int, *notes: Note) -> Repair:
    """Insert `text`. It belongs just after the previous token, which may be on an earlier line."""
    before, shown = stuck[index - 1], text.replace(" ", "")
    message = f"missing `{shown}` after {quoted(before)}"
    help = ""
    if text == ";" and before.kind == "RBRACE":
        help = "a struct, an enum or an initialiser list ends with `};`"
    diagnostic = Diagnostic(message, just_after(before), f"add `{shown}` here", notes, help)
    return edit(stuck, diagnostic, index, index, text)


def semicolons_at_line_ends(stuck: Stuck) -> Iterator[Repair]:
    """The parser may be a little way into the next line before it notices."""
    for index in range(stuck.at, max(stuck.start, stuck.at - 4), -1):
        if starts_line(stuck, index):
            yield missing(stuck, ";", index)
            return


def guess(stuck: Stuck) -> Repair:
    """The small edit that lets the parser get furthest, or else a skip."""
    repair = stuck.best(_small_edits(stuck), at_least=3)
    if repair is None:
        return skip(stuck, _expected(stuck))
    return repair if _is_safe(stuck, repair) else skip(stuck, repair.diagnostic)


def _small_edits(stuck: Stuck) -> Iterator[Repair]:
    """The likelier first."""
    at, token, before = stuck.at, stuck[stuck.at], stuck[stuck.at - 1]
    opener = _open_bracket(stuck)
    for index in (at, at - 1):
        if stuck[index].kind == INVALID:
            yield Repair(None, index, index + 1)

    if opener is not None:
        closer = _CLOSER_OF[stuck[opener].kind]
        note = Note(stuck[opener].span, "opened here")
        if stuck[opener - 1].kind == "ID" and closer == ")":
            yield missing(stuck, ",", at)
        for index in range(opener + 1, at):  # in `a[i = 0;`, the `]` was not meant to come last
            if closer == "]" and stuck[index].kind in ("ASSIGN", "OP_ASSIGN", "LBRACKET", "DOT"):
                yield missing(stuck, closer, index, note)
                break
        for text in (closer, f"{closer} )", f"{closer} ;"):
            yield missing(stuck, text, at, note)
        if token.kind in ("RPAREN", "RBRACKET", "RBRACE"):
            message = f"{quoted(stuck[opener])} is closed by {quoted(token)}, not by `{closer}`"
            yield edit(stuck, Diagnostic(message, token.span, "", (note,)), at, at + 1, closer)

    if token.kind in _OPERANDS and stuck.could_read("SLASH", at):
        is_declaration = stuck[stuck.start].kind in TYPE_WORDS
        if is_declaration and token.kind == "ID" and stuck[at + 1].kind == "ASSIGN":
            yield missing(stuck, ",", at)
        if stuck[at + 1].kind in ("ASSIGN", "OP_ASSIGN", "LPAREN", "INCREMENT", "DECREMENT"):
            yield missing(stuck, ";", at)
        if not stuck.could_read("RBRACE", at):
            message = f"an operator is missing between {quoted(before)} and {quoted(token)}"
            yield edit(stuck, Diagnostic(message, token.span), at, at, "+")
    for typed, meant in ((";", ":"), (":", ";"), (";", ","), (",", ";"), (".", ";")):
        for index in (at, at - 1):
            if stuck[index].text == typed and (meant != ";" or starts_line(stuck, index + 1)):
                diagnostic = Diagnostic(f"this `{typed}` should be `{meant}`", stuck[index].span)
                yield edit(stuck, diagnostic, index, index + 1, meant)
    if at > stuck.start and before.kind not in (*TYPE_WORDS, "RETURN"):
        for text in (",", ";", ":") if token.kind in _OPERANDS else (";", ",", ":"):
            yield missing(stuck, text, at)
    if before.kind in ("ID", "FOR") and token.kind != "RPAREN":
        yield missing(stuck, "(", at)

    if before.kind == "COMMA":
        yield edit(stuck, Diagnostic("nothing follows this `,`", before.span), at - 1, at)
    if at > stuck.start:
        message = f"a value is missing between {quoted(before)} and {quoted(token)}"
        yield edit(stuck, Diagnostic(message, token.span), at, at, INVALID)
    elif token.kind in ("RBRACE", END):
        message = f"a statement is missing after {quoted(before)}"
        yield edit(stuck, Diagnostic(message, just_after(before)), at, at, SKIPPED)
    is_brace = token.kind in ("LBRACE", "RBRACE")  # those are in pairs by now
    is_end = token.kind == "SEMICOLON" and stuck[at + 1].kind not in ("RPAREN", "RBRACKET")
    if (token.text in PUNCTUATORS or token.text in KEYWORDS) and not is_brace and not is_end:
        message = f"{quoted(token)} does not belong here"
        if token.kind in ("RPAREN", "RBRACKET") and opener is None:
            message = f"this {quoted(token)} has nothing to close"
        yield edit(stuck, Diagnostic(message, token.span), at, at + 1)


def _is_safe(stuck: Stuck, repair: Repair) -> bool:
    """Whether the checker may see the result. If not, it would blame the user for our guess."""
    if repair.tokens:
        return repair.tokens[0].kind != "PLUS"
    removed = stuck[repair.start]
    return removed.kind in ("COMMA", "SEMICOLON", INVALID) or removed.text in KEYWORDS


def _open_bracket(stuck: Stuck) -> int | None:
    depth = 0
    for index in range(stuck.at - 1, stuck.start - 1, -1):
        depth += (stuck[index].kind in ("RPAREN", "RBRACKET")) - (stuck[index].kind in _CLOSER_OF)
        if depth < 0:
            return index
    return None


def _expected(stuck: Stuck) -> Diagnostic:
    """What can be said of any error."""
    at, token = stuck.at, stuck[stuck.at]
    if at == stuck.start:
        what = "a statement" if stuck.could_read("RETURN", at) else "a field"
    elif stuck.could_read("INTEGER", at):
        what = "a value"
    elif stuck.could_read("ID", at):
        what = "a name"
    elif stuck.could_read("INT", at):
        what = "a type"
    else:
        texts = (";", ")", "]", "}", ":", "{", "(", "while", ",", "=")
        fitting = (f"`{t}`" for t in texts if stuck.could_read(made_up(t, token.span).kind, at))
        what = next(fitting, "something else")
    return Diagnostic(f"expected {what}, but found {quoted(token)}", token.span)


def skip(stuck: Stuck, diagnostic: Diagnostic | None, end: int | None = None) -> Repair:
    """Give up on the statement, but remember the names that it may have declared."""
    start = stuck.start
    if stuck[start].kind == END:
        return Repair(diagnostic, start, start, [made_up("}", stuck[start].span)])
    end = end or _end_of_statement(stuck)
    names: dict[str, None] = {}
    for index in range(start, end):
        token = stuck[index]
        if token.kind == "LBRACE" and stuck[index - 1].kind == "RPAREN":
            break  # what a body declares is not seen outside it
        if token.kind in ("ID", SKIPPED):
            names.update(dict.fromkeys(token.text.split()))
    span = stuck[start].span.to(stuck[end - 1].span)
    return Repair(diagnostic, start, end, [Token(SKIPPED, " ".join(names), span)])


def _end_of_statement(stuck: Stuck) -> int:
    braces = parentheses = 0
    in_for = in_body = False
    index = stuck.start
    while (kind := stuck[index].kind) != END:
        before, after = stuck[index - 1].kind, stuck[index + 1].kind
        is_first = index == stuck.start
        if not braces and not is_first and index >= stuck.at:
            is_new = kind in _BEGINS_STATEMENT and index > stuck.at and starts_line(stuck, index)
            is_continued = before in ("RPAREN", "ELSE", "COMMA", "LPAREN", "RBRACE")
            if kind == "RBRACE" or (is_new and not is_continued):
                break
        if kind == "LBRACE" and not braces:
            in_body, in_for = before in ("RPAREN", "ELSE", "DO") or after == "RBRACE", False
            in_body |= stuck[stuck.start].kind in ("IF", "WHILE", "FOR", "SWITCH")
        braces += (kind == "LBRACE") - (kind == "RBRACE")
        parentheses += (kind == "LPAREN") - (kind == "RPAREN")
        in_for = kind == "FOR" or (in_for and parentheses > 0)
        index += 1
        if braces <= 0 and index > stuck.at and after != "ELSE":
            is_do = stuck[stuck.start].kind == "DO" and after == "WHILE"
            is_last_brace = kind == "RBRACE" and (in_body or braces < 0 or after in TYPE_WORDS)
            if not is_do and (is_last_brace or (kind == "SEMICOLON" and not in_for)):
                break
    return index
