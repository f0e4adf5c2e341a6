"""A regular expression, and the three machines that it leads to."""

from collections.abc import Iterable
from functools import cached_property

from glasscc.automata.characters import Characters
from glasscc.automata.machines import DFA, NFA, Regular
from glasscc.automata.reader import read_regex
from glasscc.automata.thompson import Style, thompson
from glasscc.diagnostics import Report
from glasscc.source import Source


class Regex:
    """`Regex("(a|b)*abb")`. Earlier lines of the text may define names.

    `[^…]` and `.` range over `alphabet`, or without one over all characters (`.` but the newline).
    """

    def __init__(
        self,
        text: str | Source,
        alphabet: Iterable[str] | Characters | None = None,
        *,
        plus_is_union: bool = False,
        thompson: Style = "dragon",
    ) -> None:
        if not (alphabet is None or isinstance(alphabet, Characters)):
            alphabet = Characters.of(alphabet)
        self.source, self.alphabet, self.style = Source.read(text), alphabet, thompson
        report = Report()
        self.definitions, self.pattern = read_regex(self.source, report, alphabet, plus_is_union)
        self.warnings = report.diagnostics

    def __repr__(self) -> str:
        return f"Regex({self.source.text!r})"

    def nfa(self) -> NFA:
        return self._nfa

    def dfa(self) -> DFA:
        return self._dfa

    def minimal_dfa(self) -> DFA:
        return self._minimal_dfa

    def accepts(self, text: str) -> bool:
        return self._nfa.accepts(text)

    def counterexample(self, other: Regular) -> str | None:
        """A shortest string that just one of the two accepts, or None if there is none."""
        return self._dfa.counterexample(other)

    @cached_property
    def _nfa(self) -> NFA:
        return thompson(self.pattern, self.style)

    @cached_property
    def _dfa(self) -> DFA:
        return self._nfa.dfa()

    @cached_property
    def _minimal_dfa(self) -> DFA:
        return self._dfa.minimal_dfa()
