"""Turn EBNF's groups, options and repetitions into plain productions.

A repetition becomes `R → α R | ε`. Being right-recursive, it keeps an LL(1) grammar LL(1).
"""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from glasscc import limits
from glasscc.diagnostics import Report
from glasscc.grammars.reading.alternatives import CLOSERS, between, without_empties
from glasscc.grammars.reading.draft import Alternative, Piece, check_size, refuse
from glasscc.source import Span

Body = tuple[Piece, ...]


def expand(written: list[Alternative], heads: Collection[str], report: Report) -> list[Alternative]:
    """The user's own rules come first, and then the new ones."""
    limits.allow_nesting()
    expander = _Expander(written, heads, report)
    plain = [new for alternative in written for new in expander.plain(alternative)]
    return plain + expander.added


class _Expander:
    def __init__(self, written: list[Alternative], heads: Collection[str], report: Report) -> None:
        pieces = [piece for alternative in written for piece in alternative.body]
        self.heads, self.report = heads, report
        self.taken = {*heads, *(piece.text for piece in pieces)}
        self.has_quotes = any(piece.kind == "quoted" for piece in pieces)
        self.names: dict[object, str] = {}
        self.numbers: dict[str, count[int]] = {}
        self.added: list[Alternative] = []
        self.pending: list[Piece] = []  # the next piece is last
        self.head, self.size = "", 0

    def plain(self, alternative: Alternative) -> list[Alternative]:
        self.head, self.pending = alternative.head.text, list(reversed(alternative.body))
        bodies = self.sequence(depth=0)
        if self.pending:
            stray = self.pending[-1]
            refuse(f"this `{stray.text}` closes nothing", stray.span, _quote(stray))
        return [replace(alternative, body=body) for body in bodies]

    def next_is(self, *operators: str) -> bool:
        return bool(self.pending) and self.pending[-1].is_operator(*operators)

    def at_end(self) -> bool:
        return not self.pending or self.next_is("|", *CLOSERS.values())

    def sequence(self, depth: int) -> list[Body]:
        """One body; or several, where the sequence is nothing but a choice."""
        factors = []
        while not self.at_end():
            factors.append(self.factor(depth))
        if len(factors) == 1:
            return factors[0][0]
        return [tuple(piece for bodies, span in factors for piece in self.as_one(bodies, span))]

    def factor(self, depth: int) -> tuple[list[Body], Span]:
        first = last = self.pending.pop()
        if first.is_operator(*CLOSERS):
            bodies, last = self.group(first, depth + 1)
        else:
            bodies = [(replace(first, kind="word") if first.kind == "operator" else first,)]
        while self.next_is("*", "+", "?") and self.is_postfix(last):
            last = self.pending.pop()
            bodies = [self.repeated(bodies, last.text, first.span.to(last.span))]
        return bodies, first.span.to(last.span)

    def is_postfix(self, operand: Piece) -> bool:
        """`a+ b` repeats; `a + b` adds, as in Louden's EBNF, where nothing has quotes."""
        operator = self.pending.pop()
        following = None if self.at_end() else self.pending[-1]
        self.pending.append(operator)
        if self.has_quotes or not following:
            return True
        is_postfix = operand.touches(operator)
        if not is_postfix or operator.touches(following):
            reading = "EBNF's operator" if is_postfix else "a terminal"
            advice = f"write `a{operator.text} b` for the operator; {_quote(operator)}"
            self.report.warn(
                f"this `{operator.text}` was read as {reading}", operator.span, help=advice
            )
        return is_postfix

    def group(self, opener: Piece, depth: int) -> tuple[list[Body], Piece]:
        if depth > limits.NESTING:
            refuse(f"brackets nest deeper than the limit of {limits.NESTING:,}", opener.span)
        characters = self.character_class() if opener.text == "[" else []
        bodies = characters or self.sequence(depth)
        while self.next_is("|"):
            self.pending.pop()
            bodies += self.sequence(depth)
        if not self.next_is(CLOSERS[opener.text]):
            refuse(f"this `{opener.text}` is never closed", opener.span, _quote(opener))
        closer = self.pending.pop()
        span = opener.span.to(closer.span)
        bodies = [tuple(without_empties(list(body), self.heads, self.report)) for body in bodies]
        if not any(bodies):
            refuse("there is nothing between these brackets", span, _quote(opener))
        if opener.text != "(" and not characters:
            is_counted = opener.text == "{" and self.next_is("+", "*")  # as in `{ digit }+`
            if is_counted and closer.touches(self.pending[-1]):
                return bodies, closer
            return [self.repeated(bodies, "?" if opener.text == "[" else "*", span)], closer
        if len(bodies) == 1 and not self.next_is("*", "+", "?"):
            message = "these brackets were read as EBNF's, and so they match nothing"
            self.report.warn(message, span, help="for terminals, write `'('` and `')'`")
        return bodies, closer

    def character_class(self) -> list[Body]:
        """The members of `[a-z0-9]`, if that is what follows."""
        end = self.pending[-1].span.start if self.pending else 0
        text = self.pending[-1].span.source.text[end : end + 40] if self.pending else ""
        if not (inside := re.match(r"(?:(?:[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9])_?)+(?=\])", text)):
            return []
        span = self.pending[-1].span._replace(end=end + inside.end())
        while not self.next_is("]"):
            self.pending.pop()
        members = []
        for found in re.findall(r".-.|_", inside[0]):
            low, high = Piece("quoted", found[0], span), Piece("quoted", found[-1], span)
            if low.text > high.text:
                refuse(f"the range `{found}` runs backwards", span)
            members += [low, *between(low, high), high]
        return [(member,) for member in dict.fromkeys(members)]

    def as_one(self, bodies: list[Body], span: Span) -> Body:
        return bodies[0] if len(bodies) == 1 else (self.define("choice", bodies, span),)

    def repeated(self, bodies: list[Body], operator: str, span: Span) -> Body:
        if operator == "?":
            return (self.define("opt", [body for body in bodies if body], span),)
        once = self.as_one(bodies, span) if operator == "+" else ()
        return (*once, self.define("list", [body for body in bodies if body], span))

    def define(self, role: str, bodies: list[Body], span: Span) -> Piece:
        """Equal parts share one name: two names for them would be a reduce/reduce conflict."""
        key = role, tuple(tuple((p.kind, p.text) for p in body) for body in bodies)
        if key in self.names:
            return Piece("name", self.names[key], span)
        only = bodies[0][0].text if len(bodies) == 1 and len(bodies[0]) == 1 else ""
        owner = only if re.fullmatch(r"(?!\d)[\w-]{1,30}", only) and only[-1] != "-" else self.head
        stem = name = owner.replace("'", "").strip("-") + "_" + role
        while name in self.taken:
            name = f"{stem}{next(self.numbers.setdefault(stem, count(2)))}"
        self.taken.add(name)
        self.names[key] = name
        head = Piece("name", name, span)
        if role == "list":
            bodies = [(*body, head) for body in bodies]
        for body in bodies if role == "choice" else [*bodies, ()]:
            self.added.append(Alternative(head, body, span))
            self.size += len(body)
        check_size(span, len(self.added), self.size)
        return head


def _quote(piece: Piece) -> str:
    return f"for a terminal, write `'{piece.text}'`"
