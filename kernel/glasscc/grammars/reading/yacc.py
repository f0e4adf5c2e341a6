"""Read a yacc or Bison file: its declarations and its rules, but none of its C."""

import re
from collections.abc import Iterator
from dataclasses import replace

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.reading.draft import Draft, Piece, Rule, check_size, refuse
from glasscc.grammars.reading.spellings import ARROW, NAME, Tidy, unquoted

ASSOCIATIVITIES = ("%left", "%right", "%nonassoc", "%precedence")
_STRING = r"""'(?:\\.|[^'\\\n]){1,200}'|"(?:\\.|[^"\\\n]){0,2000}\""""
_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_IN_ACTION = re.compile(rf"(?<!\w)(?:{_STRING})|{_COMMENT}|[{{}}]", re.S)
_TOKEN = re.compile(
    rf"(?P<skipped>\s+|{_COMMENT}|%\{{.*?(?:%\}}|\Z)|<[\w:*&<> ]{{0,80}}>|(?<=[\w'}}])\[\w+\])"
    rf"|(?P<quoted>{_STRING})|(?P<word>{NAME}|\d\w*|%empty\b)|(?P<operator>%%|%[\w-]+|.)",
    re.S,
)


def action_at(tidy: Tidy, start: int) -> tuple[Piece, int]:
    """The `{ … }` that opens at `start`, and its end. Its strings and comments may hold braces."""
    depth = 0
    for match in _IN_ACTION.finditer(tidy.text, start):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0:
            span = tidy.span(start, match.end())
            return Piece("action", span.text[1:-1], span), match.end()
    span = tidy.span(start, start + 1)
    raise CompileError(Diagnostic("this action's `{` is never closed", span))


def is_yacc(tidy: Tidy, ebnf: bool) -> bool:
    if divider := re.search(r"(?m)^[ \t]*%%(?!\w)", tidy.text):
        rest = tidy.text[divider.end() :].lstrip()
        return not re.match(rf"\S{{1,80}}?[ \t]*{ARROW}", rest)
    if ebnf or not re.search(rf"(?m)^[ \t]*{NAME}\s*:(?![:=])", tidy.text):
        return False
    # Rules pasted without their `%%` are yacc's if they have actions and nothing foreign.
    try:
        pieces = list(_pieces(tidy))
    except CompileError:
        return False
    marks = {piece.text[0] for piece in pieces if piece.kind == "operator"}
    has_code = any(p.kind == "action" and re.search(r"[$;(=]", p.text) for p in pieces)
    return has_code and marks <= set(":|;%")


def _pieces(tidy: Tidy) -> Iterator[Piece]:
    position = dividers = count = 0
    while dividers < 2 and (match := _TOKEN.match(tidy.text, position)):
        span, position = tidy.span(*match.span()), match.end()
        if match.lastgroup == "skipped":
            for opener, closer in (("/*", "*/"), ("%{", "%}")):
                if match[0].startswith(opener) and not match[0].endswith(closer):
                    refuse(f"this `{opener}` is never closed", span, f"end it with `{closer}`")
            continue
        check_size(span, symbols=(count := count + 1))
        if match[0] == "{":
            action, position = action_at(tidy, match.start())
            yield action
        elif match.lastgroup == "quoted":
            yield Piece("quoted", unquoted(span.text), span)
        else:
            dividers += match[0] == "%%"
            yield Piece("word" if match.lastgroup == "word" else "operator", match[0], span)


def read_yacc(tidy: Tidy) -> Draft:
    draft = Draft(is_yacc=True)
    pieces = list(_pieces(tidy))
    aliases: dict[str, str] = {}
    index = next((i for i, piece in enumerate(pieces) if piece.is_operator("%%")), 0)
    _declare(pieces[:index], draft, aliases)
    rule = None
    while index < len(pieces):
        piece = pieces[index]
        if _starts_rule(pieces, index):
            draft.rules.append(rule := Rule(piece, pieces[index := index + 1]))
        elif piece.is_operator(";", "%%"):
            rule = None
        elif piece.is_operator("|") and draft.rules:
            (rule := draft.rules[-1]).body.append(piece)
        elif piece.is_operator("%dprec", "%merge"):
            refuse(f"`{piece.text}` is for GLR parsers, which are not built here", piece.span)
        elif piece.kind == "operator" and piece.text[1:] and piece.text != "%prec":
            end = index + 1
            while end < len(pieces) and not pieces[end].is_operator(";"):
                if _starts_rule(pieces, end):
                    break
                end += 1
            _declare(pieces[index:end], draft, aliases)
            index = end - 1
        elif rule is None:
            refuse(f"a rule should start here, with a name and `:`, not `{piece.text}`", piece.span)
        elif piece.kind == "operator" and piece.text != "%prec":
            advice = "put a terminal in quotes, as in `'+'`; yacc has no EBNF"
            refuse(f"`{piece.text}` cannot stand bare in a yacc rule", piece.span, advice)
        else:
            rule.body.append(piece)
        index += 1
    for symbols in (*(rule.body for rule in draft.rules), *(level for _, level in draft.levels)):
        symbols[:] = [_by_name(piece, aliases) for piece in symbols]
    return draft


def _starts_rule(pieces: list[Piece], index: int) -> bool:
    following = pieces[index + 1 : index + 2]
    return pieces[index].kind == "word" and any(piece.is_operator(":") for piece in following)


def _by_name(piece: Piece, aliases: dict[str, str]) -> Piece:
    if piece.kind == "quoted" and piece.span.text[0] == '"' and piece.text in aliases:
        return replace(piece, kind="word", text=aliases[piece.text])
    return piece


def _declare(pieces: list[Piece], draft: Draft, aliases: dict[str, str]) -> None:
    directive, last_name = "", ""
    for piece in pieces:
        if piece.kind == "operator" and piece.text.startswith("%"):
            directive, last_name = piece.text, ""
            if directive in ASSOCIATIVITIES:
                draft.levels.append((directive[1:], []))
        elif piece.is_operator(":") and directive != "%define":
            refuse("this rule stands among the declarations", piece.span, "put `%%` above it")
        elif piece.kind == "operator" and directive in ASSOCIATIVITIES and piece.text not in ",;":
            refuse(f"`{piece.text}` needs quotes in a yacc file", piece.span)
        elif piece.kind not in ("word", "quoted") or piece.span.text[0].isdigit():
            continue
        elif directive == "%start":
            draft.start = piece
        elif directive == "%token" and piece.span.text[0] == '"' and last_name:
            aliases[piece.text] = last_name
        elif directive in ("%token", *ASSOCIATIVITIES):
            if piece.kind == "word" and piece.text != "_":
                draft.tokens[last_name := piece.text] = piece
            if directive != "%token":
                draft.levels[-1][1].append(piece)
