"""Read a regular expression, by recursive descent.

union         -> concatenation { "|" concatenation }
concatenation -> repetition { repetition }
repetition    -> atom { "*" | "+" | "?" | "{m,n}" }
atom          -> "(" union ")" | class | name | "." | "ε" | "∅" | character
"""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import NoReturn

from glasscc import limits
from glasscc.automata import signs
from glasscc.automata.characters import EVERYTHING, Characters
from glasscc.automata.doubts import voice_doubts
from glasscc.automata.escapes import Cursor, characters_between, read_character, read_class, refuse
from glasscc.automata.patterns import Concatenation, Epsilon, Named, Pattern, Repeat, Symbol, Union
from glasscc.diagnostics import CompileError, Diagnostic, Note, Report, nearest
from glasscc.source import Source, Span


def read_regex(
    source: Source, report: Report, alphabet: Characters | None, plus_is_union: bool
) -> tuple[dict[str, Pattern], Pattern]:
    """Definitions, then the expression. If every line is a definition, the last is meant."""
    notation = Notation(report, alphabet, plus_is_union)
    if not (lines := lines_of(source)):
        refuse("there is no expression here", Span(source, 0, 0), help="the empty string is `ε`")
    *earlier, last = lines
    for line in earlier:
        if not signs.DEFINITION.match(line.text):
            fix = "join alternatives with `|`, or name this line: `name = …`"
            refuse("only the last line can be the expression", line, "not a definition", fix)
        notation.define(line)
    head = signs.DEFINITION.match(last.text)
    # With no blank in it, `x=y` is three characters.
    if head and head.end() < len(last.text) and re.search(r"[\s→⟶]", head[0]):
        return notation.definitions, notation.define(last).body
    return notation.definitions, notation.read(last)


@dataclass
class Notation:
    """How patterns are to be read, and the names defined so far."""

    report: Report
    alphabet: Characters | None = None
    plus_is_union: bool = False
    quotes_are_literal: bool = False  # as in lex
    definitions: dict[str, Pattern] = field(default_factory=dict)
    depths: dict[str, int] = field(default_factory=dict)
    atoms: int = 0  # read so far

    def read(self, span: Span) -> Pattern:
        return _Reader(span, self).whole()

    def define(self, line: Span) -> Named:
        """Read a line that DEFINITION matches the start of."""
        head = signs.DEFINITION.match(line.source.text, line.start, line.end)
        assert head is not None
        name, place = head[1], Span(line.source, *head.span(1))
        if name in self.definitions:
            first = Note(self.definitions[name].span, "first defined here")
            raise CompileError(Diagnostic(f"`{name}` is defined twice", place, notes=(first,)))
        if len(self.definitions) == limits.DEFINITIONS:
            refuse(f"there are more than the limit of {limits.DEFINITIONS:,} definitions", place)
        if head.end() == line.end:
            refuse(f"the definition of `{name}` is empty", line, help="the empty string is `ε`")
        reader = _Reader(Span(line.source, head.end(), line.end), self, defining=name)
        self.definitions[name], self.depths[name] = reader.whole(), reader.deepest + 1
        return Named(name, self.definitions[name], span=place)


