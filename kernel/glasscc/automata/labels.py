"""Read the label of an edge, or the heading of a column: `a`, `a,b`, `[0-9]`, `ε`."""

import re
from dataclasses import dataclass, field

from glasscc.automata.characters import EVERYTHING, Characters
from glasscc.automata.escapes import Cursor, characters_between, read_character, read_class, refuse
from glasscc.automata.signs import ELLIPSIS, EPSILON
from glasscc.diagnostics import CompileError, nearest
from glasscc.source import Span

NO_INPUT = re.compile(rf"{EPSILON.pattern}|(?i:epsilon|eps|lambda)|''|\"\"")
ANY = re.compile(r"Σ|\\Sigma|any")
QUOTED = re.compile(r"""['"‘“](?=(?:\\.+?|.)['"’”])""")
RANGE = re.compile(r"([^\W_])(?:-|–|\.\.\.?|…)([^\W_])")
WORD = re.compile(r"\{?(\w\w+)\}?")
AND_SO_ON = re.compile(rf"(?:{ELLIPSIS.pattern})[\s,，|]*+(?=\S)")
SEPARATOR = re.compile(r"\s*[,，|]\s*(?=\S)|\s+")

Label = Characters | None  # None is ε


@dataclass
class Labels:
    alphabet: Characters | None = None
    names: dict[str, Characters] = field(default_factory=dict)  # from `digit = [0-9]`

    def read(self, span: Span) -> list[Label]:
        cursor = Cursor(span)
        labels = [self._item(cursor)]
        while cursor.peek():
            if not cursor.take(SEPARATOR):
                fix = "separate alternatives with commas; for a sequence, add a state in between"
                refuse(f"an edge reads one character, and `{span.text}` is more", span, help=fix)
            if dots := cursor.take(AND_SO_ON):
                first, last = labels.pop(), self._item(cursor)
                run = characters_between(first, last, cursor.since(dots.start()))
                labels.append(run & (self.alphabet or run))
            elif cursor.peek():
                labels.append(self._item(cursor))
        return labels

    def can_read(self, span: Span) -> bool:
        try:
            self.read(span)
        except CompileError:
            return False
        return True

    def _item(self, cursor: Cursor) -> Label:
        start = cursor.position
        if (word := cursor.take(WORD)) and word[1] in self.names:
            return self.names[word[1]]
        cursor.position = start
        if cursor.take(NO_INPUT):
            return None
        if cursor.take(ANY):
            return self.alphabet or EVERYTHING
        if word and len(word[1]) > 2:
            span, guess = Span(cursor.source, *word.span(1)), nearest(word[1], self.names)
            fix = f"name a class on an earlier line, as in `{word[1]} = [a-z]`, or use commas"
            message = f"`{word[1]}` is neither one character nor the name of a class"
            refuse(message, span, help=f"did you mean `{guess}`?" if guess else fix)
        characters = self._characters(cursor)
        if self.alphabet is not None and not characters & self.alphabet:
            span = cursor.since(start)
            refuse(f"`{span.text}` is not in the alphabet {self.alphabet}", span)
        if not characters:
            refuse("this class has no character in it", cursor.since(start))
        return characters & (self.alphabet or EVERYTHING)

    def _characters(self, cursor: Cursor) -> Characters:
        if cursor.take(QUOTED):
            is_backslash = cursor.peek() == "\\" and not cursor.peek(2)
            characters = (
                Characters.of(cursor.take_one()) if is_backslash else read_character(cursor)
            )
            cursor.position += cursor.peek() in tuple("'\"’”")
            return characters
        if ends := cursor.take(RANGE):
            if ends[1] > ends[2]:
                message = f"the range `{ends[0]}` does not run from a lower to a higher character"
                refuse(message, cursor.since(ends.start()))
            return Characters.between(ends[1], ends[2])
        is_class = (
            cursor.peek() == "[" and cursor.peek(1) and cursor.peek(1) + cursor.peek(2) != ",]"
        )
        return read_class(cursor) if is_class else read_character(cursor)
