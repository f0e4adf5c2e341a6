"""Mistakes inside one token: pasted punctuation, unclosed quotes, characters that are not C."""

import re
import unicodedata

from glasscc.diagnostics import Note, Report
from glasscc.frontend.lexer import LOOKALIKES, TRIGRAPH
from glasscc.frontend.tokens import INVALID, Token, just_after, made_up, quoted
from glasscc.source import Span

_DOUBLE_QUOTES = '"“”„＂'
_KEEP_THEIR_TEXT = {"STRING", "CHARACTER", "UNCLOSED", "UNCLOSED_COMMENT", "TRIGRAPH"}
_NEVER_C = {"UNCLOSED", "UNCLOSED_COMMENT", "TRIGRAPH", "STRAY", "HASH", "PASTE"}
_WRITTEN_AS = {"≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "…": "..."}


def straighten(token: Token, report: Report) -> Token:
    """Report punctuation that only looks like C's, and carry on with what was meant."""
    if token.text.isascii() or token.kind in _KEEP_THEIR_TEXT:
        return token
    if token.kind == "CURLY":
        quote, kind = ('"', "STRING") if token.text[0] in _DOUBLE_QUOTES else ("'", "CHARACTER")
        meant = token._replace(kind=kind, text=quote + token.text[1:-1] + quote)
        message = f"{quoted(token)} has curly or full-width quotes, but C needs straight ones"
        report.error(message, token.span, help=f"write {quoted(meant)}")
        return meant
    if token.text in _WRITTEN_AS:
        meant = made_up(_WRITTEN_AS[token.text], token.span)
    else:
        meant = token._replace(text=token.text.translate(LOOKALIKES))
    if meant.text != token.text:
        odd = next(c for c in token.text if c not in meant.text)
        message = f"{quoted(token)} is not the {quoted(meant)} that C uses"
        report.error(message, token.span, _name_of(odd), help=f"write {quoted(meant)}")
    return meant


def screen(tokens: list[Token], report: Report) -> list[Token]:
    """Report each token that no C program holds, and leave an INVALID one in its place."""
    screened = []
    odd_names: set[str] = set()
    unclosed_on = -2  # the line of the last unclosed quote
    for token in tokens:
        if token.kind == "ID":
            if (not token.text.isascii() or "$" in token.text) and token.text not in odd_names:
                odd_names.add(token.text)
                message = f"{quoted(token)}: names with `$` or non-ASCII letters"
                help = "use letters from a to z, digits and `_`; a comment starts with `//`"
                report.error(f"{message} are not in this subset", token.span, help=help)
        elif token.kind in _NEVER_C:
            # A string broken over two lines has an odd quote on each, and is one mistake.
            if token.kind != "UNCLOSED" or token.span.line != unclosed_on + 1:
                report_broken(token, report)
                unclosed_on = token.span.line if token.kind == "UNCLOSED" else unclosed_on
            token = token._replace(kind=INVALID)
        elif "??" in token.text and re.search(TRIGRAPH, token.text):
            report_broken(token, report)
        screened.append(token)
    return screened


def report_broken(token: Token, report: Report) -> None:
    source, start, _ = span = token.span
    match token.kind:
        case "UNCLOSED_COMMENT":
            end = len(source.text.rstrip())
            note = Note(Span(source, end, end), "still open at the end of the code")
            opening = Span(source, start, start + 2)
            report.error("this comment is never closed", opening, "", note, help="end it with `*/`")
        case "UNCLOSED":
            what, quote = ("string", '"') if token.text[0] in _DOUBLE_QUOTES else ("character", "'")
            note = Note(just_after(token), "still open at the end of the line")
            message = f"this {what} has no closing `{quote}`"
            report.error(message, Span(source, start, start + 1), "it starts here", note)
        case "HASH" | "PASTE":
            help = "a directive such as `#define` needs a line of its own; comments start with `//`"
            report.error(f"{quoted(token)} does not belong here", span, help=help)
        case "STRAY":
            shown = quoted(token) if token.text.isprintable() else f"U+{ord(token.text):04X}"
            help = "an escape such as `\\n` belongs inside quotes" if token.text == "\\" else ""
            message = f"the character {shown} has no meaning in C"
            report.error(message, span, _name_of(token.text), help=help)
        case _:
            trigraph = re.findall(TRIGRAPH, token.text)[0]
            label = f"C reads `{trigraph}` as one character"
            help = f"inside quotes, write `?\\{trigraph[1:]}`"
            report.error("trigraphs are not in this subset", span, label, help=help)


def _name_of(character: str) -> str:
    return unicodedata.name(character, "an invisible character").lower()
