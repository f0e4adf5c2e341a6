"""Warn of a lexer's rules that can never win, or that match the empty string."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from glasscc.automata.lexer_rules import Rule
from glasscc.automata.lexer_scanning import quoted
from glasscc.automata.machines import DFA
from glasscc.diagnostics import Note, Report
from glasscc.source import Span
from glasscc.wording import series

MOST_RIVALS = 3  # named in one warning


def warn_of_idle_rules(
    rules: Sequence[Rule], dfa: DFA, accepted_in: Callable[[int], list[Rule]], report: Report
) -> None:
    """`accepted_in` gives the rules that end in a state, the winner first."""
    # For each rule, the rules that win its matches, and the first state where each does so.
    winners: dict[Rule, dict[Rule, int]] = defaultdict(dict)
    for state in dfa.accepting:
        if state != dfa.start:  # which only the empty string reaches
            contenders = accepted_in(state)
            for rule in contenders:
                winners[rule].setdefault(contenders[0], state)
    nullable, ways_in = accepted_in(dfa.start), _ways_in(dfa)
    for rule in rules:
        if rule in nullable:
            message = f"`{rule.name}` matches {'' if winners[rule] else 'only '}the empty string"
            fix = "an empty token is never taken, as the scanner would not move on; "
            fix += "make the rule need a character, as `+` does and `*` does not"
            report.warn(message, rule.pattern.span, help=fix)
        elif not winners[rule]:
            report.warn(f"`{rule.name}` can never win: it matches nothing", rule.pattern.span)
        if winners[rule] and rule not in winners[rule]:
            rivals = list(winners[rule].items())[: MOST_RIVALS + 1]
            _warn_of_shadow(rule, {r: _text_to(state, ways_in) for r, state in rivals}, report)


def _warn_of_shadow(rule: Rule, examples: dict[Rule, str], report: Report) -> None:
    rivals = list(examples)[:MOST_RIVALS]
    names = [*dict.fromkeys(f"`{rival.name}`" for rival in rivals)]
    names += ["others"] * (len(examples) > MOST_RIVALS)
    take = "comes earlier and takes" if len(names) == 1 else "come earlier and take"
    message = f"`{rule.name}` can never win: {series(names)} {take} everything that it matches"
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
