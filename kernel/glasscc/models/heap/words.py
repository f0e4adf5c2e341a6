"""Counting and listing, for sentences about the heap."""

from collections.abc import Iterable


def counted(count: int, noun: str = "cell") -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def named(numbers: Iterable[int]) -> str:
    return listed(f"#{number}" for number in numbers)