class _Reader(Cursor):
    def __init__(self, span: Span, notation: Notation, defining: str = "") -> None:
        super().__init__(span)
        self.notation, self.defining = notation, defining
        self.bar = signs.BAR_OR_PLUS if notation.plus_is_union else signs.BAR
        self.plus = signs.RAISED_PLUS if notation.plus_is_union else signs.ANY_PLUS
        self.depth = self.deepest = 0
        self.plain_until = 0  # the end of a word that has proved to be only letters

    def whole(self) -> Pattern:
        limits.allow_nesting()
        written = Span(self.source, self.position, self.end)
        pattern = self.union()
        if self.peek():
            fix = "for the character itself, write `\\)`"
            refuse("this `)` closes nothing", self.at(self.position), help=fix)
        notation = self.notation
        voice_doubts(written, notation.report, notation.quotes_are_literal, notation.plus_is_union)
        return pattern

    # A method for each nonterminal

    def union(self) -> Pattern:
        options = [self.concatenation(None)]
        while bar := self.accept(self.bar):
            if dots := self.accept(signs.AND_SO_ON):
                last = self.concatenation(self.accept(signs.BAR_OR_PLUS))
                options.append(self.run_between(options.pop(), dots, last))
            else:
                options.append(self.concatenation(bar))
        span = options[0].span.to(options[-1].span)
        return Union(tuple(options), span=span) if options[1:] else options[0]

    def concatenation(self, after: re.Match[str] | None) -> Pattern:
        parts = [self.repetition(after)]
        while (dot := self.accept(signs.DOT)) or self.at_operand():
            parts.append(self.repetition(dot))
        span = parts[0].span.to(parts[-1].span)
        return Concatenation(tuple(parts), span=span) if parts[1:] else parts[0]

    def repetition(self, after: re.Match[str] | None) -> Pattern:
        if not self.at_operand():
            self.no_operand(after)
        start, outer_deepest, self.deepest = self.position, self.deepest, self.depth
        pattern = self.atom()
        while bounds := self.bounds():
            pattern = Repeat(pattern, *bounds, span=self.since(start))
            self.reach(self.deepest + 1)
        self.deepest = max(self.deepest, outer_deepest)
        return pattern

    def atom(self) -> Pattern:
        start, character = self.position, self.peek()
        self.notation.atoms += 1
        if self.notation.atoms > limits.ATOMS:
            message = f"there are more than the limit of {limits.ATOMS:,} symbols and groups"
            refuse(message, self.at(start))
        if self.take(signs.OPEN):
            return self.group(start)
        if self.take(signs.EPSILON):
            return Epsilon(span=self.since(start))
        if self.take(signs.EMPTY_SET):
            return Symbol(Characters(()), span=self.since(start))
        if self.notation.quotes_are_literal and self.take(signs.QUOTE):
            return self.quoted(start)
        if braced := self.take(signs.BRACED_NAME):
            return self.named(braced[1], self.since(start))
        if name := self.bare_name():
            return self.named(name, self.since(start))
        if self.take(signs.ANY_SYMBOL):
            return Symbol(self.notation.alphabet or EVERYTHING, span=self.since(start))
        if character != "." and self.take(signs.ELLIPSIS):
            fix = "put them between bars, `0 | 1 | … | 9`, or write a class, `[0-9]`"
            refuse("these dots stand for nothing here", self.since(start), help=fix)
        if self.bounds() or self.take(signs.DOT):
            span, fix = self.since(start), f"for the character itself, write `\\{character}`"
            refuse(f"this `{span.text}` has nothing before it to work on", span, help=fix)
        if character in "{}]":
            problem = "starts neither a count such as `{2,3}` nor a `{name}`"
            message = f"this `{character}` {problem if character == '{' else 'closes nothing'}"
            refuse(message, self.at(start), help=f"for the character itself, write `\\{character}`")
        return self.symbol()

    def group(self, start: int) -> Pattern:
        self.depth += 1
        self.reach(self.depth)
        if self.accept(signs.CLOSE):
            refuse("these brackets are empty", self.since(start), help="the empty string is `ε`")
        self.take(signs.LAYOUT)
        inner = self.union() if self.peek() else None
        if inner is None or not self.accept(signs.CLOSE):
            fix = "add a `)`; for the character itself, write `\\(`"
            refuse("this `(` is never closed", self.at(start), help=fix)
        self.depth -= 1
        return replace(inner, span=self.since(start))

    # Looking at what comes next

    def accept(self, token: re.Pattern[str]) -> re.Match[str] | None:
        """Take `token` if it is next. Blanks before it are taken only with it."""
        start = self.position
        self.take(signs.LAYOUT)
        found = self.take(token)
        self.position = self.position if found else start
        return found

    def at_operand(self) -> bool:
        self.take(signs.LAYOUT)
        enders = (self.bar, signs.CLOSE)
        return bool(self.peek()) and not any(t.match(self.text, self.position) for t in enders)

    def run_between(self, first: Pattern, dots: re.Match[str], last: Pattern) -> Pattern:
        """The books' `0 | 1 | ... | 9`."""
        low, high = (getattr(end, "characters", Characters(())) for end in (first, last))
        run = characters_between(low, high, Span(self.source, *dots.span()))
        return Symbol(run & (self.notation.alphabet or run), span=first.span.to(last.span))

    def reach(self, depth: int) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > limits.NESTING:
            message = f"this is nested deeper than the limit of {limits.NESTING:,} levels"
            refuse(message, self.at(self.position - 1))

    def bounds(self) -> tuple[int, int | None] | None:
        for operator, bounds in (
            (signs.STAR, (0, None)),
            (self.plus, (1, None)),
            (signs.OPTION, (0, 1)),
        ):
            if self.accept(operator):
                return bounds
        if power := self.take(signs.POWER):
            copies = int(unicodedata.normalize("NFKC", power[0]))
            return copies, copies
        if not (count := self.accept(signs.COUNT)):
            return None
        span = self.since(count.start())
        if any(
            len(n or "") > 9 or int(n or 0) > limits.AUTOMATON_STATES for n in count.group(1, 3)
        ):
            refuse(f"the NFA needs more than the limit of {limits.AUTOMATON_STATES:,} states", span)
        least = int(count[1] or 0)
        most = int(count[3]) if count[3] else None if count[2] else least
        if most is not None and most < least:
            refuse(f"`{span.text}` asks for at least {least} but at most {most}", span)
        return least, most

    def no_operand(self, after: re.Match[str] | None) -> NoReturn:
        operator = after or self.take(self.bar)
        if operator is None:
            refuse("this `)` closes nothing", self.at(self.position))
        side, sign = "right" if after else "left", operator[0]
        fix = f"the empty string is `ε`, and the character itself is `\\{sign[0]}`"
        refuse(f"this `{sign}` has nothing on its {side}", self.at(operator.start()), help=fix)

    # Characters and names

    def quoted(self, start: int) -> Pattern:
        parts: list[Pattern] = []
        while not self.take(signs.QUOTE):
            if self.peek() in ("", "\n"):
                fix = 'for the character itself, write `\\"`'
                refuse("this quote is never closed", self.at(start), help=fix)
            begin = self.position
            parts.append(self.within_alphabet(read_character(self), begin))
        if len(parts) > 1:
            return Concatenation(tuple(parts), span=self.since(start))
        return (
            replace(parts[0], span=self.since(start)) if parts else Epsilon(span=self.since(start))
        )

    def symbol(self) -> Pattern:
        start, character = self.position, self.peek()
        if character == ".":
            self.take_one()
            anything = self.notation.alphabet or EVERYTHING - Characters.of("\n")
            return Symbol(anything, span=self.since(start))
        is_first, is_last = self.text[start - 1 : start] in " \n", start + 1 == self.end
        if (character == "^" and is_first) or (character == "$" and is_last):
            message = f"`{character}` is an ordinary character here: the whole string must match"
            self.notation.report.warn(
                message, self.at(start), help=f"drop it, or write `\\{character}`"
            )
        return self.within_alphabet(
            (read_class if character == "[" else read_character)(self), start
        )

    def within_alphabet(self, characters: Characters, start: int) -> Symbol:
        span, alphabet = self.since(start), self.notation.alphabet
        if alphabet is not None and len(characters) == 1 and not characters & alphabet:
            refuse(f"`{span.text}` is not in the alphabet {alphabet}", span)
        return Symbol(characters if alphabet is None else characters & alphabet, span=span)

    def bare_name(self) -> str | None:
        """A defined name, where the word here is one or is made of them. Others are letters."""
        known = self.notation.definitions
        if self.position < self.plain_until or not (known or self.defining):
            return None
        if not (word := signs.WORD.match(self.text, self.position, self.end)):
            return None
        text, span = word[0], Span(self.source, *word.span())
        names = "|".join(sorted((name for name in known if name in text), key=len, reverse=True))
        if names and (first := re.fullmatch(f"({names})(?:{names})*+", text)):
            self.position += len(first[1])
            return first[1]
        guess = nearest(text, known) if 3 <= len(text) <= 40 else None
        if text == self.defining or (guess and len(guess) >= 3):
            self.undefined(text, span)
        if inside := names and re.search(names, text):
            message = f"`{text}` is read as plain characters, though `{inside[0]}` is a name"
            self.notation.report.warn(
                message, span, help=f"to use the name, write `{{{inside[0]}}}`"
            )
        self.plain_until = word.end()
        return None

    def named(self, name: str, span: Span) -> Pattern:
        if name not in self.notation.definitions:
            self.undefined(name, span)
        self.reach(self.depth + self.notation.depths[name])
        return Named(name, self.notation.definitions[name], span=span)

    def undefined(self, name: str, span: Span) -> NoReturn:
        as_letters = f"for the characters themselves, write `[{name[0]}]{' '.join(name[1:])}`"
        if name == self.defining:
            message = f"a regular definition cannot use itself, and `{name}` does"
            refuse(message, span, help=f"repeat with `*` or `+`; {as_letters}")
        guess = nearest(name[:40], self.notation.definitions)
        fix = f"did you mean `{guess}`?" if guess else f"define it on an earlier line: `{name} = …`"
        is_bare = span.text == name
        refuse(f"`{name}` is not defined", span, help=f"{fix} Or, {as_letters}" if is_bare else fix)


