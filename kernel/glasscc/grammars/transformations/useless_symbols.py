"""Remove the symbols that take part in no sentence.

Hopcroft, Motwani and Ullman, *Introduction to Automata Theory*, section 7.1.1.
"""

from dataclasses import dataclass

from glasscc.grammars.rules import Rules
from glasscc.grammars.transformations.draft import Draft
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Unproductive:
    symbols: tuple[str, ...]


@dataclass(frozen=True)
class Unreachable:
    symbols: tuple[str, ...]


def without_useless_symbols(rules: Rules, emit: Emit = ignore) -> Rules:
    """The order matters: the only way to a symbol may lie through an unproductive rule."""
    draft = Draft(rules, emit, "removing useless symbols")
    if unproductive := tuple(head for head in draft.bodies if head not in rules.productive):
        draft.remove(Unproductive(unproductive), unproductive)
    reachable = draft.rules().reachable
    if unreachable := tuple(head for head in draft.bodies if head not in reachable):
        draft.remove(Unreachable(unreachable), unreachable)
    return draft.rules()
