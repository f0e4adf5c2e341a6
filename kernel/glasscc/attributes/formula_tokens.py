"""The words of an action, in the spellings that the textbooks use."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Source, Span

_SPELLINGS = {
    ":=": "← <- ≔", "==": "≡", "!=": "≠ <> /=", "<=": "≤ ⩽", ">=": "≥ ⩾", "*": "× · ⋅ ∗ ∙",
    "-": "− –", "/": "÷", "**": "^ ↑", "||": "‖ ∥", "and": "&& ∧ AND", "or": "∨ OR",
    "not": "! ¬ NOT", "mod": "% MOD", "div": "DIV", "if": "IF", "then": "THEN", "else": "ELSE",
    "(": "（", ")": "）", ",": "，", ";": "；", "=": "＝",
}  # fmt: skip
_USUAL = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}
_MARKS = {*_SPELLINGS, *_USUAL, "++", *"+<>[]{}?:"}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_ESCAPES = {"n": "\n", "t": "\t"}
COUNTERS = ("nextinstr", "nextquad", "nextstat")

_LETTER = rf"[^\W{_SUPERSCRIPTS}]"
_WORD = rf"(?!\d){_LETTER}++"
# Bounded, so that each name of a long `a-b-c-…` does not look ahead to the end of it.
_HYPHENATED = rf"{_WORD}(?:-{_WORD}){{0,20}}+"
_INDEX = rf"(?:['’′″\d_₀-₉{_SUPERSCRIPTS}]|(?<=_)\{{\d+\}}|\[\d+\])*+"
_OCCURRENCE = rf"(?:[<⟨]{_WORD}(?:[- ]{_WORD})*+[>⟩]|{_HYPHENATED}){_INDEX}"
_SYMBOLS = sorted((m for m in _MARKS if not m.isalpha()), key=lambda m: (-len(m), m))
_TOKEN = re.compile(
    rf"""(?P<blank>(?:[\s\u200b\ufeff]|/\*(?s:.*?)\*/)++)
    |(?P<comment>//.*)
    |(?P<number>(?:[0-9]+(?:\.[0-9]+)?|(?<![\w)])\.[0-9]+)(?:[eE][-+]?[0-9]+(?![\w.]))?)
    |(?P<superscript>⁻?[{_SUPERSCRIPTS[:-1]}]+)
    |(?P<occurrence>{_OCCURRENCE}(?=\.{_WORD}))
    |(?P<name>{_WORD})
    |(?P<field>\.{_HYPHENATED})
    |(?P<text>['‘’′`](?:\\.|[^\\'’′\n])*+['’′]|["“”](?:\\.|[^\\"”\n])*+["”])
    |(?P<mark>(?!/\*)(?:{"|".join(map(re.escape, _SYMBOLS))}))""",
    re.VERBOSE,
)
_KNUTH = rf"({_WORD})\( *({_OCCURRENCE}) *\)"
_KNUTH_REFERENCE = re.compile(_KNUTH)
_KNUTH_TARGET = re.compile(rf"(?:^|[{{;,]|\bthen|\belse) *+{_KNUTH} *(?:=(?!=)|:=|←)", re.MULTILINE)
_CONTINUES_A_NAME = re.compile(rf"\(|{_INDEX}\.{_WORD}")
_LIKE_A_DIVISOR = re.compile(rf"// *(?:[-(\d]|{_OCCURRENCE}\.{_WORD} *(?:$|[-+*/;)])|\w *$)")


@dataclass(frozen=True)
class Token:
    kind: str  # a mark or a keyword in its usual spelling, or a group of `_TOKEN`, or "end"
    text: str  # of a text, without its quotes; of a field, without its dot
    span: Span
    starts_line: bool = False


def refuse(message: str, span: Span, help: str = "") -> NoReturn:
    raise CompileError(Diagnostic(message, span, help=help))


def tokens_of(action: Span, local_names: Collection[str]) -> list[Token]:
    """A reference, in either notation, is an "occurrence" and then a "field"."""
    source, at = action.source, action.start
    numeric = {*local_names, *COUNTERS}
    tokens: list[Token] = []
    starts_line = True
    while at < action.end:
        found = _TOKEN.match(source.text, at, action.end)
        if not found:
            _refuse_character(Span(source, at, at + 1))
        kind, text = found.lastgroup or "", found.group()
        if kind in ("blank", "comment"):
            follows_value = not starts_line and tokens[-1].kind not in (";", ",", "then", "else")
            if follows_value and _LIKE_A_DIVISOR.match(text):
                advice = "write `div` to divide whole numbers, or put `;` before the comment"
                refuse("`//` begins a comment here", Span(source, at, at + 2), advice)
            starts_line, at = starts_line or "\n" in text, found.end()
            continue
        first, hyphen, _ = text.partition("-")
        if kind == "occurrence" and hyphen and first in numeric:
            kind, text = "name", first
        elif kind == "field" and hyphen:
            is_followed = _CONTINUES_A_NAME.match(source.text, found.end(), action.end)
            if is_followed or not numeric.isdisjoint(text.split("-")):
                text = first
        elif text == "<-" and not _is_lone_target(tokens):
            text = "<"  # as in `x<-1`
        span = Span(source, at, at + len(text))
        if kind == "name" and (knuth := _knuth_reference(Span(source, at, action.end))):
            span = Span(source, at, knuth.end())
            tokens.append(Token("occurrence", knuth[2], span, starts_line))
            tokens.append(Token("field", knuth[1], span))
        elif kind in ("mark", "name") and text in _MARKS:
            tokens.append(Token(_USUAL.get(text, text), text, span, starts_line))
        else:
            tokens.append(Token(kind, _meaning(kind, text), span, starts_line))
        if len(tokens) > limits.ACTION_TOKENS:
            refuse(f"this action is past the limit of {limits.ACTION_TOKENS:,} tokens", span)
        starts_line, at = False, span.end
    last = tokens[-1].span if tokens else action
    return [*tokens, Token("end", "", last.last_character, starts_line=True)]


def _is_lone_target(tokens: list[Token]) -> bool:
    """Whether the latest name or reference stands where a statement could begin."""
    first = len(tokens) - (2 if tokens and tokens[-1].kind == "field" else 1)
    if first <= 0 or tokens[first].starts_line:
        return True
    before = tokens[first - 1]
    return before.kind in (";", ",", "{", "then", "else") or before.text == "begin"


def _knuth_reference(rest: Span) -> re.Match[str] | None:
    """`v(B)` is an attribute, and no call, in a grammar that somewhere says `v(…) = …`."""
    found = _KNUTH_REFERENCE.match(rest.source.text, rest.start, rest.end)
    return found if found and found[1] in _knuth_attributes(rest.source) else None


@lru_cache(maxsize=1)
def _knuth_attributes(source: Source) -> frozenset[str]:
    names = {found[1] for found in _KNUTH_TARGET.finditer(source.text)} - _MARKS
    return frozenset(names | {"val", "lexval", "name", "lexeme", "entry"} if names else ())


def _meaning(kind: str, text: str) -> str:
    match kind:
        case "field":
            return text[1:]
        case "superscript":
            return text.translate(str.maketrans(_SUPERSCRIPTS, "0123456789-"))
        case "text":
            return re.sub(r"""\\([nt\\'"])""", lambda m: _ESCAPES.get(m[1], m[1]), text[1:-1])
        case _:
            return text


def _refuse_character(span: Span) -> NoReturn:
    if span.source.text.startswith("/*", span.start):
        refuse("this comment has no `*/`", span)
    if span.text in "'‘’′`\"“”":
        refuse("this quotation is not closed on its line", span)
    advice = {
        ".": "write an attribute without spaces, as in `E1.val`",
        "|": "write `||` to join text, or `or`",
        "&": "write `and`",
        "$": "name the symbol and its attribute, as in `E.val = E1.val + T.val`",
    }
    shown = f"`{span.text}`" if span.text.isprintable() else f"U+{ord(span.text):04X}"
    refuse(f"{shown} has no meaning here", span, advice.get(span.text, ""))
