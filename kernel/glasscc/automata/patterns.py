"""The syntax tree of a regular expression, and how to write one out again."""

from __future__ import annotations

from dataclasses import dataclass, field
from types import UnionType
from typing import assert_never

from glasscc.automata.characters import EVERYTHING, Characters, visible
from glasscc.source import Span

# These would be read as something other than themselves.
OPERATORS = "Λ∈Σ∑⋆…⋯⁰¹²³⁴⁵⁶⁷⁸⁹()[]{}|*+?.\\ϵλ∅ɛ𝜀𝜖Ø⌀∪·∘⋅∗⁺∣｜（）＊＋？^$→⟶"


@dataclass(frozen=True, eq=False)
class _Pattern:
    span: Span = field(kw_only=True, repr=False)

    def __str__(self) -> str:
        assert isinstance(self, Pattern)
        return spell(self)


@dataclass(frozen=True, eq=False)
class Symbol(_Pattern):
    """One character out of a set. With the empty set, this is ∅."""

    characters: Characters


@dataclass(frozen=True, eq=False)
class Epsilon(_Pattern):
    pass


@dataclass(frozen=True, eq=False)
class Union(_Pattern):
    options: tuple[Pattern, ...]


@dataclass(frozen=True, eq=False)
class Concatenation(_Pattern):
    parts: tuple[Pattern, ...]


@dataclass(frozen=True, eq=False)
class Repeat(_Pattern):
    """`*` is 0 to None, `+` is 1 to None, and `?` is 0 to 1."""

    inner: Pattern
    least: int
    most: int | None


@dataclass(frozen=True, eq=False)
class Named(_Pattern):
    """A use of a definition."""

    name: str
    body: Pattern = field(repr=False)


Pattern = Symbol | Epsilon | Union | Concatenation | Repeat | Named


def spell(pattern: Pattern, between: str = "") -> str:
    """Text that reads back as `pattern`. `between` goes between the parts of a concatenation."""
    match pattern:
        case Symbol(characters):
            return spell_characters(characters)
        case Epsilon():
            return "ε"
        case Named(name):
            return f"{{{name}}}"
        case Union(options):
            bar = " | " if between else "|"
            return bar.join(_bracketed(option, Union, between) for option in options)
        case Concatenation(parts):
            return between.join(_bracketed(part, Union | Concatenation, between) for part in parts)
        case Repeat(inner):
            return _bracketed(inner, Union | Concatenation | Repeat, between) + suffix(pattern)
        case _:
            assert_never(pattern)


def suffix(repeat: Repeat) -> str:
    least, most = repeat.least, repeat.most
    counted = f"{{{least}}}" if least == most else f"{{{least},{'' if most is None else most}}}"
    return {(0, None): "*", (1, None): "+", (0, 1): "?"}.get((least, most), counted)


def spell_characters(characters: Characters) -> str:
    if len(characters) == 1:
        return "\\" * (characters.example in OPERATORS) + visible(characters.example)
    return {Characters(()): "∅", EVERYTHING: "[\\s\\S]"}.get(characters) or str(characters)


def _bracketed(pattern: Pattern, loose: type | UnionType, between: str) -> str:
    text = spell(pattern, between)
    return f"({text})" if isinstance(pattern, loose) else text
