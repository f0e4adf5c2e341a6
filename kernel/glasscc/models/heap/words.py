"""Counting and listing, for sentences about the heap."""

from collections.abc import Iterable

from glasscc.wording import series


def counted(count: int, noun: str = "cell") -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def named(numbers: Iterable[int]) -> str:
    return series(f"#{number}" for number in numbers)
