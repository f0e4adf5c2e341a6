"""Prose, which only a person can mark."""

from glasscc.homework.kind import Kind

TEXT = Kind(
    "text",
    "prose, which the instructor marks",
    "Any text.",
    lambda exercise, answer: [],
    needs_solution=False,
)
