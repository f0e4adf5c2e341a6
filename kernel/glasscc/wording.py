"""Pieces of the sentences in which we speak to the user."""

from collections.abc import Iterable

from glasscc.source import Span


def backquoted(text: str) -> str:
    """Cut short enough for a headline."""
    return f"`{text}`" if len(text) <= 40 else f"`{text[:37]}…`"


def quotation(span: Span) -> str:
    """The user's own text, on one line."""
    return backquoted(" ".join(span.text[:200].split()))


def series(items: Iterable[object]) -> str:
    """As in "a, b and c"."""
    *others, last = [*map(str, items)] or [""]
    return f"{', '.join(others)} and {last}" if others else last
