"""What a kind of exercise is, and what its checker reports."""

from collections.abc import Callable
from dataclasses import dataclass

from glasscc.homework.exercise import Exercise
from glasscc.source import Source


@dataclass(frozen=True)
class Check:
    """One thing that a right answer does. A hidden check's title and detail are secrets."""

    title: str
    passed: bool
    detail: str = ""
    is_hidden: bool = False
    weight: int = 1
    mistake: str = ""  # a short label, to count across a class


@dataclass(frozen=True)
class Kind:
    name: str
    summary: str
    syntax: str  # of the answer
    # Raises CompileError for an answer that cannot be read. Gives [] if it can decide nothing.
    check: Callable[[Exercise, Source], list[Check]]
    options: tuple[str, ...] = ()
    starter: Callable[[Exercise], str] | None = None  # for an exercise that gives none
    all_or_nothing: bool = False
    needs_solution: bool = True
    has_secrets: bool = True  # the master may mark an answer otherwise than a student's copy does
