"""Where in a C0 program the parser is stuck, and how to give up on just that part."""

from dataclasses import dataclass
from functools import cached_property

from glasscc.diagnostics import Diagnostic
from glasscc.frontend import lr
from glasscc.frontend.dialects.c0.lexer import KEYWORDS, PUNCTUATORS
from glasscc.frontend.recovery import Repair, Stuck
from glasscc.frontend.tokens import END, Token

TYPES = ("INT", "CHAR", "FLOAT")
STARTS_DECLARATION = (*TYPES, "CONST", "VOID")
_HEADERS = ("IF", "WHILE", "FOR", "SWITCH")
_STARTS_STATEMENT = (*_HEADERS, "DO", "ELSE", "CASE", "DEFAULT", "RETURN", "PRINTF", "SCANF")
_KINDS = {**KEYWORDS, **PUNCTUATORS, "0": "INTEGER"}


@dataclass(frozen=True)
class Place:
    stuck: Stuck

    def kind(self, offset: int = 0) -> str:
        """Of the token that cannot be read, or of one that is `offset` further on."""
        return self.stuck[self.stuck.at + offset].kind

    def expects(self, kind: str) -> bool:
        return self.stuck.could_read(kind, self.stuck.at)

    def unfinished(self, kind: str) -> int | None:
        """The index of the last token of this kind in a rule that is not yet reduced."""
        entries = lr.entries(self.stuck.stacks[-1])
        return next((entry.length - 1 for entry in entries if entry.top.kind == kind), None)

    @cached_property
    def start(self) -> int:
        """Where the declaration, simple statement or header such as `while (…)` starts."""
        for entry in lr.entries(self.stuck.stacks[-1]):
            if entry.top.kind in _HEADERS:
                return entry.length - 1
            if any(self.stuck.could_read(kind, entry.length) for kind in ("RETURN", "CASE")):
                return entry.length
            if self.stuck.could_read("VOID", entry.length):
                return entry.length
        return 0

    @property
    def opening(self) -> str:
        """The kind of the token at `start`."""
        return self.stuck[self.start].kind

    @property
    def is_in_function(self) -> bool:
        return not self.stuck.could_read("VOID", self.start)

    @cached_property
    def parameters(self) -> int | None:
        """The index of the `(`, if this is the header of a function."""
        index = self.start
        while self.stuck[index].kind in (*STARTS_DECLARATION, "ID", "MAIN", "STAR"):
            index += 1
        is_header = self.opening in STARTS_DECLARATION or not self.is_in_function
        return index if is_header and self.stuck[index].kind == "LPAREN" else None

    def after_parentheses(self, opener: int, semicolons: int = 0) -> int:
        """Just past the `)` that closes `opener`, or where it is plain that none will."""
        depth, index = 0, opener
        while (kind := self.stuck[index].kind) not in (END, "LBRACE", "RBRACE"):
            depth += (kind == "LPAREN") - (kind == "RPAREN")
            semicolons -= kind == "SEMICOLON"
            if semicolons < 0:
                break
            index += 1
            if depth == 0:
                break
        return index

    def after_statement(self) -> int:
        """Just past the `;` that ends this statement, or where it is plain that none will."""
        depth, index = 0, self.start
        while (token := self.stuck[index]).kind != END:
            depth += (token.kind == "LBRACE") - (token.kind == "RBRACE")
            starts_another = token.starts_line and token.kind in _STARTS_STATEMENT
            if index > self.stuck.at and (depth < 0 or (depth == 0 and starts_another)):
                break
            index += 1
            if index > self.stuck.at and depth <= 0 and token.kind == "SEMICOLON":
                break
        return index

    def words(self, text: str) -> list[Token]:
        """Tokens that the user did not write, given with spaces between them."""
        span = self.stuck[self.stuck.at].span
        return [Token(_KINDS.get(word, "ID"), word, span) for word in text.split()]

    def abandon(self, diagnostic: Diagnostic | None) -> Repair:
        """Put something harmless in place of the part at `start`, so that nothing cascades."""
        stuck, start = self.stuck, self.start
        if self.opening in _HEADERS:
            end = self.after_parentheses(start + 1, 2 if self.opening == "FOR" else 0)
            word = "while" if self.opening == "FOR" else self.opening.lower()
            text = f"{word} ( 0 )"
        elif self.parameters is not None:
            end = self.after_parentheses(self.parameters)
            text = "void main ( )" if stuck[self.parameters - 1].kind == "MAIN" else "void f ( )"
            if stuck[end].kind == "SEMICOLON":
                end, text = end + 1, ""
        else:
            end = self.after_statement()
            text = "" if stuck.could_read("RBRACE", start) or not self.is_in_function else ";"
        end = min(max(end, stuck.at + 1), len(stuck.tokens) - 1)
        return Repair(diagnostic, start, end, self.words(text))
