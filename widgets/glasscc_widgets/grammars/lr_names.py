"""What LR states are called in pictures.

A state goes by its number in `table.states`. The exception is an LALR automaton with few mergers,
whose states are named as in the Dragon book, after their LR(1) states: 3 and 6 make 36.
"""

from glasscc.diagnostics import CompileError
from glasscc.grammars.grammar import Grammar

MOST_MERGED_STATES = 60  # of LR(1)
MOST_NAMED_MERGERS = 4  # states saved; with more, a table of long names is hard to read


def merged_groups(grammar: Grammar) -> list[list[int]] | None:
    """For each LALR state, the LR(1) states that it merges; None if they are too many to draw."""
    groups: list[list[int]] = [[] for _ in grammar.table("lalr").states]
    if len(groups) > MOST_MERGED_STATES:
        return None
    try:
        states = grammar.table("lr1").states
    except CompileError:
        return None
    for state in states:
        groups[state.core].append(state.number)
    return groups if len(states) <= MOST_MERGED_STATES else None


def naming_groups(grammar: Grammar, method: str) -> list[list[int]] | None:
    """The `merged_groups`, if this method's states are named after them."""
    groups = merged_groups(grammar) if method == "lalr" else None
    return groups if groups and sum(map(len, groups)) - len(groups) <= MOST_NAMED_MERGERS else None


def state_names(grammar: Grammar, method: str) -> list[str]:
    """By library number, and without the `I`: `3`, `36` or, once there is a state 10, `4·11`."""
    if groups := naming_groups(grammar, method):
        joint = "" if sum(map(len, groups)) <= 10 else "·"
        return [joint.join(map(str, group)) for group in groups]
    table = grammar.table(method)
    return [str(number) for number in range(len(getattr(table, "states", ())))]
