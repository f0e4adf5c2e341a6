"""The words of Pascal-style declarations, and a cursor over them."""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from glasscc.diagnostics import CompileError, Diagnostic, Note
from glasscc.source import Source, Span

# `pointer`, `proc`, `set` and `file` are not among them, since programs use those as names.
RESERVED = frozenset(
    {"array", "begin", "case", "const", "end", "function", "of", "packed", "procedure"}
    | {"record", "type", "union", "var"}
)
TOKEN = re.compile(
    r"""(?P<blank> [\s\u200b]+ | //.* | \{[^}]*\} | \(\*(?s:.*?)\*\) | /\*(?s:.*?)\*/ )
      | (?P<unclosed> \{ | \(\* | /\* )
      | (?P<name> [^\W\d]\w* )
      | (?P<real> \d+\.\d+(?:[eE][-+]?\d+)? )
      | (?P<number> \d+ )
      | (?P<quoted> ['‘’] (?:''|[^'‘’\n])+ ['’] )
      | (?P<mark> \.\ ?\. | := | . )""",
    re.VERBOSE,
)
AS_PRINTED = {"↑": "^", "ˆ": "^", "…": "..", "‥": "..", ". .": "..", "−": "-", "–": "-"}


class Token(NamedTuple):
    kind: str  # "name", "number", "real", "quoted", "mark" or "nothing"
    word: str  # in lower case
    span: Span
    starts_line: bool

    @property
    def is_name(self) -> bool:
        return self.kind == "name" and self.word not in RESERVED


def refuse(message: str, span: Span, *notes: Note, help: str = "") -> NoReturn:
    raise CompileError(Diagnostic(message, span, notes=notes, help=help))


def tokens_of(source: Source) -> Iterator[Token]:
    starts_line, end = True, 0
    for found in TOKEN.finditer(source.text):
        span = Span(source, *found.span())
        if found.lastgroup == "blank":
            starts_line |= "\n" in found[0]
        elif found.lastgroup == "unclosed":
            closer = {"{": "}", "(*": "*)", "/*": "*/"}[found[0]]
            refuse(f"this comment has no `{closer}` to end it", span)
        else:
            word = AS_PRINTED.get(found[0], found[0].lower())
            kind = "mark" if found[0] in AS_PRINTED else str(found.lastgroup)
            yield Token(kind, word, span, starts_line)
            starts_line, end = False, span.end
    yield Token("nothing", "", Span(source, end, end), True)


class Cursor:
    def __init__(self, source: Source) -> None:
        self._tokens = list(tokens_of(source))
        self.position = 0

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self.position + ahead, len(self._tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self.position += token.kind != "nothing"
        return token

    def sees(self, *words: str) -> bool:
        return all(self.peek(ahead).word == word for ahead, word in enumerate(words))

    def skip(self, *words: str) -> bool:
        """Take these words, if they all come next."""
        if found := self.sees(*words):
            self.position += len(words)
        return found

    def expect(self, word: str, where: str) -> None:
        if not self.skip(word):
            self.expected(f"`{word}` {where}")

    def name(self, wanted: str) -> Token:
        if not self.peek().is_name:
            is_reserved = self.peek().word in RESERVED
            self.expected(wanted, help=f"`{self.peek().word}` is a keyword" * is_reserved)
        return self.take()

    def since(self, first: Token) -> Span:
        return first.span.to(self._tokens[self.position - 1].span)

    def expected(self, wanted: str, *notes: Note, help: str = "") -> NoReturn:
        token = self.peek()
        found = "the text ends" if token.kind == "nothing" else f"found `{token.span.text}`"
        refuse(f"expected {wanted}, but {found}", token.span, *notes, help=help)
