"""Cut P-code text into statements, and each statement into words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Source, Span

_TOKEN = re.compile(
    r"""(?P<space>[^\S\n]+|[\u200b\ufeff]|(?:;|；|//)[^\n]*)
      | (?P<end>[\n,，])
      | (?P<text>"(?:[^"\\\n]|\\[0-9a-fA-F]{2}|\\[n"\\])*")
      | (?P<number>[-+−]?\.?[0-9](?:[eE][-+]|[\w.])*|[-−](?:inf|nan)\b)
      | (?P<name>(?:[^\W\d]|\$)[\w.$]*)
      | (?P<mark>.)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str  # text, number, name or mark
    text: str
    span: Span


def mistake(message: str, span: Span, help: str = "") -> CompileError:
    return CompileError(Diagnostic(message, span, help=help))


def statements(source: Source) -> Iterator["Words"]:
    """A statement ends at the end of its line, or at a comma that is not in brackets."""
    tokens: list[Token] = []
    depth = 0
    for found in _TOKEN.finditer(source.text + "\n"):
        kind, text = found.lastgroup or "", found[0]
        if kind == "end" and (text == "\n" or depth <= 0):
            if tokens:
                yield Words(tokens)
            tokens, depth = [], 0
        elif kind not in ("space", "end"):
            depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            tokens.append(Token(kind, text.replace("−", "-"), Span(source, *found.span())))


class Words:
    """One statement, read from left to right."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.span = tokens[0].span.to(tokens[-1].span)
        self._next = 0

    def peek(self, ahead: int = 0) -> Token:
        """Past the end, this is a token with no text."""
        index = self._next + ahead
        return self.tokens[index] if index < len(self.tokens) else Token("", "", self.span)

    def accept(self, *texts: str) -> bool:
        found = self.peek().text in texts
        self._next += found
        return found

    def take(self, kind: str, wanted: str) -> Token:
        if (token := self.peek()).kind != kind:
            raise self.lacks(wanted)
        self._next += 1
        return token

    def expect(self, *texts: str) -> None:
        if not self.accept(*texts):
            raise self.lacks(f"`{texts[0]}`")

    def lacks(self, wanted: str, help: str = "") -> CompileError:
        found = self.peek()
        instead = f", not `{found.text}`" if found.kind else ""
        return mistake(f"`{self.tokens[0].text}` needs {wanted}{instead}", found.span, help)

    def number(self, wanted: str = "a number") -> int | float:
        is_word = self.peek().text in ("inf", "nan")
        token = self.take("name" if is_word else "number", wanted)
        if not re.fullmatch(r"[-+]?([0-9]+|0[xX][0-9a-fA-F]+)", token.text):
            try:
                return float(token.text)
            except ValueError:
                raise mistake(f"`{token.text}` is not a number", token.span) from None
        base = 16 if "x" in token.text.lower() else 10
        if len(token.text) > 40 or not -(2**31) <= (value := int(token.text, base)) < 2**32:
            raise mistake("this integer does not fit in 32 bits", token.span)
        return value

    def integer(self, wanted: str, least: int = -(2**31)) -> int:
        token = self.peek()
        if not isinstance(value := self.number(wanted), int) or value < least:
            raise mistake(f"`{self.tokens[0].text}` needs {wanted}, not `{token.text}`", token.span)
        return value

    def finish(self, help: str = "") -> None:
        if (extra := self.peek()).kind:
            before = self.span.source.text[self.span.start : extra.span.start].strip()
            help = help or "put each instruction on a line of its own, or a comma between them"
            raise mistake(f"`{extra.text}` cannot follow `{before}`", extra.span, help)
