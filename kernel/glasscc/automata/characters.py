"""Sets of characters. An edge is labelled with one, so that `[a-z]` is one edge and not 26."""

from __future__ import annotations

import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

NAMED_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", "v": "\v", "0": "\0"}
VISIBLE_BLANK = "␣"


@dataclass(frozen=True, order=True, repr=False)
class Characters:
    # Code points at which membership changes: (97, 100) is a, b and c.
    bounds: tuple[int, ...]

    @classmethod
    def of(cls, text: Iterable[str]) -> Characters:
        return cls.covering((ord(character), ord(character) + 1) for character in text)

    @classmethod
    def between(cls, first: str, last: str) -> Characters:
        return cls((ord(first), ord(last) + 1))

    @classmethod
    def covering(cls, ranges: Iterable[tuple[int, int]]) -> Characters:
        bounds: list[int] = []
        for start, stop in sorted(ranges):
            if bounds and start <= bounds[-1]:
                bounds[-1] = max(bounds[-1], stop)
            else:
                bounds += start, stop
        return cls(tuple(bounds))

    @classmethod
    def union(cls, sets: Iterable[Characters]) -> Characters:
        return cls.covering(span for each in sets for span in each.ranges)

    @property
    def ranges(self) -> list[tuple[int, int]]:
        return list(zip(self.bounds[::2], self.bounds[1::2], strict=True))

    def __contains__(self, character: str) -> bool:
        return bisect_right(self.bounds, ord(character)) % 2 == 1

    def __len__(self) -> int:
        return sum(stop - start for start, stop in self.ranges)

    def __invert__(self) -> Characters:
        return Characters(tuple(sorted({*self.bounds} ^ {0, sys.maxunicode + 1})))

    def __or__(self, other: Characters) -> Characters:
        return Characters.union((self, other))

    def __and__(self, other: Characters) -> Characters:
        return ~(~self | ~other)

    def __sub__(self, other: Characters) -> Characters:
        return self & ~other

    @property
    def example(self) -> str:
        """The first member, or if that is hard to read, a member that is not."""
        if len(self) == 1:
            return chr(self.bounds[0])
        easy = (self & Characters.between(*ends) for ends in ("az", "AZ", "09", "!~"))
        return chr(next(filter(None, easy), self).bounds[0])

    def __str__(self) -> str:
        """As a label: `a`, `[0-9]`, `[^"]`."""
        if len(self) == 1:
            return visible(self.example)
        if self == EVERYTHING:
            return "any"
        is_mostly_all = len(self) > sys.maxunicode // 2
        return f"[{'^' * is_mostly_all}{(~self if is_mostly_all else self)._listed()}]"

    def __repr__(self) -> str:
        return str(self)

    def _listed(self) -> str:
        def spelt(code: int) -> str:
            return "\\" * (chr(code) in "]^-–\\[") + visible(chr(code))

        return "".join(
            f"{spelt(start)}-{spelt(stop - 1)}"
            if stop - start > 3
            else "".join(map(spelt, range(start, stop)))
            for start, stop in self.ranges
        )


EVERYTHING = ~Characters(())


def visible(text: str) -> str:
    """`text`, with blanks and control characters made visible, and a real `ε` told from ε."""
    names = {character: f"\\{name}" for name, character in NAMED_ESCAPES.items()}
    names |= {" ": VISIBLE_BLANK, VISIBLE_BLANK: f"\\{VISIBLE_BLANK}", "ε": "\\ε", "−": "\\−"}

    def by_code(code: int) -> str:
        return f"\\x{code:02x}" if code < 256 else f"\\u{{{code:x}}}"

    return "".join(names.get(c) or (c if c.isprintable() else by_code(ord(c))) for c in text)


def input_symbols(labels: Sequence[Characters]) -> dict[Characters, list[int]]:
    """Cut the labels into the fewest disjoint pieces: the columns of a transition table.

    Each piece comes with the indices of the labels that contain it. They are in character order,
    except that "everything else" comes last.
    """
    cuts = sorted({bound for label in labels for bound in label.bounds})
    holders: list[list[int]] = [[] for _ in cuts[1:]]
    for index, label in enumerate(labels):
        for start, stop in label.ranges:
            for slice_ in range(bisect_left(cuts, start), bisect_left(cuts, stop)):
                holders[slice_].append(index)
    alike = defaultdict(list)
    for start, stop, held_by in zip(cuts, cuts[1:], holders, strict=False):
        if held_by:
            alike[tuple(held_by)].append((start, stop))
    pieces = {Characters.covering(ranges): list(held_by) for held_by, ranges in alike.items()}
    return dict(sorted(pieces.items(), key=lambda item: item[0].bounds[-1] > sys.maxunicode))
