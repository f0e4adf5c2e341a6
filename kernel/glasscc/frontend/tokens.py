"""The words of C, and the name of each kind of word."""

from collections.abc import Sequence
from typing import NamedTuple

from glasscc.source import Span
from glasscc.wording import backquoted

_KEYWORDS = """
    auto break case char const continue default do double else enum extern float for goto if
    inline int long register restrict return short signed sizeof static struct switch typedef
    union unsigned void volatile while _Bool _Noreturn
"""
KEYWORDS = {word: word.upper().lstrip("_") for word in _KEYWORDS.split()}

PUNCTUATORS = {
    "(": "LPAREN", ")": "RPAREN", "[": "LBRACKET", "]": "RBRACKET", "{": "LBRACE", "}": "RBRACE",
    ";": "SEMICOLON", ",": "COMMA", ":": "COLON", "?": "QUESTION",
    ".": "DOT", "->": "ARROW", "...": "ELLIPSIS", "++": "INCREMENT", "--": "DECREMENT",
    "+": "PLUS", "-": "MINUS", "*": "STAR", "/": "SLASH", "%": "PERCENT",
    "&": "AMPERSAND", "|": "BAR", "^": "CARET", "~": "TILDE",
    "<<": "SHIFT_LEFT", ">>": "SHIFT_RIGHT", "&&": "AND", "||": "OR", "!": "NOT",
    "<": "LT", "<=": "LE", ">": "GT", ">=": "GE", "==": "EQ", "!=": "NE", "=": "ASSIGN",
    **{op + "=": "OP_ASSIGN" for op in ("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>")},
    "#": "HASH", "##": "PASTE",
    # Digraphs, for keyboards that have no brackets.
    "<:": "LBRACKET", ":>": "RBRACKET", "<%": "LBRACE", "%>": "RBRACE",
    "%:": "HASH", "%:%:": "PASTE",
}  # fmt: skip

LITERALS = ("INTEGER", "FLOATING", "CHARACTER", "STRING")
WORDS = frozenset({"ID", *KEYWORDS.values()})  # to the preprocessor, a keyword is one more name
TYPE_WORDS = frozenset(
    {"VOID", "CHAR", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE", "SIGNED", "UNSIGNED", "BOOL"}
)

# Kinds that no text spells.
INVALID = "INVALID"  # in place of a word or an expression that has been reported
SKIPPED = "SKIPPED"  # in place of a statement that has been reported; its text lists its names
END = "$end"


class Token(NamedTuple):
    kind: str  # "ID", one of LITERALS, or a value of KEYWORDS or PUNCTUATORS
    text: str
    span: Span  # of the macro's use, if it came out of a macro
    starts_line: bool = False
    follows_space: bool = False
    is_painted: bool = False  # a macro's name met inside that macro, which never expands again


def made_up(text: str, span: Span) -> Token:
    """A keyword, a punctuator or a name that the user did not write, but should have."""
    return Token(KEYWORDS.get(text) or PUNCTUATORS.get(text, "ID"), text, span)


def just_after(token: Token) -> Span:
    """The empty place where something that should follow `token` belongs."""
    return Span(token.span.source, token.span.end, token.span.end)


def closer_of(tokens: Sequence[Token], opener: int) -> int:
    """The index of the bracket that closes the one at `opener`, or else of the last token."""
    opening = tokens[opener].kind
    closing, depth = "R" + opening[1:], 0
    for index in range(opener, len(tokens)):
        depth += (tokens[index].kind == opening) - (tokens[index].kind == closing)
        if depth == 0:
            return index
    return len(tokens) - 1


def quoted(token: Token) -> str:
    """How a message refers to `token`."""
    if token.kind == END:
        return "the end of the code"
    return backquoted(token.text)