# Lines


def _check_size(source: Source) -> None:
    if len(source.text) > limits.SOURCE_SIZE:
        limit = f"the limit of {limits.SOURCE_SIZE // limits.MEGABYTE} MB"
        refuse(f"this text is larger than {limit}", Span(source, 0, 0))


def plain_lines(source: Source) -> list[Span]:
    """The lines that say something, trimmed."""
    _check_size(source)
    lines: list[Span] = []
    for found in re.finditer(r"[^\n]+", source.text):
        text = found[0].strip()
        if not text or re.match(r"//\s", text) or (text == "//" and lines):
            continue
        start = found.start() + found[0].index(text)
        keeps_blank = _ends_in_escape(text) and start + len(text) < found.end()
        lines.append(Span(source, start, start + len(text) + keeps_blank))
    return lines


def lines_of(source: Source) -> list[Span]:
    """The plain lines, except that a `|` at the break joins two of them."""
    lines: list[Span] = []
    hangs = False
    for line in plain_lines(source):
        text = line.text
        lines.append(lines.pop().to(line) if lines and (hangs or signs.BAR.match(text)) else line)
        hangs = bool(signs.BAR.fullmatch(text[-1])) and not _ends_in_escape(text[:-1])
    return lines


def _ends_in_escape(text: str) -> bool:
    return (len(text) - len(text.rstrip("\\"))) % 2 == 1
