"""The syntax of C that a small subset of it lacks, recognised from where the parser stops.

After such a mistake, the clause that holds it gives way to a correct one of the same sort. A
clause is a declaration, a simple statement, or the head of a function or of a compound statement.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from glasscc.diagnostics import Diagnostic
from glasscc.frontend.dialects.subset_words import TYPES, Lack, lacks
from glasscc.frontend.recovery import Repair, Stuck
from glasscc.frontend.tokens import END, INVALID, KEYWORDS, TYPE_WORDS, closer_of, made_up

_BEGINS_DECLARATION = TYPE_WORDS | {
    "AUTO", "CONST", "ENUM", "EXTERN", "INLINE", "NORETURN", "REGISTER", "STATIC", "STRUCT",
    "TYPEDEF", "UNION", "VOLATILE",
}  # fmt: skip
_C_WORDS = {**KEYWORDS, "bool": "BOOL"}
_ARITHMETIC = ("PLUS", "MINUS", "STAR", "SLASH", "PERCENT")


@dataclass(frozen=True)
class Clause:
    """The clause in which a parser is stuck."""

    stuck: Stuck

    def kind(self, offset: int) -> str:
        """Of the token that the parser cannot read (0), or of one before or after it."""
        return self.stuck[self.stuck.at + offset].kind

    def expects(self, kind: str) -> bool:
        return self.stuck.could_read(kind, self.stuck.at)

    @cached_property
    def start(self) -> int:
        stuck = self.stuck
        for index in range(stuck.at, 0, -1):
            before = stuck[index - 1].kind
            if before in ("SEMICOLON", "LBRACE", "RBRACE", "RPAREN", "ELSE"):
                is_outside = before in ("RBRACE", "SEMICOLON")
                if stuck.could_read("RETURN", index) or (
                    is_outside and stuck.could_read(END, index)
                ):
                    return index
        return 0

    @cached_property
    def read(self) -> list[str]:
        """The kinds of its tokens so far."""
        return [token.kind for token in self.stuck.tokens[self.start : self.stuck.at]]

    @cached_property
    def first(self) -> str:
        """The kind that its first token has in C."""
        token = self.stuck[self.start]
        return _C_WORDS.get(token.text, token.kind) if token.kind == INVALID else token.kind

    @property
    def is_local(self) -> bool:
        return self.stuck.could_read("RETURN", self.start)

    @property
    def is_declaring(self) -> bool:
        """Whether this is a declaration or a function's head, before any initialiser."""
        read = self.read[2:] if self.first == "FOR" and "SEMICOLON" not in self.read else self.read
        return bool(read) and read[0] in TYPES and "ASSIGN" not in read

    @property
    def depth(self) -> int:
        """How many brackets are open."""
        count = self.read.count
        return count("LPAREN") + count("LBRACKET") - count("RPAREN") - count("RBRACKET")


def advise(
    language: str, recognise: Callable[[Clause], Lack | None], stuck: Stuck
) -> Repair | None:
    """`recognise` knows what only this language lacks."""
    clause, token = Clause(stuck), stuck[stuck.at]
    if token.kind == INVALID:
        return _replace(clause, None)  # the lexer has reported it
    if token.kind != END and (lack := recognise(clause) or _lacked_by_both(clause)):
        return _replace(clause, lacks(language, lack, token))
    return None


