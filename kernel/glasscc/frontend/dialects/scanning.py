"""Characters to tokens, for any course language: a PLY lexer made from a table of its words."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from ply import lex

from glasscc.diagnostics import Diagnostic
from glasscc.frontend.lexer import BLANKS, LOOKALIKES, check_size
from glasscc.frontend.tokens import Token, quoted
from glasscc.source import Source, Span

COMMENT = "COMMENT"  # a token of this kind is dropped
STRAY = "STRAY"  # one character that starts no token


@dataclass(frozen=True, eq=False)
class Lexicon:
    """At each place the patterns are tried in order, and then the longest punctuator."""

    language: str  # as messages name it
    patterns: Mapping[str, str]  # kind to regular expression, in which blanks mean nothing
    keywords: Mapping[str, str]  # text to kind, for what the pattern "ID" matches
    punctuators: Mapping[str, str]  # text to kind
    ignores_case: bool = False  # in keywords; a token's text is always as it was written

    def scan(self, source: Source) -> list[Token]:
        """Every token, with those of kind STRAY, which the caller must report."""
        check_size(source)
        lexer = self._lexer.clone()
        lexer.input(source.text)
        tokens, previous_end = list[Token](), 0
        while found := lexer.token():
            kind, text, start = found.type, found.value, found.lexpos
            if kind == COMMENT:
                continue
            if kind == "ID":
                kind = self.keywords.get(text.lower() if self.ignores_case else text, kind)
            elif kind == "PUNCTUATOR":
                kind = self.punctuators[text]
            starts_line = not tokens or source.text.find("\n", previous_end, start) >= 0
            span = Span(source, start, lexer.lexpos)
            tokens.append(Token(kind, text, span, starts_line, start > previous_end))
            previous_end = span.end
        return tokens

    def stray(self, token: Token) -> Diagnostic:
        """What to say of a character that starts no token, when the language has nothing better."""
        character, help = token.text[0], ""
        shown = quoted(token) if character.isprintable() else f"U+{ord(character):04X}"
        if (plain := character.translate(LOOKALIKES)) != character:
            name = unicodedata.name(character).lower()
            help = f"this is the {name}, which only looks like `{plain}`"
        return Diagnostic(f"no token of {self.language} starts with {shown}", token.span, help=help)

    @cached_property
    def _lexer(self) -> Any:
        longest_first = sorted(self.punctuators, key=len, reverse=True)
        patterns = {
            **self.patterns,
            "PUNCTUATOR": "|".join(map(re.escape, longest_first)),
            STRAY: ".",
        }
        # PLY tries function rules by line, and those of one line by name: hence the numbers.
        rules = {
            f"t_R{number:03}": _rule(kind, pattern)
            for number, (kind, pattern) in enumerate(patterns.items())
        }
        module = SimpleNamespace(
            __file__=__file__, tokens=[*patterns], t_ignore=BLANKS + "\n", t_error=_error, **rules
        )
        return lex.lex(module=module)


def _rule(kind: str, pattern: str) -> Callable[[Any], Any]:
    def rule(t: Any) -> Any:
        t.type = kind
        return t

    rule.regex = pattern  # type: ignore[attr-defined]
    return rule


def _error(t: Any) -> None:
    raise AssertionError("STRAY matches any character that no other rule does")
