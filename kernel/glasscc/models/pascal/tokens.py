"""Pascal's words and symbols."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Source, Span

KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """and array begin case const div do downto else end file for function goto if in label mod
        nil not of or packed procedure program record repeat set then to type until var while with
        uses xor shl shr""",
    )
)
TOKEN = re.compile(
    r"""
      (?P<blank>    [\s\u200b]+ | \{[^}]*\} | \(\*.*?\*\) | //[^\n]* )
    | (?P<unclosed> \{ | \(\* )
    | (?P<name>     [A-Za-z_][A-Za-z0-9_]* )
    | (?P<real>     [0-9]+ (\.[0-9]+ | [eE][-+]?[0-9]+) )
    | (?P<number>   [0-9]+ )
    | (?P<string>   '([^'\n]|'')*+' )
    | (?P<foreign>  == | != | && | \|\| | [-+*]= | /\* | [%!"“”‘’] )
    | (?P<symbol>   := | <= | >= | <> | \.\. | [-+*/=<>()\[\].,:;^@] )
    """,
    re.VERBOSE | re.DOTALL,
)
PASCAL_SPELLING = {
    "==": "write `=`",
    "!=": "write `<>`",
    "&&": "write `and`, with each comparison in parentheses",
    "||": "write `or`, with each comparison in parentheses",
    "!": "write `not`",
    "%": "write `mod`",
    "/*": "a comment is written `{ like this }`",
    **{f"{op}=": f"write it out, as in `x := x {op} 1`" for op in "+-*"},
    **dict.fromkeys('"“”‘’', "a string goes between plain single quotes: `'like this'`"),
}


@dataclass(frozen=True)
class Token:
    kind: str  # "name", "number", "string", "end of text", or the keyword or symbol itself
    span: Span


def refuse(message: str, span: Span, label: str = "", help: str = "") -> NoReturn:
    raise CompileError(Diagnostic(message, span, label, help=help))


def tokens(source: Source) -> Iterator[Token]:
    """Scan on demand, because whatever follows the final `end.` is not Pascal's business."""
    position = last_end = 0
    while position < len(source.text):
        found = TOKEN.match(source.text, position)
        if not found:
            _refuse_character(Span(source, position, position + 1))
        span, position = Span(source, *found.span()), found.end()
        match found.lastgroup:
            case "blank":
                continue
            case "unclosed":
                closer = "}" if span.text == "{" else "*)"
                refuse(f"this comment is never closed with `{closer}`", span)
            case "real":
                refuse("real numbers are not supported", span, help="use integers, with `div`")
            case "foreign":
                refuse(f"`{span.text}` is not Pascal", span, help=PASCAL_SPELLING[span.text])
            case "name" if span.text.lower() in KEYWORDS:
                yield Token(span.text.lower(), span)
            case "symbol":
                yield Token(span.text, span)
            case kind:
                yield Token(str(kind), span)
        last_end = position
    yield Token("end of text", Span(source, last_end, last_end))


def _refuse_character(span: Span) -> NoReturn:
    if span.text == "'":
        refuse("this string is not closed before the end of its line", span)
    plain = unicodedata.normalize("NFKC", span.text)
    help = f"write the plain `{plain}`" if plain != span.text and plain.isascii() else ""
    shown = f"`{span.text}`" if span.text.isprintable() else f"U+{ord(span.text):04X}"
    refuse(f"the character {shown} has no meaning in this Pascal", span, help=help)
