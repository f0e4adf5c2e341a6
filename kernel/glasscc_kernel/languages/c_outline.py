"""What a half-written C cell has declared by the time it reaches the cursor."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from glasscc.frontend import syntax
from glasscc.frontend.lexer import tokenize
from glasscc.frontend.tokens import Token
from glasscc.source import Source, Span
from glasscc_kernel.notebook.catalogue import comment_on

HERE = "__here"  # stands in for the word that is being typed
CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Entry:
    """A name, as Tab and Shift-Tab know it."""

    name: str
    kind: str  # "function", "variable", "type", "constant", "macro", "struct" or "enum"
    declaration: str
    place: Span | None = None  # where to look for its comment
    comment: str = ""

    def __str__(self) -> str:
        comment = comment_on(self.place) if self.place else self.comment
        return f"{self.declaration}\n\n{comment}".rstrip()


def open_brackets(tokens: list[Token]) -> list[int]:
    """The positions in `tokens` of the brackets that are never closed, outermost first."""
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.text in CLOSERS:
            opened.append(position)
        elif token.text in CLOSERS.values():
            # A `}` closes its block even if a `(` inside was left open.
            while opened and CLOSERS[tokens[opened.pop()].text] != token.text:
                pass
    return opened


def closed_off(text: str) -> Source:
    """`text`, then HERE, then whatever it takes to finish what has been begun."""
    tokens = tokenize(Source(text))
    ending = ""
    for position in reversed(open_brackets(tokens)):
        before = tokens[position - 1].text if position else ""
        if before == "for":
            semicolons = sum(token.text == ";" for token in tokens[position:])
            ending += ";" * (2 - semicolons)
        elif tokens[position].text == "{" and before not in ("=", ","):
            ending += ";"
        ending += CLOSERS[tokens[position].text]
    return Source(f"{text} {HERE}{ending};")


def in_scope(unit: syntax.Unit, offset: int) -> Iterator[syntax.Declaration]:
    """The declarations that can be seen from `offset`, outermost first."""
    pending: list[object] = [*reversed(unit.items)]
    while pending:
        match node := pending.pop():
            case syntax.Declaration():
                yield node
            case syntax.FunctionDefinition(specifiers, declarator, body):
                yield syntax.Declaration(specifiers, (declarator,), span=node.span)
                if node.span.start <= offset <= node.span.end:
                    yield from _parameters(declarator)
                    pending.append(body)
            case syntax.Node() if node.span.start <= offset <= node.span.end:
                pending.extend(reversed(vars(node).values()))
            case tuple() if not isinstance(node, Span):
                pending.extend(reversed(node))


def _parameters(function: syntax.Declarator) -> Iterator[syntax.Declaration]:
    match function.derivations:
        case (syntax.FunctionOf(parameters), *_):
            for each in parameters:
                yield syntax.Declaration(each.specifiers, (each.declarator,), span=each.span)


def entries_of(node: syntax.Declaration) -> Iterator[Entry]:
    for part in (part for specifier in node.specifiers for part in syntax.walk(specifier)):
        match part:
            case syntax.StructSpecifier(syntax.Name(tag), tuple()):
                yield Entry(tag, "struct", part.span.text, node.span)
            case syntax.EnumSpecifier(syntax.Name(tag), tuple()):
                yield Entry(tag, "enum", part.span.text, node.span)
            case syntax.Enumerator(name):
                yield Entry(name.text, "constant", part.span.text, part.span)
    if not node.specifiers:
        return
    specifiers = node.specifiers[0].span.to(node.specifiers[-1].span).text
    is_type = any(isinstance(s, syntax.Keyword) and s.text == "typedef" for s in node.specifiers)
    for declarator in node.declarators:
        if declarator.name:
            is_function = any(isinstance(d, syntax.FunctionOf) for d in declarator.derivations[:1])
            kind = "type" if is_type else "function" if is_function else "variable"
            declared = declarator.span.text.partition("=")[0].rstrip()
            yield Entry(declarator.name.text, kind, f"{specifiers} {declared}", node.span)


def declaration_around(name: Span) -> Span:
    """From the start of the one-line declaration that holds `name`, to its `;` or its body."""
    text = name.source.text
    start = max(text.rfind(mark, 0, name.start) for mark in "{;\n") + 1
    end = re.compile(r"[{;\n]").search(text, name.end)
    return Span(name.source, start, end.end() if end else name.end)
