"""Cut source text into statements, since three-address code remembers only its expressions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from glasscc.frontend.lexer import tokenize
from glasscc.frontend.tokens import Token
from glasscc.source import Source, Span

HEADS = ("if", "while", "switch", "for")
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
HERE = re.compile(r"[/*\s]*(<-*\s*)?here[\s*/.!]*", re.IGNORECASE)


class Statements:
    """The head of an `if` or a `while` counts as one, and so does each clause of a `for`."""

    def __init__(self, source: Source) -> None:
        self.source, self._tokens = source, tokenize(source)
        self._spans = [run[0].span.to(run[-1].span) for run in _cut(self._tokens) if run]

    def around(self, span: Span) -> Span:
        index = bisect_right(self._spans, span.start, key=lambda each: each.start) - 1
        return self._spans[index] if index >= 0 else span

    def here(self) -> tuple[Span, bool] | None:
        """The first `// here`, and whether it follows the end of a statement on its line."""
        text = self.source.text
        edges = [Span(self.source, 0, 0), *(token.span for token in self._tokens)]
        for before, after in pairwise([*edges, Span(self.source, len(text), len(text))]):
            for found in COMMENT.finditer(text, before.end, after.start):
                if HERE.fullmatch(found[0]):
                    comment = Span(self.source, *found.span())
                    return comment, before.text in (";", "}") and before.line == comment.line
        return None


def _cut(tokens: list[Token]) -> Iterator[list[Token]]:
    run: list[Token] = []
    head, depth = "", 0  # the depth is of parentheses, and of an initialiser's braces
    for token in _without_directives(tokens):
        text = token.text
        is_initialiser = text == "{" and bool(run) and (depth > 0 or run[-1].text == "=")
        head = text if text in HEADS and not depth else head
        if text == "(" or is_initialiser:
            depth += 1
        elif text in (")", "}") and depth:
            depth -= 1
        elif text in ("{", "}", "else", "do"):
            yield from (run, [token])
            run = []
            continue
        is_label = text == ":" and bool(run) and run[0].text in ("case", "default")
        ends_head = bool(head) and text == ")" and not depth
        if head == "for" and (ends_head or text == ";" or (text == "(" and depth == 1)):
            yield run
            run = []
        elif ends_head or is_label or text == ";":
            yield [*run, token]
            run = []
        else:
            run.append(token)
        head = "" if ends_head else head
    yield run


def _without_directives(tokens: list[Token]) -> Iterator[Token]:
    is_directive = False
    for token in tokens:
        is_directive = token.text == "#" if token.starts_line else is_directive
        if not is_directive:
            yield token
