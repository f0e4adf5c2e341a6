"""Characters to tokens, with PLY.

The lexer reports nothing, because text that `#if` skips may hold anything. What is not C becomes
a token of a kind of its own, and `spelling` reports those that survive the preprocessor.
"""

import re
from bisect import bisect_left, bisect_right
from functools import cache
from typing import Any

from ply import lex

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.frontend.tokens import KEYWORDS, LITERALS, PUNCTUATORS, Token
from glasscc.source import Source, Span

# What slides and Chinese keyboards put in place of ASCII.
LOOKALIKES = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # the full-width forms
    **str.maketrans("−–—‐‑∗×÷。、【】《》\u037e", "-----**/.,[]<>;"),
}
# We lex lookalikes as what they look like, except those that could end a string or a comment.
_HARMLESS = {code: plain for code, plain in LOOKALIKES.items() if chr(plain) not in "\"'\\*/"}

BLANKS = " \t\f\v\r\u00a0\u3000\u202f\u205f\u2060\ufeff" + "".join(map(chr, range(0x2000, 0x200E)))
TRIGRAPH = r"\?\?[=/'()!<>-]"
_SPLICE = re.compile(rf"\\[{BLANKS}]*\n")
_PREFIX = r"(?:u8|[LuU])?"


class _Rules:
    """PLY tries the rules in the order they are written, and each is one regular expression."""

    tokens = sorted({
        "ID", *KEYWORDS.values(), *PUNCTUATORS.values(), *LITERALS, "NUMBER", "PUNCTUATOR",
        "NEWLINE", "COMMENT", "UNCLOSED_COMMENT", "CURLY", "UNCLOSED", "TRIGRAPH", "STRAY",
    })  # fmt: skip
    t_ignore = BLANKS

    def t_NEWLINE(self, t: Any) -> Any:
        r"\n"
        return t

    def t_COMMENT(self, t: Any) -> Any:
        r"//[^\n]* | /\*[\s\S]*?\*/"
        if t.value.startswith("//") and t.value.endswith("??/"):
            t.type = "TRIGRAPH"  # it spells a backslash, which would join the next line to this
        return t

    def t_UNCLOSED_COMMENT(self, t: Any) -> Any:
        r"/\*[\s\S]*"
        return t

    @lex.TOKEN(_PREFIX + r'"(?:[^"\\\n]|\\.)*+"')  # type: ignore[untyped-decorator]
    def t_STRING(self, t: Any) -> Any:
        return t

    @lex.TOKEN(_PREFIX + r"'(?:[^'\\\n]|\\.)*+'")  # type: ignore[untyped-decorator]
    def t_CHARACTER(self, t: Any) -> Any:
        return t

    def t_CURLY(self, t: Any) -> Any:
        r"""["“”„＂] (?:[^"“”＂\\\n]|\\.)*+ ["“”＂] | ['‘’＇] (?:[^'‘’＇\\\n]|\\.)*+ ['‘’＇]"""
        return t

    def t_UNCLOSED(self, t: Any) -> Any:
        r"""["'“”„＂‘’＇] [^\n]*"""
        return t

    def t_NUMBER(self, t: Any) -> Any:
        r"\.?[0-9] (?:[eEpP][+-]|[\w.])*+"
        marks = ".pP" if t.value[:2] in ("0x", "0X") else ".eE"
        t.type = "FLOATING" if any(mark in t.value for mark in marks) else "INTEGER"
        return t

    def t_ID(self, t: Any) -> Any:
        r"[\w$]+"
        t.type = KEYWORDS.get(t.value, "ID")
        return t

    @lex.TOKEN(TRIGRAPH)  # type: ignore[untyped-decorator]
    def t_TRIGRAPH(self, t: Any) -> Any:
        return t

    @lex.TOKEN(  # type: ignore[untyped-decorator]
        "|".join(map(re.escape, sorted(PUNCTUATORS, key=len, reverse=True)))  # longest match
    )
    def t_PUNCTUATOR(self, t: Any) -> Any:
        t.type = PUNCTUATORS[t.value]
        return t

    def t_STRAY(self, t: Any) -> Any:
        r"."
        t.type = PUNCTUATORS.get(t.value.translate(LOOKALIKES), "STRAY")
        return t

    def t_error(self, t: Any) -> None:
        raise AssertionError("STRAY matches any character that no other rule does")


@cache
def _lexer() -> Any:
    return lex.lex(object=_Rules())


def tokenize(source: Source, within: Span | None = None) -> list[Token]:
    """The tokens of `source`, or of one part of it, before any preprocessing."""
    base, limit = (within.start, within.end) if within else (0, len(source.text))
    text, joints, removed = _splice(source.text[base:limit])
    lexer = _lexer().clone()
    lexer.input(text if text.isascii() else text.translate(_HARMLESS))

    tokens = []
    starts_line, previous_end = True, 0
    while found := lexer.token():
        if found.type == "NEWLINE":
            starts_line = True
        elif found.type != "COMMENT":
            start, end = found.lexpos, lexer.lexpos
            span = Span(
                source,
                base + start + removed[bisect_right(joints, start)],
                base + end + removed[bisect_left(joints, end)],
            )
            tokens.append(
                Token(found.type, text[start:end], span, starts_line, start > previous_end)
            )
            starts_line, previous_end = False, end
    return tokens


def _splice(text: str) -> tuple[str, list[int], list[int]]:
    """Join each line that ends in a backslash to the next.

    Also gives where the joints are in the new text, and how much had been removed before the
    first joint, the second, and so on: enough to map a position back.
    """
    joints, removed = [], [0]
    for splice in _SPLICE.finditer(text):
        joints.append(splice.start() - removed[-1])
        removed.append(removed[-1] + len(splice[0]))
    return _SPLICE.sub("", text), joints, removed


def check_size(source: Source) -> None:
    if len(source.text.encode("utf-8", "replace")) > limits.SOURCE_SIZE:
        limit = limits.SOURCE_SIZE // limits.MEGABYTE
        message = f"the source text is larger than the limit of {limit} MB"
        raise CompileError(Diagnostic(message, Span(source, 0, 0)))