def _lacked_by_both(clause: Clause) -> Lack | None:
    before, found, after = clause.kind(-1), clause.kind(0), clause.kind(1)
    wants_value = clause.expects("LPAREN") and clause.expects("INTEGER")
    is_operand_next = after in ("ID", "INTEGER", "FLOATING", "LPAREN", "MINUS", "NOT", "TILDE")
    if not clause.read and not clause.is_local:
        if found == "SEMICOLON":
            return "empty declarations", "remove this `;`"
        if found == "ID" and after == "LPAREN" and _is_function_head(clause):
            return "implicit `int`", "start the function with its type"
        if found in ("IF", "WHILE", "FOR", "RETURN") or after in ("ASSIGN", "LPAREN"):
            return "statements outside functions", "move this into `main`"
    if found == "STAR" and after in ("ID", "STAR", "LPAREN") and (before in TYPES or wants_value):
        return "pointers", "use an array and a subscript"
    if clause.is_declaring:
        if found == "LPAREN" and before in TYPES:
            return "parentheses around a declared name", "leave them out"
        if found == "LPAREN" and before == "ID" and clause.is_local:
            return "functions declared inside functions", "move this one out"
        if found in ("COMMA", "RPAREN", "LBRACKET") and before in TYPES and clause.depth:
            return "unnamed parameters", "give this one a name"
        if before == "LBRACKET" and found == "RBRACKET":
            return "arrays of unstated length here", "write the length"
        if (before == "LBRACKET" and found in ("ID", "LPAREN", "MINUS")) or (
            before == "INTEGER" and found in _ARITHMETIC
        ):
            return "computed array lengths", "write a positive integer"
    if found == "COMMA" and clause.expects("SEMICOLON") and after in ("ID", "STAR"):
        in_for = clause.read[:3] == ["FOR", "LPAREN", "INT"] and "SEMICOLON" not in clause.read
        if clause.first in TYPES or in_for:
            return "lists of names in a declaration", "write `int a; int b;`"
    if found == "COMMA" and clause.expects("STAR") and is_operand_next:
        if clause.kind(-2) == "LBRACKET":
            return "comma operator", "one pair of brackets holds one subscript"
        return "comma operator", "write separate statements"
    if found == "LPAREN" and [clause.kind(n) for n in (-3, -2, -1)] == ["LPAREN", "ID", "RPAREN"]:
        is_grouped_name = clause.kind(-4) != "ID" and clause.expects("STAR")
        return ("calls of anything but a name", "write `f(x)`") if is_grouped_name else None
    if found == "ASSIGN" and clause.expects("STAR"):
        return "assignment to the result of an operator", "to compare, write `==`"
    if found == "PLUS" and wants_value and is_operand_next:
        return "unary plus", "leave out the `+`"
    is_grouped = before == "LPAREN" and wants_value and clause.kind(-2) != "ID"
    if found in TYPES and is_grouped and after in ("RPAREN", "STAR"):
        return "casts", "leave it out, or assign to a variable of that type"
    if found in TYPES and not clause.read and before in ("RPAREN", "ELSE"):
        return "declarations as the body of a statement", "put it in braces"
    if clause.read == ["ID"] and clause.stuck[clause.stuck.at].text == ":":
        return "labels", "use `if` and `while`"
    return None


def _is_function_head(clause: Clause) -> bool:
    stuck = clause.stuck
    return stuck[closer_of(stuck.tokens, stuck.at + 1) + 1].kind == "LBRACE"


def _replace(clause: Clause, diagnostic: Diagnostic | None) -> Repair:
    """Write a correct clause in place of this one."""
    stuck, start, first = clause.stuck, clause.start, clause.first
    end = _end_of(clause)
    if stuck[end].kind == END and stuck[end - 1].kind not in ("SEMICOLON", "RBRACE"):
        return Repair(diagnostic, start, len(stuck.tokens))  # nothing is left to read
    if not clause.is_local:
        text = "int f ( int x )" if stuck[end].kind == "LBRACE" else "int x ;"
    elif first == "IF":
        text = "if ( x )"
    elif first in ("WHILE", "FOR", "SWITCH", "DO") or stuck[end].kind == "LBRACE":
        text = "while ( x )"
    elif first in _BEGINS_DECLARATION and stuck.could_read("INT", start):
        text = "int x ;"
    elif first in _BEGINS_DECLARATION and stuck[start - 1].kind not in ("RPAREN", "ELSE"):
        text = ""
    else:
        text = ";"
    tokens = [made_up(word, stuck[start].span) for word in text.split()]
    return Repair(diagnostic, start, end, tokens)


def _end_of(clause: Clause) -> int:
    """The index after the clause, which is past the token that could not be read."""
    stuck, first = clause.stuck, clause.first
    if first == "DO":
        return clause.start + 1
    has_head = first in ("IF", "WHILE", "FOR", "SWITCH")
    has_label = first in ("CASE", "DEFAULT") or stuck[clause.start + 1].text == ":"
    has_braces = first in ("STRUCT", "UNION", "ENUM", "TYPEDEF")
    index, parentheses, braces = clause.start, 0, 0
    while (token := stuck[index]).kind != END:
        kind, before = token.kind, stuck[index - 1].kind
        opens_body = before == "RPAREN" or not (has_braces or before == "ASSIGN")
        ends_before = kind == "RBRACE" or (kind == "LBRACE" and opens_body)
        if index > stuck.at and not braces and ends_before:
            break
        parentheses += (kind == "LPAREN") - (kind == "RPAREN")
        braces += (kind == "LBRACE") - (kind == "RBRACE")
        index += 1
        is_last = (
            (kind == "SEMICOLON" and first != "FOR")
            or (kind == "RPAREN" and has_head and parentheses <= 0)
            or (token.text == ":" and has_label)
        )
        if index > stuck.at and braces <= 0 and is_last:
            break
    return index
