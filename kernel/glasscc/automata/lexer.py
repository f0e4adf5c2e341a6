"""A lexer: many patterns joined into one automaton, whose accepting states name their tokens.

Aho, Lam, Sethi and Ullman, *Compilers*, section 3.8.
"""

from collections.abc import Sequence
from functools import cached_property

from glasscc.automata.lexer_doubts import warn_of_idle_rules
from glasscc.automata.lexer_rules import Rule, read_rules
from glasscc.automata.lexer_scanning import Token, scan
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.thompson import Builder
from glasscc.diagnostics import Report
from glasscc.source import Source
from glasscc.tracing import Emit, ignore


class Lexer:
    """One `NAME pattern` a line. The longest match wins, and of equal matches the earlier rule.

    >>> Lexer("IF if \\n ID [a-z]+ \\n skip [ ]+").tokens("if iffy")
    [IF('if'), ID('iffy')]
    """

    def __init__(self, text: str | Source) -> None:
        self.source, report = Source.read(text), Report()
        self.definitions, self.rules = read_rules(self.source, report)
        self._nfa = joined(self.rules)
        self._rule_ending_at = dict(zip(self._nfa.accepting, self.rules, strict=True))
        self._dfa = self._nfa.dfa()
        warn_of_idle_rules(self.rules, self._dfa, self.rules_accepted_in, report)
        self.warnings = report.diagnostics

    def __repr__(self) -> str:
        return f"Lexer({self.source.text!r})"

    def nfa(self) -> NFA:
        return self._nfa

    def dfa(self) -> DFA:
        return self._dfa

    def minimal_dfa(self) -> DFA:
        return self._minimal_dfa

    def tokens(self, text: str | Source, emit: Emit = ignore) -> list[Token]:
        """Every character counts, even a carriage return: only the rules say what to drop."""
        source = text if isinstance(text, Source) else Source(text, "input")
        return list(scan(self._minimal_dfa, source, emit))

    def rules_matching(self, text: str) -> list[Rule]:
        """The rules that match the whole of `text`, the winner first."""
        state: int | None = self._dfa.start
        for character in text:
            state = self._dfa.step(state, character)
        return [] if state is None else self.rules_accepted_in(state)

    def rules_accepted_in(self, state: int) -> list[Rule]:
        """The rules that end in this state of `dfa()`, the winner first."""
        ends = sorted(end for end in self._dfa.members[state] if end in self._rule_ending_at)
        return [self._rule_ending_at[end] for end in ends]

    @cached_property
    def _minimal_dfa(self) -> DFA:
        return self._dfa.minimal_dfa()


def joined(rules: Sequence[Rule]) -> NFA:
    """A new start state, with an ε-edge to the NFA of each rule."""
    builder = Builder(rules[0].span.to(rules[-1].pattern.span))
    start = builder.new_state()
    accepting = {}
    for rule in rules:
        entry = builder.join(start, builder.new_state())
        accepting[builder.fragment(rule.pattern, entry)] = rule.name
    return builder.finish(accepting)
