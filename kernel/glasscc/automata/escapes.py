"""Read what stands for one character or a set of them: `a`, `\\n`, `\\d`, `[^a-z]`."""

import re
import string
import sys
from typing import NoReturn

from glasscc.automata.characters import NAMED_ESCAPES, VISIBLE_BLANK, Characters
from glasscc.diagnostics import CompileError, Diagnostic
from glasscc.source import Span

SHORTHANDS = {
    "d": Characters.of(string.digits),
    "w": Characters.of(string.ascii_letters + string.digits + "_"),
    "s": Characters.of(string.whitespace),
}
POSIX_CLASSES = {
    "alpha": string.ascii_letters,
    "digit": string.digits,
    "alnum": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase,
    "lower": string.ascii_lowercase,
    "xdigit": string.hexdigits,
    "space": string.whitespace,
    "blank": " \t",
    "punct": string.punctuation,
}
STAND_INS = {VISIBLE_BLANK: " ", "−": "-"}  # the second is the minus sign of a typeset page
BY_CODE = re.compile(r"x([0-9a-fA-F]{2})|u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})")
POSIX_CLASS = re.compile(r"\[:(\w*):\]")


class Cursor:
    """A position in the text of one pattern."""

    def __init__(self, span: Span) -> None:
        self.source, self.position, self.end = span
        self.text = span.source.text

    def peek(self, ahead: int = 0) -> str:
        """A character, or "" past the end."""
        return self.text[self.position + ahead] if self.position + ahead < self.end else ""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position, self.end):
            self.position = found.end()
        return found

    def take_one(self) -> str:
        self.position += 1
        return self.text[self.position - 1]

    def since(self, start: int) -> Span:
        return Span(self.source, start, self.position)

    def at(self, start: int) -> Span:
        return Span(self.source, start, min(start + 1, self.end))


def refuse(message: str, span: Span, label: str = "", help: str = "") -> NoReturn:
    raise CompileError(Diagnostic(message, span, label, help=help))


def read_character(cursor: Cursor) -> Characters:
    """One plain or escaped character, or a shorthand such as `\\d`."""
    start, character = cursor.position, cursor.take_one()
    if character != "\\":
        return Characters.of(STAND_INS.get(character, character))
    if cursor.peek() in ("", "\n"):
        fix = "a backslash itself is `\\\\`, and a blank is `\\ ` or `[ ]`"
        refuse("this `\\` has no character after it", cursor.since(start), help=fix)
    if code := cursor.take(BY_CODE):
        if (number := int(code[code.lastindex or 0], 16)) > sys.maxunicode:
            refuse("there is no character with this code", cursor.since(start))
        return Characters.of(chr(number))
    letter = cursor.take_one()
    if letter.isascii() and (shorthand := SHORTHANDS.get(letter.lower())):
        return shorthand if letter.islower() else ~shorthand
    if letter.isascii() and letter.isalnum() and letter not in NAMED_ESCAPES:
        # Elsewhere `\b` is a word's edge and `\1` repeats a group, so a guess would mislead.
        fix = f"for the character itself, write `{letter}`; for any other, its code, as in `\\x1b`"
        refuse(f"there is no escape `\\{letter}`", cursor.since(start), help=fix)
    return Characters.of(NAMED_ESCAPES.get(letter, letter))


def read_class(cursor: Cursor) -> Characters:
    """`[…]`, inside which blanks and operators are ordinary characters."""
    start = cursor.position
    cursor.take_one()
    is_negated = cursor.peek() == "^" and bool(cursor.take_one())
    members: list[Characters] = []
    while cursor.peek() != "]" or not members:  # as in lex, a `]` that comes first is a member
        if cursor.peek() in ("", "\n"):
            is_empty = cursor.since(start).text.startswith(("[]", "[^]"))
            problem = "this class is empty" if is_empty else "this `[` is never closed"
            refuse(problem, cursor.at(start), help="for the character itself, write `\\[`")
        members.append(_member(cursor))
    cursor.take_one()
    return ~Characters.union(members) if is_negated else Characters.union(members)


def _member(cursor: Cursor) -> Characters:
    start = cursor.position
    if named := cursor.take(POSIX_CLASS):
        if named[1] not in POSIX_CLASSES:
            known = ", ".join(POSIX_CLASSES)
            refuse(
                f"there is no class `{named[0]}`", cursor.since(start), help=f"there are {known}"
            )
        return Characters.of(POSIX_CLASSES[named[1]])
    first = read_character(cursor)
    if cursor.peek() not in ("-", "–", "−") or cursor.peek(1) in ("]", "", "\n") or len(first) > 1:
        return first
    cursor.take_one()
    last = read_character(cursor)
    if len(last) > 1 or last < first:
        span, fix = cursor.since(start), "for a minus sign, write `\\-`, or put it last"
        refuse(
            f"the range `{span.text}` does not run from a lower to a higher character",
            span,
            help=fix,
        )
    return Characters.between(first.example, last.example)


def characters_between(low: Characters | None, high: Characters | None, dots: Span) -> Characters:
    """What the dots stand for in `0, 1, …, 9`, with both ends."""
    if not (low and high and len(low) == len(high) == 1 and low < high):
        message = "these dots need a lower and a higher character on their two sides"
        refuse(message, dots, help="write a class, such as `[0-9]`")
    return Characters.between(low.example, high.example)
