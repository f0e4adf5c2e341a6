"""Build patterns out of `|`, concatenation and `*`, tidying them by the laws of the textbooks."""

from collections.abc import Sequence

from glasscc.automata.characters import Characters
from glasscc.automata.patterns import (
    Concatenation,
    Epsilon,
    Pattern,
    Repeat,
    Symbol,
    Union,
    spell_characters,
)
from glasscc.source import Span


class Algebra:
    """Makes each distinct pattern once, so that two are equal only if they are the same object."""

    def __init__(self, span: Span) -> None:
        self.span = span
        self.epsilon: Pattern = Epsilon(span=span)
        self.nothing: Pattern = Symbol(Characters(()), span=span)
        self.length = {self.epsilon: 1, self.nothing: 1}  # of the text
        self.depth = {self.epsilon: 0, self.nothing: 0}  # of the tree
        self._nullable: set[Pattern] = {self.epsilon}
        self._made: dict[tuple[object, tuple[Pattern, ...]], Pattern] = {}

    def label(self, characters: Characters | None) -> Pattern:
        """The pattern for an edge. A few characters read better as `a|b` than as `[ab]`."""
        if characters is None:
            return self.epsilon
        if len(characters) in (0, 2, 3):
            codes = (code for start, stop in characters.ranges for code in range(start, stop))
            return self.union(*(self.label(Characters.of(chr(code))) for code in codes))
        symbol = Symbol(characters, span=self.span)
        return self._once(characters, (), symbol, len(spell_characters(characters)), False)

    def union(self, *patterns: Pattern) -> Pattern:
        """∅|r = r|r = r;  ε|rr* = r|r* = r*;  and rs|rt = r(s|t) where that is shorter."""
        options: list[Pattern] = []
        for option in (option for pattern in patterns for option in _options(pattern)):
            if option is not self.nothing and option not in options:
                options.append(option)
        if len(patterns) == 2 and len(options) > 1:
            options = self._factored(options)
        if self.epsilon in options:
            options = list(dict.fromkeys(self._as_star(option) or option for option in options))
        covered = {o for r in options if isinstance(r, Repeat) for o in _options(r.inner)}
        if sum(option in self._nullable for option in options) > 1:
            covered.add(self.epsilon)
        options = [option for option in options if option not in covered]
        if len(options) < 2:
            return options[0] if options else self.nothing
        length = sum(self.length[option] + 1 for option in options) - 1
        union = Union(tuple(options), span=self.span)
        return self._once("|", options, union, length, not self._nullable.isdisjoint(options))

    def sequence(self, *patterns: Pattern) -> Pattern:
        """∅r = ∅;  εr = r;  r*r* = (ε|r)r* = r*(ε|r) = r*."""
        parts: list[Pattern] = []
        for part in (part for pattern in patterns for part in _parts(pattern)):
            if part is self.nothing:
                return part
            while parts and self._absorbs(part, parts[-1]):
                parts.pop()
            if not (parts and self._absorbs(parts[-1], part)):
                parts.append(part)
        if len(parts) < 2:
            return parts[0] if parts else self.epsilon
        length = sum(self.length[part] + 2 * isinstance(part, Union) for part in parts)
        sequence = Concatenation(tuple(parts), span=self.span)
        return self._once("·", parts, sequence, length, self._nullable.issuperset(parts))

    def star(self, pattern: Pattern) -> Pattern:
        """∅* = ε* = ε;  (ε|r)* = (r*)* = (rr*)* = r*;  (r*|s)* = (r*s*)* = (r|s)*."""
        inner = self.union(*self._under_star(pattern))
        if inner is self.nothing:
            return self.epsilon
        length = self.length[inner] + 1 + 2 * (not isinstance(inner, Symbol))
        return self._once("*", [inner], Repeat(inner, 0, None, span=self.span), length, True)

    def _under_star(self, pattern: Pattern) -> list[Pattern]:
        match self._as_star(pattern) or pattern:
            case Repeat(inner):
                return [inner]
            case Union(options):
                return [piece for option in options for piece in self._under_star(option)]
            case Concatenation(parts) if pattern in self._nullable:
                return [piece for part in parts for piece in self._under_star(part)]
        return [] if pattern is self.epsilon else [pattern]

    def _as_star(self, pattern: Pattern) -> Pattern | None:
        """r*, if `pattern` is rr* or r*r."""
        if parts := _parts(pattern):
            for star, rest in (parts[-1], parts[:-1]), (parts[0], parts[1:]):
                if isinstance(star, Repeat) and _parts(star.inner) == rest:
                    return star
        return None

    def _absorbs(self, star: Pattern, neighbour: Pattern) -> bool:
        if not (isinstance(star, Repeat) and neighbour in self._nullable):
            return False
        return {*self._under_star(neighbour)} <= {*_options(star.inner)}

    def _factored(self, options: list[Pattern]) -> list[Pattern]:
        """Merge the newest option with an earlier one that starts or ends as it does."""
        *earlier, newest = options
        for place, option in enumerate(earlier):
            one, other = _parts(option), _parts(newest)
            head = _shared(one, other)
            tail = _shared(one[head:][::-1], other[head:][::-1])
            if head or tail:
                middles = (self.sequence(*p[head : len(p) - tail]) for p in (one, other))
                merged = self.sequence(*one[:head], self.union(*middles), *one[len(one) - tail :])
                if self.length[merged] <= self.length[option] + self.length[newest]:
                    return list(dict.fromkeys([*earlier[:place], merged, *earlier[place + 1 :]]))
        return options

    def _once(
        self,
        kind: object,
        children: Sequence[Pattern],
        new: Pattern,
        length: int,
        is_nullable: bool,
    ) -> Pattern:
        pattern = self._made.setdefault((kind, tuple(children)), new)
        self.depth[pattern] = 1 + max((self.depth[child] for child in children), default=-1)
        self.length[pattern] = length
        if is_nullable:
            self._nullable.add(pattern)
        return pattern


def _options(pattern: Pattern) -> tuple[Pattern, ...]:
    return pattern.options if isinstance(pattern, Union) else (pattern,)


def _parts(pattern: Pattern) -> tuple[Pattern, ...]:
    if isinstance(pattern, Concatenation):
        return pattern.parts
    return () if isinstance(pattern, Epsilon) else (pattern,)


def _shared(one: Sequence[Pattern], other: Sequence[Pattern]) -> int:
    """How many parts the two have in common at the start."""
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a is not b)
    return next(differences, min(len(one), len(other)))
