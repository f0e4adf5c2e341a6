"""Remove the rules A → B: instead, A gets the other bodies of all that it can be renamed to.

Hopcroft, Motwani and Ullman, *Introduction to Automata Theory*, section 7.1.4.
"""

from dataclasses import dataclass

from glasscc.grammars.rules import Rules
from glasscc.grammars.transformations.draft import Body, Draft
from glasscc.tracing import Emit, ignore


@dataclass(frozen=True)
class Inherited:
    """By unit rules alone, `head` derives each of `donors`. With none, its rule was A → A."""

    head: str
    donors: tuple[str, ...]


def without_unit_rules(rules: Rules, emit: Emit = ignore) -> Rules:
    draft = Draft(rules, emit, "removing unit rules")
    written = dict(draft.bodies)

    def is_unit(body: Body) -> bool:
        return len(body) == 1 and body[0] in written

    for head, own in written.items():
        if not any(map(is_unit, own)):
            continue
        bodies, met, pending = [], {head: None}, list(reversed(own))
        while pending:
            draft.spend(1)
            if not is_unit(body := pending.pop()):
                bodies.append(body)
            elif body[0] not in met:
                met[body[0]] = None
                pending += reversed(written[body[0]])
        draft.rewrite(Inherited(head, tuple(met)[1:]), {head: bodies})
    draft.remove_barren()
    return draft.rules()
