"""Split an input into a grammar's terminals, where `num`, `digit` and `id` stand for many texts."""

import re
from collections.abc import Iterator, Mapping

from glasscc import limits
from glasscc.attributes.model import Token
from glasscc.attributes.values import Value, as_written, number_of
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.grammars.reading.spellings import evened
from glasscc.grammars.rules import EMPTY, Rules
from glasscc.source import Source, Span

# Books have many names for the one attribute of a token.
TOKEN_ATTRIBUTES = ("val", "lexval", "name", "lexeme", "entry", "value", "op")

_NUMERAL = r"[0-9]+(?:\.[0-9]+)?"
_COMPARISON = r"(?:[<>=!]=|<>|[<>=≤≥≠])"
CLASSES = {
    "digit": r"[0-9]",
    "num": _NUMERAL,
    "number": _NUMERAL,
    "id": r"[^\W\d]\w*",
    "rel": _COMPARISON,
    "relop": _COMPARISON,
    "addop": r"[-+]",
    "mulop": r"[*/%]",
}
_UNKNOWN = re.compile(r"\w+|.")


def value_of(token: Token) -> Value:
    """Its number, or else its text."""
    if not re.fullmatch(_NUMERAL, token.text):
        return token.text
    if (number := number_of(token.text)) is None:
        message = f"this number has more than the limit of {limits.VALUE_DIGITS:,} digits"
        raise CompileError(Diagnostic(message, token.span))
    return as_written(number, token.text)


def splittings(rules: Rules, source: Source) -> Iterator[tuple[Token, ...]]:
    """The likeliest first. Only the grammar can tell whether `3.5` is one token or three."""
    classes = {name: pattern for name, pattern in CLASSES.items() if name in rules.terminals}
    numerals = [name for name in ("num", "number") if name in classes]
    numbers = {name: pattern for name, pattern in classes.items() if name != "digit"}
    integers = numbers | dict.fromkeys(numerals, "[0-9]+")
    bodies = [f" {' '.join(production.body)} " for production in rules.productions]
    if any(f" {name} . {name} " in body for name in numerals for body in bodies):
        yield split(rules, source, integers)  # the grammar reads fractions itself
    yield split(rules, source, classes)
    if numerals:
        if "." in rules.terminals:
            yield split(rules, source, integers)
        if "digit" in classes:
            yield split(rules, source, numbers)
            yield split(rules, source, {n: p for n, p in classes.items() if n not in numerals})


def split(rules: Rules, source: Source, classes: Mapping[str, str]) -> tuple[Token, ...]:
    """The longest match wins, and a keyword wins a tie. What nothing matches has no symbol."""
    text = source.text
    if text.strip() == EMPTY and "'ε'" not in rules.terminals:
        return ()
    scanner = _Scanner(rules, source, classes)
    tokens: list[Token] = []
    for_error: tuple[Token, ...] | None = None
    dead_ends: set[int] = set()
    position = scanner.after_blanks(0)
    while position < len(text):
        matches = scanner.matches(position)
        token = next((t for t in matches if scanner.after(t) not in dead_ends), None)
        if token:
            tokens.append(token)
            position = scanner.after(token)
            continue
        if for_error is None:
            unknown = _UNKNOWN.match(text, position)
            span = Span(source, position, unknown.end() if unknown else position + 1)
            for_error = (*tokens, Token("", span.text, span))
        if not tokens:
            return for_error
        # With the terminals `a`, `ab` and `bc`, the text `abc` needs the shorter start.
        dead_ends.add(position)
        position = tokens.pop().span.start
    return tuple(tokens[:-1] if tokens and tokens[-1].symbol == rules.end else tokens)


class _Scanner:
    def __init__(self, rules: Rules, source: Source, classes: Mapping[str, str]) -> None:
        self.source, self.text = source, source.text
        self.classes = {name: re.compile(pattern) for name, pattern in classes.items()}
        self.literals = {rules.end: rules.end} if rules.reads_end_marker else {}
        for terminal in rules.terminals:
            is_quoted = len(terminal) > 2 and terminal[0] == terminal[-1] == "'"
            if terminal not in ("num", "digit", "id"):
                self.literals[evened(terminal[1:-1] if is_quoted else terminal)] = terminal
        if "\\n" in self.literals:
            self.literals["\n"] = "\\n"
        self.lengths = sorted({len(text) for text in self.literals if text}, reverse=True)

    def after_blanks(self, position: int) -> int:
        text = self.text
        while text[position : position + 1].isspace() and text[position] not in self.literals:
            position += 1
        return position

    def after(self, token: Token) -> int:
        return self.after_blanks(token.span.end)

    def matches(self, start: int) -> list[Token]:
        """Longest first. A name or a number is never cut short."""
        texts = [self.text[start : start + length] for length in self.lengths]
        found = [(self.literals[text], text) for text in texts if text in self.literals]
        for name, pattern in self.classes.items():
            if match := pattern.match(self.text, start):
                found.append((name, match[0]))
        found.sort(key=lambda pair: -len(pair[1]))
        if any(symbol in ("id", "num", "number") for symbol, _ in found):
            del found[1:]
        return [Token(s, text, Span(self.source, start, start + len(text))) for s, text in found]
