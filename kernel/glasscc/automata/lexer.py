"""A lexer: many patterns joined into one automaton, whose accepting states name their tokens.

Aho, Lam, Sethi and Ullman, *Compilers*, section 3.8.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from glasscc.automata.lexer_rules import Rule, read_rules
from glasscc.automata.lexer_scanning import Token, quoted, scan
from glasscc.automata.machines import DFA, NFA
from glasscc.automata.thompson import Builder
from glasscc.diagnostics import Note, Report
from glasscc.source import Source, Span
from glasscc.tracing import Emit, ignore

MOST_RIVALS = 3  # named in one warning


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
        self._check_rules(report)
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

    def _check_rules(self, report: Report) -> None:
        # For each rule, the rules that win its matches, and the first state where each does so.
        winners: dict[Rule, dict[Rule, int]] = defaultdict(dict)
        for state in self._dfa.accepting:
            if state != self._dfa.start:  # which only the empty string reaches
                contenders = self.rules_accepted_in(state)
                for rule in contenders:
                    winners[rule].setdefault(contenders[0], state)
        nullable, ways_in = self.rules_matching(""), _ways_in(self._dfa)
        for rule in self.rules:
            if rule in nullable:
                message = (
                    f"`{rule.name}` matches {'' if winners[rule] else 'only '}the empty string"
                )
                fix = "an empty token is never taken, as the scanner would not move on; "
                fix += "make the rule need a character, as `+` does and `*` does not"
                report.warn(message, rule.pattern.span, help=fix)
            elif not winners[rule]:
                report.warn(f"`{rule.name}` can never win: it matches nothing", rule.pattern.span)
            if winners[rule] and rule not in winners[rule]:
                rivals = list(winners[rule].items())[: MOST_RIVALS + 1]
                _warn_of_shadow(rule, {r: _text_to(state, ways_in) for r, state in rivals}, report)


def joined(rules: Sequence[Rule]) -> NFA:
    """A new start state, with an ε-edge to the NFA of each rule."""
    builder = Builder(rules[0].span.to(rules[-1].pattern.span))
    start = builder.new_state()
    accepting = {}
    for rule in rules:
        entry = builder.join(start, builder.new_state())
        accepting[builder.fragment(rule.pattern, entry)] = rule.name
    return builder.finish(accepting)


def _warn_of_shadow(rule: Rule, examples: dict[Rule, str], report: Report) -> None:
    rivals = list(examples)[:MOST_RIVALS]
    names = [*dict.fromkeys(f"`{rival.name}`" for rival in rivals)]
    names += ["others"] * (len(examples) > MOST_RIVALS)
    take = "comes earlier and takes" if len(names) == 1 else "come earlier and take"
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    message = f"`{rule.name}` can never win: {listed} {take} everything that it matches"
    notes = (Note(_line_of(rival), f"takes {quoted(examples[rival])}") for rival in rivals)
    first = min(examples, key=lambda rival: rival.number)
    fix = (
        f"of two matches of one length, the earlier rule wins: move it above line {first.span.line}"
    )
    if any(rival.name == rule.name for rival in rivals):
        fix = ""
    report.warn(message, _line_of(rule), "", *notes, help=fix and f"{fix}, or drop it")


def _line_of(rule: Rule) -> Span:
    return rule.span.to(rule.pattern.span)


def _ways_in(dfa: DFA) -> dict[int, tuple[int, str]]:
    """The move that found each state. The search was breadth first, so paths are shortest."""
    examples = [symbol.example for symbol in dfa.symbols]
    ways: dict[int, tuple[int, str]] = {}
    for state, row in enumerate(dfa.table):
        for example, target in zip(examples, row, strict=True):
            if target is not None:
                ways.setdefault(target, (state, example))
    return ways


def _text_to(state: int, ways_in: dict[int, tuple[int, str]]) -> str:
    characters = []
    while state in ways_in:
        state, character = ways_in[state]
        characters.append(character)
    return "".join(reversed(characters))
